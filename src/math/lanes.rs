//! What a math kernel is written against.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use super::Precision;

/// Some numbers that are computed in step: one number, or a recording of vector code.
///
/// Each method is one [`Primitive`](super::Primitive). An `f64` stands for that constant, rounded
/// to the lanes' precision. The bit operations see a lane as an integer of the same width.
pub(crate) trait Lanes:
    Copy
    + From<f64>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
{
    /// A truth value for each lane.
    type Mask: Copy
        + From<bool>
        + BitAnd<Output = Self::Mask>
        + BitOr<Output = Self::Mask>
        + Not<Output = Self::Mask>;

    const PRECISION: Precision;

    /// The constant with these bits; a float takes the low 32.
    fn from_bits(bits: u64) -> Self;

    /// `self*factor + term`, rounded once.
    fn mul_add(self, factor: impl Into<Self>, term: impl Into<Self>) -> Self;
    /// `self*factor - term`, rounded once.
    fn mul_sub(self, factor: impl Into<Self>, term: impl Into<Self>) -> Self;
    /// `term - self*factor`, rounded once.
    fn neg_mul_add(self, factor: impl Into<Self>, term: impl Into<Self>) -> Self;
    /// `self*2^exponent` for a whole `exponent`, rounded once.
    fn scale(self, exponent: impl Into<Self>) -> Self;
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    fn floor(self) -> Self;
    fn ceil(self) -> Self;
    fn trunc(self) -> Self;
    fn rint(self) -> Self;
    /// `self < other ? self : other`.
    fn lesser(self, other: impl Into<Self>) -> Self;
    /// `self > other ? self : other`.
    fn greater(self, other: impl Into<Self>) -> Self;

    /// The comparisons are quiet, and all but `ne` are false for NaN.
    fn lt(self, other: impl Into<Self>) -> Self::Mask;
    fn le(self, other: impl Into<Self>) -> Self::Mask;
    fn eq(self, other: impl Into<Self>) -> Self::Mask;
    fn ne(self, other: impl Into<Self>) -> Self::Mask;
    /// Where either is NaN.
    fn unordered(self, other: impl Into<Self>) -> Self::Mask;
    /// Both sides count as computed: this is a blend, not a branch.
    fn select(mask: Self::Mask, yes: impl Into<Self>, no: impl Into<Self>) -> Self;

    fn and(self, other: impl Into<Self>) -> Self;
    fn or(self, other: impl Into<Self>) -> Self;
    fn xor(self, other: impl Into<Self>) -> Self;
    /// Integer addition, wrapping.
    fn int_add(self, other: impl Into<Self>) -> Self;
    /// Integer subtraction, wrapping.
    fn int_sub(self, other: impl Into<Self>) -> Self;
    /// Signed integer comparison.
    fn int_lt(self, other: impl Into<Self>) -> Self::Mask;
    fn shift_left(self, count: u8) -> Self;
    /// Shifts zeros in: AVX2 has no arithmetic shift of 64-bit lanes.
    fn shift_right(self, count: u8) -> Self;
    /// Rotates the top 32 bits to the left, by 1 to 31. Any others are 0, and stay so.
    fn rotate_word(self, count: u8) -> Self;

    /// False only if `mask` is known to hold in no lane, so that work for such lanes can be left out.
    fn may_hold(mask: Self::Mask) -> bool;

    /// Runs `work`, which is marked `#[inline(always)]`. A recording keeps one copy of it for all
    /// the kernels that call it.
    #[inline(always)]
    fn shared<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn gt(self, other: impl Into<Self>) -> Self::Mask {
        other.into().lt(self)
    }

    #[inline(always)]
    fn ge(self, other: impl Into<Self>) -> Self::Mask {
        other.into().le(self)
    }
}

/// The block's value, by [`Lanes::shared`].
macro_rules! shared {
    ($($body:tt)*) => {
        L::shared(#[inline(always)] || { $($body)* })
    };
}
pub(super) use shared;
