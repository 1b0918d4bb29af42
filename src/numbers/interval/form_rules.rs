//! The range of each form.
//!
//! A rule finds the range of the true function, and widens it by more than the rounding errors of
//! the formula and of the rule itself. Where it cannot tell, it gives everything, or NaN bounds.

use std::f64::consts::{FRAC_PI_4, SQRT_2, TAU};

use super::functions::enclose;
use super::range::INF;
use super::rounding::{Rounding, Wide, size, spanning};
use crate::graph::builtins::noise;
use crate::math::Kernel::{self, *};

/// For a function that is monotone in each argument.
#[inline(always)]
fn corners([a, b, c]: [Wide; 3], function: impl Fn(f64, f64, f64) -> f64) -> Wide {
    let mut values = [0.0; 8];
    for (at, value) in values.iter_mut().enumerate() {
        let end = |x: Wide, bit: usize| if at & bit == 0 { x.lo } else { x.hi };
        *value = function(end(a, 1), end(b, 2), end(c, 4));
    }
    spanning(values)
}

fn of(kernel: Kernel, x: f64) -> f64 {
    kernel.eval(x, x)
}

/// `x` less a multiple of `period`, which leaves from `share - 1` to `share` of the period.
fn remainder(x: Wide, period: Wide, share: f64, rounding: Rounding) -> Wide {
    let ends = [period.lo, period.hi].map(|end| [end * (share - 1.0), end * share]);
    let range = rounding.widen(spanning(ends.into_iter().flatten()), 4.0, size(x) + size(period));
    if size(x) < rounding.huge * period.abs().lo { range } else { Wide::entire() }
}

pub(super) fn past_multiple([x, period, _]: [Wide; 3], rounding: Rounding) -> Wide {
    remainder(x, period, 1.0, rounding)
}

pub(super) fn from_multiple([x, period, _]: [Wide; 3], rounding: Rounding) -> Wide {
    remainder(x, period, 0.5, rounding)
}

pub(super) fn cosine_in_plane([x, y, _]: [Wide; 3], rounding: Rounding) -> Wide {
    cosine_in_space([x, y, Wide::point(0.0)], rounding)
}

/// `x/norm([x, y, z])`, unless the sum of the squares may underflow or overflow.
pub(super) fn cosine_in_space(point: [Wide; 3], rounding: Rounding) -> Wide {
    let [x, y, z] = point.map(Wide::abs);
    let square = |x: f64, y: f64, z: f64| x * x + y * y + z * z;
    if square(x.lo, y.lo, z.lo) < rounding.tiny || square(x.hi, y.hi, z.hi) > rounding.huge {
        return Wide::entire();
    }
    let range = corners([point[0], y, z], |x, y, z| x / square(x, y, z).sqrt());
    rounding.widen(range, 8.0, size(range))
}

pub(super) fn lerp([a, b, t]: [Wide; 3], rounding: Rounding) -> Wide {
    let range = corners([a, b, t], |a, b, t| (1.0 - t) * a + t * b);
    rounding.widen(range, 4.0, size(a) + size(t) * (size(a) + size(b)))
}

pub(super) fn smoothstep([lo, hi, x]: [Wide; 3], rounding: Rounding) -> Wide {
    if hi.lo <= lo.hi && lo.lo <= hi.hi || size(lo) + size(hi) + size(x) > rounding.huge {
        return Wide::between(0.0, 1.0 + 4.0 * rounding.epsilon);
    }
    let t = corners([lo, hi, x], |lo, hi, x| (x - lo) / (hi - lo));
    let range = spanning([t.lo, t.hi].map(|t| t.clamp(0.0, 1.0)).map(|t| t * t * (3.0 - 2.0 * t)));
    rounding.widen(range, 16.0, range.hi)
}

pub(super) fn sinc([x, ..]: [Wide; 3], rounding: Rounding) -> Wide {
    // It falls to its least value just past `TROUGH`, and never rises above `SECOND_PEAK` again.
    const TROUGH: f64 = 4.4934;
    const LEAST: f64 = -0.21724;
    const SECOND_PEAK: f64 = 0.12838;
    let at = |x: f64| if x == 0.0 { 1.0 } else { of(Sin, x) / x };
    let x = x.abs();
    let range = match x.hi < TROUGH {
        true => spanning([at(x.lo), at(x.hi)]),
        false => spanning([at(x.lo.min(TROUGH)), LEAST, SECOND_PEAK]),
    };
    rounding.widen(range, 8.0, size(range))
}

/// It rises.
pub(super) fn ellipd([m, ..]: [Wide; 3], rounding: Rounding) -> Wide {
    let at = |m: f64, side: f64| match m {
        f64::NEG_INFINITY => 0.0,
        1.0.. => [0.0, INF][usize::from(side > 0.0)],
        -1e-5..1e-5 => FRAC_PI_4 * (1.0 + 0.375 * m) + side * m * m,
        _ => {
            let (first, second) = (of(Ellipk, m), of(Ellipe, m));
            (first - second) / m + side * 16.0 * f64::EPSILON * (first + second) / m.abs()
        }
    };
    let slack = 32.0 * rounding.epsilon;
    Wide::between(at(m.lo, -1.0) * (1.0 - slack), at(m.hi, 1.0) * (1.0 + slack))
}

