//! What is known of a value over a box, and the rules of arithmetic for that.
//!
//! Bounds round outward without a change of the rounding mode: each is rounded to nearest, and
//! steps on only if an exact residual says that it fell short. The rules have no branches, so a
//! loop over boxes is vectorised.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::super::literal::Literal;
use super::{Choice, Interval};
use crate::math::{Lanes, Real, multiply_out};

pub(super) const MAY_BE_NAN: u32 = 1;
/// The bounds then mean nothing.
pub(super) const IS_NAN: u32 = 2;
pub(super) const MAY_FAIL: u32 = 4;
pub(super) const FAILS: u32 = 8;
pub(super) const NAN: u32 = MAY_BE_NAN | IS_NAN;
pub(super) const FAILURE: u32 = MAY_FAIL | FAILS;

pub(super) const INF: f64 = f64::INFINITY;

/// The bounds are in order and never NaN. A bound of zero stands for both zeros.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::numbers) struct Range<T> {
    pub lo: T,
    pub hi: T,
    pub flags: u32,
}

/// The next number above `value` where `excess`, its rounding error, is below zero. One that
/// underflowed still has its sign, and an exact result has +0.
#[inline(always)]
fn corrected<L: Lanes>(value: L, excess: L) -> L {
    raised(value, excess.le(0.0) & excess.int_lt(0.0))
}

#[inline(always)]
fn raised<L: Lanes>(value: L, is_short: L::Mask) -> L {
    let step = L::select(value.int_lt(0.0), L::from_bits(u64::MAX), L::from_bits(1));
    value.int_add(L::select(is_short, step, 0.0))
}

#[inline(always)]
fn sum_up<L: Lanes>(a: L, b: L) -> L {
    let sum = a + b;
    // Taking away the larger term is exact, and taking away the other cannot mislead.
    raised(sum, (sum - a).lt(b) | (sum - b).lt(a)).lesser(INF)
}

/// Zero times infinity counts as zero.
#[inline(always)]
fn product_up<L: Lanes>(a: L, b: L) -> L {
    let product = a * b;
    L::select(product.unordered(product), 0.0, corrected(product, a.neg_mul_add(b, product)))
}

/// For a positive `b`.
#[inline(always)]
fn quotient_up<L: Lanes>(a: L, b: L) -> L {
    let quotient = a / b;
    corrected(quotient, quotient.mul_sub(b, a)).lesser(INF)
}

#[inline(always)]
pub(super) fn flag(holds: bool, flags: u32) -> u32 {
    if holds { flags } else { 0 }
}

impl<T: Real> Range<T> {
    #[inline(always)]
    fn new(lo: T::Lane, hi: T::Lane, flags: u32) -> Self {
        Self { lo: T::from_lane(lo), hi: T::from_lane(hi), flags }
    }

    #[inline(always)]
    fn ends(self) -> (T::Lane, T::Lane) {
        (self.lo.lane(), self.hi.lane())
    }

    /// For bounds that `T` holds.
    #[inline(always)]
    pub fn between(lo: f64, hi: f64) -> Self {
        Self { lo: T::narrow(lo), hi: T::narrow(hi), flags: 0 }
    }

    pub fn entire() -> Self {
        Self::between(-INF, INF)
    }

    pub fn nan() -> Self {
        Self::default().with(NAN)
    }

    #[inline(always)]
    pub fn of(Interval { lo, hi }: Interval<T>) -> Self {
        if lo <= hi { Self { lo, hi, flags: 0 } } else { Self::nan() }
    }

    #[inline(always)]
    pub fn point(value: T) -> Self {
        Self::of(Interval::point(value))
    }

    /// The least range in `T` that holds `wide`.
    #[inline(always)]
    pub fn outward(wide: Range<f64>) -> Self {
        let up = |bound: f64| raised(T::narrow(bound).lane(), T::narrow(bound).widen() < bound);
        Self::new(-up(-wide.lo), up(wide.hi), wide.flags)
    }

    pub fn widen(self) -> Range<f64> {
        Range { lo: self.lo.widen(), hi: self.hi.widen(), flags: self.flags }
    }

    #[inline(always)]
    pub fn with(self, flags: u32) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    #[inline(always)]
    pub fn without(self, flags: u32) -> Self {
        Self { flags: self.flags & !flags, ..self }
    }

