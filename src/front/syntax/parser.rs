//! Tokens to statements, by operator precedence over an explicit stack.

use std::sync::LazyLock;

use super::blocks::{Body, Header, OpenBlock};
use super::fixed_form::refuse_marks;
use super::foreign::{self, is_comparing_call};
use super::lexer::{Lexer, Token, TokenKind};
use super::locals::Binder;
use super::simple_statements::Part;
use super::{Interner, Locals, Script, StackEffect, Step, Symbol, size_limit, split_library};
use crate::base::error::{Error, Result, Span, Status};
use crate::front::dialects::Dialect;
use crate::graph::Operator;
use crate::graph::builtins::{Builtin, named};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Choice,
    Or,
    And,
    /// The word `not`. The sign `!` is a `Prefix`.
    Not,
    Comparison,
    Sum,
    Product,
    Prefix,
    Power,
}

impl Level {
    /// That of an operator with two operands.
    #[inline(always)]
    pub fn of(operator: Operator) -> Self {
        match operator {
            Operator::Or => Self::Or,
            Operator::And => Self::And,
            Operator::Add | Operator::Sub => Self::Sum,
            Operator::Mul | Operator::Div => Self::Product,
            Operator::Pow => Self::Power,
            _ => Self::Comparison,
        }
    }
}

/// Something that has begun, and waits for the text to its right.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pending {
    Operator(Operator, Level),
    /// A `^` after a condition.
    PowerOfCondition,
    Remainder,
    Product,
    Spread,
    /// A `?` before its `:`.
    Question,
    Group {
        after_not: bool,
    },
    Call {
        function: Symbol,
        commas: u32,
        bracket: u32,
    },
    /// Python's `(a, b)` as an argument of one of its functions, which takes it as an array.
    Tuple {
        commas: u32,
    },
    /// A `[` that starts a value. `begin` is its step.
    List {
        begin: u32,
        commas: u32,
    },
    /// A `for` with these names, or else an `if`, of the comprehension that starts at `begin`.
    Clause {
        begin: u32,
        names: Option<Locals>,
    },
    Index,
    Body(Body),
    Header(Header),
    Statement(Part),
}

pub(super) struct Parser<'a, 'n> {
    pub lexer: Lexer<'a>,
    pub names: &'n mut Interner<'a>,
    pub script: Script,
    pub binder: Binder,
    pub pending: Vec<(Pending, Span)>,
    pub blocks: Vec<OpenBlock>,
    /// How many brackets and `?` are open in the innermost block. While any is, a line break is a
    /// blank.
    pub depth: usize,
    /// How many operations the steps so far will make, at the least.
    pub operations: usize,
    pub max_operations: usize,
    /// The first `^` between two conditions, which its statement's end refuses.
    pub exclusive_or: Option<Span>,
}

/// Parses a formula, whose length must fit in a `u32`.
pub(crate) fn parse<'a>(
    text: &'a str,
    names: &mut Interner<'a>,
    max_operations: usize,
) -> Result<Script> {
    // Millions of different names take seconds to tell apart, so a text that is long enough to have
    // too many is first tried without.
    if text.len() / 4 > size_limit(max_operations)
        && let Err(error) = statements(text, &mut Interner::blind(), max_operations)
        && error.status() == Status::Limit
    {
        return Err(error);
    }
    refuse_marks(text, names)?;
    statements(text, names, max_operations)
}

fn statements<'a>(
    text: &'a str,
    names: &mut Interner<'a>,
    max_operations: usize,
) -> Result<Script> {
    let mut parser = Parser {
        lexer: Lexer::new(text),
        names,
        script: Script::for_text(text, Dialect::Hotexpr),
        binder: Binder::default(),
        pending: Vec::with_capacity(16),
        blocks: Vec::new(),
        depth: 0,
        operations: 0,
        max_operations,
        exclusive_or: None,
    };
    loop {
        match parser.lexer.current.kind {
            TokenKind::End => return Ok(parser.script),
            TokenKind::Semicolon => _ = parser.lexer.advance(),
            _ => parser.statement()?,
        }
    }
}

impl Parser<'_, '_> {
    pub fn close_bracket(&mut self) -> Result<()> {
        self.reduce(Level::Choice);
        let after_not = match self.pending.last() {
            Some(&(Pending::Group { after_not }, _)) => after_not,
            Some(&(Pending::Call { function, commas, .. }, span)) => {
                if commas > 0 && self.is_choice(span) {
                    self.emit(StackEffect::EndBranch, span);
                }
                self.emit(StackEffect::Call { function, arguments: commas + 1 }, span);
                false
            }
            Some(&(Pending::Tuple { commas }, span)) => {
                self.emit(StackEffect::Array(commas + 1), span);
                false
            }
            Some((open, _)) if !open.is_statement() => return Err(self.unfinished()),
            _ => return Err(self.lexer.missing_operator()),
        };
        self.pending.pop();
        self.depth -= 1;
        self.lexer.advance();
        if after_not && self.binary_operator().and_then(Pending::level) > Some(Level::Not) {
            let sign = self.lexer.spelling(self.lexer.current);
            let hint = format!("write (not(a)) {sign} b, or not(a {sign} b)");
            let message = format!("it is unclear whether 'not' applies before or after '{sign}'");
            return Err(self.lexer.refuse_here(message, hint));
        }
        Ok(())
    }

