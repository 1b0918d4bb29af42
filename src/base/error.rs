//! Errors: a status, a one-line message, and where the fault lies in the formula.

use std::borrow::Cow;
use std::fmt::Write;

/// The result of a call that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// The kind of an error. The numbers are those of the C API.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    /// A name that nobody declared or defined.
    UndefinedVariable = 1,
    /// A value of the wrong shape or type.
    TypeMismatch = 2,
    /// A division by zero in checked evaluation.
    DivisionByZero = 3,
    /// A call of an unknown function.
    FunctionNotFound = 4,
    /// The wrong number of arguments, inputs, parameters or outputs.
    WrongArity = 5,
    /// Native code could not be made or mapped.
    JitCompilation = 6,
    /// An operation that this engine or build lacks.
    UnsupportedOperation = 7,
    /// Malformed text, a cycle, a name given twice, or no output.
    Syntax = 8,
    /// A value outside the domain of an operation or number type.
    Domain = 9,
    /// Input past a stated limit.
    Limit = 10,
    /// A misuse of the API.
    InvalidArgument = 11,
    /// A fault in this library.
    Internal = 12,
}

/// A range of bytes in a formula's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of what came from no text.
    pub const NOWHERE: Self = Self { start: u32::MAX, end: u32::MAX };

    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The part of `text` that it covers.
    pub fn of(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }

    /// The line of `text` on which it starts, from 1.
    pub fn line(self, text: &str) -> usize {
        let before = &text[..self.start as usize];
        1 + before.matches(is_line_break).count() - before.matches("\r\n").count()
    }
}

/// Whether `c` ends a line. CR then LF is one line break.
pub(crate) fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// A user's name or number, cut so that a message stays short.
pub(crate) fn shorten(word: &str) -> Cow<'_, str> {
    match word.char_indices().nth(EXCERPT_REACH) {
        Some((cut, _)) => format!("{}...", &word[..cut]).into(),
        None => word.into(),
    }
}

/// Where in the text an error lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The offset from the start of the text, in bytes.
    pub offset: usize,
    /// The length in bytes.
    pub length: usize,
}

/// Why a call failed. It displays as its one-line message; [`Error::report`] says more.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    status: Status,
    message: String,
    place: Option<Place>,
    point: Option<usize>,
    excerpt: String,
    hint: Option<String>,
}

/// How many characters of a long line a report quotes on each side of the fault.
const EXCERPT_REACH: usize = 60;

const AT_POINT: &str = ", at the point with index ";

impl Error {
    pub(crate) fn new(status: Status, message: impl Into<String>) -> Self {
        let (message, excerpt) = (message.into(), String::new());
        Self(Box::new(Details { status, message, place: None, point: None, excerpt, hint: None }))
    }

    /// The error for a part of the language that this version lacks. `feature` is a plural.
    pub(crate) fn unsupported(feature: &str) -> Self {
        let message = format!("unsupported operation: {feature} are not available");
        Self::new(Status::UnsupportedOperation, message)
    }

    /// The error for a program with more `things` than the limit on operations allows.
    #[cold]
    pub(crate) fn too_many(limit: usize, things: &str) -> Self {
        Self::new(Status::Limit, format!("the program has more than {limit} {things}"))
            .with_hint("the host sets this limit with the option max_operations")
    }

    /// Places the error at `span` of `source`.
    pub(crate) fn at(mut self, span: Span, source: &str) -> Self {
        let (before, after) = source.split_at(span.start as usize);
        let left = before.trim_start_matches('\u{feff}').rsplit(is_line_break).next().unwrap_or("");
        let right = after.split(is_line_break).next().unwrap_or("");
        let place = Place {
            line: span.line(source),
            column: left.chars().count() + 1,
            offset: before.len(),
            length: (span.end - span.start) as usize,
        };
        self.0.excerpt = excerpt(left, right, place);
        self.0.place = Some(place);
        self
    }

    /// Says that the text given to [`Error::at`] was the signature. The report still quotes it,
    /// but the error has no place, which a host would look for in the formula.
    pub(crate) fn in_signature(mut self) -> Self {
        self.0.message.push_str(" in the signature");
        self.0.place = None;
        self
    }

