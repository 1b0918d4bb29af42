//! Chooses among orders by how many values each keeps live.

use super::dag::{Dag, DagNode, DagOp};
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
