//! Gradient noise: its formulas, and its bounds over a box. Its values are fixed for ever.
//!
//! The lattice is scrambled with multiples of 1/4096 whose products stay below 2^24 of those
//! steps. So every step is exact, and float, double and exported code see the same gradients.

/// `spin` is `k*(k + 1)/2` modulo 4096, a permutation. `swap` exchanges the two halves of the bits.
/// `keys` has a scrambled number for the lattice line on each side of `x`. A corner's gradient is
/// groups of the bits of the sum of its keys, spun once more.
macro_rules! with_lattice {
    ($formula:literal) => {
        concat!(
            "spin(u) = u*fma(u, 2048, 0.5)
            swap(u) = fma(floor(64*u), 1/4096, fract(64*u))
            key(u) = swap(fract(spin(swap(fract(spin(fract(u)))))))
            line(x, k, c) = fma(fract(floor(x)/4096), k, c/4096)
            keys(x, k, c) = [key(line(x, k, c)), key(line(x, k, c) + k/4096)]
            corner(sum) = spin(fract(sum))
            slope(u) = u - rint(u)
            fade(t) = t*t*t*fma(t, fma(t, 6, -15), 10)
            blend(v, t) = fma(fade(t), v[1] - v[0], v[0])
            ",
            $formula
        )
    };
}

pub(super) const NOISE_1: &str = with_lattice!(
    "tx = fract(x)
    4*blend(slope(corner(keys(x, 1597, 1337)))*[tx, tx - 1], tx)"
);

pub(super) const NOISE_2: &str = with_lattice!(
    "tx = fract(x); ty = fract(y)
    ramp(h, dy) = fma(slope(h), [tx, tx - 1], slope(64*h)*dy)
    row(b, dy) = blend(ramp(corner(keys(x, 1597, 1337) + b), dy), tx)
    2*blend([row(b, dy) for b, dy in zip(keys(y, 1129, 2741), [ty, ty - 1])], ty)"
);

pub(super) const NOISE_3: &str = with_lattice!(
    "tx = fract(x); ty = fract(y); tz = fract(z)
    ramp(h, dy, dz) = fma(slope(h), [tx, tx - 1], fma(slope(16*h), dy, slope(256*h)*dz))
    row(bc, dy, dz) = blend(ramp(corner(keys(x, 1597, 1337) + bc), dy, dz), tx)
    layer(c, dz) = blend([row(b + c, dy, dz) for b, dy in zip(keys(y, 1129, 2741), [ty, ty - 1])], ty)
    4/3*blend([layer(c, dz) for c, dz in zip(keys(z, 1831, 613), [tz, tz - 1])], tz)"
);

/// The `k` and `c` of each axis in the formulas.
const LINES: [[u32; 2]; 3] = [[1597, 1337], [1129, 2741], [1831, 613]];
/// A box that meets more cells than this along an axis has nearly all values.
const MAX_CELLS: f64 = 3.0;

/// A lower and an upper bound.
type Bounds = [f64; 2];

/// `spin`, in steps of 1/4096.
fn spin(steps: u32) -> u32 {
    steps % 4096 * (steps % 4096 + 1) / 2
}

fn key(line: u32, [k, c]: [u32; 2]) -> u32 {
    let swap = |steps: u32| steps % 4096 / 64 + steps % 64 * 64;
    swap(spin(swap(spin(line * k + c))))
}

/// `slope(2^shift*h)`, for `h` in steps.
fn slope(h: u32, shift: usize) -> f64 {
    let steps = (h % 8192) << shift;
    let nearest = (steps + 2047 + steps / 4096 % 2) / 4096;
    f64::from(steps as i32 - 4096 * nearest as i32) / 4096.0
}

/// The part of a box's side that lies in one cell.
#[derive(Clone, Copy, Default)]
struct Piece {
    keys: [u32; 2],
    t: Bounds,
    fade: Bounds,
}

/// Bounds of the noise in `N` dimensions over a box, but for rounding errors.
pub(crate) fn range<const N: usize>(sides: [Bounds; N]) -> Bounds {
    let (mut pieces, mut counts) = ([[Piece::default(); MAX_CELLS as usize]; N], [0; N]);
    for (axis, [lo, hi]) in sides.into_iter().enumerate() {
        let first = lo.floor();
        let is_small = hi - first < MAX_CELLS && first.abs() < 1e15;
        if !is_small {
            return [-1.0, 1.0];
        }
        counts[axis] = ((hi - first) as usize) + 1;
        for (piece, at) in pieces[axis][..counts[axis]].iter_mut().zip(0_u32..) {
            let t = [lo, hi].map(|end| (end - (first + f64::from(at))).clamp(0.0, 1.0));
            let line = (first as i64 & 4095) as u32 + at;
            let keys = [line, line + 1].map(|line| key(line, LINES[axis]));
            *piece = Piece { keys, t, fade: t.map(|t| t * t * t * (t * (t * 6.0 - 15.0) + 10.0)) };
        }
    }
    let mut bounds = [f64::INFINITY, -f64::INFINITY];
    for mut at in 0..counts.iter().product() {
        let [lo, hi] = in_cell::<N>(std::array::from_fn(|axis| {
            let piece = &pieces[axis][at % counts[axis]];
            at /= counts[axis];
            piece
        }));
        bounds = [bounds[0].min(lo), bounds[1].max(hi)];
    }
    bounds.map(|bound| bound * 4.0 / N as f64)
}

fn in_cell<const N: usize>(pieces: [&Piece; N]) -> Bounds {
    let ordered = |[a, b]: Bounds| if a < b { [a, b] } else { [b, a] };
    let mut values = [[0.0; 2]; 8];
    for (corner, value) in values[..1 << N].iter_mut().enumerate() {
        let h = spin((0..N).map(|axis| pieces[axis].keys[corner >> axis & 1]).sum());
        for (axis, piece) in pieces.iter().enumerate() {
            let (slope, side) = (slope(h, axis * 12 / N), (corner >> axis & 1) as f64);
            let [lo, hi] = ordered(piece.t.map(|t| slope * (t - side)));
            *value = [value[0] + lo, value[1] + hi];
        }
    }
    // A blend rises with both its values, and is linear in its weight.
    for (axis, piece) in pieces.iter().enumerate() {
        for at in 0..1 << (N - 1 - axis) {
            let (a, b) = (values[2 * at], values[2 * at + 1]);
            values[at] =
                [0, 1].map(|end| ordered(piece.fade.map(|f| a[end] + f * (b[end] - a[end])))[end]);
        }
    }
    values[0]
}
