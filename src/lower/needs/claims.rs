//! Statements about the conditions of a program, each with the Boolean function that it is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::diagrams::{Diagrams, Function};
use super::{Dataflow, Logic};
use crate::lower::dag::Value;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Claim(u32);

impl Claim {
    pub const NEVER: Self = Self(0);
    pub const ALWAYS: Self = Self(1);
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Truth(bool),
    /// With `parts`, the same claim about what the condition is made of.
    Holds {
        condition: Value,
        holds: bool,
        parts: Option<Claim>,
    },
    /// The loop with this `end` takes a turn, since its condition holds, as `test` says too.
    Turn {
        end: Value,
        condition: Value,
        test: Claim,
    },
    /// It holds at some time in a loop.
    Sometime(Claim),
    /// Both or else either. The second is asked only if the first leaves that open.
    Joined {
        is_both: bool,
        pair: [Claim; 2],
    },
}

#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub form: Form,
    /// The last anchor of its conditions.
    pub anchor: Option<Value>,
    /// The same without those that it asks within a loop, from outside.
    pub outer_anchor: Option<Value>,
    /// Whether one of its conditions does, from point to point.
    pub varies: bool,
    /// Whether it plainly implies the turn of its loop.
    pub is_in_turn: bool,
    /// Whether all its conditions may be asked where the program would not.
    pub is_harmless: bool,
    function: Function,
    /// How many conditions it asks, with repetitions.
    size: u32,
}

impl Facts {
    fn of(form: Form, function: Function, anchor: Option<Value>, varies: bool) -> Self {
        Self {
            form,
            anchor,
            outer_anchor: anchor,
            varies,
            is_in_turn: false,
            is_harmless: true,
            function,
            size: 1,
        }
    }
}

pub(super) struct Claims {
    facts: Vec<Facts>,
    diagrams: Diagrams,
    /// For each condition, that it does not hold and that it does.
    of_conditions: FxHashMap<Value, [Claim; 2]>,
    equalities: FxHashMap<[Value; 2], [Function; 2]>,
    /// The best so far for each function, by the loop that it is asked in.
    best: FxHashMap<(Option<u32>, Function), Claim>,
}

impl Claims {
    pub fn new() -> Self {
        let facts = [(false, Function::FALSE), (true, Function::TRUE)]
            .map(|(truth, function)| Facts::of(Form::Truth(truth), function, None, false));
        let (of_conditions, equalities, best) = Default::default();
        Self { facts: facts.into(), diagrams: Diagrams::new(), of_conditions, equalities, best }
    }

    pub fn facts(&self, claim: Claim) -> Facts {
        self.facts[claim.0 as usize]
    }

    /// Each condition of these claims, with the first of the anchors whose claim has it.
    pub fn first_askers(
        &self,
        anchors: impl Iterator<Item = (Value, Claim)>,
    ) -> Vec<(Value, Value)> {
        let (mut last, mut conditions) = (None, Vec::new());
        let mut pending: BinaryHeap<_> =
            anchors.map(|(anchor, claim)| (claim, Reverse(anchor))).collect();
        // A claim is made after its parts.
        while let Some((claim, Reverse(anchor))) = pending.pop() {
            if last.replace(claim) == Some(claim) {
                continue;
            }
            let (condition, parts) = match self.facts(claim).form {
                Form::Truth(_) => continue,
                Form::Holds { condition, parts, .. } => (Some(condition), [parts, None]),
                Form::Turn { condition, test, .. } => (Some(condition), [Some(test), None]),
                Form::Sometime(inner) => (None, [Some(inner), None]),
                Form::Joined { pair, .. } => (None, pair.map(Some)),
            };
            conditions.extend(condition.map(|it| (it, anchor)));
            pending.extend(parts.into_iter().flatten().map(|part| (part, Reverse(anchor))));
        }
        conditions
    }

    fn push(&mut self, facts: Facts) -> Claim {
        self.facts.push(facts);
        Claim(self.facts.len() as u32 - 1)
    }

    pub fn join(&mut self, is_both: bool, pair: [Claim; 2]) -> Claim {
        let [a, b] = pair.map(|claim| self.facts(claim));
        match self.diagrams.join(is_both, [a.function, b.function]) {
            Function::FALSE => Claim::NEVER,
            Function::TRUE => Claim::ALWAYS,
            function if function == a.function => pair[0],
            // The second of both cannot stand alone if the first guards it.
            function if function == b.function && (!is_both || pair[0] == Claim::ALWAYS) => pair[1],
            function => self.push(Facts {
                form: Form::Joined { is_both, pair },
                anchor: a.anchor.max(b.anchor),
                // In a loop's test, a turn is not yet known.
                outer_anchor: match is_both || a.is_in_turn == b.is_in_turn {
                    true => a.outer_anchor.max(b.outer_anchor),
                    false => a.anchor.max(b.anchor),
                },
                varies: a.varies || b.varies,
                is_in_turn: match is_both {
                    true => a.is_in_turn || b.is_in_turn,
                    false => a.is_in_turn && b.is_in_turn,
                },
                is_harmless: a.is_harmless && b.is_harmless,
                function,
                size: a.size.saturating_add(b.size),
            }),
        }
    }

