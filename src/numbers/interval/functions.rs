//! The ranges of the math kernels.
//!
//! Each rule finds where in the box the true function is least and greatest, and takes the double
//! kernel's values there. It widens them by twice the kernel's bound: once to reach the true value,
//! and once more for what an engine computes nearby.

use std::f64::consts::{FRAC_1_PI, PI};
use std::marker::PhantomData;

use super::range::{FAILURE, IS_NAN, MAY_BE_NAN, Range, flag};
use crate::lower::Power;
use crate::math::Kernel::{self, *};
use crate::math::{Precision, Real};

type Wide = Range<f64>;

const INF: f64 = f64::INFINITY;
/// Where gamma is least on the positive axis.
const GAMMA_TROUGH: f64 = 1.461_632_144_968_362_2;

/// The range of `kernel`. One of one argument takes it twice.
pub(super) fn enclose<T: Real>(kernel: Kernel, x: Range<T>, y: Range<T>) -> Range<T> {
    let flags = x.flags | y.flags;
    if kernel == Pow {
        return power(x, y).with(flags & (FAILURE | MAY_BE_NAN));
    }
    let rule = Rule::<T>(kernel, PhantomData);
    let (wide_x, wide_y) = (x.widen().without(!0), y.widen().without(!0));
    let range = match kernel {
        _ if x.is_point() && y.is_point() && is_exact(kernel, wide_x.lo, wide_y.lo) => {
            let value = Wide::point(kernel.eval(wide_x.lo, wide_y.lo));
            value.hull(Wide::point(kernel.eval(x.lo, y.lo).widen()))
        }
        Copysign => {
            let (size, is_known) = (x.abs(), !y.has(MAY_BE_NAN) && !y.holds_zero());
            let signed = if wide_y.lo > 0.0 { size } else { -size };
            return if is_known { signed } else { size.hull(-size) }.with(flags & FAILURE);
        }
        _ => rule.range(wide_x, wide_y),
    };
    // The hypotenuse of NaN and infinity is infinite.
    Range::outward(range).with(if kernel == Hypot { flags & !IS_NAN } else { flags })
}

/// Whether the double kernel gives the true value.
fn is_exact(kernel: Kernel, x: f64, y: f64) -> bool {
    let value = || Wide::point(kernel.eval(x, y));
    let equals = |a: Wide, b: Wide| a.is_point() && b.is_point() && a.lo == b.lo;
    let power = |base: f64, exponent: Wide| match exponent.lo.fract() == 0.0 {
        true => Wide::point(base).power(exponent.lo as i32),
        false => Wide::nan(),
    };
    let point = Wide::point(x);
    match kernel {
        Cosh | Sech | Sec | Erfc | Sigmoid | J0 | J1 => x == 0.0,
        Exp2 => equals(power(2.0, point), value()),
        Exp10 => equals(power(10.0, point), value()),
        Log2 => equals(power(2.0, value()), point),
        Log10 => equals(power(10.0, value()), point),
        Cbrt => equals(value().power(3), point),
        Hypot => equals(value().square(), point.square() + Wide::point(y).square()),
        Gamma => x.fract() == 0.0 && (1.0..=23.0).contains(&x),
        Lgamma => x == 1.0 || x == 2.0,
        _ => false,
    }
}

/// Whether the value at `x` is exact, and no engine crosses it nearby.
fn is_anchor(kernel: Kernel, x: f64, y: f64) -> bool {
    match kernel {
        Round | Sign => true,
        Sin | Tan | Asin | Atan | Sinh | Tanh | Asinh | Atanh | Expm1 | Log1p | Cbrt | Erf
        | Erfinv | Cos | Exp | Exp2 | Exp10 => x == 0.0,
        Log | Log2 | Log10 | Acos | Acosh => x == 1.0,
        Atan2 => x == 0.0 && y > 0.0,
        _ => false,
    }
}

/// The part of `x` from `lo` to `hi`, flagged if some or all of it lies outside.
fn within(x: Wide, lo: f64, hi: f64) -> Wide {
    let flags = flag(x.lo < lo || x.hi > hi, MAY_BE_NAN) | flag(x.hi < lo || x.lo > hi, IS_NAN);
    clamped(x, lo, hi).with(flags)
}

