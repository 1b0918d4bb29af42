//! Windows reserves addresses 64 KiB at a time, but commits single pages. So functions share a region,
//! and each gets pages of its own there, which are written and then made executable.
//!
//! A region starts with its unwind table, which has an entry for each page. That is registered once,
//! and the system reads it in place.

use std::io;
use std::ops::Range;
use std::ptr::null_mut;

use windows_sys::Win32::System::Diagnostics::Debug::{
    FlushInstructionCache, RtlAddGrowableFunctionTable,
};
use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_DECOMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_EXECUTE_READ, PAGE_NOACCESS,
    PAGE_READWRITE, VirtualAlloc, VirtualFree, VirtualProtect,
};
use windows_sys::Win32::System::Threading::{FlushProcessWriteBuffers, GetCurrentProcess};

use super::Function;
use super::heap::CHUNK;

pub(super) const SHARES_PAGES: bool = false;
const PAGE: usize = 4096;
const LEAST_REGION: usize = 8 << 20;

pub(super) fn page_size() -> usize {
    PAGE
}

pub(super) fn reserve(length: usize) -> io::Result<Range<usize>> {
    // The table takes less than a 256th.
    let length = (length + length / 128 + 2 * CHUNK).max(LEAST_REGION).next_multiple_of(CHUNK);
    let pages = u32::try_from(length).map_err(io::Error::other)? / PAGE as u32;
    let table_bytes = (table::OFFSET + pages as usize * size_of::<table::Entry>()).next_multiple_of(CHUNK);
    // SAFETY: the system chooses the place. The table is committed before it is written, and stays.
    unsafe {
        let base = VirtualAlloc(null_mut(), length, MEM_RESERVE, PAGE_NOACCESS) as usize;
        checked(base != 0)?;
        let registered = commit(&(base..base + table_bytes)).and_then(|()| {
            table::start(base, pages);
            let (mut handle, entries) = (null_mut(), (base + table::OFFSET) as _);
            match RtlAddGrowableFunctionTable(&mut handle, entries, pages, pages, base, base + length) {
                0 => Ok(()),
                status => Err(io::Error::other(format!("no unwind table, status {status:#x}"))),
            }
        });
        registered.inspect_err(|_| _ = VirtualFree(base as _, 0, MEM_RELEASE))?;
        Ok(base + table_bytes..base + length)
    }
}

/// # Safety
/// `place` is reserved, unused and as long as the function.
pub(super) unsafe fn write(place: Range<usize>, function: Function) -> io::Result<()> {
    let (start, bytes) = (place.start as *mut u8, function.bytes);
    // SAFETY: nothing else lies in these pages.
    unsafe {
        commit(&place)?;
        start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        checked(VirtualProtect(start.cast(), place.len(), PAGE_EXECUTE_READ, &mut 0) != 0)?;
        checked(FlushInstructionCache(GetCurrentProcess(), start.cast(), bytes.len()) != 0)?;
        if cfg!(target_arch = "aarch64") {
            // It interrupts the other cores, which then drop what they fetched ahead.
            FlushProcessWriteBuffers();
        }
        #[cfg(target_arch = "x86_64")]
        table::describe(place, function)?;
    }
    Ok(())
}

/// # Safety
/// The pages are reserved and unused.
pub(super) unsafe fn release(pages: Range<usize>) {
    // SAFETY: nobody needs what they hold.
    unsafe { VirtualFree(pages.start as _, pages.len(), MEM_DECOMMIT) };
}

/// # Safety
/// The pages are reserved and unused.
unsafe fn commit(pages: &Range<usize>) -> io::Result<()> {
    // SAFETY: as the caller says.
    let start = unsafe { VirtualAlloc(pages.start as _, pages.len(), MEM_COMMIT, PAGE_READWRITE) };
    checked(!start.is_null())
}

fn checked(has_succeeded: bool) -> io::Result<()> {
    if has_succeeded { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg_attr(target_arch = "aarch64", path = "windows_aarch64.rs")]
#[cfg_attr(target_arch = "x86_64", path = "windows_x86.rs")]
mod table;
