//! Devices: batches on a GPU's own memory, and programs inside the host's own kernels.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use super::boundary::{array, guard, is_float, needed, slice};
use super::error::{hx_error, hx_status};
use super::program::{hx_program, program_of};
use crate::base::error::{Result, check_count};
use crate::run::Counts;
use crate::{DeviceArray, Params};

/// A view of doubles or floats in a device's memory, along any number of axes.
#[repr(C)]
pub struct hx_device_array {
    /// A CUDA pointer, or an OpenCL `cl_mem`.
    memory: *mut c_void,
    /// The bytes from there to the number whose indices are all 0. It must be aligned.
    offset: usize,
    /// How many axes there are; 0 for one number.
    rank: usize,
    /// The length of each axis.
    shape: *const usize,
    /// For each axis, the bytes from one number to the next.
    strides: *const isize,
}

/// # Safety
/// There are `count` arrays, each with as many lengths and strides as its rank says.
unsafe fn views<'a>(
    arrays: *const hx_device_array,
    count: usize,
    what: &'static str,
) -> Result<Vec<DeviceArray<'a>>> {
    // SAFETY: the same promise.
    unsafe {
        let view = |&hx_device_array { memory, offset, rank, shape, strides }| {
            let (shape, strides) =
                (slice(shape, rank, "a shape")?, slice(strides, rank, "an array's strides")?);
            Ok(DeviceArray { memory, offset, shape, strides })
        };
        slice(arrays, count, what)?.iter().map(view).collect()
    }
}

/// Evaluates a program that has the option `device` over arrays that lie there, with no copy. They
/// are broadcast as in `hx_batch_eval_arrays`. An output may be one of the inputs, and any other
/// overlap with it is an error. `arrays` are the signature's, such as `q[]`, in its order, and
/// `params` lie in the host's memory. `number_size` is `sizeof(double)` or `sizeof(float)`.
///
/// `queue` is a `cudaStream_t` or a `cl_command_queue`. The call queues the work and returns. It
/// waits if a point can fail, or if `queue` is NULL, which stands for CUDA's default stream. The
/// first call in each context compiles. Free the program before you destroy a CUDA context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_eval_on_device(
    program: Option<&hx_program>,
    queue: *mut c_void,
    number_size: usize,
    inputs: *const hx_device_array,
    input_count: usize,
    params: *const f64,
    param_count: usize,
    arrays: *const hx_device_array,
    array_count: usize,
    outputs: *const hx_device_array,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a live queue, and whole arrays of the counts that it gives.
    guard(error, || unsafe {
        let program = program_of(program)?;
        // A wrong count is reported before it is used to read an array.
        let counts = Counts { inputs: input_count, params: param_count, outputs: output_count };
        program.counts().check(counts)?;
        check_count("arrays", program.arrays().len(), array_count)?;
        let (inputs, outputs) =
            (views(inputs, input_count, "inputs")?, views(outputs, output_count, "outputs")?);
        let (arrays, params) =
            (views(arrays, array_count, "arrays")?, slice(params, param_count, "params")?);
        match is_float(number_size)? {
            true => {
                program.eval_on_device(queue, &inputs, Params::<f32>::of(params), &arrays, &outputs)
            }
            false => program.eval_on_device(queue, &inputs, params, &arrays, &outputs),
        }
    })
}

/// Gives the program with these parameters as bytes that hold no pointer, for the evaluator of
/// <hotexpr/evaluator.hpp>. It sets `*size` to their count, and writes them if `capacity` is enough.
/// `number_size` is `sizeof(double)` or `sizeof(float)`. The bytes suit only this version's header,
/// so store the formula, and not them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_flatten(
    program: Option<&hx_program>,
    number_size: usize,
    params: *const f64,
    param_count: usize,
    bytes: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes as many parameters as it says, and room for `capacity` bytes.
    guard(error, || unsafe {
        let (program, size) = (program_of(program)?, needed(size, "size")?);
        check_count("parameters", program.counts().params, param_count)?;
        let (params, room) =
            (slice(params, param_count, "params")?, array(bytes.cast::<u8>(), capacity, "bytes")?);
        let flat = match is_float(number_size)? {
            true => program.flatten(Params::<f32>::of(params)),
            false => program.flatten(params),
        }?;
        if *size.write(flat.len()) <= capacity {
            room.copy_from_nonoverlapping(flat.as_ptr(), flat.len());
        }
        Ok(())
    })
}
