//! The arrays of a call on whole points, in any kind of number.

use super::boundary::{array, slice};
use super::program::{hx_program, program_of};
use crate::Program;
use crate::base::error::{Result, invalid};
use crate::run::Counts;

/// The inputs, parameters and outputs, each a start and a count. They may overlap.
pub(super) struct Rows<N, P>(pub (*const N, usize), pub (*const P, usize), pub (*mut N, usize));

impl<N: Copy + Default + PartialEq, P: Copy> Rows<N, P> {
    /// The counts and the starts, none of which is NULL.
    #[inline(always)]
    pub fn starts(self) -> Result<(Counts, *const N, *const P, *mut N)> {
        let Self(inputs, params, outputs) = self;
        let counts = Counts { inputs: inputs.1, params: params.1, outputs: outputs.1 };
        let (inputs, params) =
            (array(inputs.0, inputs.1, "inputs")?, array(params.0, params.1, "params")?);
        Ok((counts, inputs, params, array(outputs.0, outputs.1, "outputs")?))
    }

    /// Runs `work` on the arrays of `count` points.
    ///
    /// # Safety
    /// The inputs and outputs have `count` times as many items as their counts say.
    pub unsafe fn run(
        self,
        program: Option<&hx_program>,
        count: usize,
        work: impl FnOnce(&Program, &[N], &[P], &mut [N]) -> Result<()>,
    ) -> Result<()> {
        let (Self(inputs, params, outputs), program) = (self, program_of(program)?);
        let given = Counts { inputs: inputs.1, params: params.1, outputs: outputs.1 };
        program.counts().check(given)?;
        let [input_count, output_count] = [inputs.1, outputs.1].map(|it| it.saturating_mul(count));
        if input_count.max(output_count) > isize::MAX as usize / size_of::<N>() {
            return Err(invalid(format_args!("{count} points are more than any array holds")));
        }
        // SAFETY: the arrays hold `count` points. C's outputs may be uninitialised, or lie over
        // what is read, so they are written only afterwards.
        unsafe {
            let inputs = slice(inputs.0, input_count, "inputs")?;
            let params = slice(params.0, params.1, "params")?;
            let start = array(outputs.0, output_count, "outputs")?;
            let mut results = vec![N::default(); output_count];
            let outcome = work(program, inputs, params, &mut results);
            // A point that fails has NaN for its outputs, but a refused call leaves them alone.
            // Their statuses may be the same, so only the results tell them apart.
            if outcome.is_ok() || results.iter().any(|result| *result != N::default()) {
                start.copy_from_nonoverlapping(results.as_ptr(), output_count);
            }
            outcome
        }
    }
}
