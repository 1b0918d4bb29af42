//! The translator's place in the tokens, and moving on from it.

use super::faults::{Checked, Fault};
use super::lexer::{Kind, Token};
use super::translator::Translator;
use super::writer::At;
use crate::base::error::Status;

impl<'t, 'a> Translator<'t, 'a> {
    pub fn token(&self, at: At) -> &'t Token<'a> {
        &self.tokens[at.0.min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> &'t Token<'a> {
        self.token(self.next)
    }

    pub fn peek_second(&self) -> &'t Token<'a> {
        self.token(At(self.next.0 + 1))
    }

    pub fn advance(&mut self) -> At {
        let at = self.next;
        self.next.0 += usize::from(self.peek().kind != Kind::End);
        at
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.peek().text == text;
        self.next.0 += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, text: &str) -> Checked<()> {
        if self.eat(text) { Ok(()) } else { Err(self.peek().unexpected(&format!("'{text}'"))) }
    }

    pub fn name(&mut self) -> Checked<At> {
        match self.peek() {
            token if token.kind == Kind::Name => Ok(self.advance()),
            token => Err(token.unexpected("a name")),
        }
    }

    /// Goes past the token at hand and, if that opens a bracket, past all that it holds.
    pub fn skip_brackets(&mut self) -> Checked<()> {
        let mut open = Vec::new();
        loop {
            let at = self.advance();
            match (self.token(at).text, open.last()) {
                ("(", _) => open.push((at, ")")),
                ("[", _) => open.push((at, "]")),
                ("{", _) => open.push((at, "}")),
                (text, Some(&(_, closer))) if text == closer => _ = open.pop(),
                ("" | "}", Some(&(bracket, _))) => return Err(self.unclosed(bracket)),
                (")" | "]", Some(&(_, "}"))) => {
                    return Err(self.about(Status::Syntax, at, "closes no bracket"));
                }
                (")" | "]", Some(&(bracket, _))) => return Err(self.unclosed(bracket)),
                _ => {}
            }
            if open.is_empty() {
                return Ok(());
            }
        }
    }

    #[cold]
    fn unclosed(&self, bracket: At) -> Fault {
        self.about(Status::Syntax, bracket, "is never closed")
    }
}
