//! The arrays of a call on any kind of number, as slices.

use super::boundary::{array, needed, slice};
use super::program::hx_program;
use crate::Program;
use crate::engine::Counts;
use crate::error::Result;

/// The inputs, parameters and outputs, each a start and a count. They may overlap.
pub(super) struct Rows<N, P>(pub (*const N, usize), pub (*const P, usize), pub (*mut N, usize));

impl<N: Copy, P: Copy> Rows<N, P> {
    /// Runs `work` on the arrays of one point.
    ///
    /// # Safety
    /// Each array has as many items as its count says.
    pub unsafe fn one(
        self,
        program: Option<&hx_program>,
        work: impl FnOnce(&Program, &[N], &[P], &mut [N]) -> Result<()>,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.many(program, 1, work) }
    }

    /// # Safety
    /// The inputs and outputs have `count` times as many items as their counts say.
    pub unsafe fn many(
        self,
        program: Option<&hx_program>,
        count: usize,
        work: impl FnOnce(&Program, &[N], &[P], &mut [N]) -> Result<()>,
    ) -> Result<()> {
        let (Self(inputs, params, outputs), program) = (self, &needed(program, "program")?.program);
        program.counts().check(Counts {
            inputs: inputs.1,
            params: params.1,
            outputs: outputs.1,
        })?;
        // SAFETY: the caller's promise. What is read is copied before the outputs are borrowed.
        unsafe {
            let inputs = slice(inputs.0, inputs.1 * count, "inputs")?.to_vec();
            let params = slice(params.0, params.1, "params")?.to_vec();
            let start = array(outputs.0, outputs.1 * count, "outputs")?;
            work(
                program,
                &inputs,
                &params,
                std::slice::from_raw_parts_mut(start, outputs.1 * count),
            )
        }
    }
}
