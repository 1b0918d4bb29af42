//! Paths for special arguments that several kernels share.

use super::bits::Bits;
use super::{Lanes, Mode, Outcome};

/// For a function that is NaN unless its argument is finite.
pub(super) fn only_finite<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    Outcome::invalid(!x.is_finite())
}

/// For a function that keeps an infinity.
pub(super) fn unbounded<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    Outcome { value: x, usual: !x.is_finite() }
}

/// For a function that is `1/x` near 0. It takes NaN too.
pub(super) fn pole<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    Outcome { value: L::from(1.0) / x, usual: !x.abs().ge(1.0) }
}

/// For a function that falls from infinity at 0, and is NaN below. It takes what is not positive.
pub(super) fn falling_ends<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    let value = L::select(x.eq(0.0), f64::INFINITY, f64::NAN);
    Outcome { value, usual: !x.is_positive_and_finite() }
}

pub(super) fn unordered<L: Lanes>(x: L, y: L, _: Mode) -> Outcome<L> {
    Outcome::invalid(x.unordered(y))
}
