//! SIMD code for columns, with the parameters passed at each call.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::boundary::{array, guard, needed, produce, slice};
use super::error::{hx_error, hx_status};
use super::program::{hx_program, program_of};
use crate::base::error::Result;
use crate::run::Counts;
use crate::{Batch, Strided};

/// SIMD code that evaluates a program over columns.
// In float: hx_batch_f32
pub struct hx_batch(pub(super) Batch<f64>);

/// The arrays of a batch call, each a start and a count.
pub(super) struct BatchArguments<T, P = T>(
    pub (*const *const T, usize),
    pub (*const P, usize),
    pub (*const *mut T, usize),
);

/// The input columns, the parameters and the output columns.
type Slices<'a, T, P> = (&'a [*const T], &'a [P], &'a [*mut T]);

impl<T, P> BatchArguments<T, P> {
    /// # Safety
    /// Each array has as many items as its count says.
    #[inline(always)]
    pub unsafe fn slices<'a>(
        self,
        expected: Counts,
        point_count: usize,
    ) -> Result<Slices<'a, T, P>> {
        let Self(inputs, params, outputs) = self;
        // A wrong count is reported before it is used to read an array.
        expected.check(Counts { inputs: inputs.1, params: params.1, outputs: outputs.1 })?;
        // SAFETY: each array is as long as its count, and no column is read yet.
        unsafe {
            let inputs = slice(inputs.0, inputs.1, "inputs")?;
            let outputs = slice(outputs.0, outputs.1, "outputs")?;
            let params = slice(params.0, params.1, "params")?;
            let check = |column, what| array(column, point_count, what).map(drop);
            inputs.iter().try_for_each(|&column| check(column, "an input column"))?;
            outputs.iter().try_for_each(|&column| check(column, "an output column"))?;
            Ok((inputs, params, outputs))
        }
    }
}

/// Compiles a program for the best instruction set that the CPU and the options allow. Where the
/// host refuses executable memory, the batch runs portably.
// In float: hx_batch_f32_new
#[unsafe(no_mangle)]
pub extern "C" fn hx_batch_new(
    program: Option<&hx_program>,
    batch: Option<&mut MaybeUninit<Option<Box<hx_batch>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(batch, error, || Ok(Box::new(hx_batch(Batch::new(program_of(program)?)?))))
}

/// Evaluates `point_count` points. Each input and output is a column of that many numbers. An
/// output may be one of the inputs. Any other overlap, also with `params`, is an error;
/// `hx_batch_eval_arrays` allows more.
// In float: hx_batch_f32_eval
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_batch_eval(
    batch: Option<&hx_batch>,
    point_count: usize,
    inputs: *const *const f64,
    input_count: usize,
    params: *const f64,
    param_count: usize,
    outputs: *const *mut f64,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let columns =
        BatchArguments((inputs, input_count), (params, param_count), (outputs, output_count));
    // SAFETY: C passes arrays of the counts that it gives, and the batch checks for overlap.
    guard(error, || unsafe {
        let batch = &needed(batch, "batch")?.0;
        let (inputs, params, outputs) = columns.slices(batch.counts(), point_count)?;
        batch.eval_raw(point_count, inputs, params, outputs)
    })
}

/// `hx_batch_eval` with a stride for each column: the bytes from one of its numbers to the next. A
/// stride may be negative, and an input's may be 0. An output's number may be an input's at the
/// same point. Any other overlap, also with `params`, is an error.
// In float: hx_batch_f32_eval_strided
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_batch_eval_strided(
    batch: Option<&hx_batch>,
    point_count: usize,
    inputs: *const *const f64,
    input_strides: *const isize,
    input_count: usize,
    params: *const f64,
    param_count: usize,
    outputs: *const *mut f64,
    output_strides: *const isize,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let columns =
        BatchArguments((inputs, input_count), (params, param_count), (outputs, output_count));
    // SAFETY: C passes arrays of the counts that it gives, and the batch checks for overlap.
    guard(error, || unsafe {
        let batch = &needed(batch, "batch")?.0;
        let (inputs, params, outputs) = columns.slices(batch.counts(), point_count)?;
        let strides = slice(input_strides, input_count, "input_strides")?;
        let inputs = Strided { starts: inputs, strides };
        let strides = slice(output_strides, output_count, "output_strides")?;
        batch.eval_strided(point_count, inputs, params, Strided { starts: outputs, strides })
    })
}

/// "avx512", "avx2", "neon" or "portable"; or on a device, "cuda" or "opencl".
// In float: hx_batch_f32_engine
#[unsafe(no_mangle)]
pub extern "C" fn hx_batch_engine(batch: Option<&hx_batch>) -> *const c_char {
    batch.map_or(c"", |batch| batch.0.engine_name()).as_ptr()
}

/// Frees the handle and its code.
// In float: hx_batch_f32_free
#[unsafe(no_mangle)]
pub extern "C" fn hx_batch_free(batch: Option<Box<hx_batch>>) {
    drop(batch);
}

float_twins!("batch");
