//! A tape with its values given numbered slots, for the interpreters.

use crate::lower::{Op, Tape};
use crate::math::{Kernel, Primitive};

#[derive(Clone, Copy, Debug)]
pub(in crate::engine) enum Opcode {
    Primitive(Primitive),
    Call(Kernel),
    /// Skips as many instructions as `result` says, unless the first operand has this truth value.
    Guard(bool),
}

#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct Instruction {
    pub opcode: Opcode,
    pub result: u32,
    /// Slots; those that the operation lacks are 0.
    pub operands: [u32; 3],
}

/// The slots are the constants, the parameters in use, the inputs in use, then computed values.
#[derive(Debug, Default)]
pub(in crate::engine) struct Bytecode {
    pub constants: Vec<u64>,
    pub params: Vec<u32>,
    pub inputs: Vec<u32>,
    pub instructions: Vec<Instruction>,
    pub outputs: Vec<u32>,
    pub slot_count: usize,
}

impl Bytecode {
    pub fn new(tape: &Tape) -> Self {
        let mut code =
            Self { instructions: Vec::with_capacity(tape.steps.len()), ..Self::default() };
        let mut slots = code.place_leaves(tape);
        let mut last_use = vec![0; tape.steps.len()];
        for (at, step) in tape.steps.iter().enumerate() {
            step.operands().iter().for_each(|operand| last_use[operand.index()] = at);
        }
        tape.outputs.iter().for_each(|output| last_use[output.index()] = usize::MAX);

        let (mut free, mut open_guards) = (Vec::new(), Vec::new());
        for (at, step) in tape.steps.iter().enumerate() {
            let mut operands = [0; 3];
            for (slot, operand) in operands.iter_mut().zip(step.operands()) {
                *slot = slots[operand.index()];
                if last_use[operand.index()] == at && !tape.steps[operand.index()].op.is_leaf() {
                    last_use[operand.index()] = 0;
                    free.push(*slot);
                }
            }
            let opcode = match step.op {
                Op::Primitive(primitive) => Opcode::Primitive(primitive),
                Op::Call(kernel) => Opcode::Call(kernel),
                Op::Guard(holds) => Opcode::Guard(holds),
                Op::EndGuard => {
                    let guard: usize = open_guards.pop().expect("guards are balanced");
                    code.instructions[guard].result = (code.instructions.len() - guard - 1) as u32;
                    continue;
                }
                op if op.is_leaf() => continue,
                op => unreachable!("{op:?} is not for interpreters"),
            };
            match opcode {
                Opcode::Guard(_) => open_guards.push(code.instructions.len()),
                _ => slots[at] = free.pop().unwrap_or_else(|| code.new_slot()),
            }
            code.instructions.push(Instruction { opcode, result: slots[at], operands });
        }
        code.outputs = tape.outputs.iter().map(|output| slots[output.index()]).collect();
        code
    }

    fn new_slot(&mut self) -> u32 {
        self.slot_count += 1;
        self.slot_count as u32 - 1
    }

    /// The slot of each step, filled in for the leaves.
    fn place_leaves(&mut self, tape: &Tape) -> Vec<u32> {
        let mut slots = vec![0; tape.steps.len()];
        for group in 0..3 {
            for (step, slot) in tape.steps.iter().zip(&mut slots) {
                match (group, step.op) {
                    (0, op) if let Some(bits) = op.bits() => self.constants.push(bits),
                    (1, Op::Param(index)) => self.params.push(index),
                    (2, Op::Input(index)) => self.inputs.push(index),
                    _ => continue,
                }
                *slot = self.new_slot();
            }
        }
        slots
    }
}
