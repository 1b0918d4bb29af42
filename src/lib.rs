//! Turns formulas typed at run time into native and SIMD machine code.

mod builtins;
mod error;
mod math;
mod options;
mod program;
mod resolve;
mod syntax;

pub use error::{Error, Place, Result, Status};
pub use math::Real;
pub use options::{Isa, Options};
