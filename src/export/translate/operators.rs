//! Numbers and operators as terms, with conditions kept apart from numbers.

use super::{TermSink, ZERO};
use crate::export::terms::{Key, Need, Precedence, Template, TermId, fill, spell};
use crate::graph::Operator;
use crate::math::Primitive;
use crate::passes::translate::Sink;

/// How far [`TermSink::implies`] looks into two conditions.
const MAX_COMPARED_DEPTH: usize = 5;
pub(super) const UNLESS: Key = Key::Function("unless", 2);

impl TermSink<'_> {
    /// Whether one failure plainly entails another. Each use of a loop repeats its failure.
    pub(super) fn implies(&self, a: TermId, b: TermId, depth: usize) -> bool {
        let implies = |a, b| depth < MAX_COMPARED_DEPTH && self.implies(a, b, depth + 1);
        let either = |term| self.terms.operands_if(term, Key::Operator(Operator::Or, false));
        let mut both = [Key::Operator(Operator::And, true), UNLESS].into_iter();
        a == b
            || either(a).is_some_and(|sides| sides.iter().all(|&side| implies(side, b)))
            || both
                .find_map(|key| self.terms.operands_if(a, key))
                .is_some_and(|it| implies(it[1], b))
            || either(b).is_some_and(|sides| sides.iter().any(|&side| implies(a, side)))
    }

    /// A strict operator, of which some operand is not constant.
    pub(super) fn simplified(&mut self, operator: Operator, operands: &[TermId]) -> TermId {
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        // Derivatives hold these two marks, which change no value.
        match (operator, self.known(b).is_some_and(|it| it == 0.0 && it.is_sign_negative())) {
            (Operator::Add, true) => return self.number(a),
            (Operator::NotEqual, true) => return self.truth(a),
            _ => {}
        }
        if operator == Operator::Less && b == ZERO && self.is_guard_needless(a) {
            return ZERO;
        }
        if operator == Operator::Not {
            return match self.terms.template(a).gives_truth {
                true => self.operator(operator, &[a]),
                false => self.operator(Operator::Equal, &[a, ZERO]),
            };
        }
        let mut numbers = Vec::from_iter(operands.iter().map(|&operand| self.number(operand)));
        // gcc 12 takes `0 - y` as `-y`, and so gives -0, where it sees that `y` is not -0.
        if operator == Operator::Sub && a == ZERO {
            let named =
                Template { always_named: true, ..Template::new(("$0", Precedence::Choice, &[])) };
            numbers[1] = self.terms.add(Key::Function("named", 1), &numbers[1..], || named);
        }
        let is_nan = operator == Operator::NotEqual && a == b;
        let test = is_nan.then(|| self.native("isnan", &numbers[..1])).flatten();
        let term = test.unwrap_or_else(|| self.operator(operator, &numbers));
        let keeps_sign = matches!(operator, Operator::Add | Operator::Mul | Operator::Div);
        let both_unsigned = self.unsigned.contains(&a) && self.unsigned.contains(&b);
        if keeps_sign && both_unsigned || operator == Operator::Mul && a == b {
            self.unsigned.insert(term);
        }
        term
    }

    /// Whether a formula from the language's table asks if `term` is negative, which it never is.
    fn is_guard_needless(&self, term: TermId) -> bool {
        !self.expanding.is_empty() && self.unsigned.contains(&term)
    }

    pub(super) fn select(
        &mut self,
        condition: TermId,
        sides: [TermId; 2],
        is_lazy: bool,
    ) -> TermId {
        let (condition, [yes, no]) = (self.truth(condition), sides.map(|side| self.number(side)));
        match self.known(condition) {
            Some(0.0) => no,
            None if yes != no => self.applied(Operator::If, &[condition, yes, no], is_lazy),
            _ => yes,
        }
    }

    /// `And` or `Or`.
    pub(super) fn logic(
        &mut self,
        logic: Operator,
        operands: [TermId; 2],
        is_lazy: bool,
    ) -> TermId {
        let [a, b] = operands.map(|operand| self.truth(operand));
        let decides = |term| self.known(term).map(|it| (it != 0.0) == (logic == Operator::Or));
        match (decides(a), decides(b)) {
            (Some(true), _) | (None, Some(false)) => a,
            (Some(false), _) | (None, Some(true)) => b,
            _ if a == b => a,
            _ => self.applied(logic, &[a, b], is_lazy),
        }
    }

    /// `!first && second`, where `second` lies in the same branch as the last side of a choice by
    /// `first`. Both are truths.
    pub(super) fn unless(&mut self, first: TermId, second: TermId) -> TermId {
        if self.known(first).or(self.known(second)).is_some() {
            let opposite = self.strict(Operator::Not, &[first]);
            return self.connect(Operator::And, [opposite, second]);
        }
        self.terms.add(UNLESS, &[first, second], || {
            let [(and, level, sides), (not, _, negated)] =
                [Operator::And, Operator::Not].map(|it| spell(it, self.dialect.language.operators));
            let template =
                Template::new((&fill(and, &[not, "$1"]), level, &[negated[0], sides[1]]));
            Template { gives_truth: true, lazy: Some(Primitive::MaskOr), ..template }
        })
    }

    /// A term that gives true or false, even if it is constant.
    pub(super) fn condition(&mut self, term: TermId) -> TermId {
        let Some(known) = self.known(term) else { return self.truth(term) };
        let word = self.dialect.language.truths[usize::from(known != 0.0)];
        let template =
            Template { gives_truth: true, ..Template::text(word.into(), Precedence::Atom) };
        self.terms.add(Key::Function(word, 0), &[], || template)
    }

    fn operator(&mut self, operator: Operator, operands: &[TermId]) -> TermId {
        self.applied(operator, operands, true)
    }

    fn applied(&mut self, operator: Operator, operands: &[TermId], is_lazy: bool) -> TermId {
        // The formulas of a language's table compute their operands anyway.
        let lazy = operator.laziness().filter(|_| is_lazy && self.expanding.is_empty());
        self.terms.add(Key::Operator(operator, lazy.is_some()), operands, || {
            let spelling = spell(operator, self.dialect.language.operators);
            let need = self.dialect.native("if").filter(|_| operator == Operator::If);
            let need = need.map(|[_, helper]| Need::Helper(helper));
            Template { gives_truth: operator.is_condition(), lazy, need, ..Template::new(spelling) }
        })
    }

    /// A constant, with the digits that it was first written with.
    pub(super) fn spelled(&mut self, value: f64, written: &str) -> TermId {
        let term = self.terms.add(Key::Number(value.to_bits()), &[], || {
            let (text, helper) = self.dialect.number(value, written);
            let level = if text.starts_with('-') { Precedence::Prefix } else { Precedence::Atom };
            Template { need: Some(Need::Helper(helper)), ..Template::text(text, level) }
        });
        self.constants.insert(term, value);
        self.unsigned.extend(value.is_sign_positive().then_some(term));
        term
    }

    pub(super) fn number(&mut self, term: TermId) -> TermId {
        if !self.terms.template(term).gives_truth {
            return term;
        }
        let one = self.constant(1.0);
        self.operator(Operator::If, &[term, one, ZERO])
    }

    /// A term that gives true or false, or else the constant 1 or 0.
    pub(super) fn truth(&mut self, term: TermId) -> TermId {
        if term == ZERO || self.terms.template(term).gives_truth {
            return term;
        }
        self.strict(Operator::NotEqual, &[term, ZERO])
    }
}
