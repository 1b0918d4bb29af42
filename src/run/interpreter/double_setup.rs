//! A float program's work on parameters alone, which is done in double and rounded once.

use std::mem::MaybeUninit;

use super::Interpreter;
use crate::lower::LoweredTape;
use crate::math::Real;

#[derive(Debug)]
pub(super) struct DoubleSetup {
    pub work: Interpreter<f64>,
    /// How many of the first parameters it reads.
    param_count: usize,
}

impl DoubleSetup {
    pub fn new(tape: &LoweredTape) -> Self {
        Self { work: Interpreter::new(tape), param_count: tape.param_count() }
    }

    /// Room for the rounded outputs, then for the doubles wherever they come to be aligned.
    #[inline(always)]
    pub fn scratch_len<T>(&self) -> usize {
        let doubles = self.param_count + self.work.output_count() + self.work.slot_count() + 1;
        self.work.output_count() + doubles * size_of::<f64>() / size_of::<T>()
    }

    /// Returns the rounded outputs, which lie in `scratch`. The caller masks traps.
    ///
    /// # Safety
    /// There is a number for each of the program's parameters.
    pub unsafe fn run<P: Real, T: Real>(
        &self,
        params: *const P,
        scratch: &mut [MaybeUninit<T>],
    ) -> *const T {
        let (rounded, rest) = scratch.split_at_mut(self.work.output_count());
        // SAFETY: any bytes are a `MaybeUninit`.
        let doubles = unsafe { rest.align_to_mut::<MaybeUninit<f64>>() }.1;
        let (widened, rest) = doubles.split_at_mut(self.param_count);
        let (outputs, slots) = rest.split_at_mut(rounded.len());
        // SAFETY: the work reads only the widened parameters, has no inputs, and writes each output.
        unsafe {
            (0..).zip(&mut *widened).for_each(|(at, it)| _ = it.write((*params.add(at)).widen()));
            let outputs = outputs.as_mut_ptr().cast::<f64>();
            self.work.run_in(slots, std::ptr::null(), widened.as_ptr().cast(), outputs);
            (0..).zip(&mut *rounded).for_each(|(at, it)| _ = it.write(T::narrow(*outputs.add(at))));
        }
        rounded.as_ptr().cast()
    }
}
