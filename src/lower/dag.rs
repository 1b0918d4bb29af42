//! The form that lowering works on: operations on values of one precision, each made once.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::externals::{Externals, Field};
use crate::base::target::Costs;
use crate::math::{Kernel, Precision, Primitive};

/// The index of a node in a [`Dag`] or a [`LoweredTape`](super::LoweredTape).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Value(pub u32);

impl Value {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DagOp {
    /// By its position in the signature.
    Input(u32),
    /// By its position too, or by that among the outputs of a set-up.
    Param(u32),
    /// A number, by its bits in the precision at hand.
    Constant(u64),
    /// A constant mask.
    Truth(bool),
    /// It needs all its operands.
    Primitive(Primitive),
    /// `Select`, `MaskAnd` or `MaskOr` whose first operand says which others are needed.
    /// Never on a tape.
    Lazy(Primitive),
    /// A whole kernel, of `x` and `y`.
    Call(Kernel),
    /// Of `x`, `y`, a main path's value and its usual lanes: that value, with the cold path's in
    /// the other lanes. Only for code generators.
    Patch(Kernel),
    /// `x/y`, with a reciprocal of `y` that may serve instead. If that `varies`, it is a
    /// `Reciprocal`, and not hoisted. Only for vector code.
    Quotient { varies: bool },
    /// `1/y`, for quotients alone. Code that divides after all need not compute it.
    Reciprocal,
    /// The entry of this table at a number that is within it. It is always guarded in a branch,
    /// so that it never sees garbage.
    Lookup(u32),
    /// Of this host's array, as it is bound when the program runs. It `varies` unless what is
    /// hoisted is computed anew for each call.
    Field { array: u32, field: Field, varies: bool },
    /// Of an index within its axis, and that axis's stride: their product, as an integer.
    Offset,
    /// The entry of this host's array at a sum of offsets. It is guarded as a `Lookup` is.
    Entry(u32),
    /// Begins a loop. It `varies` if anything in it does, so that it is hoisted whole or not at all.
    /// This and the next five are never on a tape.
    Loop { index: u32, varies: bool },
    /// Of a loop and a first value: what it carries in this slot as a turn begins.
    Carried(u32),
    /// Of the `Next` before it or the loop, a carried value, and what replaces that.
    Next,
    /// Of a mask, the last `Next` or the loop, and the loop: takes turns while the mask holds.
    /// `budget` makes it stop past this many.
    Repeat(u64),
    /// Of a `Repeat`: what it carried in this slot at the end.
    Final(u32),
    /// Of a `Repeat`: whether it has run out of turns. `budget` replaces it.
    Spent,
    /// Starts the chain of a host call's arguments. If it `follows` another call, its operand is
    /// the last result of that.
    Site { index: u32, varies: bool, follows: bool },
    /// Of the chain so far and a number: puts that at this position in the call buffer.
    Argument(u32),
    /// Of a chain and the mask under which it runs: the call at this site.
    Host(u32),
    /// Of a call and its previous result, or the call again: the number at this position in the
    /// call buffer.
    Result(u32),
    /// A vector of this many lanes, from its lower and upper halves. Only in point code.
    Join { lanes: u8 },
    /// One half, of this many lanes, of a vector. Only in point code.
    Half { lanes: u8, upper: bool },
    /// Skips to the matching `EndGuard` unless some lane of the mask has this truth value. What
    /// was skipped holds garbage. Only on a tape.
    Guard(bool),
    /// Where the innermost guard skips to.
    EndGuard,
    /// A copy of its operand, which `Assign` may replace. Unless it `differs`, all its lanes are
    /// equal. This and the next four are only on a tape.
    Cell { differs: bool, is_mask: bool },
    /// Where a turn begins. Only cells take values out of a loop.
    LoopHead,
    /// Skips past the loop's end unless some lane of the first mask holds, and the second, which
    /// does not differ. Each loop has one.
    ExitUnless,
    /// Gives a cell the second operand, which is none of this loop's cells. These end a turn.
    Assign,
    /// Goes back to the head.
    EndLoop,
}

/// About how many additions a loop is worth beside the work of one turn.
const WORK_OF_A_LOOP: usize = 256;

impl DagOp {
    pub fn arity(self) -> usize {
        match self {
            Self::Primitive(primitive) | Self::Lazy(primitive) => primitive.arity(),
            Self::Call(_) | Self::Join { .. } => 2,
            Self::Argument(_) | Self::Host(_) | Self::Result(_) => 2,
            Self::Site { follows, .. } => follows.into(),
            Self::Offset | Self::Carried(_) | Self::ExitUnless | Self::Assign => 2,
            Self::Next | Self::Repeat(_) => 3,
            Self::Entry(_) | Self::Final(_) | Self::Spent => 1,
            Self::Cell { .. } => 1,
            Self::Patch(_) => 4,
            Self::Quotient { .. } => 3,
            Self::Guard(_) | Self::Half { .. } | Self::Reciprocal | Self::Lookup(_) => 1,
            _ => 0,
        }
    }

