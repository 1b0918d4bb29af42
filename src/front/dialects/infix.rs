//! The grammar that muParser and fparser share, from our own tokens.
//!
//! Unlike in our language, comparisons chain from the left, a line break is always a blank, and a
//! definition holds only for the text after it.

use rustc_hash::FxHashMap;

use super::Dialect;
use crate::base::error::{Error, Result, Span};
use crate::front::syntax::{
    Interner, Level, Lexer, Script, StackEffect, Statement, Step, Symbol, Token, TokenKind,
    takes_derivative,
};
use crate::graph::Operator;

/// Something that has begun, and waits for the text to its right.
#[derive(Clone, Copy)]
enum Pending {
    Operator(StackEffect, Level),
    /// A `?` before its `:`.
    Question,
    Group,
    Call {
        function: Symbol,
        commas: u32,
        bracket: Span,
    },
}

struct Parser<'a, 'n> {
    is_fparser: bool,
    lexer: Lexer<'a>,
    names: &'n mut Interner<'a>,
    script: Script,
    pending: Vec<(Pending, Span)>,
    /// For each name that has been defined, the symbol of its last definition.
    latest: FxHashMap<Symbol, Symbol>,
    max_operations: usize,
}

pub(super) fn parse<'a>(
    dialect: Dialect,
    text: &'a str,
    names: &mut Interner<'a>,
    max_operations: usize,
) -> Result<Script> {
    let mut parser = Parser {
        is_fparser: dialect == Dialect::Fparser,
        lexer: Lexer::new(text),
        names,
        script: Script::for_text(text, dialect),
        pending: Vec::with_capacity(16),
        latest: FxHashMap::default(),
        max_operations,
    };
    while parser.lexer.current.kind != TokenKind::End
        || parser.lexer.previous.kind == TokenKind::Comma
    {
        parser.statement()?;
    }
    match parser.script.statements.last() {
        Some(last) if last.target.is_some() => {
            let hint = "the value comes after the definitions, as in a := x + 1; a*a";
            Err(parser.lexer.refuse(last.first_token, "the formula ends with a definition", hint))
        }
        _ => Ok(parser.script),
    }
}

impl Parser<'_, '_> {
    fn statement(&mut self) -> Result<()> {
        let Token { kind, span: first_token, .. } = self.lexer.current;
        let defines = self.is_fparser
            && kind == TokenKind::Name
            && self.lexer.spelling(self.lexer.next) == ":=";
        if defines {
            self.lexer.advance();
            self.lexer.advance();
        }
        let first_step = self.script.next_step();
        loop {
            self.operand()?;
            while self.lexer.current.kind == TokenKind::Close {
                self.close_bracket()?;
            }
            if !self.infix()? {
                break;
            }
        }
        let target = defines.then(|| {
            let spelled = self.names.intern(first_token, self.lexer.text);
            let name = self.names.namesake(spelled);
            self.latest.insert(spelled.symbol, name.symbol);
            name
        });
        let end_step = self.script.next_step();
        let statement = Statement { target, params: None, first_token, first_step, end_step };
        self.script.statements.push(statement);
        Ok(())
    }

    /// Reads prefix operators and opening brackets, up to and including the first whole value.
    fn operand(&mut self) -> Result<()> {
        loop {
            // An operation and the operands that it adds are at most three steps.
            let operations = self.script.steps.len() / 3;
            self.lexer.check_size(operations, self.pending.len(), self.max_operations)?;
            let Token { kind, span, .. } = self.lexer.current;
            match kind {
                TokenKind::Number => {
                    let value = self.lexer.number()?;
                    self.emit(StackEffect::Number(value), span);
                    return Ok(());
                }
                TokenKind::Name if self.lexer.next.kind != TokenKind::Open => {
                    self.variable();
                    return Ok(());
                }
                TokenKind::Name => {
                    let function = self.names.intern(span, self.lexer.text).symbol;
                    self.lexer.advance();
                    let bracket = self.lexer.advance().span;
                    if self.lexer.current.kind == TokenKind::Close {
                        self.lexer.advance();
                        self.emit(StackEffect::Call { function, arguments: 0 }, span);
                        return Ok(());
                    }
                    self.pending.push((Pending::Call { function, commas: 0, bracket }, span));
                }
                TokenKind::Open => self.begin(Pending::Group),
                TokenKind::Bang => self.begin_operator(Operator::Not, Level::Prefix),
                TokenKind::Binary(Operator::Sub) => {
                    self.begin_operator(Operator::Neg, Level::Prefix)
                }
                TokenKind::Binary(Operator::Add) => _ = self.lexer.advance(),
                _ => return Err(self.lexer.missing_operand()),
            }
        }
    }

    fn variable(&mut self) {
        let span = self.lexer.advance().span;
        let spelled = self.names.intern(span, self.lexer.text).symbol;
        self.emit(StackEffect::Variable(*self.latest.get(&spelled).unwrap_or(&spelled)), span);
        if let Some((Pending::Call { commas: 1, .. }, function)) =
            self.pending.iter().rev().take(2).find(|it| !matches!(it.0, Pending::Group))
            && takes_derivative(function.of(self.lexer.text))
        {
            self.emit(StackEffect::Varied, span);
        }
    }

