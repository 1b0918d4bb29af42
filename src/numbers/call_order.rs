//! Runs a tape so that the host's impure calls come in the order that they are written.
//!
//! A function's argument is written before its body, so a branch there may decide on a call long
//! after the call's turn. Such a condition is computed early: each step is due in a *round*, which
//! counts the impure calls up to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::replace;
use std::ops::{BitAnd, BitOr};

use super::plan::{Plan, PlanOp};
use super::tape::{Machine, SlotTape};
use crate::base::error::Result;

#[derive(Debug)]
pub(super) struct CallOrder {
    /// By step, its round, from 1.
    rounds: Vec<u32>,
    calls: Vec<Calls>,
    /// The step that starts each round from 2 on.
    call_steps: Vec<u32>,
}

/// The impure calls that a step rests on, by their rounds.
#[derive(Clone, Copy, Debug)]
struct Calls {
    first: u32,
    last: u32,
    /// Bit `k` says that the call of round `last - k` is made whichever sides are taken.
    certain: u64,
}

impl Calls {
    const NONE: Self = Self { first: u32::MAX, last: 1, certain: 0 };

    fn join(self, other: Self, certain: fn(u64, u64) -> u64) -> Self {
        let (first, last) = (self.first.min(other.first), self.last.max(other.last));
        let [a, b] = [self, other].map(|it| it.certain.unbounded_shl(last - it.last));
        Self { first, last, certain: certain(a, b) }
    }

    /// Those of a step's eager operands, and those of its sides.
    fn of_operands(plan: &Plan, step: usize, calls: &[Self]) -> [Self; 2] {
        let (eager, sides) = plan.eager_and_lazy(step);
        let eager =
            eager.iter().fold(Self::NONE, |all, &at| all.join(calls[at as usize], BitOr::bitor));
        let [yes, no] = [0, 1].map(|at| sides.get(at).map_or(Self::NONE, |&it| calls[it as usize]));
        [eager, yes.join(no, BitAnd::bitand)]
    }
}

impl CallOrder {
    /// `None` if there are no two calls to order.
    pub fn new(plan: &Plan) -> Option<Self> {
        plan.sites.iter().filter(|site| !site.function.pure).nth(1)?;
        let (mut rounds, mut calls, mut call_steps) = (Vec::new(), Vec::new(), Vec::new());
        for (index, step) in plan.steps.iter().enumerate() {
            let [eager, mut own] = Calls::of_operands(plan, index, &calls);
            if matches!(step.code, PlanOp::Host(site) if !plan.sites[site as usize].function.pure) {
                call_steps.push(index as u32);
                let round = call_steps.len() as u32 + 1;
                own = Calls { first: round, last: round, certain: 1 };
            }
            rounds.push(call_steps.len() as u32 + 1);
            calls.push(eager.join(own, BitOr::bitor));
        }
        for index in (0..rounds.len()).rev() {
            let (eager, sides) = plan.eager_and_lazy(index);
            let [in_condition, in_sides] = Calls::of_operands(plan, index, &calls);
            let decided = in_condition.last.max(in_sides.first - 1);
            for (steps, due) in [(sides, rounds[index]), (eager, rounds[index].min(decided))] {
                steps.iter().for_each(|&at| rounds[at as usize] = rounds[at as usize].min(due));
            }
        }
        Some(Self { rounds, calls, call_steps })
    }

    /// Calls that a branch makes on both its sides need not wait for its condition.
    fn certain_calls(&self, step: usize) -> impl Iterator<Item = u32> {
        let Calls { last, certain, .. } = self.calls[step];
        let rounds =
            (0..u64::BITS - certain.leading_zeros()).filter(move |k| certain >> k & 1 == 1);
        rounds.map(move |k| self.call_steps[(last - k - 2) as usize])
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Reach,
    /// Picks the side of a branch, once its condition is known.
    Decide,
    Execute,
}

/// [`SlotTape::run`] for one point. With an `order`, the tape must reuse no slot.
pub(super) fn run(
    tape: &SlotTape,
    order: &Option<CallOrder>,
    machine: &mut impl Machine,
) -> Result<()> {
    let Some(order @ CallOrder { rounds, .. }) = order else { return tape.run(machine) };
    let [mut is_reached, mut is_done] = [(); 2].map(|()| vec![false; rounds.len()]);
    // What is due runs depth first, as in the engines. The rest waits for its round.
    let mut stack: Vec<_> = tape.plan.outputs.iter().map(|&step| (step, Task::Reach)).collect();
    let (mut waiting, mut now) = (BinaryHeap::new(), 0);
    loop {
        let Some((step, task)) = stack.pop() else {
            let Some(Reverse((round, step, task))) = waiting.pop() else { return Ok(()) };
            stack.push((step, task));
            now = round;
            continue;
        };
        let (index, (eager, sides)) = (step as usize, tape.plan.eager_and_lazy(step as usize));
        let due = rounds[if task == Task::Decide { eager[0] as usize } else { index }];
        match task {
            _ if is_done[index] => {}
            Task::Reach if replace(&mut is_reached[index], true) && due > now => {}
            Task::Reach => {
                stack.push((step, Task::Execute));
                if !sides.is_empty() {
                    stack.extend(order.certain_calls(index).map(|call| (call, Task::Reach)));
                    stack.push((step, Task::Decide));
                }
                stack.extend(eager.iter().rev().map(|&operand| (operand, Task::Reach)));
            }
            _ if due > now => waiting.push(Reverse((due, step, task))),
            Task::Decide => {
                let truth = machine.truth(tape.instructions[index].operands[0]);
                stack.extend(tape.wanted(step, truth).map(|side| (side, Task::Reach)));
            }
            Task::Execute => {
                machine.execute(index, &tape.instructions[index])?;
                is_done[index] = true;
            }
        }
    }
}
