//! Columns with a byte stride, gathered and scattered a tile at a time around the dense engine.

use std::mem::MaybeUninit;

use super::{Columns, Failed, Strides, fields};
use crate::base::scratch::with_scratch;
use crate::math::Real;

/// Small enough for a few columns to stay in the first-level cache, and a whole number of vectors.
pub(super) const TILE: usize = 256;

/// The columns of a batch whose numbers need not lie side by side.
#[derive(Clone, Copy, Debug)]
pub struct Strided<'a, Pointer> {
    /// Where each column's first number is. It need not be aligned.
    pub starts: &'a [Pointer],
    /// The bytes from each number of a column to the next: negative to go backwards, 0 for a
    /// constant input.
    pub strides: &'a [isize],
}

/// Calls `dense` on successive tiles.
///
/// # Safety
/// Each column has its numbers at its stride.
pub(super) unsafe fn in_tiles<T: Real>(
    columns: Columns<T>,
    strides: Strides,
    dense: impl Fn(Columns<T>) -> Failed<T>,
) -> Failed<T> {
    let Columns { count, inputs, outputs } = columns;
    let sources = inputs.iter().map(|start| start.cast_mut()).zip(strides[0].iter().copied());
    let targets = outputs.iter().copied().zip(strides[1].iter().copied());
    let buffer_count =
        sources.clone().chain(targets.clone()).filter(|&column| !is_dense(column)).count();
    if buffer_count == 0 {
        return dense(columns);
    }
    let (tile, input_count) = (TILE.min(count), inputs.len());
    with_scratch(buffer_count * tile, |buffers: &mut [MaybeUninit<T>]| {
        with_scratch(input_count + outputs.len(), |pointers: &mut [MaybeUninit<*mut T>]| {
            let mut buffers = buffers.as_mut_ptr().cast::<T>().wrapping_sub(tile);
            for (pointer, column) in pointers.iter_mut().zip(sources.clone().chain(targets.clone()))
            {
                buffers = buffers.wrapping_add(if is_dense(column) { 0 } else { tile });
                pointer.write(buffers);
            }
            // SAFETY: every pointer was just written.
            let pointers = unsafe { pointers.assume_init_mut() };
            let mut failed = None;
            for first in (0..count).step_by(tile) {
                let range = TileRange { first, points: tile.min(count - first), tile };
                for (pointer, column) in
                    pointers.iter_mut().zip(sources.clone().chain(targets.clone()))
                {
                    if is_dense(column) {
                        *pointer = range.start(column);
                    }
                }
                let (from, to) = pointers.split_at(input_count);
                // SAFETY: the columns have these points, and `dense` fills the outputs' buffers.
                unsafe {
                    range.transfer::<T, true>(sources.clone(), from);
                    let here = dense(Columns::split(range.points, pointers, input_count));
                    if let Some((at, output)) = here {
                        failed.get_or_insert((first + at, output));
                    }
                    range.transfer::<T, false>(targets.clone(), to);
                }
            }
            failed
        })
    })
}

/// A start and a byte stride.
type StridedColumn<T> = (*mut T, isize);

pub(super) fn is_dense<T>((start, stride): StridedColumn<T>) -> bool {
    stride == size_of::<T>() as isize && start.is_aligned()
}

/// The points of one tile.
struct TileRange {
    first: usize,
    points: usize,
    /// How many numbers a buffer has room for.
    tile: usize,
}

impl TileRange {
    fn start<T>(&self, (start, stride): StridedColumn<T>) -> *mut T {
        start.wrapping_byte_offset(self.first as isize * stride)
    }

    /// Copies the columns that are not dense to their buffers if `INWARDS`, and else from them.
    ///
    /// # Safety
    /// The columns have these points, and the buffers lie one after the other.
    #[inline(always)]
    unsafe fn transfer<T: Copy, const INWARDS: bool>(
        &self,
        columns: impl Iterator<Item = StridedColumn<T>> + Clone,
        buffers: &[*mut T],
    ) {
        let mut rest = columns.zip(buffers.iter().copied());
        while let Some((column, buffer)) = rest.clone().next() {
            let field_count =
                fields::count(rest.clone().map(|each| each.0)).filter(|_| self.tile == TILE);
            let (there, here) = ((self.start(column), column.1), (buffer, size_of::<T>() as isize));
            // SAFETY: the column has these points, and each buffer holds a tile.
            unsafe {
                match field_count {
                    Some(n) => fields::transpose::<T, INWARDS>(n, self.points, [there.0, buffer]),
                    None if is_dense(column) || INWARDS && column.1 == 0 && self.first > 0 => {}
                    None if INWARDS => copy(self.points, there, here),
                    None => copy(self.points, here, there),
                }
            }
            rest.nth(field_count.map_or(0, |count| count - 1));
        }
    }
}

/// # Safety
/// Both sides, each a start and a byte stride, have `count` numbers.
#[inline(always)]
pub(super) unsafe fn copy<T>(count: usize, from: (*mut T, isize), to: (*mut T, isize)) {
    for at in 0..count as isize {
        // SAFETY: `at` is under `count`, which both sides have; neither access needs alignment.
        unsafe {
            to.0.byte_offset(at * to.1)
                .write_unaligned(from.0.byte_offset(at * from.1).read_unaligned())
        };
    }
}
