//! Numbers of about 31 digits, as the unevaluated sum of two doubles.

pub(crate) mod functions;

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::multiply_out;
use functions::{HALF_PI, ONE, signed};

/// The number `hi + lo`, where `hi` is the double nearest to it. It has the range of a double, and
/// loses digits below 1e-290.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
#[repr(C)]
pub struct DoubleDouble {
    /// The leading part.
    pub hi: f64,
    /// What `hi` leaves over.
    pub lo: f64,
}

impl DoubleDouble {
    pub(super) const HALF_PI: Self = Self { hi: HALF_PI[0], lo: HALF_PI[1] };

    /// `a + b`, exactly.
    fn sum(a: f64, b: f64) -> Self {
        let (large, small) = if a.abs() < b.abs() { (b, a) } else { (a, b) };
        let hi = a + b;
        Self { hi, lo: if hi.is_finite() { small - (hi - large) } else { 0.0 } }
    }

    /// `a*b`, exactly.
    fn product(a: f64, b: f64) -> Self {
        Self { hi: a * b, lo: a.mul_add(b, -(a * b)) }
    }

    /// `head + tail`, but a zero keeps its sign and an infinity takes no NaN from its tail.
    pub(crate) fn joined(head: f64, tail: f64) -> Self {
        if tail == 0.0 || !head.is_finite() { head.into() } else { Self::sum(head, tail) }
    }

    /// `self*factor - term`, to 31 digits of the larger. That is faster than the operators.
    pub(super) fn mul_sub(self, factor: Self, term: Self) -> Self {
        let head = Self::product(self.hi, factor.hi);
        let (sum, cross) =
            (Self::sum(head.hi, -term.hi), self.hi * factor.lo + self.lo * factor.hi);
        Self::joined(sum.hi, sum.lo + (head.lo + cross - term.lo))
    }

    /// The number times `2^exponent`.
    pub(crate) fn scaled(self, exponent: i32) -> Self {
        Self::joined(libm::ldexp(self.hi, exponent), libm::ldexp(self.lo, exponent))
    }

    pub(crate) fn abs(self) -> Self {
        signed(self, self)
    }

    pub(crate) fn power(self, exponent: i32) -> Self {
        let power = multiply_out(exponent.unsigned_abs(), ONE, self, Mul::mul);
        if exponent < 0 { ONE / power } else { power }
    }
}

impl From<f64> for DoubleDouble {
    fn from(hi: f64) -> Self {
        Self { hi, lo: 0.0 }
    }
}

impl Neg for DoubleDouble {
    type Output = Self;
    fn neg(self) -> Self {
        Self { hi: -self.hi, lo: -self.lo }
    }
}

impl<R: Into<Self>> Add<R> for DoubleDouble {
    type Output = Self;
    fn add(self, other: R) -> Self {
        let other = other.into();
        // The tails are summed exactly too, since the heads may cancel.
        let (heads, tails) = (Self::sum(self.hi, other.hi), Self::sum(self.lo, other.lo));
        let first = Self::joined(heads.hi, heads.lo + tails.hi);
        Self::joined(first.hi, first.lo + tails.lo)
    }
}

impl<R: Into<Self>> Sub<R> for DoubleDouble {
    type Output = Self;
    fn sub(self, other: R) -> Self {
        self.add(other.into().neg())
    }
}

impl<R: Into<Self>> Mul<R> for DoubleDouble {
    type Output = Self;
    fn mul(self, other: R) -> Self {
        let other = other.into();
        let head = Self::product(self.hi, other.hi);
        Self::joined(head.hi, head.lo + self.hi.mul_add(other.lo, self.lo * other.hi))
    }
}

impl<R: Into<Self>> Div<R> for DoubleDouble {
    type Output = Self;
    fn div(self, other: R) -> Self {
        let divisor = other.into();
        let guess = self.hi / divisor.hi;
        let left = (-guess).mul_add(divisor.hi, self.hi) + (-guess).mul_add(divisor.lo, self.lo);
        Self::joined(guess, if divisor.hi.is_finite() { left / divisor.hi } else { 0.0 })
    }
}
