//! Runs a script's steps on a stack of values, which builds the graph.
//!
//! A definition is expanded where it is first needed, and a function for each new set of arguments.
//! The statement that needs it waits in a [`Frame`] meanwhile, so nothing recurses.
//!
//! Steps that this never reaches, in a function without calls or a loop without turns, run once at
//! the end with [`Value::Unknown`] for their variables, to find their mistakes.

use rustc_hash::FxHashMap;

use super::arrays;
use super::calls::Callee;
use super::comprehensions::{Comprehension, Loop};
use super::emit::{Emitter, Value, builtin, operation};
use super::intrinsics::{Body, call_host};
use super::scope::{Binding, Scope, constant};
use crate::error::{Result, Span, Status};
use crate::options::Options;
use crate::program::{NodeId, Op, Sources};
use crate::syntax::{Action, Statement, Step, Symbol};

/// The work of a call, in steps.
const CALL_WORK: usize = 24;

/// A text that takes part: the formula, or a module.
#[derive(Clone, Copy)]
pub(super) struct Unit<'a> {
    pub scope: &'a Scope,
    /// What turns its spans into the graph's.
    pub offset: u32,
    /// Where its entries start in the expander's `memos` and `progress`.
    pub first_memo: u32,
    pub first_statement: u32,
}

/// A statement that is being expanded.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub unit: Unit<'a>,
    pub statement: u32,
    pub next_step: u32,
    end_step: u32,
    first_local: u32,
    /// The call or use that it is expanded for.
    pub cause: Span,
    pub only_checks: bool,
}

/// What is known so far of one spelling.
#[derive(Clone, Copy, Default)]
pub(super) struct Memo<'a> {
    value: Option<Value>,
    /// Its last call: the count of arguments, and what that means.
    pub call: Option<(u32, Callee<'a>)>,
}

/// What is known so far of one statement.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// Never set for a function.
    pub value: Option<Value>,
    is_active: bool,
    has_begun: bool,
    pub is_checked: bool,
    /// Whether it, or a function that it calls, has an impure host call.
    is_impure: bool,
    /// The same for `require`.
    pub requires: bool,
}

pub(super) struct Expander<'a> {
    pub options: &'a Options,
    pub emit: Emitter,
    pub formula: Unit<'a>,
    pub frame: Frame<'a>,
    pub waiting: Vec<Frame<'a>>,
    pub memos: Vec<Memo<'a>>,
    pub progress: Vec<Progress>,
    pub stack: Vec<Value>,
    pub locals: Vec<Value>,
    pub loops: Vec<Loop>,
    pub comprehensions: Vec<Comprehension>,
    /// The value of each pure call so far, by its function and arguments.
    calls: FxHashMap<Vec<u32>, Value>,
    /// The keys of the calls under way.
    keys: Vec<Vec<u32>>,
    remainder: Option<Op>,
}

impl<'a> Unit<'a> {
    pub fn statement(self, index: u32) -> &'a Statement {
        &self.scope.script.statements[index as usize]
    }

    pub fn place(self, span: Span) -> Span {
        Span { start: span.start + self.offset, end: span.end + self.offset }
    }
}

impl<'a> Expander<'a> {
    pub fn new(scope: &'a Scope, options: &'a Options) -> Self {
        let unit = Unit { scope, offset: 0, first_memo: 0, first_statement: 0 };
        let sources = Sources::single(scope.text.clone());
        Self {
            options,
            emit: Emitter::new(sources, scope.script.steps.len(), options.max_operations),
            formula: unit,
            frame: Frame {
                unit,
                statement: 0,
                next_step: 0,
                end_step: 0,
                first_local: 0,
                cause: Span::NOWHERE,
                only_checks: false,
            },
            waiting: Vec::new(),
            memos: vec![Memo::default(); scope.symbol_count()],
            progress: vec![Progress::default(); scope.script.statements.len()],
            stack: Vec::with_capacity(16),
            locals: Vec::new(),
            loops: Vec::new(),
            comprehensions: Vec::new(),
            calls: FxHashMap::default(),
            keys: Vec::new(),
            remainder: None,
        }
    }

    /// Expands or checks every statement.
    pub fn run(&mut self) -> Result<()> {
        let statements = &self.formula.scope.script.statements;
        for (index, statement) in statements.iter().enumerate() {
            if statement.params.is_none() && !self.progress[index].has_begun {
                self.expand(index as u32, false)?;
            }
        }
        for index in 0..statements.len() {
            if !self.progress[index].is_checked {
                self.expand(index as u32, true)?;
            }
        }
        Ok(())
    }

    fn expand(&mut self, statement: u32, only_checks: bool) -> Result<()> {
        self.start(self.formula, statement, only_checks);
        loop {
            while self.frame.next_step < self.frame.end_step {
                let step = self.frame.unit.scope.script.steps[self.frame.next_step as usize];
                self.frame.next_step += 1;
                self.step(step).map_err(|error| self.trace(error))?;
            }
            self.finish().map_err(|error| self.trace(error))?;
            let Some(resumed) = self.waiting.pop() else { break };
            let finished = std::mem::replace(&mut self.frame, resumed);
            if finished.unit.statement(finished.statement).params.is_some() {
                self.inherit(finished.unit, finished.statement);
            }
        }
        self.stack.clear();
        Ok(())
    }

