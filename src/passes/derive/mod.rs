//! Differentiation, by one algorithm that has forward and reverse mode as its two ends.
//!
//! Each node gets edges to its operands, labelled with partial derivatives (`rules`). A sweep from
//! a node multiplies along the paths down to the variables, and so gives its gradient: reverse
//! mode. Where `plan` finds it cheaper, an inner node is swept first, and its gradient replaces
//! its edges: forward mode. `branches` keeps each product under the conditions of its path.
//!
//! Products are plain, so zero times infinity is NaN and never a wrong number. `guards`, `stand_ins`
//! and `limits` then give the true value at the singular points that they can tell from the formula.

mod algebra;
mod branches;
mod detour;
mod facts;
mod guards;
mod limits;
mod marks;
mod motion;
mod plan;
mod rules;
mod series;
mod sites;
mod stand_ins;
mod ties;

use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::copy::renamed;
use super::{Formulas, Variable};
use crate::base::error::{Result, Span, within_limit};
use crate::graph::{Graph, GraphBuilder, NodeId, Op};
use algebra::{Algebra, Term};
use branches::{BranchScope, Branches};
use guards::Guards;
use marks::Exceptions;
use plan::SweepPlan;
use rules::{Partial, Partials};

pub(crate) use marks::is_domain_bound;

/// A variable's part in a column of derivatives.
#[derive(Clone, Copy)]
pub(crate) struct Seed {
    pub column: u32,
    /// How fast the variable moves along that column; 1 if `None`.
    pub speed: Option<NodeId>,
}

pub(crate) type Seeds = FxHashMap<Variable, Seed>;

/// The derivatives of one function.
pub(crate) struct Row {
    /// Those that are not structurally zero, by rising column.
    pub entries: Vec<(u32, NodeId)>,
    /// The function, if it has a requirement that its derivatives must keep.
    pub required: Option<NodeId>,
}

impl Row {
    /// `derivative`, failing wherever the function does.
    pub fn keep(&self, builder: &mut GraphBuilder, derivative: NodeId) -> Result<NodeId> {
        let Some(function) = self.required else { return Ok(derivative) };
        builder.push(Op::After, &[function, derivative], builder.graph().node(function).span)
    }
}

/// d `functions[i]` / d `variables[j]`, row by row. It visits only what the functions need.
pub(crate) fn derive(
    builder: &mut GraphBuilder,
    formulas: &'static Formulas,
    functions: &[NodeId],
    variables: &[Variable],
) -> Result<Vec<NodeId>> {
    let count = functions.len().saturating_mul(variables.len());
    within_limit(count, builder.max_operations())?;
    let seeds = unit_seeds(variables);
    let rows = derive_rows(builder, formulas, functions, &seeds)?;
    let zero = builder.push(Op::Number(0.0), &[], Span::NOWHERE)?;
    let mut derivatives = Vec::with_capacity(count);
    for row in rows {
        let mut dense = vec![row.keep(builder, zero)?; variables.len()];
        for &(column, node) in &row.entries {
            dense[column as usize] = row.keep(builder, node)?;
        }
        derivatives.extend(variables.iter().map(|variable| dense[seeds[variable].column as usize]));
    }
    Ok(derivatives)
}

/// A column for each variable. One that is listed twice has its last.
pub(crate) fn unit_seeds(variables: &[Variable]) -> Seeds {
    let seeds = (0..).map(|column| Seed { column, speed: None });
    variables.iter().copied().zip(seeds).collect()
}

