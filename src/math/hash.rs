//! Hashes of numbers, and bit operations on whole numbers.
//!
//! The hash is fixed for ever: users' worlds and simulations are made of its values. It mixes two
//! 32-bit words by adding, rotating and exclusive or. A word lies in the top half of a double's
//! lane and fills a float's, so both precisions compute the same words from the same numbers.

use super::bits::Bits;
use super::polynomial::pick;
use super::{Lanes, Mode, Outcome};

/// Those of Threefry-2x32 (Salmon, Moraes, Dror and Shaw, 2011).
const ROTATIONS: [u8; 8] = [13, 15, 26, 6, 17, 29, 16, 24];
/// The first 32 bits after the point of the square roots of 2, 3, 5 and 7.
const KEYS: [u32; 4] = [0x6a09_e667, 0xbb67_ae85, 0x3c6e_f372, 0xa54f_f53a];

#[inline(always)]
fn word<L: Lanes>(bits: u32) -> L {
    L::from_bits(u64::from(bits) << (L::WIDTH - 32))
}

/// The bits of `x` as a float, and those that only a double has: none if a float can hold it.
#[inline(always)]
fn split<L: Lanes>(x: L) -> (L, L) {
    let is_nonzero = L::from(0.0).int_lt(x.abs());
    let sign = x.sign_bit().shift_right(31);
    if pick::<L, _>(false, true) {
        return (L::select(is_nonzero, x.shift_left(1).or(sign), 0.0), 0.0.into());
    }
    let rebased = x.abs().int_sub(L::from_bits((1023 - 127) << 52));
    let as_float = rebased.shift_left(4).and(word::<L>(!1)).or(sign);
    let rest = rebased.shift_left(35).xor(rebased.shift_right(60).shift_left(32));
    (L::select(is_nonzero, as_float, 0.0), L::select(is_nonzero, rest, 0.0))
}

#[inline(always)]
fn round<L: Lanes>((a, b): (L, L), rotation: u8) -> (L, L) {
    let sum = a.int_add(b);
    (sum, b.rotate_word(rotation).xor(sum))
}

#[inline(always)]
fn four_rounds<L: Lanes>((a, b): (L, L), stage: usize) -> (L, L) {
    let rotation = |at: usize| ROTATIONS[stage % 2 * 4 + at];
    let words = (a, b.int_add(word::<L>(KEYS[stage])));
    round(round(round(round(words, rotation(0)), rotation(1)), rotation(2)), rotation(3))
}

#[inline(always)]
fn mix<L: Lanes>(x: L, y: L) -> (L, L) {
    let ((a, x_rest), (b, y_rest)) = (split(x), split(y));
    let mut words = four_rounds((a, b), 0);
    if pick::<L, _>(true, false) {
        words = (words.0.xor(x_rest), words.1.xor(y_rest));
    }
    four_rounds(four_rounds(four_rounds(words, 1), 2), 3)
}

/// The number in [0, 1) with these bits after the point; NaN unless `x` and `y` are finite.
#[inline(always)]
fn fraction<L: Lanes>(bits: L, x: L, y: L) -> Outcome<L> {
    let value = bits.shift_right(L::WIDTH - L::FRACTION_BITS).or(1.0) - 1.0;
    let finite = x.abs().int_lt(f64::INFINITY) & y.abs().int_lt(f64::INFINITY);
    Outcome::everywhere(L::select(finite, value, f64::NAN))
}

#[inline(always)]
pub(super) fn hash<L: Lanes>(x: L, y: L, _: Mode) -> Outcome<L> {
    let (a, b) = mix(x, y);
    if pick::<L, _>(false, true) {
        return fraction(a, x, y);
    }
    // The second word's low bits come first: `rehash` has its high ones.
    fraction(a.or(b.shift_left(12).shift_right(32)), x, y)
}

/// 23 bits of the other word, in either precision.
#[inline(always)]
pub(super) fn rehash<L: Lanes>(x: L, y: L, _: Mode) -> Outcome<L> {
    fraction(mix(x, y).1.and(word::<L>(!0 << 9)), x, y)
}

/// `combine` on two's complement, for whole numbers that fit in a lane's fraction.
#[inline(always)]
fn bitwise<L: Lanes>(x: L, y: L, mode: Mode, combine: impl Fn(L, L) -> L) -> Outcome<L> {
    let fits = |x: L| x.abs().int_lt((L::BINADE / 2) as f64) & x.floor().eq(x);
    let usual = fits(x) & fits(y);
    let integer = |x: L| (mode.sanitize(usual, x, 0.0) + L::ROUNDER).int_sub(L::ROUNDER);
    Outcome { value: combine(integer(x), integer(y)).int_add(L::ROUNDER) - L::ROUNDER, usual }
}

#[inline(always)]
pub(super) fn bitand<L: Lanes>(x: L, y: L, mode: Mode) -> Outcome<L> {
    bitwise(x, y, mode, L::and)
}

#[inline(always)]
pub(super) fn bitor<L: Lanes>(x: L, y: L, mode: Mode) -> Outcome<L> {
    bitwise(x, y, mode, L::or)
}

#[inline(always)]
pub(super) fn bitxor<L: Lanes>(x: L, y: L, mode: Mode) -> Outcome<L> {
    bitwise(x, y, mode, L::xor)
}

pub(super) fn not_whole<L: Lanes>(x: L, y: L, _: Mode) -> Outcome<L> {
    Outcome::invalid(x.ne(x.floor()) | y.ne(y.floor()) | !(x.is_finite() & y.is_finite()))
}

pub(super) fn scalar_bitwise(x: f64, y: f64, combine: fn(i64, i64) -> i64) -> f64 {
    let is_whole = |x: f64| x.abs() <= (1_u64 << 53) as f64 && x.trunc() == x;
    if is_whole(x) && is_whole(y) { combine(x as i64, y as i64) as f64 } else { f64::NAN }
}
