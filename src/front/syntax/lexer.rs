//! Text to tokens. The lexer never fails: what it does not know is a [`TokenKind::Stray`] token,
//! which is explained only if a parser reaches it.

use super::characters::{
    BYTE_ORDER_MARK, after_continuation, continues_name, opens_typographic_quote, starts_name,
};
use crate::base::error::{Result, Span, is_line_break};
use crate::graph::Operator;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Number,
    Name,
    /// The sign of an operator with two operands. `+` and `-` may also stand before one.
    Binary(Operator),
    Percent,
    At,
    Bang,
    Question,
    Colon,
    /// `=` or `:=`.
    Assign,
    Comma,
    Semicolon,
    Open,
    Close,
    OpenSquare,
    CloseSquare,
    OpenBrace,
    CloseBrace,
    /// Words in quotes, on one line.
    Text,
    /// One character that is no part of the language.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    /// Whether a line break lies between this token and the one before.
    pub starts_line: bool,
    pub span: Span,
}

/// A window of three tokens that moves over a text.
#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    pub text: &'a str,
    /// An empty `Semicolon` at the start of the text.
    pub previous: Token,
    pub current: Token,
    pub next: Token,
    position: usize,
}

const TYPOGRAPHIC_MINUS: &str = "−";

impl<'a> Lexer<'a> {
    /// The length of `text` must fit in a `u32`.
    pub fn new(text: &'a str) -> Self {
        let position = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
        let start = Token { kind: TokenKind::Semicolon, starts_line: false, span: Span::default() };
        let mut lexer = Self { text, previous: start, current: start, next: start, position };
        lexer.advance();
        lexer.advance();
        lexer
    }

    /// Moves on by one token, and returns the one that was current.
    pub fn advance(&mut self) -> Token {
        let starts_line = self.skip_blanks();
        let start = self.position;
        let (kind, length) = token_at(self.text, start);
        self.position += length;
        self.previous = self.current;
        self.current = self.next;
        self.next = Token { kind, starts_line, span: Span::new(start, self.position) };
        self.previous
    }

    pub fn spelling(&self, token: Token) -> &'a str {
        token.span.of(self.text)
    }

    /// Moves past the current token, which is a number, and returns its value.
    pub fn number(&mut self) -> Result<f64> {
        let token = self.advance();
        number_value(self.spelling(token)).ok_or_else(|| {
            let message = format!("the number {} is too large", self.describe(token));
            self.refuse(token.span, message, "the largest is about 1.8e308; infinity is inf")
        })
    }

    /// Whether the current token starts `name =` or `name(a, b) =`, with `=` on the same line.
    pub fn at_definition(&self) -> bool {
        if self.current.kind != TokenKind::Name || self.next.starts_line {
            return false;
        }
        if self.next.kind != TokenKind::Open {
            return self.next.kind == TokenKind::Assign;
        }
        let mut ahead = self.clone();
        ahead.advance();
        while let (TokenKind::Open | TokenKind::Comma, TokenKind::Name)
        | (TokenKind::Name, TokenKind::Comma) = (ahead.current.kind, ahead.next.kind)
        {
            ahead.advance();
        }
        if ahead.next.kind != TokenKind::Close {
            return false;
        }
        ahead.advance();
        ahead.next.kind == TokenKind::Assign && !ahead.next.starts_line
    }

    /// Whether the current token is the name `word`.
    pub fn at_word(&self, word: &str) -> bool {
        self.current.kind == TokenKind::Name && self.spelling(self.current) == word
    }

    /// Whether the current token is past the end of a block's statement.
    pub fn at_statement_end(&self) -> bool {
        use TokenKind::{CloseBrace, End, Semicolon};
        self.current.starts_line || matches!(self.current.kind, Semicolon | CloseBrace | End)
    }

    pub fn next_assigns(&self) -> bool {
        self.next.kind == TokenKind::Assign
    }

    /// Whether the next token starts a value on the same line, and is no sign.
    pub fn next_starts_value(&self) -> bool {
        use TokenKind::{Bang, Name, Number, Open};
        !self.next.starts_line && matches!(self.next.kind, Name | Number | Open | Bang)
    }

    /// Whether the current token is the dot of the likes of `p.zyx`.
    pub fn at_swizzle(&self) -> bool {
        let Self { previous, current, next, .. } = *self;
        let letters = self.spelling(next);
        self.spelling(current) == "."
            && previous.kind != TokenKind::Number
            && (previous.span.end, current.span.end) == (current.span.start, next.span.start)
            && (1..=4).contains(&letters.len())
            && letters.bytes().all(|letter| b"xyzw".contains(&letter))
    }

    /// Skips blanks and comments, and says whether they held a line break.
    fn skip_blanks(&mut self) -> bool {
        let mut line_break = false;
        loop {
            self.position += match self.text.as_bytes().get(self.position) {
                Some(b' ') => 1,
                Some(b'\n') => {
                    line_break = true;
                    1
                }
                Some(b'#' | b'\\' | ..b' ' | 0x80..) => {
                    let rest = &self.text[self.position..];
                    line_break |= rest.starts_with(is_line_break);
                    match rare_blank_length(rest) {
                        Some(length) => length,
                        None => return line_break,
                    }
                }
                _ => return line_break,
            };
        }
    }
}

