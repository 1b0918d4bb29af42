//! The x86 instructions for operations on real registers.

use iced_x86::{Code, Instruction, MemoryOperand, Register};

use super::assembly::{Assembly, AssemblyItem, at, emit};
use super::opcodes::{BLEND, BROADCAST, COPY, LOAD, LOAD_MASK, MASK_BITS, STORE, STREAM};
use super::select::{Last, PlainForm, X86Op};
use super::{batch, cold, host, lookup, masked_tail};
use crate::codegen::backend::{ColdCall, Control, Encoder, Label, Section};
use crate::codegen::frame::Frame;
use crate::codegen::ir::{MachineStep, Port, Shape, Table, Var, Width};
use crate::codegen::registers::{FIRST_MASK, Memory, RegOrMem, Registers};
use crate::lower::Site;
use crate::math::{Precision, Primitive};

/// Past this many constants, whole AVX2 vectors of them would crowd the caches.
const MAX_WIDE_CONSTANTS: usize = 4096;

/// Appends an instruction, with a [`RegOrMem`] among its operands.
macro_rules! emit_from {
    ($registers:expr, $shape:expr, $code:expr, [$($before:expr),*], $source:expr, [$($after:expr),*]) => {
        match $source {
            RegOrMem::Register(number) => {
                emit!($registers.code, $code, $($before,)* $shape.register(number) $(, $after)*)
            }
            RegOrMem::Memory(var) => {
                let memory = $registers.operand_in_memory(var, $shape);
                emit!($registers.code, $code, $($before,)* memory $(, $after)*)
            }
        }
    };
}

impl Encoder for Assembly {
    type Inst = X86Op;

    fn frame(&mut self) -> &mut Frame {
        &mut self.frame
    }

    fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    fn bind(&mut self, label: Label) {
        self.item(AssemblyItem::Label(label));
    }

    fn loop_head(&mut self) -> Label {
        self.item(AssemblyItem::AlignLoop);
        let label = self.new_label();
        self.bind(label);
        label
    }

    fn enter(&mut self, section: Section) {
        self.section = section;
    }

    fn control(&mut self, control: Control) {
        batch::control(self, control);
    }

    /// It leaves a bit for each lane in `eax`.
    fn branch_on_lanes(&mut self, mask: u8, shape: Shape, holds: bool, wanted: bool, to: Label) {
        let jump = if wanted { Code::Je_rel32_64 } else { Code::Jne_rel32_64 };
        emit!(self, shape.code(&MASK_BITS), Register::EAX, shape.register(mask));
        if shape.width == Width::Scalar {
            // The other lanes hold garbage, so the test is of one bit, and zero means false.
            emit!(self, Code::Test_AL_imm8, Register::AL, 1);
            return self.branch(if holds { jump.negate_condition_code() } else { jump }, to);
        }
        let all: u32 = (1 << shape.lanes()) - 1;
        self.push(match holds {
            true if all < 128 => Instruction::with2(Code::Cmp_rm32_imm8, Register::EAX, all),
            true => Instruction::with2(Code::Cmp_EAX_imm32, Register::EAX, all),
            false => Instruction::with2(Code::Test_rm32_r32, Register::EAX, Register::EAX),
        });
        self.branch(jump, to);
    }

    fn masked_tail(&mut self, shape: Shape, head: Label, done: Label) {
        masked_tail::emit(self, shape, head, done);
    }

    fn copy(&mut self, to: u8, from: u8, shape: Shape) {
        let code = if from >= FIRST_MASK { Code::VEX_Kmovw_kr_km16 } else { shape.code(&COPY) };
        emit!(self, code, shape.register(to), shape.register(from));
    }

    fn load(&mut self, to: u8, from: Memory, shape: Shape) {
        let code = match from {
            _ if to >= FIRST_MASK => shape.code(&LOAD_MASK),
            Memory::Constant(_) | Memory::Param(_) => shape.code(&BROADCAST),
            _ => shape.code(&LOAD),
        };
        let address = self.address(from, shape);
        emit!(self, code, shape.register(to), address);
    }

    fn load_from(&mut self, to: u8, address: usize, shape: Shape) {
        emit!(self, Code::Mov_r64_imm64, Register::RAX, address as u64);
        emit!(self, shape.code(&BROADCAST), shape.register(to), at(Register::RAX, 0));
    }

