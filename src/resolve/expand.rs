//! Runs a script's steps on a stack of nodes, which builds the graph.
//!
//! A definition is expanded where it is first needed: the statement that needs it waits in a
//! [`Frame`] meanwhile. So each step runs once, in whatever order the definitions come.

use super::calls;
use super::scope::{Binding, Scope, constant};
use crate::builtins::{self, Body, Builtin};
use crate::error::{Error, Result, Span, Status, shorten};
use crate::program::{GraphBuilder, NodeId, Op, Sources};
use crate::syntax::{Action, Name, Step, Symbol};

/// A statement that is being expanded.
#[derive(Clone, Copy)]
struct Frame {
    statement: u32,
    next_step: u32,
}

/// What is known so far of one spelling.
#[derive(Clone, Copy, Default)]
struct Memo {
    value: Option<NodeId>,
    /// Whether the expansion of its definition has begun.
    begun: bool,
    /// Its last call: the count of arguments, and the built-in.
    call: Option<(u32, &'static Builtin)>,
}

/// How many names of a cycle its error lists.
const LISTED_NAMES: usize = 8;

pub(super) struct Expander<'a> {
    scope: &'a Scope<'a>,
    builder: GraphBuilder,
    /// By symbol.
    memos: Vec<Memo>,
    stack: Vec<NodeId>,
    waiting: Vec<Frame>,
    remainder: Option<&'static Builtin>,
}

impl<'a> Expander<'a> {
    pub fn new(scope: &'a Scope<'a>, max_operations: usize) -> Self {
        let mut builder = GraphBuilder::new(Sources::single(scope.source.into()), max_operations);
        builder.reserve(scope.script.steps.len());
        Self {
            scope,
            builder,
            memos: vec![Memo::default(); scope.names.symbols().len()],
            stack: Vec::with_capacity(16),
            waiting: Vec::new(),
            remainder: None,
        }
    }

    /// Expands every statement, and returns the value of each.
    pub fn run(mut self) -> Result<(GraphBuilder, Vec<NodeId>)> {
        for (index, statement) in (0..).zip(&self.scope.script.statements) {
            match statement.target.and_then(|name| self.memos[name.symbol.index()].value) {
                Some(value) => self.stack.push(value),
                None => self.expand(index)?,
            }
        }
        Ok((self.builder, self.stack))
    }

    /// Leaves the value of a statement on the stack.
    fn expand(&mut self, statement: u32) -> Result<()> {
        let script = self.scope.script;
        let mut frame = self.enter(statement);
        loop {
            let statement = &script.statements[frame.statement as usize];
            if frame.next_step < statement.end_step {
                let step = script.steps[frame.next_step as usize];
                frame.next_step += 1;
                if let Some(needed) = self.step(step, frame)? {
                    self.waiting.push(frame);
                    frame = self.enter(needed);
                }
                continue;
            }
            if let Some(name) = statement.target {
                self.memos[name.symbol.index()].value = self.stack.last().copied();
            }
            let Some(resumed) = self.waiting.pop() else { return Ok(()) };
            frame = resumed;
        }
    }

    fn enter(&mut self, index: u32) -> Frame {
        let statement = &self.scope.script.statements[index as usize];
        if let Some(name) = statement.target {
            self.memos[name.symbol.index()].begun = true;
        }
        Frame { statement: index, next_step: statement.first_step }
    }

    /// Runs a step, or returns the statement whose value is the step's result.
    fn step(&mut self, Step { action, span }: Step, frame: Frame) -> Result<Option<u32>> {
        match action {
            Action::Variable(symbol) => return self.variable(symbol, span, frame),
            Action::Number(value) => self.apply(Op::Number(value), 0, span)?,
            Action::Operator(operator) => {
                self.apply(Op::Operator(operator), operator.arity(), span)?
            }
            Action::Remainder => {
                let fmod = || builtins::named("fmod").next().expect("fmod is built in");
                let builtin = *self.remainder.get_or_insert_with(fmod);
                self.call(builtin, 2, span)?;
            }
            Action::Call { function, arguments } => {
                let last_call = &mut self.memos[function.index()].call;
                let builtin = match *last_call {
                    Some((count, builtin)) if count == arguments => builtin,
                    _ => calls::find(
                        self.scope,
                        Name { symbol: function, span },
                        arguments as usize,
                    )?,
                };
                *last_call = Some((arguments, builtin));
                self.call(builtin, arguments as usize, span)?;
            }
        }
        Ok(None)
    }

    fn variable(&mut self, symbol: Symbol, span: Span, frame: Frame) -> Result<Option<u32>> {
        let memo = self.memos[symbol.index()];
        if let Some(value) = memo.value {
            self.stack.push(value);
            return Ok(None);
        }
        let op = match self.scope.binding(symbol) {
            Binding::Definition(statement) if memo.begun => {
                return Err(self.cycle(statement, frame, span));
            }
            Binding::Definition(statement) => return Ok(Some(statement)),
            Binding::Input(index) => Op::Input(index),
            Binding::Param(index) => Op::Param(index),
            Binding::Unbound => constant(self.scope.names.spelling(symbol))
                .ok_or_else(|| self.scope.undefined(span))?,
        };
        self.apply(op, 0, span)?;
        self.memos[symbol.index()].value = self.stack.last().copied();
        Ok(None)
    }

    fn call(&mut self, builtin: &'static Builtin, arguments: usize, span: Span) -> Result<()> {
        let op = match builtin.body {
            Body::Operator(operator) => Op::Operator(operator),
            _ => Op::Call(builtin),
        };
        if !builtin.variadic {
            return self.apply(op, arguments, span);
        }
        let first = self.stack.len() - arguments;
        for next in first + 1..self.stack.len() {
            self.stack[first] =
                self.builder.push(op.clone(), &[self.stack[first], self.stack[next]], span)?;
        }
        self.stack.truncate(first + 1);
        Ok(())
    }

    /// Replaces the top `count` values by a node that has them as its operands.
    fn apply(&mut self, op: Op, count: usize, span: Span) -> Result<()> {
        let first = self.stack.len() - count;
        let node = self.builder.push(op, &self.stack[first..], span)?;
        self.stack.truncate(first);
        self.stack.push(node);
        Ok(())
    }

    /// The error for a use, at `span` in `current`, of the unfinished definition `start`.
    #[cold]
    fn cycle(&self, start: u32, current: Frame, span: Span) -> Error {
        let Scope { source, script, .. } = *self.scope;
        let name = shorten(span.of(source));
        let frames = self.waiting.iter().chain([&current]);
        let mut through =
            frames.skip_while(|frame| frame.statement != start).skip(1).map(|frame| {
                shorten(script.statements[frame.statement as usize].first_token.of(source))
            });
        let listed: Vec<_> = through.by_ref().take(LISTED_NAMES).collect();
        let more = if through.next().is_some() { " -> ..." } else { "" };
        let first_line = script.statements[start as usize].first_token.line(source);
        let hint = match listed[..] {
            [] if span.line(source) > first_line => {
                "a line that starts with '+' or '-' continues the one before, unless ';' ends that"
                    .into()
            }
            [] => "a name has one value: give the new value a new name".into(),
            _ => format!("the cycle is {name} -> {}{more} -> {name}", listed.join(" -> ")),
        };
        let message = format!("'{name}' is defined in terms of itself");
        Error::new(Status::Syntax, message).at(span, source).with_hint(hint)
    }
}
