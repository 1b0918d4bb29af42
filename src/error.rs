//! Errors: a status, a one-line message, and where the fault lies in the formula.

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
    excerpt: String,
    hint: Option<String>,
}

/// How many characters of a long line a report quotes on each side of the fault.
const EXCERPT_REACH: usize = 60;

impl Error {
    pub(crate) fn new(status: Status, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { status, message, place: None, excerpt: String::new(), hint: None }))
    }

    /// Places the error at `span` of `source`.
    pub(crate) fn at(mut self, span: Span, source: &str) -> Self {
        let (before, after) = source.split_at(span.start as usize);
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let left = before[line_start..].trim_start_matches('\u{feff}');
        let right = after.lines().next().unwrap_or("");
        let place = Place {
            line: before.matches('\n').count() + 1,
            column: left.chars().count() + 1,
            offset: before.len(),
            length: (span.end - span.start) as usize,
        };
        self.0.excerpt = excerpt(left, right, place);
        self.0.place = Some(place);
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

    /// One line that says what is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where the fault lies, if it lies in the text.
    pub fn place(&self) -> Option<Place> {
        self.0.place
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
    let printable = |c: char| if c.is_control() { ' ' } else { c };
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
