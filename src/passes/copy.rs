//! Copying the part of a graph that some nodes need into another graph.

use rustc_hash::FxHashMap;

use super::Variable;
use crate::base::error::{Result, Span};
use crate::graph::{Graph, GraphBuilder, Node, NodeId, Output};

/// The copies of `roots`. `copy_node` makes that of each node that they need, from its operands'.
pub(crate) fn copy_with(
    graph: &Graph,
    roots: &[NodeId],
    mut copy_node: impl FnMut(NodeId, &Node, &[NodeId]) -> Result<NodeId>,
) -> Result<Vec<NodeId>> {
    let reached = graph.reached_from(roots.iter().copied());
    let mut copies = FxHashMap::with_capacity_and_hasher(reached.len(), Default::default());
    let mut operands = Vec::new();
    for id in reached {
        operands.clear();
        operands.extend(graph.operands_of(id).iter().map(|operand| copies[operand]));
        copies.insert(id, copy_node(id, graph.node(id), &operands)?);
    }
    Ok(roots.iter().map(|root| copies[root]).collect())
}

/// Copies `roots`, with `offset` added to each span. `variable` gives the node for each variable.
pub(crate) fn copy(
    builder: &mut GraphBuilder,
    graph: &Graph,
    roots: &[NodeId],
    offset: u32,
    mut variable: impl FnMut(&mut GraphBuilder, Variable, Span) -> Result<NodeId>,
) -> Result<Vec<NodeId>> {
    copy_with(graph, roots, |_, node, operands| {
        let span = match node.span {
            Span::NOWHERE => Span::NOWHERE,
            Span { start, end } => Span { start: start + offset, end: end + offset },
        };
        match Variable::of(&node.op) {
            Some(which) => variable(builder, which, span),
            None => builder.push(node.op.clone(), operands, span),
        }
    })
}

pub(crate) fn nodes_of(outputs: &[Output]) -> Vec<NodeId> {
    outputs.iter().map(|output| output.node).collect()
}

/// Outputs with the names of `like`.
pub(crate) fn renamed(like: &[Output], nodes: Vec<NodeId>) -> Vec<Output> {
    like.iter().zip(nodes).map(|(like, node)| Output { name: like.name.clone(), node }).collect()
}

/// A graph without variables whose outputs are `roots`, which are constant.
pub(crate) fn extract(graph: &Graph, roots: &[NodeId]) -> Result<Graph> {
    let mut builder = GraphBuilder::new(graph.sources.clone(), usize::MAX);
    let nodes = copy(&mut builder, graph, roots, 0, |_, _, _| unreachable!("they are constant"))?;
    Ok(builder.finish(Vec::new(), Vec::new(), nodes.into_iter().map(Output::unnamed).collect()))
}
