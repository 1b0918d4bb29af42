//! The interpreter for any kind of value.
//!
//! It runs the steps that every point needs, in order. At a branch it gathers the steps that the
//! side taken still lacks, and runs those first. So no step runs twice, and none in vain. A loop
//! is a branch that forgets its own steps at each turn, so work that it needs from outside is done
//! once, by the first turn that reaches it.

use super::loops::Loop;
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
    /// Gives a loop its first values.
    fn enter(&mut self, repeated: &SlotLoop);
    /// After the condition: whether the next values are wanted, and whether the leaving ones are.
    fn test(&mut self, repeated: &SlotLoop) -> Result<[bool; 2]>;
    /// After those: sets the carried values. They are final unless it asks for another turn.
    fn advance(&mut self, repeated: &SlotLoop, wanted: [bool; 2]) -> bool;
}

/// A loop, with slots for its operands. Its lists have the last step first.
#[derive(Debug)]
pub(super) struct SlotLoop {
    pub index: usize,
    pub slots: Loop,
    /// The slot of its `Repeat`.
    pub result: u32,
    /// The steps that each turn does anew. Those of an inner loop belong to that.
    pub members: Vec<u32>,
    /// The members that the condition always needs.
    test: Vec<u32>,
    /// The others that the next values always need.
    body: Vec<u32>,
}

/// When a turn needs one of the loop's members.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    InBranch,
    ToGoOn,
    Always,
}

/// A loop that is running.
struct Running {
    step: u32,
    /// What [`Machine::test`] said in this turn.
    wanted: Option<[bool; 2]>,
    /// Whether the body has run, and so has what it always needs from outside.
    is_warm: bool,
}

/// How far a run of the tape has come.
struct Walk {
    /// By step, whether it has run or is pending.
    reached: Vec<bool>,
    pending: Vec<u32>,
    /// The innermost is last.
    running: Vec<Running>,
}

