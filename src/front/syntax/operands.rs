//! The parser's part for the start of a value: prefix operators, numbers, names and calls.

use super::StackEffect;
use super::lexer::{Lexer, Token, TokenKind};
use super::parser::{Level, Parser, Pending};
use crate::base::error::Result;
use crate::graph::Operator;

/// How deep in brackets a name may lie for `grad` to vary it.
const LISTS_AROUND_VARIED: usize = 4;

/// Whether `function` takes a derivative by the name that is its second argument.
pub(crate) fn takes_derivative(function: &str) -> bool {
    ["diff", "grad"].iter().any(|it| it.eq_ignore_ascii_case(function))
}

impl Parser<'_, '_> {
    /// Reads prefix operators and opening brackets, up to and including the first whole value.
    pub fn operand(&mut self) -> Result<()> {
        loop {
            self.check_size()?;
            let Token { kind, span, .. } = self.lexer.current;
            match kind {
                TokenKind::Number => return self.number(),
                TokenKind::Name if self.at_word_not() => self.word_not()?,
                TokenKind::Name => {
                    if self.name() {
                        return Ok(());
                    }
                }
                TokenKind::Open => self.open(Pending::Group { after_not: false }, span),
                TokenKind::OpenSquare => self.open_list(),
                TokenKind::OpenBrace => {
                    self.open_block();
                    if self.next_statement()? {
                        return Ok(());
                    }
                }
                TokenKind::Binary(Operator::Mul) if self.at_item() => self.begin(Pending::Spread),
                TokenKind::CloseSquare if self.ends_list_early() => return Ok(()),
                TokenKind::Text if self.at_text_argument() => {
                    self.emit(StackEffect::Text, span);
                    self.lexer.advance();
                    return Ok(());
                }
                TokenKind::Bang => self.begin(Pending::Operator(Operator::Not, Level::Prefix)),
                TokenKind::Binary(sign @ (Operator::Add | Operator::Sub)) => self.sign(sign)?,
                _ => return Err(self.lexer.missing_operand()),
            }
        }
    }

    /// Whether the current token starts an argument, or an element of a list.
    fn at_item(&self) -> bool {
        matches!(self.pending.last(), Some((Pending::Call { .. } | Pending::List { .. }, _)))
            && self.lexer.previous.kind != TokenKind::Binary(Operator::Add)
    }

    /// Whether a name here is what `diff` or `grad` varies, or one of a list of those.
    #[inline]
    fn at_varied_name(&self) -> bool {
        let is_list = |it: &Pending| {
            matches!(it, Pending::List { .. } | Pending::Spread | Pending::Group { .. })
        };
        let mut around = self.pending.iter().rev().take(LISTS_AROUND_VARIED + 1);
        matches!(around.find(|it| !is_list(&it.0)), Some((Pending::Call { commas: 1, .. }, name))
            if takes_derivative(name.of(self.lexer.text)))
    }

    /// Whether the current token is a whole argument of a function that takes text.
    fn at_text_argument(&self) -> bool {
        matches!(self.pending.last(), Some((Pending::Call { .. }, name))
            if ["require", "interp"].iter().any(|it| it.eq_ignore_ascii_case(name.of(self.lexer.text))))
            && matches!(self.lexer.next.kind, TokenKind::Close | TokenKind::Comma | TokenKind::End)
    }

    fn number(&mut self) -> Result<()> {
        let value = self.lexer.number()?;
        self.emit(StackEffect::Number(value), self.lexer.previous.span);
        Ok(())
    }

    /// Reads a variable or the start of a call, and says whether that made a whole value.
    fn name(&mut self) -> bool {
        let span = self.lexer.advance_name();
        // SymPy's last condition. Outside a tuple, and without a signature, it is an input.
        if matches!(self.pending.last(), Some((Pending::Tuple { .. }, _)))
            && span.of(self.lexer.text) == "True"
        {
            self.emit(StackEffect::Number(1.0), span);
            return true;
        }
        let symbol = self.names.intern(span, self.lexer.text).symbol;
        let after = self.lexer.current;
        if after.kind != TokenKind::Open || self.may_start_statement(after) {
            self.emit(StackEffect::Variable(symbol), span);
            if self.at_varied_name() {
                self.emit(StackEffect::Varied, span);
            }
            return true;
        }
        if self.lexer.next.kind == TokenKind::Close {
            self.lexer.advance();
            self.lexer.advance();
            self.emit(StackEffect::Call { function: symbol, arguments: 0 }, span);
            return true;
        }
        self.open(Pending::Call { function: symbol, commas: 0, bracket: after.span.start }, span);
        false
    }

    fn sign(&mut self, sign: Operator) -> Result<()> {
        let Lexer { previous, current, .. } = self.lexer;
        if current.starts_line && self.lexer.spelling(previous) == "&" {
            return Err(self.lexer.continuation(previous));
        }
        self.refuse_double_sign(false)?;
        match sign {
            Operator::Sub => self.begin(Pending::Operator(Operator::Neg, Level::Prefix)),
            _ => _ = self.lexer.advance(),
        }
        Ok(())
    }

    /// Whether the current name is the operator `not`, rather than a variable of that name.
    fn at_word_not(&self) -> bool {
        use TokenKind::{Bang, Name, Number, Open, OpenSquare};
        matches!(self.lexer.next.kind, Name | Number | Open | OpenSquare | Bang)
            && self.lexer.at_word("not")
            && !self.may_start_statement(self.lexer.next)
    }

    fn word_not(&mut self) -> Result<()> {
        let next = self.lexer.next;
        if next.kind != TokenKind::Open && self.pending_level() > Some(Level::Not) {
            let message = "'not' binds more loosely than the operator before it";
            return Err(self.lexer.refuse_here(message, "write (not x), or !x"));
        }
        self.begin(Pending::Operator(Operator::Not, Level::Not));
        if next.kind == TokenKind::Open {
            self.open(Pending::Group { after_not: true }, next.span);
        }
        Ok(())
    }
}
