//! The steps of a block's `while` and `for`.

use super::attempts::Plan;
use super::blocks::{Exit, Flow, Kind};
use super::emit::Datum;
use super::expand::Expander;
use super::shapes::volume;
use super::truth::Truth::{self, No, When, Yes};
use crate::base::error::Result;
use crate::front::syntax::LoopStatement;
use crate::graph::NodeId;

/// A `for` is written out if it keeps to all of these: its own turns, those of its nest, and the
/// steps of all its turns.
const SHORT_TURNS: usize = 16;
const SHORT_NEST_TURNS: usize = 64;
const SHORT_STEPS: usize = 512;

pub(super) struct OpenStatementLoop<'a> {
    statement: &'a LoopStatement,
    outer_locals: usize,
    has_break: bool,
    turns: Turns,
}

enum Turns {
    WrittenOut(WrittenOut),
    Loop(Looped),
}

struct WrittenOut {
    array: Datum,
    next: usize,
    count: usize,
    /// The body's first step.
    body: u32,
    outer_turns: usize,
}

struct Looped {
    /// The locals that it changes, as a turn begins.
    start: Vec<Datum>,
    condition: Truth,
    is_entered: Truth,
    is_attempt: bool,
}

/// What a loop leaves.
struct Outcome {
    state: Vec<Datum>,
    returns: Truth,
    value: Datum,
    effect: Option<NodeId>,
}

