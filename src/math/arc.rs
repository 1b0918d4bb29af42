//! Inverse circular functions: a multiple of `pi/4`, plus an odd series in at most 1/2.

use super::bits::Bits;
use super::coefficients::{ASIN, ATAN, QUARTER_PI};
use super::{Lanes, Mode, Outcome};

/// `eighths*pi/4 + t + t*z*series`. The first part of `pi/4` is so far short that the first sum is
/// never rounded in a coarser binade than the result's.
#[inline(always)]
fn angle<L: Lanes>(eighths: L, t: L, z: L, series: L) -> L {
    let [high, low] = QUARTER_PI.parts::<L>();
    eighths.mul_add(high, t) + (t * z).mul_add(series, eighths * low)
}

/// An argument of `asin` or `acos`, folded by `acos(a) = 2*asin(sqrt((1 - a)/2))` from 1/2 up.
struct Chord<L: Lanes> {
    x: L,
    small: L::Mask,
    z: L,
    /// `2*sqrt(z)` for the large arguments. It is NaN beyond 1, and so is the result.
    double_root: L,
    usual: L::Mask,
}

impl<L: Lanes> Chord<L> {
    #[inline(always)]
    fn new(x: L, mode: Mode) -> Self {
        let usual = mode.in_point_code::<L>(x.abs().le(1.0));
        let x = mode.sanitize(usual, x, 0.0);
        Self::of(x, x.abs().lt(0.5), x.abs().mul_add(-0.5, 0.5), usual)
    }

    /// For `1/x`. Near 1, its distance from 1 comes from that of `x`, which is exact.
    #[inline(always)]
    fn of_reciprocal(x: L, mode: Mode) -> Self {
        let usual = mode.in_point_code::<L>(x.abs().ge(1.0));
        let a = mode.sanitize(usual, x.abs(), 1.0);
        let small = a.gt(2.0);
        let quotient = L::select(small, 1.0, a - 1.0) / a;
        Self::of(quotient.signed_as(x), small, quotient * 0.5, usual)
    }

    #[inline(always)]
    fn of(x: L, small: L::Mask, folded: L, usual: L::Mask) -> Self {
        let root = folded.sqrt();
        Self { x, small, z: L::select(small, x * x, folded), double_root: root + root, usual }
    }

    #[inline(always)]
    fn angle(&self, eighths: L, t: L, mode: Mode) -> L {
        angle(eighths, t, self.z, ASIN.at(self.z, mode))
    }

    /// `sign` has the sign of the argument.
    #[inline(always)]
    fn asin(&self, sign: L, mode: Mode) -> Outcome<L> {
        let t = L::select(self.small, self.x.abs(), -self.double_root);
        let magnitude = self.angle(L::select(self.small, 0.0, 2.0), t, mode);
        Outcome { value: magnitude.signed_as(sign), usual: self.usual }
    }

    #[inline(always)]
    fn acos(&self, sign: L, mode: Mode) -> Outcome<L> {
        let t = L::select(self.small, -self.x, self.double_root.signed_as(sign));
        let eighths = L::select(self.small, 2.0, L::select(sign.has_sign_bit(), 4.0, 0.0));
        Outcome { value: self.angle(eighths, t, mode), usual: self.usual }
    }
}

/// Worst errors: 1.28 ULP at 0.8503798105191627; in float, 1.27 at 0.8724014.
#[inline(always)]
pub(super) fn asin<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Chord::new(x, mode).asin(x, mode)
}

/// Worst errors: 1.21 ULP at 0.5670385443651245; in float, 1.16 at -0.53907925.
#[inline(always)]
pub(super) fn acos<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Chord::new(x, mode).acos(x, mode)
}

/// Worst errors: 1.48 ULP at -1.8975376370136625; in float, 1.44 at 1.9016287.
#[inline(always)]
pub(super) fn acsc<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Chord::of_reciprocal(x, mode).asin(x, mode)
}

/// Worst errors: 1.44 ULP at 1.664568361923006; in float, 1.42 at 1.3373812.
#[inline(always)]
pub(super) fn asec<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Chord::of_reciprocal(x, mode).acos(x, mode)
}

/// `|eighths*pi/4 + atan(near/far)|`, for `0 <= near <= far`.
#[inline(always)]
fn octant_angle<L: Lanes>(eighths: L, near: L, far: L, mode: Mode) -> L {
    // Turning back by `pi/4` from a ratio of 1/2 on keeps the difference exact.
    let turn = far.lt(near + near);
    let t = (near - L::select(turn, far, 0.0)) / (far + L::select(turn, near, 0.0));
    let z = t * t;
    angle(eighths + L::select(turn, 1.0, 0.0), t, z, ATAN.at(z, mode)).abs()
}

/// `[steep, flat]` are the eighths of a turn to start from where `|x|` is above 1, and elsewhere.
#[inline(always)]
fn angle_of_slope<L: Lanes>(x: L, [steep, flat]: [f64; 2], mode: Mode) -> Outcome<L> {
    let usual = mode.in_point_code::<L>(x.eq(x));
    let (a, one) = (mode.sanitize(usual, x, 0.0).abs(), L::from(1.0));
    let eighths = L::select(a.gt(1.0), steep, flat);
    Outcome {
        value: octant_angle(eighths, one.lesser(a), a.greater(one), mode).signed_as(x),
        usual,
    }
}

/// Worst errors: 1.41 ULP at 0.5744990236717499; in float, 1.44 at 0.5006054.
#[inline(always)]
pub(super) fn atan<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    angle_of_slope(x, [-2.0, 0.0], mode)
}

/// Worst errors: 1.53 ULP at -15.999999999998492; in float, 1.57 at -7.9999566.
#[inline(always)]
pub(super) fn acot<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    angle_of_slope(x, [0.0, -2.0], mode)
}

/// Worst errors: 1.63 ULP at (1.6228342536830072, -0.732880705371852);
/// in float, 1.64 at (0.9994828, -0.44056186).
#[inline(always)]
pub(super) fn atan2<L: Lanes>(y: L, x: L, mode: Mode) -> Outcome<L> {
    let ordered = mode.in_point_code::<L>(!x.unordered(y));
    let (run, rise) = (mode.sanitize(ordered, x, 0.0).abs(), mode.sanitize(ordered, y, 0.0).abs());
    // In this order, a NaN reaches one of the two.
    let (near, far) = (run.lesser(rise), rise.greater(run));
    let usual = (far.within(L::TINY, 1.0 / L::TINY) | far.eq(0.0)) & ordered;
    let (near, far) =
        (mode.sanitize(usual, near, 0.0), mode.sanitize(usual, far, 0.0).greater(L::TINY));
    let flat = L::select(x.has_sign_bit(), -4.0, 0.0);
    let eighths = L::select(run.lt(rise), x.sign_bit().xor(-2.0), flat);
    Outcome { value: octant_angle(eighths, near, far, mode).signed_as(y), usual }
}

/// Only the ratio counts, and an infinity beside it makes any finite side 0.
pub(super) fn far_atan2<L: Lanes>(y: L, x: L, mode: Mode) -> Outcome<L> {
    let far = y.abs().greater(x.abs());
    let factor = L::select(far.is_finite(), far.inward(1), 0.0);
    let scaled = |side: L| L::select(side.is_finite(), side * factor, L::from(1.0).signed_as(side));
    Outcome::everywhere(atan2(scaled(y), scaled(x), mode).value)
}
