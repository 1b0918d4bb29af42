//! Bessel functions of a whole order, by recurrence from orders 0 and 1.

use pulp::Arch;

use super::bessel::{Argument, Estimate};
use super::bits::Bits;
use super::double_double::DoubleDouble;
use super::pair::Pair;
use super::polynomial::pick;
use super::scalar::Scalar;
use super::{Kernel, Lanes, Mode, Outcome, vectorised};

/// The highest order of the main path. A constant order leaves only the steps that it needs.
const LOW_ORDERS: u32 = 8;
/// Up to this order, the steps downward stay in the range of a double.
const DESCENDING_ORDERS: f64 = 80.0;
/// The recurrence takes a step an order. Beyond this, only an underflow or overflow is reported.
const MAX_ORDER: f64 = 100_000.0;
/// Keeps `Y` finite for as long as `J` is not 0.
const SHRINK: f64 = 1.0 / (1_u128 << 127) as f64;

/// Worst errors: 2.46 ULP at (1.0, 3.8230626253544058); in float, 2.11 at (1.0, 3.8400364).
#[inline(always)]
pub(super) fn jn<L: Lanes>(n: L, x: L, mode: Mode) -> Outcome<L> {
    let is_low = n.abs().le(f64::from(LOW_ORDERS)) & n.eq(n.rint());
    if !L::may_hold(is_low) {
        return Outcome { value: x, usual: is_low };
    }
    let order = L::select(is_low, n.abs(), 0.0);
    let start = Start::new(x.abs(), mode);
    let below = start.descend(order, LOW_ORDERS, pick::<L, _>(26, 19));
    let is_below = order.ge(2.0) & start.x.lt(order);
    let size = L::select(is_below, below.value, start.climb(order, LOW_ORDERS));
    // Only these orders keep their relative error near a zero.
    let is_clear = (order.ne(0.0) | start.zeroth.is_clear) & (order.ne(1.0) | start.first.is_clear);
    let value = size.xor(sign(order, n.xor(x)));
    Outcome { value, usual: is_low & start.usual & is_clear & (below.usual | !is_below) }
}

pub(super) fn jn_ends<L: Lanes>(n: L, x: L, _: Mode) -> Outcome<L> {
    let is_whole = (n - n.rint()).eq(0.0);
    let vanishes = !x.is_finite() | x.eq(0.0) & n.ne(0.0);
    let value = L::select(is_whole & x.eq(x), sign(n.abs(), n.xor(x)), f64::NAN);
    Outcome { value, usual: !is_whole | vanishes & n.abs().lt(L::BINADE as f64) }
}

/// The sign bit of `signed` at an odd order.
#[inline(always)]
fn sign<L: Lanes>(order: L, signed: L) -> L {
    (order + L::BINADE as f64).parity().and(signed)
}

/// `J(0, x)` and `J(1, x)`, which give `J(n, x)` for a whole `n` from 0 to some `highest`.
#[derive(Clone, Copy)]
struct Start<L: Lanes> {
    x: L,
    zeroth: Estimate<L>,
    first: Estimate<L>,
    usual: L::Mask,
}

impl<L: Lanes> Start<L> {
    #[inline(always)]
    fn new(x: L, mode: Mode) -> Self {
        let it = Argument::new(x, mode);
        Self { x: it.x, zeroth: it.first_kind(0), first: it.first_kind(1), usual: it.usual }
    }

    /// For `x >= n`, where the recurrence is stable upward.
    #[inline(always)]
    fn climb(self, n: L, highest: u32) -> L {
        let step = Pair::inverse(self.x.greater(2.0) * 0.5);
        let (mut below, mut at) = (self.zeroth.value, self.first.value);
        let mut wanted = Pair::select(n.eq(0.0), below, at);
        for order in 1..highest {
            (below, at) = (at, step.scaled(f64::from(order).into()).times(at).minus(below));
            wanted = Pair::select(n.eq(f64::from(order + 1)), at, wanted);
        }
        wanted.rounded()
    }

    /// For `x < n`, by Miller's method: from any values at an order `depth` far enough above, the
    /// recurrence settles on a multiple of `J(order, x)/x^order`.
    #[inline(always)]
    fn descend(self, n: L, highest: u32, depth: u32) -> Outcome<L> {
        let x = self.x.lesser(f64::from(highest));
        let square = Pair::product(x, x);
        // The rounding errors above this order have died away by `highest`.
        let first_exact = highest + 2 + highest / 16;
        let (mut above, mut at) = (L::from(0.0), L::from(1.0));
        for order in (first_exact + 1..depth + 1).rev() {
            (above, at) = (at, at.mul_sub(f64::from(2 * order), square.high * above));
        }
        let (mut above, mut at) = (Pair::of(above), Pair::of(at));
        let mut wanted = at;
        for order in (1..first_exact + 1).rev() {
            if order <= highest {
                wanted = Pair::select(n.le(f64::from(order)), at, wanted).scaled(x);
            }
            (above, at) = (at, at.scaled(f64::from(2 * order).into()).minus(square.times(above)));
        }
        // Orders 0 and 1 are never both small.
        let by_first = self.first.value.high.abs().gt(self.zeroth.value.high.abs());
        let known = Pair::select(by_first, self.first.value, self.zeroth.value);
        let multiple = Pair::select(by_first, above.scaled(x), at);
        let value = wanted.times(known).over(multiple, Mode::PLAIN);
        Outcome { value, usual: value.gt(L::TINY) }
    }
}

