//! For batches that would wait on the divider: exact division by a reciprocal that is hoisted, or
//! that several divisions share.
//!
//! With `r = 1/c` rounded, `q = x*r` and one correction `q + (x - q*c)*r` give the correctly
//! rounded `x/c`, unless a step overflows or underflows (Brisebarre, Muller and Raina, 2004). None
//! does if `c` and `q` are of moderate size. The back end checks `q`, and divides where that fails.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::dag::{Dag, DagNode, DagOp, Value};
use super::order::LoweredTape;
use crate::base::paths::Path;
use crate::base::target::{Costs, Target};
use crate::math::Precision;
use crate::math::Primitive::*;

/// A divisor is moderate within this power of two.
const DIVISOR_EXPONENT: i32 = 400;

/// How long the divider and the other units are busy, counted in ordinary operations.
fn loads(operations: impl Iterator<Item = DagOp>, costs: &Costs) -> (usize, usize) {
    operations.fold((0, 0), |(divider, rest), op| match op {
        DagOp::Primitive(Div) | DagOp::Quotient { varies: false } => {
            (divider + costs.divider, rest)
        }
        DagOp::Reciprocal => (divider + costs.divider, rest + costs.reciprocal),
        DagOp::Quotient { varies: true } => (divider, rest + costs.quotient),
        DagOp::Primitive(Sqrt) => (divider + 2 * costs.divider, rest),
        _ => (divider, rest + usize::from(!op.is_leaf())),
    })
}

/// The loads of the work on each point.
fn loads_of(dag: &Dag, costs: &Costs) -> (usize, usize) {
    loads(dag.needed().filter(|entry| dag.varies(entry.0)).map(|entry| entry.1.op), costs)
}

/// The correction needs a fused multiply-add, and a float division is too quick to gain. A loop
/// cannot put off its checks.
fn may_gain(dag: &Dag, target: Target) -> bool {
    let divides = || dag.has(|op| matches!(op, DagOp::Primitive(Div)));
    target.has_fma && dag.precision == Precision::Double && divides() && !dag.has_loops()
}

/// If the divider is the bottleneck, offers a reciprocal for each divisor that does not vary.
pub(super) fn offer_hoisted_reciprocals(old: Dag, target: Target) -> Dag {
    let is_candidate = |value| {
        let DagNode { op, args: [_, divisor, ..] } = old.node(value);
        op == DagOp::Primitive(Div) && old.varies(value) && !old.varies(divisor)
    };
    if !may_gain(&old, target) || !old.needed().any(|entry| is_candidate(entry.0)) {
        return old;
    }
    let (divider, rest) = loads_of(&old, target.costs);
    if divider <= Path::HoistedReciprocals.threshold(rest, 0) {
        return old;
    }
    Path::HoistedReciprocals.taken();
    old.rebuild(old.precision, |dag, value, node| {
        if !is_candidate(value) {
            return dag.push(node);
        }
        let [x, divisor, ..] = node.args;
        let reciprocal = moderate_reciprocal(dag, divisor);
        dag.add(DagOp::Quotient { varies: false }, &[x, divisor, reciprocal])
    })
}

/// Gives a reciprocal to as many shared divisors as the divider still needs to be spared. Only some
/// loops compute such a reciprocal, so this comes after every pass that cuts a program in parts.
pub(super) fn share_reciprocals(old: &Dag, target: Target) -> Option<Dag> {
    if !may_gain(old, target) {
        return None;
    }
    let costs = target.costs;
    let (mut divider, mut rest) = loads_of(old, costs);
    if divider <= Path::SharedReciprocals.threshold(rest, 0) {
        return None;
    }
    let mut uses: FxHashMap<Value, usize> = FxHashMap::default();
    for (_, node) in old.needed().filter(|entry| old.varies(entry.0)) {
        match node.op {
            DagOp::Primitive(Div) => *uses.entry(node.args[1]).or_default() += 1,
            DagOp::Quotient { .. } => {
                (divider, rest) = (divider - costs.divider, rest + costs.quotient)
            }
            _ => {}
        }
    }
    let mut uses: Vec<(Value, usize)> = uses.into_iter().filter(|entry| entry.1 > 1).collect();
    uses.sort_unstable_by_key(|&(divisor, count)| (Reverse(count), divisor));
    let mut inverted = vec![false; old.nodes().len()];
    for (divisor, count) in uses {
        let added = count * costs.quotient + costs.reciprocal;
        if Path::SharedReciprocals.threshold(3 * (rest + added), 0) < 2 * divider {
            (divider, rest) = (divider - (count - 1) * costs.divider, rest + added);
            inverted[divisor.index()] = true;
        }
    }
    inverted.contains(&true).then(|| {
        Path::SharedReciprocals.taken();
        old.rebuild(old.precision, |dag, value, node| {
            if node.op != DagOp::Primitive(Div) || !inverted[old.node(value).args[1].index()] {
                return dag.push(node);
            }
            let [x, divisor, ..] = node.args;
            let reciprocal = dag.add(DagOp::Reciprocal, &[divisor]);
            dag.add(DagOp::Quotient { varies: true }, &[x, divisor, reciprocal])
        })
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

/// How much of the divider's work a fast loop gives to the other units.
#[derive(Clone, Copy)]
pub(crate) struct Relief {
    /// The share of the quotients that use their hoisted reciprocal.
    pub hoisted: f64,
    /// The share of the other divisions, and of the square roots, that take Newton's steps.
    pub refined: f64,
}

impl Relief {
    pub const NONE: Self = Self { hoisted: 0.0, refined: 0.0 };

    /// The shares that even out the loads. The cheaper way is used up first.
    pub fn of(tape: &LoweredTape, target: Target) -> Self {
        let (costs, operations) = (target.costs, || tape.steps.iter().map(|step| step.op));
        let count = |wanted| operations().filter(|&op| op == wanted).count();
        let (divider, rest) = loads(operations(), costs);
        let share = |excess: usize, gain: usize| (excess as f64 / gain as f64).min(1.0);
        let excess = divider.saturating_sub(rest);
        let gain = count(DagOp::Quotient { varies: false }) * (costs.divider + costs.quotient);
        let hoisted = if gain == 0 { 0.0 } else { share(excess, gain) };

        let [divisions, roots] = [Div, Sqrt].map(|it| count(DagOp::Primitive(it)));
        let can_refine = target.has_estimates && tape.precision == Precision::Double;
        if !can_refine || divisions + roots == 0 {
            return Self { hoisted, ..Self::NONE };
        }
        let left = excess.saturating_sub(gain);
        let gain = (divisions + 2 * roots) * costs.divider + (divisions + roots) * costs.newton;
        let refined = share(Path::NewtonSteps.threshold(left, gain / 2), gain);
        // Less does not repay the checks.
        if refined < 0.15 {
            return Self { hoisted, ..Self::NONE };
        }
        Path::NewtonSteps.taken();
        Self { hoisted, refined }
    }
}
