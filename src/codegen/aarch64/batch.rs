//! The entry, exit and loop control of a batch function.
//!
//! | Register | Holds |
//! | --- | --- |
//! | `x0` | the byte offset of each column's end |
//! | `x1`, `x2` | the tables of input and output columns |
//! | `x3` | the parameters |
//! | `x4` | the frame: the caller's scratch memory |
//! | `x5` | the byte offset of this iteration; it is an argument, and the result |
//! | `x6` | that of the iteration before, in a pipeline |
//! | `x7` | the constants |
//! | `x8` to `x13` | the offsets of the unrolled copies |
//! | `x19` to `x28` | the first ten columns in use |

use super::assembly::{Assembly, Branch};
use super::cold::cold_routine;
use super::general::{Data, Direction, X};
use super::opcodes::{Condition, V};
use super::ports::{Ports, counter, entry};
use super::prologue::Prologue;
use crate::base::error::Result;
use crate::base::target::Target;
use crate::codegen::backend::{Control, Counter, Encoder, Relation, Section};
use crate::codegen::columns::Columns;
use crate::codegen::loops::emit_loops;
use crate::codegen::memory::Code;
use crate::lower::LoweredTape;

const COLUMN_REGISTERS: usize = 10;

pub(in crate::codegen) type BatchFunction<T> = unsafe extern "C" fn(
    end: usize,
    inputs: *const *const T,
    outputs: *const *mut T,
    params: *const T,
    frame: *mut u8,
    start: usize,
) -> usize;

/// The function, from a tape for each loop, and the offset in its frame of any cold calls' exchange.
pub(in crate::codegen) fn batch_code(
    tapes @ [tape, _]: [&LoweredTape; 2],
    target: Target,
    streams: bool,
) -> Result<(Code, Option<usize>)> {
    let [inputs, outputs, params, frame, pool] = [1, 2, 3, 4, 7].map(X);
    let spare = (X::FIRST_KEPT.0..).map(X).take(COLUMN_REGISTERS);
    let (columns, outputs) = (Columns::new(tape, inputs, outputs, spare), Some(outputs));
    let mut assembly = Assembly::default();
    assembly.ports = Ports { pool, frame, params, inputs, outputs, columns, ..Ports::default() };
    let held = assembly.ports.columns.held.clone();
    let vectors = usize::from(target.registers.saturating_sub(V::FIRST_KEPT));
    let prologue = Prologue { general: held.len(), vectors, ..Prologue::default() };

    for (register, column) in held {
        assembly.access(Direction::Load, Data::General(register), entry(column));
    }
    emit_loops(&mut assembly, tapes, target, streams);
    assembly.assign(X(0), counter(Counter::Offset));
    prologue.leave(&mut assembly);
    cold_routine(&mut assembly, tape.precision);
    assembly.enter(Section::Entry);
    prologue.enter(&mut assembly);
    let exchange = assembly.cold.map(|cold| cold.exchange);
    Ok((assembly.finish(prologue.stack())?.keeping(&tape.externals), exchange))
}

pub(super) fn control(assembly: &mut Assembly, control: Control) {
    let [offset, end] = [Counter::Offset, Counter::End].map(counter);
    let mut compare = |ahead, with| {
        let later = if ahead > 0 { X::SCRATCH } else { offset };
        assembly.add(later, offset, ahead);
        assembly.compare(later, with);
        later
    };
    match control {
        Control::Branch(ahead, relation, with, label) => {
            compare(ahead, counter(with));
            let condition = match relation {
                Relation::Above => Condition::Above,
                Relation::NotAbove => Condition::NotAbove,
                Relation::Equal => Condition::Equal,
                Relation::NotEqual => Condition::NotEqual,
            };
            return assembly.branch(Branch::If(condition), label);
        }
        Control::LimitEnd(ahead) => {
            let later = compare(ahead, end);
            assembly.choose(end, Condition::Above, end, later);
        }
        Control::Jump(label) => assembly.branch(Branch::Always, label),
        Control::Add(to, bytes) => assembly.add(counter(to), counter(to), bytes),
        Control::Subtract(to, bytes) => assembly.subtract(counter(to), counter(to), bytes),
        Control::NextVector(shape) => assembly.add(offset, offset, shape.bytes()),
        Control::Copy(to, from) => assembly.assign(counter(to), counter(from)),
        // The caller wants no counter back.
        Control::Save(_) | Control::Restore(_) => {}
        Control::Prefetch(_) | Control::Fence => unreachable!("the target does not stream"),
    }
    assembly.forget_copies();
}