/// The main path's method, with as many steps as this order needs.
fn of_higher_order(n: f64, x: f64) -> Option<f64> {
    let highest = (n <= if x < n { DESCENDING_ORDERS } else { MAX_ORDER }).then_some(n as u32)?;
    let outcome = vectorised(
        Arch::new(),
        #[inline(always)]
        || {
            let start = Start::new(Scalar(x), Mode::PLAIN);
            match x < n {
                true => start.descend(Scalar(n), highest, highest + 20 + highest / 4),
                false => Outcome { value: start.climb(Scalar(n), highest), usual: start.usual },
            }
        },
    );
    outcome.usual.then_some(outcome.value.0)
}

pub(super) fn scalar_jn(n: f64, x: f64) -> f64 {
    let flips = is_odd(n) && (n < 0.0) != x.is_sign_negative();
    let value = if n.fract() == 0.0 { first_kind(n.abs(), x.abs()) } else { f64::NAN };
    if flips { -value } else { value }
}

/// Worst errors: 1.39 ULP at (12.0, 2.090031234603943); in float, 0.50 at (28.0, 1.1258837).
pub(super) fn scalar_yn(n: f64, x: f64) -> f64 {
    let value = if n.fract() == 0.0 && x >= 0.0 { second_kind(n.abs(), x.abs()) } else { f64::NAN };
    if is_odd(n) && n < 0.0 { -value } else { value }
}

fn is_odd(n: f64) -> bool {
    (n / 2.0).fract() != 0.0
}

fn first_kind(n: f64, x: f64) -> f64 {
    match n {
        0.0 => pxfm::f_j0(x),
        1.0 => pxfm::f_j1(x),
        _ if let Some(value) = of_higher_order(n, x) => value,
        _ if x == f64::INFINITY || is_out_of_range(n, x) => 0.0,
        _ if n > MAX_ORDER => f64::NAN,
        _ if x >= n => climb(n, x, pxfm::f_j0(x), pxfm::f_j1(x)).1.hi,
        // Here climbing would magnify errors, so `J` comes from its Wronskian with `Y`.
        _ => {
            let (below, at) = shrunk_second_kind(n, x);
            let wronskian = (below * x - at * x_times_ratio(n, x)) * DoubleDouble::HALF_PI;
            (DoubleDouble::from(1.0) / (wronskian * SHRINK)).hi * (SHRINK * SHRINK)
        }
    }
}

fn second_kind(n: f64, x: f64) -> f64 {
    match n {
        0.0 => pxfm::f_y0(x),
        1.0 => pxfm::f_y1(x),
        _ if x == f64::INFINITY => 0.0,
        _ if is_out_of_range(n, x) => f64::NEG_INFINITY,
        _ if n > MAX_ORDER => f64::NAN,
        _ => shrunk_second_kind(n, x).1.hi / SHRINK,
    }
}

fn shrunk_second_kind(n: f64, x: f64) -> (DoubleDouble, DoubleDouble) {
    climb(n, x, pxfm::f_y0(x) * SHRINK, pxfm::f_y1(x) * SHRINK)
}

/// Whether Kapteyn's bound shows that `J` underflows and `Y` overflows.
fn is_out_of_range(n: f64, x: f64) -> bool {
    let ratio = x / n;
    let w = ((1.0 - ratio) * (1.0 + ratio)).sqrt();
    x < n && n * (libm::log(ratio) + w - libm::log1p(w)) < -746.0 - libm::log(n)
}

/// Orders `n - 1` and `n` of either kind, from orders 0 and 1.
fn climb(n: f64, x: f64, zeroth: f64, first: f64) -> (DoubleDouble, DoubleDouble) {
    let step = DoubleDouble::from(2.0) / x;
    (1..n as u32).fold((zeroth.into(), first.into()), |(below, at), order| {
        (at, (step * f64::from(order)).mul_sub(at, below))
    })
}

/// `x*J(n - 1, x)/J(n, x)` for `x < n`, by its continued fraction.
fn x_times_ratio(n: f64, x: f64) -> DoubleDouble {
    let depth = (n + 20.0 + 10.0 * Kernel::Cbrt.eval(n, 0.0)) as u32;
    let square = DoubleDouble::from(x) * x;
    (n as u32..depth).rev().fold(f64::from(2 * depth).into(), |deeper: DoubleDouble, order| {
        -square / deeper + f64::from(2 * order)
    })
}
