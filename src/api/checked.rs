//! Checked evaluation over columns: a batch screens each tile, and the checked interpreter takes
//! the points that it suspects.

use std::any::Any;
use std::slice::from_raw_parts;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use once_cell::race::OnceBox;

use super::Program;
use super::numbers::at_first_use;
use crate::base::error::{Error, Result, Status};
use crate::base::fpenv;
use crate::base::paths::Path;
use crate::lower::Failure;
use crate::math::{Precision, Real, vectorised};
use crate::numbers::{nan_screen, screen};
use crate::run::batch::{columns, overlap};
use crate::run::{Array, Batch, Params};

/// Small enough for the outputs to be scanned in the first-level cache.
const TILE: usize = 1024;
/// So many false alarms in a tile cost more than trying the other screen.
const FALSE_ALARMS: usize = 8;

/// Batches whose outputs are right, and whose checks all pass, at the points that they do not
/// suspect. One is `None` if a point must not be computed twice, or if the program is too large.
#[derive(Debug, Default)]
pub(super) struct Screens<T> {
    /// The first suspects any output that is not finite. The second lets NaNs through, at a price.
    batches: [OnceBox<Option<Batch<T>>>; 2],
    /// Whether the last tile was better served by the second.
    expects_nans: AtomicBool,
}

/// Without an early exit, this test is vectorised.
fn all_finite<T: Real>(numbers: &[T]) -> bool {
    // Zero times a finite number has no bit set but perhaps its sign.
    let bits = |number: &T| T::from_lane(number.lane() * 0.0).bits();
    vectorised(
        pulp::Arch::new(),
        #[inline(always)]
        || T::with_bits(numbers.iter().fold(0, |all, number| all | bits(number))) == T::default(),
    )
}

