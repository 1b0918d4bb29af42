//! Columns with a byte stride, gathered and scattered a tile at a time around the dense engine.
//! So are dense columns that would evict each other from the caches.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::{Columns, Failed, Strides, ends_call, fields, foremost};
use crate::base::paths::Path;
use crate::base::scratch::{SMALL_FRAME_LINES, with_scratch};
use crate::math::Real;

/// Small enough for a few columns to stay in the first-level cache, and a whole number of vectors.
pub(super) const TILE: usize = 256;
const LINE_BYTES: usize = 64;
/// Addresses that are a multiple of this apart share a set of the first-level cache.
const WAY_BYTES: usize = 4096;
/// So many outputs in one set take longer to write than to copy. Inputs need twice as many.
const CROWD: usize = 16;

/// The columns of a batch whose numbers need not lie side by side.
#[derive(Clone, Copy, Debug)]
pub struct Strided<'a, Pointer> {
    /// Where each column's first number is. It need not be aligned.
    pub starts: &'a [Pointer],
    /// The bytes from each number of a column to the next: negative to go backwards, 0 for a
    /// constant input.
    pub strides: &'a [isize],
}

/// A start and a byte stride.
pub(super) type StridedColumn<T> = (*mut T, isize);

pub(super) fn is_dense<T>((start, stride): StridedColumn<T>) -> bool {
    stride == size_of::<T>() as isize && start.is_aligned()
}

/// Whether so many of the inputs, and of the outputs, share a set of the cache that copies pay.
#[inline(always)]
pub(super) fn crowded_sides<T>(Columns { count, inputs, outputs }: Columns<T>) -> [bool; 2] {
    let crowd = Path::CrowdedColumns.threshold(CROWD, 1);
    if outputs.len() < crowd || count < 8 * crowd {
        return [false; 2];
    }
    let from = sharing_a_set(inputs.iter().map(|start| start.addr()));
    let to = sharing_a_set(outputs.iter().map(|start| start.addr()));
    // Spread over more sets than this, columns lose little. So do inputs by themselves.
    let is_crowded = to >= crowd && 4 * to >= outputs.len();
    [is_crowded && from >= 2 * crowd && 2 * from > inputs.len(), is_crowded]
}

/// How many of the addresses are in the first one's set.
#[inline(never)]
fn sharing_a_set(addresses: impl Iterator<Item = usize> + Clone) -> usize {
    let first = addresses.clone().next().unwrap_or(0);
    addresses.filter(|address| (address ^ first) % WAY_BYTES < LINE_BYTES).count()
}

/// Calls `dense` on successive tiles, and never in line.
///
/// # Safety
/// Each column has its numbers at its stride, and `dense` may write an output over an input.
#[inline(always)]
pub(super) unsafe fn in_tiles<T: Real>(
    columns: Columns<T>,
    strides: Strides,
    dense: impl Fn(Columns<T>) -> Failed<T>,
) -> Failed<T> {
    let Columns { count, inputs, outputs } = columns;
    // SAFETY: the two kinds of pointer have one layout.
    let inputs = unsafe { std::slice::from_raw_parts(inputs.as_ptr().cast(), inputs.len()) };
    let (from, to) = (Side::new(inputs, strides[0]), Side::new(outputs, strides[1]));
    let mut lines = (TILE.min(count) * size_of::<T>()).div_ceil(LINE_BYTES);
    let (mut sides, total) = ([from, to], inputs.len() + outputs.len());
    let mut buffer_count = total;
    // A short call has room for all its columns, and no time to count them.
    if total * lines > Path::CrowdedColumns.threshold(SMALL_FRAME_LINES, 0) {
        buffer_count = plan_buffers(Columns { count, inputs: columns.inputs, outputs }, &mut sides);
        // An odd number of lines spreads many buffers over all the sets.
        lines |= usize::from(buffer_count > CROWD);
    }
    let step = if buffer_count == 0 { count } else { TILE };
    let (pitch, sides, dense) = (lines * (LINE_BYTES / size_of::<T>()), &sides, &dense);
    with_scratch(
        buffer_count * pitch,
        #[inline(always)]
        move |buffers: &mut [MaybeUninit<T>]| {
            let Range { start, end } = buffers.as_mut_ptr_range();
            with_scratch(
                total,
                #[inline(always)]
                move |places: &mut [MaybeUninit<*mut T>]| {
                    let (mut tile, mut failed) = (Tile { first: 0, points: 0, pitch }, None);
                    while tile.first < count {
                        tile.points = step.min(count - tile.first);
                        // SAFETY: the columns have these points, and as many buffers as they need.
                        let here = unsafe {
                            run_tile(
                                sides,
                                &tile,
                                start.cast()..end.cast(),
                                places.as_mut_ptr().cast(),
                                dense,
                            )
                        };
                        if let Some((at, output)) = here {
                            failed = foremost(failed, Some((tile.first + at, output)));
                            if ends_call(failed) {
                                break;
                            }
                        }
                        tile.first += step;
                    }
                    failed
                },
            )
        },
    )
}

