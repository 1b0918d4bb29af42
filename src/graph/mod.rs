//! The program as the user meant it: a graph of named operations, with nothing folded.
//!
//! Nodes lie in a vector, operands before their users, so no pass needs to recurse.

mod arrays;
mod builder;
pub(crate) mod builtins;
mod host;
mod nesting;
mod node_map;
mod sources;
mod tables;

use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use crate::base::error::Span;
use crate::graph::builtins::Builtin;
use crate::math::Primitive;

pub(crate) use arrays::{HostArray, MAX_RANK, View};
pub(crate) use builder::GraphBuilder;
pub(crate) use builtins::builtin_with;
pub(crate) use host::{ArrayFn, PointFn, Routine};
pub use host::{Functions, HostFunction};
pub(crate) use nesting::{Nesting, Users};
pub(crate) use node_map::NodeMap;
pub(crate) use sources::{Original, Sources};
pub(crate) use tables::{Curve, Data, Pieces};

/// The index of a node in its [`Graph`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An operation with syntax of its own. `And`, `Or` and `If` are lazy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Pow,
    Neg,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Not,
    /// The condition, the value where it holds, and the value where it does not.
    If,
}

impl Operator {
    /// How many operands it takes.
    pub fn arity(self) -> usize {
        match self {
            Self::Neg | Self::Not => 1,
            Self::If => 3,
            _ => 2,
        }
    }

    /// Whether it gives 1 or 0.
    pub fn is_condition(self) -> bool {
        use Operator::*;
        !matches!(self, Add | Sub | Mul | Div | Pow | Neg | If)
    }

    /// What it does with a mask, if its first operand says which others are needed.
    pub fn laziness(self) -> Option<Primitive> {
        match self {
            Self::If => Some(Primitive::Select),
            Self::And => Some(Primitive::MaskAnd),
            Self::Or => Some(Primitive::MaskOr),
            _ => None,
        }
    }
}

/// A constant that keeps its name, so that each number type can give it all its digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    Pi,
    E,
}

impl Constant {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pi => "pi",
            Self::E => "e",
        }
    }

    pub fn value(self) -> f64 {
        match self {
            Self::Pi => std::f64::consts::PI,
            Self::E => std::f64::consts::E,
        }
    }
}

/// What the end of a loop knows of it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Repetition {
    /// The budget, for the loop's own turns and those of the loops within.
    pub max_turns: u64,
    /// Whether the loop stands for a reducer, whose meaning is that of its terms written out.
    pub is_reducer: bool,
    /// Whether it was written in another loop. Only the front end asks.
    pub is_nested: bool,
}

/// What a node computes.
#[derive(Clone, Debug)]
pub(crate) enum Op {
    Input(u32),
    Param(u32),
    /// The nearest double. A literal's own digits are the text at the node's span; the text at
    /// another number's span need not spell it.
    Number(f64),
    Constant(Constant),
    Operator(Operator),
    /// A call with exactly as many operands as the built-in has parameters.
    Call(&'static Builtin),
    /// The entry at the [`Data::position`] of the operand.
    Lookup(Arc<Data>),
    /// A call with this many results, which only `Result` nodes may use. Unless the function is
    /// pure, each such node runs once for each point that needs it.
    Host(Arc<HostFunction>, u32),
    /// One result of the operand, a `Host` node.
    Result(u32),
    /// The second operand. Where it is reached and the first is false, the point fails.
    Require(Arc<String>),
    /// The second operand, but the point also fails wherever the first would make it fail. That
    /// is how a derivative keeps the requirements of its function.
    After,
    /// Begins a loop, from the first value of each thing that it carries. Only its `Carried` nodes
    /// and its one `Repeat` may use it. No two such nodes are alike, whatever their operands.
    Loop,
    /// What the operand, a `Loop`, carries at this position as a turn begins. What depends on it
    /// is seen outside the loop only through `Final`.
    Carried(u32),
    /// Ends a loop. The operands are its `Loop`, a condition, and the next value of each thing
    /// carried. While the condition holds, the next values replace the carried ones, all at once;
    /// they are reached only then. The point fails if anything reached fails, or past its budget.
    Repeat(Repetition),
    /// What the operand, a `Repeat`, carried at this position when its condition no longer held.
    Final(u32),
    /// The length of one axis of a host's array.
    Length(Arc<HostArray>, u32),
    /// The entry at an index for each axis. As for `Lookup`, each is rounded down and clamped, and
    /// 0 for NaN. It is NaN if the array is empty.
    Entry(Arc<HostArray>),
}

impl Op {
    /// Whether its first operand decides where the others are reached.
    pub fn is_lazy(&self) -> bool {
        match self {
            Self::Operator(operator) => operator.laziness().is_some(),
            Self::Call(builtin) => builtin.is_lazy,
            _ => false,
        }
    }