fn clamped(x: Wide, lo: f64, hi: f64) -> Wide {
    Wide { lo: x.lo.clamp(lo, hi), hi: x.hi.clamp(lo, hi), ..x }
}

fn anything() -> Wide {
    Wide::entire().with(MAY_BE_NAN)
}

fn is_odd(whole: f64) -> bool {
    (whole % 2.0).abs() == 1.0
}

/// The first and the last whole `k` for which `(k + offset)*pi` may lie in `x`.
fn half_turns(x: Wide, offset: f64) -> Option<(f64, f64)> {
    let turns = |angle: f64, side: f64| {
        let turns = angle * FRAC_1_PI;
        turns - offset + side * 4.0 * f64::EPSILON * (turns.abs() + offset)
    };
    let (first, last) = (turns(x.lo, -1.0).ceil(), turns(x.hi, 1.0).floor());
    (first <= last && (x.lo < x.hi || x.lo == 0.0)).then_some((first, last))
}

/// A kernel, as the engines compute it in `T`.
struct Rule<T>(Kernel, PhantomData<T>);

impl<T: Real> Rule<T> {
    /// `value`, give or take twice the kernel's bound in ULP.
    fn around(&self, value: f64) -> Wide {
        let is_double = T::PRECISION == Precision::Double;
        let bound = match self.0 {
            Exp | Log | Pow | Sin | Cos if is_double => 1.0,
            Sec | Csc | Cot | Sech | Csch | Coth => 3.0,
            Erf | Erfc | Erfinv | Gamma | Lgamma | J0 | J1 | Jn | Y0 | Y1 | Yn => 4.0,
            Ellipk | Ellipe => 8.0,
            // Its terms are powers of rounded sums, with exponents up to 171.
            Polygamma if is_double => 256.0,
            _ => 2.0,
        };
        let epsilon = if is_double { f64::EPSILON } else { f32::EPSILON.into() };
        let finite = value.clamp(f64::MIN, f64::MAX);
        let slack = 2.0 * bound * (finite.abs() * epsilon).max(T::with_bits(1).widen());
        if value.is_nan() { anything() } else { Wide::between(finite - slack, finite + slack) }
    }

    fn at(&self, x: f64, y: f64) -> Wide {
        let value = self.0.eval(x, y);
        if is_anchor(self.0, x, y) { Wide::point(value) } else { self.around(value) }
    }

    /// For a function that is monotone on `x`.
    fn ends(&self, x: Wide) -> Wide {
        self.at(x.lo, x.lo).hull(self.at(x.hi, x.hi)).with(x.flags)
    }

    /// For a function that is monotone in each argument.
    fn corners(&self, x: Wide, y: Wide) -> Wide {
        let side = |y| self.at(x.lo, y).hull(self.at(x.hi, y));
        if y.lo == y.hi { side(y.lo) } else { side(y.lo).hull(side(y.hi)) }
    }

    fn range(&self, x: Wide, y: Wide) -> Wide {
        let order = |order: f64| Wide::point(order);
        match self.0 {
            Sin | Cos | Tan | Sec | Csc | Cot => self.periodic(x),
            Atan | Sinh | Asinh | Cbrt | Round | Sign => self.ends(x),
            Asin | Acos | Atanh | Erfinv => self.ends(within(x, -1.0, 1.0)),
            Acosh => self.ends(within(x, 1.0, INF)),
            Log | Log2 | Log10 => self.ends(within(x, 0.0, INF)),
            Log1p => self.ends(within(x, -1.0, INF)),
            Ellipk | Ellipe => self.ends(within(x, -INF, 1.0)),
            Exp | Exp2 | Exp10 | Erfc => clamped(self.ends(x), 0.0, INF),
            Expm1 => clamped(self.ends(x), -1.0, INF),
            Sigmoid => clamped(self.ends(x), 0.0, 1.0),
            Tanh | Erf => clamped(self.ends(x), -1.0, 1.0),
            Cosh | Sech => clamped(self.ends(x.abs()), 0.0, INF),
            Csch | Coth if x.holds_zero() => Wide::entire(),
            Csch | Coth => self.ends(x),
            Hypot => {
                let (x, y) = (x.abs(), y.abs());
                clamped(self.at(x.lo, y.lo).hull(self.at(x.hi, y.hi)), 0.0, INF)
            }
            Atan2 if x.holds_zero() && y.lo <= 0.0 => self.around(-PI).hull(self.around(PI)),
            Atan2 => self.corners(x, y),
            Fmod => remainder(x, y),
            Modulo => modulo(x, y),
            Gamma | Lgamma => self.gamma(x),
            Polygamma if x.is_point() && (y.lo > 0.0 || x.lo == 0.0 && !meets_pole(y)) => {
                self.at(x.lo, y.lo).hull(self.at(x.lo, y.hi))
            }
            J0 | J1 => self.bessel(Jn, order((self.0 == J1).into()), x),
            Y0 | Y1 => self.bessel(Yn, order((self.0 == Y1).into()), x),
            Jn | Yn => self.bessel(self.0, x, y),
            Hash | Rehash => {
                Wide::between(0.0, 1.0).with(flag(x.is_unbounded() || y.is_unbounded(), MAY_BE_NAN))
            }
            _ => anything(),
        }
    }

