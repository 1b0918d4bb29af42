//! The host's own arrays, which formulas read where they lie.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::arrays::hx_array;
use super::boundary::{guard, is_float, name_at, text};
use super::error::{hx_error, hx_status};
use super::program::{hx_program, names_of, program_of, transform};
use crate::Program;

/// How many of the signature's parameters are arrays of the host, such as `q[]` or `q[][3]`. They do
/// not count as parameters in any other call.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_array_count(program: Option<&hx_program>) -> usize {
    program.map_or(0, |program| program.program.arrays().len())
}

/// The name of such an array, valid while the program lives; NULL if there is none at `index`.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_array_name(
    program: Option<&hx_program>,
    index: usize,
) -> *const c_char {
    name_at(names_of(program).map(|names| &names.arrays), index)
}

fn lengths(program: Option<&hx_program>, index: usize) -> &[Option<usize>] {
    let array = program.and_then(|program| program.program.graph().arrays.get(index));
    array.map_or(&[], |array| &array.lengths)
}

/// How many axes that array has: 1 or 2, or 0 if there is none at `index`.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_array_rank(program: Option<&hx_program>, index: usize) -> usize {
    lengths(program, index).len()
}

/// The length that the signature gives one of its axes; 0 if any length will do.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_array_length(
    program: Option<&hx_program>,
    index: usize,
    axis: usize,
) -> usize {
    lengths(program, index).get(axis).copied().flatten().unwrap_or(0)
}

/// Makes the formula read the array `name` at `array->data`, with no copy and no compiling. The
/// numbers must be aligned, and stay there for every call until the next binding; `*array` need not.
/// `number_size` is `sizeof(double)` or `sizeof(float)`, and only calls in that precision can read
/// them. A NULL `array` or a size of 0 unbinds, and so does an error.
///
/// The program shares the binding with its clones, with whatever is made from it, raw kernels too,
/// and with the program that it was made from. Bind while none of these is in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_bind_array(
    program: Option<&hx_program>,
    name: *const c_char,
    array: *const hx_array,
    number_size: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string and a whole array or NULL, and keeps the rules above.
    guard(error, || unsafe {
        let (program, name) = (program_of(program)?, text(name, "name")?);
        program.unbind_array(name)?;
        match (array.as_ref(), number_size) {
            (None, _) | (_, 0) => Ok(()),
            (Some(it), _) if is_float(number_size)? => program.bind_array::<f32>(name, it.view()?),
            (Some(it), _) => program.bind_array::<f64>(name, it.view()?),
        }
    })
}

/// Compiles the same program again, for a thread that needs bindings of its own. They start as those
/// of `program`.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_with_own_arrays(
    program: Option<&hx_program>,
    copy: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    transform(program, copy, error, Program::with_own_arrays)
}
