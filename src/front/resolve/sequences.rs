//! Arrays that are never written out: the host's own, ranges, and what is computed from those.
//!
//! Only an index or a loop gets at their elements.

use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use super::emit::{Datum, Emitter};
use crate::base::error::{Result, Status};
use crate::graph::Operator::{Add, Div, Equal, Greater, If, Mul, NotEqual, Sub};
use crate::graph::{HostArray, NodeId, Op};

const UNEQUAL: &str = "arrays that go together must be equally long";
const NO_STEP: &str = "the step of a range is 0";

#[derive(Clone)]
pub(super) struct Sequence {
    pub length: NodeId,
    pub source: Source,
}

#[derive(Clone)]
pub(super) enum Source {
    /// Its start, end and step.
    Range([NodeId; 3]),
    /// With the index of a row, if it is that row.
    Host(Arc<HostArray>, Option<NodeId>),
    /// An operation on each element. The operands are numbers and sequences.
    Each(Op, Vec<Datum>),
}

impl Emitter {
    fn sequence(&mut self, length: NodeId, source: Source) -> Result<Datum> {
        self.spend(8)?;
        self.sequences.push(Sequence { length, source });
        Ok(Datum::Sequence(self.sequences.len() as u32 - 1))
    }

    pub fn source(&self, value: Datum) -> Option<&Source> {
        Some(&self.sequences[value.sequence()? as usize].source)
    }

    /// The host's array that `value` is, as a whole.
    pub fn host_array(&self, value: Datum) -> Option<&Arc<HostArray>> {
        match self.source(value)? {
            Source::Host(array, None) => Some(array),
            _ => None,
        }
    }

    /// One of the host's arrays, or a row of one.
    pub fn hosted(&mut self, array: &Arc<HostArray>, row: Option<NodeId>) -> Result<Datum> {
        let axis = usize::from(row.is_some());
        let length = match array.lengths[axis] {
            Some(length) => self.number(length as f64)?,
            None => self.node(Op::Length(array.clone(), axis as u32), &[])?,
        };
        let length = self.original(length)?;
        self.sequence(length, Source::Host(array.clone(), row))
    }

    /// The length of the first axis of any array, or of what `zip` gives.
    pub fn length(&mut self, value: Datum) -> Result<NodeId> {
        match value {
            Datum::Sequence(id) => Ok(self.sequences[id as usize].length),
            Datum::Zip(id) => self.common_length(&self.zips[id as usize].clone()),
            _ => self.number(self.row_count(value)? as f64),
        }
    }

    /// It fails where the sequences among `values` differ in length.
    fn common_length(&mut self, values: &[Datum]) -> Result<NodeId> {
        let mut common = None;
        for &value in values.iter().filter(|it| !matches!(it, Datum::Scalar(_))) {
            let length = self.length(value)?;
            let length = self.original(length)?;
            let earlier = *common.get_or_insert(length);
            if earlier != length {
                let is_equal = self.apply(Equal, &[earlier, length])?;
                let message = Arc::new(UNEQUAL.into());
                common = Some(self.node(Op::Require(message), &[is_equal, earlier])?);
            }
        }
        Ok(common.expect("one of them is an array"))
    }

    /// `op` of each element of any arrays. A number goes with each.
    pub fn each(&mut self, op: &Op, values: &[Datum]) -> Result<Datum> {
        let Some(&sequence) = values.iter().find(|it| it.sequence().is_some()) else {
            return self.broadcast(values, |emit, row| emit.operation(op.clone(), row));
        };
        if values.iter().any(|it| !matches!(it, Datum::Scalar(_) | Datum::Sequence(_))) {
            return Err(self.mismatch("array of a fixed length", sequence));
        }
        let length = self.common_length(values)?;
        self.sequence(length, Source::Each(op.clone(), values.to_vec()))
    }

    /// The element at an index that is whole and in range.
    pub fn item(&mut self, sequence: u32, index: NodeId) -> Result<Datum> {
        let (mut items, mut pending) = (BTreeMap::new(), BinaryHeap::from([sequence]));
        while let Some(id) = pending.pop() {
            self.spend(4)?;
            if items.insert(id, Datum::Unknown).is_none()
                && let Source::Each(_, operands) = &self.sequences[id as usize].source
            {
                pending.extend(operands.iter().filter_map(Datum::sequence));
            }
        }
        for id in Vec::from_iter(items.keys().copied()) {
            let item = match self.sequences[id as usize].source.clone() {
                Source::Range([start, _, step]) => self.range_item(start, step, index)?,
                Source::Host(array, row) => self.host_item(&array, row, index)?,
                Source::Each(op, operands) => {
                    let item = |it: &Datum| it.sequence().map_or(*it, |id| items[&id]);
                    self.each(&op, &Vec::from_iter(operands.iter().map(item)))?
                }
            };
            items.insert(id, item);
        }
        Ok(items[&sequence])
    }

