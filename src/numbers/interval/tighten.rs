//! Adds steps that change no value, and tell intervals what they cannot see one step at a time:
//! what a branch's condition says of the values in its sides, and the range of a known form.

use rustc_hash::FxHashMap;

use super::super::literal::Literal;
use super::super::loops::Loop;
use super::super::plan::{Plan, PlanOp, PlanStep};
use super::super::uniform;
use super::forms::{Finder, FormRule, Found};
use super::range::Range;
use super::scopes::{BranchSides, Fact};
use crate::graph::{Graph, NodeId};
use crate::math::Primitive::{Mul, Sub};

/// How many steps of two values are compared, to see that they are written the same.
const MAX_COMPARED: usize = 32;

/// What a step of [`PlanOp::Bound`] knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::numbers) enum Bound {
    /// The second operand, which is not above the first; with `false`, unless one of them is NaN.
    AtMost(bool),
    AtLeast(bool),
    /// The second operand, which lies in the range of the first.
    Within,
    /// Lazy: the second operand, which counts only for the points where the first holds.
    Given,
    /// No value, but the range of this form of the operands.
    Form(u8),
    /// The same for the interpolation of this table.
    Table(u16),
}

/// `plan` with tighter ranges. Without `keeps_values`, a form may stand in for its formula's steps.
pub(super) fn tighten(mut plan: Plan, graph: &Graph, keeps_values: bool) -> Plan {
    find_powers(&mut plan);
    let (finder, mut forms) = (Finder::new(graph), FxHashMap::default());
    let step = |node: NodeId| plan.step_of[node.index()];
    for node in finder.candidates() {
        let found = finder.find(node, |a, b| is_same(&plan, step(a), step(b)));
        forms.extend(found.map(|found| (step(node), found)));
    }
    let branches = |step: &PlanStep| step.code.is_lazy();
    if forms.is_empty() && plan.loops.is_empty() && !plan.steps.iter().any(branches) {
        return plan;
    }
    let mut writer = Tightener {
        steps: Vec::with_capacity(plan.steps.len()),
        moved: Vec::with_capacity(plan.steps.len()),
        literals: plan.literals.clone(),
        loops: plan.loops.clone(),
        narrowed: FxHashMap::default(),
        old: &plan,
        is_uniform: uniform::without_calls(&plan),
        scopes: BranchSides::new(&plan),
    };
    for at in 0..plan.steps.len() {
        let mut value = writer.copy(at);
        if !writer.is_constant(at) {
            value = writer.sign_of_difference(at, value);
            if let Some(found) = forms.get(&(at as u32)) {
                value = writer.form(at, found, value, keeps_values);
            }
        }
        writer.moved.push(value);
    }
    let Tightener { steps, moved, literals, loops, .. } = writer;
    let mut plan = Plan { steps, literals, loops, messages: FxHashMap::default(), ..plan };
    let arguments = plan.sites.iter_mut().flat_map(|site| &mut site.arguments);
    for step in arguments.chain(&mut plan.step_of).chain(&mut plan.outputs) {
        *step = moved[*step as usize];
    }
    plan
}

/// Whether two steps are written the same, and so have the same value.
fn is_same(plan: &Plan, a: u32, b: u32) -> bool {
    let (mut next, mut pending, mut compared) = (Some((a, b)), Vec::new(), 0);
    while let Some((a, b)) = next.take().or_else(|| pending.pop()) {
        if a == b {
            continue;
        }
        let (a, b) = (&plan.steps[a as usize], &plan.steps[b as usize]);
        let is_alike = match (a.code, b.code) {
            (PlanOp::Constant(a), PlanOp::Constant(b)) => {
                let [a, b] = [a, b].map(|at| plan.literals[at as usize]);
                let is_whole = a.decimal.is_none_or(|decimal| !decimal.is_cut);
                a.nearest.to_bits() == b.nearest.to_bits() && a.decimal == b.decimal && is_whole
            }
            // Each call of the host, and each of its results, has a code of its own.
            (own, other) => own == other && a.arity == b.arity,
        };
        compared += 1;
        if !is_alike || compared > MAX_COMPARED {
            return false;
        }
        pending.extend(a.operands.into_iter().zip(b.operands).take(a.arity.into()));
    }
    true
}

/// Makes a square of `a*a`, and a cube of `a*a*a`. They have the same bits.
fn find_powers(plan: &mut Plan) {
    for at in 0..plan.steps.len() {
        let PlanStep { code: PlanOp::Primitive(Mul), operands: [a, b, _], .. } = plan.steps[at]
        else {
            continue;
        };
        let squares = |square: u32, base| {
            let square = &plan.steps[square as usize];
            square.code == PlanOp::Square && is_same(plan, square.operands[0], base)
        };
        let (code, base) = match () {
            () if is_same(plan, a, b) => (PlanOp::Square, a),
            () if squares(a, b) => (PlanOp::Power(3), b),
            () if squares(b, a) => (PlanOp::Power(3), a),
            () => continue,
        };
        plan.steps[at] = PlanStep { code, operands: [base; 3], arity: 1, ..plan.steps[at] };
    }
}

struct Tightener<'a> {
    old: &'a Plan,
    is_uniform: Vec<bool>,
    scopes: BranchSides,
    steps: Vec<PlanStep>,
    literals: Vec<Literal>,
    loops: Vec<Loop>,
    /// The new step for each old one so far.
    moved: Vec<u32>,
    /// By a fact's index and a new step, that step under the fact.
    narrowed: FxHashMap<(u32, u32), u32>,
}

