//! What can go wrong in one operation, and how to say so.

use super::super::plan::PlanOp;
use crate::base::error::{Error, Status, shorten};
use crate::front::resolve::listed;
use crate::graph::builtins::{Poles, facts_of};
use crate::graph::{Graph, NodeId, Op, Operator};
use crate::lower::float_holds;
use crate::math::Kernel::{self, Fmod, Modulo, Pow};
use crate::math::{Precision, Primitive, Real};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    DivisionByZero,
    Domain,
    Overflow,
}

/// Whether a kernel that gave infinity for finite arguments met a pole, and did not just overflow.
fn is_pole(kernel: Kernel, last_argument: f64) -> bool {
    match facts_of(kernel).poles {
        Poles::NoPole => false,
        Poles::AtEnds => true,
        Poles::AtZero => last_argument == 0.0,
        Poles::AtWholes => last_argument <= 0.0 && last_argument.fract() == 0.0,
    }
}

impl Fault {
    /// Why a step's result is not finite, unless it only passes on what an operand brought.
    pub fn of(code: PlanOp, operands: [f64; 3], result: f64) -> Option<Self> {
        let [a, b, _] = operands;
        let divides_by_zero = match code {
            PlanOp::Primitive(Primitive::Div) | PlanOp::Kernel(Fmod | Modulo) => b == 0.0,
            PlanOp::Power(_) | PlanOp::Kernel(Pow) => a == 0.0,
            _ => false,
        };
        match code {
            _ if operands.iter().any(|operand| operand.is_nan()) => None,
            _ if divides_by_zero => Some(Self::DivisionByZero),
            _ if result.is_nan() => Some(Self::Domain),
            _ if operands.iter().any(|operand| operand.is_infinite()) => None,
            PlanOp::Lookup(_) => None,
            PlanOp::Kernel(kernel) if is_pole(kernel, b) => Some(Self::Domain),
            _ => Some(Self::Overflow),
        }
    }

    pub fn describe(self, graph: &Graph, node: NodeId, operands: &[String]) -> Error {
        let node = graph.node(node);
        let call = |name: &str| format!("{}({})", shorten(name), listed(operands.iter(), ", "));
        let infix = |sign: &str| {
            let bracket =
                |it: &String| if it.starts_with('-') { format!("({it})") } else { it.clone() };
            operands.iter().map(bracket).collect::<Vec<_>>().join(sign)
        };
        let operation = match &node.op {
            Op::Operator(Operator::Add) => infix(" + "),
            Op::Operator(Operator::Sub) => infix(" - "),
            Op::Operator(Operator::Mul) => infix(" * "),
            Op::Operator(Operator::Div) => infix(" / "),
            Op::Operator(Operator::Pow) => infix("^"),
            Op::Call(builtin) => call(builtin.name()),
            Op::Host(function, _) => call(&function.name),
            Op::Lookup(data) => call(&data.name),
            Op::Param(index) => shorten(&graph.params[*index as usize]).to_string(),
            _ => format!("'{}' has no value here", shorten(graph.sources.text(node.span))),
        };
        let (status, kind) = match self {
            Self::DivisionByZero => (Status::DivisionByZero, "division by zero"),
            Self::Domain => (Status::Domain, "domain error"),
            Self::Overflow => (Status::Domain, "overflow"),
        };
        graph.sources.locate(Error::new(status, format!("{kind}: {operation}")), node.span)
    }
}

/// The shortest text that reads back as `number` in `T`.
pub(super) fn spell<T: Real>(number: f64) -> String {
    let text = match T::PRECISION {
        Precision::Float if float_holds(number) => format!("{:?}", number as f32),
        _ => format!("{number:?}"),
    };
    text.trim_end_matches(".0").into()
}
