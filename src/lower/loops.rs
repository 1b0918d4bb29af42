//! Loops in a DAG: their parts, and what changes in them.

use rustc_hash::FxHashMap;

use super::dag::{Dag, DagNode, DagOp, Value};
use crate::graph::{Nesting, Users};

/// The slots of a loop's count of turns, and of its last call of the host.
pub(super) const TURNS_SLOT: u32 = u32::MAX;
pub(super) const EFFECT_SLOT: u32 = u32::MAX - 1;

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

/// How often a value has to be computed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Changes {
    WithParams,
    WithArrays,
    WithPoints,
}

/// All that is in a nest of loops changes together.
pub(super) fn changes(dag: &Dag, nesting: &Nesting) -> Vec<Changes> {
    let mut changes: Vec<Changes> = Vec::with_capacity(dag.nodes().len());
    for (at, node) in (0..).zip(dag.nodes()) {
        let own = match node.op {
            DagOp::Input(_) | DagOp::Site { varies: true, .. } => Changes::WithPoints,
            // The calls of a loop are in order with those of the points.
            DagOp::Host(_) if nesting.depth(at) > 0 => Changes::WithPoints,
            DagOp::Field { .. } => Changes::WithArrays,
            _ => Changes::WithParams,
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

/// Lets the work on the host's arrays alone be hoisted, for an engine that sets up at each call.
pub(super) fn with_fixed_arrays(old: &Dag) -> Dag {
    let changes = changes(old, &old.nesting());
    old.rebuild(old.precision, |dag, value, mut node| {
        if let DagOp::Field { varies, .. } | DagOp::Loop { varies, .. } = &mut node.op {
            *varies = changes[value.index()] == Changes::WithPoints;
        }
        dag.push(node)
    })
}
