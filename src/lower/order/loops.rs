//! Puts a loop on a tape. What it carries lies in cells.
//!
//! Where the lanes of a vector may leave at different turns, one more cell has the mask of those
//! that are still in the loop. The others compute on, and only what is wanted afterwards is kept
//! from changing in them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Execution, LaneSet, Orderer, StepChain};
use crate::base::paths::Path;
use crate::lower::dag::{Dag, DagNode, DagOp, Value};
use crate::lower::scopes::Scope;
use crate::math::Primitive::{And, MaskAnd, MaskNot, Select};

/// What an [`Orderer`] knows of the loops.
#[derive(Default)]
pub(super) struct Progress {
    /// As [`Dag::differing`] says, for vector code with loops.
    differing: Vec<bool>,
    /// The end and the slot of each value that is wanted after its loop.
    wanted: FxHashSet<(Value, u32)>,
    /// Each condition in two halves, and the step of the half that all lanes share.
    split: FxHashMap<Value, Option<Value>>,
    /// The step of each wanted value, and of each beginning and carried value.
    finals: FxHashMap<(Value, u32), Value>,
    made: FxHashMap<Value, Value>,
    /// For each loop, its cells, and each carried value with its cell and the step of its next value.
    cells: FxHashMap<Scope, Vec<Value>>,
    turns: FxHashMap<Scope, Vec<(Value, [Value; 2])>>,
}

impl Progress {
    pub fn new(dag: &Dag, execution: Execution) -> Self {
        if execution != Execution::Lanes || !dag.has_loops() {
            return Self::default();
        }
        let wanted = dag.needed().filter_map(|(_, node)| match node.op {
            DagOp::Final(slot) => Some((node.args[0], slot)),
            _ => None,
        });
        let (differing, uses) = (dag.differing(), dag.use_counts());
        let is_split = |&condition: &Value| {
            let DagNode { op, args: [shared, own, ..] } = dag.node(condition);
            let halves = [shared, own].map(|half| differing[half.index()]);
            op == DagOp::Primitive(MaskAnd)
                && halves == [false, true]
                && uses[condition.index()] == 1
        };
        let ends = dag.needed().filter(|(_, node)| matches!(node.op, DagOp::Repeat(_)));
        let split =
            ends.map(|(_, end)| end.args[0]).filter(is_split).map(|it| (it, None)).collect();
        Self { differing, split, wanted: wanted.collect(), ..Self::default() }
    }

    /// If `value` is a condition in two halves, the one that stands for it among the lanes.
    pub fn own_half(&mut self, value: Value, [shared, own, ..]: [Value; 4]) -> Option<Value> {
        *self.split.get_mut(&value)? = Some(shared);
        Some(own)
    }

    pub fn differs(&self, value: Value) -> bool {
        self.differing.get(value.index()).is_none_or(|&differs| differs)
    }
}

