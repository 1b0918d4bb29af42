//! The host's list of names: `"x, y; a, b -> d, g"`.

use super::lexer::{Lexer, TokenKind, number_value};
use super::{Interner, Name, opens_typographic_quote};
use crate::base::error::{Error, Result, Span};
use crate::graph::{MAX_RANK, Operator};

/// A parsed signature. Its spans point into its own text, not into the formula.
#[derive(Debug, Default)]
pub(crate) struct Signature<'a> {
    pub text: &'a str,
    pub inputs: Vec<Declaration>,
    pub params: Vec<Declaration>,
    pub outputs: Outputs,
}

#[derive(Debug, Default)]
pub(crate) enum Outputs {
    /// Whatever the formula gives.
    #[default]
    Any,
    Count(usize),
    Named(Vec<NamedOutput>),
}

/// A definition that the signature names after `->`.
#[derive(Debug)]
pub(crate) enum NamedOutput {
    /// `d`
    Number(Name),
    /// `d[3]` or `d[3][3]`
    Array(Name, Vec<usize>),
    /// `d[]`
    AnyShape(Name),
}

impl NamedOutput {
    pub fn name(&self) -> Name {
        let (Self::Number(name) | Self::Array(name, _) | Self::AnyShape(name)) = *self;
        name
    }
}

/// A name, any number of `[length]`, and for a parameter perhaps `= default`.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub name: Name,
    /// `None` is `[]`, which makes it an array of the host's.
    pub lengths: Vec<Option<usize>>,
    /// The text of a formula.
    pub default: Option<Span>,
}

impl Declaration {
    /// Its lengths, unless it is an array of the host's.
    pub fn shape(&self) -> Option<Vec<usize>> {
        self.lengths.iter().copied().collect()
    }
}

/// How deep arrays nest.
pub(crate) const MAX_AXES: usize = 8;

const FORM: &str = "a signature is 'inputs; parameters -> outputs', as in 'x, y; a, b -> d'";

/// Parses a signature, whose length must fit in a `u32`.
pub(crate) fn parse_signature<'a>(
    text: &'a str,
    names: &mut Interner<'a>,
) -> Result<Signature<'a>> {
    signature(&mut Lexer::new(text), names).map_err(Error::in_signature)
}

fn signature<'a>(lexer: &mut Lexer<'a>, names: &mut Interner<'a>) -> Result<Signature<'a>> {
    let inputs = list(lexer, names, |lexer, name| declaration(lexer, name, false))?;
    let mut signature = Signature { text: lexer.text, inputs, ..Signature::default() };
    if lexer.current.kind == TokenKind::Semicolon {
        lexer.advance();
        signature.params = list(lexer, names, |lexer, name| declaration(lexer, name, true))?;
    }
    if at_arrow(lexer) {
        lexer.advance();
        lexer.advance();
        signature.outputs = outputs(lexer, names)?;
    }
    match lexer.current.kind {
        TokenKind::End => Ok(signature),
        _ => Err(unexpected(lexer)),
    }
}

fn at_arrow(lexer: &Lexer) -> bool {
    lexer.current.kind == TokenKind::Binary(Operator::Sub)
        && lexer.next.kind == TokenKind::Binary(Operator::Greater)
        && lexer.current.span.end == lexer.next.span.start
}

fn outputs<'a>(lexer: &mut Lexer<'a>, names: &mut Interner<'a>) -> Result<Outputs> {
    match lexer.current.kind {
        TokenKind::End => Ok(Outputs::Any),
        TokenKind::Number => {
            let token = lexer.advance();
            lexer.spelling(token).parse().map(Outputs::Count).map_err(|_| {
                let message = format!("{} is not a count of outputs", lexer.describe(token));
                lexer.refuse(token.span, message, "write a whole number, as in 'x, y -> 1'")
            })
        }
        _ => list(lexer, names, output).map(Outputs::Named),
    }
}

/// Reads names with commas between them, or nothing. `item` reads what follows a name.
fn list<'a, T>(
    lexer: &mut Lexer<'a>,
    names: &mut Interner<'a>,
    item: impl Fn(&mut Lexer, Name) -> Result<T>,
) -> Result<Vec<T>> {
    let mut list = Vec::new();
    while lexer.current.kind == TokenKind::Name {
        let name = names.intern(lexer.advance().span, lexer.text);
        list.push(item(lexer, name)?);
        if lexer.current.kind != TokenKind::Comma {
            break;
        }
        let comma = lexer.advance();
        match lexer.current.kind {
            TokenKind::Name | TokenKind::Number | TokenKind::Stray => {}
            _ => return Err(lexer.refuse(comma.span, "expected a name after ','", FORM)),
        }
    }
    Ok(list)
}

