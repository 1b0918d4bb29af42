//! Columns with a byte stride, gathered and scattered a tile at a time around the dense engine.

use std::mem::MaybeUninit;

use crate::engine::scratch::with_scratch;
use crate::math::Real;

/// Small enough for a few columns to stay in the first-level cache, and a whole number of turns.
const TILE: usize = 128;

/// The columns of a batch whose numbers need not lie side by side.
#[derive(Clone, Copy, Debug)]
pub struct Strided<'a, Pointer> {
    /// Where each column's first number is. It need not be aligned.
    pub starts: &'a [Pointer],
    /// The bytes from each number of a column to the next: negative to go backwards, 0 for a
    /// constant input.
    pub strides: &'a [isize],
}

/// Calls `dense(points, inputs, outputs)` on successive tiles.
///
/// # Safety
/// Each column has `count` numbers.
pub(super) unsafe fn in_tiles<T: Real>(
    count: usize,
    inputs: Strided<*const T>,
    outputs: Strided<*mut T>,
    dense: impl Fn(usize, &[*const T], &[*mut T]),
) {
    let starts =
        || inputs.starts.iter().map(|start| start.cast_mut()).chain(outputs.starts.iter().copied());
    let columns = || starts().zip(inputs.strides.iter().chain(outputs.strides).copied());
    let is_dense = |start: *mut T, stride| stride == size_of::<T>() as isize && start.is_aligned();
    let buffer_count = columns().filter(|&(start, stride)| !is_dense(start, stride)).count();
    if buffer_count == 0 {
        return dense(count, inputs.starts, outputs.starts);
    }
    let (tile, input_count) = (TILE.min(count), inputs.starts.len());
    with_scratch(buffer_count * tile, |buffers: &mut [MaybeUninit<T>]| {
        let buffers = buffers.as_mut_ptr().cast::<T>();
        with_scratch(
            input_count + outputs.starts.len(),
            |pointers: &mut [MaybeUninit<*mut T>]| {
                for first in (0..count).step_by(tile) {
                    let points = tile.min(count - first);
                    let at = |start: *mut T, stride: isize| {
                        start.wrapping_byte_offset(first as isize * stride)
                    };
                    let mut buffer = buffers;
                    for (index, (start, stride)) in columns().enumerate() {
                        if is_dense(start, stride) {
                            pointers[index].write(at(start, stride));
                            continue;
                        }
                        if index < input_count && (stride != 0 || first == 0) {
                            // SAFETY: the column has these points, and the buffer room for a tile.
                            unsafe {
                                copy(
                                    points,
                                    (at(start, stride), stride),
                                    (buffer, size_of::<T>() as isize),
                                )
                            };
                        }
                        pointers[index].write(buffer);
                        buffer = buffer.wrapping_add(tile);
                    }
                    // SAFETY: every pointer was just written.
                    let (sources, targets) =
                        split(unsafe { pointers.assume_init_ref() }, input_count);
                    dense(points, sources, targets);
                    for ((start, stride), &target) in columns().skip(input_count).zip(targets) {
                        if !is_dense(start, stride) {
                            // SAFETY: as above, and `dense` has filled the buffer.
                            unsafe {
                                copy(
                                    points,
                                    (target, size_of::<T>() as isize),
                                    (at(start, stride), stride),
                                )
                            };
                        }
                    }
                }
            },
        );
    });
}

/// Parts the starts of all columns into the inputs' and the outputs'.
#[inline(always)]
pub(super) fn split<T>(starts: &[*mut T], input_count: usize) -> (&[*const T], &[*mut T]) {
    let (inputs, outputs) = starts.split_at(input_count);
    // SAFETY: the two kinds of pointer have one layout.
    (unsafe { std::slice::from_raw_parts(inputs.as_ptr().cast(), input_count) }, outputs)
}

/// # Safety
/// Both sides, each a start and a byte stride, have `count` numbers.
#[inline(always)]
pub(super) unsafe fn copy<T>(count: usize, from: (*mut T, isize), to: (*mut T, isize)) {
    for at in 0..count as isize {
        // SAFETY: the caller's promise.
        unsafe {
            to.0.byte_offset(at * to.1)
                .write_unaligned(from.0.byte_offset(at * from.1).read_unaligned())
        };
    }
}
