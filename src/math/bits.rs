//! The layout of a lane, and what kernels do with its bits.

use super::Lanes;
use super::polynomial::pick;

/// Facts and bit tricks that hold for any [`Lanes`].
pub(super) trait Bits: Lanes {
    const WIDTH: u8 = pick::<Self, _>(64, 32);
    const FRACTION_BITS: u8 = pick::<Self, _>(52, 23);
    const BIAS: u64 = pick::<Self, _>(1023, 127);
    const SIGN: u64 = 1 << (Self::WIDTH - 1);
    /// One step of the exponent field.
    const BINADE: u64 = 1 << Self::FRACTION_BITS;
    /// Adding this rounds a smaller number to a whole one, which the sum's low bits then hold.
    const ROUNDER: f64 = 1.5 * Self::BINADE as f64;
    const SMALLEST_NORMAL: f64 = pick::<Self, _>(f64::MIN_POSITIVE, f32::MIN_POSITIVE as f64);
    /// From here up, a number's rounding errors are normal numbers, which flush-to-zero spares.
    const TINY: f64 = pick::<Self, _>(1e-280, 1e-28);
    /// `2^LIFT` takes a subnormal number, and its inverse a huge one, to where squares are normal.
    const LIFT: u64 = pick::<Self, _>(600, 90);

    #[inline(always)]
    fn bits_of(value: f64) -> u64 {
        pick::<Self, _>(value.to_bits(), (value as f32).to_bits().into())
    }

    #[inline(always)]
    fn sign_bit(self) -> Self {
        self.and(Self::from_bits(Self::SIGN))
    }

    /// Where the sign bit is set, `-0` included.
    #[inline(always)]
    fn has_sign_bit(self) -> Self::Mask {
        self.int_lt(0.0)
    }

    /// `self`, which is not negative, with the sign of `other`.
    #[inline(always)]
    fn signed_as(self, other: Self) -> Self {
        self.or(other.sign_bit())
    }

    /// The lowest bit, moved to the place of the sign.
    #[inline(always)]
    fn parity(self) -> Self {
        self.shift_left(Self::WIDTH - 1)
    }

    /// `low <= self < high` for bounds that are not negative, by one comparison. `-0` is below 0.
    #[inline(always)]
    fn within(self, low: f64, high: f64) -> Self::Mask {
        let offset = Self::SIGN.wrapping_sub(Self::bits_of(low));
        let end = Self::from_bits(Self::bits_of(high).wrapping_add(offset));
        self.int_add(Self::from_bits(offset)).int_lt(end)
    }

    /// The unsigned number in the top `FRACTION_BITS` bits or fewer, plus `BINADE`.
    #[inline(always)]
    fn top_bits_as_number(self, count: u8) -> Self {
        self.shift_right(Self::WIDTH - count).or(Self::BINADE as f64)
    }

    /// The constant `2^exponent`.
    #[inline(always)]
    fn two_to(exponent: i64) -> Self {
        Self::from_bits(Self::BIAS.wrapping_add_signed(exponent) * Self::BINADE)
    }

    /// `2^(LIFT/degree)` for a size below 1, else its inverse. A negative degree swaps them.
    #[inline(always)]
    fn inward(self, degree: i64) -> Self {
        let exponent = Self::LIFT as i64 / degree;
        Self::select(self.abs().lt(1.0), Self::two_to(exponent), Self::two_to(-exponent))
    }

    /// The product keeps the compiler from testing bits, which would ignore denormals-are-zero.
    #[inline(always)]
    fn is_positive_and_finite(self) -> Self::Mask {
        (self * 1.5).gt(0.0) & self.lt(f64::INFINITY)
    }

    #[inline(always)]
    fn is_finite(self) -> Self::Mask {
        self.abs().lt(f64::INFINITY)
    }

    /// `1/self` within 13%, and exact at powers of two.
    #[inline(always)]
    fn rough_reciprocal(self) -> Self {
        Self::from_bits(2 * Self::BIAS * Self::BINADE).int_sub(self)
    }
}

impl<L: Lanes> Bits for L {}
