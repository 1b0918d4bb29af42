//! Options.

use std::borrow::Cow;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::boundary::{guard, needed, produce, text};
use super::error::{hx_error, hx_status};
use crate::front::options::Options;

/// Settings for `hx_compile`, which copies them. They also hold for the engines made from the program.
pub struct hx_options(pub(super) Options);

/// The defaults for NULL.
pub(super) fn options_of(handle: Option<&hx_options>) -> Cow<'_, Options> {
    handle.map_or_else(Cow::default, |options| Cow::Borrowed(&options.0))
}

/// Options with every setting at its default.
#[unsafe(no_mangle)]
pub extern "C" fn hx_options_new() -> Box<hx_options> {
    Box::new(hx_options(Options::default()))
}

/// A copy, with settings of its own.
#[unsafe(no_mangle)]
pub extern "C" fn hx_options_clone(
    options: Option<&hx_options>,
    copy: Option<&mut MaybeUninit<Option<Box<hx_options>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(copy, error, || Ok(Box::new(hx_options(needed(options, "options")?.0.clone()))))
}

/// Sets the language that formulas are written in: "hotexpr" (the default), "muparser", "fparser"
/// or "glsl". Signatures and modules are always in hotexpr's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_options_set_dialect(
    options: Option<&mut hx_options>,
    name: *const c_char,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    guard(error, || {
        // SAFETY: C passes a string or NULL.
        needed(options, "options")?.0.dialect = unsafe { text(name, "name") }?.parse()?;
        Ok(())
    })
}

/// Allows rewrites that change values, and math functions within 4 ULP. Off by default.
#[unsafe(no_mangle)]
pub extern "C" fn hx_options_set_fast_math(options: Option<&mut hx_options>, enabled: bool) {
    if let Some(options) = options {
        options.0.fast_math = enabled;
    }
}

/// Caps the instruction set at "avx512" (the default), "avx2", "neon" or "portable", as the
/// environment variable HOTEXPR_ISA does. One of another architecture sets no limit. With "none",
/// no memory is made executable: the interpreters serve, and `hx_jit_new` fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_options_set_max_isa(
    options: Option<&mut hx_options>,
    name: *const c_char,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    guard(error, || {
        // SAFETY: C passes a string or NULL.
        needed(options, "options")?.0.max_isa = unsafe { text(name, "name") }?.parse()?;
        Ok(())
    })
}

/// Sets where batches run: "cpu" (the default), "cuda" or "opencl". On a device, a call on ordinary
/// arrays copies them there and back, and `hx_program_eval_on_device` takes arrays that lie there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_options_set_device(
    options: Option<&mut hx_options>,
    name: *const c_char,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    guard(error, || {
        // SAFETY: C passes a string or NULL.
        needed(options, "options")?.0.device = unsafe { text(name, "name") }?.parse()?;
        Ok(())
    })
}

/// Sets the longest formula accepted, in bytes. 64 MiB by default.
#[unsafe(no_mangle)]
pub extern "C" fn hx_options_set_max_text_bytes(options: Option<&mut hx_options>, limit: usize) {
    if let Some(options) = options {
        options.0.max_text_bytes = limit;
    }
}

/// Sets the most operations that a program may have. 5 million by default.
#[unsafe(no_mangle)]
pub extern "C" fn hx_options_set_max_operations(options: Option<&mut hx_options>, limit: usize) {
    if let Some(options) = options {
        options.0.max_operations = limit;
    }
}

/// Sets the most turns that the loops of one point may take. 100 million by default. Past it, the
/// point fails with HX_ERROR_LIMIT, and a call on many points stops: its outputs are then not to be used.
#[unsafe(no_mangle)]
pub extern "C" fn hx_options_set_max_iterations(options: Option<&mut hx_options>, limit: u64) {
    if let Some(options) = options {
        options.0.max_iterations = limit;
    }
}

/// Sets the most threads that a call on many points may use, where its work pays for them. 1 by
/// default. They end with the call, and the results do not depend on their number.
#[unsafe(no_mangle)]
pub extern "C" fn hx_options_set_threads(options: Option<&mut hx_options>, threads: usize) {
    if let Some(options) = options {
        options.0.threads = threads;
    }
}

/// Frees options.
#[unsafe(no_mangle)]
pub extern "C" fn hx_options_free(options: Option<Box<hx_options>>) {
    drop(options);
}
