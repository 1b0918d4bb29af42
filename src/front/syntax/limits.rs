//! Stops a text that is sure to pass the limit on operations before it fills the memory.

use super::lexer::Lexer;
use crate::base::error::{Error, Result};

/// Statements, tokens and nesting make no operations, but they take memory, so the limit on
/// operations bounds them too, unless it is very low.
pub(crate) fn size_limit(max_operations: usize) -> usize {
    max_operations.max(1 << 16)
}

impl Lexer<'_> {
    /// `operations` is a lower bound for the text so far. The graph builder has the exact count.
    #[inline]
    pub fn check_size(
        &self,
        operations: usize,
        nesting: usize,
        max_operations: usize,
    ) -> Result<()> {
        let limit = size_limit(max_operations);
        if operations > limit {
            Err(self.too_many(max_operations, "operations"))
        } else if nesting > limit {
            Err(self.too_many(limit, "levels of nesting"))
        } else {
            Ok(())
        }
    }

    #[cold]
    pub(super) fn too_many(&self, limit: usize, things: &str) -> Error {
        Error::too_many(limit, things).at(self.current.span, self.text)
    }
}
