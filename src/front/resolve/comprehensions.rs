//! The steps of a comprehension. A loop that is written out jumps back in the script for each turn.
//!
//! One that stays a loop, or a filter that varies, needs the reducer that follows. Its elements go
//! straight into that, and the reducer's own step is left out.

use super::attempts::{Checkpoint, Plan};
use super::counters::Dependence;
use super::emit::Datum;
use super::expand::Expander;
use super::reducers::{Filters, LoopStart, Reduction};
use super::truth::Truth;
use crate::base::error::{Result, Span};
use crate::front::syntax::Locals;
use crate::graph::Op;

/// A reducer's loop is written out up to this many turns, if its whole nest is short too.
const SHORT_TURNS: usize = 256;
const SHORT_NEST_TURNS: usize = 1 << 14;
/// A loop of fewer turns gains too little to stay a loop.
const LEAST_LOOPED: usize = 8;
/// The work of a turn that is written out, besides its body.
const TURN_WORK: usize = 7;
/// As many as there may be branches that share a call of the host.
const MAX_TURNS_AROUND_CALLS: f64 = 4096.0;

pub(super) struct Comprehension<'a> {
    start: Checkpoint<'a>,
    /// The step after it.
    end: u32,
    /// How many clauses and locals were there before it.
    outer_clauses: usize,
    outer_locals: usize,
    /// Its elements, until there is a reduction.
    elements: Vec<Datum>,
    /// With the reducer's place.
    reduction: Option<(Reduction, Span)>,
    /// Whether the reduction only guesses the shape of the elements.
    guesses_shape: bool,
    /// For the turn at hand.
    filters: Filters,
}

/// A `for` that is under way.
pub(super) struct Clause {
    turns: Turns,
    names: Locals,
    /// The step after its `For`.
    body: u32,
    outer_locals: usize,
    outer_filters: Filters,
    /// How many calls had loops as the turn at hand became one that only some points take.
    outer_calls: Option<usize>,
    outer_turns: usize,
}

enum Turns {
    WrittenOut { array: Datum, next: usize, count: usize },
    Loop { loop_start: LoopStart, attempt: Option<Attempt> },
}

/// A loop that may yet be written out.
struct Attempt {
    depth: u32,
    turns: f64,
    /// The count of nodes, and the work that was left, as its body began.
    nodes: usize,
    work_left: usize,
}

const INSIDE: &str = "a clause lies in a comprehension";

