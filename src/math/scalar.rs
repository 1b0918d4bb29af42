//! One number as [`Lanes`]: the reference that generated code must match bit for bit.

use std::fmt::Debug;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{Lanes, Precision};

/// A number type that programs run in: `f64` or `f32`.
#[expect(private_bounds, reason = "the supertrait seals this one")]
pub trait Real: Copy + Default + Debug + PartialOrd + Send + Sync + 'static + Float {}

impl Real for f32 {}
impl Real for f64 {}

/// What the crate itself needs of a [`Real`].
pub(crate) trait Float: Copy {
    type Lane: Lanes<Mask = bool>;
    const PRECISION: Precision;

    fn lane(self) -> Self::Lane;
    fn from_lane(lane: Self::Lane) -> Self;
    fn widen(self) -> f64;
    fn narrow(value: f64) -> Self;
    fn bits(self) -> u64;
    fn with_bits(bits: u64) -> Self;
}

#[inline(always)]
pub(crate) fn is_nan<T: Real>(value: T) -> bool {
    value.lane().unordered(value.lane())
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar<T>(pub T);

macro_rules! arithmetic {
    ($float:ty: $($trait:ident $method:ident),*) => {$(
        impl<R: Into<Self>> $trait<R> for Scalar<$float> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: R) -> Self {
                Self(self.0.$method(other.into().0))
            }
        }
    )*};
}

/// Defines methods of one or two operands from expressions on the bare numbers.
macro_rules! methods {
    ($($name:ident($a:ident $(, $b:ident)?) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self $(, $b: impl Into<Self>)?) -> $result {
            let $a = self.0;
            $(let $b = $b.into().0;)?
            $body
        }
    )*};
}

macro_rules! scalar {
    ($float:ty, $unsigned:ty, $signed:ty, $precision:expr) => {
        impl Float for $float {
            type Lane = Scalar<$float>;
            const PRECISION: Precision = $precision;

            #[inline(always)]
            fn lane(self) -> Self::Lane {
                Scalar(self)
            }
            #[inline(always)]
            fn from_lane(lane: Self::Lane) -> Self {
                lane.0
            }
            #[inline(always)]
            fn widen(self) -> f64 {
                self.into()
            }
            #[inline(always)]
            fn narrow(value: f64) -> Self {
                value as $float
            }
            #[inline(always)]
            fn bits(self) -> u64 {
                self.to_bits().into()
            }
            #[inline(always)]
            fn with_bits(bits: u64) -> Self {
                Self::from_bits(bits as $unsigned)
            }
        }

        impl From<f64> for Scalar<$float> {
            #[inline(always)]
            fn from(value: f64) -> Self {
                Self(value as $float)
            }
        }

        impl Neg for Scalar<$float> {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }

        arithmetic!($float: Add add, Sub sub, Mul mul, Div div);

        impl Lanes for Scalar<$float> {
            type Mask = bool;
            const PRECISION: Precision = $precision;

            #[inline(always)]
            fn from_bits(bits: u64) -> Self {
                Self(<$float>::with_bits(bits))
            }
            #[inline(always)]
            fn mul_add(self, factor: impl Into<Self>, term: impl Into<Self>) -> Self {
                Self(self.0.mul_add(factor.into().0, term.into().0))
            }
            #[inline(always)]
            fn mul_sub(self, factor: impl Into<Self>, term: impl Into<Self>) -> Self {
                self.mul_add(factor, -term.into())
            }
            #[inline(always)]
            fn neg_mul_add(self, factor: impl Into<Self>, term: impl Into<Self>) -> Self {
                (-self).mul_add(factor, term)
            }
            #[inline(always)]
            fn select(mask: bool, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
                Self(if mask { yes.into().0 } else { no.into().0 })
            }
            #[inline(always)]
            fn may_hold(mask: bool) -> bool {
                mask
            }
            #[inline(always)]
            fn shift_left(self, count: u8) -> Self {
                Self(<$float>::from_bits(self.0.to_bits() << count))
            }
            #[inline(always)]
            fn shift_right(self, count: u8) -> Self {
                Self(<$float>::from_bits(self.0.to_bits() >> count))
            }
            #[inline(always)]
            fn rotate_word(self, count: u8) -> Self {
                let word = Self::from_bits(u64::from(u32::MAX) << (8 * size_of::<Self>() - 32));
                self.shift_left(count).or(self.shift_right(32 - count)).and(word)
            }

            methods! {
                scale(a, b) -> Self = Self(libm::Libm::<$float>::ldexp(a, b as i32));
                sqrt(a) -> Self = Self(a.sqrt());
                abs(a) -> Self = Self(a.abs());
                floor(a) -> Self = Self(a.floor());
                ceil(a) -> Self = Self(a.ceil());
                trunc(a) -> Self = Self(a.trunc());
                rint(a) -> Self = Self(a.round_ties_even());
                lesser(a, b) -> Self = Self(if a < b { a } else { b });
                greater(a, b) -> Self = Self(if a > b { a } else { b });
                lt(a, b) -> bool = a < b;
                le(a, b) -> bool = a <= b;
                eq(a, b) -> bool = a == b;
                ne(a, b) -> bool = a != b;
                unordered(a, b) -> bool = a.is_nan() | b.is_nan();
                and(a, b) -> Self = Self::from_bits(a.bits() & b.bits());
                or(a, b) -> Self = Self::from_bits(a.bits() | b.bits());
                xor(a, b) -> Self = Self::from_bits(a.bits() ^ b.bits());
                int_add(a, b) -> Self = Self::from_bits(a.bits().wrapping_add(b.bits()));
                int_sub(a, b) -> Self = Self::from_bits(a.bits().wrapping_sub(b.bits()));
                int_lt(a, b) -> bool = (a.to_bits() as $signed) < (b.to_bits() as $signed);
            }
        }
    };
}

scalar!(f32, u32, i32, Precision::Float);
scalar!(f64, u64, i64, Precision::Double);
