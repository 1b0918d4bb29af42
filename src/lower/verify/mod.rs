//! Checks what each pass of lowering has made, in tests, debug builds and fuzzing.
//!
//! | Rule | Module |
//! | --- | --- |
//! | Operands come before their users. | `types` |
//! | Each operand is a number, a mask or a step of a host call, as its user expects, in as many lanes. | `types` |
//! | Outputs are plain numbers. A shared reciprocal is none, since only some loops compute it. | `types` |
//! | Each operation is one that the next pass, or the engine, takes. | here |
//! | Each host call has the one before it as an operand. On a tape its steps stay together. | `calls` |
//! | Guards nest. What a guard may skip reaches only the side of a choice that is then not taken. | `guards` |
//! | Only a `Final` or a cell takes a value out of a loop. A loop is hoisted whole or not at all. | `loops` |
//! | On a tape, loops nest with guards, have one exit, and end by assigning their own cells. | `loops` |

mod calls;
mod guards;
mod loops;
#[cfg(test)]
mod tests;
mod types;

use std::ops::BitOr;

use super::dag::{Dag, DagNode, DagOp};
use super::order::{Execution, LoweredTape};
use crate::math::Primitive::{Max, Min, Scale};

/// Whether this build verifies.
pub(crate) const VERIFIES: bool = cfg!(any(debug_assertions, test));

/// How much of a tape a report shows.
const LISTED_STEPS: usize = 1000;

/// The rule that is broken, and where.
pub(crate) type Verdict = Result<(), String>;

/// Kinds of operation beyond plain arithmetic, which every stage takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Legal(u16);

impl Legal {
    pub const NONE: Self = Self(0);
    pub const INPUTS: Self = Self(1);
    pub const HOST_CALLS: Self = Self(1 << 1);
    pub const WHOLE_KERNELS: Self = Self(1 << 2);
    pub const EXTREMA: Self = Self(1 << 3);
    pub const PATCHES: Self = Self(1 << 4);
    pub const SCALE: Self = Self(1 << 5);
    pub const HOISTED_RECIPROCALS: Self = Self(1 << 6);
    pub const SHARED_RECIPROCALS: Self = Self(1 << 7);
    pub const VECTORS: Self = Self(1 << 8);
    /// What only a DAG has, and what only a tape has.
    const LAZY: Self = Self(1 << 9);
    const GUARDS: Self = Self(1 << 10);

    /// What the interpreter takes as the work on parameters alone.
    pub const SETUP: Self =
        Self(Self::HOST_CALLS.0 | Self::WHOLE_KERNELS.0 | Self::EXTREMA.0 | Self::SCALE.0);
    pub const INTERPRETED: Self = Self(Self::SETUP.0 | Self::INPUTS.0);

    pub fn only_if(self, holds: bool) -> Self {
        if holds { self } else { Self::NONE }
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    fn needed_by(op: DagOp) -> Self {
        use DagOp::*;
        match op {
            Input(_) => Self::INPUTS,
            Site { .. } | Argument(_) | Host(_) | Result(_) => Self::HOST_CALLS,
            Call(_) => Self::WHOLE_KERNELS,
            Primitive(Min | Max) => Self::EXTREMA,
            Patch(_) => Self::PATCHES,
            Primitive(Scale) => Self::SCALE,
            Quotient { varies: false } => Self::HOISTED_RECIPROCALS,
            Quotient { varies: true } | Reciprocal => Self::SHARED_RECIPROCALS,
            Join { .. } | Half { .. } => Self::VECTORS,
            Lazy(_) => Self::LAZY,
            Loop { .. } | Carried(_) | Next | Repeat(_) | Final(_) | Spent => Self::LAZY,
            Guard(_) | EndGuard => Self::GUARDS,
            Cell { .. } | LoopHead | ExitUnless | Assign | EndLoop => Self::GUARDS,
            Field { .. } | Offset | Entry(_) => Self::NONE,
            Param(_) | Constant(_) | Truth(_) | Primitive(_) | Lookup(_) => Self::NONE,
        }
    }

    fn admits(self, at: usize, node: DagNode) -> Verdict {
        ensure(Self::needed_by(node.op).without(self) == Self::NONE, at, node, "may not stand here")
    }
}

impl BitOr for Legal {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

fn spell(at: usize, node: DagNode) -> String {
    let operands = node.operands().iter().map(|operand| format!(" %{}", operand.0));
    format!("%{at} = {:?}{}", node.op, String::from_iter(operands))
}

fn ensure(holds: bool, at: usize, node: DagNode, fault: &str) -> Verdict {
    if holds { Ok(()) } else { Err(format!("{} {fault}", spell(at, node))) }
}

pub(crate) fn enforce(pass: &str, check: impl FnOnce() -> Verdict) {
    if VERIFIES && let Err(fault) = check() {
        panic!("the verifier, after {pass}: {fault}");
    }
}

impl Dag {
    /// Checks what `pass` has made.
    pub(super) fn verify(&self, pass: &str, legal: Legal) {
        self.verify_staged(pass, legal, legal);
    }

    /// The same, where the work on parameters alone is bound for another engine.
    pub(super) fn verify_staged(&self, pass: &str, varying: Legal, uniform: Legal) {
        enforce(pass, || self.verdict(varying, uniform).and_then(|()| calls::check_chain(self)));
    }

    /// The same, before the host calls are put in order.
    pub(super) fn verify_unordered(&self, pass: &str) {
        enforce(pass, || self.verdict(Legal::INTERPRETED, Legal::INTERPRETED));
    }

    fn verdict(&self, varying: Legal, uniform: Legal) -> Verdict {
        types::check_order(self.nodes())?;
        let needed = || self.needed().map(|(value, node)| (value.index(), node));
        types::check(self.nodes(), needed(), &self.outputs, &self.externals)?;
        loops::check_dag(self)?;
        self.needed().try_for_each(|(value, node)| {
            let legal = if self.varies(value) { varying } else { uniform };
            (legal | Legal::LAZY).admits(value.index(), node)
        })
    }
}

impl LoweredTape {
    pub(super) fn verified(self, execution: Execution, legal: Legal) -> Self {
        enforce("ordering", || {
            self.verdict(execution, legal).map_err(|fault| format!("{fault}\n{}", self.listing()))
        });
        self
    }

    fn listing(&self) -> String {
        let line = |(at, step): (usize, &DagNode)| spell(at, *step) + "\n";
        self.steps.iter().enumerate().take(LISTED_STEPS).map(line).collect()
    }

    fn verdict(&self, execution: Execution, legal: Legal) -> Verdict {
        let steps = || self.steps.iter().copied().enumerate();
        types::check_order(&self.steps)?;
        types::check(&self.steps, steps(), &self.outputs, &self.externals)?;
        steps().try_for_each(|(at, step)| (legal | Legal::GUARDS).admits(at, step))?;
        calls::check(self)?;
        loops::check_tape(self)?;
        guards::check(self, execution)
    }
}
