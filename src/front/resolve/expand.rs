//! Runs a script's steps on a stack of values, which builds the graph.
//!
//! A definition is expanded where it is first needed, and a function for each new set of arguments.
//! The statement that needs it waits in a [`StatementFrame`] meanwhile, so nothing recurses.
//!
//! Steps that this never reaches, in a function without calls or a loop without turns, run once at
//! the end with [`Datum::Unknown`] for their variables, to find their mistakes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::attempts::{Checkpoint, Site};
use super::blocks::{Change, Construct, Flow};
use super::calls::Callee;
use super::comprehensions::{Clause, Comprehension};
use super::derivatives::Naming;
use super::emit::{Datum, Emitter, builtin};
use super::gates::{GateId, Gates};
use super::locals::{Local, Place};
use super::matrices;
use super::scope::{Binding, NameScope, constant, imaginary_unit};
use super::shapes::volume;
use super::truth::Truth;
use super::units::{ModuleCache, Unit};
use crate::base::error::{Result, Span, Status};
use crate::front::options::Options;
use crate::front::syntax::{StackEffect, Statement, Step, Symbol};
use crate::graph::{NodeId, Op, Sources};

/// A statement that is being expanded.
#[derive(Clone, Copy)]
pub(super) struct StatementFrame<'a> {
    pub unit: Unit<'a>,
    pub statement: u32,
    pub next_step: u32,
    pub end_step: u32,
    pub first_local: u32,
    /// How many of the open loops it lies outside of: a definition is the same in every turn.
    pub outer_loops: u32,
    /// The expander's count of effects as it began.
    pub outer_effects: u32,
    pub outer_gates: usize,
    /// The call or use that it is expanded for.
    pub cause: Span,
    pub only_checks: bool,
}

/// What is known so far of one spelling.
#[derive(Clone, Copy, Default)]
pub(super) struct Memo<'a> {
    value: Option<Datum>,
    /// Its last call: the count of arguments, and what that means.
    pub call: Option<(u32, Callee<'a>)>,
}

/// What is known so far of one statement.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// Never set for a function.
    pub value: Option<Datum>,
    pub is_active: bool,
    pub has_begun: bool,
    pub is_checked: bool,
    /// Whether it, or a function that it calls, has an impure host call.
    pub is_impure: bool,
    /// The same for `require`.
    pub requires: bool,
    /// The same for all that a block computes whether it is used or not.
    pub has_effects: bool,
}

pub(super) struct Expander<'a> {
    pub options: &'a Options,
    pub emit: Emitter,
    formula: Unit<'a>,
    /// The modules in use.
    pub units: Vec<Unit<'a>>,
    pub module_cache: &'a ModuleCache,
    pub frame: StatementFrame<'a>,
    pub waiting: Vec<StatementFrame<'a>>,
    pub memos: Vec<Memo<'a>>,
    pub progress: Vec<Progress>,
    pub stack: Vec<Datum>,
    /// The positions in the stack of the values that are to be spread.
    pub spread: Vec<usize>,
    pub locals: Vec<Local>,
    /// The earlier values of the locals that have changed, in order.
    pub trail: Vec<Change>,
    pub places: Vec<Place>,
    pub constructs: Vec<Construct<'a>>,
    pub flow: Flow,
    pub gates: Gates,
    /// How many loops, requirements and calls of the host there have been, and how many before the
    /// block's statement at hand.
    pub effects: u32,
    pub settled_effects: u32,
    pub clauses: Vec<Clause>,
    pub comprehensions: Vec<Comprehension<'a>>,
    /// The product of the counts of the loops that are being written out.
    pub written_turns: usize,
    /// Outermost first.
    pub attempts: Vec<(Site, Checkpoint<'a>)>,
    /// The loops whose attempts have failed.
    pub written_out: FxHashSet<Site>,
    /// The shape that the elements of a reducer's loop last had, if they were arrays.
    pub element_shapes: FxHashMap<Site, Vec<usize>>,
    /// The value of each pure call so far, by its function and arguments.
    pub calls: FxHashMap<Vec<u32>, (Datum, Option<GateId>)>,
    /// The keys of the calls under way.
    pub keys: Vec<Vec<u32>>,
    remainder: Option<Op>,
}

