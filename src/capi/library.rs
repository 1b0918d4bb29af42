//! Constants, modules and tables for formulas, and the names that a text needs.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use super::boundary::{guard, needed, optional_text, produce, slice, text};
use super::error::{hx_error, hx_status};
use super::options::{hx_options, options_of};
use crate::Outline;
use crate::base::error::{Error, Status};

/// Gives `name` a value in every program, in place of any that it had. A program's own declaration
/// or definition hides it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_options_set_constant(
    options: Option<&mut hx_options>,
    name: *const c_char,
    value: f64,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    guard(error, || {
        // SAFETY: C passes a string or NULL.
        needed(options, "options")?.0.set_constant(unsafe { text(name, "name") }?, value)
    })
}

/// Parses and checks a text of definitions, which every program may then use. The text may use
/// what the options hold already. An error's place is in that text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_options_add_module(
    options: Option<&mut hx_options>,
    name: *const c_char,
    source: *const c_char,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    guard(error, || {
        // SAFETY: C passes strings or NULL.
        let (name, source) = unsafe { (text(name, "name")?, text(source, "source")?) };
        needed(options, "options")?.0.add_module(name, source)
    })
}

/// Makes `name` a function of one to three arguments that interpolates `values`, in place of any
/// table of that name. `shape` has each argument's count of knots, and `knots` has their increasing
/// knots, one argument after another. In `values` the last argument changes fastest, as in
/// `values[i][j]`. All are copied.
///
/// `interpolation` is "previous", "nearest", "linear" (or NULL), "cubic" for one or two arguments,
/// or "monotone" for one. `outside` says what lies beyond the knots: "nan" (or NULL), "clamp",
/// "extrapolate" or "periodic".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_options_set_table(
    options: Option<&mut hx_options>,
    name: *const c_char,
    shape: *const usize,
    argument_count: usize,
    knots: *const f64,
    knot_count: usize,
    values: *const f64,
    value_count: usize,
    interpolation: *const c_char,
    outside: *const c_char,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes strings or NULL, and arrays with their counts.
    guard(error, || unsafe {
        let (name, shape) = (text(name, "name")?, slice(shape, argument_count, "shape")?);
        let mut knots = slice(knots, knot_count, "knots")?;
        let values = slice(values, value_count, "values")?;
        let interpolation = optional_text(interpolation, "interpolation")?;
        let interpolation = interpolation.map_or(Ok(Default::default()), str::parse)?;
        let outside =
            optional_text(outside, "outside")?.map_or(Ok(Default::default()), str::parse)?;
        let axes: Option<Vec<_>> = shape.iter().map(|&count| knots.split_off(..count)).collect();
        let Some(axes) = axes.filter(|_| knots.is_empty()) else {
            let message = format!("wrong arity for the knots: {knot_count} do not fit the shape");
            return Err(Error::new(Status::WrongArity, message));
        };
        needed(options, "options")?.0.set_table(name, &axes, values, interpolation, outside)
    })
}

/// The names that a text uses and does not define, for a host to bind before it compiles.
pub struct hx_outline([Vec<CString>; 3]);

fn name(outline: Option<&hx_outline>, list: usize, index: usize) -> *const c_char {
    outline.and_then(|it| it.0[list].get(index)).map_or(std::ptr::null(), |name| name.as_ptr())
}

/// Reads a text. It fails for bad syntax, but not for an unknown name. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_outline_new(
    source: *const c_char,
    options: Option<&hx_options>,
    outline: Option<&mut MaybeUninit<Option<Box<hx_outline>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(outline, error, || {
        // SAFETY: C passes a string or NULL.
        let found = Outline::new(unsafe { text(source, "source") }?, &options_of(options))?;
        let lists = [found.variables, found.functions, found.unknown_functions];
        let lists = lists.map(|list| list.into_iter().flat_map(CString::new).collect());
        Ok(Box::new(hx_outline(lists)))
    })
}

/// A free name, in the order of the inputs without a signature; NULL past the last. Constants are
/// left out. Each name is valid while the outline lives.
#[unsafe(no_mangle)]
pub extern "C" fn hx_outline_variable(outline: Option<&hx_outline>, index: usize) -> *const c_char {
    name(outline, 0, index)
}

/// A function that the text calls and does not define, in lower case; NULL past the last.
#[unsafe(no_mangle)]
pub extern "C" fn hx_outline_function(outline: Option<&hx_outline>, index: usize) -> *const c_char {
    name(outline, 1, index)
}

/// One of those functions that is neither built in nor in the options; NULL past the last.
#[unsafe(no_mangle)]
pub extern "C" fn hx_outline_unknown_function(
    outline: Option<&hx_outline>,
    index: usize,
) -> *const c_char {
    name(outline, 2, index)
}

/// Frees an outline.
#[unsafe(no_mangle)]
pub extern "C" fn hx_outline_free(outline: Option<Box<hx_outline>>) {
    drop(outline);
}