    /// Says which of several texts the error is in.
    pub(crate) fn within(mut self, label: &str) -> Self {
        let _ = write!(self.0.message, " in {label}");
        self
    }

    /// Says which point of a batch the error is about.
    pub(crate) fn at_point(mut self, index: usize) -> Self {
        let _ = write!(self.0.message, "{AT_POINT}{index}");
        self.0.point = Some(index);
        self
    }

    /// Gives the point, if there is one, its index in a larger set of points.
    pub(crate) fn map_point(mut self, index: impl FnOnce(usize) -> usize) -> Self {
        let Some((point, end)) = self.0.point.zip(self.0.message.rfind(AT_POINT)) else {
            return self;
        };
        self.0.message.truncate(end);
        self.at_point(index(point))
    }

    /// Adds the message and the quoted line of `note` to the report.
    pub(crate) fn with_note(mut self, note: &Self) -> Self {
        let _ = write!(self.0.excerpt, "\n{}{}", note.0.message, note.0.excerpt);
        self
    }

    /// Gives the host another place than the one that the report quotes first.
    pub(crate) fn with_place(mut self, place: Option<Place>) -> Self {
        self.0.place = place;
        self
    }

    pub(crate) fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// The kind of error.
    pub fn status(&self) -> Status {
        self.0.status
    }

    /// Whether a call on many points stops at it, as it does not at a point outside the domain.
    pub(crate) fn ends_call(&self) -> bool {
        self.0.status != Status::Domain
    }

    /// One line that says what is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where the fault lies, if it lies in the formula. One in the signature has no place.
    pub fn place(&self) -> Option<Place> {
        self.0.place
    }

    /// The index, from 0, of the first point of a batch that failed.
    pub fn point(&self) -> Option<usize> {
        self.0.point
    }

    /// The message, the source line, a caret under the fault, and a hint.
    pub fn report(&self) -> String {
        let mut report = format!("{}{}", self.0.message, self.0.excerpt);
        if let Some(hint) = &self.0.hint {
            let _ = write!(report, "\nhint: {hint}");
        }
        report
    }
}

/// Quotes the line that is `left` then `right`, with carets where `right` starts.
fn excerpt(left: &str, right: &str, place: Place) -> String {
    // Controls of text direction would reorder the quoted line under its carets.
    let printable = |c: char| match c {
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => ' ',
        _ if c.is_control() => ' ',
        _ => c,
    };
    let skipped = (place.column - 1).saturating_sub(EXCERPT_REACH);
    let mut quoted = String::from(if skipped > 0 { "..." } else { "" });
    quoted.extend(left.chars().skip(skipped).map(printable));
    let indent = " ".repeat(quoted.chars().count());
    quoted.extend(right.chars().take(EXCERPT_REACH).map(printable));
    if right.chars().nth(EXCERPT_REACH).is_some() {
        quoted.push_str("...");
    }
    let marked = right.char_indices().take(EXCERPT_REACH).take_while(|&(at, _)| at < place.length);
    let carets = "^".repeat(marked.count().max(1));
    let Place { line, column, .. } = place;
    format!(" (line {line}, column {column})\n  {}\n  {indent}{carets}", quoted.trim_end())
}

#[cold]
pub(crate) fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::new(Status::InvalidArgument, format!("invalid argument: {cause}"))
}

#[inline(always)]
pub(crate) fn check_count(what: &str, expected: usize, got: usize) -> Result<()> {
    if expected == got { Ok(()) } else { Err(wrong_count(what, expected, got)) }
}

#[cold]
#[inline(never)]
fn wrong_count(what: &str, expected: usize, got: usize) -> Error {
    let message = format!("wrong arity for the {what}: expected {expected}, got {got}");
    Error::new(Status::WrongArity, message)
}

/// A matrix may have as many entries as a program may have operations.
pub(crate) fn within_limit(entries: usize, limit: usize) -> Result<()> {
    if entries > limit { Err(Error::too_many(limit, "entries")) } else { Ok(()) }
}