impl<'a> Expander<'a> {
    fn current(&mut self) -> &mut Comprehension<'a> {
        self.comprehensions.last_mut().expect(INSIDE)
    }

    pub fn begin_comprehension(&mut self, clauses: u32, end: u32) {
        self.comprehensions.push(Comprehension {
            start: self.checkpoint(None),
            end,
            outer_clauses: self.clauses.len(),
            outer_locals: self.locals.len(),
            elements: Vec::new(),
            reduction: None,
            guesses_shape: false,
            filters: Filters::NONE,
        });
        self.frame.next_step = clauses;
    }

    pub fn begin_clause(&mut self, names: Locals) -> Result<()> {
        let array = self.pop();
        self.check_names(array, names)?;
        if self.frame.only_checks {
            return Ok(());
        }
        let outer_turns = self.written_turns;
        let end = self.current().end;
        let has_reducer = array.sequence().is_none() || self.reducer_at(end)?.is_some();
        let is_short = |count: usize| {
            let is_short_nest = count.saturating_mul(outer_turns) <= SHORT_NEST_TURNS;
            !has_reducer || count < LEAST_LOOPED || count <= SHORT_TURNS && is_short_nest
        };
        let plan = self.plan(array, is_short)?;
        let (body, outer_locals) = (self.frame.next_step, self.locals.len());
        let outer_filters = self.current().filters;
        let outer_calls =
            (!matches!(plan, Plan::WrittenOut(_))).then_some(self.calls_with_loops.len());
        let clause = |turns| Clause {
            turns,
            names,
            body,
            outer_locals,
            outer_filters,
            outer_calls,
            outer_turns,
        };
        if let Plan::WrittenOut(count) = plan {
            self.clauses.push(clause(Turns::WrittenOut { array, next: 0, count }));
            self.written_turns = outer_turns.saturating_mul(count);
            return if count == 0 { self.skip_turn() } else { self.next_turn() };
        }
        let length = self.emit.length(array)?;
        if !self.start_reduction()? {
            self.emit.want_constant(length)?;
            return Err(self.emit.mismatch("array of a fixed length", self.emit.columns(array)[0]));
        }
        let depth = matches!(plan, Plan::Attempt).then(|| {
            let start = self.current().start.clone();
            self.attempt(start)
        });
        let current = self.comprehensions.last_mut().expect(INSIDE);
        let (reduction, _) = current.reduction.as_mut().expect("it has started");
        if reduction.shape.is_none() {
            let site = (current.start.frame.unit.offset, current.end);
            reduction.shape = Some(self.element_shapes.get(&site).cloned().unwrap_or_default());
            current.guesses_shape = true;
        }
        let (items, loop_start) = reduction.open(&mut self.emit, array, outer_filters, depth)?;
        current.filters = Filters::NONE;
        self.note_nesting();
        self.progress().has_loops |= self.emit.facts(length).dependence == Dependence::Anything;
        let (nodes, work_left) = (self.emit.builder.graph().nodes().len(), self.emit.work_left());
        let attempt = depth.zip(self.emit.constant(length)?);
        let attempt = attempt.map(|(depth, turns)| Attempt { depth, turns, nodes, work_left });
        self.clauses.push(clause(Turns::Loop { loop_start, attempt }));
        self.bind_items(items, names)
    }

    /// Passes the elements so far to the reducer that follows, and says whether one does.
    fn start_reduction(&mut self) -> Result<bool> {
        if self.current().reduction.is_some() {
            return Ok(true);
        }
        let end = self.current().end;
        let Some((reducer, span)) = self.reducer_at(end)? else { return Ok(false) };
        let (mut reduction, here) = (Reduction::new(reducer), self.emit.span);
        self.emit.span = span;
        for element in std::mem::take(&mut self.current().elements) {
            reduction.take(&mut self.emit, element, Filters::NONE)?;
        }
        self.emit.span = here;
        self.current().reduction = Some((reduction, span));
        Ok(true)
    }

    pub fn filter(&mut self) -> Result<()> {
        let test = match self.pop() {
            Datum::Unknown => return Ok(()),
            other => self.emit.scalar(other)?,
        };
        let truth = self.emit.truth(test)?;
        match truth {
            _ if self.frame.only_checks => return Ok(()),
            Truth::No => return self.skip_turn(),
            Truth::Yes => return Ok(()),
            Truth::When(_) => {}
        }
        if !self.start_reduction()? {
            self.emit.want_constant(test)?;
            let hint = "only a reducer takes such a filter, as in sum([v for v in u if v > 0])";
            return Err(self.emit.wrong_type("a constant filter", "one that varies", hint));
        }
        self.clauses
            .last_mut()
            .expect(INSIDE)
            .outer_calls
            .get_or_insert(self.calls_with_loops.len());
        let Filters { is_there, counts } =
            &mut self.comprehensions.last_mut().expect(INSIDE).filters;
        let earlier = if self.emit.is_counted(test) { is_there } else { counts };
        *earlier = self.emit.both(*earlier, truth)?;
        Ok(())
    }

    pub fn take_element(&mut self) -> Result<()> {
        let value = self.pop();
        let current = self.comprehensions.last_mut().expect(INSIDE);
        match &mut current.reduction {
            _ if matches!(value, Datum::Unknown) => {}
            None => current.elements.push(value),
            Some((reduction, span)) => {
                if std::mem::take(&mut current.guesses_shape)
                    && !reduction.fits(&self.emit, value)?
                {
                    let (site, start) =
                        ((self.frame.unit.offset, current.end), current.start.clone());
                    self.element_shapes.insert(site, self.emit.shape(value)?);
                    self.go_back(start);
                    return Ok(());
                }
                self.emit.span = *span;
                reduction.take(&mut self.emit, value, current.filters)?;
            }
        }
        self.next_turn()
    }

    /// Leaves steps out, so the statement has to be checked once more.
    fn skip_turn(&mut self) -> Result<()> {
        self.progress().is_checked = false;
        self.next_turn()
    }

    fn next_turn(&mut self) -> Result<()> {
        while self.clauses.len() > self.current().outer_clauses {
            if let Some(outer_calls) = self.clauses.last_mut().expect(INSIDE).outer_calls.take() {
                self.forget_calls(outer_calls);
            }
            let clause = self.clauses.last_mut().expect(INSIDE);
            let Clause { names, body, outer_locals, outer_filters, outer_turns, .. } = *clause;
            if let Turns::WrittenOut { array, next, count } = &mut clause.turns
                && next < count
            {
                let (array, at) = (*array, std::mem::replace(next, *next + 1));
                self.locals.truncate(outer_locals);
                (self.current().filters, self.frame.next_step) = (outer_filters, body);
                let items = self.items_at(array, at)?;
                return self.bind_items(items, names);
            }
            self.written_turns = outer_turns;
            if let Some(Clause { turns: Turns::Loop { loop_start, attempt }, .. }) =
                self.clauses.pop()
            {
                self.end_loop(loop_start, attempt)?;
            }
        }
        let finished = self.comprehensions.pop().expect(INSIDE);
        self.locals.truncate(finished.outer_locals);
        self.frame.next_step = finished.end;
        let value = match finished.reduction {
            _ if self.frame.only_checks => Datum::Unknown,
            None => self.emit.stack(&finished.elements)?,
            Some((reduction, span)) => {
                (self.emit.span, self.frame.next_step) = (span, finished.end + 1);
                reduction.finish(&mut self.emit)?
            }
        };
        self.stack.push(value);
        Ok(())
    }

    fn end_loop(&mut self, loop_start: LoopStart, attempt: Option<Attempt>) -> Result<()> {
        let current = self.comprehensions.last_mut().expect(INSIDE);
        let (reduction, _) = current.reduction.as_mut().expect("a loop has one");
        let (end, work_at_end) = (self.emit.builder.graph().nodes().len(), self.emit.work_left());
        let dependence = reduction.close(&mut self.emit, loop_start)?;
        self.effects += 1;
        let Some(Attempt { depth, turns, nodes, work_left }) = attempt else {
            self.emit.set_dependence_of_finals(end, dependence);
            return Ok(());
        };
        // A constant result is worth more than a short program: it is folded, and may be an index.
        // And a loop would make a call ahead of its turns, even if they all skip it.
        if dependence <= Dependence::Attempt(depth)
            || turns <= MAX_TURNS_AROUND_CALLS && self.emit.may_skip_call(nodes..end)
        {
            let body = &self.emit.builder.graph().nodes()[nodes..end];
            let operations = body.iter().filter(|node| !matches!(node.op, Op::Number(_))).count();
            if turns * operations as f64 <= self.emit.max_operations as f64
                && turns * (work_left - work_at_end + TURN_WORK) as f64 <= work_at_end as f64
            {
                return Err(self.emit.give_up(depth));
            }
        }
        self.attempts.pop();
        Ok(())
    }
}
