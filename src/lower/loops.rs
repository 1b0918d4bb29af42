//! Loops in a DAG: their parts, and what changes in them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::dag::{Dag, DagNode, DagOp, Value};
use crate::graph::{Nesting, Users};
use crate::math::Primitive::MaskAnd;

/// The slots of a loop's count of turns, and of its last call of the host.
pub(super) const TURNS_SLOT: u32 = u32::MAX;
pub(super) const EFFECT_SLOT: u32 = u32::MAX - 1;

/// The most operations that are repeated for what can be known of one condition.
const MAX_REPEATED: usize = 128;

pub(crate) struct Loop {
    pub beginning: Value,
    pub condition: Value,
    /// Each carried value, and what replaces it.
    pub carried: Vec<[Value; 2]>,
    pub max_turns: u64,
}

impl Dag {
    pub fn has_loops(&self) -> bool {
        self.has(|op| matches!(op, DagOp::Repeat(_)))
    }

    pub fn calls_host_in_loop(&self) -> bool {
        self.has(|op| op == DagOp::Carried(EFFECT_SLOT))
    }

    /// The loop that a `Repeat` ends.
    pub fn loop_of(&self, end: DagNode) -> Loop {
        let DagNode { op: DagOp::Repeat(max_turns), args: [condition, mut link, beginning, _] } =
            end
        else {
            unreachable!("{end:?} ends no loop")
        };
        let mut carried = Vec::new();
        while let DagNode { op: DagOp::Next, args: [previous, now, next, _] } = self.node(link) {
            carried.push([now, next]);
            link = previous;
        }
        carried.reverse();
        Loop { beginning, condition, carried, max_turns }
    }

    /// Adds the loop's `Repeat`.
    pub fn close_loop(&mut self, Loop { beginning, condition, carried, max_turns }: Loop) -> Value {
        let link = |link, &[now, next]: &[Value; 2]| self.add(DagOp::Next, &[link, now, next]);
        let last = carried.iter().fold(beginning, link);
        self.add(DagOp::Repeat(max_turns), &[condition, last, beginning])
    }

    /// The masks that must all hold for `mask` to, from left to right. Of very many, some stay joined.
    pub fn conjuncts(&self, mask: Value) -> Vec<Value> {
        let (mut pending, mut parts) = (vec![mask], Vec::new());
        while let Some(part) = pending.pop() {
            match self.node(part) {
                DagNode {
                    op: DagOp::Lazy(MaskAnd) | DagOp::Primitive(MaskAnd),
                    args: [a, b, ..],
                } if parts.len() + pending.len() < MAX_REPEATED => pending.extend([b, a]),
                _ => parts.push(part),
            }
        }
        parts
    }

    pub fn nesting(&self) -> Nesting {
        if !self.has_loops() {
            return Nesting::default();
        }
        let needed: Vec<Value> = self.needed().map(|(value, _)| value).collect();
        let ends = needed.iter().filter(|&&it| matches!(self.node(it).op, DagOp::Repeat(_)));
        let loops = Vec::from_iter(ends.map(|&end| (self.node(end).args[2].0, end.0)));
        let uses = needed.iter().flat_map(|&user| {
            self.nodes()[user.index()].operands().iter().map(move |operand| (operand.0, user.0))
        });
        Nesting::new(self.nodes().len(), uses, &loops)
    }

    /// For each node, whether the lanes of a vector may hold different values. A counter does not
    /// differ within its loop, even if the lanes leave that at different times.
    pub fn differing(&self) -> Vec<bool> {
        let (mut causes, mut pending) = (Vec::new(), Vec::new());
        let mut carried_by_slot = FxHashMap::default();
        for (value, node) in self.needed() {
            let [a, b, c, _] = node.args;
            match node.op {
                DagOp::Input(_) => pending.push(value.0),
                DagOp::Carried(slot) => {
                    carried_by_slot.insert((a, slot), value);
                    causes.push((b.0, value.0));
                }
                DagOp::Next => causes.push((c.0, b.0)),
                DagOp::Final(slot) => {
                    let [condition, _, beginning, _] = self.node(a).args;
                    let carried = carried_by_slot[&(beginning, slot)];
                    causes.extend([(condition.0, value.0), (carried.0, value.0)]);
                }
                _ => causes.extend(node.operands().iter().map(|operand| (operand.0, value.0))),
            }
        }
        let users = Users::new(self.nodes().len(), causes.iter().copied());
        let mut differs = vec![false; self.nodes().len()];
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut differs[value as usize], true) {
                pending.extend(users.of(value));
            }
        }
        differs
    }
}

