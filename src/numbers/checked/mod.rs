//! Evaluation that stops at the first operation that goes wrong, and says where.

mod faults;
mod nan_screen;
mod screen;

pub(crate) use nan_screen::nan_screen;
pub(crate) use screen::screen;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::loops::Turns;
use super::plan::{Plan, PlanOp, compute};
use super::planner::Style;
use super::tape::{Machine, SlotLoop, SlotStep, SlotTape};
use super::uniform;
use crate::base::error::{Error, Result};
use crate::base::fpenv;
use crate::graph::builtins::Body;
use crate::graph::{Graph, NodeId, Op, View};
use crate::lower::CallOrder;
use crate::math::Real;
use crate::run::Params;
use faults::Fault;

/// A slot: its number, and the step whose overflow has left that infinite or NaN.
#[derive(Clone, Copy, Default)]
struct Checked {
    number: f64,
    overflow: Option<u32>,
}

/// A node with its operands at one moment; `None` for one that had not run.
struct Moment {
    node: NodeId,
    operands: Vec<Option<f64>>,
}

struct Check<'a, T> {
    graph: &'a Graph,
    tape: &'a SlotTape,
    in_double: &'a [bool],
    inputs: &'a [T],
    params: Params<'a, T>,
    /// `None` for a step that has not run.
    slots: Vec<Option<Checked>>,
    results: Vec<f64>,
    /// A fault inside a built-in formula, which counts only if it spoils the formula's value.
    inner: Option<(NodeId, Fault)>,
    turns: Turns<Option<Checked>>,
    /// The turn that each running loop is in, from 1.
    current_turns: Vec<u64>,
    /// By the step of a carried value, the overflow of an earlier turn that it stands for.
    carried_overflows: FxHashMap<u32, Rc<Moment>>,
}

