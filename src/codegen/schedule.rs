//! Reorders operations so that each comes when its operands are ready.
//!
//! A core looks only a few dozen operations ahead, and a math kernel is a longer chain than that.
//! So each operation moves to the earliest cycle in which a typical core could run it, as far as
//! the registers allow.

use std::mem::{replace, take};

use super::backend::MachineOp;
use super::ir::{Action, Block, Home, MachineStep, NEVER};
use super::liveness::RESULT;
use super::verify;
use crate::base::target::{ExecutionUnit, Target, UnitCost};

/// How many cycles an operation may move ahead of the last one.
const LOOKBACK: usize = 96;
/// A value that is not needed for this many operations counts as spilled.
const SPILL_DISTANCE: u32 = 48;

#[derive(Clone, Copy, Default)]
struct Cycle {
    issued: u8,
    busy: [u8; 4],
    live: u16,
}

#[derive(Clone, Copy, Default)]
struct Timing {
    ready: usize,
    last_read: usize,
    in_register: bool,
}

/// Reorders `block`. Returns how many times longer it takes than its busiest unit needs, which is
/// what unrolling could gain.
pub(super) fn schedule<I: MachineOp>(block: &mut Block<I>) -> f64 {
    verify::rearranging("scheduling", block, reorder)
}

fn reorder<I: MachineOp>(block: &mut Block<I>) -> f64 {
    let Target { registers, costs, .. } = block.target;
    let limit = u16::from(registers) - 1;
    let next_uses = block.liveness().next_uses;
    let mut timings = vec![Timing::default(); block.variables.len()];
    let mut cycles = Vec::with_capacity(block.operations.len());
    cycles.push(Cycle::default());
    for (timing, variable) in timings.iter_mut().zip(&block.variables) {
        timing.in_register =
            matches!(variable.home, Some(Home::Carried(_))) && !variable.in_mask_register;
        cycles[0].live += u16::from(timing.in_register);
    }
    // What a pipeline carries is meant to stay in its register.
    let spill_distance = if cycles[0].live > 0 { NEVER } else { SPILL_DISTANCE };
    // The cycle of each operation, and its turn in that cycle.
    let mut starts = Vec::with_capacity(block.operations.len());
    let (mut floor, mut work) = (0, [0; 4]);
    for ((operation, next_uses), now) in block.operations.iter().zip(&next_uses).zip(0..) {
        let last = cycles.len() - 1;
        if is_barrier(operation) {
            floor = last;
        }
        let operands = operation.operands();
        let is_far = |next_use: u32| next_use == NEVER || next_use - now > spill_distance;
        let leaves =
            |at: usize| timings[operands[at] as usize].in_register && is_far(next_uses[at]);
        let takes_register =
            operation.result.is_some_and(|var| !block.variables[var as usize].in_mask_register);

        let mut start = floor.max(last.saturating_sub(LOOKBACK));
        operands.iter().for_each(|&var| start = start.max(timings[var as usize].ready));
        if takes_register && start < last && !(0..operands.len()).any(leaves) {
            let full = cycles[start..last].iter().rposition(|cycle| cycle.live >= limit);
            start += full.map_or(0, |full| full + 1);
        }
        let unit = operation.unit as usize;
        let UnitCost { latency, count, occupancy } = costs.units[unit];
        let is_free = |cycle: &Cycle| cycle.issued < costs.issue_width && cycle.busy[unit] < count;
        start = (start..).find(|&at| cycles.get(at).is_none_or(is_free)).unwrap_or(start);
        let idle = Cycle { live: cycles[last].live, ..Cycle::default() };
        cycles.resize(cycles.len().max(start + occupancy), idle);
        starts.push((start, cycles[start].issued));
        cycles[start].issued += 1;
        for cycle in &mut cycles[start..start + occupancy] {
            cycle.busy[unit] = cycle.busy[unit].saturating_add(1);
        }
        work[unit] += occupancy;

        for (&var, &next_use) in operands.iter().zip(next_uses) {
            let timing = &mut timings[var as usize];
            timing.last_read = timing.last_read.max(start);
            if is_far(next_use) && take(&mut timing.in_register) {
                cycles[timing.last_read..].iter_mut().for_each(|cycle| cycle.live -= 1);
            }
        }
        if let Some(result) = operation.result {
            let in_register = takes_register && !is_far(next_uses[RESULT]);
            timings[result as usize] =
                Timing { ready: start + latency, last_read: start, in_register };
            cycles[start..].iter_mut().for_each(|cycle| cycle.live += u16::from(in_register));
        }
        if is_barrier(operation) {
            floor = start;
        }
    }
    let firsts = cycles.iter().scan(0, |sum, it| Some(replace(sum, *sum + usize::from(it.issued))));
    let (firsts, unordered): (Vec<usize>, _) = (firsts.collect(), block.operations.clone());
    for (operation, (start, turn)) in unordered.into_iter().zip(starts) {
        block.operations[firsts[start] + usize::from(turn)] = operation;
    }

    let units = [ExecutionUnit::Multiply, ExecutionUnit::Add, ExecutionUnit::Divide]
        .map(|unit| work[unit as usize] as f64 / f64::from(costs.unit(unit).count));
    let issuing = block.operations.len() as f64 / f64::from(costs.issue_width);
    cycles.len() as f64 / units.into_iter().fold(issuing.max(1.0), f64::max)
}

/// Nothing moves past these.
fn is_barrier<I: MachineOp>(operation: &MachineStep<I>) -> bool {
    use Action::*;
    !matches!(
        operation.action,
        Native(_) | Copy | Join(_) | UpperHalf(_) | Patch(_) | Lookup { .. } | Load(_) | Offset
    )
}
