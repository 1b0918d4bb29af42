//! Fitted polynomials and split constants, as `coefficients.rs` stores them.

use super::{Lanes, Mode, Precision};

/// `double` or `float`, whichever `L` is.
#[inline(always)]
pub(super) const fn pick<L: Lanes, T: Copy>(double: T, float: T) -> T {
    match L::PRECISION {
        Precision::Double => double,
        Precision::Float => float,
    }
}

/// A constant as a sum of numbers, the largest first.
pub(super) struct Split<const PARTS: usize> {
    pub double: [f64; PARTS],
    pub float: [f64; PARTS],
}

impl<const PARTS: usize> Split<PARTS> {
    #[inline(always)]
    pub fn parts<L: Lanes>(&self) -> [f64; PARTS] {
        pick::<L, _>(self.double, self.float)
    }
}

/// One function's coefficients, from the lowest power up.
pub(super) struct Table {
    pub double: &'static [f64],
    pub float: &'static [f64],
    pub fast_double: &'static [f64],
    pub fast_float: &'static [f64],
}

impl Table {
    #[inline(always)]
    pub fn terms<L: Lanes>(&self, mode: Mode) -> &'static [f64] {
        if mode.fast {
            pick::<L, _>(self.fast_double, self.fast_float)
        } else {
            pick::<L, _>(self.double, self.float)
        }
    }

    #[inline(always)]
    pub fn at<L: Lanes>(&self, x: L, mode: Mode) -> L {
        polynomial(x, self.terms::<L>(mode))
    }
}

/// A long polynomial runs as two chains in `x^2`, for one more multiplication. Its constant term
/// comes last and alone, so that only one rounding is of that size.
#[inline(always)]
pub(super) fn polynomial<L: Lanes>(x: L, terms: &[f64]) -> L {
    if terms.len() <= 5 {
        return horner(x, terms, 1);
    }
    let square = x * x;
    let (even, odd) = (horner(square, &terms[1..], 2), horner(square, &terms[2..], 2));
    odd.mul_add(x, even).mul_add(x, terms[0])
}

/// Horner's rule over every `stride`th term.
#[inline(always)]
pub(super) fn horner<L: Lanes>(x: L, terms: &[f64], stride: usize) -> L {
    let mut index = (terms.len() - 1) / stride * stride;
    let mut sum = L::from(terms[index]);
    while index > 0 {
        index -= stride;
        sum = sum.mul_add(x, terms[index]);
    }
    sum
}