impl<T: Real> Check<'_, T> {
    fn value(&self, step: u32) -> Checked {
        self.slots[self.tape.slot(step)].unwrap_or_default()
    }

    fn operands(&self, node: NodeId) -> impl Iterator<Item = Checked> {
        let step_of = &self.tape.plan.step_of;
        self.graph.operands_of(node).iter().map(|operand| self.value(step_of[operand.index()]))
    }

    fn moment(&self, node: NodeId) -> Moment {
        let node = match self.graph.node(node).op {
            Op::Result(_) => self.graph.operands_of(node)[0],
            _ => node,
        };
        // A built-in formula may have gone wrong before it needed every operand.
        let number = |operand: &NodeId| {
            let step = self.tape.plan.step_of[operand.index()];
            let number = self.slots[self.tape.slot(step)].map(|value| value.number);
            number.or(self.tape.plan.steps[step as usize].folded)
        };
        Moment { node, operands: self.graph.operands_of(node).iter().map(number).collect() }
    }

    fn overflow_at(&self, step: u32) -> Rc<Moment> {
        let now = || Rc::new(self.moment(self.tape.plan.steps[step as usize].node));
        self.carried_overflows.get(&step).cloned().unwrap_or_else(now)
    }

    fn describe(&self, fault: Fault, Moment { node, operands }: &Moment) -> Error {
        let spell = |number: &Option<f64>| number.map_or("...".into(), faults::spell::<T>);
        fault.describe(self.graph, *node, &Vec::from_iter(operands.iter().map(spell)))
    }

    #[cold]
    fn report(&self, fault: Fault, node: NodeId) -> Error {
        let moment = self.moment(node);
        let mut error = self.describe(fault, &moment);
        if let Some(turn) = self.current_turns.last() {
            error = error.with_hint(format!("the loop was in turn {turn}"));
        }
        let overflow = |operand: Checked| operand.overflow.filter(|_| !operand.number.is_finite());
        match self.operands(moment.node).find_map(overflow) {
            Some(cause) => {
                error.with_note(&self.describe(Fault::Overflow, &self.overflow_at(cause)))
            }
            None => error,
        }
    }

    /// Begins a turn with the values in `from`, and leaves nothing else of the turn before.
    #[inline(always)]
    fn begin_turn(&mut self, from: &[u32], repeated: &SlotLoop) {
        let pairs = from.iter().zip(repeated.slots.carried());
        // A step's slot is its index.
        let is_new = |(&at, &to): (&u32, &u32)| self.value(at).overflow.is_some_and(|it| it != to);
        if self.inner.is_some() || pairs.clone().any(is_new) {
            self.settle_faults(pairs);
        }
        self.turns.carry(&mut self.slots, (from, &repeated.slots), |value, to| {
            let Checked { number, overflow } = value?;
            let number =
                if self.in_double[to as usize] { number } else { T::narrow(number).widen() };
            Some(Checked { number, overflow: overflow.and(Some(to)) })
        });
        repeated.members.iter().for_each(|&step| self.slots[step as usize] = None);
    }

    /// Keeps the overflows that go from one step to another, and drops a fault that did not count.
    #[cold]
    fn settle_faults<'b>(&mut self, moves: impl Iterator<Item = (&'b u32, &'b u32)>) {
        let kept =
            moves.filter_map(|(&at, &to)| Some((to, self.overflow_at(self.value(at).overflow?))));
        let kept: Vec<_> = kept.collect();
        self.carried_overflows.extend(kept);
        let step_of = &self.tape.plan.step_of;
        self.inner.take_if(|inner| self.slots[step_of[inner.0.index()] as usize].is_some());
    }

    fn call_host(&mut self, site: u32, index: usize) -> Result<()> {
        let in_double = self.in_double[index];
        let site = &self.tape.plan.sites[site as usize];
        let round = |number| if in_double { number } else { T::narrow(number).widen() };
        let argument = |&step| round(self.value(step).number);
        let arguments: Vec<_> = site.arguments.iter().map(argument).collect();
        if site.function.point.call(1, &arguments, &mut self.results[site.results.clone()]) {
            return Ok(());
        }
        Err(self.tape.plan.failure(index, &self.graph.sources))
    }

    fn view(&self, array: u32) -> &View<T> {
        self.tape.plan.arrays[array as usize].view()
    }

    fn compute<N: Real>(&self, code: PlanOp, operands: [Checked; 3]) -> f64 {
        let numbers = operands.map(|operand| N::narrow(operand.number));
        let number = match code {
            PlanOp::Input(at) => return self.inputs[at as usize].widen(),
            PlanOp::Param(at) => return self.params.get(at as usize),
            PlanOp::Result(at) => N::narrow(self.results[at as usize]),
            PlanOp::Lookup(at) => {
                let table = &self.tape.plan.tables[at as usize];
                N::narrow(table.values[table.position(numbers[0].widen())])
            }
            PlanOp::Length(at, axis) => return self.view(at).lengths[usize::from(axis)].widen(),
            PlanOp::Entry(at) => {
                return self.view(at).at([0, 1].map(|at| numbers[at].widen())).widen();
            }
            code => compute(code, numbers).unwrap_or(numbers[0]),
        };
        number.widen()
    }

    /// Whether the value of a node is NaN though none of its operands is.
    fn is_new_nan(&self, node: NodeId, number: f64) -> bool {
        number.is_nan() && !self.operands(node).any(|operand| operand.number.is_nan())
    }

    /// Looks into a step whose result is not finite.
    #[cold]
    fn examine(&mut self, index: usize, number: f64, operands: [Checked; 3]) -> Result<Checked> {
        let plan = &self.tape.plan;
        let (step, mut overflow) = (&plan.steps[index], operands.iter().find_map(|it| it.overflow));
        let node = self.graph.node(step.node);
        let mut fault = match step.code {
            PlanOp::Input(_) | PlanOp::Param(_) | PlanOp::Entry(_) | PlanOp::Constant(_) => {
                overflow = None;
                // A NaN that nobody wrote is what `choose` or a table gives out of its range.
                let name = self.graph.sources.text(node.span).rsplit('.').next().unwrap_or("");
                let is_written = name.is_empty() || name.eq_ignore_ascii_case("nan");
                let is_nan = matches!(node.op, Op::Number(_)) && number.is_nan();
                (is_nan && !is_written).then_some(Fault::Domain)
            }
            PlanOp::Result(_) => {
                let call = self.graph.operands_of(step.node)[0];
                overflow = self.operands(call).find_map(|operand| operand.overflow);
                self.is_new_nan(call, number).then_some(Fault::Domain)
            }
            PlanOp::Branch(_) | PlanOp::Require | PlanOp::After | PlanOp::Final => None,
            code => Fault::of(code, operands.map(|operand| operand.number), number),
        };
        if fault == Some(Fault::Overflow) {
            (fault, overflow) = (None, Some(index as u32));
        }
        if matches!(node.op, Op::Call(builtin) if matches!(builtin.body, Body::Formula(_))) {
            let earlier = self.inner.filter(|inner| inner.0 == step.node).map(|inner| inner.1);
            fault = earlier.or(fault);
            self.inner = fault.map(|fault| (step.node, fault));
            if plan.step_of[step.node.index()] as usize != index {
                return Ok(Checked { number, overflow });
            }
            fault = fault.or(self.is_new_nan(step.node, number).then_some(Fault::Domain));
        }
        fault.map_or(Ok(Checked { number, overflow }), |fault| Err(self.report(fault, step.node)))
    }
}

