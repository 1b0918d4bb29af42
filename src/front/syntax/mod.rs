//! Text to statements: [`parse`] turns a formula into a [`Script`], and [`parse_signature`] turns
//! the host's list of names into a [`Signature`].

mod arrays;
mod blocks;
mod characters;
mod fixed_form;
mod foreign;
mod lexer;
mod libraries;
mod limits;
mod locals;
mod names;
mod operands;
mod parser;
mod refusals;
mod script;
mod signature;
mod simple_statements;
mod statements;

pub(crate) use blocks::no_value;
pub(crate) use characters::{
    BYTE_ORDER_MARK, after_continuation, is_blank, narrow_form, opens_typographic_quote,
};
pub(crate) use foreign::is_comparing_call;
pub(crate) use lexer::{Lexer, Token, TokenKind, number_value};
pub(crate) use libraries::split_library;
pub(crate) use limits::size_limit;
pub(crate) use names::{Interner, Name, Symbol};
pub(crate) use operands::takes_derivative;
pub(crate) use parser::{Level, parse};
pub(crate) use script::{Locals, LoopStatement, Script, StackEffect, Statement, Step};
pub(crate) use signature::{
    Declaration, MAX_AXES, NamedOutput, Outputs, Signature, parse_signature,
};
pub(crate) use simple_statements::unused_value;

/// Whether `text` is one name and nothing else.
pub(crate) fn is_name(text: &str) -> bool {
    let token = Lexer::new(text).current;
    token.kind == TokenKind::Name && token.span.of(text) == text
}
