//! Look-ups in tables and in the host's arrays. NEON has no gather, so each lane is a load.

use super::assembly::Assembly;
use super::general::{Address, Data, Direction, X};
use super::opcodes::{Opcode, V};
use crate::codegen::ir::{Shape, Table, Var};
use crate::codegen::registers::{RegOrMem, Registers};

pub(super) fn emit(
    registers: &mut Registers<Assembly>,
    shape: Shape,
    table: Table,
    [position, _, _, result]: [Var; 4],
) {
    let (read, written) = (registers.fetch(position), registers.take(result));
    registers.executes(&[RegOrMem::Register(read)], Some(written));
    let (assembly, mut indices, target) = (&mut *registers.code, V::of(read), V::of(written));
    let (start, index, size) = (X::SPARE, X::SCRATCH, shape.precision.size());
    let (Table::Fixed(address) | Table::Bound { start: address, .. }) = table;
    assembly.load_number(start, address as u64);
    if let Table::Bound { .. } = table {
        assembly.access(Direction::Load, Data::General(start), Address::Offset(start, 0));
    } else {
        assembly.vector(Opcode::Fcvtzs, shape, V::SCRATCH, &[indices]);
        indices = V::SCRATCH;
    }
    assembly.read_word(index, indices, 0);
    if let Table::Bound { lanes_differ: false, .. } = table {
        assembly.add_shifted(start, start, index, size.ilog2());
        return assembly.broadcast(target, shape, start, 0);
    }
    assembly.access(Direction::Load, Data::Vector(target, size), Address::Entry(start, index));
    for lane in 1..shape.lanes() {
        assembly.read_word(index, indices, lane * size);
        assembly.add_shifted(index, start, index, size.ilog2());
        assembly.load_lane(target, size, lane, index);
    }
}
