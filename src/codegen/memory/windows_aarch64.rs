//! A region's unwind table on Arm. Only Cranelift's code lies there, which has a frame record at the top
//! of its frame, so each page is described as the middle of such a function.

use super::PAGE;

/// A `RUNTIME_FUNCTION`: the offset of its start in the region, and its packed unwind data.
pub(super) type Entry = [u32; 2];

/// A fragment without a prologue, of a page's words, with chained frames and 16 bytes of its own.
const PACKED: u32 = 2 | (PAGE as u32 / 4) << 2 | 3 << 21 | 1 << 23;

/// Where the entries start in a region.
pub(super) const OFFSET: usize = 0;

/// # Safety
/// The table of the region at `base` is writable.
pub(super) unsafe fn start(base: usize, pages: u32) {
    for page in 0..pages {
        // SAFETY: as the caller says.
        unsafe { (base as *mut Entry).add(page as usize).write([page * PAGE as u32, PACKED]) }
    }
}