    /// Reads the sign that joins a value to the next one, and says whether there was one.
    pub fn infix(&mut self) -> Result<bool> {
        if let Some(operator) = self.binary_operator() {
            if !self.blocks.is_empty() {
                if self.may_start_statement(self.lexer.current) && self.prefix_update().is_some() {
                    return Ok(false);
                }
                self.refuse_double_sign(true)?;
            }
            return self.binary(operator).map(|()| true);
        }
        let Token { kind, span, .. } = self.lexer.current;
        match kind {
            TokenKind::Question => {
                self.reduce(Level::Or);
                self.emit(StackEffect::BeginBranch, span);
                self.open(Pending::Question, span);
            }
            TokenKind::Colon | TokenKind::Comma => {
                self.reduce(Level::Choice);
                if matches!(self.pending.last(), Some((Pending::Group { .. }, _))) {
                    self.turn_into_call();
                    self.turn_into_tuple()?;
                }
                match (kind, self.pending.last_mut()) {
                    (TokenKind::Colon, Some((pending @ Pending::Question, _))) => {
                        *pending = Pending::Operator(Operator::If, Level::Choice);
                        self.depth -= 1;
                        self.next_branch(true, span);
                    }
                    (TokenKind::Comma, Some(&mut (Pending::Call { ref mut commas, .. }, name))) => {
                        // `max(a, b, c, d)` is three operations, but `if(c, a, b)` is one.
                        self.operations += usize::from(*commas != 1);
                        *commas += 1;
                        let follows_one = *commas > 1;
                        if self.is_choice(name) {
                            self.next_branch(follows_one, span);
                        }
                    }
                    (
                        TokenKind::Comma,
                        Some((Pending::List { commas, .. } | Pending::Tuple { commas }, _)),
                    ) => {
                        self.operations += 1;
                        *commas += 1;
                    }
                    (TokenKind::Comma, Some(&mut (Pending::Index, bracket))) => {
                        self.emit(StackEffect::Row, bracket);
                        self.operations += 1;
                    }
                    (_, Some((Pending::Index, _))) => {
                        let hint = "for a slice, write u[range(a, b)]";
                        return Err(self.lexer.refuse(span, "expected ']' after the index", hint));
                    }
                    (_, Some((open, _))) if open.is_statement() => return Ok(false),
                    (_, Some((Pending::Question, _))) => return Err(self.unfinished()),
                    _ => return Err(self.lexer.missing_operator()),
                }
                self.lexer.advance();
            }
            TokenKind::OpenSquare if !self.may_start_statement(self.lexer.current) => {
                self.open(Pending::Index, span);
            }
            TokenKind::Name if self.depth > 0 => return self.clause(),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn is_choice(&self, function: Span) -> bool {
        static CHOICE: LazyLock<Option<&Builtin>> = LazyLock::new(|| named("if").next());
        CHOICE.is_some_and(|entry| entry.answers_to(function.of(self.lexer.text)))
    }

    fn next_branch(&mut self, follows_one: bool, span: Span) {
        if follows_one {
            self.emit(StackEffect::EndBranch, span);
        }
        self.emit(StackEffect::BeginBranch, span);
    }

    /// At a comma in round brackets: makes them a tuple, if they are an argument that may be one.
    fn turn_into_tuple(&mut self) -> Result<()> {
        let [.., (Pending::Call { .. }, name), (group @ Pending::Group { .. }, _)] =
            &mut self.pending[..]
        else {
            return Ok(());
        };
        let name = name.of(self.lexer.text);
        if name.eq_ignore_ascii_case("piecewise") || split_library(name).is_some() {
            *group = Pending::Tuple { commas: 0 };
        } else if let Some(hint) = foreign::limits(name) {
            return Err(self.lexer.refuse_here("unexpected ','", hint));
        }
        Ok(())
    }

    /// MATLAB groups `a.^b.^c` to the left, and Julia to the right.
    fn refuse_dotted_powers(&self) -> Result<()> {
        let is_dotted = |sign: Span| sign.of(self.lexer.text).starts_with('.');
        match self.pending.iter().rev().find(|it| it.0.level() != Some(Level::Prefix)) {
            Some(&(Pending::Operator(_, Level::Power) | Pending::PowerOfCondition, first))
                if is_dotted(first) || is_dotted(self.lexer.current.span) =>
            {
                let hint = "write (a.^b).^c as in MATLAB, or a.^(b.^c) as in Julia";
                Err(self.lexer.refuse_here("it is unclear which power comes first", hint))
            }
            _ => Ok(()),
        }
    }

    /// What the current token is after a value, if it is an operator with two operands.
    #[inline(always)]
    fn binary_operator(&self) -> Option<Pending> {
        let token = self.lexer.current;
        let operator = match token.kind {
            TokenKind::Binary(operator) => operator,
            TokenKind::Percent => return Some(Pending::Remainder),
            TokenKind::At => return Some(Pending::Product),
            TokenKind::Name if self.may_start_statement(token) && self.lexer.at_definition() => {
                return None;
            }
            TokenKind::Name => match self.lexer.spelling(token) {
                "and" => Operator::And,
                "or" => Operator::Or,
                _ => return None,
            },
            _ => return None,
        };
        Some(Pending::Operator(operator, Level::of(operator)))
    }

    fn binary(&mut self, operator: Pending) -> Result<()> {
        match operator.level() {
            // Nothing binds more tightly than a power, and powers group to the right.
            Some(Level::Power) | None => self.refuse_dotted_powers()?,
            Some(Level::Comparison) => {
                self.reduce(Level::Sum);
                if self.pending_level() == Some(Level::Comparison) {
                    let hint = "join two comparisons with 'and', as in 0 < x and x < 2";
                    return Err(self.lexer.refuse_here("comparisons do not chain", hint));
                }
            }
            Some(level) => self.reduce(level),
        }
        // Fortran's `x>1.and.5>y` would otherwise read as `x > 1. and .5 > y`.
        if self.lexer.current.kind == TokenKind::Name
            && self.lexer.spelling(self.lexer.previous).ends_with('.')
            && let Some(error) = self.lexer.foreign_signs()
        {
            return Err(error);
        }
        let may_be_xor = operator.level() == Some(Level::Power)
            && self.lexer.spelling(self.lexer.current) == "^"
            && self.ends_with_condition();
        if let Some(Level::And | Level::Or) = operator.level() {
            self.emit(StackEffect::BeginBranch, self.lexer.current.span);
        }
        self.begin(if may_be_xor { Pending::PowerOfCondition } else { operator });
        Ok(())
    }

    /// Whether the last whole value is written as a comparison or as logic.
    fn ends_with_condition(&self) -> bool {
        self.script.steps.last().is_some_and(|step| match step.action {
            StackEffect::Operator(operator) => operator.is_condition(),
            StackEffect::Call { .. } => is_comparing_call(step.span.of(self.lexer.text)),
            _ => false,
        })
    }

    /// Emits the pending operators that bind at least as tightly as `level`.
    pub fn reduce(&mut self, level: Level) {
        while let Some((pending, span)) = self.pending.pop_if(|top| top.0.level() >= Some(level)) {
            let action = match pending {
                Pending::Operator(operator, _) => {
                    if operator.laziness().is_some() {
                        self.emit(StackEffect::EndBranch, span);
                    }
                    StackEffect::Operator(operator)
                }
                Pending::PowerOfCondition => {
                    if self.ends_with_condition() {
                        self.exclusive_or.get_or_insert(span);
                    }
                    StackEffect::Operator(Operator::Pow)
                }
                Pending::Product => StackEffect::Product,
                Pending::Spread => StackEffect::Spread,
                _ => StackEffect::Remainder,
            };
            self.emit(action, span);
            self.operations += 1;
        }
    }

    pub fn check_size(&self) -> Result<()> {
        self.lexer.check_size(self.operations, self.pending.len(), self.max_operations)
    }

    pub fn emit(&mut self, action: StackEffect, span: Span) {
        self.script.steps.push(Step { action, span });
    }

    /// Takes the current token as an operator that waits for its right operand.
    pub fn begin(&mut self, operator: Pending) {
        self.pending.push((operator, self.lexer.advance().span));
    }

    /// Takes the current token as something that must be closed.
    pub fn open(&mut self, opener: Pending, span: Span) {
        self.pending.push((opener, span));
        self.depth += 1;
        self.lexer.advance();
    }

    pub fn pending_level(&self) -> Option<Level> {
        self.pending.last()?.0.level()
    }

    pub fn may_start_statement(&self, token: Token) -> bool {
        token.starts_line && self.depth == 0
    }

    /// The error for the innermost open bracket or `?`, once the operators above it are reduced.
    #[cold]
    pub fn unfinished(&self) -> Error {
        self.lexer.unfinished(match self.pending.last() {
            Some(&(Pending::Call { bracket, .. }, _)) => Span { start: bracket, end: bracket + 1 },
            Some(&(Pending::Clause { begin, .. }, _)) => self.script.steps[begin as usize].span,
            group => group.map_or(self.lexer.current.span, |&(_, span)| span),
        })
    }
}

impl Pending {
    pub fn is_statement(self) -> bool {
        matches!(self, Self::Header(_) | Self::Statement(_))
    }

    /// `None` for what only a closing sign ends.
    fn level(self) -> Option<Level> {
        match self {
            Self::Operator(_, level) => Some(level),
            Self::PowerOfCondition => Some(Level::Power),
            Self::Remainder | Self::Product => Some(Level::Product),
            Self::Spread => Some(Level::Choice),
            _ => None,
        }
    }
}
