//! The entry, exit and loop control of a batch function. Only this library calls it, so it is
//! System V everywhere.
//!
//! | Register | Holds |
//! | --- | --- |
//! | `rdi` | the byte offset of each column's end |
//! | `rsi`, `rdx` | the tables of input and output columns |
//! | `rcx` | the parameters |
//! | `r8` | the frame: the caller's scratch memory, aligned to 64 bytes |
//! | `r9` | the byte offset of this iteration; it is an argument, and the result |
//! | `r15` | that of the iteration before, in a pipeline; else the start of a host's array |
//! | `r10`, `r11`, `rbx`, `r12` to `r14` | the first six columns in use |
//! | `rax` | any other column, and the bits of a mask |

use iced_x86::Code::*;
use iced_x86::MemoryOperand;
use iced_x86::Register::{
    self, R8, R9, R10, R11, R12, R13, R14, R15, RAX, RBX, RCX, RDI, RDX, RSI,
};

use super::assembly::{Assembly, at, emit};
use super::cold::cold_routine;
use super::ports::{Ports, counter, entry};
use crate::base::error::Result;
use crate::base::target::Target;
use crate::codegen::backend::{Control, Relation};
use crate::codegen::columns::Columns;
use crate::codegen::ir::Shape;
use crate::codegen::loops::emit_loops;
use crate::codegen::memory::{Code, Stack};
use crate::lower::{DagOp, LoweredTape};

const COLUMN_REGISTERS: [Register; 6] = [R10, R11, RBX, R12, R13, R14];

/// How many of those the caller does not want back.
const CALLER_SAVED: usize = 2;
const PREFETCH_BYTES: usize = 2048;

pub(in crate::codegen) type BatchFunction<T> = unsafe extern "sysv64" fn(
    end: usize,
    inputs: *const *const T,
    outputs: *const *mut T,
    params: *const T,
    frame: *mut u8,
    start: usize,
) -> usize;

/// The start of a batch function, whose columns are still in their tables.
pub(in crate::codegen) fn batch_assembly(tape: &LoweredTape) -> Assembly {
    let columns = Columns::new(tape, RSI, RDX, COLUMN_REGISTERS);
    let (frame, params, inputs, outputs) = (R8, RCX, RSI, Some(RDX));
    let mut assembly = Assembly::default();
    assembly.ports = Ports { frame, params, inputs, outputs, columns, ..Ports::default() };
    assembly
}

/// The function, from a tape for each loop, and the offset in its frame of any cold calls' exchange.
pub(in crate::codegen) fn batch_code(
    tapes @ [tape, _]: [&LoweredTape; 2],
    target: Target,
    streams: bool,
) -> Result<(Code, Option<usize>)> {
    let mut assembly = batch_assembly(tape);
    let held = assembly.ports.columns.held.clone();
    let for_arrays = tape.has(|op| matches!(op, DagOp::Entry(_))).then_some(R15);
    let saved = held.iter().skip(CALLER_SAVED).map(|held| held.0).chain(for_arrays);
    saved.clone().for_each(|register| emit!(assembly, Push_r64, register));
    for &(register, column) in &held {
        emit!(assembly, Mov_r64_rm64, register, entry(column));
    }
    emit_loops(&mut assembly, tapes, target, streams);
    emit!(assembly, VEX_Vzeroupper);
    emit!(assembly, Mov_r64_rm64, RAX, R9);
    saved.rev().for_each(|register| emit!(assembly, Pop_r64, register));
    emit!(assembly, Leaveq);
    emit!(assembly, Retnq);
    cold_routine(&mut assembly, target, Shape::full(target, tape.precision));
    let exchange = assembly.cold.map(|cold| cold.exchange);
    Ok((assembly.finish(Stack::Linked)?.keeping(&tape.externals), exchange))
}

pub(super) fn control(assembly: &mut Assembly, control: Control) {
    let mut compare = |ahead, with| {
        if ahead > 0 {
            emit!(assembly, Lea_r64_m, RAX, at(R9, ahead));
        }
        emit!(assembly, Cmp_r64_rm64, if ahead > 0 { RAX } else { R9 }, with);
    };
    match control {
        Control::Jump(label) => assembly.branch(Jmp_rel32_64, label),
        Control::Branch(ahead, relation, with, label) => {
            compare(ahead, counter(with));
            let jump = match relation {
                Relation::Above => Ja_rel32_64,
                Relation::NotAbove => Jbe_rel32_64,
                Relation::Equal => Je_rel32_64,
                Relation::NotEqual => Jne_rel32_64,
            };
            assembly.branch(jump, label);
        }
        Control::LimitEnd(ahead) => {
            compare(ahead, RDI);
            emit!(assembly, Cmovb_r64_rm64, RDI, if ahead > 0 { RAX } else { R9 });
        }
        Control::Add(to, bytes) => emit!(assembly, Add_rm64_imm32, counter(to), bytes as i32),
        Control::Subtract(to, bytes) => emit!(assembly, Sub_rm64_imm32, counter(to), bytes as i32),
        Control::NextVector(shape) => emit!(assembly, Add_rm64_imm8, R9, shape.bytes() as i32),
        Control::Copy(to, from) => emit!(assembly, Mov_r64_rm64, counter(to), counter(from)),
        Control::Save(saved) => emit!(assembly, Push_r64, counter(saved)),
        Control::Restore(saved) => emit!(assembly, Pop_r64, counter(saved)),
        // A prefetch never faults.
        Control::Prefetch(bytes) => {
            let held = assembly.ports.columns.held.clone();
            for (base, _) in held.into_iter().filter(|it| it.1.0 == RSI) {
                for offset in (PREFETCH_BYTES..PREFETCH_BYTES + bytes).step_by(64) {
                    emit!(assembly, Prefetcht0_m8, MemoryOperand { index: R9, ..at(base, offset) });
                }
            }
        }
        Control::Fence => emit!(assembly, Sfence),
    }
}
