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
    formula(&["sec"], "x", "1/cos(x)"),
    formula(&["csc"], "x", "1/sin(x)"),
    formula(&["cot"], "x", "1/tan(x)"),
    // Powers
    kernel(&["exp"], "x", Kernel::Exp),
    kernel(&["log", "ln"], "x", Kernel::Log),
    primitive(&["sqrt"], "x", Primitive::Sqrt),
    entry(&["pow"], "x, y", Body::Operator(Operator::Pow)),
    primitive(&["fma"], "a, b, c", Primitive::MulAdd),
    // Rounding
    primitive(&["abs", "fabs"], "x", Primitive::Abs),
    primitive(&["floor"], "x", Primitive::Floor),
    primitive(&["ceil"], "x", Primitive::Ceil),
    primitive(&["trunc"], "x", Primitive::Trunc),
    primitive(&["rint"], "x", Primitive::Rint),
    // Remainders
    kernel(&["fmod"], "x, y", Kernel::Fmod),
    // Choice
    entry(&["if", "select", "ifelse"], "c, a, b", Body::Operator(Operator::If)),
    variadic(primitive(&["min"], "a, b", Primitive::Min)),
    variadic(primitive(&["max"], "a, b", Primitive::Max)),
];
