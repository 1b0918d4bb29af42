//! Exporting to other languages.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::boundary::{guard, needed, optional_text, text};
use super::error::{hx_error, hx_status};
use super::program::{hx_program, program_of};
use super::string::produce_string;
use crate::ExportOptions;

/// Settings for `hx_program_export_with`. Only the targets that are code read them.
pub struct hx_export_options(ExportOptions);

/// Export options with every setting at its default.
#[unsafe(no_mangle)]
pub extern "C" fn hx_export_options_new() -> Box<hx_export_options> {
    Box::new(hx_export_options(ExportOptions::default()))
}

/// Sets one option; a NULL value leaves it as it is.
/// - "precision": "double" or "float". By default, GLSL is in float and the others in double.
/// - "form": "kernel" (the default), "ode" or "scalar".
/// - "math": "native" (the default) calls the target's own functions. "exact" prints ours, and gives
///   the engines' bits; "c", "cuda", "hip" and "opencl" have it.
/// - "arguments": names for the inputs, parameters, outputs and time, as in "y, k, dydt, t".
/// - "time": the input or parameter that the form "ode" takes as time. By default "t", if any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_export_options_set(
    options: Option<&mut hx_export_options>,
    option: *const c_char,
    value: *const c_char,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes strings or NULL.
    guard(error, || unsafe {
        let (options, option) = (needed(options, "options")?, text(option, "option")?);
        optional_text(value, "value")?.map_or(Ok(()), |value| options.0.set(option, value))
    })
}

/// Frees export options.
#[unsafe(no_mangle)]
pub extern "C" fn hx_export_options_free(options: Option<Box<hx_export_options>>) {
    drop(options);
}

/// Gives the program as text, for `hx_string_free`. The target is "formula", "c", "cuda", "hip",
/// "opencl", "glsl", "fortran", "julia", "matlab", "stan", "latex", "dot" or "mermaid". Code defines a
/// function called `name` ("f" if NULL); in C, it has the arguments of `hx_kernel`. A formula compiles
/// again with the same signature.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_export(
    program: Option<&hx_program>,
    target: *const c_char,
    name: *const c_char,
    text: Option<&mut MaybeUninit<*mut c_char>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: the same promises.
    unsafe { hx_program_export_with(program, target, name, None, text, error) }
}

/// `hx_program_export` under `options`, which may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_export_with(
    program: Option<&hx_program>,
    target: *const c_char,
    name: *const c_char,
    options: Option<&hx_export_options>,
    text: Option<&mut MaybeUninit<*mut c_char>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes strings or NULL.
    produce_string(text, error, || unsafe {
        let (target, name) = (self::text(target, "target")?, optional_text(name, "name")?);
        let default = ExportOptions::default();
        let options = options.map_or(&default, |options| &options.0);
        program_of(program)?.export_with(target, name.unwrap_or(""), options)
    })
}
