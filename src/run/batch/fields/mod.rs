//! Moves tiles between the neighbouring fields of structs and dense columns, with vector shuffles.

#[cfg(target_arch = "x86_64")]
mod avx;

use super::strided::{StridedColumn, TILE, Tile, copy};
use crate::math::vectorised;

/// The first struct, and the first column.
type Sides<T> = [*mut T; 2];

/// Copies `count` neighbouring fields, from the one at `first` on, to as many columns if `INWARDS`,
/// and else back. It touches no other field, which another thread may be using.
///
/// # Safety
/// Both sides have the tile's points, and do not overlap. The structs need not be aligned.
#[inline(always)]
pub(super) unsafe fn transpose<T: Copy, const INWARDS: bool>(
    tile: &Tile,
    count: usize,
    first @ (structs, stride): StridedColumn<T>,
    columns: *mut T,
) {
    let size = size_of::<T>();
    // SAFETY: each way asks what this function does, and what is tested before it.
    unsafe {
        if stride == size as isize && count == 1 {
            let (from, to) = if INWARDS { (structs, columns) } else { (columns, structs) };
            return to.cast::<u8>().copy_from_nonoverlapping(from.cast(), tile.points * size);
        }
        if tile.pitch == TILE && count <= 4 && stride == (count * size) as isize {
            return whole_structs::<T, INWARDS>(count, tile.points, [structs, columns]);
        }
        #[cfg(target_arch = "x86_64")]
        if tile.points * size >= 32 && is_x86_feature_detected!("avx") {
            return avx::in_blocks::<T, INWARDS>(tile, count, first, columns);
        }
        one_by_one::<T, INWARDS>(tile, count, first, columns);
    }
}

/// # Safety
/// As for [`transpose`].
#[inline(never)]
unsafe fn one_by_one<T, const INWARDS: bool>(
    tile: &Tile,
    count: usize,
    (structs, stride): StridedColumn<T>,
    columns: *mut T,
) {
    for field in 0..count {
        // SAFETY: both sides have this field of the tile's points.
        unsafe {
            let there = (structs.add(field), stride);
            let here = (columns.add(field * tile.pitch), size_of::<T>() as isize);
            if INWARDS { copy(tile.points, there, here) } else { copy(tile.points, here, there) }
        }
    }
}

/// # Safety
/// As for [`transpose`]. The structs have only these 2 to 4 fields, and the pitch is [`TILE`].
#[inline(never)]
unsafe fn whole_structs<T: Copy, const INWARDS: bool>(
    count: usize,
    points: usize,
    sides: Sides<T>,
) {
    #[cfg(target_arch = "x86_64")]
    if INWARDS && (count, points, size_of::<T>()) == (3, TILE, 8) && is_x86_feature_detected!("avx")
    {
        // SAFETY: both sides have room for a whole tile of triples, and the CPU has AVX.
        return unsafe { avx::unzip_triples(sides[0].cast(), sides[1].cast()) };
    }
    vectorised(
        pulp::Arch::new(),
        #[inline(always)]
        // SAFETY: both sides have room for `points` structs of `count` numbers, and are apart.
        || unsafe {
            match count {
                2 => transpose_by::<T, INWARDS, 2>(points, sides),
                3 => transpose_by::<T, INWARDS, 3>(points, sides),
                _ => transpose_by::<T, INWARDS, 4>(points, sides),
            }
        },
    )
}

#[inline(always)]
unsafe fn transpose_by<T: Copy, const INWARDS: bool, const N: usize>(
    points: usize,
    [structs, columns]: Sides<T>,
) {
    for at in 0..points.min(TILE) {
        // SAFETY: `at` is under `points` and `TILE`, so both sides have this place.
        unsafe {
            if INWARDS {
                for field in 0..N {
                    *columns.add(field * TILE + at) = structs.add(N * at + field).read_unaligned();
                }
            } else {
                let fields: [T; N] = std::array::from_fn(|field| *columns.add(field * TILE + at));
                structs.add(N * at).cast::<[T; N]>().write_unaligned(fields);
            }
        }
    }
}
