//! Walks the rows of arrays: on several threads if asked, and with the work that depends on only
//! some axes done once for each place along those.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use once_cell::race::OnceBox;

use super::rows::{Axis, for_each_row};
use super::{Batch, Blocks, Columns, Engine, Failed, Strides, ends_call, foremost, strided};
use crate::base::device::Device;
use crate::base::error::Result;
use crate::base::paths::Path;
use crate::base::threads::{is_worker, spread};
use crate::lower::{Axes, Part};
use crate::math::Real;
use crate::run::Params;

/// Splitting takes about as long as this many points, so it waits until calls have had them.
const POINTS_WORTH_SPLITTING: usize = 1 << 15;
/// How many ways of broadcasting a batch keeps code for.
const MAX_SPLITS: usize = 16;
/// The tables of a block should stay in the second-level cache.
const CACHED_TABLE_BYTES: usize = 1 << 19;
const MAX_TABLE_BYTES: usize = 1 << 26;
/// Enough for a thread that is held up to leave its share to the others.
const BLOCKS_PER_THREAD: usize = 8;

type CompiledPart = (Part, Engine);

/// The code for one way of broadcasting the inputs.
#[derive(Debug)]
struct GridCode {
    /// The axes of each input, then all the axes.
    key: Vec<Axes>,
    /// `None` if the host refused executable memory.
    parts: Option<Vec<CompiledPart>>,
}

/// Made at first use. They take no lock, which a `fork` could leave held.
#[derive(Debug, Default)]
pub(super) struct Splits {
    points_seen: AtomicUsize,
    made: [OnceBox<GridCode>; MAX_SPLITS],
}

/// What the threads of a call share.
struct Walk<'a, T> {
    batch: &'a Batch<T>,
    parts: Option<&'a [CompiledPart]>,
    axes: &'a [Axis],
    starts: &'a [*mut T],
    uniforms: &'a [T],
    /// Whether some point's failure has ended the call.
    is_over: AtomicBool,
}

// SAFETY: threads only read the inputs, and each writes the outputs of its own blocks.
unsafe impl<T: Real> Sync for Walk<'_, T> {}

fn members(axes: Axes) -> impl Iterator<Item = usize> {
    (0..Axes::BITS as usize).filter(move |axis| axes >> axis & 1 == 1)
}

/// How many numbers the tables of a block take.
fn table_len(parts: &[CompiledPart], size: &[usize]) -> usize {
    let points = |part: &Part| members(part.axes).map(|axis| size[axis]).product::<usize>();
    let tables = parts[..parts.len() - 1].iter().map(|(part, _)| part);
    tables.fold(0, |sum, part| sum.saturating_add(part.outputs.len().saturating_mul(points(part))))
}

impl<T: Real> Batch<T> {
    /// How many threads pay for themselves on this many points.
    #[inline(always)]
    pub(crate) fn threads_for(&self, points: usize) -> usize {
        if points / 2 < self.points_per_thread || is_worker() {
            return 1;
        }
        (points / self.points_per_thread).min(self.program.options().threads)
    }

    /// # Safety
    /// The columns are the program's, each of `count` numbers at its stride, and that is not 0.
    #[inline(never)]
    pub(super) unsafe fn walk_columns(
        &self,
        columns: Columns<T>,
        strides: Strides,
        params: Params<T>,
    ) -> Result<()> {
        let (starts, length): (Vec<_>, _) = (columns.starts().collect(), columns.count);
        let strides = strides.concat();
        // SAFETY: each column has `length` numbers at its stride, which is all of the one axis.
        unsafe { self.walk(&[Axis { length, weight: 1, strides }], &starts, params) }
    }

