//! Fixed-form Fortran, which Mathematica, Maple and SymPy print, continues a statement with any
//! mark in column 6. Here a `-` there would be a sign and a `#` a comment, so a statement that can
//! be read in both ways is refused.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::lexer::TokenKind::*;
use super::lexer::{Lexer, TokenKind};
use super::{BYTE_ORDER_MARK, Interner};
use crate::base::error::{Error, Result, Span, Status, is_line_break};
use crate::graph::Operator::{Add, And, Div, Mul, Or, Pow, Sub};
use crate::graph::builtins;

/// The columns before the mark.
const LABEL: &str = "     ";
/// Printers cut a line at this column, even inside a token.
const LAST_COLUMN: usize = 72;
/// Mathematica cuts only a number that fills a line, and so has more digits than this.
const LONG_NUMBER: usize = 40;
/// No Fortran has these built-ins, so their names are no sign of it. A `k1` is usually a variable.
const UNKNOWN_TO_FORTRAN: &str =
    "acot asec acsc acoth asech acsch exprel logaddexp softplus erfcx lambertw i0 i1 k0 k1";

/// What becomes of a statement if a mark is left out, and its line joined to the one before.
enum Join {
    Impossible,
    SameValue,
    OtherValue,
    /// Only Mathematica writes this, whatever the lines around it hold.
    Certain,
}

/// A line with a mark in column 6.
#[derive(Clone, Copy)]
struct Marked<'a> {
    line: &'a str,
    mark: char,
    from_mark: &'a str,
    after_mark: &'a str,
}

/// How a line ends.
struct Ending<'a> {
    kind: TokenKind,
    spelling: &'a str,
    is_full: bool,
}

/// Refuses the first statement that has another value as Fortran, given the names `declared`.
pub(super) fn refuse_marks(text: &str, declared: &Interner) -> Result<()> {
    if text.is_ascii() && !may_have_label(text.as_bytes()) {
        return Ok(());
    }
    let written = LazyCell::new(|| tokens(text).map(|token| token.1).collect::<FxHashSet<_>>());
    let is_known = |name: &str| declared.has(name) || written.contains(name);
    let has_code = |line: &str| !matches!(line.trim_start().chars().next(), None | Some('#'));
    let lines = text.trim_start_matches(BYTE_ORDER_MARK).split(is_line_break);
    let mut lines = lines.filter(|line| has_code(line) || Marked::of(line).is_some()).peekable();
    while let Some(first) = lines.next() {
        // A text that is indented by five throughout has no line that starts a statement.
        if lines.peek().and_then(|next| Marked::of(next)).is_none() || Marked::of(first).is_some() {
            continue;
        }
        let run = std::iter::from_fn(|| lines.next_if_map(|line| Marked::of(line).ok_or(line)));
        if let Some(Marked { mark, from_mark, .. }) = ambiguous(first, run, &is_known) {
            let start = from_mark.as_ptr().addr() - text.as_ptr().addr();
            let message = format!("'{mark}' in column 6 continues a line in fixed-form Fortran");
            let hint = "if this is Fortran, delete each mark in column 6 and join its line to the \
                        one before; if it is not, indent the line by one more blank";
            let span = Span::new(start, start + mark.len_utf8());
            return Err(Error::new(Status::Syntax, message).at(span, text).with_hint(hint));
        }
    }
    Ok(())
}

/// Whether some line after the first has blanks in columns 1 and 5. Without an early exit, this
/// test is vectorised.
fn may_have_label(text: &[u8]) -> bool {
    let from = |column: usize| text.get(column..).unwrap_or_default();
    let is_label = |((&end, &first), &last)| (end < b' ') & (first == b' ') & (last == b' ');
    text.iter().zip(from(1)).zip(from(LABEL.len())).fold(false, |found, at| found | is_label(at))
}

/// The first mark that changes the value, if `first` and the `run` after it can be one statement.
fn ambiguous<'a>(
    first: &str,
    run: impl Iterator<Item = Marked<'a>>,
    is_known: &impl Fn(&str) -> bool,
) -> Option<Marked<'a>> {
    let start = Lexer::new(first);
    let target = start.at_definition().then(|| start.spelling(start.current));
    let (mut before, mut culprit, mut is_fortran) = (Ending::of(first, first), None, true);
    // People line up the elements of a list, and what follows a bracket in column 5.
    let is_lined_up = first.matches('[').count() > first.matches(']').count()
        || first.chars().nth(LABEL.len() - 1) == Some('(') && !before.is_full;
    let is_outdented = first.chars().take(LABEL.len() + 1).all(char::is_whitespace);
    // They also line up terms under the first, but only a name is then likelier than a mark.
    let has_term_in_column_6 =
        first.trim_end().get(3..LABEL.len()) == Some("= ") && !before.is_full;
    for marked in run {
        let hides_name =
            || is_outdented || !has_term_in_column_6 && marked.hides_value(&before, is_known);
        let uses_target = tokens(marked.from_mark).any(|(_, spelling)| Some(spelling) == target);
        let is_by_hand = uses_target && !before.is_full && !is_outdented
            || is_lined_up && !before.is_value() && marked.starts_value();
        match marked.join(&before, is_outdented, hides_name) {
            Join::Certain => return Some(marked),
            Join::Impossible if marked.mark == '#' => continue,
            Join::Impossible => is_fortran = false,
            _ if is_by_hand => is_fortran = false,
            Join::OtherValue => culprit = culprit.or(Some(marked)),
            Join::SameValue => {}
        }
        before = Ending::of(marked.after_mark, marked.line);
    }
    culprit.filter(|_| is_fortran)
}

