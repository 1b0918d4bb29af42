//! Strings that the caller owns.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use super::boundary::{ErrorOut, guard, needed};
use super::error::hx_status;
use crate::base::error::Result;
use crate::base::fpenv;

/// [`guard`] for a call that makes a string for `hx_string_free`, which is NULL on failure.
pub(super) fn produce_string(
    result: Option<&mut MaybeUninit<*mut c_char>>,
    error: ErrorOut,
    make: impl FnOnce() -> Result<String>,
) -> hx_status {
    guard(error, || {
        let result = needed(result, "the pointer to the result")?.write(std::ptr::null_mut());
        let text = CString::new(fpenv::masked(make)?).expect("no text of ours holds a NUL");
        *result = text.into_raw();
        Ok(())
    })
}

/// Frees a string that a call made for the caller, such as `hx_program_export`. Its length must
/// be as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_string_free(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: C passes back what `produce_string` gave it.
        drop(unsafe { CString::from_raw(text) });
    }
}
