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
mod select;
#[cfg(test)]
mod tests;

pub(super) use batch::{BatchFunction, batch_code};
pub(crate) use forward::forwarding_code;
pub(crate) use point::{Convention, point_code};
#[cfg(test)]
pub(super) use {batch::batch_assembly, select::X86Op};
