//! Which of the failed points a call reports.

use crate::lower::Failure;
use crate::math::Real;

/// The index of the first point that failed, and its first output.
pub(crate) type Failed<T> = Option<(usize, T)>;

pub(super) fn ends_call<T: Real>(failed: Failed<T>) -> bool {
    failed.is_some_and(|(_, output)| Failure::ends_call(output))
}

/// The one to report: that which ends the call, or else the earlier.
pub(super) fn foremost<T: Real>(a: Failed<T>, b: Failed<T>) -> Failed<T> {
    a.into_iter().chain(b).min_by_key(|&failed| (!ends_call(Some(failed)), failed.0))
}
