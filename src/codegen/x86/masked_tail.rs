//! The last points of a batch, which fill only part of a vector. They move through the frame under
//! a mask, and the fallback loop takes one more iteration there, so that its body needs no masks.

use iced_x86::Code::*;
use iced_x86::MemoryOperand;
use iced_x86::Register::{
    self, EDI, K1, R9, R9D, RAX, RDI, RDX, RSI, XMM0, YMM0, YMM1, YMM2, ZMM0, ZMM1,
};

use super::assembly::{Assembly, emit};
use super::opcodes::{BLEND, BROADCAST, LOAD, STORE};
use super::ports::entry;
use crate::codegen::backend::{Encoder, Label};
use crate::codegen::columns::ColumnEntry;
use crate::codegen::ir::Shape;

const KEPT: [Register; 3] = [R9, RDI, RDX];

/// The flags are those of comparing `r9` with `rdi`. On the way in, `r9` is below, by the points
/// that are left. This sets both to 0 for one more iteration, so on the way out `r9` is above.
pub(super) fn emit(assembly: &mut Assembly, shape: Shape, head: Label, done: Label) {
    let staged = assembly.ports.columns.stage(&mut assembly.frame, shape);
    let offsets: Vec<u8> =
        (0..shape.bytes() as u32).step_by(4).flat_map(u32::to_le_bytes).collect();
    let offsets = assembly.data(&offsets);
    let write_back = assembly.new_label();

    assembly.branch(Ja_rel32_64, write_back);
    emit!(assembly, Sub_r64_rm64, RDI, R9);
    KEPT.iter().for_each(|&register| emit!(assembly, Push_r64, register));
    mask_bytes_left(assembly, shape, offsets);
    for &(column, vector) in staged.iter().filter(|(column, _)| column.0 == RSI) {
        load_masked(assembly, shape, column);
        emit!(assembly, shape.code(&STORE), assembly.in_frame(vector), shape.register(1));
    }
    for table in [RSI, RDX] {
        if let Some(copy) = assembly.ports.columns.stage_table(&mut assembly.frame, table) {
            emit!(assembly, Lea_r64_m, table, assembly.in_frame(copy));
        }
    }
    for &(column, vector) in &staged {
        let register = assembly.ports.columns.register_of(column);
        emit!(assembly, Lea_r64_m, register.unwrap_or(RAX), assembly.in_frame(vector));
        if register.is_none() {
            emit!(assembly, Mov_rm64_r64, entry(column), RAX);
        }
    }
    [R9D, EDI].iter().for_each(|&register| emit!(assembly, Xor_r32_rm32, register, register));
    assembly.branch(Jmp_rel32_64, head);

    assembly.bind(write_back);
    KEPT.iter().rev().for_each(|&register| emit!(assembly, Pop_r64, register));
    mask_bytes_left(assembly, shape, offsets);
    for &(column, vector) in staged.iter().filter(|(column, _)| column.0 == RDX) {
        emit!(assembly, shape.code(&LOAD), shape.register(1), assembly.in_frame(vector));
        store_masked(assembly, shape, column);
    }
    emit!(assembly, Add_r64_rm64, R9, RDI);
    assembly.branch(Jmp_rel32_64, done);
}

/// Sets `k1` or `ymm0` for each four of the first `rdi` bytes, in either precision.
fn mask_bytes_left(assembly: &mut Assembly, shape: Shape, offsets: MemoryOperand) {
    if shape.is_avx512() {
        emit!(assembly, EVEX_Vpbroadcastd_zmm_k1z_r32, ZMM0, EDI);
        emit!(assembly, EVEX_Vpcmpgtd_kr_k1_zmm_zmmm512b32, K1, ZMM0, offsets);
    } else {
        emit!(assembly, VEX_Vmovd_xmm_rm32, XMM0, EDI);
        emit!(assembly, VEX_Vpbroadcastd_ymm_xmmm32, YMM0, XMM0);
        emit!(assembly, VEX_Vpcmpgtd_ymm_ymm_ymmm256, YMM0, YMM0, offsets);
    }
}

fn last_points(assembly: &mut Assembly, column: ColumnEntry<Register>) -> MemoryOperand {
    emit!(assembly, Mov_r64_rm64, RAX, entry(column));
    MemoryOperand::with_base_index(RAX, R9)
}

/// Into register 1. The lanes past the end repeat the first, so that they take no branch or cold
/// path of their own.
fn load_masked(assembly: &mut Assembly, shape: Shape, column: ColumnEntry<Register>) {
    let points = last_points(assembly, column);
    emit!(assembly, shape.code(&BROADCAST), shape.register(1), points);
    if shape.is_avx512() {
        emit!(assembly, shape.code(&LOAD), ZMM1, points);
        assembly.mask_last(K1);
    } else {
        emit!(assembly, VEX_Vmaskmovps_ymm_ymm_m256, YMM2, YMM0, points);
        emit!(assembly, shape.code(&BLEND), YMM1, YMM1, YMM2, YMM0);
    }
}

/// From register 1.
fn store_masked(assembly: &mut Assembly, shape: Shape, column: ColumnEntry<Register>) {
    let points = last_points(assembly, column);
    if shape.is_avx512() {
        emit!(assembly, shape.code(&STORE), points, ZMM1);
        assembly.mask_last(K1);
    } else {
        let code = shape.by_precision(VEX_Vmaskmovpd_m256_ymm_ymm, VEX_Vmaskmovps_m256_ymm_ymm);
        emit!(assembly, code, points, YMM0, YMM1);
    }
}
