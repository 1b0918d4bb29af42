//! Checked evaluation, which says where and why a point failed.

use std::mem::MaybeUninit;

use super::batch::BatchArguments;
use super::boundary::guard;
use super::error::{hx_error, hx_status};
use super::program::{hx_program, program_of};
use super::rows::Rows;
use crate::Params;

/// `hx_eval`, but it fails at the first operation that divides by zero, leaves its domain or breaks
/// a requirement, and at an overflow that leaves an output not finite. The error has the place in
/// the source and the operands' values, and the outputs are NaN.
// In float: hx_eval_checked_f32
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_eval_checked(
    program: Option<&hx_program>,
    inputs: *const f64,
    input_count: usize,
    params: *const f64,
    param_count: usize,
    outputs: *mut f64,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let rows = Rows((inputs, input_count), (params, param_count), (outputs, output_count));
    // SAFETY: C passes arrays of the counts that it gives, in the same layout.
    guard(error, || unsafe {
        rows.run(program, 1, |program, x, params, y| program.eval_checked(x, params, y))
    })
}

/// `hx_eval_checked` over columns, as `hx_batch_eval` takes them and nearly as fast. It stops at the
/// first point that fails, which `hx_error_point` gives; the outputs before that one are written.
// In float: hx_eval_checked_batch_f32, hx_eval_checked_batch_f32_mixed
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_eval_checked_batch(
    program: Option<&hx_program>,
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
    // SAFETY: C passes arrays of the counts that it gives.
    guard(error, || unsafe {
        let program = program_of(program)?;
        let (inputs, params, outputs) = columns.slices(program.counts(), point_count)?;
        program.eval_checked_raw(point_count, inputs, Params::of(params), outputs)
    })
}

float_twins!("checked");
