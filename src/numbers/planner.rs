//! The translator's sink that makes a plan.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::interval::{self, Exit, Range};
use super::literal::Literal;
use super::loops::Loop;
use super::plan::{CallSite, Plan, PlanOp, PlanStep, compute};
use crate::base::error::Span;
use crate::front::FORMULAS;
use crate::graph::builtins::{Builtin, ComplexPart};
use crate::graph::{Data, Graph, HostArray, Node, NodeId, Op};
use crate::math::Kernel;
use crate::math::Primitive::{self, *};
use crate::passes::constants::Folder;
use crate::passes::power::Power;
use crate::passes::translate::{HostCall, Sink, Traced, Turn, translate};
use crate::passes::{Variable, is_domain_bound};

/// What a plan is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Exact,
    /// An exponent counts as whole, or a half, as soon as it is in double.
    AsEngines,
    /// Built-ins have their tighter formulas.
    Intervals,
    /// `i` and the parts of a complex number are steps.
    Complex,
}

impl Plan {
    pub fn new(graph: &Graph, style: Style) -> Self {
        let variables = vec![None; graph.inputs.len() + graph.params.len()];
        let (plan, indices) = (Self::default(), FxHashMap::default());
        let mut planner = Planner { plan, style, graph, node: NodeId(0), variables, indices };
        planner.plan.steps.reserve(graph.nodes().len());
        let values = translate(&mut planner, &FORMULAS, graph, graph.ids());
        let step_of: Vec<_> = values.iter().map(|step| step.value).collect();
        let outputs = graph.outputs.iter().map(|output| step_of[output.node.index()]).collect();
        let reads = if planner.plan.arrays.is_empty() { Vec::new() } else { reads_of(graph) };
        Self { step_of, outputs, reads, ..planner.plan }
    }
}

fn reads_of(graph: &Graph) -> Vec<(Arc<HostArray>, Span)> {
    let (mut reads, mut seen) = (Vec::new(), FxHashSet::default());
    for node in graph.reached_from(graph.roots()).into_iter().map(|id| graph.node(id)) {
        if let Op::Length(array, _) | Op::Entry(array) = &node.op
            && seen.insert(Arc::as_ptr(array))
        {
            reads.push((array.clone(), node.span));
        }
    }
    reads
}

struct Planner<'a> {
    plan: Plan,
    style: Style,
    graph: &'a Graph,
    node: NodeId,
    /// The step that reads each input, and then each parameter.
    variables: Vec<Option<u32>>,
    /// The index of each table and array, by its address.
    indices: FxHashMap<usize, u32>,
}

