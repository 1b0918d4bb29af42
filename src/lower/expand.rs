//! From a DAG that an interpreter could run to the primitives that code generators encode.

use super::dag::{Dag, Op, Value};
use super::extrema::lower_extrema;
use super::record::record;
use crate::math::Mode;
use crate::math::Primitive::*;

/// Inlines each call of a kernel that `inlines` wants, given whether the call depends on an input.
pub(super) fn expand(dag: &Dag, mode: Mode, inlines: impl Fn(bool) -> bool) -> Dag {
    let has_extrema = dag.nodes().iter().any(|node| matches!(node.op, Op::Primitive(Min | Max)));
    let without_extrema = has_extrema.then(|| lower_extrema(dag, mode.point));
    let old = without_extrema.as_ref().unwrap_or(dag);
    old.rebuild(old.precision, |dag, value, node| {
        let [a, b, ..] = node.padded;
        match node.op {
            Op::Call(kernel) if inlines(old.varies(value)) => record(dag, kernel, a, b, mode),
            Op::Primitive(Div) if let Some(reciprocal) = exact_reciprocal(dag, b) => {
                dag.apply(Mul, &[a, reciprocal])
            }
            _ => dag.push(node),
        }
    })
}

/// The reciprocal of a constant power of two.
fn exact_reciprocal(dag: &mut Dag, divisor: Value) -> Option<Value> {
    let number = dag.as_number(divisor)?;
    let (fraction, exponent) = libm::frexp(number.abs());
    // The bound keeps the reciprocal normal in float too.
    (fraction == 0.5 && exponent.abs() < 120).then(|| dag.number(1.0 / number))
}
