//! Functions of a shared library that is looked for at run time.

use std::ffi::{CStr, c_char};

use libloading::Library;

use crate::base::error::{Error, Result, Status};

/// A struct of pointers to these functions. Each gives a status, unless another type is named.
macro_rules! functions {
    ($name:ident: $($function:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        #[allow(non_snake_case)]
        pub(super) struct $name {
            $($function: unsafe extern "system" fn($($argument),*) -> functions!(@ $($result)?),)*
        }

        impl $name {
            fn of(library: &'static libloading::Library) -> std::result::Result<Self, libloading::Error> {
                // SAFETY: each has the type that its header gives it, and the library stays loaded.
                unsafe { Ok(Self { $($function: *library.get(stringify!($function))?,)* }) }
            }
        }
    };
    (@) => { i32 };
    (@ $result:ty) => { $result };
}
pub(super) use functions;

/// The functions of the first library with one of these names. It stays loaded, since drivers start
/// threads.
pub(super) fn open<F>(
    what: &str,
    names: &[&str],
    hint: &str,
    functions: fn(&'static Library) -> std::result::Result<F, libloading::Error>,
) -> Result<F> {
    // SAFETY: these are the system's own libraries, which may be loaded on any thread.
    let library = names.iter().find_map(|&name| unsafe { Library::new(name) }.ok());
    let cause = match library.map(|library| functions(Box::leak(Box::new(library)))) {
        Some(Ok(functions)) => return Ok(functions),
        Some(Err(_)) => format!("{what} is too old"),
        None => format!("{what} was not found, as {}", names.join(" or ")),
    };
    Err(absent(&cause).with_hint(hint))
}

pub(super) fn absent(cause: &str) -> Error {
    Error::new(Status::UnsupportedOperation, format!("there is no device: {cause}"))
}

pub(super) fn failed(cause: &str, is_out_of_memory: bool) -> Error {
    let status = if is_out_of_memory { Status::Limit } else { Status::JitCompilation };
    Error::new(status, format!("the device failed: {cause}"))
}

/// The error for text that the device's compiler has refused with this log, which ends with a NUL.
pub(super) fn refused(log: &[u8]) -> Error {
    let log = CStr::from_bytes_until_nul(log).unwrap_or_default().to_string_lossy();
    failed("its compiler refused the kernel", false)
        .with_hint(log.chars().take(2000).collect::<String>())
}

pub(super) fn c_text(text: &str) -> Vec<c_char> {
    text.bytes().chain([0]).map(|byte| byte as c_char).collect()
}
