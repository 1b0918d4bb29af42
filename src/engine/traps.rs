//! Runs our arithmetic without tripping the host's floating-point traps or touching its flags.

use std::cell::Cell;
use std::hint::black_box;

thread_local! {
    /// The host's state, while this thread runs under a different one.
    static DISPLACED: Cell<Option<State>> = const { Cell::new(None) };
}

/// Runs `work` with every trap masked, then puts back the host's control word and flags.
#[inline(always)]
pub(crate) fn masked<R>(work: impl FnOnce() -> R) -> R {
    under(State::with_traps_masked, work)
}

/// Like [`masked`], but also in the default rounding and flush modes, so that what is compiled
/// does not depend on the mode that the host happened to be in.
pub(crate) fn in_default_mode<R>(work: impl FnOnce() -> R) -> R {
    under(|_| State::DEFAULT, work)
}

/// Runs a callback under the host's own control word.
#[inline(always)]
pub(crate) fn as_host<R>(callback: impl FnOnce() -> R) -> R {
    match DISPLACED.get() {
        None => callback(),
        Some(host) => switch(State::read(), host, None, callback),
    }
}

/// What a new thread calls first, to compute and to run callbacks as this one does.
pub(super) fn mode_for_new_thread() -> impl Fn() + Sync {
    let (state, displaced) = (State::read(), DISPLACED.get());
    move || {
        state.write();
        DISPLACED.set(displaced);
    }
}

#[inline(always)]
fn under<R>(change: impl FnOnce(State) -> State, work: impl FnOnce() -> R) -> R {
    let host = State::read();
    switch(host, change(host), Some(host), work)
}

#[inline(always)]
fn switch<R>(from: State, to: State, displaced: Option<State>, work: impl FnOnce() -> R) -> R {
    struct Restore(State, Option<Option<State>>);

    impl Drop for Restore {
        #[inline(always)]
        fn drop(&mut self) {
            // Writing costs less than reading to see whether a flag has changed.
            self.0.write();
            self.1.inspect(|&earlier| DISPLACED.set(earlier));
        }
    }

    // An outer switch knows better what the host's state was.
    let change = || {
        to.write();
        DISPLACED.replace(displaced.map(|state| DISPLACED.get().unwrap_or(state)))
    };
    let _restore = Restore(from, (to != from).then(change));
    // The compiler believes that arithmetic has no effects, and could move it out of here.
    black_box(black_box(work)())
}

#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, PartialEq)]
struct State(u32);

#[cfg(target_arch = "x86_64")]
impl State {
    /// MXCSR with its six mask bits set.
    const DEFAULT: Self = Self(0x1f80);

    fn with_traps_masked(self) -> Self {
        Self(self.0 | Self::DEFAULT.0)
    }

    #[inline(always)]
    fn read() -> Self {
        let mut word = 0;
        // SAFETY: this stores four bytes in `word`.
        unsafe { std::arch::asm!("stmxcsr [{}]", in(reg) &mut word, options(nostack)) };
        Self(word)
    }

    #[inline(always)]
    fn write(self) {
        // SAFETY: the word is the default or the host's own, so no reserved bit is set.
        unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &self.0, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
#[derive(Clone, Copy, PartialEq)]
struct State {
    control: u64,
    flags: u64,
}

#[cfg(target_arch = "aarch64")]
impl State {
    const DEFAULT: Self = Self { control: 0, flags: 0 };
    /// FPCR's IOE, DZE, OFE, UFE, IXE and IDE.
    const TRAP_ENABLES: u64 = 0x9f00;

    fn with_traps_masked(self) -> Self {
        Self { control: self.control & !Self::TRAP_ENABLES, ..self }
    }

    #[inline(always)]
    fn read() -> Self {
        let (control, flags);
        // SAFETY: this only reads two registers that user code may read.
        unsafe {
            std::arch::asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) control, out(reg) flags, options(nostack));
        }
        Self { control, flags }
    }

    #[inline(always)]
    fn write(self) {
        // SAFETY: the words are the default or the host's own, so no reserved bit is set.
        unsafe {
            std::arch::asm!("msr fpcr, {}", "msr fpsr, {}", in(reg) self.control, in(reg) self.flags, options(nostack));
        }
    }
}

/// On other CPUs the floating-point state is left alone.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
#[derive(Clone, Copy, PartialEq)]
struct State;

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
impl State {
    const DEFAULT: Self = Self;

    fn with_traps_masked(self) -> Self {
        self
    }

    fn read() -> Self {
        Self
    }

    fn write(self) {}
}
