//! The kinds of a shader's tokens, for editors. No text is refused.

use super::declarations::{is_qualifier, starts_statement};
use super::lexer::{Kind, Piece, pieces};
use super::types::Type;
use crate::base::error::Span;
use crate::front::editors::TokenKind;
use crate::front::options::Options;

pub(crate) fn colours(text: &str, options: &Options) -> impl Iterator<Item = (TokenKind, Span)> {
    let (mut pieces, mut previous) =
        (pieces(text).filter(|it| it.0 != Piece::LineBreak).peekable(), "");
    std::iter::from_fn(move || {
        let (piece, mut span) = pieces.next()?;
        let word = span.of(text);
        let kind = match piece {
            Piece::Token(Kind::Number) => TokenKind::Number,
            Piece::Token(Kind::Name) => {
                let next = pieces.peek().map_or("", |next| next.1.of(text));
                name_kind([previous, word, next], options)
            }
            Piece::Token(_) if "()[]{},;.#".contains(word) => TokenKind::Punctuation,
            Piece::Token(_) if word.starts_with(|c| "+-*/%<>=!&|^~?:#".contains(c)) => {
                TokenKind::Operator
            }
            Piece::Token(_) | Piece::LineBreak => TokenKind::Invalid,
            Piece::Continuation => {
                span.end = span.start + 1;
                TokenKind::Punctuation
            }
            Piece::Comment | Piece::OpenComment => TokenKind::Comment,
        };
        previous = word;
        Some((kind, span))
    })
}

fn name_kind([previous, word, next]: [&str; 3], options: &Options) -> TokenKind {
    let is_type = word == "struct" || Type::built_in(word).is_some();
    if previous == "#" || is_type || is_qualifier(word) || starts_statement(word) {
        TokenKind::Keyword
    } else if next == "(" {
        TokenKind::Function
    } else if word == "true" || word == "false" || options.library.constant(word).is_some() {
        TokenKind::Constant
    } else {
        TokenKind::Variable
    }
}
