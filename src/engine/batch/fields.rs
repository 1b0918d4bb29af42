//! Moves tiles between the neighbouring fields of structs and dense columns, with vector shuffles.

use super::strided::TILE;
use crate::math::vectorised;

/// How many of `columns`, from the first on, are all the fields of a struct, if [`unzip`] and
/// [`zip`] take that many. Each column is a start and a byte stride.
#[inline(always)]
pub(super) fn count<T>(mut columns: impl Iterator<Item = (*mut T, isize)>) -> Option<usize> {
    let (first, stride) = columns.next()?;
    let count = (2..=4).find(|count| stride == (count * size_of::<T>()) as isize)?;
    (1..count).all(|at| columns.next() == Some((first.wrapping_add(at), stride))).then_some(count)
}

macro_rules! by_count {
    ($count:expr, $function:ident $arguments:tt) => {
        vectorised(
            pulp::Arch::new(),
            #[inline(always)]
            // SAFETY: the caller's promise.
            || unsafe {
                match $count {
                    2 => $function::<T, 2> $arguments,
                    3 => $function::<T, 3> $arguments,
                    _ => $function::<T, 4> $arguments,
                }
            },
        )
    };
}

/// Copies `points` structs of `count` numbers to as many columns, each [`TILE`] after the last.
///
/// # Safety
/// Both sides have that room, and do not overlap. The structs need not be aligned.
pub(super) unsafe fn unzip<T: Copy>(
    count: usize,
    points: usize,
    structs: *const T,
    columns: *mut T,
) {
    #[inline(always)]
    unsafe fn of<T: Copy, const N: usize>(points: usize, structs: *const T, columns: *mut T) {
        for at in 0..points.min(TILE) {
            for field in 0..N {
                // SAFETY: the caller's promise.
                unsafe {
                    *columns.add(field * TILE + at) = structs.add(N * at + field).read_unaligned()
                };
            }
        }
    }
    by_count!(count, of(points, structs, columns));
}

/// The reverse of [`unzip`].
///
/// # Safety
/// As for `unzip`.
pub(super) unsafe fn zip<T: Copy>(count: usize, points: usize, structs: *mut T, columns: *const T) {
    #[inline(always)]
    unsafe fn of<T: Copy, const N: usize>(points: usize, structs: *mut T, columns: *const T) {
        for at in 0..points.min(TILE) {
            // SAFETY: the caller's promise.
            unsafe {
                let fields: [T; N] = std::array::from_fn(|field| *columns.add(field * TILE + at));
                structs.add(N * at).cast::<[T; N]>().write_unaligned(fields);
            }
        }
    }
    by_count!(count, of(points, structs, columns));
}
