//! Numbers carried as unrounded sums, where one rounding more would cost too much.

use super::{Lanes, Mode};

/// The number `high + low`. `low` is the smaller, though it may exceed a rounding error.
#[derive(Clone, Copy)]
pub(super) struct Pair<L> {
    pub high: L,
    pub low: L,
}

impl<L: Lanes> Pair<L> {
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
