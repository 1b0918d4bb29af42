//! Why a parser stopped at the current token, and what to write instead.

use super::characters::QUOTES;
use super::lexer::TokenKind::*;
use super::lexer::{Lexer, Token};
use super::{characters, foreign};
use crate::base::error::{Error, Span, Status, shorten};
use crate::graph::{Operator, builtins};

const CONTINUATION: &str = "'&' means 'and' here; to continue a line, leave it out or write '\\'";

impl Lexer<'_> {
    /// A syntax error at `span`.
    #[cold]
    pub fn refuse(&self, span: Span, message: impl Into<String>, hint: impl Into<String>) -> Error {
        Error::new(Status::Syntax, message).at(span, self.text).with_hint(hint)
    }

    /// The same at the current token.
    pub fn refuse_here(&self, message: impl Into<String>, hint: impl Into<String>) -> Error {
        self.refuse(self.current.span, message, hint)
    }

    /// The token as a message names it.
    pub fn describe(&self, token: Token) -> String {
        match token.kind {
            End => "the end of the text".into(),
            _ => format!("'{}'", shorten(self.spelling(token))),
        }
    }

    /// The error for a stray character at the current token.
    #[cold]
    pub fn stray(&self) -> Error {
        let character = self.spelling(self.current).chars().next().unwrap_or_default();
        characters::stray(character).at(self.current.span, self.text)
    }

    /// The error for a foreign spelling that covers the start of the current token.
    #[cold]
    pub fn foreign_signs(&self) -> Option<Error> {
        let here = self.current.span.start as usize;
        // A number takes the first dot of `1..5` and `1.and.x` for its own.
        let last_byte = (self.previous.span.end as usize).saturating_sub(1);
        [self.previous.span.start as usize, last_byte, here].into_iter().find_map(|start| {
            let (length, hint) = foreign::signs(&self.text.as_bytes()[start..])?;
            let span = Span::new(start, start + length);
            let message = format!("'{}' is not part of the language", span.of(self.text));
            (start + length > here).then(|| self.refuse(span, message, hint))
        })
    }

    /// The error for a `&` that was meant to continue a line, as in Fortran.
    #[cold]
    pub fn continuation(&self, ampersand: Token) -> Error {
        self.refuse(ampersand.span, "'&' does not continue a line", CONTINUATION)
    }

    /// The error for the bracket or `?` at `open`, which had to be closed before the current token.
    #[cold]
    pub fn unfinished(&self, open: Span) -> Error {
        let (opening, before) = (open.of(self.text), self.describe(self.current));
        if opening == "?" {
            let hint = format!("write c ? a : b; the ':' must come before {before}");
            return self.refuse(open, "this '?' has no ':'", hint);
        }
        let (closing, parts) = if opening == "[" { (']', "elements") } else { (')', "arguments") };
        let hint = match self.current.kind {
            Semicolon => format!("add '{closing}' before the ';'; {parts} are separated by ','"),
            _ => format!("add '{closing}' before {before}"),
        };
        self.refuse(open, format!("this '{opening}' is never closed"), hint)
    }

    /// The current token stands where a value must start.
    #[cold]
    pub fn missing_operand(&self) -> Error {
        let Self { previous, current, next, .. } = *self;
        if let Some(error) = self.foreign_signs() {
            return error;
        }
        if self.spelling(previous) == "&" && current.starts_line {
            return self.continuation(previous);
        }
        let hint = match (previous.kind, current.kind) {
            (_, Stray) => return self.stray(),
            (_, Text) => QUOTES,
            _ if self.spelling(current) == "&" && (next.starts_line || current.starts_line) => {
                return self.continuation(current);
            }
            (_, Percent) if let Some(hint) = foreign::maxima_constant(self.spelling(next)) => hint,
            (Percent, _) => "'%' is a remainder: write 0.05 for 5%, and '#' before a comment",
            (_, Percent) if current.span.end == next.span.start => {
                "a name has no '%' before it, and a comment starts with '#'"
            }
            (_, Percent) => "a comment starts with '#'",
            (_, At) => "'@' is the product of matrices; a name has no sign before it",
            _ if self.spelling(current) == "|" => "'|' means 'or': write abs(x) for |x|",
            (Semicolon, Assign) => "a definition is name = value, with no leading '='",
            (_, Assign) if current.starts_line => "keep '=' on the line of the name it defines",
            (Comma, _) | (Open, Comma) => "add the argument, or remove the comma",
            (Open, Close) => "put a value between the brackets, or remove them",
            (_, End | Semicolon | Close | CloseSquare | CloseBrace) => {
                "a value is missing, or a sign is extra"
            }
            _ => "a value is a number, a name, a call or an expression in brackets",
        };
        if current.kind == End {
            let message = format!("expected a value after {}", self.describe(previous));
            return self.refuse(previous.span, message, hint);
        }
        self.refuse_here(format!("expected a value, found {}", self.describe(current)), hint)
    }

    /// The current token follows a value, and is nothing that may.
    #[cold]
    pub fn missing_operator(&self) -> Error {
        let Self { previous, current, next, .. } = *self;
        if let Some(error) = self.foreign_signs() {
            return error;
        }
        let (before, here) = (self.spelling(previous), self.spelling(current));
        let touches = previous.span.end == current.span.start;
        let hint = match current.kind {
            Stray if here == "." && touches && next.kind == Name => {
                foreign::member(before, self.spelling(next))
            }
            Stray if here == "." && previous.kind != Number => {
                "write dot(u, v) for the product u . v; a decimal point needs a digit beside it"
            }
            OpenBrace if before.ends_with('_') => foreign::LATEX,
            Stray => return self.stray(),
            Text => QUOTES,
            CloseSquare => "it closes nothing: remove it, or add the missing '['",
            CloseBrace => "it closes nothing: remove it, or add the missing '{'",
            OpenBrace => {
                "a block is a value, as in f(x) = { ... }; 'if', 'while' and 'for' take braces \
                 only within a block, and elsewhere a choice is c ? a : b"
            }
            Assign if previous.kind == Name && previous.starts_line => {
                "the previous line is unfinished, so this is no definition; '==' compares"
            }
            Assign => "write '==' to compare; '=' defines one name, at a statement's start",
            Bang if touches => "for the factorial of n, write gamma(n + 1)",
            Bang => "'!' negates the value after it; a comment starts with '#'",
            Colon => "':' needs a '?' before it, as in c ? a : b; '=' defines a name",
            Close => "it closes nothing: remove it, or add the missing '('",
            Comma
                if touches
                    && (previous.kind, next.kind) == (Number, Number)
                    && current.span.end == next.span.start =>
            {
                "a decimal point is '.', as in 1.5; ',' separates only arguments and elements"
            }
            Comma => {
                "',' separates only arguments and elements: an array is [a, b], and ';' separates statements"
            }
            _ => {
                let message = format!("expected an operator before {}", self.describe(current));
                return self.refuse_here(message, self.between_values(before, here, touches));
            }
        };
        self.refuse_here(format!("unexpected {}", self.describe(current)), hint)
    }

    /// The hint for two values side by side.
    fn between_values(&self, before: &str, here: &str, touches: bool) -> String {
        let kinds = (self.previous.kind, self.current.kind);
        let known = match kinds {
            (Number, Number) if touches => Some("a number has at most one decimal point"),
            (Number, Number) => Some("write a number without spaces, or '*' to multiply"),
            (Number, Name)
                if before.ends_with('.')
                    && self.text[self.current.span.end as usize..].starts_with("()") =>
            {
                Some(foreign::member(before, here))
            }
            (Number, Name) if touches => foreign::number_suffix(before, here),
            (CloseSquare, Open)
                if self.text[..self.previous.span.start as usize]
                    .trim_end_matches(char::is_alphanumeric)
                    .ends_with("psi[") =>
            {
                Some("write polygamma(n, x) for Maxima's psi[n](x)")
            }
            (Close, _) if let Some(hint) = self.word_in_brackets().and_then(foreign::cast) => {
                Some(hint)
            }
            (Name, Name)
                if self.next.kind == Close && matches!(before, "unsigned" | "signed" | "long") =>
            {
                foreign::cast(here)
            }
            _ => foreign::word(before).or_else(|| foreign::word(here)),
        };
        if let Some(hint) = known {
            return hint.into();
        }
        let (before, here) = (shorten(before), shorten(here));
        if self.at_definition() {
            format!("put ';' or a line break before the definition of '{here}'")
        } else if builtins::named(&before).next().is_some() {
            format!("a function needs brackets, as in {before}({here}); to multiply, write '*'")
        } else if kinds.1 == Name
            && kinds.0 != Number
            && builtins::named(&here).next().is_none()
            && matches!(self.next.kind, Name | Number)
            && self.next_starts_value()
            && here.len() > 1
        {
            format!("'{here}' is no operator; to multiply by it, write '*' on both sides")
        } else if self.follows_power_of_function() {
            "put the power after the call, as in sin(x)^2; to multiply, write '*'".into()
        } else if kinds.0 == Close || kinds.1 == Open {
            "to multiply, write '*', as in 2*(a + b)*(c + d)".into()
        } else {
            format!("to multiply, write '*', as in '{before}*{here}'")
        }
    }

    /// What the previous token closes, as in `(double)`, unless that is a call's argument.
    fn word_in_brackets(&self) -> Option<&str> {
        let (before, inside) = self.text[..self.previous.span.start as usize].rsplit_once('(')?;
        (!before.ends_with(char::is_alphanumeric)).then(|| inside.trim())
    }

    /// Whether the previous token ends the likes of `sin^2`.
    fn follows_power_of_function(&self) -> bool {
        let mut lexer = Lexer::new(&self.text[..self.previous.span.start as usize]);
        while lexer.next.kind != End {
            lexer.advance();
        }
        lexer.current.kind == Binary(Operator::Pow)
            && builtins::named(lexer.spelling(lexer.previous)).next().is_some()
    }
}
