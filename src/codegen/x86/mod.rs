//! The x86-64 back end: AVX2 and AVX-512 for batches, and AVX2 for points.
//!
//! `select` chooses instructions, `encode` writes them for real registers, and `batch` and `point`
//! wrap them in a function, which `assembly` turns into bytes.

mod assembly;
mod batch;
mod cold;
mod encode;
mod forward;
mod host;
mod lookup;
mod masked_compare;
mod masked_tail;
mod opcodes;
mod point;
mod ports;
mod rounding;
mod scalar_entry;
mod select;
#[cfg(test)]
mod tests;

pub(super) use batch::{BatchFunction, batch_code};
use point::Convention;
#[cfg(test)]
pub(super) use {batch::batch_assembly, select::X86Op};

use super::Prototype;
use super::memory::Code;
use crate::base::error::Result;
use crate::base::target::Target;
use crate::lower::LoweredTape;
use crate::math::Precision;

/// The function, or `None` if its frame is too large for the stack.
pub(crate) fn point_code(
    tape: &LoweredTape,
    target: Target,
    prototype: Prototype,
) -> Result<Option<Code>> {
    point::point_code(tape, target, prototype, Convention::HOST)
}

/// A function that passes its arguments on to `target(inputs, params, outputs, data)`.
pub(crate) fn forwarding_code(
    prototype: Prototype,
    precision: Precision,
    target_and_data: [*const (); 2],
) -> Result<Code> {
    forward::forwarding_code(prototype, precision, Convention::HOST, target_and_data)
}
