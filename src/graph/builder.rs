//! The one way to add nodes to a graph.

use super::{Graph, Node, NodeId, Op, Output, Sources};
use crate::base::error::{Error, Result, Span};

/// A graph under construction, counted against a limit on its size.
pub(crate) struct GraphBuilder {
    graph: Graph,
    operations: usize,
    max_operations: usize,
}

/// A built-in that is a formula counts as what inlining it makes.
#[inline]
fn cost(op: &Op, operand_count: usize) -> usize {
    match op {
        Op::Call(builtin) => builtin.operations,
        _ => usize::from(operand_count > 0),
    }
}

impl GraphBuilder {
    pub fn new(sources: Sources, max_operations: usize) -> Self {
        Self { graph: Graph { sources, ..Graph::default() }, operations: 0, max_operations }
    }

    /// Goes on from a finished graph.
    pub fn resume(graph: Graph, max_operations: usize) -> Self {
        let operations =
            graph.nodes.iter().map(|node| cost(&node.op, node.operand_count as usize)).sum();
        Self { graph, operations, max_operations }
    }

    pub fn max_operations(&self) -> usize {
        self.max_operations
    }

    /// The nodes so far. The names and outputs come with [`GraphBuilder::finish`].
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn sources_mut(&mut self) -> &mut Sources {
        &mut self.graph.sources
    }

    /// Makes room for about `nodes` more nodes.
    pub fn reserve(&mut self, nodes: usize) {
        self.graph.nodes.reserve(nodes);
        self.graph.operands.reserve(nodes);
    }

    #[inline(always)]
    pub fn push(&mut self, op: Op, operands: &[NodeId], span: Span) -> Result<NodeId> {
        self.operations += cost(&op, operands.len());
        if self.operations > self.max_operations {
            return Err(self.over_limit(span));
        }
        let graph = &mut self.graph;
        let first_operand = graph.operands.len() as u32;
        // So few are not worth a call of `memcpy`.
        operands.iter().for_each(|&operand| graph.operands.push(operand));
        graph.nodes.push(Node { op, span, first_operand, operand_count: operands.len() as u32 });
        Ok(NodeId(graph.nodes.len() as u32 - 1))
    }

    /// Gives a node other operands, which lie before it too. A loop learns late what it carries.
    pub fn set_operands(&mut self, id: NodeId, operands: &[NodeId]) {
        let node = &mut self.graph.nodes[id.index()];
        (node.first_operand, node.operand_count) =
            (self.graph.operands.len() as u32, operands.len() as u32);
        self.graph.operands.extend_from_slice(operands);
    }

    /// A node that came from no text.
    pub fn add(&mut self, op: Op, operands: &[NodeId]) -> Result<NodeId> {
        self.push(op, operands, Span::NOWHERE)
    }

    #[cold]
    fn over_limit(&self, span: Span) -> Error {
        self.graph.sources.locate(Error::too_many(self.max_operations, "operations"), span)
    }

    pub fn finish(self, inputs: Vec<String>, params: Vec<String>, outputs: Vec<Output>) -> Graph {
        Graph { inputs, params, outputs, ..self.graph }
    }
}
