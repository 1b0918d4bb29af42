//! The table of built-ins.

use super::{Body, Builtin};
use crate::math::{Kernel, Primitive};
use crate::program::Operator;

type Names = &'static [&'static str];

const fn entry(names: Names, params: &'static str, body: Body) -> Builtin {
    Builtin { names, params, variadic: false, body }
}

const fn primitive(names: Names, params: &'static str, primitive: Primitive) -> Builtin {
    entry(names, params, Body::Primitive(primitive))
}

const fn kernel(names: Names, params: &'static str, kernel: Kernel) -> Builtin {
    entry(names, params, Body::Kernel(kernel))
}

const fn formula(names: Names, params: &'static str, text: &'static str) -> Builtin {
    entry(names, params, Body::Formula(text))
}

const fn variadic(builtin: Builtin) -> Builtin {
    Builtin { variadic: true, ..builtin }
}

pub(crate) static BUILTINS: &[Builtin] = &[
    // Trigonometric
    kernel(&["sin"], "x", Kernel::Sin),
    kernel(&["cos"], "x", Kernel::Cos),
    kernel(&["tan"], "x", Kernel::Tan),
    kernel(&["sec"], "x", Kernel::Sec),
    kernel(&["csc"], "x", Kernel::Csc),
    kernel(&["cot"], "x", Kernel::Cot),
    kernel(&["asin", "arcsin"], "x", Kernel::Asin),
    kernel(&["acos", "arccos"], "x", Kernel::Acos),
    kernel(&["atan", "arctan"], "x", Kernel::Atan),
    kernel(&["atan2", "arctan2", "atan"], "y, x", Kernel::Atan2),
    // Hyperbolic
    kernel(&["sinh"], "x", Kernel::Sinh),
    kernel(&["cosh"], "x", Kernel::Cosh),
    kernel(&["tanh"], "x", Kernel::Tanh),
    kernel(&["sech"], "x", Kernel::Sech),
    kernel(&["csch"], "x", Kernel::Csch),
    kernel(&["coth"], "x", Kernel::Coth),
    kernel(&["asinh"], "x", Kernel::Asinh),
    kernel(&["acosh"], "x", Kernel::Acosh),
    kernel(&["atanh"], "x", Kernel::Atanh),
    // Powers
    kernel(&["exp"], "x", Kernel::Exp),
    kernel(&["exp2"], "x", Kernel::Exp2),
    kernel(&["exp10"], "x", Kernel::Exp10),
    kernel(&["expm1"], "x", Kernel::Expm1),
    kernel(&["log", "ln"], "x", Kernel::Log),
    kernel(&["log2"], "x", Kernel::Log2),
    kernel(&["log10"], "x", Kernel::Log10),
    kernel(&["log1p"], "x", Kernel::Log1p),
    primitive(&["sqrt"], "x", Primitive::Sqrt),
    formula(&["rsqrt"], "x", "1/sqrt(x)"),
    kernel(&["cbrt"], "x", Kernel::Cbrt),
    entry(&["pow"], "x, y", Body::Operator(Operator::Pow)),
    kernel(&["hypot"], "x, y", Kernel::Hypot),
    formula(&["square"], "x", "x*x"),
    formula(&["cube"], "x", "x*x*x"),
    formula(&["recip"], "x", "1/x"),
    primitive(&["fma"], "a, b, c", Primitive::MulAdd),
    // Special
    kernel(&["erf"], "x", Kernel::Erf),
    kernel(&["erfc"], "x", Kernel::Erfc),
    kernel(&["erfinv"], "x", Kernel::Erfinv),
    kernel(&["gamma", "tgamma"], "x", Kernel::Gamma),
    kernel(&["lgamma"], "x", Kernel::Lgamma),
    formula(&["sinc"], "x", "if(x == 0, 1, sin(x)/x)"),
    kernel(&["j0"], "x", Kernel::J0),
    kernel(&["j1"], "x", Kernel::J1),
    kernel(&["jn"], "n, x", Kernel::Jn),
    kernel(&["y0"], "x", Kernel::Y0),
    kernel(&["y1"], "x", Kernel::Y1),
    kernel(&["yn"], "n, x", Kernel::Yn),
    kernel(&["ellipk"], "m", Kernel::Ellipk),
    kernel(&["ellipe"], "m", Kernel::Ellipe),
    // Rounding
    primitive(&["abs", "fabs"], "x", Primitive::Abs),
    primitive(&["floor"], "x", Primitive::Floor),
    primitive(&["ceil"], "x", Primitive::Ceil),
    primitive(&["trunc"], "x", Primitive::Trunc),
    formula(&["fract"], "x", "x - floor(x)"),
    primitive(&["rint"], "x", Primitive::Rint),
    kernel(&["round"], "x", Kernel::Round),
    // Remainders
    kernel(&["fmod"], "x, y", Kernel::Fmod),
    kernel(&["modulo"], "x, y", Kernel::Modulo),
    // Choice
    entry(&["if", "select", "ifelse"], "c, a, b", Body::Operator(Operator::If)),
    variadic(primitive(&["min"], "a, b", Primitive::Min)),
    variadic(primitive(&["max"], "a, b", Primitive::Max)),
    formula(&["fmin"], "a, b", "if(b < a or a != a, b, a)"),
    formula(&["fmax"], "a, b", "if(b > a or a != a, b, a)"),
    formula(&["clamp"], "x, lo, hi", "min(max(x, lo), hi)"),
    formula(&["isnan"], "x", "x != x"),
    formula(&["isinf"], "x", "abs(x) == inf"),
    formula(&["isfinite"], "x", "abs(x) < inf"),
    formula(&["ifnan"], "a, fallback", "if(a != a, fallback, a)"),
    // Steps
    kernel(&["sign", "sgn"], "x", Kernel::Sign),
    kernel(&["copysign"], "a, b", Kernel::Copysign),
    formula(&["step"], "x", "x >= 0"),
    formula(&["step"], "edge, x", "x >= edge"),
    formula(&["heaviside"], "x, at_zero", "if(x == 0, at_zero, x > 0)"),
    formula(&["delta"], "x", "x == 0"),
    // Blends
    formula(&["lerp", "mix"], "a, b, t", "fma(t, b, fma(-t, a, a))"),
    formula(&["smoothstep"], "lo, hi, x", "t = clamp((x - lo)/(hi - lo), 0, 1); t*t*(3 - 2*t)"),
    kernel(&["sigmoid"], "x", Kernel::Sigmoid),
    formula(&["radians"], "x", "x*(pi/180)"),
    formula(&["degrees"], "x", "x*(180/pi)"),
];
