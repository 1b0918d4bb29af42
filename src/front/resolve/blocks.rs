//! The steps of a block and of its branches.
//!
//! The locals always hold their values for the points that get as far as the step at hand. Those
//! that have left by `break`, `continue` or `return` are an [`Exit`], which joins them again at the
//! end of the loop or block. Choices are lazy, so they reach nothing that lies between.

use super::emit::{Datum, Emitter};
use super::expand::Expander;
use super::shapes::describe;
use super::truth::Truth::{self, No, When, Yes};
use super::turns::OpenStatementLoop;
use crate::base::error::Result;
use crate::front::syntax::{StackEffect, no_value, unused_value};
use crate::graph::{NodeId, Op};

/// What some statements in a row have done, besides changing locals.
#[derive(Clone, Default)]
pub(super) struct Flow {
    pub exit: Option<Exit>,
    /// Fails where one of them does, even if nothing uses its value.
    pub effect: Option<NodeId>,
}

/// The points that have left. The other fields hold only where `is_taken` does.
#[derive(Clone)]
pub(super) struct Exit {
    pub is_taken: Truth,
    /// Whether they have left the innermost loop, and not only its turn.
    pub stops: Truth,
    pub returns: Truth,
    /// The locals that this loop changes. In both, `Unknown` stands for a value that is not needed.
    pub state: Vec<Datum>,
    pub value: Datum,
}

/// A block, a branch or a loop that is under way.
pub(super) struct Construct<'a> {
    pub kind: Kind<'a>,
    pub outer: Flow,
    outer_gates: usize,
    /// How many calls had loops as it became a body that only some points are in.
    outer_calls: Option<usize>,
    /// The step that ends the body at hand.
    pub end: u32,
    /// The index of the innermost loop of the same block.
    pub in_loop: Option<usize>,
}

pub(super) enum Kind<'a> {
    Block {
        outer_locals: usize,
        outer_trail: usize,
        outer_effects: u32,
    },
    /// `first` is what the first branch left, once it is done.
    Choice {
        condition: Truth,
        trail: usize,
        first: Option<(Vec<Change>, Flow)>,
    },
    /// All the turns of a loop that is written out. Each is a `Loop` within it.
    Turns,
    Loop(Box<OpenStatementLoop<'a>>),
}

/// A local's index and a value of it.
pub(super) type Change = (usize, Datum);

impl Flow {
    /// Whether no point gets through.
    pub fn is_over(&self) -> bool {
        self.exit.as_ref().is_some_and(|exit| exit.is_taken == Yes)
    }

    /// Adds what is done by the points that get through.
    pub fn append(&mut self, emit: &mut Emitter, later: Flow) -> Result<()> {
        if let Some(effect) = later.effect {
            let has_left = self.exit.as_ref().map_or(No, |exit| exit.is_taken);
            let zero = emit.number(0.0)?;
            let effects = Vec::from_iter(
                self.effect.into_iter().chain([emit.pick_by(has_left, zero, effect)?]),
            );
            self.effect = emit.chain(&Op::After, &effects)?;
        }
        self.exit = match (self.exit.take(), later.exit) {
            (Some(first @ Exit { is_taken: When(condition), .. }), Some(second)) => {
                emit.pick_exit(condition, Some(Exit { is_taken: Yes, ..first }), Some(second))?
            }
            (first, second) => first.or(second),
        };
        Ok(())
    }
}

impl Emitter {
    /// [`Emitter::pick`] for a local or a block's value, which has one shape on all paths.
    pub fn join(&mut self, condition: NodeId, yes: Datum, no: Datum) -> Result<Datum> {
        self.spend(1)?;
        match (yes, no) {
            _ if yes == no => Ok(yes),
            (Datum::Unassigned, _) | (_, Datum::Unassigned) => Ok(Datum::Unassigned),
            (Datum::Unknown, it @ Datum::Sequence(_))
            | (it @ Datum::Sequence(_), Datum::Unknown) => Ok(it),
            // A loop reaches all that it carries, so even these need their condition.
            (Datum::Unknown, _) | (_, Datum::Unknown) => {
                let zero = Datum::Scalar(self.number(0.0)?);
                let [yes, no] = [yes, no].map(|it| if it == Datum::Unknown { zero } else { it });
                self.pick(condition, yes, no)
            }
            _ if self.shape(yes)? == self.shape(no)? => self.pick(condition, yes, no),
            _ => {
                let hint = "a local, and a block's value, have one shape on every path";
                Err(self.wrong_type(&describe(&self.shape(yes)?), &self.describe(no), hint))
            }
        }
    }

