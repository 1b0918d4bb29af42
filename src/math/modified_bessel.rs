//! Modified Bessel functions of orders 0 and 1: series near 0, then `e^±x/sqrt(x)` times a fit.

use std::f64::consts::{FRAC_2_PI, TAU};

use super::bits::Bits;
use super::exponential::{exp_pair, near_overflow};
use super::lanes::shared;
use super::logarithm::{far_log, log};
use super::pair::Pair;
use super::polynomial::{Split, pick};
use super::series::{Polynomial, Ratio, Series};
use super::special_coefficients::{
    DECAY_0, DECAY_1, GROWTH_0, GROWTH_1, I0, I1, INVERSE_TURN, K0, K0_CONSTANT, K1, QUARTER_TURN,
};
use super::{Lanes, Mode, Outcome};

/// Where the series of each kind ends.
const FIRST_GROWTH: f64 = 8.0;
const FIRST_DECAY: f64 = 1.0;

/// `x`, held between `least` and where every result is out of range. A NaN passes through.
#[inline(always)]
fn far_part<L: Lanes>(x: L, least: f64) -> L {
    L::from(least).greater(L::from(pick::<L, _>(760.0, 110.0)).lesser(x))
}

/// `e^exponent*sqrt(factor*u)*(1 + u*excess)`. `inverse` is about `1/(factor*u)`.
#[inline(always)]
fn far_form<L: Lanes>(
    exponent: L,
    u: Pair<L>,
    (factor, inverse): (&Split<2>, L),
    excess: L,
    mode: Mode,
) -> L {
    let root = u.times(Pair::constant(factor)).root(inverse);
    let size = Pair::product_sum(root.high * u.high, excess, root.high).nudged(root.low);
    let (k, power) = shared!(exp_pair(exponent, None));
    k.scale_anywhere(size.times(power).rounded(), mode)
}

/// The value at `|x|`.
#[inline(always)]
fn first_kind<L: Lanes>(
    x: L,
    (series, growth): (&Series, &Polynomial),
    is_odd: bool,
    mode: Mode,
) -> Outcome<L> {
    let usual = mode.in_point_code::<L>(x.abs().lt(near_overflow::<L>()));
    let a = mode.sanitize(usual, x.abs(), 0.0);
    let (near, far) = (a.lesser(FIRST_GROWTH), far_part(a, FIRST_GROWTH));
    let sum = series.at(Pair::product(near, near));
    let mut value = if is_odd { sum.high.mul_add(near, sum.low * near) } else { sum.rounded() };
    let is_near = a.lt(FIRST_GROWTH);
    if L::may_hold(!is_near) {
        let u = Pair::inverse(far);
        let excess = growth.at(u.high - 0.5 / FIRST_GROWTH);
        let grown = far_form(far, u, (&INVERSE_TURN, far * TAU), excess, mode);
        value = L::select(is_near, value, grown);
    }
    Outcome { value, usual }
}

/// Worst errors: 1.04 ULP at 7.999678910276907; in float, 1.41 at 7.4202657.
#[inline(always)]
pub(super) fn i0<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    first_kind(x, (&I0, &GROWTH_0), false, mode)
}

/// Worst errors: 0.97 ULP at 7.993039334933318; in float, 1.08 at 7.5178337.
#[inline(always)]
pub(super) fn i1<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    first_kind(x, (&I1, &GROWTH_1), true, mode).map(|size| size.signed_as(x))
}

#[inline(always)]
fn second_kind<L: Lanes>(
    x: L,
    ([p, q], decay): (&[Polynomial; 2], &Ratio),
    has_pole: bool,
    mode: Mode,
) -> Outcome<L> {
    let usual = x.gt(L::TINY);
    let x = mode.sanitize(usual, x, 1.0);
    let (near, far) = (x.lesser(FIRST_DECAY), far_part(x, FIRST_DECAY));
    let (square, logarithm) = (near * near, log(near, Mode::PLAIN).value);
    let tail = (logarithm + logarithm).neg_mul_add(q.at(square), p.at(square));
    let series = if has_pole {
        square.mul_add(tail, 1.0) / near
    } else {
        let constant = Pair::<L>::constant(&K0_CONSTANT);
        square.mul_add(tail, constant.low) + constant.high - logarithm
    };
    let u = Pair::inverse(far);
    let decayed = far_form(-far, u, (&QUARTER_TURN, far * FRAC_2_PI), decay.at(u.high), mode);
    Outcome { value: L::select(x.lt(FIRST_DECAY), series, decayed), usual }
}

/// Worst errors: 2.47 ULP at 0.9962762942388087; in float, 2.52 at 0.9228676.
#[inline(always)]
pub(super) fn k0<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    second_kind(x, (&K0, &DECAY_0), false, mode)
}

/// Worst errors: 1.98 ULP at 0.7272650882200585; in float, 2.23 at 0.73034245.
#[inline(always)]
pub(super) fn k1<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    second_kind(x, (&K1, &DECAY_1), true, mode)
}

pub(super) fn tiny_k0<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Outcome::everywhere(Pair::<L>::constant(&K0_CONSTANT).high - far_log(x, mode).value)
}
