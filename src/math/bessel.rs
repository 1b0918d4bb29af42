//! Bessel functions of orders 0 and 1: power series up to 3, then waves of a fitted size and phase.
//!
//! Both forms cancel near a zero, so they work in pairs. Within about a thousandth of one even that
//! is not enough, and the scalar path takes over.

use std::f64::consts::{FRAC_1_PI, FRAC_PI_2};

use super::bits::Bits;
use super::lanes::shared;
use super::pair::Pair;
use super::polynomial::pick;
use super::series::sine_ratio;
use super::special_coefficients::{
    J0, J1, MODULUS_0, MODULUS_1, PHASE_0, PHASE_1, PI, TWO_OVER_PI, Y0, Y1,
};
use super::{Lanes, Mode, Outcome};

const FIRST_WAVE: f64 = 3.0;
/// How near to a zero the fits hold.
const MARGIN: f64 = 1.0 / 4096.0;

#[derive(Clone, Copy)]
pub(super) struct Estimate<L: Lanes> {
    /// Its error is a small part of a rounding error of the wave's size.
    pub value: Pair<L>,
    /// Where it is far enough from a zero for that to be a small part of the value too.
    pub is_clear: L::Mask,
}

#[derive(Clone, Copy)]
pub(super) struct Argument<L: Lanes> {
    pub x: L,
    /// `x`, held to the range of the series.
    near: L,
    pub usual: L::Mask,
}

impl<L: Lanes> Argument<L> {
    /// For an `x` that is not negative.
    #[inline(always)]
    pub fn new(x: L, mode: Mode) -> Self {
        let usual = x.lt(pick::<L, _>(1e13, 1e5));
        let x = mode.sanitize(usual, x, 1.0);
        Self { x, near: x.lesser(FIRST_WAVE), usual }
    }

    #[inline(always)]
    fn series(self, order: u8) -> Pair<L> {
        let square = Pair::product(self.near, self.near);
        if order == 0 { J0.at(square) } else { J1.at(square).scaled(self.near) }
    }

    /// The wave whose zeros tend to `(k + offset)*pi`.
    #[inline(always)]
    fn wave(self, order: u8, offset: f64) -> Estimate<L> {
        let (modulus, phase, slope) =
            if order == 0 { (&MODULUS_0, &PHASE_0, -0.125) } else { (&MODULUS_1, &PHASE_1, 0.375) };
        let x = self.x.greater(FIRST_WAVE);
        let u = Pair::inverse(x);
        let v = u.high * u.high;
        let root = u.times(Pair::constant(&TWO_OVER_PI)).root(x * FRAC_PI_2);
        let size = Pair::product_sum(root.high * v, modulus.at(v), root.high).nudged(root.low);

        let tagged = x.mul_sub(FRAC_1_PI, offset) + L::ROUNDER;
        let half_turns = (tagged - L::ROUNDER) + offset;
        let [pi, pi_low] = PI.parts::<L>();
        let (lag, drift) = (u.high * v * phase.at(v), half_turns * pi_low);
        let lead = u.scaled(slope.into());
        let r = Pair::any_sum(half_turns.neg_mul_add(pi, x), lead.high);
        let r = Pair::sum(r.high, lag + (r.low + lead.low - drift));
        let value = sine_ratio(r).times(r.times(size)).flipped(tagged.parity());

        // The rounding errors of `lag` and `drift` move the zeros.
        let least = (lag.abs() + drift.abs()).mul_add(3.0, MARGIN);
        Estimate { value, is_clear: r.high.abs().ge(least) }
    }

    /// `series`, or from 3 on the wave.
    #[inline(always)]
    fn or_wave(self, series: Pair<L>, order: u8, offset: f64) -> Estimate<L> {
        let (wave, is_near) = (shared!(self.wave(order, offset)), self.x.lt(FIRST_WAVE));
        let is_clear = series.high.abs().ge(self.near * (0.5 * MARGIN));
        Estimate {
            value: Pair::select(is_near, series, wave.value),
            is_clear: is_near & is_clear | !is_near & wave.is_clear,
        }
    }

    #[inline(always)]
    pub fn first_kind(self, order: u8) -> Estimate<L> {
        self.or_wave(self.series(order), order, if order == 0 { -0.25 } else { 0.25 })
    }

    #[inline(always)]
    fn finish(self, estimate: Estimate<L>) -> Outcome<L> {
        Outcome { value: estimate.value.rounded(), usual: self.usual & estimate.is_clear }
    }
}

#[inline(always)]
fn second_kind<L: Lanes>(order: u8, x: L, mode: Mode) -> Outcome<L> {
    let is_positive = x.gt(L::TINY);
    let it = Argument::new(mode.sanitize(is_positive, x, 1.0), mode);
    let square = Pair::product(it.near, it.near);
    let rest = if order == 0 { Y0.at(square) } else { Y1.at(square).times(Pair::inverse(it.near)) };
    let sum = Pair::log(it.near).times(it.series(order)).plus(rest);
    let series = sum.times(Pair::constant(&TWO_OVER_PI));
    it.finish(it.or_wave(series, order, if order == 0 { 0.25 } else { 0.75 })).only(is_positive)
}

/// Worst errors: 1.90 ULP at 5.521388489140041; in float, 1.47 at 5.521438.
#[inline(always)]
pub(super) fn j0<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let it = Argument::new(x.abs(), mode);
    it.finish(it.first_kind(0))
}

pub(super) fn j0_ends<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    Outcome { value: L::from(1.0) / x.abs(), usual: !x.is_finite() }
}

/// Worst errors: 2.46 ULP at 3.8230626253544058; in float, 2.11 at 3.8400364.
#[inline(always)]
pub(super) fn j1<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let it = Argument::new(x.abs(), mode);
    it.finish(it.first_kind(1)).map(|value| value.xor(x.sign_bit()))
}

pub(super) fn j1_ends<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    Outcome { value: L::from(1.0) / x, usual: !x.is_finite() }
}

/// Worst errors: 1.88 ULP at 7.085282945198902; in float, 1.54 at 3.9611995.
#[inline(always)]
pub(super) fn y0<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    second_kind(0, x, mode)
}

/// Worst errors: 1.56 ULP at 5.425576413748526; in float, 1.25 at 5.4328737.
#[inline(always)]
pub(super) fn y1<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    second_kind(1, x, mode)
}

pub(super) fn y_ends<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    let value = L::select(x.eq(0.0), f64::NEG_INFINITY, L::select(x.gt(0.0), 0.0, f64::NAN));
    Outcome { value, usual: !(x.gt(0.0) & x.is_finite()) }
}
