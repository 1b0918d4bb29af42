//! Each function that rounds, with its exact value by MPFR.

use std::f64::consts::{E, FRAC_2_PI, FRAC_PI_4, LN_2, LOG10_2};

use rug::float::{Constant, Special};
use rug::ops::Pow;
use rug::{Assign, Float};

use super::format::Format;

const PRECISION: u32 = 128;

#[derive(Clone, Copy)]
pub struct Function {
    /// A formula in `x` and `y`.
    pub call: &'static str,
    exact: fn(Float, Float) -> Float,
    /// Ordinary arguments are up to this large.
    pub reach: f64,
    /// The kernel changes its course at multiples of this.
    pub period: f64,
    /// The same function in C, where that is not `call`.
    pub in_c: Option<&'static str>,
    /// Whether C's is good enough to pick the points that are worth MPFR's time.
    pub is_screened: bool,
    /// Zeros at which the kernel's terms cancel, and places where it changes its method.
    pub hard: &'static [f64],
}

const fn function(call: &'static str, exact: fn(Float, Float) -> Float) -> Function {
    let (reach, period) = (16.0, 0.25);
    Function { call, exact, reach, period, in_c: None, is_screened: true, hard: &[] }
}

const fn special(call: &'static str, exact: fn(Float, Float) -> Float) -> Function {
    Function { is_screened: false, reach: 200.0, ..function(call, exact) }
}

impl Function {
    const fn over(self, reach: f64, period: f64) -> Self {
        Self { reach, period, ..self }
    }

    const fn hard_near(self, hard: &'static [f64]) -> Self {
        Self { hard, ..self }
    }

    const fn angular(self) -> Self {
        self.over(2e12, FRAC_PI_4)
    }

    const fn exponential(self) -> Self {
        self.over(760.0, LN_2 / 4.0)
    }

    const fn in_c(self, text: &'static str) -> Self {
        Self { in_c: Some(text), ..self }
    }

    pub fn name(&self) -> &'static str {
        self.call.split('(').next().unwrap()
    }

    pub fn is_binary(&self) -> bool {
        self.call.contains(',')
    }

    pub fn has_order(&self) -> bool {
        matches!(self.name(), "jn" | "yn")
    }

    /// The error in ULP that every result must stay under.
    pub fn bound(&self, format: Format, fast: bool) -> f64 {
        // A unit test holds this column of the manual to the table of built-ins.
        let stated: f64 = super::rows_for(self.name()).next().unwrap()[6].parse().unwrap();
        let double = match stated {
            0.0 => 1e-9,
            0.5 => 0.501,
            _ => stated,
        };
        let float = if double < 4.0 { 2.0 } else { 4.0 };
        format.pick(double, float).max(if fast { 4.0 } else { 0.0 })
    }

    pub fn exact(&self, x: f64, y: f64) -> Float {
        (self.exact)(number(x), number(y))
    }

    pub fn error(&self, format: Format, (x, y): (f64, f64), got: f64) -> f64 {
        // Where `jn` and `yn` oscillate, their error is relative to the amplitude.
        let oscillates = self.has_order() && x.abs() > 1.0 && y.abs() > x.abs();
        let floor = if oscillates { (FRAC_2_PI / y.abs()).sqrt() } else { 0.0 };
        // Where `logaddexp` cancels, its error is relative to the larger argument.
        let cancels = self.name() == "logaddexp" && (-2.0..0.0).contains(&x.max(y));
        let floor = if cancels { -x.max(y) } else { floor };
        let exact = self.exact(x, y);
        // `cube` is `x*x*x`, whose first rounding can carry a result past the largest number.
        if self.name() == "cube" {
            format.error_of_product(got, &exact)
        } else {
            format.error(got, &exact, floor)
        }
    }
}

fn number<T>(value: T) -> Float
where
    Float: Assign<T>,
{
    Float::with_val(PRECISION, value)
}

fn erfinv(y: Float) -> Float {
    let rest = 1.0_f64 - y.clone().abs();
    if y.is_zero() || !rest.is_normal() || rest < 0 {
        return y.atanh();
    }
    // Newton's method climbs to the root from below, since `erf` is concave there.
    let mut x = number(0);
    loop {
        let slope = (-x.clone().square()).exp() * 2 / number(Constant::Pi).sqrt();
        let step: Float = (y.clone() - x.clone().erf()) / slope;
        x += &step;
        if (step / &x).abs() < 1e-20 {
            return x;
        }
    }
}

