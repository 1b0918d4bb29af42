//! A screen for data with NaNs, which pass through without a fault.
//!
//! The outputs of such points say nothing, so here each operation is watched by itself. A point
//! breaks a requirement where a value is infinite, or is NaN though no operand is.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::front::FORMULAS;
use crate::graph::Operator::{self, *};
use crate::graph::builtins::Body;
use crate::graph::{Graph, GraphBuilder, NodeId, Op, Output, builtin_with};
use crate::math::{Precision, Primitive};
use crate::passes::Variable;

/// The copy of a node, and the condition that something went wrong on the way to it. That becomes a
/// requirement only in a branch or an output, since it is cheaper to join than a failure.
#[derive(Clone, Copy)]
struct Watched {
    value: NodeId,
    alarm: Option<NodeId>,
    /// The same, but for this value's own infinity.
    earlier_alarm: Option<NodeId>,
    /// A value that a loop carries counts as the infinity that it starts from.
    literal: Option<f64>,
}

impl Watched {
    fn is_infinite(&self) -> bool {
        self.literal.is_some_and(f64::is_infinite)
    }
}

/// What an operation can make of finite operands.
#[derive(Clone, Copy, PartialEq)]
enum Risk {
    Nothing,
    Infinity,
    Nan,
    Both,
}

struct Screen {
    builder: GraphBuilder,
    message: Arc<String>,
    /// In float, work on parameters is done in double, and what is over this overflows later.
    largest: f64,
}

pub(crate) fn nan_screen(graph: &Graph, precision: Precision, limit: usize) -> Result<Graph> {
    let largest = if precision == Precision::Float { f32::MAX.into() } else { f64::MAX };
    let builder = GraphBuilder::new(graph.sources.clone(), limit);
    let mut screen = Screen { builder, message: Arc::default(), largest };
    let mut outputs = screen.copy(graph, None)?;
    // Each variable is watched once, however often it is used.
    let mut seen = FxHashSet::default();
    for node in
        graph.nodes().iter().filter(|node| Variable::of(&node.op).is_some_and(|it| seen.insert(it)))
    {
        let variable = screen.builder.add(node.op.clone(), &[])?;
        let alarm = screen.overflows(variable)?;
        outputs[0].alarm = screen.either(outputs[0].alarm, Some(alarm))?;
    }
    let outputs = outputs.into_iter().map(|it| screen.required(it).map(Output::unnamed));
    let outputs = outputs.collect::<Result<_>>()?;
    let mut screened = screen.builder.finish(graph.inputs.clone(), graph.params.clone(), outputs);
    screened.arrays.clone_from(&graph.arrays);
    Ok(screened)
}

/// Whether the result is infinite wherever an operand is, and is never a new NaN.
fn keeps_infinity(op: &Op, operands: &[Watched]) -> bool {
    let is = |at: usize, test: fn(f64) -> bool| operands[at].literal.is_some_and(test);
    match op {
        Op::Operator(Add | Sub | Mul) => is(0, is_modest) || is(1, is_modest),
        Op::Operator(Div) => is(1, is_modest),
        Op::Operator(Pow) => is(1, |exponent| exponent > 0.0 && exponent.fract() == 0.0),
        _ => false,
    }
}

/// Neither 0 nor infinite, in either precision.
fn is_modest(number: f64) -> bool {
    (number as f32).is_normal()
}

impl Screen {
    /// The outputs of the program, or of a built-in formula on `arguments`. This nests only as deep
    /// as those formulas call each other.
    fn copy(&mut self, graph: &Graph, arguments: Option<&[Watched]>) -> Result<Vec<Watched>> {
        let mut copies: Vec<Watched> = Vec::with_capacity(graph.nodes().len());
        for node in graph.nodes() {
            let copied =
                |ids: &[NodeId]| -> Vec<_> { ids.iter().map(|id| copies[id.index()]).collect() };
            let (ids, op) = (graph.operands(node), &node.op);
            let operands = copied(ids);
            copies.push(match (op, arguments) {
                (&Op::Input(index), Some(arguments)) => arguments[index as usize],
                (Op::Result(_), _) => {
                    self.watch(op, &operands, &copied(graph.operands_of(ids[0])))?
                }
                (&Op::Carried(index) | &Op::Final(index), _) => {
                    let is_final = matches!(op, Op::Final(_));
                    let beginning = if is_final { graph.operands_of(ids[0])[0] } else { ids[0] };
                    let first = copies[graph.operands_of(beginning)[index as usize].index()];
                    let literal = first.literal.filter(|number| number.is_infinite());
                    Watched { literal, ..self.watch(op, &operands, &operands)? }
                }
                (Op::Repeat(_), _) => {
                    let mut operands = operands;
                    // The next turn would not know that it may be infinite.
                    for next in operands[2..].iter_mut().filter(|next| next.is_infinite()) {
                        let overflows = self.overflows(next.value)?;
                        next.alarm = self.either(next.alarm, Some(overflows))?;
                    }
                    self.watch(op, &operands, &operands)?
                }
                _ => self.watch(op, &operands, &operands)?,
            });
        }
        Ok(graph.outputs.iter().map(|output| copies[output.node.index()]).collect())
    }

