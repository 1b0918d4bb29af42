//! The translated text. While it is put together, *marks* in it say which token each part is for.

use std::fmt;

use super::lexer::Token;
use crate::graph::Original;

const MARK: char = '\u{1}';

/// The index of a token. It displays as a mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct At(pub usize);

impl fmt::Display for At {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{MARK}{}{MARK}", self.0)
    }
}

#[derive(Default)]
pub(super) struct Writer {
    /// The statements of the block at hand.
    pub lines: Vec<String>,
    /// The finished definitions and outputs.
    pub statements: Vec<String>,
    /// The bytes of all the lines so far.
    pub size: usize,
    /// The first operation that needs the functions for integers.
    pub first_integer: Option<At>,
    temporaries: usize,
}

pub(super) fn joined(lines: &[String]) -> String {
    lines.join(";\n")
}

impl Writer {
    /// A new name. GLSL reserves those with two underscores.
    pub fn temporary(&mut self) -> String {
        self.temporaries += 1;
        format!("__t{}", self.temporaries)
    }

    /// Takes the lines so far, and gives the expression that runs them and then is `value`.
    pub fn block(&mut self, value: &str) -> String {
        match std::mem::take(&mut self.lines) {
            lines if lines.is_empty() => format!("({value})"),
            lines => format!("{{\n{};\nreturn ({value})\n}}", joined(&lines)),
        }
    }

    pub fn finish(mut self, source: &str, tokens: &[Token]) -> (String, Original) {
        let integers = self.first_integer.map(|at| format!("{at}{}", include_str!("integers.hx")));
        self.statements.extend(integers);
        let (mut text, mut places) = (String::new(), Vec::new());
        for (index, part) in joined(&self.statements).split(MARK).enumerate() {
            if index % 2 == 0 {
                text += part;
            } else {
                let at: usize = part.parse().expect("a mark holds an index");
                places.push((text.len(), tokens[at].span));
            }
        }
        (text, Original::new(source.into(), places))
    }
}
