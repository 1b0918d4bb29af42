//! Finds the nodes that a notation can write as `q[i]`, which is NaN unless the index is whole and
//! in range. An `Entry` alone clamps its index instead.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::front::FORMULAS;
use crate::graph::Operator::{Add, And, Equal, GreaterEqual, If, Less, Not};
use crate::graph::{Graph, HostArray, NodeId, Op, Operator};
use crate::passes::constants::Folder;
use crate::passes::translate::translate;

/// What has to be done to an index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Index {
    AsItIs,
    Floor,
    Clamp,
}

/// An `Entry`, with the tests of its indices that are around it.
#[derive(Clone)]
pub(super) struct Read {
    pub entry: NodeId,
    pub indices: Vec<Index>,
}

struct Finder<'a> {
    graph: &'a Graph,
    constants: Vec<Option<f64>>,
    /// The end of each loop, by its beginning.
    ends: FxHashMap<NodeId, NodeId>,
    reads: FxHashMap<NodeId, Read>,
}

/// By the outermost node of each.
pub(super) fn find_reads(graph: &Graph, needed: &[NodeId]) -> FxHashMap<NodeId, Read> {
    if graph.arrays.is_empty() {
        return FxHashMap::default();
    }
    let values = translate(&mut Folder, &FORMULAS, graph, needed.iter().copied());
    let constants = values.into_iter().map(|it| it.value).collect();
    let ends = graph.loops(needed).collect();
    let mut finder = Finder { graph, constants, ends, reads: FxHashMap::default() };
    for &id in needed {
        if let Some(read) = finder.bare(id).or_else(|| finder.tested(id)) {
            finder.reads.insert(id, read);
        }
    }
    finder.reads
}

impl Finder<'_> {
    fn operands(&self, id: NodeId, operator: Operator) -> Option<&[NodeId]> {
        matches!(self.graph.node(id).op, Op::Operator(own) if own == operator)
            .then(|| self.graph.operands_of(id))
    }

    /// The constant at `id`, if it is whole and not negative.
    fn natural(&self, id: NodeId) -> Option<f64> {
        self.constants[id.index()].filter(|it| *it >= 0.0 && it.fract() == 0.0)
    }

    fn is_length(&self, id: NodeId, array: &Arc<HostArray>, axis: usize) -> bool {
        match &self.graph.node(id).op {
            Op::Length(own, its) => Arc::ptr_eq(own, array) && *its as usize == axis,
            Op::Number(number) => array.lengths[axis].is_some_and(|it| it as f64 == *number),
            _ => false,
        }
    }

    fn bare(&self, entry: NodeId) -> Option<Read> {
        let Op::Entry(array) = &self.graph.node(entry).op else { return None };
        let index = |(axis, &index): (usize, &NodeId)| {
            let fixed = self.natural(index).zip(array.lengths[axis]);
            let is_inside = fixed.is_some_and(|(at, length)| at < length as f64)
                || self.counter_end(index).is_some_and(|end| self.is_length(end, array, axis));
            if is_inside { Index::AsItIs } else { Index::Clamp }
        };
        Some(Read {
            entry,
            indices: self.graph.operands_of(entry).iter().enumerate().map(index).collect(),
        })
    }

    /// What `index` is below wherever it is used, if it counts the turns of a loop.
    fn counter_end(&self, index: NodeId) -> Option<NodeId> {
        let Op::Carried(at) = self.graph.node(index).op else { return None };
        let beginning = self.graph.operands_of(index)[0];
        let turn = self.graph.operands_of(self.ends[&beginning]);
        self.natural(self.graph.operands_of(beginning)[at as usize])?;
        let sum = self.operands(turn[2 + at as usize], Add).filter(|sum| sum[0] == index)?;
        self.natural(sum[1])?;
        let mut test = turn[1];
        if let Some(&[stays, rest]) = self.operands(test, And)
            && let Some(&[flag]) = self.operands(stays, Not)
            && matches!(self.graph.node(flag).op, Op::Carried(_))
        {
            test = rest;
        }
        test = self.operands(test, And).map_or(test, |both| both[0]);
        self.operands(test, Less).filter(|sides| sides[0] == index).map(|sides| sides[1])
    }

    /// A read where `0 <= i and i < size(q)`, perhaps `and i == floor(i)`, and elsewhere NaN.
    fn tested(&self, choice: NodeId) -> Option<Read> {
        let &[mut test, inner, otherwise] = self.operands(choice, If)? else { return None };
        let mut read = self.reads.get(&inner)?.clone();
        self.constants[otherwise.index()].filter(|it| it.is_nan())?;
        let mut whole = None;
        if let &[bounds, last] = self.operands(test, And)?
            && let Some(&[index, floor]) = self.operands(last, Equal)
            && matches!(self.graph.node(floor).op, Op::Call(it) if it.name() == "floor")
            && self.graph.operands_of(floor) == [index]
        {
            (test, whole) = (bounds, Some(index));
        }
        let bounds = self.operands(test, And)?;
        let (low, high) =
            (self.operands(bounds[0], GreaterEqual)?, self.operands(bounds[1], Less)?);
        let (index, constant) = (low[0], self.constants[low[0].index()]);
        let Op::Entry(array) = &self.graph.node(read.entry).op else { return None };
        let mut axes = self.graph.operands_of(read.entry).iter().enumerate();
        let (axis, _) =
            axes.find(|&(axis, &own)| own == index && self.is_length(high[1], array, axis))?;
        // A formula refuses a constant index that it knows to be wrong.
        let is_legal =
            constant.is_none() || self.natural(index).is_some() && array.lengths[axis].is_none();
        let is_plain = whole.is_some() || constant.is_some();
        read.indices[axis] = match read.indices[axis] {
            Index::Clamp if !is_plain => Index::Floor,
            _ => Index::AsItIs,
        };
        let is_test = self.natural(low[1]) == Some(0.0) && high[0] == index;
        (is_test && is_legal && whole.is_none_or(|it| it == index)).then_some(read)
    }
}
