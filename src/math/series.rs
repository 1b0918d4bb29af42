//! The special functions' fits, and the arithmetic on pairs that keeps their digits near a zero.

use super::logarithm::Factored;
use super::pair::Pair;
use super::polynomial::{Split, pick, polynomial};
use super::power::half_log;
use super::special_coefficients::SINE;
use super::{Lanes, Mode};

/// The block's value, by [`Lanes::shared`].
macro_rules! shared {
    ($($body:tt)*) => {
        L::shared(#[inline(always)] || { $($body)* })
    };
}
pub(super) use shared;

/// Coefficients from the lowest power up.
pub(super) struct Polynomial {
    pub double: &'static [f64],
    pub float: &'static [f64],
}

impl Polynomial {
    #[inline(always)]
    pub fn at<L: Lanes>(&self, x: L) -> L {
        shared!(polynomial(x, pick::<L, _>(self.double, self.float)))
    }
}

pub(super) struct Ratio {
    pub top: Polynomial,
    pub bottom: Polynomial,
}

impl Ratio {
    #[inline(always)]
    pub fn at<L: Lanes>(&self, x: L) -> L {
        self.top.at(x) / self.bottom.at(x)
    }
}

/// A polynomial whose first terms are summed as pairs, so that its error is that of its tail.
pub(super) struct Series {
    pub head: &'static [Split<2>],
    /// How many of the first coefficients may be outweighed by the terms after them.
    pub cancelling: usize,
    pub tail: Polynomial,
}

impl Series {
    #[inline(always)]
    pub fn at<L: Lanes>(&self, x: Pair<L>) -> Pair<L> {
        shared!(self.horner(x))
    }

    #[inline(always)]
    fn horner<L: Lanes>(&self, x: Pair<L>) -> Pair<L> {
        let (mut high, mut low) = (self.tail.at(x.high), None::<L>);
        for (index, term) in self.head.iter().enumerate().rev() {
            let [term, term_low] = term.parts::<L>();
            let mut sum = Pair::product_sum(high, x.high, term.into());
            if index < self.cancelling {
                let product = Pair::product(high, x.high);
                sum = Pair::sum(term.into(), product.high).nudged(product.low);
            }
            let mut rest = high.mul_add(x.low, sum.low);
            if term_low != 0.0 {
                rest = rest + term_low;
            }
            if let Some(low) = low {
                rest = x.high.mul_add(low, rest);
            }
            (high, low) = (sum.high, Some(rest));
        }
        Pair { high, low: low.unwrap_or(0.0.into()) }
    }
}

/// `sin(r)/r`, for an `r` up to 1.7.
#[inline(always)]
pub(super) fn sine_ratio<L: Lanes>(r: Pair<L>) -> Pair<L> {
    SINE.at(r.times(r))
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

    /// `log(x)`, for a positive `x` that is clear of the ends of the range.
    #[inline(always)]
    pub fn log(x: L) -> Self {
        let Self { high, low } = shared!(half_log(Factored::new(x), Mode::PLAIN));
        Self { high: high + high, low: low + low }
    }

    /// The square root, given about `1/self`.
    #[inline(always)]
    pub fn root(self, inverse: L) -> Self {
        let high = self.high.sqrt();
        Self { high, low: (high.neg_mul_add(high, self.high) + self.low) * (inverse * 0.5 * high) }
    }

    #[inline(always)]
    pub fn nudged(self, small: L) -> Self {
        Self { low: self.low + small, ..self }
    }

    /// The sum, where `self.high` is a multiple of the last place of `next.high`.
    #[inline(always)]
    pub fn then(self, next: Self) -> Self {
        Self::sum(self.high, next.high).nudged(self.low + next.low)
    }

    #[inline(always)]
    pub fn added(self, other: Self) -> Self {
        shared!(Self::any_sum(self.high, other.high).nudged(self.low + other.low))
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        self.added(Self { high: -other.high, low: -other.low })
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
