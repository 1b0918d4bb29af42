//! Point code runs in the host's rounding mode, and most kernels' main paths hold only in
//! round-to-nearest. So a function rounds two numbers as it starts, and each such kernel looks at
//! the result beside its own test for the cold path. Reading MXCSR would take longer, and the probe
//! raises no flag.

use iced_x86::Code::*;
use iced_x86::{MemoryOperand, Register};

use super::assembly::{Assembly, emit};
use crate::codegen::backend::{Encoder, Label};

/// Only round-to-nearest takes these to 1 and 0.
const PROBE: [f32; 4] = [0.75, 0.25, 0.0, 0.0];
/// The immediate of `vroundps` for MXCSR's mode, without the inexact exception.
const IN_CURRENT_MODE: u32 = 12;
pub(super) const PROBE_BYTES: usize = 8;

/// Leaves the probe's result at `place`, by way of the vector register `spare`.
pub(super) fn probe(assembly: &mut Assembly, spare: Register, place: MemoryOperand) {
    let numbers = assembly.data(PROBE.map(f32::to_le_bytes).as_flattened());
    emit!(assembly, VEX_Vroundps_xmm_xmmm128_imm8, spare, numbers, IN_CURRENT_MODE);
    emit!(assembly, VEX_Vmovsd_m64_xmm, place, spare);
}

/// Jumps to a new label unless the probe at `offset` in the frame found round-to-nearest.
pub(super) fn branch_unless_nearest(assembly: &mut Assembly, offset: usize) -> Label {
    let target = assembly.new_label();
    emit!(assembly, Cmp_rm64_imm32, assembly.in_frame(offset), 1f32.to_bits() as i32);
    assembly.branch(Jne_rel32_64, target);
    target
}
