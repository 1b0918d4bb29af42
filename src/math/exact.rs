//! Functions whose results need no approximation: remainders, rounding and signs.

use super::bits::Bits;
use super::polynomial::pick;
use super::{Lanes, Mode, Outcome};

/// `x - floor(x/|y|)*|y|`.
#[inline(always)]
fn floored_remainder<L: Lanes>(x: L, y: L, mode: Mode) -> Outcome<L> {
    let moderate = y.abs().within(L::TINY, 1.0 / L::TINY);
    let divisor = mode.sanitize(moderate, y.abs(), 1.0);
    // Up to here the rounded quotient is right or one too large, and either remainder is exact.
    let usual = x.abs().lt(divisor * L::BINADE as f64) & moderate;
    let x = mode.sanitize(usual, x, 0.0);
    let remainder = (x / divisor).floor().neg_mul_add(divisor, x);
    Outcome { value: remainder + L::select(remainder.lt(0.0), divisor, 0.0), usual }
}

#[inline(always)]
pub(super) fn fmod<L: Lanes>(x: L, y: L, mode: Mode) -> Outcome<L> {
    let Outcome { value, usual } = floored_remainder(x.abs(), y, mode);
    Outcome { value: value.signed_as(x), usual }
}

#[inline(always)]
pub(super) fn modulo<L: Lanes>(x: L, y: L, mode: Mode) -> Outcome<L> {
    let Outcome { value, usual } = floored_remainder(x.xor(y.sign_bit()), y, mode);
    Outcome { value: value.signed_as(y), usual }
}

pub(super) fn no_remainder<L: Lanes>(x: L, y: L, _: Mode) -> Outcome<L> {
    Outcome::invalid(!(x.is_finite() & y.abs().gt(0.0)))
}

pub(super) fn scalar_modulo(x: f64, y: f64) -> f64 {
    // Flush-to-zero would lose a subnormal remainder, though it may wrap to a normal result.
    const LIFT: f64 = (1_u128 << 120) as f64;
    if y.is_normal() && y.abs() < 1e-290 {
        return scalar_modulo(libm::fmod(x, y * LIFT) * LIFT, y * LIFT) / LIFT;
    }
    let remainder = libm::fmod(x, y);
    let wraps = remainder != 0.0 && (remainder < 0.0) != (y < 0.0);
    (if wraps { remainder + y } else { remainder }).copysign(y)
}

#[inline(always)]
pub(super) fn round<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    // A whole half would carry the number just below 1/2 up to 1.
    let almost_half = pick::<L, _>(0.5_f64.next_down(), 0.5_f32.next_down().into());
    // The sum must round to nearest, and point code tests that only on the way to a cold path.
    let usual = mode.in_point_code::<L>(x.eq(x));
    Outcome { value: (x + L::from(almost_half).signed_as(x)).trunc(), usual }
}

#[inline(always)]
pub(super) fn copysign<L: Lanes>(x: L, y: L, _: Mode) -> Outcome<L> {
    Outcome::everywhere(x.abs().signed_as(y))
}

#[inline(always)]
pub(super) fn sign<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    Outcome::everywhere(L::select(x.abs().gt(0.0), L::from(1.0).signed_as(x), x))
}