/// Marks the sides that are crowded, and gives the number of buffers.
#[inline(never)]
fn plan_buffers<T: Real>(columns: Columns<T>, [from, to]: &mut [Side<T>; 2]) -> usize {
    [from.is_crowded, to.is_crowded] = crowded_sides(columns);
    if from.is_crowded || to.is_crowded {
        Path::CrowdedColumns.taken();
    }
    let buffers = |side: &Side<T>| side.columns().filter(|&it| side.has_buffer(it)).count();
    let constants = from.columns().filter(|column| column.1 == 0).count();
    buffers(from).max(buffers(to) + constants)
}

/// Constant inputs take the last buffers, and keep them. Outputs overwrite the other inputs'.
///
/// # Safety
/// As for [`in_tiles`]. There are buffers enough, and a place for the start of each column.
#[inline(never)]
unsafe fn run_tile<T: Real>(
    [from, to]: &[Side<T>; 2],
    tile: &Tile,
    buffers: Range<*mut T>,
    places: *mut *mut T,
    dense: &impl Fn(Columns<T>) -> Failed<T>,
) -> Failed<T> {
    let (mut next, mut total) = (buffers.start, from.starts.len());
    // SAFETY: each place is written before it is read, and `dense` fills the outputs' buffers.
    unsafe {
        from.transfer::<true>(tile, buffers.clone(), places);
        for column in to.columns() {
            if to.has_buffer(column) {
                places.add(total).write(next);
                next = next.add(tile.pitch);
            } else {
                places.add(total).write(column.0.add(tile.first));
            }
            total += 1;
        }
        let starts = std::slice::from_raw_parts(places, total);
        let failed = dense(Columns::split(tile.points, starts, from.starts.len()));
        if next != buffers.start {
            to.transfer::<false>(tile, buffers, places);
        }
        failed
    }
}

/// Some points of a call, and how many numbers lie from the start of one buffer to the next.
pub(super) struct Tile {
    first: usize,
    pub points: usize,
    pub pitch: usize,
}

/// The inputs or the outputs.
struct Side<'a, T> {
    starts: &'a [*mut T],
    /// One for each start. A slice would have its length tested again in each loop.
    strides: *const isize,
    is_crowded: bool,
}

impl<'a, T: Real> Side<'a, T> {
    #[inline(always)]
    fn new(starts: &'a [*mut T], strides: &'a [isize]) -> Self {
        Self { starts, strides: strides[..starts.len()].as_ptr(), is_crowded: false }
    }

    #[inline(always)]
    fn column(&self, at: usize) -> Option<StridedColumn<T>> {
        // SAFETY: each start has a stride.
        self.starts.get(at).map(|&start| (start, unsafe { *self.strides.add(at) }))
    }

    #[inline(always)]
    fn columns(&self) -> impl Iterator<Item = StridedColumn<T>> {
        (0..).map_while(|at| self.column(at))
    }

    #[inline(always)]
    fn has_buffer(&self, column: StridedColumn<T>) -> bool {
        self.is_crowded || !is_dense(column)
    }

    /// If `INWARDS`, it copies the columns that have buffers to them, and notes the place of each
    /// column. Otherwise it copies from the buffers.
    ///
    /// # Safety
    /// The columns have these points, and there are places and buffers enough.
    #[inline(always)]
    unsafe fn transfer<const INWARDS: bool>(
        &self,
        tile: &Tile,
        mut buffers: Range<*mut T>,
        places: *mut *mut T,
    ) {
        let mut at = 0;
        while let Some(column @ (origin, stride)) = self.column(at) {
            let start = origin.wrapping_byte_offset(tile.first as isize * stride);
            // SAFETY: the columns have these points, and each buffer has room for whole lines.
            unsafe {
                let mut place = |buffer| {
                    if INWARDS {
                        places.add(at).write(buffer);
                    }
                    at += 1;
                    at
                };
                if !self.has_buffer(column) {
                    place(start);
                } else if INWARDS && stride == 0 {
                    buffers.end = buffers.end.sub(tile.pitch);
                    place(buffers.end);
                    if tile.first == 0 {
                        fill(buffers.end, tile.points, start.read_unaligned());
                    }
                } else {
                    let (first, mut count) = (buffers.start, 0);
                    loop {
                        let next = self.column(place(buffers.start));
                        (buffers.start, count) = (buffers.start.add(tile.pitch), count + 1);
                        let neighbour = (origin.wrapping_add(count), stride);
                        if next != Some(neighbour) || stride == size_of::<T>() as isize {
                            break;
                        }
                    }
                    fields::transpose::<T, INWARDS>(tile, count, (start, stride), first);
                }
            }
        }
    }
}

/// # Safety
/// The buffer has room for `points` numbers, in whole lines.
#[inline(always)]
unsafe fn fill<T: Copy>(buffer: *mut T, points: usize, number: T) {
    let (width, mut at) = (LINE_BYTES / size_of::<T>(), 0);
    while at < points {
        // SAFETY: this line holds one of the points.
        (at..at + width).for_each(|at| unsafe { buffer.add(at).write(number) });
        at += width;
    }
}

/// # Safety
/// Both sides have `count` numbers.
#[inline(always)]
pub(super) unsafe fn copy<T>(count: usize, from: StridedColumn<T>, to: StridedColumn<T>) {
    for at in 0..count as isize {
        // SAFETY: `at` is under `count`, which both sides have; neither access needs alignment.
        unsafe {
            to.0.byte_offset(at * to.1)
                .write_unaligned(from.0.byte_offset(at * from.1).read_unaligned())
        };
    }
}
