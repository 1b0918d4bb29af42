//! Exponentials: `2^k` times a polynomial in what is left of the argument.

use std::f64::consts::{LOG2_10, LOG2_E};

use super::bits::Bits;
use super::coefficients::{EXP, EXP_TAIL, EXP2, EXP10, LN_2, LOG10_2};
use super::logarithm::log_of_pair;
use super::pair::Pair;
use super::polynomial::{Split, Table, pick};
use super::{Lanes, Mode, Outcome, Precision};

/// A whole number, as a number and in the low bits of `tagged`.
#[derive(Clone, Copy)]
pub(super) struct Exponent<L> {
    pub value: L,
    tagged: L,
}

impl<L: Lanes> Exponent<L> {
    /// Twice the bias rides along, so that each half of the exponent is a power of two's field.
    const TAG: f64 = L::ROUNDER + (2 * L::BIAS) as f64;

    /// The whole number nearest to `x*factor`.
    #[inline(always)]
    pub fn nearest(x: L, factor: f64) -> Self {
        let tagged = if factor == 1.0 { x + Self::TAG } else { x.mul_add(factor, Self::TAG) };
        Self { value: tagged - Self::TAG, tagged }
    }

    #[inline(always)]
    fn field(self) -> L {
        self.tagged.shift_left(L::FRACTION_BITS)
    }

    /// `2^(k + offset)`, which must be normal.
    #[inline(always)]
    pub fn power(self, offset: i64) -> L {
        let excess = (L::BIAS as i64 - offset) as u64;
        self.field().int_sub(L::from_bits(excess * L::BINADE))
    }

    /// `x*2^k`, which may overflow or underflow.
    #[inline(always)]
    pub fn scale_anywhere(self, x: L, mode: Mode) -> L {
        if mode.scales {
            return x.scale(self.value);
        }
        let exponent_mask = L::from_bits(L::BINADE.wrapping_neg());
        let half = self.tagged.shift_left(L::FRACTION_BITS - 1).and(exponent_mask);
        x * half * self.field().int_sub(half)
    }

    /// `x*2^k`, for an `x` near 1 and a `k` from [`bounded`].
    #[inline(always)]
    pub fn scale(self, x: L, mode: Mode) -> L {
        if mode.point { x * self.power(0) } else { self.scale_anywhere(x, mode) }
    }

    /// `x - k*step`, of which `high` is exact.
    #[inline(always)]
    pub fn remainder(self, x: L, step: &Split<2>) -> Pair<L> {
        let [high, low] = step.parts::<L>();
        Pair { high: self.value.neg_mul_add(high, x), low: self.value * -low }
    }

    #[inline(always)]
    fn rounded_remainder(self, x: L, step: &Split<2>) -> L {
        let [high, low] = step.parts::<L>();
        self.value.neg_mul_add(low, self.value.neg_mul_add(high, x))
    }
}

/// Makes `x` fit to be the power of a base whose binary logarithm is `log2_base`. Batches clamp it
/// and so serve every lane; point code must not overflow, and takes only normal results.
#[inline(always)]
pub(super) fn bounded<L: Lanes>(x: L, log2_base: f64, mode: Mode) -> Outcome<L> {
    if mode.point {
        let usual = x.abs().lt((L::BIAS - 2) as f64 / log2_base);
        return Outcome { value: mode.sanitize(usual, x, 0.0), usual };
    }
    let limit = 1.5 * L::BIAS as f64 / log2_base;
    // In this order, a NaN passes through.
    Outcome::everywhere(L::from(-limit).greater(L::from(limit).lesser(x)))
}

#[inline(always)]
fn power_of<L: Lanes>(
    x: L,
    log2_base: f64,
    step: Option<&Split<2>>,
    table: &Table,
    mode: Mode,
) -> Outcome<L> {
    let Outcome { value: x, usual } = bounded(x, log2_base, mode);
    let k = Exponent::nearest(x, log2_base);
    let r = match step {
        Some(step) => k.rounded_remainder(x, step),
        None => x - k.value,
    };
    Outcome { value: k.scale(table.at(r, mode).mul_add(r, 1.0), mode), usual }
}

/// Worst errors: 0.92 ULP at 3.8123094931123664; in float, 1.89 at -27.332909.
#[inline(always)]
pub(super) fn exp<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    power_of(x, LOG2_E, Some(&LN_2), &EXP, mode)
}

