//! Loops in a DAG, and the pass that keeps each from running where it is not needed.
//!
//! Other passes compute work early, or once for several branches, since idle work is harmless. An
//! idle loop is not: it may never end. So the conditions under which a loop is needed join its own.

use rustc_hash::FxHashMap;

use super::dag::{Dag, DagNode, DagOp, Value};
use super::scopes::{Branch, Copies, LazyNode, MAX_COPIES, Scope, Scopes};
use crate::graph::{Nesting, Users};
use crate::math::Primitive::{MaskAnd, MaskNot, MaskOr};

/// The slots of a loop's count of turns, and of its last call of the host.
pub(super) const TURNS_SLOT: u32 = u32::MAX;
pub(super) const EFFECT_SLOT: u32 = u32::MAX - 1;

/// How many branches a loop is told of, and how many conditions of each, the innermost first.
const MAX_BRANCHES: usize = 64;
const MAX_CONDITIONS: usize = 16;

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
    pub fn close_loop(
        &mut self,
        Loop { beginning, condition, carried, max_turns }: Loop,
    ) -> Value {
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
enum Changes {
    WithParams,
    WithArrays,
    WithPoints,
}

/// All that is in a nest of loops changes together.
fn changes(dag: &Dag, nesting: &Nesting) -> Vec<Changes> {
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

/// Adds to each loop's condition those under which it is needed, and says which loops vary.
pub(super) fn confine(old: &Dag) -> Dag {
    let needs = Needs::new(old);
    let mut order: Vec<Value> = old.needed().map(|(value, _)| value).collect();
    // A condition may have been written after the loop that it confines.
    order.sort_by_key(|value| needs.last_loops[value.index()]);
    let (mut dag, mut new) = (old.empty_like(), vec![Value::default(); old.nodes().len()]);
    for value in order {
        let node = old.node(value).map(|operand| new[operand.index()]);
        new[value.index()] = match node.op {
            DagOp::Loop { index, .. } => dag.leaf(DagOp::Loop {
                index,
                varies: needs.changes[value.index()] > Changes::WithParams,
            }),
            DagOp::Repeat(_) => {
                let mut needed = dag.leaf(DagOp::Truth(false));
                for branches in needs.of(value) {
                    let mut all = dag.leaf(DagOp::Truth(true));
                    for Branch { condition, holds, .. } in branches.into_iter().rev() {
                        let mask = new[condition.index()];
                        let mask = if holds { mask } else { dag.apply(MaskNot, &[mask]) };
                        all = dag.add(DagOp::Lazy(MaskAnd), &[all, mask]);
                    }
                    needed = dag.add(DagOp::Lazy(MaskOr), &[needed, all]);
                }
                let [condition, last, beginning, _] = node.args;
                let condition = dag.add(DagOp::Lazy(MaskAnd), &[needed, condition]);
                dag.add(node.op, &[condition, last, beginning])
            }
            _ => dag.push(node),
        };
    }
    dag.finish_like(old, &new)
}

struct Needs {
    nesting: Nesting,
    /// As if each loop were ordinary work, with a copy for each branch.
    scopes: Scopes,
    /// For each node, the last end of a loop that it depends on.
    last_loops: Vec<Option<Value>>,
    changes: Vec<Changes>,
}

impl Needs {
    fn new(dag: &Dag) -> Self {
        let (nesting, count) = (dag.nesting(), dag.nodes().len());
        let mut last_loops = Vec::with_capacity(count);
        for (value, node) in (0..).map(Value).zip(dag.nodes()) {
            let inherited = node.operands().iter().filter_map(|it| last_loops[it.index()]).max();
            last_loops.push(if nesting.is_end(value.0) { Some(value) } else { inherited });
        }
        let changes = changes(dag, &nesting);
        let node = |value: Value| match LazyNode::of(&dag.nodes()[value.index()]) {
            node if nesting.is_end(value.0) => LazyNode { lazy: None, ..node },
            node => node,
        };
        let copies = |value: Value| match dag.node(value).op {
            DagOp::Repeat(_) | DagOp::Final(_) | DagOp::Spent => Copies::Preferably(MAX_BRANCHES),
            _ if last_loops[value.index()].is_some() => Copies::Preferably(MAX_COPIES),
            _ => Copies::One,
        };
        let scopes = Scopes::of_graph(count, node, dag.roots(), copies, &Nesting::default());
        let scopes = scopes.expect("no node has to be repeated");
        Self { nesting, scopes, last_loops, changes }
    }

    /// The loop is needed only where all the conditions of one of these lists hold.
    fn of(&self, end: Value) -> impl Iterator<Item = Vec<Branch>> {
        // The loop around it is confined by itself.
        let around = self.nesting.around(end.0);
        let outer = around.map_or(&[][..], |it| self.scopes.instances_of(Value(it)));
        let is_own = move |&scope: &Scope| {
            scope != Scope::ROOT && outer.iter().all(|instance| instance.scope != scope)
        };
        let tree = &self.scopes.tree;
        self.scopes.instances_of(end).iter().map(move |instance| {
            let scopes =
                std::iter::successors(Some(instance.scope), |&it| Some(tree.branch(it).parent));
            let branches = scopes.take_while(is_own).take(MAX_CONDITIONS).map(|it| tree.branch(it));
            branches.filter(|branch| self.may_confine(branch.condition, end)).collect()
        })
    }

    /// Whether `condition` is known before the loop, and leaves it where it is.
    fn may_confine(&self, condition: Value, end: Value) -> bool {
        let around = |node: &u32| self.nesting.around(*node);
        let outer_loops = std::iter::successors(around(&end.0), around);
        let holds_both = |it| outer_loops.take(MAX_CONDITIONS).any(|outer| outer == it);
        self.last_loops[condition.index()] < Some(end)
            && self.changes[condition.index()] <= self.changes[end.index()]
            && around(&condition.0).is_none_or(holds_both)
    }
}
