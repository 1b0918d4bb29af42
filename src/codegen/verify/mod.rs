//! Checks the machine IR after each pass, in tests and debug builds. No rule knows an opcode, and
//! each check takes about linear time.
//!
//! **Every block** ([`block`]):
//! - A variable has a home or one definition, which comes before its uses. So nothing uses a step
//!   that this loop does not compute.
//! - An operand has all the lanes that its operation reads.
//! - Guards nest, and what one may have skipped is neither stored nor checked as it is.
//! - A host call has its own arguments in the buffer, and its results are read before another's
//!   replace them.
//! - Stores come last, after the `BailOutUnless` if there is one, and none reads an input or a
//!   parameter, which an earlier store may have overwritten. Only carries follow them.
//! - No operation mixes the points of two iterations, and a store gets a value of its own points
//!   alone.
//! - Each carried register is filled once an iteration, by the first stage.
//!
//! **After selection** ([`selection`]): each output is stored once for each vector, and each
//! deferred check reaches the `BailOutUnless`.
//!
//! **After pipelining and scheduling** ([`rearrangement`]): the same operations work on the same
//! values under the same guards, if a carried value is traced to the iteration before. Effects keep
//! their order.
//!
//! **After register allocation** ([`allocation`]): symbolic values are followed through registers,
//! spills, reloads, calls and both ways past each guard. Each instruction finds its operands where
//! it reads them, and an iteration leaves each carried value and each resident where the next expects it. So
//! does each turn of a formula's loop.

mod allocation;
mod block;
mod rearrangement;
mod selection;
#[cfg(all(test, feature = "jit", target_arch = "x86_64"))]
mod tests;

pub(super) use allocation::{Event, FrameSlot, Whereabouts};

use super::backend::MachineOp;
use super::ir::{Block, MachineStep, Var};
use crate::lower::{VERIFIES, Verdict, enforce};

/// Returns a complaint unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($complaint:tt)*) => {{
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($complaint)*));
        }
    }};
}
use ensure;

/// `deferred` has the values on which a check must be made before the stores.
pub(super) fn selected<I: MachineOp>(
    block: &Block<I>,
    outputs: usize,
    unroll: u32,
    deferred: &[Var],
) {
    enforce("selection", || block::check(block));
    enforce("selection", || selection::check(block, outputs, unroll, deferred));
}

/// Runs a `pass` that only moves operations.
pub(super) fn rearranging<I: MachineOp, R>(
    name: &str,
    block: &mut Block<I>,
    pass: impl FnOnce(&mut Block<I>) -> R,
) -> R {
    let before = VERIFIES.then(|| block.clone());
    let result = pass(block);
    if let Some(before) = before {
        enforce(name, || block::check(block).and_then(|()| rearrangement::check(&before, block)));
    }
    result
}

pub(super) fn allocated<I: MachineOp>(block: &Block<I>, events: &[Event]) {
    enforce("register allocation", || allocation::check(block, events));
}

/// Asks `rule` about each operation in turn, and adds the place to its complaint.
fn each_operation<I: MachineOp>(
    block: &Block<I>,
    mut rule: impl FnMut(usize, &MachineStep<I>) -> Verdict,
) -> Verdict {
    block.operations.iter().enumerate().try_for_each(|(at, operation)| {
        rule(at, operation).map_err(|complaint| format!("{complaint}, at {at}: {operation:?}"))
    })
}
