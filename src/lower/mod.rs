//! Lowering: from a program's graph to the tape that an engine runs or encodes.
//!
//! | Step | Module | For |
//! | --- | --- | --- |
//! | Fold constants in double, share equal work | `fold`, `simplify` | all |
//! | Turn failures and host calls into data flow | `failures`, `effects` | all |
//! | Round to the precision | `folded` | all |
//! | Rewrite under `fast_math` | `relax` | all |
//! | Put independent calls in one vector | `pack` | points on x86-64 |
//! | Inline math kernels, `min` and `max` | `expand`, `record`, `extrema` | code generators |
//! | Divide by hoisted reciprocals, exactly | `reciprocals` | native batches |
//! | Split off work on parameters alone | `hoist` | batches and prepared points |
//! | Split by the axes that work depends on | `axes` | grids |
//! | Cut at host calls | `phases` | batches |
//! | Drop dead code, order, guard lazy branches | `scopes`, `order`, `pressure` | all |

mod axes;
mod comparisons;
mod dag;
mod effects;
mod expand;
mod externals;
mod extrema;
mod failures;
mod fold;
mod folded;
mod hoist;
mod order;
mod pack;
mod phases;
mod power;
mod pressure;
mod reciprocals;
mod record;
mod relax;
mod schedule;
mod scopes;
mod simplify;
mod written;

use std::borrow::Cow;

use crate::error::Result;
use crate::math::{Mode, Precision, Primitive};
use crate::options::Isa;
use crate::program::Sources;
use dag::Dag;
use expand::expand;
use hoist::{Hoisted, hoist};
use order::Target;
use pressure::order;
use scopes::Scopes;

pub(crate) use axes::{Axes, Part};
pub(crate) use dag::{Node, Op, Value};
pub(crate) use externals::{Externals, Site};
pub(crate) use failures::Failure;
pub(crate) use fold::float_holds;
pub(crate) use folded::Folded;
pub(crate) use order::Tape;
pub(crate) use phases::{ColumnCall, Phase};
pub(crate) use power::{Power, multiply_out};
#[cfg(all(feature = "jit", target_arch = "x86_64"))]
pub(crate) use reciprocals::quotient_share;
pub(crate) use schedule::{Item, Schedule};
pub(crate) use written::AsWritten;

/// From this many `min` and `max`, masking traps costs less than comparing quietly.
const EXTREMA_WORTH_MASKING: usize = 64;

/// Inlining a kernel takes about 10 KiB while compiling. Past this many, which make more code than
/// a cache holds, the interpreters serve instead.
pub(crate) const MAX_INLINED_CALLS: usize = 1 << 16;

/// A program lowered for one precision, from which each engine takes its tape.
pub(crate) struct Lowered<'a> {
    dag: Cow<'a, Dag>,
    fast_math: bool,
}

/// Work on parameters alone, for the interpreter, and the rest, which takes its outputs in place
/// of the parameters.
pub(crate) struct Staged<Body> {
    pub setup: Option<Tape>,
    pub body: Body,
}

pub(crate) enum BatchTapes {
    Whole(Tape),
    /// For a program that calls the host.
    Phased {
        phases: Vec<Phase<Tape>>,
        column_count: usize,
    },
}

/// The tape of a native function for one point.
pub(crate) struct PointTape {
    pub tape: Tape,
    /// Whether it may raise exceptions that the formula does not, so that traps must be masked.
    pub needs_masking: bool,
}

/// How point code computes a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PointMath {
    /// By a call, on a CPU that would need a call for each fused multiply-add.
    Called,
    Inlined,
    /// Inlined, with independent calls side by side in a vector.
    Packed,
}

impl<'a> Lowered<'a> {
    pub fn new(
        folded: &'a Folded,
        sources: &Sources,
        precision: Precision,
        fast_math: bool,
    ) -> Result<Self> {
        Ok(Self { dag: folded.specialise(sources, precision, fast_math)?, fast_math })
    }

    /// How many calls of math kernels there are, at most.
    pub fn call_count(&self) -> usize {
        self.dag.nodes().iter().filter(|node| matches!(node.op, Op::Call(_))).count()
    }

