//! Text to statements: [`parse`] turns a formula into a [`Script`], and [`parse_signature`] turns
//! the host's list of names into a [`Signature`].
//!
//! An expression is a run of [`Step`]s in postfix order, so that nothing recurses to build it,
//! read it or drop it.

mod characters;
mod foreign;
mod lexer;
mod names;
mod parser;
mod refusals;
mod signature;

use crate::error::Span;
use crate::program::Operator;

pub(crate) use characters::narrow_form;
pub(crate) use names::{Name, Names, Symbol};
pub(crate) use parser::parse;
pub(crate) use signature::{Outputs, Signature, parse_signature};

/// What a step does to a stack of values.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    Number(f64),
    Variable(Symbol),
    /// Replaces the operator's operands by its result.
    Operator(Operator),
    /// `%`, which stays the built-in `fmod` whatever else takes that name.
    Remainder,
    Call {
        function: Symbol,
        arguments: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub action: Action,
    /// The literal, name or sign.
    pub span: Span,
}

/// A definition or a bare expression.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement {
    /// The name that it defines, if any.
    pub target: Option<Name>,
    /// Where it starts in the text.
    pub first_token: Span,
    /// Its expression is `steps[first_step..end_step]` of the script.
    pub first_step: u32,
    pub end_step: u32,
}

/// A parsed text. Empty statements are left out.
#[derive(Debug)]
pub(crate) struct Script {
    pub statements: Vec<Statement>,
    pub steps: Vec<Step>,
}
