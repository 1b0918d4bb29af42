//! Constants and parameters that keep a register through a batch's fast loop. That pays where an
//! instruction cannot read its operand from memory.

use std::cmp::Reverse;

use super::Memory;
use crate::base::paths::Path;
use crate::codegen::backend::Encoder;
use crate::codegen::ir::{Action, Block, Home, NEVER, Var};
use crate::codegen::liveness::{NextUses, RESULT};

/// For an instruction's own needs, beside the values that live across it.
const WORKING: usize = 2;
/// The allocator is left at least this many.
const FEWEST: usize = 8;

/// Gives the registers that `block` can spare to the values that it reads most, and loads them.
pub(in crate::codegen) fn settle_residents<E: Encoder>(block: &mut Block<E::Inst>, code: &mut E) {
    // A formula's loop has more use for them, and makes its own choice.
    let has_loop = block.operations.iter().any(|it| it.action == Action::LoopHead);
    if block.target.has_memory_operands || has_loop {
        return;
    }
    let memory = |var: Var| match block.variables[var as usize].home? {
        Home::Constant(bits) => Some(Memory::Constant(bits)),
        Home::Param(index) => Some(Memory::Param(index)),
        _ => None,
    };
    let reads = block.reads();
    // Each unrolled copy reads what is worth keeping.
    let is_wanted = |&var: &Var| reads[var as usize] > 1 && memory(var).is_some();
    let mut wanted: Vec<Var> = (0..reads.len() as Var).filter(is_wanted).collect();
    // A parameter costs more to load, since it has to be spread over the lanes.
    let is_param = |var| matches!(memory(var), Some(Memory::Param(_)));
    wanted.sort_by_key(|&var| Reverse((is_param(var), reads[var as usize])));

    // The others take turns in registers too, so each new resident may leave room for more.
    let (mut residents, mut is_resident) = (Vec::new(), vec![false; reads.len()]);
    let (all, liveness) = (usize::from(block.target.registers), block.liveness());
    while let needed = (most_live(block, &liveness.next_uses, &is_resident) + WORKING).max(FEWEST)
        && let Some(more) =
            wanted.get(residents.len()..all.saturating_sub(needed).min(wanted.len()))
        && !more.is_empty()
    {
        more.iter().for_each(|&var| is_resident[var as usize] = true);
        residents.extend(more);
    }
    if !residents.is_empty() {
        Path::Residents.taken();
    }
    let first = (all - residents.len()) as u8;
    for (number, &var) in (first..).zip(&residents) {
        let shape = block.variables[var as usize].shape;
        memory(var).inspect(|&memory| code.load(number, memory, shape));
    }
    (block.target.registers, block.residents) = (first, residents);
}

/// How many other values than the residents want a register at once.
fn most_live<I>(block: &Block<I>, next_uses: &[NextUses], is_resident: &[bool]) -> usize {
    let mut is_live: Vec<bool> =
        block.variables.iter().map(|it| matches!(it.home, Some(Home::Carried(_)))).collect();
    let mut live = is_live.iter().filter(|&&it| it).count();
    let mut most = live;
    for (operation, next_uses) in block.operations.iter().zip(next_uses) {
        let operands = operation.operands().iter().copied().zip(next_uses);
        let vars = operands.chain(operation.result.map(|var| (var, &next_uses[RESULT])));
        for (var, &next_use) in vars.filter(|it| !is_resident[it.0 as usize]) {
            // What is carried keeps its register to the end.
            let stays = next_use != NEVER || matches!(operation.action, Action::Carry(_));
            let was_live = std::mem::replace(&mut is_live[var as usize], stays);
            live = live + usize::from(stays) - usize::from(was_live);
        }
        most = most.max(live);
    }
    most
}
