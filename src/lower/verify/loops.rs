//! What may cross the bounds of a loop.

use super::{Verdict, ensure};
use crate::lower::dag::{Dag, DagOp};
use crate::lower::order::LoweredTape;

pub(super) fn check_dag(dag: &Dag) -> Verdict {
    let nesting = dag.nesting();
    // Until loops are confined none varies, and packed work varies only where nothing is hoisted.
    let is_marked = dag.has(|op| matches!(op, DagOp::Loop { varies: true, .. }))
        && !dag.has(|op| matches!(op, DagOp::Join { .. }));
    for (value, node) in dag.needed() {
        let around = nesting.around(value.0);
        let is_part = matches!(node.op, DagOp::Loop { .. } | DagOp::Carried(_) | DagOp::Next);
        ensure(around.is_some() || !is_part, value.index(), node, "is in no loop")?;
        ensure(
            around.is_none_or(|end| value.0 < end),
            value.index(),
            node,
            "is past its loop's end",
        )?;
        if let DagOp::Repeat(_) = node.op {
            let whole = dag.loop_of(node);
            let is_own = |[now, _]: &[_; 2]| {
                let now = dag.node(*now);
                matches!(now.op, DagOp::Carried(_)) && now.args[0] == whole.beginning
            };
            ensure(
                whole.carried.iter().all(is_own),
                value.index(),
                node,
                "carries another's value",
            )?;
            let is_whole = !is_marked || dag.varies(value) == dag.varies(whole.beginning);
            ensure(is_whole, value.index(), node, "varies, and would be hoisted in part")?;
        }
    }
    dag.roots().try_for_each(|root| {
        ensure(
            nesting.depth(root.0) == 0,
            root.index(),
            dag.node(root),
            "is an output within a loop",
        )
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Guard,
    Test,
    Body,
    Assignments,
}

pub(super) fn check_tape(tape: &LoweredTape) -> Verdict {
    // The first step of each open guard or loop, and how far it has come.
    let mut open: Vec<(usize, Part)> = Vec::new();
    // For each step the head of the innermost loop around it, and for a cell, of that which assigns it.
    let (mut heads, mut owners) = (Vec::new(), vec![None; tape.steps.len()]);
    let (mut loops, differing) = (Vec::new(), tape.differing());
    let is_visible = |loops: &[usize], head: Option<usize>| {
        head.is_none_or(|head| loops.binary_search(&head).is_ok())
    };
    for (at, &step) in tape.steps.iter().enumerate() {
        let is_there = |operand: &crate::lower::Value| {
            tape.steps[operand.index()].op.is_leaf() || is_visible(&loops, heads[operand.index()])
        };
        ensure(
            step.operands().iter().all(is_there),
            at,
            step,
            "uses a value of a loop that is over",
        )?;
        let is_cell = |at: usize| matches!(tape.steps[at].op, DagOp::Cell { .. });
        let is_between = at > 0 && is_cell(at - 1) && !is_cell(at) && step.op != DagOp::LoopHead;
        ensure(!is_between, at, step, "parts a cell from its loop")?;
        heads.push(loops.last().copied());
        let (head, part) = open.pop().unzip();
        let part = match (step.op, part) {
            (DagOp::ExitUnless, Some(Part::Test)) if !differing[step.args[1].index()] => {
                Some(Part::Body)
            }
            (DagOp::Assign, Some(Part::Body | Part::Assignments)) => {
                let [cell, next] = [0, 1].map(|position| step.args[position].index());
                let is_mask = tape.steps[next].op.gives_mask();
                let fits = [true, differing[next]].map(|differs| DagOp::Cell { differs, is_mask });
                ensure(
                    fits.contains(&tape.steps[cell].op),
                    at,
                    step,
                    "is not to a cell of its kind",
                )?;
                let is_free =
                    Some(cell) < head && std::mem::replace(&mut owners[cell], head).is_none();
                ensure(is_free, at, step, "is not to a cell of its own")?;
                ensure(owners[next] != head, at, step, "reads a cell that it has replaced")?;
                Some(Part::Assignments)
            }
            (DagOp::EndLoop, Some(Part::Body | Part::Assignments)) => loops.pop().and(None),
            (DagOp::EndGuard, Some(Part::Guard)) => None,
            (DagOp::ExitUnless | DagOp::Assign | DagOp::EndLoop, _)
            | (DagOp::EndGuard, Some(_))
            | (_, Some(Part::Assignments)) => {
                return ensure(false, at, step, "is out of place in a loop");
            }
            _ => part,
        };
        open.extend(head.zip(part));
        match step.op {
            DagOp::Guard(_) => open.push((at, Part::Guard)),
            DagOp::LoopHead => {
                open.push((at, Part::Test));
                loops.push(at);
            }
            _ => {}
        }
    }
    if !loops.is_empty() {
        return Err("a loop has no end".into());
    }
    tape.outputs.iter().map(|output| output.index()).try_for_each(|at| {
        ensure(heads[at].is_none(), at, tape.steps[at], "is an output within a loop")
    })
}
