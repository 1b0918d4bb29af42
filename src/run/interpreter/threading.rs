//! From bytecode to steps. Two arithmetic operations become one step where the first's result goes
//! only to the second.

use super::bytecode::{Bytecode, Opcode, SlotOp};
use super::steps::{self, Area, AreaSlot, Arithmetic, Fusion, Handler, Run, arithmetic_of};
use crate::lower::Field;
use crate::math::{Kernel, Primitive, Real};

/// The most steps that call each other before one returns.
const STEPS_BETWEEN_PAUSES: usize = 64;

struct Threader<'a, T> {
    code: &'a Bytecode,
    steps: Vec<Handler<T>>,
    /// The slot whose value is in the register. After a skip that may be any, but what was skipped
    /// is garbage anyway.
    last: Option<u32>,
    /// The first step of each open loop.
    heads: Vec<usize>,
}

/// The steps, and where the outputs are after them. With `owns_params`, no output can lie over the
/// parameters.
pub(super) fn thread<T: Real>(
    code: &Bytecode,
    owns_params: bool,
) -> (Vec<Handler<T>>, Vec<AreaSlot>) {
    let capacity = code.instructions.len() + 2;
    let steps = Vec::with_capacity(capacity);
    let mut threader = Threader { code, steps, last: None, heads: Vec::new() };
    // For each open guard, the instruction that it skips to, and its step.
    let (mut guards, mut at) = (Vec::<(usize, usize)>::new(), 0);
    loop {
        while let Some((_, guard)) = guards.pop_if(|guard| guard.0 == at) {
            threader.steps[guard].result = (threader.steps.len() - guard - 1) as u32;
        }
        let Some(instruction) = code.instructions.get(at) else { break };
        let ends_branch = guards.last().is_some_and(|guard| guard.0 == at + 1);
        let user =
            code.instructions.get(at + 1).filter(|_| instruction.used_only_by_next && !ends_branch);
        if let Opcode::Guard(_) = instruction.opcode {
            guards.push((at + 1 + instruction.result as usize, threader.steps.len()));
        }
        at += threader.arithmetic(instruction, user).unwrap_or_else(|| threader.other(instruction));
        if threader.steps.len() % STEPS_BETWEEN_PAUSES == STEPS_BETWEEN_PAUSES - 1 {
            threader.push(steps::pause, &[], None);
        }
    }
    // An output that is an input or a parameter is read before any output can overwrite it.
    let mut spare = code.slot_count as u32..;
    let outputs = code.outputs.iter().map(|&slot| match threader.operand(slot).area {
        Area::Params if owns_params => threader.operand(slot),
        Area::Params | Area::Inputs => {
            let copy = spare.next();
            threader.push(steps::primitive(Primitive::And, false), &[slot, slot], copy);
            threader.push(steps::pause, &[], None);
            threader.operand(copy.unwrap_or_default())
        }
        _ => threader.operand(slot),
    });
    let outputs = outputs.collect();
    threader.push(steps::end, &[], None);
    (threader.steps, outputs)
}

/// An arithmetic instruction that reads `slot` once, as an operation on that and its other operand.
fn on_slot(instruction: &SlotOp, slot: Option<u32>) -> Option<(Arithmetic, u32)> {
    let (Opcode::Primitive(primitive), [a, b, _]) = (instruction.opcode, instruction.operands)
    else {
        return None;
    };
    let swapped = slot? == b;
    (swapped != (slot? == a))
        .then_some((arithmetic_of(primitive, swapped)?, if swapped { a } else { b }))
}

impl<T: Real> Threader<'_, T> {
    fn operand(&self, slot: u32) -> AreaSlot {
        let Bytecode { constants, params, inputs, .. } = self.code;
        let (first_param, first_input) = (constants.len(), constants.len() + params.len());
        let (area, index) = match slot as usize {
            at if at < first_param => (Area::Constants, slot),
            at if at < first_input => (Area::Params, params[at - first_param]),
            at if at < first_input + inputs.len() => (Area::Inputs, inputs[at - first_input]),
            at => (Area::Slots, (at - first_input - inputs.len()) as u32),
        };
        AreaSlot { area, index }
    }

    fn push(&mut self, run: Run<T>, slots: &[u32], result: Option<u32>) -> &mut Handler<T> {
        let operand = |at| slots.get(at).map_or(AreaSlot::default(), |&slot| self.operand(slot));
        let (operands, kernel) = (std::array::from_fn(operand), Kernel::Sin);
        self.last = result;
        let result = result.map_or(0, |slot| self.operand(slot).index);
        self.steps.push_mut(Handler { run, operands, result, kernel, field: Field::Length(0) })
    }

    /// Returns how many instructions it took, if the first is arithmetic.
    fn arithmetic(&mut self, first: &SlotOp, user: Option<&SlotOp>) -> Option<usize> {
        let (Opcode::Primitive(primitive), [a, b, _]) = (first.opcode, first.operands) else {
            return None;
        };
        let f = arithmetic_of(primitive, false)?;
        let second = user.and_then(|user| on_slot(user, Some(first.result)));
        let (fusion, f, slots) = match (on_slot(first, self.last), second) {
            (None, None) => (Fusion::One, f, [a, b, b]),
            (Some((f, a)), None) => (Fusion::OneOnLast, f, [a; 3]),
            (Some((f, a)), Some((_, b))) => (Fusion::TwoOnLast, f, [a, b, b]),
            (None, Some((_, c))) if Some(c) == self.last => (Fusion::TwoIntoLast, f, [a, b, b]),
            (None, Some((_, c))) => (Fusion::Two, f, [a, b, c]),
        };
        let result = user.filter(|_| second.is_some()).unwrap_or(first).result;
        let run = steps::arithmetic(fusion, f, second.map_or(0, |second| second.0));
        self.push(run, &slots, Some(result));
        Some(1 + usize::from(second.is_some()))
    }

    fn other(&mut self, &SlotOp { opcode, result, operands, .. }: &SlotOp) -> usize {
        let on_last = self.last == Some(operands[0]);
        let (run, arity, result): (Run<T>, _, _) = match opcode {
            Opcode::Primitive(it) => (steps::primitive(it, on_last), it.arity(), Some(result)),
            Opcode::Call(_) => (steps::call(on_last), 2, Some(result)),
            Opcode::Lookup => (steps::look_up(), 1, Some(result)),
            Opcode::Field(_) => (steps::field(), 0, Some(result)),
            Opcode::Offset => (steps::offset(), 2, Some(result)),
            Opcode::Entry => (steps::entry(), 1, Some(result)),
            Opcode::LoopHead => {
                self.heads.push(self.steps.len());
                self.last = None;
                return 1;
            }
            Opcode::EndLoop => {
                let back = self.steps.len() - self.heads.pop().expect("a loop is open");
                self.push(steps::end_loop, &[], None).result = back as u32;
                return 1;
            }
            Opcode::Host(()) => (steps::host, 1, None),
            Opcode::Guard(true) => (steps::guard::<T, true>, 1, None),
            Opcode::Guard(false) => (steps::guard::<T, false>, 1, None),
        };
        let step = self.push(run, &operands[..arity], result);
        match opcode {
            Opcode::Call(kernel) => step.kernel = kernel,
            Opcode::Field(field) => (step.field, step.operands[2].index) = (field, operands[2]),
            Opcode::Lookup | Opcode::Entry | Opcode::Host(()) => {
                step.operands[2].index = operands[2]
            }
            _ => {}
        }
        1
    }
}
