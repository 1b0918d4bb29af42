//! The x86 instruction for each operation, at each width and precision.

use iced_x86::{Code, Register};
use pastey::paste;

use crate::codegen::ir::{Shape, Width};
use crate::codegen::registers::FIRST_MASK;
use crate::math::Primitive;

/// Codes for double, then for float, each by [`Width`].
type Encodings = [[Code; 4]; 2];

/// An instruction with two sources, and its AVX-512 suffix.
macro_rules! arithmetic {
    ($name:ident $($suffix:ident)?) => { paste! {[
        [
            Code::[<VEX_ $name sd_xmm_xmm_xmmm64>],
            Code::[<VEX_ $name pd_xmm_xmm_xmmm128>],
            Code::[<VEX_ $name pd_ymm_ymm_ymmm256>],
            Code::[<EVEX_ $name pd_zmm_k1z_zmm_zmmm512b64 $($suffix)?>],
        ],
        [
            Code::[<VEX_ $name ss_xmm_xmm_xmmm32>],
            Code::[<VEX_ $name ps_xmm_xmm_xmmm128>],
            Code::[<VEX_ $name ps_ymm_ymm_ymmm256>],
            Code::[<EVEX_ $name ps_zmm_k1z_zmm_zmmm512b32 $($suffix)?>],
        ],
    ]}};
}

/// An instruction without a scalar form: its two names, and its operands at each width.
macro_rules! packed {
    ($double:ident, $float:ident) => {
        packed!($double, $float; xmm_xmm_xmmm128, ymm_ymm_ymmm256, zmm_k1z_zmm_zmmm512)
    };
    ($double:ident, $float:ident; $xmm:ident, $ymm:ident, $zmm:ident $($suffix:ident)?) => { paste! {[
        [
            Code::INVALID,
            Code::[<VEX_ $double _ $xmm>],
            Code::[<VEX_ $double _ $ymm>],
            Code::[<EVEX_ $double _ $zmm b64 $($suffix)?>],
        ],
        [
            Code::INVALID,
            Code::[<VEX_ $float _ $xmm>],
            Code::[<VEX_ $float _ $ymm>],
            Code::[<EVEX_ $float _ $zmm b32 $($suffix)?>],
        ],
    ]}};
}

macro_rules! fused {
    ($name:ident) => {
        paste! {[arithmetic!([<$name 132>] _er), arithmetic!([<$name 213>] _er), arithmetic!([<$name 231>] _er)]}
    };
}

#[rustfmt::skip]
mod rows {
    use super::Encodings;
    use iced_x86::Code::{self, *};

    const fn only_avx512(double: Code, float: Code) -> Encodings {
        [[INVALID, INVALID, INVALID, double], [INVALID, INVALID, INVALID, float]]
    }

