//! Chooses the body of a batch's fast loop: how far it is unrolled, and whether it is pipelined.
//!
//! The numbers here were fitted on Zen 5, with AVX-512 and with AVX2, to formulas from input decks.

use super::backend::MachineOp;
use super::ir::{Block, Shape};
use super::pipeline;
use super::schedule::schedule;
use super::select::{Strategy, select};
use crate::lower::{DagOp, LoweredTape, Relief};

/// Under this many operations, the loop's own instructions count, and registers are plenty.
const SHORT_BODY: usize = 16;
/// From this many, a body has work of its own to overlap, and unrolling crowds the code cache.
const LONG_BODY: usize = 400;
/// The most operations in an iteration. It bounds the time to compile.
const MAX_UNROLLED: usize = 20_000;
/// The most values that a pipeline carries for each vector.
const MAX_CARRIED: usize = 5;

pub(super) struct Unrolled<I> {
    pub block: Block<I>,
    pub unroll: u32,
    pub is_pipeline: bool,
}

/// Neither a look-up nor a loop may see what a main path makes of a lane that it did not settle.
pub(super) fn may_defer(tape: &LoweredTape) -> bool {
    !tape.has(DagOp::gathers) && !tape.has_loops()
}

/// `None` where it would be no faster than the `fallback` body, whose schedule has this `slack`.
pub(super) fn unrolled<I: MachineOp>(
    tape: &LoweredTape,
    fallback: &Block<I>,
    slack: f64,
) -> Option<Unrolled<I>> {
    let (target, length) = (fallback.target, fallback.operations.len());
    let (shape, registers) = (Shape::full(target, tape.precision), usize::from(target.registers));
    let defers = may_defer(tape);
    let relief = if defers { Relief::of(tape, target) } else { Relief::NONE };
    let spares_divider = relief.hoisted >= 0.1
        || relief.refined > 0.0
        || defers && tape.has(|op| op == DagOp::Reciprocal);
    let branches = tape.has(|op| matches!(op, DagOp::Guard(_) | DagOp::LoopHead));
    // A chain of a math kernel needs about four registers, and a branch keeps a mask for each vector.
    let most = if branches { 4 } else { registers / 4 };
    let wanted = wanted_vectors(slack, length).max(if relief.refined > 0.0 { 2 } else { 1 });
    // Each turn of a formula's loop waits for the last, which no schedule shows.
    let wanted = if tape.has_loops() && length < LONG_BODY { most } else { wanted };
    let unroll = wanted.min(most).min(MAX_UNROLLED / length.max(1));
    if length > MAX_UNROLLED || unroll == 1 && !spares_divider {
        return None;
    }
    let body = |unroll: usize, relief| {
        select(tape, Strategy { target, shape, unroll: unroll as u32, defers, relief })
    };
    let may_cut = defers && unroll > 1 && length >= SHORT_BODY && !branches;
    // What a pipeline carries takes registers from the rest, and spills would cost the gain.
    let carried = may_cut.then(|| pipeline::carried(&body(1, Relief::NONE))).flatten();
    let in_pipeline = carried
        .filter(|&it| it <= MAX_CARRIED)
        .map(|it| unroll.min(2 * registers / (2 + 3 * it)))
        .filter(|&it| it > 1);
    let unroll = in_pipeline.unwrap_or(unroll);
    let mut block = body(unroll, relief);
    let is_pipeline = in_pipeline.is_some() && pipeline::cut(&mut block, registers * 3 / 4);
    schedule(&mut block);
    Some(Unrolled { block, unroll: unroll as u32, is_pipeline })
}

/// How many vectors would fill the units, given the `slack` in the schedule of one.
fn wanted_vectors(slack: f64, length: usize) -> usize {
    match length {
        ..SHORT_BODY => 4,
        LONG_BODY.. => (slack * 0.65) as usize,
        _ => ((slack * 0.6) as usize + 1).max(2),
    }
}
