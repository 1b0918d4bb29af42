//! For batches that would wait on the divider: exact division by a hoisted reciprocal.
//!
//! With `r = 1/c` rounded, `q = x*r` and one correction `q + (x - q*c)*r` give the correctly
//! rounded `x/c`, unless a step overflows or underflows (Brisebarre, Muller and Raina, 2004). None
//! does if `c` and `q` are of moderate size. The back end checks `q`, and divides where that fails.

use super::dag::{Dag, Node, Op, Value};
use super::order::Tape;
use crate::math::Precision;
use crate::math::Primitive::*;

/// A core divides once in the time that it takes for about this many other operations.
pub(super) const OPERATIONS_PER_DIVISION: usize = 12;
const OPERATIONS_PER_QUOTIENT: usize = 5;
/// A divisor is moderate within this power of two.
const DIVISOR_EXPONENT: i32 = 400;

/// How long the divider and the other units are busy, counted in ordinary operations.
fn loads(operations: impl Iterator<Item = Op>) -> (usize, usize) {
    operations.fold((0, 0), |(divider, rest), op| match op {
        Op::Primitive(Div) | Op::Quotient => (divider + OPERATIONS_PER_DIVISION, rest),
        Op::Primitive(Sqrt) => (divider + 2 * OPERATIONS_PER_DIVISION, rest),
        _ => (divider, rest + usize::from(!op.is_leaf())),
    })
}

/// Offers a reciprocal for each divisor that does not vary, if the divider is the bottleneck.
pub(super) fn relieve_divider(old: Dag) -> Dag {
    // A float division is too quick to gain.
    if old.precision == Precision::Float {
        return old;
    }
    let varying: Vec<Node> =
        old.needed().filter(|entry| old.varies(entry.0)).map(|entry| entry.1).collect();
    let is_candidate = |node: &Node| node.op == Op::Primitive(Div) && !old.varies(node.padded[1]);
    let (divider, rest) = loads(varying.iter().map(|node| node.op));
    if divider <= rest || !varying.iter().any(is_candidate) {
        return old;
    }
    old.rebuild(old.precision, |dag, value, node| {
        if !old.varies(value) || !is_candidate(&old.node(value)) {
            return dag.push(node);
        }
        let [x, divisor, ..] = node.padded;
        let reciprocal = moderate_reciprocal(dag, divisor);
        dag.push(Node::new(Op::Quotient, &[x, divisor, reciprocal]))
    })
}

/// 0 for a divisor that is not moderate, so that no quotient is either.
fn moderate_reciprocal(dag: &mut Dag, divisor: Value) -> Value {
    let [zero, one, low, high] =
        [0.0, 1.0, libm::ldexp(1.0, -DIVISOR_EXPONENT), libm::ldexp(1.0, DIVISOR_EXPONENT)]
            .map(|number| dag.number(number));
    let size = dag.apply(Abs, &[divisor]);
    let bounds = [dag.apply(Less, &[low, size]), dag.apply(Less, &[size, high])];
    let (moderate, reciprocal) = (dag.apply(MaskAnd, &bounds), dag.apply(Div, &[one, divisor]));
    dag.apply(Select, &[moderate, reciprocal, zero])
}

/// The share of a tape's quotients that should use their reciprocal, to even out the loads.
#[cfg(all(feature = "jit", target_arch = "x86_64"))]
pub(crate) fn quotient_share(tape: &Tape) -> f64 {
    let operations = || tape.steps.iter().map(|step| step.op);
    let (divider, rest) = loads(operations());
    let count = operations().filter(|&op| op == Op::Quotient).count().max(1);
    let relief = count * (OPERATIONS_PER_DIVISION + OPERATIONS_PER_QUOTIENT);
    (divider.saturating_sub(rest) as f64 / relief as f64).min(1.0)
}