/// Worst errors: 0.84 ULP at -1022.4999999998732; in float, 1.80 at -0.49995676.
#[inline(always)]
pub(super) fn exp2<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    power_of(x, 1.0, None, &EXP2, mode)
}

/// Worst errors: 1.00 ULP at -1.6302763191282075; in float, 1.96 at -27.218046.
#[inline(always)]
pub(super) fn exp10<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let power = power_of(x, LOG2_10, Some(&LOG10_2), &EXP10, mode);
    // A whole power must equal its literal, which takes correct rounding.
    if mode.fast { power } else { power.only(x.ne(x.rint()) | x.eq(0.0)) }
}

/// Where this bit of the whole number `|x|` is set.
#[inline(always)]
fn has_bit<L: Lanes>(x: L, bit: u8) -> L::Mask {
    (x.abs() + L::ROUNDER).shift_left(L::WIDTH - 1 - bit).has_sign_bit()
}

/// The whole powers of ten that are exact, their reciprocals, and those far out of range.
pub(super) fn exact_exp10<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    let factor = |bit| L::select(has_bit(x, bit), 10_u64.pow(1 << bit) as f64, 1.0);
    let power = (1..pick::<L, _>(5, 4)).fold(factor(0), |power, bit| power * factor(bit));
    let is_exact = x.abs().le(pick::<L, _>(22.0, 10.0));
    let power = L::select(is_exact, power, x.abs() * f64::INFINITY);
    let value = L::select(x.has_sign_bit(), L::from(1.0) / power, power);
    Outcome { value, usual: is_exact | !x.abs().lt(pick::<L, _>(330.0, 47.0)) }
}

/// Any other whole power, as `5^x*2^x`.
pub(super) fn whole_exp10<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let (mut power, mut square) = (Pair::<L>::of(1.0), Pair::of(5.0));
    for bit in 0..pick::<L, _>(9, 6) {
        power = power.times(Pair::select(has_bit(x, bit), square, Pair::of(1.0)));
        square = square.times(square);
    }
    // In float, the reciprocal's correction would be subnormal.
    let shrunk = power.times(Pair::of(L::two_to(-40))).reciprocal(mode) * L::two_to(-40);
    let value = L::select(x.has_sign_bit(), shrunk, power.rounded());
    Outcome::everywhere(Exponent::nearest(x, 1.0).scale_anywhere(value, mode))
}

/// `factor*e^x` for any `x`, where `factor` is 1/2, 1 or 2.
pub(super) fn scaled_exp<L: Lanes>(factor: f64, x: L, mode: Mode) -> Outcome<L> {
    let (k, power) = exp_parts(bounded(x, LOG2_E, mode).value, None, mode);
    Outcome::everywhere(k.scale_anywhere(power.rounded() * factor, mode))
}

/// Far out, `expm1` and `sigmoid` lose their 1.
pub(super) fn far_exp<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    scaled_exp(1.0, x, mode)
}

/// `low + (e^r - 1 - r)` for a reduced `r`.
#[inline(always)]
fn beyond_linear<L: Lanes>(r: Pair<L>, low: L, mode: Mode) -> L {
    let r = r.rounded();
    (r * r).mul_add(EXP_TAIL.at(r, mode), low)
}

/// `e^(x + x_low)` as an exponent and a factor near 1 that is good to a fifth of an ULP.
/// `x_low` is a few rounding errors of `x` at most.
#[inline(always)]
pub(super) fn exp_parts<L: Lanes>(x: L, x_low: Option<L>, mode: Mode) -> (Exponent<L>, Pair<L>) {
    let k = Exponent::nearest(x, LOG2_E);
    let mut r = k.remainder(x, &LN_2);
    if let Some(x_low) = x_low {
        r.low = k.value.neg_mul_add(LN_2.parts::<L>()[1], x_low);
    }
    if mode.fast {
        let r = r.rounded();
        return (k, Pair { high: 1.0.into(), low: EXP.at(r, Mode { fast: false, ..mode }) * r });
    }
    let head = Pair::sum(1.0.into(), r.high);
    (k, Pair { high: head.high, low: beyond_linear(r, head.low + r.low, mode) })
}

/// [`exp_parts`] in full accuracy, with a factor whose low part is a rounding error.
#[inline(always)]
pub(super) fn exp_pair<L: Lanes>(x: L, x_low: Option<L>) -> (Exponent<L>, Pair<L>) {
    let (k, factor) = exp_parts(x, x_low, Mode::PLAIN);
    (k, factor.normalised())
}

