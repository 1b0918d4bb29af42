//! GLSL's tokens, and the values of its numbers.

use super::faults::{Checked, Fault};
use super::types::Scalar;
use crate::base::error::{Error, Span, Status, is_line_break, shorten};
use crate::front::syntax::{BYTE_ORDER_MARK, after_continuation, is_blank};

/// The longer ones come first.
const SIGNS: [&str; 22] = [
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "##",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    /// Any other character too: it is an error only where it is read.
    Sign,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    pub starts_line: bool,
    /// Whether it came out of the macro of its own name, and so is never replaced.
    pub is_final: bool,
    /// The use of the outermost macro that it came out of, or nowhere.
    pub macro_use: Span,
}

/// What lies at a place in a text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Piece {
    Token(Kind),
    LineBreak,
    Continuation,
    Comment,
    OpenComment,
}

/// All of `text` but its blanks.
pub(super) fn pieces(text: &str) -> impl Iterator<Item = (Piece, Span)> {
    let mut rest = text.trim_start_matches(BYTE_ORDER_MARK);
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(is_blank);
        let (first, start) = (rest.chars().next()?, text.len() - rest.len());
        let piece;
        (piece, rest) = if is_line_break(first) {
            (Piece::LineBreak, &rest[first.len_utf8()..])
        } else if let Some(next_line) = after_continuation(rest) {
            (Piece::Continuation, next_line)
        } else if rest.starts_with("//") {
            (Piece::Comment, after_line_comment(rest))
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.split_once("*/").map_or((Piece::OpenComment, ""), |it| (Piece::Comment, it.1))
        } else {
            let (kind, length) = measure(rest, first);
            (Piece::Token(kind), &rest[length..])
        };
        Some((piece, Span::new(start, text.len() - rest.len())))
    })
}

/// The last token is the end.
pub(super) fn tokens(text: &str, limit: usize) -> Checked<Vec<Token<'_>>> {
    let (mut tokens, mut starts_line) = (Vec::<Token>::new(), true);
    for (piece, span) in pieces(text) {
        match piece {
            Piece::Token(_) if tokens.len() >= limit => {
                return Err(Fault::too_many(limit, "tokens", span));
            }
            Piece::Token(kind) => {
                tokens.push(Token {
                    kind,
                    text: span.of(text),
                    span,
                    starts_line,
                    is_final: false,
                    macro_use: Span::NOWHERE,
                });
                starts_line = false;
            }
            Piece::LineBreak => starts_line = true,
            Piece::Continuation | Piece::Comment => {}
            Piece::OpenComment => {
                let fault = Fault::new(Status::Syntax, span, "this comment is never closed");
                return Err(fault.hint("end it with '*/'"));
            }
        }
    }
    let end = tokens.last().map_or(0, |last| last.span.end);
    let span = Span { start: end, end };
    let (is_final, macro_use) = (false, Span::NOWHERE);
    tokens.push(Token { kind: Kind::End, text: "", span, starts_line: true, is_final, macro_use });
    Ok(tokens)
}

/// A backslash right before the line break continues a comment too.
fn after_line_comment(mut text: &str) -> &str {
    loop {
        let end = text.find(is_line_break).unwrap_or(text.len());
        match text[..end].strip_suffix('\\').and_then(|it| after_continuation(&text[it.len()..])) {
            Some(next_line) => text = next_line,
            None => return &text[end..],
        }
    }
}

fn measure(text: &str, first: char) -> (Kind, usize) {
    let bytes = text.as_bytes();
    let run = |from: usize, is_part: fn(&u8) -> bool| {
        from + bytes[from..].iter().take_while(|byte| is_part(byte)).count()
    };
    let word = |from| run(from, |byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    match bytes {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let mut end = run(0, u8::is_ascii_digit);
            if bytes.get(end) == Some(&b'.') {
                end = run(end + 1, u8::is_ascii_digit);
            }
            if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = bytes[end..] {
                end += 2;
            }
            (Kind::Number, word(end))
        }
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Kind::Name, word(0)),
        _ => {
            let sign = SIGNS.iter().find(|&sign| text.starts_with(sign));
            (Kind::Sign, sign.map_or(first.len_utf8(), |sign| sign.len()))
        }
    }
}

impl<'a> Token<'a> {
    /// The type of a number, its value, and its digits.
    pub fn number(&self) -> Checked<(Scalar, f64, &'a str)> {
        let (text, hex) = (self.text, self.text.starts_with("0x") || self.text.starts_with("0X"));
        let malformed = || {
            self.fault(Status::Syntax, format!("'{}' is not a number", shorten(text)))
                .hint("write 1, 1u, 0xff, 1.0, 1e-3 or 1.0f; a leading 0 makes an integer octal")
        };
        if !hex && text.contains(['.', 'e', 'E', 'f', 'F']) {
            let digits = ["lf", "LF", "f", "F"].iter().find_map(|it| text.strip_suffix(it));
            let digits = digits.unwrap_or(text);
            return Ok((Scalar::Float, digits.parse().map_err(|_| malformed())?, digits));
        }
        let unsigned = text.strip_suffix(['u', 'U']);
        let digits = unsigned.unwrap_or(text);
        let (radix, prefix) =
            if hex { (16, 2) } else { (if text.starts_with('0') { 8 } else { 10 }, 0) };
        match u32::from_str_radix(&digits[prefix..], radix) {
            Ok(bits) if unsigned.is_some() => Ok((Scalar::Uint, bits.into(), digits)),
            Ok(bits) => Ok((Scalar::Int, bits.cast_signed().into(), digits)),
            Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => Err(self
                .fault(Status::Syntax, "an integer has at most 32 bits")
                .hint("for a float, add a decimal point")),
            Err(_) => Err(malformed()),
        }
    }

    #[cold]
    pub fn fault(&self, status: Status, message: impl Into<String>) -> Fault {
        Fault::at_token(Error::new(status, message), self)
    }

    #[cold]
    pub fn unexpected(&self, expected: &str) -> Fault {
        let found = match self.text.chars().next() {
            None => "the end".into(),
            Some(c) if !c.is_ascii_graphic() => {
                let message = format!("unexpected character U+{:04X}", u32::from(c));
                let hint = "outside comments, GLSL has only ASCII's visible characters and blanks";
                return self.fault(Status::Syntax, message).hint(hint);
            }
            _ if self.text == "##" => {
                let message = "unsupported operation: '##' does not join tokens";
                return self
                    .fault(Status::UnsupportedOperation, message)
                    .hint("write the name out");
            }
            _ => format!("'{}'", shorten(self.text)),
        };
        self.fault(Status::Syntax, format!("expected {expected}, found {found}"))
    }
}
