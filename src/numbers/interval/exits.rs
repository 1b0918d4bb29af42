//! Tells the points that stop a loop in a turn from those that stay.
//!
//! A `break` is a flag that the next turn tests first. The hull of both kinds of point would give
//! that turn the ranges of those that have left, and a count that no longer rises.

use super::super::loops::Loop;
use super::super::plan::{Plan, PlanOp};
use super::scopes::{REACH, fixed_truth, implied};
use crate::math::Primitive::{Equal, NotEqual};

/// A carried value that ends its loop at once unless it is 0.
pub(in crate::numbers) struct Exit {
    pub position: usize,
    /// The next values where that of the flag is 0, and where it is not.
    pub staying: Vec<u32>,
    pub stopping: Vec<u32>,
    /// The branches that were decided on the way, and so are not always run where they are reached.
    pub bypassed: Vec<u32>,
}

impl Exit {
    pub fn of(plan: &Plan, repeated: &Loop) -> Option<Self> {
        let (mut test, mut bypassed) = (repeated.condition(), Vec::new());
        let flag = loop {
            let step = &plan.steps[test as usize];
            let [a, b, c] = step.operands;
            match step.code {
                PlanOp::Primitive(Equal) if fixed_truth(plan, b) == Some(false) => break a,
                PlanOp::Branch(_)
                    if fixed_truth(plan, c) == Some(false) && bypassed.len() < REACH =>
                {
                    bypassed.push(std::mem::replace(&mut test, a));
                }
                _ => return None,
            }
        };
        let position = repeated.carried().iter().position(|&carried| carried == flag)?;
        let [staying, stopping] = [false, true].map(|stops| {
            let truths = implied(plan, repeated.next()[position], stops);
            let mut case = Case { plan, truths, bypassed: &mut bypassed };
            repeated.next().iter().map(|&next| case.value(next)).collect()
        });
        Some(Self { position, staying, stopping, bypassed })
    }
}

/// The points at which some conditions have these truths.
struct Case<'a> {
    plan: &'a Plan,
    truths: Vec<(u32, bool)>,
    bypassed: &'a mut Vec<u32>,
}

impl Case<'_> {
    /// The step that gives the value of `step` at these points.
    fn value(&mut self, mut step: u32) -> u32 {
        for _ in 0..REACH {
            let branch = &self.plan.steps[step as usize];
            let (PlanOp::Branch(_), [condition, yes, no]) = (branch.code, branch.operands) else {
                break;
            };
            let Some(holds) = self.truth(condition, REACH) else { break };
            self.bypassed.push(std::mem::replace(&mut step, if holds { yes } else { no }));
        }
        step
    }

    /// It nests no deeper than `depth`.
    fn truth(&mut self, step: u32, depth: usize) -> Option<bool> {
        let given = self.truths.iter().find(|truth| truth.0 == step).map(|truth| truth.1);
        given.or(fixed_truth(self.plan, step)).or_else(|| {
            let (depth, own) = (depth.checked_sub(1)?, &self.plan.steps[step as usize]);
            let [a, b, c] = own.operands;
            match own.code {
                PlanOp::Primitive(test @ (Equal | NotEqual)) if !fixed_truth(self.plan, b)? => {
                    Some(self.truth(a, depth)? == (test == NotEqual))
                }
                PlanOp::Branch(_) => {
                    let side = if self.truth(a, depth)? { b } else { c };
                    self.bypassed.push(step);
                    self.truth(side, depth)
                }
                _ => None,
            }
        })
    }
}
