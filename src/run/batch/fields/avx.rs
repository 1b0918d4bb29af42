//! The shuffles that the compiler does not find.

use std::arch::x86_64::*;

use super::{StridedColumn, TILE, Tile};

/// Takes the fields 16 bytes at a time, from as many structs as fill a vector of each column.
///
/// # Safety
/// As for [`transpose`](super::transpose), and the CPU has AVX, of whose vectors the tile fills one.
#[inline(always)]
pub(super) unsafe fn in_blocks<T: Copy, const INWARDS: bool>(
    tile: &Tile,
    count: usize,
    (structs, stride): StridedColumn<T>,
    columns: *mut T,
) {
    let (side, mut field) = (size_of::<__m128>() / size_of::<T>(), 0);
    while field < count {
        // SAFETY: no more fields are taken than are left, each with its column.
        unsafe {
            let (first, columns) = ((structs.add(field), stride), columns.add(field * tile.pitch));
            match side.min(count - field) {
                1 => move_fields::<T, INWARDS, 1>(tile, first, columns),
                2 => move_fields::<T, INWARDS, 2>(tile, first, columns),
                3 => move_fields::<T, INWARDS, 3>(tile, first, columns),
                _ => move_fields::<T, INWARDS, 4>(tile, first, columns),
            }
        }
        field += side;
    }
}

/// # Safety
/// As for [`in_blocks`], with `N` fields that take at most 16 bytes.
#[target_feature(enable = "avx")]
unsafe fn move_fields<T: Copy, const INWARDS: bool, const N: usize>(
    &Tile { points, pitch, .. }: &Tile,
    (structs, stride): StridedColumn<T>,
    columns: *mut T,
) {
    let (side, mut next) = (size_of::<__m128>() / size_of::<T>(), 0);
    while next < points {
        // The last block may repeat points of the one before.
        let at = next.min(points - 2 * side);
        next += 2 * side;
        // SAFETY: the tile has the `2*side` points from `at` on, and a row has room for the fields.
        unsafe {
            let first = structs.byte_offset(at as isize * stride);
            let fields = |row: usize| first.byte_offset(row as isize * stride).cast::<[T; N]>();
            let column = |field: usize| columns.add(field * pitch + at).cast::<__m256>();
            let mut rows = [_mm256_setzero_ps(); 4];
            if INWARDS {
                for (row, vector) in rows.iter_mut().enumerate().take(side) {
                    let [low, high] = [row, row + side].map(fields);
                    *vector = _mm256_set_m128(load(high), load(low));
                }
                for (field, vector) in transposed::<T>(rows).into_iter().enumerate().take(N) {
                    column(field).write_unaligned(vector);
                }
            } else {
                for (field, vector) in rows.iter_mut().enumerate().take(N) {
                    *vector = column(field).read_unaligned();
                }
                for (row, vector) in transposed::<T>(rows).into_iter().enumerate().take(side) {
                    store(fields(row), _mm256_castps256_ps128(vector));
                    store(fields(row + side), _mm256_extractf128_ps::<1>(vector));
                }
            }
        }
    }
}

/// # Safety
/// `from` is readable, and has 4, 8, 12 or 16 bytes.
#[inline(always)]
unsafe fn load<Fields>(from: *const Fields) -> __m128 {
    // SAFETY: each arm reads just its bytes, at any alignment.
    unsafe {
        let word = |at: usize| _mm_set_ss(from.cast::<f32>().add(at).read_unaligned());
        let pair = || _mm_castsi128_ps(_mm_loadu_si64(from.cast()));
        match size_of::<Fields>() {
            4 => word(0),
            8 => pair(),
            12 => _mm_insert_ps::<0x20>(pair(), word(2)),
            _ => _mm_loadu_ps(from.cast()),
        }
    }
}

/// # Safety
/// `to` is writable, and has 4, 8, 12 or 16 bytes.
#[inline(always)]
unsafe fn store<Fields>(to: *mut Fields, row: __m128) {
    // SAFETY: the row has at least that many bytes.
    unsafe { to.write_unaligned(std::mem::transmute_copy(&row)) }
}

/// Transposes the square of floats or doubles in each half of the rows.
///
/// # Safety
/// The CPU has AVX.
#[inline(always)]
unsafe fn transposed<T>([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
    // SAFETY: these need only AVX.
    unsafe {
        // From the lower 8 bytes of each half, and from the upper ones.
        let (lower, upper) = (_mm256_shuffle_ps::<0x44>, _mm256_shuffle_ps::<0xee>);
        if size_of::<T>() == 8 {
            return [lower(a, b), upper(a, b), c, d];
        }
        let (ab, cd) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
        let (later_ab, later_cd) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
        [lower(ab, cd), upper(ab, cd), lower(later_ab, later_cd), upper(later_ab, later_cd)]
    }
}

/// A whole tile of points in space. The compiler's shuffles take seven loads where three will do.
///
/// # Safety
/// As for [`transpose`](super::transpose).
#[target_feature(enable = "avx")]
pub(super) unsafe fn unzip_triples(structs: *const f64, columns: *mut f64) {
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
