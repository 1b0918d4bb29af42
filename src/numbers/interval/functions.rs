//! The ranges of the math kernels.
//!
//! Each rule finds where in the box the true function is least and greatest, and takes the double
//! kernel's values there. It widens them by twice the kernel's bound: once to reach the true value,
//! and once more for what an engine computes nearby.

use std::f64::consts::{FRAC_1_PI, PI};
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use super::range::{FAILURE, INF, IS_NAN, MAY_BE_NAN, Range, flag};
use super::rounding::Wide;
use crate::graph::builtins::{Enclosure::*, Exact::*, KernelFacts, Parity, Poles, facts_of};
use crate::math::Kernel::{self, *};
use crate::math::{Lanes, Precision, Real};
use crate::passes::power::Power;

/// Where gamma is least on the positive axis.
const GAMMA_TROUGH: f64 = 1.461_632_144_968_362_2;

/// The range of `kernel`. One of one argument takes it twice.
pub(super) fn enclose<T: Real>(kernel: Kernel, x: Range<T>, y: Range<T>) -> Range<T> {
    let (flags, rule) = (x.flags | y.flags, KernelRange::<T>::of(kernel));
    let (facts, wide_x, wide_y) = (rule.facts, x.widen().without(!0), y.widen().without(!0));
    let range = match facts.interval {
        _ if x.is_point() && y.is_point() && is_exact(facts, wide_x.lo, wide_y.lo) => {
            let value = Wide::point(kernel.eval(wide_x.lo, wide_y.lo));
            value.hull(Wide::point(kernel.eval(x.lo, y.lo).widen()))
        }
        Anywhere => {
            let may_be_nan = within(wide_x, &facts.domain).flags != 0 || wide_y.is_unbounded();
            Wide::between(*facts.values.start(), *facts.values.end())
                .with(flag(may_be_nan, MAY_BE_NAN))
        }
        Monotone(_) if has_inner_pole(facts) && x.holds_zero() => Wide::entire(),
        Monotone(_) => {
            let x = if facts.parity == Parity::Even { wide_x.abs() } else { wide_x };
            // The engines take the domain to start at the number of theirs that is nearest.
            let (start, end) = (*facts.domain.start(), *facts.domain.end());
            let x = clamped(within(x, &(T::narrow(start).widen()..=end)), start, end);
            rule.among_values(rule.ends(x))
        }
        TwoSided(gap) => rule.among_values(rule.two_sided(wide_x, gap)),
        SoftMaximum => rule.soft_maximum(wide_x, wide_y),
        Sine(peak) => rule.periodic(wide_x, Some(peak), None),
        Tangent(pole) => rule.periodic(wide_x, None, Some(pole)),
        Secant(pole) => rule.periodic(wide_x, Some(0.5 - pole), Some(pole)),
        Bessel(kind, Some(order)) => rule.bessel(kind, Wide::point(order), wide_x),
        Bessel(kind, None) => rule.bessel(kind, wide_x, wide_y),
        Quadrants if x.holds_zero() && wide_y.lo <= 0.0 => rule.around(-PI).hull(rule.around(PI)),
        Quadrants => rule.corners(wide_x, wide_y),
        Hypotenuse => {
            let (x, y) = (wide_x.abs(), wide_y.abs());
            clamped(rule.at(x.lo, y.lo).hull(rule.at(x.hi, y.hi)), 0.0, INF)
        }
        RealPower => return power(x, y).with(flags & (FAILURE | MAY_BE_NAN)),
        Remainder => remainder(wide_x, wide_y),
        FlooredRemainder => modulo(wide_x, wide_y),
        Factorial => rule.gamma(wide_x),
        GammaDerivative => rule.polygamma(wide_x, wide_y),
        Bitwise => bitwise(kernel, wide_x, wide_y),
        SignTransfer => {
            let (size, is_known) = (x.abs(), !y.has(MAY_BE_NAN) && !y.holds_zero());
            let signed = if wide_y.lo > 0.0 { size } else { -size };
            return if is_known { signed } else { size.hull(-size) }.with(flags & FAILURE);
        }
    };
    // The hypotenuse of NaN and infinity is infinite.
    Range::outward(range).with(if facts.interval == Hypotenuse { flags & !IS_NAN } else { flags })
}

fn has_inner_pole(facts: &KernelFacts) -> bool {
    facts.poles == Poles::AtZero && *facts.domain.start() < 0.0
}