    /// Whether it calls a function of the host that is not pure.
    pub fn is_impure(&self) -> bool {
        matches!(self, Self::Host(function, _) if !function.pure)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub op: Op,
    /// The literal, name, operator or function name that this node came from.
    pub span: Span,
    first_operand: u32,
    operand_count: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Output {
    /// The definition's name; empty for a bare expression.
    pub name: String,
    pub node: NodeId,
}

impl Output {
    pub fn unnamed(node: NodeId) -> Self {
        Self { name: String::new(), node }
    }
}

/// A whole program. It may hold nodes that no output needs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    pub sources: Sources,
    pub inputs: Vec<String>,
    pub params: Vec<String>,
    /// The signature's default values, by the name of their parameter.
    pub defaults: BTreeMap<String, f64>,
    /// The host's arrays, in the order of the signature.
    pub arrays: Vec<Arc<HostArray>>,
    pub outputs: Vec<Output>,
    nodes: Vec<Node>,
    operands: Vec<NodeId>,
}

impl Graph {
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    pub fn operands_of(&self, id: NodeId) -> &[NodeId] {
        self.operands(self.node(id))
    }

    /// The node of each output.
    pub fn roots(&self) -> Vec<NodeId> {
        self.outputs.iter().map(|output| output.node).collect()
    }

    /// The names of the inputs, then of the parameters.
    pub fn variables(&self) -> impl Iterator<Item = &str> + Clone {
        self.inputs.iter().chain(&self.params).map(String::as_str)
    }

    /// The nodes that `roots` need, in order. The rest of the graph costs no time.
    pub fn reached_from(&self, roots: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
        let mut pending: BinaryHeap<NodeId> = roots.into_iter().collect();
        let mut reached = Vec::new();
        while let Some(&id) = pending.peek() {
            // With this much of the graph reached, a mark for each node costs less than the heap.
            if reached.len() > id.index() / 64 + 64 && reached.last() != Some(&id) {
                let mut marked = vec![false; id.index() + 1];
                pending.drain().for_each(|id| marked[id.index()] = true);
                for id in (0..=id.0).rev().map(NodeId) {
                    if marked[id.index()] {
                        reached.push(id);
                        self.operands_of(id).iter().for_each(|at| marked[at.index()] = true);
                    }
                }
            } else if pending.pop().as_ref() != reached.last() {
                reached.push(id);
                pending.extend(self.operands_of(id));
            }
        }
        reached.reverse();
        reached
    }

    /// The beginning and the end of each loop that ends among `ids`.
    pub fn loops(&self, ids: &[NodeId]) -> impl Iterator<Item = (NodeId, NodeId)> {
        let ends = ids.iter().filter(|&&id| matches!(self.node(id).op, Op::Repeat(_)));
        ends.map(|&end| (self.operands_of(end)[0], end))
    }

    /// Takes these arrays, and reads each in place of any other of its name.
    pub fn set_arrays(&mut self, arrays: Vec<Arc<HostArray>>) {
        let by_name = BTreeMap::from_iter(arrays.iter().map(|array| (&*array.name, array)));
        for node in &mut self.nodes {
            if let Op::Length(array, _) | Op::Entry(array) = &mut node.op {
                *array = Arc::clone(by_name[&*array.name]);
            }
        }
        self.arrays = arrays;
    }

    /// Removes the nodes that no output needs.
    pub fn drop_unused(&mut self) {
        let (mut nodes, mut operands) = (Vec::new(), Vec::new());
        let mut renumbered = vec![NodeId(0); self.nodes.len()];
        for id in self.reached_from(self.roots()) {
            renumbered[id.index()] = NodeId(nodes.len() as u32);
            nodes.push(Node { first_operand: operands.len() as u32, ..self.node(id).clone() });
            operands.extend(self.operands_of(id).iter().map(|it| renumbered[it.index()]));
        }
        (self.nodes, self.operands) = (nodes, operands);
        self.outputs.iter_mut().for_each(|output| output.node = renumbered[output.node.index()]);
    }

    pub fn operands(&self, node: &Node) -> &[NodeId] {
        &self.operands[node.first_operand as usize..][..node.operand_count as usize]
    }
}
