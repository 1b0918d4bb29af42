//! Calls of the host from point code. Batches make theirs outside generated code.

use iced_x86::Code::*;
use iced_x86::Register::{self, EAX, ECX, ESI, R8, RAX, RDI, RDX, RSI};

use super::assembly::{Assembly, at, emit};
use crate::codegen::ir::Shape;
use crate::lower::{Site, call_host};
use crate::math::{Precision, Real};

/// How a function calls out. The callee is System V.
#[derive(Clone)]
pub(super) struct Outcalls {
    /// The general registers to keep. Pushing them leaves the stack aligned.
    pub saved: Vec<Register>,
    /// Whether the host's function is System V too, and the host's floating-point mode in force.
    pub direct: bool,
    pub clears_upper_halves: bool,
}

unsafe extern "sysv64" fn call_indirectly<T: Real>(site: &Site, buffer: *mut T) {
    // SAFETY: generated code passes the site's buffer.
    unsafe { call_host(site, buffer) }
}

/// `site` must stay where it is while the code lives.
pub(super) fn emit(assembly: &mut Assembly, site: &Site, scalar: Shape) {
    let Outcalls { saved, direct, clears_upper_halves } =
        assembly.ports.outcalls.clone().expect("batches call the host between their tapes");
    emit!(assembly, Lea_r64_m, RAX, assembly.in_frame(0));
    saved.iter().for_each(|&register| emit!(assembly, Push_r64, register));
    if clears_upper_halves {
        emit!(assembly, VEX_Vzeroupper);
    }
    let direct = direct && scalar.precision == Precision::Double;
    let target = if direct {
        emit!(assembly, Mov_r64_rm64, RDI, RAX);
        emit!(assembly, Mov_r32_imm32, ESI, site.argument_count as u32);
        emit!(assembly, Lea_r64_m, RDX, at(RAX, 8 * site.argument_count));
        emit!(assembly, Mov_r32_imm32, ECX, site.result_count as u32);
        emit!(assembly, Mov_r64_imm64, R8, site.function.point.data as u64);
        site.function.point.function as *const ()
    } else {
        emit!(assembly, Mov_r64_imm64, RDI, std::ptr::from_ref(site).expose_provenance() as u64);
        emit!(assembly, Mov_r64_rm64, RSI, RAX);
        scalar.by_precision(call_indirectly::<f64> as *const (), call_indirectly::<f32> as _)
    };
    emit!(assembly, Mov_r64_imm64, RAX, target as u64);
    emit!(assembly, Call_rm64, RAX);
    saved.iter().rev().for_each(|&register| emit!(assembly, Pop_r64, register));
    if direct {
        emit!(assembly, Mov_r32_rm32, EAX, EAX);
        emit!(assembly, Mov_rm64_r64, assembly.in_frame(8 * (site.buffer_len() - 1)), RAX);
    }
}