/// Whether the double kernel is known to give the true value.
fn is_exact(facts: &KernelFacts, x: f64, y: f64) -> bool {
    let value = || Wide::point(facts.kernel.eval(x, y));
    let equals = |a: Wide, b: Wide| a.is_point() && b.is_point() && a.lo == b.lo;
    let power = |base: f64, exponent: Wide| match exponent.lo.fract() == 0.0 {
        true => Wide::point(base).power(exponent.lo as i32),
        false => Wide::nan(),
    };
    let point = Wide::point(x);
    match facts.interval {
        Anywhere => facts.ulp == 0.0,
        Monotone(At(at)) => x == at,
        Monotone(Powers(base)) => equals(power(base, point), value()),
        Monotone(Logs(base)) => equals(power(base, value()), point),
        Monotone(Cubes) => equals(value().power(3), point),
        Secant(0.5) | Bessel(Jn, Some(_)) => x == 0.0,
        Hypotenuse => equals(value().square(), point.square() + Wide::point(y).square()),
        Factorial if facts.kernel == Gamma => x.fract() == 0.0 && (1.0..=23.0).contains(&x),
        Factorial => x == 1.0 || x == 2.0,
        _ => false,
    }
}

/// Whether the value at `x` is known to be exact, and no engine crosses it nearby.
fn is_anchor(facts: &KernelFacts, x: f64, y: f64) -> bool {
    match facts.interval {
        Monotone(Everywhere) => true,
        Monotone(Anchor(at)) => x == at,
        Monotone(Powers(_) | Cubes) | Sine(_) | Tangent(_) => x == 0.0,
        Monotone(Logs(_)) => x == 1.0,
        TwoSided(_) => facts.kernel == Asec && x == 1.0,
        Quadrants => x == 0.0 && y > 0.0,
        _ => false,
    }
}

