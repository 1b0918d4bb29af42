//! The rewrites that `fast_math` allows.

use super::dag::{Dag, DagNode, DagOp, Value};
use crate::math::Primitive::{self, *};

pub(super) fn relax(dag: &Dag) -> Dag {
    contract(&reorder(dag))
}

/// Drops operations that are idle on real numbers, and gathers what does not vary, so that it
/// folds or is hoisted.
fn reorder(old: &Dag) -> Dag {
    let uses = old.use_counts();
    old.rebuild(old.precision, |dag, value, node| {
        let DagOp::Primitive(primitive) = node.op else { return dag.push(node) };
        let [a, b, ..] = node.args;
        let unshared = [0, 1].map(|at| uses[old.node(value).args[at].index()] == 1);
        let is_zero = |operand| dag.as_number(operand) == Some(0.0);
        match primitive {
            Mul | Div if is_zero(a) => a,
            Mul if is_zero(b) => b,
            Add if is_zero(b) => a,
            Sub if a == b => dag.number(0.0),
            Div if a == b => dag.number(1.0),
            Min => dag.apply(MinUnchecked, &[a, b]),
            Max => dag.apply(MaxUnchecked, &[a, b]),
            Add | Mul => gather(dag, primitive, [a, b], unshared),
            Div if dag.varies(a) && !dag.varies(b) => {
                let one = dag.number(1.0);
                let reciprocal = dag.apply(Div, &[one, b]);
                gather(dag, Mul, [a, reciprocal], unshared)
            }
            _ => dag.push(node),
        }
    })
}

/// The sum or product of `operands`, as (what varies) with (what does not).
fn gather(dag: &mut Dag, primitive: Primitive, operands: [Value; 2], unshared: [bool; 2]) -> Value {
    let mut groups: [Option<Value>; 2] = [None, None];
    for (operand, unshared) in operands.into_iter().zip(unshared) {
        let DagNode { op, args: [a, b, ..] } = dag.node(operand);
        let opens = unshared && op == DagOp::Primitive(primitive) && dag.varies(a) != dag.varies(b);
        let parts = if opens { [Some(a), Some(b)] } else { [Some(operand), None] };
        for part in parts.into_iter().flatten() {
            let group = &mut groups[usize::from(dag.varies(part))];
            *group = Some(group.map_or(part, |earlier| dag.apply(primitive, &[earlier, part])));
        }
    }
    let parts = groups.into_iter().flatten();
    parts.reduce(|a, b| dag.apply(primitive, &[a, b])).expect("there are two operands")
}

/// Fuses each product that only a sum uses.
fn contract(old: &Dag) -> Dag {
    let uses = old.use_counts();
    old.rebuild(old.precision, |dag, value, node| {
        let DagOp::Primitive(primitive @ (Add | Sub)) = node.op else { return dag.push(node) };
        let fusable = (0..2).rev().find(|&at| {
            let operand = node.args[at];
            dag.node(operand).op == DagOp::Primitive(Mul)
                && dag.varies(operand) == old.varies(value)
                && uses[old.node(value).args[at].index()] == 1
        });
        let Some(at) = fusable else { return dag.push(node) };
        let [a, b, ..] = dag.node(node.args[at]).args;
        let fused = if primitive == Add { MulAdd } else { [MulSub, NegMulAdd][at] };
        dag.apply(fused, &[a, b, node.args[1 - at]])
    })
}