/// `e^x - 1` where `2^k` is normal. The sign of a zero is lost.
#[inline(always)]
pub(super) fn expm1_in_range<L: Lanes>(x: L, mode: Mode) -> L {
    let k = Exponent::nearest(x, LOG2_E);
    let r = k.remainder(x, &LN_2);
    let scale = k.power(0);
    scale.mul_add(beyond_linear(r, r.low, mode), scale.mul_add(r.high, scale - 1.0))
}

/// Above this, `e^x` is too near the largest number for a kernel to scale it in one step.
#[inline(always)]
pub(super) fn near_overflow<L: Lanes>() -> f64 {
    pick::<L, _>(707.0, 86.0)
}

/// From here on, `e^-x` rounds to 0.
#[inline(always)]
pub(super) fn vanishing(precision: Precision) -> f64 {
    if precision == Precision::Double { 746.0 } else { 105.0 }
}

/// From here on, `e^-x` is lost beside 1.
pub(super) const SATURATED: f64 = 40.0;

/// Worst errors: 1.49 ULP at 459.5565807112437; in float, 1.23 at -0.34785387.
#[inline(always)]
pub(super) fn expm1<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let usual = x.lt(near_overflow::<L>());
    let value = expm1_in_range(mode.sanitize(usual, x, 0.0).greater(-SATURATED), mode);
    Outcome { value: value.signed_as(x), usual }
}

/// Worst errors: 1.08 ULP at -1.0986278950814103; in float, 1.10 at -1.1012657.
#[inline(always)]
pub(super) fn sigmoid<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let usual = x.gt(-near_overflow::<L>());
    let (k, factor) = exp_parts(-mode.sanitize(usual, x, 0.0).lesser(SATURATED), None, mode);
    let scale = k.power(0);
    let mut value = L::from(1.0) / scale.mul_add(factor.rounded(), 1.0);
    if !mode.fast {
        let scaled = value * scale;
        let shortfall = scaled.neg_mul_add(factor.high, L::from(1.0) - value);
        value = scaled.neg_mul_add(factor.low, shortfall).mul_add(value, value);
    }
    Outcome { value, usual }.shortcut(mode, x.lt(-vanishing(L::PRECISION)), 0.0)
}

/// Worst errors: 2.44 ULP at 513.6220608145355; in float, 2.41 at 16.650904.
#[inline(always)]
pub(super) fn exprel<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    /// Up to here the value is 1.
    const FLAT: f64 = 1e-18;
    let usual = x.lt(near_overflow::<L>());
    let x = mode.sanitize(usual, x, 0.0);
    let x = L::select(x.abs().lt(FLAT), FLAT, x);
    Outcome { value: expm1_in_range(x.greater(-SATURATED), mode) / x, usual }
}

/// The quotient overflows later than `e^x` does.
pub(super) fn far_exprel<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let x = bounded(x, LOG2_E, mode).value;
    let (k, power) = exp_pair(x, None);
    Outcome::everywhere(k.scale_anywhere(power.over(Pair::of(x), mode), mode))
}

/// The larger argument, plus `log(1 + e^-gap)`.
///
/// Worst errors: 2.44 ULP at (-1.0000000091032084, -0.14983620534129244);
/// in float, 2.44 at (-1.0000037, -0.15318236).
#[inline(always)]
pub(super) fn logaddexp<L: Lanes>(x: L, y: L, mode: Mode) -> Outcome<L> {
    let is_moderate = |it: L| it.abs().lt(1.0 / L::TINY);
    let usual = if mode.point { is_moderate(x) & is_moderate(y) } else { !x.unordered(y) };
    let (x, y) = (mode.sanitize(usual, x, 0.0), mode.sanitize(usual, y, 0.0));
    let larger = x.greater(y);
    let fall = Pair::any_sum(x.lesser(y), -larger);
    // This is false for two equal infinities too.
    let counts = fall.high.gt(-vanishing(L::PRECISION));
    let fall = Pair::select(counts, fall, Pair::of(0.0));
    let (k, factor) = exp_pair(fall.high, Some(fall.low));
    let [high, low] = [k.scale_anywhere(factor.high, mode), k.scale_anywhere(factor.low, mode)];
    let excess = log_of_pair(Pair::sum(1.0.into(), high).nudged(low), Mode::PLAIN);
    Outcome { value: larger + L::select(counts, excess, 0.0), usual }
}
