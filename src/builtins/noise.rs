//! Gradient noise, as formulas. Its values are fixed for ever.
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