impl Tightener<'_> {
    /// Whether an old step has one value in all the boxes of a call, so that nothing can narrow it.
    fn is_constant(&self, at: usize) -> bool {
        self.is_uniform[at] || self.old.steps[at].enclosed.is_some()
    }

    fn push(&mut self, step: PlanStep) -> u32 {
        self.steps.push(step);
        self.steps.len() as u32 - 1
    }

    /// A new step, for the old one that is being written.
    fn add(&mut self, code: PlanOp, given: &[u32]) -> u32 {
        self.push(PlanStep::new(code, given, self.old.steps[self.moved.len()].node))
    }

    /// `value`, which is a number on one side of `limit` or NaN.
    fn limit(&mut self, bound: fn(bool) -> Bound, limit: f64, value: u32) -> u32 {
        self.literals.push(Literal::exact(limit));
        let constant = self.add(PlanOp::Constant(self.literals.len() as u32 - 1), &[]);
        let step = &mut self.steps[constant as usize];
        (step.folded, step.enclosed) = (Some(limit), Some(Range::point(limit)));
        self.add(PlanOp::Bound(bound(false)), &[constant, value])
    }

    /// The facts of a scope whose operands are written by now.
    fn facts(&self, scope: u32) -> Vec<(u32, Fact)> {
        let is_written = |fact: &Fact| (fact.small.max(fact.large) as usize) < self.moved.len();
        self.scopes.facts(scope).filter(|entry| is_written(&entry.1)).collect()
    }

    /// The new step for an old one where it is used in `scope`.
    fn in_scope(&mut self, old: u32, scope: u32) -> u32 {
        let mut value = self.moved[old as usize];
        if self.is_constant(old as usize) {
            return value;
        }
        for (index, Fact { small, large, is_sure, .. }) in self.facts(scope) {
            let (bound, limit) = match [small, large].map(|it| is_same(self.old, old, it)) {
                [true, _] => (Bound::AtMost(is_sure), large),
                [_, true] => (Bound::AtLeast(is_sure), small),
                _ => continue,
            };
            let key = (index, value);
            value = match self.narrowed.get(&key) {
                Some(&known) => known,
                None => self.add(PlanOp::Bound(bound), &[self.moved[limit as usize], value]),
            };
            self.narrowed.insert(key, value);
        }
        value
    }

    fn copy(&mut self, at: usize) -> u32 {
        let (old, mut step) = (self.old, self.old.steps[at]);
        if let PlanOp::Repeat(index) = step.code {
            let operands = old.operands(at).iter().enumerate().map(|(place, &operand)| {
                self.in_scope(operand, self.scopes.of_operand(old, at, place))
            });
            self.loops[index as usize].operands = operands.collect();
        }
        let arity = usize::from(step.arity);
        for place in 0..3 {
            step.operands[place] = match place < arity {
                true => self.in_scope(step.operands[place], self.scopes.of_operand(old, at, place)),
                false => step.operands[arity.saturating_sub(1)],
            };
        }
        self.push(step)
    }

    /// Where `a <= b`, `b - a` is not negative.
    fn sign_of_difference(&mut self, at: usize, mut value: u32) -> u32 {
        let PlanStep { code: PlanOp::Primitive(Sub), operands: [a, b, _], .. } = self.old.steps[at]
        else {
            return value;
        };
        for (_, Fact { small, large, .. }) in self.facts(self.scopes.of_step(at)) {
            if is_same(self.old, a, large) && is_same(self.old, b, small) {
                value = self.limit(Bound::AtLeast, 0.0, value);
            } else if is_same(self.old, a, small) && is_same(self.old, b, large) {
                value = self.limit(Bound::AtMost, 0.0, value);
            }
        }
        value
    }

    fn form(&mut self, at: usize, found: &Found, value: u32, keeps_values: bool) -> u32 {
        let bound = match (found.rule, &found.table) {
            (FormRule::Between(lo, hi), _) => {
                let value = self.limit(Bound::AtLeast, lo, value);
                return self.limit(Bound::AtMost, hi, value);
            }
            (_, Some(node)) => match self.old.steps[self.old.step_of[node.index()] as usize].code {
                PlanOp::Lookup(table) if let Ok(table) = table.try_into() => Bound::Table(table),
                _ => return value,
            },
            _ => Bound::Form(found.index),
        };
        let (scope, step_of) = (self.scopes.of_step(at), &self.old.step_of);
        let mut arguments: Vec<u32> =
            found.arguments.iter().map(|it| step_of[it.index()]).collect();
        // An argument that is written twice may have been found in a side that narrows it.
        let is_fixed = |step: u32| self.old.steps[step as usize].enclosed.is_some();
        if !arguments.iter().all(|&step| is_fixed(step) || self.scopes.serves(step, scope)) {
            return value;
        }
        arguments.iter_mut().for_each(|step| *step = self.in_scope(*step, scope));
        let range = self.add(PlanOp::Bound(bound), &arguments);
        match found.rule {
            FormRule::Instead(_) if !keeps_values => range,
            _ => self.add(PlanOp::Bound(Bound::Within), &[range, value]),
        }
    }
}
