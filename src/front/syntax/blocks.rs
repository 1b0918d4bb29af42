//! The parser's part for blocks: their braces, and the statements that hold other statements.

use super::lexer::TokenKind;
use super::parser::{Level, Parser, Pending};
use super::simple_statements::Part;
use super::{Locals, LoopStatement, Name, StackEffect};
use crate::base::error::{Error, Result, Span, Status};

const FOR: &str = "write for k in range(start, end) { ... }, or for v in u { ... }";

/// What a `{` began.
#[derive(Clone, Copy, Debug)]
pub(super) enum Body {
    Block,
    /// With the step of its `If`.
    Then(u32),
    /// With the step of its `Else`.
    Else(u32),
    /// The same without braces of its own.
    ElseIf(u32),
    /// With its index among the script's loops.
    Loop(u32),
}

/// A statement up to its `{`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Header {
    /// A comma in the bracket at `call` shows that this is the function `if`.
    If {
        call: Option<u32>,
    },
    While(u32),
    For(Locals),
}

pub(super) struct OpenBlock {
    step: u32,
    /// The parser's `depth` outside it.
    depth: usize,
    loops: u32,
    pub assigned: Vec<Name>,
    pub has_value: bool,
}

impl<'a> Parser<'a, '_> {
    pub fn open_block(&mut self) {
        let (step, span) = (self.script.next_step(), self.lexer.advance().span);
        self.emit(StackEffect::Nothing, span);
        self.pending.push((Pending::Body(Body::Block), span));
        let depth = std::mem::take(&mut self.depth);
        self.blocks.push(OpenBlock { step, depth, loops: 0, assigned: vec![], has_value: false });
    }

    pub fn block(&mut self) -> &mut OpenBlock {
        self.blocks.last_mut().expect("a statement lies in a block")
    }

    /// Reads on from between two statements to where a value must start, or else to the end of
    /// the block, and says whether it was that.
    pub fn next_statement(&mut self) -> Result<bool> {
        loop {
            self.check_size()?;
            let token = self.lexer.current;
            match token.kind {
                TokenKind::Semicolon => _ = self.lexer.advance(),
                TokenKind::End => return Err(self.unclosed_brace()),
                TokenKind::CloseBrace => {
                    if self.close_brace()? {
                        return Ok(true);
                    }
                    if matches!(self.pending.last(), Some((Pending::Header(_), _))) {
                        return Ok(false);
                    }
                }
                _ => {
                    self.operations += 1;
                    if self.begin_statement()? {
                        return Ok(false);
                    }
                }
            }
        }
    }

    /// The current name, or "" if there is none or it is assigned to: no word is reserved.
    fn keyword(&self) -> &'a str {
        let is_word = self.lexer.current.kind == TokenKind::Name && !self.lexer.next_assigns();
        if is_word { self.lexer.spelling(self.lexer.current) } else { "" }
    }

    /// Says whether the statement goes on with a value.
    fn begin_statement(&mut self) -> Result<bool> {
        let token = self.lexer.current;
        match self.keyword() {
            "if" => self.begin_if(true),
            "while" => {
                let index = self.add_loop(Locals::default());
                self.emit(StackEffect::While(index), token.span);
                self.open(Pending::Header(Header::While(index)), token.span);
            }
            "for" => {
                self.open(Pending::Header(Header::For(Locals::default())), token.span);
                let names = self.loop_names(FOR)?;
                self.pending.pop();
                self.pending.push((Pending::Header(Header::For(names)), token.span));
            }
            word @ ("break" | "continue") => {
                if self.block().loops == 0 {
                    let hint = "it belongs in a loop of its own block; 'return' leaves a block";
                    return Err(self.lexer.refuse_here(format!("'{word}' is in no loop"), hint));
                }
                let step = if word == "break" { StackEffect::Break } else { StackEffect::Continue };
                self.emit(step, token.span);
                self.lexer.advance();
                return self.expect_statement_end().map(|()| false);
            }
            "return" => {
                self.pending.push((Pending::Statement(Part::Return), token.span));
                self.lexer.advance();
            }
            "else" => {
                let hint = "write if c { ... } else { ... }, with no ';' before 'else'";
                return Err(self.lexer.refuse_here("this 'else' follows no 'if'", hint));
            }
            _ if let Some(operator) = self.prefix_update() => self.begin_prefix_update(operator),
            _ => {
                let part = Part::Target { first_step: self.script.next_step(), earlier: 0 };
                self.pending.push((Pending::Statement(part), token.span));
            }
        }
        Ok(true)
    }

    fn begin_if(&mut self, may_be_call: bool) {
        let next = self.lexer.next;
        let call = (may_be_call && next.kind == TokenKind::Open).then_some(next.span.start);
        self.open(Pending::Header(Header::If { call }), self.lexer.current.span);
    }

    /// At a comma in round brackets: makes a call of a statement that began with `if (`.
    pub fn turn_into_call(&mut self) {
        let [.., (Pending::Header(Header::If { call: Some(bracket) }), word), (_, group)] =
            self.pending[..]
        else {
            return;
        };
        if group.start == bracket {
            let function = self.names.intern(word, self.lexer.text).symbol;
            self.pending.truncate(self.pending.len() - 2);
            self.pending.push((Pending::Statement(Part::Expression), word));
            self.pending.push((Pending::Call { function, commas: 0, bracket }, word));
            self.depth -= 1;
        }
    }

    fn add_loop(&mut self, names: Locals) -> u32 {
        self.script.loops.push(LoopStatement { names, end: 0, changed: Vec::new() });
        self.script.loops.len() as u32 - 1
    }

    /// Goes on after an expression in a block, as [`Parser::next_statement`] does.
    pub fn after_expression(&mut self) -> Result<bool> {
        if self.at_end_of_target() {
            return self.end_target();
        }
        self.reduce(Level::Choice);
        match self.pending.last() {
            Some(&(Pending::Header(header), word)) => self.open_body(header, word)?,
            Some(&(Pending::Statement(part), span)) => return self.end_part(part, span),
            _ if self.at_separator() || self.at_next_definition() => return Err(self.unfinished()),
            _ => return Err(self.lexer.missing_operator()),
        }
        self.next_statement()
    }

    fn open_body(&mut self, header: Header, word: Span) -> Result<()> {
        let token = self.lexer.current;
        if token.kind != TokenKind::OpenBrace {
            let is_no_sign = matches!(token.kind, TokenKind::Name | TokenKind::Colon);
            if !is_no_sign && !self.at_separator() {
                return Err(self.lexer.missing_operator());
            }
            return Err(self.missing_brace(word));
        }
        let body = match header {
            Header::If { .. } => {
                self.emit(StackEffect::Nothing, word);
                Body::Then(self.script.next_step() - 1)
            }
            Header::While(index) => {
                self.emit(StackEffect::Test, word);
                Body::Loop(index)
            }
            Header::For(names) => {
                let index = self.add_loop(names);
                self.emit(StackEffect::ForEach(index), word);
                Body::Loop(index)
            }
        };
        self.block().loops += u32::from(matches!(body, Body::Loop(_)));
        self.pending.pop();
        self.depth -= 1;
        self.pending.push((Pending::Body(body), self.lexer.advance().span));
        Ok(())
    }

    /// Says whether the `}` ended a block.
    fn close_brace(&mut self) -> Result<bool> {
        let Some((Pending::Body(body), opening)) = self.pending.pop() else {
            unreachable!("statements lie in a body");
        };
        let (here, brace) = (self.script.next_step(), self.lexer.advance().span);
        match body {
            Body::Block => return self.close_block(opening, brace).map(|()| true),
            Body::Loop(index) => {
                self.script.loops[index as usize].end = here;
                self.emit(StackEffect::EndTurn, brace);
                self.block().loops -= 1;
            }
            Body::Then(step) => {
                self.script.steps[step as usize].action = StackEffect::If { otherwise: here };
                self.emit(StackEffect::Nothing, brace);
                self.after_then(here, brace)?;
            }
            Body::Else(step) | Body::ElseIf(step) => self.end_if(step, brace),
        }
        Ok(false)
    }

    fn after_then(&mut self, else_step: u32, brace: Span) -> Result<()> {
        let word = self.lexer.current;
        match self.keyword() {
            "else" => {
                self.lexer.advance();
                if self.lexer.at_word("if") {
                    self.pending.push((Pending::Body(Body::ElseIf(else_step)), word.span));
                    self.begin_if(false);
                } else if self.lexer.current.kind == TokenKind::OpenBrace {
                    let opening = self.lexer.advance().span;
                    self.pending.push((Pending::Body(Body::Else(else_step)), opening));
                } else {
                    return Err(self.missing_brace(word.span));
                }
            }
            word @ ("elif" | "elseif" | "elsif") if self.lexer.next_starts_value() => {
                let message = format!("'{word}' is not part of the language");
                return Err(self.lexer.refuse_here(message, "write 'else if'"));
            }
            _ => self.end_if(else_step, brace),
        }
        Ok(())
    }

    /// Also ends each `if` whose `else` is this one.
    fn end_if(&mut self, mut else_step: u32, brace: Span) {
        loop {
            let end = self.script.next_step();
            self.script.steps[else_step as usize].action = StackEffect::Else { end };
            self.emit(StackEffect::EndIf, brace);
            let Some(&(Pending::Body(Body::ElseIf(outer)), _)) = self.pending.last() else { break };
            self.pending.pop();
            else_step = outer;
        }
    }

    fn close_block(&mut self, opening: Span, brace: Span) -> Result<()> {
        let OpenBlock { step, depth, mut assigned, has_value, .. } =
            self.blocks.pop().expect("it was opened");
        if !has_value {
            return Err(no_value().at(brace, self.lexer.text));
        }
        assigned.sort_by_key(|name| name.symbol.index());
        assigned.dedup_by_key(|name| name.symbol);
        let locals =
            Locals { first: self.script.locals.len() as u32, count: assigned.len() as u32 };
        let end = self.script.next_step();
        self.script.steps[step as usize].action = StackEffect::Block { locals, end };
        self.emit(StackEffect::EndBlock { after: end + locals.count + 2 }, brace);
        assigned.iter().for_each(|name| self.emit(StackEffect::Unassigned, name.span));
        self.emit(StackEffect::Enter(step), opening);
        self.script.locals.extend(assigned);
        self.depth = depth;
        Ok(())
    }

    #[cold]
    fn missing_brace(&self, word: Span) -> Error {
        let (word, found) = (word.of(self.lexer.text), self.lexer.describe(self.lexer.current));
        let hint = format!("the statements of '{word}' stand in braces, even if there is only one");
        self.lexer.refuse_here(format!("expected '{{', found {found}"), hint)
    }

    #[cold]
    fn unclosed_brace(&self) -> Error {
        let brace = self.pending.last().map_or(self.lexer.current.span, |open| open.1);
        self.lexer.refuse(brace, "this '{' is never closed", "add '}' after its last statement")
    }
}

/// The error for a block whose end can be reached without a value.
#[cold]
pub(crate) fn no_value() -> Error {
    let hint = "end it with an expression, or reach a 'return' on every path; a line that starts \
                with '+' or '-' continues the one before, unless ';' ends that";
    Error::new(Status::Syntax, "this block ends without a value").with_hint(hint)
}
