//! Text to statements: [`parse`] turns a formula into a [`Script`], and [`parse_signature`] turns
//! the host's list of names into a [`Signature`].
//!
//! An expression is a run of [`Step`]s in postfix order, so that nothing recurses to build it,
//! read it or drop it.

mod arrays;
mod characters;
mod fixed_form;
mod foreign;
mod lexer;
mod locals;
mod names;
mod parser;
mod refusals;
mod signature;
mod statements;

use crate::base::error::Span;
use crate::graph::Operator;

pub(crate) use characters::narrow_form;
pub(crate) use lexer::number_value;
pub(crate) use names::{Interner, Name, Symbol};
pub(crate) use parser::parse;
pub(crate) use signature::{Declaration, NamedOutput, Outputs, Signature, parse_signature};
pub(crate) use statements::LEAST_SIZE_LIMIT;

/// What a step does to a stack of values.
///
/// A comprehension keeps the order of its text: `Begin`, the element, `Yield`, each clause's
/// expression with its `For` or `Filter`, then `Repeat`. Its clauses run first.
#[derive(Clone, Copy, Debug)]
pub(crate) enum StackEffect {
    Number(f64),
    /// A message in quotes.
    Text,
    Variable(Symbol),
    /// A function's parameter or a loop's variable, counted from the statement's outermost.
    Local(u32),
    /// Replaces the operator's operands by its result.
    Operator(Operator),
    /// `%`, which stays the built-in `fmod` whatever else takes that name.
    Remainder,
    Call {
        function: Symbol,
        arguments: u32,
    },
    /// The `[` of a list, where a comprehension has its `Begin`.
    Nothing,
    /// Replaces this many values by an array of them.
    Array(u32),
    /// Replaces an array and an index by the element.
    Index,
    /// Goes to the step `clauses`. The finished comprehension goes on at `end`.
    Begin {
        clauses: u32,
        end: u32,
    },
    /// Takes an element, and starts the next turn of the innermost loop.
    Yield,
    For(Locals),
    Filter,
    /// Goes back to the element's first step.
    Repeat(u32),
}

/// A run of a script's `locals`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Locals {
    first: u32,
    pub count: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub action: StackEffect,
    /// The literal, name or sign.
    pub span: Span,
}

/// A definition or a bare expression.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement {
    /// The name that it defines, if any.
    pub target: Option<Name>,
    /// The parameters, if it defines a function.
    pub params: Option<Locals>,
    /// Where it starts in the text.
    pub first_token: Span,
    /// Its expression is `steps[first_step..end_step]` of the script.
    pub first_step: u32,
    pub end_step: u32,
}

/// A parsed text. Empty statements are left out.
#[derive(Debug, Default)]
pub(crate) struct Script {
    pub statements: Vec<Statement>,
    pub steps: Vec<Step>,
    /// The names that functions and loops bind.
    locals: Vec<Name>,
}

impl Script {
    pub fn names(&self, locals: Locals) -> &[Name] {
        &self.locals[locals.first as usize..][..locals.count as usize]
    }
}

impl Statement {
    /// The variable that it defines, if any.
    pub fn variable(&self) -> Option<Name> {
        self.target.filter(|_| self.params.is_none())
    }
}

/// Whether `text` is one name and nothing else.
pub(crate) fn is_name(text: &str) -> bool {
    let token = lexer::Lexer::new(text).current;
    token.kind == lexer::TokenKind::Name && token.span.of(text) == text
}
