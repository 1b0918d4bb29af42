//! Numbers carried as unrounded sums, where one rounding more would cost too much.

use super::lanes::shared;
use super::polynomial::Split;
use super::{Lanes, Mode};

/// The number `high + low`. `low` is the smaller, though it may exceed a rounding error.
#[derive(Clone, Copy)]
pub(super) struct Pair<L> {
    pub high: L,
    pub low: L,
}

impl<L: Lanes> Pair<L> {
    #[inline(always)]
    pub fn of(high: impl Into<L>) -> Self {
        Self { high: high.into(), low: 0.0.into() }
    }

    /// `large + small` exactly, if `large` is a multiple of the last place of `small`.
    #[inline(always)]
    pub fn sum(large: L, small: L) -> Self {
        let high = large + small;
        Self { high, low: (large - high) + small }
    }

    /// `a*b` exactly.
    #[inline(always)]
    pub fn product(a: L, b: L) -> Self {
        let high = a * b;
        Self { high, low: a.mul_sub(b, high) }
    }

    /// `a*b + term`, where the product is the smaller part.
    #[inline(always)]
    pub fn product_sum(a: L, b: L, term: L) -> Self {
        let high = a.mul_add(b, term);
        Self { high, low: a.mul_add(b, term - high) }
    }

    #[inline(always)]
    pub fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self { high: L::select(mask, yes.high, no.high), low: L::select(mask, yes.low, no.low) }
    }

    #[inline(always)]
    pub fn rounded(self) -> L {
        self.high + self.low
    }

    /// The product, to about twice a lane's digits.
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        let Self { high, low } = Self::product(self.high, other.high);
        Self { high, low: self.high.mul_add(other.low, self.low.mul_add(other.high, low)) }
    }

    /// The same number, with a low part that is a rounding error.
    #[inline(always)]
    pub fn normalised(self) -> Self {
        Self::sum(self.high, self.low)
    }

    /// The quotient, as exact as [`Pair::times`], for a `divisor` whose low part is a rounding error.
    #[inline(always)]
    pub fn quotient(dividend: L, divisor: Self) -> Self {
        let high = dividend / divisor.high;
        let leftover = high.neg_mul_add(divisor.low, high.neg_mul_add(divisor.high, dividend));
        Self { high, low: leftover / divisor.high }
    }

    /// `self/divisor`, with little more than one rounding's error unless `mode` is fast.
    #[inline(always)]
    pub fn over(self, divisor: Self, mode: Mode) -> L {
        if mode.fast {
            return self.rounded() / divisor.rounded();
        }
        let inverse = L::from(1.0) / divisor.rounded();
        let guess = self.rounded() * inverse;
        let excess = guess.mul_add(divisor.low, guess.mul_sub(divisor.high, self.high) - self.low);
        excess.neg_mul_add(inverse, guess)
    }

    /// `1/self`, likewise.
    #[inline(always)]
    pub fn reciprocal(self, mode: Mode) -> L {
        let guess = L::from(1.0) / self.rounded();
        if mode.fast {
            return guess;
        }
        guess.neg_mul_add(self.low, guess.neg_mul_add(self.high, 1.0)).mul_add(guess, guess)
    }
}

/// These leave a low part of some rounding errors of their operands.
impl<L: Lanes> Pair<L> {
    #[inline(always)]
    pub fn constant(split: &Split<2>) -> Self {
        let [high, low] = split.parts::<L>();
        Self { high: high.into(), low: low.into() }
    }

    /// `a + b` exactly, whichever is larger.
    #[inline(always)]
    pub fn any_sum(a: L, b: L) -> Self {
        let high = a + b;
        let part = high - a;
        Self { high, low: (a - (high - part)) + (b - part) }
    }

    #[inline(always)]
    pub fn inverse(x: L) -> Self {
        let high = L::from(1.0) / x;
        Self { high, low: high.neg_mul_add(x, 1.0) * high }
    }

    /// The square root, given about `1/self`.
    #[inline(always)]
    pub fn root(self, inverse: L) -> Self {
        let high = self.high.sqrt();
        Self { high, low: (high.neg_mul_add(high, self.high) + self.low) * (inverse * 0.5 * high) }
    }

    /// Adds `small` to the low part.
    #[inline(always)]
    pub fn nudged(self, small: L) -> Self {
        Self { low: self.low + small, ..self }
    }

    /// The sum, where `self.high` is a multiple of the last place of `next.high`.
    #[inline(always)]
    pub fn plus_smaller(self, next: Self) -> Self {
        Self::sum(self.high, next.high).nudged(self.low + next.low)
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        shared!(Self::any_sum(self.high, other.high).nudged(self.low + other.low))
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        self.plus(Self { high: -other.high, low: -other.low })
    }

    #[inline(always)]
    pub fn scaled(self, factor: L) -> Self {
        let Self { high, low } = Self::product(self.high, factor);
        Self { high, low: self.low.mul_add(factor, low) }
    }

    /// Negated where `sign`, which has no other bit, is set.
    #[inline(always)]
    pub fn flipped(self, sign: L) -> Self {
        Self { high: self.high.xor(sign), low: self.low.xor(sign) }
    }
}
