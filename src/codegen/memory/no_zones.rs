//! Only Linux on x86-64 and Arm has zones.

use std::io;
use std::ops::Range;

use super::Stack;

pub(super) fn open() -> io::Result<[(Stack, Range<usize>); 0]> {
    Ok([])
}

pub(super) fn stub(_: usize, _: Stack) -> Option<Vec<u8>> {
    None
}
