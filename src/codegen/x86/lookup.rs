//! Look-ups in tables and in the host's arrays: a load for one place, a gather for a vector of them.

use iced_x86::Code::*;
use iced_x86::MemoryOperand;
use iced_x86::Register::{self, EAX, R11, R11D, R15, RAX};

use super::assembly::{Assembly, at, emit};
use super::opcodes::{
    BROADCAST, COPY, FIRST_WORD, GATHER, GATHER_AT_INTEGERS, MULTIPLY_INDICES, TRUNCATE,
    WIDEN_INDICES,
};
use super::select::X86Op;
use crate::codegen::ir::{MachineStep, Shape, Table, Var, Width};
use crate::codegen::registers::{RegOrMem, Registers};
use crate::codegen::verify::Event;
use crate::math::{Precision, Primitive};

/// AVX-512 allows all 32, but Bochs 2.7, which tests that code, takes the upper ones for illegal.
const INDEX_REGISTERS: u64 = 0xffff;

/// `index` and `mask` are only worked in.
pub(super) fn emit(
    registers: &mut Registers<Assembly>,
    shape: Shape,
    table: Table,
    [position, index, mask, result]: [Var; 4],
) {
    let (read, written) = (registers.fetch(position), registers.take(result));
    let (position, target) = (shape.register(read), shape.register(written));
    let (scale, is_scalar) = (shape.precision.size() as u32, shape.width == Width::Scalar);
    if is_scalar || matches!(table, Table::Bound { lanes_differ: false, .. }) {
        registers.executes(&[RegOrMem::Register(read)], Some(written));
        let (assembly, start) = (&mut *registers.code, if is_scalar { R11 } else { R15 });
        if let Table::Fixed(_) = table {
            emit!(assembly, shape.code(&TRUNCATE), EAX, position);
        } else {
            emit!(
                assembly,
                FIRST_WORD[shape.width as usize],
                EAX,
                Register::XMM0 + u32::from(read)
            );
            emit!(assembly, Cdqe);
        }
        find_start(assembly, table, start);
        let entry = MemoryOperand::with_base_index_scale(start, RAX, scale);
        return emit!(assembly, shape.code(&BROADCAST), target, entry);
    }
    // A gather needs three different registers. A table's indices have 32 bits in either precision.
    let (index_shape, to_indices, gather) = match table {
        Table::Fixed(_) => (Shape::of(shape.lanes(), Precision::Float), &TRUNCATE, &GATHER),
        Table::Bound { .. } => (shape, &COPY, &GATHER_AT_INTEGERS),
    };
    let (indices, all) = (registers.take_among(INDEX_REGISTERS, index), registers.take(mask));
    registers.note(|_| Event::Clobber(1 << written | 1 << indices | 1 << all));
    registers.executes(&[RegOrMem::Register(read)], Some(written));
    let (indices, all) = (index_shape.register(indices), shape.register(all));
    let entries = MemoryOperand::with_base_index_scale(RAX, indices, scale);
    let assembly = &mut *registers.code;
    find_start(assembly, table, RAX);
    // The gather merges into its target, so clearing that ends the wait for the old value.
    emit!(assembly, shape.code_of(Primitive::Xor), target, target, target);
    emit!(assembly, shape.code(to_indices), indices, position);
    if shape.is_avx512() {
        emit!(assembly, VEX_Kxnorw_kr_kr_kr, all, all, all);
        emit!(assembly, shape.code(gather), target, entries);
        assembly.mask_last(all);
    } else {
        emit!(assembly, VEX_Vpcmpeqd_ymm_ymm_ymmm256, all, all, all);
        emit!(assembly, shape.code(gather), target, entries, all);
    }
    registers.end(&[index, mask]);
}

fn find_start(assembly: &mut Assembly, table: Table, to: Register) {
    let (Table::Fixed(address) | Table::Bound { start: address, .. }) = table;
    emit!(assembly, Mov_r64_imm64, to, address as u64);
    if let Table::Bound { .. } = table {
        emit!(assembly, Mov_r64_rm64, to, at(to, 0));
    }
}

pub(super) fn offset(registers: &mut Registers<Assembly>, operation: &MachineStep<X86Op>) {
    let (shape, reads) =
        (operation.shape, [0, 1].map(|at| registers.fetch(operation.operands()[at])));
    let written = registers.take(operation.result.unwrap_or_default());
    registers.executes(&reads.map(RegOrMem::Register), Some(written));
    let [index, stride, target] = [reads[0], reads[1], written].map(|it| shape.register(it));
    let assembly = &mut *registers.code;
    if shape.width == Width::Scalar {
        emit!(assembly, shape.code(&TRUNCATE), EAX, index);
        emit!(assembly, VEX_Vmovd_rm32_xmm, R11D, stride);
        emit!(assembly, Imul_r32_rm32, EAX, R11D);
        // A scalar look-up reads only the low 32 bits.
        return emit!(assembly, VEX_Vmovd_xmm_rm32, target, EAX);
    }
    let words = Shape::of(shape.lanes(), Precision::Float).register(written);
    emit!(assembly, shape.code(&TRUNCATE), words, index);
    if shape.precision == Precision::Double {
        emit!(assembly, WIDEN_INDICES[shape.width as usize], target, words);
    }
    emit!(assembly, shape.code(&MULTIPLY_INDICES), target, target, stride);
}