/// The part of `x` in `domain`, flagged if some or all of it lies outside.
fn within(x: Wide, domain: &RangeInclusive<f64>) -> Wide {
    let (lo, hi) = (*domain.start(), *domain.end());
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

/// A kernel as the engines compute it in `T`.
struct KernelRange<T> {
    facts: &'static KernelFacts,
    /// The bound on its error.
    ulp: f64,
    precision: PhantomData<T>,
}

impl<T: Real> KernelRange<T> {
    fn of(kernel: Kernel) -> Self {
        let facts = facts_of(kernel);
        let least = if T::PRECISION == Precision::Double { 0.0 } else { 2.0 };
        Self { facts, ulp: facts.ulp.max(least), precision: PhantomData }
    }

    /// `value`, give or take twice the bound.
    fn around(&self, value: f64) -> Wide {
        let is_double = T::PRECISION == Precision::Double;
        let epsilon = if is_double { f64::EPSILON } else { f32::EPSILON.into() };
        let finite = value.clamp(f64::MIN, f64::MAX);
        let slack = 2.0 * self.ulp * (finite.abs() * epsilon).max(T::with_bits(1).widen());
        if value.is_nan() { anything() } else { Wide::between(finite - slack, finite + slack) }
    }

    fn at(&self, x: f64, y: f64) -> Wide {
        let value = self.facts.kernel.eval(x, y);
        if is_anchor(self.facts, x, y) { Wide::point(value) } else { self.around(value) }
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

    fn among_values(&self, range: Wide) -> Wide {
        clamped(range, *self.facts.values.start(), *self.facts.values.end())
    }

    /// A zero at an end of `x` may have either sign, and so lies on both sides.
    fn two_sided(&self, x: Wide, gap: f64) -> Wide {
        let side = |sign: f64, near: f64, far: f64| {
            let at = |size: f64| self.at(sign * if size > gap { size } else { gap }, 0.0);
            (far >= gap).then(|| at(near).hull(at(far)))
        };
        let sides = [side(1.0, x.lo, x.hi), side(-1.0, -x.hi, -x.lo)].into_iter().flatten();
        let meets_gap = gap > 0.0 && x.lo < gap && x.hi > -gap;
        sides.reduce(Wide::hull).unwrap_or(Wide::nan()).with(flag(meets_gap, MAY_BE_NAN))
    }

    /// It rises with each argument, and is never below the larger. Where that is just under 0, the
    /// error is in ULP of that argument.
    fn soft_maximum(&self, x: Wide, y: Wide) -> Wide {
        let at = |x: f64, y: f64| {
            let size = -x.max(y).clamp(-2.0, 0.0);
            let slack = self.around(size).hi - size;
            self.at(x, y) + Wide::between(-slack, slack)
        };
        clamped(at(x.lo, y.lo).hull(at(x.hi, y.hi)).without(!0), x.lo.max(y.lo), INF)
    }

    fn polygamma(self, n: Wide, x: Wide) -> Wide {
        // Its terms are powers of rounded sums, with exponents up to 171.
        let rule =
            Self { ulp: if T::PRECISION == Precision::Double { 256.0 } else { 2.0 }, ..self };
        let is_monotone = n.is_point() && (x.lo > 0.0 || n.lo == 0.0 && !meets_pole(x));
        if is_monotone { rule.at(n.lo, x.lo).hull(rule.at(n.lo, x.hi)) } else { anything() }
    }

    /// A peak of size 1 and a pole come every half turn, from the given ones.
    fn periodic(&self, x: Wide, peak: Option<f64>, pole: Option<f64>) -> Wide {
        let everything = Wide::between(*self.facts.values.start(), *self.facts.values.end());
        if x.is_unbounded() || pole.and_then(|pole| half_turns(x, pole)).is_some() {
            return everything.with(flag(x.is_unbounded(), MAY_BE_NAN));
        }
        let range = match peak.and_then(|peak| half_turns(x, peak)) {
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
        let logarithm = Self::of(Lgamma);
        // By reflection, its size at a negative `x` is at least pi/gamma(1 - x).
        let far = (1.0 - x.lo).max(2.0).next_up();
        let floor = || 1.0 - logarithm.at(far, far).hi;
        if meets_pole(x) {
            return match self.facts.kernel {
                Gamma => Wide::entire().with(flag(x.lo <= -1.0, MAY_BE_NAN)),
                _ => Wide::between(logarithm.around(floor().min(-0.125)).lo, INF),
            };
        }
        let (ends, slope) = (self.ends(x), |x: f64| Polygamma.eval(0.0, x));
        match self.facts.kernel {
            _ if x.lo > 0.0 => {
                let least = GAMMA_TROUGH.clamp(x.lo, x.hi);
                ends.hull(self.at(least, least))
            }
            _ if slope(x.lo) > 0.0 || slope(x.hi) < 0.0 => ends,
            // Its logarithm is convex too, so it stays above a tangent.
            _ => {
                let [left, right] = [x.lo, x.hi].map(|end| {
                    let fall = 2.0 * (slope(end).abs() + 1e-9) * (x.hi - x.lo);
                    logarithm.at(end, end).lo - fall
                });
                let least = logarithm.around(left.max(right).max(floor()));
                match self.facts.kernel {
                    Gamma => ends.hull(self.around(Exp.eval(least.lo, 0.0).copysign(ends.hi))),
                    _ => ends.hull(least),
                }
            }
        }
    }

    /// The values at the ends, give or take the greatest curvature. `hypot(J, Y)` bounds both kinds,
    /// falls with `x` and rises with the order, and a slope is a mean of the orders on each side.
    fn bessel(&self, kind: Kernel, order: Wide, x: Wide) -> Wide {
        let (n, x) = (order.lo, if kind == Yn { within(x, &(0.0..=INF)) } else { x });
        let whole = if kind == Jn { 1.0 } else { INF };
        if !order.is_point() || n.fract() != 0.0 || n.abs() >= 1e5 {
            return Wide::between(-whole, whole).with(MAY_BE_NAN);
        }
        let Wide { lo: nearest, hi: furthest, .. } = x.abs();
        let modulus = |n: f64| {
            let modulus = Hypot.eval(Jn.eval(n, nearest), Yn.eval(n, nearest));
            self.around(modulus).hi.min(whole)
        };
        let size = modulus(n.abs());
        let ends = self.around(kind.eval(n, x.lo)).hull(self.around(kind.eval(n, x.hi)));
        // Both kinds are monotone from 0 to past the order, Y by more than 2.
        let is_monotone = furthest <= n.abs() + if kind == Yn { 2.0 } else { 0.0 };
        let (range, bulge) = match is_monotone {
            true if kind == Jn && x.holds_zero() => (ends.hull(Wide::point(Jn.eval(n, 0.0))), 0.0),
            true => (ends, 0.0),
            false => (ends, 0.13 * (x.hi - x.lo).powi(2) * modulus(n.abs() + 2.0)),
        };
        // Past the order, the kernels' errors are in ULP of the amplitude.
        let amplitude = if furthest > n.abs() { size.min(1.0) } else { 0.0 };
        let slack = bulge + 2.0 * (self.around(amplitude).hi - amplitude);
        let range = if slack < INF { range + Wide::between(-slack, slack) } else { Wide::entire() };
        clamped(range.without(!0), -size, size).with(x.flags)
    }
}

/// The bits above the highest that varies in either operand are known.
fn bitwise(kernel: Kernel, x: Wide, y: Wide) -> Wide {
    const LIMIT: f64 = (1_u64 << 53) as f64;
    // Runs of whole numbers with one sign; if there are only a few numbers, each by itself.
    let runs = |x: Wide| {
        let (first, last) = (x.lo.max(-LIMIT).ceil() as i64, x.hi.min(LIMIT).floor() as i64);
        let runs = match last.saturating_sub(first) {
            0..4 => [0, 1, 2, 3].map(|at| (first + at, last.min(first + at))),
            _ => [(first, last.min(-1)), (first.max(0), last), (1, 0), (1, 0)],
        };
        runs.into_iter().filter(|run| run.0 <= run.1)
    };
    let pairs = runs(x).flat_map(|a| runs(y).map(move |b| (a, b)));
    let ranges = pairs.map(|(a, b)| {
        let varying = i64::MAX >> (((a.0 ^ a.1) | (b.0 ^ b.1)).leading_zeros() - 1);
        let known = kernel.eval(a.0 as f64, b.0 as f64);
        // A result past 2^53 was rounded.
        if known.abs() >= LIMIT {
            return Wide::between(-2.0 * LIMIT, 2.0 * LIMIT);
        }
        let (lo, hi) = (known as i64 & !varying, known as i64 | varying);
        let masks = [a, b].into_iter().filter(|run| kernel == Bitand && run.0 >= 0);
        Wide::between(lo as f64, masks.fold(hi, |hi, run| hi.min(run.1)) as f64)
    });
    let range = ranges.reduce(Wide::hull).unwrap_or(Wide::nan());
    range.with(flag(!x.is_point() || !y.is_point(), MAY_BE_NAN))
}

/// Whether `x` holds 0 or a negative whole number.
fn meets_pole(x: Wide) -> bool {
    x.lo.ceil() <= x.hi.min(0.0)
}

fn power<T: Real>(base: Range<T>, exponent: Range<T>) -> Range<T> {
    let (x, y) = (base.widen().without(!0), exponent.widen().without(!0));
    let (first, last) = (y.lo.ceil(), y.hi.floor());
    let is_whole = y.lo == y.hi && first == last;
    let is_small = is_whole && first.abs() <= 1024.0;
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
        let range = KernelRange::<T>::of(Pow).corners(x, y);
        Range::<T>::outward(clamped(range, 0.0, INF))
    };
    // The double kernel is within 1 ULP, so it stays inside bounds that are rounded outward.
    if is_small && T::PRECISION == Precision::Double {
        include(base.without(!0).power(first as i32));
    } else if x.is_point() && is_small && x.power(first as i32).is_point() {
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
            let signed = [has_odd.then_some(-size), has_even.then_some(size)];
            signed.into_iter().flatten().for_each(include);
        } else if x.holds_zero() && first <= last && first < 0.0 && has_odd {
            include(Range::between(-INF, -INF));
        }
    }
    range.with(flag(x.lo < 0.0 && !is_whole, MAY_BE_NAN))
}

fn remainder(x: Wide, y: Wide) -> Wide {
    let divisor = y.abs();
    let of_positive = |x: Wide| {
        // While the whole quotient stays the same, it rises with `x` and falls with the divisor.
        let (lo, hi) = (Fmod.eval(x.lo, divisor.hi), Fmod.eval(x.hi, divisor.lo));
        let width = (Wide::point(x.hi) - Wide::point(x.lo)).hi;
        let is_one_turn = match divisor.is_point() {
            true => width < divisor.lo,
            false => (x / divisor).map(Lanes::floor).is_point(),
        };
        match () {
            () if x.hi < divisor.lo => x,
            () if is_one_turn && lo <= hi => Wide::between(lo, hi),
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
