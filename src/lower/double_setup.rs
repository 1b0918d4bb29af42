//! In float, the work on parameters alone stays in double. This says when that is needless, and what
//! it costs point code.

use super::dag::{Dag, DagOp, Value};
use super::scopes::{Scope, Scopes};
use crate::math::Primitive::*;

/// How a value in double stands to the same value in float, for parameters that are floats.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kinship {
    Equal,
    /// Rounding the double gives the float, as it does for one sum, product, quotient or root.
    RoundsToIt,
    Apart,
}

/// Whether float gives the very bits that `setup` does once rounded, if the parameters are floats.
pub(super) fn is_same_in_float(setup: &Dag) -> bool {
    let mut kinships = vec![Kinship::Apart; setup.nodes().len()];
    setup.needed().all(|(value, node)| {
        let furthest = node.operands().iter().map(|operand| kinships[operand.index()]).max();
        let kinship = match (node.op, furthest.unwrap_or(Kinship::Equal)) {
            (DagOp::Param(_) | DagOp::Truth(_), _) => Kinship::Equal,
            (DagOp::Constant(bits), _) => {
                let number = f64::from_bits(bits);
                let is_float = f64::from(number as f32) == number || number.is_nan();
                if is_float { Kinship::Equal } else { Kinship::Apart }
            }
            (DagOp::Primitive(Neg | Abs | Select) | DagOp::Lazy(Select), furthest) => furthest,
            (DagOp::Primitive(Add | Sub | Mul | Div | Sqrt), Kinship::Equal) => Kinship::RoundsToIt,
            (DagOp::Primitive(Min | Max | Floor | Ceil | Trunc | Rint), Kinship::Equal) => {
                Kinship::Equal
            }
            (op, Kinship::Equal) if op.gives_mask() => Kinship::Equal,
            _ => Kinship::Apart,
        };
        kinships[value.index()] = kinship;
        kinship != Kinship::Apart
    })
}

/// Whether some of these values of `whole` are needed only in a branch, so that computing them first
/// may raise exceptions that the formula does not.
pub(super) fn is_speculative(whole: &Dag, uniforms: &[Value]) -> bool {
    let is_always =
        |scopes: Scopes| uniforms.iter().all(|&it| scopes.only_scope(it) == Some(Scope::ROOT));
    whole.has(|op| matches!(op, DagOp::Lazy(_))) && !Scopes::exact(whole).is_some_and(is_always)
}