fn ellipk(m: Float) -> Float {
    Float::with_val(m.prec(), Constant::Pi) / 2 / (1.0_f64 - m).sqrt().agm(&number(1))
}

/// `E = (1 - m)*(K + 2*m*K')`, with the derivative as a difference at a far higher precision.
fn ellipe(mut m: Float) -> Float {
    if m == 1 || m == f64::NEG_INFINITY {
        return if m == 1 { m } else { -m };
    }
    m.set_prec(600);
    let change: Float = Float::with_val(600, 1) >> 250;
    let moved = ellipk(m.clone() * (1.0 - change.clone()));
    let slope: Float = (ellipk(m.clone()) - moved) / change;
    (ellipk(m.clone()) + slope * 2) * (1.0 - m)
}

fn ellipd(mut m: Float) -> Float {
    if m.is_infinite() || m.clone().abs() < 1e-30 {
        return ellipk(m) / 2;
    }
    m.set_prec(600);
    (ellipk(m.clone()) - ellipe(m.clone())) / m
}

/// Its rounding must not show next to 1, where the inverse functions are steep.
fn reciprocal(mut x: Float) -> Float {
    x.set_prec(2 * PRECISION);
    x.recip()
}

fn exprel(x: Float) -> Float {
    match x.to_f64() {
        0.0 => number(1),
        1e4.. => number(Special::Infinity),
        _ => x.clone().exp_m1() / x,
    }
}

fn logaddexp(x: Float, y: Float) -> Float {
    let fall = if x == y { number(0) } else { -(x.clone() - &y).abs() };
    x.max(&y) + fall.exp().ln_1p()
}

/// The sum of the terms from 1 on that `ratio` leads to, up to the first that does not count.
fn series(ratio: impl Fn(i32) -> Float) -> Float {
    let (mut sum, mut term) = (number(1), number(1));
    for k in 1.. {
        term *= ratio(k);
        sum += &term;
        if term.clone().abs() < sum.clone().abs() >> 100 {
            break;
        }
    }
    sum
}

fn erfcx(x: Float) -> Float {
    if x > 20 {
        let step = (x.clone().square() * -2_i32).recip();
        return series(|k| step.clone() * (2 * k - 1)) / x / number(Constant::Pi).sqrt();
    }
    x.clone().square().exp() * x.erfc()
}

/// Newton's method comes down to the root from above, since `w*e^w` is convex there.
fn lambertw(x: Float) -> Float {
    let edge = -number(-1).exp();
    if x == edge.to_f64() || x == edge.to_f32() {
        return number(-1);
    }
    if !x.is_normal() || x < edge {
        return x.sqrt();
    }
    let mut w = x.clone().ln_1p();
    w -= if w > 2 { w.clone().ln() - 1 } else { number(0) };
    loop {
        let step: Float = (x.clone() * (-w.clone()).exp() - &w) / (w.clone() + 1);
        w += &step;
        if (step / &w).abs() < 1e-22 {
            return w;
        }
    }
}

fn bessel_i(x: Float, order: i32) -> Float {
    if x.is_nan() || x.clone().abs() > 800 {
        return x.pow(2 - order) * f64::INFINITY;
    }
    let quarter: Float = x.clone().square() / 4;
    series(|k| quarter.clone() / (k * (k + order))) * (x / 2_i32).pow(order)
}

/// The asymptotic series from 40 on. Below that, the power series cancels by up to 116 bits.
fn bessel_k(mut x: Float, order: i32) -> Float {
    if x > 40 {
        let ratio = |k: i32| number(4 * order - (2 * k - 1).pow(2)) / (8 * k) / &x;
        return series(ratio) * (number(Constant::Pi) / 2_i32 / &x).sqrt() * (-x).exp();
    }
    if !x.is_normal() || x < 0 {
        return -x.ln();
    }
    x.set_prec(2 * PRECISION);
    let (half, mut sum) = (x.clone() / 2_i32, x.clone().recip() * order);
    let mut term = half.clone().pow(order) * (1 - 2 * order);
    let euler = Float::with_val(x.prec(), Constant::Euler);
    let mut weight = -euler - half.clone().ln() + f64::from(order) / 2.0;
    for k in 1..12 + 3 * x.to_f64() as i32 {
        sum += term.clone() * &weight;
        term = term * &half * &half / (k * (k + order));
        weight += Float::with_val(x.prec(), 2 * k + order) / (2 * k * (k + order));
    }
    sum
}

