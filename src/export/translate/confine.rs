//! Keeps loops from running where they are not needed, if shared work is done ahead of its branches.

use super::operators::UNLESS;
use super::{TermSink, ZERO};
use crate::export::loops::Part;
use crate::export::terms::{Key, TermId};
use crate::graph::Operator;
use crate::lower::{Dataflow, Logic, MaskBuilder, Needs, Schedule, Use, Value};
use crate::passes::translate::Sink;

impl TermSink<'_> {
    /// Adds to the condition of each loop those under which it is needed. No term may follow.
    pub(super) fn confine_loops(&mut self, outputs: &mut [TermId]) {
        // Hoisting has moved the starts of loops into those around them.
        let nesting = &self.terms.nesting(outputs);
        if !nesting.has_loops() || Schedule::is_exact(&self.terms.items(), outputs, nesting) {
            return;
        }
        let program = (self.terms.terms.len(), outputs.iter().copied().map(Value));
        let mut needs = Needs::new(self, program, nesting, |it| nesting.is_end(it.0));
        for id in 0..self.terms.loops.len() {
            let (end, own) = (self.terms.loops[id].end(), self.terms.loops[id].condition());
            let needed = needs.mask(Value(end), self).0;
            // Without its own test, a loop would leave what that reads unused, of which compilers warn.
            let never = (self.known(needed) == Some(0.0)).then(|| self.condition(needed));
            let both = self.connect(Operator::And, [never.unwrap_or(needed), own]);
            let both = self.condition(both);
            self.terms.set_condition(id, both, needed);
        }
        self.terms.sort(outputs);
    }
}

impl Dataflow for TermSink<'_> {
    fn each_use(&self, user: Value, mut visit: impl FnMut(Value, Use)) {
        let item = self.terms.item(user.0);
        match (self.terms.template(user.0).part, item.operands) {
            (Some((_, Part::End)), all) => all.iter().for_each(|&it| visit(Value(it), Use::Always)),
            (Some((_, Part::Turn)), &[condition, body]) => {
                visit(Value(condition), Use::Always);
                visit(Value(body), Use::InTurn(Value(condition)));
            }
            _ => item.each_use(visit),
        }
    }

    fn logic(&self, Value(condition): Value) -> Logic {
        let of = |operator| {
            let mut keys =
                [false, true].into_iter().map(|is_lazy| Key::Operator(operator, is_lazy));
            keys.find_map(|key| self.terms.operands_if(condition, key))
        };
        if let Some(known) = self.known(condition) {
            Logic::Truth(known != 0.0)
        } else if let Some(&[part]) = of(Operator::Not) {
            Logic::Like([Value(part)], false)
        } else if let Some(&[part, ZERO]) = of(Operator::Equal).or(of(Operator::NotEqual)) {
            Logic::Like([Value(part)], of(Operator::Equal).is_none())
        } else if let Some(&[a, b]) = of(Operator::And).or(of(Operator::Or)) {
            Logic::Joined([a, b].map(Value), of(Operator::Or).is_none())
        } else if let Some(&[first, second]) = self.terms.operands_if(condition, UNLESS) {
            Logic::Choice([first, ZERO, second].map(Value))
        } else if let Some(&[test, yes, no]) = of(Operator::If) {
            Logic::Choice([test, yes, no].map(Value))
        } else {
            Logic::Opaque
        }
    }
}

impl MaskBuilder for TermSink<'_> {
    fn truth(&mut self, holds: bool) -> Value {
        Value(self.constant(holds.into()))
    }

    fn mask_where(&mut self, condition: Value, holds: bool) -> Value {
        Value(if holds { condition.0 } else { self.strict(Operator::Not, &[condition.0]) })
    }

    fn join(&mut self, is_both: bool, [a, b]: [Value; 2]) -> Value {
        Value(self.connect(if is_both { Operator::And } else { Operator::Or }, [a.0, b.0]))
    }
}