pub(super) fn noise<const N: usize>(point: [Wide; 3], rounding: Rounding) -> Wide {
    let [lo, hi] = noise::range::<N>(std::array::from_fn(|axis| [point[axis].lo, point[axis].hi]));
    // No two neighbours can both have the steepest slopes, so rounding never reaches 1.
    let range = rounding.widen(Wide::between(lo, hi), 128.0, 1.0);
    Wide::between(range.lo.max(-1.0), range.hi.min(1.0))
}

/// A wave of period 1 that is monotone between its `peak` and its trough, half a period later.
fn wave(t: Wide, peak: f64, at: impl Fn(f64) -> f64, rounding: Rounding) -> Wide {
    let start = t.lo - t.lo.round_ties_even();
    let end = start + (t.hi - t.lo);
    let is_short = end - start < 1.0;
    if !is_short {
        return Wide::between(-1.0, 1.0);
    }
    let extremes = [(peak, 1.0), (peak + 0.5, -1.0)].into_iter();
    let passed = extremes.filter(|(phase, _)| (start - phase).ceil() + phase <= end);
    let ends = [start, end].map(|phase| at(phase - phase.round_ties_even()));
    rounding.widen(spanning(passed.map(|(_, value)| value).chain(ends)), 32.0, 1.0)
}

pub(super) fn sine_wave([t, ..]: [Wide; 3], rounding: Rounding) -> Wide {
    wave(t, 0.25, |phase| of(Sin, TAU * phase), rounding)
}

pub(super) fn cosine_wave([t, ..]: [Wide; 3], rounding: Rounding) -> Wide {
    wave(t, 0.0, |phase| of(Cos, TAU * phase), rounding)
}

pub(super) fn triangle_wave([t, ..]: [Wide; 3], rounding: Rounding) -> Wide {
    wave(t, 0.25, |phase| (4.0 * phase.abs().min(0.5 - phase.abs())).copysign(phase), rounding)
}

pub(super) fn sawtooth_wave([t, ..]: [Wide; 3], rounding: Rounding) -> Wide {
    let middle = t.lo.round();
    let range = Wide::between(2.0 * (t.lo - middle), 2.0 * (t.hi - middle));
    if size(range) < 1.0 { rounding.widen(range, 4.0, 1.0) } else { Wide::between(-1.0, 1.0) }
}

/// The standard normal quantile, which rises.
pub(super) fn probit([p, ..]: [Wide; 3], rounding: Rounding) -> Wide {
    // The formula loses its accuracy where the density is about to underflow.
    let least = 1e4 * rounding.tiny;
    let at = |p: f64| {
        let tail = p.min(1.0 - p);
        let newton = |z: f64, _| {
            let beyond = 0.5 * of(Erfc, z / SQRT_2);
            z + of(Log, beyond / tail) * beyond * TAU.sqrt() * of(Exp, 0.5 * z * z)
        };
        match tail {
            0.1.. => SQRT_2 * of(Erfinv, 2.0 * p - 1.0),
            _ => (0..6).fold((-2.0 * of(Log, tail)).sqrt(), newton).copysign(p - 0.5),
        }
    };
    let end = |p: f64, side: f64| match p {
        _ if p < least || p >= 1.0 => side * INF,
        _ => at(p) + side * 64.0 * rounding.epsilon * (1.0 + at(p).abs()),
    };
    Wide::between(end(p.lo.min(1.0_f64.next_down()), -1.0), end(p.hi.max(least), 1.0))
}

fn exp(x: Wide) -> Wide {
    enclose(Exp, x, x)
}

/// An upper bound of a density that is an exponential, whose exponent's errors are ULP of up to 745.
fn density_below(peak: f64, rounding: Rounding) -> Wide {
    rounding.widen(Wide::between(0.0, peak), 16384.0, peak)
}

/// As a function of `log(x)`, it is a bell around `mu - sigma^2`.
pub(super) fn lognormal_pdf([x, mu, sigma]: [Wide; 3], rounding: Rounding) -> Wide {
    if x.lo < 0.0 || sigma.lo < 1e-6 || sigma.hi > 4.0 || size(mu) > 40.0 {
        return Wide::entire();
    }
    let (half, variance) = (Wide::point(0.5), sigma.square());
    let peak = exp(half * variance - mu).hi / (sigma.lo * TAU.sqrt());
    let offset = rounding.widen(enclose(Log, x, x) - mu + variance, 8.0, 256.0);
    // That small share covers the bell's errors as it underflows.
    let share = exp(-half * offset.square() / variance).hi + 1e-12;
    density_below(peak * share, rounding)
}

/// For `w = u^k` it is `k*w^(1 - 1/k)*exp(-w)`, which has its peak where `w` is that exponent.
pub(super) fn weibull_pdf([u, k, _]: [Wide; 3], rounding: Rounding) -> Wide {
    if u.lo < 0.0 || k.lo < 1.0 || k.hi > 100.0 {
        return Wide::entire();
    }
    let w = enclose(Pow, u, k);
    let at = |k: f64| {
        let exponent = 1.0 - 1.0 / k;
        let w = exponent.clamp(w.lo, w.hi.max(rounding.tiny));
        Pow.eval(w, exponent) * of(Exp, -w)
    };
    density_below(k.hi * (spanning([at(k.lo), at(k.hi)]).hi + 1e4 * rounding.tiny), rounding)
}
