//! Compiling a formula, and interpreting it at a few points.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use once_cell::race::OnceBox;

use super::boundary::{
    ErrorOut, HandleOut, answer, array, c_string, guard, name_at, needed, optional_text, produce,
    text,
};
use super::error::{hx_error, hx_status};
use super::options::{hx_options, options_of};
use super::rows::Rows;
use crate::Program;
use crate::base::error::{Result, invalid};

/// A checked formula, with an interpreter for it.
pub struct hx_program {
    pub(super) program: Program,
    names: OnceBox<Names>,
}

/// A program's names as C strings, made at first use.
pub(super) struct Names {
    inputs: Vec<CString>,
    params: Vec<CString>,
    outputs: Vec<CString>,
    pub arrays: Vec<CString>,
}

impl hx_program {
    pub(super) fn new(program: Program) -> Box<Self> {
        Box::new(Self { program, names: OnceBox::new() })
    }
}

#[inline(always)]
pub(super) fn program_of(handle: Option<&hx_program>) -> Result<&Program> {
    Ok(&needed(handle, "program")?.program)
}

/// [`produce`] for a call that makes one program of another.
pub(super) fn transform(
    program: Option<&hx_program>,
    result: HandleOut<hx_program>,
    error: ErrorOut,
    make: impl FnOnce(&Program) -> Result<Program>,
) -> hx_status {
    produce(result, error, || make(program_of(program)?).map(hx_program::new))
}

pub(super) fn names_of(handle: Option<&hx_program>) -> Option<&Names> {
    let hx_program { program, names } = handle?;
    Some(names.get_or_init(|| {
        Box::new(Names {
            inputs: program.inputs().map(c_string).collect(),
            params: program.params().map(c_string).collect(),
            outputs: program.outputs().map(c_string).collect(),
            arrays: program.arrays().map(|array| c_string(array.0)).collect(),
        })
    }))
}

/// Compiles a formula. The signature names its inputs, parameters and outputs: "x, y; a -> d".
/// If it is NULL, the free names are the inputs, sorted. `options` may be NULL too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_compile(
    source: *const c_char,
    signature: *const c_char,
    options: Option<&hx_options>,
    program: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes strings or NULL.
    produce(program, error, || unsafe {
        let (source, signature) = (text(source, "source")?, optional_text(signature, "signature")?);
        Program::compile_with(source, signature, &options_of(options)).map(hx_program::new)
    })
}

/// Another handle to the same program.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_clone(
    program: Option<&hx_program>,
    copy: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    transform(program, copy, error, |program| Ok(program.clone()))
}

/// Gives the value of a formula without variables, such as "2*pi/3".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_constant(
    source: *const c_char,
    value: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    answer((value, "value"), error, || crate::constant(unsafe { text(source, "source") }?))
}

/// How many inputs the program has.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_input_count(program: Option<&hx_program>) -> usize {
    program.map_or(0, |program| program.program.inputs().len())
}

/// The name of an input, valid while the program lives; NULL if there is none at `index`.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_input_name(
    program: Option<&hx_program>,
    index: usize,
) -> *const c_char {
    name_at(names_of(program).map(|names| &names.inputs), index)
}

/// How many parameters the program has.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_param_count(program: Option<&hx_program>) -> usize {
    program.map_or(0, |program| program.program.params().len())
}

/// The name of a parameter, valid while the program lives; NULL if there is none at `index`.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_param_name(
    program: Option<&hx_program>,
    index: usize,
) -> *const c_char {
    name_at(names_of(program).map(|names| &names.params), index)
}

/// Whether the signature gives a parameter a default. If so, and `value` is not NULL, it is put there.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_param_default(
    program: Option<&hx_program>,
    index: usize,
    value: Option<&mut MaybeUninit<f64>>,
) -> bool {
    let default = program.and_then(|program| program.program.param_default(index));
    if let (Some(default), Some(value)) = (default, value) {
        value.write(default);
    }
    default.is_some()
}

/// How many outputs the program has.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_output_count(program: Option<&hx_program>) -> usize {
    program.map_or(0, |program| program.program.outputs().len())
}

/// The name of an output, valid while the program lives; NULL if there is none at `index`.
/// The name of a bare expression is "".
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_output_name(
    program: Option<&hx_program>,
    index: usize,
) -> *const c_char {
    name_at(names_of(program).map(|names| &names.outputs), index)
}

/// Evaluates one point with the interpreter. It allocates only if its scratch memory exceeds 32 KiB.
// In float: hx_eval_f32
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_eval(
    program: Option<&hx_program>,
    inputs: *const f64,
    input_count: usize,
    params: *const f64,
    param_count: usize,
    outputs: *mut f64,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let point = Rows((inputs, input_count), (params, param_count), (outputs, output_count));
    // SAFETY: C passes arrays of the counts that it gives.
    guard(error, || unsafe {
        let (counts, inputs, params, outputs) = point.starts()?;
        program_of(program)?.compiled.eval_raw(counts, inputs, params, outputs, None)
    })
}

/// How many numbers of scratch memory `hx_eval_with_scratch` needs.
// In float: hx_eval_f32_scratch_count
#[unsafe(no_mangle)]
pub extern "C" fn hx_eval_scratch_count(program: Option<&hx_program>) -> usize {
    // The first call in float compiles, which may fail.
    let mut count = 0;
    guard(None, || program_of(program)?.scratch_len::<f64>().map(|found| count = found));
    count
}

/// `hx_eval` in the caller's scratch memory, which may be larger than needed. It never allocates.
/// The part that it needs must not overlap the other arrays.
// In float: hx_eval_f32_with_scratch
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_eval_with_scratch(
    program: Option<&hx_program>,
    inputs: *const f64,
    input_count: usize,
    params: *const f64,
    param_count: usize,
    outputs: *mut f64,
    output_count: usize,
    scratch: *mut f64,
    scratch_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let point = Rows((inputs, input_count), (params, param_count), (outputs, output_count));
    // SAFETY: C passes arrays of the counts that it gives. The scratch is borrowed only once no
    // other array is found to lie in it.
    guard(error, || unsafe {
        let (counts, inputs, params, outputs) = point.starts()?;
        let program = program_of(program)?;
        let start = array(scratch, scratch_count, "scratch")?;
        let count = scratch_count.min(program.scratch_len::<f64>()?);
        let (first, end) = (start.cast_const(), start.cast_const().wrapping_add(count));
        let meets =
            |(at, len): (*const f64, usize)| len > 0 && at < end && first < at.wrapping_add(len);
        program.counts().check(counts)?;
        let others = [(inputs, input_count), (params, param_count), (outputs, output_count)];
        if others.into_iter().any(meets) {
            return Err(invalid("the scratch overlaps another array"));
        }
        let scratch = std::slice::from_raw_parts_mut(start.cast(), count);
        program.compiled.eval_raw(counts, inputs, params, outputs, Some(scratch))
    })
}

/// Whether a point can fail, by `require`, a host function, a loop or an array that is not bound.
/// Raw kernels then give NaN, and only the calls that return a status say why.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_can_fail(program: Option<&hx_program>) -> bool {
    program.is_some_and(|program| program.program.can_fail())
}

/// Frees a program. What was made from it lives on.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_free(program: Option<Box<hx_program>>) {
    drop(program);
}

float_twins!("program");
