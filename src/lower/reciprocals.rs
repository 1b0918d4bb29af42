//! For batches that would wait on the divider: exact division by a hoisted reciprocal.
//!
//! With `r = 1/c` rounded, `q = x*r` and one correction `q + (x - q*c)*r` give the correctly
//! rounded `x/c`, unless a step overflows or underflows (Brisebarre, Muller and Raina, 2004). A
//! vector with such a lane, or a zero, is divided after all.

use super::dag::{Dag, Node, Op, Value};
use crate::math::Precision;
use crate::math::Primitive::*;

/// A core divides once in the time that it takes for about this many other operations.
pub(super) const OPERATIONS_PER_DIVISION: usize = 12;
const OPERATIONS_PER_QUOTIENT: usize = 7;
/// Within these powers of two for the divisor and the quotient, every step stays normal.
const DIVISOR_EXPONENT: i32 = 400;
const QUOTIENT_EXPONENT: u64 = 500;

/// Takes as many divisions off the divider as makes it no busier than the rest of the core.
pub(super) fn relieve_divider(old: Dag) -> Dag {
    // A float division is too quick to gain.
    if old.precision == Precision::Float {
        return old;
    }
    let is_candidate = |value, node: Node| {
        node.op == Op::Primitive(Div) && old.varies(value) && !old.varies(node.padded[1])
    };
    let (mut divider, mut rest, mut candidates) = (0, 0, 0);
    for (value, node) in old.needed().filter(|&(value, _)| old.varies(value)) {
        match node.op {
            Op::Primitive(Div) => divider += OPERATIONS_PER_DIVISION,
            Op::Primitive(Sqrt) => divider += 2 * OPERATIONS_PER_DIVISION,
            _ => rest += 1,
        }
        candidates += usize::from(is_candidate(value, node));
    }
    let gain = OPERATIONS_PER_DIVISION + OPERATIONS_PER_QUOTIENT;
    let wanted = ((divider + OPERATIONS_PER_DIVISION).saturating_sub(rest) / gain).min(candidates);
    if wanted == 0 {
        return old;
    }
    // Spread evenly, so that both kinds of unit have work all along.
    let mut credit = 0;
    old.rebuild(old.precision, |dag, value, node| {
        if is_candidate(value, old.node(value)) {
            credit += wanted;
            if credit >= candidates {
                credit -= candidates;
                return quotient(dag, node.padded[0], node.padded[1]);
            }
        }
        dag.push(node)
    })
}

fn quotient(dag: &mut Dag, x: Value, divisor: Value) -> Value {
    let [zero, one, low, high] =
        [0.0, 1.0, libm::ldexp(1.0, -DIVISOR_EXPONENT), libm::ldexp(1.0, DIVISOR_EXPONENT)]
            .map(|number| dag.number(number));
    let size = dag.apply(Abs, &[divisor]);
    let bounds = [dag.apply(Less, &[low, size]), dag.apply(Less, &[size, high])];
    let (moderate, reciprocal) = (dag.apply(MaskAnd, &bounds), dag.apply(Div, &[one, divisor]));
    let reciprocal = dag.apply(Select, &[moderate, reciprocal, zero]);

    let estimate = dag.apply(Mul, &[x, reciprocal]);
    let remainder = dag.apply(NegMulAdd, &[estimate, divisor, x]);
    let value = dag.apply(MulAdd, &[remainder, reciprocal, estimate]);

    // Doubling the bits drops the sign, and the offset takes the least usual size to the least integer.
    let [offset, limit] = [1024 - (1023 - QUOTIENT_EXPONENT), 1024 + 2 * QUOTIENT_EXPONENT]
        .map(|field| dag.leaf(Op::Constant(field << 53)));
    let unsigned = dag.apply(IntAdd, &[estimate, estimate]);
    let moved = dag.apply(IntAdd, &[unsigned, offset]);
    let usual = dag.apply(IntLess, &[moved, limit]);
    dag.push(Node::new(Op::Quotient, &[x, divisor, value, usual]))
}
