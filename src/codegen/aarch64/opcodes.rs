//! The instructions on vector registers, as the Arm Architecture Reference Manual encodes them.

use crate::codegen::ir::{Shape, Width};

/// A vector register, by the machine's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct V(pub u8);

impl V {
    pub const SCRATCH: Self = Self(31);
    /// The allocator's number for `v8`, the first whose lower half the caller wants back.
    pub const FIRST_KEPT: u8 = 23;

    /// The allocator prefers low numbers, so the registers that must be saved come last.
    pub fn of(number: u8) -> Self {
        Self(match number {
            ..8 => number,
            8..Self::FIRST_KEPT => number + 8,
            _ => number - Self::FIRST_KEPT + 8,
        })
    }
}

/// Makes an instruction on floats or 32-bit lanes one on doubles or 64-bit lanes.
const DOUBLE: u32 = 1 << 22;

/// Each line has the scalar word, the vector word, and what to add to them for double. Where the two
/// are the same, a scalar is the first lane, and the others hold garbage that raises no exception.
macro_rules! opcodes {
    ($($(#[$doc:meta])* $name:ident $scalar:literal $vector:literal $double:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(in crate::codegen) enum Opcode {
            $($(#[$doc])* $name,)*
        }

        impl Opcode {
            #[cfg(test)]
            pub(super) const ALL: &[Self] = &[$(Self::$name),*];

            fn words(self) -> [u32; 3] {
                match self {
                    $(Self::$name => [$scalar, $vector, $double],)*
                }
            }
        }
    };
}

opcodes! {
    Fadd 0x1e20_2800 0x4e20_d400 DOUBLE;
    Fsub 0x1e20_3800 0x4ea0_d400 DOUBLE;
    Fmul 0x1e20_0800 0x6e20_dc00 DOUBLE;
    Fdiv 0x1e20_1800 0x6e20_fc00 DOUBLE;
    Fabd 0x7ea0_d400 0x6ea0_d400 DOUBLE;
    Fmin 0x1e20_5800 0x4ea0_f400 DOUBLE;
    Fmax 0x1e20_4800 0x4e20_f400 DOUBLE;
    Fminnm 0x1e20_7800 0x4ea0_c400 DOUBLE;
    Fmaxnm 0x1e20_6800 0x4e20_c400 DOUBLE;
    Fsqrt 0x1e21_c000 0x6ea1_f800 DOUBLE;
    Fabs 0x1e20_c000 0x4ea0_f800 DOUBLE;
    Fneg 0x1e21_4000 0x6ea0_f800 DOUBLE;
    Frintm 0x1e25_4000 0x4e21_9800 DOUBLE;
    Frintp 0x1e24_c000 0x4ea1_8800 DOUBLE;
    Frintz 0x1e25_c000 0x4ea1_9800 DOUBLE;
    Frintn 0x1e24_4000 0x4e21_8800 DOUBLE;
    Fcvtzs 0x5ea1_b800 0x4ea1_b800 DOUBLE;
    Fcmeq 0x5e20_e400 0x4e20_e400 DOUBLE;
    Fcmge 0x7e20_e400 0x6e20_e400 DOUBLE;
    Fcmgt 0x7ea0_e400 0x6ea0_e400 DOUBLE;
    Facge 0x7e20_ec00 0x6e20_ec00 DOUBLE;
    Facgt 0x7ea0_ec00 0x6ea0_ec00 DOUBLE;
    /// These five are for scalars alone.
    Fmadd 0x1f00_0000 0 DOUBLE;
    Fmsub 0x1f00_8000 0 DOUBLE;
    Fnmsub 0x1f20_8000 0 DOUBLE;
    Fcmp 0x1e20_2000 0 DOUBLE;
    Fcsel 0x1e20_0c00 0 DOUBLE;
    /// These two are for vectors alone.
    Fmla 0 0x4e20_cc00 DOUBLE;
    Fmls 0 0x4ea0_cc00 DOUBLE;
    Add 0x4ea0_8400 0x4ea0_8400 DOUBLE;
    Sub 0x6ea0_8400 0x6ea0_8400 DOUBLE;
    Cmgt 0x4ea0_3400 0x4ea0_3400 DOUBLE;
    Zip1 0x4e80_3800 0x4e80_3800 DOUBLE;
    Trn2 0x4e80_6800 0x4e80_6800 DOUBLE;
    And 0x4e20_1c00 0x4e20_1c00 0;
    Bic 0x4e60_1c00 0x4e60_1c00 0;
    Orr 0x4ea0_1c00 0x4ea0_1c00 0;
    Orn 0x4ee0_1c00 0x4ee0_1c00 0;
    Eor 0x6e20_1c00 0x6e20_1c00 0;
    Mvn 0x6e20_5800 0x6e20_5800 0;
    /// These three blend, and overwrite the mask, the value elsewhere, and the value where it holds.
    Bsl 0x6e60_1c00 0x6e60_1c00 0;
    Bit 0x6ea0_1c00 0x6ea0_1c00 0;
    Bif 0x6ee0_1c00 0x6ee0_1c00 0;
    /// The immediate of a shift also tells the width of its lanes.
    Shl 0x4f00_5400 0x4f00_5400 0;
    Ushr 0x6f00_0400 0x6f00_0400 0;
    Usra 0x6f00_1400 0x6f00_1400 0;
    /// These work on 32-bit lanes in either precision.
    Mul 0x4ea0_9c00 0x4ea0_9c00 0;
    Uminp 0x6ea0_ac00 0x6ea0_ac00 0;
    Umaxp 0x6ea0_a400 0x6ea0_a400 0;
    Addv 0x4eb1_b800 0x4eb1_b800 0;
}

impl Opcode {
    /// Whether its last operand is also its result.
    pub(super) fn accumulates(self) -> bool {
        matches!(self, Self::Fmla | Self::Fmls | Self::Usra)
    }

    pub(super) fn word(self, shape: Shape, result: V, operands: &[V]) -> u32 {
        let [scalar, vector, double] = self.words();
        let base = if shape.width == Width::Scalar { scalar } else { vector };
        debug_assert!(base != 0, "{self:?} has no form for {shape:?}");
        let fields = operands.iter().zip([5, 16, 10]).map(|(it, place)| u32::from(it.0) << place);
        fields.fold(base | shape.by_precision(double, 0) | u32::from(result.0), |all, it| all | it)
    }
}

/// The conditions on the flags. After `fcmp`, only `NotEqual` and `Unordered` hold for a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::codegen) enum Condition {
    Equal = 0,
    NotEqual = 1,
    /// Also "less", for numbers.
    Negative = 4,
    Unordered = 6,
    Above = 8,
    /// Also "less or equal", for numbers.
    NotAbove = 9,
}
