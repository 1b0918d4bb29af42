//! Columns of complex numbers, as strided columns of their real and imaginary parts.

use super::{Batch, Strided, columns, overlap, strided};
use crate::engine::Counts;
use crate::error::Result;
use crate::math::Real;

impl<T: Real> Batch<T> {
    /// [`Batch::eval`] for a program from [`Program::compile_complex`](crate::Program::compile_complex).
    /// Each number is its real and its imaginary part.
    pub fn eval_complex(
        &self,
        inputs: &[&[[T; 2]]],
        params: &[[T; 2]],
        outputs: &mut [&mut [[T; 2]]],
    ) -> Result<()> {
        let (count, inputs, outputs) = columns(inputs, outputs)?;
        // SAFETY: each column has `count` numbers.
        unsafe { self.eval_complex_raw(count, &inputs, params, &outputs) }
    }

    /// # Safety
    /// As for [`Batch::eval_raw`].
    pub(crate) unsafe fn eval_complex_raw(
        &self,
        count: usize,
        inputs: &[*const [T; 2]],
        params: &[[T; 2]],
        outputs: &[*mut [T; 2]],
    ) -> Result<()> {
        self.counts.of_pairs()?.check(Counts::of(inputs, params, outputs))?;
        if count == 0 {
            return Ok(());
        }
        overlap::check(count, inputs, params, outputs)?;
        let parts = |column: *mut [T; 2]| [0, 1].map(|part| column.cast::<T>().wrapping_add(part));
        let columns = inputs.iter().map(|input| input.cast_mut()).chain(outputs.iter().copied());
        let starts: Vec<*mut T> = columns.flat_map(parts).collect();
        let strides = vec![size_of::<[T; 2]>() as isize; starts.len()];
        let (sources, targets) = strided::split(&starts, self.counts.inputs);
        let sources = Strided { starts: sources, strides: &strides[..sources.len()] };
        let targets = Strided { starts: targets, strides: &strides[..targets.len()] };
        // SAFETY: each column has `count` numbers of each part, and the counts were checked.
        unsafe { self.run_strided(count, sources, params.as_flattened(), targets) }
    }
}