    pub fn join_all(
        &mut self,
        condition: Truth,
        yes: Vec<Datum>,
        no: Vec<Datum>,
    ) -> Result<Vec<Datum>> {
        let When(test) = condition else { return Ok(if condition == Yes { yes } else { no }) };
        yes.into_iter().zip(no).map(|(yes, no)| self.join(test, yes, no)).collect()
    }

    fn pick_exit(
        &mut self,
        test: NodeId,
        yes: Option<Exit>,
        no: Option<Exit>,
    ) -> Result<Option<Exit>> {
        let taken = |exit: &Option<Exit>| exit.as_ref().map_or(No, |exit| exit.is_taken);
        let is_taken = self.pick_truth(When(test), taken(&yes), taken(&no))?;
        Ok(match (yes, no) {
            (Some(yes), Some(no)) => Some(Exit {
                is_taken,
                stops: self.pick_truth(When(test), yes.stops, no.stops)?,
                returns: self.pick_truth(When(test), yes.returns, no.returns)?,
                state: self.join_all(When(test), yes.state, no.state)?,
                value: self.join(test, yes.value, no.value)?,
            }),
            (yes, no) => yes.or(no).map(|exit| Exit { is_taken, ..exit }),
        })
    }
}

impl<'a> Expander<'a> {
    pub fn begin_construct(&mut self, kind: Kind<'a>, end: u32) {
        let in_loop = match kind {
            Kind::Block { .. } => None,
            Kind::Choice { .. } | Kind::Turns => self.construct().in_loop,
            Kind::Loop(_) => Some(self.constructs.len()),
        };
        let is_block = matches!(kind, Kind::Block { .. });
        self.constructs.push(Construct {
            kind,
            outer: std::mem::take(&mut self.flow),
            outer_gates: self.gates.depth(),
            outer_calls: (!is_block).then_some(self.calls_with_loops.len()),
            end,
            in_loop,
        });
    }

