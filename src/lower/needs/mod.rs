//! Where each loop or call of the host is needed, as a mask that can be computed before it.
//!
//! A node is needed where one of its users is, and takes the branch to it. That gives a *claim* for
//! each node, which asks the program's own conditions in the program's own order. Equal claims are
//! recognised, so the many uses of a statement's results come down to where the statement is
//! reached. A condition that is not known in time is asked in its parts, or taken to hold.

mod claims;
mod diagrams;

use std::collections::BTreeMap;
use std::iter::successors;

use rustc_hash::FxHashMap;

use super::dag::Value;
use super::loops::Changes;
use crate::graph::Nesting;
use claims::{Claim, Claims, Form};

/// Work that can grow faster than the program gets this many steps for each node, and this many more.
const STEPS_PER_NODE: usize = 8;
const SPARE_STEPS: usize = 1 << 20;

/// Nodes with lazy choices and loops, in an order with operands first.
pub(crate) trait Dataflow {
    /// The uses of a loop's end lie in that loop.
    fn each_use(&self, user: Value, visit: impl FnMut(Value, Use));

    fn logic(&self, condition: Value) -> Logic;

    /// Whether it may be asked where the program would not. One with parts is judged by those.
    fn is_harmless(&self, _condition: Value) -> bool {
        true
    }

    /// Only [`Needs::varies`] asks.
    fn varies(&self, _condition: Value) -> bool {
        true
    }
}

/// When a node needs an operand.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    Always,
    /// If this condition has this truth value.
    Where(Value, bool),
    /// If its loop, which has this condition, takes a turn.
    InTurn(Value),
}

/// How the truth of a node follows from that of others. A number is true if it is not 0.
#[derive(Clone, Copy)]
pub(crate) enum Logic {
    Opaque,
    Truth(bool),
    /// Whether these are equal, or else whether they differ.
    Equality([Value; 2], bool),
    /// The same, or else the opposite.
    Like([Value; 1], bool),
    /// Both, or else either.
    Joined([Value; 2], bool),
    Choice([Value; 3]),
}

impl Logic {
    fn parts(&self) -> &[Value] {
        match self {
            Self::Opaque | Self::Truth(_) | Self::Equality(..) => &[],
            Self::Like(parts, _) => parts,
            Self::Joined(parts, _) => parts,
            Self::Choice(parts) => parts,
        }
    }
}

/// Adds masks to a program.
pub(crate) trait MaskBuilder {
    fn truth(&mut self, holds: bool) -> Value;

    fn mask_where(&mut self, condition: Value, holds: bool) -> Value;

    /// Both or else either, lazily.
    fn join(&mut self, is_both: bool, masks: [Value; 2]) -> Value;

    /// Whether the loop with this `end` takes a first turn, if that can be asked ahead of it.
    fn at_first_turn(&mut self, _end: Value) -> Option<Value> {
        None
    }
}

/// All that a mask depends on, beside its claim.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    depth: u32,
    changes: Changes,
    is_in_turn: bool,
    /// The anchor that the mask is for. It is left out for a claim that is known before it.
    before: Option<Value>,
}

/// It holds wherever its claim does.
#[derive(Clone, Copy)]
struct Mask {
    value: Value,
    /// Whether it holds nowhere else.
    is_exact: bool,
}

pub(crate) struct Needs<'a> {
    nesting: &'a Nesting,
    /// For each node, the last that it depends on of the *anchors*, which keep their order.
    anchors: Vec<Option<Value>>,
    /// The mask of a loop changes no more often than that loop. It is empty if that does not matter.
    changes: &'a [Changes],
    claims: Claims,
    /// Where each node that has an anchor is needed, given that the loop around it runs.
    of_nodes: Vec<Claim>,
    masks: FxHashMap<(Claim, Place), Mask>,
    steps_left: usize,
}

impl<'a> Needs<'a> {
    pub fn new(
        flow: &impl Dataflow,
        (count, roots): (usize, impl Iterator<Item = Value>),
        nesting: &'a Nesting,
        is_anchor: impl Fn(Value) -> bool,
    ) -> Self {
        let mut anchors: Vec<Option<Value>> = Vec::with_capacity(count);
        for value in (0..count as u32).map(Value) {
            let mut last = is_anchor(value).then_some(value);
            flow.each_use(value, |operand, _| last = last.max(anchors[operand.index()]));
            anchors.push(last);
        }
        let mut needs = Self {
            nesting,
            anchors,
            changes: &[],
            claims: Claims::new(),
            of_nodes: vec![Claim::NEVER; count],
            masks: FxHashMap::default(),
            steps_left: STEPS_PER_NODE * count + SPARE_STEPS,
        };
        roots.for_each(|root| needs.of_nodes[root.index()] = Claim::ALWAYS);
        needs.spread(flow);
        needs
    }

