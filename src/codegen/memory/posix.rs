//! Any Unix, such as the BSDs and macOS on Intel: a function gets pages of its own, which are written
//! and then made executable. The files for Linux and Apple silicon build on this one.
#![cfg_attr(
    any(
        target_os = "linux",
        target_os = "android",
        all(target_os = "macos", target_arch = "aarch64")
    ),
    expect(dead_code, reason = "these systems share pages")
)]

use std::ffi::{c_int, c_void};
use std::io;
use std::ops::Range;

use libc::{MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_EXEC, PROT_NONE, PROT_READ, PROT_WRITE};

use super::heap::CHUNK;
use super::{Function, rounded_in};

pub(super) const SHARES_PAGES: bool = false;

pub(super) fn page_size() -> usize {
    // SAFETY: it only reads a setting.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

pub(super) fn reserve(length: usize) -> io::Result<Range<usize>> {
    reserve_as(length, PROT_NONE)
}

/// At least `length` bytes of addresses, in whole chunks.
pub(super) fn reserve_as(length: usize, rights: c_int) -> io::Result<Range<usize>> {
    // A hardened app on macOS may have only one such region. Without the entitlement to compile it
    // gets none, whereas it could make other memory executable, and would be killed for running that.
    let (least, flags) = cfg_select! {
        target_os = "macos" => (1 << 30, libc::MAP_JIT),
        _ => (16 << 20, 0),
    };
    // SAFETY: the system chooses the place.
    let region = unsafe { map(0..length.max(least) + CHUNK, rights, flags)? };
    Ok(rounded_in(&region, CHUNK))
}

/// # Safety
/// `place` is reserved, unused and as long as the function.
pub(super) unsafe fn write(place: Range<usize>, function: Function) -> io::Result<()> {
    // SAFETY: nothing else lies in these pages.
    unsafe {
        protect(&place, PROT_READ | PROT_WRITE)?;
        copy(function.bytes, place.start);
        protect(&place, PROT_READ | PROT_EXEC)?;
        #[cfg(not(target_vendor = "apple"))]
        super::caches::clean(&place);
    }
    Ok(())
}

/// # Safety
/// The pages are reserved and unused.
pub(super) unsafe fn release(pages: Range<usize>) {
    // SAFETY: nobody needs what they hold.
    unsafe {
        cfg_select! {
            // A new mapping in their place could not have `MAP_JIT`.
            target_os = "macos" => { libc::madvise(pages.start as _, pages.len(), libc::MADV_FREE); }
            _ => { _ = map(pages, PROT_NONE, libc::MAP_FIXED); }
        }
    }
}

/// Fresh private pages, so that a child of `fork` has its own.
///
/// # Safety
/// With `MAP_FIXED`, nobody needs what is there.
pub(super) unsafe fn map(
    pages: Range<usize>,
    rights: c_int,
    flags: c_int,
) -> io::Result<Range<usize>> {
    let flags = flags | MAP_PRIVATE | MAP_ANON;
    // SAFETY: as the caller says.
    let start = unsafe { libc::mmap(pages.start as _, pages.len(), rights, flags, -1, 0) };
    mapped(start).map(|start| start..start + pages.len())
}

pub(super) fn mapped(start: *mut c_void) -> io::Result<usize> {
    if start == MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(start as usize) }
}

/// # Safety
/// Nobody needs a right that the pages lose.
pub(super) unsafe fn protect(pages: &Range<usize>, rights: c_int) -> io::Result<()> {
    // SAFETY: as the caller says.
    let status = unsafe { libc::mprotect(pages.start as _, pages.len(), rights) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// # Safety
/// That many bytes are writable at `to`.
pub(super) unsafe fn copy(bytes: &[u8], to: usize) {
    // SAFETY: as the caller says.
    unsafe { std::ptr::copy_nonoverlapping(bytes.as_ptr(), to as *mut u8, bytes.len()) }
}
