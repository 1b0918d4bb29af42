//! Numbers and operators as terms, with conditions kept apart from numbers.

use super::{TermSink, ZERO};
use crate::export::terms::{Key, Need, Precedence, Template, TermId, spell};
use crate::graph::Operator;
use crate::passes::translate::Sink;

impl TermSink<'_> {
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
            return match self.terms.pattern(a).gives_truth {
                true => self.operator(operator, &[a]),
                false => self.operator(Operator::Equal, &[a, ZERO]),
            };
        }
        let numbers: Vec<TermId> = operands.iter().map(|&operand| self.number(operand)).collect();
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

    pub(super) fn operator(&mut self, operator: Operator, operands: &[TermId]) -> TermId {
        // The formulas of a language's table compute their operands anyway.
        let lazy = operator.laziness().filter(|_| self.expanding.is_empty());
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
        if !self.terms.pattern(term).gives_truth {
            return term;
        }
        let one = self.constant(1.0);
        self.operator(Operator::If, &[term, one, ZERO])
    }

    /// A term that gives true or false, or else the constant 1 or 0.
    pub(super) fn truth(&mut self, term: TermId) -> TermId {
        if term == ZERO || self.terms.pattern(term).gives_truth {
            return term;
        }
        self.strict(Operator::NotEqual, &[term, ZERO])
    }
}