/// What a value changes with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Changes {
    Params,
    Arrays,
    Points,
}

/// All that is in a nest of loops changes together.
pub(super) fn changes(dag: &Dag, nesting: &Nesting) -> Vec<Changes> {
    changes_with(dag, nesting, |_| false)
}

/// The same, where some calls of the host are yet to get a mask that `varies`.
pub(super) fn changes_with(
    dag: &Dag,
    nesting: &Nesting,
    varies: impl Fn(Value) -> bool,
) -> Vec<Changes> {
    let mut changes: Vec<Changes> = Vec::with_capacity(dag.nodes().len());
    for (at, node) in (0..).zip(dag.nodes()) {
        let own = match node.op {
            DagOp::Input(_) | DagOp::Site { varies: true, .. } => Changes::Points,
            // The calls of a loop are in order with those of the points.
            DagOp::Host(_) if nesting.depth(at) > 0 || varies(Value(at)) => Changes::Points,
            DagOp::Field { .. } => Changes::Arrays,
            _ => Changes::Params,
        };
        changes.push(node.data().iter().map(|it| changes[it.index()]).fold(own, Changes::max));
    }
    for at in (0..changes.len()).rev() {
        if let Some(end) = nesting.around(at as u32) {
            changes[at] = changes[end as usize];
        }
    }
    changes
}

/// Says anew which loops and which fields of arrays vary: those that change more often than what is
/// `hoisted`. Work on arrays alone can be, for an engine that sets up at each call.
pub(super) fn mark_varying(old: &Dag, hoisted: Changes) -> Dag {
    let changes = changes(old, &old.nesting());
    old.rebuild(old.precision, |dag, value, mut node| {
        if let DagOp::Field { varies, .. } | DagOp::Loop { varies, .. } = &mut node.op {
            *varies = changes[value.index()] > hoisted;
        }
        dag.push(node)
    })
}

/// Adds the condition of the loop of `old` with this `end`, for its first values, unless that is long
/// or holds a loop or a call. `new` has what each node that it takes from outside has become in `dag`.
pub(super) fn at_first_turn(
    old: &Dag,
    nesting: &Nesting,
    end: Value,
    dag: &mut Dag,
    new: &[Value],
) -> Option<Value> {
    let condition = old.node(end).args[0];
    let operands = |at: u32| {
        let node = &old.nodes()[at as usize];
        let is_plain = node.op.has_value() || matches!(node.op, DagOp::Loop { .. });
        is_plain.then(|| node.operands().iter().map(|it| it.0))
    };
    let mut first = BTreeMap::new();
    for value in test_of_loop(nesting, end.0, condition.0, operands)?.into_iter().map(Value) {
        let node = old.node(value).map(|it| *first.get(&it).unwrap_or(&new[it.index()]));
        let is_carried = matches!(node.op, DagOp::Carried(_));
        first.insert(value, if is_carried { node.args[1] } else { dag.push(node) });
    }
    Some(*first.get(&condition).unwrap_or(&new[condition.index()]))
}

/// The nodes of the `condition` that lie in the loop with this `end`, unless they are many, or one
/// cannot be repeated and so has no `operands`.
pub(super) fn test_of_loop<I: Iterator<Item = u32>>(
    nesting: &Nesting,
    end: u32,
    condition: u32,
    operands: impl Fn(u32) -> Option<I>,
) -> Option<BTreeSet<u32>> {
    let (mut pending, mut within) = (vec![condition], BTreeSet::new());
    while let Some(node) = pending.pop() {
        if nesting.around(node) == Some(end) && within.insert(node) {
            pending.extend(operands(node).filter(|_| within.len() <= MAX_REPEATED)?);
        }
    }
    Some(within)
}

/// For vector code: makes each loop's condition the `MaskAnd` of a part that is the same in all
/// lanes, which is tested once for all of them, and the rest.
pub(super) fn with_split_conditions(old: &Dag) -> Dag {
    let differs = old.differing();
    old.rebuild_with(old.precision, |dag, value, mut node, new| {
        if matches!(node.op, DagOp::Repeat(_)) {
            let mut halves = [dag.leaf(DagOp::Truth(true)); 2];
            for part in old.conjuncts(old.node(value).args[0]) {
                let half = &mut halves[usize::from(differs[part.index()])];
                *half = dag.add(DagOp::Lazy(MaskAnd), &[*half, new[part.index()]]);
            }
            if halves.iter().all(|&half| !dag.node(half).op.is_leaf()) {
                node.args[0] = dag.intern(DagNode::new(DagOp::Primitive(MaskAnd), &halves));
            }
        }
        dag.push(node)
    })
}
