//! How a kernel's branch-free main path says which lanes it has settled.

use super::Lanes;

/// What a main path is being run or recorded for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mode {
    /// Code for one point runs under the host's floating-point traps; batches mask them.
    pub point: bool,
    /// Whether up to 4 ULP of error may be traded for speed.
    pub fast: bool,
}

impl Mode {
    /// `x` where `usual` holds. Elsewhere the cold path has the last word, and point code goes on
    /// with `harmless`, so that the rest of the main path cannot trap. Zero is the cheapest.
    #[inline(always)]
    pub fn admit<L: Lanes>(self, usual: L::Mask, x: L, harmless: f64) -> L {
        if self.point { L::select(usual, x, harmless) } else { x }
    }
}

/// The result of a main path.
#[derive(Clone, Copy)]
pub(crate) struct Outcome<L: Lanes> {
    pub value: L,
    /// The lanes in which `value` is the answer. The others go to the cold path.
    pub usual: L::Mask,
}

impl<L: Lanes> Outcome<L> {
    /// The outcome of a main path that serves every argument.
    #[inline(always)]
    pub fn everywhere(value: L) -> Self {
        Self { value, usual: true.into() }
    }

    /// Spares batches the cold path for a common special case, such as `exp` underflowing to 0.
    /// The cold path must give the same `value` there, since point code does not pay for this.
    #[inline(always)]
    pub fn shortcut(self, mode: Mode, lanes: L::Mask, value: impl Into<L>) -> Self {
        if mode.point {
            return self;
        }
        Self { value: L::select(lanes, value, self.value), usual: self.usual | lanes }
    }
}
