//! Errors that have not been placed yet. Placing one reads the text, and many are never reported,
//! since they lie in declarations that nothing uses.

use super::translator::Translator;
use super::values::Value;
use super::writer::At;
use crate::base::error::{Error, Span, Status, shorten};

pub(super) type Checked<T> = Result<T, Fault>;

#[derive(Clone, Debug)]
pub(super) struct Fault {
    error: Error,
    span: Span,
}

pub(super) const NO_TEXTURES: &str =
    "there are no textures: the host can give a function or a table";

impl Fault {
    #[cold]
    pub fn of(error: Error, span: Span) -> Self {
        Self { error, span }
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
        self.error.at(self.span, text)
    }
}

impl Translator<'_, '_> {
    /// A fault whose message starts with the token.
    #[cold]
    pub fn about(&self, status: Status, at: At, predicate: &str) -> Fault {
        let token = self.token(at);
        token.fault(status, format!("'{}' {predicate}", shorten(token.text)))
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
