//! `pow`, as the exponential of `y` times a logarithm that is carried as a pair.
//!
//! Work on `x` alone and work on `y` alone are kept apart, so that each can be shared or hoisted.

use std::f64::consts::LOG2_E;

use super::bits::Bits;
use super::coefficients::{POW_LOG, SHORT_LN_2, THIRD};
use super::exponential::{bounded, exp_parts};
use super::lanes::shared;
use super::logarithm::Factored;
use super::pair::Pair;
use super::polynomial::{horner, pick};
use super::{Lanes, Mode, Outcome};

/// `log(x)/2 = k*log(2)/2 + s + s^3/3 + ...`
#[inline(always)]
fn half_log<L: Lanes>(x: Factored<L>, mode: Mode) -> Pair<L> {
    let f = x.m - 1.0;
    let s = f / (x.m + 1.0);
    let z = Pair::product(s, s);

    // What the division left over adds `leftover/(2*(1 + s))`, which needs only a few digits.
    let leftover = s.neg_mul_add(f, f - (s + s));
    let slope = s.mul_add(-0.5, 0.5);
    let slope = slope.mul_add(pick::<L, _>(z.high + z.high * z.high, z.high), slope);

    let [ln_2, ln_2_low] = SHORT_LN_2.parts::<L>();
    let [third, third_low] = THIRD.parts::<L>();
    let linear = Pair::sum(x.k * (ln_2 / 2.0), s);
    let s_third = Pair::product(s, third.into());
    let cubic = Pair::product_sum(z.high, s_third.high, linear.high);

    let mut low = leftover.mul_add(slope, x.k.mul_add(ln_2_low / 2.0, linear.low)) + cubic.low;
    let series = z.high.mul_add(POW_LOG.at(z.high, mode), third_low);
    // The roundings inside the cubic term cost `y/270` ULP, which only a double cannot afford.
    let series = if pick::<L, _>(mode.fast, true) {
        s * series
    } else {
        low = z.low.mul_add(s_third.high, low);
        s.mul_add(series, s_third.low)
    };
    Pair::sum(cubic.high, z.high.mul_add(series, low))
}

impl<L: Lanes> Pair<L> {
    /// `log(x)`, for a positive `x` that is clear of the ends of the range.
    #[inline(always)]
    pub fn log(x: L) -> Self {
        let Self { high, low } = shared!(half_log(Factored::new(x), Mode::PLAIN));
        Self { high: high + high, low: low + low }
    }
}

/// Worst errors: 0.77 ULP at (0.12286848529790238, 337.98481959236005);
/// in float, 1.34 at (0.7056419, 228.69067).
#[inline(always)]
pub(super) fn pow<L: Lanes>(x: L, y: L, mode: Mode) -> Outcome<L> {
    let base = Factored::new(x.abs());
    let log = half_log(base, mode);

    // Beyond this, `y` magnifies the logarithm's error too much.
    let moderate = y.abs().le(pick::<L, _>(512.0, 16384.0));
    let y = mode.sanitize(moderate, y, 0.0);
    let tagged = y + L::ROUNDER;
    let whole = (tagged - L::ROUNDER).eq(y);
    let lowest_base = L::select(whole, f64::NEG_INFINITY, 0.0);
    let positive_y = L::select(y.gt(0.0), 0.0, f64::NAN);

    let product = Pair::product(y + y, log.high);
    let low = (y + y).mul_add(log.low, product.low);
    let exponent = bounded(product.high, LOG2_E, mode);
    let (k, factor) = exp_parts(exponent.value, Some(low), mode);
    let power = Outcome { value: k.scale(factor.rounded(), mode), usual: base.usual };
    let power = power.shortcut(mode, x.eq(positive_y), 0.0);

    let sign = L::select(whole, x.and(tagged.parity()), 0.0);
    let value = L::select(x.lt(lowest_base), L::from_bits(u64::MAX), power.value.xor(sign));
    Outcome { value, usual: power.usual & exponent.usual & moderate }
}

/// Every power that is 0, 1, infinite or NaN because of what its base or exponent is.
pub(super) fn pow_ends<L: Lanes>(x: L, y: L, _: Mode) -> Outcome<L> {
    let size = x.abs();
    let is_ordinary = size.is_positive_and_finite();
    let is_invalid = x.unordered(y) | x.lt(0.0) & is_ordinary & y.ne(y.rint());
    let grows = (size - 1.0).xor(y.sign_bit()).gt(0.0);
    let value = L::select(size.eq(1.0), 1.0, L::select(grows, f64::INFINITY, 0.0));
    let value = L::select(is_invalid, f64::NAN, value.or(sign_of_power(x, y)));
    let is_one = x.eq(1.0) | y.eq(0.0);
    Outcome {
        value: L::select(is_one, 1.0, value),
        usual: is_invalid | !(is_ordinary & y.is_finite()),
    }
}

fn sign_of_power<L: Lanes>(x: L, y: L) -> L {
    let half = y * 0.5;
    L::select(y.eq(y.rint()) & half.ne(half.rint()), x.sign_bit(), 0.0)
}

/// For a base at the ends of the range, or an exponent so large that the logarithm needs pairs all
/// through the first terms of its series.
pub(super) fn far_pow<L: Lanes>(x: L, y: L, mode: Mode) -> Outcome<L> {
    let Factored { k, m, .. } = Factored::anywhere(x.abs());
    let s = Pair::quotient(m - 1.0, Pair::sum(1.0.into(), m));
    let z = s.times(s);
    let tail: [f64; 12] = std::array::from_fn(|at| 1.0 / (2 * at + 7) as f64);
    let mut series = Pair::of(horner(z.high, &tail[..pick::<L, _>(12, 5)], 1));
    for odd in [5.0, 3.0, 1.0] {
        series =
            Pair::quotient(1.0.into(), Pair::of(odd)).plus_smaller(z.times(series)).normalised();
    }
    let [ln_2, ln_2_low] = SHORT_LN_2.parts::<L>();
    let half_log = Pair { high: k * (ln_2 / 2.0), low: k * (ln_2_low / 2.0) }
        .plus_smaller(s.times(series))
        .normalised();

    // Beyond this, the power of any base but 1 is out of range.
    let most = 4096.0 * L::BINADE as f64;
    let product = Pair::of(L::from(-most).greater(y.lesser(most)) * 2.0).times(half_log);
    let exponent = bounded(product.high, LOG2_E, mode).value;
    let low = L::select(exponent.eq(product.high), product.low, 0.0);
    let (k, factor) = exp_parts(exponent, Some(low), mode);
    Outcome::everywhere(k.scale(factor.rounded(), mode).or(sign_of_power(x, y)))
}

/// `base` to the power `count`, by squaring from the highest bit down.
#[inline(always)]
pub(crate) fn multiply_out<T: Copy>(
    count: u32,
    one: T,
    base: T,
    mut multiply: impl FnMut(T, T) -> T,
) -> T {
    let mut product = one;
    for bit in (0..u32::BITS - count.leading_zeros()).rev() {
        product = multiply(product, product);
        if count >> bit & 1 == 1 {
            product = multiply(product, base);
        }
    }
    product
}
