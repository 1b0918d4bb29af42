//! The interpreter for any kind of value.
//!
//! It runs the steps that every point needs, in order. At a branch it gathers the steps that the
//! side taken still lacks, and runs those first. So no step runs twice, and none in vain.

use super::plan::{Plan, PlanOp};
use crate::base::error::Result;

/// A step, with slots for its operands.
#[derive(Clone, Copy, Debug)]
pub(super) struct SlotStep {
    pub code: PlanOp,
    pub operands: [u32; 3],
    pub result: u32,
}

/// What the steps mean for one kind of value.
pub(super) trait Machine {
    /// Whether the value in a slot may be true, and whether it may be false.
    fn truth(&self, slot: u32) -> [bool; 2];
    /// Runs a step. The side of a branch that `truth` ruled out has a stale value.
    fn execute(&mut self, step: usize, instruction: &SlotStep) -> Result<()>;
}

#[derive(Debug)]
pub(super) struct SlotTape {
    pub plan: Plan,
    pub slot_count: usize,
    pub instructions: Vec<SlotStep>,
    /// The steps that every point needs.
    always: Vec<u32>,
    /// The same, by step; empty if no other step is ever needed.
    is_always: Vec<bool>,
    /// The latest step of `always` at which each step may run; `None` if it never does.
    deadlines: Vec<Option<u32>>,
}

impl SlotTape {
    /// With `reuse`, a slot is overwritten once no step can need it.
    pub fn new(plan: Plan, reuse: bool) -> Self {
        let count = plan.steps.len();
        let (mut is_always, mut last_uses) = (vec![false; count], vec![None; count]);
        for &output in &plan.outputs {
            (is_always[output as usize], last_uses[output as usize]) = (true, Some(u32::MAX));
        }
        let mut deadlines = vec![None; count];
        for step in (0..count).rev() {
            deadlines[step] = if is_always[step] { Some(step as u32) } else { last_uses[step] };
            for &operand in plan.operands(step) {
                last_uses[operand as usize] = last_uses[operand as usize].max(deadlines[step]);
            }
            if is_always[step] {
                let (eager, _) = plan.eager_and_lazy(step);
                eager.iter().for_each(|&operand| is_always[operand as usize] = true);
            }
        }
        let mut by_last_use: Vec<_> = (0..count as u32)
            .filter_map(|step| Some((last_uses[step as usize].filter(|_| reuse)?, step)))
            .collect();
        by_last_use.sort_unstable();
        let mut expiring = by_last_use.into_iter().peekable();
        let (mut free, mut slot_count) = (Vec::new(), 0);
        let mut instructions: Vec<SlotStep> = Vec::with_capacity(count);
        for (index, step) in plan.steps.iter().enumerate() {
            while let Some((_, dead)) = expiring.next_if(|next| (next.0 as usize) < index) {
                free.push(instructions[dead as usize].result);
            }
            let slot = |operand| instructions.get(operand as usize).map_or(0, |it| it.result);
            let operands = step.operands.map(slot);
            let is_idle = reuse && deadlines[index].is_none();
            let result = if is_idle { 0 } else { free.pop().unwrap_or(slot_count) };
            slot_count = slot_count.max(result + 1);
            instructions.push(SlotStep { code: step.code, operands, result });
        }
        let always: Vec<_> = (0..count as u32).filter(|&step| is_always[step as usize]).collect();
        if always.len() == deadlines.iter().flatten().count() {
            is_always.clear();
        }
        Self { plan, slot_count: slot_count as usize, instructions, always, is_always, deadlines }
    }

    /// The slot of a step's value.
    pub fn slot(&self, step: u32) -> usize {
        self.instructions[step as usize].result as usize
    }

    /// The steps that some point may need.
    pub fn live(&self) -> impl Iterator<Item = usize> {
        (0..self.deadlines.len()).filter(|&step| self.deadlines[step].is_some())
    }

    #[inline(always)]
    pub fn run(&self, machine: &mut impl Machine) -> Result<()> {
        let (mut reached, mut pending) = (self.is_always.clone(), Vec::new());
        let mut always = self.always.iter().copied();
        while let Some(step) = pending.pop().or_else(|| always.next()) {
            let instruction = &self.instructions[step as usize];
            if matches!(instruction.code, PlanOp::Branch(_) | PlanOp::Require)
                && !reached.is_empty()
            {
                let sides = machine.truth(instruction.operands[0]);
                if self.postpone(step, sides, &mut reached, &mut pending) {
                    continue;
                }
            }
            machine.execute(step as usize, instruction)?;
        }
        Ok(())
    }

    /// The sides of a branch whose condition may be true, or may be false.
    pub fn wanted(&self, branch: u32, truth: [bool; 2]) -> impl Iterator<Item = u32> {
        let sides = self.plan.operands(branch as usize)[1..].iter().zip(truth);
        sides.filter(|side| side.1).map(|side| *side.0)
    }

    /// Stacks the steps that the wanted sides of a branch lack on top of it, if there are any.
    fn postpone(
        &self,
        branch: u32,
        wanted: [bool; 2],
        reached: &mut [bool],
        pending: &mut Vec<u32>,
    ) -> bool {
        let mut is_new = |step: &u32| !std::mem::replace(&mut reached[*step as usize], true);
        pending.push(branch);
        let start = pending.len();
        pending.extend(self.wanted(branch, wanted).filter(&mut is_new));
        let mut next = start;
        while let Some(&step) = pending.get(next) {
            let eager = self.plan.eager_and_lazy(step as usize).0;
            pending.extend(eager.iter().copied().filter(&mut is_new));
            next += 1;
        }
        pending[start..].sort_unstable_by(|a, b| b.cmp(a));
        if next == start {
            pending.pop();
        }
        next > start
    }
}
