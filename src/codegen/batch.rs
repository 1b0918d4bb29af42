//! A batch function, and how it is called.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::memory::Code;
use super::x86::{BatchFunction, batch_code};
use crate::base::scratch::with_scratch;
use crate::base::target::Target;
use crate::lower::LoweredTape;

#[derive(Debug)]
pub(crate) struct NativeBatch(Code);

impl NativeBatch {
    pub fn disassemble(&self) -> String {
        self.0.disassemble()
    }

    /// With `streams`, the fast loop prefetches its inputs and stores past the caches. `None` if
    /// the host refuses executable memory.
    pub fn new(tape: &LoweredTape, target: Target, streams: bool) -> Option<Self> {
        batch_code(tape, target, streams).ok().map(Self)
    }

    /// # Safety
    /// `T` is the tape's precision, and the CPU has the instruction set. There is a column with
    /// these points for each input and output, and a number for each parameter. If the code
    /// streams, each output's first point is at a multiple of `STREAMING_ALIGNMENT`.
    #[inline(always)]
    pub unsafe fn run<T>(
        &self,
        points: Range<usize>,
        inputs: &[*const T],
        params: *const T,
        outputs: &[*mut T],
    ) {
        let (inputs, outputs, end) =
            (inputs.as_ptr(), outputs.as_ptr(), points.end * size_of::<T>());
        with_scratch(
            self.0.frame_bytes,
            #[inline(always)]
            move |frame: &mut [MaybeUninit<u8>]| {
                let mut done = points.start * size_of::<T>();
                while done < end {
                    // SAFETY: the code has this type, and the columns have the points up to `end`.
                    done = unsafe {
                        let function: BatchFunction<T> = std::mem::transmute(self.0.entry());
                        function(end, inputs, outputs, params, frame.as_mut_ptr().cast(), done)
                    };
                }
            },
        );
    }
}
