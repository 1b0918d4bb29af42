//! What every export does with C's pointers, with errors and with panics.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::error::{HX_OK, hx_error, hx_status};
use crate::base::error::{Error, Result, Span, Status, invalid};
use crate::base::fpenv;

/// Where a call puts its error, if the caller wants it.
pub(super) type ErrorOut<'a> = HandleOut<'a, hx_error>;

/// Where a call puts the handle that it makes.
pub(super) type HandleOut<'a, T> = Option<&'a mut MaybeUninit<Option<Box<T>>>>;

/// Runs `work`, and turns its error or panic into a status.
#[inline(always)]
pub(super) fn guard(error: ErrorOut, work: impl FnOnce() -> Result<()>) -> hx_status {
    match catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(internal(panic))) {
        Ok(()) => {
            error.map(|error| error.write(None));
            HX_OK
        }
        Err(failure) => fail(error, failure),
    }
}

#[cold]
#[inline(never)]
fn fail(error: ErrorOut, failure: Error) -> hx_status {
    let status = failure.status() as hx_status;
    error.map(|error| error.write(Some(Box::new(hx_error::new(failure)))));
    status
}

#[cold]
fn internal(panic: Box<dyn std::any::Any + Send>) -> Error {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    let cause = owned.or(panic.downcast_ref::<&str>().copied());
    Error::new(Status::Internal, format!("internal error: {}", cause.unwrap_or("unknown cause")))
}

/// [`guard`] for a call that makes a handle or a function pointer, which is NULL on failure. Even
/// printing a number compares it, so traps are masked throughout.
pub(super) fn produce<T>(
    result: Option<&mut MaybeUninit<Option<T>>>,
    error: ErrorOut,
    make: impl FnOnce() -> Result<T>,
) -> hx_status {
    guard(error, || {
        let result = needed(result, "the pointer to the result")?.write(None);
        *result = Some(fpenv::masked(make)?);
        Ok(())
    })
}

/// [`guard`] for a call that gives a plain value, whose place is left alone on failure.
pub(super) fn answer<T>(
    (place, what): (Option<&mut MaybeUninit<T>>, &'static str),
    error: ErrorOut,
    find: impl FnOnce() -> Result<T>,
) -> hx_status {
    guard(error, || {
        needed(place, what)?.write(find()?);
        Ok(())
    })
}

/// [`produce`] from a list of handles. `result` may point into the list, so it is borrowed only
/// once that has been read.
///
/// # Safety
/// There are `count` handles, each NULL or live, and `result` is NULL or writable.
pub(super) unsafe fn produce_from<H, T>(
    (handles, count): (*const *const H, usize),
    [list, item]: [&'static str; 2],
    result: *mut MaybeUninit<Option<Box<T>>>,
    error: ErrorOut,
    make: impl FnOnce(Vec<&H>) -> Result<Box<T>>,
) -> hx_status {
    // SAFETY: each handle is NULL or live, and `result` is borrowed only once the list is read.
    unsafe {
        let read =
            |handles: &[*const H]| handles.iter().map(|it| needed(it.as_ref(), item)).collect();
        let handles: Result<Vec<&H>> = slice(handles, count, list).and_then(read);
        produce(result.as_mut(), error, || make(handles?))
    }
}

/// A handle's list for C, with its count.
pub(super) fn counted<T>(
    items: Option<&Vec<T>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const T {
    count.map(|count| count.write(items.map_or(0, Vec::len)));
    items.map_or(std::ptr::null(), Vec::as_ptr)
}

/// Empty for a text that holds a NUL.
pub(super) fn c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}

/// One of a handle's names; NULL past the last.
pub(super) fn name_at(names: Option<&Vec<CString>>, index: usize) -> *const c_char {
    names.and_then(|names| names.get(index)).map_or(std::ptr::null(), |name| name.as_ptr())
}

#[inline(always)]
pub(super) fn needed<T>(pointer: Option<T>, what: &'static str) -> Result<T> {
    pointer.ok_or_else(|| null(what))
}

#[cold]
#[inline(never)]
fn null(what: &str) -> Error {
    invalid(format_args!("{what} is NULL"))
}

/// Whether a call's `number_size` is that of a float.
pub(super) fn is_float(number_size: usize) -> Result<bool> {
    match number_size {
        4 | 8 => Ok(number_size == 4),
        _ => Err(invalid("number_size is neither sizeof(double) nor sizeof(float)")),
    }
}

/// The start of an array, which may be NULL only if it is empty.
#[inline(always)]
pub(super) fn array<T>(start: *const T, count: usize, what: &'static str) -> Result<*mut T> {
    if !start.is_null() {
        return Ok(start.cast_mut());
    }
    std::hint::cold_path();
    if count == 0 { Ok(std::ptr::dangling_mut()) } else { Err(null(what)) }
}

/// # Safety
/// `start` is NULL or points to `count` items, which nothing changes while the slice lives.
#[inline(always)]
pub(super) unsafe fn slice<'a, T>(
    start: *const T,
    count: usize,
    what: &'static str,
) -> Result<&'a [T]> {
    // SAFETY: `array` refuses a NULL with items, and any other start has `count` that do not
    // change.
    Ok(unsafe { std::slice::from_raw_parts(array(start, count, what)?, count) })
}

/// C's room for results, which may be uninitialised until this clears it.
///
/// # Safety
/// `start` points to `count` items, which nothing else touches while the slice lives.
pub(super) unsafe fn zeroed<'a, T: Copy + Default>(start: *mut T, count: usize) -> &'a mut [T] {
    // SAFETY: the `count` items are ours alone, and each is written before it counts as
    // initialised.
    unsafe {
        let room = std::slice::from_raw_parts_mut(start.cast::<MaybeUninit<T>>(), count);
        room.fill(MaybeUninit::new(T::default()));
        room.assume_init_mut()
    }
}

/// # Safety
/// `text` is NULL or ends with a NUL, and does not change while the result lives.
pub(super) unsafe fn optional_text<'a>(
    text: *const c_char,
    what: &'static str,
) -> Result<Option<&'a str>> {
    if text.is_null() {
        return Ok(None);
    }
    // SAFETY: it is not NULL, so it ends with a NUL, and it does not change.
    let text = unsafe { CStr::from_ptr(text) };
    text.to_str().map(Some).map_err(|fault| {
        let start = fault.valid_up_to() as u32;
        invalid(format_args!("{what} is not UTF-8"))
            .at(Span { start, end: start + 1 }, &text.to_string_lossy())
            .with_hint("save the text as UTF-8")
    })
}

/// # Safety
/// As for [`optional_text`].
pub(super) unsafe fn text<'a>(text: *const c_char, what: &'static str) -> Result<&'a str> {
    // SAFETY: it is NULL or a string that does not change, as `optional_text` needs.
    needed(unsafe { optional_text(text, what) }?, what)
}

#[test]
fn a_panic_becomes_an_internal_error() {
    let (mut handle, mut error) = (MaybeUninit::new(Some(1)), MaybeUninit::uninit());
    let status = produce(Some(&mut handle), Some(&mut error), || panic!("a {} fault", "planted"));
    // SAFETY: both have been written, and the error's message is a C string.
    unsafe {
        let message = super::error::hx_error_message(error.assume_init_ref().as_deref());
        assert_eq!(CStr::from_ptr(message), c"internal error: a planted fault");
        assert_eq!((status, handle.assume_init()), (Status::Internal as hx_status, None));
        error.assume_init_drop();
    }
}
