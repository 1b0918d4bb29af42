//! The elementary functions in double-double: series on a reduced argument, and for an inverse
//! function one step of Newton's method from the double kernel's value.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, LN_2, LOG2_E};

use super::DoubleDouble as D;
use crate::math::Kernel::{self, *};

pub const ONE: D = D { hi: 1.0, lo: 0.0 };
const NAN: D = D { hi: f64::NAN, lo: 0.0 };
/// Each in three doubles, so that a large multiple can be taken away.
const LOG_2: [f64; 3] = [LN_2, 2.319_046_813_846_299_6e-17, 5.707_708_438_416_212e-34];
pub const HALF_PI: [f64; 3] = [FRAC_PI_2, 6.123_233_995_736_766e-17, -1.497_384_904_859_169_8e-33];
/// Beyond this, an angle is reduced only to the accuracy of a double.
const MAX_ANGLE: f64 = 1e15;

/// `value`, or where that is not finite, the double kernel's.
pub fn settled(kernel: Kernel, x: D, y: D, value: D) -> D {
    // A domain that ends at 1 is left by the least bit.
    let double = |x: D| match x.hi.abs() == 1.0 && x.lo != 0.0 {
        true => x.hi + f64::EPSILON.copysign(x.lo),
        false => x.hi,
    };
    if value.hi.is_finite() { value } else { kernel.eval(double(x), double(y)).into() }
}

pub fn signed(size: D, like: D) -> D {
    if like.hi.is_sign_negative() { -size } else { size }
}

pub fn floor(x: D) -> D {
    D::joined(x.hi.floor(), if x.hi.floor() == x.hi { x.lo.floor() } else { 0.0 })
}

fn is_odd(whole: D) -> bool {
    ((whole.hi % 2.0 + whole.lo % 2.0) % 2.0).abs() == 1.0
}

pub fn nearest(size: D, ties_to_even: bool) -> D {
    let (below, half) = (floor(size), D::from(0.5));
    let over = size - below;
    below + f64::from(over > half || over == half && (!ties_to_even || is_odd(below)))
}

/// Long division, 40 bits a turn, in which a divisor that a double holds leaves no error.
pub fn fmod(x: D, y: D) -> D {
    let (mut left, divisor) = (x.abs(), y.abs());
    if !left.hi.is_finite() || divisor.hi == 0.0 || divisor.hi.is_nan() {
        return NAN;
    }
    while left >= divisor {
        let step = divisor.scaled((libm::ilogb(left.hi) - libm::ilogb(divisor.hi) - 40).max(0));
        let times = floor(left / step).hi.max(1.0);
        left = left - D::product(step.hi, times) - D::product(step.lo, times);
        left = if left.hi < 0.0 { left + step } else { left };
    }
    signed(left, x)
}

pub fn modulo(x: D, y: D) -> D {
    let left = fmod(x, y);
    let wraps = left.hi != 0.0 && (left.hi < 0.0) != (y.hi < 0.0);
    signed(if wraps { left + y } else { left }.abs(), y)
}

pub fn sqrt(x: D) -> D {
    let root = x.hi.sqrt();
    let left = (-root).mul_add(root, x.hi) + x.lo;
    D::joined(root, if root == 0.0 { 0.0 } else { left / (2.0 * root) })
}

pub fn cbrt(x: D) -> D {
    let root = Cbrt.eval(x.hi, 0.0);
    (x / root / root - root) / 3.0 + root
}

pub fn hypot(x: D, y: D) -> D {
    let scale = libm::frexp(x.hi.abs().max(y.hi.abs())).1;
    sqrt(x.scaled(-scale).power(2) + y.scaled(-scale).power(2)).scaled(scale)
}

/// `sqrt(x^2 - 1)`, for an `x` from 1 on.
pub fn leg(x: D) -> D {
    sqrt(x - 1.0) * sqrt(x + 1.0)
}

/// `x` less `times` the constant.
fn reduced(x: D, times: f64, constant: [f64; 3]) -> D {
    constant.iter().filter(|_| times != 0.0).fold(x, |left, &part| left - D::product(times, part))
}

pub fn expm1(x: D) -> D {
    if x.hi.abs() > 0.4 {
        return exp(x) - 1.0;
    }
    x * (2..=24).rev().fold(ONE, |sum, k| sum * x / f64::from(k) + 1.0)
}