    /// Whether the value is there from the start, not computed.
    pub fn is_leaf(self) -> bool {
        matches!(self, Self::Input(_) | Self::Param(_) | Self::Constant(_) | Self::Truth(_))
    }

    /// Whether there is a number or mask to keep, not just a step to take.
    pub fn has_value(self) -> bool {
        use DagOp::*;
        !matches!(self, Site { .. } | Argument(_) | Host(_) | Guard(_) | EndGuard)
            && !matches!(self, Loop { .. } | Next | Repeat(_))
            && !matches!(self, LoopHead | ExitUnless | Assign | EndLoop)
    }

    /// Whether it reads memory at a place that its operand gives.
    pub fn gathers(self) -> bool {
        matches!(self, Self::Lookup(_) | Self::Entry(_))
    }

    pub fn is_part_of_host_call(self) -> bool {
        matches!(self, Self::Site { .. } | Self::Argument(_) | Self::Host(_) | Self::Result(_))
    }

    /// About how many additions it is worth in a batch.
    pub fn work(self, costs: &Costs) -> usize {
        match self {
            Self::Host(_) => costs.host_call,
            Self::Call(_) => costs.kernel,
            Self::Repeat(_) => WORK_OF_A_LOOP,
            Self::Lookup(_) | Self::Entry(_) => costs.division,
            Self::Primitive(Primitive::Div | Primitive::Sqrt) => costs.division,
            _ => usize::from(!self.is_leaf()),
        }
    }

    pub fn gives_mask(self) -> bool {
        match self {
            Self::Primitive(primitive) | Self::Lazy(primitive) => primitive.gives_mask(),
            _ => matches!(self, Self::Truth(_) | Self::Spent | Self::Cell { is_mask: true, .. }),
        }
    }

