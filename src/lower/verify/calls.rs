//! The host calls. They share one buffer, and a function may count on their order.

use super::{Verdict, ensure};
use crate::lower::dag::{Dag, DagOp};
use crate::lower::loops::EFFECT_SLOT;
use crate::lower::order::LoweredTape;

/// Whether the calls and their results form one chain, so that no order of the nodes can mix them.
pub(super) fn check_chain(dag: &Dag) -> Verdict {
    let (mut last, mut site_varies) = (None, false);
    for (value, node) in dag.needed() {
        let (at, earlier) = (value.index(), node.operands().last().copied());
        match node.op {
            DagOp::Site { varies, .. } => {
                ensure(earlier == last, at, node, "does not follow the last call")?;
                site_varies = varies;
            }
            DagOp::Host(_) => {
                // Packed work on parameters alone counts as varying, but then nothing is hoisted.
                let has_vectors = || dag.has(|op| matches!(op, DagOp::Join { .. }));
                let is_split = dag.varies(value) && !site_varies && !has_vectors();
                ensure(!is_split, at, node, "varies, and would be hoisted away from its site")?;
                last = Some(value);
            }
            DagOp::Result(_) => {
                ensure(earlier == last, at, node, "does not follow the last result")?;
                last = Some(value);
            }
            DagOp::Carried(EFFECT_SLOT) => {
                ensure(
                    last.is_none() || earlier == last,
                    at,
                    node,
                    "does not follow the last call",
                )?;
                last = Some(value);
            }
            DagOp::Final(EFFECT_SLOT) => last = Some(value),
            _ => {}
        }
    }
    (last == dag.last_effect).then_some(()).ok_or("the last effect is not the last call".into())
}

/// The call that has the buffer.
struct Open {
    site: u32,
    /// The position in the buffer that is written or read next.
    position: usize,
    /// The latest step of the call before its results.
    link: usize,
    has_run: bool,
}

pub(super) fn check(tape: &LoweredTape) -> Verdict {
    let (mut open, mut previous) = (None::<Open>, None);
    for (at, &step) in tape.steps.iter().enumerate() {
        let (DagOp::Argument(_) | DagOp::Host(_) | DagOp::Result(_)) = step.op else {
            if let DagOp::Site { index, .. } = step.op {
                ensure(open.is_none(), at, step, "starts within another call")?;
                // Sites are numbered in the order of calling.
                ensure(previous < Some(index), at, step, "comes after a later call")?;
                previous = Some(index);
                open = Some(Open { site: index, position: 0, link: at, has_run: false });
            }
            continue;
        };
        let Some(call) = open.as_mut().filter(|call| call.link == step.args[0].index()) else {
            return ensure(false, at, step, "is not part of the call that has the buffer");
        };
        let site = &tape.externals.sites[call.site as usize];
        let due = match call.position as u32 {
            position if call.has_run => DagOp::Result(position),
            position if call.position < site.argument_count => DagOp::Argument(position),
            _ => DagOp::Host(call.site),
        };
        ensure(step.op == due, at, step, "is out of turn")?;
        if !call.has_run {
            call.link = at;
        }
        match step.op {
            DagOp::Host(_) => call.has_run = true,
            _ => call.position += 1,
        }
        open.take_if(|call| call.position == site.buffer_len());
    }
    open.map_or(Ok(()), |call| Err(format!("the call at site {} is not finished", call.site)))
}
