//! From a tape to machine code: our emitter, and Cranelift for points on other CPUs.
//!
//! `select` turns a tape into the operations of `ir`, as often as `unroll` says. `pipeline` and
//! `schedule` reorder them, `emit` and `registers` give them real registers, and `loops` puts a
//! batch's loops around them. In debug builds, `verify` checks each of those steps. None knows an
//! instruction set: `backend` has what one must supply. `source` prints a tape as C instead.
// NEON has no use for some of what the shared passes offer, such as operands in memory.
#![cfg_attr(target_arch = "aarch64", allow(dead_code))]

// On x86-64, the tests make its code and read it.
#[cfg(all(emitter, any(test, target_arch = "aarch64")))]
#[cfg_attr(target_arch = "x86_64", allow(unused_imports, dead_code))]
mod aarch64;
mod backend;
#[cfg_attr(not(emitter), path = "no_batch.rs")]
mod batch;
mod columns;
#[cfg(feature = "jit")]
#[cfg_attr(not(feature = "cranelift"), path = "cranelift/absent.rs")]
pub(crate) mod cranelift;
mod deferred;
#[cfg(feature = "jit")]
mod disassembly;
mod emit;
mod exchange;
mod frame;
mod ir;
mod liveness;
mod loops;
#[cfg(feature = "jit")]
pub(crate) mod memory;
mod newton;
mod pipeline;
mod registers;
mod schedule;
mod select;
pub(crate) mod source;
#[cfg(all(test, emitter))]
mod tests;
mod unroll;
mod verify;
#[cfg(all(emitter, target_arch = "x86_64"))]
mod x86;

#[cfg(all(emitter, target_arch = "aarch64"))]
pub(crate) use aarch64::{forwarding_code, point_code};
pub(crate) use batch::NativeBatch;
#[cfg(all(emitter, target_arch = "x86_64"))]
pub(crate) use x86::{forwarding_code, point_code};

/// Stores past the caches start at a multiple of this, a cache line.
pub(crate) const STREAMING_ALIGNMENT: usize = 64;

/// The arguments of a generated function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prototype {
    /// Those of a [`Kernel`](crate::Kernel).
    Pointers,
    /// Those of a [`DirectKernel`](crate::DirectKernel).
    Direct { inputs: usize },
    /// Those of a [`Kernel`](crate::Kernel), then memory for the frame.
    Framed,
}