    fn spill(&mut self, offset: usize, from: u8, shape: Shape) {
        let code = if from >= FIRST_MASK { Code::VEX_Kmovw_m16_kr } else { shape.code(&STORE) };
        emit!(self, code, self.in_frame(offset), shape.register(from));
    }

    fn store(&mut self, to: Port, from: u8, shape: Shape, streams: bool) {
        if let Some(outputs) = self.ports.outputs {
            let (row, place) =
                (if streams { &STREAM } else { &STORE }, self.port(outputs, to, shape));
            emit!(self, shape.code(row), place, shape.register(from));
        } else if from != 0 {
            self.copy(0, from, shape);
        }
    }

    fn native(registers: &mut Registers<Self>, op: X86Op, operation: &MachineStep<X86Op>) {
        match op {
            X86Op::Plain(form) => registers.plain(form, operation),
            X86Op::Fused(primitive) => registers.fused(primitive, operation),
            X86Op::Blend => registers.blend(operation),
            X86Op::Entry(entry) => entry.emit(registers, operation),
        }
    }

    fn join(registers: &mut Registers<Self>, lanes: u8, operation: &MachineStep<X86Op>) {
        let (code, immediate) = match (operation.shape.precision, lanes) {
            _ if operation.shape.width == Width::V256 => {
                (Code::VEX_Vinsertf128_ymm_ymm_xmmm128_imm8, Some(1))
            }
            (Precision::Float, 2) => (Code::VEX_Vunpcklps_xmm_xmm_xmmm128, None),
            _ => (Code::VEX_Vunpcklpd_xmm_xmm_xmmm128, None),
        };
        registers.plain((code, immediate, Last::Register), operation);
    }

    fn upper_half(registers: &mut Registers<Self>, lanes: u8, operation: &MachineStep<X86Op>) {
        let (shape, read) = (operation.shape, registers.fetch(operation.operands()[0]));
        let half = shape.register(registers.result(operation, &[RegOrMem::Register(read)]));
        let (code, xmm, ymm) =
            (&mut *registers.code, shape.register(read), Register::YMM0 + u32::from(read));
        match usize::from(lanes) * shape.precision.size() {
            16 => emit!(code, Code::VEX_Vextractf128_xmmm128_ymm_imm8, half, ymm, 1),
            8 => emit!(code, Code::VEX_Vunpckhpd_xmm_xmm_xmmm128, half, xmm, xmm),
            _ => emit!(code, Code::VEX_Vmovshdup_xmm_xmmm128, half, xmm),
        }
    }

    fn look_up(registers: &mut Registers<Self>, shape: Shape, table: Table, vars: [Var; 4]) {
        lookup::emit(registers, shape, table, vars);
    }

    fn offset(registers: &mut Registers<Self>, operation: &MachineStep<X86Op>) {
        lookup::offset(registers, operation);
    }

    fn patch(registers: &mut Registers<Self>, call: ColdCall) {
        cold::emit(registers, call);
    }

    fn call_host(&mut self, site: &Site, scalar: Shape) {
        host::emit(self, site, scalar);
    }
}