    fn periodic(&self, x: Wide) -> Wide {
        let is_wave = matches!(self.0, Sin | Cos);
        let everything = if is_wave { Wide::between(-1.0, 1.0) } else { Wide::entire() };
        // Where the cosine is zero, or the sine.
        let pole = if matches!(self.0, Tan | Sec) { 0.5 } else { 0.0 };
        if x.is_unbounded() || !is_wave && half_turns(x, pole).is_some() {
            return everything.with(flag(x.is_unbounded(), MAY_BE_NAN));
        }
        let peak = if matches!(self.0, Sin | Csc) { 0.5 } else { 0.0 };
        let range = match half_turns(x, peak).filter(|_| !matches!(self.0, Tan | Cot)) {
            Some((first, last)) if first < last => everything,
            Some((turn, _)) => {
                self.ends(x).hull(self.around(if is_odd(turn) { -1.0 } else { 1.0 }))
            }
            None => self.ends(x),
        };
        clamped(range, everything.lo, everything.hi)
    }

    /// Between two poles, the size of gamma is convex.
    fn gamma(&self, x: Wide) -> Wide {
        if meets_pole(x) {
            return Wide::entire().with(flag(self.0 == Gamma && x.lo <= -1.0, MAY_BE_NAN));
        }
        let (ends, slope) = (self.ends(x), |x: f64| Polygamma.eval(0.0, x));
        match self.0 {
            _ if x.lo > 0.0 => {
                let least = GAMMA_TROUGH.clamp(x.lo, x.hi);
                ends.hull(self.at(least, least))
            }
            _ if slope(x.lo) > 0.0 || slope(x.hi) < 0.0 => ends,
            Gamma => ends.hull(Wide::point(0.0)),
            _ => Wide { lo: -INF, ..ends },
        }
    }

    /// The value in the middle, give or take the steepest slope. `hypot(J, Y)` bounds both kinds,
    /// falls with `x` and rises with the order, and a slope is a mean of the orders on each side.
    fn bessel(&self, kind: Kernel, order: Wide, x: Wide) -> Wide {
        let (n, x) = (order.lo, if kind == Yn { within(x, 0.0, INF) } else { x });
        let modulus = |n: f64| match kind {
            Jn => 1.0,
            _ => self.around(Hypot.eval(Jn.eval(n, x.lo), Yn.eval(n, x.lo))).hi,
        };
        if !order.is_point() || n.fract() != 0.0 || n.abs() >= 1e5 {
            let size = if kind == Jn { 1.0 } else { INF };
            return Wide::between(-size, size).with(MAY_BE_NAN);
        }
        let (size, middle) = (modulus(n.abs()), 0.5 * x.lo + 0.5 * x.hi);
        if x.is_unbounded() || size == INF {
            return Wide::between(-size, size).with(x.flags);
        }
        let slope = modulus(n.abs() + 1.0);
        let change = (x - Wide::point(middle)) * Wide::between(-slope, slope);
        // The kernels' errors are in ULP of the amplitude.
        let error = self.around(size.min(1.0)) - Wide::point(size.min(1.0));
        let range = Wide::point(kind.eval(n, middle)) + change.without(!0) + error;
        let range = self.around(range.lo).hull(self.around(range.hi));
        clamped(range, -size, size).with(x.flags)
    }
}