    pub const K_AND: Encodings = only_avx512(VEX_Kandb_kr_kr_kr, VEX_Kandw_kr_kr_kr);
    pub const K_AND_NOT: Encodings = only_avx512(VEX_Kandnb_kr_kr_kr, VEX_Kandnw_kr_kr_kr);
    pub const K_OR: Encodings = only_avx512(VEX_Korb_kr_kr_kr, VEX_Korw_kr_kr_kr);
    pub const K_NOT: Encodings = only_avx512(VEX_Knotb_kr_kr, VEX_Knotw_kr_kr);
    pub const LOAD_MASK: Encodings = only_avx512(VEX_Kmovb_kr_km8, VEX_Kmovw_kr_km16);
    pub const SCALE: Encodings = only_avx512(EVEX_Vscalefpd_zmm_k1z_zmm_zmmm512b64_er, EVEX_Vscalefps_zmm_k1z_zmm_zmmm512b32_er);
    pub const RECIPROCAL: Encodings = only_avx512(EVEX_Vrcp14pd_zmm_k1z_zmmm512b64, EVEX_Vrcp14ps_zmm_k1z_zmmm512b32);
    pub const RECIPROCAL_ROOT: Encodings = only_avx512(EVEX_Vrsqrt14pd_zmm_k1z_zmmm512b64, EVEX_Vrsqrt14ps_zmm_k1z_zmmm512b32);
    /// From numbers to 32-bit indices.
    pub const TRUNCATE: Encodings = [
        [VEX_Vcvttsd2si_r32_xmmm64, INVALID, VEX_Vcvttpd2dq_xmm_ymmm256, EVEX_Vcvttpd2dq_ymm_k1z_zmmm512b64_sae],
        [VEX_Vcvttss2si_r32_xmmm32, INVALID, VEX_Vcvttps2dq_ymm_ymmm256, EVEX_Vcvttps2dq_zmm_k1z_zmmm512b32_sae],
    ];
    pub const GATHER: Encodings = [
        [INVALID, INVALID, VEX_Vgatherdpd_ymm_vm32x_ymm, EVEX_Vgatherdpd_zmm_k1_vm32y],
        [INVALID, INVALID, VEX_Vgatherdps_ymm_vm32y_ymm, EVEX_Vgatherdps_zmm_k1_vm32z],
    ];
    /// At integers as wide as the numbers.
    pub const GATHER_AT_INTEGERS: Encodings = [
        [INVALID, INVALID, VEX_Vgatherqpd_ymm_vm64y_ymm, EVEX_Vgatherqpd_zmm_k1_vm64z],
        GATHER[1],
    ];
    pub const WIDEN_INDICES: [Code; 4] = [INVALID, INVALID, VEX_Vpmovzxdq_ymm_xmmm128, EVEX_Vpmovzxdq_zmm_k1z_ymmm256];
    /// Of the low 32 bits of each lane, with their signs.
    pub const MULTIPLY_INDICES: Encodings = [
        [INVALID, INVALID, VEX_Vpmuldq_ymm_ymm_ymmm256, EVEX_Vpmuldq_zmm_k1z_zmm_zmmm512b64],
        [INVALID, INVALID, VEX_Vpmulld_ymm_ymm_ymmm256, EVEX_Vpmulld_zmm_k1z_zmm_zmmm512b32],
    ];
    pub const FIRST_WORD: [Code; 4] = [VEX_Vmovd_rm32_xmm, VEX_Vmovd_rm32_xmm, VEX_Vmovd_rm32_xmm, EVEX_Vmovd_rm32_xmm];
    pub const SQRT: Encodings = [
        [VEX_Vsqrtsd_xmm_xmm_xmmm64, VEX_Vsqrtpd_xmm_xmmm128, VEX_Vsqrtpd_ymm_ymmm256, EVEX_Vsqrtpd_zmm_k1z_zmmm512b64_er],
        [VEX_Vsqrtss_xmm_xmm_xmmm32, VEX_Vsqrtps_xmm_xmmm128, VEX_Vsqrtps_ymm_ymmm256, EVEX_Vsqrtps_zmm_k1z_zmmm512b32_er],
    ];
    pub const ROUND: Encodings = [
        [VEX_Vroundsd_xmm_xmm_xmmm64_imm8, VEX_Vroundpd_xmm_xmmm128_imm8, VEX_Vroundpd_ymm_ymmm256_imm8, EVEX_Vrndscalepd_zmm_k1z_zmmm512b64_imm8_sae],
        [VEX_Vroundss_xmm_xmm_xmmm32_imm8, VEX_Vroundps_xmm_xmmm128_imm8, VEX_Vroundps_ymm_ymmm256_imm8, EVEX_Vrndscaleps_zmm_k1z_zmmm512b32_imm8_sae],
    ];
    pub const COMPARE: Encodings = [
        [VEX_Vcmpsd_xmm_xmm_xmmm64_imm8, VEX_Vcmppd_xmm_xmm_xmmm128_imm8, VEX_Vcmppd_ymm_ymm_ymmm256_imm8, EVEX_Vcmppd_kr_k1_zmm_zmmm512b64_imm8_sae],
        [VEX_Vcmpss_xmm_xmm_xmmm32_imm8, VEX_Vcmpps_xmm_xmm_xmmm128_imm8, VEX_Vcmpps_ymm_ymm_ymmm256_imm8, EVEX_Vcmpps_kr_k1_zmm_zmmm512b32_imm8_sae],
    ];
    pub const BLEND: Encodings = [
        [INVALID, VEX_Vblendvpd_xmm_xmm_xmmm128_xmm, VEX_Vblendvpd_ymm_ymm_ymmm256_ymm, EVEX_Vblendmpd_zmm_k1z_zmm_zmmm512b64],
        [INVALID, VEX_Vblendvps_xmm_xmm_xmmm128_xmm, VEX_Vblendvps_ymm_ymm_ymmm256_ymm, EVEX_Vblendmps_zmm_k1z_zmm_zmmm512b32],
    ];
    pub const LOAD: Encodings = [
        [VEX_Vmovsd_xmm_m64, VEX_Vmovups_xmm_xmmm128, VEX_Vmovups_ymm_ymmm256, EVEX_Vmovups_zmm_k1z_zmmm512],
        [VEX_Vmovss_xmm_m32, VEX_Vmovups_xmm_xmmm128, VEX_Vmovups_ymm_ymmm256, EVEX_Vmovups_zmm_k1z_zmmm512],
    ];
    pub const STORE: Encodings = [
        [VEX_Vmovsd_m64_xmm, VEX_Vmovups_xmmm128_xmm, VEX_Vmovups_ymmm256_ymm, EVEX_Vmovups_zmmm512_k1z_zmm],
        [VEX_Vmovss_m32_xmm, VEX_Vmovups_xmmm128_xmm, VEX_Vmovups_ymmm256_ymm, EVEX_Vmovups_zmmm512_k1z_zmm],
    ];
    /// A store past the caches, which must be aligned.
    pub const STREAM: Encodings = [[INVALID, INVALID, VEX_Vmovntps_m256_ymm, EVEX_Vmovntps_m512_zmm]; 2];
    pub const COPY: Encodings = [[VEX_Vmovaps_xmm_xmmm128, VEX_Vmovaps_xmm_xmmm128, VEX_Vmovaps_ymm_ymmm256, EVEX_Vmovaps_zmm_k1z_zmmm512]; 2];
    pub const BROADCAST: Encodings = [
        [VEX_Vmovsd_xmm_m64, VEX_Vmovddup_xmm_xmmm64, VEX_Vbroadcastsd_ymm_m64, EVEX_Vbroadcastsd_zmm_k1z_xmmm64],
        [VEX_Vmovss_xmm_m32, VEX_Vbroadcastss_xmm_m32, VEX_Vbroadcastss_ymm_m32, EVEX_Vbroadcastss_zmm_k1z_xmmm32],
    ];
    pub const ROTATE_WORDS: Code = EVEX_Vprold_zmm_k1z_zmmm512b32_imm8;
    /// Of 32 bits in either precision: to the left, and to the right.
    pub const SHIFT_WORDS: [[Code; 4]; 2] = [
        [INVALID, VEX_Vpslld_xmm_xmm_imm8, VEX_Vpslld_ymm_ymm_imm8, INVALID],
        [INVALID, VEX_Vpsrld_xmm_xmm_imm8, VEX_Vpsrld_ymm_ymm_imm8, INVALID],
    ];
    /// From a mask to a bit for each lane, in a general register.
    pub const MASK_BITS: Encodings = [
        [VEX_Vmovmskpd_r32_xmm, VEX_Vmovmskpd_r32_xmm, VEX_Vmovmskpd_r32_ymm, VEX_Kmovb_r32_kr],
        [VEX_Vmovmskps_r32_xmm, VEX_Vmovmskps_r32_xmm, VEX_Vmovmskps_r32_ymm, VEX_Kmovw_r32_kr],
    ];
}

