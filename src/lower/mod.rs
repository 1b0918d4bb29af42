//! Lowering: from a program's graph to the tape that an engine runs or encodes.
//!
//! | Step | Module | For |
//! | --- | --- | --- |
//! | Put impure host calls in order | `call_order` | all |
//! | Fold constants in double, share equal work | `fold`, `simplify` | all |
//! | Let loops run only where they are needed | `loops`, `confine` | all |
//! | Turn failures and host calls into data flow | `failures`, `effects` | all |
//! | Keep work on parameters alone in double, and round the rest | `hoist`, `double_setup`, `folded` | float |
//! | Rewrite under `fast_math` | `relax` | all |
//! | Count the turns of loops | `budget` | all |
//! | Keep work that is hoisted out of loops from trapping | `speculation` | points |
//! | Put independent calls in one vector | `pack` | points, with our emitter |
//! | Inline math kernels, `min` and `max` | `expand`, `record`, `extrema` | code generators |
//! | Divide by hoisted reciprocals, exactly | `reciprocals` | native batches |
//! | Split off work on parameters alone | `hoist` | batches and prepared points |
//! | Split by the axes that work depends on | `axes` | grids |
//! | Cut at host calls | `phases` | batches |
//! | Divide by shared reciprocals, exactly | `reciprocals` | native batches |
//! | Drop dead code, order, guard lazy branches, mask loops | `scopes`, `order`, `pressure` | all |
//! | Inline the kernels' later paths | `special_lanes` | native batches that have met special lanes |
//!
//! `verify` checks what each step has made.

mod axes;
mod budget;
mod call_order;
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
mod order;
mod pack;
mod phases;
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
use crate::base::target::{Costs, Target};
use crate::graph::Sources;
use crate::math::{Mode, Precision, Primitive};
use dag::Dag;
use expand::expand;
use hoist::{Hoisted, hoist};
use loops::Changes;
use order::Execution;
use pressure::order;
use record::recorded_size;
use scopes::Scopes;
use verify::Legal;

pub(crate) use axes::{Axes, Part};
pub(crate) use call_order::CallOrder;
pub(crate) use dag::{DagNode, DagOp, Value};
pub(crate) use externals::{Externals, Field, Site, address_of_start, call_host, offset_along};
pub(crate) use failures::{Failure, GOES_ON};
pub(crate) use fold::{AsWritten, float_holds};
pub(crate) use folded::Folded;
pub(crate) use order::LoweredTape;
pub(crate) use phases::{ColumnCall, Phase};
pub(crate) use reciprocals::Relief;
pub(crate) use schedule::{Item, Schedule};
pub(crate) use verify::{VERIFIES, Verdict, enforce};
pub(crate) use views::{EmittedOp, InterpretedOp};

/// From this many `min` and `max`, masking traps costs less than comparing quietly.
const EXTREMA_WORTH_MASKING: usize = 64;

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

pub(crate) enum BatchTapes {
    /// For a program that calls no host function.
    Whole(LoweredTape),
    /// For one that does.
    Phased { phases: Vec<(Phase, LoweredTape)>, column_count: usize },
    /// For one that does so in a loop.
    Pointwise(LoweredTape),
}

impl BatchTapes {
    pub fn whole(self) -> Option<LoweredTape> {
        if let Self::Whole(tape) = self { Some(tape) } else { None }
    }
}

/// The tape of a native function for one point.
pub(crate) struct PointTape {
    pub tape: LoweredTape,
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
    Packed(Target),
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
        if !dag.externals.sites.is_empty() {
            Path::HostCalls.taken();
        }
        if !dag.externals.tables.is_empty() {
            Path::Tables.taken();
        }
        if !dag.externals.arrays.is_empty() {
            Path::HostArrays.taken();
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

    /// Without a `target`, the tapes are for the interpreter over tiles.
    pub fn for_batch(&self, input_count: usize, target: Option<Target>) -> Staged<BatchTapes> {
        self.stage(self.in_lanes(target), legal_in_lanes(target), |body| {
            batch_tapes(body, input_count, target)
        })
    }

    /// The body of [`Lowered::for_batch`] in parts, for inputs that each vary along some axes.
    pub fn for_grid(
        &self,
        inputs: &[Axes],
        all: Axes,
        uniform_count: usize,
        target: Option<Target>,
    ) -> Vec<(Part, BatchTapes)> {
        Path::Axes.taken();
        let dag = self.in_lanes(target);
        let body = hoist(&dag).map_or(dag, |hoisted| Cow::Owned(hoisted.body));
        let with_tapes = |(part, dag): (Part, Dag)| {
            dag.verify("the split by axes", legal_in_lanes(target));
            let tapes = batch_tapes(&dag, part.inputs.len(), target);
            (part, tapes)
        };
        let parts = axes::split(&body, uniform_count, inputs, all, Costs::of(target));
        parts.into_iter().map(with_tapes).collect()
    }

    fn in_lanes(&self, target: Option<Target>) -> Cow<'_, Dag> {
        let mut dag = Cow::Borrowed(&*self.dag);
        if !dag.externals.arrays.is_empty() {
            dag = Cow::Owned(loops::marked(&dag, Changes::Arrays));
            dag.verify("fixing the arrays", Legal::INTERPRETED);
        }
        let Some(native) = target else { return dag };
        let mode = Mode {
            fast: self.fast_math,
            scales: native.has_scale,
            blends: native.mask_registers > 0,
            ..Mode::PLAIN
        };
        let dag = expand(&dag, mode, |varies| varies);
        dag.verify_staged("inlining", legal_in_lanes(target), Legal::SETUP);
        let dag = reciprocals::offer_hoisted_reciprocals(dag, native);
        dag.verify_staged("hoisting reciprocals", legal_in_lanes(target), Legal::SETUP);
        Cow::Owned(dag)
    }

