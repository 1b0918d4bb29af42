//! The table of built-ins. An entry that leaves out a fact does not compile.

use std::f64::consts::E;
use std::ops::RangeInclusive;

use super::complex::*;
use super::facts::{ComplexForm::*, Enclosure::*, Exact::*, Growth::*, Parity::*, Poles::*, *};
use super::fallbacks::*;
use super::fitted::erfcx_fall;
use super::noise::{NOISE_1, NOISE_2, NOISE_3};
use super::{Body, Builtin};
use crate::graph::Operator;
use crate::math::Kernel::{self, *};
use crate::math::Primitive;

type Text = &'static str;
type Names = &'static [Text];
type Extent = RangeInclusive<f64>;

const INF: f64 = f64::INFINITY;
const ALL: Extent = -INF..=INF;
const FINITE: Extent = f64::MIN..=f64::MAX;

pub(super) const fn entry(
    names: Names,
    params: Text,
    body: Body,
    rule: Option<Text>,
    growth: Growth,
) -> Builtin {
    Builtin {
        names,
        params,
        body,
        rule,
        growth,
        variadic: false,
        is_lazy: false,
        takes_point: false,
        is_unsigned: false,
        tighter: None,
        operations: 1,
        facts: None,
        fallback: None,
    }
}

const fn primitive(
    names: Names,
    params: Text,
    primitive: Primitive,
    rule: Text,
    growth: Growth,
    fallback: Option<Text>,
) -> Builtin {
    Builtin { fallback, ..entry(names, params, Body::Primitive(primitive), Some(rule), growth) }
}

/// A kernel's entry takes three calls: `kernel(..).maps(..).forms(..)`.
const fn kernel(
    names: Names,
    params: Text,
    kernel: Kernel,
    ulp: f64,
    rule: Text,
    growth: Growth,
) -> NeedsValues {
    NeedsValues(entry(names, params, Body::Kernel(kernel), Some(rule), growth), kernel, ulp)
}

struct NeedsValues(Builtin, Kernel, f64);
struct NeedsForms(NeedsValues, Extent, Extent, Poles, Parity);

impl NeedsValues {
    const fn maps(
        self,
        domain: Extent,
        values: Extent,
        poles: Poles,
        parity: Parity,
    ) -> NeedsForms {
        NeedsForms(self, domain, values, poles, parity)
    }
}

impl NeedsForms {
    const fn forms(
        self,
        interval: Enclosure,
        complex: ComplexForm,
        fallback: Option<Text>,
    ) -> Builtin {
        let Self(NeedsValues(entry, kernel, ulp), domain, values, poles, parity) = self;
        let facts = KernelFacts { kernel, ulp, domain, values, poles, parity, interval, complex };
        Builtin { facts: Some(facts), fallback, ..entry }
    }
}

const fn formula(
    names: Names,
    params: Text,
    text: Text,
    rule: Option<Text>,
    growth: Growth,
) -> Builtin {
    // About one operation goes with each of these signs.
    let (mut operations, mut at) = (0, 0);
    while at < text.len() {
        let sign = text.as_bytes()[at];
        operations +=
            matches!(sign, b'+' | b'-' | b'*' | b'/' | b'^' | b'<' | b'>' | b'(') as usize;
        at += 1;
    }
    let operations = if operations > 0 { operations } else { 1 };
    Builtin { operations, ..entry(names, params, Body::Formula(text), rule, growth) }
}

const fn noise(params: Text, text: Text) -> Builtin {
    Builtin { takes_point: true, ..formula(&["noise"], params, text, None, Unknown) }
}

/// Near 0 the closed form cancels, and the series serves higher derivatives too.
const SINC_RULE: &str = "u = x^2
    tail = 1 - u*(1/180)*(1 - u*(1/238)*(1 - u*(1/304)*(1 - u*(1/378)*(1 - u*(1/460)))))
    series = 1 - u*(1/10)*(1 - u*(1/28)*(1 - u*(1/54)*(1 - u*(1/88)*(1 - u*(1/130)*tail))))
    if(abs(x) < 1, -x/3*series, (cos(x) - value)/x)";

