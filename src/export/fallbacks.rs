//! Built-ins as formulas over their own parameters, for languages that mean something else by
//! them. A formula here stays right if both sides of each `if` are computed.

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

/// The orders of `polygamma` that any language can have.
pub(super) const POLYGAMMAS: &[(&str, &str)] = &[("digamma", DIGAMMA), ("trigamma", TRIGAMMA)];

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

/// `x^y`, from a formula for its size.
macro_rules! signed_power {
    ($size:literal) => {
        concat!(
            "m = ",
            $size,
            "; odd = y - 2*floor(y/2) == 1 and y == floor(y)
            if(x < 0 and x > -inf and y != floor(y), nan, if(odd and x + 1/x < 0, -m, m))"
        )
    };
}
pub(super) use signed_power;

/// For a language that throws, turns complex or is undefined where we give NaN.
pub(super) const REAL_DOMAINS: &[(&str, &str)] = &[
    ("sqrt", "sqrt(if(x < 0, nan, x))"),
    ("log", "log(if(x < 0, nan, x))"),
    ("log2", "log2(if(x < 0, nan, x))"),
    ("log10", "log10(if(x < 0, nan, x))"),
    ("asin", "asin(if(abs(x) > 1, nan, x))"),
    ("acos", "acos(if(abs(x) > 1, nan, x))"),
    ("pow", signed_power!("abs(x)^y")),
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
