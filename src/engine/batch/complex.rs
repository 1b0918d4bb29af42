//! Columns of complex numbers, parted into real and imaginary columns a tile at a time.

use std::mem::MaybeUninit;

use super::strided::split;
use super::{Batch, columns, fields, overlap};
use crate::engine::Counts;
use crate::engine::scratch::with_scratch;
use crate::error::Result;
use crate::math::Real;

const TILE: usize = 256;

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
        overlap::check(count, inputs, outputs)?;
        overlap::check_params(count, params, outputs)?;
        let (tile, width) = (TILE.min(count), self.counts.inputs + self.counts.outputs);
        self.in_call(params.as_flattened(), |call| {
            with_scratch(width * tile, |room: &mut [MaybeUninit<T>]| {
                let starts: Vec<*mut T> =
                    room.chunks_exact_mut(tile).map(|column| column.as_mut_ptr().cast()).collect();
                let (sources, targets) = split(&starts, self.counts.inputs);
                for first in (0..count).step_by(tile) {
                    let points = tile.min(count - first);
                    // SAFETY: each column has these points, and each part room for a tile.
                    unsafe {
                        for (input, parts) in inputs.iter().zip(starts.chunks(2)) {
                            fields::unzip(2, points, input.add(first).cast(), parts[0], tile);
                        }
                        self.run(points, sources, call, targets);
                        for (output, parts) in outputs.iter().zip(targets.chunks(2)) {
                            fields::zip(2, points, output.add(first).cast(), parts[0], tile);
                        }
                    }
                }
            });
        })
    }
}
