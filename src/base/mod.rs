//! What every layer may use: errors, the floating-point state, targets, scratch memory and threads.

pub(crate) mod device;
pub(crate) mod error;
pub(crate) mod fpenv;
pub(crate) mod isa;
pub(crate) mod paths;
pub(crate) mod scratch;
pub(crate) mod target;
pub(crate) mod threads;
