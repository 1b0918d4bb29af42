//! Batches that call the host: vector code and calls take turns on a tile of points.

use super::{Columns, Engine};
use crate::base::fpenv;
use crate::lower::{ColumnCall, Failure, Phase};
use crate::math::Real;

/// Large enough to hide the cost of a call into Python, and small enough for the second-level cache.
const TILE: usize = 1024;
/// A loop that runs out of turns is only noticed after its tile.
const TILE_WITH_LOOPS: usize = 64;
/// The most memory that the temporary columns take, unless that is under 16 points each.
const MAX_TEMPORARY_BYTES: usize = 1 << 20;

#[derive(Debug)]
pub(super) struct Phases {
    pub phases: Vec<(Phase, Engine)>,
    pub column_count: usize,
    pub has_loops: bool,
}

impl Phases {
    /// Returns how many points it has done.
    ///
    /// # Safety
    /// As for [`Engine::run`].
    #[inline(never)]
    pub unsafe fn run<T: Real>(&self, columns: Columns<T>, uniforms: *const T) -> usize {
        let Columns { count, inputs, outputs } = columns;
        let temporary_count = self.column_count - inputs.len() - outputs.len();
        let most = if self.has_loops { TILE_WITH_LOOPS } else { TILE };
        let tile =
            (MAX_TEMPORARY_BYTES / size_of::<T>() / temporary_count).clamp(16, most).min(count);
        let mut temporary = vec![T::default(); temporary_count * tile];
        let temporary = temporary.as_mut_ptr();
        let (mut sources, mut targets, mut scratch) = (Vec::new(), Vec::new(), Scratch::default());
        for first in (0..count).step_by(tile) {
            let points = tile.min(count - first);
            let column = |&index: &usize| match index.checked_sub(inputs.len()) {
                None => inputs[index].wrapping_add(first).cast_mut(),
                Some(output) if output < outputs.len() => outputs[output].wrapping_add(first),
                Some(beyond) => temporary.wrapping_add((beyond - outputs.len()) * tile),
            };
            for (phase, code) in &self.phases {
                sources.splice(.., phase.inputs.iter().map(|index| column(index).cast_const()));
                targets.splice(.., phase.outputs.iter().map(column));
                let own = Columns { count: points, inputs: &sources, outputs: &targets };
                // SAFETY: each column has these points, and only the last phase writes an output.
                unsafe {
                    if !targets.is_empty() {
                        code.run(own, uniforms, false);
                    }
                    phase.calls.iter().for_each(|call| scratch.call(call, points, column));
                }
            }
            // SAFETY: the last phase has written these points.
            let ends_call = |at| Failure::ends_call(unsafe { outputs[0].add(at).read() });
            if self.has_loops && (first..first + points).any(ends_call) {
                return first + points;
            }
        }
        count
    }
}

/// The host computes in double, on the points that reach the call and no others.
#[derive(Default)]
struct Scratch {
    points: Vec<usize>,
    numbers: Vec<f64>,
    failed: Vec<bool>,
}

impl Scratch {
    /// # Safety
    /// `column` gives the start of `count` numbers for each of the call's columns.
    unsafe fn call<T: Real>(
        &mut self,
        call: &ColumnCall,
        count: usize,
        column: impl Fn(&usize) -> *mut T,
    ) {
        // SAFETY: each column has `count` numbers, the mask's too, and each point is under `count`.
        unsafe {
            let Some(mask) = call.active.as_ref().map(&column) else {
                return self.call_at(0..count, call, column);
            };
            let mut points = std::mem::take(&mut self.points);
            points.splice(.., (0..count).filter(|&at| mask.add(at).read().bits() != 0));
            if !points.is_empty() {
                self.call_at(points.iter().copied(), call, column);
            }
            self.points = points;
        }
    }

    /// # Safety
    /// Each of the call's columns has these points.
    unsafe fn call_at<T: Real>(
        &mut self,
        points: impl ExactSizeIterator<Item = usize> + Clone,
        call: &ColumnCall,
        column: impl Fn(&usize) -> *mut T,
    ) {
        let Self { numbers, failed, .. } = self;
        let (site, function) = (&call.site, &call.site.function);
        let width = site.argument_count + site.result_count;
        // The array form takes columns, and the other one rows.
        let (point_stride, column_stride) =
            if function.array.is_some() { (1, points.len()) } else { (width, 1) };
        numbers.resize(width * points.len(), 0.0);
        for (position, source) in call.arguments.iter().map(&column).enumerate() {
            let targets = &mut numbers[position * column_stride..];
            for (row, at) in points.clone().enumerate() {
                // SAFETY: each of the call's columns has the point `at`.
                targets[row * point_stride] = unsafe { source.add(at).read() }.widen();
            }
        }

        failed.clear();
        fpenv::as_host(|| match &function.array {
            None => failed.extend(numbers.chunks_exact_mut(width).map(|row| site.invoke(row))),
            Some(routine) => {
                let columns: Vec<_> =
                    numbers.chunks_exact_mut(points.len()).map(<[f64]>::as_mut_ptr).collect();
                let (from, to) = columns.split_at(site.argument_count);
                let (form, count, data) = (routine.function, points.len(), routine.data());
                // SAFETY: the host registered a function of this type with this data.
                let status = unsafe {
                    form(count, from.as_ptr().cast(), from.len(), to.as_ptr(), to.len(), data)
                };
                failed.resize(count, status != 0);
            }
        });

        for (position, target) in (site.argument_count..).zip(call.results.iter().map(&column)) {
            // SAFETY: it is called only for `points`, which each of the call's columns has.
            let write = |at: usize, value: T| unsafe { target.add(at).write(value) };
            if position < width {
                let values = &numbers[position * column_stride..];
                for (row, at) in points.clone().enumerate() {
                    write(at, T::narrow(values[row * point_stride]));
                }
            } else {
                for (at, &failed) in points.clone().zip(&*failed) {
                    write(at, T::with_bits(failed.into()));
                }
            }
        }
    }
}
