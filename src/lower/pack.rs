//! For one point: independent calls of a kernel become one call on the lanes of a vector, and so
//! do divisions where there are enough to keep the divider busy.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::dag::{Dag, DagNode, DagOp, Value};
use super::scopes::{Scope, Scopes};
use crate::base::paths::Path;
use crate::base::target::Target;
use crate::math::{Kernel, Precision, Primitive};

/// Calls that may share a vector: neither needs the other, and they are needed for the same points.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    /// The most calls on a path from an input to here.
    depth: u32,
    scope: Scope,
    family: u8,
}

const MIN_DIVISIONS: usize = 8;

/// With `spare_uniform`, work on parameters alone is left alone, since it will be hoisted.
pub(super) fn pack(dag: &Dag, target: Target, spare_uniform: bool) -> Cow<'_, Dag> {
    // Kernels of one family share most of their work on the same argument.
    let calls = |op| match op {
        DagOp::Call(Kernel::Cos) => Some(Kernel::Sin as u8),
        DagOp::Call(kernel) => Some(kernel as u8),
        _ => None,
    };
    let divisions = |op| (op == DagOp::Primitive(Primitive::Div)).then_some(0);
    let (mut call_count, mut division_count, mut operation_count) = (0, 0, 0);
    let counts = |value, op: DagOp| !op.is_leaf() && (dag.varies(value) || !spare_uniform);
    for (_, node) in dag.needed().filter(|&(value, node)| counts(value, node.op)) {
        call_count += usize::from(calls(node.op).is_some());
        division_count += usize::from(divisions(node.op).is_some());
        operation_count += 1;
    }
    let mut dag = Cow::Borrowed(dag);
    if call_count > 1 {
        dag = pack_families(&dag, target, spare_uniform, calls, Path::PackedCalls)
            .map_or(dag, Cow::Owned);
    }
    let others = operation_count + target.costs.packed_kernel * call_count;
    let fewest = MIN_DIVISIONS.max(others.div_ceil(target.costs.divider));
    if division_count >= Path::PackedDivisions.threshold(fewest, 2) {
        dag = pack_families(&dag, target, spare_uniform, divisions, Path::PackedDivisions)
            .map_or(dag, Cow::Owned);
    }
    dag
}

/// Packs the operations of two operands that have a `family`.
fn pack_families(
    old: &Dag,
    target: Target,
    spare_uniform: bool,
    family: impl Fn(DagOp) -> Option<u8>,
    path: Path,
) -> Option<Dag> {
    let scopes = Scopes::exact(old)?;
    let mut depths = vec![0; old.nodes().len()];
    let mut groups: BTreeMap<Group, Vec<Value>> = BTreeMap::new();
    let mut others = Vec::new();
    for (value, node) in old.needed() {
        let mut depth =
            node.operands().iter().map(|operand| depths[operand.index()]).max().unwrap_or(0);
        match (family(node.op), scopes.only_scope(value)) {
            (Some(family), Some(scope)) if old.varies(value) || !spare_uniform => {
                depth += 1;
                groups.entry(Group { depth, scope, family }).or_default().push(value);
            }
            _ => others.push(value),
        }
        depths[value.index()] = depth;
    }
    if groups.values().all(|calls| calls.len() == 1) {
        return None;
    }
    path.taken();

    let mut packer =
        Packer { old, dag: old.empty_like(), new: vec![Value::default(); depths.len()] };
    let lanes = target.vector_bytes / old.precision.size();
    others.sort_by_key(|value| depths[value.index()]);
    let mut groups = groups.into_iter().peekable();
    for value in others {
        let depth = depths[value.index()];
        while let Some((_, calls)) = groups.next_if(|(group, _)| group.depth <= depth) {
            packer.group(&calls, lanes);
        }
        packer.new[value.index()] = packer.dag.push(packer.translated(value));
    }
    groups.for_each(|(_, calls)| packer.group(&calls, lanes));
    Some(packer.dag.finish_like(old, &packer.new))
}

struct Packer<'a> {
    old: &'a Dag,
    dag: Dag,
    new: Vec<Value>,
}

impl Packer<'_> {
    fn translated(&self, value: Value) -> DagNode {
        self.old.node(value).map(|operand| self.new[operand.index()])
    }

    fn group(&mut self, calls: &[Value], most: usize) {
        let arguments = calls.iter().map(|&call| self.translated(call).args);
        let mut distinct: Vec<[Value; 2]> = arguments.map(|[a, b, ..]| [a, b]).collect();
        distinct.sort_unstable();
        distinct.dedup();
        for &call in calls {
            let node = self.translated(call);
            let position = distinct.partition_point(|arguments| arguments[..] < *node.operands());
            let members = distinct.chunks(most).nth(position / most).unwrap_or_default();
            self.new[call.index()] = if members.len() == 1 {
                self.dag.push(node)
            } else {
                // Floats fill at least a 128-bit register, so that no lane holds garbage.
                let fewest = if self.old.precision == Precision::Float { 4 } else { 2 };
                let lanes = members.len().next_power_of_two().max(fewest);
                let arguments =
                    [0, 1].map(|at| self.vector(members.iter().map(|member| member[at]), lanes));
                let results = self.dag.add(node.op, &arguments);
                self.lane(results, lanes, position % most)
            };
        }
    }

    /// A vector of `values`, the last of them repeated to fill it.
    fn vector(&mut self, values: impl Iterator<Item = Value>, lanes: usize) -> Value {
        let mut parts: Vec<Value> = values.collect();
        if parts.iter().all(|&part| part == parts[0]) && self.dag.as_number(parts[0]).is_some() {
            return parts[0];
        }
        parts.resize(lanes, parts[parts.len() - 1]);
        while parts.len() > 1 {
            let join = DagOp::Join { lanes: (2 * lanes / parts.len()) as u8 };
            parts = parts.chunks(2).map(|pair| self.dag.intern(DagNode::new(join, pair))).collect();
        }
        parts[0]
    }

    fn lane(&mut self, mut vector: Value, mut lanes: usize, position: usize) -> Value {
        while lanes > 1 {
            lanes /= 2;
            let half = DagOp::Half { lanes: lanes as u8, upper: position & lanes != 0 };
            vector = self.dag.intern(DagNode::new(half, &[vector]));
        }
        vector
    }
}