    /// # Safety
    /// `starts` are the inputs' and then the outputs', and each array has all of `axes`. An
    /// output's number shares memory only with inputs of the same point.
    pub(super) unsafe fn walk(
        &self,
        axes: &[Axis],
        starts: &[*mut T],
        params: Params<T>,
    ) -> Result<()> {
        if self.program.options().device != Device::Cpu {
            // SAFETY: it asks the same.
            let failed = unsafe { self.program.on_device()?.by_copying(axes, starts, params) };
            return self.program.report(failed?);
        }
        let mut blocks = Blocks::whole(axes.iter().map(|axis| axis.length).collect());
        let points = blocks.size().iter().product();
        let parts = self.parts_for(axes, points).filter(|parts| {
            let bytes = |size: &[usize]| table_len(parts, size).saturating_mul(size_of::<T>());
            blocks.halve_until(
                |blocks| bytes(blocks.size()) <= CACHED_TABLE_BYTES,
                |axis| if axis == 0 { 256 } else { 16 },
                |axis, size| (bytes(size), Reverse(axis)),
            );
            bytes(blocks.size()) <= MAX_TABLE_BYTES
        });
        let threads = self.threads_for(points);
        let unit = |axis| if axis == 0 { 64 } else { 1 };
        blocks.halve_until(
            |blocks| threads == 1 || blocks.count() >= BLOCKS_PER_THREAD * threads,
            unit,
            |axis, size| Reverse((size[axis] / unit(axis), axis)),
        );
        self.in_call(params, |uniforms| {
            // SAFETY: the set-up has given this many, or they are the parameters.
            let uniforms = unsafe { std::slice::from_raw_parts(uniforms, self.uniform_count()) };
            let walk = &Walk { batch: self, parts, axes, starts, uniforms, is_over: false.into() };
            // SAFETY: each array has all of `axes`, and the blocks part them without overlap.
            let failures = spread(threads, 0..blocks.count(), |tables, block| unsafe {
                walk.block(&blocks.ranges(block), tables)
            });
            failures.into_iter().fold(None, foremost)
        })
    }

    fn uniform_count(&self) -> usize {
        self.setup.as_ref().map_or(self.counts.params, |setup| setup.output_count())
    }

    /// The split code, if some input is repeated along an axis, and there is work enough.
    fn parts_for(&self, axes: &[Axis], points: usize) -> Option<&[CompiledPart]> {
        let all = Axes::MAX >> Axes::BITS.checked_sub(axes.len() as u32)?;
        let axes_of = |input: usize| {
            axes.iter().rev().fold(0, |set, axis| set << 1 | Axes::from(axis.strides[input] != 0))
        };
        if (0..self.counts.inputs).all(|input| axes_of(input) == all) {
            return None;
        }
        let Splits { points_seen, made } = &self.splits;
        let enough = Path::Axes.threshold(POINTS_WORTH_SPLITTING, 0);
        if points_seen.load(Ordering::Relaxed) < enough
            && points_seen.fetch_add(points, Ordering::Relaxed) + points < enough
        {
            return None;
        }
        let key: Vec<Axes> = (0..self.counts.inputs).map(axes_of).chain([all]).collect();
        let make = || {
            let parts = self.program.lower::<T, _>(|lowered| {
                let inputs = &key[..key.len() - 1];
                let parts = lowered.for_grid(inputs, all, self.uniform_count(), self.isa.target());
                let code = |(part, tapes)| Some((part, Engine::new(tapes, self.isa.target())?));
                Ok(parts.into_iter().map(code).collect())
            });
            Box::new(GridCode { key: key.clone(), parts: parts.ok().flatten() })
        };
        let mut splits = made.iter().map(|split| split.get_or_init(make));
        splits.find(|split| split.key == key)?.parts.as_deref()
    }
}