impl<'a> Expander<'a> {
    pub fn new(scope: &'a NameScope, options: &'a Options, module_cache: &'a ModuleCache) -> Self {
        let modules = options.library.modules().len() as u32;
        let unit =
            Unit { scope, offset: 0, first_memo: 0, first_statement: 0, modules, sees_host: true };
        let sources = Sources::single(scope.text.clone());
        Self {
            options,
            emit: Emitter::new(sources, scope.script.steps.len(), options),
            formula: unit,
            units: Vec::new(),
            module_cache,
            frame: StatementFrame {
                unit,
                statement: 0,
                next_step: 0,
                end_step: 0,
                first_local: 0,
                outer_loops: 0,
                outer_effects: 0,
                outer_gates: 0,
                cause: Span::NOWHERE,
                only_checks: false,
            },
            waiting: Vec::new(),
            memos: vec![Memo::default(); scope.symbol_count()],
            progress: vec![Progress::default(); scope.script.statements.len()],
            stack: Vec::with_capacity(16),
            locals: Vec::new(),
            spread: Vec::new(),
            trail: Vec::new(),
            places: Vec::new(),
            constructs: Vec::new(),
            flow: Flow::default(),
            gates: Gates::default(),
            effects: 0,
            settled_effects: 0,
            clauses: Vec::new(),
            comprehensions: Vec::new(),
            written_turns: 1,
            attempts: Vec::new(),
            written_out: FxHashSet::default(),
            element_shapes: FxHashMap::default(),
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
                if let Err(error) = self.step(step) {
                    self.recover(error)?;
                }
            }
            if let Err(error) = self.finish() {
                self.recover(error)?;
                continue;
            }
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
        let &Statement { first_step: next_step, end_step, params, .. } = unit.statement(statement);
        let outer_loops =
            params.map_or(self.emit.open_loops.len() as u32, |_| self.frame.outer_loops);
        let (first_local, cause) = (self.locals.len() as u32, self.emit.span);
        self.frame = StatementFrame {
            unit,
            statement,
            next_step,
            end_step,
            first_local,
            outer_loops,
            outer_effects: self.effects,
            outer_gates: self.gates.depth(),
            cause,
            only_checks,
        };
        self.gates.begin_frame(params.is_some(), self.emit.builder.graph());
        let progress = self.progress();
        progress.is_checked |= only_checks || !progress.has_begun;
        (progress.is_active, progress.has_begun) = (true, true);
    }

    /// Makes the statement at hand wait for another one.
    pub fn enter(&mut self, unit: Unit<'a>, statement: u32, only_checks: bool) {
        self.waiting.push(self.frame);
        self.start(unit, statement, only_checks);
    }

    /// Notes the value of the statement at hand, and leaves it on the stack.
    fn finish(&mut self) -> Result<()> {
        let StatementFrame { unit, statement, first_local, only_checks, .. } = self.frame;
        self.locals.truncate(first_local as usize);
        self.progress().is_active = false;
        self.progress().has_effects |= self.effects != self.frame.outer_effects;
        let mut value = self.pop();
        if let Datum::Zip(_) | Datum::Text(_) = value {
            return Err(self.emit.mismatch("number or array", value));
        }
        if let Some(name) = unit.statement(statement).variable()
            && unit.scope.is_varied(name.symbol)
        {
            value = self.emit.set_apart(value, unit.place(name.span).start, Naming::Defined)?;
        }
        self.stack.push(if only_checks { Datum::Unknown } else { value });
        let gate = self.gates.of_frame(self.frame.outer_gates);
        self.gates.truncate(self.frame.outer_gates, self.emit.builder.graph());
        if only_checks {
            return Ok(());
        }
        if unit.statement(statement).params.is_none() {
            self.progress().value = Some(value);
        } else if let Some(key) = self.keys.pop().filter(|_| !self.progress().is_impure) {
            self.calls.insert(key, (value, gate));
        }
        Ok(())
    }

    pub fn pop(&mut self) -> Datum {
        self.stack.pop().expect("the parser gives every step its operands")
    }

