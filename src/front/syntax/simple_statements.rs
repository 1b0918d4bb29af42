//! The parser's part for a block's assignments, values and calls.

use super::blocks::Body;
use super::lexer::{Lexer, TokenKind};
use super::parser::{Parser, Pending};
use super::{Name, StackEffect, Step};
use crate::base::error::{Error, Result, Span, Status};
use crate::graph::Operator::{self, Add, Div, Mul, Sub};

/// Which part of a statement an expression is.
#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    /// What a sign after it may show to be a target, after this many others.
    Target {
        first_step: u32,
        earlier: u32,
    },
    /// The target after a `++` or `--`, with the place of that.
    Stepped {
        first_step: u32,
        operator: Operator,
        sign: Span,
    },
    /// What is assigned.
    Value {
        targets: u32,
        earlier: u32,
        operator: Option<Operator>,
    },
    Expression,
    Return,
}

impl Parser<'_, '_> {
    /// Whether a statement so far is one value without operators, and now assigns to it.
    pub fn at_end_of_target(&self) -> bool {
        let token = self.lexer.current;
        match self.pending.last() {
            Some((Pending::Statement(Part::Target { .. }), _)) => {
                matches!(token.kind, TokenKind::Assign | TokenKind::Comma)
                    || self.update().is_some()
            }
            Some((Pending::Statement(Part::Stepped { .. }), _)) => {
                token.kind != TokenKind::OpenSquare || token.starts_line
            }
            _ => false,
        }
    }

    /// The operator of the `++` or `--` that starts here, and a lexer that stands after it.
    fn double_sign(&self) -> Option<(Operator, Lexer<'_>)> {
        let (current, next) = (self.lexer.current, self.lexer.next);
        let TokenKind::Binary(operator @ (Add | Sub)) = current.kind else { return None };
        (next.kind == current.kind && current.span.end == next.span.start).then(|| {
            let mut ahead = self.lexer.clone();
            ahead.advance();
            ahead.advance();
            (operator, ahead)
        })
    }

    /// The operator of the `++name` or `--name` that starts here.
    pub fn prefix_update(&self) -> Option<Operator> {
        let (operator, Lexer { current: after, .. }) = self.double_sign()?;
        (after.kind == TokenKind::Name && !after.starts_line).then_some(operator)
    }

    pub fn begin_prefix_update(&mut self, operator: Operator) {
        let sign = self.lexer.advance().span;
        self.lexer.advance();
        let part = Part::Stepped { first_step: self.script.next_step(), operator, sign };
        self.pending.push((Pending::Statement(part), self.lexer.current.span));
    }

    /// In a block's expression, refuses two signs that C would take as an update. `a--b` is none.
    pub fn refuse_double_sign(&self, follows_value: bool) -> Result<()> {
        use TokenKind::{Binary, Name, Open};
        let Some((_, ahead)) = self.double_sign().filter(|_| !self.blocks.is_empty()) else {
            return Ok(());
        };
        let is_update = match follows_value && !self.lexer.current.starts_line {
            true => ahead.at_statement_end() || matches!(ahead.current.kind, Binary(_)),
            false => matches!(ahead.current.kind, Name | Open),
        };
        if is_update { Err(self.misplaced_update(self.lexer.current.span)) } else { Ok(()) }
    }

    #[cold]
    fn misplaced_update(&self, sign: Span) -> Error {
        let message = format!("'{0}{0}' has no value", sign.of(self.lexer.text));
        let hint = "make the update a statement of its own, or put a blank between two signs";
        self.lexer.refuse(sign, message, hint)
    }

    /// The operator of the `+=` or `++` that starts here, or of one of their kin.
    fn update(&self) -> Option<Operator> {
        let (current, next) = (self.lexer.current, self.lexer.next);
        let TokenKind::Binary(operator @ (Add | Sub | Mul | Div)) = current.kind else {
            return None;
        };
        if current.span.end != next.span.start {
            return None;
        }
        if let Some((_, ahead)) = self.double_sign().filter(|_| !current.starts_line) {
            return ahead.at_statement_end().then_some(operator);
        }
        (next.kind == TokenKind::Assign).then_some(operator)
    }

