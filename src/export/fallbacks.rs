//! Built-ins as formulas over their own parameters, for languages that lack them or mean
//! something else by them. A formula here stays right if both sides of each `if` are computed.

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

/// Three steps of Halley's method, from Winitzki's approximation.
const ERFINV: &str = "a = if(abs(x) < 1, abs(x), 0); l = log1p(-a*a); b = 2/(pi*0.147) + l/2
    newton(y) = if(a < 0.5, erf(y) - a, 1 - a - erfc(y))*(sqrt(pi)/2)*exp(y*y)
    halley(y) = y - newton(y)/(1 + y*newton(y))
    root = halley(halley(halley(sqrt(sqrt(b*b - l/0.147) - b))))
    copysign(if(abs(x) < 1, root, if(abs(x) == 1, inf, nan)), x)";

/// `polygamma` of orders 0 and 1: reflection, ten steps of the recurrence, then Stirling's series.
const DIGAMMA: &str = "z = if(x < 0, 1 - x, x); w = z + 10; q = 1/w^2
    tail = q*(1/12 - q*(1/120 - q*(1/252 - q*(1/240 - q*(1/132 - q*(691/32760 - q/12))))))
    right = log(w) - 0.5/w - tail - sum([1/(z + k) for k in range(1, 10)]) - 1/z
    angle = if(x < 0, pi*(x - round(x)), 1)
    if(x < 0, if(angle == 0, nan, right - pi/tan(angle)), right)";
const TRIGAMMA: &str = "z = if(x < 0, 1 - x, x); w = z + 10; q = 1/w^2
    tail = q*(1/6 - q*(1/30 - q*(1/42 - q*(1/30 - q*(5/66 - q*(691/2730 - q*7/6))))))
    right = (1 + 0.5/w + tail)/w + sum([1/(z + k)^2 for k in range(10)])
    if(x < 0, (pi/sin(if(x < 0, pi*(x - round(x)), 1)))^2 - right, right)";

/// For any language that has no such function.
pub(super) const MISSING: &[(&str, &str)] = &[
    ("min", "if(b != b or b < a, b, a)"),
    ("max", "if(b != b or b > a, b, a)"),
    ("sec", "1/cos(x)"),
    ("csc", "1/sin(x)"),
    ("cot", "1/tan(x)"),
    ("sech", "t = exp(-abs(x)); 2*t/(1 + t*t)"),
    ("csch", "copysign(2*exp(-abs(x))/expm1(-2*abs(x)), x)"),
    ("coth", "1/tanh(x)"),
    ("exp2", "2^x"),
    ("exp10", "10^x"),
    ("log10", "log(x)/log(10)"),
    ("cbrt", "copysign(abs(x)^(1/3), x)"),
    ("erfinv", ERFINV),
    ("digamma", DIGAMMA),
    ("trigamma", TRIGAMMA),
    ("ellipk", after_means!("if(m == 1, inf, if(m == -inf, 0, pi/(s[0] + s[1])))")),
    ("ellipe", after_means!("if(m == 1, 1, if(m == -inf, inf, pi/(s[0] + s[1])*s[2]))")),
    ("sigmoid", "t = exp(-abs(x)); if(x < 0, t, 1)/(1 + t)"),
    ("sign", "if(x > 0, 1, if(x < 0, -1, x))"),
    ("copysign", "if(b + 1/b < 0, -abs(a), abs(a))"),
    ("round", "t = trunc(x); if(abs(x - t) >= 0.5, t + sign(x), t)"),
    ("rint", "r = round(x); if(abs(r - x) == 0.5, 2*round(x/2), r)"),
    ("modulo", "r = fmod(x, y); copysign(r + if(r < 0 and y > 0 or r > 0 and y < 0, y, 0), y)"),
    (
        "hypot",
        "m = max(abs(x), abs(y))
         if(isinf(x) or isinf(y), inf, if(m == 0, 0, m*sqrt((x/m)^2 + (y/m)^2)))",
    ),
];

/// For a language whose Bessel functions take an integer order that is not negative.
pub(super) const WHOLE_ORDERS: &[(&str, &str)] = &[
    (
        "jn",
        "whole = n == trunc(n) and abs(n) <= 100000; v = jn(if(whole, abs(n), 0), x)
         if(whole, if(fmod(n, 2) == -1, -v, v), nan)",
    ),
    (
        "yn",
        "whole = n == trunc(n) and abs(n) <= 100000 and x >= 0; v = yn(if(whole, abs(n), 0), abs(x))
         if(whole, if(fmod(n, 2) == -1, -v, v), nan)",
    ),
];

/// For a language that throws, turns complex or is undefined where we give NaN.
pub(super) const REAL_DOMAINS: &[(&str, &str)] = &[
    ("sqrt", "sqrt(if(x < 0, nan, x))"),
    ("log", "log(if(x < 0, nan, x))"),
    ("log2", "log2(if(x < 0, nan, x))"),
    ("log10", "log10(if(x < 0, nan, x))"),
    ("asin", "asin(if(abs(x) > 1, nan, x))"),
    ("acos", "acos(if(abs(x) > 1, nan, x))"),
    (
        "pow",
        "m = abs(x)^y; odd = y - 2*floor(y/2) == 1 and y == floor(y)
         if(x < 0 and x > -inf and y != floor(y), nan, if(odd and x + 1/x < 0, -m, m))",
    ),
];

/// The same, for the functions that even Stan refuses to take out of their domains.
pub(super) const CHECKED_DOMAINS: &[(&str, &str)] = &[
    ("log1p", "log1p(if(x < -1, nan, x))"),
    ("acosh", "acosh(if(x < 1, nan, x))"),
    ("atanh", "atanh(if(abs(x) > 1, nan, x))"),
];

/// The index that `Op::Lookup` reads, from `at, last`.
pub(super) const TABLE_INDEX: (&str, &str) =
    ("if(at > 0, if(at < last, floor(at), last), 0)", "at, last");
