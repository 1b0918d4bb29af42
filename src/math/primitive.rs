//! The operations that engines execute.

use super::{Lanes, Real};

macro_rules! primitives {
    ($($(#[$doc:meta])* $name:ident / $arity:literal,)*) => {
        /// One machine operation. [`Lanes`] says what most of them mean.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub(crate) enum Primitive {
            $($(#[$doc])* $name,)*
        }

        /// Calls a macro with the name of every primitive.
        macro_rules! each_primitive {
            ($then:ident) => { $then!($($name)*) };
        }
        pub(crate) use each_primitive;

        impl Primitive {
            pub fn arity(self) -> usize {
                match self {
                    $(Self::$name => $arity,)*
                }
            }

            /// Runs a copy of `work` that is compiled for this primitive alone.
            #[inline(always)]
            pub fn specialise(self, work: impl Fn(Self)) {
                match self {
                    $(Self::$name => work(Self::$name),)*
                }
            }
        }
    };
}

primitives! {
    Add / 2,
    Sub / 2,
    Mul / 2,
    Div / 2,
    MulAdd / 3,
    MulSub / 3,
    NegMulAdd / 3,
    /// Only for AVX-512.
    Scale / 2,
    Sqrt / 1,
    Neg / 1,
    Abs / 1,
    Floor / 1,
    Ceil / 1,
    Trunc / 1,
    Rint / 1,
    MinUnchecked / 2,
    MaxUnchecked / 2,
    /// NaN if either operand is; the first operand on a tie.
    Min / 2,
    /// NaN if either operand is; the first operand on a tie.
    Max / 2,
    Less / 2,
    LessEqual / 2,
    Equal / 2,
    NotEqual / 2,
    Unordered / 2,
    IntLess / 2,
    MaskAnd / 2,
    MaskOr / 2,
    /// The first mask without the second.
    MaskAndNot / 2,
    MaskNot / 1,
    Select / 3,
    And / 2,
    Or / 2,
    Xor / 2,
    IntAdd / 2,
    IntSub / 2,
    /// The second operand is a constant whose bits are the count.
    ShiftLeft / 2,
    /// The second operand is a constant whose bits are the count.
    ShiftRight / 2,
    /// The second operand is a constant whose bits are the count.
    RotateWord / 2,
}

impl Primitive {
    pub fn gives_mask(self) -> bool {
        use Primitive::*;
        matches!(self, Less | LessEqual | Equal | NotEqual | Unordered | IntLess)
            || matches!(self, MaskAnd | MaskOr | MaskAndNot | MaskNot)
    }

    /// Whether swapping the first two operands changes nothing but a NaN's payload.
    pub fn commutes(self) -> bool {
        use Primitive::*;
        matches!(self, Add | Mul | MulAdd | MulSub | NegMulAdd | Equal | NotEqual | Unordered)
            || matches!(self, MaskAnd | MaskOr | And | Or | Xor | IntAdd)
    }

    /// Whether it can raise a floating-point exception, signalling NaNs apart.
    pub fn may_trap(self) -> bool {
        use Primitive::*;
        matches!(
            self,
            Add | Sub
                | Mul
                | Div
                | MulAdd
                | MulSub
                | NegMulAdd
                | Scale
                | Sqrt
                | MinUnchecked
                | MaxUnchecked
        )
    }

    /// The result for one lane. A mask is a number with all its bits set, or none.
    #[inline(always)]
    pub fn eval<T: Real>(self, first: T, second: T, third: T) -> T {
        let mask = |holds: bool| T::with_bits(if holds { u64::MAX } else { 0 }).lane();
        let (a, b, c) = (first.lane(), second.lane(), third.lane());
        T::from_lane(match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::MulAdd => a.mul_add(b, c),
            Self::MulSub => a.mul_sub(b, c),
            Self::NegMulAdd => a.neg_mul_add(b, c),
            Self::Scale => a.scale(b),
            Self::Sqrt => a.sqrt(),
            Self::Neg => -a,
            Self::Abs => a.abs(),
            Self::Floor => a.floor(),
            Self::Ceil => a.ceil(),
            Self::Trunc => a.trunc(),
            Self::Rint => a.rint(),
            Self::MinUnchecked => a.lesser(b),
            Self::MaxUnchecked => a.greater(b),
            Self::Min => b.lesser(a).or(mask(b.unordered(b))),
            Self::Max => b.greater(a).or(mask(b.unordered(b))),
            Self::Less => mask(a.lt(b)),
            Self::LessEqual => mask(a.le(b)),
            Self::Equal => mask(a.eq(b)),
            Self::NotEqual => mask(a.ne(b)),
            Self::Unordered => mask(a.unordered(b)),
            Self::IntLess => mask(a.int_lt(b)),
            Self::MaskAnd | Self::And => a.and(b),
            Self::MaskOr | Self::Or => a.or(b),
            Self::MaskAndNot => a.and(b.xor(mask(true))),
            Self::MaskNot => a.xor(mask(true)),
            Self::Select => c.xor(b.xor(c).and(a)),
            Self::Xor => a.xor(b),
            Self::IntAdd => a.int_add(b),
            Self::IntSub => a.int_sub(b),
            Self::ShiftLeft => a.shift_left(second.bits() as u8),
            Self::RotateWord => a.rotate_word(second.bits() as u8),
            Self::ShiftRight => a.shift_right(second.bits() as u8),
        })
    }
}
