//! The handles that a host makes of a program, and every method of [`Program`].

mod arrays;
mod checked;
mod devices;
mod export;
mod host;
mod jit;
mod listing;
mod numbers;
mod partition;
mod prepared;
mod program;
mod prune;
mod scatter;
mod state;
mod sweeps;
pub(crate) mod symbolic;

use crate::base::error::{Result, invalid};
pub use jit::{DirectKernel, Jit, MAX_DIRECT_INPUTS};
pub use listing::{Instruction, Tape};
pub use prepared::{Context, ContextKernel, Prepared};
pub use program::{Program, constant};
pub use scatter::{Scatter, Zeros};
pub use state::State;

fn check_index(index: usize, length: usize) -> Result<()> {
    let error = || invalid(format_args!("index {index} is not below {length}"));
    (index < length).then_some(()).ok_or_else(error)
}
