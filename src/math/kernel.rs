//! The list of kernels, and the ways to run one.

use super::{Lanes, Mode, Outcome, Real};

/// A math function of one or two arguments. One of one argument ignores `y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub(crate) enum Kernel {
    Exp,
    Log,
    Pow,
    Sin,
    Cos,
    Tan,
    Fmod,
}

impl Kernel {
    pub fn arity(self) -> usize {
        if matches!(self, Self::Pow | Self::Fmod) { 2 } else { 1 }
    }

    /// The branch-free main path; `None` for a function that is a scalar call in every lane.
    #[inline(always)]
    pub fn main_path<L: Lanes>(self, _x: L, _y: L, _mode: Mode) -> Option<Outcome<L>> {
        None
    }

    /// The value in a lane that the main path left. The caller masks floating-point traps.
    pub fn cold_path<T: Real>(self, x: T, y: T) -> T {
        let (x, y) = (x.widen(), y.widen());
        T::narrow(match self {
            Self::Exp => libm::exp(x),
            Self::Log => libm::log(x),
            Self::Pow => libm::pow(x, y),
            Self::Sin => libm::sin(x),
            Self::Cos => libm::cos(x),
            Self::Tan => libm::tan(x),
            Self::Fmod => libm::fmod(x, y),
        })
    }

    /// The value at one point. The caller masks floating-point traps.
    pub fn eval<T: Real>(self, x: T, y: T) -> T {
        self.cold_path(x, y)
    }

    /// The values at many points, as [`Kernel::eval`] gives them. The slices are equally long.
    pub fn eval_slice<T: Real>(self, x: &[T], y: &[T], results: &mut [T]) {
        for ((result, &x), &y) in results.iter_mut().zip(x).zip(y) {
            *result = self.eval(x, y);
        }
    }
}
