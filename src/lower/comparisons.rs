//! Cheaper forms, with the same values, of the comparisons that describe regions in input decks.

use super::dag::{Dag, DagNode, DagOp, Value};
use crate::base::paths::Path;
use crate::math::Precision;
use crate::math::Primitive::*;

/// For each node, whether it is a square root that is only ever compared with constants.
pub(super) fn compared_roots(dag: &Dag) -> Vec<bool> {
    let mut roots: Vec<bool> =
        dag.nodes().iter().map(|node| node.op == DagOp::Primitive(Sqrt)).collect();
    if roots.contains(&true) {
        let is_radius = |&at: &Value| dag.as_number(at).is_some_and(|r| (1e-15..1e15).contains(&r));
        let other_uses = dag.nodes().iter().filter(|node| {
            !matches!(node.op, DagOp::Primitive(Less | LessEqual))
                || !node.operands().iter().any(is_radius)
        });
        let needed = other_uses.flat_map(DagNode::operands).copied().chain(dag.roots());
        needed.for_each(|value| roots[value.index()] = false);
    }
    roots
}

/// `node`, which compares a square root with a constant, as a test of what is under the root.
pub(super) fn without_root(dag: &mut Dag, node: DagNode) -> Option<Value> {
    let ([a, b, ..], precision) = (node.args, dag.precision);
    let root_is_first = dag.under(Sqrt, a).is_some();
    let (root, radius) = if root_is_first { (a, b) } else { (b, a) };
    let (square, radius) = (dag.under(Sqrt, root)?, dag.node(radius).op.bits()?);
    Path::ComparedRoots.taken();
    // `root <= r` is `root < ` the next number after `r`, and `r < root` is its opposite.
    let radius = radius + u64::from((node.op == DagOp::Primitive(LessEqual)) == root_is_first);
    let limit = dag.leaf(DagOp::Constant(least_square(precision, radius)));
    if !root_is_first {
        return Some(dag.apply(LessEqual, &[limit, square]));
    }
    let zero = dag.number(0.0);
    let bounds = [dag.apply(LessEqual, &[zero, square]), dag.apply(Less, &[square, limit])];
    Some(dag.apply(MaskAnd, &bounds))
}

/// The bits of the least number whose rounded root is at least the one with the bits `radius`.
fn least_square(precision: Precision, radius: u64) -> u64 {
    // A double's root, rounded again, is the float's root.
    let root = |square| precision.encode(precision.decode(square).sqrt());
    let too_small = precision.encode(precision.decode(radius).powi(2)) - 4;
    (too_small..).find(|&square| root(square) >= radius).expect("roots grow without end")
}

/// `a*b` where `b` is 1 or 0 by a mask, and `a` is such a factor or ends in one, as in
/// `v*(x > 0)*(y > 0)`: the masks are joined first.
pub(super) fn with_joined_masks(dag: &mut Dag, [a, b]: [Value; 2]) -> Option<Value> {
    let mask_of = |dag: &Dag, value| {
        let DagNode { op, args: [mask, yes, no, _] } = dag.node(value);
        let is_indicator = op == DagOp::Primitive(Select) && dag.as_number(yes) == Some(1.0);
        (is_indicator && dag.node(no).op == DagOp::Constant(0)).then_some(mask)
    };
    let split = |dag: &Dag, [a, b]: [Value; 2]| {
        mask_of(dag, b).map(|mask| (a, mask)).or_else(|| Some((b, mask_of(dag, a)?)))
    };
    let (rest, second) = split(dag, [a, b])?;
    let (factor, first) = match (mask_of(dag, rest), dag.node(rest)) {
        (Some(mask), _) => (None, mask),
        (None, DagNode { op: DagOp::Primitive(Mul), args: [a, b, ..] }) => {
            split(dag, [a, b]).map(|(factor, mask)| (Some(factor), mask))?
        }
        _ => return None,
    };
    Path::JoinedMasks.taken();
    let both = dag.apply(MaskAnd, &[first, second]);
    let indicator = dag.as_a_number(both);
    Some(factor.map_or(indicator, |factor| dag.apply(Mul, &[factor, indicator])))
}
