//! Hyperbolic functions and their inverses.

use std::f64::consts::LOG2_E;

use super::bits::Bits;
use super::coefficients::{COSH, LN_2, SINH, TANH};
use super::ends::{falling_ends, pole};
use super::exponential::{Exponent, SATURATED, near_overflow, scaled_exp, vanishing};
use super::logarithm::{Factored, log, log_of_pair};
use super::pair::Pair;
use super::polynomial::{Split, pick};
use super::{Lanes, Mode, Outcome};

/// The parts of the addition formulas for `k*log(2) + r`, which need no division.
#[derive(Clone, Copy)]
struct Addition<L> {
    /// `2^(k - 1)` and `2^(-k - 1)`.
    rising: L,
    falling: L,
    sinh_r: Pair<L>,
    cosh_r_less_one: L,
}

impl<L: Lanes> Addition<L> {
    #[inline(always)]
    fn new(a: L, mode: Mode) -> Self {
        let k = Exponent::nearest(a, LOG2_E);
        let r = k.remainder(a, &LN_2);
        let z = r.rounded() * r.rounded();
        let rising = k.power(-1);
        Self {
            rising,
            falling: L::from_bits(2 * L::bits_of(0.5)).int_sub(rising),
            sinh_r: Pair { high: r.high, low: (r.rounded() * z).mul_add(SINH.at(z, mode), r.low) },
            cosh_r_less_one: z * COSH.at(z, mode),
        }
    }

    /// `along*cosh(r) + across*sinh(r)`. `parts` is `along` before its rounding.
    #[inline(always)]
    fn combine(self, along: L, across: L, parts: Pair<L>, precise: bool) -> Pair<L> {
        let head = Pair::product_sum(across, self.sinh_r.high, parts.high);
        let rest = if precise { head.low + parts.low } else { parts.low };
        let even = along.mul_add(self.cosh_r_less_one, rest);
        Pair { high: head.high, low: across.mul_add(self.sinh_r.low, even) }
    }

    #[inline(always)]
    fn sinh(self, precise: bool) -> Pair<L> {
        let high = self.rising - self.falling;
        let low = if precise { (self.rising - high) - self.falling } else { 0.0.into() };
        self.combine(high, self.rising + self.falling, Pair { high, low }, precise)
    }

    #[inline(always)]
    fn cosh(self, precise: bool) -> Pair<L> {
        let Self { rising, falling, .. } = self;
        let parts =
            if precise { Pair::sum(rising, falling) } else { Pair { high: rising, low: falling } };
        self.combine(rising + falling, rising - falling, parts, precise)
    }
}

/// The parts for `|x|`, and where they serve.
#[inline(always)]
fn short_of_overflow<L: Lanes>(x: L, mode: Mode) -> (Addition<L>, L::Mask) {
    let usual = x.abs().lt(near_overflow::<L>());
    (Addition::new(mode.sanitize(usual, x.abs(), 0.0), mode), usual)
}

/// Where `cosh` is infinite and `sech` is 0.
#[inline(always)]
fn far_out<L: Lanes>(x: L) -> L::Mask {
    x.abs().gt(vanishing(L::PRECISION))
}

/// Worst errors: 1.49 ULP at -459.5565807112437; in float, 1.42 at 0.3493666.
#[inline(always)]
pub(super) fn sinh<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let (parts, usual) = short_of_overflow(x, mode);
    Outcome { value: parts.sinh(false).rounded().signed_as(x), usual }
}

/// Worst errors: 1.49 ULP at -459.5565807112437; in float, 1.35 at 1.041368.
#[inline(always)]
pub(super) fn cosh<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let (parts, usual) = short_of_overflow(x, mode);
    // Solitons and beams divide by this far from their centres.
    Outcome { value: parts.cosh(false).rounded(), usual }.shortcut(mode, far_out(x), f64::INFINITY)
}

/// Worst errors: 0.89 ULP at -18.36840028488047; in float, 0.80 at 0.34838334.
#[inline(always)]
pub(super) fn sech<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let (parts, usual) = short_of_overflow(x, mode);
    let value = parts.cosh(!mode.fast).reciprocal(mode);
    Outcome { value, usual }.shortcut(mode, far_out(x), 0.0)
}

/// Worst errors: 0.86 ULP at -0.3465735931423725; in float, 0.99 at 0.3468451.
#[inline(always)]
pub(super) fn csch<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let usual = x.abs().within(L::SMALLEST_NORMAL, near_overflow::<L>());
    let parts = Addition::new(mode.sanitize(usual, x.abs(), 1.0), mode);
    Outcome { value: parts.sinh(!mode.fast).reciprocal(mode).signed_as(x), usual }
}

