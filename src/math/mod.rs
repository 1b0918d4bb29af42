//! Math functions, each written once over [`Lanes`].
//!
//! Folding, the interpreters and the code generators all run the same operations in the same
//! order, so they give the same bits.

mod kernel;
mod lanes;
mod outcome;
mod primitive;
mod scalar;

pub(crate) use kernel::Kernel;
pub(crate) use lanes::{Lanes, Precision};
pub(crate) use outcome::{Mode, Outcome};
pub(crate) use primitive::Primitive;
pub use scalar::Real;
