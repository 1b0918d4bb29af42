//! Logarithms: `k*log(2) + 2*atanh(s)`, where `x = 2^k*m` and `s = (m - 1)/(m + 1)`.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, LOG10_E};

use super::bits::Bits;
use super::coefficients::{LOG, LOG10_2, SHORT_LN_2};
use super::pair::Pair;
use super::polynomial::pick;
use super::{Lanes, Mode, Outcome};

/// A number as `2^k*m`, with `m` within a factor `sqrt(2)` of 1. Both are harmless for any bits.
#[derive(Clone, Copy)]
pub(super) struct Factored<L: Lanes> {
    pub k: L,
    pub m: L,
    /// Where the number is positive and clear of both ends of the normal range.
    pub usual: L::Mask,
}

impl<L: Lanes> Factored<L> {
    #[inline(always)]
    pub fn new(x: L) -> Self {
        // The offset takes the least usual number to the least integer, which saves a comparison.
        let lowest_k = L::BIAS - 2;
        let lowest_m = L::bits_of(FRAC_1_SQRT_2);
        let moved = x.int_add(L::from_bits(L::SIGN - (lowest_m - lowest_k * L::BINADE)));
        let field_of_zero = L::SIGN / L::BINADE + lowest_k;
        let field = moved.top_bits_as_number(L::WIDTH - L::FRACTION_BITS);
        Self {
            k: field - (L::BINADE + field_of_zero) as f64,
            m: moved.and(L::from_bits(L::BINADE - 1)).int_add(L::from_bits(lowest_m)),
            usual: moved.int_lt(L::from_bits((field_of_zero + L::BIAS + 1) * L::BINADE)),
        }
    }

    /// For any positive finite number.
    pub fn anywhere(x: L) -> Self {
        let Self { k, m, .. } = Self::new(x * x.inward(1));
        let lift = L::select(x.lt(1.0), L::LIFT as f64, -(L::LIFT as f64));
        Self { k: k - lift, m, usual: true.into() }
    }

    #[inline(always)]
    pub fn log(self, mode: Mode) -> Outcome<L> {
        Outcome { value: LogSeries::of(self, mode).plus(self.k, mode), usual: self.usual }
    }

    #[inline(always)]
    fn log2(self, mode: Mode) -> Outcome<L> {
        let value = LogSeries::of(self, mode).rounded().mul_add(LOG2_E, self.k);
        Outcome { value, usual: self.usual }
    }

    #[inline(always)]
    fn log10(self, mode: Mode) -> Outcome<L> {
        let LogSeries { f, s, rest } = LogSeries::of(self, mode);
        let [high, low] = LOG10_2.parts::<L>();
        let fraction = f.mul_add(LOG10_E, (s * rest).neg_mul_add(LOG10_E, self.k * low));
        Outcome { value: self.k.mul_add(high, fraction), usual: self.usual }
    }
}

/// `log(1 + f)` as `f - s*rest`, which damps the rounding errors in `s`.
struct LogSeries<L> {
    f: L,
    s: L,
    rest: L,
}

impl<L: Lanes> LogSeries<L> {
    #[inline(always)]
    fn new(f: L, f_plus_two: L, mode: Mode) -> Self {
        let s = f / f_plus_two;
        let z = s * s;
        Self { f, s, rest: z.neg_mul_add(LOG.at(z, mode), f) }
    }

    #[inline(always)]
    fn of(x: Factored<L>, mode: Mode) -> Self {
        Self::new(x.m - 1.0, x.m + 1.0, mode)
    }

    #[inline(always)]
    fn rounded(&self) -> L {
        self.s.neg_mul_add(self.rest, self.f)
    }

    /// The series plus `k*log(2)`. One part of `log(2)` will do for a float, since it is so close.
    #[inline(always)]
    fn plus(&self, k: L, mode: Mode) -> L {
        if pick::<L, _>(mode.fast, true) {
            return k.mul_add(LN_2, self.rounded());
        }
        let [high, low] = SHORT_LN_2.parts::<L>();
        k.mul_add(high, self.f - self.s.mul_sub(self.rest, k * low))
    }
}

/// Any logarithm of what is not positive and finite.
pub(super) fn log_ends<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    let value = L::select(x.eq(0.0), f64::NEG_INFINITY, L::select(x.lt(0.0), f64::NAN, x));
    Outcome { value, usual: !x.is_positive_and_finite() }
}

/// Worst errors: 0.90 ULP at 1.2716854014127572; in float, 0.96 at 0.64138037.
#[inline(always)]
pub(super) fn log<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Factored::new(x).log(mode)
}

pub(super) fn far_log<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Factored::anywhere(x).log(mode)
}

/// Worst errors: 1.66 ULP at 0.7072880844017398; in float, 1.74 at 1.4097239.
#[inline(always)]
pub(super) fn log2<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Factored::new(x).log2(mode)
}

pub(super) fn far_log2<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Factored::anywhere(x).log2(mode)
}

/// Worst errors: 1.23 ULP at 1.3237967769871377; in float, 1.41 at 1.3302425.
#[inline(always)]
pub(super) fn log10<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Factored::new(x).log10(mode)
}

pub(super) fn far_log10<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Factored::anywhere(x).log10(mode)
}

/// `log(x.high + x.low)`, where `x.low` is a few rounding errors of `x.high` at most, and
/// `1/x.high` is normal. The sign of a zero is lost.
#[inline(always)]
pub(super) fn log_of_pair<L: Lanes>(x: Pair<L>, mode: Mode) -> L {
    let Factored { k, m, .. } = Factored::new(x.high);
    let inverse_scale = m.int_sub(x.high).int_add(1.0);
    let f = x.low.mul_add(inverse_scale, m - 1.0);
    LogSeries::new(f, f + 2.0, mode).plus(k, mode)
}

/// Worst errors: 1.49 ULP at 0.42356345227210507; in float, 1.50 at 0.4171289.
#[inline(always)]
pub(super) fn log1p<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    // These are the same lanes. Batches need the sum anyway, but rounded up it could overflow.
    let usual = match mode.point {
        true => x.gt(-1.0) & x.lt(1.0 / L::TINY),
        false => (x + 1.0).within(L::SMALLEST_NORMAL, 1.0 / L::TINY),
    };
    let sum = Pair::sum(1.0.into(), mode.sanitize(usual, x, 0.0));
    Outcome { value: log_of_pair(sum, mode).signed_as(x), usual }
}

pub(super) fn log1p_ends<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    log_ends(x + 1.0, mode)
}
