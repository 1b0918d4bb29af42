//! Values during expansion, and the making of nodes under the budget.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::counters::Facts;
use super::derivatives::Naming;
use super::edits::{ELEMENTS_PER_EDIT, Edits, Version};
use super::known::Known;
use super::loops::OpenLoop;
use super::sequences::Sequence;
use super::tables::InterpCache;
use crate::base::error::{Error, Result, Span};
use crate::front::dialects::Dialect;
use crate::front::options::{ComplexFolder, Options};
use crate::graph::builtins::{self, Body, Builtin};
use crate::graph::{Data, GraphBuilder, NodeId, Op, Operator, Sources};

/// A run of the numbers that an [`Emitter`] keeps for arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Elements {
    start: u32,
    pub len: u32,
    version: Version,
}

impl Elements {
    /// One of its runs of `len` numbers.
    pub fn part(self, at: usize, len: usize) -> Self {
        Self { start: self.start + (at * len) as u32, len: len as u32, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Datum {
    Scalar(NodeId),
    Array(Elements),
    /// An array of arrays, row by row, with the index of its shape.
    Nested(Elements, u32),
    /// An array that is not written out, by its index.
    Sequence(u32),
    /// What `zip` gives a loop, by its index.
    Zip(u32),
    /// The last of the expander's places.
    Place,
    /// What a local holds where some path has given it no value.
    Unassigned,
    /// Words, with their quotes.
    Text(Span),
    /// Of any shape: what depends on the variables of a function or loop that is only checked.
    Unknown,
}

impl Datum {
    /// Whether it is a number, or an array that is written out.
    pub fn has_nodes(&self) -> bool {
        matches!(self, Self::Scalar(_) | Self::Array(_) | Self::Nested(..))
    }

    pub fn elements(self) -> Option<Elements> {
        if let Self::Array(array) | Self::Nested(array, _) = self { Some(array) } else { None }
    }

    pub fn sequence(&self) -> Option<u32> {
        if let Self::Sequence(id) = *self { Some(id) } else { None }
    }
}

/// The work allowed for each operation of the limit. A step of a script is one unit, and the other
/// costs are in rough proportion to their time and memory.
const WORK_PER_OPERATION: usize = 8;
const LEAF_WORK: usize = 3;
/// A built-in's formula of up to this many bytes counts as one operation.
const SHORT_FORMULA: usize = 64;
/// Enough for a short text under the lowest limit.
const LEAST_WORK: usize = 1 << 10;

pub(super) struct Emitter {
    pub builder: GraphBuilder,
    /// Where the step at hand is. New nodes and errors get this place.
    pub span: Span,
    /// The data made so far from arrays of constants; `None` for other arrays.
    pub data: FxHashMap<Elements, Option<Arc<Data>>>,
    pub interps: InterpCache,
    pub max_operations: usize,
    pub max_iterations: u64,
    pub complex: Option<ComplexFolder>,
    /// Whether a constant index that is out of range acts as one that varies. In GLSL it may be an
    /// unrolled loop's, under a condition that keeps every point away.
    pub forgives_indices: bool,
    elements: Vec<NodeId>,
    edits: Edits,
    pub shapes: Vec<Vec<usize>>,
    pub sequences: Vec<Sequence>,
    pub zips: Vec<Vec<Datum>>,
    pub known: Known,
    /// By node, as far as they have been asked for.
    pub facts: Vec<Facts>,
    /// Outermost first.
    pub open_loops: Vec<OpenLoop>,
    /// What each counter that may be an index stays below.
    pub counter_ends: FxHashMap<NodeId, NodeId>,
    /// The count of turns of each attempt, by its depth.
    pub attempted_turns: Vec<f64>,
    /// The depth of the attempt that the error under way gives up.
    pub given_up: Option<u32>,
    /// The nodes that a name has for itself, with where and how that name is bound.
    pub named: FxHashMap<NodeId, (u32, Naming)>,
    /// What each such name was last passed, before any assignment to it.
    pub first_values: FxHashMap<u32, Vec<NodeId>>,
    /// Whether there have been such nodes, or loops.
    pub needs_tidying: bool,
    /// The nodes that have another's value, which `tidy` removes.
    pub aliases: FxHashMap<NodeId, NodeId>,
    /// The last value of each loop's token: only its failure counts.
    pub loop_tokens: FxHashSet<NodeId>,
    work_left: usize,
}

/// The built-in of this name and arity, for expansions that rest on one.
pub(super) fn builtin(name: &str, arity: usize) -> Op {
    operation(builtins::named(name).find(|entry| entry.arity() == arity).expect("it is built in"))
}

pub(super) fn operation(builtin: &'static Builtin) -> Op {
    match builtin.body {
        Body::Operator(operator) => Op::Operator(operator),
        _ => Op::Call(builtin),
    }
}

/// The length of the text that the translator inlines for `op`, if it is such a built-in.
pub(super) fn formula_length(op: &Op) -> usize {
    match op {
        Op::Call(Builtin { body: Body::Formula(text), .. }) => text.len(),
        _ => 0,
    }
}

/// The work of a built-in such as `noise`, which is one node here and hundreds once lowered.
#[inline]
pub(super) fn hidden_work(op: &Op) -> usize {
    formula_length(op).saturating_sub(SHORT_FORMULA) * WORK_PER_OPERATION / 2
}

impl Emitter {
    /// The text's own `steps` are free: the parser has bounded them.
    pub fn new(sources: Sources, steps: usize, options: &Options) -> Self {
        let Options { max_operations, max_iterations, .. } = *options;
        let mut builder = GraphBuilder::new(sources, max_operations);
        builder.reserve(steps);
        let work = max_operations.saturating_mul(WORK_PER_OPERATION);
        let work = work.saturating_add(LEAST_WORK + steps * (1 + LEAF_WORK));
        Self {
            builder,
            span: Span::default(),
            data: FxHashMap::default(),
            interps: InterpCache::default(),
            max_operations,
            max_iterations,
            complex: options.complex,
            forgives_indices: options.dialect == Dialect::Glsl,
            elements: Vec::new(),
            edits: Edits::default(),
            shapes: Vec::new(),
            sequences: Vec::new(),
            zips: Vec::new(),
            known: Known::default(),
            facts: Vec::new(),
            open_loops: Vec::new(),
            counter_ends: FxHashMap::default(),
            attempted_turns: Vec::new(),
            given_up: None,
            named: FxHashMap::default(),
            first_values: FxHashMap::default(),
            needs_tidying: false,
            aliases: FxHashMap::default(),
            loop_tokens: FxHashSet::default(),
            // Nodes and elements are numbered in 32 bits.
            work_left: work.min(u32::MAX as usize / 2),
        }
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<()> {
        self.work_left = self.work_left.checked_sub(work).ok_or_else(|| self.over_budget())?;
        Ok(())
    }

    pub fn work_left(&self) -> usize {
        self.work_left
    }

    #[cold]
    pub fn over_budget(&self) -> Error {
        self.locate(Error::too_many(self.max_operations, "operations once it is expanded"))
    }

    #[inline(always)]
    pub fn node(&mut self, op: Op, operands: &[NodeId]) -> Result<NodeId> {
        self.spend(if operands.is_empty() { LEAF_WORK } else { hidden_work(&op) })?;
        self.builder.push(op, operands, self.span)
    }

    pub fn number(&mut self, value: f64) -> Result<NodeId> {
        self.node(Op::Number(value), &[])
    }

    pub fn apply(&mut self, operator: Operator, operands: &[NodeId]) -> Result<NodeId> {
        self.node(Op::Operator(operator), operands)
    }

    /// An operator with a number on its right.
    pub fn apply_number(&mut self, operator: Operator, a: NodeId, b: f64) -> Result<NodeId> {
        let b = self.number(b)?;
        self.apply(operator, &[a, b])
    }

    pub fn call(&mut self, name: &str, operands: &[NodeId]) -> Result<NodeId> {
        self.node(builtin(name, operands.len()), operands)
    }

    pub fn clamp(&mut self, x: NodeId, low: f64, high: f64) -> Result<NodeId> {
        let operands = [x, self.number(low)?, self.number(high)?];
        self.call("clamp", &operands)
    }

    pub fn look_up(&mut self, data: &Arc<Data>, index: NodeId) -> Result<NodeId> {
        match data.values[..] {
            [only] => self.number(only),
            _ => self.node(Op::Lookup(data.clone()), &[index]),
        }
    }

    /// Combines `nodes` from the left; `None` if there are none.
    pub fn chain(&mut self, op: &Op, nodes: &[NodeId]) -> Result<Option<NodeId>> {
        let Some((&first, rest)) = nodes.split_first() else { return Ok(None) };
        rest.iter().try_fold(first, |left, &right| self.node(op.clone(), &[left, right])).map(Some)
    }

    pub fn array(&mut self, nodes: &[NodeId]) -> Result<Elements> {
        self.spend(nodes.len())?;
        let start = self.elements.len() as u32;
        self.elements.extend_from_slice(nodes);
        Ok(Elements { start, len: nodes.len() as u32, version: Version::default() })
    }

    /// `array` with these nodes at these indices.
    pub fn edited(&mut self, mut array: Elements, changes: &[(usize, NodeId)]) -> Result<Elements> {
        let work = changes.len() * ELEMENTS_PER_EDIT;
        if work >= array.len as usize {
            let mut nodes = self.elements(array)?;
            changes.iter().for_each(|&(at, node)| nodes[at] = node);
            return self.array(&nodes);
        }
        self.spend(work)?;
        for &(at, node) in changes {
            array.version = self.edits.with(array.version, array.start + at as u32, node);
        }
        Ok(array)
    }

    /// If they are versions of one array, the only indices at which they may differ.
    pub fn differences(&mut self, a: Elements, b: Elements) -> Result<Option<Vec<usize>>> {
        if (a.start, a.len) != (b.start, b.len) {
            return Ok(None);
        }
        let positions = self.edits.differences(a.version, b.version);
        self.spend(positions.len())?;
        let indices = positions.into_iter().map(|position| position.wrapping_sub(a.start));
        Ok(Some(indices.filter(|&at| at < a.len).map(|at| at as usize).collect()))
    }

    /// The array of what `element` makes for each index.
    pub fn tabulate(
        &mut self,
        len: usize,
        mut element: impl FnMut(&mut Self, usize) -> Result<NodeId>,
    ) -> Result<Datum> {
        let nodes = (0..len).map(|at| element(self, at)).collect::<Result<Vec<_>>>()?;
        self.array(&nodes).map(Datum::Array)
    }

    pub fn element(&self, array: Elements, at: usize) -> NodeId {
        let position = array.start + at as u32;
        self.edits.get(array.version, position).unwrap_or(self.elements[position as usize])
    }

    /// A copy of the elements, which counts as work.
    pub fn elements(&mut self, array: Elements) -> Result<Vec<NodeId>> {
        self.spend(array.len as usize)?;
        Ok((0..array.len as usize).map(|at| self.element(array, at)).collect())
    }

    /// The numbers of a scalar or an array.
    pub fn flatten(&mut self, value: Datum) -> Result<Vec<NodeId>> {
        match value {
            Datum::Array(array) | Datum::Nested(array, _) => self.elements(array),
            _ => Ok(vec![self.scalar(value)?]),
        }
    }

    /// The same for several values, one after another.
    pub fn flatten_all(&mut self, values: impl IntoIterator<Item = Datum>) -> Result<Vec<NodeId>> {
        let mut nodes = Vec::new();
        for value in values {
            nodes.extend(self.flatten(value)?);
        }
        Ok(nodes)
    }

    pub fn scalar(&self, value: Datum) -> Result<NodeId> {
        match value {
            Datum::Scalar(node) => Ok(node),
            _ => Err(self.mismatch("number", value)),
        }
    }

    /// What stands between the quotes.
    pub fn text(&self, value: Datum, hint: &str) -> Result<&str> {
        let Datum::Text(span) = value else {
            return Err(self.wrong_type("text in quotes", "a value", hint));
        };
        let mut quoted = self.sources().text(span).chars();
        quoted.next();
        quoted.next_back();
        Ok(quoted.as_str())
    }

    pub fn scalars(&self, values: &[Datum]) -> Result<Vec<NodeId>> {
        values.iter().map(|&value| self.scalar(value)).collect()
    }

    pub fn as_array(&self, value: Datum) -> Result<Elements> {
        match value {
            Datum::Array(array) => Ok(array),
            _ => Err(self.mismatch("array", value)),
        }
    }

    /// Runs `each` on scalars, or on the numbers of arrays of one shape in turn.
    pub fn broadcast(
        &mut self,
        values: &[Datum],
        mut each: impl FnMut(&mut Self, &[NodeId]) -> Result<NodeId>,
    ) -> Result<Datum> {
        if let Some(&nested) = values.iter().find(|value| matches!(value, Datum::Nested(..))) {
            return self.broadcast_nested(values, nested, &mut each);
        }
        let mut length = None;
        for &value in values {
            match value {
                Datum::Unknown => return Ok(value),
                Datum::Array(array) => _ = self.sized(value, *length.get_or_insert(array.len))?,
                _ => _ = self.scalar(value)?,
            }
        }
        let Some(length) = length else {
            return each(self, &self.scalars(values)?).map(Datum::Scalar);
        };
        let mut row = Vec::with_capacity(values.len());
        self.tabulate(length as usize, |emit, at| {
            row.clear();
            for &value in values {
                row.push(match value {
                    Datum::Array(array) => emit.element(array, at),
                    _ => emit.scalar(value)?,
                });
            }
            each(emit, &row)
        })
    }

    pub fn sized(&self, value: Datum, len: u32) -> Result<Elements> {
        match value {
            Datum::Array(array) if array.len == len => Ok(array),
            _ => Err(self.mismatch(&format!("array of {len}"), value)),
        }
    }

    pub fn sources(&self) -> &Sources {
        &self.builder.graph().sources
    }
}