/// Worst errors: 0.83 ULP at 0.3478538779347886; in float, 0.91 at 0.34739.
#[inline(always)]
pub(super) fn coth<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let usual = x.abs().ge(L::SMALLEST_NORMAL);
    let parts = Addition::new(mode.sanitize(usual, x.abs(), 1.0).lesser(SATURATED), mode);
    let magnitude =
        parts.cosh(!mode.fast).over(parts.sinh(!mode.fast), Mode { fast: false, ..mode });
    Outcome { value: magnitude.signed_as(x), usual }
}

pub(super) fn far_sinh<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    far_cosh(x, mode).map(|size| size.signed_as(x))
}

pub(super) fn far_cosh<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    scaled_exp(0.5, x.abs(), mode)
}

pub(super) fn far_sech<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    scaled_exp(2.0, -x.abs(), mode)
}

pub(super) fn csch_ends<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    pole(x, mode).shortcut(mode, far_out(x), x.sign_bit())
}

pub(super) fn far_csch<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    far_sech(x, mode).map(|size| size.signed_as(x))
}

/// The main path leaves only NaN and what is subnormal.
pub(super) fn tiny_coth<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    Outcome::everywhere(L::from(1.0) / x)
}

/// With `|x| = k*log(2)/2 + r`, this is `(minus + plus*t)/(plus + minus*t)`, where `t = tanh(r)`,
/// and `plus` and `minus` are `2^k + 1` and `2^k - 1`.
///
/// Worst errors: 1.61 ULP at -0.17337069925837342; in float, 1.59 at 0.17382948.
#[inline(always)]
pub(super) fn tanh<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    const HALF_LN_2: Split<2> = Split {
        double: [LN_2.double[0] / 2.0, LN_2.double[1] / 2.0],
        float: [LN_2.float[0] / 2.0, LN_2.float[1] / 2.0],
    };
    let usual = mode.in_point_code::<L>(x.eq(x));
    let a = L::from(SATURATED / 2.0).lesser(mode.sanitize(usual, x, 0.0).abs());
    let k = Exponent::nearest(a, 2.0 * LOG2_E);
    let r = k.remainder(a, &HALF_LN_2);
    let z = r.rounded() * r.rounded();
    let t = r.high + (r.rounded() * z).mul_add(TANH.at(z, mode), r.low);
    let scale = k.power(0);
    let (plus, minus) = (scale + 1.0, scale - 1.0);
    let divisor = minus.mul_add(t, plus);
    let magnitude = if mode.fast {
        plus.mul_add(t, minus) / divisor
    } else {
        // Only the distance from a rough guess goes through the division's roundings.
        let guess = (k.value * 0.25).lesser(1.0);
        let (short, long) = (guess.neg_mul_add(scale, scale), guess + 1.0);
        guess + (short + long).mul_add(t, short - long) / divisor
    };
    Outcome { value: magnitude.signed_as(x), usual }
}

/// Below this, a square is far from overflow.
#[inline(always)]
fn squarable<L: Lanes>() -> f64 {
    pick::<L, _>(1e150, 1e18)
}

/// `sqrt(square)`, without the square root's own rounding error.
#[inline(always)]
fn root_of_pair<L: Lanes>(square: Pair<L>) -> Pair<L> {
    let high = square.high.sqrt();
    let leftover = high.neg_mul_add(high, square.high) + square.low;
    Pair { high, low: leftover * (high + high).rough_reciprocal() }
}

/// Worst errors: 1.65 ULP at 0.250000133429229; in float, 1.57 at 0.24612828.
#[inline(always)]
pub(super) fn asinh<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let usual = x.abs().lt(squarable::<L>());
    let a = mode.sanitize(usual, x.abs(), 0.0);
    let root = root_of_pair(Pair::product_sum(a, a, 1.0.into()));
    let sum = Pair::sum(root.high, a).nudged(root.low);
    Outcome { value: log_of_pair(sum, mode).signed_as(x), usual }
}

/// Worst errors: 1.55 ULP at 1.0286408772679088; in float, 1.47 at 1.0004882.
#[inline(always)]
pub(super) fn acosh<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let usual = x.within(1.0, squarable::<L>());
    let x = mode.sanitize(usual, x, 1.0);
    let above = x - 1.0;
    let root = root_of_pair(Pair::product_sum(above, above, above + above));
    let sum = Pair::sum(x, root.high).nudged(root.low);
    Outcome { value: log_of_pair(sum, mode), usual }
}

