//! iOS and its relatives kill an app that runs code without a signature, so none is ever mapped there.
//! Nor is any on a system that we do not know.

use std::io;
use std::ops::Range;

use super::Function;

pub(super) const SHARES_PAGES: bool = true;

pub(super) fn page_size() -> usize {
    super::heap::CHUNK
}

pub(super) fn reserve(_: usize) -> io::Result<Range<usize>> {
    Err(io::Error::other("this system allows none"))
}

pub(super) unsafe fn write(_: Range<usize>, _: Function) -> io::Result<()> {
    unreachable!("nothing is reserved")
}

pub(super) unsafe fn release(_: Range<usize>) {}