/// A value is a step. Steps fail as they run, so a failure only says that one may.
impl Sink for Planner<'_> {
    type Value = u32;

    fn begin(&mut self, node: NodeId) {
        self.node = node;
    }

    fn other_formula(&self, builtin: &Builtin) -> Option<&'static str> {
        builtin.tighter.filter(|_| self.style == Style::Intervals)
    }

    fn variable(&mut self, variable: Variable) -> u32 {
        let position = variable.position(self.graph) as usize;
        let step = self.variables[position].unwrap_or_else(|| match variable {
            Variable::Input(index) => self.push(PlanOp::Input(index), &[]),
            Variable::Param(index) => self.push(PlanOp::Param(index), &[]),
        });
        *self.variables[position].insert(step)
    }

    fn constant(&mut self, number: f64) -> u32 {
        self.push_literal(Literal::exact(number))
    }

    fn literal(&mut self, graph: &Graph, node: &Node, nearest: f64) -> u32 {
        self.push_literal(match node.op {
            Op::Constant(constant) => Literal::named(constant),
            _ => Literal::of(graph, node, nearest),
        })
    }

    fn known(&self, step: u32) -> Option<f64> {
        let PlanStep { folded, enclosed, .. } = *self.step(step);
        folded.filter(|_| self.style == Style::AsEngines || enclosed.is_some_and(Range::is_point))
    }

    fn intercept(&mut self, graph: &Graph, node: &Node, operands: &[u32]) -> Option<u32> {
        match (&node.op, self.style) {
            (Op::Call(builtin), Style::Complex) => match ComplexPart::of(builtin) {
                Some(part) => Some(self.push(PlanOp::Part(part), operands)),
                // A complex logarithm has a slope on the negative axis too.
                None => is_domain_bound(graph, node).then(|| operands[0]),
            },
            _ => None,
        }
    }

    fn primitive(&mut self, primitive: Primitive, operands: &[u32]) -> u32 {
        match (primitive, operands) {
            (Mul, &[a, b]) if a == b => self.push(PlanOp::Square, &[a]),
            (NotEqual, &[a, b]) if a == b => self.push(PlanOp::IsNan, &[a]),
            _ => self.push(PlanOp::Primitive(primitive), operands),
        }
    }

    fn kernel(&mut self, kernel: Kernel, operands: &[u32]) -> u32 {
        self.push(PlanOp::Kernel(kernel), operands)
    }

    fn power(&mut self, power: Power, operands: [u32; 2]) -> u32 {
        let code = match power {
            Power::Whole(2) => PlanOp::Square,
            Power::Whole(whole) => PlanOp::Power(whole),
            Power::Root => PlanOp::Primitive(Sqrt),
            Power::General => return self.kernel(Kernel::Pow, &operands),
        };
        // A check must still see how the exponent came about.
        self.push(code, if self.style == Style::AsEngines { &operands } else { &operands[..1] })
    }

    fn choose(&mut self, condition: u32, [yes, no]: [u32; 2]) -> u32 {
        let test = self.step(condition);
        let recovers = test.code == PlanOp::IsNan && test.operands[0] == no;
        self.push(PlanOp::Branch(recovers), &[condition, yes, no])
    }

    fn look_up(&mut self, data: &Arc<Data>, index: u32) -> u32 {
        let table = index_of(data, &mut self.plan.tables, &mut self.indices);
        self.push(PlanOp::Lookup(table), &[index])
    }

    fn call_host(&mut self, call: HostCall<u32>) -> Traced<u32> {
        let (site, start) = (self.plan.sites.len() as u32, self.plan.result_count());
        let HostCall { function, arguments, result_count, span } = call;
        let results = start..start + result_count;
        self.plan.sites.push(CallSite { function, arguments, results, span });
        let value = self.push(PlanOp::Host(site), &[]);
        Traced { value, failure: Some(value) }
    }

    fn result(&mut self, call: u32, index: usize) -> u32 {
        let PlanOp::Host(site) = self.step(call).code else {
            unreachable!("only calls have results")
        };
        let entry = self.plan.sites[site as usize].results.start + index;
        self.push(PlanOp::Result(entry as u32), &[call])
    }

    fn begin_loop(&mut self, first_values: Vec<u32>) -> u32 {
        let beginning = self.push(PlanOp::Loop(self.plan.loops.len() as u32), &[]);
        let positions = 0..first_values.len() as u32;
        let carried =
            Vec::from_iter(positions.map(|at| self.push(PlanOp::Carried(at), &[beginning])));
        self.plan.loops.push(Loop::open(beginning, &first_values, &carried));
        beginning
    }

    fn carried(&mut self, beginning: u32, index: usize) -> u32 {
        self.plan.loops[self.plan.loop_of(beginning)].carried()[index]
    }

    fn repeat(&mut self, turn: Turn<u32>) -> Traced<u32> {
        let index = self.plan.loop_of(turn.beginning.value);
        let repeated = &mut self.plan.loops[index];
        repeated.close(turn.condition.value, turn.next.iter().map(|next| next.value));
        (repeated.max_turns, repeated.is_reducer, repeated.span) =
            (turn.max_turns, turn.is_reducer, turn.span);
        if self.style == Style::Intervals
            && let Some(exit) = Exit::of(&self.plan, &self.plan.loops[index])
        {
            self.part_at_exit(index, exit);
        }
        let value = self.push(PlanOp::Repeat(index as u32), &[]);
        Traced { value, failure: Some(value) }
    }

    fn final_value(&mut self, end: u32, index: usize) -> u32 {
        let carried = self.carried(end, index);
        self.push(PlanOp::Final, &[end, carried])
    }

    fn length(&mut self, array: &Arc<HostArray>, axis: usize) -> u32 {
        let array = index_of(array, &mut self.plan.arrays, &mut self.indices);
        self.push(PlanOp::Length(array, axis as u8), &[])
    }

    fn entry(&mut self, array: &Arc<HostArray>, indices: &[u32]) -> u32 {
        let array = index_of(array, &mut self.plan.arrays, &mut self.indices);
        self.push(PlanOp::Entry(array), indices)
    }

    fn require(&mut self, operands: [u32; 2], message: &Arc<String>) -> u32 {
        let span = self.graph.node(self.node).span;
        self.plan.messages.insert(self.plan.steps.len() as u32, (message.clone(), span));
        self.push(PlanOp::Require, &operands)
    }

    fn after(&mut self, first: u32, value: u32) -> u32 {
        self.push(PlanOp::After, &[first, value])
    }
}

