//! iced-x86 builds its tables at their first use, under a lock. A child forked by another thread
//! meanwhile would wait for that lock for ever, so `fork` is made to wait for the tables.

use std::sync::atomic::AtomicBool;

pub(super) struct FirstUse {
    #[cfg_attr(not(unix), expect(dead_code, reason = "nothing forks"))]
    is_announced: AtomicBool,
    /// Uses the tables, and so returns once they are whole.
    #[cfg_attr(not(unix), expect(dead_code, reason = "nothing forks"))]
    wait: extern "C" fn(),
}

impl FirstUse {
    pub const fn new(wait: extern "C" fn()) -> Self {
        Self { is_announced: AtomicBool::new(false), wait }
    }

    /// Comes before any use of the tables.
    pub fn announce(&self) {
        #[cfg(unix)]
        {
            use std::sync::atomic::Ordering::{Acquire, Release};

            type Handler = Option<extern "C" fn()>;
            // SAFETY: this is POSIX's declaration, and any functions will do as handlers.
            unsafe extern "C" {
                safe fn pthread_atfork(prepare: Handler, parent: Handler, child: Handler) -> i32;
            }
            // Threads that race here each add the handler, which does no harm.
            if !self.is_announced.load(Acquire) {
                pthread_atfork(Some(self.wait), None, None);
                self.is_announced.store(true, Release);
            }
        }
    }
}
