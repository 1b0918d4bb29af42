//! Points that fail: a broken `require`, or a host function that says so.
//!
//! Failing is ordinary arithmetic. A value's failure is a code, the least number of a failure on
//! the way to it. A failed point's outputs are NaNs with that code as their payload, so that raw
//! kernels need no status, and checked calls read the cause off the first output.

use super::dag::{Dag, DagNode, DagOp};
use crate::base::error::Span;
use crate::math::Primitive::*;
use crate::math::{Lanes, Precision, Real, vectorised};

/// The code of a value that did not fail. All below it fit in the payload of a float NaN.
pub(super) const NO_FAILURE: u32 = 1 << 21;

/// What a code stands for. The first has code 1.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub message: String,
    pub span: Span,
}

impl Failure {
    /// The index of the failure that the first output of a program that can fail reports.
    #[inline(always)]
    pub fn reported_by<T: Real>(output: T) -> Option<usize> {
        if !output.lane().unordered(output.lane()) {
            return None;
        }
        (output.bits() as usize % NO_FAILURE as usize).checked_sub(1)
    }

    /// The position of the first of these outputs that reports a failure.
    pub fn first_among<T: Real>(outputs: &[T]) -> Option<usize> {
        // Without an early exit, this test is vectorised. Other NaNs have no payload.
        let payload = |it: &T| if it.lane().unordered(it.lane()) { it.bits() } else { 0 };
        let all = vectorised(
            pulp::Arch::new(),
            #[inline(always)]
            || outputs.iter().fold(0, |all, output| all | payload(output)),
        );
        let any_failed = all % u64::from(NO_FAILURE) != 0;
        any_failed
            .then(|| outputs.iter().position(|&output| Self::reported_by(output).is_some()))?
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
    let is_nan = dag.apply(Unordered, &[outputs[0]; 2]);
    outputs[0] = dag.apply(Select, &[is_nan, nan, outputs[0]]);
    dag.outputs =
        outputs.into_iter().map(|output| dag.apply(Select, &[failed, report, output])).collect();
    dag
}
