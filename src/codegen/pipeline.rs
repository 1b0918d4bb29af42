//! Software pipelining: cuts a loop's body into two stages that work on different points.
//!
//! A math kernel is a longer chain than a core can look along, and its two ends leave most units
//! idle. With the chain cut, an iteration has the start of some points' work beside the end of
//! others'. What crosses the cut stays in registers: on Zen 3, a store costs as much as two
//! multiplications.

use super::backend::MachineOp;
use super::ir::{Action, Block, Home, MachineStep, Port, Var, VarInfo};
use super::verify;
use crate::base::target::ExecutionUnit;

/// A stage with a smaller part of the operations does not repay the iterations that fill and drain.
const MOST_LOPSIDED: usize = 16;

/// Cuts `block`, unless more than `most_carried` values would cross, or a stage would be next to
/// empty. Returns whether it did.
pub(super) fn cut<I: MachineOp>(block: &mut Block<I>, most_carried: usize) -> bool {
    verify::rearranging("pipelining", block, |block| cut_at_narrowest(block, most_carried))
}

/// How many vectors a cut of `block` would carry, if it can be cut.
pub(super) fn carried<I: MachineOp>(block: &Block<I>) -> Option<usize> {
    let is_vector = |&&var: &&Var| !block.variables[var as usize].in_mask_register;
    Some(place_of_cut(block)?.crossing.iter().filter(is_vector).count())
}

struct Cut {
    /// Whether each operation comes before it.
    is_early: Vec<bool>,
    crossing: Vec<Var>,
}

fn place_of_cut<I: MachineOp>(block: &Block<I>) -> Option<Cut> {
    let times = start_times(block);
    let mut last_read = vec![0; block.variables.len()];
    for (operation, &time) in block.operations.iter().zip(&times) {
        for &var in operation.operands() {
            last_read[var as usize] = time.max(last_read[var as usize]);
        }
    }
    let lives = block.operations.iter().zip(&times).filter_map(|(operation, &time)| {
        operation.result.map(|var| (var, time + 1..last_read[var as usize] + 1))
    });
    let middle = narrowest(lives.clone().map(|life| life.1), times[times.len() - 1]);
    let early = times.iter().filter(|&&time| time < middle).count();
    if early.min(times.len() - early) * MOST_LOPSIDED < times.len() {
        return None;
    }
    let crossing = lives.filter(|life| life.1.contains(&middle)).map(|life| life.0).collect();
    Some(Cut { is_early: times.iter().map(|&time| time < middle).collect(), crossing })
}

fn cut_at_narrowest<I: MachineOp>(block: &mut Block<I>, most_carried: usize) -> bool {
    let Some(Cut { is_early, crossing }) = place_of_cut(block) else { return false };
    let masks = crossing.iter().filter(|&&var| block.variables[var as usize].in_mask_register);
    let most_masks = usize::from(block.target.mask_registers.div_ceil(2));
    if crossing.len() > most_carried || masks.count() > most_masks {
        return false;
    }

    // What the second stage has in place of each variable.
    let mut late: Vec<Var> = (0..block.variables.len() as Var).collect();
    for var in &mut late {
        let variable = block.variables[*var as usize];
        if let Some(Home::Input(port)) = variable.home {
            let home = Some(Home::Input(Port { is_late: true, ..port }));
            *var = block.add_variable(VarInfo { home, ..variable });
        }
    }
    let (mut carries, mut positions) = (Vec::new(), [0, 0]);
    for var in crossing {
        let variable = block.variables[var as usize];
        let position = &mut positions[usize::from(variable.in_mask_register)];
        let (carry, home) = (Action::Carry(*position), Some(Home::Carried(*position)));
        carries.push(MachineStep::new(carry, ExecutionUnit::Other, variable.shape, None, &[var]));
        late[var as usize] = block.add_variable(VarInfo { home, ..variable });
        *position += 1;
    }

    let (mut first, mut second) = (Vec::new(), Vec::new());
    for (mut operation, is_early) in block.operations.iter().copied().zip(is_early) {
        if let Action::Store(port) = &mut operation.action {
            port.is_late = true;
        }
        match is_early {
            true => first.push(operation),
            false => second.push(operation.map(|var| late[var as usize])),
        }
    }
    block.operations = [first, second, carries].concat();
    true
}

/// A time that few `lives` span, near the middle of `length`.
fn narrowest(lives: impl Iterator<Item = std::ops::Range<usize>>, length: usize) -> usize {
    let mut changes = vec![0; length + 2];
    for life in lives.filter(|life| !life.is_empty()) {
        changes[life.start] += 1;
        changes[life.end] -= 1;
    }
    let widths = changes.iter().scan(0, |width, change| {
        *width += change;
        Some(*width)
    });
    let reach = length * 7 / 20;
    let near_middle = widths.enumerate().filter(|(time, _)| time.abs_diff(length / 2) <= reach);
    near_middle.min_by_key(|&(time, width)| (width, time.abs_diff(length / 2))).map_or(0, |at| at.0)
}

/// The cycle in which each operation starts, if all wait as long as they can. Checks are the
/// exception: they run at once, so that their operands need not be kept.
fn start_times<I: MachineOp>(block: &Block<I>) -> Vec<usize> {
    let latency = |operation: &MachineStep<I>| block.target.costs.unit(operation.unit).latency;
    let mut ready = vec![0; block.variables.len()];
    let earliest = block.operations.iter().map(|operation| {
        let start = operation.operands().iter().map(|&var| ready[var as usize]).max().unwrap_or(0);
        operation.result.inspect(|&var| ready[var as usize] = start + latency(operation));
        start
    });
    let length = earliest.max().unwrap_or(0);

    let mut due: Vec<Option<usize>> = vec![None; block.variables.len()];
    let mut times = vec![0; block.operations.len()];
    for (operation, time) in block.operations.iter().zip(&mut times).rev() {
        match operation.result.map(|var| due[var as usize]) {
            Some(Some(due)) => *time = due - latency(operation),
            Some(None) => continue,
            None => *time = length,
        }
        if !matches!(operation.action, Action::BailOutUnless) {
            for &var in operation.operands() {
                due[var as usize] = Some(due[var as usize].map_or(*time, |due| due.min(*time)));
            }
        }
    }
    let mut started = vec![0; block.variables.len()];
    for (operation, time) in block.operations.iter().zip(&mut times) {
        *time =
            operation.operands().iter().map(|&var| started[var as usize]).fold(*time, usize::max);
        operation.result.inspect(|&var| started[var as usize] = *time);
    }
    times
}
