//! Names with another language's library before them, such as `np.sin` and `std::exp`. Each is one
//! name, which no text can define.

use super::lexer::{Lexer, TokenKind};
use crate::base::error::Span;

/// Where one starts another, the longer comes first.
const PREFIXES: &[&str] =
    &["std::", "math.", "np.", "numpy.", "Math.", "mpmath.", "scipy.special.", "scipy."];

/// The library's prefix that `name` starts with, and the rest.
pub(crate) fn split_library(name: &str) -> Option<(&'static str, &str)> {
    PREFIXES.iter().find_map(|&prefix| Some((prefix, name.strip_prefix(prefix)?)))
}

impl Lexer<'_> {
    /// Moves past the current name, and past the rest of it if it is a library's.
    #[inline]
    pub fn advance_name(&mut self) -> Span {
        let span = self.advance().span;
        match self.current.kind {
            TokenKind::Stray | TokenKind::Colon => self.rest_of_name(span),
            _ => span,
        }
    }

    fn rest_of_name(&mut self, mut span: Span) -> Span {
        let Some((prefix, _)) = split_library(&self.text[span.start as usize..]) else {
            return span;
        };
        let separator = if prefix.ends_with('.') { "." } else { "::" };
        // With `np.x`, it is the user's array.
        while self.text[span.end as usize..].starts_with(separator) && !self.at_swizzle() {
            let mut ahead = self.clone();
            (0..separator.len()).for_each(|_| _ = ahead.advance());
            let next = ahead.advance();
            if next.kind != TokenKind::Name || next.span.start != span.end + separator.len() as u32
            {
                break;
            }
            (*self, span.end) = (ahead, next.span.end);
        }
        span
    }
}
