//! macOS on Arm. Each thread sees a `MAP_JIT` region as either writable or executable, so one may
//! write beside the functions that others are running.

use std::ffi::c_void;
use std::io;
use std::ops::Range;

use libc::{PROT_EXEC, PROT_READ, PROT_WRITE, pthread_jit_write_protect_np};

use super::Function;
use super::posix::{copy, reserve_as};
pub(super) use super::posix::{page_size, release};

pub(super) const SHARES_PAGES: bool = true;

unsafe extern "C" {
    fn sys_icache_invalidate(start: *mut c_void, length: usize);
}

pub(super) fn reserve(length: usize) -> io::Result<Range<usize>> {
    reserve_as(length, PROT_READ | PROT_WRITE | PROT_EXEC)
}

/// # Safety
/// `place` is reserved, unused and as long as the function.
pub(super) unsafe fn write(place: Range<usize>, function: Function) -> io::Result<()> {
    // SAFETY: this thread runs no generated code while it may write.
    unsafe {
        pthread_jit_write_protect_np(0);
        copy(function.bytes, place.start);
        pthread_jit_write_protect_np(1);
        sys_icache_invalidate(place.start as _, function.bytes.len());
    }
    Ok(())
}