impl Planner<'_> {
    fn step(&self, index: u32) -> &PlanStep {
        &self.plan.steps[index as usize]
    }

    fn part_at_exit(&mut self, index: usize, mut exit: Exit) {
        let stops = self.plan.loops[index].next()[exit.position];
        let stays = self.not(stops);
        exit.staying[exit.position] = self.constant(0.0);
        let [staying, stopping] =
            [(stays, exit.staying), (stops, exit.stopping)].map(|(case, all)| {
                let given =
                    |value| self.push(PlanOp::Bound(interval::Bound::Given), &[case, value]);
                Vec::from_iter(all.into_iter().map(given))
            });
        self.plan.loops[index].part(&staying, &[&[stays, stops], &stopping[..]].concat());
        let Plan { steps, bypassed, .. } = &mut self.plan;
        bypassed.extend(exit.bypassed.into_iter().map(|step| steps[step as usize].node));
    }

    fn push_literal(&mut self, literal: Literal) -> u32 {
        self.plan.literals.push(literal);
        self.push(PlanOp::Constant(self.plan.literals.len() as u32 - 1), &[])
    }

    fn push(&mut self, code: PlanOp, given: &[u32]) -> u32 {
        let mut step = PlanStep::new(code, given, self.node);
        if let PlanOp::Constant(index) = code {
            let literal = self.plan.literals[index as usize];
            (step.folded, step.enclosed) =
                (Some(literal.nearest), Some(Range::of_literal(literal)));
        } else if !given.is_empty() {
            let operands = step.operands.map(|operand| self.step(operand));
            step.folded = self.fold(code, operands.map(|operand| operand.folded));
            if let [Some(a), Some(b), Some(c)] = operands.map(|operand| operand.enclosed) {
                step.enclosed = interval::fold(code, [a, b, c]);
            }
        }
        self.plan.steps.push(step);
        self.plan.steps.len() as u32 - 1
    }

    fn fold(&self, code: PlanOp, [a, b, c]: [Option<f64>; 3]) -> Option<f64> {
        match code {
            PlanOp::Power(whole) => Folder.power(Power::Whole(whole), [a, b]),
            PlanOp::After => Folder.after(a, b),
            PlanOp::Branch(_) => Folder.choose(a, [b, c]),
            PlanOp::Require => Folder.choose(a, [b, None]),
            PlanOp::Lookup(table) => Folder.look_up(&self.plan.tables[table as usize], a),
            _ => compute(code, [a?, b?, c?]),
        }
    }
}

/// The place of `item` in `list`, to which it is added once.
fn index_of<T>(item: &Arc<T>, list: &mut Vec<Arc<T>>, known: &mut FxHashMap<usize, u32>) -> u32 {
    *known.entry(Arc::as_ptr(item).addr()).or_insert_with(|| {
        list.push(item.clone());
        list.len() as u32 - 1
    })
}
