//! The passes and paths that only some programs and calls take. The test of crossings sees which
//! were taken together, and lowers the sizes from which they are. Other builds keep none of this.

macro_rules! paths {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[cfg_attr(not(all(feature = "device", emitter, target_arch = "x86_64")), allow(dead_code))]
        pub(crate) enum Path {
            $($(#[$doc])* $name,)*
        }

        #[cfg(test)]
        impl Path {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

paths! {
    /// Codes for the points that fail.
    Failures,
    HostCalls,
    Tables,
    HostArrays,
    /// A read of a host's array whose offset stays in a general register.
    ScalarEntries,
    Loops,
    /// A loop that the lanes of a vector leave one by one.
    MaskedLoops,
    /// A batch whose loops call the host, which takes its points one by one.
    Pointwise,
    /// In float, work on parameters alone that is done in double.
    DoubleSetup,
    FastMath,
    PackedCalls,
    PackedDivisions,
    /// An inlined kernel that has a cold path.
    ColdPaths,
    /// A batch that is compiled again, with the kernels' later paths inlined.
    LaterPaths,
    Extrema,
    ComparedRoots,
    JoinedMasks,
    /// A choice among constants or parameters that is made after the costly work on it.
    LateChoices,
    HoistedReciprocals,
    SharedReciprocals,
    /// Divisions and square roots that leave the divider.
    NewtonSteps,
    Residents,
    Hoisting,
    /// The split of a grid by its axes.
    Axes,
    /// The cut of a batch at its host calls.
    Phases,
    Guards,
    /// The order that computes the outputs side by side.
    InterleavedOutputs,
    /// Point code that runs with traps masked.
    MaskedPoint,
    /// A program that is interpreted because of its size.
    TooLarge,
    Threads,
    StreamingStores,
    /// Dense columns that are copied, since they share a set of the cache.
    CrowdedColumns,
    /// A checked batch whose screen lets NaNs through.
    NanScreen,
    Device,
    /// A call on a device that takes several launches.
    Launches,
    /// A launch whose description is too long to be an argument.
    WordsInMemory,
}

#[cfg(not(test))]
impl Path {
    #[inline(always)]
    pub fn taken(self) {}

    /// The size from which this path is taken: `usual`, unless a test has asked for `lowered`.
    #[inline(always)]
    pub fn threshold(self, usual: usize, _lowered: usize) -> usize {
        usual
    }
}

#[cfg(test)]
pub(crate) use watched::Watch;

#[cfg(test)]
mod watched {
    use std::cell::RefCell;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    use super::Path;

    thread_local! {
        static CURRENT: RefCell<Watch> = RefCell::default();
    }

    /// What the threads that work for one test have in common.
    #[derive(Clone, Default)]
    pub(crate) struct Watch {
        lowered: Vec<Path>,
        taken: Arc<AtomicU64>,
    }

    impl Watch {
        /// Starts afresh on this thread, with the thresholds of these paths lowered.
        pub fn start(lowered: Vec<Path>) -> Self {
            let watch = Self { lowered, taken: Arc::default() };
            watch.join();
            watch
        }

        pub fn current() -> Self {
            CURRENT.with_borrow(Self::clone)
        }

        pub fn join(&self) {
            CURRENT.set(self.clone());
        }

        pub fn has_seen(&self, path: Path) -> bool {
            self.taken.load(Relaxed) >> path as u8 & 1 == 1
        }
    }

    impl Path {
        pub fn taken(self) {
            CURRENT.with_borrow(|watch| watch.taken.fetch_or(1 << self as u8, Relaxed));
        }

        pub fn threshold(self, usual: usize, lowered: usize) -> usize {
            if CURRENT.with_borrow(|watch| watch.lowered.contains(&self)) { lowered } else { usual }
        }
    }
}
