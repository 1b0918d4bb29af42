//! Fitted polynomials and split constants, as `coefficients.rs` stores them.

use std::ops::Range;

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

    /// Where `mask` holds, and elsewhere `other`, which has as many terms.
    #[inline(always)]
    pub fn blended_at<L: Lanes>(&self, mask: L::Mask, other: &Self, x: L, mode: Mode) -> L {
        let (yes, no) = (self.terms::<L>(mode), other.terms::<L>(mode));
        debug_assert_eq!(yes.len(), no.len());
        of_terms(x, yes.len(), |at| L::select(mask, yes[at], no[at]))
    }
}

#[inline(always)]
pub(super) fn polynomial<L: Lanes>(x: L, terms: &[f64]) -> L {
    of_terms(
        x,
        terms.len(),
        #[inline(always)]
        |at| terms[at].into(),
    )
}

/// Horner's rule over every `stride`th term.
#[inline(always)]
pub(super) fn horner<L: Lanes>(x: L, terms: &[f64], stride: usize) -> L {
    chain(
        x,
        0..terms.len(),
        stride,
        #[inline(always)]
        |at| terms[at].into(),
    )
}

/// A long polynomial runs as two chains in `x^2`, for one more multiplication. Its constant term
/// comes last and alone, so that only one rounding is of that size.
#[inline(always)]
fn of_terms<L: Lanes>(x: L, count: usize, term: impl Fn(usize) -> L + Copy) -> L {
    if count <= 5 {
        return chain(x, 0..count, 1, term);
    }
    let square = x * x;
    let (even, odd) = (chain(square, 1..count, 2, term), chain(square, 2..count, 2, term));
    odd.mul_add(x, even).mul_add(x, term(0))
}

#[inline(always)]
fn chain<L: Lanes>(x: L, places: Range<usize>, stride: usize, term: impl Fn(usize) -> L) -> L {
    let mut at = places.start + (places.len() - 1) / stride * stride;
    let mut sum = term(at);
    while at > places.start {
        at -= stride;
        sum = sum.mul_add(x, term(at));
    }
    sum
}