impl Program {
    /// [`Program::eval_checked`] over columns, at nearly the speed of a [`Batch`].
    ///
    /// It stops at the first point that fails, which [`Error::point`](crate::Error::point) gives.
    /// The outputs of the points before that one are written.
    pub fn eval_checked_batch<'a, T: Real>(
        &self,
        inputs: &[&[T]],
        params: impl Into<Params<'a, T>>,
        outputs: &mut [&mut [T]],
    ) -> Result<()> {
        let params = params.into();
        let (count, inputs, outputs) = columns(inputs, outputs)?;
        // SAFETY: each column has `count` numbers.
        unsafe { self.eval_checked_raw(count, &inputs, params, &outputs) }
    }

    /// # Safety
    /// As for [`Batch::eval_raw`](crate::run::batch::Batch::eval_raw).
    pub(crate) unsafe fn eval_checked_raw<T: Real>(
        &self,
        count: usize,
        inputs: &[*const T],
        params: Params<T>,
        outputs: &[*mut T],
    ) -> Result<()> {
        self.counts().check(params.between(inputs, outputs))?;
        overlap::check(count, inputs, params.memory(), outputs)?;
        if count > 0 {
            self.compiled.check_arrays_apart_from(Array::dense_columns(outputs, &count))?;
        }
        self.scratch_len::<T>()?;
        let tile = TILE.min(count.max(1));
        // An output that is also an input must wait until its point has passed.
        let mut addresses: Vec<_> = inputs.iter().map(|input| input.addr()).collect();
        addresses.sort_unstable();
        let waits = outputs.iter().any(|output| addresses.binary_search(&output.addr()).is_ok());
        let mut room = vec![T::default(); if waits { tile * outputs.len() } else { 0 }];
        let (mut sources, mut targets) = (inputs.to_vec(), outputs.to_vec());
        // SAFETY: each column has `count` numbers and each target `points`, written before they
        // are read.
        fpenv::masked(|| unsafe {
            for first in (0..count).step_by(tile) {
                let points = tile.min(count - first);
                sources.iter_mut().zip(inputs).for_each(|(at, input)| *at = input.add(first));
                let room = room.as_mut_ptr();
                for (index, (target, output)) in targets.iter_mut().zip(outputs).enumerate() {
                    *target = if waits { room.add(index * tile) } else { output.add(first) };
                }
                let failure = self.check_tile(points, &sources, params, &targets)?;
                let done = failure.as_ref().map_or(points, |failure| failure.0);
                for (&target, output) in targets.iter().zip(outputs).filter(|_| waits) {
                    output.add(first).copy_from_nonoverlapping(target, done);
                }
                if let Some((at, error)) = failure {
                    return Err(error.at_point(first + at));
                }
            }
            Ok(())
        })
    }

    /// Fills the outputs up to the first point that fails, and gives that with its error.
    ///
    /// # Safety
    /// The columns are the program's, each of `points` numbers, and no output meets another column.
    unsafe fn check_tile<T: Real>(
        &self,
        points: usize,
        inputs: &[*const T],
        params: Params<T>,
        outputs: &[*mut T],
    ) -> Result<Option<(usize, Error)>> {
        let expects_nans = &self.screens::<T>().expects_nans;
        let (mut for_nans, mut may_switch) = (expects_nans.load(Relaxed), true);
        let (mut point, mut row) = (Vec::new(), Vec::new());
        // SAFETY: each column has `points` numbers, and outputs are read only after a screen.
        let failure = unsafe {
            let are_finite = |start, len| {
                outputs.iter().all(|output| all_finite(from_raw_parts(output.add(start), len)))
            };
            'screens: loop {
                let screen = self.screening_batch::<T>(for_nans)?;
                if for_nans {
                    Path::NanScreen.taken();
                }
                // Threads leave points out once the call has ended.
                if self.options().threads > 1 && self.can_fail() {
                    (0..points).for_each(|at| outputs[0].add(at).write(T::narrow(f64::NAN)));
                }
                // A failure shows as NaN, and the interpreter finds its cause.
                let status = screen.map(|batch| batch.eval_raw(points, inputs, params, outputs));
                if status.is_some() && are_finite(0, points) {
                    for_nans = false;
                    break None;
                }
                if for_nans && matches!(status, Some(Ok(()))) {
                    break None;
                }
                let has_ended = matches!(&status, Some(Err(error)) if error.ends_call());
                may_switch &= !has_ended;
                let is_suspect = |&at: &usize| match screen {
                    None => true,
                    Some(_) if for_nans && has_ended => outputs[0].add(at).read().widen().is_nan(),
                    Some(_) if for_nans => Failure::reported_by(*outputs[0].add(at)).is_some(),
                    Some(_) => !are_finite(at, 1),
                };
                for (alarms, at) in (0..points).filter(is_suspect).enumerate() {
                    let has_had_enough = alarms == Path::NanScreen.threshold(FALSE_ALARMS, 0);
                    if has_had_enough
                        && may_switch
                        && self.screening_batch::<T>(!for_nans)?.is_some()
                    {
                        (for_nans, may_switch) = (!for_nans, false);
                        continue 'screens;
                    }
                    point.clear();
                    point.extend(inputs.iter().map(|input| *input.add(at)));
                    row.resize(outputs.len(), T::default());
                    let status = self.eval_checked(&point, params, &mut row);
                    outputs.iter().zip(&row).for_each(|(output, &it)| *output.add(at) = it);
                    if let Err(error) = status {
                        break 'screens Some((at, error));
                    }
                }
                break None;
            }
        };
        // Threads share it, so it is written only when it changes.
        if for_nans != expects_nans.load(Relaxed) {
            expects_nans.store(for_nans, Relaxed);
        }
        Ok(failure)
    }

    fn screens<T: Real>(&self) -> &Screens<T> {
        let screens: &dyn Any = match T::PRECISION {
            Precision::Double => &self.numbers.screens,
            Precision::Float => &self.numbers.float_screens,
        };
        screens.downcast_ref().expect("each precision has one type")
    }

    fn screening_batch<T: Real>(&self, for_nans: bool) -> Result<Option<&Batch<T>>> {
        let cell = &self.screens().batches[usize::from(for_nans)];
        at_first_use(cell, || self.new_screen(for_nans)).map(Option::as_ref)
    }

    fn new_screen<T: Real>(&self, for_nans: bool) -> Result<Option<Batch<T>>> {
        let graph = self.compiled.in_precision::<T>()?.graph();
        if graph.nodes().iter().any(|node| node.op.is_impure()) {
            return Ok(None);
        }
        let mut options = self.options().clone();
        options.fast_math = false;
        let graph = if for_nans {
            nan_screen(graph, T::PRECISION, options.max_operations)
        } else {
            screen(graph)
        };
        match graph.and_then(|it| Self::from_graph(it, &options)).and_then(|it| Batch::new(&it)) {
            Err(error) if for_nans || error.status() == Status::Limit => Ok(None),
            batch => batch.map(Some),
        }
    }
}
