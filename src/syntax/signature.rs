//! The host's list of names: `"x, y; a, b -> d, g"`.

use super::lexer::{Kind, Lexer};
use super::{Name, Names};
use crate::error::{Error, Result};
use crate::program::Operator;

/// A parsed signature. Its spans point into its own text, not into the formula.
#[derive(Debug, Default)]
pub(crate) struct Signature<'a> {
    pub text: &'a str,
    pub inputs: Vec<Name>,
    pub params: Vec<Name>,
    pub outputs: Outputs,
}

#[derive(Debug, Default)]
pub(crate) enum Outputs {
    /// Whatever the formula gives.
    #[default]
    Any,
    Count(usize),
    Named(Vec<Name>),
}

const FORM: &str = "a signature is 'inputs; parameters -> outputs', as in 'x, y; a, b -> d'";

/// Parses a signature, whose length must fit in a `u32`.
pub(crate) fn parse_signature<'a>(text: &'a str, names: &mut Names<'a>) -> Result<Signature<'a>> {
    signature(&mut Lexer::new(text), names).map_err(Error::in_signature)
}

fn signature<'a>(lexer: &mut Lexer<'a>, names: &mut Names<'a>) -> Result<Signature<'a>> {
    let inputs = list(lexer, names)?;
    let mut signature = Signature { text: lexer.text, inputs, ..Signature::default() };
    if lexer.current.kind == Kind::Semicolon {
        lexer.advance();
        signature.params = list(lexer, names)?;
    }
    if lexer.current.kind == Kind::Binary(Operator::Sub)
        && lexer.next.kind == Kind::Binary(Operator::Greater)
        && lexer.current.span.end == lexer.next.span.start
    {
        lexer.advance();
        lexer.advance();
        signature.outputs = outputs(lexer, names)?;
    }
    match lexer.current.kind {
        Kind::End => Ok(signature),
        _ => Err(unexpected(lexer)),
    }
}

fn outputs<'a>(lexer: &mut Lexer<'a>, names: &mut Names<'a>) -> Result<Outputs> {
    match lexer.current.kind {
        Kind::End => Ok(Outputs::Any),
        Kind::Number => {
            let token = lexer.advance();
            lexer.spelling(token).parse().map(Outputs::Count).map_err(|_| {
                let message = format!("{} is not a count of outputs", lexer.describe(token));
                lexer.refuse(token.span, message, "write a whole number, as in 'x, y -> 1'")
            })
        }
        _ => list(lexer, names).map(Outputs::Named),
    }
}

/// Reads names with commas between them, or nothing.
fn list<'a>(lexer: &mut Lexer<'a>, names: &mut Names<'a>) -> Result<Vec<Name>> {
    let mut list = Vec::new();
    while lexer.current.kind == Kind::Name {
        list.push(names.intern(lexer.advance().span, lexer.text));
        if lexer.current.kind != Kind::Comma {
            break;
        }
        let comma = lexer.advance();
        match lexer.current.kind {
            Kind::Name | Kind::Number | Kind::Stray => {}
            _ => return Err(lexer.refuse(comma.span, "expected a name after ','", FORM)),
        }
    }
    Ok(list)
}

#[cold]
fn unexpected(lexer: &Lexer) -> Error {
    let hint = match (lexer.previous.kind, lexer.current.kind) {
        (_, Kind::Stray) if lexer.spelling(lexer.current) != "." => return lexer.stray(),
        (Kind::Name, Kind::OpenSquare) => {
            return lexer.unsupported("arrays", "give each element a name, as in 'u0, u1, u2'");
        }
        (Kind::Name, Kind::Assign) if lexer.next.kind != Kind::Binary(Operator::Greater) => {
            return lexer.unsupported("default values", "give only the name");
        }
        (Kind::Name, Kind::Name) => "put ',' between names",
        (_, Kind::Number | Kind::Stray) => {
            "a name is a letter or '_', then letters, digits and '_'"
        }
        _ => FORM,
    };
    lexer.refuse(lexer.current.span, format!("unexpected {}", lexer.describe(lexer.current)), hint)
}
