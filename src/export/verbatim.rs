//! The graph as terms that say just what it says, for a formula or for LaTeX.

use std::sync::Arc;

use super::names::Identifiers;
use super::needed;
use super::numbers::digits;
use super::terms::{
    Fragment, Key, Precedence, Spelling, Template, TermId, Terms, operand_list, spell,
};
use crate::graph::{Constant, Data, Graph, Op, Operator};

/// How a notation writes the parts of a graph.
pub(super) trait Notation: Copy {
    const OPERATORS: &[(Operator, Spelling)];
    /// Built-ins with a spelling of their own.
    const FUNCTIONS: &[(&str, Spelling)];
    /// What goes before and after the arguments of a call.
    const CALL: [&str; 2];

    fn function(&self, name: &str) -> String;
    fn number(&self, digits: String) -> Template;
    fn table(&self, data: &Data, names: &mut Identifiers) -> String;
    /// The last argument of `require`.
    fn message(&self, message: &str) -> String;
}

/// The names that a notation has for one graph.
pub(super) struct Symbols {
    /// The inputs, then the parameters.
    pub variables: Vec<String>,
    /// The spelling of each constant, unless a variable hides it.
    pub constants: Vec<(&'static str, &'static str)>,
}

struct Copier<'a, N> {
    notation: N,
    symbols: Symbols,
    graph: &'a Graph,
    names: &'a mut Identifiers,
    terms: Terms,
}

/// The terms, and those of the outputs.
pub(super) fn copy<N: Notation>(
    graph: &Graph,
    notation: N,
    symbols: Symbols,
    names: &mut Identifiers,
) -> (Terms, Vec<TermId>) {
    let mut copier = Copier { notation, symbols, graph, names, terms: Terms::default() };
    let mut terms = vec![0; graph.nodes().len()];
    for (index, node) in needed(graph) {
        let operands: Vec<_> = graph.operands(node).iter().map(|id| terms[id.index()]).collect();
        terms[index] = copier.node(index, &operands);
    }
    (copier.terms, graph.outputs.iter().map(|output| terms[output.node.index()]).collect())
}

impl<N: Notation> Copier<'_, N> {
    fn node(&mut self, index: usize, operands: &[TermId]) -> TermId {
        let (graph, notation) = (self.graph, self.notation);
        let node = &graph.nodes()[index];
        let first_op = || &graph.nodes()[graph.operands(node)[0].index()].op;
        match node.op {
            Op::Loop
            | Op::Carried(_)
            | Op::Repeat(_)
            | Op::Final(_)
            | Op::Length(..)
            | Op::Entry(_) => todo!(),
            Op::Input(index) => self.variable(index as usize),
            Op::Param(index) => self.variable(graph.inputs.len() + index as usize),
            Op::Number(value) => self.number(value, graph.sources.text(node.span)),
            Op::Constant(constant) => {
                let named = self.constant(if constant == Constant::Pi { "pi" } else { "e" });
                named.unwrap_or_else(|| self.number(constant.value(), ""))
            }
            Op::Operator(Operator::Pow)
                if matches!(first_op(), Op::Constant(Constant::E))
                    && !self.symbols.constants.iter().any(|entry| entry.0 == "e") =>
            {
                self.function("exp", &operands[1..])
            }
            Op::Operator(operator) => self.operator(operator, operands),
            Op::Call(builtin) => self.function(builtin.name(), operands),
            Op::Lookup(ref data) => self.lookup(data, operands[0]),
            Op::Host(ref function, results) => {
                let key = match function.pure {
                    true => Key::Shared(Arc::as_ptr(function).addr(), operands.len()),
                    false => Key::Unique(index),
                };
                // A call without operands would pass for a name, and be written at each use.
                let always_named = results > 1 || operands.is_empty() && !function.pure;
                let call = || Self::call(notation.function(&function.name), operands.len(), "");
                self.terms.add(key, operands, || Template { always_named, ..call() })
            }
            Op::Result(_) if matches!(first_op(), Op::Host(_, 1)) => operands[0],
            Op::Result(result) => {
                let (key, text) = (Key::Function("[]", result as usize), format!("$0[{result}]"));
                self.terms.add(key, operands, || Template::new((&text, Precedence::Atom, &[])))
            }
            Op::Require(ref message) => {
                self.require(Arc::as_ptr(message).addr(), message, operands)
            }
            Op::After => {
                // A condition that always holds, but that cannot be known without its operand.
                let tests = [Operator::Equal, Operator::NotEqual];
                let tests = tests.map(|test| self.operator(test, &[operands[0]; 2]));
                let always = self.operator(Operator::Or, &tests);
                self.require(0, "always holds", &[always, operands[1]])
            }
        }
    }

    fn variable(&mut self, slot: usize) -> TermId {
        let pattern = || Template::text(self.symbols.variables[slot].clone(), Precedence::Atom);
        self.terms.add(Key::Variable(slot), &[], pattern)
    }

    fn constant(&mut self, name: &'static str) -> Option<TermId> {
        let &(_, text) = self.symbols.constants.iter().find(|entry| entry.0 == name)?;
        let pattern = || Template::text(text.into(), Precedence::Atom);
        Some(self.terms.add(Key::Function(name, 0), &[], pattern))
    }

    fn number(&mut self, value: f64, written: &str) -> TermId {
        if value.is_sign_negative() && !value.is_nan() {
            let magnitude = self.number(-value, "");
            return self.operator(Operator::Neg, &[magnitude]);
        }
        if value.is_finite() {
            let pattern = || self.notation.number(digits(value, written));
            return self.terms.add(Key::Number(value.to_bits()), &[], pattern);
        }
        self.constant(if value.is_nan() { "nan" } else { "inf" }).unwrap_or_else(|| {
            let quotient = [f64::from(!value.is_nan()), 0.0].map(|part| self.number(part, ""));
            self.operator(Operator::Div, &quotient)
        })
    }

    fn operator(&mut self, operator: Operator, operands: &[TermId]) -> TermId {
        let pattern = || Template::new(spell(operator, N::OPERATORS));
        self.terms.add(Key::Operator(operator, false), operands, pattern)
    }

    fn function(&mut self, name: &'static str, operands: &[TermId]) -> TermId {
        self.terms.add(Key::Function(name, operands.len()), operands, || {
            match N::FUNCTIONS.iter().find(|entry| entry.0 == name) {
                Some(&(_, spelling)) => Template::new(spelling),
                None => Self::call(self.notation.function(name), operands.len(), ""),
            }
        })
    }

    fn call(function: String, count: usize, last: &str) -> Template {
        // Only the list is searched for operands: the rest may be the user's text.
        let mut call = Template::new((&operand_list(count), Precedence::Atom, &[]));
        call.pieces.insert(0, Fragment::Text(function + N::CALL[0]));
        call.pieces.push(Fragment::Text(format!("{last}{}", N::CALL[1])));
        call
    }

    fn require(&mut self, address: usize, message: &str, operands: &[TermId]) -> TermId {
        self.terms.add(Key::Shared(address, 2), operands, || {
            let message = format!(", {}", self.notation.message(message));
            Self::call(self.notation.function("require"), 2, &message)
        })
    }

    fn lookup(&mut self, data: &Arc<Data>, at: TermId) -> TermId {
        let table = self.terms.table(data, || self.notation.table(data, self.names));
        let [first, last] = [0, data.values.len() - 1].map(|index| self.number(index as f64, ""));
        let whole = self.function("floor", &[at]);
        let above = self.function("fmax", &[whole, first]);
        let index = self.function("min", &[above, last]);
        self.function("choose", &[index, table])
    }
}