fn declaration(lexer: &mut Lexer, name: Name, is_param: bool) -> Result<Declaration> {
    let lengths = lengths(lexer, is_param)?;
    let has_default = is_param && lexer.current.kind == TokenKind::Assign;
    if has_default && lengths.contains(&None) {
        let hint = "the host binds it; for a default, give the length, as in p[2] = [1, 2]";
        return Err(lexer.refuse_here("the host's own array takes no default", hint));
    }
    let default = has_default.then(|| default(lexer)).transpose()?;
    Ok(Declaration { name, lengths, default })
}

fn output(lexer: &mut Lexer, name: Name) -> Result<NamedOutput> {
    Ok(match (lexer.current.kind, lexer.next.kind) {
        (TokenKind::OpenSquare, TokenKind::CloseSquare) => {
            lexer.advance();
            lexer.advance();
            NamedOutput::AnyShape(name)
        }
        (TokenKind::OpenSquare, _) => {
            NamedOutput::Array(name, lengths(lexer, false)?.into_iter().flatten().collect())
        }
        _ => NamedOutput::Number(name),
    })
}

/// Reads the likes of `[3][3]`, or nothing.
fn lengths(lexer: &mut Lexer, may_vary: bool) -> Result<Vec<Option<usize>>> {
    let mut lengths = Vec::new();
    while lexer.current.kind == TokenKind::OpenSquare {
        let bracket = lexer.current.span;
        if may_vary && lexer.next.kind == TokenKind::CloseSquare {
            lexer.advance();
            lexer.advance();
            lengths.push(None);
        } else {
            lengths.push(Some(length(lexer)?));
        }
        let most = if lengths.contains(&None) { MAX_RANK } else { MAX_AXES };
        if lengths.len() > most {
            let message = format!("this array can have at most {most} axes");
            return Err(lexer.refuse(bracket, message, "join two axes, as in q[i][3*j + k]"));
        }
    }
    Ok(lengths)
}

/// Reads `[3]`.
fn length(lexer: &mut Lexer) -> Result<usize> {
    let bracket = lexer.advance();
    let count = lexer.advance();
    let value =
        (count.kind == TokenKind::Number).then(|| number_value(lexer.spelling(count))).flatten();
    match value {
        Some(value) if value.fract() == 0.0 && lexer.advance().kind == TokenKind::CloseSquare => {
            Ok(value as usize)
        }
        _ => {
            let hint = "write a whole number in the brackets, as in u[3] or A[3][3]; only a \
                        parameter may be the host's own array, as in 'x; q[]'";
            Err(lexer.refuse(bracket.span, "expected a length after '['", hint))
        }
    }
}

/// Skips `=` and the formula after it.
fn default(lexer: &mut Lexer) -> Result<Span> {
    let sign = lexer.advance();
    let start = lexer.current.span.start;
    let mut depth = 0;
    while !at_arrow(lexer) {
        match lexer.current.kind {
            TokenKind::End | TokenKind::Semicolon | TokenKind::Assign => break,
            TokenKind::Comma if depth <= 0 => break,
            // Each of these that is not closed has the lexer read the rest of the line.
            TokenKind::Stray
                if lexer.spelling(lexer.current).starts_with(opens_typographic_quote) =>
            {
                return Err(lexer.stray());
            }
            TokenKind::Open | TokenKind::OpenSquare => depth += 1,
            TokenKind::Close | TokenKind::CloseSquare => depth -= 1,
            _ => {}
        }
        lexer.advance();
    }
    if lexer.previous.span == sign.span {
        return Err(lexer.refuse(sign.span, "expected a default after '='", "write 'x; a = 1.5'"));
    }
    Ok(Span { start, end: lexer.previous.span.end })
}

#[cold]
fn unexpected(lexer: &Lexer) -> Error {
    let hint = match (lexer.previous.kind, lexer.current.kind) {
        (_, TokenKind::Stray) if lexer.spelling(lexer.current) != "." => return lexer.stray(),
        (_, TokenKind::Assign) if lexer.next.kind != TokenKind::Binary(Operator::Greater) => {
            "only a parameter takes a default, as in 'x; a = 1.5, b = 2'"
        }
        (TokenKind::Name, TokenKind::Name) => "put ',' between names",
        (_, TokenKind::Number | TokenKind::Stray) => {
            "a name is a letter or '_', then letters, digits and '_'"
        }
        _ => FORM,
    };
    lexer.refuse_here(format!("unexpected {}", lexer.describe(lexer.current)), hint)
}