/// Likewise. On the right, `exp(x)` would overflow before the slope does.
const EXPREL_RULE: &str = "
    a = 1 + x*(14/195)*(1 + x*(15/224)*(1 + x*(16/255)*(1 + x*(17/288)*(1 + x*(18/323)))))
    b = 1 + x*(10/99)*(1 + x*(11/120)*(1 + x*(12/143)*(1 + x*(13/168)*a)))
    c = 1 + x*(6/35)*(1 + x*(7/48)*(1 + x*(8/63)*(1 + x*(9/80)*b)))
    series = 0.5 + x*(1/3)*(1 + x*(3/8)*(1 + x*(4/15)*(1 + x*(5/24)*c)))
    if(abs(x) < 1, series, if(x > 0, value*(1 - 1/x) + 1/x, (exp(x) - value)/x))";

/// Likewise. Past overflow, a constant infinity would have a slope of 0.
const I1_RULE: &str = "u = x^2
    tail = 1 + u*(13/1848)*(1 + u*(15/2912)*(1 + u*(17/4320)*(1 + u*(19/6120))))
    series = 1 + u*(3/8)*(1 + u*(5/72)*(1 + u*(7/240)*(1 + u*(9/560)*(1 + u*(11/1080)*tail))))
    if(abs(x) < 1, series/2, if(isinf(value), value*x, i0(x) - value/x))";

/// On the right, the terms of the closed form cancel.
const ERFCX_RULE: &str =
    concat!("u = 1/x; if(x < 1, 2*x*value - 2/sqrt(pi), -value*u*(", erfcx_fall!(), "))");

/// Next to the branch point, `q` has lost its digits. They come back from `e*(x + 1/e)`, which is
/// `q^2/2*series`. The first two parts of `1/e` are exact in float too.
const LAMBERTW_RULE: &str = "q = 1 + value
    tail = 1 + q*(6/35)*(1 + q*(7/48)*(1 + q*(8/63)*(1 + q*(9/80)*(1 + q*(10/99)))))
    series = 1 + q*(2/3)*(1 + q*(3/8)*(1 + q*(4/15)*(1 + q*(5/24)*tail)))
    distance = x + 0.3678794503211975 - 9.149754731652138e-09 - 4.56517963522851e-16
    if(x < 1, exp(-value), value/x)/if(q > 0 and q < 0.1, sqrt(2*e*distance/series), q)";

const SMOOTHSTEP_RULE: &str = "t = clamp((x - lo)/(hi - lo), 0, 1)
    slope = mulzero(6*t*(1 - t), 1/(hi - lo)); slope*(t - 1); -slope*t; slope";

/// Near 0 the difference cancels, so it comes from the steps of the arithmetic-geometric mean.
const ELLIPD: &str = "b0 = sqrt(1 - m); a1 = (1 + b0)/2; b1 = sqrt(b0)
    a2 = (a1 + b1)/2; b2 = sqrt(a1*b1); a3 = (a2 + b2)/2; a4 = (a3 + sqrt(a2*b2))/2
    c1 = 1/(4*a1); c2 = m*c1^2/(4*a2); c3 = m*c2^2/(4*a3); c4 = m*c3^2/(4*a4)
    near = ellipk(m)*(0.5 + m*(c1^2 + 2*c2^2 + 4*c3^2 + 8*c4^2))
    if(m > -3 and m < 0.75, near, if(m == -inf, 0, (ellipk(m) - ellipe(m))/m))";

/// Box and Muller's transform. Both differences are exact.
const RANDN: &str = "sqrt(-2*log(1 - hash(a, b)))*sin(2*pi*(rehash(a, b) - (0.5 - 2^-24)))";

const SHL: &str =
    "if(a == floor(a) and abs(a) <= 2^53 and n == floor(n) and n >= 0, mulzero(a, exp2(n)), nan)";
