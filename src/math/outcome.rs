//! How one of a kernel's branch-free paths says which lanes it has settled.

use super::Lanes;

/// What a main path is being run or recorded for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mode {
    /// Code for one point runs under the host's floating-point traps; batches mask them.
    pub point: bool,
    /// Whether up to 4 ULP of error may be traded for speed.
    pub fast: bool,
    /// Whether [`Lanes::scale`] is one instruction.
    pub scales: bool,
    /// Whether an angle has only one function, and a blend costs less than a multiplication.
    pub blends: bool,
}

impl Mode {
    /// The reference, and the mode of every path but the main one.
    pub const PLAIN: Self = Self { point: false, fast: false, scales: false, blends: false };

    /// `x` where `usual` holds. Elsewhere the cold path has the last word, and point code goes on
    /// with `harmless`, so that the rest of the main path cannot trap. Zero is the cheapest.
    #[inline(always)]
    pub fn sanitize<L: Lanes>(self, usual: L::Mask, x: L, harmless: f64) -> L {
        if self.point { L::select(usual, x, harmless) } else { x }
    }

    /// `usual` for point code, which must keep clear of traps; every lane for batches.
    #[inline(always)]
    pub fn in_point_code<L: Lanes>(self, usual: L::Mask) -> L::Mask {
        if self.point { usual } else { true.into() }
    }
}

/// The result of a path.
#[derive(Clone, Copy)]
pub(crate) struct Outcome<L: Lanes> {
    pub value: L,
    /// The lanes in which `value` is the answer. The others go to the next path.
    pub usual: L::Mask,
}

impl<L: Lanes> Outcome<L> {
    /// The outcome of a main path that serves every argument.
    #[inline(always)]
    pub fn everywhere(value: L) -> Self {
        Self { value, usual: true.into() }
    }

    /// NaN in these lanes.
    #[inline(always)]
    pub fn invalid(lanes: L::Mask) -> Self {
        Self { value: f64::NAN.into(), usual: lanes }
    }

    #[inline(always)]
    pub fn map(self, change: impl FnOnce(L) -> L) -> Self {
        Self { value: change(self.value), ..self }
    }

    /// Leaves the lanes outside `lanes` to the cold path too.
    #[inline(always)]
    pub fn only(self, lanes: L::Mask) -> Self {
        Self { usual: self.usual & lanes, ..self }
    }

    /// Spares batches the cold path for a common special case, such as `pow(0, y)`. Point code does
    /// not pay for this, and finds the same `value` through the cold path.
    #[inline(always)]
    pub fn shortcut(self, mode: Mode, lanes: L::Mask, value: impl Into<L>) -> Self {
        if mode.point {
            return self;
        }
        Self { value: L::select(lanes, value, self.value), usual: self.usual | lanes }
    }
}
