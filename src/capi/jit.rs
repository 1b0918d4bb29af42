//! Native code for one point, with the parameters passed at each call.

use std::mem::MaybeUninit;

use super::boundary::{guard, needed, produce};
use super::error::{hx_error, hx_status};
use super::program::{hx_program, program_of};
use super::rows::Rows;
use crate::Jit;

/// Native code for one point a call.
// In float: hx_jit_f32
pub struct hx_jit(pub(super) Jit<f64>);

/// Evaluates one point, and checks nothing. The outputs may overlap the inputs.
// In float: hx_kernel_f32
pub type hx_kernel =
    Option<unsafe extern "C" fn(inputs: *const f64, params: *const f64, outputs: *mut f64)>;

/// A kernel that takes each input as an argument, then `params`, and returns the one output. Cast
/// it to that type, such as `double (*)(double x, double y, const double *params)`.
pub type hx_direct_kernel = Option<unsafe extern "C" fn()>;

/// Compiles a program to native code. Where the host refuses executable memory, it gives
/// HX_ERROR_JIT_COMPILATION; `hx_prepared_new` works there too.
// In float: hx_jit_f32_new
#[unsafe(no_mangle)]
pub extern "C" fn hx_jit_new(
    program: Option<&hx_program>,
    jit: Option<&mut MaybeUninit<Option<Box<hx_jit>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(jit, error, || Ok(Box::new(hx_jit(Jit::new(program_of(program)?)?))))
}

/// The raw function, valid while the handle lives.
// In float: hx_jit_f32_kernel
#[unsafe(no_mangle)]
pub extern "C" fn hx_jit_kernel(jit: Option<&hx_jit>) -> hx_kernel {
    jit.map(|jit| jit.0.kernel())
}

/// The function with its inputs in registers, valid while the handle lives. The program must have
/// one output and `input_count` inputs, at most 8. If it has no parameters, `params` may be left
/// out of the type: `double (*)(double, double, double)`.
// In float: hx_jit_f32_direct_kernel
#[unsafe(no_mangle)]
pub extern "C" fn hx_jit_direct_kernel(
    jit: Option<&hx_jit>,
    input_count: usize,
    kernel: Option<&mut MaybeUninit<hx_direct_kernel>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(kernel, error, || needed(jit, "jit")?.0.direct_kernel(input_count))
}

/// Calls the kernel, after checking the arguments.
// In float: hx_jit_f32_call
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_jit_call(
    jit: Option<&hx_jit>,
    inputs: *const f64,
    input_count: usize,
    params: *const f64,
    param_count: usize,
    outputs: *mut f64,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let point = Rows((inputs, input_count), (params, param_count), (outputs, output_count));
    // SAFETY: C passes arrays of the counts that it gives.
    guard(error, || unsafe {
        let (counts, inputs, params, outputs) = point.starts()?;
        needed(jit, "jit")?.0.call_raw(counts, inputs, params, outputs)
    })
}

/// Frees the handle and its code.
// In float: hx_jit_f32_free
#[unsafe(no_mangle)]
pub extern "C" fn hx_jit_free(jit: Option<Box<hx_jit>>) {
    drop(jit);
}

float_twins!("jit");