impl<'a> Expander<'a> {
    fn open_statement_loop(&mut self) -> Option<&mut OpenStatementLoop<'a>> {
        let index = self.construct().in_loop?;
        match &mut self.constructs[index].kind {
            Kind::Loop(open) => Some(open),
            _ => None,
        }
    }

    fn changed(&self, statement: &'a LoopStatement) -> impl Iterator<Item = usize> + use<'a> {
        let first = self.frame.first_local;
        statement.changed.iter().map(move |slot| (first + slot) as usize)
    }

    fn state(&mut self, statement: &'a LoopStatement) -> Result<Vec<Datum>> {
        self.emit.spend(statement.changed.len())?;
        Ok(self.changed(statement).map(|slot| self.locals[slot].value).collect())
    }

    /// The locals that the innermost loop of the block changes.
    pub fn loop_state(&mut self) -> Result<Vec<Datum>> {
        let statement = self.open_statement_loop().map(|open| open.statement);
        statement.map_or(Ok(Vec::new()), |statement| self.state(statement))
    }

    fn set_state(&mut self, statement: &'a LoopStatement, state: Vec<Datum>) -> Result<()> {
        self.changed(statement).zip(state).try_for_each(|(slot, value)| {
            self.set_local(slot, if value == Datum::Unknown { Datum::Unassigned } else { value })
        })
    }

    /// The numbers of those of `values` that are there.
    fn numbers(&mut self, values: &[Datum]) -> Result<Vec<NodeId>> {
        let present = values.iter().filter(|it| !matches!(it, Datum::Unassigned | Datum::Unknown));
        self.emit.flatten_all(present.copied())
    }

    /// `values` with these numbers in place of their own.
    fn with_numbers(&mut self, values: &[Datum], mut numbers: &[NodeId]) -> Result<Vec<Datum>> {
        let replace = |&value: &Datum| {
            if let Datum::Unassigned | Datum::Unknown = value {
                return Ok(value);
            }
            let shape = self.emit.shape(value)?;
            let own = numbers.split_off(..volume(&shape)).expect("there is one for each");
            self.emit.shaped(own, &shape)
        };
        values.iter().map(replace).collect()
    }

    fn begin_body(&mut self, statement: &'a LoopStatement, turns: Turns) {
        let open = OpenStatementLoop {
            statement,
            outer_locals: self.locals.len(),
            has_break: false,
            turns,
        };
        self.begin_construct(Kind::Loop(Box::new(open)), statement.end);
    }

    /// Notes whether the loop that has just begun was written in another.
    pub fn note_nesting(&mut self) {
        let is_nested = self.emit.open_loops.len() > self.frame.outer_loops as usize + 1;
        self.emit.innermost().is_nested = is_nested;
    }

    /// Gives the locals what the loop carries for them, and then their values.
    fn carry(
        &mut self,
        statement: &'a LoopStatement,
        before: &[Datum],
        carried: &[NodeId],
    ) -> Result<Vec<Datum>> {
        self.note_nesting();
        self.progress().has_loops = true;
        let state = self.with_numbers(before, carried)?;
        self.set_state(statement, state)?;
        self.state(statement)
    }

    pub fn begin_while(&mut self, statement: &'a LoopStatement) -> Result<()> {
        let before = self.state(statement)?;
        let firsts = self.numbers(&before)?;
        let carried = self.emit.open_loop(&firsts)?;
        let start = self.carry(statement, &before, &carried)?;
        let looped = Looped { start, condition: Yes, is_entered: No, is_attempt: false };
        self.begin_body(statement, Turns::Loop(looped));
        Ok(())
    }

    pub fn take_while_condition(&mut self) -> Result<()> {
        let test = self.pop();
        let condition = self.emit.truth(self.emit.scalar(test)?)?;
        self.take_effects();
        if let Some(OpenStatementLoop { turns: Turns::Loop(looped), .. }) =
            self.open_statement_loop()
        {
            (looped.condition, looped.is_entered) = (condition, condition);
        }
        Ok(())
    }

    pub fn begin_for(&mut self, statement: &'a LoopStatement) -> Result<()> {
        let array = self.pop();
        self.check_names(array, statement.names)?;
        let (body, outer_turns) = (self.frame.next_step, self.written_turns);
        let is_short = |count: usize| {
            count <= SHORT_TURNS
                && count.saturating_mul(outer_turns) <= SHORT_NEST_TURNS
                && count * (statement.end - body) as usize <= SHORT_STEPS
        };
        let plan = self.plan(array, |count| count <= 1 || is_short(count))?;
        self.reach(&self.emit.columns(array))?;
        if let Plan::WrittenOut(count) = plan {
            self.emit.check_turns(count as f64)?;
            if count == 0 {
                self.skip_to(statement.end + 1);
                return Ok(());
            }
            self.written_turns = outer_turns.saturating_mul(count);
            self.begin_construct(Kind::Turns, statement.end);
            let written = WrittenOut { array, next: 0, count, body, outer_turns };
            return self.begin_turn(statement, written);
        }
        let attempt =
            matches!(plan, Plan::Attempt).then(|| self.attempt(self.checkpoint(Some(array))));
        let before = self.state(statement)?;
        let firsts = self.numbers(&before)?;
        let turn = self.emit.open_over(array, &firsts, attempt, Yes)?;
        let start = self.carry(statement, &before, &turn.carried)?;
        let (condition, is_entered) = (turn.goes_on, turn.is_entered);
        let looped = Looped { start, condition, is_entered, is_attempt: attempt.is_some() };
        self.begin_body(statement, Turns::Loop(looped));
        self.bind_items(turn.item, statement.names)
    }

    fn begin_turn(&mut self, statement: &'a LoopStatement, written: WrittenOut) -> Result<()> {
        // A derivative by a local must see it afresh, as it does in a loop that stays one.
        let state = self.state(statement)?;
        self.set_state(statement, state)?;
        let items = self.items_at(written.array, written.next)?;
        self.frame.next_step = written.body;
        self.begin_body(
            statement,
            Turns::WrittenOut(WrittenOut { next: written.next + 1, ..written }),
        );
        self.bind_items(items, statement.names)
    }

    pub fn break_loop(&mut self) -> Result<()> {
        self.open_statement_loop().expect("the parser has looked").has_break = true;
        self.leave(Yes, None)
    }

    /// Makes `flow` part of the loop's condition if it is a `break` before anything has happened.
    pub fn without_leading_break(&mut self, flow: Flow) -> Result<Flow> {
        if let (None, None, None) = (&self.flow.exit, self.flow.effect, flow.effect)
            && let Some(Exit { is_taken, stops: Yes, returns: No, state, .. }) = &flow.exit
            && let Some(Kind::Loop(open)) = self.constructs.last_mut().map(|it| &mut it.kind)
            && let Turns::Loop(looped) = &mut open.turns
            && (*is_taken != Yes && looped.start == *state)
        {
            let stays = self.emit.negated(*is_taken)?;
            (looped.condition, looped.is_entered) = (self.emit.both(looped.condition, stays)?, No);
            return Ok(Flow::default());
        }
        Ok(flow)
    }

    pub fn end_turn(&mut self) -> Result<()> {
        let (Kind::Loop(open), flow) = self.end_construct() else {
            unreachable!("constructs nest")
        };
        let OpenStatementLoop { statement, outer_locals, has_break, turns } = *open;
        self.locals.truncate(outer_locals);
        let outcome = match turns {
            Turns::Loop(looped) => self.close(statement, looped, flow, has_break)?,
            Turns::WrittenOut(written) => {
                self.pass_turn(statement, flow)?;
                if written.next < written.count && !self.flow.is_over() {
                    return self.begin_turn(statement, written);
                }
                self.written_turns = written.outer_turns;
                let (_, flow) = self.end_construct();
                self.join_exits(statement, flow)?
            }
        };
        self.set_state(statement, outcome.state)?;
        let mut exit = None;
        if outcome.returns != No {
            exit = Some(Exit { is_taken: outcome.returns, ..self.exit(Yes, Some(outcome.value))? });
        }
        self.go_on(Flow { exit, effect: outcome.effect })
    }

    /// Takes the points that `continue` back in, and adds the rest of a turn to the earlier ones.
    fn pass_turn(&mut self, statement: &'a LoopStatement, mut turn: Flow) -> Result<()> {
        if let Some(exit) = turn.exit.take() {
            if exit.stops != Yes {
                let through = self.state(statement)?;
                let state = self.emit.join_all(exit.is_taken, exit.state.clone(), through)?;
                self.set_state(statement, state)?;
            }
            let is_taken = self.emit.both(exit.is_taken, exit.stops)?;
            turn.exit = (is_taken != No).then_some(Exit { is_taken, stops: Yes, ..exit });
        }
        self.extend_flow(turn)
    }

    fn join_exits(&mut self, statement: &'a LoopStatement, flow: Flow) -> Result<Outcome> {
        let (mut state, effect) = (self.state(statement)?, flow.effect);
        let Some(exit) = flow.exit else {
            return Ok(Outcome { state, returns: No, value: Datum::Unknown, effect });
        };
        // A loop around this one reaches the locals of the points that return, too.
        if exit.returns != Yes || self.construct().in_loop.is_some() {
            state = self.emit.join_all(exit.is_taken, exit.state, state)?;
        }
        let returns = self.emit.both(exit.is_taken, exit.returns)?;
        Ok(Outcome { state, returns, value: exit.value, effect })
    }

    fn close(
        &mut self,
        statement: &'a LoopStatement,
        looped: Looped,
        mut flow: Flow,
        has_break: bool,
    ) -> Result<Outcome> {
        let (state, value) = (self.state(statement)?, Datum::Unknown);
        let through = Some(Exit { is_taken: Yes, stops: No, returns: No, state, value });
        flow.append(&mut self.emit, Flow { exit: through, effect: None })?;
        let Exit { stops, returns, state, value, .. } = flow.exit.expect("it has just got one");

        // What had no value before the loop is carried only if a turn is sure to give it one.
        let (mut early, mut late) = (Vec::new(), Vec::new());
        for (&start, &end) in looped.start.iter().zip(&state) {
            let is_new = start == Datum::Unassigned;
            early.push(if is_new { Datum::Unassigned } else { end });
            late.push(if is_new && looped.is_entered == Yes { end } else { Datum::Unassigned });
        }
        late.push(value);
        let (mut next, late_numbers) = (self.numbers(&early)?, self.numbers(&late)?);
        let early_count = next.len();
        for number in late_numbers {
            self.emit.carry_one_more()?;
            next.push(number);
        }
        let mut condition = looped.condition;
        if stops != No {
            let has_stopped = When(self.emit.carry_one_more()?);
            let goes_on = self.emit.negated(has_stopped)?;
            condition = self.emit.both(goes_on, condition)?;
            next.push(self.emit.truth_node(stops)?);
        }
        if returns != No && has_break {
            self.emit.carry_one_more()?;
            next.push(self.emit.truth_node(returns)?);
        }
        let (finals, token) = self.emit.close_loop(condition, &next, flow.effect, false)?;
        self.attempts.truncate(self.attempts.len() - usize::from(looped.is_attempt));
        self.effects += 1;
        self.take_effects();

        let early = self.with_numbers(&early, &finals)?;
        let mut late = self.with_numbers(&late, &finals[early_count..])?;
        let value = late.pop().expect("it was put there");
        let either = |(early, late)| if early == Datum::Unassigned { late } else { early };
        let returns = match finals.last() {
            _ if returns == No => No,
            _ if !has_break && looped.condition == Yes => Yes,
            flag => flag.copied().map_or(No, When),
        };
        let state = early.into_iter().zip(late).map(either).collect();
        Ok(Outcome { state, returns, value, effect: Some(token) })
    }
}
