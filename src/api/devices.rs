//! A program on a device's own memory, and as bytes for the host's own kernels.

use std::ffi::c_void;

use super::Program;
use crate::base::error::{Result, check_count};
use crate::math::Real;
use crate::run::{DeviceArray, Params, flat};

impl Program {
    /// Evaluates over arrays of `T` that lie on the device of [`Options::device`](crate::Options),
    /// with no copy. They are broadcast as in [`Batch::eval_arrays`](crate::Batch::eval_arrays). An
    /// output may be one of the inputs, and any other overlap with it is an error. `arrays` are those
    /// of [`Program::arrays`].
    ///
    /// `queue` is a CUDA stream or an OpenCL queue. The call waits only if a point can fail, or if
    /// `queue` is null, which stands for CUDA's default stream.
    ///
    /// # Safety
    /// The queue is live, and each array has all its numbers in the memory of its context until the
    /// work is done. A CUDA context that the host has made outlives the program.
    pub unsafe fn eval_on_device<'a, T: Real>(
        &self,
        queue: *mut c_void,
        inputs: &[DeviceArray],
        params: impl Into<Params<'a, T>>,
        arrays: &[DeviceArray],
        outputs: &[DeviceArray],
    ) -> Result<()> {
        let (program, params) = (&self.compiled, params.into());
        program.counts().check(params.between(inputs, outputs))?;
        check_count("arrays", self.arrays().len(), arrays.len())?;
        let (device, given) = (program.on_device::<T>()?, [inputs, arrays, outputs]);
        // SAFETY: the counts were checked, and the caller vouches for the rest.
        program.report(unsafe { device.in_place(program, queue.addr(), given, params) }?)
    }

    /// The program in `T`, with these parameters, as bytes that `<hotexpr/evaluator.hpp>` of the same
    /// version evaluates. They hold no pointer, so they can be copied to a GPU.
    pub fn flatten<'a, T: Real>(&self, params: impl Into<Params<'a, T>>) -> Result<Vec<u8>> {
        flat::flatten(&self.compiled, params.into())
    }
}
