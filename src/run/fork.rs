//! A child of `fork` must find no lock held. Each `fork` waits for the one on executable memory.
//!
//! On x86-64, iced-x86 builds its tables at their first use, and pxfm picks code for the CPU, each under a lock.
//! A child forked by another thread meanwhile would wait for that lock for ever, so the first
//! `fork` sees those jobs done before it starts. That takes about 3 ms.

use std::hint::black_box;

/// It runs at loading, since a `fork` that is under way skips any handler that is added later.
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static AT_LOADING: extern "C" fn() = add_handler;

/// Makes a linker take this file's code from a static archive.
pub(super) fn keep_handler() {
    black_box(&AT_LOADING);
}

extern "C" fn add_handler() {
    type Handler = Option<extern "C" fn()>;
    // SAFETY: this is POSIX's declaration, and any functions will do as handlers.
    unsafe extern "C" {
        safe fn pthread_atfork(prepare: Handler, parent: Handler, child: Handler) -> i32;
    }
    #[cfg(target_arch = "x86_64")]
    pthread_atfork(Some(finish_first_uses), None, None);
    #[cfg(feature = "jit")]
    {
        use crate::codegen::memory::heap::{hold_for_fork, release_after_fork};
        pthread_atfork(Some(hold_for_fork), Some(release_after_fork), Some(release_after_fork));
    }
}

#[cfg(target_arch = "x86_64")]
extern "C" fn finish_first_uses() {
    use std::sync::atomic::{AtomicBool, Ordering};

    use crate::math::Kernel;

    /// Some of pxfm's locks lie on the way of certain arguments only: 2, negative, small or large.
    /// `tests/c/concurrency.c` checks that these reach them all.
    const ARGUMENTS: [f64; 6] = [0.3, 1.3, 2.0, -1.3, 30.3, 1e30];
    static FINISHED: AtomicBool = AtomicBool::new(false);
    if FINISHED.load(Ordering::Acquire) {
        return;
    }
    crate::base::fpenv::contained(|| {
        for x in black_box(ARGUMENTS) {
            ARGUMENTS.into_iter().for_each(|y| Kernel::run_every_scalar_path(x, y));
        }
    });
    #[cfg(feature = "jit")]
    {
        use iced_x86::{Decoder, DecoderOptions, Encoder, IntelFormatter};
        _ = (Encoder::new(64), Decoder::new(64, &[], DecoderOptions::NONE), IntelFormatter::new());
    }
    FINISHED.store(true, Ordering::Release);
}
