//! Runs our arithmetic without tripping the host's floating-point traps or touching its flags.

use std::hint::black_box;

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

#[inline(always)]
fn under<R>(change: impl FnOnce(State) -> State, work: impl FnOnce() -> R) -> R {
    struct Restore(State);

    impl Drop for Restore {
        #[inline(always)]
        fn drop(&mut self) {
            if State::read() != self.0 {
                self.0.write();
            }
        }
    }

    let host = Restore(State::read());
    let ours = change(host.0);
    if ours != host.0 {
        ours.write();
    }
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
