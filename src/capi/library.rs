//! Constants, modules and tables for formulas.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::boundary::{guard, needed, optional_text, slice, text};
use super::error::{hx_error, hx_status};
use super::options::hx_options;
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
