//! The parser's part for square brackets: lists, comprehensions and indices.

use super::lexer::TokenKind;
use super::parser::{Level, Parser, Pending};
use super::{Locals, StackEffect, Step};
use crate::base::error::{Result, Span};

impl Parser<'_, '_> {
    pub fn open_list(&mut self) {
        let (begin, span) = (self.script.next_step(), self.lexer.current.span);
        self.emit(StackEffect::Nothing, span);
        self.open(Pending::List { begin, commas: 0 }, span);
    }

    /// Whether the current `]`, where a value should start, ends `[]` or `[a, b,]`.
    pub fn ends_list_early(&self) -> bool {
        matches!(self.pending.last(), Some((Pending::List { .. }, _)))
            && matches!(self.lexer.previous.kind, TokenKind::OpenSquare | TokenKind::Comma)
    }

    pub fn close_square(&mut self) -> Result<()> {
        self.reduce(Level::Choice);
        match self.pending.last() {
            Some(&(Pending::List { commas, .. }, span)) => {
                self.emit(StackEffect::Array(commas + u32::from(!self.ends_list_early())), span);
            }
            Some(&(Pending::Index, span)) => self.emit(StackEffect::Index, span),
            Some(&(Pending::Clause { begin, names }, span)) => {
                self.end_clause(names, span);
                self.emit(StackEffect::Repeat(begin + 1), span);
                let after = self.script.next_step();
                let first = &mut self.script.steps[begin as usize];
                if let StackEffect::Begin { end, .. } = &mut first.action {
                    *end = after;
                }
            }
            Some((open, _)) if !open.is_statement() => return Err(self.unfinished()),
            _ => return Err(self.lexer.missing_operator()),
        }
        self.pending.pop();
        self.depth -= 1;
        self.operations += 1;
        self.lexer.advance();
        Ok(())
    }

    /// Reads the `for k in` or `if` that follows a value, and says whether there was one.
    pub fn clause(&mut self) -> Result<bool> {
        let (word, is_loop) = (self.lexer.current.span, self.lexer.at_word("for"));
        if !is_loop && !self.lexer.at_word("if") {
            return Ok(false);
        }
        self.reduce(Level::Choice);
        let begin = match self.pending.last() {
            Some(&(Pending::List { begin, commas: 0 }, bracket)) if is_loop => {
                if let Some(&Step { action: StackEffect::Spread, span }) = self.script.steps.last()
                {
                    let hint = "write [v for row in A for v in row]";
                    return Err(self.lexer.refuse(span, "a loop's element cannot be spread", hint));
                }
                self.emit(StackEffect::Yield, bracket);
                let clauses = self.script.next_step();
                self.script.steps[begin as usize].action = StackEffect::Begin { clauses, end: 0 };
                begin
            }
            Some(&(Pending::Clause { begin, names }, span)) => {
                self.end_clause(names, span);
                begin
            }
            _ => return Ok(false),
        };
        self.lexer.advance();
        let hint = "write a loop as in [x^k for k in range(5)]";
        let names = is_loop.then(|| self.loop_names(hint)).transpose()?;
        self.pending.pop();
        self.pending.push((Pending::Clause { begin, names }, word));
        self.operations += 1;
        Ok(true)
    }

    /// Reads `a, b in` or `(a, b) in`.
    pub fn loop_names(&mut self, hint: &str) -> Result<Locals> {
        let bracketed = self.skip(TokenKind::Open);
        let names = self.local_names()?;
        if bracketed && self.lexer.at_word("in") {
            return Err(self.lexer.refuse_here("round brackets cannot hold a whole 'for'", hint));
        }
        if names.count == 0
            || (bracketed && !self.skip(TokenKind::Close))
            || !self.lexer.at_word("in")
        {
            let found = self.lexer.describe(self.lexer.current);
            let message = format!("expected a name and 'in' after 'for', found {found}");
            return Err(self.lexer.refuse_here(message, hint));
        }
        self.lexer.advance();
        Ok(names)
    }

    fn skip(&mut self, kind: TokenKind) -> bool {
        self.lexer.current.kind == kind && self.lexer.advance().kind == kind
    }

    fn end_clause(&mut self, names: Option<Locals>, span: Span) {
        self.emit(names.map_or(StackEffect::Filter, StackEffect::For), span);
    }
}
