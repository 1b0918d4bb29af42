//! With AVX-512, a comparison under a write mask is also an `and`. That saves an instruction on the
//! multipliers' ports, and a mask register, for each test of a box or of a kernel's range.

use super::opcodes::{COMPARE, K_AND};
use super::select::X86Op;
use crate::codegen::ir::{Action, Block, MachineStep};

/// Moves each comparison that only an `and` reads to the place of that `and`.
pub(super) fn merge(block: &mut Block<X86Op>) {
    let code_of = |step: &MachineStep<X86Op>| match step.action {
        Action::Native(X86Op::Plain((code, ..))) => Some(code),
        _ => None,
    };
    let is_and = |step: &MachineStep<X86Op>| code_of(step) == Some(step.shape.code(&K_AND));
    if !block.operations.iter().any(is_and) {
        return;
    }
    let (reads, Block { operations, variables, .. }) = (block.reads(), block);
    // The place of each comparison that may move. None leaves or enters a guard or a loop.
    let (mut movable, mut barrier) = (vec![None; variables.len()], 0);
    let mut moved = vec![false; operations.len()];
    for at in 0..operations.len() {
        let step = operations[at];
        let is_comparison = [step.shape.code(&COMPARE), step.shape.int_greater()].map(Some);
        if step.action.is_control_flow() {
            barrier = at;
        } else if let Some(var) = step.result.filter(|_| is_comparison.contains(&code_of(&step))) {
            movable[var as usize] = (reads[var as usize] == 1).then_some(at);
        } else if let (true, &[a, b]) = (is_and(&step), step.operands()) {
            let (place, mask) = (movable[a as usize], b).max((movable[b as usize], a));
            if let Some(place) = place.filter(|&place| place >= barrier) {
                let MachineStep { action, unit, shape, .. } = operations[place];
                let operands = [operations[place].operands(), &[mask]].concat();
                operations[at] = MachineStep::new(action, unit, shape, step.result, &operands);
                moved[place] = true;
            }
        }
    }
    let mut moved = moved.into_iter();
    operations.retain(|_| moved.next() == Some(false));
}
