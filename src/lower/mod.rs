//! Lowering: from a program's graph to the tape that an engine runs or encodes.
//!
//! | Step | Module | For |
//! | --- | --- | --- |
//! | Put impure host calls in order | `call_order` | all |
//! | Fold constants in double, share equal work | `as_written`, `fold`, `simplify` | all |
//! | Let loops run only where they are needed | `loops`, `needs`, `confine` | all |
//! | Turn failures and host calls into data flow | `failures`, `effects` | all |
//! | Keep work on parameters alone in double, and round the rest | `hoist`, `double_setup`, `folded` | float |
//! | Rewrite under `fast_math` | `relax` | all |
//! | Count the turns of loops | `budget` | all |
//! | Keep work that is hoisted out of loops from trapping | `speculation` | points |
//! | Put independent calls in one vector | `pack` | points, with our emitter |
//! | Make a choice among constants after the costly work on it | `choices` | batches |
//! | Inline math kernels, `min` and `max` | `expand`, `record`, `extrema` | code generators |
//! | Divide by hoisted reciprocals, exactly | `reciprocals` | native batches |
//! | Split off work on parameters alone | `hoist` | batches and prepared points |
//! | Split by the axes that work depends on | `axes` | grids |
//! | Cut at host calls | `phases` | batches |
//! | Divide by shared reciprocals, exactly | `reciprocals` | native batches |
//! | Drop dead code, order, guard lazy branches, mask loops | `scopes`, `order`, `pressure` | all |
//! | Inline the kernels' later paths | `special_lanes` | native batches that have met special lanes |
//!
//! This file runs the steps that the engines share, and `batch` and `point` run their own. `verify`
//! checks what each step has made.

mod as_written;
mod axes;
mod batch;
mod budget;
mod call_order;
mod choices;
mod comparisons;
mod confine;
mod dag;
mod double_setup;
mod effects;
mod expand;
mod externals;
mod extrema;
mod failures;
mod fold;
mod folded;
mod hoist;
mod loops;
mod masks;
mod needs;
mod order;
mod pack;
mod phases;
mod point;
mod pressure;
mod reciprocals;
mod record;
mod relax;
mod schedule;
mod scopes;
mod simplify;
#[cfg(emitter)]
mod special_lanes;
mod speculation;
mod verify;
mod views;

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::paths::Path;
use crate::base::target::Costs;
use crate::graph::Sources;
use crate::math::Precision;
use dag::Dag;
use hoist::{Hoisted, hoist};
use order::Execution;
use pressure::order;
use record::recorded_size;
use scopes::Scopes;
use verify::Legal;

pub(crate) use as_written::{AsWritten, float_holds};
pub(crate) use axes::{Axes, Part};
pub(crate) use batch::BatchTapes;
pub(crate) use call_order::CallOrder;
pub(crate) use dag::{DagNode, DagOp, Value};
pub(crate) use externals::{Externals, Field, Site, address_of_start, call_host, offset_along};
pub(crate) use failures::{Failure, GOES_ON};
pub(crate) use folded::Folded;
pub(crate) use needs::{Dataflow, Logic, MaskBuilder, Needs, Use};
pub(crate) use order::LoweredTape;
pub(crate) use phases::{ColumnCall, Phase};
pub(crate) use point::{PointMath, PointTape};
pub(crate) use reciprocals::Relief;
pub(crate) use schedule::{Item, Schedule};
pub(crate) use verify::{VERIFIES, Verdict, enforce};
pub(crate) use views::{EmittedOp, InterpretedOp};

/// A code generator takes some hundred bytes for each operation, counted with the kernels inlined.
/// Past this many, which make more code than a cache holds, the interpreters serve instead.
pub(crate) const MAX_GENERATED_OPERATIONS: usize = 1 << 20;

/// Allocating registers takes time for each loop around an operation, so with more than this many
/// the interpreters serve too.
const MAX_GENERATED_NESTING: u32 = 32;

/// No kernel becomes more operations than this.
const LARGEST_KERNEL: usize = 1024;

/// A program lowered for one precision, from which each engine takes its tape.
pub(crate) struct Lowered<'a> {
    dag: Cow<'a, Dag>,
    /// In float, the work on parameters alone, whose outputs are the parameters of `dag`.
    double_setup: Option<Box<Lowered<'a>>>,
    /// Whether it is such work for point code, and has a part that the formula does only in a branch.
    pub is_speculative: bool,
    fast_math: bool,
}

/// Work on parameters alone, for the interpreter, and the rest, which takes its outputs in place
/// of the parameters.
pub(crate) struct Staged<Code> {
    pub setup: Option<LoweredTape>,
    pub body: Code,
}

