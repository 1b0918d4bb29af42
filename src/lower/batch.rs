//! The steps of lowering that only batches and grids take.

use std::borrow::Cow;

use super::axes::{self, Axes, Part};
use super::choices::choose_last;
use super::dag::Dag;
use super::expand::expand;
use super::hoist::hoist;
use super::loops::{self, Changes};
use super::order::{Execution, LoweredTape};
use super::phases::{self, Phase};
use super::verify::Legal;
use super::{Lowered, Staged, interpreted_order, reciprocals, shared_order};
use crate::base::paths::Path;
use crate::base::target::{Costs, Target};
use crate::math::Mode;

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

impl Lowered<'_> {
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
            dag = Cow::Owned(loops::mark_varying(&dag, Changes::Arrays));
            dag.verify("fixing the arrays", Legal::INTERPRETED);
        }
        let dag = choose_last(dag);
        dag.verify("choosing last", Legal::INTERPRETED);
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
