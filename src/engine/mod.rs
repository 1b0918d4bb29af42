//! The engines, which run a tape or encode it as machine code, and the public handles to them.

mod batch;
#[cfg(feature = "jit")]
mod code;
mod host;
mod interpreter;
mod isa;
mod jit;
mod prepared;
mod program;
mod scratch;
pub(crate) mod traps;
#[cfg(all(feature = "jit", target_arch = "x86_64"))]
mod x86;

pub use batch::{Array, Batch, Strided};
pub use jit::{DirectKernel, Jit, Kernel, MAX_DIRECT_INPUTS};
pub use prepared::Prepared;
pub(crate) use program::Counts;
pub use program::{Program, constant};
pub(crate) use scratch::with_scratch;
