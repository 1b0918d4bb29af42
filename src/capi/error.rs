//! Statuses and errors.
#![allow(dead_code, reason = "the statuses are for the header; a test holds them to `Status`")]

use std::ffi::{CString, c_char};

use super::boundary::c_string;
use crate::base::error::{Error, Place};

/// `HX_OK`, or one of the `HX_ERROR_` values under "Statuses and errors".
pub type hx_status = i32;

/// The call succeeded.
pub const HX_OK: hx_status = 0;
/// A name that nobody declared or defined.
pub const HX_ERROR_UNDEFINED_VARIABLE: hx_status = 1;
/// A value of the wrong shape or type.
pub const HX_ERROR_TYPE_MISMATCH: hx_status = 2;
/// A division by zero in checked evaluation.
pub const HX_ERROR_DIVISION_BY_ZERO: hx_status = 3;
/// A call of an unknown function.
pub const HX_ERROR_FUNCTION_NOT_FOUND: hx_status = 4;
/// The wrong number of arguments, inputs, parameters or outputs.
pub const HX_ERROR_WRONG_ARITY: hx_status = 5;
/// Native code could not be made, or the host refuses executable memory.
pub const HX_ERROR_JIT_COMPILATION: hx_status = 6;
/// An operation that this engine or build lacks.
pub const HX_ERROR_UNSUPPORTED_OPERATION: hx_status = 7;
/// Malformed text, a cycle, a name given twice, or no output.
pub const HX_ERROR_SYNTAX: hx_status = 8;
/// A value outside the domain of an operation or number type.
pub const HX_ERROR_DOMAIN: hx_status = 9;
/// Input past a stated limit.
pub const HX_ERROR_LIMIT: hx_status = 10;
/// A needed pointer is NULL, text is not UTF-8, or the like.
pub const HX_ERROR_INVALID_ARGUMENT: hx_status = 11;
/// A fault in this library.
pub const HX_ERROR_INTERNAL: hx_status = 12;

/// Why a call failed. Its accessors give 0 or "" for NULL.
pub struct hx_error {
    error: Error,
    message: CString,
    report: CString,
}

impl hx_error {
    pub(super) fn new(error: Error) -> Self {
        let [message, report] = [error.message(), &error.report()].map(c_string);
        Self { error, message, report }
    }
}

fn place(error: Option<&hx_error>) -> Option<Place> {
    error?.error.place()
}

/// The status that the failed call returned.
#[unsafe(no_mangle)]
pub extern "C" fn hx_error_status(error: Option<&hx_error>) -> hx_status {
    error.map_or(HX_OK, |error| error.error.status() as hx_status)
}

/// One line that says what is wrong.
#[unsafe(no_mangle)]
pub extern "C" fn hx_error_message(error: Option<&hx_error>) -> *const c_char {
    error.map_or(c"", |error| &error.message).as_ptr()
}

/// The message, the source line, a caret under the fault, and a hint. It ends without a line break.
#[unsafe(no_mangle)]
pub extern "C" fn hx_error_report(error: Option<&hx_error>) -> *const c_char {
    error.map_or(c"", |error| &error.report).as_ptr()
}

/// The line of the fault, from 1; 0 if it has no place in the formula.
#[unsafe(no_mangle)]
pub extern "C" fn hx_error_line(error: Option<&hx_error>) -> usize {
    place(error).map_or(0, |place| place.line)
}

/// The column of the fault in characters, from 1; 0 if it has no place in the formula.
#[unsafe(no_mangle)]
pub extern "C" fn hx_error_column(error: Option<&hx_error>) -> usize {
    place(error).map_or(0, |place| place.column)
}

/// Where the fault starts, in bytes from the start of the formula.
#[unsafe(no_mangle)]
pub extern "C" fn hx_error_offset(error: Option<&hx_error>) -> usize {
    place(error).map_or(0, |place| place.offset)
}

/// The length of the fault in bytes, for underlining.
#[unsafe(no_mangle)]
pub extern "C" fn hx_error_length(error: Option<&hx_error>) -> usize {
    place(error).map_or(0, |place| place.length)
}

/// The index, from 0, of the first point of a batch that failed; SIZE_MAX for any other error.
#[unsafe(no_mangle)]
pub extern "C" fn hx_error_point(error: Option<&hx_error>) -> usize {
    error.and_then(|error| error.error.point()).unwrap_or(usize::MAX)
}

/// Frees an error and its texts.
#[unsafe(no_mangle)]
pub extern "C" fn hx_error_free(error: Option<Box<hx_error>>) {
    drop(error);
}