    #[inline]
    fn step(&mut self, Step { action, span }: Step) -> Result<()> {
        self.emit.span = self.frame.unit.place(span);
        self.emit.spend(1)?;
        match action {
            StackEffect::Number(value) => self.stack.push(Datum::Scalar(self.emit.number(value)?)),
            StackEffect::Text => self.stack.push(Datum::Text(self.emit.span)),
            StackEffect::Variable(symbol) => self.variable(symbol, span)?,
            StackEffect::Local(slot) => {
                self.stack.push(self.assigned(self.local(slot), self.emit.span)?)
            }
            StackEffect::Operator(operator) => {
                self.apply(Op::Operator(operator), operator.arity())?
            }
            StackEffect::Redefined(operator) => self.redefined(operator)?,
            StackEffect::Remainder => {
                let fmod = self.remainder.get_or_insert_with(|| builtin("fmod", 2)).clone();
                self.apply(fmod, 2)?;
            }
            StackEffect::Call { function, arguments } => {
                if let Some(count) = self.spread_out(arguments)? {
                    let callee = self.callee(function, span, count as u32)?;
                    self.call(callee, count)?;
                }
            }
            StackEffect::Product => self.replace(2, matrices::product)?,
            StackEffect::Spread => self.spread.push(self.stack.len() - 1),
            StackEffect::Nothing | StackEffect::Varied => {}
            StackEffect::Array(count) => {
                if let Some(count) = self.spread_out(count)? {
                    self.replace(count, Emitter::stack)?;
                }
            }
            StackEffect::Index => self.index()?,
            StackEffect::Row => {
                if let Some(Datum::Array(_)) = self.stack.last() {
                    let hint = "only the last index may be an array; write [A[i, j] for i in u]";
                    return Err(self.emit.wrong_type("number", "array", hint));
                }
                self.index()?;
            }
            StackEffect::Swizzle => {
                let indices = self.emit.swizzle(self.emit.span)?;
                self.stack.push(indices);
                self.index()?;
            }
            StackEffect::Begin { clauses, end } => self.begin_comprehension(clauses, end),
            StackEffect::For(names) => self.begin_clause(names)?,
            StackEffect::Filter => self.filter()?,
            StackEffect::Repeat(element) => self.frame.next_step = element,
            StackEffect::Yield => self.take_element()?,
            StackEffect::Block { end, .. } => self.frame.next_step = end + 1,
            StackEffect::Unassigned => self.stack.push(Datum::Unassigned),
            StackEffect::Copy(slot) => self.stack.push(self.local(slot)),
            StackEffect::VariableIfAny(symbol) if self.has_value(symbol, span) => {
                self.variable(symbol, span)?
            }
            StackEffect::VariableIfAny(_) => self.stack.push(Datum::Unassigned),
            StackEffect::Enter(block) => self.enter_block(block)?,
            StackEffect::EndBlock { after } => self.end_block(after)?,
            _ if self.frame.only_checks => self.check_statement(action)?,
            _ => self.statement_step(action)?,
        }
        Ok(())
    }

    fn statement_step(&mut self, action: StackEffect) -> Result<()> {
        let loops = &self.frame.unit.scope.script.loops;
        match action {
            StackEffect::Place(slot) => {
                self.begin_place(slot);
                Ok(())
            }
            StackEffect::Assign { targets, values, operator } => {
                self.assign(targets as usize, values as usize, operator)
            }
            StackEffect::Discard => self.discard(),
            StackEffect::If { otherwise } => self.begin_if(otherwise),
            StackEffect::Else { end } => self.begin_else(end),
            StackEffect::EndIf => self.end_if(),
            StackEffect::While(index) => self.begin_while(&loops[index as usize]),
            StackEffect::Test => self.test(),
            StackEffect::ForEach(index) => self.begin_for(&loops[index as usize]),
            StackEffect::EndTurn => self.end_turn(),
            StackEffect::Break => self.break_loop(),
            StackEffect::Continue => self.leave(Truth::No, None),
            StackEffect::Return => {
                let value = self.pop();
                if value.sequence().is_none() {
                    self.emit.shape(value)?;
                }
                self.leave(Truth::Yes, Some(value))
            }
            _ => unreachable!("{action:?} is no step of a statement"),
        }
    }

    /// The same while checking, which goes through every statement once.
    fn check_statement(&mut self, action: StackEffect) -> Result<()> {
        match action {
            StackEffect::Place(_) => self.stack.push(Datum::Unknown),
            StackEffect::Assign { targets, values, .. } => {
                self.stack.truncate(self.stack.len() - (targets + values) as usize);
            }
            StackEffect::If { .. } | StackEffect::Test => match self.pop() {
                Datum::Unknown => {}
                condition => _ = self.emit.scalar(condition)?,
            },
            StackEffect::ForEach(index) => {
                let array = self.pop();
                self.check_names(array, self.frame.unit.scope.script.loops[index as usize].names)?;
            }
            StackEffect::Discard | StackEffect::Return => _ = self.pop(),
            _ => {}
        }
        Ok(())
    }

    fn index(&mut self) -> Result<()> {
        if let [.., Datum::Place, index] = self.stack[..] {
            self.stack.pop();
            self.places.last_mut().expect("it is on the stack").path.push(index);
            return Ok(());
        }
        if let [.., Datum::Scalar(_), _] = self.stack[..] {
            self.refuse_square_call()?;
        }
        self.replace(2, |emit, values| emit.index(values[0], values[1]))
    }

