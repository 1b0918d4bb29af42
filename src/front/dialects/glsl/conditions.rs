//! The conditions of `#if` and `#elif`.

use super::MAX_DEPTH;
use super::faults::{Checked, Fault};
use super::lexer::{Kind, Token};
use super::operators::{fold, precedence};
use super::types::Scalar;
use crate::base::error::Status;

struct Condition<'t, 'a> {
    rest: &'t [Token<'a>],
    end: Token<'a>,
}

/// `line` is what follows `word`, with its macros replaced.
pub(super) fn holds<'a>(word: Token<'a>, line: &[Token<'a>]) -> Checked<bool> {
    let mut condition = Condition { rest: line, end: Token { kind: Kind::End, text: "", ..word } };
    let value = condition.binary(0, 0)?;
    if let Some(extra) = condition.rest.first() {
        return Err(extra.unexpected("an operator"));
    }
    let value = value.ok_or_else(|| word.fault(Status::Domain, "this condition has no value"))?;
    Ok(value != 0)
}

impl<'a> Condition<'_, 'a> {
    fn next(&mut self) -> Token<'a> {
        self.rest.split_off_first().copied().unwrap_or(self.end)
    }

    /// `None` is the value of a division by 0, which `&&` and `||` may skip.
    fn binary(&mut self, above: u8, depth: usize) -> Checked<Option<i64>> {
        let mut left = self.operand(depth)?;
        while let Some(level) = self.rest.first().and_then(|it| precedence(it.text))
            && level > above
        {
            let sign = self.next().text;
            left = match (sign, left, self.binary(level, depth + 1)?) {
                ("&&", Some(0), _) => Some(0),
                ("||", Some(left), _) if left != 0 => Some(1),
                (_, left, right) => left.zip(right).and_then(|(a, b)| fold(sign, a, b)),
            };
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Checked<Option<i64>> {
        let token = self.next();
        if depth >= MAX_DEPTH {
            return Err(Fault::too_deep(token.span));
        }
        Ok(match (token.kind, token.text) {
            // As in C, a name that is no macro counts as 0.
            (Kind::Name, _) => Some(0),
            (Kind::Number, _) => match token.number()? {
                (Scalar::Float, ..) => return Err(token.unexpected("an integer")),
                (_, value, _) => Some(value as i64),
            },
            (_, "+") => self.operand(depth + 1)?,
            (_, "-") => self.operand(depth + 1)?.map(i64::wrapping_neg),
            (_, "~") => self.operand(depth + 1)?.map(|value| !value),
            (_, "!") => self.operand(depth + 1)?.map(|value| (value == 0).into()),
            (_, "(") => match (self.binary(0, depth + 1)?, self.next()) {
                (value, close) if close.text == ")" => value,
                (_, other) => return Err(other.unexpected("')'")),
            },
            _ => return Err(token.unexpected("an integer")),
        })
    }
}