impl<T: Real> Walk<'_, T> {
    /// # Safety
    /// As for [`Batch::walk`], and no other thread is on this block.
    unsafe fn block(&self, ranges: &[Range<usize>], tables: &mut Vec<T>) -> Failed<T> {
        let (mut starts, mut axes, mut first) = (self.starts.to_vec(), self.axes.to_vec(), 0);
        for (axis, range) in axes.iter_mut().zip(ranges) {
            (axis.length, first) = (range.len(), first + range.start * axis.weight);
            for (start, stride) in starts.iter_mut().zip(&axis.strides) {
                *start = start.wrapping_byte_offset(range.start as isize * stride);
            }
        }
        let counts = self.batch.counts;
        let failed = match self.parts {
            // SAFETY: the arrays have all of the whole's axes, and these are a range within them.
            None => unsafe {
                self.rows(&self.batch.body, &axes, &starts, [counts.inputs, counts.outputs], true)
            },
            Some(parts) => {
                add_tables(parts, &mut axes, &mut starts, tables);
                let mut failed = None;
                for (number, part) in (1..).zip(parts) {
                    // SAFETY: the same, and the tables that it reads are filled by earlier parts.
                    failed = unsafe { self.part(part, &axes, &starts, number == parts.len()) };
                }
                failed
            }
        };
        failed.map(|(index, output)| (first + index, output))
    }

    /// # Safety
    /// Each of the part's arrays has all of `axes`.
    unsafe fn part(
        &self,
        (part, code): &CompiledPart,
        axes: &[Axis],
        starts: &[*mut T],
        is_last: bool,
    ) -> Failed<T> {
        let arrays = || part.inputs.iter().chain(&part.outputs).chain(&part.uniforms);
        let narrowed = |axis: &Axis| Axis {
            strides: arrays().map(|&array| axis.strides[array]).collect(),
            ..*axis
        };
        let starts: Vec<_> = arrays().map(|&array| starts[array]).collect();
        let mut own: Vec<Axis> = members(part.axes).map(|axis| narrowed(&axes[axis])).collect();
        if own.is_empty() {
            own.push(Axis::of_one_point::<T>(starts.len()));
        }
        let counts = [part.inputs.len(), part.outputs.len()];
        // SAFETY: these are the part's arrays, on some of the axes that each has in full.
        unsafe { self.rows(code, &own, &starts, counts, is_last) }
    }

    /// Runs `body` on each row. Past its inputs and outputs, each array gives it one more uniform.
    ///
    /// # Safety
    /// Each array has all of `axes`.
    unsafe fn rows(
        &self,
        body: &Engine,
        axes: &[Axis],
        starts: &[*mut T],
        [input_count, output_count]: [usize; 2],
        gives_outputs: bool,
    ) -> Failed<T> {
        let (along, column_count) = (&axes[0], input_count + output_count);
        let strides = along.strides[..column_count].split_at(input_count).into();
        let mut uniforms = self.uniforms.to_vec();
        uniforms.resize(uniforms.len() + starts.len() - column_count, T::default());
        let uniforms = uniforms.as_mut_ptr();
        let size = size_of::<T>() as isize;
        let first = Columns::split(along.length, &starts[..column_count], input_count);
        let rows_are_plain = strided::crowded_sides(first) == [false; 2]
            && (0..column_count).all(|at| {
                let stays_aligned = axes.iter().all(|axis| axis.strides[at] % size == 0);
                strided::is_dense((starts[at], along.strides[at])) && stays_aligned
            });
        let (can_fail, mut failed) = (gives_outputs && self.batch.program.can_fail(), None);
        for_each_row(axes, starts, |first, row| {
            if self.is_over.load(Ordering::Relaxed) {
                return;
            }
            let columns = Columns::split(along.length, &row[..column_count], input_count);
            // SAFETY: each array has this row, and there is room for the uniforms.
            let here = unsafe {
                for (at, number) in (self.uniforms.len()..).zip(&row[column_count..]) {
                    uniforms.add(at).write(number.read_unaligned());
                }
                match rows_are_plain {
                    true => body.run(columns, uniforms, can_fail),
                    false => body.run_strided(columns, strides, uniforms, can_fail),
                }
            };
            if let Some((at, output)) = here {
                failed = foremost(failed, Some((first + at * along.weight, output)));
                self.is_over.fetch_or(ends_call(failed), Ordering::Relaxed);
            }
        });
        failed
    }
}

/// Lays out the tables of a block in `room`, and adds them to the arrays.
fn add_tables<T: Real>(
    parts: &[CompiledPart],
    axes: &mut [Axis],
    starts: &mut Vec<*mut T>,
    room: &mut Vec<T>,
) {
    const LINE: usize = 64;
    let size: Vec<usize> = axes.iter().map(|axis| axis.length).collect();
    let needed = table_len(parts, &size) + LINE;
    room.resize(needed.max(room.len()), T::default());
    let mut next = room.as_mut_ptr().map_addr(|address| address.next_multiple_of(LINE));
    let tables = &parts[..parts.len() - 1];
    let count = starts.len() + tables.iter().map(|(part, _)| part.outputs.len()).sum::<usize>();
    starts.resize(count, next);
    axes.iter_mut().for_each(|axis| axis.strides.resize(count, 0));
    // Columns come first, so that rows of whole vectors stay aligned.
    for is_column in [1, 0] {
        for (part, _) in tables.iter().filter(|(part, _)| part.axes & 1 == is_column) {
            for &table in &part.outputs {
                let mut bytes = size_of::<T>();
                for axis in members(part.axes) {
                    axes[axis].strides[table] = bytes as isize;
                    bytes *= size[axis];
                }
                starts[table] = next;
                next = next.wrapping_byte_add(bytes);
            }
        }
    }
}