/// Whether `x` holds 0 or a negative whole number.
fn meets_pole(x: Wide) -> bool {
    x.lo.ceil() <= x.hi.min(0.0)
}

fn power<T: Real>(base: Range<T>, exponent: Range<T>) -> Range<T> {
    let (x, y) = (base.widen().without(!0), exponent.widen().without(!0));
    let (first, last) = (y.lo.ceil(), y.hi.floor());
    let is_whole = y.lo == y.hi && first == last;
    let mut range = Range::nan();
    let mut include =
        |part: Range<T>| range = if range.has(IS_NAN) { part } else { range.hull(part) };
    // An exponent that is whole only in double has become multiplications there.
    if let Power::Whole(whole) = Power::of((first == last).then_some(first)) {
        include(base.without(!0).power(whole));
    }
    // NaN^0 and 1^NaN are 1.
    if base.has(MAY_BE_NAN) || exponent.has(MAY_BE_NAN) {
        include(Range::between(1.0, 1.0));
    }
    let sizes = |x, y| {
        let range = Rule::<T>(Pow, PhantomData).corners(x, y);
        Range::<T>::outward(clamped(range, 0.0, INF))
    };
    // The double kernel is within 1 ULP, so it stays inside bounds that are rounded outward.
    if is_whole && first.abs() <= 1024.0 && T::PRECISION == Precision::Double {
        include(base.without(!0).power(first as i32));
    } else if x.is_point() && is_whole && is_exact_power(x, first) {
        include(Range::outward(x.power(first as i32)));
        include(Range::point(Pow.eval(base.lo, exponent.lo)));
    } else {
        if x.hi >= 0.0 {
            include(sizes(clamped(x, 0.0, INF).abs(), y));
        }
        if x.lo == -INF && !is_whole {
            include(sizes(Wide::point(INF), y));
        }
        let (has_odd, has_even) = (first < last || is_odd(first), first < last || !is_odd(first));
        if x.lo < 0.0 && first <= last {
            let size = sizes(clamped(x, -INF, 0.0).abs(), Wide::between(first, last));
            [(has_odd, -size), (has_even, size)]
                .iter()
                .filter(|it| it.0)
                .for_each(|it| include(it.1));
        } else if x.holds_zero() && first <= last && first < 0.0 && has_odd {
            include(Range::between(-INF, -INF));
        }
    }
    range.with(flag(x.lo < 0.0 && !is_whole, MAY_BE_NAN))
}

fn is_exact_power(x: Wide, whole: f64) -> bool {
    whole.abs() <= 1024.0 && x.power(whole as i32).is_point()
}

fn remainder(x: Wide, y: Wide) -> Wide {
    let divisor = y.abs();
    let of_positive = |x: Wide| {
        let (lo, hi) = (Fmod.eval(x.lo, divisor.lo), Fmod.eval(x.hi, divisor.lo));
        let width = (Wide::point(x.hi) - Wide::point(x.lo)).hi;
        match () {
            () if x.hi < divisor.lo => x,
            () if divisor.is_point() && width < divisor.lo && lo <= hi => Wide::between(lo, hi),
            () => Wide::between(0.0, x.hi.min(divisor.hi)),
        }
    };
    let range = match (x.lo < 0.0, x.hi > 0.0) {
        (false, _) => of_positive(x),
        (true, false) => -of_positive(-x),
        (true, true) => of_positive(clamped(x, 0.0, INF)).hull(-of_positive(clamped(-x, 0.0, INF))),
    };
    range.with(flag(x.is_unbounded() || y.holds_zero(), MAY_BE_NAN))
}

fn modulo(x: Wide, y: Wide) -> Wide {
    let by_positive = |x: Wide, y: Wide| {
        let remainder = remainder(x, y);
        let wrapped = clamped(clamped(remainder, -INF, 0.0) + y, 0.0, y.hi);
        match (remainder.lo < 0.0, remainder.hi >= 0.0) {
            (false, _) => remainder,
            (true, false) => wrapped,
            (true, true) => wrapped.hull(clamped(remainder, 0.0, INF)),
        }
    };
    match () {
        () if y.lo > 0.0 => by_positive(x, y),
        () if y.hi < 0.0 => -by_positive(-x, -y),
        () => y.with(MAY_BE_NAN),
    }
}
