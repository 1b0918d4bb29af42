//! The nodes of a loop that stays a loop.
//!
//! Each carries a token at position 0. Its next value takes in the failures of statements whose
//! values nothing uses, and its last value stands for the loop's own. `tidy` drops it if it can.

use super::counters::Dependence;
use super::derivatives::Doubt;
use super::emit::{Datum, Emitter};
use super::sequences::Source;
use super::truth::Truth;
use crate::base::error::{Error, Result, Span, Status};
use crate::graph::Operator::{Add, Greater, Less};
use crate::graph::{NodeId, Op, Repetition};

pub(super) struct OpenLoop {
    pub beginning: NodeId,
    pub firsts: Vec<NodeId>,
    carried: Vec<NodeId>,
    /// The next value of its counter, which lies at position 1.
    next_count: Option<NodeId>,
    span: Span,
    pub doubts: Vec<Doubt>,
    pub is_nested: bool,
}

/// What a loop over an array knows as a turn begins.
pub(super) struct Turn {
    pub item: Vec<Datum>,
    pub goes_on: Truth,
    /// Whether there is a first turn.
    pub is_entered: Truth,
    pub carried: Vec<NodeId>,
}

impl Emitter {
    /// Begins a loop, and gives what it carries in place of `firsts`.
    pub fn open_loop(&mut self, firsts: &[NodeId]) -> Result<Vec<NodeId>> {
        self.needs_tidying = true;
        let firsts = [&[self.number(0.0)?], firsts].concat();
        let beginning = self.node(Op::Loop, &firsts)?;
        let carried = (0..firsts.len() as u32).map(|at| self.node(Op::Carried(at), &[beginning]));
        let carried = carried.collect::<Result<Vec<_>>>()?;
        let (span, doubts, given) = (self.span, Vec::new(), carried[1..].to_vec());
        self.open_loops.push(OpenLoop {
            beginning,
            firsts,
            carried,
            next_count: None,
            span,
            doubts,
            is_nested: false,
        });
        Ok(given)
    }

    /// Makes the innermost loop carry one more value, which starts as 0.
    pub fn carry_one_more(&mut self) -> Result<NodeId> {
        let open = self.innermost();
        let (beginning, at) = (open.beginning, open.firsts.len() as u32);
        open.firsts.push(open.firsts[0]);
        let carried = self.node(Op::Carried(at), &[beginning])?;
        self.innermost().carried.push(carried);
        Ok(carried)
    }

    pub fn innermost(&mut self) -> &mut OpenLoop {
        self.open_loops.last_mut().expect("a loop is open")
    }

    /// Refuses a constant count of turns that no point could finish.
    pub fn check_turns(&self, count: f64) -> Result<()> {
        if count <= self.max_iterations as f64 {
            return Ok(());
        }
        let message = format!("this loop has more than {} turns", self.max_iterations);
        let hint = "the host sets this limit with the option max_iterations";
        Err(self.locate(Error::new(Status::Limit, message).with_hint(hint)))
    }

    /// Begins a loop over a sequence, or a `zip` of those. `attempt` is its depth among the loops
    /// that can still be written out, if it is one of them. Its start is reached only where it `runs`.
    pub fn open_over(
        &mut self,
        array: Datum,
        firsts: &[NodeId],
        attempt: Option<u32>,
        runs: Truth,
    ) -> Result<Turn> {
        let range = match self.source(array) {
            Some(&Source::Range(bounds)) => self.constant(bounds[2])?.map(|step| (bounds, step)),
            _ => None,
        };
        let ([start, end, step], stride) = match range {
            Some(range) => range,
            None => ([self.number(0.0)?, self.length(array)?, self.number(1.0)?], 1.0),
        };
        if let Some(depth) = attempt {
            let length = self.length(array)?;
            let turns = self.constant(length)?;
            self.attempted_turns.truncate(depth as usize);
            self.attempted_turns.extend(turns);
        }
        // A fixed one must stay so, for the loop to be written out for float.
        let is_fixed = self.facts(start).dependence < Dependence::Counter;
        let zero = self.number(0.0)?;
        let first_count = if is_fixed { start } else { self.pick_by(runs, start, zero)? };
        let mut carried = self.open_loop(&[&[first_count], firsts].concat())?;
        let count = carried.remove(0);
        let (first, last) = (self.facts(start), self.facts(end));
        let facts = self.facts_mut(count);
        facts.is_whole = first.is_whole;
        facts.dependence = match (attempt, first.dependence.max(last.dependence)) {
            (Some(depth), _) | (_, Dependence::Attempt(depth)) => Dependence::Attempt(depth),
            _ => Dependence::Counter,
        };
        if stride > 0.0 && self.constant(start)? >= Some(0.0) {
            self.counter_ends.insert(count, end);
        }
        self.innermost().next_count = Some(self.apply(Add, &[count, step])?);
        let comparison = if stride > 0.0 { Less } else { Greater };
        let is_entered = self.apply(comparison, &[start, end])?;
        Ok(Turn {
            item: if range.is_some() {
                vec![Datum::Scalar(count)]
            } else {
                self.items(array, count)?
            },
            goes_on: Truth::When(self.apply(comparison, &[count, end])?),
            is_entered: self.truth(is_entered)?,
            carried,
        })
    }

    /// The arrays of a `zip`, or else the array itself.
    pub fn columns(&self, array: Datum) -> Vec<Datum> {
        match array {
            Datum::Zip(id) => self.zips[id as usize].clone(),
            _ => vec![array],
        }
    }

    /// The element of each of those sequences.
    pub fn items(&mut self, array: Datum, index: NodeId) -> Result<Vec<Datum>> {
        let sequences = self.columns(array).into_iter().filter_map(|it| it.sequence());
        sequences.map(|id| self.item(id, index)).collect()
    }

    /// Ends the innermost loop. It gives the last value for each of `next`, and a node that fails
    /// where the loop does. A turn also fails where `effect` does.
    pub fn close_loop(
        &mut self,
        condition: Truth,
        next: &[NodeId],
        effect: Option<NodeId>,
        is_reducer: bool,
    ) -> Result<(Vec<NodeId>, NodeId)> {
        let OpenLoop { beginning, firsts, carried, next_count, span, doubts, is_nested } =
            self.open_loops.pop().expect("a loop is open");
        self.span = span;
        let token = effect.map_or(Ok(carried[0]), |it| self.node(Op::After, &[it, firsts[0]]))?;
        let mut operands = vec![beginning, self.truth_node(condition)?, token];
        operands.extend(next_count.iter().chain(next));
        self.spend(operands.len())?;
        self.builder.set_operands(beginning, &firsts);
        self.settle_doubts(doubts, beginning, [&firsts, &operands[2..]])?;
        let repetition = Repetition { max_turns: self.max_iterations, is_reducer, is_nested };
        let end = self.node(Op::Repeat(repetition), &operands)?;
        let mut finals = Vec::with_capacity(next.len());
        for (at, &value) in (firsts.len() - next.len()..).zip(next) {
            finals.push(if value == carried[at] {
                self.aliases.insert(value, firsts[at]);
                firsts[at]
            } else {
                self.node(Op::Final(at as u32), &[end])?
            });
        }
        let token = self.node(Op::Final(0), &[end])?;
        self.loop_tokens.insert(token);
        Ok((finals, token))
    }
}