    /// About how many additions a point is worth. `None` if the order of the points matters,
    /// because they call a host function that is not pure.
    pub fn work_per_point(&self, costs: &Costs) -> Option<usize> {
        let varying = self.dag.needed().filter(|&(value, _)| self.dag.varies(value));
        let is_pure = self.dag.externals.sites.iter().all(|site| site.function.pure);
        is_pure.then(|| varying.map(|(_, node)| node.op.work(costs)).sum())
    }

    /// With `prepared`, work on parameters alone is split off. Without, a caller in float first
    /// takes the program apart with [`Lowered::by_precision`].
    pub fn for_point(&self, prepared: bool, math: PointMath) -> Staged<PointTape> {
        assert!(prepared || self.double_setup.is_none(), "point code has one precision");
        let is_extremum =
            |node: &&DagNode| matches!(node.op, DagOp::Primitive(Primitive::Min | Primitive::Max));
        let extrema = self.dag.nodes().iter().filter(is_extremum).count();
        // The caller of speculative code masks traps. Only masked code undoes that for the host.
        let has_loops = self.dag.has_loops();
        let may_test = has_loops && !self.calls_host_in_loop();
        let tested = may_test.then(|| speculation::behind_first_tests(&self.dag)).flatten();
        let masked = self.is_speculative && self.dag.last_effect.is_some()
            || has_loops && tested.is_none()
            || extrema >= Path::MaskedPoint.threshold(EXTREMA_WORTH_MASKING, 0);
        let target = if let PointMath::Packed(target) = math { Some(target) } else { None };
        let (vectors, costs) = (Legal::VECTORS.only_if(target.is_some()), Costs::of(target));
        let unpacked = tested.as_ref().unwrap_or(&self.dag);
        let mut dag = Cow::Borrowed(unpacked);
        if let Some(target) = target {
            dag = pack::pack(unpacked, target, prepared);
            dag.verify_staged("packing", Legal::INTERPRETED | vectors, Legal::SETUP);
        }
        let mode = Mode { point: !masked, fast: self.fast_math, ..Mode::PLAIN };
        let dag = expand(&dag, mode, |varies| math != PointMath::Called && (varies || !prepared));
        let kernels = if math == PointMath::Called { Legal::WHOLE_KERNELS } else { Legal::PATCHES };
        let legal = Legal::INPUTS | Legal::HOST_CALLS | kernels | vectors;
        dag.verify_staged("inlining", legal, if prepared { Legal::SETUP } else { legal });
        let exact_scopes = |body: &Dag| {
            let scopes = (!masked).then(|| Scopes::exact(body))??;
            (!has_loops || !speculation::may_trap_idly(body, &scopes)).then_some(scopes)
        };
        let point_order = |body: &Dag| {
            let Some(scopes) = exact_scopes(body) else {
                Path::MaskedPoint.taken();
                let tape = shared_order(body, Execution::Masked, costs, legal);
                return PointTape { tape, needs_masking: true };
            };
            let tape = order(body, &scopes, Execution::Trapping, costs);
            PointTape { tape: tape.verified(Execution::Trapping, legal), needs_masking: false }
        };
        if prepared {
            self.stage(Cow::Owned(dag), legal, point_order)
        } else {
            Staged { setup: None, body: point_order(&dag) }
        }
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

/// What the body of a batch may hold until it is cut in parts.
fn legal_in_lanes(target: Option<Target>) -> Legal {
    let native = Legal::INPUTS | Legal::HOST_CALLS | Legal::PATCHES | Legal::HOISTED_RECIPROCALS;
    target.map_or(Legal::INTERPRETED, |target| native | Legal::SCALE.only_if(target.has_scale))
}

fn batch_tapes(body: &Dag, input_count: usize, target: Option<Target>) -> BatchTapes {
    let legal = legal_in_lanes(target).without(Legal::HOST_CALLS);
    let tape = |dag: &Dag| {
        dag.verify("the cut at host calls", legal);
        let shared = target.and_then(|target| reciprocals::share_reciprocals(dag, target));
        let legal = legal | Legal::SHARED_RECIPROCALS.only_if(shared.is_some());
        shared.iter().for_each(|dag| dag.verify("sharing reciprocals", legal));
        let split = dag.has_loops().then(|| loops::with_split_conditions(dag));
        split.iter().for_each(|dag| dag.verify("splitting conditions", legal));
        let dag = shared.as_ref().or(split.as_ref()).unwrap_or(dag);
        shared_order(dag, Execution::Lanes, Costs::of(target), legal)
    };
    if body.last_effect.is_none() {
        // Of the parts of a grid, only the one that gives the outputs has loops.
        let tape = tape(body);
        return BatchTapes::Whole(LoweredTape { may_stop: tape.has_loops(), ..tape });
    }
    if body.calls_host_in_loop() {
        Path::Pointwise.taken();
        return BatchTapes::Pointwise(interpreted_order(body, Legal::INTERPRETED));
    }
    Path::Phases.taken();
    let (phases, column_count) = phases::split(body, input_count);
    let phases = phases.into_iter().map(|(phase, dag)| (phase, tape(&dag)));
    BatchTapes::Phased { phases: phases.collect(), column_count }
}

fn interpreted_order(dag: &Dag, legal: Legal) -> LoweredTape {
    shared_order(dag, Execution::Masked, Costs::DEFAULT, legal)
}

fn shared_order(dag: &Dag, execution: Execution, costs: &Costs, legal: Legal) -> LoweredTape {
    order(dag, &Scopes::shared(dag), execution, costs).verified(execution, legal)
}