pub fn exp(x: D) -> D {
    if x.hi.abs() > 750.0 {
        return Exp.eval(x.hi, 0.0).into();
    }
    let times = (x.hi * LOG2_E).round_ties_even();
    (expm1(reduced(x, times, LOG_2)) + 1.0).scaled(times as i32)
}

pub fn exprel(x: D) -> D {
    // Far out `e^x` overflows before the quotient does.
    if x.hi > 700.0 { exp(x * 0.5) / x * exp(x * 0.5) } else { expm1(x) / x }
}

pub fn logaddexp(x: D, y: D) -> D {
    log1p(exp(-(x - y).abs())) + if x > y { x } else { y }
}

pub fn log1p(x: D) -> D {
    if !(-0.3..=0.5).contains(&x.hi) {
        return log(x + 1.0);
    }
    let guess = Log1p.eval(x.hi, 0.0);
    let back = expm1(guess.into());
    D::joined(guess, ((x - back) / (back + 1.0)).hi)
}

pub fn log(x: D) -> D {
    if x.hi <= 0.0 || !x.hi.is_finite() {
        return Log.eval(x.hi, 0.0).into();
    }
    let (fraction, exponent) = libm::frexp(x.hi);
    let exponent = exponent - i32::from(fraction < 0.72);
    reduced(log1p(x.scaled(-exponent) - 1.0), (-exponent).into(), LOG_2)
}

/// Exact at the powers of `base`.
pub fn logarithm(x: D, base: f64) -> D {
    let value = log(x) / log(base.into());
    let whole = value.hi.round_ties_even();
    if D::from(base).power(whole as i32) == x { whole.into() } else { value }
}

pub fn pow(x: D, y: D) -> D {
    let is_whole = floor(y) == y;
    if is_whole && y.hi.abs() <= 64.0 && x.power(y.hi as i32).hi.is_normal() {
        return x.power(y.hi as i32);
    }
    if x.hi < 0.0 && !is_whole {
        return NAN;
    }
    let size = exp(y * log(x.abs()));
    if is_whole && is_odd(y) { signed(size, x) } else { size }
}

pub fn sin_cos(x: D) -> (D, D) {
    if x.hi.abs() > MAX_ANGLE {
        let [(s, c), (t, d)] = [x.hi, x.lo].map(|x| (Sin.eval(x, x), Cos.eval(x, x)));
        return (D::product(s, d) + D::product(c, t), D::product(c, d) - D::product(s, t));
    }
    let times = (x * FRAC_2_PI).hi.round_ties_even();
    let angle = reduced(x, times, HALF_PI);
    let square = angle * angle;
    let series = |odd: i32| {
        let term =
            |sum: D, k: i32| ONE - sum * square / f64::from((2 * k + odd - 1) * (2 * k + odd));
        (1..=15).rev().fold(ONE, term)
    };
    let (sin, cos) = (angle * series(1), series(0));
    [(sin, cos), (cos, -sin), (-sin, -cos), (-cos, sin)][(times as i64 & 3) as usize]
}

pub fn tan(x: D) -> D {
    let (sin, cos) = sin_cos(x);
    sin / cos
}

pub fn atan2(y: D, x: D) -> D {
    let guess = Atan2.eval(y.hi, x.hi);
    let (sin, cos) = sin_cos(guess.into());
    let step = ((y * cos - x * sin) / (x * cos + y * sin)).hi;
    if step.is_finite() || guess.is_nan() {
        return D::joined(guess, step);
    }
    // Zeros or infinities: a multiple of an eighth of a turn.
    let eighths = (2.0 * guess * FRAC_2_PI).round_ties_even();
    signed(reduced(D::default(), -0.5 * eighths.abs(), HALF_PI), y)
}

pub fn sinh(x: D) -> D {
    if x.hi.abs() > 1.0 {
        return signed(cosh(x) - exp(-x.abs()), x);
    }
    (expm1(x) - expm1(-x)) * 0.5
}

pub fn cosh(x: D) -> D {
    exp(reduced(x, 1.0, LOG_2)) + exp(reduced(-x, 1.0, LOG_2))
}

pub fn tanh(x: D) -> D {
    let less = expm1(x.abs() * -2.0);
    signed(-less / (less + 2.0), x)
}

pub fn asinh(size: D) -> D {
    if size.hi > 1e20 {
        return reduced(log(size), -1.0, LOG_2);
    }
    log1p(size + size * size / (hypot(size, ONE) + 1.0))
}

pub fn atanh(x: D) -> D {
    signed(log1p(x.abs() * 2.0 / (ONE - x.abs())) * 0.5, x)
}