    #[inline(always)]
    pub fn has(self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    pub fn is_point(self) -> bool {
        self.lo == self.hi && self.flags == 0
    }

    #[inline(always)]
    pub fn holds_zero(self) -> bool {
        self.lo.lane().le(0.0) & self.hi.lane().ge(0.0)
    }

    #[inline(always)]
    pub fn is_unbounded(self) -> bool {
        self.lo.lane().eq(-INF) | self.hi.lane().eq(INF)
    }

    #[inline(always)]
    fn pick(first: bool, a: Self, b: Self) -> Self {
        let ((a_lo, a_hi), (b_lo, b_hi)) = (a.ends(), b.ends());
        let flags = if first { a.flags } else { b.flags };
        Self::new(Lanes::select(first, a_lo, b_lo), Lanes::select(first, a_hi, b_hi), flags)
    }

    /// What holds for a value that is one or the other.
    #[inline(always)]
    pub fn hull(self, other: Self) -> Self {
        let (a_lo, a_hi) = Self::pick(self.has(IS_NAN), other, self).ends();
        let (b_lo, b_hi) = Self::pick(other.has(IS_NAN), self, other).ends();
        let possible = (self.flags | other.flags) & (MAY_BE_NAN | MAY_FAIL);
        Self::new(a_lo.lesser(b_lo), a_hi.greater(b_hi), possible | self.flags & other.flags)
    }

    /// For a function that never decreases and is exact.
    #[inline(always)]
    pub fn map(self, function: impl Fn(T::Lane) -> T::Lane) -> Self {
        Self::new(function(self.lo.lane()), function(self.hi.lane()), self.flags)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        let (lo, hi) = self.ends();
        Self::new(lo.greater(-hi).greater(0.0), hi.abs().greater(lo.abs()), self.flags)
    }

    #[inline(always)]
    pub fn square(self) -> Self {
        let (lo, hi) = self.abs().ends();
        Self::new(-product_up(-lo, lo), product_up(hi, hi), self.flags)
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let (lo, hi) = self.ends();
        let flags = self.flags | flag(lo.lt(0.0), MAY_BE_NAN) | flag(hi.lt(0.0), IS_NAN);
        let (lo, hi) = (lo.greater(0.0), hi.greater(0.0));
        let (low, high) = (lo.sqrt(), hi.sqrt());
        let low = -corrected(-low, low.neg_mul_add(low, lo));
        Self::new(low, corrected(high, high.mul_sub(high, hi)), flags)
    }

    /// A power by multiplications.
    #[inline(always)]
    pub fn power(self, exponent: i32) -> Self {
        let one = Self::between(1.0, 1.0);
        let is_even = exponent % 2 == 0;
        let base = if is_even { self.abs() } else { self };
        let [low, high] = multiply_out(
            exponent.unsigned_abs(),
            [one; 2],
            [Self::point(base.lo), Self::point(base.hi)],
            #[inline(always)]
            |a, b| [a[0] * b[0], a[1] * b[1]],
        );
        let power = Self { lo: low.lo, hi: high.hi, flags: self.flags };
        match exponent {
            0 => one.with(self.flags & FAILURE),
            1.. => power,
            // An even power is never -0.
            _ if is_even && power.holds_zero() => {
                let least = -quotient_up((-1.0).into(), power.hi.lane().abs());
                Self::new(least, INF.into(), self.flags)
            }
            _ => one / power,
        }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        let ((a_lo, a_hi), (b_lo, b_hi)) = (self.ends(), other.ends());
        Self::new(a_lo.lesser(b_lo), a_hi.lesser(b_hi), self.flags | other.flags)
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        let ((a_lo, a_hi), (b_lo, b_hi)) = (self.ends(), other.ends());
        Self::new(a_lo.greater(b_lo), a_hi.greater(b_hi), self.flags | other.flags)
    }

    /// The part that is not above `limit`. If that `is_sure`, neither is NaN.
    #[inline(always)]
    pub fn at_most(self, limit: Self, is_sure: bool) -> Self {
        let ((lo, hi), is_known) = (self.ends(), is_sure | !limit.has(MAY_BE_NAN));
        let limit: T::Lane = Lanes::select(is_known, limit.hi.lane(), INF);
        Self::new(lo.lesser(limit), hi.lesser(limit), self.flags & !flag(is_sure, NAN))
    }

    #[inline(always)]
    pub fn at_least(self, limit: Self, is_sure: bool) -> Self {
        -(-self).at_most(-limit, is_sure)
    }

    /// Whether a limit cuts nothing off, so that the value alone can stay.
    #[inline(always)]
    pub fn choice_of_limit(self, limit: Self) -> Choice {
        Choice::new(false, self.hi <= limit.lo)
    }

    /// Which operand `min` gives. A tie goes to the first, and a NaN or failure cannot be left out.
    #[inline(always)]
    pub fn choice_of_min(self, other: Self) -> Choice {
        let first = (self.hi <= other.lo) & (other.flags == 0);
        Choice::new(first, (other.hi < self.lo) & (self.flags == 0))
    }

    /// 1 or 0, from whether the bounds prove or refute a relation that is false for NaN.
    #[inline(always)]
    fn verdict(proved: bool, refuted: bool, flags: u32) -> Self {
        let (proved, refuted) =
            (proved & (flags & MAY_BE_NAN == 0), refuted | (flags & IS_NAN != 0));
        let (lo, hi) = (Lanes::select(proved, 1.0, 0.0), Lanes::select(refuted, 0.0, 1.0));
        Self::new(lo, hi, flags & FAILURE)
    }

    #[inline(always)]
    pub fn less(self, other: Self) -> Self {
        Self::verdict(self.hi < other.lo, self.lo >= other.hi, self.flags | other.flags)
    }

    #[inline(always)]
    pub fn less_equal(self, other: Self) -> Self {
        Self::verdict(self.hi <= other.lo, self.lo > other.hi, self.flags | other.flags)
    }

    pub fn equal(self, other: Self) -> Self {
        let (same, apart) =
            (self.hi <= other.lo && other.hi <= self.lo, self.hi < other.lo || other.hi < self.lo);
        Self::verdict(same, apart, self.flags | other.flags)
    }

    pub fn is_nan(self) -> Self {
        Self::verdict(self.has(IS_NAN), !self.has(MAY_BE_NAN), self.flags & FAILURE)
    }

    /// Whether it may be true, and whether it may be false.
    #[inline(always)]
    pub fn truth(self) -> [bool; 2] {
        let (lo, hi) = self.ends();
        [lo.ne(0.0) | hi.ne(0.0) | self.has(MAY_BE_NAN), self.holds_zero() & !self.has(IS_NAN)]
    }

    #[inline(always)]
    pub fn select(self, yes: Self, no: Self) -> Self {
        let [may_hold, may_not] = self.truth();
        let (a, b) = (Self::pick(may_hold, yes, no), Self::pick(may_not, no, yes));
        a.hull(b).with(self.flags & FAILURE)
    }

    #[inline(always)]
    pub fn choice_of_branch(self) -> Choice {
        let ([may_hold, may_not], is_safe) = (self.truth(), !self.has(MAY_FAIL));
        Choice::new(!may_not & is_safe, !may_hold & is_safe)
    }
}

impl Range<f64> {
    pub fn of_literal(literal: Literal) -> Self {
        let nearest = literal.nearest;
        match literal.decimal {
            None => Self::point(nearest),
            // No literal is negative.
            Some(_) => Self::between(nearest.next_down().max(0.0), nearest.next_up()),
        }
    }
}

impl<T: Real> Neg for Range<T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.hi.lane(), -self.lo.lane(), self.flags)
    }
}

