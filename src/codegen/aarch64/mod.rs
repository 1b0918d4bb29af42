//! The AArch64 back end: NEON for batches and for points.
//!
//! `select` and `combine` choose instructions, `encode` writes them for real registers, and `batch`
//! and `point` wrap them in a function, which `assembly` turns into bytes.
//!
//! `x16`, `x17` and `v31` are scratch registers in every function, and `x18` is the system's.

mod assembly;
mod batch;
#[cfg(all(test, target_arch = "x86_64"))]
mod code_tests;
mod cold;
mod combine;
mod encode;
mod forward;
mod general;
mod host;
mod lookup;
mod opcodes;
mod point;
mod ports;
mod prologue;
mod select;
mod tail;
#[cfg(all(test, target_arch = "aarch64"))]
mod tests;

pub(super) use batch::{BatchFunction, batch_code};
pub(crate) use forward::forwarding_code;
pub(crate) use point::point_code;