#[derive(Debug)]
pub(super) struct SlotTape {
    pub plan: Plan,
    pub slot_count: usize,
    pub instructions: Vec<SlotStep>,
    /// One for each loop of the plan.
    pub loops: Vec<SlotLoop>,
    /// The steps that every point needs.
    always: Vec<u32>,
    /// The same by step, with those that never run; empty if no other step is ever needed.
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
        let (slot_count, loops) = (slot_count as usize, Vec::new());
        let mut tape = Self { plan, slot_count, instructions, loops, always, is_always, deadlines };
        if !tape.plan.loops.is_empty() {
            tape.arrange_loops();
        }
        tape
    }

    fn arrange_loops(&mut self) {
        let slotted = |(index, steps): (usize, &Loop)| {
            let operands = steps.operands.iter().map(|&step| self.slot(step) as u32).collect();
            let (slots, [members, test, body]) = (Loop { operands, ..*steps }, Default::default());
            SlotLoop { index, slots, result: 0, members, test, body }
        };
        self.loops = self.plan.loops.iter().enumerate().map(slotted).collect();
        let (nesting, plan) = (self.plan.nesting(self.live()), &self.plan);
        let mut needs = vec![Need::InBranch; plan.steps.len()];
        let raise = |needs: &mut [Need], steps: &[u32], end: u32, need: Need| {
            for &step in steps.iter().filter(|&&step| nesting.around(step) == Some(end)) {
                needs[step as usize] = need.max(needs[step as usize]);
            }
        };
        for step in (0..plan.steps.len()).rev().filter(|&step| self.deadlines[step].is_some()) {
            match plan.steps[step].code {
                PlanOp::Loop(_) | PlanOp::Carried(_) => {
                    self.is_always[step] = true;
                    continue;
                }
                PlanOp::Repeat(index) => {
                    let own = &plan.loops[index as usize];
                    self.loops[index as usize].result = self.instructions[step].result;
                    raise(&mut needs, &[own.condition()], step as u32, Need::Always);
                    raise(&mut needs, own.onward(), step as u32, Need::ToGoOn);
                }
                _ => {}
            }
            let Some(end) = nesting.around(step as u32) else { continue };
            let (around, need) = (&mut self.loops[plan.loop_of(end)], needs[step]);
            around.members.push(step as u32);
            match need {
                Need::InBranch => {}
                Need::ToGoOn => around.body.push(step as u32),
                Need::Always => around.test.push(step as u32),
            }
            raise(&mut needs, plan.eager_and_lazy(step).0, end, need);
        }
    }

    /// Whether some loop lies in a branch or in another loop.
    pub fn has_lazy_loops(&self) -> bool {
        let is_loop = |step: usize| matches!(self.plan.steps[step].code, PlanOp::Repeat(_));
        self.live().any(|step| is_loop(step) && !self.is_always[step])
    }

    /// The slot of a step's value.
    pub fn slot(&self, step: u32) -> usize {
        self.instructions[step as usize].result as usize
    }

    /// The steps that some point may need.
    pub fn live(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.deadlines.len()).filter(|&step| self.deadlines[step].is_some())
    }

    #[inline(always)]
    pub fn run(&self, machine: &mut impl Machine) -> Result<()> {
        let mut walk =
            Walk { reached: self.is_always.clone(), pending: Vec::new(), running: Vec::new() };
        let mut always = self.always.iter().copied();
        while let Some(step) = walk.pending.pop().or_else(|| always.next()) {
            let instruction = &self.instructions[step as usize];
            match instruction.code {
                code if code.is_lazy() && !walk.reached.is_empty() => {
                    let wanted = machine.truth(instruction.operands[0]);
                    let sides = self.plan.operands(step as usize)[1..].iter().zip(wanted);
                    walk.pending.push(step);
                    if self.gather(sides.filter(|side| side.1).map(|side| side.0), &mut walk) {
                        continue;
                    }
                    walk.pending.pop();
                }
                PlanOp::Repeat(index) => {
                    self.resume(step, &self.loops[index as usize], machine, &mut walk)?;
                    continue;
                }
                _ => {}
            }
            machine.execute(step as usize, instruction)?;
        }
        Ok(())
    }

    /// Stacks a loop's next piece of work, on top of the loop itself, or else ends it.
    #[inline]
    fn resume(
        &self,
        step: u32,
        repeated: &SlotLoop,
        machine: &mut impl Machine,
        walk: &mut Walk,
    ) -> Result<()> {
        let steps = &self.plan.loops[repeated.index];
        let forget = |reached: &mut [bool]| {
            repeated.members.iter().for_each(|&member| reached[member as usize] = false);
        };
        walk.pending.push(step);
        let Some(running) = walk.running.last_mut().filter(|running| running.step == step) else {
            machine.enter(repeated);
            walk.running.push(Running { step, wanted: None, is_warm: false });
            forget(&mut walk.reached);
            self.gather([&steps.condition()], walk);
            return Ok(());
        };
        let listed = match running.wanted.take() {
            None => {
                let [goes_on, leaves] = *running.wanted.insert(machine.test(repeated)?);
                if leaves || !goes_on || !std::mem::replace(&mut running.is_warm, true) {
                    let next = steps.onward().iter().filter(|_| goes_on);
                    self.gather(next.chain(steps.leaving().iter().filter(|_| leaves)), walk);
                    return Ok(());
                }
                &repeated.body
            }
            Some(wanted) if machine.advance(repeated, wanted) => {
                forget(&mut walk.reached);
                &repeated.test
            }
            Some(_) => {
                walk.running.pop();
                walk.pending.pop();
                return Ok(());
            }
        };
        for &member in listed {
            if !std::mem::replace(&mut walk.reached[member as usize], true) {
                walk.pending.push(member);
            }
        }
        Ok(())
    }

    /// Stacks the steps that `wanted` still lack, and says whether there are any.
    fn gather<'a>(&self, wanted: impl IntoIterator<Item = &'a u32>, walk: &mut Walk) -> bool {
        let Walk { reached, pending, .. } = walk;
        let mut is_new = |step: &u32| !std::mem::replace(&mut reached[*step as usize], true);
        let start = pending.len();
        pending.extend(wanted.into_iter().copied().filter(&mut is_new));
        let mut next = start;
        while let Some(&step) = pending.get(next) {
            let eager = self.plan.eager_and_lazy(step as usize).0;
            pending.extend(eager.iter().copied().filter(&mut is_new));
            next += 1;
        }
        pending[start..].sort_unstable_by(|a, b| b.cmp(a));
        next > start
    }
}
