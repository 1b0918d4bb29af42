//! The rule for each step of arithmetic, on one box and on several side by side.

use super::super::plan::PlanOp;
use super::functions::enclose;
use super::range::{FAILS, FAILURE, INF, MAY_BE_NAN, MAY_FAIL, NAN, Range, flag};
use super::{Bound, Choice, forms};
use crate::math::Primitive::*;
use crate::math::{Lanes, Real};

/// The range of a step of arithmetic; `None` for any other step.
#[inline(always)]
pub(super) fn rule<T: Real>(code: PlanOp, [a, b, c]: [Range<T>; 3]) -> Option<Range<T>> {
    Some(match code {
        PlanOp::Primitive(Add) => a + b,
        PlanOp::Primitive(Sub) => a - b,
        PlanOp::Primitive(Mul) => a * b,
        PlanOp::Primitive(Div) => a / b,
        PlanOp::Primitive(MulAdd) => a * b + c,
        PlanOp::Primitive(Neg) => -a,
        PlanOp::Primitive(Abs) => a.abs(),
        PlanOp::Primitive(Sqrt) => a.sqrt(),
        PlanOp::Primitive(Floor) => a.map(Lanes::floor),
        PlanOp::Primitive(Ceil) => a.map(Lanes::ceil),
        PlanOp::Primitive(Trunc) => a.map(Lanes::trunc),
        PlanOp::Primitive(Rint) => a.map(Lanes::rint),
        PlanOp::Primitive(Min) => a.min(b),
        PlanOp::Primitive(Max) => a.max(b),
        PlanOp::Primitive(Less) => a.less(b),
        PlanOp::Primitive(LessEqual) => a.less_equal(b),
        PlanOp::Primitive(Equal) => a.equal(b),
        PlanOp::Primitive(NotEqual) => Range::between(1.0, 1.0) - a.equal(b),
        PlanOp::Square => a.square(),
        PlanOp::Power(exponent) => a.power(exponent),
        PlanOp::Kernel(kernel) => enclose(kernel, a, b),
        PlanOp::IsNan => a.is_nan(),
        PlanOp::Branch(recovers) => a.select(b, c.without(flag(recovers, NAN))),
        PlanOp::Require => {
            let [may_hold, may_not] = a.truth();
            let value = if may_hold { b } else { Range::default().with(FAILS) };
            value.with(a.flags & FAILURE | flag(may_not, MAY_FAIL))
        }
        PlanOp::After | PlanOp::Final => b.with(a.flags & FAILURE),
        PlanOp::Bound(Bound::AtMost(is_sure)) => b.at_most(a, is_sure),
        PlanOp::Bound(Bound::AtLeast(is_sure)) => b.at_least(a, is_sure),
        PlanOp::Bound(Bound::Given) => b,
        PlanOp::Bound(Bound::Within) => {
            let limits = a.without(NAN);
            b.at_least(limits, false).at_most(limits, false)
        }
        PlanOp::Bound(Bound::Form(index)) => forms::enclose(index, [a, b, c]),
        _ => return None,
    })
}

/// One value's ranges in `N` boxes.
#[derive(Clone, Copy)]
pub(super) struct RangeTile<T, const N: usize> {
    lo: [T; N],
    hi: [T; N],
    flags: [u32; N],
}

impl<T: Real, const N: usize> RangeTile<T, N> {
    #[inline(always)]
    pub fn splat(range: Range<T>) -> Self {
        Self { lo: [range.lo; N], hi: [range.hi; N], flags: [range.flags; N] }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Range<T> {
        Range { lo: self.lo[lane], hi: self.hi[lane], flags: self.flags[lane] }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, range: Range<T>) {
        (self.lo[lane], self.hi[lane], self.flags[lane]) = (range.lo, range.hi, range.flags);
    }

    #[inline(always)]
    pub fn without(&self, flags: u32) -> Self {
        Self { flags: self.flags.map(|own| own & !flags), ..*self }
    }

    /// Inlined with a constant `code`, this is a vectorised loop.
    #[inline(always)]
    pub fn apply(code: PlanOp, [a, b, c]: [&Self; 3], lanes: usize) -> Self {
        let mut tile = Self::splat(Range::default());
        for lane in 0..lanes.min(N) {
            let range = rule(code, [a.get(lane), b.get(lane), c.get(lane)]);
            tile.set(lane, range.unwrap_or(Range::between(-INF, INF).with(MAY_BE_NAN)));
        }
        tile
    }

    /// The operand that a step gives all over each box. Vectorised too with a constant `code`.
    #[inline(always)]
    pub fn choices(code: PlanOp, a: &Self, b: &Self) -> [Choice; N] {
        let mut choices = [Choice::Both; N];
        for (lane, choice) in choices.iter_mut().enumerate() {
            let (a, b) = (a.get(lane), b.get(lane));
            *choice = match code {
                PlanOp::Primitive(Min) => a.choice_of_min(b),
                PlanOp::Primitive(Max) => (-a).choice_of_min(-b),
                PlanOp::Branch(_) => a.choice_of_branch(),
                PlanOp::Bound(Bound::AtMost(_)) => b.choice_of_limit(a),
                PlanOp::Bound(Bound::AtLeast(_)) => (-b).choice_of_limit(-a),
                _ => Choice::Both,
            };
        }
        choices
    }
}

/// Runs a copy of `$common` that is compiled for one value of `$code` alone, or else `$rare`.
macro_rules! specialised {
    ($code:ident => $common:expr, _ => $rare:expr) => {
        specialised!($code, $common, $rare;
            Add Sub Mul Div Neg Abs Sqrt Min Max MulAdd Floor Rint Less LessEqual)
    };
    ($code:ident, $common:expr, $rare:expr; $($primitive:ident)*) => {
        match $code {
            $(PlanOp::Primitive($primitive) => { let $code = PlanOp::Primitive($primitive); $common })*
            PlanOp::Square => { let $code = PlanOp::Square; $common }
            PlanOp::Power(exponent @ 1..) => { let $code = PlanOp::Power(exponent); $common }
            PlanOp::Branch(recovers) => { let $code = PlanOp::Branch(recovers); $common }
            PlanOp::Bound(Bound::Within) => { let $code = PlanOp::Bound(Bound::Within); $common }
            PlanOp::Bound(Bound::AtMost(it)) => { let $code = PlanOp::Bound(Bound::AtMost(it)); $common }
            PlanOp::Bound(Bound::AtLeast(it)) => { let $code = PlanOp::Bound(Bound::AtLeast(it)); $common }
            _ => $rare,
        }
    };
}
pub(super) use specialised;
