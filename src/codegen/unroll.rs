//! Chooses the body of a batch's fast loop: how far it is unrolled, and whether it is pipelined.
//!
//! The numbers here were fitted on Zen 3, to formulas from input decks.

use super::backend::MachineOp;
use super::ir::{Block, Shape};
use super::pipeline;
use super::schedule::schedule;
use super::select::{Strategy, select};
use crate::lower::{DagOp, LoweredTape, quotient_share};

/// Under this many operations, the loop's own instructions count, and registers are plenty.
const SHORT_BODY: usize = 24;
/// From this many, a body has work of its own to overlap, and unrolling crowds the code cache.
const LONG_BODY: usize = 400;
/// The most operations in an iteration. It bounds the time to compile.
const MAX_UNROLLED: usize = 20_000;
/// Up to this slack, a pipeline of two vectors fills the units.
const SLACK_FOR_A_PAIR: f64 = 4.5;

pub(super) struct Unrolled<I> {
    pub block: Block<I>,
    pub unroll: u32,
    pub is_pipeline: bool,
}

/// `None` where it would be no faster than the `fallback` body, whose schedule has this `slack`.
pub(super) fn unrolled<I: MachineOp>(
    tape: &LoweredTape,
    fallback: &Block<I>,
    slack: f64,
) -> Option<Unrolled<I>> {
    let (target, length) = (fallback.target, fallback.operations.len());
    let (shape, registers) = (Shape::full(target, tape.precision), usize::from(target.registers));
    let unroll = unroll_factor(slack, length, registers);
    // A look-up must never see what a main path makes of a lane that it did not settle.
    let defers = !tape.has(|op| matches!(op, DagOp::Lookup(_)));
    let quotient_share = if defers { quotient_share(tape, target.costs) } else { 0.0 };
    let spares_divider = quotient_share >= 0.1 || defers && tape.has(|op| op == DagOp::Reciprocal);
    if length > MAX_UNROLLED || unroll == 1 && !spares_divider {
        return None;
    }
    let branches = tape.has(|op| matches!(op, DagOp::Guard(_)));
    let may_cut = defers && unroll > 1 && length >= SHORT_BODY && !branches;
    let attempt = |unroll| {
        let mut block = select(tape, Strategy { target, shape, unroll, defers, quotient_share });
        // A value for each vector and a mask: carrying more causes spills that cost the gain.
        let is_pipeline = may_cut && pipeline::cut(&mut block, registers / 4 + 1);
        Unrolled { block, unroll, is_pipeline }
    };
    let mut fast = attempt(unroll);
    if may_cut && !fast.is_pipeline && unroll > 2 && slack <= SLACK_FOR_A_PAIR {
        fast = Some(attempt(2)).filter(|pair| pair.is_pipeline).unwrap_or(fast);
    }
    schedule(&mut fast.block);
    Some(fast)
}

/// How many vectors an iteration takes, given the `slack` in the schedule of one.
fn unroll_factor(slack: f64, length: usize, registers: usize) -> u32 {
    let wanted = match length {
        ..SHORT_BODY => return 4,
        LONG_BODY.. => slack * 0.65,
        _ if registers >= 32 => slack * 1.5,
        _ => slack,
    };
    // A chain of a math kernel needs about four registers.
    let most = (registers / 4).min(MAX_UNROLLED / length);
    (wanted as usize).min(most).max(1) as u32
}