/// The derivatives of each function, without the structural zeros.
pub(crate) fn derive_rows(
    builder: &mut GraphBuilder,
    formulas: &'static Formulas,
    functions: &[NodeId],
    seeds: &Seeds,
) -> Result<Vec<Row>> {
    let limit = builder.max_operations();
    let mut algebra = Algebra::new(builder, formulas, seeds);
    let (forms, is_higher) = marks::general_forms(&mut algebra, functions, Exceptions::Drop)?;
    let plan = SweepPlan::new(&mut algebra, &forms)?;
    let mut guards = Guards::new(&algebra, is_higher);
    let mut sweeper = Sweeper {
        algebra,
        is_higher,
        edges: Vec::new(),
        fans: Vec::with_capacity(plan.vertices.len()),
        branches: Branches::default(),
        pending: BinaryHeap::new(),
        shares: Vec::new(),
        arrived: Vec::new(),
    };
    let mut positions = Vec::new();
    for (index, vertex) in plan.vertices.iter().enumerate() {
        let Sweeper { algebra, edges, fans, .. } = &mut sweeper;
        let (first, mut divisor) = (edges.len() as u32, None);
        match Variable::of(&algebra.graph().node(vertex.node).op) {
            _ if !vertex.needed => {}
            Some(variable) => {
                let seed = seeds[&variable];
                edges.push((EdgeEnd::Column(seed.column), Partial::of(seed.term())));
            }
            None => {
                algebra.place_at(vertex.node);
                positions.clear();
                positions.extend(plan.links(index).iter().map(|link| link.position as usize));
                let partials = match vertex.has_stand_in {
                    true => Partials::of([Term::ONE]),
                    false => guards.partials(algebra, vertex, &positions)?,
                };
                let targets = plan.links(index).iter().map(|link| EdgeEnd::Vertex(link.vertex));
                edges.extend(targets.zip(partials.edges));
                divisor = partials.divisor.map(|it| algebra.node(it)).transpose()?;
            }
        }
        fans.push(Fan { edges: first..edges.len() as u32, divisor });
        if vertex.forward {
            sweeper.replace_edges(index, &plan)?;
        }
    }
    let mut rows = Vec::with_capacity(functions.len());
    let mut entry_count = 0;
    for (&function, &form) in functions.iter().zip(&forms) {
        let index = plan.index_of(form);
        sweeper.algebra.place_at(function);
        let mut entries = Vec::new();
        for (column, term) in sweeper.sweep(index)?.into_iter().rev() {
            entries.push((column, sweeper.algebra.node(term)?));
        }
        entry_count += entries.len();
        within_limit(entry_count, limit)?;
        rows.push(Row { entries, required: plan.vertices[index].can_fail.then_some(function) });
    }
    let roots = (!is_higher).then_some(guards.open_roots);
    limits::add_limits(&mut sweeper.algebra, &plan, functions, &mut rows, roots)?;
    Ok(rows)
}

/// `graph` as one would write it by hand: its derivatives have no cases for singular points.
pub(crate) fn general_form(graph: &Graph, formulas: &'static Formulas) -> Result<Graph> {
    let (mut builder, seeds) = (GraphBuilder::resume(graph.clone(), usize::MAX), Seeds::default());
    let mut algebra = Algebra::new(&mut builder, formulas, &seeds);
    let (forms, _) = marks::general_forms(&mut algebra, &graph.roots(), Exceptions::Hide)?;
    Ok(builder.finish(graph.inputs.clone(), graph.params.clone(), renamed(&graph.outputs, forms)))
}

/// Where an edge leads. Each comes before whatever leads to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum EdgeEnd {
    Column(u32),
    Vertex(u32),
}

/// The edges of a vertex, and what they are still to be divided by.
struct Fan {
    edges: Range<u32>,
    divisor: Option<NodeId>,
}

struct Sweeper<'a> {
    algebra: Algebra<'a>,
    /// Whether the functions are derivatives with singular points.
    is_higher: bool,
    edges: Vec<(EdgeEnd, Partial)>,
    fans: Vec<Fan>,
    branches: Branches,
    /// The targets still to visit, each with the index of a share of its adjoint.
    pending: BinaryHeap<(EdgeEnd, u32)>,
    shares: Vec<(BranchScope, Term)>,
    arrived: Vec<(BranchScope, Term)>,
}

