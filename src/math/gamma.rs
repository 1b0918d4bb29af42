//! `gamma`, `lgamma` and `digamma`, from Stirling's series at `y = 1 + |x|`.
//!
//! A positive `x` is one step of the recurrence below `y`, and a negative one is its reflection.

use super::bits::Bits;
use super::exponential::exp_parts;
use super::pair::Pair;
use super::polynomial::pick;
use super::series::sine_ratio;
use super::special_coefficients::{
    COTANGENT, DIGAMMA_ZERO, LGAMMA_MIDDLE, LGAMMA_ZEROS, PI, STIRLING, STIRLING_CONSTANT,
    STIRLING_SLOPE, TROUGH,
};
use super::{Lanes, Mode, Outcome};

#[inline(always)]
fn is_pole<L: Lanes>(x: L) -> L::Mask {
    x.le(0.0) & x.eq(x.rint())
}

#[derive(Clone, Copy)]
struct Shifted<L: Lanes> {
    x: L,
    y: Pair<L>,
    /// The logarithm and the inverse of `y.high`.
    log: Pair<L>,
    inverse: Pair<L>,
    usual: L::Mask,
}

impl<L: Lanes> Shifted<L> {
    #[inline(always)]
    fn new(x: L, limit: f64, mode: Mode) -> Self {
        let usual = x.abs().within(L::TINY, limit) & !is_pole(x);
        let x = mode.sanitize(usual, x, 1.0);
        let y = Pair::sum(1.0.into(), x.abs());
        Self { x, y, log: Pair::log(y.high), inverse: Pair::inverse(y.high), usual }
    }

    /// `gamma(x)` is the exponential of this over the divisor.
    #[inline(always)]
    fn exponent(self) -> Pair<L> {
        let Self { y, log, inverse: Pair { high: u, .. }, .. } = self;
        let v = u * u;
        let leading = Pair::sum((-1.0).into(), log.high).nudged(log.low).scaled(y.high - 0.5);
        let constant = Pair::constant(&STIRLING_CONSTANT);
        let rest = Pair::product_sum(u, v.mul_add(STIRLING.at(v), 1.0 / 12.0), constant.high);
        let slope = u.mul_add(-0.55, log.high);
        leading.plus(rest.nudged(y.low.mul_add(slope, constant.low))).flipped(self.x.sign_bit())
    }

    /// `x`, or below 0 `sin(pi*x)/pi` apart from the sign of the half turn.
    #[inline(always)]
    fn divisor(self) -> Pair<L> {
        if !L::may_hold(self.x.lt(0.0)) {
            return Pair::of(self.x);
        }
        let r = self.x - self.x.rint();
        let sine = sine_ratio(Pair::constant(&PI).scaled(r)).scaled(r);
        Pair::select(self.x.lt(0.0), sine, Pair::of(self.x))
    }
}

/// It is exact at the whole numbers whose factorials the format holds.
///
/// Worst errors: 0.77 ULP at -127.90233688152797; in float, 0.77 at -2.9019692.
#[inline(always)]
pub(super) fn gamma<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let it = Shifted::new(x, pick::<L, _>(170.0, 33.0), mode);
    let exponent = it.exponent();
    let (k, factor) = exp_parts(exponent.high, Some(exponent.low), Mode::PLAIN);
    let sign = (it.x + L::ROUNDER).parity().and(it.x);
    let value = k.scale(factor.over(it.divisor(), Mode::PLAIN), mode).xor(sign);
    Outcome { value, usual: it.usual }
}

pub(super) fn gamma_ends<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    let overflows = x.eq(0.0) | x.gt(pick::<L, _>(172.0, 36.0));
    let value = L::select(overflows, L::from(f64::INFINITY).signed_as(x), f64::NAN);
    Outcome { value, usual: overflows | is_pole(x) | x.ne(x) }
}

/// Worst errors: 1.86 ULP at 2.72202847643918; in float, 1.61 at 2.7239487.
#[inline(always)]
pub(super) fn lgamma<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let it = Shifted::new(x, 1.0 / L::TINY, mode);
    let x = it.x;
    // At a point, the reflection would slow every argument by more than its cold call is worth.
    let log = if mode.point {
        Pair::log(x.abs())
    } else {
        let divisor = it.divisor();
        Pair::log(divisor.high.abs()).nudged(divisor.low / divisor.high)
    };
    let outer = it.exponent().minus(log).rounded();

    // The zeros at 1 and 2 are factors.
    let near = x.abs().lesser(3.0);
    let middle = Pair::constant(&LGAMMA_MIDDLE);
    let factor = Pair::product_sum(near - 1.5, LGAMMA_ZEROS.at(near), middle.high);
    let inner = Pair::sum((-2.0).into(), near).scaled(near - 1.0).times(factor.nudged(middle.low));
    let is_inner = x.within(0.625, 2.75);
    let value = L::select(is_inner, inner.rounded(), outer);
    let usual = it.usual & (is_inner | outer.abs().gt(0.125));
    Outcome { value, usual }.only(mode.in_point_code::<L>(x.gt(0.0)))
}

pub(super) fn lgamma_ends<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    Outcome { value: x.abs() + f64::INFINITY, usual: is_pole(x) | !x.is_finite() }
}

/// `polygamma` of order 0.
///
/// Worst errors: 1.42 ULP at -0.4918783959039295; in float, 1.36 at -0.49704581.
#[inline(always)]
pub(super) fn digamma<L: Lanes>(n: L, x: L, mode: Mode) -> Outcome<L> {
    if !L::may_hold(n.eq(0.0)) {
        return Outcome { value: x, usual: false.into() };
    }
    let it = Shifted::new(x, 1.0 / L::TINY, mode);
    let Pair { high: u, low: u_low } = it.inverse;
    let (v, is_reflected) = (u * u, it.x.lt(0.0));
    let steps = Pair::product_sum(v, v.mul_add(STIRLING_SLOPE.at(v), 1.0 / 12.0), u * 0.5);
    let low = it.y.low.neg_mul_add(v.mul_add(0.6, u), u_low * 0.5);
    let shifted = it.log.minus(steps.nudged(low));

    // The reflection takes away `pi*cot(pi*r)`, which starts with the recurrence's `1/r`.
    let r = L::select(is_reflected, it.x - it.x.rint(), 0.0);
    let pole = Pair::inverse(L::select(is_reflected, r, it.x));
    let outer = shifted.minus(pole).plus(COTANGENT.at(Pair::product(r, r)).scaled(r)).rounded();

    let [first, second, third] = TROUGH.parts::<L>();
    let is_inner = (it.x - first).abs().lt(0.1);
    let t = Pair::sum(L::select(is_inner, it.x - first, 0.0), (-second).into());
    let inner = DIGAMMA_ZERO.at(t).times(t.nudged((-third).into())).rounded();
    let value = L::select(is_inner, inner, outer);
    Outcome { value, usual: n.eq(0.0) & it.usual & (is_inner | outer.abs().gt(0.0625)) }
}

pub(super) fn digamma_ends<L: Lanes>(n: L, x: L, _: Mode) -> Outcome<L> {
    let value = L::select(x.eq(0.0), L::from(-1.0) / x, L::select(x.gt(0.0), x, f64::NAN));
    Outcome { value, usual: n.eq(0.0) & (is_pole(x) | !x.is_finite()) }
}
