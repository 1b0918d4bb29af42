//! Threads that last for one call, so that nothing is left for a `fork` or an unloading to break.

use std::cell::Cell;
use std::panic::resume_unwind;
use std::sync::Mutex;
use std::thread;

use super::fpenv;
use super::paths::Path;

/// Room for a host function too.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    /// While this thread is one of several on a call, the thread that made the call.
    static CALLER: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Whether this thread is one of several on a call, and so should start no more.
pub(crate) fn is_worker() -> bool {
    CALLER.get().is_some()
}

/// Names the thread whose call this one works on. No two living threads of the host share a name.
pub(crate) fn caller() -> usize {
    CALLER.with(|caller| caller.get().unwrap_or(caller.as_ptr().addr()))
}

/// The results of `work` on each task, in order. Up to `threads` take part, this one included, all
/// in its floating-point mode. Each has a `Scratch` of its own.
pub(crate) fn spread<Task, Scratch: Default, R: Send>(
    threads: usize,
    tasks: impl ExactSizeIterator<Item = Task> + Send,
    work: impl Fn(&mut Scratch, Task) -> R + Sync,
) -> Vec<R> {
    struct Restore(Option<usize>);

    impl Drop for Restore {
        fn drop(&mut self) {
            CALLER.set(self.0);
        }
    }

    let threads = threads.min(tasks.len());
    if threads <= 1 {
        let mut scratch = Scratch::default();
        return tasks.map(|task| work(&mut scratch, task)).collect();
    }
    Path::Threads.taken();
    #[cfg(test)]
    let watch = super::paths::Watch::current();
    let tasks = Mutex::new(tasks.enumerate());
    let next = || tasks.lock().ok()?.next();
    let caller = Some(caller());
    let share = || {
        let (_restore, mut scratch) = (Restore(CALLER.replace(caller)), Scratch::default());
        let done = std::iter::from_fn(next).map(|(at, task)| (at, work(&mut scratch, task)));
        done.collect::<Vec<_>>()
    };
    let adopt_mode = fpenv::mode_for_new_thread();
    let mut results = thread::scope(|scope| {
        let start = |_| {
            let helper = || {
                adopt_mode();
                #[cfg(test)]
                watch.join();
                share()
            };
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, helper).ok()
        };
        // If the system refuses a thread, the others do its share.
        let helpers: Vec<_> = (1..threads).map_while(start).collect();
        let mut results = share();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|result| result.0);
    results.into_iter().map(|result| result.1).collect()
}
