//! Columns far larger than the caches. Code of their own prefetches the inputs and writes the
//! outputs past the caches, which spares reading each line that is about to be overwritten.

use super::{Batch, Columns};
use crate::base::fpenv;
use crate::base::paths::Path;
use crate::codegen::{NativeBatch, STREAMING_ALIGNMENT};
use crate::lower::Lowered;
use crate::math::Real;
use crate::run::Params;

/// From this many bytes in each column, no cache would have kept the outputs anyway.
pub(super) const LEAST_BYTES: usize = 32 << 20;
/// A core combines writes to only a few lines at once.
const MOST_OUTPUTS: usize = 4;

impl<T: Real> Batch<T> {
    /// `None` if it has left the work to the caller.
    ///
    /// # Safety
    /// As for [`Batch::run_columns`]. The program cannot fail, and `plain` is its code.
    #[inline(never)]
    pub(super) unsafe fn run_streaming(
        &self,
        plain: &NativeBatch,
        Columns { count, inputs, outputs }: Columns<T>,
        params: Params<T>,
    ) -> Option<()> {
        let head = outputs[0].align_offset(STREAMING_ALIGNMENT);
        let suits = |output: &*mut T| {
            output.align_offset(STREAMING_ALIGNMENT) == head
                && !inputs.contains(&output.cast_const())
        };
        if head >= count || outputs.len() > MOST_OUTPUTS || !outputs.iter().all(suits) {
            return None;
        }
        let target = self.isa.target().filter(|target| target.streams)?;
        let make = |lowered: &Lowered| {
            let tape = lowered.for_batch(inputs.len(), Some(target)).body.whole();
            Ok(Box::new(tape.and_then(|tape| NativeBatch::new(&tape, target, true))))
        };
        let code = self.streaming.get_or_try_init(|| self.program.lower::<T, _>(make));
        let code = code.ok()?.as_ref()?;
        Path::StreamingStores.taken();
        let _masked = fpenv::Masked::new();
        // SAFETY: each column has `count` numbers, and from `head` on the outputs are aligned.
        self.with_uniforms(params, |uniforms| unsafe {
            plain.run(0..head, inputs, uniforms, outputs);
            code.run(head..count, inputs, uniforms, outputs);
        });
        Some(())
    }
}
