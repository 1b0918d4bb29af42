//! New programs from old, and scattering outputs.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use super::boundary::{guard, needed, optional_text, produce, produce_from, slice, text};
use super::error::{hx_error, hx_status};
use super::program::{hx_program, program_of, transform};
use super::rows::Rows;
use crate::{Program, Scatter, Zeros};

/// Evaluates a program into chosen places of an array, and leaves the rest of it alone.
// In float: hx_scatter_f32
pub struct hx_scatter(Arc<Scatter<f64>>);

/// Replaces the inputs or parameters in `names` by the outputs of `formulas`, all at once:
/// "x, y" and "r*cos(t); r*sin(t)". `signature` gives the new inputs and parameters. If it is NULL,
/// the replaced names that the formulas do not use give way to the new names that they do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_substitute(
    program: Option<&hx_program>,
    names: *const c_char,
    formulas: *const c_char,
    signature: *const c_char,
    result: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes strings or NULL.
    transform(program, result, error, |program| unsafe {
        let (names, formulas) = (text(names, "names")?, text(formulas, "formulas")?);
        program.substitute(names, formulas, optional_text(signature, "signature")?)
    })
}

/// Fixes the parameters or inputs in `names` at `values`, so that work on them is folded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_bind(
    program: Option<&hx_program>,
    names: *const c_char,
    values: *const f64,
    value_count: usize,
    result: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL, and an array of the count that it gives.
    transform(program, result, error, |program| unsafe {
        program.bind(text(names, "names")?, slice(values, value_count, "values")?)
    })
}

/// Keeps the outputs in `names`, in that order, and only the work that they need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_select(
    program: Option<&hx_program>,
    names: *const c_char,
    result: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    transform(program, result, error, |program| program.select(unsafe { text(names, "names") }?))
}

/// `hx_program_select` by position. An output may be repeated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_select_indices(
    program: Option<&hx_program>,
    indices: *const usize,
    index_count: usize,
    result: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes an array of the count that it gives.
    transform(program, result, error, |program| unsafe {
        program.select_indices(slice(indices, index_count, "indices")?)
    })
}

/// A program with `length` outputs, of which number `indices[i]` is output `i`, and the rest are 0.
/// To leave the rest of an array alone, see `hx_scatter_new`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_scatter(
    program: Option<&hx_program>,
    indices: *const usize,
    index_count: usize,
    length: usize,
    result: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes an array of the count that it gives.
    transform(program, result, error, |program| unsafe {
        program.scatter(slice(indices, index_count, "indices")?, length)
    })
}

/// One program with the outputs of all, in order, that does their common work once. Inputs and
/// parameters are matched by name, and come in the order of their first mention.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_merge(
    programs: *const *const hx_program,
    program_count: usize,
    result: *mut MaybeUninit<Option<Box<hx_program>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let merge = |handles: Vec<&hx_program>| {
        let programs: Vec<_> = handles.iter().map(|handle| &handle.program).collect();
        Program::merge(&programs).map(hx_program::new)
    };
    let names = ["programs", "a program"];
    // SAFETY: C passes an array of the count that it gives.
    unsafe { produce_from((programs, program_count), names, result, error, merge) }
}

/// Output `i` will go to `indices[i]` of an array of `length` numbers. With `skip_zeros`, an output
/// that is zero whatever the inputs is not written. `hx_program_scatter` gives a program instead,
/// for any engine, which writes the whole array.
// In float: hx_scatter_f32_new
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_scatter_new(
    program: Option<&hx_program>,
    indices: *const usize,
    index_count: usize,
    length: usize,
    skip_zeros: bool,
    scatter: Option<&mut MaybeUninit<Option<Box<hx_scatter>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(scatter, error, || {
        // SAFETY: C passes an array of the count that it gives.
        let indices = unsafe { slice(indices, index_count, "indices") }?;
        let zeros = if skip_zeros { Zeros::Skip } else { Zeros::Fill };
        let made = Scatter::new(program_of(program)?, indices, length, zeros)?;
        Ok(Box::new(hx_scatter(Arc::new(made))))
    })
}

/// Evaluates one point, with native code where there is any.
// In float: hx_scatter_f32_call
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_scatter_call(
    scatter: Option<&hx_scatter>,
    inputs: *const f64,
    input_count: usize,
    params: *const f64,
    param_count: usize,
    array: *mut f64,
    length: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let point = Rows((inputs, input_count), (params, param_count), (array, length));
    // SAFETY: C passes arrays of the counts that it gives.
    guard(error, || unsafe {
        let (counts, inputs, params, array) = point.starts()?;
        needed(scatter, "scatter")?.0.call_raw(counts, inputs, params, array)
    })
}

/// Another handle to the same code.
// In float: hx_scatter_f32_clone
#[unsafe(no_mangle)]
pub extern "C" fn hx_scatter_clone(
    scatter: Option<&hx_scatter>,
    copy: Option<&mut MaybeUninit<Option<Box<hx_scatter>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(copy, error, || Ok(Box::new(hx_scatter(needed(scatter, "scatter")?.0.clone()))))
}

/// Frees the handle.
// In float: hx_scatter_f32_free
#[unsafe(no_mangle)]
pub extern "C" fn hx_scatter_free(scatter: Option<Box<hx_scatter>>) {
    drop(scatter);
}

float_twins!("transform");
