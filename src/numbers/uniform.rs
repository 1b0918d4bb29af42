//! Which steps depend on no input, and so are computed in double in float too.

use super::plan::{Plan, PlanOp};
use super::tape::SlotTape;

/// Those that rest on no call of the host and no loop.
pub(super) fn without_calls(plan: &Plan) -> Vec<bool> {
    propagate(plan, |_| false)
}

/// All of them, with the pure calls and the whole loops that the engines hoist.
pub(super) fn steps(tape: &SlotTape) -> Vec<bool> {
    let plan = &tape.plan;
    let nesting = plan.nesting(tape.live());
    // A loop is in double as a whole, with those within it, and only if it calls no host function.
    let with_loops = |may_call: &dyn Fn(usize) -> bool| {
        let is_call = |step: usize| matches!(plan.steps[step].code, PlanOp::Host(_));
        let may_call = |step: usize| may_call(step) && nesting.depth(step as u32) == 0;
        let mut uniform = propagate(plan, |step| !is_call(step) || may_call(step));
        if !nesting.has_loops() {
            return uniform;
        }
        for step in (0..uniform.len()).rev() {
            uniform[step] &= nesting.around(step as u32).is_none_or(|end| uniform[end as usize]);
        }
        propagate(plan, |step| uniform[step])
    };
    let uniform = with_loops(&|_| true);
    if plan.sites.is_empty() {
        return uniform;
    }
    // A call stays with the points if a condition on them decides whether it runs.
    let mut is_always = vec![false; uniform.len()];
    plan.outputs.iter().for_each(|&output| is_always[output as usize] = true);
    for (index, step) in plan.steps.iter().enumerate().rev() {
        let (eager, _) = plan.eager_and_lazy(index);
        let needed = match step.code {
            PlanOp::Repeat(_) if !uniform[index] => &plan.operands(index)[..=eager.len()],
            PlanOp::Branch(_) | PlanOp::Require if !uniform[step.operands[0] as usize] => eager,
            _ => plan.operands(index),
        };
        if is_always[index] {
            needed.iter().for_each(|&operand| is_always[operand as usize] = true);
        }
    }
    with_loops(&|index| is_always[index])
}

/// One pass from the operands on. `may_be_hoisted` speaks for the calls, and for the beginnings of
/// the loops.
fn propagate(plan: &Plan, may_be_hoisted: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut uniform: Vec<bool> = Vec::with_capacity(plan.steps.len());
    for (index, step) in plan.steps.iter().enumerate() {
        let [first, second, third] = step.operands.map(|operand| operand as usize);
        let all = plan.operands(index).iter().all(|&operand| uniform[operand as usize]);
        let decided = || plan.steps[first].folded.map(|condition| condition != 0.0);
        uniform.push(match step.code {
            _ if step.folded.is_some() => true,
            PlanOp::Input(_) | PlanOp::Length(..) | PlanOp::Entry(_) => false,
            PlanOp::Host(site) => {
                all && plan.sites[site as usize].function.pure && may_be_hoisted(index)
            }
            PlanOp::Loop(_) => may_be_hoisted(index),
            PlanOp::After => uniform[second],
            PlanOp::Branch(_) if second == third => uniform[second],
            PlanOp::Branch(_) | PlanOp::Require if let Some(holds) = decided() => {
                uniform[if holds { second } else { third }]
            }
            _ => all,
        });
    }
    uniform
}
