//! Ranges that are worked out in double, and then widened by the rounding errors of the engines.

use super::range::{INF, Range};
use crate::math::{Precision, Real};

pub(super) type Wide = Range<f64>;

/// The numbers that the engines compute in.
#[derive(Clone, Copy)]
pub(super) struct Rounding {
    pub epsilon: f64,
    /// The least normal number.
    pub tiny: f64,
    /// Up to here, a few numbers can be added.
    pub huge: f64,
}

impl Rounding {
    pub fn of<T: Real>() -> Self {
        let (epsilon, tiny) = match T::PRECISION {
            Precision::Double => (f64::EPSILON, f64::MIN_POSITIVE),
            Precision::Float => (f32::EPSILON.into(), f32::MIN_POSITIVE.into()),
        };
        Self { epsilon, tiny, huge: 0.125 / tiny }
    }

    /// `range`, give or take some ULP of terms up to `size`.
    pub fn widen(self, range: Wide, ulps: f64, size: f64) -> Wide {
        let slack = if size < self.huge { ulps * self.epsilon * size + self.tiny } else { INF };
        Wide::between(range.lo - slack, range.hi + slack)
    }
}

#[inline(always)]
pub(super) fn size(x: Wide) -> f64 {
    x.abs().hi
}

/// The least range that holds the values, or everything if one is NaN.
#[inline(always)]
pub(super) fn spanning(values: impl IntoIterator<Item = f64>) -> Wide {
    let (mut lo, mut hi, mut has_nan) = (INF, -INF, false);
    for value in values {
        (lo, hi) = (if value < lo { value } else { lo }, if value > hi { value } else { hi });
        has_nan |= value.is_nan();
    }
    if has_nan { Wide::entire() } else { Wide::between(lo, hi) }
}