    pub(super) fn respecting(self, changes: &'a [Changes]) -> Self {
        Self { changes, ..self }
    }

    fn anchor(&self, value: Value) -> Option<Value> {
        self.anchors[value.index()]
    }

    /// Moves the conditions of each mask ahead of its anchor, if they were written after it.
    pub fn sort(&self, flow: &impl Dataflow, order: &mut [Value]) {
        // A node's own place is odd, and the even one before it is for those that are moved there.
        let mut places = Vec::from_iter((0..self.anchors.len() as u32).map(|at| 2 * at + 1));
        let anchors = order.iter().filter(|&&it| self.anchor(it) == Some(it));
        let claims = anchors.flat_map(|&anchor| {
            self.with_tested_loops(anchor).map(move |it| (anchor, self.of_nodes[it.index()]))
        });
        for (condition, asker) in
            self.claims.first_askers(claims.filter(|it| it.1 != Claim::ALWAYS))
        {
            let earliest = self.anchor(condition).map_or(0, |it| it.0 + 1);
            let place = &mut places[condition.index()];
            *place = (2 * asker.0.max(earliest)).min(*place);
        }
        for &user in order.iter().rev() {
            let place = places[user.index()];
            flow.each_use(user, |operand, _| {
                places[operand.index()] = places[operand.index()].min(place)
            });
        }
        order.sort_by_key(|it| places[it.index()]);
    }

    /// Whether some points may need the node, and others not.
    pub fn varies(&self, value: Value) -> bool {
        self.claims.facts(self.of_nodes[value.index()]).varies
    }

    /// From users to their operands.
    fn spread(&mut self, flow: &impl Dataflow) {
        let mut in_loops = InLoops::new();
        for value in (0..self.anchors.len() as u32).rev().map(Value) {
            let mut around = self.nesting.around(value.0);
            while let Some(entry) = in_loops.last_entry().filter(|it| it.key().0 == value) {
                let ((_, _, end), within) = entry.remove_entry();
                let (mut outer, mut claim) = (around, Claim::ALWAYS);
                if self.take_step() {
                    let pair = [self.of_nodes[end as usize], self.claims.sometime(within)];
                    (outer, claim) = (self.nesting.around(end), self.claims.join(true, pair));
                }
                self.add_use(&mut in_loops, value, outer, claim);
            }
            if self.of_nodes[value.index()] == Claim::NEVER {
                continue;
            }
            let mut claim = self.claims.best(around, self.of_nodes[value.index()]);
            self.of_nodes[value.index()] = claim;
            if self.nesting.is_end(value.0) {
                (around, claim) = (Some(value.0), Claim::ALWAYS);
            }
            flow.each_use(value, |operand, usage| {
                if self.anchor(operand).is_none() {
                    return;
                }
                let program = (flow, &self.anchors[..]);
                let own = match usage {
                    Use::Always => Claim::ALWAYS,
                    Use::Where(condition, holds) => self.claims.holds(program, condition, holds),
                    Use::InTurn(condition) => {
                        let end = Value(around.expect("a turn lies in its loop"));
                        let test = self.claims.holds(program, condition, true);
                        self.claims.turn(end, condition, test)
                    }
                };
                let claim = self.claims.join(true, [claim, own]);
                self.add_use(&mut in_loops, operand, around, claim);
            });
        }
    }

    /// Notes that the loop `around`, or else the program, needs `value` where `claim` holds.
    fn add_use(&mut self, in_loops: &mut InLoops, value: Value, around: Option<u32>, claim: Claim) {
        let all = match around {
            Some(end) if around != self.nesting.around(value.0) => {
                in_loops.entry((value, self.nesting.depth(end), end)).or_insert(Claim::NEVER)
            }
            _ => &mut self.of_nodes[value.index()],
        };
        let claim = self.claims.best(around, claim);
        let either = self.claims.join(false, [*all, claim]);
        *all = self.claims.best(around, either);
    }

    fn take_step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    fn changes(&self, value: Value) -> Changes {
        self.changes.get(value.index()).copied().unwrap_or(Changes::Points)
    }

