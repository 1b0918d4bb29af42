//! What expansion asks about the nodes so far: which are constant, and which are the same.
//!
//! Both are worked out on demand and once for each node, so a formula that never asks pays nothing.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::emit::{Elements, Emitter, formula_length};
use crate::base::error::{Result, Status};
use crate::front::FORMULAS;
use crate::graph::{Graph, Node, NodeId, Op};
use crate::passes::constants::Folder;
use crate::passes::extract;
use crate::passes::translate::{Traced, translate_node};

/// Two literals no longer than this that round to one double are the same number.
const EXACT_DIGITS: u32 = 15;

/// The work of visiting a node, in steps.
const VISIT_WORK: usize = 4;
/// The work of folding one in complex arithmetic, in visits.
const COMPLEX_VISITS: usize = 4;

type NodeKey = (u8, u64, [NodeId; 3]);

#[derive(Default)]
pub(crate) struct Known {
    /// By node, once it is visited.
    constants: Vec<Option<Option<f64>>>,
    /// In a complex program, the constants that may leave the real axis on the way, and the parts of
    /// those that have been asked for.
    off_axis: FxHashMap<NodeId, Option<Option<[f64; 2]>>>,
    originals: Vec<Option<NodeId>>,
    first_with_key: FxHashMap<NodeKey, NodeId>,
    /// How many nodes the questions have visited.
    visits: usize,
}

impl Known {
    /// The value of `root` in real arithmetic, if it is made of numbers alone.
    fn constant(&mut self, graph: &Graph, root: NodeId, is_complex: bool) -> Option<f64> {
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
                let inherits = || graph.operands(node).iter().any(|&it| self.is_off_axis(it));
                if is_complex && (value.is_some_and(f64::is_nan) || inherits()) {
                    self.off_axis.insert(id, None);
                }
            }
        }
        self.constants[root.index()].flatten()
    }

    pub fn is_off_axis(&self, constant: NodeId) -> bool {
        self.off_axis.contains_key(&constant)
    }

    /// One node for all those that are written the same as `root`.
    pub fn original(&mut self, graph: &Graph, root: NodeId) -> NodeId {
        for id in unvisited(graph, root, &mut self.originals, root) {
            self.visits += 1;
            let key = self.key(graph, graph.node(id));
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

impl Emitter {
    /// The real and imaginary parts of a node that is made of numbers alone.
    pub fn constant_parts(&mut self, node: NodeId) -> Result<Option<[f64; 2]>> {
        let (graph, known) = (self.builder.graph(), &mut self.known);
        let mut parts = known.constant(graph, node, self.complex.is_some()).map(|it| [it, 0.0]);
        if let Some(fold) = self.complex
            && let Some(memo) = known.off_axis.get_mut(&node)
        {
            if memo.is_none() {
                let alone = extract(graph, &[node])?;
                known.visits += alone.nodes().len() * COMPLEX_VISITS;
                *memo = Some(fold(&alone)[0]);
            }
            parts = memo.flatten();
        }
        self.pay_for_visits().map(|()| parts)
    }

    /// The value of such a node, if it is real.
    pub fn constant(&mut self, node: NodeId) -> Result<Option<f64>> {
        Ok(self.constant_parts(node)?.and_then(if_real))
    }

    /// The same for a number that has to be whole. `what` is its name in an error.
    pub fn whole_if_constant(&mut self, node: NodeId, what: &str) -> Result<Option<f64>> {
        let Some(parts) = self.constant_parts(node)? else { return Ok(None) };
        match if_real(parts) {
            None => Err(self.wrong_type(&format!("real {what}"), "complex number", "use re or im")),
            Some(value) if value.fract() != 0.0 => {
                let message = format!("the {what} {value:?} is not a whole number");
                let hint = match what {
                    "step" => "count in whole numbers and scale them, as in 0.25*range(4)",
                    _ => "round it, as in floor(n/2)",
                };
                Err(self.refuse(Status::Domain, message, hint))
            }
            value => Ok(value),
        }
    }

    pub fn whole_constant(&mut self, node: NodeId, what: &str, hint: &str) -> Result<f64> {
        self.want_constant(node)?;
        let value = self.whole_if_constant(node, what)?;
        value.ok_or_else(|| self.wrong_type(&format!("constant {what}"), "one that varies", hint))
    }

    /// The values of an array whose elements are all constant, even to a derivative.
    pub fn constants(&mut self, array: Elements) -> Result<Option<Vec<f64>>> {
        let mut values = Vec::new();
        for node in self.elements(array)? {
            self.want_constant(node)?;
            match self.constant(node)? {
                Some(_) if self.needs_tidying && self.facts(node).is_varied => return Ok(None),
                Some(value) => values.push(value),
                None => return Ok(None),
            }
        }
        Ok(Some(values))
    }

    /// One node for all those that are written the same.
    pub fn original(&mut self, node: NodeId) -> Result<NodeId> {
        let original = self.known.original(self.builder.graph(), node);
        self.pay_for_visits().map(|()| original)
    }

    fn pay_for_visits(&mut self) -> Result<()> {
        let visits = std::mem::take(&mut self.known.visits);
        self.spend(visits * VISIT_WORK)
    }
}

pub(super) fn if_real([re, im]: [f64; 2]) -> Option<f64> {
    (im == 0.0 || re.is_nan()).then_some(re)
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
    while let Some(&id) = found.get(next) {
        found.extend(graph.operands_of(id).iter().copied().filter(&mut is_new));
        next += 1;
    }
    found.sort_unstable();
    found
}
