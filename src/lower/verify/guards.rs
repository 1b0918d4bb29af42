//! A step that a guard skips leaves garbage. This follows that garbage to the choice that drops it.

use super::{Verdict, ensure};
use crate::lower::dag::{DagNode, DagOp};
use crate::lower::order::{Execution, LaneSet, LoweredTape};
use crate::lower::scopes::{Branch, Scope, ScopeTree};
use crate::math::Primitive::*;

pub(super) fn check(tape: &LoweredTape, execution: Execution) -> Verdict {
    let mut tree = ScopeTree::new();
    // For each step, the scope outside which its value may be garbage.
    let mut valid_in: Vec<Scope> = Vec::with_capacity(tape.steps.len());
    let (mut open, active) = (Vec::new(), tape.active_lanes());
    for (at, &step) in tape.steps.iter().enumerate() {
        let here = open.last().copied().unwrap_or(Scope::ROOT);
        let mut scope = here;
        for (position, operand) in step.operands().iter().enumerate() {
            let mut needs = valid_in[operand.index()];
            let Branch { parent, condition, holds } = tree.branch(needs);
            if needs != Scope::ROOT && wanted_where(step, position) == Some((condition, holds)) {
                needs = parent;
            }
            if !tree.encloses(needs, scope) {
                ensure(tree.encloses(scope, needs), at, step, "mixes values of separate branches")?;
                scope = needs;
            }
        }
        let must_be_sound = !step.op.has_value()
            || step.op.gathers()
            || matches!(step.op, DagOp::Patch(_) | DagOp::Cell { .. });
        ensure(scope == here || !must_be_sound, at, step, "may be given what a guard skipped")?;
        match step.op {
            DagOp::Guard(holds) => {
                let whole = (step.args[0], holds);
                let own = match active[at].filter(|_| execution == Execution::Lanes) {
                    Some(outer) => narrowing(tape, whole, outer),
                    None => Some(whole),
                };
                let Some((condition, holds)) = own else {
                    return ensure(false, at, step, "tests lanes that the outer guard left out");
                };
                open.push(tree.open(Branch { parent: here, condition, holds }));
            }
            DagOp::EndGuard => ensure(open.pop().is_some(), at, step, "ends no guard")?,
            // Its results are read whether it ran or not, and go only to branches not taken.
            DagOp::Host(_) => scope = Scope::ROOT,
            _ => {}
        }
        valid_in.push(scope);
    }
    if !open.is_empty() {
        return Err("a guard has no end".into());
    }
    tape.outputs.iter().map(|output| output.index()).try_for_each(|at| {
        ensure(valid_in[at] == Scope::ROOT, at, tape.steps[at], "is an output that may be skipped")
    })
}

/// Where alone the operand at `position` matters to `step`.
fn wanted_where(step: DagNode, position: usize) -> Option<LaneSet> {
    let holds = match (step.op, position) {
        (DagOp::Primitive(Select | MaskAnd), 1) => true,
        (DagOp::Primitive(Select), 2) | (DagOp::Primitive(MaskOr), 1) => false,
        _ => return None,
    };
    Some((step.args[0], holds))
}

/// In vector code a guard tests its own condition together with the `outer` one. This is its own.
fn narrowing(tape: &LoweredTape, (mask, holds): LaneSet, outer: LaneSet) -> Option<LaneSet> {
    let DagNode { op, args: [a, b, ..] } = tape.steps[mask.index()];
    let parts = match (op, holds) {
        (DagOp::Primitive(MaskAnd), true) | (DagOp::Primitive(MaskOr), false) => {
            [(a, holds), (b, holds)]
        }
        (DagOp::Primitive(MaskAndNot), true) => [(a, true), (b, false)],
        _ => return None,
    };
    parts.iter().position(|&part| part == outer).map(|at| parts[1 - at])
}