    fn close_bracket(&mut self) -> Result<()> {
        self.reduce(Level::Choice);
        match self.pending.last() {
            Some((Pending::Group, _)) => {}
            Some(&(Pending::Call { function, commas, .. }, span)) => {
                self.emit(StackEffect::Call { function, arguments: commas + 1 }, span);
            }
            Some(&open) => return Err(self.unfinished(open)),
            None => return Err(self.lexer.missing_operator()),
        }
        self.pending.pop();
        self.lexer.advance();
        Ok(())
    }

    /// Reads the sign after a value, and says whether the statement goes on.
    fn infix(&mut self) -> Result<bool> {
        let token = self.lexer.current;
        match token.kind {
            TokenKind::Binary(operator) => self.binary(operator),
            TokenKind::Assign if self.is_fparser && self.lexer.spelling(token) == "=" => {
                self.binary(Operator::Equal)
            }
            TokenKind::Percent => {
                self.reduce(Level::Product);
                self.begin(Pending::Operator(StackEffect::Remainder, Level::Product));
            }
            TokenKind::Question => {
                self.reduce(Level::Or);
                self.begin(Pending::Question);
            }
            TokenKind::Colon | TokenKind::Comma | TokenKind::Semicolon | TokenKind::End => {
                return self.separator();
            }
            _ => return Err(self.unexpected()),
        }
        Ok(true)
    }

    fn separator(&mut self) -> Result<bool> {
        use TokenKind::{Colon, Comma, End, Semicolon};
        self.reduce(Level::Choice);
        let (kind, choice) = (self.lexer.current.kind, self.meaning(Operator::If));
        match (kind, self.pending.last_mut()) {
            (Colon, Some((pending @ Pending::Question, _))) => {
                *pending = Pending::Operator(choice, Level::Choice);
            }
            (Comma, Some((Pending::Call { commas, .. }, _))) => *commas += 1,
            (Semicolon | End, Some(&mut open)) | (_, Some(&mut open @ (Pending::Question, _))) => {
                return Err(self.unfinished(open));
            }
            (Semicolon | End, None) => {}
            (Comma, None) if !self.is_fparser => {}
            _ => return Err(self.unexpected()),
        }
        self.lexer.advance();
        Ok(!self.pending.is_empty())
    }

    fn binary(&mut self, operator: Operator) {
        let level = Level::of(operator);
        // Nothing binds more tightly than a power, and powers group to the right.
        if level != Level::Power {
            self.reduce(level);
        }
        self.begin_operator(operator, level);
    }

    /// What the current token does as this operator.
    fn meaning(&self, operator: Operator) -> StackEffect {
        let is_plain = match self.is_fparser {
            true => !operator.is_condition() && !matches!(operator, Operator::If | Operator::Pow),
            false => !matches!(self.lexer.spelling(self.lexer.current), "&" | "|"),
        };
        if is_plain { StackEffect::Operator(operator) } else { StackEffect::Redefined(operator) }
    }

    fn begin_operator(&mut self, operator: Operator, level: Level) {
        self.begin(Pending::Operator(self.meaning(operator), level));
    }

    fn begin(&mut self, pending: Pending) {
        self.pending.push((pending, self.lexer.advance().span));
    }

    /// Emits the pending operators that bind at least as tightly as `level`.
    fn reduce(&mut self, level: Level) {
        while let Some(&(Pending::Operator(action, own), span)) = self.pending.last()
            && own >= level
        {
            self.pending.pop();
            // A whole power is the same everywhere, and exports show it more plainly as ours.
            let is_whole_power = own == Level::Power
                && matches!(self.script.steps.last().map(|it| it.action),
                    Some(StackEffect::Number(power)) if power.fract() == 0.0);
            self.emit(
                if is_whole_power { StackEffect::Operator(Operator::Pow) } else { action },
                span,
            );
        }
    }

    fn emit(&mut self, action: StackEffect, span: Span) {
        self.script.steps.push(Step { action, span });
    }

    /// The error for the current token, which follows a value.
    #[cold]
    fn unexpected(&self) -> Error {
        let hint = match (self.lexer.current.kind, self.is_fparser) {
            (TokenKind::Assign, false) => "write '==' to compare; this dialect has no assignment",
            (TokenKind::Assign, true) => "':=' defines one name, at the start or after a ';'",
            (TokenKind::Comma, false) => "a list of results has no brackets around it",
            (TokenKind::Comma, true) => "a decimal point is '.'; ',' only separates arguments",
            (TokenKind::OpenSquare | TokenKind::OpenBrace | TokenKind::At, _) => {
                "this dialect has no arrays or blocks"
            }
            _ => return self.lexer.missing_operator(),
        };
        let message = format!("unexpected {}", self.lexer.describe(self.lexer.current));
        self.lexer.refuse_here(message, hint)
    }

    #[cold]
    fn unfinished(&self, (open, span): (Pending, Span)) -> Error {
        self.lexer.unfinished(if let Pending::Call { bracket, .. } = open { bracket } else { span })
    }
}
