//! Without a back end there are no native batches.

use std::ops::Range;

use crate::base::target::Target;
use crate::lower::LoweredTape;

#[derive(Debug)]
pub(crate) enum NativeBatch {}

impl NativeBatch {
    pub fn new(_: &LoweredTape, _: Target, _: bool) -> Option<Self> {
        None
    }

    pub fn disassemble(&self) -> String {
        match *self {}
    }

    pub unsafe fn run<T>(
        &self,
        _: Range<usize>,
        _: &[*const T],
        _: *const T,
        _: &[*mut T],
    ) -> usize {
        match *self {}
    }
}
