//! The special functions' fits, as `special_coefficients.rs` stores them.

use super::Lanes;
use super::lanes::shared;
use super::pair::Pair;
use super::polynomial::{Split, pick, polynomial};
use super::special_coefficients::SINE;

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
