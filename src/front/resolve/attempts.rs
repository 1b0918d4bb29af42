//! Whether a loop over an array is written out.
//!
//! A long loop with a constant count is an attempt: it is expanded as a loop. If its body turns out
//! to need a constant, or fails in a way that one may cure, the expander goes back and writes it
//! out.

use super::blocks::Flow;
use super::emit::Datum;
use super::expand::{Expander, StatementFrame};
use super::sequences::Source;
use crate::base::error::{Error, Result, Status};
use crate::graph::NodeId;

/// Float counts up to this one by one.
const EXACT_IN_FLOAT: f64 = (1 << 24) as f64;

/// A step of one of the program's texts: the offset of that text, and the step's index.
pub(super) type Site = (u32, u32);

pub(super) enum Plan {
    /// With its count of turns.
    WrittenOut(usize),
    Attempt,
    /// It stays a loop, whatever its body needs.
    Loop,
}

/// The state of the expander before a step.
#[derive(Clone)]
pub(super) struct Checkpoint<'a> {
    pub frame: StatementFrame<'a>,
    /// What the step takes from the stack.
    operand: Option<Datum>,
    flow: Flow,
    effects: [u32; 2],
    written_turns: usize,
    depths: Depths,
}

/// How high each of the expander's stacks is.
#[derive(Clone, Copy)]
struct Depths {
    waiting: usize,
    stack: usize,
    locals: usize,
    trail: usize,
    clauses: usize,
    comprehensions: usize,
    constructs: usize,
    keys: usize,
    branches: usize,
    calls_with_loops: usize,
    places: usize,
    spread: usize,
    attempts: usize,
    open_loops: usize,
    gates: usize,
}

impl<'a> Expander<'a> {
    /// The step at hand.
    pub fn site(&self) -> Site {
        (self.frame.unit.offset, self.frame.next_step - 1)
    }

    /// What to do with the loop over `array` at the step at hand. `is_short` judges its count.
    pub fn plan(&mut self, array: Datum, is_short: impl FnOnce(usize) -> bool) -> Result<Plan> {
        let first = self.emit.columns(array)[0];
        if first.sequence().is_none() {
            return self.emit.row_count(first).map(Plan::WrittenOut);
        }
        let length = self.emit.length(array)?;
        let Some(count) = self.emit.constant(length)? else { return Ok(Plan::Loop) };
        let is_exact = match self.emit.source(array) {
            Some(&Source::Range([start, end, _])) => self.is_exact(start)? && self.is_exact(end)?,
            _ => true,
        };
        if count > self.emit.max_operations as f64 {
            self.emit.check_turns(count).map(|()| Plan::Loop)
        } else if is_short(count as usize) || !is_exact || self.written_out.contains(&self.site()) {
            Ok(Plan::WrittenOut(count as usize))
        } else {
            self.emit.check_turns(count).map(|()| Plan::Attempt)
        }
    }

    fn is_exact(&mut self, bound: NodeId) -> Result<bool> {
        Ok(self.emit.constant(bound)?.is_some_and(|it| it.abs() <= EXACT_IN_FLOAT))
    }

    /// What a loop that is written out has for one turn.
    pub fn items_at(&mut self, array: Datum, at: usize) -> Result<Vec<Datum>> {
        let columns = self.emit.columns(array);
        self.emit.spend(columns.len())?;
        if columns[0].sequence().is_none() {
            return columns.into_iter().map(|column| self.emit.row(column, at)).collect();
        }
        if let Some(&Source::Range([start, _, step])) = self.emit.source(array)
            && let Some((start, step)) = self.emit.constant(start)?.zip(self.emit.constant(step)?)
        {
            return Ok(vec![Datum::Scalar(self.emit.number(start + at as f64 * step)?)]);
        }
        let index = self.emit.number(at as f64)?;
        self.emit.items(array, index)
    }

    /// The state before the step at hand, which has done nothing but take `operand`.
    pub fn checkpoint(&self, operand: Option<Datum>) -> Checkpoint<'a> {
        Checkpoint {
            frame: StatementFrame { next_step: self.frame.next_step - 1, ..self.frame },
            operand,
            flow: self.flow.clone(),
            effects: [self.effects, self.settled_effects],
            written_turns: self.written_turns,
            depths: Depths {
                waiting: self.waiting.len(),
                stack: self.stack.len(),
                locals: self.locals.len(),
                trail: self.trail.len(),
                clauses: self.clauses.len(),
                comprehensions: self.comprehensions.len(),
                constructs: self.constructs.len(),
                keys: self.keys.len(),
                branches: self.branches.len(),
                calls_with_loops: self.calls_with_loops.len(),
                places: self.places.len(),
                spread: self.spread.len(),
                attempts: self.attempts.len(),
                open_loops: self.emit.open_loops.len(),
                gates: self.gates.depth(),
            },
        }
    }

    /// Notes an attempt at the step at hand, and gives its depth.
    pub fn attempt(&mut self, checkpoint: Checkpoint<'a>) -> u32 {
        self.attempts.push((self.site(), checkpoint));
        self.attempts.len() as u32 - 1
    }

    /// Gives up an attempt that may be the cause of `error`, if there is one.
    #[cold]
    pub fn recover(&mut self, error: Error) -> Result<()> {
        use Status::{Domain, TypeMismatch, UnsupportedOperation, WrongArity};
        let may_help =
            matches!(error.status(), Domain | TypeMismatch | UnsupportedOperation | WrongArity);
        let innermost = self.attempts.len().checked_sub(1).filter(|_| may_help);
        let Some(depth) = self.emit.given_up.take().map(|depth| depth as usize).or(innermost)
        else {
            return Err(self.trace(error));
        };
        // Placing the error read the text up to it.
        self.emit.spend(error.place().map_or(0, |place| place.offset / 8))?;
        let (site, checkpoint) = self.attempts[depth].clone();
        self.written_out.insert(site);
        self.go_back(checkpoint);
        Ok(())
    }

    pub fn go_back(&mut self, checkpoint: Checkpoint<'a>) {
        let depths = checkpoint.depths;
        while self.waiting.len() > depths.waiting {
            let progress = self.progress();
            (progress.is_active, progress.has_begun, progress.is_checked) = (false, false, false);
            self.frame = self.waiting.pop().expect("there are more");
        }
        self.frame = checkpoint.frame;
        self.stack.truncate(depths.stack);
        self.stack.extend(checkpoint.operand);
        self.locals.truncate(depths.locals);
        self.undo(depths.trail);
        self.clauses.truncate(depths.clauses);
        self.comprehensions.truncate(depths.comprehensions);
        self.constructs.truncate(depths.constructs);
        self.keys.truncate(depths.keys);
        self.branches.truncate(depths.branches);
        self.forget_calls(depths.calls_with_loops);
        self.places.truncate(depths.places);
        self.spread.truncate(depths.spread);
        self.attempts.truncate(depths.attempts);
        self.emit.open_loops.truncate(depths.open_loops);
        self.gates.truncate(depths.gates, self.emit.builder.graph());
        [self.effects, self.settled_effects] = checkpoint.effects;
        (self.flow, self.written_turns) = (checkpoint.flow, checkpoint.written_turns);
    }
}
