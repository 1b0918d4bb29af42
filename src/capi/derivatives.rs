//! Derivatives, dense and sparse.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::boundary::{ErrorOut, HandleOut, guard, needed, optional_text, produce};
use super::error::{hx_error, hx_status};
use super::program::{hx_program, program_of, transform};
use crate::base::error::{Result, invalid};
use crate::{Layout, Pattern, Program};

/// The places of a sparse matrix's entries, counted from 0.
pub struct hx_pattern(Pattern);

/// How a sparse matrix lists its entries: HX_CSR or HX_CSC.
pub type hx_layout = i32;
/// Compressed sparse rows: row by row.
pub const HX_CSR: hx_layout = 0;
/// Compressed sparse columns: column by column.
pub const HX_CSC: hx_layout = 1;

fn layout_of(layout: hx_layout) -> Result<Layout> {
    match layout {
        HX_CSR => Ok(Layout::Csr),
        HX_CSC => Ok(Layout::Csc),
        _ => Err(invalid("the layout is neither HX_CSR nor HX_CSC")),
    }
}

type Sparse = fn(&Program, Option<&str>, Layout) -> Result<(Program, Pattern)>;

/// # Safety
/// `names` is a string or NULL.
unsafe fn sparse(
    make: Sparse,
    program: Option<&hx_program>,
    names: *const c_char,
    layout: hx_layout,
    values: HandleOut<hx_program>,
    pattern: HandleOut<hx_pattern>,
    error: ErrorOut,
) -> hx_status {
    let (values, pattern) = (values.map(|out| out.write(None)), pattern.map(|out| out.write(None)));
    guard(error, || {
        let (values, pattern) = (needed(values, "values")?, needed(pattern, "pattern")?);
        // SAFETY: `names` is a string or NULL, and is not kept past this call.
        let names = unsafe { optional_text(names, "names") }?;
        let made = make(program_of(program)?, names, layout_of(layout)?)?;
        (*values, *pattern) = (Some(hx_program::new(made.0)), Some(Box::new(hx_pattern(made.1))));
        Ok(())
    })
}

/// A program whose outputs are d output[i] / d name[j], row by row. `names` lists inputs and
/// parameters, as in "x, y"; an array's name means all its elements, and NULL all the inputs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_jacobian(
    program: Option<&hx_program>,
    names: *const c_char,
    jacobian: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    transform(program, jacobian, error, |it| it.jacobian(unsafe { optional_text(names, "names") }?))
}

/// The outputs and then their Jacobian, sharing their work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_value_and_gradient(
    program: Option<&hx_program>,
    names: *const c_char,
    result: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    transform(program, result, error, |it| unsafe {
        it.value_and_gradient(optional_text(names, "names")?)
    })
}

/// The second derivatives: for each output a symmetric matrix, row by row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_hessian(
    program: Option<&hx_program>,
    names: *const c_char,
    hessian: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    transform(program, hessian, error, |it| it.hessian(unsafe { optional_text(names, "names") }?))
}

/// The Jacobian times a vector. That follows the inputs, as one more input for each name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_jvp(
    program: Option<&hx_program>,
    names: *const c_char,
    product: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    transform(program, product, error, |it| it.jvp(unsafe { optional_text(names, "names") }?))
}

/// A vector times the Jacobian. That follows the inputs, as one more input for each output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_vjp(
    program: Option<&hx_program>,
    names: *const c_char,
    product: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    transform(program, product, error, |it| it.vjp(unsafe { optional_text(names, "names") }?))
}

/// The pattern of the Jacobian, and a program that gives just those entries, in that order. If the
/// pattern has no entry, the program has one output, 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_sparse_jacobian(
    program: Option<&hx_program>,
    names: *const c_char,
    layout: hx_layout,
    values: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    pattern: Option<&mut MaybeUninit<Option<Box<hx_pattern>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    unsafe { sparse(Program::sparse_jacobian, program, names, layout, values, pattern, error) }
}

/// The same for the Hessian, both triangles. Those of several outputs stand one above the other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_sparse_hessian(
    program: Option<&hx_program>,
    names: *const c_char,
    layout: hx_layout,
    values: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    pattern: Option<&mut MaybeUninit<Option<Box<hx_pattern>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    unsafe { sparse(Program::sparse_hessian, program, names, layout, values, pattern, error) }
}

/// For each output, which of `names` it reads. Unlike a Jacobian's pattern, this counts conditions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_dependencies(
    program: Option<&hx_program>,
    names: *const c_char,
    layout: hx_layout,
    pattern: Option<&mut MaybeUninit<Option<Box<hx_pattern>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(pattern, error, || {
        // SAFETY: C passes a string or NULL.
        let names = unsafe { optional_text(names, "names") }?;
        Ok(Box::new(hx_pattern(program_of(program)?.dependencies(names, layout_of(layout)?)?)))
    })
}

/// The height of the matrix.
#[unsafe(no_mangle)]
pub extern "C" fn hx_pattern_row_count(pattern: Option<&hx_pattern>) -> usize {
    pattern.map_or(0, |pattern| pattern.0.rows)
}

/// The width of the matrix.
#[unsafe(no_mangle)]
pub extern "C" fn hx_pattern_column_count(pattern: Option<&hx_pattern>) -> usize {
    pattern.map_or(0, |pattern| pattern.0.columns)
}

/// How many entries there are.
#[unsafe(no_mangle)]
pub extern "C" fn hx_pattern_entry_count(pattern: Option<&hx_pattern>) -> usize {
    pattern.map_or(0, |pattern| pattern.0.indices.len())
}

/// The first entry of each row (column, for HX_CSC), and then the count of entries. The array is
/// valid while the pattern lives.
#[unsafe(no_mangle)]
pub extern "C" fn hx_pattern_starts(pattern: Option<&hx_pattern>) -> *const usize {
    pattern.map_or(std::ptr::null(), |pattern| pattern.0.starts.as_ptr())
}

/// The column (row, for HX_CSC) of each entry. The array is valid while the pattern lives.
#[unsafe(no_mangle)]
pub extern "C" fn hx_pattern_indices(pattern: Option<&hx_pattern>) -> *const usize {
    pattern.map_or(std::ptr::null(), |pattern| pattern.0.indices.as_ptr())
}

/// Frees the handle.
#[unsafe(no_mangle)]
pub extern "C" fn hx_pattern_free(pattern: Option<Box<hx_pattern>>) {
    drop(pattern);
}