    /// Whether a block's copy of this name has a value to start with.
    fn has_value(&self, symbol: Symbol, span: Span) -> bool {
        let (unit, library) = (self.frame.unit, &self.options.library);
        match unit.scope.binding(symbol) {
            Binding::Definition(statement) => {
                !self.progress[(unit.first_statement + statement) as usize].is_active
            }
            Binding::Unbound => {
                let name = span.of(&unit.scope.text);
                let modules = &library.modules()[..unit.modules as usize];
                constant(name).is_some()
                    || unit.sees_host && library.constant(name).is_some()
                    || modules.iter().any(|module| module.variable(name).is_some())
            }
            _ => true,
        }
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
            Binding::Input(first, shape) => self.declared(Op::Input, first, shape)?,
            Binding::Param(first, shape) => self.declared(Op::Param, first, shape)?,
            Binding::Hosted(index) => self.emit.hosted(&unit.scope.arrays[index as usize], None)?,
            Binding::Unbound => {
                let (name, library) = (span.of(&unit.scope.text), &self.options.library);
                let hosts = library.constant(name).filter(|_| unit.sees_host);
                if hosts.is_none()
                    && let Some((module, statement)) = self.in_modules(|it| it.variable(name))?
                {
                    return self.definition(module, statement);
                }
                let op = hosts.map(Op::Number).or_else(|| constant(name));
                let op = op.or_else(|| imaginary_unit(name, self.options));
                let op = op.ok_or_else(|| self.emit.locate(unit.scope.undefined(span, library)))?;
                Datum::Scalar(self.emit.node(op, &[])?)
            }
        };
        self.memos[memo].value = Some(value);
        self.stack.push(value);
        Ok(())
    }

    fn declared(&mut self, op: fn(u32) -> Op, first: u32, shape: Option<u32>) -> Result<Datum> {
        let mut leaf =
            |at: usize| self.emit.builder.push(op(first + at as u32), &[], self.emit.span);
        let Some(shape) = shape else { return leaf(0).map(Datum::Scalar) };
        let shape = &self.frame.unit.scope.shapes[shape as usize];
        let leaves = (0..volume(shape)).map(leaf).collect::<Result<Vec<_>>>()?;
        self.emit.shaped(&leaves, shape)
    }

    fn definition(&mut self, unit: Unit<'a>, statement: u32) -> Result<()> {
        match self.progress[(unit.first_statement + statement) as usize] {
            Progress { value: Some(value), has_effects, .. } => {
                self.effects += u32::from(has_effects);
                self.stack.push(value);
            }
            Progress { is_active: true, .. } => return Err(self.cycle(statement)),
            _ => self.enter(unit, statement, false),
        }
        Ok(())
    }

    /// Replaces the top `count` values, at most three, by `op` of them, element by element.
    #[inline]
    pub fn apply(&mut self, op: Op, count: usize) -> Result<()> {
        let first = self.stack.len() - count;
        let mut operands = [NodeId(0); 3];
        for (at, operand) in operands[..count].iter_mut().enumerate() {
            let Datum::Scalar(node) = self.stack[first + at] else {
                self.refuse_numbered_parameters(count)?;
                return self.replace(count, |emit, values| emit.each(&op, values));
            };
            *operand = node;
        }
        self.stack[first] = Datum::Scalar(self.emit.operation(op, &operands[..count])?);
        self.stack.truncate(first + 1);
        Ok(())
    }

    /// Replaces the top `count` values by what `expansion` makes of them.
    pub fn replace(
        &mut self,
        count: usize,
        expansion: impl FnOnce(&mut Emitter, &[Datum]) -> Result<Datum>,
    ) -> Result<()> {
        let first = self.stack.len() - count;
        let values = &self.stack[first..];
        let is_unknown = values.iter().any(|value| matches!(value, Datum::Unknown));
        let loops = self.emit.tokens.len();
        let value =
            match if is_unknown { Ok(Datum::Unknown) } else { expansion(&mut self.emit, values) } {
                // A filter or an `if` may be what keeps an index in range.
                Err(error) if error.status() == Status::Domain && self.is_checking_loop() => {
                    // Placing the error read the text up to it.
                    self.emit.spend(self.emit.span.start as usize / 8)?;
                    Datum::Unknown
                }
                value => value?,
            };
        self.effects += u32::from(self.emit.tokens.len() > loops);
        self.stack.truncate(first);
        self.stack.push(value);
        Ok(())
    }

    fn is_checking_loop(&self) -> bool {
        self.frame.only_checks && !(self.comprehensions.is_empty() && self.constructs.is_empty())
    }
}
