//! Differentiation, by one algorithm that has forward and reverse mode as its two ends.
//!
//! Each node gets edges to its operands, labelled with partial derivatives (`rules`). A `sweep` from
//! a node multiplies along the paths down to the variables, and so gives its gradient: reverse
//! mode. Where `plan` finds it cheaper, an inner node is swept first, and its gradient replaces
//! its edges: forward mode. `branches` keeps each product under the conditions of its path.
//!
//! Products are plain, so zero times infinity is NaN and never a wrong number. `guards`, `stand_ins`
//! and `limits` then give the true value at the singular points that they can tell from the formula.
//!
//! None of these meets a loop: `loops` gives them a `flat` copy, with variables for its values.

mod algebra;
mod branches;
mod detour;
mod facts;
mod flat;
mod guards;
mod limits;
mod loops;
mod marks;
mod motion;
mod plan;
mod profiles;
mod rules;
mod samples;
mod seeds;
mod series;
mod sites;
mod stand_ins;
mod sweep;
mod ties;

use super::copy::renamed;
use super::{Formulas, Variable};
use crate::base::error::{Result, Span, within_limit};
use crate::graph::{Graph, GraphBuilder, NodeId, Op};
use algebra::Algebra;
use flat::Cuts;
use marks::Exceptions;
use sweep::sweep_rows;

pub(crate) use marks::is_domain_bound;
pub(crate) use seeds::{Seed, Seeds, unit_seeds};

/// The derivatives of one function.
pub(crate) struct Row {
    /// Those that are not structurally zero, by rising column.
    pub entries: Vec<(u32, NodeId)>,
    /// The function, by way of the same loops as the entries, so that those run once.
    pub value: NodeId,
    /// Whether the function has a requirement or a budget that its derivatives must keep.
    pub can_fail: bool,
}

impl Row {
    /// `derivative`, failing wherever the function does.
    pub fn keep(&self, builder: &mut GraphBuilder, derivative: NodeId) -> Result<NodeId> {
        if !self.can_fail {
            return Ok(derivative);
        }
        builder.push(Op::After, &[self.value, derivative], builder.graph().node(self.value).span)
    }
}

/// d `functions[i]` / d `variables[j]`, row by row. It visits only what the functions need.
pub(crate) fn derive(
    builder: &mut GraphBuilder,
    formulas: &'static Formulas,
    functions: &[NodeId],
    variables: &[Variable],
) -> Result<Vec<NodeId>> {
    Ok(values_and_derivatives(builder, formulas, functions, variables)?.1)
}

/// The functions as [`Row::value`] has them, and what [`derive`] gives.
pub(crate) fn values_and_derivatives(
    builder: &mut GraphBuilder,
    formulas: &'static Formulas,
    functions: &[NodeId],
    variables: &[Variable],
) -> Result<(Vec<NodeId>, Vec<NodeId>)> {
    let rows = |builder: &mut _, seeds: &_| derive_rows(builder, formulas, functions, seeds);
    dense(builder, functions.len(), variables, rows)
}

/// [`derive`] by any nodes. Each counts as a variable of its own, and what does not use it is held
/// fixed. So is each value that a loop carries, if the functions lie in that loop.
pub(crate) fn derive_by_nodes(
    builder: &mut GraphBuilder,
    formulas: &'static Formulas,
    functions: &[NodeId],
    nodes: &[NodeId],
) -> Result<Vec<NodeId>> {
    let mut cuts = Cuts::default();
    let variables: Vec<_> = nodes.iter().map(|&it| cuts.variable(builder.graph(), it)).collect();
    if cuts.is_empty() {
        return derive(builder, formulas, functions, &variables);
    }
    let rows = |builder: &mut _, seeds: &_| {
        loops::derive_rows(builder, formulas, functions, seeds, &cuts, &mut [])
    };
    dense(builder, functions.len(), &variables, rows).map(|(_, derivatives)| derivatives)
}

/// The values of the `height` rows, and their entries with the zeros.
fn dense(
    builder: &mut GraphBuilder,
    height: usize,
    variables: &[Variable],
    rows: impl FnOnce(&mut GraphBuilder, &Seeds) -> Result<Vec<Row>>,
) -> Result<(Vec<NodeId>, Vec<NodeId>)> {
    let count = height.saturating_mul(variables.len());
    within_limit(count, builder.max_operations())?;
    let seeds = unit_seeds(variables);
    let rows = rows(builder, &seeds)?;
    let zero = builder.push(Op::Number(0.0), &[], Span::NOWHERE)?;
    let mut derivatives = Vec::with_capacity(count);
    for row in &rows {
        let mut dense = vec![row.keep(builder, zero)?; variables.len()];
        for &(column, node) in &row.entries {
            dense[column as usize] = row.keep(builder, node)?;
        }
        derivatives
            .extend(variables.iter().map(|it| dense[seeds.of_variables[it].column as usize]));
    }
    Ok((rows.iter().map(|row| row.value).collect(), derivatives))
}

/// The derivatives of each function, without the structural zeros.
pub(crate) fn derive_rows(
    builder: &mut GraphBuilder,
    formulas: &'static Formulas,
    functions: &[NodeId],
    seeds: &Seeds,
) -> Result<Vec<Row>> {
    derive_rows_beside(builder, formulas, functions, seeds, &mut [])
}

/// The same. Each of `beside` becomes its own value by way of the loops that the rows use.
pub(crate) fn derive_rows_beside(
    builder: &mut GraphBuilder,
    formulas: &'static Formulas,
    functions: &[NodeId],
    seeds: &Seeds,
    beside: &mut [NodeId],
) -> Result<Vec<Row>> {
    let graph = builder.graph();
    let is_loop = |id| matches!(graph.node(id).op, Op::Loop);
    if graph.reached_from(functions.iter().copied()).into_iter().any(is_loop) {
        return loops::derive_rows(builder, formulas, functions, seeds, &Cuts::default(), beside);
    }
    sweep_rows(&mut Algebra::new(builder, formulas, seeds), functions, &[functions.len()])
}

/// `graph` as one would write it by hand: its derivatives have no cases for singular points.
pub(crate) fn general_form(graph: &Graph, formulas: &'static Formulas) -> Result<Graph> {
    let (mut builder, seeds) = (GraphBuilder::resume(graph.clone(), usize::MAX), Seeds::default());
    let mut algebra = Algebra::new(&mut builder, formulas, &seeds);
    let (forms, _) = marks::general_forms(&mut algebra, &graph.roots(), Exceptions::Hide)?;
    Ok(builder.finish(graph.inputs.clone(), graph.params.clone(), renamed(&graph.outputs, forms)))
}
