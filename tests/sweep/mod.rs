//! Grids, layouts, threads, reductions, spaces, streams, pruning and state.

mod grids;
mod layouts;
mod loops;
mod reductions;
mod shapes;
mod spaces;
mod state;
mod streams;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::common::Number;
use hotexpr::{ArraysMut, Batch, HostFunction, Options, Program, Result, Space};

fn threaded(threads: usize) -> Options {
    let mut options = Options::default();
    options.threads = threads;
    options
}

fn batch<T: Number>(source: &str, signature: &str, options: &Options) -> Batch<T> {
    Batch::new(&Program::compile_with(source, Some(signature), options).unwrap()).unwrap()
}

/// A grid whose coordinates are its indices.
fn indices(shape: &[usize]) -> Space {
    let axes: Vec<_> =
        shape.iter().map(|&length| Space::range(0.0, 1.0, length).unwrap()).collect();
    Space::product(&axes).unwrap()
}

/// The one output at every point.
fn sweep<T: Number>(batch: &Batch<T>, space: &Space) -> Result<Vec<T>> {
    let mut values = vec![T::default(); space.size()];
    batch.sweep(space, &[], ArraysMut::of_columns([&mut values[..]])?).map(|()| values)
}

/// Adds a host function that gives back its argument, and counts its calls.
fn add_counter(options: &mut Options, name: &str, is_pure: bool) -> impl Fn() -> usize + use<> {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    let mut function = HostFunction::new(name, 1..=1, move |arguments, results| {
        counter.fetch_add(1, Relaxed);
        results[0] = arguments[0];
        true
    });
    function.pure = is_pure;
    options.functions.add(function).unwrap();
    move || calls.swap(0, Relaxed)
}