    /// Makes a place of the value before the sign, and goes on as [`Parser::next_statement`] does.
    pub fn end_target(&mut self) -> Result<bool> {
        let Some((Pending::Statement(part), start)) = self.pending.pop() else {
            unreachable!("the caller has looked");
        };
        let (first_step, earlier, operator) = match part {
            Part::Target { first_step, earlier } => (first_step, earlier, self.update()),
            Part::Stepped { sign, .. } if !self.lexer.at_statement_end() => {
                return Err(self.misplaced_update(sign));
            }
            Part::Stepped { first_step, operator, .. } => (first_step, 0, Some(operator)),
            _ => unreachable!("the caller has looked"),
        };
        let sign = self.lexer.current;
        let symbol = match self.script.steps[first_step as usize] {
            Step { action: StackEffect::Variable(symbol), span } if span == start => symbol,
            _ if sign.kind == TokenKind::Comma => return Err(self.lexer.missing_operator()),
            _ => {
                let hint = "assign to a name, u[i] or p.x; define a function outside the block; \
                            '==' compares";
                return Err(self.lexer.refuse_here("this cannot be assigned to", hint));
            }
        };
        let is_read = operator.is_some() || self.script.next_step() > first_step + 1;
        self.script.steps[first_step as usize].action = StackEffect::Target { symbol, is_read };
        self.block().assigned.push(Name { symbol, span: start });
        self.operations += 1;
        if let Part::Stepped { sign, .. } = part {
            return self.step_by_one(operator, sign);
        }
        self.lexer.advance();
        let targets = earlier + 1;
        if sign.kind == TokenKind::Comma {
            let part = Part::Target { first_step: self.script.next_step(), earlier: targets };
            self.pending.push((Pending::Statement(part), self.lexer.current.span));
            return Ok(false);
        }
        if operator.is_some() && targets > 1 {
            let message = "an update has one target";
            return Err(self.lexer.refuse(sign.span, message, "write a, b = a + 1, b + 1"));
        }
        if operator.is_some() && self.lexer.advance().kind != TokenKind::Assign {
            return self.step_by_one(operator, sign.span);
        }
        let part = Part::Value { targets, earlier: 0, operator };
        self.pending.push((Pending::Statement(part), sign.span));
        Ok(false)
    }

    fn step_by_one(&mut self, operator: Option<Operator>, sign: Span) -> Result<bool> {
        self.emit(StackEffect::Number(1.0), sign);
        self.emit(StackEffect::Assign { targets: 1, values: 1, operator }, sign);
        self.next_statement()
    }

    /// Ends the expression that began at `span`, and goes on as [`Parser::next_statement`] does.
    pub fn end_part(&mut self, part: Part, span: Span) -> Result<bool> {
        self.pending.pop();
        if let Part::Value { targets, earlier, operator } = part
            && self.lexer.current.kind == TokenKind::Comma
            && targets > 1
        {
            self.lexer.advance();
            let part = Part::Value { targets, earlier: earlier + 1, operator };
            self.pending.push((Pending::Statement(part), span));
            return Ok(false);
        }
        self.expect_statement_end()?;
        while self.lexer.current.kind == TokenKind::Semicolon {
            self.lexer.advance();
        }
        let is_last = matches!(self.pending.last(), Some((Pending::Body(Body::Block), _)))
            && matches!(self.lexer.current.kind, TokenKind::CloseBrace | TokenKind::End);
        let action = match part {
            Part::Value { targets, earlier, operator } => {
                let values = earlier + 1;
                if values != targets && values != 1 {
                    let message = format!("{values} values for {targets} targets");
                    return Err(self.lexer.refuse(span, message, "write a, b = b, a"));
                }
                StackEffect::Assign { targets, values, operator }
            }
            Part::Stepped { sign, .. } => return Err(self.misplaced_update(sign)),
            Part::Target { earlier: 1.., .. } => {
                let hint = "assign as in a, b = b, a; several values are an array, as in [a, b]";
                return Err(self.lexer.refuse(span, "expected '=' after the targets", hint));
            }
            _ if is_last || matches!(part, Part::Return) => {
                self.block().has_value = true;
                StackEffect::Return
            }
            _ if self.script.ends_with_call() => StackEffect::Discard,
            _ => return Err(unused_value().at(span, self.lexer.text)),
        };
        self.emit(action, span);
        self.next_statement()
    }

    pub fn expect_statement_end(&self) -> Result<()> {
        if self.lexer.at_statement_end() { Ok(()) } else { Err(self.lexer.missing_operator()) }
    }
}

/// The error for a statement that does nothing.
#[cold]
pub(crate) fn unused_value() -> Error {
    let hint = "assign it, or write 'return' before it: only a block's last statement is its \
                value, and a function changes nothing outside itself";
    Error::new(Status::Syntax, "this value is not used").with_hint(hint)
}
