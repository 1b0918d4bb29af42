//! The comparisons that hold wherever a step's value is needed.

use super::super::plan::{Plan, PlanOp};
use crate::math::Primitive::{Equal, Less, LessEqual, NotEqual};

/// How many scopes, facts or parts of a condition are looked at, which keeps the work linear.
pub(super) const REACH: usize = 8;
const EVERYWHERE: u32 = 0;
const NOWHERE: u32 = u32::MAX;

/// The step `small` is not above the step `large`.
#[derive(Clone, Copy)]
pub(super) struct Fact {
    pub small: u32,
    pub large: u32,
    /// If not, either may be NaN instead.
    pub is_sure: bool,
    /// The fact before it, in its scope or one around that.
    previous: Option<u32>,
}

/// One side of a branch, or of a loop's condition. It comes after the scopes around it.
struct BranchSide {
    parent: u32,
    last_fact: Option<u32>,
}

pub(super) struct BranchSides {
    scopes: Vec<BranchSide>,
    facts: Vec<Fact>,
    /// By step, the innermost scope that holds all its uses.
    of_step: Vec<u32>,
    /// By step, the scope of its first lazy operand, if it has one. That of the second is the next.
    first_side: Vec<Option<u32>>,
}

impl BranchSides {
    pub fn new(plan: &Plan) -> Self {
        let mut all = Self {
            scopes: vec![BranchSide { parent: EVERYWHERE, last_fact: None }],
            facts: Vec::new(),
            of_step: vec![NOWHERE; plan.steps.len()],
            first_side: vec![None; plan.steps.len()],
        };
        plan.outputs.iter().for_each(|&output| all.of_step[output as usize] = EVERYWHERE);
        for (at, step) in plan.steps.iter().enumerate().rev() {
            let parent = all.of_step[at];
            if parent == NOWHERE {
                continue;
            }
            let condition = match step.code {
                code if code.is_lazy() => Some(step.operands[0]),
                PlanOp::Repeat(index) => Some(plan.loops[index as usize].condition()),
                _ => None,
            };
            if let Some(condition) = condition {
                all.first_side[at] = Some(all.scopes.len() as u32);
                for holds in [true, false] {
                    all.open(plan, parent, condition, holds);
                }
            }
            for (place, &operand) in plan.operands(at).iter().enumerate() {
                let operand = operand as usize;
                all.of_step[operand] =
                    all.around(all.of_step[operand], all.of_operand(plan, at, place));
            }
        }
        all
    }

    pub fn of_step(&self, step: usize) -> u32 {
        self.of_step[step]
    }

    /// Where a step uses its operand at `place`.
    pub fn of_operand(&self, plan: &Plan, step: usize, place: usize) -> u32 {
        let side = match plan.steps[step].code {
            PlanOp::Repeat(index) => plan.loops[index as usize].side_of(place),
            _ => (place > 0).then_some(place == 1),
        };
        match self.first_side[step].zip(side) {
            Some((first, holds)) => first + u32::from(!holds),
            _ => self.of_step[step],
        }
    }

    /// The innermost facts of a scope, each with its index.
    pub fn facts(&self, scope: u32) -> impl Iterator<Item = (u32, Fact)> {
        let last = self.scopes.get(scope as usize).and_then(|scope| scope.last_fact);
        let indices = std::iter::successors(last, |&at| self.facts[at as usize].previous);
        indices.take(REACH).map(|at| (at, self.facts[at as usize]))
    }

    /// Whether a step is surely needed all over `scope`, or in more than that.
    pub fn serves(&self, step: u32, scope: u32) -> bool {
        let own = self.of_step[step as usize];
        scope != NOWHERE && self.around(own, scope) == own
    }

    /// A scope that holds both.
    fn around(&self, mut a: u32, mut b: u32) -> u32 {
        for _ in 0..2 * REACH {
            if a == NOWHERE || a == b {
                return b;
            }
            let inner = if a > b { &mut a } else { &mut b };
            *inner = self.scopes[*inner as usize].parent;
        }
        EVERYWHERE
    }

    /// Adds the scope in which `condition` has this truth.
    fn open(&mut self, plan: &Plan, parent: u32, condition: u32, holds: bool) {
        let mut last_fact = self.scopes[parent as usize].last_fact;
        for (step, holds) in implied(plan, condition, holds) {
            let step = &plan.steps[step as usize];
            if let (PlanOp::Primitive(Less | LessEqual), [a, b, _]) = (step.code, step.operands) {
                let [small, large] = if holds { [a, b] } else { [b, a] };
                self.facts.push(Fact { small, large, is_sure: holds, previous: last_fact });
                last_fact = Some(self.facts.len() as u32 - 1);
            }
        }
        self.scopes.push(BranchSide { parent, last_fact });
    }
}

/// The truth of a step that is one number.
pub(super) fn fixed_truth(plan: &Plan, step: u32) -> Option<bool> {
    let range = plan.steps[step as usize].enclosed.filter(|range| range.is_point());
    range.map(|range| range.lo != 0.0)
}

/// `condition` with its truth, and those of its parts that must then have been reached, with theirs.
pub(super) fn implied(plan: &Plan, condition: u32, holds: bool) -> Vec<(u32, bool)> {
    let truth = |step: u32| fixed_truth(plan, step);
    let (mut pending, mut found) = (vec![(condition, holds)], Vec::new());
    while let Some((step, holds)) = pending.pop().filter(|_| found.len() < 2 * REACH) {
        found.push((step, holds));
        let step = &plan.steps[step as usize];
        let [a, b, c] = step.operands;
        // These are what `not`, `and` and `or` have become.
        match step.code {
            PlanOp::Primitive(Equal) if truth(b) == Some(false) => pending.push((a, !holds)),
            PlanOp::Primitive(NotEqual) if truth(b) == Some(false) => pending.push((a, holds)),
            PlanOp::Branch(_) if truth(c) == Some(!holds) => {
                pending.extend([(a, true), (b, holds)])
            }
            PlanOp::Branch(_) if truth(b) == Some(!holds) => {
                pending.extend([(a, false), (c, holds)])
            }
            _ => {}
        }
    }
    found
}
