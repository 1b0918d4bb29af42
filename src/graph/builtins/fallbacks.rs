//! The longer formulas that stand for built-ins in a language that lacks them.

use super::fitted::erfcx_fall;

/// `$last`, after twelve steps of the arithmetic-geometric mean, which suffice for any double.
/// `s` holds the two means, `E/K`, and the weight of the next term of that.
macro_rules! after_means {
    ($last:literal) => {
        concat!(
            "next(s) = [(s[0] + s[1])/2, sqrt(s[0]*s[1]), s[2] - s[3]*((s[0] - s[1])/2)^2, 2*s[3]]
             thrice(s) = next(next(next(s)))
             s = thrice(thrice(thrice(thrice([1, sqrt(1 - m), 1 - m/2, 1]))));",
            $last
        )
    };
}

pub(super) const ELLIPK: &str = after_means!("if(m == 1, inf, if(m == -inf, 0, pi/(s[0] + s[1])))");
pub(super) const ELLIPE: &str =
    after_means!("if(m == 1, 1, if(m == -inf, inf, pi/(s[0] + s[1])*s[2]))");

/// Three steps of Halley's method, from Winitzki's approximation.
pub(super) const ERFINV: &str =
    "a = if(abs(x) < 1, abs(x), 0); l = log1p(-a*a); b = 2/(pi*0.147) + l/2
    newton(y) = if(a < 0.5, erf(y) - a, 1 - a - erfc(y))*(sqrt(pi)/2)*exp(y*y)
    halley(y) = y - newton(y)/(1 + y*newton(y))
    root = halley(halley(halley(sqrt(sqrt(b*b - l/0.147) - b))))
    copysign(if(abs(x) < 1, root, if(abs(x) == 1, inf, nan)), x)";

pub(super) const ERFCX: &str = concat!(
    "u = 1/max(x, 1); near = clamp(x, -30, 1); s = near*near; fall = ",
    erfcx_fall!(),
    "; if(x < 1, exp(s)*(1 + fma(near, near, -s))*erfc(near), u/sqrt(pi)/(1 + u*u*fall/2))"
);

/// Three steps of Halley's method, from the series about the branch point or Winitzki's guess.
pub(super) const LAMBERTW: &str =
    "p = sqrt(2*clamp(e*x + 1, 0, 1)); series = -1 + p*(1 - p*(1/3 - p*(11/72)))
    z = if(p > 0.001 and x < inf, x, 0); l = log1p(z)
    newton(w) = (z*exp(-w) - w)/(1 + w)
    halley(w) = w + newton(w)/(1 + newton(w)*(2 + w)/(2 + 2*w))
    root = halley(halley(halley(if(z < -0.25, series, l*(1 - log1p(l)/(2 + l))))))
    if(x < -1/e, nan, if(x == inf or x == 0, x, if(p > 0.001, root, series)))";

/// The mean of `exp(x*cos(t))*$weight` over half a turn, times `$factor`. The midpoint rule
/// converges geometrically here, and leaves out the angles at which the terms have vanished.
macro_rules! mean_over_angles {
    ($weight:literal, $factor:literal) => {
        concat!(
            "a = min(abs(x), 800); h = asin(sqrt(21/max(a, 21)))/12; half = exp(a/2)
             term(t) = exp(-2*a*sin(t/2)^2)*",
            $weight,
            "; sum([term((k + 0.5)*h) for k in range(24)])*h/pi*",
            $factor,
            "*half*half"
        )
    };
}

pub(super) const BESSEL_I0: &str = mean_over_angles!("1", "1");
pub(super) const BESSEL_I1: &str = mean_over_angles!("sin(t)^2", "copysign(a, x)");

/// `$series` below 1. Beyond, the same rule for the integral of `exp(-x*cosh(t))*$weight`.
macro_rules! series_or_integral {
    ($series:literal, $weight:literal) => {
        concat!(
            "q = min(x, 1)^2/4; l = log(x) - log(2); series = ",
            $series,
            "; a = clamp(x, 1, 800); h = asinh(sqrt(21/a))/12
             term(t) = exp(-2*a*sinh(t/2)^2)*",
            $weight,
            "; integral = sum([term((k + 0.5)*h) for k in range(24)])*h*exp(-a)
             if(x == 0, inf, if(x < 1, series, integral))"
        )
    };
}

pub(super) const BESSEL_K0: &str =
    series_or_integral!("sum([q^k/gamma(k + 1)^2*(digamma(k + 1) - l) for k in range(10)])", "1");
pub(super) const BESSEL_K1: &str = series_or_integral!(
    "1/x + x/2*sum([q^k/(gamma(k + 1)*gamma(k + 2))*(l - (digamma(k + 1) + digamma(k + 2))/2)
        for k in range(10)])",
    "cosh(t)"
);

pub(super) const ASEC: &str = "atan2(sqrt(abs(x) - 1)*sqrt(abs(x) + 1), copysign(1, x))";
pub(super) const ACSC: &str = "atan2(copysign(1, x), sqrt(abs(x) - 1)*sqrt(abs(x) + 1))";
pub(super) const ACOTH: &str = "copysign(log1p(2/(abs(x) - 1))/2, x)";
pub(super) const ASECH: &str = "log1p(sqrt((1 - x)*(1 + x))) - log(x)";
pub(super) const ACSCH: &str =
    "a = abs(x); copysign(if(a < 1, log1p(sqrt(1 + a*a)) - log(a), asinh(1/a)), x)";
pub(super) const EXPREL: &str = "a = min(x, 800); half = exp(a/2)
    if(x == 0, 1, if(x > 80, half/a*half, expm1(x)/x))";
pub(super) const LOGADDEXP: &str = "max(a, b) + log1p(exp(if(a == b, 0, -abs(a - b))))";
pub(super) const CSCH: &str = "copysign(2*exp(-abs(x))/expm1(-2*abs(x)), x)";
pub(super) const HYPOT: &str = "m = max(abs(x), abs(y))
    if(isinf(x) or isinf(y), inf, if(m == 0, 0, m*sqrt((x/m)^2 + (y/m)^2)))";
pub(super) const ROUND: &str = "t = trunc(x); if(abs(x - t) >= 0.5, t + sign(x), t)";
pub(super) const MODULO: &str =
    "r = fmod(x, y); copysign(r + if(r < 0 and y > 0 or r > 0 and y < 0, y, 0), y)";