    pub fn construct(&mut self) -> &mut Construct<'a> {
        self.constructs.last_mut().expect("a statement lies in a block")
    }

    /// Ends the body at hand, and gives its flow.
    fn end_body(&mut self) -> Flow {
        let &mut Construct { outer_gates, outer_calls, .. } = self.construct();
        if let Some(outer_calls) = outer_calls {
            self.forget_calls(outer_calls);
        }
        self.gates.truncate(outer_gates, self.emit.builder.graph());
        std::mem::take(&mut self.flow)
    }

    /// Ends the innermost construct, and gives the flow of its body.
    pub fn end_construct(&mut self) -> (Kind<'a>, Flow) {
        let flow = self.end_body();
        let Construct { kind, outer, .. } = self.constructs.pop().expect("it has begun");
        self.flow = outer;
        (kind, flow)
    }

    /// Takes the first values of the locals of the `Block` at `step`.
    pub fn enter_block(&mut self, step: u32) -> Result<()> {
        let StackEffect::Block { locals, end } =
            self.frame.unit.scope.script.steps[step as usize].action
        else {
            unreachable!("the parser points at it");
        };
        let outer_effects = std::mem::replace(&mut self.settled_effects, self.effects);
        let (outer_locals, outer_trail) = (self.locals.len(), self.trail.len());
        self.begin_construct(Kind::Block { outer_locals, outer_trail, outer_effects }, end);
        self.frame.next_step = step + 1;
        self.bind_arguments(locals)
    }

    pub fn end_block(&mut self, after: u32) -> Result<()> {
        let (Kind::Block { outer_locals, outer_trail, outer_effects }, flow) = self.end_construct()
        else {
            unreachable!("constructs nest");
        };
        self.locals.truncate(outer_locals);
        self.trail.truncate(outer_trail);
        (self.settled_effects, self.frame.next_step) = (outer_effects, after);
        let value = match (flow.exit, flow.effect) {
            _ if self.frame.only_checks => Datum::Unknown,
            (Some(Exit { is_taken: Yes, value, .. }), None) => value,
            (Some(Exit { is_taken: Yes, value, .. }), Some(effect)) => {
                self.emit.each(&Op::After, &[Datum::Scalar(effect), value])?
            }
            _ => return Err(self.emit.locate(no_value())),
        };
        self.stack.push(value);
        Ok(())
    }

    /// Whether the statement at hand holds a loop, a requirement or a call of the host.
    pub fn take_effects(&mut self) -> bool {
        std::mem::replace(&mut self.settled_effects, self.effects) != self.effects
    }

    /// Makes the points that get here compute `values`, if the statement at hand can fail.
    pub fn reach(&mut self, values: &[Datum]) -> Result<()> {
        if !self.take_effects() {
            return Ok(());
        }
        let nodes = self.emit.flatten_all(values.iter().copied().filter(Datum::has_nodes))?;
        let effect = self.emit.chain(&Op::After, &nodes)?;
        self.extend_flow(Flow { exit: None, effect })
    }

    pub fn extend_flow(&mut self, later: Flow) -> Result<()> {
        let earlier = self.flow.effect;
        self.flow.append(&mut self.emit, later)?;
        if self.flow.exit.is_some() {
            let calls = self.calls_with_loops.len();
            self.construct().outer_calls.get_or_insert(calls);
        }
        if let Some(effect) = self.flow.effect.filter(|&it| Some(it) != earlier) {
            self.gates.add(effect, earlier.is_some(), self.emit.builder.graph());
        }
        Ok(())
    }

    pub fn discard(&mut self) -> Result<()> {
        let value = self.pop();
        if self.effects == self.settled_effects {
            return Err(self.emit.locate(unused_value()));
        }
        self.reach(&[value])
    }

    /// The exit of the points that get here. With a value, they return it.
    pub fn exit(&mut self, stops: Truth, value: Option<Datum>) -> Result<Exit> {
        let mut state = self.loop_state()?;
        let unneeded = state.iter_mut().filter(|it| value.is_some() && **it == Datum::Unassigned);
        unneeded.for_each(|it| *it = Datum::Unknown);
        let returns = if value.is_some() { Yes } else { No };
        Ok(Exit { is_taken: Yes, stops, returns, state, value: value.unwrap_or(Datum::Unknown) })
    }

    pub fn leave(&mut self, stops: Truth, value: Option<Datum>) -> Result<()> {
        self.take_effects();
        let exit = Some(self.exit(stops, value)?);
        self.go_on(Flow { exit, effect: None })
    }

    /// Ends a statement that did this, and leaves out those that no point reaches.
    pub fn go_on(&mut self, flow: Flow) -> Result<()> {
        self.extend_flow(flow)?;
        if self.flow.is_over() {
            let end = self.construct().end;
            self.skip_to(end);
        }
        Ok(())
    }

    /// The statement has to be checked once more if this leaves steps out.
    pub fn skip_to(&mut self, step: u32) {
        self.progress().is_checked &= step == self.frame.next_step;
        self.frame.next_step = step;
    }

    pub fn begin_if(&mut self, otherwise: u32) -> Result<()> {
        let test = self.pop();
        let condition = self.emit.truth(self.emit.scalar(test)?)?;
        self.reach(&[test])?;
        let choice = Kind::Choice { condition, trail: self.trail.len(), first: None };
        self.begin_construct(choice, otherwise);
        if condition == No {
            self.skip_to(otherwise);
        }
        Ok(())
    }

    pub fn begin_else(&mut self, end: u32) -> Result<()> {
        self.construct().end = end;
        match self.construct().kind {
            Kind::Choice { condition: Yes, .. } => self.skip_to(end),
            Kind::Choice { condition: When(_), trail, .. } => {
                let done = (self.take_changes(trail)?, self.end_body());
                if let Kind::Choice { first, .. } = &mut self.construct().kind {
                    *first = Some(done);
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn end_if(&mut self) -> Result<()> {
        let (kind, second_flow) = self.end_construct();
        let Kind::Choice { condition: When(test), trail, first: Some((first, first_flow)) } = kind
        else {
            return self.go_on(second_flow);
        };
        let second = self.take_changes(trail)?;
        let mut slots = Vec::from_iter(first.iter().chain(&second).map(|change| change.0));
        slots.sort_unstable();
        slots.dedup();
        for slot in slots {
            let [yes, no] = [&first, &second].map(|changes| {
                let found = changes.binary_search_by_key(&slot, |change| change.0);
                found.map_or(self.locals[slot].value, |at| changes[at].1)
            });
            let value = match (first_flow.is_over(), second_flow.is_over()) {
                (true, _) => no,
                (_, true) => yes,
                _ => self.emit.join(test, yes, no)?,
            };
            self.set_local(slot, value)?;
        }
        let mut effect = None;
        if first_flow.effect.or(second_flow.effect).is_some() {
            let zero = self.emit.number(0.0)?;
            let [yes, no] = [first_flow.effect, second_flow.effect].map(|it| it.unwrap_or(zero));
            effect = Some(self.emit.pick_node(test, yes, no)?);
        }
        let exit = self.emit.pick_exit(test, first_flow.exit, second_flow.exit)?;
        let flow = self.without_leading_break(Flow { exit, effect })?;
        self.go_on(flow)
    }
}
