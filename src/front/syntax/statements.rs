//! The parser's part for whole statements, and for the limit on their size.

use super::foreign;
use super::lexer::{Lexer, TokenKind};
use super::parser::{Level, Parser, Pending};
use super::{Locals, StackEffect, Statement, Step};
use crate::base::error::{Error, Result};

/// Statements and nesting make no operations, but they take memory, so the limit on operations
/// bounds them too. A lower limit than this does not.
pub(crate) const LEAST_SIZE_LIMIT: usize = 1 << 16;

impl Parser<'_, '_> {
    pub fn statement(&mut self) -> Result<()> {
        let first_token = self.lexer.current.span;
        if self.script.statements.len() >= self.size_limit() {
            return Err(self.too_many(self.size_limit(), "statements"));
        }
        let locals_before = self.script.locals.len();
        let (mut target, mut params) = (None, None);
        if self.lexer.at_definition() {
            target = Some(self.names.intern(self.lexer.advance().span, self.lexer.text));
            if self.lexer.advance().kind == TokenKind::Open {
                params = Some(self.local_names()?);
                self.lexer.advance();
                self.lexer.advance();
            }
        }
        let first_step = self.script.steps.len() as u32;
        let mut has_value = false;
        loop {
            if !has_value {
                self.operand()?;
            }
            loop {
                match self.lexer.current.kind {
                    TokenKind::Close => self.close_bracket()?,
                    TokenKind::CloseSquare => self.close_square()?,
                    TokenKind::Stray if self.lexer.at_swizzle() => {
                        self.lexer.advance();
                        let letters = self.lexer.advance().span;
                        self.emit(StackEffect::Swizzle, letters);
                        self.operations += 1;
                        self.check_size()?;
                    }
                    _ => break,
                }
            }
            has_value = if self.blocks.is_empty() {
                if !self.infix()? {
                    break;
                }
                false
            } else {
                (self.at_end_of_target() || !self.infix()?) && self.after_expression()?
            };
        }
        self.end_statement(target.is_some())?;
        if let Some(sign) = self.exclusive_or {
            let message =
                "'^' between two conditions is an exclusive or elsewhere, but a power here";
            let hint = "for an exclusive or, write '!=', as in (x > 0) != (y > 0), with brackets \
                        around each pair; for a power, write '**'";
            return Err(self.lexer.refuse(sign, message, hint));
        }
        let end_step = self.script.steps.len() as u32;
        let statement = Statement { target, params, first_token, first_step, end_step };
        self.script.statements.push(statement);
        if self.script.locals.len() > locals_before {
            let (texts, limit) = ((&*self.names, self.lexer.text), self.size_limit());
            self.binder.bind(&mut self.script, &statement, texts, limit)?;
            if self.binder.carried > limit {
                let error = Error::too_many(limit, "values that loops carry");
                return Err(error.at(first_token, self.lexer.text));
            }
        }
        Ok(())
    }

    /// Reads names with commas between them, for a function or a loop to bind.
    pub fn local_names(&mut self) -> Result<Locals> {
        let first = self.script.locals.len() as u32;
        while self.lexer.current.kind == TokenKind::Name {
            self.operations += 1;
            self.check_size()?;
            self.script.locals.push(self.names.intern(self.lexer.advance().span, self.lexer.text));
            if self.lexer.current.kind != TokenKind::Comma {
                break;
            }
            self.lexer.advance();
        }
        Ok(Locals { first, count: self.script.locals.len() as u32 - first })
    }

    fn end_statement(&mut self, has_target: bool) -> Result<()> {
        let token = self.lexer.current;
        let at_separator = matches!(token.kind, TokenKind::End | TokenKind::Semicolon);
        let is_call = |step: &Step| matches!(step.action, StackEffect::Call { .. });
        let follows_call = self.pending.is_empty() && self.script.steps.last().is_some_and(is_call);
        self.reduce(Level::Choice);
        if self.depth == 0 && (at_separator || token.starts_line) {
            Ok(())
        } else if (self.depth > 0 && self.at_separator()) || self.at_next_definition() {
            Err(self.unfinished())
        } else if token.kind == TokenKind::Assign && follows_call && !has_target {
            let hint = "define a function as in f(a, b) = a*b; '==' compares";
            Err(self.lexer.refuse(token.span, "a function's parameters must be names", hint))
        } else if let Some(hint) = self.hint_in_brackets() {
            let message =
                format!("expected an operator or ',' before {}", self.lexer.describe(token));
            Err(self.lexer.refuse_here(message, hint))
        } else {
            Err(self.lexer.missing_operator())
        }
    }

    /// The hint for a token that another language allows in the call or the list at hand.
    #[cold]
    fn hint_in_brackets(&self) -> Option<String> {
        use TokenKind::{Assign, Name, Number};
        let Lexer { previous, current, text, .. } = self.lexer;
        let before = self.lexer.spelling(previous);
        match (*self.pending.last()?, current.kind) {
            ((Pending::Call { .. }, name), Assign)
                if previous.kind == Name
                    && !previous.starts_line
                    && self.lexer.foreign_signs().is_none() =>
            {
                foreign::named_argument(name.of(text), before)
            }
            ((Pending::List { .. }, _), Name | Number)
                if previous.span.end < current.span.start
                    && foreign::word(self.lexer.spelling(current)).is_none() =>
            {
                Some(
                    "put ',' between elements, as in [[a, b], [c, d]]; to multiply, write '*'"
                        .into(),
                )
            }
            _ => None,
        }
    }

    pub fn at_separator(&self) -> bool {
        use TokenKind::{CloseBrace, End, Semicolon};
        matches!(self.lexer.current.kind, End | Semicolon | CloseBrace)
    }

    pub fn at_next_definition(&self) -> bool {
        self.lexer.current.starts_line && self.lexer.at_definition()
    }

    fn size_limit(&self) -> usize {
        self.max_operations.max(LEAST_SIZE_LIMIT)
    }

    /// Stops a text that is sure to pass the limit before it fills the memory. The exact count of
    /// operations is the graph builder's.
    pub fn check_size(&self) -> Result<()> {
        if self.operations > self.size_limit() {
            Err(self.too_many(self.max_operations, "operations"))
        } else if self.pending.len() > self.size_limit() {
            Err(self.too_many(self.size_limit(), "levels of nesting"))
        } else {
            Ok(())
        }
    }

    #[cold]
    fn too_many(&self, limit: usize, things: &str) -> Error {
        Error::too_many(limit, things).at(self.lexer.current.span, self.lexer.text)
    }
}
