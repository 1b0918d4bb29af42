//! From a DAG to a tape: an order with few live values, and guards around the lazy parts.

mod loops;
mod tape;

use super::dag::{Dag, DagNode, DagOp, Value};
use super::scopes::{Instance, Scope, Scopes};
use crate::base::paths::Path;
use crate::base::target::Costs;
use crate::math::Primitive::{self, Div, MaskAnd, MaskAndNot, MaskNot, MaskOr, Sqrt};

pub(crate) use tape::LoweredTape;

/// How a tape will be run, which decides its order and its guards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Execution {
    /// One lane, under the host's traps: whatever may trap in a branch is guarded.
    Trapping,
    /// One lane, with traps masked.
    Masked,
    /// Many lanes, with traps masked.
    Lanes,
    /// Analysis: operands from left to right, every branch guarded, and lazy nodes still lazy.
    AsWritten,
}

const NONE: u32 = u32::MAX;

/// The steps of a scope that its parent has not taken in yet, linked through `Orderer::next`.
#[derive(Clone, Copy)]
struct StepChain {
    first: u32,
    last: u32,
    cost: usize,
}

impl StepChain {
    const EMPTY: Self = Self { first: NONE, last: NONE, cost: 0 };
}

/// The lanes in which a mask has a given truth value.
pub(super) type LaneSet = (Value, bool);

pub(super) struct Orderer<'a> {
    dag: &'a Dag,
    scopes: &'a Scopes,
    execution: Execution,
    costs: &'a Costs,
    /// In the order of making; `next` has the order of running.
    steps: Vec<DagNode>,
    next: Vec<u32>,
    pending: Vec<StepChain>,
    active: Vec<Option<Option<LaneSet>>>,
    /// The step of each instance.
    made: Vec<Option<Value>>,
    loops: loops::Progress,
}

/// The Sethi-Ullman number of each node: how many values are live at once while it is computed,
/// were it a tree.
fn pressures(dag: &Dag) -> Vec<u32> {
    let mut pressures: Vec<u32> = Vec::with_capacity(dag.nodes().len());
    for node in dag.nodes() {
        let (mut highest, mut second) = (0, 0);
        for operand in node.operands() {
            second = second.max(pressures[operand.index()].min(highest));
            highest = highest.max(pressures[operand.index()]);
        }
        pressures.push(if node.op.is_leaf() { 0 } else { highest.max(second + 1) });
    }
    pressures
}

impl<'a> Orderer<'a> {
    pub fn new(dag: &'a Dag, scopes: &'a Scopes, execution: Execution, costs: &'a Costs) -> Self {
        Self {
            dag,
            scopes,
            execution,
            costs,
            // Guards are steps too.
            steps: Vec::with_capacity(scopes.instances.len() + 2 * scopes.tree.count()),
            next: Vec::with_capacity(scopes.instances.len() + 2 * scopes.tree.count()),
            pending: vec![StepChain::EMPTY; scopes.tree.count()],
            active: vec![None; scopes.tree.count()],
            made: vec![None; scopes.instances.len()],
            loops: loops::Progress::new(dag, execution),
        }
    }

    /// One output after the other.
    pub fn by_output(mut self) -> LoweredTape {
        self.visit(self.dag.roots());
        self.finish()
    }

    /// The other outputs' work as soon as the first output's has made its operands. A gradient then
    /// uses each value as it is made, and need not keep them all.
    pub fn interleaving_outputs(mut self) -> LoweredTape {
        self.visit(self.dag.roots());
        let roots = self.interleaved_roots();
        self = Self::new(self.dag, self.scopes, self.execution, self.costs);
        self.visit(roots.into_iter());
        self.finish()
    }

    fn interleaved_roots(&self) -> Vec<Value> {
        let first_done = self.made[self.scopes.instance(self.dag.outputs[0], Scope::ROOT)];
        let (mut due, mut roots) = (vec![None; self.dag.nodes().len()], Vec::new());
        // Instances are listed from the last node to the first.
        for (instance, &step) in self.scopes.instances.iter().zip(&self.made).rev() {
            let node = self.dag.node(instance.value);
            let after_operands =
                node.operands().iter().filter_map(|operand| due[operand.index()]).max();
            let when = if step <= first_done && !node.op.is_leaf() { step } else { after_operands };
            due[instance.value.index()] = when;
            if instance.scope == Scope::ROOT && when.is_some() {
                roots.push((when, step, instance.value));
            }
        }
        roots.sort_unstable();
        roots.into_iter().map(|root| root.2).chain(self.dag.roots()).collect()
    }