    pub fn turn(&mut self, end: Value, condition: Value, test: Claim) -> Claim {
        let form = Form::Turn { end, condition, test };
        self.push(Facts { form, is_in_turn: true, size: 0, outer_anchor: None, ..self.facts(test) })
    }

    pub fn sometime(&mut self, claim: Claim) -> Claim {
        if claim == Claim::ALWAYS || claim == Claim::NEVER {
            return claim;
        }
        let (form, function) = (Form::Sometime(claim), self.diagrams.new_variable()[1]);
        self.push(Facts {
            form,
            function,
            is_in_turn: false,
            outer_anchor: None,
            ..self.facts(claim)
        })
    }

    /// Of the equal claims that have come here from the loop `around`, the one that is known soonest,
    /// and then the shortest.
    pub fn best(&mut self, around: Option<u32>, claim: Claim) -> Claim {
        let rank = |claim: Claim| {
            let Facts { anchor, size, .. } = self.facts[claim.0 as usize];
            (anchor, size)
        };
        let key = (around, self.facts[claim.0 as usize].function);
        let best = self.best.entry(key).or_insert(claim);
        if rank(claim) < rank(*best) {
            *best = claim;
        }
        *best
    }

    /// That `condition` has the truth value `holds`.
    pub fn holds(
        &mut self,
        (flow, anchors): (&impl Dataflow, &[Option<Value>]),
        condition: Value,
        holds: bool,
    ) -> Claim {
        let mut pending = vec![condition];
        while let Some(&condition) = pending.last() {
            let (logic, count) = (flow.logic(condition), pending.len());
            let is_new = |it: &Value| !self.of_conditions.contains_key(it);
            pending.extend(logic.parts().iter().rev().copied().filter(is_new));
            if pending.len() == count && pending.pop().is_some_and(|it| is_new(&it)) {
                let claims = self.of_condition(flow, condition, logic, anchors[condition.index()]);
                self.of_conditions.insert(condition, claims);
            }
        }
        self.of_conditions[&condition][usize::from(holds)]
    }

    /// Those of its parts have been made.
    fn of_condition(
        &mut self,
        flow: &impl Dataflow,
        condition: Value,
        logic: Logic,
        anchor: Option<Value>,
    ) -> [Claim; 2] {
        let is_harmless = match logic.parts() {
            [] => flow.is_harmless(condition),
            parts => parts
                .iter()
                .flat_map(|it| self.of_conditions[it])
                .all(|it| self.facts(it).is_harmless),
        };
        let parts = [false, true].map(|holds| self.by_parts(logic, holds));
        let functions = match (logic, parts) {
            (_, [Some(no), Some(yes)]) => [no, yes].map(|it| self.facts(it).function),
            (Logic::Equality(pair, is_equal), _) => {
                let [no, yes] =
                    *self.equalities.entry(pair).or_insert_with(|| self.diagrams.new_variable());
                if is_equal { [no, yes] } else { [yes, no] }
            }
            _ => self.diagrams.new_variable(),
        };
        [false, true].map(|holds| match functions[usize::from(holds)] {
            Function::FALSE => Claim::NEVER,
            Function::TRUE => Claim::ALWAYS,
            function => {
                let form = Form::Holds { condition, holds, parts: parts[usize::from(holds)] };
                self.push(Facts {
                    is_harmless,
                    ..Facts::of(form, function, anchor, flow.varies(condition))
                })
            }
        })
    }

    fn by_parts(&mut self, logic: Logic, holds: bool) -> Option<Claim> {
        let of = |part, holds| self.of_conditions[&part][usize::from(holds)];
        Some(match logic {
            Logic::Opaque | Logic::Equality(..) => return None,
            Logic::Truth(truth) => Claim(u32::from(truth == holds)),
            Logic::Like([part], is_same) => of(part, holds == is_same),
            Logic::Joined(pair, is_both) => {
                self.join(holds == is_both, pair.map(|it| of(it, holds)))
            }
            Logic::Choice([test, yes, no]) => {
                let sides =
                    [(true, yes), (false, no)].map(|(is, it)| [of(test, is), of(it, holds)]);
                let sides = sides.map(|side| self.join(true, side));
                self.join(false, sides)
            }
        })
    }
}
