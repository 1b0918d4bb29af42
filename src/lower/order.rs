//! From a DAG to a tape: an order with few live values, and guards around the lazy parts.

use std::sync::Arc;

use super::dag::{Dag, Node, Op, Value};
use super::externals::Externals;
use super::scopes::{Instance, Scope, Scopes};
use crate::base::paths::Path;
use crate::base::target::Costs;
use crate::math::{Precision, Primitive};

/// Straight-line code with forward skips. A step's value is its index.
#[derive(Debug)]
pub(crate) struct Tape {
    pub precision: Precision,
    pub steps: Vec<Node>,
    pub outputs: Vec<Value>,
    pub externals: Arc<Externals>,
    /// For a tape in float, the work on parameters alone. It is in double, and its outputs, rounded,
    /// stand in for the parameters.
    pub double_setup: Option<Box<Tape>>,
}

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

struct Orderer<'a> {
    dag: &'a Dag,
    scopes: &'a Scopes,
    execution: Execution,
    costs: &'a Costs,
    /// In the order of making; `next` has the order of running.
    steps: Vec<Node>,
    next: Vec<u32>,
    pending: Vec<StepChain>,
    active: Vec<Option<LaneSet>>,
    /// The step of each instance.
    made: Vec<Option<Value>>,
}

/// One output after the other.
pub(super) fn by_output(dag: &Dag, scopes: &Scopes, execution: Execution, costs: &Costs) -> Tape {
    Orderer::run(dag, scopes, execution, costs, dag.roots()).finish()
}

pub(super) fn as_written(dag: &Dag, scopes: &Scopes) -> Tape {
    by_output(dag, scopes, Execution::AsWritten, Costs::DEFAULT)
}