impl<'a> Marked<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let mut rest = line.chars();
        // A web page has other spaces, but a tab has no one width.
        let blanks = rest.by_ref().take(LABEL.len()).all(|c| c.is_whitespace() && c != '\t');
        let from_mark = rest.as_str();
        let mark = rest.next().filter(|&c| blanks && !c.is_whitespace() && c != '0')?;
        Some(Self { line, mark, from_mark, after_mark: rest.as_str() })
    }

    fn touches(self) -> bool {
        !self.after_mark.starts_with(char::is_whitespace)
    }

    fn starts_value(self) -> bool {
        self.mark.is_ascii_digit() || self.touches()
    }

    /// Whether the name that starts at the mark is a number, a call or a known name without it.
    fn hides_value(self, before: &Ending, is_known: impl Fn(&str) -> bool) -> bool {
        let mut rest = tokens(self.after_mark);
        let (Some((kind, name)), after) = (rest.next(), rest.next()) else { return false };
        let is_call = matches!(after, Some((Open, _)));
        let names = |name: &str| is_known(name) || is_call && is_function(name);
        match kind {
            Number => !matches!(after, Some((Name, _))),
            _ => names(name) || before.is_full && names(&format!("{}{name}", before.spelling)),
        }
    }

    /// `is_outdented` says that the statement starts right of the mark, as only Fortran's do.
    /// `hides_name` says whether the first letter of a longer name may be a mark.
    fn join(self, before: &Ending, is_outdented: bool, hides_name: impl Fn() -> bool) -> Join {
        let (own, spelling) = tokens(self.from_mark).next().unwrap_or((End, "#"));
        let next = tokens(self.after_mark).next().map_or(End, |(kind, _)| kind);
        let is_alone = spelling.len() == self.mark.len_utf8();
        let can_be_mark = match own {
            // These come in pairs.
            Open | Close | OpenSquare | CloseSquare | OpenBrace | CloseBrace => false,
            Question | Colon => false,
            Name if !is_alone => hides_name(),
            Name => before.is_full || before.is_value() || !self.touches(),
            Number => is_alone || next == Number || before.is_full,
            End => {
                is_code(self.after_mark) && (is_outdented || self.touches() || before.is_value())
            }
            _ => is_alone || own == Binary(Pow) || before.is_full,
        };
        if !can_be_mark || next == End {
            return Join::Impossible;
        }
        let is_mathematicas =
            self.mark == '-' && self.after_mark.chars().take(2).all(char::is_whitespace);
        let is_long = before.kind == Number && before.spelling.len() > LONG_NUMBER;
        if before.is_full && self.touches() || is_mathematicas && is_long && next == Number {
            return Join::OtherValue;
        }
        let is_sign = matches!(next, Binary(Add | Sub));
        let starts_value = matches!(next, Name | Number | Open);
        let fits = match (before.kind, next) {
            (Binary(And | Or), _) | (_, Binary(And | Or)) => false,
            (Name, Open) => is_function(before.spelling),
            (_, Binary(_) | Close | Comma) if before.is_value() => true,
            // Two operators in a row are not standard, and `1 - x` is far likelier.
            (Binary(_), _) if is_sign => is_outdented || !matches!(own, Name | Number),
            (Binary(_), _) => starts_value,
            (Open | OpenSquare | Comma | Assign, _) => starts_value || is_sign,
            _ => false,
        };
        match before.kind {
            _ if !fits => Join::Impossible,
            Binary(_) if is_mathematicas => Join::Certain,
            _ if self.mark == '+' && (is_sign || !before.is_value()) => Join::SameValue,
            _ => Join::OtherValue,
        }
    }
}

impl<'a> Ending<'a> {
    fn of(code: &'a str, line: &str) -> Self {
        let (kind, spelling) = tokens(code).last().unwrap_or((End, ""));
        let is_word = ["and", "or", "not", "if", "for", "in"].contains(&spelling);
        // The first line of a pasted text has often lost its six blanks.
        let lost = if line.starts_with(char::is_whitespace) { 0 } else { LABEL.len() + 1 };
        let is_full = lost + line.trim_end().chars().count() == LAST_COLUMN;
        Self { kind: if is_word { Stray } else { kind }, spelling, is_full }
    }

    fn is_value(&self) -> bool {
        matches!(self.kind, Name | Number | Close | CloseSquare)
    }
}

fn is_function(name: &str) -> bool {
    builtins::named(name).any(|entry| !UNKNOWN_TO_FORTRAN.split(' ').any(|it| it == entry.name()))
}

/// Whether what follows a `#` could be part of a formula, unlike prose or a row of dashes.
fn is_code(text: &str) -> bool {
    let mut before = End;
    tokens(text).all(|(kind, spelling)| match (std::mem::replace(&mut before, kind), kind) {
        (Name | Number | Close, Name | Number) => false,
        (Binary(Mul | Div | Pow), Binary(Sub)) => true,
        (Binary(_), Binary(_)) | (_, Colon | Assign | Text | At) => false,
        (_, OpenBrace | CloseBrace) => false,
        // The point of a number that is cut.
        _ => kind != Stray || spelling == ".",
    })
}

fn tokens(text: &str) -> impl Iterator<Item = (TokenKind, &str)> {
    let (mut lexer, mut is_over) = (Lexer::new(text), false);
    std::iter::from_fn(move || {
        let token = (!is_over && lexer.current.kind != End).then(|| lexer.advance())?;
        let spelling = lexer.spelling(token);
        // Each typographic quote that is not closed would have the lexer read the whole line.
        is_over = token.kind == Stray && !spelling.is_ascii();
        Some((token.kind, spelling))
    })
}
