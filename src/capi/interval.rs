//! Intervals.

use std::mem::MaybeUninit;

use super::boundary::guard;
use super::error::{hx_error, hx_status};
use super::program::hx_program;
use super::rows::Rows;
use crate::Params;

/// The numbers from `lo` to `hi`, both included. Two NaNs stand for a value that is always NaN.
// In float: hx_interval_f32
#[repr(C)]
pub struct hx_interval {
    /// The lower bound.
    pub lo: f64,
    /// The upper bound.
    pub hi: f64,
}

/// Gives intervals that hold every number that the outputs take while the inputs stay in theirs, in
/// real arithmetic and as the engines compute. An output that is certainly NaN in the whole box has
/// NaN bounds; `hx_eval_intervals` takes many boxes, and also tells of an output that may be NaN in
/// a part of one.
// In float: hx_eval_interval_f32
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_eval_interval(
    program: Option<&hx_program>,
    inputs: *const hx_interval,
    input_count: usize,
    params: *const f64,
    param_count: usize,
    outputs: *mut hx_interval,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let rows =
        Rows((inputs.cast(), input_count), (params, param_count), (outputs.cast(), output_count));
    // SAFETY: C passes arrays of the counts that it gives, in the same layout.
    guard(error, || unsafe {
        rows.run(program, 1, |program, x, params, y| program.eval_intervals(1, x, params, y, None))
    })
}

/// `hx_eval_interval` for `box_count` boxes, with SIMD. The inputs and outputs lie one box after
/// another, and the counts are those of one box. `maybe_nan` is NULL, or gets for each of the outputs
/// whether it may be NaN somewhere in its box, as it is where a `require` is broken.
// In float: hx_eval_intervals_f32, hx_eval_intervals_f32_mixed
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_eval_intervals(
    program: Option<&hx_program>,
    box_count: usize,
    inputs: *const hx_interval,
    input_count: usize,
    params: *const f64,
    param_count: usize,
    outputs: *mut hx_interval,
    output_count: usize,
    maybe_nan: *mut bool,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let rows =
        Rows((inputs.cast(), input_count), (params, param_count), (outputs.cast(), output_count));
    // SAFETY: C passes arrays of the counts that it gives, in the same layout.
    // Its flags need not hold valid values, so they are only written.
    guard(error, || unsafe {
        rows.run(program, box_count, |program, x, params, y| {
            let mut flags = (!maybe_nan.is_null()).then(|| vec![false; y.len()]);
            let params = Params::<f64>::of(params);
            program.eval_intervals(box_count, x, params, y, flags.as_deref_mut())?;
            flags.inspect(|flags| maybe_nan.copy_from(flags.as_ptr(), flags.len()));
            Ok(())
        })
    })
}

float_twins!("interval");
