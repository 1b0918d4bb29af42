//! Runs a script's statements on a stack of values, which builds the graph.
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
use super::emit::{Datum, Emitter};
use super::gates::{GateId, Gates};
use super::locals::{Local, Place};
use super::scope::NameScope;
use super::units::{ModuleCache, Unit};
use crate::base::error::{Result, Span};
use crate::front::options::Options;
use crate::front::syntax::Statement;
use crate::graph::{Op, Sources};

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
    /// Whether it runs only to find mistakes.
    pub only_checks: bool,
}

/// What is known so far of one spelling.
#[derive(Clone, Copy, Default)]
pub(super) struct Memo<'a> {
    pub value: Option<Datum>,
    /// Its last call: the count of arguments, and what that means.
    pub call: Option<(u32, Callee<'a>)>,
}

/// What is known so far of one statement.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// Never set for a function.
    pub value: Option<Datum>,
    /// Whether it is the statement at hand, or waits for that.
    pub is_active: bool,
    pub has_begun: bool,
    /// Whether some run of it has left out no step.
    pub is_checked: bool,
    /// Whether it, or a function that it calls, has an impure host call.
    pub is_impure: bool,
    /// The same for `require`.
    pub requires: bool,
    /// The same for a loop statement, or a reducer whose count of turns is not fixed.
    pub has_loops: bool,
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
    /// Of the body at hand.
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
    /// The keys of those among them that have loops.
    pub calls_with_loops: Vec<Vec<u32>>,
    /// How many of those there were as each open branch of an expression began.
    pub branches: Vec<usize>,
    /// The keys of the calls under way.
    pub keys: Vec<Vec<u32>>,
    /// The built-in for `%`, once it has been looked up.
    pub remainder: Option<Op>,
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
            calls_with_loops: Vec::new(),
            branches: Vec::new(),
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
        &mut self.progress[self.frame.unit.progress_index(self.frame.statement)]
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
            let has_loops = self.progress().has_loops;
            self.calls_with_loops.extend(has_loops.then(|| key.clone()));
            self.calls.insert(key, (value, gate));
        }
        Ok(())
    }
}
