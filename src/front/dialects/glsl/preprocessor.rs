//! The lines that start with `#`.

use super::conditions::holds;
use super::faults::Checked;
use super::lexer::{Kind, Token};
use super::macros::Macros;
use crate::base::error::{Status, shorten};
use crate::front::resolve::{closest, suggest};

/// An `#if` whose `#endif` is still to come.
struct Section<'a> {
    word: Token<'a>,
    is_kept: bool,
    /// Whether no later branch of it can be kept.
    is_settled: bool,
}

struct Preprocessor<'a> {
    macros: Macros<'a>,
    sections: Vec<Section<'a>>,
}

/// The tokens that the directives leave, with their macros replaced.
pub(super) fn preprocess<'a>(tokens: &[Token<'a>], limit: usize) -> Checked<Vec<Token<'a>>> {
    let (&end, mut rest) = tokens.split_last().expect("the end is a token");
    let mut state = Preprocessor { macros: Macros::new(limit), sections: Vec::new() };
    let version = Token { kind: Kind::Number, text: "300", ..end };
    state.macros.define(Token { text: "__VERSION__", ..end }, &[version])?;
    let is_directive = |token: &Token| token.starts_line && token.text == "#";
    let mut kept = Vec::new();
    while let Some(first) = rest.first() {
        let ends = |next: &Token| is_directive(next) || is_directive(first) && next.starts_line;
        let run;
        (run, rest) =
            rest.split_at(rest[1..].iter().position(ends).map_or(rest.len(), |at| at + 1));
        match run {
            [_, word, line @ ..] if is_directive(first) => state.directive(*word, line)?,
            _ if is_directive(first) || !state.is_kept() => {}
            _ => kept.extend(state.macros.expand(run, 0)?),
        }
    }
    if let Some(Section { word, .. }) = state.sections.last() {
        return Err(word.fault(Status::Syntax, format!("this '#{}' has no '#endif'", word.text)));
    }
    kept.push(end);
    Ok(kept)
}

impl<'a> Preprocessor<'a> {
    fn is_kept(&self) -> bool {
        self.sections.last().is_none_or(|section| section.is_kept)
    }

    fn directive(&mut self, word: Token<'a>, line: &[Token<'a>]) -> Checked<()> {
        match word.text {
            "if" | "ifdef" | "ifndef" => {
                let is_kept = self.is_kept() && self.test(word, line)?;
                self.sections.push(Section {
                    word,
                    is_kept,
                    is_settled: is_kept || !self.is_kept(),
                });
            }
            "elif" | "else" | "endif" => {
                let Some(mut section) = self.sections.pop() else {
                    let message = format!("this '#{}' follows no '#if'", word.text);
                    return Err(word.fault(Status::Syntax, message));
                };
                if word.text != "endif" {
                    section.is_kept = !section.is_settled && self.test(word, line)?;
                    section.is_settled |= section.is_kept;
                    self.sections.push(section);
                }
            }
            _ if !self.is_kept() => {}
            "define" => self.macros.define(macro_name(word, line)?, &line[1..])?,
            "undef" => self.macros.undefine(macro_name(word, line)?.text),
            "version" | "extension" | "pragma" | "line" => {}
            "error" => return Err(word.fault(Status::Syntax, "this '#error' is reached")),
            "include" => {
                let message = "unsupported operation: '#include' reads no file";
                let fault = word.fault(Status::UnsupportedOperation, message);
                return Err(fault.hint("paste the file's text in its place"));
            }
            other => {
                let message = format!("unknown directive '#{}'", shorten(other));
                let meant =
                    closest(other, ["define", "undef", "ifdef", "ifndef", "endif"].into_iter());
                let hint =
                    meant.map_or("a comment starts with '//'".into(), |it| suggest(other, it));
                return Err(word.fault(Status::Syntax, message).hint(hint));
            }
        }
        Ok(())
    }

    fn test(&mut self, word: Token<'a>, line: &[Token<'a>]) -> Checked<bool> {
        match word.text {
            "else" => Ok(true),
            "ifdef" => Ok(self.macros.has(macro_name(word, line)?.text)),
            "ifndef" => Ok(!self.macros.has(macro_name(word, line)?.text)),
            _ => {
                let answered = self.answer_defined(line)?;
                holds(word, &self.macros.expand(&answered, 0)?)
            }
        }
    }

    /// Puts 1 or 0 in place of each `defined NAME` and `defined(NAME)`.
    fn answer_defined(&self, mut line: &[Token<'a>]) -> Checked<Vec<Token<'a>>> {
        let mut answered = Vec::new();
        while let Some(&token) = line.split_off_first() {
            if token.text != "defined" {
                answered.push(token);
                continue;
            }
            let (name, rest) = match line {
                [open, name, close, rest @ ..] if (open.text, close.text) == ("(", ")") => {
                    (*name, rest)
                }
                _ => (macro_name(token, line)?, &line[1..]),
            };
            let text = if self.macros.has(name.text) { "1" } else { "0" };
            answered.push(Token { kind: Kind::Number, text, ..token });
            line = rest;
        }
        Ok(answered)
    }
}

fn macro_name<'a>(word: Token, line: &[Token<'a>]) -> Checked<Token<'a>> {
    let name = line.first().copied().filter(|it| it.kind == Kind::Name);
    name.ok_or_else(|| word.fault(Status::Syntax, format!("expected a name after '{}'", word.text)))
}
