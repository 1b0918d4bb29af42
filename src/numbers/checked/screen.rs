//! A version of a program in which no fault can vanish, for the batch engine to screen points.
//!
//! A fault leaves NaN, or infinity at a pole. Most operations pass those on to an output. Where
//! one might not, its operand gets a requirement, which makes the outputs NaN. A loop passes nothing
//! on, so what it carries has no taint.

use std::sync::Arc;

use crate::base::error::Result;
use crate::base::fpenv::in_default_mode;
use crate::graph::Operator::*;
use crate::graph::builtins::{self, Body, Poles, facts_of};
use crate::graph::{Graph, GraphBuilder, Node, NodeId, Op, Output};
use crate::math::{Kernel, Primitive};

/// The taints: what a fault can leave in a value.
const NAN: u8 = 1;
const INFINITY: u8 = 2;
const BOTH: u8 = NAN | INFINITY;

fn literal(graph: &Graph, node: &Node, position: usize) -> Option<f64> {
    match graph.node(graph.operands(node)[position]).op {
        Op::Number(value) => Some(value),
        _ => None,
    }
}

/// The taints that a fault of this very node can leave.
fn created(graph: &Graph, node: &Node) -> u8 {
    let second = || literal(graph, node, 1);
    match node.op {
        Op::Number(value) if value.is_nan() => NAN,
        Op::Operator(Div) if second().is_some_and(|divisor| divisor != 0.0) => NAN,
        Op::Operator(Pow) if second().is_some_and(|exponent| exponent >= 0.0) => NAN,
        Op::Operator(Div | Pow) => BOTH,
        Op::Operator(Add | Sub | Mul) | Op::Result(_) | Op::Lookup(_) => NAN,
        Op::Call(builtin) => match builtin.body {
            Body::Kernel(kernel) if facts_of(kernel).poles == Poles::NoPole => NAN,
            Body::Primitive(_) => NAN,
            _ => BOTH,
        },
        _ => 0,
    }
}

/// The taints in an operand that certainly leave the node not finite.
fn propagated(graph: &Graph, node: &Node, position: usize) -> u8 {
    match node.op {
        Op::Operator(Add | Sub | Mul | Neg) | Op::Result(_) => BOTH,
        Op::Operator(Div) => [BOTH, NAN][position],
        Op::Operator(Pow) if literal(graph, node, 1).is_some_and(|exponent| exponent > 0.0) => BOTH,
        Op::Operator(If) | Op::Require(_) | Op::After if position > 0 => BOTH,
        Op::Call(builtin) => match builtin.body {
            Body::Primitive(Primitive::Min | Primitive::Max) => NAN,
            Body::Primitive(_) | Body::Kernel(Kernel::Hypot) => BOTH,
            Body::Kernel(Kernel::Copysign) => [BOTH, 0][position],
            Body::Kernel(kernel) if kernel.arity() == 1 => {
                let has_limit = |x: f64| in_default_mode(|| kernel.eval(x, x).is_finite());
                if has_limit(f64::INFINITY) || has_limit(f64::NEG_INFINITY) { NAN } else { BOTH }
            }
            _ => 0,
        },
        _ => 0,
    }
}

pub(crate) fn screen(graph: &Graph) -> Result<Graph> {
    let mut builder = GraphBuilder::new(graph.sources.clone(), usize::MAX);
    let is_finite = builtins::named("isfinite").next().expect("isfinite is built in");
    let (message, mut operands) = (Arc::new(String::new()), Vec::new());
    // For each node, its copy and the taints that it may have.
    let mut copies: Vec<(NodeId, u8)> = Vec::with_capacity(graph.nodes().len());
    for node in graph.nodes() {
        let mut taints = created(graph, node);
        operands.clear();
        for (position, operand) in graph.operands(node).iter().enumerate() {
            let (mut copy, inherited) = copies[operand.index()];
            let lost = inherited & !propagated(graph, node, position);
            if lost != 0 {
                let is_clean = match lost {
                    NAN => builder.push(Op::Operator(Equal), &[copy, copy], node.span)?,
                    _ => builder.push(Op::Call(is_finite), &[copy], node.span)?,
                };
                // The value stays: this may be no fault, and a host function must not see a false NaN.
                let check =
                    builder.push(Op::Require(message.clone()), &[is_clean; 2], node.span)?;
                copy = builder.push(Op::After, &[check, copy], node.span)?;
            }
            // `hypot` may turn a NaN into infinity.
            let is_hypot =
                matches!(node.op, Op::Call(it) if matches!(it.body, Body::Kernel(Kernel::Hypot)));
            taints |= if is_hypot && inherited != 0 { BOTH } else { inherited & !lost };
            operands.push(copy);
        }
        copies.push((builder.push(node.op.clone(), &operands, node.span)?, taints));
    }
    let copied = |it: &Output| Output::unnamed(copies[it.node.index()].0);
    let outputs = graph.outputs.iter().map(copied).collect();
    let mut screened = builder.finish(graph.inputs.clone(), graph.params.clone(), outputs);
    screened.arrays.clone_from(&graph.arrays);
    Ok(screened)
}
