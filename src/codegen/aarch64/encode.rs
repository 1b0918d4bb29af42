//! The NEON instructions for operations on real registers.

use super::assembly::{Assembly, AssemblyItem, Branch};
use super::general::{Address, Data, Direction, X};
use super::opcodes::{Condition, Opcode, V};
use super::select::NeonOp;
use super::{batch, cold, host, lookup, tail};
use crate::codegen::backend::{ColdCall, Control, Encoder, Label, Section};
use crate::codegen::frame::Frame;
use crate::codegen::ir::{MachineStep, Port, Shape, Table, Var, Width};
use crate::codegen::registers::{Memory, RegOrMem, Registers};
use crate::lower::Site;
use crate::math::Precision;

impl Encoder for Assembly {
    type Inst = NeonOp;

    fn frame(&mut self) -> &mut Frame {
        &mut self.frame
    }

    fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    fn bind(&mut self, label: Label) {
        self.forget_copies();
        self.item(AssemblyItem::Label(label));
    }

    fn loop_head(&mut self) -> Label {
        self.item(AssemblyItem::AlignLoop);
        let label = self.new_label();
        self.bind(label);
        label
    }

    fn enter(&mut self, section: Section) {
        self.forget_copies();
        self.section = section;
    }

    fn control(&mut self, control: Control) {
        batch::control(self, control);
    }

    fn branch_on_lanes(&mut self, mask: u8, shape: Shape, holds: bool, wanted: bool, to: Label) {
        let mask = V::of(mask);
        if shape.width == Width::Scalar {
            self.read_bits(X::SCRATCH, mask, 4);
            return self.branch(Branch::IfZero(X::SCRATCH, holds != wanted), to);
        }
        // Joining neighbouring words brings all the lanes into the lower half.
        let join = if holds { Opcode::Uminp } else { Opcode::Umaxp };
        self.vector(join, shape, V::SCRATCH, &[mask, mask]);
        self.read_bits(X::SCRATCH, V::SCRATCH, 8);
        if !holds {
            return self.branch(Branch::IfZero(X::SCRATCH, wanted), to);
        }
        self.compare_with_all_bits(X::SCRATCH);
        self.branch(Branch::If(if wanted { Condition::Equal } else { Condition::NotEqual }), to);
    }

    fn masked_tail(&mut self, shape: Shape, head: Label, done: Label) {
        tail::emit(self, shape, head, done);
    }

    fn copy(&mut self, to: u8, from: u8, shape: Shape) {
        self.vector(Opcode::Orr, shape, V::of(to), &[V::of(from); 2]);
    }

    fn load(&mut self, to: u8, from: Memory, shape: Shape) {
        let (to, size) = (V::of(to), shape.precision.size());
        let mut in_pool = |bytes: &[u8]| {
            let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
            Address::Offset(self.ports.pool, self.constant(bits, shape.bytes()))
        };
        let address = match from {
            Memory::Constant(0) => return self.clear(to),
            Memory::Constant(bits) => in_pool(&bits.to_le_bytes()[..size].repeat(shape.lanes())),
            Memory::Vector(bytes) => in_pool(bytes),
            Memory::Param(index) => {
                return self.broadcast(to, shape, self.ports.params, index as usize * size);
            }
            Memory::Input(port) => self.port(self.ports.inputs, port, shape),
            Memory::Frame(offset) => self.in_frame(offset),
        };
        self.access(Direction::Load, Data::Vector(to, shape.bytes()), address);
    }

    fn load_from(&mut self, to: u8, address: usize, shape: Shape) {
        self.load_number(X::SPARE, address as u64);
        self.broadcast(V::of(to), shape, X::SPARE, 0);
    }

    fn spill(&mut self, offset: usize, from: u8, shape: Shape) {
        let data = Data::Vector(V::of(from), shape.bytes());
        self.access(Direction::Store, data, self.in_frame(offset));
    }

    fn store(&mut self, to: Port, from: u8, shape: Shape, _: bool) {
        if let Some(outputs) = self.ports.outputs {
            self.store_output(outputs, to, V::of(from), shape);
        } else if from != 0 {
            self.copy(0, from, shape);
        }
    }

    fn native(registers: &mut Registers<Self>, op: NeonOp, operation: &MachineStep<NeonOp>) {
        let (shape, count) = (operation.shape, operation.operands().len());
        match op {
            NeonOp::Plain(opcode, immediate) => {
                let (result, operands, count) = match opcode.accumulates() {
                    true => registers.overwriting(operation, count - 1),
                    false => registers.apart(operation),
                };
                let word = opcode.word(shape, result, &operands[..count]);
                registers.code.push(word | u32::from(immediate) << 16);
            }
            NeonOp::Blend => registers.blend(operation),
            NeonOp::Choose(condition) => {
                let (result, [a, b, yes, no], _) = registers.apart(operation);
                registers.code.vector(Opcode::Fcmp, shape, V(0), &[a, b]);
                let word = Opcode::Fcsel.word(shape, result, &[yes, no]);
                registers.code.push(word | (condition as u32) << 12);
            }
        }
    }

