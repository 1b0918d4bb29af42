//! Arithmetic of about 100 bits, for the functions that run as scalar loops.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::pair::Pair;
use super::scalar::Scalar;

#[derive(Clone, Copy)]
pub(super) struct DoubleDouble(Pair<Scalar<f64>>);

impl DoubleDouble {
    pub const HALF_PI: Self = {
        let [high, low, _] = super::coefficients::HALF_PI.double;
        Self(Pair { high: Scalar(high), low: Scalar(low) })
    };

    pub fn rounded(self) -> f64 {
        self.0.rounded().0
    }

    pub fn sqrt(self) -> Self {
        let root = self.rounded().sqrt();
        (self - Self::from(root) * root) / (2.0 * root) + root
    }
}

impl From<f64> for DoubleDouble {
    fn from(value: f64) -> Self {
        Self(Pair { high: Scalar(value), low: Scalar(0.0) })
    }
}

impl Neg for DoubleDouble {
    type Output = Self;
    fn neg(self) -> Self {
        Self(Pair { high: -self.0.high, low: -self.0.low })
    }
}

impl<R: Into<Self>> Add<R> for DoubleDouble {
    type Output = Self;
    fn add(self, other: R) -> Self {
        let (a, b) = (self.0, other.into().0);
        let (large, small) = if a.high.0.abs() < b.high.0.abs() { (b, a) } else { (a, b) };
        let head = Pair::sum(large.high, small.high);
        Self(Pair::sum(head.high, head.low + (a.low + b.low)))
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
        let (a, b) = (self.0, other.into().0);
        let head = Pair::product(a.high, b.high);
        Self(Pair::sum(head.high, head.low + (a.high * b.low + a.low * b.high)))
    }
}

impl<R: Into<Self>> Div<R> for DoubleDouble {
    type Output = Self;
    fn div(self, other: R) -> Self {
        let divisor = other.into();
        let guess = self.rounded() / divisor.rounded();
        Self::from(guess) + (self - divisor * guess).rounded() / divisor.rounded()
    }
}
