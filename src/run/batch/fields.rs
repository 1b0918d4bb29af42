//! Moves tiles between the neighbouring fields of structs and dense columns, with vector shuffles.

use super::strided::TILE;
use crate::math::vectorised;

/// The first struct, and the first column.
type Sides<T> = [*mut T; 2];

/// How many of `columns`, from the first on, are all the fields of a struct, if [`transpose`]
/// takes that many. Each column is a start and a byte stride.
#[inline(always)]
pub(super) fn count<T>(mut columns: impl Iterator<Item = (*mut T, isize)>) -> Option<usize> {
    let (first, stride) = columns.next()?;
    let count = (2..=4).find(|count| stride == (count * size_of::<T>()) as isize)?;
    (1..count).all(|at| columns.next() == Some((first.wrapping_add(at), stride))).then_some(count)
}

/// Copies `points` structs of `count` numbers to as many columns, each [`TILE`] after the last, if
/// `INWARDS`, and else back.
///
/// # Safety
/// Both sides have that room, and do not overlap. The structs need not be aligned.
pub(super) unsafe fn transpose<T: Copy, const INWARDS: bool>(
    count: usize,
    points: usize,
    sides: Sides<T>,
) {
    #[cfg(target_arch = "x86_64")]
    if INWARDS && (count, points, size_of::<T>()) == (3, TILE, 8) && is_x86_feature_detected!("avx")
    {
        // SAFETY: both sides have room for a whole tile of triples, and the CPU has AVX.
        return unsafe { unzip_triples(sides[0].cast(), sides[1].cast()) };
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

/// A whole tile of points in space. The compiler's shuffles take seven loads where three will do.
///
/// # Safety
/// As for [`transpose`].
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx")]
unsafe fn unzip_triples(structs: *const f64, columns: *mut f64) {
    use std::arch::x86_64::*;
    for at in (0..TILE).step_by(4) {
        // SAFETY: these four triples are within the tile that `structs` has.
        let [a, b, c] = unsafe { structs.add(3 * at).cast::<[__m256d; 3]>().read_unaligned() };
        let xy = _mm256_blend_pd::<0b1100>(a, b);
        let zx = _mm256_permute2f128_pd::<0x21>(a, c);
        let yz = _mm256_blend_pd::<0b1100>(b, c);
        let fields = [
            _mm256_blend_pd::<0b1010>(xy, zx),
            _mm256_shuffle_pd::<0b0101>(xy, yz),
            _mm256_blend_pd::<0b1010>(zx, yz),
        ];
        for (field, numbers) in fields.into_iter().enumerate() {
            // SAFETY: each of the three columns has room for a tile, and `at + 4` is within it.
            unsafe { _mm256_storeu_pd(columns.add(field * TILE + at), numbers) };
        }
    }
}
