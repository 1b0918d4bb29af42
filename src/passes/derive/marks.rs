//! What one derivative leaves in the graph for the next to recognise.
//!
//! The value that stands in at a singular point is right only at that point, so the next derivative
//! must be that of the general formula. Each mark is an ordinary operation whose second operand
//! is `-0`, so it survives every transform, and printing as a formula.

use rustc_hash::FxHashSet;

use super::algebra::{Algebra, Term};
use crate::base::error::{Result, Span};
use crate::graph::{Graph, Node, NodeId, NodeMap, Op, Operator};

/// The value of a number, with or without a minus sign.
pub(super) fn literal(graph: &Graph, node: NodeId) -> Option<f64> {
    let (sign, node) = match graph.node(node).op {
        Op::Operator(Operator::Neg) => (-1.0, graph.operands_of(node)[0]),
        _ => (1.0, node),
    };
    if let Op::Number(number) = graph.node(node).op { Some(sign * number) } else { None }
}

/// Whether it is the number, or is spelled `-0`. The opposite of a name that is 0 marks nothing.
pub(super) fn is_negative_zero(graph: &Graph, node: NodeId) -> bool {
    let sign = graph.node(node).span;
    let is_adjacent = |&it: &NodeId| sign != Span::NOWHERE && graph.node(it).span.start == sign.end;
    literal(graph, node).is_some_and(|it| it == 0.0 && it.is_sign_negative())
        && graph.operands_of(node).iter().all(is_adjacent)
}

fn is_marked(graph: &Graph, node: NodeId, operator: Operator) -> bool {
    matches!(graph.node(node).op, Op::Operator(own) if own == operator)
        && is_negative_zero(graph, graph.operands_of(node)[1])
}

fn is_condition(graph: &Graph, node: NodeId) -> bool {
    matches!(graph.node(node).op, Op::Operator(operator) if operator.is_condition())
}

fn is_exception(graph: &Graph, node: NodeId) -> bool {
    is_marked(graph, node, Operator::NotEqual) && is_condition(graph, graph.operands_of(node)[0])
}

pub(super) fn is_call(graph: &Graph, node: NodeId, name: &str) -> bool {
    matches!(graph.node(node).op, Op::Call(builtin) if builtin.name() == name)
}

/// `condition != -0`, the test for a singular point.
pub(super) fn exception(algebra: &mut Algebra, mut condition: NodeId) -> Result<NodeId> {
    if !is_condition(algebra.graph(), condition) {
        condition = algebra.with_number(Operator::NotEqual, condition, 0.0)?;
    }
    algebra.with_number(Operator::NotEqual, condition, -0.0)
}

/// `node + -0`: its value, in a place where its singular points are already provided for.
pub(super) fn alias(algebra: &mut Algebra, node: NodeId) -> Result<NodeId> {
    algebra.with_number(Operator::Add, node, -0.0)
}

pub(super) fn is_alias(graph: &Graph, node: NodeId) -> bool {
    is_marked(graph, node, Operator::Add)
}

/// `condition + -0`, the test for a form that only rounds better than the general one.
pub(super) fn refinement(algebra: &mut Algebra, condition: NodeId) -> Result<NodeId> {
    alias(algebra, condition)
}

/// Whether `node` is a choice by such a test.
pub(super) fn is_refinement(graph: &Graph, node: NodeId) -> bool {
    matches!(graph.node(node).op, Op::Operator(Operator::If))
        && is_alias(graph, graph.operands_of(node)[0])
}

/// `factor + -0 != 0 or product != 0`: where that factor does not hold its product still at 0.
pub(super) fn freedom(algebra: &mut Algebra, product: NodeId, factor: NodeId) -> Result<NodeId> {
    let [its, own] = [alias(algebra, factor)?, product]
        .map(|it| algebra.with_number(Operator::NotEqual, it, 0.0));
    algebra.operate(Operator::Or, &[its?, own?])
}

/// The factor, if `node` is a choice by such a test.
fn holding_factor(algebra: &Algebra, node: NodeId) -> Option<NodeId> {
    let first = |node, it| (algebra.operator(node) == Some(it)).then(|| algebra.operand(node, 0));
    let path = [Operator::If, Operator::Or, Operator::NotEqual];
    path.into_iter().try_fold(node, first).filter(|&it| is_alias(algebra.graph(), it))
}

/// `sign(u + -0)` is the slope of `abs(u)`, which at 0 is the mean of two sides. This gives `u`.
pub(super) fn side_of(graph: &Graph, node: NodeId) -> Option<NodeId> {
    let operand = *graph.operands_of(node).first().filter(|_| is_call(graph, node, "sign"))?;
    is_alias(graph, operand).then(|| graph.operands_of(operand)[0])
}

/// Whether `node` is `a^(b + -0)`: a power in a place where its base is huge or tiny.
pub(super) fn is_extreme_power(graph: &Graph, node: NodeId) -> bool {
    matches!(graph.node(node).op, Op::Operator(Operator::Pow))
        && is_alias(graph, graph.operands_of(node)[1])
}