fn modulo(x: Float, y: Float) -> Float {
    let remainder = x % &y;
    let wraps = !remainder.is_zero() && remainder.is_sign_negative() != y.is_sign_negative();
    (if wraps { remainder + &y } else { remainder }).copysign(&y)
}

/// Odd orders are odd functions, at infinity too.
fn jn(x: Float, order: i32) -> Float {
    let sign = if order % 2 == 1 && x.is_sign_negative() { -1 } else { 1 };
    x.abs().jn(order) * sign
}

fn with_order(n: Float, x: Float, function: fn(Float, i32) -> Float) -> Float {
    if !n.is_integer() {
        return number(Special::Nan);
    }
    // MPFR's method for large arguments does not serve a negative order.
    let order = n.to_f64() as i32;
    function(x, order.abs()) * if order % 2 == -1 { -1 } else { 1 }
}

pub const FUNCTIONS: &[Function] = &[
    function("sin(x)", |x, _| x.sin()).angular(),
    function("cos(x)", |x, _| x.cos()).angular(),
    function("tan(x)", |x, _| x.tan()).angular(),
    function("sec(x)", |x, _| x.sec()).angular().in_c("1/cos(x)"),
    function("csc(x)", |x, _| x.csc()).angular().in_c("1/sin(x)"),
    function("cot(x)", |x, _| x.cot()).angular().in_c("1/tan(x)"),
    function("asin(x)", |x, _| x.asin()).over(1.0, 0.25),
    function("acos(x)", |x, _| x.acos()).over(1.0, 0.25),
    function("atan(x)", |x, _| x.atan()),
    function("atan2(x, y)", |x, y| x.atan2(&y)),
    function("acot(x)", |x, _| reciprocal(x).atan()).in_c("atan(1/x)"),
    function("asec(x)", |x, _| reciprocal(x).acos())
        .in_c("atan2(sqrt((x - 1)*(x + 1)), copysign(1, x))"),
    function("acsc(x)", |x, _| reciprocal(x).asin())
        .in_c("atan2(copysign(1, x), sqrt((x - 1)*(x + 1)))"),
    function("sinh(x)", |x, _| x.sinh()).exponential(),
    function("cosh(x)", |x, _| x.cosh()).exponential(),
    function("tanh(x)", |x, _| x.tanh()).over(24.0, LN_2 / 4.0),
    function("sech(x)", |x, _| x.sech()).exponential().in_c("1/cosh(x)"),
    function("csch(x)", |x, _| x.csch()).exponential().in_c("1/sinh(x)"),
    function("coth(x)", |x, _| x.coth()).over(48.0, LN_2 / 4.0).in_c("1/tanh(x)"),
    function("asinh(x)", |x, _| x.asinh()),
    function("acosh(x)", |x, _| x.acosh()),
    function("atanh(x)", |x, _| x.atanh()).over(1.0, 0.25),
    function("acoth(x)", |x, _| reciprocal(x).atanh())
        .in_c("copysign(log1p(2/(fabs(x) - 1))/2, x)"),
    function("asech(x)", |x, _| reciprocal(x + number(0)).acosh())
        .over(1.0, 0.25)
        .in_c("log1p(sqrt((1 - x)*(1 + x))) - log(x)"),
    function("acsch(x)", |x, _| reciprocal(x).asinh()).in_c("asinh(1/x)"),
    function("exp(x)", |x, _| x.exp()).exponential(),
    function("exp2(x)", |x, _| x.exp2()).over(1100.0, 0.5),
    function("exp10(x)", |x, _| x.exp10()).over(330.0, LOG10_2 / 2.0),
    function("expm1(x)", |x, _| x.exp_m1()).exponential(),
    function("exprel(x)", |x, _| exprel(x)).exponential().in_c("expm1(x)/x"),
    function("log(x)", |x, _| x.ln()),
    function("log2(x)", |x, _| x.log2()),
    function("log10(x)", |x, _| x.log10()),
    function("log1p(x)", |x, _| x.ln_1p()),
    special("logaddexp(x, y)", logaddexp).over(760.0, LN_2 / 4.0).hard_near(&[-LN_2]),
    function("sqrt(x)", |x, _| x.sqrt()),
    function("rsqrt(x)", |x, _| x.sqrt().recip()).in_c("1/sqrt(x)"),
    function("cbrt(x)", |x, _| x.cbrt()),
    function("pow(x, y)", |x, y| x.pow(y)),
    function("hypot(x, y)", |x, y| x.hypot(&y)),
    function("cube(x)", |x, _| x.pow(3)).in_c("x*x*x"),
    function("erf(x)", |x, _| x.erf()).over(7.0, 0.25),
    function("erfc(x)", |x, _| x.erfc()).over(29.0, 0.25),
    function("sinc(x)", |x, _| if x.is_zero() { number(1) } else { x.clone().sin() / x })
        .angular()
        .in_c("sin(x)/x"),
    special("erfcx(x)", |x, _| erfcx(x)).over(30.0, 0.25).hard_near(&[-26.6287, -9.3824, 0.0]),
    special("erfinv(x)", |x, _| erfinv(x)).over(1.0, 0.25).hard_near(&[0.99737]),
    special("gamma(x)", |x, _| x.gamma()).hard_near(&[-170.0, -33.0, -2.5, 33.0, 170.0]),
    special("lgamma(x)", |x, _| x.ln_abs_gamma().0)
        .hard_near(&[-3.14358, -2.74768, -2.45702, 0.625, 2.0, 2.75]),
    special("digamma(x)", |x, _| x.digamma())
        .hard_near(&[-7.68779, -1.5735, -0.50408, 1.36163, 1.46163, 1.56163]),
    special("j0(x)", |x, _| x.j0()).hard_near(&[2.40483, 3.0, 5.52008, 8.65373, 313.37427]),
    special("j1(x)", |x, _| jn(x, 1)).hard_near(&[3.0, 3.83171, 7.01559, 10.17347]),
    special("jn(x, y)", |n, x| with_order(n, x, jn)).hard_near(&[2.40483, 3.83171, 8.0]),
    special("y0(x)", |x, _| x.y0()).hard_near(&[0.89358, 3.0, 3.95768, 7.08605]),
    special("y1(x)", |x, _| x.y1()).hard_near(&[2.19714, 3.0, 5.42968, 8.59601]),
    special("yn(x, y)", |n, x| with_order(n, x, Float::yn)),
    special("i0(x)", |x, _| bessel_i(x, 0)).hard_near(&[7.8, 8.0, 91.9008, 713.9869]),
    special("i1(x)", |x, _| bessel_i(x, 1)).hard_near(&[7.8, 8.0, 91.9063, 713.9876]),
    special("k0(x)", |x, _| bessel_k(x, 0)).hard_near(&[0.8, 1.0, 85.3375, 705.3427]),
    special("k1(x)", |x, _| bessel_k(x, 1)).hard_near(&[0.8, 1.0, 85.3433, 705.3434]),
    special("lambertw(x)", |x, _| lambertw(x)).hard_near(&[-1.0 / E, -0.33, 1e-4]),
    special("ellipk(x)", |m, _| ellipk(m)),
    special("ellipe(x)", |m, _| ellipe(m)),
    special("ellipd(x)", |m, _| ellipd(m)).hard_near(&[-3.0, 0.75]),
    function("fmod(x, y)", |x, y| x % y),
    function("modulo(x, y)", modulo).in_c("fmod(x, y) + (x/y < 0)*y"),
    function("sigmoid(x)", |x, _| ((-x).exp() + 1_u8).recip())
        .exponential()
        .in_c("1/(1 + exp(-x))"),
    function("softplus(x)", |x, _| logaddexp(x, number(0)))
        .exponential()
        .in_c("fmax(x, 0) + log1p(exp(-fabs(x)))"),
    function("radians(x)", |x, _| x * number(Constant::Pi) / 180).in_c("x*acos(0*x)/90"),
    function("degrees(x)", |x, _| x / number(Constant::Pi) * 180).in_c("x/acos(0*x)*90"),
];

/// Every function in each format.
pub fn cases() -> impl Iterator<Item = (&'static Function, Format)> {
    FUNCTIONS.iter().flat_map(|function| Format::BOTH.map(|format| (function, format)))
}