const SHR: &str = "if(a == floor(a) and abs(a) <= 2^53 and n == floor(n) and n >= 0,
    floor(a*exp2(-min(n, 64))), nan)";

#[rustfmt::skip]
pub(crate) static BUILTINS: &[Builtin] = &[
    // Trigonometric
    kernel(&["sin"], "x", Sin, 1.0, "cos(x)", Bounded)
        .maps(ALL, -1.0..=1.0, NoPole, NotEven).forms(Sine(0.5), Turned(Sinh), None),
    kernel(&["cos"], "x", Cos, 1.0, "-sin(x)", Bounded)
        .maps(ALL, -1.0..=1.0, NoPole, Even).forms(Sine(0.0), Turned(Cosh), None),
    kernel(&["tan"], "x", Tan, 2.0, "1 + value^2", Smooth)
        .maps(ALL, ALL, NoPole, NotEven).forms(Tangent(0.5), Turned(Tanh), None),
    kernel(&["sec"], "x", Sec, 3.0, "value*tan(x)", Unknown)
        .maps(ALL, ALL, NoPole, Even).forms(Secant(0.5), Reciprocal(Cos), Some("1/cos(x)")),
    kernel(&["csc"], "x", Csc, 3.0, "-value*cot(x)", Unknown)
        .maps(ALL, ALL, AtZero, NotEven).forms(Secant(0.0), Reciprocal(Sin), Some("1/sin(x)")),
    kernel(&["cot"], "x", Cot, 3.0, "-(1 + value^2)", Unknown)
        .maps(ALL, ALL, AtZero, NotEven).forms(Tangent(0.0), Reciprocal(Tan), Some("1/tan(x)")),
    kernel(&["asin", "arcsin"], "x", Asin, 2.0, "1/sqrt(fma(-x, x, 1))", SteepAtOne(true))
        .maps(-1.0..=1.0, ALL, NoPole, NotEven)
        .forms(Monotone(Anchor(0.0)), OfRoots(ASIN, false), None),
    kernel(&["acos", "arccos"], "x", Acos, 2.0, "-1/sqrt(fma(-x, x, 1))", SteepAtOne(true))
        .maps(-1.0..=1.0, 0.0..=INF, NoPole, NotEven)
        .forms(Monotone(Anchor(1.0)), OfRoots(ACOS, false), None),
    kernel(&["atan", "arctan"], "x", Atan, 2.0, "1/(1 + x^2)", Arctangent)
        .maps(ALL, ALL, NoPole, NotEven).forms(Monotone(Anchor(0.0)), Turned(Atanh), None),
    kernel(&["atan2", "arctan2", "atan"], "y, x", Atan2, 2.0,
        "r = hypot(x, y); h = if((r == 0) != -0, 1, r); x/h; -y/h; h", Angle)
        .maps(ALL, ALL, NoPole, NotEven).forms(Quadrants, RealOnly, None),
    kernel(&["acot"], "x", Acot, 2.0, "-1/(1 + x^2)", Unknown)
        .maps(ALL, ALL, NoPole, NotEven)
        .forms(TwoSided(0.0), OfReciprocal(Atan), Some("atan2(copysign(1, x), abs(x))")),
    kernel(&["asec"], "x", Asec, 2.0, "1/abs(x)/sqrt(abs(x) - 1)/sqrt(abs(x) + 1)", SteepAtOne(true))
        .maps(ALL, 0.0..=INF, NoPole, NotEven).forms(TwoSided(1.0), OfReciprocal(Acos), Some(ASEC)),
    kernel(&["acsc"], "x", Acsc, 2.0, "-1/abs(x)/sqrt(abs(x) - 1)/sqrt(abs(x) + 1)", SteepAtOne(true))
        .maps(ALL, ALL, NoPole, NotEven).forms(TwoSided(1.0), OfReciprocal(Asin), Some(ACSC)),
    // Hyperbolic
    kernel(&["sinh"], "x", Sinh, 2.0, "cosh(x)", Hyperbolic(Some("csch")))
        .maps(ALL, ALL, NoPole, NotEven).forms(Monotone(Anchor(0.0)), Parts(SINH), None),
    Builtin { is_unsigned: true,
        ..kernel(&["cosh"], "x", Cosh, 2.0, "sinh(x)", Hyperbolic(Some("sech")))
        .maps(ALL, 0.0..=INF, NoPole, Even).forms(Monotone(At(0.0)), Parts(COSH), None) },
    kernel(&["tanh"], "x", Tanh, 2.0, "sech(x)^2", Saturating)
        .maps(ALL, -1.0..=1.0, NoPole, NotEven).forms(Monotone(Anchor(0.0)), Parts(TANH), None),
    kernel(&["sech"], "x", Sech, 3.0, "-value*tanh(x)", Saturating)
        .maps(ALL, 0.0..=INF, NoPole, Even)
        .forms(Monotone(At(0.0)), Reciprocal(Cosh), Some("t = exp(-abs(x)); 2*t/(1 + t*t)")),
    kernel(&["csch"], "x", Csch, 3.0, "-value*coth(x)", Unknown)
        .maps(ALL, ALL, AtZero, NotEven).forms(Monotone(Nowhere), Reciprocal(Sinh), Some(CSCH)),
    kernel(&["coth"], "x", Coth, 3.0, "-csch(x)^2", Unknown)
        .maps(ALL, ALL, AtZero, NotEven)
        .forms(Monotone(Nowhere), Reciprocal(Tanh), Some("1/tanh(x)")),
    kernel(&["asinh"], "x", Asinh, 2.0, "1/hypot(x, 1)", Logarithmic)
        .maps(ALL, ALL, NoPole, NotEven).forms(Monotone(Anchor(0.0)), Turned(Asin), None),
    kernel(&["acosh"], "x", Acosh, 2.0, "1/(sqrt(x - 1)*sqrt(x + 1))", SteepAtOne(false))
        .maps(1.0..=INF, 0.0..=INF, NoPole, NotEven)
        .forms(Monotone(Anchor(1.0)), OfRoots(ACOSH, true), None),
    kernel(&["atanh"], "x", Atanh, 2.0, "1/max(fma(-x, x, 1), -0)", Unknown)
        .maps(-1.0..=1.0, ALL, AtEnds, NotEven).forms(Monotone(Anchor(0.0)), Parts(ATANH), None),
    kernel(&["acoth"], "x", Acoth, 2.0, "-1/max(abs(x) - 1, -0)/(abs(x) + 1)", Unknown)
        .maps(ALL, ALL, AtEnds, NotEven).forms(TwoSided(1.0), OfReciprocal(Atanh), Some(ACOTH)),
    kernel(&["asech"], "x", Asech, 2.0, "-1/max(x, -0)/sqrt(fma(-x, x, 1))", SteepAtOne(false))
        .maps(0.0..=1.0, 0.0..=INF, AtEnds, NotEven)
        .forms(Monotone(Anchor(1.0)), OfReciprocal(Acosh), Some(ASECH)),
    kernel(&["acsch"], "x", Acsch, 2.0, "-1/abs(x)/hypot(x, 1)", Unknown)
        .maps(ALL, ALL, AtZero, NotEven).forms(TwoSided(0.0), OfReciprocal(Asinh), Some(ACSCH)),
    // Powers
    Builtin { is_unsigned: true,
        ..kernel(&["exp"], "x", Exp, 1.0, "value", Exponential)
        .maps(ALL, 0.0..=INF, NoPole, NotEven).forms(Monotone(Anchor(0.0)), Polar(EXP), None) },
    kernel(&["exp2"], "x", Exp2, 2.0, "value*log(2)", Exponential)
        .maps(ALL, 0.0..=INF, NoPole, NotEven)
        .forms(Monotone(Powers(2.0)), Polar(EXP2), Some("2^x")),
    kernel(&["exp10"], "x", Exp10, 2.0, "value*log(10)", Exponential)
        .maps(ALL, 0.0..=INF, NoPole, NotEven)
        .forms(Monotone(Powers(10.0)), Polar(EXP10), Some("10^x")),
    kernel(&["expm1"], "x", Expm1, 2.0, "exp(x)", Hyperbolic(None))
        .maps(ALL, -1.0..=INF, NoPole, NotEven).forms(Monotone(Anchor(0.0)), Parts(EXPM1), None),
    kernel(&["exprel"], "x", Exprel, 4.0, EXPREL_RULE, Unknown)
        .maps(ALL, 0.0..=INF, NoPole, NotEven).forms(Monotone(At(0.0)), Missing, Some(EXPREL)),
    kernel(&["log", "ln"], "x", Log, 1.0, "1/max(x, -0)", Logarithmic)
        .maps(0.0..=INF, ALL, AtEnds, NotEven).forms(Monotone(Anchor(1.0)), Parts(LOG), None),
    kernel(&["log2"], "x", Log2, 2.0, "log2(e)/max(x, -0)", Logarithmic)
        .maps(0.0..=INF, ALL, AtEnds, NotEven).forms(Monotone(Logs(2.0)), OfLog(LOG2), None),
    kernel(&["log10"], "x", Log10, 2.0, "log10(e)/max(x, -0)", Logarithmic)
        .maps(0.0..=INF, ALL, AtEnds, NotEven)
        .forms(Monotone(Logs(10.0)), OfLog(LOG10), Some("log(x)/log(10)")),
    kernel(&["log1p"], "x", Log1p, 2.0, "1/max(1 + x, -0)", Logarithmic)
        .maps(-1.0..=INF, ALL, AtEnds, NotEven).forms(Monotone(Anchor(0.0)), OfLog1p(LOG1P), None),
    kernel(&["logaddexp"], "a, b", Logaddexp, 4.0, "sigmoid(a - b); sigmoid(b - a)", Unknown)
        .maps(ALL, ALL, NoPole, NotEven).forms(SoftMaximum, Missing, Some(LOGADDEXP)),
    primitive(&["sqrt"], "x", Primitive::Sqrt, "0.5*(value/x)", Root(2), None),
    formula(&["rsqrt"], "x", "1/sqrt(x)", Some("-0.5*value; x"), Power(-0.5)),
    kernel(&["cbrt"], "x", Cbrt, 2.0, "value/x*(1/3)", Root(3))
        .maps(ALL, ALL, NoPole, NotEven)
        .forms(Monotone(Cubes), Missing, Some("copysign(abs(x)^(1/3), x)")),
    Builtin { body: Body::Operator(Operator::Pow), rule: None,
        ..kernel(&["pow"], "x, y", Pow, 1.0, "", Unknown)
        .maps(0.0..=INF, ALL, NoPole, NotEven).forms(RealPower, ByLogarithm, None) },
    Builtin { is_unsigned: true,
        ..kernel(&["hypot"], "x, y", Hypot, 2.0, "x/value; y/value", Length)
        .maps(ALL, 0.0..=INF, NoPole, NotEven).forms(Hypotenuse, RealOnly, Some(HYPOT)) },
    formula(&["square"], "x", "x*x", Some("2*x"), Power(2.0)),
    formula(&["cube"], "x", "x*x*x", Some("3*x^2"), Power(3.0)),
    formula(&["recip"], "x", "1/x", Some("-value; x"), Power(-1.0)),
    primitive(&["fma"], "a, b, c", Primitive::MulAdd, "b; a; 1", ProductSum, None),
    formula(&["mulzero"], "a, b", "if(b == 0, 0, a)*if(a == 0, 0, b)", Some("b; a"), Unknown),
    // Special
    kernel(&["erf"], "x", Erf, 4.0, "2/sqrt(pi)*exp(-x^2)", Saturating)
        .maps(ALL, -1.0..=1.0, NoPole, NotEven).forms(Monotone(Anchor(0.0)), Missing, None),
    kernel(&["erfc"], "x", Erfc, 4.0, "-2/sqrt(pi)*exp(-x^2)", Saturating)
        .maps(ALL, 0.0..=INF, NoPole, NotEven).forms(Monotone(At(0.0)), Missing, None),
    kernel(&["erfcx"], "x", Erfcx, 4.0, ERFCX_RULE, Unknown)
        .maps(ALL, 0.0..=INF, NoPole, NotEven).forms(Monotone(At(0.0)), Missing, Some(ERFCX)),
    kernel(&["erfinv"], "x", Erfinv, 4.0, "sqrt(pi)/2*exp(value^2)", Unknown)
        .maps(-1.0..=1.0, ALL, AtEnds, NotEven).forms(Monotone(Anchor(0.0)), Missing, Some(ERFINV)),
    kernel(&["gamma", "tgamma"], "x", Gamma, 4.0, "value*digamma(x)", Unknown)
        .maps(ALL, ALL, AtWholes, NotEven).forms(Factorial, Missing, None),
    kernel(&["lgamma"], "x", Lgamma, 4.0, "digamma(x)", Unknown)
        .maps(ALL, ALL, AtWholes, NotEven).forms(Factorial, Missing, None),
    formula(&["digamma"], "x", "polygamma(0, x)", None, Unknown),
    kernel(&["polygamma"], "n, x", Polygamma, INF, "0; polygamma(n + 1, x)", Unknown)
        .maps(0.0..=INF, ALL, AtWholes, NotEven).forms(GammaDerivative, Missing, None),
    formula(&["sinc"], "x", "if(x == 0, 1, sin(x)/x)", Some(SINC_RULE), Peaked),
    kernel(&["j0"], "x", J0, 4.0, "-j1(x)", Bounded)
        .maps(ALL, -1.0..=1.0, NoPole, Even).forms(Bessel(Jn, Some(0.0)), Missing, None),
    kernel(&["j1"], "x", J1, 4.0, "(j0(x) - jn(2, x))/2", Bounded)
        .maps(ALL, -1.0..=1.0, NoPole, NotEven).forms(Bessel(Jn, Some(1.0)), Missing, None),
    kernel(&["jn"], "n, x", Jn, 4.0, "0; (jn(n - 1, x) - jn(n + 1, x))/2", Unknown)
        .maps(ALL, -1.0..=1.0, NoPole, NotEven).forms(Bessel(Jn, None), Missing, None),
    kernel(&["y0"], "x", Y0, 4.0, "-y1(x)", Unknown)
        .maps(0.0..=INF, ALL, AtZero, NotEven).forms(Bessel(Yn, Some(0.0)), Missing, None),
    kernel(&["y1"], "x", Y1, 4.0, "(y0(x) - yn(2, x))/2", Unknown)
        .maps(0.0..=INF, ALL, AtZero, NotEven).forms(Bessel(Yn, Some(1.0)), Missing, None),
    kernel(&["yn"], "n, x", Yn, 4.0, "0; (yn(n - 1, x) - yn(n + 1, x))/2", Unknown)
        .maps(ALL, ALL, AtZero, NotEven).forms(Bessel(Yn, None), Missing, None),
    kernel(&["i0"], "x", I0, 4.0, "i1(x)", Unknown)
        .maps(ALL, 1.0..=INF, NoPole, Even).forms(Monotone(Anchor(0.0)), Missing, Some(BESSEL_I0)),
    kernel(&["i1"], "x", I1, 4.0, I1_RULE, Unknown)
        .maps(ALL, ALL, NoPole, NotEven).forms(Monotone(Anchor(0.0)), Missing, Some(BESSEL_I1)),
    kernel(&["k0"], "x", K0, 4.0, "-k1(x)", Unknown)
        .maps(0.0..=INF, 0.0..=INF, AtZero, NotEven)
        .forms(Monotone(Nowhere), Missing, Some(BESSEL_K0)),
    kernel(&["k1"], "x", K1, 4.0, "-k0(x) - value/x", Unknown)
        .maps(0.0..=INF, 0.0..=INF, AtZero, NotEven)
        .forms(Monotone(Nowhere), Missing, Some(BESSEL_K1)),
    kernel(&["lambertw"], "x", Lambertw, 4.0, LAMBERTW_RULE, Unknown)
        .maps(-1.0 / E..=INF, -1.0..=INF, NoPole, NotEven)
        .forms(Monotone(Anchor(0.0)), Missing, Some(LAMBERTW)),
    kernel(&["ellipk"], "m", Ellipk, 8.0,
        "if(m == 1, inf, (value - ellipd(m))/(2*(1 - m)))", Unknown)
        .maps(-INF..=1.0, ALL, AtEnds, NotEven).forms(Monotone(Nowhere), Missing, Some(ELLIPK)),
    kernel(&["ellipe"], "m", Ellipe, 8.0, "-ellipd(m)/2", Unknown)
        .maps(-INF..=1.0, 0.0..=INF, NoPole, NotEven)
        .forms(Monotone(Nowhere), Missing, Some(ELLIPE)),
    formula(&["ellipd"], "m", ELLIPD, None, Unknown),
    // Rounding
    Builtin { is_unsigned: true,
        ..primitive(&["abs", "fabs"], "x", Primitive::Abs, "sign(x + -0)", Magnitude, None) },
    primitive(&["floor"], "x", Primitive::Floor, "0", Unknown, None),
    primitive(&["ceil"], "x", Primitive::Ceil, "0", Unknown, None),
    primitive(&["trunc"], "x", Primitive::Trunc, "0", Unknown, None),
    formula(&["fract"], "x", "x - floor(x)", Some("1"), Unknown),
    primitive(&["rint"], "x", Primitive::Rint, "0", Unknown,
        Some("r = round(x); if(abs(r - x) == 0.5, 2*round(x/2), r)")),
    kernel(&["round"], "x", Round, 0.0, "0", Unknown)
        .maps(ALL, ALL, NoPole, NotEven).forms(Monotone(Everywhere), RealOnly, Some(ROUND)),
    // Remainders
    kernel(&["fmod"], "x, y", Fmod, 0.0, "1; -rint((x - value)/y)", Unknown)
        .maps(ALL, ALL, NoPole, NotEven).forms(Remainder, RealOnly, None),
    kernel(&["modulo"], "x, y", Modulo, 0.5, "1; -rint((x - value)/y)", Unknown)
        .maps(ALL, ALL, NoPole, NotEven).forms(FlooredRemainder, RealOnly, Some(MODULO)),
    // Choice
    entry(&["if", "select", "ifelse"], "c, a, b", Body::Operator(Operator::If), None, Choice),
    Builtin { variadic: true, ..primitive(&["min"], "a, b", Primitive::Min,
        "second = b < a; not second; second", Choice, Some("if(b != b or b < a, b, a)")) },
    Builtin { variadic: true, ..primitive(&["max"], "a, b", Primitive::Max,
        "second = b > a; not second; second", Choice, Some("if(b != b or b > a, b, a)")) },
    Builtin { tighter: Some("min(ifnan(a, b), ifnan(b, a))"),
        ..formula(&["fmin"], "a, b", "if(b < a or a != a, b, a)",
        Some("second = b < a or a != a; not second; second"), Choice) },
    Builtin { tighter: Some("max(ifnan(a, b), ifnan(b, a))"),
        ..formula(&["fmax"], "a, b", "if(b > a or a != a, b, a)",
        Some("second = b > a or a != a; not second; second"), Choice) },
    formula(&["clamp"], "x, lo, hi", "min(max(x, lo), hi)",
        Some("low = lo > x; high = hi < max(x, lo); not high and not low; not high and low; high"),
        Choice),
    formula(&["isnan"], "x", "x != x", None, Unknown),
    formula(&["isinf"], "x", "abs(x) == inf", None, Unknown),
    formula(&["isfinite"], "x", "abs(x) < inf", None, Unknown),
    Builtin { is_lazy: true, ..formula(&["ifnan"], "a, fallback", "if(a != a, fallback, a)",
        Some("missing = a != a; not missing; missing"), Unknown) },
    // Steps
    kernel(&["sign", "sgn"], "x", Sign, 0.0, "0", Unknown)
        .maps(ALL, -1.0..=1.0, NoPole, NotEven)
        .forms(Monotone(Everywhere), RealOnly, Some("if(x > 0, 1, if(x < 0, -1, x))")),
    kernel(&["copysign"], "a, b", Copysign, 0.0, "sign(a)*copysign(1, b); 0", Unknown)
        .maps(ALL, ALL, NoPole, NotEven)
        .forms(SignTransfer, RealOnly, Some("if(b + 1/b < 0, -abs(a), abs(a))")),
    formula(&["step"], "x", "x >= 0", None, Unknown),
    formula(&["step"], "edge, x", "x >= edge", None, Unknown),
    formula(&["heaviside"], "x, at_zero", "if(x == 0, at_zero, x > 0)", Some("0; x == 0"), Unknown),
    formula(&["delta"], "x", "x == 0", None, Unknown),
    // Blends
    formula(&["lerp", "mix"], "a, b, t", "fma(t, b, fma(-t, a, a))", Some("1 - t; t; b - a"),
        Unknown),
    formula(&["smoothstep"], "lo, hi, x", "t = clamp((x - lo)/(hi - lo), 0, 1); t*t*(3 - 2*t)",
        Some(SMOOTHSTEP_RULE), Unknown),
    kernel(&["sigmoid"], "x", Sigmoid, 2.0, "value*sigmoid(-x)", Saturating)
        .maps(ALL, 0.0..=1.0, NoPole, NotEven)
        .forms(Monotone(At(0.0)), Logistic, Some("t = exp(-abs(x)); if(x < 0, t, 1)/(1 + t)")),
    formula(&["softplus"], "x", "logaddexp(x, 0)", Some("sigmoid(x)"), Unknown),
    formula(&["radians"], "x", "x*(pi/180)", None, Linear),
    formula(&["degrees"], "x", "x*(180/pi)", None, Linear),
    // Procedural
    kernel(&["hash"], "a, b", Hash, 0.0, "0; 0", Unknown)
        .maps(FINITE, 0.0..=1.0, NoPole, NotEven).forms(Anywhere, Missing, None),
    kernel(&["rehash"], "a, b", Rehash, 0.0, "0; 0", Unknown)
        .maps(FINITE, 0.0..=1.0, NoPole, NotEven).forms(Anywhere, Missing, None),
    formula(&["randn"], "a, b", RANDN, Some("0; 0"), Unknown),
    kernel(&["bitand"], "a, b", Bitand, 0.0, "0; 0", Unknown)
        .maps(ALL, ALL, NoPole, NotEven).forms(Bitwise, Missing, None),
    kernel(&["bitor"], "a, b", Bitor, 0.0, "0; 0", Unknown)
        .maps(ALL, ALL, NoPole, NotEven).forms(Bitwise, Missing, None),
    kernel(&["bitxor"], "a, b", Bitxor, 0.0, "0; 0", Unknown)
        .maps(ALL, ALL, NoPole, NotEven).forms(Bitwise, Missing, None),
    formula(&["shl"], "a, n", SHL, Some("0; 0"), Unknown),
    formula(&["shr"], "a, n", SHR, Some("0; 0"), Unknown),
    noise("x", NOISE_1),
    noise("x, y", NOISE_2),
    noise("x, y, z", NOISE_3),
];
