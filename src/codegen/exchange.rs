//! What passes between generated code and a kernel's cold path, and the Rust side of that call.

use std::mem::{MaybeUninit, offset_of};

use super::backend::{ColdCall, Encoder, Label};
use super::registers::{RegOrMem, Registers, numbers};
use crate::base::fpenv;
use crate::math::{Kernel, Real};

/// What a call passes, in the caller's frame. Only the first `lanes` of each vector are set.
#[repr(C)]
pub(super) struct Exchange {
    pub arguments: [Vector; 2],
    pub value: Vector,
    /// A bit for each lane whose value stands.
    pub in_range: u32,
    pub lanes: u8,
    kernel: Kernel,
}

#[repr(C, align(8))]
pub(super) struct Vector([MaybeUninit<u8>; 64]);

/// The routine that a function's cold calls share.
#[derive(Clone, Copy)]
pub(super) struct ColdRoutine {
    pub label: Label,
    /// The offset of their exchange in the frame.
    pub exchange: usize,
}

impl ColdRoutine {
    pub fn new(code: &mut impl Encoder, alignment: usize) -> Self {
        let label = code.new_label();
        Self { label, exchange: code.frame().reserve(size_of::<Exchange>(), alignment) }
    }
}

impl<E: Encoder> Registers<'_, E> {
    /// Stores the value and the arguments of `call` in the exchange at this offset in the frame. The
    /// value's register is left with garbage.
    pub fn fill_exchange(&mut self, exchange: usize, call: ColdCall) {
        let ColdCall { kernel, shape, arguments, value, .. } = call;
        self.code.spill(exchange + offset_of!(Exchange, value), value, shape);
        let arguments =
            arguments[..kernel.arity()].iter().zip((exchange..).step_by(size_of::<Vector>()));
        for (&argument, place) in arguments.clone() {
            if let RegOrMem::Register(number) = argument {
                self.code.spill(place, number, shape);
            }
        }
        // Those in memory go through the value's register, so they come after any that it holds.
        for (&argument, place) in arguments {
            if let RegOrMem::Memory(var) = argument {
                self.load(var, value);
                self.code.spill(place, value, shape);
            }
        }
    }
}

impl Exchange {
    /// The bytes from `lanes` on.
    pub fn description(call: ColdCall) -> u16 {
        u16::from_le_bytes([call.shape.lanes() as u8, call.kernel as u8])
    }

    pub fn patch<T: Real>(&mut self) {
        let Self { arguments, value, in_range, lanes, kernel } = self;
        let [x, y] = [0, kernel.arity() - 1].map(|at| arguments[at].0.as_ptr().cast::<T>());
        let value = value.0.as_mut_ptr().cast::<T>();
        let mut left = !*in_range & ((1u32 << *lanes) - 1);
        // SAFETY: the caller stored this many lanes of `T` in each vector that the kernel takes.
        unsafe {
            for lane in numbers(left.into()).map(usize::from) {
                if let Some(known) = kernel.saturated(*x.add(lane)) {
                    *value.add(lane) = known;
                    left &= !(1 << lane);
                }
            }
            let lanes = || numbers(left.into()).map(usize::from);
            let settle = |lane| *value.add(lane) = kernel.eval(*x.add(lane), *y.add(lane));
            if left != 0 && fpenv::contained(|| lanes().for_each(settle)).is_none() {
                lanes().for_each(|lane| *value.add(lane) = T::narrow(f64::NAN));
            }
        }
    }
}