    /// The bits of a constant number or mask.
    pub fn bits(self) -> Option<u64> {
        match self {
            Self::Constant(bits) => Some(bits),
            Self::Truth(holds) => Some(if holds { u64::MAX } else { 0 }),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DagNode {
    pub op: DagOp,
    /// The operands, then zeros.
    pub args: [Value; 4],
}

impl DagNode {
    pub fn new(op: DagOp, operands: &[Value]) -> Self {
        debug_assert_eq!(op.arity(), operands.len());
        let args = std::array::from_fn(|at| operands.get(at).copied().unwrap_or_default());
        Self { op, args }
    }

    pub fn operands(&self) -> &[Value] {
        &self.args[..self.op.arity()]
    }

    /// The operands whose values it uses, without one that only puts it in order.
    pub fn data(&self) -> &[Value] {
        if matches!(self.op, DagOp::Site { .. }) { &[] } else { self.operands() }
    }

    /// The same operation on other operands.
    pub fn map(mut self, mut replace: impl FnMut(Value) -> Value) -> Self {
        for operand in &mut self.args[..self.op.arity()] {
            *operand = replace(*operand);
        }
        self
    }
}

/// Nodes in an order with operands first. Nodes that no output needs are passed over later.
#[derive(Clone, Debug)]
pub(crate) struct Dag {
    pub precision: Precision,
    pub outputs: Vec<Value>,
    /// The last result of the last host call. Every call leads to it, so all are made, in order.
    pub last_effect: Option<Value>,
    pub externals: Arc<Externals>,
    nodes: Vec<DagNode>,
    varies: Vec<bool>,
    /// Finds a node among `nodes`.
    known: HashTable<Value>,
}

impl Dag {
    pub fn new(precision: Precision, capacity: usize, externals: Arc<Externals>) -> Self {
        Self {
            precision,
            externals,
            last_effect: None,
            outputs: Vec::new(),
            nodes: Vec::with_capacity(capacity),
            varies: Vec::with_capacity(capacity),
            known: HashTable::with_capacity(capacity),
        }
    }

    /// An empty DAG to translate this one into.
    pub fn empty_like(&self) -> Self {
        Self::new(self.precision, self.nodes.len(), self.externals.clone())
    }

    /// What must be computed, in order.
    pub fn roots(&self) -> impl DoubleEndedIterator<Item = Value> {
        self.last_effect.iter().chain(&self.outputs).copied()
    }

    /// Ends the building, and frees what only building needs.
    pub fn finish(self, outputs: Vec<Value>) -> Self {
        Self { outputs, known: HashTable::new(), ..self }
    }

    pub fn nodes(&self) -> &[DagNode] {
        &self.nodes
    }

    pub fn node(&self, value: Value) -> DagNode {
        self.nodes[value.index()]
    }

    /// Whether any node is such an operation, needed or not.
    pub fn has(&self, is: impl Fn(DagOp) -> bool) -> bool {
        self.nodes.iter().any(|node| is(node.op))
    }

    /// Whether the value depends on an input, or on something else that cannot be hoisted.
    pub fn varies(&self, value: Value) -> bool {
        self.varies[value.index()]
    }

    /// Adds `node` as it is, unless it is there already.
    pub fn intern(&mut self, node: DagNode) -> Value {
        let Self { nodes, varies, known, .. } = self;
        let hash = |node: DagNode| FxBuildHasher.hash_one(node);
        let entry =
            known.entry(hash(node), |at| nodes[at.index()] == node, |at| hash(nodes[at.index()]));
        let add = || {
            use DagOp::{Field, Input, Join, Loop, Site};
            let starts = matches!(node.op, Input(_) | Join { .. } | Field { varies: true, .. })
                || matches!(node.op, Site { varies: true, .. } | Loop { varies: true, .. });
            varies.push(starts || node.data().iter().any(|operand| varies[operand.index()]));
            nodes.push(node);
            Value(nodes.len() as u32 - 1)
        };
        *entry.or_insert_with(add).get()
    }

    pub fn leaf(&mut self, op: DagOp) -> Value {
        self.intern(DagNode::new(op, &[]))
    }

    pub fn number(&mut self, number: f64) -> Value {
        self.leaf(DagOp::Constant(self.precision.encode(number)))
    }

    pub fn as_number(&self, value: Value) -> Option<f64> {
        match self.node(value).op {
            DagOp::Constant(bits) => Some(self.precision.decode(bits)),
            _ => None,
        }
    }

    /// How often each node is an output, or an operand of a node that an output needs.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.nodes.len()];
        for root in self.roots() {
            counts[root.index()] += 1;
        }
        for (at, node) in self.nodes.iter().enumerate().rev() {
            if counts[at] > 0 {
                node.operands().iter().for_each(|operand| counts[operand.index()] += 1);
            }
        }
        counts
    }

    /// The nodes that an output needs, in order.
    pub fn needed(&self) -> impl Iterator<Item = (Value, DagNode)> {
        let nodes = (0..).map(Value).zip(self.nodes.iter().copied());
        nodes.zip(self.use_counts()).filter(|&(_, uses)| uses > 0).map(|(entry, _)| entry)
    }

    /// A new DAG, made by `translate` from each needed node with its operands already translated.
    pub fn rebuild(
        &self,
        precision: Precision,
        mut translate: impl FnMut(&mut Self, Value, DagNode) -> Value,
    ) -> Self {
        self.rebuild_with(precision, |dag, value, node, _| translate(dag, value, node))
    }

    /// The same, where `translate` is also told what each earlier node has become.
    pub fn rebuild_with(
        &self,
        precision: Precision,
        mut translate: impl FnMut(&mut Self, Value, DagNode, &[Value]) -> Value,
    ) -> Self {
        let mut rebuilt = Self { precision, ..self.empty_like() };
        let mut translated = vec![Value::default(); self.nodes.len()];
        for (value, node) in self.needed() {
            let node = node.map(|operand| translated[operand.index()]);
            translated[value.index()] = translate(&mut rebuilt, value, node, &translated);
        }
        rebuilt.finish_like(self, &translated)
    }

    /// Ends the building with the roots of `old`, given what each of its values became.
    pub fn finish_like(mut self, old: &Self, translated: &[Value]) -> Self {
        self.last_effect = old.last_effect.map(|effect| translated[effect.index()]);
        self.finish(old.outputs.iter().map(|output| translated[output.index()]).collect())
    }
}