impl<T: Real> Machine for Check<'_, T> {
    fn truth(&self, slot: u32) -> [bool; 2] {
        let holds = self.slots[slot as usize].unwrap_or_default().number != 0.0;
        [holds, !holds]
    }

    fn enter(&mut self, repeated: &SlotLoop) {
        self.current_turns.push(1);
        self.begin_turn(repeated.slots.first(), repeated);
    }

    fn test(&mut self, SlotLoop { slots, .. }: &SlotLoop) -> Result<[bool; 2]> {
        let wanted @ [goes_on, _] = self.truth(slots.condition());
        if goes_on {
            self.turns.take(slots, &self.graph.sources)?;
        }
        Ok(wanted)
    }

    fn advance(&mut self, repeated: &SlotLoop, [goes_on, _]: [bool; 2]) -> bool {
        let turn = self.current_turns.pop().expect("the loop was entered");
        if goes_on {
            self.current_turns.push(turn + 1);
            self.begin_turn(repeated.slots.next(), repeated);
        }
        goes_on
    }

    #[inline]
    fn execute(&mut self, index: usize, instruction: &SlotStep) -> Result<()> {
        let plan = &self.tape.plan;
        let step = &plan.steps[index];
        let mut operands =
            instruction.operands.map(|slot| self.slots[slot as usize].unwrap_or_default());
        let [first, second, third] = operands;
        match step.code {
            PlanOp::Require if first.number == 0.0 => {
                return Err(plan.failure(index, &self.graph.sources));
            }
            PlanOp::Branch(_) if first.number == 0.0 => operands = [third; 3],
            PlanOp::Branch(_) | PlanOp::Require | PlanOp::After | PlanOp::Final => {
                operands = [second; 3]
            }
            PlanOp::Host(site) => return self.call_host(site, index),
            _ => {}
        }
        // In float too, what depends on no input is computed in double.
        let number = step.folded.unwrap_or_else(|| match self.in_double[index] {
            true => self.compute::<f64>(step.code, operands),
            false => self.compute::<T>(step.code, operands),
        });
        let value = match number.is_finite() {
            // It overflows if it is ever rounded.
            true if !T::narrow(number).widen().is_finite() => {
                Checked { number, overflow: Some(index as u32) }
            }
            true => Checked { number, overflow: None },
            false => self.examine(index, number, operands)?,
        };
        self.slots[instruction.result as usize] = Some(value);
        Ok(())
    }
}

/// A graph made ready for checked evaluation, in either precision.
#[derive(Debug)]
pub(crate) struct Checker {
    tape: SlotTape,
    /// By step, whether it depends on no input.
    in_double: Vec<bool>,
    /// The graph of the tape, if the impure calls had to be put in order.
    ordered: Option<Graph>,
}

impl Checker {
    pub fn new(graph: &Graph) -> Result<Self> {
        let ordered = CallOrder::new(graph)?.map(|order| order.graph);
        let plan = Plan::new(ordered.as_ref().unwrap_or(graph), Style::AsEngines);
        let tape = SlotTape::new(plan, false);
        Ok(Self { in_double: uniform::steps(&tape), tape, ordered })
    }

    /// `graph` is the one that it was made of, and the counts are that graph's.
    pub fn eval<T: Real>(
        &self,
        graph: &Graph,
        inputs: &[T],
        params: Params<T>,
        outputs: &mut [T],
    ) -> Result<()> {
        let Self { tape, in_double, ordered } = self;
        let graph = ordered.as_ref().unwrap_or(graph);
        let (slots, results) = (vec![None; tape.slot_count], vec![0.0; tape.plan.result_count()]);
        let mut check = Check {
            graph,
            tape,
            in_double,
            inputs,
            params,
            slots,
            results,
            inner: None,
            turns: Turns::new(),
            current_turns: Vec::new(),
            carried_overflows: FxHashMap::default(),
        };
        fpenv::masked(|| {
            outputs.fill(T::narrow(f64::NAN));
            tape.plan.check_arrays::<T>(&graph.sources)?;
            tape.run(&mut check)?;
            let values = tape.plan.outputs.iter().map(|&step| check.value(step));
            if let Some(cause) = values.clone().find_map(|value| value.overflow) {
                return Err(check.describe(Fault::Overflow, &check.overflow_at(cause)));
            }
            outputs.iter_mut().zip(values).for_each(|(output, it)| *output = T::narrow(it.number));
            Ok(())
        })
    }
}
