//! Chooses among orders by how many values each keeps live.

use std::ops::Range;

use super::dag::{Dag, DagNode, DagOp, Value};
use super::order::{Execution, LoweredTape, Orderer};
use super::scopes::{Scope, Scopes};
use crate::base::paths::Path;
use crate::base::target::Costs;

/// Up to this many live values, spills are too few to try another order for.
const FEW_LIVE_VALUES: usize = 12;

pub(super) fn order(
    dag: &Dag,
    scopes: &Scopes,
    execution: Execution,
    costs: &Costs,
) -> LoweredTape {
    let tape = Orderer::new(dag, scopes, execution, costs).by_output();
    if dag.outputs.len() < 2 || dag.last_effect.is_some() || dag.has_loops() {
        return tape;
    }
    let live = tape.most_live_values();
    if live <= Path::InterleavedOutputs.threshold(FEW_LIVE_VALUES, 0) {
        return tape;
    }
    let eager = (execution == Execution::Lanes).then(|| without_branches(dag, scopes)).flatten();
    let shared = eager.as_ref().map(Scopes::shared);
    let (dag, scopes) = eager.as_ref().zip(shared.as_ref()).unwrap_or((dag, scopes));
    let other = Orderer::new(dag, scopes, execution, costs).interleaving_outputs();
    if Path::InterleavedOutputs.threshold(3, 0) * other.most_live_values() >= 2 * live {
        return tape;
    }
    Path::InterleavedOutputs.taken();
    other
}

/// Work in a branch cannot come before its condition. So where branches hold only arithmetic, as
/// those in the gradient of a shape do, this makes them blends.
fn without_branches(dag: &Dag, scopes: &Scopes) -> Option<Dag> {
    use DagOp::*;
    let in_branches = scopes.instances.iter().filter(|instance| instance.scope != Scope::ROOT);
    let mut ops = in_branches.map(|instance| dag.node(instance.value).op).peekable();
    ops.peek()?;
    ops.all(|op| matches!(op, Primitive(_) | Lazy(_) | Quotient { .. } | Reciprocal)).then(|| {
        dag.rebuild(dag.precision, |eager, _, node| match node.op {
            Lazy(primitive) => eager.intern(DagNode { op: Primitive(primitive), ..node }),
            _ => eager.intern(node),
        })
    })
}

impl LoweredTape {
    pub fn has(&self, is: impl Fn(DagOp) -> bool) -> bool {
        self.steps.iter().any(|step| is(step.op))
    }

    /// How many of the first parameters it reads.
    pub fn param_count(&self) -> usize {
        let ends = self.steps.iter().map(|step| match step.op {
            DagOp::Param(index) => index as usize + 1,
            _ => 0,
        });
        ends.max().unwrap_or(0)
    }

    /// For each step, the last that uses its value; `usize::MAX` for an output. What a loop takes
    /// from outside is used until its end.
    pub fn last_uses(&self) -> Vec<usize> {
        let (mut last_uses, mut loops) = (vec![0; self.steps.len()], self.loops().into_iter());
        let mut open: Vec<Range<usize>> = Vec::new();
        for (at, step) in self.steps.iter().enumerate() {
            match step.op {
                DagOp::LoopHead => open.extend(loops.next()),
                DagOp::EndLoop => drop(open.pop()),
                _ => {}
            }
            for made in step.operands().iter().map(|operand| operand.index()) {
                let entered = open.get(open.partition_point(|it| it.start < made));
                last_uses[made] = entered.map_or(at, |it| it.end);
            }
        }
        self.outputs.iter().for_each(|output| last_uses[output.index()] = usize::MAX);
        last_uses
    }

    /// The indices of the tables that it looks up, in order.
    pub fn tables_in_use(&self) -> std::collections::BTreeSet<u32> {
        let table = |step: &DagNode| if let DagOp::Lookup(it) = step.op { Some(it) } else { None };
        self.steps.iter().filter_map(table).collect()
    }

    /// The most computed values that are needed at once.
    pub fn most_live_values(&self) -> usize {
        let mut is_live = vec![false; self.steps.len()];
        let mut becomes_live = |value: &&Value| {
            let op = self.steps[value.index()].op;
            op.has_value() && !op.is_leaf() && !std::mem::replace(&mut is_live[value.index()], true)
        };
        let mut live = self.outputs.iter().filter(&mut becomes_live).count();
        let mut most = live;
        for step in self.steps.iter().rev() {
            live += step.operands().iter().filter(&mut becomes_live).count();
            live = live.saturating_sub(usize::from(step.op.has_value() && !step.op.is_leaf()));
            most = most.max(live);
        }
        most
    }
}
