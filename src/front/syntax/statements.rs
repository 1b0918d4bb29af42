//! The parser's part for whole statements.

use super::foreign;
use super::lexer::{Lexer, TokenKind};
use super::parser::{Level, Parser, Pending};
use super::{Locals, StackEffect, Statement, size_limit};
use crate::base::error::{Error, Result};

impl Parser<'_, '_> {
    pub fn statement(&mut self) -> Result<()> {
        let first_token = self.lexer.current.span;
        let limit = size_limit(self.max_operations);
        if self.script.statements.len() >= limit {
            return Err(self.lexer.too_many(limit, "statements"));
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
        let first_step = self.script.next_step();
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
        let end_step = self.script.next_step();
        let statement = Statement { target, params, first_token, first_step, end_step };
        self.script.statements.push(statement);
        if self.script.locals.len() > locals_before {
            self.binder.bind(&mut self.script, &statement, self.names, self.lexer.text, limit)?;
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
        let follows_call = self.pending.is_empty() && self.script.ends_with_call();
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
}
