//! For point code with loops, which runs under the host's traps only if it raises no exception that
//! the formula does not. What is hoisted out of a loop might: the loop may take no turn.

use rustc_hash::FxHashMap;

use super::dag::{Dag, DagOp};
use super::loops::{TURNS_SLOT, at_first_turn};
use super::scopes::{Instance, Scope, Scopes};
use crate::math::Primitive::Select;

/// Puts each loop, and so the work hoisted out of it, in a branch on whether it takes a first turn.
/// `None` if that test is too long to repeat for some loop, or holds a loop or a call.
pub(super) fn behind_first_tests(old: &Dag) -> Option<Dag> {
    let nesting = old.nesting();
    // By the end of each loop, that test, and by the end and a slot, the first value there.
    let (mut tests, mut firsts) = (FxHashMap::default(), FxHashMap::default());
    let dag = old.rebuild_with(old.precision, |dag, value, node, new| {
        let made = dag.push(node);
        match node.op {
            DagOp::Repeat(_) => {
                tests.insert(made, at_first_turn(old, &nesting, value, dag, new));
                for [now, _] in dag.loop_of(node).carried {
                    let carried = dag.node(now);
                    firsts.insert((made, carried.op), carried.args[1]);
                }
                made
            }
            DagOp::Final(slot) if let Some(test) = tests[&node.args[0]] => {
                let first = firsts[&(node.args[0], DagOp::Carried(slot))];
                dag.add(DagOp::Lazy(Select), &[test, made, first])
            }
            _ => made,
        }
    });
    tests.values().all(Option::is_some).then_some(dag)
}

/// Whether some work that may trap is placed where a point may not need it. Each loop must be
/// [behind its first test](behind_first_tests).
pub(super) fn may_trap_idly(dag: &Dag, scopes: &Scopes) -> bool {
    // For each instance, whether some user wants it early, and whether another wants it just there.
    let mut wanted = vec![[false; 2]; scopes.instances.len()];
    dag.roots().for_each(|root| wanted[scopes.instance(root, Scope::ROOT)][1] = true);
    // Users come first.
    scopes.instances.iter().enumerate().any(|(at, &Instance { value, mut scope })| {
        let (node, [is_early, is_due]) = (dag.node(value), wanted[at]);
        let mut is_idle = is_early && !is_due;
        if let DagOp::Repeat(_) = node.op {
            // It is computed once for all the branches that share it.
            is_idle = !is_due;
            scope = scopes.tree.loop_ended_by(value, scope);
        }
        for (position, &operand) in node.operands().iter().enumerate() {
            let used = scopes.of_operand(&node, position, scope);
            let instance = scopes.instance(operand, used);
            let home = scopes.instances[instance].scope;
            let sure = surely_reaching(dag, scopes, used, scopes.tree.loop_of(home));
            // The budget asks for the turns of a loop in any branch.
            if is_idle || sure.is_none() || node.op == DagOp::Final(TURNS_SLOT) {
                wanted[instance][0] = true;
            } else {
                wanted[instance][1] |= sure == Some(home);
            }
        }
        is_idle
            && match node.op {
                DagOp::Primitive(primitive) => primitive.may_trap(),
                DagOp::Call(_) | DagOp::Patch(_) | DagOp::Offset | DagOp::Lookup(_) => true,
                _ => false,
            }
    })
}

/// The scope around `scope` in the loop `within`, if each point in it comes to `scope`.
fn surely_reaching(dag: &Dag, scopes: &Scopes, mut scope: Scope, within: Scope) -> Option<Scope> {
    while let own = scopes.tree.loop_of(scope)
        && own != within
    {
        let branch = scopes.tree.branch(own);
        let body = scopes.of_operand(&dag.node(branch.condition), 1, own);
        (scope == own || scope == body).then_some(())?;
        scope = branch.parent;
    }
    Some(scope)
}