impl Registers<'_, Assembly> {
    /// Whether an instruction of this shape should read `var` from memory.
    fn prefers_memory(&self, var: Var, shape: Shape) -> bool {
        self.may_stay_in_memory(var)
            && match self.memory(var) {
                (Memory::Constant(_), _) => {
                    shape.width != Width::V256 || self.constant_count <= MAX_WIDE_CONSTANTS
                }
                (Memory::Param(_), _) => matches!(shape.width, Width::Scalar | Width::V512),
                (_, own) => own.width >= shape.width,
            }
    }

    /// `var`, which is not in a register, as an operand of an instruction of this shape.
    fn operand_in_memory(&mut self, var: Var, shape: Shape) -> MemoryOperand {
        match self.memory(var) {
            (Memory::Constant(bits), _) if !shape.is_avx512() => self.code.splat(bits, shape),
            (number @ (Memory::Constant(_) | Memory::Param(_)), own) => {
                MemoryOperand { is_broadcast: shape.is_avx512(), ..self.code.address(number, own) }
            }
            (vector, own) => self.code.address(vector, own),
        }
    }

    fn source(&mut self, var: Var, shape: Shape) -> RegOrMem {
        match self.prefers_memory(var, shape) {
            true => RegOrMem::Memory(var),
            false => RegOrMem::Register(self.fetch(var)),
        }
    }

    fn plain(&mut self, (code, mut imm, last): PlainForm, operation: &MachineStep<X86Op>) {
        let (mut shape, all) = (operation.shape, operation.operands());
        let (operands, mask) = (&all[..all.len().min(2)], all.get(2).map(|&var| self.fetch(var)));
        let (mut first, mut second) = (operands[0], operands[operands.len() - 1]);
        if let Last::Swappable(swapped) = last
            && self.prefers_memory(first, shape)
            && !self.prefers_memory(second, shape)
        {
            (first, second, imm) = (second, first, swapped);
        }
        let is_swapped = first != operands[0];
        let first = (operands.len() == 2).then(|| self.fetch(first));
        let second = match last {
            Last::Register => RegOrMem::Register(self.fetch(second)),
            _ => self.source(second, shape),
        };
        let [head, tail] = [first, mask].map(|number| number.map_or(second, RegOrMem::Register));
        let reads = if is_swapped { [second, head, tail] } else { [head, second, tail] };
        let result = shape.register(self.result(operation, &reads[..all.len()]));
        let first = first.map(|number| shape.register(number));
        if code == Code::VEX_Vinsertf128_ymm_ymm_xmmm128_imm8 {
            shape.width = Width::V128;
        }
        match (first, imm.map(u32::from)) {
            (None, None) => emit_from!(self, shape, code, [result], second, []),
            (None, Some(byte)) => emit_from!(self, shape, code, [result], second, [byte]),
            (Some(one), None) => emit_from!(self, shape, code, [result, one], second, []),
            (Some(one), Some(byte)) => emit_from!(self, shape, code, [result, one], second, [byte]),
        }
        mask.inspect(|&mask| self.code.mask_last(shape.register(mask)));
    }

    fn fused(&mut self, primitive: Primitive, operation: &MachineStep<X86Op>) {
        let (shape, operands) = (operation.shape, operation.operands());
        let result = operation.result.unwrap_or_default();
        // It is best to overwrite an operand that dies here, or else one that needs a load anyway.
        let waste = |&at: &usize| match self.holding(operands[at]) {
            Some(_) if self.is_dead(operands[at]) => 0,
            None if !self.prefers_memory(operands[at], shape) => 2,
            None => 1,
            Some(_) => 3,
        };
        let overwritten = (0..3).min_by_key(waste).unwrap_or_default();
        let [mut middle, mut last] = [[1, 2], [0, 2], [0, 1]][overwritten];
        if self.prefers_memory(operands[middle], shape) {
            (middle, last) = (last, middle);
        }
        let [form_132, form_213, form_231] = shape.fused(primitive);
        let code = match (overwritten, last) {
            (2, _) => form_231,
            (_, 2) => form_213,
            _ => form_132,
        };
        let second = self.fetch(operands[middle]);
        let third = self.source(operands[last], shape);
        let target = self.overwritable(operands[overwritten], shape, result);
        let mut reads = [RegOrMem::Register(target); 3];
        (reads[middle], reads[last]) = (RegOrMem::Register(second), third);
        self.executes(&reads, Some(target));
        let [target, second] = [target, second].map(|number| shape.register(number));
        emit_from!(self, shape, code, [target, second], third, []);
    }

    fn blend(&mut self, operation: &MachineStep<X86Op>) {
        let (shape, operands) = (operation.shape, operation.operands());
        let [mask, no] = [0, 2].map(|at| self.fetch(operands[at]));
        let yes = self.source(operands[1], shape);
        let reads = [RegOrMem::Register(mask), yes, RegOrMem::Register(no)];
        let result = self.result(operation, &reads);
        let [result, mask, no] = [result, mask, no].map(|number| shape.register(number));
        if shape.is_avx512() {
            emit_from!(self, shape, shape.code(&BLEND), [result, no], yes, []);
            self.code.mask_last(mask);
        } else {
            emit_from!(self, shape, shape.code(&BLEND), [result, no], yes, [mask]);
        }
    }
}
