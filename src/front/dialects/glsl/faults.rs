//! Errors that have not been placed yet. Placing one reads the text, and many are never reported,
//! since they lie in declarations that nothing uses.

use crate::base::error::{Error, Span, Status};

pub(super) type Checked<T> = Result<T, Fault>;

#[derive(Clone, Debug)]
pub(super) struct Fault {
    error: Error,
    span: Span,
}

impl Fault {
    #[cold]
    pub fn new(status: Status, span: Span, message: impl Into<String>) -> Self {
        Self { error: Error::new(status, message), span }
    }

    #[cold]
    pub fn too_many(limit: usize, things: &str, span: Span) -> Self {
        Self { error: Error::too_many(limit, things), span }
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
