//! Cube roots and hypotenuses.

use super::bits::Bits;
use super::coefficients::CBRT;
use super::polynomial::pick;
use super::{Lanes, Mode, Outcome};

/// Good to a third of an ULP before the last rounding, so the root of a cube is exact.
///
/// Worst errors: 0.74 ULP at -2.007419427089627e-278; in float, 0.74 at 2.861585e-28.
#[inline(always)]
pub(super) fn cbrt<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let usual = x.abs().within(L::TINY, f64::INFINITY) | x.eq(0.0);
    let a = mode.sanitize(usual, x.abs(), 0.0);

    // A number's bits are about its logarithm, so a third of them gives `a^(-1/3)` within 4%.
    let dropped = L::WIDTH - L::FRACTION_BITS;
    let offset = (4.0 / 3.0 * L::BIAS as f64 - 0.0662) * (L::BINADE >> dropped) as f64;
    let offset = offset + 4.0 / 3.0 * L::BINADE as f64;
    let guess = a.top_bits_as_number(L::FRACTION_BITS).mul_add(-1.0 / 3.0, offset);
    let guess = guess.shift_left(dropped);
    let inverse = guess * CBRT.at((a * guess).neg_mul_add(guess * guess, 1.0), mode);

    // One step of Newton's method, with a term of second order for a double.
    let inverse_square = inverse * inverse;
    let root = a * inverse_square;
    let step = (root * root).neg_mul_add(root, a) * inverse_square;
    let share = pick::<L, _>(step.mul_add(inverse * (2.0 / 9.0), 1.0 / 3.0), (1.0 / 3.0).into());
    Outcome { value: step.mul_add(share, root).signed_as(x), usual }
}

pub(super) fn far_cbrt<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Outcome::everywhere(cbrt(x * x.inward(1), mode).value * x.inward(-3))
}

/// Worst errors: 1.01 ULP at (-2.2250738585072014e-308, 2.225073898945914e-308);
/// in float, 1.02 at (1.0081121, -1.0027734).
#[inline(always)]
pub(super) fn hypot<L: Lanes>(x: L, y: L, mode: Mode) -> Outcome<L> {
    let (low, high) = pick::<L, _>((1e-140, 1e153), (1e-15, 1e19));
    let ordered = mode.in_point_code::<L>(!x.unordered(y));
    let (x, y) = (mode.sanitize(ordered, x, 0.0).abs(), mode.sanitize(ordered, y, 0.0).abs());
    // In this order, a NaN reaches one of the two.
    let (short, long) = (x.lesser(y), y.greater(x));
    let usual = (long.within(low, high) | long.eq(0.0)) & ordered;
    let (short, long) = (mode.sanitize(usual, short, 0.0), mode.sanitize(usual, long, 0.0));
    Outcome { value: long.mul_add(long, short * short).sqrt(), usual }
}

/// An infinite side beats a NaN.
pub(super) fn hypot_ends<L: Lanes>(x: L, y: L, _: Mode) -> Outcome<L> {
    let is_infinite = x.abs().eq(f64::INFINITY) | y.abs().eq(f64::INFINITY);
    let value = L::select(is_infinite, f64::INFINITY, f64::NAN);
    Outcome { value, usual: is_infinite | x.unordered(y) }
}

pub(super) fn far_hypot<L: Lanes>(x: L, y: L, mode: Mode) -> Outcome<L> {
    let long = x.abs().greater(y.abs());
    Outcome::everywhere(hypot(x * long.inward(1), y * long.inward(1), mode).value * long.inward(-1))
}
