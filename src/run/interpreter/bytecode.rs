//! A tape with its values given numbered slots, for the interpreters.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::lower::{DagOp, Externals, Field, InterpretedOp as View, LoweredTape};
use crate::math::{Kernel, Primitive};

/// `H` is `Infallible` for an engine that never calls the host, which then needs no arm for that.
#[derive(Clone, Copy, Debug)]
pub(in crate::run) enum Opcode<H = ()> {
    Primitive(Primitive),
    Call(Kernel),
    /// In the table that the last operand numbers.
    Lookup,
    /// These two are of the host's array that the last operand numbers.
    Field(Field),
    Entry,
    Offset,
    /// At the site that the last operand numbers, with the buffer that starts at the first.
    Host(H),
    /// Skips as many instructions as `result` says, unless the first operand has this truth value.
    Guard(bool),
    /// Does nothing.
    LoopHead,
    /// Goes back by as many instructions as `result` says, to the head.
    EndLoop,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::run) struct SlotOp<H = ()> {
    pub opcode: Opcode<H>,
    pub result: u32,
    /// Slots; those that the operation lacks are 0.
    pub operands: [u32; 3],
    /// Whether only the next instruction reads the result.
    pub used_only_by_next: bool,
}

/// The slots are the constants, the parameters in use, the inputs in use, the buffer for host
/// calls, then computed values.
#[derive(Debug)]
pub(in crate::run) struct Bytecode<H = ()> {
    pub constants: Vec<u64>,
    pub params: Vec<u32>,
    pub inputs: Vec<u32>,
    pub instructions: Vec<SlotOp<H>>,
    pub outputs: Vec<u32>,
    pub slot_count: usize,
    pub externals: Arc<Externals>,
}

impl<H: Copy> Bytecode<H> {
    pub fn new(tape: &LoweredTape, host: Option<H>) -> Self {
        let mut code = Self {
            constants: Vec::new(),
            params: Vec::new(),
            inputs: Vec::new(),
            instructions: Vec::with_capacity(tape.steps.len()),
            outputs: Vec::new(),
            slot_count: 0,
            externals: tape.externals.clone(),
        };
        let mut slots = code.place_leaves(tape);
        let buffer = code.slot_count as u32;
        code.slot_count += tape.externals.buffer_len();
        let mut last_use = tape.last_uses();

        let (mut free, mut open_guards, mut previous) = (Vec::new(), Vec::new(), usize::MAX);
        // The open loops, and by the end of a loop, the slots that are free after it.
        let (mut heads, mut exits) = (Vec::new(), Vec::new());
        let mut kept = FxHashMap::<usize, Vec<u32>>::default();
        for (at, step) in tape.steps.iter().enumerate() {
            let mut operands = [0; 3];
            for (slot, operand) in operands.iter_mut().zip(step.operands()) {
                *slot = slots[operand.index()];
                let op = tape.steps[operand.index()].op;
                if last_use[operand.index()] == at && op.has_value() && !op.is_leaf() {
                    last_use[operand.index()] = 0;
                    free.push(*slot);
                    if let Some(made) = code.instructions.last_mut() {
                        made.used_only_by_next |= operand.index() == previous;
                    }
                }
            }
            // There is no opcode for a copy: `x & x` is `x`.
            let copy = |slot| (Opcode::Primitive(Primitive::And), [slot, slot, 0]);
            let (opcode, operands) = match View::of(step.op) {
                View::Primitive(primitive) => (Opcode::Primitive(primitive), operands),
                View::Call(kernel) => (Opcode::Call(kernel), operands),
                View::Lookup(table) => (Opcode::Lookup, [operands[0], 0, table]),
                View::Argument(position) => {
                    slots[at] = buffer + position;
                    copy(operands[1])
                }
                View::Host(site) => (
                    Opcode::Host(host.expect("batches call the host themselves")),
                    [buffer, 0, site],
                ),
                View::Result(position) => copy(buffer + position),
                View::Guard(holds) => {
                    open_guards.push(code.instructions.len());
                    (Opcode::Guard(holds), operands)
                }
                View::EndGuard => {
                    let guard = open_guards.pop().expect("guards are balanced");
                    code.instructions[guard].result = (code.instructions.len() - guard - 1) as u32;
                    continue;
                }
                View::Field { array, field } => (Opcode::Field(field), [0, 0, array]),
                View::Offset => (Opcode::Offset, operands),
                View::Entry(array) => (Opcode::Entry, [operands[0], 0, array]),
                View::Cell {} => copy(operands[0]),
                View::LoopHead => {
                    heads.push(code.instructions.len());
                    (Opcode::LoopHead, operands)
                }
                // It is a guard for each mask that may be false.
                View::ExitUnless => {
                    let is_split = tape.steps[step.args[1].index()].op != DagOp::Truth(true);
                    exits.push(
                        code.instructions.len()
                            ..code.instructions.len() + 1 + usize::from(is_split),
                    );
                    if is_split {
                        let (opcode, operands) = (Opcode::Guard(true), [operands[1], 0, 0]);
                        code.instructions.push(SlotOp {
                            opcode,
                            result: 0,
                            operands,
                            used_only_by_next: false,
                        });
                    }
                    (Opcode::Guard(true), operands)
                }
                View::Assign => {
                    slots[at] = operands[0];
                    copy(operands[1])
                }
                View::EndLoop => {
                    let (exits, head) = exits.pop().zip(heads.pop()).expect("a loop is open");
                    for exit in exits {
                        code.instructions[exit].result = (code.instructions.len() - exit) as u32;
                    }
                    slots[at] = (code.instructions.len() - head) as u32;
                    free.extend(kept.remove(&at).into_iter().flatten());
                    (Opcode::EndLoop, operands)
                }
                View::Input(_) | View::Param(_) | View::Site {} => continue,
                View::Constant(_) | View::Truth(_) => continue,
            };
            if step.op.has_value() {
                slots[at] = free.pop().unwrap_or_else(|| code.new_slot());
                if tape.steps.get(last_use[at]).is_some_and(|it| it.op == DagOp::EndLoop) {
                    kept.entry(last_use[at]).or_default().push(slots[at]);
                }
            }
            let result = slots[at];
            code.instructions.push(SlotOp { opcode, result, operands, used_only_by_next: false });
            previous = at;
        }
        code.outputs = tape.outputs.iter().map(|output| slots[output.index()]).collect();
        code
    }

    fn new_slot(&mut self) -> u32 {
        self.slot_count += 1;
        self.slot_count as u32 - 1
    }

    /// The slot of each step, filled in for the leaves.
    fn place_leaves(&mut self, tape: &LoweredTape) -> Vec<u32> {
        let mut slots = vec![0; tape.steps.len()];
        for group in 0..3 {
            for (step, slot) in tape.steps.iter().zip(&mut slots) {
                match (group, step.op) {
                    (0, op) if let Some(bits) = op.bits() => self.constants.push(bits),
                    (1, DagOp::Param(index)) => self.params.push(index),
                    (2, DagOp::Input(index)) => self.inputs.push(index),
                    _ => continue,
                }
                *slot = self.new_slot();
            }
        }
        slots
    }
}