    /// The anchor, and each loop whose test has it. A test is computed even where its loop is not needed.
    fn with_tested_loops(&self, anchor: Value) -> impl Iterator<Item = Value> {
        successors(Some(anchor), |inner| {
            let is_in_turn = self.claims.facts(self.of_nodes[inner.index()]).is_in_turn;
            self.nesting.around(inner.0).filter(|_| !is_in_turn).map(Value)
        })
    }

    /// A mask that holds wherever the `anchor` is needed. It rests only on earlier anchors.
    pub fn mask(&mut self, anchor: Value, builder: &mut impl MaskBuilder) -> Value {
        let mut all = builder.truth(true);
        for node in Vec::from_iter(self.with_tested_loops(anchor)).into_iter().rev() {
            let own = self.mask_before(anchor, node, builder);
            all = builder.join(true, [all, own]);
        }
        all
    }

    fn mask_before(&mut self, anchor: Value, node: Value, builder: &mut impl MaskBuilder) -> Value {
        let whole = self.of_nodes[node.index()];
        let is_loop = self.nesting.is_end(anchor.0);
        let place = Place {
            depth: self.nesting.depth(node.0),
            changes: if is_loop { self.changes(anchor) } else { Changes::Points },
            is_in_turn: self.claims.facts(whole).is_in_turn,
            before: Some(anchor),
        };
        let mut pending = vec![whole];
        while let Some(claim) = pending.pop() {
            if !self.masks.contains_key(&self.key(claim, place)) {
                match self.ask(claim, place, builder) {
                    Ok(mask) => drop(self.masks.insert(self.key(claim, place), mask)),
                    Err(part) => pending.extend([claim, part]),
                }
            }
        }
        self.masks[&self.key(whole, place)].value
    }

    /// The same, unless it leaves out a condition other than those of loops that it lies outside.
    pub fn exact_mask(&mut self, anchor: Value, builder: &mut impl MaskBuilder) -> Option<Value> {
        let is_known =
            |it: Value| self.claims.facts(self.of_nodes[it.index()]).outer_anchor < Some(anchor);
        let is_exact = self.with_tested_loops(anchor).all(is_known);
        let mask = is_exact.then(|| self.mask(anchor, builder));
        mask.filter(|_| self.steps_left > 0)
    }

    fn key(&self, claim: Claim, place: Place) -> (Claim, Place) {
        let before = place.before.filter(|&it| Some(it) <= self.claims.facts(claim).anchor);
        (claim, Place { before, ..place })
    }

    /// A mask that holds wherever `claim` may, or else a part of it whose mask must come first.
    fn ask(
        &mut self,
        claim: Claim,
        place: Place,
        builder: &mut impl MaskBuilder,
    ) -> Result<Mask, Claim> {
        let exact = |value| Mask { value, is_exact: true };
        let anywhere = Mask { value: builder.truth(true), is_exact: false };
        if self.key(claim, place).1.before.is_some() && !self.take_step() {
            return Ok(anywhere);
        }
        let of = |part| self.masks.get(&self.key(part, place)).copied().ok_or(part);
        let is_known = |it| self.anchor(it) < place.before && self.changes(it) <= place.changes;
        let depth = |value: Value| self.nesting.depth(value.0);
        Ok(match self.claims.facts(claim).form {
            Form::Truth(holds) => exact(builder.truth(holds)),
            Form::Holds { condition, holds, .. }
                if is_known(condition) && depth(condition) <= place.depth =>
            {
                exact(builder.mask_where(condition, holds))
            }
            Form::Turn { end, condition, .. }
                if depth(end) == place.depth && is_known(condition) =>
            {
                builder.at_first_turn(end).map_or(anywhere, exact)
            }
            Form::Turn { end, test, .. } if depth(end) < place.depth && !place.is_in_turn => {
                of(test)?
            }
            Form::Holds { parts: Some(inner), .. } | Form::Sometime(inner) => of(inner)?,
            Form::Joined { is_both: true, pair: [a, b] }
                if !of(a)?.is_exact && !self.claims.facts(b).is_harmless =>
            {
                of(a)?
            }
            Form::Joined { is_both, pair: [a, b] } => {
                let (a, b) = (of(a)?, of(b)?);
                let value = builder.join(is_both, [a.value, b.value]);
                Mask { value, is_exact: a.is_exact && b.is_exact }
            }
            Form::Holds { .. } | Form::Turn { .. } => anywhere,
        })
    }
}

/// Where a loop needs a node from outside it: by that node, the loop's depth, and its end.
type InLoops = BTreeMap<(Value, u32, u32), Claim>;
