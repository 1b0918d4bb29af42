//! Points that fail: a broken `require`, a host function that says so, a loop that runs out of
//! turns, or an array that is not bound. The last two end a call on many points.
//!
//! Failing is ordinary arithmetic. A value's failure is a code, the least number of a failure on
//! the way to it. A failed point's outputs are NaNs with that code as their payload, so that raw
//! kernels need no status, and checked calls read the cause off the first output.

use super::dag::{Dag, DagNode, DagOp};
use crate::base::error::{Error, Span, Status};
use crate::graph::Sources;
use crate::math::Primitive::*;
use crate::math::{Precision, Real, is_nan, vectorised};

/// The code of a value that did not fail. All below it fit in the payload of a float NaN.
pub(super) const NO_FAILURE: u32 = 1 << 22;
/// Failures are numbered from 1 to under this. It is added to the code of those that let a call go
/// on, so that the others come first.
pub(crate) const GOES_ON: u32 = 1 << 21;

/// What a code stands for.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub status: Status,
    pub message: String,
    pub span: Span,
}

impl Failure {
    /// Its code, if it is at this index.
    pub(super) fn code(&self, index: usize) -> f64 {
        (index + 1) as f64 + if self.status == Status::Domain { GOES_ON.into() } else { 0.0 }
    }

    pub fn error(&self, sources: &Sources) -> Error {
        let error = Error::new(self.status, &self.message);
        let error = match self.status {
            Status::Limit => {
                error.with_hint("make the loop end, or raise the option max_iterations")
            }
            _ => error,
        };
        sources.locate(error, self.span)
    }

    /// Whether a first output reports a failure that ends the call.
    #[inline(always)]
    pub fn ends_call<T: Real>(output: T) -> bool {
        Self::reported_by(output).is_some() && output.bits() & u64::from(GOES_ON) == 0
    }

    /// The index of the failure that the first output of a program that can fail reports.
    #[inline(always)]
    pub fn reported_by<T: Real>(output: T) -> Option<usize> {
        if !is_nan(output) {
            return None;
        }
        (output.bits() as usize % GOES_ON as usize).checked_sub(1)
    }

    /// The position of the first of these outputs that ends the call, or else that fails.
    pub fn first_among<T: Real>(outputs: &[T]) -> Option<usize> {
        // Without an early exit, this test is vectorised. Other NaNs have no payload.
        let payload = |it: &T| if is_nan(*it) { it.bits() } else { 0 };
        let all = vectorised(
            pulp::Arch::new(),
            #[inline(always)]
            || outputs.iter().fold(0, |all, output| all | payload(output)),
        );
        if all % u64::from(GOES_ON) == 0 {
            return None;
        }
        let ending = outputs.iter().position(|&output| Self::ends_call(output));
        ending.or_else(|| outputs.iter().position(|&output| Self::reported_by(output).is_some()))
    }
}

/// Takes the code off the front of the outputs, and makes them report it.
pub(super) fn signal(mut dag: Dag) -> Dag {
    let mut outputs = std::mem::take(&mut dag.outputs);
    let code = outputs.remove(0);
    let (fine, nan) = (dag.number(NO_FAILURE.into()), dag.number(f64::NAN));
    // With one way to fail, its mask says it all, and the report is a constant.
    let (failed, code) = match dag.node(code) {
        DagNode { op: DagOp::Lazy(Select), args: [mask, yes, no, _] }
            if no == fine && dag.as_number(yes).is_some() =>
        {
            (mask, yes)
        }
        _ => (dag.apply(Less, &[code, fine]), code),
    };
    // Adding this leaves a whole number in the lowest bits.
    let is_double = dag.precision == Precision::Double;
    let shift = dag.number(1.0 / if is_double { f64::EPSILON } else { f32::EPSILON.into() });
    let shifted = dag.apply(Add, &[code, shift]);
    let report = dag.apply(Or, &[shifted, nan]);
    // Any other NaN loses its payload, which an input may have brought along.
    let first_is_nan = dag.apply(Unordered, &[outputs[0]; 2]);
    outputs[0] = dag.apply(Select, &[first_is_nan, nan, outputs[0]]);
    dag.outputs =
        outputs.into_iter().map(|output| dag.apply(Select, &[failed, report, output])).collect();
    dag
}