/// Worst errors: 1.73 ULP at 0.12400708761170684; in float, 1.70 at 0.0077537275.
#[inline(always)]
pub(super) fn atanh<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    // Any nearer to 1, `1 - ratio` would be rounded.
    let usual = x.abs().lt(1.0 - 2.0 / L::BINADE as f64);
    let (a, one) = (mode.sanitize(usual, x.abs(), 0.0), L::from(1.0));
    let ratio = (one + a) / (one - a);
    let leftover = ratio.mul_add(a, one - ratio) + a;
    // `1/(1 - a)` is `(ratio + 1)/2`.
    let ratio = Pair { high: ratio, low: leftover * ratio.mul_add(0.5, 0.5) };
    Outcome { value: (log_of_pair(ratio, mode) * 0.5).signed_as(x), usual }
}

pub(super) fn acosh_ends<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    Outcome { value: L::select(x.lt(1.0), f64::NAN, x), usual: !x.within(1.0, f64::INFINITY) }
}

/// Far out, `asinh` and `acosh` are both `log(2*x)`.
pub(super) fn far_asinh<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let size = Factored::anywhere(x.abs());
    Factored { k: size.k + 1.0, ..size }.log(mode).map(|size| size.signed_as(x))
}

pub(super) fn atanh_ends<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    Outcome {
        value: x * L::select(x.abs().eq(1.0), f64::INFINITY, f64::NAN),
        usual: !x.abs().lt(1.0),
    }
}

/// For the last few numbers below 1, whose logarithm is so large that no rounding shows in it.
pub(super) fn steep_atanh<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let ratio = (x.abs() + 1.0) / (L::from(1.0) - x.abs());
    Outcome::everywhere((log(ratio, mode).value * 0.5).signed_as(x))
}

/// Worst errors: 1.61 ULP at -4.0000149825511215; in float, 1.55 at 3.9768302.
#[inline(always)]
pub(super) fn acsch<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let usual = x.abs().within(1.0 / squarable::<L>(), 1.0 / L::TINY);
    let u = Pair::inverse(mode.sanitize(usual, x.abs(), 1.0));
    let square = Pair::product_sum(u.high, u.high, 1.0.into()).nudged((u.high + u.high) * u.low);
    let value = log_of_pair(root_of_pair(square).plus_smaller(u), mode);
    Outcome { value: value.signed_as(x), usual }
}

/// Worst errors: 1.51 ULP at 0.9711894149783606; in float, 1.48 at 0.97286004.
#[inline(always)]
pub(super) fn asech<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let usual = x.gt(L::TINY) & x.le(1.0);
    let (x, one) = (mode.sanitize(usual, x, 1.0), L::from(1.0));
    let top = Pair::of(one).plus_smaller(root_of_pair(Pair::sum(one, -x).times(Pair::sum(one, x))));
    Outcome { value: log_of_pair(top.times(Pair::inverse(x)), mode), usual }
}

/// Worst errors: 1.59 ULP at -8.238846106846463; in float, 1.51 at 8.511831.
#[inline(always)]
pub(super) fn acoth<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let usual = x.abs().gt(1.0) & x.abs().lt(1.0 / L::TINY);
    let above = Pair::sum(mode.sanitize(usual, x.abs(), 2.0), (-1.0).into());
    let ratio = Pair::of(1.0).plus_smaller(Pair::quotient(2.0.into(), above));
    Outcome { value: (log_of_pair(ratio, mode) * 0.5).signed_as(x), usual }
}

/// Zero, NaN and the huge arguments.
pub(super) fn acsch_ends<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    Outcome {
        value: L::from(1.0) / x,
        usual: !(x.abs().is_positive_and_finite() & x.abs().lt(1.0)),
    }
}

pub(super) fn asech_ends<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    falling_ends(L::select(x.gt(1.0), f64::NAN, x), mode)
}

/// Near 0, `asech` and `acsch` are both `log(2/x)`.
pub(super) fn tiny_acsch<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let size = Factored::anywhere(x.abs());
    Factored { k: size.k - 1.0, ..size }.log(mode).map(|size| size.abs().signed_as(x))
}

pub(super) fn acoth_ends<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    let inner = x * L::select(x.abs().eq(1.0), f64::INFINITY, f64::NAN);
    Outcome::everywhere(L::select(x.abs().gt(1.0), L::from(1.0) / x, inner))
}
