//! A text's tokens for colouring, by their spelling and their neighbours, so no text is refused.

use std::ffi::CStr;

use rustc_hash::FxHashSet;

use crate::base::error::{Place, Result, Span, is_line_break};
use crate::front::dialects::{Dialect, glsl};
use crate::front::options::Options;
use crate::front::resolve::{Provider, check_length, variable_provider};
use crate::front::syntax::{BYTE_ORDER_MARK, Lexer, TokenKind as Lexeme, opens_typographic_quote};

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// Such as `1.5e3`.
    Number,
    /// Any other name.
    Variable,
    /// A constant of the language or of the options, unless the text has `=` after its name.
    Constant,
    /// A name before `(`.
    Function,
    /// A word such as `and` or `for`, where it is no variable.
    Keyword,
    /// Such as `+`, `<=`, `=` or `?`.
    Operator,
    /// A bracket, `,`, `;`, the dot of `p.x`, or a `\` that continues a line.
    Punctuation,
    /// Text in quotes. If they are not closed, it runs to the end of the line.
    String,
    /// Without its line break.
    Comment,
    /// A character that is no part of the language.
    Invalid,
}

impl TokenKind {
    /// Its name in lower case, as the other languages' bindings give it.
    pub fn name(self) -> &'static CStr {
        match self {
            Self::Number => c"number",
            Self::Variable => c"variable",
            Self::Constant => c"constant",
            Self::Function => c"function",
            Self::Keyword => c"keyword",
            Self::Operator => c"operator",
            Self::Punctuation => c"punctuation",
            Self::String => c"string",
            Self::Comment => c"comment",
            Self::Invalid => c"invalid",
        }
    }
}

/// A piece of a text. Only blanks lie between two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Where it stands.
    pub place: Place,
}

impl Token {
    /// Its part of the text that it came from.
    pub fn text<'a>(&self, source: &'a str) -> &'a str {
        &source[self.place.offset..][..self.place.length]
    }
}

/// Finds the places of spans that come in order, as an error would give them.
pub(super) struct Cursor<'a> {
    text: &'a str,
    place: Place,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let offset = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
        Self { text, place: Place { line: 1, column: 1, offset, length: 0 } }
    }

    pub fn place(&mut self, span: Span) -> Place {
        let Place { mut line, mut column, offset, .. } = self.place;
        let passed = &self.text[offset..span.start as usize];
        for (at, c) in passed.char_indices() {
            line += usize::from(is_line_break(c) && !passed[at..].starts_with("\r\n"));
            column = if is_line_break(c) { 1 } else { column + 1 };
        }
        let (offset, length) = (span.start as usize, (span.end - span.start) as usize);
        self.place = Place { line, column, offset, length };
        self.place
    }
}

/// The tokens of any text, also an unfinished one. It fails only past `max_text_bytes`.
///
/// ```
/// use hotexpr::TokenKind::*;
///
/// let tokens = hotexpr::tokens("2*sin(pi", &Default::default())?;
/// let kinds: Vec<_> = tokens.iter().map(|token| token.kind).collect();
/// assert_eq!(kinds, [Number, Operator, Function, Punctuation, Constant]);
/// assert_eq!(tokens[4].place.column, 7);
/// # Ok::<(), hotexpr::Error>(())
/// ```
pub fn tokens(source: &str, options: &Options) -> Result<Vec<Token>> {
    check_length("formula", source, options)?;
    let mut cursor = Cursor::new(source);
    if options.dialect == Dialect::Glsl {
        let colours = glsl::colours(source, options);
        return Ok(colours.map(|(kind, span)| Token { kind, place: cursor.place(span) }).collect());
    }
    let mut scanner = Scanner {
        source,
        dialect: options.dialect,
        cursor,
        tokens: vec![],
        depth: 0,
        defined: FxHashSet::default(),
    };
    let mut start = 0;
    while start < source.len() {
        start = scanner.scan_from(start);
    }
    let Scanner { mut tokens, defined, .. } = scanner;
    for token in tokens.iter_mut().filter(|token| token.kind == TokenKind::Variable) {
        let name = token.text(source);
        if !defined.contains(name) && variable_provider(name, options) != Provider::Nobody {
            token.kind = TokenKind::Constant;
        }
    }
    Ok(tokens)
}

