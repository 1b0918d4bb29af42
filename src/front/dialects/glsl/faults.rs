//! Errors that have not been placed yet. Placing one reads the text, and many are never reported,
//! since they lie in declarations that nothing uses.

use super::lexer::Token;
use super::translator::Translator;
use super::values::Value;
use super::writer::At;
use crate::base::error::{Error, Span, Status, shorten};
use crate::front::resolve::{closest, suggest};

pub(super) type Checked<T> = Result<T, Fault>;

#[derive(Clone, Debug)]
pub(super) struct Fault {
    error: Error,
    span: Span,
    macro_use: Span,
}

pub(super) const NO_TEXTURES: &str =
    "there are no textures: the host can give a function or a table";

impl Fault {
    #[cold]
    pub fn of(error: Error, span: Span) -> Self {
        Self { error, span, macro_use: Span::NOWHERE }
    }

    #[cold]
    pub fn at_token(error: Error, token: &Token) -> Self {
        Self { error, span: token.span, macro_use: token.macro_use }
    }

    #[cold]
    pub fn new(status: Status, span: Span, message: impl Into<String>) -> Self {
        Self::of(Error::new(status, message), span)
    }

    #[cold]
    pub fn too_many(limit: usize, things: &str, span: Span) -> Self {
        Self::of(Error::too_many(limit, things), span)
    }

    #[cold]
    pub fn too_deep(span: Span) -> Self {
        let message = format!("GLSL may nest at most {} deep", super::MAX_DEPTH);
        Self::new(Status::Limit, span, message).hint("move a part into a variable or a function")
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { error: self.error.with_hint(hint), ..self }
    }

    pub fn locate(self, text: &str) -> Error {
        let error = self.error.at(self.span, text);
        if self.macro_use == Span::NOWHERE {
            return error;
        }
        let (name, line) = (shorten(self.macro_use.of(text)), self.macro_use.line(text));
        let note =
            Error::new(error.status(), format!("in the macro '{name}', used on line {line}"));
        error.with_note(&note.at(self.macro_use, text))
    }
}

impl Translator<'_, '_> {
    /// A fault whose message starts with the token.
    #[cold]
    pub fn about(&self, status: Status, at: At, predicate: &str) -> Fault {
        let token = self.token(at);
        token.fault(status, format!("'{}' {predicate}", shorten(token.text)))
    }

    /// A hint that offers one of `names` for a slip. Only a function's body gets one, since a fault
    /// elsewhere may be one of many that are never reported.
    #[cold]
    pub fn suggestion<'n>(&self, at: At, names: impl Iterator<Item = &'n str>) -> Option<String> {
        let name = self.body.as_ref().map(|_| self.token(at).text)?;
        closest(name, names.filter(|&it| it != name)).map(|meant| suggest(name, meant))
    }

    #[cold]
    pub fn unsupported(&self, at: At, hint: &str) -> Fault {
        let token = self.token(at);
        let message = format!("unsupported operation: '{}' is not available", shorten(token.text));
        token.fault(Status::UnsupportedOperation, message).hint(hint)
    }

    #[cold]
    pub fn mismatch(&self, expected: impl std::fmt::Display, found: &Value) -> Fault {
        let message = format!("type mismatch: expected {expected}, found {}", found.ty);
        self.token(found.at).fault(Status::TypeMismatch, message)
    }
}