    /// The state of the statement at hand.
    pub fn progress(&mut self) -> &mut Progress {
        &mut self.progress[(self.frame.unit.first_statement + self.frame.statement) as usize]
    }

    fn start(&mut self, unit: Unit<'a>, statement: u32, only_checks: bool) {
        let &Statement { first_step: next_step, end_step, .. } = unit.statement(statement);
        let (first_local, cause) = (self.locals.len() as u32, self.emit.span);
        self.frame =
            Frame { unit, statement, next_step, end_step, first_local, cause, only_checks };
        let progress = self.progress();
        progress.is_checked |= only_checks || !progress.has_begun;
        (progress.is_active, progress.has_begun) = (true, true);
    }

    /// Makes the statement at hand wait for another one.
    fn enter(&mut self, unit: Unit<'a>, statement: u32, only_checks: bool) {
        self.waiting.push(self.frame);
        self.start(unit, statement, only_checks);
    }

    /// Notes the value of the statement at hand, and leaves it on the stack.
    fn finish(&mut self) -> Result<()> {
        let Frame { unit, statement, first_local, only_checks, .. } = self.frame;
        self.locals.truncate(first_local as usize);
        self.progress().is_active = false;
        let value = self.pop();
        if let Value::Rows(..) | Value::Text(_) = value {
            return Err(self.emit.mismatch("number or array", value));
        }
        self.stack.push(if only_checks { Value::Unknown } else { value });
        if only_checks {
            return Ok(());
        }
        if unit.statement(statement).params.is_none() {
            self.progress().value = Some(value);
        } else if let Some(key) = self.keys.pop().filter(|_| !self.progress().is_impure) {
            self.calls.insert(key, value);
        }
        Ok(())
    }

    /// Passes the effects of a function on to its caller.
    fn inherit(&mut self, unit: Unit, function: u32) {
        let callee = self.progress[(unit.first_statement + function) as usize];
        let caller = self.progress();
        caller.is_impure |= callee.is_impure;
        caller.requires |= callee.requires;
    }

    pub fn pop(&mut self) -> Value {
        self.stack.pop().expect("the parser gives every step its operands")
    }

    #[inline]
    fn step(&mut self, Step { action, span }: Step) -> Result<()> {
        self.emit.span = self.frame.unit.place(span);
        self.emit.spend(1)?;
        match action {
            Action::Number(value) => self.stack.push(Value::Scalar(self.emit.number(value)?)),
            Action::Text => self.stack.push(Value::Text(self.emit.span)),
            Action::Variable(symbol) => self.variable(symbol, span)?,
            Action::Local(_) if self.frame.only_checks => self.stack.push(Value::Unknown),
            Action::Local(slot) => {
                self.stack.push(self.locals[(self.frame.first_local + slot) as usize]);
            }
            Action::Operator(operator) => self.apply(Op::Operator(operator), operator.arity())?,
            Action::Remainder => {
                let fmod = self.remainder.get_or_insert_with(|| builtin("fmod", 2)).clone();
                self.apply(fmod, 2)?;
            }
            Action::Call { function, arguments } => {
                let callee = self.callee(function, span, arguments)?;
                self.call(callee, arguments as usize)?;
            }
            Action::Nothing => {}
            Action::Array(count) => self.replace(count as usize, arrays::list)?,
            Action::Index => self.replace(2, arrays::index)?,
            Action::Begin { clauses, end } => self.begin_comprehension(clauses, end),
            Action::For(names) => self.begin_loop(names.count)?,
            Action::Filter => self.filter()?,
            Action::Repeat(element) => self.frame.next_step = element,
            Action::Yield => self.take_element()?,
        }
        Ok(())
    }

    fn variable(&mut self, symbol: Symbol, span: Span) -> Result<()> {
        let unit = self.frame.unit;
        let memo = unit.first_memo as usize + symbol.index();
        if let Some(value) = self.memos[memo].value {
            self.stack.push(value);
            return Ok(());
        }
        let value = match unit.scope.binding(symbol) {
            Binding::Definition(statement) => return self.definition(unit, statement),
            Binding::Input(first, length) => self.declared(Op::Input, first, length)?,
            Binding::Param(first, length) => self.declared(Op::Param, first, length)?,
            Binding::Unbound => {
                let op = constant(span.of(&unit.scope.text));
                let op = op.ok_or_else(|| self.emit.locate(unit.scope.undefined(span)))?;
                Value::Scalar(self.emit.node(op, &[])?)
            }
        };
        self.memos[memo].value = Some(value);
        self.stack.push(value);
        Ok(())
    }

    fn declared(&mut self, op: fn(u32) -> Op, first: u32, length: Option<u32>) -> Result<Value> {
        let leaf =
            |emit: &mut Emitter, at| emit.builder.push(op(first + at as u32), &[], emit.span);
        match length {
            Some(length) => self.emit.tabulate(length as usize, leaf),
            None => leaf(&mut self.emit, 0).map(Value::Scalar),
        }
    }