/// The other outputs' work as soon as the first output's has made its operands. A gradient then
/// uses each value as it is made, and need not keep them all.
pub(super) fn interleave_outputs(
    dag: &Dag,
    scopes: &Scopes,
    execution: Execution,
    costs: &Costs,
) -> Tape {
    let roots = Orderer::run(dag, scopes, execution, costs, dag.roots()).interleaved_roots();
    Orderer::run(dag, scopes, execution, costs, roots.into_iter()).finish()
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
    /// Makes the steps of `roots` in turn, which every point needs, and include the outputs.
    fn run(
        dag: &'a Dag,
        scopes: &'a Scopes,
        execution: Execution,
        costs: &'a Costs,
        roots: impl DoubleEndedIterator<Item = Value>,
    ) -> Self {
        let mut orderer = Self {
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
        };
        orderer.visit(roots.rev().map(|root| scopes.instance(root, Scope::ROOT)).collect());
        orderer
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

    /// Depth first, the most demanding operand first, but a condition before its branches, and
    /// earlier calls before the arguments of a later one.
    fn visit(&mut self, mut stack: Vec<usize>) {
        let pressures = pressures(self.dag);
        while let Some(&instance) = stack.last() {
            let Instance { value, scope } = self.scopes.instances[instance];
            let node = self.dag.node(value);
            let in_order = matches!(node.op, Op::Lazy(_) | Op::Argument(_) | Op::Host(_))
                || self.execution == Execution::AsWritten;
            let mut operands = [Value::default(); 4];
            let mut missing: Option<(usize, u32)> = None;
            for (position, &operand) in node.operands().iter().enumerate() {
                let needed =
                    self.scopes.instance(operand, self.scopes.of_operand(&node, position, scope));
                let urgency = if in_order { 0 } else { pressures[operand.index()] };
                match self.made[needed] {
                    Some(step) => operands[position] = step,
                    None if missing.is_none_or(|(_, most)| urgency > most) => {
                        missing = Some((needed, urgency))
                    }
                    None => {}
                }
            }
            if let Some((needed, _)) = missing {
                stack.push(needed);
                continue;
            }
            stack.pop();
            if self.made[instance].is_none() {
                self.made[instance] = Some(self.make(node, operands, scope));
            }
        }
    }

    fn make(&mut self, node: Node, mut operands: [Value; 4], scope: Scope) -> Value {
        let mut op = node.op;
        match op {
            Op::Lazy(primitive) => {
                for position in 1..primitive.arity() {
                    self.take_in(self.scopes.of_operand(&node, position, scope));
                }
                if self.execution != Execution::AsWritten {
                    op = Op::Primitive(primitive);
                }
            }
            Op::Host(_) if self.steps[operands[1].index()].op != Op::Truth(true) => {
                self.append(scope, Node::new(Op::Guard(true), &[operands[1]]));
                let call = self.append(scope, Node { op, args: operands });
                self.append(scope, Node::new(Op::EndGuard, &[]));
                return call;
            }
            // Lanes outside the branch may hold anything, and must not go down the cold path.
            Op::Patch(_) if self.execution == Execution::Lanes && scope != Scope::ROOT => {
                let (mask, holds) = self.active_lanes(scope);
                let idle =
                    if holds { self.logic(scope, Primitive::MaskNot, &[mask]) } else { mask };
                operands[3] = self.logic(scope, Primitive::MaskOr, &[operands[3], idle]);
            }
            _ => {}
        }
        self.append(scope, Node { op, args: operands })
    }

    fn logic(&mut self, scope: Scope, primitive: Primitive, operands: &[Value]) -> Value {
        self.append(scope, Node::new(Op::Primitive(primitive), operands))
    }

    fn append(&mut self, scope: Scope, step: Node) -> Value {
        let at = self.steps.len() as u32;
        self.steps.push(step);
        self.next.push(NONE);
        self.link(scope, StepChain { first: at, last: at, cost: self.cost(step.op) });
        Value(at)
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
    fn cost(&self, op: Op) -> usize {
        let traps = self.execution == Execution::Trapping;
        match op {
            Op::Call(_) | Op::Patch(_) | Op::Lookup(_) => self.worth_guarding(),
            Op::Primitive(primitive) if traps && primitive.may_trap() => self.worth_guarding(),
            Op::Primitive(Primitive::Div | Primitive::Sqrt) | Op::Quotient { .. } => {
                self.costs.division
            }
            _ => 1,
        }
    }

    fn link(&mut self, scope: Scope, run: StepChain) {
        let pending = &mut self.pending[scope.index()];
        match pending.last {
            NONE => pending.first = run.first,
            last => self.next[last as usize] = run.first,
        }
        pending.last = run.last;
        pending.cost = pending.cost.saturating_add(run.cost);
    }

    /// Moves a branch's pending steps to its parent, behind a guard if they are worth one.
    fn take_in(&mut self, scope: Scope) {
        let run = std::mem::replace(&mut self.pending[scope.index()], StepChain::EMPTY);
        let parent = self.scopes.tree.branch(scope).parent;
        if run.cost >= self.worth_guarding() {
            Path::Guards.taken();
            let (mask, holds) = match self.execution {
                Execution::Lanes => self.active_lanes(scope),
                _ => self.own_condition(scope),
            };
            self.append(parent, Node::new(Op::Guard(holds), &[mask]));
            self.link(parent, run);
            self.append(parent, Node::new(Op::EndGuard, &[]));
        } else if run.cost > 0 {
            self.link(parent, run);
        }
    }

    fn own_condition(&self, scope: Scope) -> LaneSet {
        let branch = self.scopes.tree.branch(scope);
        let step = self.made[self.scopes.instance(branch.condition, branch.parent)];
        (step.expect("a condition comes before its branches"), branch.holds)
    }

    /// The lanes for which a scope's condition and those of all its ancestors hold.
    fn active_lanes(&mut self, scope: Scope) -> LaneSet {
        let outwards =
            std::iter::successors(Some(scope), |&at| Some(self.scopes.tree.branch(at).parent));
        let unknown = |&at: &Scope| at != Scope::ROOT && self.active[at.index()].is_none();
        let chain: Vec<Scope> = outwards.take_while(unknown).collect();
        for &inner in chain.iter().rev() {
            let parent = self.scopes.tree.branch(inner).parent;
            let own = self.own_condition(inner);
            self.active[inner.index()] = Some(match (self.active[parent.index()], own) {
                (None, _) => own,
                (Some((a, true)), (b, true)) => {
                    (self.logic(parent, Primitive::MaskAnd, &[a, b]), true)
                }
                (Some((a, false)), (b, false)) => {
                    (self.logic(parent, Primitive::MaskOr, &[a, b]), false)
                }
                (Some((a, true)), (b, false)) | (Some((b, false)), (a, true)) => {
                    (self.logic(parent, Primitive::MaskAndNot, &[a, b]), true)
                }
            });
        }
        self.active[scope.index()].expect("the chain ends at this scope")
    }

    fn finish(self) -> Tape {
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
        Tape {
            precision: self.dag.precision,
            outputs,
            steps,
            externals: self.dag.externals.clone(),
            double_setup: None,
        }
    }
}