/// Whether `node` is `max(u, -0)`: a divisor that is `u` wherever the function is real.
pub(crate) fn is_domain_bound(graph: &Graph, node: &Node) -> bool {
    // A text's own `-0` is a negation, not a number.
    let is_mark = |id| matches!(graph.node(id).op, Op::Number(_)) && is_negative_zero(graph, id);
    matches!(node.op, Op::Call(builtin) if builtin.name() == "max")
        && is_mark(graph.operands(node)[1])
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exceptions {
    Keep,
    Drop,
    /// Also the other marks, which mean nothing to a reader.
    Hide,
}

/// The conditions that `branches` makes of others, as they are where no exception holds.
#[derive(Default)]
struct GeneralConditions {
    /// The sums and choices of numbers, which count the branches taken.
    counts: FxHashSet<NodeId>,
    forms: NodeMap<NodeId>,
}

impl GeneralConditions {
    fn visit(&mut self, algebra: &mut Algebra, node: NodeId) -> Result<()> {
        use Operator::*;
        // To a derivative that moves the factor, its 0 is a singular point.
        if holding_factor(algebra, node).is_some_and(|it| algebra.facts(it).moves) {
            self.forms.insert(node, self.forms.image(algebra.operand(node, 1)));
            let is_held = algebra.operate(Not, &[algebra.operand(node, 0)])?;
            algebra.released = algebra.plus(algebra.released, Term::node(is_held))?;
            return Ok(());
        }
        let graph = algebra.graph();
        if is_exception(graph, node) {
            self.forms.insert(node, algebra.number(0.0)?);
            return Ok(());
        }
        let Op::Operator(operator) = graph.node(node).op else { return Ok(()) };
        let operands = graph.operands_of(node);
        let is_count = |it: &NodeId| literal(graph, *it).is_some() || self.counts.contains(it);
        match operator {
            And | Or | Not => {}
            If if operands[1..].iter().any(|it| self.forms.get(it).is_some()) => {}
            If | Add | Mul if operands[operands.len() - 2..].iter().all(is_count) => {
                self.counts.insert(node);
            }
            _ => return Ok(()),
        }
        if operands.iter().any(|operand| self.forms.get(operand).is_some()) {
            let operands: Vec<_> = operands.iter().map(|&it| self.forms.image(it)).collect();
            self.forms.insert(node, algebra.operate(operator, &operands)?);
        }
        Ok(())
    }
}

/// `nodes`, with each that is such a condition as it is where no exception holds.
pub(super) fn general_conditions(algebra: &mut Algebra, nodes: &[NodeId]) -> Result<Vec<NodeId>> {
    let mut conditions = GeneralConditions::default();
    for node in algebra.graph().reached_from(nodes.iter().copied()) {
        conditions.visit(algebra, node)?;
    }
    Ok(nodes.iter().map(|&node| conditions.forms.image(node)).collect())
}

/// The general formulas of `functions`, in which the slope of a root divides by that root, and
/// whether an exception was dropped.
pub(super) fn general_forms(
    algebra: &mut Algebra,
    functions: &[NodeId],
    exceptions: Exceptions,
) -> Result<(Vec<NodeId>, bool)> {
    let (mut forms, mut dropped) = (NodeMap::default(), false);
    let (mut operands, mut conditions) = (Vec::new(), GeneralConditions::default());
    for node in algebra.graph().reached_from(functions.iter().copied()) {
        if exceptions == Exceptions::Drop {
            conditions.visit(algebra, node)?;
        }
        let graph = algebra.graph();
        let (op, old) = (&graph.node(node).op, graph.operands_of(node));
        if exceptions == Exceptions::Hide
            && (is_alias(graph, node) || is_domain_bound(graph, graph.node(node)))
        {
            forms.insert(node, forms.image(old[0]));
            continue;
        }
        if forms.is_empty() && !matches!(op, Op::Operator(Operator::If | Operator::Div)) {
            continue;
        }
        operands.clear();
        operands.extend(old.iter().map(|&operand| forms.image(operand)));
        if matches!(op, Op::Operator(Operator::If)) {
            if exceptions != Exceptions::Keep && is_exception(graph, old[0])
                || exceptions == Exceptions::Hide && is_refinement(graph, node)
            {
                forms.insert(node, operands[2]);
                dropped = true;
                continue;
            }
            // The general formula is NaN at a singular point, where a test needs the true value.
            if exceptions != Exceptions::Hide {
                operands[0] = conditions.forms.image(old[0]);
                dropped |= operands[0] != old[0];
            }
        }
        // An impure call runs once for each node, and only a reader's forms replace all the old.
        let is_new = operands != old && (!op.is_impure() || exceptions == Exceptions::Hide);
        algebra.place_at(node);
        if algebra.operator(node) == Some(Operator::Div)
            && let Some((radicand, degree)) = algebra.root(operands[0])
            && (operands[1] == radicand
                || degree == 2
                    && algebra.operator(operands[1]) == Some(Operator::Mul)
                    && algebra.graph().operands_of(operands[1]) == [operands[0]; 2])
        {
            let one = algebra.number(1.0)?;
            let mut inverse = algebra.operate(Operator::Div, &[one, operands[0]])?;
            if degree == 3 {
                inverse = algebra.operate(Operator::Mul, &[inverse, inverse])?;
            }
            forms.insert(node, inverse);
        } else if is_new {
            forms.insert(node, algebra.repeat(node, &operands)?);
        }
    }
    Ok((functions.iter().map(|&node| forms.image(node)).collect(), dropped))
}
