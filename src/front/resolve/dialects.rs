//! The functions and operators that a dialect has in place of ours.

use super::calls::{Callee, defined};
use super::emit::{Datum, Emitter};
use super::expand::Expander;
use super::intrinsics::{Intrinsic, function};
use crate::base::error::Result;
use crate::front::dialects::Dialect;
use crate::graph::Operator::{self, *};
use crate::graph::builtins::modules::{MODULES, defined_in};

static MUPARSER: &[Intrinsic] = &[
    function(&["min"], "a, ...", 1..=usize::MAX, |emit, all| first_unbeaten(emit, Less, all)),
    function(&["max"], "a, ...", 1..=usize::MAX, |emit, all| first_unbeaten(emit, Greater, all)),
];

/// Goes from the left, as `std::min` does, so a NaN counts only as the first argument.
fn first_unbeaten(emit: &mut Emitter, beats: Operator, arguments: &[Datum]) -> Result<Datum> {
    emit.broadcast(arguments, |emit, row| {
        row[1..].iter().try_fold(row[0], |best, &next| {
            let is_better = emit.apply(beats, &[next, best])?;
            emit.apply(If, &[is_better, next, best])
        })
    })
}

impl<'a> Expander<'a> {
    /// The function `name`, if the dialect of the text at hand has one of its own.
    pub fn in_dialect(&mut self, name: &str, count: usize) -> Result<Option<Callee<'a>>> {
        let dialect = self.frame.unit.scope.script.dialect;
        let intrinsics = if dialect == Dialect::Muparser { MUPARSER } else { &[] };
        if let Some(entry) = intrinsics.iter().find(|it| it.answers_to(name)) {
            return entry.callee(name, count).map(Some);
        }
        if !defined_in(dialect.module()).any(|it| it.eq_ignore_ascii_case(name)) {
            return Ok(None);
        }
        let module = self.own_module(MODULES.len(), dialect.name(), dialect.module())?;
        module.scope.function(name).map(|statement| defined(module, statement, count)).transpose()
    }

    /// Applies an operator by its function in the dialect's module, or the host's of that name.
    pub fn redefined(&mut self, operator: Operator) -> Result<()> {
        let name = match operator {
            Less => "_less",
            LessEqual => "_less_equal",
            Greater => "_greater",
            GreaterEqual => "_greater_equal",
            Equal => "_equal",
            NotEqual => "_not_equal",
            And => "_and",
            Or => "_or",
            Not => "_not",
            If => "_if",
            Pow => "_pow",
            Add | Sub | Mul | Div | Neg => unreachable!("no dialect redefines {operator:?}"),
        };
        let callee = match self.options.functions.find(name) {
            Some(function) => Callee::Host(function),
            None => self.in_dialect(name, operator.arity())?.expect("the module has it"),
        };
        self.call(callee, operator.arity())
    }
}