    fn range_item(&mut self, start: NodeId, step: NodeId, index: NodeId) -> Result<Datum> {
        let mut item = index;
        if (self.constant(start)?, self.constant(step)?) != (Some(0.0), Some(1.0)) {
            let offset = self.apply(Mul, &[index, step])?;
            item = self.apply(Add, &[start, offset])?;
        }
        Ok(Datum::Scalar(item))
    }

    fn host_item(
        &mut self,
        array: &Arc<HostArray>,
        row: Option<NodeId>,
        at: NodeId,
    ) -> Result<Datum> {
        let entry = |emit: &mut Self, indices: &[_]| emit.node(Op::Entry(array.clone()), indices);
        match (row, array.lengths.get(1)) {
            (Some(row), _) => entry(self, &[row, at]).map(Datum::Scalar),
            (None, None) => entry(self, &[at]).map(Datum::Scalar),
            (None, Some(None)) => self.hosted(array, Some(at)),
            (None, Some(&Some(width))) => self.tabulate(width, |emit, column| {
                let column = emit.number(column as f64)?;
                entry(emit, &[at, column])
            }),
        }
    }

    /// `range`. One with constant bounds is written out, unless it is too long or `is_for_loop`.
    pub fn range(&mut self, arguments: &[Datum], is_for_loop: bool) -> Result<Datum> {
        let mut bounds = [Some(0.0), Some(0.0), Some(1.0)];
        let (given, first) = (self.scalars(arguments)?, usize::from(arguments.len() == 1));
        for (at, &node) in (first..).zip(&given) {
            bounds[at] = self.whole_if_constant(node, if at == 2 { "step" } else { "bound" })?;
        }
        if bounds[2] == Some(0.0) {
            return Err(self.refuse(Status::Domain, NO_STEP, "write range(start, end, step)"));
        }
        let mut count = None;
        if let [Some(start), Some(end), Some(step)] = bounds {
            let length = *count.insert(((end - start) / step).ceil().max(0.0)) as usize;
            if length <= self.max_operations && !is_for_loop {
                return self.tabulate(length, |emit, at| emit.number(start + at as f64 * step));
            }
            bounds[0] = Some(start + 0.0 * step);
        }
        let mut nodes = [given[0]; 3];
        for (at, node) in nodes.iter_mut().enumerate() {
            *node = bounds[at].map_or_else(|| Ok(given[at - first]), |it| self.number(it))?;
        }
        if bounds[2].is_none() {
            let is_step = self.apply_number(NotEqual, nodes[2], 0.0)?;
            nodes[2] = self.node(Op::Require(Arc::new(NO_STEP.into())), &[is_step, nodes[2]])?;
        }
        let is_length = matches!(self.builder.graph().node(nodes[1]).op, Op::Length(..));
        let length = match (count, bounds) {
            (Some(count), _) => self.number(count)?,
            (_, [Some(0.0), _, Some(1.0)]) if is_length => nodes[1],
            _ => self.range_length(nodes)?,
        };
        self.sequence(length, Source::Range(nodes))
    }

    fn range_length(&mut self, [start, end, step]: [NodeId; 3]) -> Result<NodeId> {
        let width = self.apply(Sub, &[end, start])?;
        let steps = self.apply(Div, &[width, step])?;
        let (count, zero) = (self.call("ceil", &[steps])?, self.number(0.0)?);
        let has_any = self.apply(Greater, &[count, zero])?;
        self.apply(If, &[has_any, count, zero])
    }
}

pub(super) fn zip(emit: &mut Emitter, arrays: &[Datum]) -> Result<Datum> {
    let is_fixed = arrays[0].sequence().is_none();
    for &array in arrays {
        let fits = match array {
            Datum::Sequence(_) => !is_fixed,
            _ => is_fixed && emit.row_count(arrays[0])? == emit.row_count(array)?,
        };
        if !fits {
            return Err(emit.mismatch(&emit.describe(arrays[0]), array));
        }
    }
    emit.zips.push(arrays.to_vec());
    Ok(Datum::Zip(emit.zips.len() as u32 - 1))
}
