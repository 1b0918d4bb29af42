//! The engines, which run a tape or the machine code made of it: for a point, and for many.

pub(crate) mod batch;
mod compiled;
pub(crate) mod flat;
#[cfg(unix)]
mod fork;
pub(crate) mod interpreter;
mod params;
#[cfg_attr(not(feature = "jit"), path = "no_point.rs")]
pub(crate) mod point;
mod printable;

pub(crate) use batch::Blocks;
pub use batch::{Array, Arrays, ArraysMut, Batch, DeviceArray, Strided};
pub(crate) use compiled::{Compiled, Counts};
pub use params::Params;

/// Evaluates one point, given the inputs, the parameters and room for the outputs. It checks
/// nothing. The outputs may overlap the other two.
pub type PointKernel<T> = unsafe extern "C" fn(*const T, *const T, *mut T);
