//! Double-double, dual and hyper-dual numbers.

use std::mem::MaybeUninit;

use super::boundary::guard;
use super::error::{hx_error, hx_status};
use super::program::{hx_program, transform};
use super::rows::Rows;
use crate::Program;

/// The number `hi + lo`, of about 31 digits.
#[repr(C)]
pub struct hx_double_double {
    /// In a result, the nearest double.
    pub hi: f64,
    /// What `hi` leaves over.
    pub lo: f64,
}

/// A value with its derivative along a direction.
#[repr(C)]
pub struct hx_dual {
    /// The value.
    pub value: f64,
    /// The derivative.
    pub d1: f64,
}

/// A value with its derivatives along two directions.
#[repr(C)]
pub struct hx_hyper_dual {
    /// The value.
    pub value: f64,
    /// Along the first direction.
    pub d1: f64,
    /// Along the second direction.
    pub d2: f64,
    /// The second derivative, along both.
    pub d12: f64,
}

/// Evaluates one point to about 31 digits. Literals, pi and e keep that many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_eval_double_double(
    program: Option<&hx_program>,
    inputs: *const hx_double_double,
    input_count: usize,
    params: *const hx_double_double,
    param_count: usize,
    outputs: *mut hx_double_double,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let (inputs, outputs) = ((inputs.cast(), input_count), (outputs.cast(), output_count));
    let rows = Rows(inputs, (params.cast(), param_count), outputs);
    // SAFETY: C passes arrays of the counts that it gives, in the same layout.
    guard(error, || unsafe { rows.run(program, 1, Program::eval_double_double) })
}

/// Evaluates one point with its derivative along a direction. Parameters are constant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_eval_dual(
    program: Option<&hx_program>,
    inputs: *const hx_dual,
    input_count: usize,
    params: *const f64,
    param_count: usize,
    outputs: *mut hx_dual,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let rows =
        Rows((inputs.cast(), input_count), (params, param_count), (outputs.cast(), output_count));
    // SAFETY: C passes arrays of the counts that it gives, in the same layout.
    guard(error, || unsafe { rows.run(program, 1, Program::eval_dual) })
}

/// Evaluates one point with its first and second derivatives along two directions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_eval_hyper_dual(
    program: Option<&hx_program>,
    inputs: *const hx_hyper_dual,
    input_count: usize,
    params: *const f64,
    param_count: usize,
    outputs: *mut hx_hyper_dual,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let rows =
        Rows((inputs.cast(), input_count), (params, param_count), (outputs.cast(), output_count));
    // SAFETY: C passes arrays of the counts that it gives, in the same layout.
    guard(error, || unsafe { rows.run(program, 1, Program::eval_hyper_dual) })
}

/// The program that `hx_eval_dual` runs, for any engine. It has two numbers for each input and
/// output, in the order of `hx_dual`.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_dual(
    program: Option<&hx_program>,
    result: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    transform(program, result, error, Program::dual)
}

/// The same with four numbers for each, in the order of `hx_hyper_dual`.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_hyper_dual(
    program: Option<&hx_program>,
    result: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    transform(program, result, error, Program::hyper_dual)
}
