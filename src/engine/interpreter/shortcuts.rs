//! Quicker forms of the commonest instructions. A value that goes straight to the next instruction
//! stays in a register, which saves the ten or so cycles of a trip through its slot.

use super::bytecode::{Instruction, Opcode};
use crate::math::Primitive;

/// `Last` is the result of the instruction before.
#[derive(Clone, Copy, Debug)]
pub(super) enum Shortcut {
    None,
    Add,
    Sub,
    Mul,
    Div,
    LastAdd,
    LastSub,
    LastMul,
    LastDiv,
    SubLast,
    DivLast,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub shortcut: Shortcut,
    pub instruction: Instruction,
}

pub(super) fn with_shortcuts(instructions: &[Instruction]) -> Vec<Step> {
    // The slot whose value is in the register. After a skip that may be any, but what was skipped
    // is garbage anyway.
    let mut last = None;
    let step = |&(mut instruction): &Instruction| {
        let [a, b, _] = instruction.operands;
        let forms = match instruction.opcode {
            Opcode::Primitive(Primitive::Add) => {
                [Shortcut::Add, Shortcut::LastAdd, Shortcut::LastAdd]
            }
            Opcode::Primitive(Primitive::Sub) => {
                [Shortcut::Sub, Shortcut::LastSub, Shortcut::SubLast]
            }
            Opcode::Primitive(Primitive::Mul) => {
                [Shortcut::Mul, Shortcut::LastMul, Shortcut::LastMul]
            }
            Opcode::Primitive(Primitive::Div) => {
                [Shortcut::Div, Shortcut::LastDiv, Shortcut::DivLast]
            }
            _ => [Shortcut::None; 3],
        };
        let form = [a, b].iter().position(|&slot| Some(slot) == last).map_or(0, |at| at + 1);
        if form == 2 && !matches!(forms[0], Shortcut::None) {
            instruction.operands.swap(0, 1);
        }
        last = (!matches!(instruction.opcode, Opcode::Guard(_) | Opcode::Host))
            .then_some(instruction.result);
        Step { shortcut: forms[form], instruction }
    };
    instructions.iter().map(step).collect()
}