impl<T: Real> Add for Range<T> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let ((a_lo, a_hi), (b_lo, b_hi)) = (self.ends(), other.ends());
        let cancels = flag((a_lo + b_hi).unordered(a_hi + b_lo), MAY_BE_NAN);
        Self::new(-sum_up(-a_lo, -b_lo), sum_up(a_hi, b_hi), self.flags | other.flags | cancels)
    }
}

impl<T: Real> Sub for Range<T> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.add(other.neg())
    }
}

impl<T: Real> Mul for Range<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        #[inline(always)]
        fn most<L: Lanes>(factor: L, (lo, hi): (L, L)) -> L {
            product_up(factor, L::select(factor.lt(0.0), lo, hi))
        }
        let ((lo, hi), ends) = (self.ends(), other.ends());
        let undefined =
            self.holds_zero() & other.is_unbounded() | other.holds_zero() & self.is_unbounded();
        let flags = self.flags | other.flags | flag(undefined, MAY_BE_NAN);
        let least = -most(-lo, ends).greater(most(-hi, ends));
        Self::new(least, most(lo, ends).greater(most(hi, ends)), flags)
    }
}

impl<T: Real> Div for Range<T> {
    type Output = Self;
    #[inline(always)]
    fn div(self, other: Self) -> Self {
        let undefined =
            self.holds_zero() & other.holds_zero() | self.is_unbounded() & other.is_unbounded();
        let (lo, hi) = Self::pick(other.hi.lane().lt(0.0), -self, self).ends();
        let (small, large) = other.abs().ends();
        let least = -quotient_up(-lo, Lanes::select(lo.gt(0.0), large, small));
        let most = quotient_up(hi, Lanes::select(hi.lt(0.0), large, small));
        Self::pick(other.holds_zero(), Self::between(-INF, INF), Self::new(least, most, 0))
            .with(self.flags | other.flags | flag(undefined, MAY_BE_NAN))
    }
}