    /// Makes the steps of `roots` in turn, which every point needs, and which include the outputs.
    /// Depth first, the most demanding operand first, but a condition before its branches, and
    /// earlier calls before the arguments of a later one.
    fn visit(&mut self, roots: impl DoubleEndedIterator<Item = Value>) {
        let (dag, scopes, pressures) = (self.dag, self.scopes, pressures(self.dag));
        let mut stack: Vec<_> = roots.rev().map(|it| scopes.instance(it, Scope::ROOT)).collect();
        while let Some(&instance) = stack.last() {
            let Instance { value, scope } = scopes.instances[instance];
            let node = &dag.nodes()[value.index()];
            let is_lazy = matches!(node.op, DagOp::Lazy(_) | DagOp::Repeat(_));
            let scope = match node.op {
                DagOp::Repeat(_) => scopes.tree.loop_ended_by(value, scope),
                _ => scope,
            };
            let in_order = is_lazy
                || matches!(node.op, DagOp::Argument(_) | DagOp::Host(_) | DagOp::Next)
                || self.execution == Execution::AsWritten;
            let (mut operands, mut missing) = ([Value::default(); 4], None);
            for (position, &operand) in node.operands().iter().enumerate() {
                let inner = if is_lazy { scopes.of_operand(node, position, scope) } else { scope };
                let needed = scopes.instance(operand, inner);
                if let Some(step) = self.made[needed] {
                    operands[position] = step;
                    continue;
                }
                let urgency = if in_order { 0 } else { pressures[operand.index()] };
                if missing.is_none_or(|(_, most)| urgency > most) {
                    missing = Some((needed, urgency));
                }
            }
            if let Some((needed, _)) = missing {
                stack.push(needed);
                continue;
            }
            stack.pop();
            if self.made[instance].is_none() {
                self.made[instance] = Some(self.make(value, operands, scope));
            }
        }
    }

    fn make(&mut self, value: Value, mut operands: [Value; 4], scope: Scope) -> Value {
        let node = self.dag.node(value);
        let mut op = node.op;
        match op {
            DagOp::Loop { .. }
            | DagOp::Carried(_)
            | DagOp::Next
            | DagOp::Repeat(_)
            | DagOp::Final(_) => {
                return self.make_part_of_loop(value, operands, scope);
            }
            DagOp::Primitive(MaskAnd) if let Some(own) = self.loops.own_half(value, operands) => {
                return own;
            }
            DagOp::Lazy(primitive) => {
                for position in 1..primitive.arity() {
                    self.take_in(self.scopes.of_operand(&node, position, scope));
                }
                if self.execution != Execution::AsWritten {
                    op = DagOp::Primitive(primitive);
                }
            }
            DagOp::Host(_) if self.steps[operands[1].index()].op != DagOp::Truth(true) => {
                self.append(scope, DagNode::new(DagOp::Guard(true), &[operands[1]]));
                let call = self.append(scope, DagNode { op, args: operands });
                self.append(scope, DagNode::new(DagOp::EndGuard, &[]));
                return call;
            }
            // Lanes outside the branch may hold anything, and must not go down the cold path.
            DagOp::Patch(_)
                if self.execution == Execution::Lanes
                    && self.loops.differs(value)
                    && let Some((mask, holds)) = self.active_lanes(scope) =>
            {
                let idle = if holds { self.logic(scope, MaskNot, &[mask]) } else { mask };
                operands[3] = self.logic(scope, MaskOr, &[operands[3], idle]);
            }
            _ => {}
        }
        self.append(scope, DagNode { op, args: operands })
    }

    fn logic(&mut self, scope: Scope, primitive: Primitive, operands: &[Value]) -> Value {
        self.append(scope, DagNode::new(DagOp::Primitive(primitive), operands))
    }

    fn append(&mut self, scope: Scope, step: DagNode) -> Value {
        let step = self.unplaced(step);
        self.place(scope, step);
        step
    }

    fn unplaced(&mut self, step: DagNode) -> Value {
        self.steps.push(step);
        self.next.push(NONE);
        Value(self.steps.len() as u32 - 1)
    }

    fn place(&mut self, scope: Scope, Value(at): Value) {
        let cost = self.cost(self.steps[at as usize].op);
        self.link(scope, StepChain { first: at, last: at, cost });
    }

    /// The cost from which skipping a branch pays for the test.
    fn worth_guarding(&self) -> usize {
        match self.execution {
            Execution::Trapping | Execution::Masked => self.costs.scalar_guard,
            Execution::Lanes => self.costs.vector_guard,
            Execution::AsWritten => 1,
        }
    }