    /// A NaN among `sources` excuses one in the result.
    fn watch(&mut self, op: &Op, operands: &[Watched], sources: &[Watched]) -> Result<Watched> {
        let passes_on = keeps_infinity(op, operands);
        let is_lazy = matches!(op, Op::Operator(If | And | Or) | Op::Require(_) | Op::After)
            || matches!(op, Op::Loop | Op::Repeat(_))
            || matches!(op, Op::Call(builtin) if builtin.is_lazy);
        let (mut values, mut earlier_alarm) = (Vec::new(), None);
        for &operand in operands {
            values.push(if is_lazy { self.required(operand)? } else { operand.value });
            let alarm = if passes_on { operand.earlier_alarm } else { operand.alarm };
            earlier_alarm = self.either(earlier_alarm, alarm.filter(|_| !is_lazy))?;
        }
        let mut value = self.builder.add(op.clone(), &values)?;
        let risk = match op {
            Op::Call(builtin) if let Body::Formula(text) = builtin.body => {
                let inner = self.copy(FORMULAS.get(text, builtin.params), Some(operands))?[0];
                value = self.builder.add(Op::After, &[inner.value, value])?;
                earlier_alarm = self.either(earlier_alarm, inner.alarm)?;
                Risk::Nothing
            }
            _ if passes_on => Risk::Infinity,
            _ => self.risk(op, operands),
        };
        if matches!(risk, Risk::Nan | Risk::Both) {
            let mut is_new_nan = self.apply(NotEqual, [value; 2])?;
            for source in sources.iter().filter(|source| source.literal.is_none()) {
                let is_number = self.apply(Equal, [source.value; 2])?;
                is_new_nan = self.apply(And, [is_new_nan, is_number])?;
            }
            earlier_alarm = self.either(earlier_alarm, Some(is_new_nan))?;
        }
        let may_overflow = matches!(risk, Risk::Infinity | Risk::Both);
        let overflows = may_overflow.then(|| self.overflows(value)).transpose()?;
        let literal = if let Op::Number(number) = *op { Some(number) } else { None };
        Ok(Watched { value, alarm: self.either(earlier_alarm, overflows)?, earlier_alarm, literal })
    }

    fn risk(&self, op: &Op, operands: &[Watched]) -> Risk {
        use Primitive::{Abs, Ceil, Floor, Max, Min, MulAdd, Rint, Sqrt, Trunc};
        match *op {
            Op::Loop | Op::Carried(_) | Op::Repeat(_) | Op::Final(_) | Op::Length(..) => {
                Risk::Nothing
            }
            Op::Entry(_) => Risk::Infinity,
            Op::Number(number) if number.is_nan() => Risk::Nan,
            Op::Number(number) if number.is_finite() && number.abs() > self.largest => {
                Risk::Infinity
            }
            Op::Number(_) | Op::Constant(_) | Op::Input(_) | Op::Param(_) | Op::Host(..) => {
                Risk::Nothing
            }
            // `inf` is often compared with, so it is checked only in what is made of it.
            _ if operands.iter().any(Watched::is_infinite) => Risk::Both,
            Op::Operator(Add | Sub | Mul) => Risk::Infinity,
            Op::Operator(Div | Pow) | Op::Lookup(_) | Op::Result(_) => Risk::Both,
            Op::Operator(_) | Op::Require(_) | Op::After => Risk::Nothing,
            Op::Call(builtin) => match builtin.body {
                Body::Primitive(Abs | Floor | Ceil | Trunc | Rint | Min | Max) => Risk::Nothing,
                Body::Primitive(MulAdd) => Risk::Infinity,
                Body::Primitive(Sqrt) => Risk::Nan,
                _ => Risk::Both,
            },
        }
    }

    fn apply<const N: usize>(&mut self, op: Operator, operands: [NodeId; N]) -> Result<NodeId> {
        self.builder.add(Op::Operator(op), &operands)
    }

    fn overflows(&mut self, value: NodeId) -> Result<NodeId> {
        let abs = Op::Call(builtin_with(Body::Primitive(Primitive::Abs)));
        let size = self.builder.add(abs, &[value])?;
        let largest = self.builder.add(Op::Number(self.largest), &[])?;
        self.apply(Greater, [size, largest])
    }

    /// A sum, since `or` would keep more masks alive than there are registers for.
    fn either(&mut self, first: Option<NodeId>, second: Option<NodeId>) -> Result<Option<NodeId>> {
        match (first, second) {
            (Some(first), Some(second)) if first != second => {
                self.apply(Add, [first, second]).map(Some)
            }
            _ => Ok(first.or(second)),
        }
    }

    /// The value, which fails with its alarm.
    fn required(&mut self, Watched { value, alarm, .. }: Watched) -> Result<NodeId> {
        let Some(alarm) = alarm else { return Ok(value) };
        let is_sound = self.apply(Not, [alarm])?;
        let test = self.builder.add(Op::Require(self.message.clone()), &[is_sound; 2])?;
        self.builder.add(Op::After, &[test, value])
    }
}