impl Orderer<'_> {
    /// For the end of a loop, `scope` is that loop.
    pub(super) fn make_part_of_loop(
        &mut self,
        value: Value,
        operands: [Value; 4],
        scope: Scope,
    ) -> Value {
        let (node, within) = (self.dag.node(value), self.scopes.tree.loop_of(scope));
        let outside = self.scopes.tree.branch(within).parent;
        let (as_written, step) =
            (self.execution == Execution::AsWritten, DagNode { args: operands, ..node });
        if let Some(&made) = self.loops.made.get(&value) {
            return made;
        }
        let made = match node.op {
            DagOp::Loop { .. } | DagOp::Carried(_) if as_written => self.append(within, step),
            DagOp::Repeat(_) if as_written => {
                self.take_whole(within, outside);
                self.take_whole(self.scopes.of_operand(&node, 1, within), outside);
                return self.append(outside, step);
            }
            _ if as_written => return self.append(scope, step),
            DagOp::Carried(_) => self.cell(within, operands[1], self.loops.differs(value)),
            DagOp::Next => {
                let turn = self.loops.turns.entry(within).or_default();
                turn.push((node.args[1], [operands[1], operands[2]]));
                Value::default()
            }
            DagOp::Repeat(_) => self.close(value, operands[0], within),
            DagOp::Final(slot) => self.loops.finals[&(node.args[0], slot)],
            _ => Value::default(),
        };
        *self.loops.made.entry(value).or_insert(made)
    }

    /// It waits for the head of the loop, so that no guard can come between them.
    fn cell(&mut self, within: Scope, first: Value, differs: bool) -> Value {
        let is_mask = self.steps[first.index()].op.gives_mask();
        let cell = self.unplaced(DagNode::new(DagOp::Cell { differs, is_mask }, &[first]));
        *self.loops.cells.entry(within).or_default().push_mut(cell)
    }

    fn take_whole(&mut self, scope: Scope, into: Scope) {
        let chain = std::mem::replace(&mut self.pending[scope.index()], StepChain::EMPTY);
        if chain.cost > 0 {
            self.link(into, chain);
        }
    }

    /// Whether lanes may leave the loop that is this scope at different turns.
    fn is_masked(&self, within: Scope) -> bool {
        let end = self.dag.node(self.scopes.tree.branch(within).condition);
        self.execution == Execution::Lanes && self.loops.differs(end.args[0])
    }

    /// The active lanes of a loop, or of a body that all of them take.
    pub(super) fn lanes_in_loop(
        &mut self,
        scope: Scope,
        outer: Option<LaneSet>,
    ) -> Option<Option<LaneSet>> {
        let (branch, within) = (self.scopes.tree.branch(scope), self.scopes.tree.loop_of(scope));
        if within == Scope::ROOT {
            return None;
        }
        let end = self.dag.node(self.scopes.tree.branch(within).condition);
        if !self.is_masked(within) {
            let is_whole = scope == within || scope == self.scopes.of_operand(&end, 1, within);
            return is_whole.then_some(outer);
        }
        (scope == within).then(|| {
            let first = match outer {
                Some((mask, true)) => mask,
                Some((mask, false)) => self.logic(branch.parent, MaskNot, &[mask]),
                None => self.append(branch.parent, DagNode::new(DagOp::Truth(true), &[])),
            };
            Some((self.cell(within, first, true), true))
        })
    }

    /// Writes the loop, whose steps are all pending, to the scope around it.
    fn close(&mut self, end: Value, mut condition: Value, within: Scope) -> Value {
        let outside = self.scopes.tree.branch(within).parent;
        let body = self.scopes.of_operand(&self.dag.node(end), 1, within);
        let (is_masked, mut assignments, mut mask) = (self.is_masked(within), Vec::new(), None);
        if is_masked {
            Path::MaskedLoops.taken();
            let [now, next] =
                [within, body].map(|it| self.active_lanes(it).expect("it is masked").0);
            (mask, condition) = (Some([now, next]), next);
        }
        let turn = self.loops.turns.remove(&within).unwrap_or_default();
        let cells: FxHashSet<Value> = turn.iter().map(|&(_, [cell, _])| cell).collect();
        for (carried, [mut cell, mut next]) in turn {
            let DagOp::Carried(slot) = self.dag.node(carried).op else { unreachable!() };
            if cells.contains(&next) {
                next = self.logic(body, And, &[next, next]);
            }
            if is_masked && self.loops.wanted.contains(&(end, slot)) {
                if !self.loops.differs(carried) {
                    assignments.push([cell, next]);
                    cell = self.cell(within, self.steps[cell.index()].args[0], true);
                }
                next = self.logic(body, Select, &[condition, next, cell]);
            }
            assignments.push([cell, next]);
            self.loops.finals.insert((end, slot), cell);
        }
        let shared = self.loops.split.get(&self.dag.node(end).args[0]).copied().flatten();
        let shared =
            shared.unwrap_or_else(|| self.append(outside, DagNode::new(DagOp::Truth(true), &[])));
        for cell in self.loops.cells.remove(&within).unwrap_or_default() {
            self.place(outside, cell);
        }
        self.append(outside, DagNode::new(DagOp::LoopHead, &[]));
        self.take_whole(within, outside);
        self.append(outside, DagNode::new(DagOp::ExitUnless, &[condition, shared]));
        self.take_whole(body, outside);
        for assignment in assignments.into_iter().chain(mask) {
            self.append(outside, DagNode::new(DagOp::Assign, &assignment));
        }
        self.append(outside, DagNode::new(DagOp::EndLoop, &[]))
    }
}
