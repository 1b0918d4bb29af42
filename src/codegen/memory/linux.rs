//! Linux and Android. Functions share pages, and other threads may be running those that are there.
//! So such pages are built aside, made executable, and moved over the old ones in one step.

use std::io;
use std::ops::Range;

use libc::{MAP_FIXED, MAP_POPULATE, PROT_EXEC, PROT_READ, PROT_WRITE};

use super::heap::CHUNK;
pub(super) use super::posix::page_size;
use super::posix::{self, copy, map, mapped, protect, reserve_as};
use super::{Function, caches, rounded_out};

pub(super) const SHARES_PAGES: bool = true;

/// Unused pages have these rights too. perf hears of no move, and looks an address up in its map
/// only if it was mapped as executable.
const RIGHTS: i32 = PROT_READ | PROT_EXEC;

/// `MREMAP_MAYMOVE | MREMAP_FIXED`. The crate `libc` has no `mremap` for Android.
const MOVE_TO_FIXED_PLACE: usize = 3;

pub(super) fn reserve(length: usize) -> io::Result<Range<usize>> {
    reserve_as(length, RIGHTS)
}

/// # Safety
/// `place` is reserved, unused and as long as the function. Nobody else writes meanwhile.
pub(super) unsafe fn write(place: Range<usize>, function: Function) -> io::Result<()> {
    // SAFETY: as the caller says.
    unsafe {
        match rounded_out(&place, page_size()) {
            pages if pages == place => posix::write(place, function)?,
            pages => replace(pages, place, function.bytes)?,
        }
    }
    caches::flush_pipelines();
    Ok(())
}

/// # Safety
/// The same, for a `place` within `pages`.
unsafe fn replace(mut pages: Range<usize>, place: Range<usize>, bytes: &[u8]) -> io::Result<()> {
    // What is moved stays a mapping of its own, and a process may have only so many. So the function
    // that completes a chunk takes all of that along.
    if place.start / CHUNK != place.end / CHUNK {
        pages.start = place.start / CHUNK * CHUNK;
    }
    // SAFETY: the old pages are readable. The new ones are ours alone until they replace those, and
    // differ from them only in `place`.
    unsafe {
        let aside = map(0..pages.len(), PROT_READ | PROT_WRITE, MAP_POPULATE)?;
        let new = |address: usize| aside.start + (address - pages.start);
        for kept in [pages.start..place.start, place.end..pages.end] {
            copy(std::slice::from_raw_parts(kept.start as _, kept.len()), new(kept.start));
        }
        copy(bytes, new(place.start));
        let moved = protect(&aside, RIGHTS).and_then(|()| {
            caches::clean(&aside);
            let (from, length, flags) = (aside.start, aside.len(), MOVE_TO_FIXED_PLACE);
            mapped(libc::syscall(libc::SYS_mremap, from, length, length, flags, pages.start) as _)
        });
        moved.inspect_err(|_| _ = libc::munmap(aside.start as _, aside.len()))?;
    }
    Ok(())
}

/// # Safety
/// The pages are reserved and unused.
pub(super) unsafe fn release(pages: Range<usize>) {
    // SAFETY: nobody needs what they hold, and they stay readable.
    unsafe {
        // A fresh mapping merges with its like, but in a small gap it would only add to the count.
        if pages.len() < CHUNK || clear(pages.clone()).is_err() {
            libc::madvise(pages.start as _, pages.len(), libc::MADV_DONTNEED);
        }
    }
}

/// Makes them reserved and unused.
///
/// # Safety
/// Nobody needs what the pages hold.
pub(super) unsafe fn clear(pages: Range<usize>) -> io::Result<Range<usize>> {
    // SAFETY: as the caller says.
    unsafe { map(pages, RIGHTS, MAP_FIXED) }
}