struct Scanner<'a> {
    source: &'a str,
    dialect: Dialect,
    cursor: Cursor<'a>,
    tokens: Vec<Token>,
    /// How many brackets of any kind are open.
    depth: usize,
    defined: FxHashSet<&'a str>,
}

impl<'a> Scanner<'a> {
    fn push(&mut self, kind: TokenKind, start: usize, end: usize) {
        self.tokens.push(Token { kind, place: self.cursor.place(Span::new(start, end)) });
    }

    fn line_end(&self, from: usize) -> usize {
        self.source[from..].find(is_line_break).map_or(self.source.len(), |length| from + length)
    }

    /// Reads to the end, or past something that the lexer does not take whole, and says how far.
    fn scan_from(&mut self, base: usize) -> usize {
        let (mut lexer, mut end) = (Lexer::new(&self.source[base..]), base);
        loop {
            let (start, is_last) =
                (base + lexer.current.span.start as usize, lexer.current.kind == Lexeme::End);
            self.skipped(end, start);
            if is_last {
                return start;
            }
            if lexer.current.kind == Lexeme::Stray
                && self.source[start..]
                    .starts_with(|c| matches!(c, '"' | '\'') || opens_typographic_quote(c))
            {
                let end = self.line_end(start);
                self.push(TokenKind::String, start, end);
                return end;
            }
            let kind = self.advance(&mut lexer);
            end = base + lexer.previous.span.end as usize;
            self.push(kind, start, end);
        }
    }

    /// Finds the comments and continuations among what the lexer took for blanks.
    fn skipped(&mut self, mut from: usize, to: usize) {
        while let Some(start) = self.source[from..to].find(['#', '\\']).map(|at| from + at) {
            let is_comment = self.source[start..].starts_with('#');
            from = if is_comment { self.line_end(start) } else { start + 1 };
            self.push(
                if is_comment { TokenKind::Comment } else { TokenKind::Punctuation },
                start,
                from,
            );
        }
    }

    /// Moves past a token, and gives its kind.
    fn advance(&mut self, lexer: &mut Lexer<'a>) -> TokenKind {
        use Lexeme::*;
        let kind = match lexer.current.kind {
            Name if self.is_keyword(lexer) => TokenKind::Keyword,
            Name => {
                let name = lexer.advance_name().of(lexer.text);
                let (after, sign) = (lexer.current, lexer.spelling(lexer.current));
                if after.kind == Assign && (sign == ":=" || self.dialect != Dialect::Fparser) {
                    self.defined.insert(name);
                }
                let is_call = after.kind == Open && (self.depth > 0 || !after.starts_line);
                return if is_call { TokenKind::Function } else { TokenKind::Variable };
            }
            Number => TokenKind::Number,
            Text => TokenKind::String,
            Open | OpenSquare | OpenBrace => {
                self.depth += 1;
                TokenKind::Punctuation
            }
            Close | CloseSquare | CloseBrace => {
                self.depth = self.depth.saturating_sub(1);
                TokenKind::Punctuation
            }
            Comma | Semicolon => TokenKind::Punctuation,
            Stray if lexer.at_swizzle() => TokenKind::Punctuation,
            Stray | End => TokenKind::Invalid,
            Binary(_) | Percent | At | Bang | Question | Colon | Assign => TokenKind::Operator,
        };
        lexer.advance();
        kind
    }

    /// No word is reserved, so this goes by where the current name stands.
    fn is_keyword(&self, lexer: &Lexer) -> bool {
        use Lexeme::*;
        let follows_value =
            matches!(lexer.previous.kind, Name | Number | Close | CloseSquare | CloseBrace);
        let starts_statement = self.depth > 0
            && (lexer.current.starts_line || matches!(lexer.previous.kind, OpenBrace | Semicolon));
        self.dialect == Dialect::Hotexpr
            && !lexer.next_assigns()
            && match lexer.spelling(lexer.current) {
                "and" | "or" | "in" => follows_value,
                "not" => lexer.next_starts_value() || lexer.next.kind == OpenSquare,
                "if" => follows_value || starts_statement || lexer.next.kind == Open,
                "for" | "else" | "while" | "break" | "continue" | "return" => {
                    starts_statement || self.depth > 0 && follows_value
                }
                _ => false,
            }
    }
}