    pub fn for_interpreter(&self) -> Tape {
        shared_order(&self.dag, Target::Masked)
    }

    /// With `prepared`, work on parameters alone is split off.
    pub fn for_interpreter_with(&self, prepared: bool) -> Staged<Tape> {
        if !prepared {
            return Staged { setup: None, body: self.for_interpreter() };
        }
        stage(self.dag.as_ref().clone(), |body| shared_order(body, Target::Masked))
    }

    pub fn for_batch(&self, input_count: usize, isa: Isa) -> Staged<BatchTapes> {
        stage(self.in_lanes(isa), |body| batch_tapes(body, input_count))
    }

    /// The body of [`Lowered::for_batch`] in parts, for inputs that each vary along some axes.
    pub fn for_grid(
        &self,
        inputs: &[Axes],
        all: Axes,
        uniform_count: usize,
        isa: Isa,
    ) -> Vec<Part<BatchTapes>> {
        let parts = axes::split(&hoist(self.in_lanes(isa)).body, uniform_count, inputs, all);
        let tapes = |part: &Part<Dag>| part.with_code(batch_tapes(&part.code, part.inputs.len()));
        parts.iter().map(tapes).collect()
    }

    fn in_lanes(&self, isa: Isa) -> Dag {
        let mode = Mode { point: false, fast: self.fast_math, scales: isa == Isa::Avx512 };
        if isa != Isa::Portable {
            reciprocals::relieve_divider(expand(&self.dag, mode, |varies| varies))
        } else {
            self.dag.as_ref().clone()
        }
    }

    /// About how many additions a point is worth. `None` if the order of the points matters,
    /// because they call a host function that is not pure.
    pub fn work_per_point(&self) -> Option<usize> {
        let varying = self.dag.needed().filter(|&(value, _)| self.dag.varies(value));
        let is_pure = self.dag.externals.sites.iter().all(|site| site.function.pure);
        is_pure.then(|| varying.map(|(_, node)| node.op.work()).sum())
    }

    /// With `prepared`, work on parameters alone is split off.
    pub fn for_point(&self, prepared: bool, math: PointMath) -> Staged<PointTape> {
        let is_extremum =
            |node: &&Node| matches!(node.op, Op::Primitive(Primitive::Min | Primitive::Max));
        let masked = self.dag.nodes().iter().filter(is_extremum).count() >= EXTREMA_WORTH_MASKING;
        let dag = if math == PointMath::Packed {
            pack::pack(&self.dag, prepared)
        } else {
            Cow::Borrowed(&*self.dag)
        };
        let mode = Mode { point: !masked, fast: self.fast_math, scales: false };
        let dag = expand(&dag, mode, |varies| math != PointMath::Called && (varies || !prepared));
        let point_order = |body: &Dag| match (!masked).then(|| Scopes::exact(body)).flatten() {
            Some(scopes) => {
                PointTape { tape: order(body, &scopes, Target::Trapping), needs_masking: false }
            }
            None => PointTape { tape: shared_order(body, Target::Masked), needs_masking: true },
        };
        if prepared {
            stage(dag, point_order)
        } else {
            Staged { setup: None, body: point_order(&dag) }
        }
    }
}

fn batch_tapes(body: &Dag, input_count: usize) -> BatchTapes {
    if body.effects.is_empty() {
        return BatchTapes::Whole(shared_order(body, Target::Lanes));
    }
    let (phases, column_count) = phases::split(body, input_count);
    let phases = phases.into_iter().map(|phase| phase.map(|dag| shared_order(&dag, Target::Lanes)));
    BatchTapes::Phased { phases: phases.collect(), column_count }
}

fn shared_order(dag: &Dag, target: Target) -> Tape {
    order(dag, &Scopes::shared(dag), target)
}

fn stage<Body>(dag: Dag, order_body: impl FnOnce(&Dag) -> Body) -> Staged<Body> {
    let Hoisted { setup, body } = hoist(dag);
    Staged {
        setup: setup.map(|setup| shared_order(&setup, Target::Masked)),
        body: order_body(&body),
    }
}