impl<'a> Lowered<'a> {
    /// `params` is the widest precision in which the parameters may come.
    pub fn new(
        folded: &'a Folded,
        sources: &Sources,
        precision: Precision,
        params: Precision,
        fast_math: bool,
    ) -> Result<Self> {
        let (mut dag, mut double_setup) = (Cow::Borrowed(&folded.dag), None);
        if precision == Precision::Float {
            if let Some(Hoisted { setup, body, uniforms }) = hoist(&folded.dag)
                && !(params == Precision::Float && double_setup::is_same_in_float(&setup))
            {
                Path::DoubleSetup.taken();
                setup.verify("hoisting into double", Legal::SETUP);
                let is_speculative = params == Precision::Float
                    && double_setup::is_speculative(&folded.dag, &uniforms);
                let setup = if setup.has_loops() { budget::enforce(&setup, None) } else { setup };
                let setup =
                    Self { dag: Cow::Owned(setup), double_setup, is_speculative, fast_math: false };
                (dag, double_setup) = (Cow::Owned(body), Some(Box::new(setup)));
            }
            dag = Cow::Owned(folded.in_float(&dag, sources)?);
            dag.verify("rounding", Legal::INTERPRETED);
        }
        if fast_math {
            Path::FastMath.taken();
            dag = Cow::Owned(relax::relax(&dag));
            dag.verify("relaxing", Legal::INTERPRETED);
        }
        if dag.has_loops() {
            Path::Loops.taken();
            dag = Cow::Owned(budget::enforce(&dag, Some(&folded.failures)));
            dag.verify("counting turns", Legal::INTERPRETED);
        }
        if !folded.failures.is_empty() {
            Path::Failures.taken();
            dag = Cow::Owned(failures::signal(dag.into_owned()));
            dag.verify("signalling", Legal::INTERPRETED);
        }
        // The externals also list what only dead nodes use, as under a derivative that is zero.
        if cfg!(test) {
            folded.dag.needed().for_each(|(_, node)| match node.op {
                DagOp::Host(_) => Path::HostCalls.taken(),
                DagOp::Lookup(_) => Path::Tables.taken(),
                DagOp::Field { .. } => Path::HostArrays.taken(),
                _ => {}
            });
        }
        Ok(Self { dag, double_setup, is_speculative: false, fast_math })
    }

    /// A float program's work in double, and the rest, which takes the rounded outputs of that in
    /// place of the parameters.
    pub fn by_precision(&self) -> Option<(&Lowered<'a>, Lowered<'_>)> {
        let rest = Lowered { dag: Cow::Borrowed(&*self.dag), double_setup: None, ..*self };
        Some((self.double_setup.as_deref()?, rest))
    }

    /// Whether it has more operations than `limit`, once its kernels are inlined.
    pub fn exceeds(&self, limit: usize) -> bool {
        if self.dag.nodes().len() <= limit / LARGEST_KERNEL {
            return false;
        }
        let mut sizes = FxHashMap::default();
        let size = |(_, node): (Value, DagNode)| match node.op {
            DagOp::Call(it) => {
                *sizes.entry(it).or_insert_with(|| recorded_size(it, self.dag.precision))
            }
            _ => 1,
        };
        self.dag.needed().map(size).sum::<usize>() > limit
    }

    /// Whether the interpreters must serve in place of the code generators.
    pub fn is_too_large(&self) -> bool {
        let is_too_large = self.exceeds(Path::TooLarge.threshold(MAX_GENERATED_OPERATIONS, 0))
            || self.dag.nesting().deepest() > MAX_GENERATED_NESTING;
        if is_too_large {
            Path::TooLarge.taken();
        }
        is_too_large
    }

    /// Whether a batch must take its points one by one, with the interpreter.
    pub fn calls_host_in_loop(&self) -> bool {
        self.dag.calls_host_in_loop()
    }

    pub fn for_interpreter(&self) -> LoweredTape {
        self.after_double_setup(&self.dag, Legal::INTERPRETED)
    }

    /// The interpreter's tape for `dag`, whose parameters come from any work in double.
    fn after_double_setup(&self, dag: &Dag, legal: Legal) -> LoweredTape {
        let double_setup = self.double_setup.as_ref().map(|it| Box::new(it.for_interpreter()));
        LoweredTape { double_setup, ..interpreted_order(dag, legal) }
    }

    /// With `prepared`, work on parameters alone is split off.
    pub fn for_interpreter_with(&self, prepared: bool) -> Staged<LoweredTape> {
        if !prepared {
            return Staged { setup: None, body: self.for_interpreter() };
        }
        let legal = Legal::INTERPRETED;
        self.stage(Cow::Borrowed(&self.dag), legal, |body| interpreted_order(body, legal))
    }

    /// Splits off the work on parameters alone. What is `legal` holds for the rest.
    fn stage<Code>(
        &self,
        dag: Cow<Dag>,
        legal: Legal,
        order_body: impl FnOnce(&Dag) -> Code,
    ) -> Staged<Code> {
        let (setup, body) = match hoist(&dag) {
            Some(Hoisted { setup, body, .. }) => {
                Path::Hoisting.taken();
                setup.verify("hoisting", Legal::SETUP);
                body.verify("hoisting", legal);
                drop(dag);
                (Some(setup), Cow::Owned(body))
            }
            None => (self.double_setup.as_ref().map(|it| handing_on(it.dag.outputs.len())), dag),
        };
        let setup = setup.map(|setup| self.after_double_setup(&setup, Legal::SETUP));
        Staged { setup, body: order_body(&body) }
    }
}

/// A program in float whose outputs are its parameters.
fn handing_on(count: usize) -> Dag {
    let mut dag = Dag::new(Precision::Float, count, Default::default());
    let params = (0..count as u32).map(|index| dag.leaf(DagOp::Param(index))).collect();
    dag.finish(params)
}

fn interpreted_order(dag: &Dag, legal: Legal) -> LoweredTape {
    shared_order(dag, Execution::Masked, Costs::DEFAULT, legal)
}

fn shared_order(dag: &Dag, execution: Execution, costs: &Costs, legal: Legal) -> LoweredTape {
    order(dag, &Scopes::shared(dag), execution, costs).verified(execution, legal)
}