/// The length of the comment, continuation or Unicode space that `rest` starts with.
fn rare_blank_length(rest: &str) -> Option<usize> {
    match rest.chars().next()? {
        '#' => Some(rest.find(is_line_break).unwrap_or(rest.len())),
        '\\' => Some(rest.len() - after_continuation(rest)?.len()),
        c => c.is_whitespace().then(|| c.len_utf8()),
    }
}

/// The kind and length of the token at `start`.
fn token_at(text: &str, start: usize) -> (TokenKind, usize) {
    use {Operator::*, TokenKind::Binary};
    let rest = &text.as_bytes()[start..];
    match rest {
        [] => (TokenKind::End, 0),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (TokenKind::Name, name_length(text, start)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_length(rest)),
        [b'*', b'*', ..] => (Binary(Pow), 2),
        // MATLAB's and Julia's signs for working element by element, as ours do.
        [b'.', byte @ (b'*' | b'/' | b'^'), ..] => (sign(char::from(*byte)), 2),
        [b'<', b'=', ..] => (Binary(LessEqual), 2),
        [b'>', b'=', ..] => (Binary(GreaterEqual), 2),
        [b'=', b'=', ..] => (Binary(Equal), 2),
        [b'!', b'=', ..] => (Binary(NotEqual), 2),
        [b'&', b'&', ..] => (Binary(And), 2),
        [b'|', b'|', ..] => (Binary(Or), 2),
        [b':', b'=', ..] => (TokenKind::Assign, 2),
        [b'"' | b'\'', ..] => quoted(&text[start..]),
        [byte @ ..0x80, ..] => (sign(char::from(*byte)), 1),
        _ => match text[start..].chars().next().unwrap_or_default() {
            c if starts_name(c) => (TokenKind::Name, name_length(text, start)),
            c if opens_typographic_quote(c) => quoted(&text[start..]),
            c => (sign(c), c.len_utf8()),
        },
    }
}

/// The token that starts with the quote at the start of `rest`.
#[cold]
fn quoted(rest: &str) -> (TokenKind, usize) {
    let opening = rest.chars().next().unwrap_or_default();
    let closes = |c| match opening {
        '"' | '\'' => c == opening,
        '‘' => c == '’',
        _ => matches!(c, '“' | '”'),
    };
    match rest.char_indices().skip(1).find(|&(_, c)| closes(c) || is_line_break(c)) {
        Some((at, c)) if closes(c) => (TokenKind::Text, at + c.len_utf8()),
        _ => (TokenKind::Stray, opening.len_utf8()),
    }
}

#[inline(always)]
fn sign(c: char) -> TokenKind {
    use {Operator::*, TokenKind::Binary};
    match c {
        '+' => Binary(Add),
        '-' | '−' => Binary(Sub),
        '*' | '×' | '·' => Binary(Mul),
        '/' | '÷' => Binary(Div),
        '^' => Binary(Pow),
        '<' => Binary(Less),
        '>' => Binary(Greater),
        '≤' => Binary(LessEqual),
        '≥' => Binary(GreaterEqual),
        '≠' => Binary(NotEqual),
        '&' => Binary(And),
        '|' => Binary(Or),
        '%' => TokenKind::Percent,
        '!' => TokenKind::Bang,
        '?' => TokenKind::Question,
        ':' => TokenKind::Colon,
        '=' => TokenKind::Assign,
        ',' => TokenKind::Comma,
        ';' => TokenKind::Semicolon,
        '(' => TokenKind::Open,
        ')' => TokenKind::Close,
        '[' => TokenKind::OpenSquare,
        ']' => TokenKind::CloseSquare,
        '{' => TokenKind::OpenBrace,
        '}' => TokenKind::CloseBrace,
        '@' => TokenKind::At,
        _ => TokenKind::Stray,
    }
}

/// By byte, whether it is an ASCII letter, a digit or `_`.
static IS_IN_NAMES: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

#[inline]
fn name_length(text: &str, start: usize) -> usize {
    let bytes = &text.as_bytes()[start..];
    let ascii = bytes.iter().take_while(|&&byte| IS_IN_NAMES[usize::from(byte)]).count();
    if bytes.get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    text[start..].find(|c| !continues_name(c)).unwrap_or(bytes.len())
}

fn number_length(bytes: &[u8]) -> usize {
    let after_digits =
        |at: usize| at + bytes[at..].iter().take_while(|b| b.is_ascii_digit()).count();
    let mut end = after_digits(0);
    if bytes.get(end) == Some(&b'.') {
        end = after_digits(end + 1);
    }
    let exponent = match &bytes[end..] {
        [b'e' | b'E' | b'd' | b'D', rest @ ..] => match rest {
            [b'+' | b'-', ..] => end + 2,
            _ if rest.starts_with(TYPOGRAPHIC_MINUS.as_bytes()) => {
                end + 1 + TYPOGRAPHIC_MINUS.len()
            }
            _ => end + 1,
        },
        _ => return end,
    };
    Some(after_digits(exponent)).filter(|&after| after > exponent).unwrap_or(end)
}

/// The double nearest to a `Number` token's text, or `None` if it overflows.
pub(crate) fn number_value(literal: &str) -> Option<f64> {
    let respelled = |_| literal.replace(['d', 'D'], "e").replace(TYPOGRAPHIC_MINUS, "-").parse();
    literal.parse::<f64>().or_else(respelled).ok().filter(|value| value.is_finite())
}
