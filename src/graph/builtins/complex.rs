//! The parts of built-ins at `x + iy`, and the names that only a complex program knows.
//!
//! The branch cuts are C99's: on a cut, the sign of the zero part picks the side. Each threshold
//! suits float as well as double.

use super::table::entry;
use super::{Body, Builtin, Growth};

/// In two factors where the modulus alone might overflow.
pub(super) const EXP: &str = "m = exp(if(x > 80, x/2, x)); f = if(x > 80, m, 1)
    m*cos(y)*f; if(y == 0, y, m*sin(y)*f)";
pub(super) const EXP2: &str = "exp2(x)*cos(y*log(2)); if(y == 0, y, exp2(x)*sin(y*log(2)))";
pub(super) const EXP10: &str = "exp10(x)*cos(y*log(10)); if(y == 0, y, exp10(x)*sin(y*log(10)))";
pub(super) const EXPM1: &str = "expm1(x)*cos(y) - 2*sin(y/2)^2; if(y == 0, y, exp(x)*sin(y))";

pub(super) const LOG: &str = "a = max(abs(x), abs(y)); b = min(abs(x), abs(y))
    k = if(a > 2^100, -1, if(a < 2^-100, 60, 0)); s = if(k < 0, 0.5, if(k > 0, 2^60, 1))
    if(a > 0.6 and a < 1.5, log1p(fma(b, b, (a - 1)*(a + 1)))/2, log(hypot(x*s, y*s)) - k*log(2))
    atan2(y, x)";
pub(super) const LOG2: &str = "x/log(2); y/log(2)";
pub(super) const LOG10: &str = "x/log(10); y/log(10)";
pub(super) const LOG1P: &str = "if(max(abs(x), abs(y)) < 0.5, log1p(fma(y, y, x*(2 + x)))/2, u); v";

pub(super) const SINH: &str = "sinh(x)*cos(y); if(y == 0, y, cosh(x)*sin(y))";
pub(super) const COSH: &str = "cosh(x)*cos(y); if(y == 0, y*copysign(1, x), sinh(x)*sin(y))";
pub(super) const TANH: &str =
    "t = tan(y); s = sinh(x); b = 1 + t^2; d = 1 + b*s^2; far = abs(x) > 20
    if(far, copysign(1, x), b*s*sqrt(1 + s^2)/d); if(far, 4*t/b*exp(-2*abs(x)), t/d)";

/// Kahan's forms.
pub(super) const ASIN: &str = "atan2(x, u*p - v*q); asinh(u*q - v*p)";
pub(super) const ACOS: &str = "2*atan2(u, p); asinh(p*v - q*u)";
pub(super) const ACOSH: &str = "asinh(u*p + v*q); 2*atan2(v, p)";
pub(super) const ATANH: &str = "a = abs(x); h = hypot(x, y); d = hypot(1 - a, y); far = h > 2^40
    near = if(d < 2^-30, (log(1 + a) - log(d))/2, log1p(4*a/d^2)/4)
    if(far, if(h == inf, copysign(0, x), x/h/h), copysign(near, x))
    if(far, copysign(pi/2 - ifnan(abs(y)/h/h, 0), y), atan2(2*y, (1 - a)*(1 + a) - y^2)/2)";

/// The formula holds for real arguments. A part has no complex derivative, and the sign of a
/// complex number is refused.
const fn part(names: &'static [&'static str], text: &'static str) -> Builtin {
    entry(names, "x", Body::Formula(text), Some("sign(x)"), Growth::Unknown)
}

pub(crate) static PARTS: [Builtin; 4] = [
    part(&["re", "real"], "x"),
    part(&["im", "imag", "aimag"], "x - x"),
    part(&["conj", "conjg"], "x"),
    part(&["arg", "angle"], "atan2(0, x)"),
];

/// A call without arguments.
pub(crate) static IMAGINARY_UNIT: Builtin = Builtin { params: "", ..part(&["i"], "nan") };

/// What only a complex program computes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ComplexPart {
    Re,
    Im,
    Conj,
    Arg,
    Unit,
}

impl ComplexPart {
    pub fn of(builtin: &Builtin) -> Option<Self> {
        let mut all = PARTS.iter().chain([&IMAGINARY_UNIT]);
        let at = all.position(|own| std::ptr::eq(own, builtin))?;
        Some([Self::Re, Self::Im, Self::Conj, Self::Arg, Self::Unit][at])
    }
}
