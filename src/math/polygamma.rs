//! The derivatives of `lgamma`, from Hurwitz's zeta function.

/// The highest order whose factorial is finite.
const MAX_ORDER: f64 = 170.0;
/// The Bernoulli numbers B2 to B20.
const BERNOULLI: [f64; 10] = [
    1.0 / 6.0,
    -1.0 / 30.0,
    1.0 / 42.0,
    -1.0 / 30.0,
    5.0 / 66.0,
    -691.0 / 2730.0,
    7.0 / 6.0,
    -3617.0 / 510.0,
    43867.0 / 798.0,
    -174611.0 / 330.0,
];

pub(super) fn polygamma(n: f64, x: f64) -> f64 {
    if n == 0.0 {
        return pxfm::f_digamma(x);
    }
    if n.fract() != 0.0 || !(1.0..=MAX_ORDER).contains(&n) || x.is_nan() {
        return f64::NAN;
    }
    let sign = if n % 2.0 == 1.0 { 1.0 } else { -1.0 };
    if x >= 0.0 {
        return sign * scaled_zeta(n, x.abs());
    }
    // The sum over all whole shifts of x is periodic, and exceeds ours by the sum from 1 - x on.
    let offset = x - libm::rint(x);
    let periodic = scaled_zeta(n, offset.abs()) + sign * scaled_zeta(n, 1.0 - offset.abs());
    (if offset < 0.0 { periodic } else { sign * periodic }) - scaled_zeta(n, 1.0 - x)
}

/// `n!` times the sum of `(x + k)^-(n + 1)` over `k` from 0, for `x >= 0`.
fn scaled_zeta(n: f64, x: f64) -> f64 {
    let factorial = pxfm::f_tgamma(n + 1.0);
    // In two halves, since the power alone may underflow.
    let scaled_power = |base: f64, exponent: f64| {
        let half = pxfm::f_pow(base, -0.5 * exponent);
        factorial * half * half
    };
    let summed = (n + 13.0 - x).ceil().max(0.0);
    let far = x + summed;
    // Euler and Maclaurin's formula gives the rest.
    let (mut corrections, mut factor) = (0.0, 1.0);
    for (k, bernoulli) in (1..).map(|k| f64::from(2 * k)).zip(BERNOULLI) {
        factor *= (n + k - 2.0) * (n + k - 1.0) / (k * (k - 1.0)) / far / far;
        corrections += bernoulli * factor;
    }
    let tail = scaled_power(far, n) * ((1.0 + corrections) / n + 0.5 / far);
    (0..summed as u32).rev().fold(tail, |sum, k| sum + scaled_power(x + f64::from(k), n + 1.0))
}