    /// What must not run outside its branch is worth a guard by itself, whatever the costs are.
    fn cost(&self, op: DagOp) -> usize {
        let traps = self.execution == Execution::Trapping;
        match op {
            DagOp::Call(_) | DagOp::Patch(_) | DagOp::Lookup(_) => self.worth_guarding(),
            DagOp::Entry(_) | DagOp::Loop { .. } | DagOp::LoopHead => self.worth_guarding(),
            DagOp::Offset if traps => self.worth_guarding(),
            DagOp::Primitive(primitive) if traps && primitive.may_trap() => self.worth_guarding(),
            DagOp::Primitive(Div | Sqrt) | DagOp::Quotient { .. } => self.costs.division,
            _ => 1,
        }
    }

    fn link(&mut self, scope: Scope, chain: StepChain) {
        let pending = &mut self.pending[scope.index()];
        match pending.last {
            NONE => pending.first = chain.first,
            last => self.next[last as usize] = chain.first,
        }
        pending.last = chain.last;
        pending.cost = pending.cost.saturating_add(chain.cost);
    }

    /// Moves a branch's pending steps to its parent, behind a guard if they are worth one.
    fn take_in(&mut self, scope: Scope) {
        let chain = std::mem::replace(&mut self.pending[scope.index()], StepChain::EMPTY);
        let parent = self.scopes.tree.branch(scope).parent;
        if chain.cost >= self.worth_guarding() {
            Path::Guards.taken();
            let (mask, holds) = match self.execution {
                Execution::Lanes => self.active_lanes(scope).expect("a branch has a condition"),
                _ => self.own_condition(scope),
            };
            self.append(parent, DagNode::new(DagOp::Guard(holds), &[mask]));
            self.link(parent, chain);
            self.append(parent, DagNode::new(DagOp::EndGuard, &[]));
        } else if chain.cost > 0 {
            self.link(parent, chain);
        }
    }

    fn own_condition(&self, scope: Scope) -> LaneSet {
        let branch = self.scopes.tree.branch(scope);
        let step = self.made[self.scopes.instance(branch.condition, branch.parent)];
        (step.expect("a condition comes before its branches"), branch.holds)
    }

    /// The lanes for which a scope's condition and those of all its ancestors hold, unless all do.
    fn active_lanes(&mut self, scope: Scope) -> Option<LaneSet> {
        let outwards =
            std::iter::successors(Some(scope), |&at| Some(self.scopes.tree.branch(at).parent));
        let unknown = |&at: &Scope| at != Scope::ROOT && self.active[at.index()].is_none();
        let path: Vec<Scope> = outwards.take_while(unknown).collect();
        for &inner in path.iter().rev() {
            let parent = self.scopes.tree.branch(inner).parent;
            let outer = self.active[parent.index()].flatten();
            if let Some(lanes) = self.lanes_in_loop(inner, outer) {
                self.active[inner.index()] = Some(lanes);
                continue;
            }
            let own = self.own_condition(inner);
            self.active[inner.index()] = Some(Some(match (outer, own) {
                (None, _) => own,
                (Some((a, true)), (b, true)) => (self.logic(parent, MaskAnd, &[a, b]), true),
                (Some((a, false)), (b, false)) => (self.logic(parent, MaskOr, &[a, b]), false),
                (Some((a, true)), (b, false)) | (Some((b, false)), (a, true)) => {
                    (self.logic(parent, MaskAndNot, &[a, b]), true)
                }
            }));
        }
        self.active[scope.index()].flatten()
    }

    fn finish(self) -> LoweredTape {
        // Each link gives way to its step's place on the tape.
        let (mut steps, mut places) = (self.steps, self.next);
        let mut at = self.pending[Scope::ROOT.index()].first;
        for place in 0..steps.len() as u32 {
            at = std::mem::replace(&mut places[at as usize], place);
        }
        let renumber = |step: Value| Value(places[step.index()]);
        steps.iter_mut().for_each(|step| *step = step.map(renumber));
        let step_of = |&output| self.made[self.scopes.instance(output, Scope::ROOT)];
        let outputs = self.dag.outputs.iter().filter_map(step_of).map(renumber).collect();
        // In place, since a second copy would be the peak of a large program's memory.
        for at in 0..steps.len() {
            while let place = places[at] as usize
                && place != at
            {
                steps.swap(at, place);
                places.swap(at, place);
            }
        }
        let (precision, externals) = (self.dag.precision, self.dag.externals.clone());
        LoweredTape { precision, outputs, steps, externals, may_stop: false, double_setup: None }
    }
}
