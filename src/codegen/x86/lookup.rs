//! Table look-ups: a load for one point, a gather for a vector.

use iced_x86::Code::*;
use iced_x86::MemoryOperand;
use iced_x86::Register::{EAX, R11, RAX};

use super::assembly::{Assembly, emit};
use super::opcodes::{GATHER, LOAD, TRUNCATE};
use crate::codegen::ir::{Shape, Var, Width};
use crate::codegen::registers::{RegOrMem, Registers};
use crate::codegen::verify::Event;
use crate::math::{Precision, Primitive};

/// AVX-512 allows all 32, but Bochs 2.7, which tests that code, takes the upper ones for illegal.
const INDEX_REGISTERS: u64 = 0xffff;

/// Reads the table at address `table`. `index` and `mask` are only worked in.
pub(super) fn emit(
    registers: &mut Registers<Assembly>,
    shape: Shape,
    table: usize,
    [position, index, mask, result]: [Var; 4],
) {
    let (read, written) = (registers.fetch(position), registers.take(result));
    let (position, target) = (shape.register(read), shape.register(written));
    let scale = shape.precision.size() as u32;
    if shape.width == Width::Scalar {
        registers.executes(&[RegOrMem::Register(read)], Some(written));
        let assembly = &mut *registers.code;
        emit!(assembly, shape.code(&TRUNCATE), EAX, position);
        emit!(assembly, Mov_r64_imm64, R11, table as u64);
        let entry = MemoryOperand::with_base_index_scale(R11, RAX, scale);
        return emit!(assembly, shape.code(&LOAD), target, entry);
    }
    // A gather needs three different registers. The indices have 32 bits in either precision.
    let index_shape = Shape::of(shape.lanes(), Precision::Float);
    let (indices, all) = (registers.take_among(INDEX_REGISTERS, index), registers.take(mask));
    registers.note(|_| Event::Clobber(1 << written | 1 << indices | 1 << all));
    registers.executes(&[RegOrMem::Register(read)], Some(written));
    let (indices, all) = (index_shape.register(indices), shape.register(all));
    let entries = MemoryOperand::with_base_index_scale(RAX, indices, scale);
    let assembly = &mut *registers.code;
    emit!(assembly, Mov_r64_imm64, RAX, table as u64);
    // The gather merges into its target, so clearing that ends the wait for the old value.
    emit!(assembly, shape.code_of(Primitive::Xor), target, target, target);
    emit!(assembly, shape.code(&TRUNCATE), indices, position);
    if shape.is_avx512() {
        emit!(assembly, VEX_Kxnorw_kr_kr_kr, all, all, all);
        emit!(assembly, shape.code(&GATHER), target, entries);
        assembly.mask_last(all);
    } else {
        emit!(assembly, VEX_Vpcmpeqd_ymm_ymm_ymmm256, all, all, all);
        emit!(assembly, shape.code(&GATHER), target, entries, all);
    }
    registers.end(&[index, mask]);
}
