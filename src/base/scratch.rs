//! Working memory for one call: on the stack up to 32 KiB, and on the heap beyond.

use std::mem::MaybeUninit;

/// The most stack that a call takes for its values, here and in generated code.
pub(crate) const MAX_FRAME_BYTES: usize = 32 << 10;
/// Under a page, so that it needs no stack probe.
pub(crate) const SMALL_FRAME_LINES: usize = (2 << 10) / size_of::<Line>();

#[repr(align(64))]
struct Line(#[expect(dead_code, reason = "only its size matters")] [u8; 64]);

/// Runs `work` on room for `count` values, aligned for any vector.
#[inline(always)]
pub(crate) fn with_scratch<T, R>(count: usize, work: impl FnOnce(&mut [MaybeUninit<T>]) -> R) -> R {
    const { assert!(align_of::<T>() <= align_of::<Line>()) };
    let lines = (count * size_of::<T>()).div_ceil(size_of::<Line>());
    if lines <= SMALL_FRAME_LINES {
        work(recast(&mut [const { MaybeUninit::uninit() }; SMALL_FRAME_LINES], count))
    } else {
        with_much(lines, count, work)
    }
}

#[inline(never)]
fn with_much<T, R>(lines: usize, count: usize, work: impl FnOnce(&mut [MaybeUninit<T>]) -> R) -> R {
    let mut stack = [const { MaybeUninit::uninit() }; MAX_FRAME_BYTES / size_of::<Line>()];
    let mut heap;
    let room: &mut [_] = if lines <= stack.len() {
        &mut stack
    } else {
        heap = Box::new_uninit_slice(lines);
        &mut heap
    };
    work(recast(room, count))
}

#[inline(always)]
fn recast<T>(room: &mut [MaybeUninit<Line>], count: usize) -> &mut [MaybeUninit<T>] {
    assert!(size_of_val(room) >= count * size_of::<T>());
    // SAFETY: the room is large enough and aligned, and any bytes are a `MaybeUninit`.
    unsafe { std::slice::from_raw_parts_mut(room.as_mut_ptr().cast(), count) }
}
