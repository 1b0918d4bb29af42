//! Arrays of any rank, with broadcasting.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use super::batch::{hx_batch, hx_batch_f32};
use super::boundary::{guard, needed, slice};
use super::error::{hx_error, hx_status};
use super::prepared::{hx_prepared, hx_prepared_f32, ready};
use crate::base::error::Result;
use crate::run::Counts;
use crate::{Array, Batch, Params, Real};

/// A view of doubles or floats along any number of axes, as NumPy and Fortran have them.
#[repr(C)]
pub struct hx_array {
    /// The number whose indices are all 0. It need not be aligned, and an input's is only read.
    data: *mut c_void,
    /// How many axes there are; 0 for one number.
    rank: usize,
    /// The length of each axis.
    shape: *const usize,
    /// For each axis, the bytes from one number to the next.
    strides: *const isize,
}

impl hx_array {
    /// # Safety
    /// It has as many lengths and strides as its rank says.
    #[inline(always)]
    pub(super) unsafe fn view<'a, T>(&self) -> Result<Array<'a, T>> {
        // SAFETY: `shape` and `strides` each have `rank` items, and `data` is not read here.
        unsafe {
            Ok(Array {
                start: self.data.cast(),
                shape: slice(self.shape, self.rank, "a shape")?,
                strides: slice(self.strides, self.rank, "an array's strides")?,
            })
        }
    }
}

/// Arrays, as a start and a count.
type ArrayList = (*const hx_array, usize);

/// # Safety
/// There are as many arrays as the counts say, each with all its numbers.
#[inline(always)]
unsafe fn eval<T: Real>(
    batch: &Batch<T>,
    inputs: ArrayList,
    params: Params<T>,
    outputs: ArrayList,
) -> Result<()> {
    // A wrong count is reported before it is used to read an array.
    batch.counts().check(Counts { inputs: inputs.1, params: params.len(), outputs: outputs.1 })?;
    // SAFETY: the arrays are as many as the counts say, and hold all their numbers.
    unsafe {
        let inputs = slice(inputs.0, inputs.1, "inputs")?;
        let outputs = slice(outputs.0, outputs.1, "outputs")?;
        batch.eval_arrays_of(
            inputs,
            params,
            outputs,
            #[inline(always)]
            |array| array.view(),
        )
    }
}

/// Evaluates over arrays. The outputs have one shape, to which each input is broadcast: the last
/// axes are matched, and one that is missing or of length 1 is repeated. An input may overlap the
/// outputs in any way, and is copied first only if it might be overwritten early. An output that
/// overlaps itself, another output or `params` is an error.
// In float: hx_batch_f32_eval_arrays, hx_batch_f32_eval_arrays_mixed
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_batch_eval_arrays(
    batch: Option<&hx_batch>,
    inputs: *const hx_array,
    input_count: usize,
    params: *const f64,
    param_count: usize,
    outputs: *const hx_array,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes whole arrays of the counts that it gives.
    guard(error, || unsafe {
        let batch = &needed(batch, "batch")?.0;
        let params = Params::of(slice(params, param_count, "params")?);
        eval(batch, (inputs, input_count), params, (outputs, output_count))
    })
}

/// `hx_batch_eval_arrays` with the parameters as set. The first call compiles the batch code, which
/// all copies of the handle share.
// In float: hx_prepared_f32_eval_arrays
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_prepared_eval_arrays(
    prepared: Option<&hx_prepared>,
    inputs: *const hx_array,
    input_count: usize,
    outputs: *const hx_array,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes whole arrays of the counts that it gives.
    guard(error, || unsafe {
        let (batch, params) = ready(prepared.map(|it| &it.0))?;
        eval(batch, (inputs, input_count), params, (outputs, output_count))
    })
}

float_twins!("arrays");
