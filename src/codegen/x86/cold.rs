//! Calls from generated code to a kernel's cold path. They save every register, so the main path
//! pays nothing for them but a test.

use std::mem::offset_of;

use iced_x86::Code::*;
use iced_x86::Register::{self, EAX, R8, R9, R10, R11, RAX, RBX, RCX, RDI, RDX, RSI, RSP};

use super::assembly::{Assembly, at, emit};
use super::opcodes::{LOAD, STORE};
use super::rounding::branch_unless_nearest;
use crate::base::target::Target;
use crate::codegen::backend::{ColdCall, Encoder, Label, Section};
use crate::codegen::exchange::{ColdRoutine, Exchange};
use crate::codegen::ir::Shape;
use crate::codegen::registers::{FIRST_MASK, Memory, Registers};
use crate::math::Real;

/// The general registers that a System V function may overwrite.
const VOLATILE: [Register; 9] = [RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11];

extern "sysv64" fn patch_lanes<T: Real>(exchange: &mut Exchange) {
    exchange.patch::<T>();
    #[cfg(test)]
    super::tests::spoil_registers();
}

/// `Kernel::saturated` for one lane, which saves no register. It jumps to `settled` if it applies.
fn saturate(assembly: &mut Assembly, shape: Shape, tail: f64, exchange: usize, settled: Label) {
    // The upper 32 bits tell the sign and the size.
    let upper = |x: f64| (shape.precision.encode(x) >> shape.by_precision(32, 0)) as u32;
    let argument = assembly.in_frame(exchange + shape.by_precision(4, 0));
    let elsewhere = assembly.new_label();
    emit!(assembly, Mov_r32_rm32, EAX, argument);
    emit!(assembly, And_rm32_imm32, EAX, i32::MAX);
    emit!(assembly, Sub_rm32_imm32, EAX, upper(tail) as i32);
    emit!(assembly, Cmp_rm32_imm32, EAX, (upper(f64::INFINITY) - upper(tail)) as i32);
    assembly.branch(Jae_rel32_64, elsewhere);
    emit!(assembly, Mov_r32_rm32, EAX, argument);
    emit!(assembly, Sar_rm32_imm8, EAX, 31);
    emit!(assembly, Not_rm32, EAX);
    emit!(assembly, And_rm32_imm32, EAX, upper(f64::INFINITY) as i32);
    emit!(assembly, Shl_rm64_imm8, RAX, shape.by_precision(32, 0));
    emit!(assembly, Mov_rm64_r64, assembly.in_frame(exchange + offset_of!(Exchange, value)), RAX);
    assembly.branch(Jmp_rel32_64, settled);
    assembly.bind(elsewhere);
}

pub(super) fn emit(registers: &mut Registers<Assembly>, call: ColdCall) {
    let ColdCall { kernel, shape, in_range, .. } = call;
    let assembly = &mut *registers.code;
    let stub = assembly.new_label();
    let probe = assembly.ports.rounding_probe.filter(|_| kernel.needs_nearest());
    let every_lane = probe.map(|probe| branch_unless_nearest(assembly, probe));
    assembly.branch_on_lanes(in_range, shape, true, false, stub);
    registers.out_of_line(every_lane.unwrap_or(stub), |registers| {
        if every_lane.is_some() {
            emit!(registers.code, Xor_r32_rm32, EAX, EAX);
            registers.code.bind(stub);
        }
        emit_call(registers, call)
    });
}

/// Emits a call that replaces those lanes of the value whose bit in `eax` is clear.
fn emit_call(registers: &mut Registers<Assembly>, call: ColdCall) {
    let ColdCall { kernel, shape, value: target, .. } = call;
    let assembly = &mut *registers.code;
    let routine = assembly.cold.unwrap_or_else(|| ColdRoutine::new(assembly, 64));
    let exchange = assembly.cold.insert(routine).exchange;
    let start = registers.code.in_frame(exchange);
    let field = |offset: usize| at(start.base, exchange + offset);
    let value = exchange + offset_of!(Exchange, value);
    let description = i32::from(Exchange::description(call));
    emit!(registers.code, Mov_rm32_r32, field(offset_of!(Exchange, in_range)), EAX);
    emit!(registers.code, Mov_rm32_imm32, field(offset_of!(Exchange, lanes)), description);
    registers.fill_exchange(exchange, call);
    let settled = registers.code.new_label();
    if let (1, Some(tail)) = (shape.lanes(), kernel.tail(shape.precision)) {
        saturate(registers.code, shape, tail, exchange, settled);
    }
    emit!(registers.code, Lea_r64_m, RAX, start);
    registers.code.branch(Call_rel32_64, routine.label);
    registers.code.bind(settled);
    registers.code.load(target, Memory::Frame(value), shape);
}

/// Emits the routine that the calls share, if there was one. No register is used beyond `widest`.
pub(super) fn cold_routine(assembly: &mut Assembly, target: Target, widest: Shape) {
    let Some(routine) = assembly.cold else { return };
    let shape = widest.packed();
    let vectors = (0..target.registers).map(|number| shape.register(number));
    let vectors = vectors.map(|register| (register, shape.code(&STORE), shape.code(&LOAD)));
    let masks = (0..target.mask_registers).map(|number| shape.register(FIRST_MASK + number));
    let masks = masks.map(|register| (register, VEX_Kmovw_m16_kr, VEX_Kmovw_kr_km16));
    let saved: Vec<_> = vectors.chain(masks).zip((0..).step_by(shape.bytes())).collect();
    let function =
        shape.by_precision(patch_lanes::<f64> as *const (), patch_lanes::<f32> as *const ());

    assembly.section = Section::Cold;
    assembly.bind(routine.label);
    // `rbp` stays, so to an unwinder this is a part of the function that calls it.
    VOLATILE.iter().chain(&[RBX]).for_each(|&register| emit!(assembly, Push_r64, register));
    emit!(assembly, Mov_r64_rm64, RBX, RSP);
    // Less than a page, so it needs no probe.
    emit!(assembly, Sub_rm64_imm32, RSP, (saved.len() * shape.bytes()) as i32);
    emit!(assembly, And_rm64_imm8, RSP, -64);
    saved.iter().for_each(|&((it, store, _), offset)| emit!(assembly, store, at(RSP, offset), it));
    emit!(assembly, VEX_Vzeroupper);
    emit!(assembly, Mov_r64_rm64, RDI, RAX);
    emit!(assembly, Mov_r64_imm64, RAX, function as u64);
    emit!(assembly, Call_rm64, RAX);
    saved.iter().for_each(|&((it, _, load), offset)| emit!(assembly, load, it, at(RSP, offset)));
    emit!(assembly, Mov_r64_rm64, RSP, RBX);
    VOLATILE.iter().chain(&[RBX]).rev().for_each(|&register| emit!(assembly, Pop_r64, register));
    emit!(assembly, Retnq);
}
