//! What each value is, and what each operation takes.

use super::{Verdict, ensure};
use crate::lower::dag::{DagNode, DagOp, Value};
use crate::lower::externals::Externals;
use crate::math::Primitive::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ValueType {
    Number,
    Mask,
    Reciprocal,
    /// A host call that is being given its arguments.
    Arguments,
    Call,
    /// The beginning of a loop, or a `Next`.
    Loop,
    Repeat,
    Nothing,
}

#[derive(Clone, Copy)]
struct Type {
    kind: ValueType,
    /// `None` for a constant, which fills any vector.
    lanes: Option<u8>,
}

pub(super) fn check_order(nodes: &[DagNode]) -> Verdict {
    nodes.iter().enumerate().try_for_each(|(at, &node)| {
        let are_earlier = node.operands().iter().all(|operand| operand.index() < at);
        ensure(are_earlier, at, node, "comes before an operand")
    })
}

pub(super) fn check(
    nodes: &[DagNode],
    needed: impl Iterator<Item = (usize, DagNode)>,
    outputs: &[Value],
    externals: &Externals,
) -> Verdict {
    let mut types = vec![Type { kind: ValueType::Nothing, lanes: None }; nodes.len()];
    for (at, node) in needed {
        let operands = || node.operands().iter().map(|operand| types[operand.index()]);
        let (takes, kind) = signature(node.op);
        let fits = operands().zip(takes).all(|(given, &wanted)| given.kind == wanted);
        ensure(fits, at, node, "has an operand of the wrong kind")?;

        let (wanted, lanes) = match node.op {
            op if op.bits().is_some() => (None, None),
            DagOp::Join { lanes } => (Some(lanes / 2), Some(lanes)),
            DagOp::Half { lanes, .. } => (Some(2 * lanes), Some(lanes)),
            DagOp::Primitive(_) | DagOp::Call(_) | DagOp::Patch(_) => {
                let lanes = operands().find_map(|operand| operand.lanes).or(Some(1));
                (lanes, lanes)
            }
            _ => (Some(1), Some(1)),
        };
        let fits = operands().all(|operand| operand.lanes.is_none_or(|own| Some(own) == wanted));
        ensure(fits, at, node, "has an operand with the wrong number of lanes")?;
        check_details(nodes, at, externals)?;
        types[at] = Type { kind, lanes };
    }
    outputs.iter().try_for_each(|output| {
        let Type { kind, lanes } = types[output.index()];
        let is_plain = kind == ValueType::Number && lanes.is_none_or(|lanes| lanes == 1);
        ensure(is_plain, output.index(), nodes[output.index()], "is an output, but no plain number")
    })
}

/// The kinds of the operands, and of the result.
fn signature(op: DagOp) -> (&'static [ValueType], ValueType) {
    use ValueType::*;
    match op {
        DagOp::Truth(_) => (&[], Mask),
        DagOp::Input(_) | DagOp::Param(_) | DagOp::Constant(_) => (&[], Number),
        DagOp::Primitive(primitive) | DagOp::Lazy(primitive) => {
            (operands_of(primitive), if primitive.gives_mask() { Mask } else { Number })
        }
        DagOp::Call(_) | DagOp::Lookup(_) | DagOp::Join { .. } | DagOp::Half { .. } => {
            (&[Number; 2], Number)
        }
        DagOp::Patch(_) => (&[Number, Number, Number, Mask], Number),
        DagOp::Quotient { varies: false } => (&[Number; 3], Number),
        DagOp::Quotient { varies: true } => (&[Number, Number, Reciprocal], Number),
        DagOp::Reciprocal => (&[Number], Reciprocal),
        DagOp::Site { .. } => (&[Number], Arguments),
        DagOp::Argument(_) => (&[Arguments, Number], Arguments),
        DagOp::Host(_) => (&[Arguments, Mask], Call),
        // Its second operand only puts it in order.
        DagOp::Result(_) => (&[Call], Number),
        DagOp::Guard(_) => (&[Mask], Nothing),
        DagOp::EndGuard | DagOp::LoopHead | DagOp::EndLoop => (&[], Nothing),
        DagOp::Field { .. } | DagOp::Offset | DagOp::Entry(_) => (&[Number; 2], Number),
        DagOp::Loop { .. } => (&[], Loop),
        DagOp::Carried(_) => (&[Loop, Number], Number),
        DagOp::Next => (&[Loop, Number, Number], Loop),
        DagOp::Repeat(_) => (&[Mask, Loop, Loop], Repeat),
        DagOp::Final(_) => (&[Repeat], Number),
        DagOp::Spent => (&[Repeat], Mask),
        DagOp::Cell { is_mask: true, .. } => (&[Mask], Mask),
        DagOp::Cell { is_mask: false, .. } => (&[Number], Number),
        DagOp::ExitUnless => (&[Mask; 2], Nothing),
        // `loops` checks that its two are of one kind.
        DagOp::Assign => (&[], Nothing),
    }
}

fn operands_of(primitive: Primitive) -> &'static [ValueType] {
    match primitive {
        MaskAnd | MaskOr | MaskAndNot | MaskNot => &[ValueType::Mask; 2],
        Select => &[ValueType::Mask, ValueType::Number, ValueType::Number],
        _ => &[ValueType::Number; 3],
    }
}

fn check_details(nodes: &[DagNode], at: usize, externals: &Externals) -> Verdict {
    let node = nodes[at];
    let operand = |position: usize| nodes[node.args[position].index()];
    let (holds, fault) = match node.op {
        DagOp::Lazy(primitive) => {
            (matches!(primitive, Select | MaskAnd | MaskOr), "cannot be lazy")
        }
        DagOp::Primitive(ShiftLeft | ShiftRight | RotateWord) => {
            (operand(1).op.bits().is_some(), "has a count that is not constant")
        }
        DagOp::Quotient { varies: true } => {
            (operand(2).args[0] == node.args[1], "has the reciprocal of another divisor")
        }
        DagOp::Half { .. } => (operand(0).op.bits().is_none(), "is half of no vector"),
        DagOp::Lookup(table) => ((table as usize) < externals.tables.len(), "has no table"),
        DagOp::Field { array, .. } | DagOp::Entry(array) => {
            ((array as usize) < externals.arrays.len(), "has no array")
        }
        DagOp::Site { index, .. } | DagOp::Host(index) => {
            ((index as usize) < externals.sites.len(), "has no site")
        }
        _ => (true, ""),
    };
    ensure(holds, at, node, fault)
}
