//! The steps of lowering that only native code for one point takes.

use std::borrow::Cow;

use super::dag::Dag;
use super::expand::expand;
use super::order::{Execution, LoweredTape};
use super::pressure::order;
use super::scopes::Scopes;
use super::verify::Legal;
use super::{Lowered, Staged, extrema, pack, shared_order, speculation};
use crate::base::paths::Path;
use crate::base::target::{Costs, Target};
use crate::math::Mode;

/// From this many `min` and `max`, masking traps costs less than comparing quietly.
const EXTREMA_WORTH_MASKING: usize = 64;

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

impl Lowered<'_> {
    /// With `prepared`, work on parameters alone is split off. Without, a caller in float first
    /// takes the program apart with [`Lowered::by_precision`].
    pub fn for_point(&self, prepared: bool, math: PointMath) -> Staged<PointTape> {
        assert!(prepared || self.double_setup.is_none(), "point code has one precision");
        // The caller of speculative code masks traps. Only masked code undoes that for the host.
        let has_loops = self.dag.has_loops();
        let may_test = has_loops && !self.calls_host_in_loop();
        let tested = may_test.then(|| speculation::behind_first_tests(&self.dag)).flatten();
        let masked = self.is_speculative && self.dag.last_effect.is_some()
            || has_loops && tested.is_none()
            || extrema::count(&self.dag) >= Path::MaskedPoint.threshold(EXTREMA_WORTH_MASKING, 0);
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
}