    fn join(registers: &mut Registers<Self>, lanes: u8, operation: &MachineStep<NeonOp>) {
        let (whole, [low, high, ..], _) = registers.apart(operation);
        let halves = in_parts_of(lanes / 2, operation.shape);
        registers.code.vector(Opcode::Zip1, halves, whole, &[low, high]);
    }

    fn upper_half(registers: &mut Registers<Self>, lanes: u8, operation: &MachineStep<NeonOp>) {
        let (half, [whole, ..], _) = registers.apart(operation);
        registers.code.vector(Opcode::Trn2, in_parts_of(lanes, operation.shape), half, &[whole; 2]);
    }

    fn look_up(registers: &mut Registers<Self>, shape: Shape, table: Table, vars: [Var; 4]) {
        lookup::emit(registers, shape, table, vars);
    }

    fn offset(registers: &mut Registers<Self>, operation: &MachineStep<NeonOp>) {
        // A look-up reads only the low 32 bits of each lane.
        let (result, [index, stride, ..], _) = registers.apart(operation);
        registers.code.vector(Opcode::Fcvtzs, operation.shape, V::SCRATCH, &[index]);
        registers.code.vector(Opcode::Mul, operation.shape, result, &[V::SCRATCH, stride]);
    }

    fn patch(registers: &mut Registers<Self>, call: ColdCall) {
        cold::emit(registers, call);
    }

    fn call_host(&mut self, site: &Site, scalar: Shape) {
        host::emit(self, site, scalar);
    }
}

/// The shape of which one lane is as wide as so many of `shape`.
fn in_parts_of(lanes: u8, shape: Shape) -> Shape {
    let is_word = usize::from(lanes) * shape.precision.size() == 4;
    Shape { precision: if is_word { Precision::Float } else { Precision::Double }, ..shape }
}

impl Assembly {
    /// Fills each lane with the number at `base + offset`.
    pub(super) fn broadcast(&mut self, to: V, shape: Shape, base: X, offset: usize) {
        let (size, place) = (shape.precision.size(), Address::Offset(base, offset));
        match shape.width {
            Width::Scalar => self.access(Direction::Load, Data::Vector(to, size), place),
            _ => self.load_all_lanes(to, size, base, offset),
        }
    }
}

/// The register of an instruction's result, those of its other operands, and how many they are.
type Places = (V, [V; 4], usize);

impl Registers<'_, Assembly> {
    /// For an instruction that may put its result anywhere.
    fn apart(&mut self, operation: &MachineStep<NeonOp>) -> Places {
        let operands = operation.operands();
        let numbers = [0, 1, 2, 3].map(|at| operands.get(at).map_or(0, |&var| self.fetch(var)));
        let result = self.result(operation, &numbers.map(RegOrMem::Register)[..operands.len()]);
        (V::of(result), numbers.map(V::of), operands.len())
    }

    /// For one whose result replaces the operand at `position`.
    fn overwriting(&mut self, operation: &MachineStep<NeonOp>, position: usize) -> Places {
        let (operands, mut numbers) = (operation.operands(), [0; 4]);
        for (at, &var) in operands.iter().enumerate().filter(|it| it.0 != position) {
            numbers[at] = self.fetch(var);
        }
        let result = operation.result.unwrap_or_default();
        let target = self.overwritable(operands[position], operation.shape, result);
        numbers[position] = target;
        self.executes(&numbers.map(RegOrMem::Register)[..operands.len()], Some(target));
        numbers[position..].rotate_left(1);
        (V::of(target), numbers.map(V::of), operands.len() - 1)
    }

    fn blend(&mut self, operation: &MachineStep<NeonOp>) {
        // It is best to overwrite an operand that dies here, or else one that needs a load anyway.
        let waste = |&at: &usize| {
            let var = operation.operands()[at];
            match self.holding(var) {
                Some(_) if self.is_dead(var) => 0,
                None => 1,
                Some(_) => 2,
            }
        };
        let position = (0..3).min_by_key(waste).unwrap_or_default();
        let (result, [first, second, ..], _) = self.overwriting(operation, position);
        let (opcode, operands) = match position {
            0 => (Opcode::Bsl, [first, second]),
            1 => (Opcode::Bif, [second, first]),
            _ => (Opcode::Bit, [second, first]),
        };
        self.code.vector(opcode, operation.shape, result, &operands);
    }
}
