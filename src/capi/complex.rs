//! Complex numbers.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::batch::{BatchArguments, hx_batch, hx_batch_f32};
use super::boundary::{guard, needed, optional_text, produce, text};
use super::error::{hx_error, hx_status};
use super::options::{hx_options, options_of};
use super::prepared::{hx_prepared, hx_prepared_f32};
use super::program::hx_program;
use crate::Program;

/// `hx_compile` for a formula over complex numbers, which knows i, re, im, conj and arg.
///
/// The program has two numbers for each input, parameter and output: z_re, then z_im. So `hx_eval`,
/// `hx_jit` and `hx_prepared` take arrays of `double complex` as arrays of twice as many doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_compile_complex(
    source: *const c_char,
    signature: *const c_char,
    options: Option<&hx_options>,
    program: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(program, error, || {
        // SAFETY: C passes strings or NULL.
        let texts = unsafe { (text(source, "source")?, optional_text(signature, "signature")?) };
        Program::compile_complex(texts.0, texts.1, &options_of(options)).map(hx_program::new)
    })
}

/// Whether the inputs, parameters and outputs all come in pairs such as z_re, z_im, as those of
/// `hx_compile_complex` do.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_is_complex(program: Option<&hx_program>) -> bool {
    program.is_some_and(|program| program.program.compiled.is_complex())
}

/// `hx_batch_eval` for a complex program; any other is HX_ERROR_TYPE_MISMATCH. The columns and
/// `params` are arrays of `double complex`, and every count is of complex numbers.
// In float: hx_batch_f32_eval_complex
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_batch_eval_complex(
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
    let (inputs, outputs) = ((inputs.cast(), input_count), (outputs.cast(), output_count));
    let columns = BatchArguments(inputs, (params.cast(), param_count), outputs);
    // SAFETY: C passes arrays of the counts that it gives.
    guard(error, || unsafe {
        let batch = &needed(batch, "batch")?.0;
        let (inputs, params, outputs) = columns.slices(batch.complex_counts()?, point_count)?;
        batch.eval_complex_raw(point_count, inputs, params, outputs)
    })
}

/// `hx_batch_eval_complex` with the parameters that are set. The first call compiles the batch.
// In float: hx_prepared_f32_eval_complex
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_prepared_eval_complex(
    prepared: Option<&hx_prepared>,
    point_count: usize,
    inputs: *const *const f64,
    input_count: usize,
    outputs: *const *mut f64,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let (inputs, outputs) = ((inputs.cast(), input_count), (outputs.cast(), output_count));
    // SAFETY: C passes arrays of the counts that it gives.
    guard(error, || unsafe {
        let prepared = &needed(prepared, "prepared")?.0;
        prepared.check_bound()?;
        let params = prepared.params().as_chunks().0;
        let columns = BatchArguments(inputs, (params.as_ptr(), params.len()), outputs);
        let batch = prepared.batch()?;
        let (inputs, params, outputs) = columns.slices(batch.complex_counts()?, point_count)?;
        batch.eval_complex_raw(point_count, inputs, params, outputs)
    })
}

float_twins!("complex");
