//! Which steps depend on no input, and so are computed in double in float too.

use super::plan::{Plan, PlanOp};

/// Those that rest on no call of the host.
pub(super) fn without_calls(plan: &Plan) -> Vec<bool> {
    given_calls(plan, |_| false)
}

pub(super) fn steps(plan: &Plan) -> Vec<bool> {
    let uniform = given_calls(plan, |_| true);
    if plan.sites.is_empty() {
        return uniform;
    }
    // A call stays with the points if a condition on them decides whether it runs.
    let mut is_always = vec![false; uniform.len()];
    plan.outputs.iter().for_each(|&output| is_always[output as usize] = true);
    for (index, step) in plan.steps.iter().enumerate().rev() {
        let (eager, _) = plan.eager_and_lazy(index);
        let is_fixed = step.arity > 0 && uniform[step.operands[0] as usize];
        let needed = if is_fixed { plan.operands(index) } else { eager };
        if is_always[index] {
            needed.iter().for_each(|&operand| is_always[operand as usize] = true);
        }
    }
    given_calls(plan, |index| is_always[index])
}

fn given_calls(plan: &Plan, may_be_hoisted: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut uniform: Vec<bool> = Vec::with_capacity(plan.steps.len());
    for (index, step) in plan.steps.iter().enumerate() {
        let [first, second, third] = step.operands.map(|operand| operand as usize);
        let all = plan.operands(index).iter().all(|&operand| uniform[operand as usize]);
        let decided = || plan.steps[first].folded.map(|condition| condition != 0.0);
        uniform.push(match step.code {
            _ if step.folded.is_some() => true,
            PlanOp::Input(_) | PlanOp::Loop(_) | PlanOp::Length(..) | PlanOp::Entry(_) => false,
            PlanOp::Host(site) => {
                all && plan.sites[site as usize].function.pure && may_be_hoisted(index)
            }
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
