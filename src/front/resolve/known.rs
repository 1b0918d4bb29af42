//! What expansion asks about the nodes so far: which are constant, and which are the same.
//!
//! Both are worked out on demand and once for each node, so a formula that never asks pays nothing.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::emit::formula_length;
use crate::front::FORMULAS;
use crate::graph::{Graph, Node, NodeId, Op};
use crate::passes::constants::Folder;
use crate::passes::translate::{Traced, translate_node};

/// Two literals no longer than this that round to one double are the same number.
const EXACT_DIGITS: u32 = 15;

type NodeKey = (u8, u64, [NodeId; 3]);

#[derive(Default)]
pub(crate) struct Known {
    /// By node, once it is visited.
    constants: Vec<Option<Option<f64>>>,
    originals: Vec<Option<NodeId>>,
    first_with_key: FxHashMap<NodeKey, NodeId>,
    /// How many nodes the questions have visited.
    pub visits: usize,
}

impl Known {
    /// The value of `root`, if it is made of numbers alone.
    pub fn constant(&mut self, graph: &Graph, root: NodeId) -> Option<f64> {
        if let Op::Number(value) = graph.node(root).op {
            return Some(value);
        }
        for id in unvisited(graph, root, &mut self.constants, None) {
            self.visits += 1;
            let (node, value_of) =
                (graph.node(id), |id: NodeId| self.constants[id.index()].flatten());
            // Folding these would lose their failures.
            let can_fail = matches!(node.op, Op::Require(_) | Op::After);
            if !can_fail && graph.operands(node).iter().all(|&id| value_of(id).is_some()) {
                let operand = |id| Traced::infallible(value_of(id));
                let value = translate_node(&mut Folder, &FORMULAS, graph, node, operand).value;
                self.constants[id.index()] = Some(value);
                self.visits += formula_length(&node.op);
            }
        }
        self.constants[root.index()].flatten()
    }

    /// One node for all those that are written the same as `root`.
    pub fn original(&mut self, graph: &Graph, root: NodeId) -> NodeId {
        for id in unvisited(graph, root, &mut self.originals, root) {
            self.visits += 1;
            let key = self.key(graph, &graph.nodes()[id.index()]);
            let first = key.map_or(id, |key| *self.first_with_key.entry(key).or_insert(id));
            self.originals[id.index()] = Some(first);
        }
        self.originals[root.index()].unwrap_or(root)
    }

    /// Makes a new node differ from all that are written the same.
    pub fn set_apart(&mut self, node: NodeId) {
        self.originals.resize(self.originals.len().max(node.index() + 1), None);
        self.originals[node.index()] = Some(node);
    }

    fn key(&self, graph: &Graph, node: &Node) -> Option<NodeKey> {
        let (kind, detail) = match &node.op {
            Op::Number(value) if node.span.end - node.span.start > EXACT_DIGITS => {
                return Some((0, value.to_bits(), [NodeId(node.span.start); 3]));
            }
            Op::Number(value) => (1, value.to_bits()),
            Op::Constant(constant) => (2, *constant as u64),
            Op::Operator(operator) => (3, *operator as u64),
            Op::Call(builtin) => (4, std::ptr::from_ref(*builtin).addr() as u64),
            Op::Lookup(data) => (5, Arc::as_ptr(data).addr() as u64),
            Op::Host(function, _) if function.pure => (6, Arc::as_ptr(function).addr() as u64),
            Op::Result(index) => (7, (*index).into()),
            Op::Length(array, axis) => (8 + *axis as u8, Arc::as_ptr(array).addr() as u64),
            Op::Entry(array) => (10, Arc::as_ptr(array).addr() as u64),
            _ => return None,
        };
        let mut operands = [NodeId(u32::MAX); 3];
        for (at, operand) in graph.operands(node).iter().enumerate() {
            *operands.get_mut(at)? = self.originals[operand.index()]?;
        }
        Some((kind, detail, operands))
    }
}

/// The nodes that `root` needs and `table` lacks, operands first. It enters them as `for_now`.
fn unvisited<T: Copy>(
    graph: &Graph,
    root: NodeId,
    table: &mut Vec<Option<T>>,
    for_now: T,
) -> Vec<NodeId> {
    table.resize(table.len().max(root.index() + 1), None);
    let mut is_new = |id: &NodeId| {
        let entry = &mut table[id.index()];
        entry.is_none() && entry.replace(for_now).is_none()
    };
    let mut found = Vec::from_iter(Some(root).filter(&mut is_new));
    let mut next = 0;
    while let Some(id) = found.get(next) {
        let operands = graph.operands(&graph.nodes()[id.index()]);
        found.extend(operands.iter().copied().filter(&mut is_new));
        next += 1;
    }
    found.sort_unstable();
    found
}