    fn definition(&mut self, unit: Unit<'a>, statement: u32) -> Result<()> {
        match self.progress[(unit.first_statement + statement) as usize] {
            Progress { value: Some(value), .. } => self.stack.push(value),
            Progress { is_active: true, .. } => return Err(self.cycle(statement)),
            _ => self.enter(unit, statement, false),
        }
        Ok(())
    }

    fn call(&mut self, callee: Callee<'a>, count: usize) -> Result<()> {
        match callee {
            Callee::Builtin(entry) if entry.variadic && count != 2 => {
                let op = operation(entry);
                self.replace(count, |emit, values| {
                    emit.broadcast(values, |emit, row| Ok(emit.chain(&op, row)?.unwrap_or(row[0])))
                })
            }
            Callee::Builtin(entry) => self.apply(operation(entry), count),
            Callee::Intrinsic(entry) => {
                self.progress().requires |= entry.names[0] == "require";
                self.replace(count, |emit, values| entry.expand(emit, values))
            }
            Callee::Host(function) => {
                self.progress().is_impure |= !function.pure;
                self.replace(count, |emit, values| call_host(emit, function, values))
            }
            Callee::Defined(unit, statement) => self.call_defined(unit, statement, count),
        }
    }

    fn call_defined(&mut self, unit: Unit<'a>, statement: u32, count: usize) -> Result<()> {
        let index = unit.first_statement + statement;
        let progress = self.progress[index as usize];
        if progress.is_active {
            return Err(self.cycle(statement));
        }
        let first = self.stack.len() - count;
        let known = if self.frame.only_checks {
            progress.is_checked.then_some(Value::Unknown)
        } else {
            let key = self.key(index, first)?;
            let known = self.calls.get(&key).copied();
            self.keys.extend(known.is_none().then_some(key));
            known
        };
        if let Some(value) = known {
            self.stack.truncate(first);
            self.stack.push(value);
            self.inherit(unit, statement);
        } else {
            self.enter(unit, statement, self.frame.only_checks);
            self.locals.extend(self.stack.drain(first..));
        }
        Ok(())
    }

    /// What tells one call from another. Its arguments are the stack from `first` on.
    fn key(&mut self, function: u32, first: usize) -> Result<Vec<u32>> {
        self.emit.spend(CALL_WORK)?;
        let mut key = vec![function];
        for &argument in &self.stack[first..] {
            let Value::Array(array) = argument else {
                key.push(self.emit.original(self.emit.scalar(argument)?)?.0);
                continue;
            };
            // No node has so high a number.
            key.push(!array.len);
            for element in self.emit.elements(array)? {
                key.push(self.emit.original(element)?.0);
            }
        }
        Ok(key)
    }

    /// Whether the next step is a reducer's call with one argument.
    pub fn is_at_reducer(&mut self) -> Result<bool> {
        let Frame { unit, next_step, end_step, .. } = self.frame;
        let rest = &unit.scope.script.steps[next_step as usize..end_step as usize];
        let [Step { action: Action::Call { function, arguments: 1 }, span }, ..] = *rest else {
            return Ok(false);
        };
        let callee = self.callee(function, span, 1)?;
        Ok(matches!(callee, Callee::Intrinsic(entry) if matches!(entry.body, Body::Reducer(_))))
    }

    /// Replaces the top `count` values, at most three, by `op` of them, element by element.
    #[inline]
    fn apply(&mut self, op: Op, count: usize) -> Result<()> {
        let first = self.stack.len() - count;
        let mut operands = [NodeId(0); 3];
        for at in 0..count {
            let Value::Scalar(node) = self.stack[first + at] else {
                return self.replace(count, |emit, values| {
                    emit.broadcast(values, |emit, row| emit.node(op.clone(), row))
                });
            };
            operands[at] = node;
        }
        self.stack[first] = Value::Scalar(self.emit.node(op, &operands[..count])?);
        self.stack.truncate(first + 1);
        Ok(())
    }

    /// Replaces the top `count` values by what `expansion` makes of them.
    fn replace(
        &mut self,
        count: usize,
        expansion: impl FnOnce(&mut Emitter, &[Value]) -> Result<Value>,
    ) -> Result<()> {
        let first = self.stack.len() - count;
        let values = &self.stack[first..];
        let is_unknown = values.iter().any(|value| matches!(value, Value::Unknown));
        let value =
            match if is_unknown { Ok(Value::Unknown) } else { expansion(&mut self.emit, values) } {
                // A filter may be what keeps an index in range.
                Err(error) if error.status() == Status::Domain && self.is_checking_loop() => {
                    // Placing the error read the text up to it.
                    self.emit.spend(self.emit.span.start as usize / 8)?;
                    Value::Unknown
                }
                value => value?,
            };
        self.stack.truncate(first);
        self.stack.push(value);
        Ok(())
    }

    fn is_checking_loop(&self) -> bool {
        self.frame.only_checks && !self.comprehensions.is_empty()
    }
}