pub(super) use rows::*;

pub(super) const AND_NOT: Encodings = packed!(Vandnpd, Vandnps);

impl Shape {
    pub fn is_avx512(self) -> bool {
        self.width == Width::V512
    }

    /// The shape in which instructions without a scalar form do the same work.
    pub fn packed(self) -> Self {
        Self { width: self.width.max(Width::V128), ..self }
    }

    pub fn register(self, number: u8) -> Register {
        if number >= FIRST_MASK {
            return Register::K1 + u32::from(number - FIRST_MASK);
        }
        let first = [Register::XMM0, Register::XMM0, Register::YMM0, Register::ZMM0];
        first[self.width as usize] + u32::from(number)
    }

    pub fn code(self, row: &Encodings) -> Code {
        self.by_precision(row[0], row[1])[self.width as usize]
    }

    /// The code of a primitive that is one instruction with its operands in the same order.
    pub fn code_of(self, primitive: Primitive) -> Code {
        use Primitive::*;
        self.code(match primitive {
            Add => &arithmetic!(Vadd _er),
            Sub => &arithmetic!(Vsub _er),
            Mul => &arithmetic!(Vmul _er),
            Div => &arithmetic!(Vdiv _er),
            Scale => &SCALE,
            MaskAnd if self.is_avx512() => &K_AND,
            MaskOr if self.is_avx512() => &K_OR,
            MinUnchecked => &arithmetic!(Vmin _sae),
            MaxUnchecked => &arithmetic!(Vmax _sae),
            And | MaskAnd => &packed!(Vandpd, Vandps),
            Or | MaskOr => &packed!(Vorpd, Vorps),
            Xor => &packed!(Vxorpd, Vxorps),
            IntAdd => &packed!(Vpaddq, Vpaddd),
            IntSub => &packed!(Vpsubq, Vpsubd),
            ShiftLeft => {
                &packed!(Vpsllq, Vpslld; xmm_xmm_imm8, ymm_ymm_imm8, zmm_k1z_zmmm512 _imm8)
            }
            ShiftRight => {
                &packed!(Vpsrlq, Vpsrld; xmm_xmm_imm8, ymm_ymm_imm8, zmm_k1z_zmmm512 _imm8)
            }
            _ => unreachable!("{primitive:?} is not one plain instruction"),
        })
    }

    pub fn int_greater(self) -> Code {
        self.code(&packed!(Vpcmpgtq, Vpcmpgtd; xmm_xmm_xmmm128, ymm_ymm_ymmm256, kr_k1_zmm_zmmm512))
    }

    /// The 132, 213 and 231 forms of a fused primitive.
    pub fn fused(self, primitive: Primitive) -> [Code; 3] {
        let rows: &[Encodings; 3] = match primitive {
            Primitive::MulAdd => &fused!(Vfmadd),
            Primitive::MulSub => &fused!(Vfmsub),
            _ => &fused!(Vfnmadd),
        };
        rows.each_ref().map(|row| self.code(row))
    }
}
