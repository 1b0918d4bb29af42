//! `erf`, `erfc`, `erfcx` and `erfinv`, each by one formula over its whole range.

use std::f64::consts::FRAC_2_SQRT_PI;

use super::bits::Bits;
use super::coefficients::{ERF, ERF_DIVISOR, ERFC, ERFC_DIVISOR, ERFC_SLOPE};
use super::exponential::{exp_pair, exp_parts, expm1_in_range};
use super::logarithm::log_of_pair;
use super::pair::Pair;
use super::polynomial::{Table, pick};
use super::special_coefficients::{ERFCX, ERFINV, ERFINV_TAIL, ROOT_PI};
use super::{Lanes, Mode, Outcome};

#[inline(always)]
fn rational<L: Lanes>(x: L, top: &Table, bottom: &Table, mode: Mode) -> L {
    let top = top.at(x, mode);
    if bottom.terms::<L>(mode).len() == 1 { top } else { top / bottom.at(x, mode) }
}

/// `1 - e^log(erfc(a))`: the logarithm is smooth, and needs fewer digits as `a` grows.
///
/// Worst errors: 1.82 ULP at -0.2036021693321825; in float, 3.14 at 0.22378033.
#[inline(always)]
pub(super) fn erf<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let usual = mode.in_point_code::<L>(x.eq(x));
    let a = L::from(pick::<L, _>(6.0, 4.0)).lesser(mode.sanitize(usual, x, 0.0).abs());
    let log = a.mul_sub(-FRAC_2_SQRT_PI, a * a * rational(a, &ERF, &ERF_DIVISOR, mode));
    Outcome { value: expm1_in_range(log, mode).abs().signed_as(x), usual }
}

/// Worst errors: 3.17 ULP at 2.19714154110791; in float, 3.11 at 0.81567335.
#[inline(always)]
pub(super) fn erfc<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let usual = mode.in_point_code::<L>(x.eq(x));
    let a = L::from(pick::<L, _>(28.0, 11.0)).lesser(mode.sanitize(usual, x, 0.0).abs());
    let exponent = Pair::product(-a, a);
    let (k, gaussian) = exp_parts(exponent.high, Some(exponent.low), Mode { fast: false, ..mode });
    let divisor = a.mul_add(rational(a, &ERFC, &ERFC_DIVISOR, mode) + ERFC_SLOPE, 1.0);
    let tail = k.scale_anywhere(gaussian.rounded() / divisor, mode);
    Outcome { value: L::select(x.has_sign_bit(), L::from(2.0) - tail, tail), usual }
}

/// `1/(sqrt(pi)*a + rest)`, where `rest` falls from 1 to 0. Below 0 it is reflected.
///
/// Worst errors: 1.97 ULP at -0.00344650386473201; in float, 2.01 at -0.4176179.
#[inline(always)]
pub(super) fn erfcx<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let usual = x.lt(1.0 / L::TINY) & mode.in_point_code::<L>(x.gt(pick::<L, _>(-26.0, -9.0)));
    let x = mode.sanitize(usual, x, 0.0).greater(pick::<L, _>(-28.0, -11.0));
    // Further out, `rest` is lost in the sum.
    let (a, held) = (x.abs(), x.abs().lesser(pick::<L, _>(1e9, 1e5)));
    let rest = held.mul_add(ERFCX.at(held), 1.0);
    let mut value = Pair::constant(&ROOT_PI).scaled(a).plus(Pair::of(rest)).reciprocal(Mode::PLAIN);
    let is_reflected = x.lt(0.0);
    if L::may_hold(is_reflected) {
        let depth = x.lesser(0.0);
        let square = Pair::product(depth, depth);
        let (k, power) = exp_pair(square.high, Some(square.low));
        let doubled = k.scale_anywhere(power.high + power.high, mode);
        value = L::select(is_reflected, doubled - value, value);
    }
    Outcome { value, usual }
}

pub(super) fn far_erfcx<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    Outcome::everywhere(L::from(FRAC_2_SQRT_PI / 2.0) / x)
}

/// `erfinv(x)/x` stays close to `sqrt(1 - log(1 - x^2))`.
///
/// Worst errors: 2.31 ULP at 0.9859632655036158; in float, 2.34 at 0.9830764.
#[inline(always)]
pub(super) fn erfinv<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let usual = x.abs().lt(1.0);
    let a = mode.sanitize(usual, x, 0.0).abs();
    let rest = Pair::sum(1.0.into(), -a).times(Pair::sum(1.0.into(), a));
    let s = (L::from(1.0) - log_of_pair(rest, Mode::PLAIN)).sqrt();
    let (is_central, mut excess) = (s.lt(2.5), ERFINV.at(s - 1.75));
    // Point code leaves the tails, from 0.997 on, to the cold path.
    if !mode.point && L::may_hold(!is_central) {
        excess = L::select(is_central, excess, ERFINV_TAIL.at(s - 2.5));
    }
    let factor = Pair::sum(s, excess);
    // A subnormal term would make the result depend on flush-to-zero.
    let low = L::select(a.gt(L::TINY), a * factor.low, 0.0);
    let value = a.mul_add(factor.high, low).signed_as(x);
    Outcome { value, usual }.only(mode.in_point_code::<L>(is_central))
}

pub(super) fn erfinv_ends<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    Outcome::everywhere(L::select(x.abs().eq(1.0), x * f64::INFINITY, f64::NAN))
}
