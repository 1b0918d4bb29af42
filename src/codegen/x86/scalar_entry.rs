//! At a point, the offset into a host's array stays in a general register until the entry is read.
//! A trip to a vector register and back would take longer than the read.

use iced_x86::Code::*;
use iced_x86::MemoryOperand;
use iced_x86::Register::{EAX, R11, RAX};

use super::assembly::{Assembly, at, emit};
use super::opcodes::{LOAD, TRUNCATE};
use super::select::X86Op;
use crate::base::paths::Path;
use crate::codegen::ir::{Action, Block, MachineStep, Table, Width};
use crate::codegen::registers::{RegOrMem, Registers};

/// The entry of a host's array, whose start is kept at this address and its stride so many bytes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::codegen) struct ScalarEntry {
    start: usize,
    to_stride: u8,
}

/// Makes one operation of each look-up and the offset that it reads at.
pub(super) fn merge(block: &mut Block<X86Op>) {
    if block.externals.arrays.is_empty() {
        return;
    }
    // The place of each variable's definition. No index enters or leaves a guard or a loop.
    let (mut places, mut barrier) = (vec![None; block.variables.len()], 0);
    let (mut reads, operations) = (block.reads(), &mut block.operations);
    let mut is_unread = vec![false; operations.len()];
    for at in 0..operations.len() {
        let step = operations[at];
        step.result.inspect(|&var| places[var as usize] = Some(at));
        if step.action.is_control_flow() {
            barrier = at;
        } else if let Action::Lookup { table: Table::Bound { start, .. }, .. } = step.action
            && step.shape.width == Width::Scalar
            && let &[offset] = step.operands()
            && let Some(product) = places[offset as usize].filter(|&place| place >= barrier)
            && operations[product].action == Action::Offset
            && let &[index, stride] = operations[product].operands()
            && let Some(load) = places[stride as usize]
            && let Action::Load(address) = operations[load].action
            && let Ok(to_stride) = u8::try_from(address.wrapping_sub(start))
        {
            Path::ScalarEntries.taken();
            let action = Action::Native(X86Op::Entry(ScalarEntry { start, to_stride }));
            operations[at] = MachineStep::new(action, step.unit, step.shape, step.result, &[index]);
            // The stride loses a reader only if the offset goes.
            for (var, place) in [(offset, product), (stride, load)] {
                reads[var as usize] -= 1;
                is_unread[place] = reads[var as usize] == 0;
                if !is_unread[place] {
                    break;
                }
            }
        }
    }
    let mut is_unread = is_unread.into_iter();
    operations.retain(|_| is_unread.next() == Some(false));
}

impl ScalarEntry {
    pub(super) fn emit(self, registers: &mut Registers<Assembly>, operation: &MachineStep<X86Op>) {
        let (shape, index) = (operation.shape, registers.fetch(operation.operands()[0]));
        let target = registers.result(operation, &[RegOrMem::Register(index)]);
        let assembly = &mut *registers.code;
        emit!(assembly, Mov_r64_imm64, R11, self.start as u64);
        emit!(assembly, shape.code(&TRUNCATE), EAX, shape.register(index));
        emit!(assembly, Imul_r32_rm32, EAX, at(R11, self.to_stride.into()));
        emit!(assembly, Cdqe);
        emit!(assembly, Mov_r64_rm64, R11, at(R11, 0));
        let entry = MemoryOperand::with_base_index_scale(R11, RAX, shape.precision.size() as u32);
        emit!(assembly, shape.code(&LOAD), shape.register(target), entry);
    }
}
