//! A region's unwind table on x86-64. A function with a frame record has the entry of its first page.
//! Other entries are empty, and Windows takes code without one for a leaf.

use std::io;
use std::mem::MaybeUninit;
use std::ops::Range;

use windows_sys::Win32::System::Memory::{MEMORY_BASIC_INFORMATION, VirtualQuery};

use super::{PAGE, checked};
use crate::codegen::memory::{Function, Stack};

/// A `RUNTIME_FUNCTION`: the offsets in the region of its start, its end and its `UNWIND_INFO`.
pub(super) type Entry = [u32; 3];

/// The `UNWIND_INFO` of every function, which is for [`X86_PROLOGUE`](super::super::X86_PROLOGUE).
const UNWIND_INFO: [[u8; 2]; 4] = [
    [1, 8],    // version 1, with a prologue of 8 bytes
    [2, 5],    // two steps, and rbp is the frame pointer
    [8, 0x03], // after 8 bytes it is set
    [5, 0x50], // after 5 bytes it is pushed
];
const INFO_OFFSET: u32 = 8;

/// Where the entries start in a region.
pub(super) const OFFSET: usize = 16;

/// # Safety
/// The table of the region at `base` is writable.
pub(super) unsafe fn start(base: usize, pages: u32) {
    // SAFETY: as the caller says.
    unsafe {
        ((base + INFO_OFFSET as usize) as *mut [[u8; 2]; 4]).write(UNWIND_INFO);
        for page in (base..).step_by(PAGE).take(pages as usize) {
            set(base, page, page..page);
        }
    }
}

/// Other threads may be searching the table. These entries stay within `place`, so they stay in order
/// with those of any function that is running. So do those that a freed function leaves, since its pages
/// are used again from the first on.
///
/// # Safety
/// `place` is the function's, in a region.
pub(super) unsafe fn describe(place: Range<usize>, function: Function) -> io::Result<()> {
    let end = place.start + function.bytes.len();
    let start = if function.stack == Stack::Linked { place.start + function.entry } else { end };
    let mut facts = MaybeUninit::<MEMORY_BASIC_INFORMATION>::uninit();
    // SAFETY: the call fills `facts`, and the region has an entry for each page.
    unsafe {
        checked(VirtualQuery(place.start as _, facts.as_mut_ptr(), size_of_val(&facts)) != 0)?;
        let base = facts.assume_init().AllocationBase as usize;
        for page in place.clone().step_by(PAGE) {
            set(base, page, if page == place.start { start..end } else { end..end });
        }
    }
    Ok(())
}

/// # Safety
/// `page` lies in the region at `base`, whose table is writable.
unsafe fn set(base: usize, page: usize, code: Range<usize>) {
    let entry = [(code.start - base) as u32, (code.end - base) as u32, INFO_OFFSET];
    // SAFETY: as the caller says.
    unsafe { ((base + OFFSET) as *mut Entry).add((page - base) / PAGE).write_volatile(entry) }
}
