//! Math functions, each written once over [`Lanes`].
//!
//! Folding, the interpreters and the code generators all run the same operations in the same
//! order, so they give the same bits.

mod arc;
mod bessel;
mod bessel_orders;
mod bits;
mod coefficients;
pub(crate) mod double_double;
mod elliptic;
mod ends;
mod error_function;
mod exact;
mod exponential;
mod gamma;
mod hash;
mod hyperbolic;
mod kernel;
mod lambert;
mod lanes;
mod logarithm;
#[cfg(all(windows, target_env = "gnu"))]
mod mingw;
mod modified_bessel;
mod outcome;
mod pair;
mod polygamma;
mod polynomial;
mod power;
mod precision;
mod primitive;
mod root;
mod run;
mod scalar;
mod series;
mod special_coefficients;
mod trigonometric;
mod turns;

pub use double_double::DoubleDouble;
pub(crate) use kernel::Kernel;
pub(crate) use lanes::Lanes;
pub(crate) use outcome::{Mode, Outcome};
pub(crate) use power::multiply_out;
pub(crate) use precision::Precision;
pub(crate) use primitive::{Primitive, each_primitive};
#[cfg(all(test, emitter))]
pub(crate) use run::PANICKING_ARGUMENT;
pub(crate) use run::vectorised;
pub use scalar::Real;
pub(crate) use scalar::is_nan;
