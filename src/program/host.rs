//! A function of the host's that formulas may call.

use std::ffi::c_void;
use std::sync::Arc;

/// Computes `results` from `arguments`, and returns 0, or anything else to fail the point.
pub type Callback = unsafe extern "C" fn(
    arguments: *const f64,
    argument_count: usize,
    results: *mut f64,
    result_count: usize,
    data: *mut c_void,
) -> i32;

#[derive(Debug)]
pub(crate) struct HostFunction {
    pub name: String,
    /// Whether equal arguments give equal results, with no other effect.
    pub pure: bool,
    pub callback: Callback,
    /// The address of the host's data.
    pub data: usize,
    /// Takes the same arguments, and gives d result[i] / d argument[j], row by row.
    pub derivative: Option<Arc<HostFunction>>,
}