impl Sweeper<'_> {
    /// Gives the latest vertex edges straight to the columns.
    fn replace_edges(&mut self, vertex: usize, plan: &SweepPlan) -> Result<()> {
        let gradient = match self.fans[vertex].divisor.take() {
            Some(divisor) => self.gradient_of_quotient(vertex, divisor, plan)?,
            None => self.sweep(vertex)?,
        };
        self.edges.truncate(self.fans[vertex].edges.start as usize);
        let direct = |(column, term)| (EdgeEnd::Column(column), Partial::of(term));
        self.edges.extend(gradient.into_iter().map(direct));
        self.fans[vertex].edges.end = self.edges.len() as u32;
        Ok(())
    }

    /// The gradient of the latest vertex, in which the divisor's own slope becomes a rate.
    fn gradient_of_quotient(
        &mut self,
        vertex: usize,
        divisor: NodeId,
        plan: &SweepPlan,
    ) -> Result<Vec<(u32, Term)>> {
        let (mut slopes, mut factor) = (BTreeMap::<_, [Term; 2]>::new(), Term::ZERO);
        let last = plan.links(vertex).last().map(|it| plan.vertices[it.vertex as usize].node);
        // A series in a root needs its negative powers to cancel exactly, which more roundings spoil.
        let has_series = self.is_higher && guards::is_root(&mut self.algebra, divisor);
        if last == Some(divisor) && !has_series {
            let Range { start, end } = self.fans[vertex].edges;
            factor = std::mem::replace(&mut self.edges[end as usize - 1].1.factor, Term::ONE);
            self.fans[vertex].edges = end - 1..end;
            slopes.extend(self.sweep(vertex)?.into_iter().map(|it| (it.0, [Term::ZERO, it.1])));
            self.fans[vertex].edges = start..end - 1;
        }
        for (column, slope) in self.sweep(vertex)? {
            slopes.entry(column).or_insert([Term::ZERO; 2])[0] = slope;
        }
        let (algebra, several) =
            (&mut self.algebra, slopes.len() > 1 || plan.vertices[vertex].is_shared);
        let is_variable = Variable::of(&algebra.graph().node(divisor).op).is_some();
        let mut gradient = Vec::with_capacity(slopes.len());
        for (column, [of_dividend, of_divisor]) in slopes.into_iter().rev() {
            let term = if of_dividend.is_zero() {
                let rate = algebra.shared_quotient(of_divisor, divisor, several)?.as_rate();
                algebra.product(factor, rate)?
            } else {
                let share = algebra.product(factor, of_divisor)?;
                let sum = algebra.plus(of_dividend, share)?;
                // Only then is the sum about as large as the quotient, and so as far from underflow.
                if (is_variable || of_divisor.is_constant()) && !of_divisor.is_zero() {
                    let rate = algebra.shared_quotient(Term::ONE, divisor, several)?.as_rate();
                    algebra.product(sum, rate)?
                } else {
                    algebra.shared_quotient(sum, divisor, several)?
                }
            };
            gradient.extend((!term.is_zero()).then_some((column, term)));
        }
        Ok(gradient)
    }

    /// The gradient of `root`, by falling column.
    fn sweep(&mut self, root: usize) -> Result<Vec<(u32, Term)>> {
        let mut gradient = Vec::new();
        self.shares.clear();
        self.spread(root, BranchScope::ROOT, Term::ONE)?;
        while let Some(&(target, _)) = self.pending.peek() {
            self.arrived.clear();
            while let Some(&(_, share)) = self.pending.peek().filter(|next| next.0 == target) {
                self.arrived.push(self.shares[share as usize]);
                self.pending.pop();
            }
            let Self { algebra, branches, arrived, .. } = self;
            match target {
                EdgeEnd::Column(column) => {
                    let total = branches.total(algebra, arrived)?;
                    gradient.extend((!total.is_zero()).then_some((column, total)));
                }
                EdgeEnd::Vertex(vertex) => {
                    let (scope, adjoint) = branches.gather(algebra, arrived)?;
                    self.spread(vertex as usize, scope, adjoint)?;
                }
            }
        }
        Ok(gradient)
    }

    /// Passes the adjoint of `vertex`, which holds in `scope`, along its edges.
    fn spread(&mut self, vertex: usize, scope: BranchScope, adjoint: Term) -> Result<()> {
        let Fan { edges, divisor } = &self.fans[vertex];
        let edges = &self.edges[edges.start as usize..edges.end as usize];
        self.algebra.count_steps(edges.len())?;
        let (mut adjoint, mut divisor) = (adjoint, divisor.map(Term::node));
        // With one edge and a constant adjoint, `factor/divisor` below saves the reciprocal.
        if let Some(divisor) = divisor.take_if(|_| edges.len() > 1 || !adjoint.is_constant()) {
            adjoint = self.algebra.quotient(adjoint, divisor)?;
        }
        for &(target, Partial { factor, condition }) in edges {
            let scope = condition.map_or(scope, |condition| self.branches.open(scope, condition));
            let mut share = (scope, self.algebra.product(adjoint, factor)?);
            if let Some(divisor) = divisor {
                share.1 = self.algebra.quotient(share.1, divisor)?;
            }
            if !share.1.is_zero() {
                self.pending.push((target, self.shares.len() as u32));
                self.shares.push(share);
            }
        }
        Ok(())
    }
}
