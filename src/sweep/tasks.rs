//! The pieces of one call. A point outside the domain lets the others go on, and the first such
//! point is reported. Any other failure, such as a loop past its budget, ends the call.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::base::error::{Error, Result};
use crate::base::threads::spread;

/// Takes no result after one that ends the call.
pub(super) fn in_turn<R>(results: impl Iterator<Item = Result<R>>) -> Result<Vec<R>> {
    let (mut done, mut failure) = (Vec::new(), None::<Error>);
    for result in results {
        match result {
            Ok(value) => done.push(value),
            Err(error) if error.ends_call() => return Err(error),
            Err(error) => failure = failure.into_iter().chain([error]).min_by_key(Error::point),
        }
    }
    failure.map_or(Ok(done), Err)
}

/// [`spread`], with the outcome of [`in_turn`].
pub(super) fn try_spread<Task, Scratch: Default, R: Send>(
    threads: usize,
    tasks: impl ExactSizeIterator<Item = Task> + Send,
    work: impl Fn(&mut Scratch, Task) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let last = AtomicUsize::new(usize::MAX);
    let results = spread(threads, tasks.enumerate(), |scratch, (at, task)| {
        let result = (at < last.load(Relaxed)).then(|| work(scratch, task))?;
        if result.as_ref().is_err_and(Error::ends_call) {
            last.fetch_min(at, Relaxed);
        }
        Some(result)
    });
    in_turn(results.into_iter().flatten())
}
