//! For batches that would wait on the divider: exact division by a reciprocal that is hoisted, or
//! that several divisions share.
//!
//! With `r = 1/c` rounded, `q = x*r` and one correction `q + (x - q*c)*r` give the correctly
//! rounded `x/c`, unless a step overflows or underflows (Brisebarre, Muller and Raina, 2004). None
//! does if `c` and `q` are of moderate size. The back end checks `q`, and divides where that fails.

use rustc_hash::FxHashMap;

use super::dag::{Dag, Node, Op, Value};
use super::order::Tape;
use crate::math::Precision;
use crate::math::Primitive::*;

/// A core divides once in the time that it takes for about this many other operations.
pub(super) const OPERATIONS_PER_DIVISION: usize = 12;
const OPERATIONS_PER_QUOTIENT: usize = 5;
const OPERATIONS_PER_RECIPROCAL: usize = 3;
/// A divisor is moderate within this power of two.
const DIVISOR_EXPONENT: i32 = 400;

/// How long the divider and the other units are busy, counted in ordinary operations.
fn loads(operations: impl Iterator<Item = Op>) -> (usize, usize) {
    operations.fold((0, 0), |(divider, rest), op| match op {
        Op::Primitive(Div) | Op::Quotient { varies: false } => {
            (divider + OPERATIONS_PER_DIVISION, rest)
        }
        Op::Reciprocal => (divider + OPERATIONS_PER_DIVISION, rest + OPERATIONS_PER_RECIPROCAL),
        Op::Quotient { varies: true } => (divider, rest + OPERATIONS_PER_QUOTIENT),
        Op::Primitive(Sqrt) => (divider + 2 * OPERATIONS_PER_DIVISION, rest),
        _ => (divider, rest + usize::from(!op.is_leaf())),
    })
}

/// If the divider is the bottleneck, offers a reciprocal for each divisor that does not vary, and
/// for as many shared ones as it then still takes.
pub(super) fn relieve_divider(old: Dag) -> Dag {
    // A float division is too quick to gain.
    if old.precision == Precision::Float {
        return old;
    }
    let varying: Vec<Node> =
        old.needed().filter(|entry| old.varies(entry.0)).map(|entry| entry.1).collect();
    let (mut divider, mut rest) = loads(varying.iter().map(|node| node.op));
    if divider <= rest {
        return old;
    }
    let mut uses: FxHashMap<Value, usize> = FxHashMap::default();
    for division in varying.iter().filter(|node| node.op == Op::Primitive(Div)) {
        *uses.entry(division.padded[1]).or_default() += 1;
    }
    let mut uses: Vec<(Value, usize)> = uses.into_iter().collect();
    uses.sort_unstable_by_key(|&(divisor, count)| {
        (old.varies(divisor), usize::MAX - count, divisor)
    });
    let mut inverted = vec![false; old.nodes().len()];
    for (divisor, count) in uses {
        let shared = usize::from(old.varies(divisor));
        let added = count * OPERATIONS_PER_QUOTIENT + shared * OPERATIONS_PER_RECIPROCAL;
        if shared == 0 || count > 1 && 3 * (rest + added) < 2 * divider {
            (divider, rest) = (divider - (count - shared) * OPERATIONS_PER_DIVISION, rest + added);
            inverted[divisor.index()] = true;
        }
    }
    if !inverted.contains(&true) {
        return old;
    }
    old.rebuild(old.precision, |dag, value, node| {
        if node.op != Op::Primitive(Div)
            || !old.varies(value)
            || !inverted[old.node(value).padded[1].index()]
        {
            return dag.push(node);
        }
        let [x, divisor, ..] = node.padded;
        let varies = dag.varies(divisor);
        let reciprocal = match varies {
            true => dag.push(Node::new(Op::Reciprocal, &[divisor])),
            false => moderate_reciprocal(dag, divisor),
        };
        dag.push(Node::new(Op::Quotient { varies }, &[x, divisor, reciprocal]))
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

/// The share of a tape's quotients that should use their hoisted reciprocal, to even out the loads.
#[cfg(all(feature = "jit", target_arch = "x86_64"))]
pub(crate) fn quotient_share(tape: &Tape) -> f64 {
    let operations = || tape.steps.iter().map(|step| step.op);
    let (divider, rest) = loads(operations());
    let count = operations().filter(|&op| op == Op::Quotient { varies: false }).count();
    if count == 0 {
        return 0.0;
    }
    let relief = count * (OPERATIONS_PER_DIVISION + OPERATIONS_PER_QUOTIENT);
    (divider.saturating_sub(rest) as f64 / relief as f64).min(1.0)
}
