//! A function with its parameters set: the handle that serves most needs.

use std::ffi::{c_char, c_int};
use std::mem::{MaybeUninit, transmute};

use super::boundary::{array, guard, needed, produce, slice, text};
use super::error::{hx_error, hx_status};
use super::jit::hx_direct_kernel;
use super::program::{hx_program, program_of};
use crate::base::error::Result;
use crate::{Batch, Params, Prepared, Real};

/// A point function with its parameters set, and the work on those alone already done. It runs
/// native code, or the interpreter where the host allows none. Threads may share one, as long as
/// none sets a parameter meanwhile. For many points, see `hx_prepared_eval_arrays` and
/// `hx_prepared_sweep`.
// In float: hx_prepared_f32
pub struct hx_prepared(pub(super) Prepared<f64>);

/// What the kernels of an `hx_prepared` need of its parameters. It is not an array of them.
// In float: hx_context_f32
pub struct hx_context;

/// Evaluates one point of an `hx_prepared`, and checks nothing. The outputs may overlap the inputs.
// In float: hx_context_kernel_f32
pub type hx_context_kernel =
    Option<unsafe extern "C" fn(inputs: *const f64, context: *const hx_context, outputs: *mut f64)>;

/// The batch code and the parameters of a handle, all of which must be set.
#[inline(always)]
pub(super) fn ready<T: Real>(prepared: Option<&Prepared<T>>) -> Result<(&Batch<T>, Params<'_, T>)> {
    let prepared = needed(prepared, "prepared")?;
    prepared.check_bound()?;
    Ok((prepared.batch()?, prepared.unrounded_params()))
}

/// Compiles a program, and sets its parameters.
// In float: hx_prepared_f32_new
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_prepared_new(
    program: Option<&hx_program>,
    params: *const f64,
    param_count: usize,
    prepared: Option<&mut MaybeUninit<Option<Box<hx_prepared>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(prepared, error, || {
        // SAFETY: C passes arrays of the counts that it gives.
        let params = unsafe { slice(params, param_count, "params") }?;
        Ok(Box::new(hx_prepared(Prepared::new(program_of(program)?, params)?)))
    })
}

/// Compiles a program whose parameters are set later. Until all without a default are, a call with
/// a status fails, and a kernel takes the missing ones as NaN.
// In float: hx_prepared_f32_new_unbound
#[unsafe(no_mangle)]
pub extern "C" fn hx_prepared_new_unbound(
    program: Option<&hx_program>,
    prepared: Option<&mut MaybeUninit<Option<Box<hx_prepared>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(prepared, error, || Ok(Box::new(hx_prepared(Prepared::unbound(program_of(program)?)?))))
}

/// Whether every parameter has a value.
// In float: hx_prepared_f32_is_bound
#[unsafe(no_mangle)]
pub extern "C" fn hx_prepared_is_bound(prepared: Option<&hx_prepared>) -> bool {
    prepared.is_some_and(|prepared| prepared.0.is_bound())
}

/// A copy that shares the code, and has parameters of its own.
// In float: hx_prepared_f32_clone
#[unsafe(no_mangle)]
pub extern "C" fn hx_prepared_clone(
    prepared: Option<&hx_prepared>,
    copy: Option<&mut MaybeUninit<Option<Box<hx_prepared>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(copy, error, || Ok(Box::new(hx_prepared(needed(prepared, "prepared")?.0.clone()))))
}

/// The parameters as last set, valid while the handle lives.
// In float: hx_prepared_f32_params
#[unsafe(no_mangle)]
pub extern "C" fn hx_prepared_params(prepared: Option<&hx_prepared>) -> *const f64 {
    prepared.map_or(std::ptr::null(), |prepared| prepared.0.params().as_ptr())
}

/// Sets all the parameters. `params` may be what `hx_prepared_params` gave.
// In float: hx_prepared_f32_set_params, hx_prepared_f32_set_params_mixed
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_prepared_set_params(
    prepared: Option<&mut hx_prepared>,
    params: *const f64,
    param_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes an array of the count that it gives.
    guard(error, || unsafe {
        let params = array(params, param_count, "params")?;
        needed(prepared, "prepared")?.0.set_params_raw(params, param_count)
    })
}

/// Sets one parameter by name.
// In float: hx_prepared_f32_set_param
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_prepared_set_param(
    prepared: Option<&mut hx_prepared>,
    name: *const c_char,
    value: f64,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    guard(error, || unsafe {
        needed(prepared, "prepared")?.0.set_param(text(name, "name")?, value)
    })
}

/// The raw function, valid while the handle lives. Pass it `hx_prepared_context`.
// In float: hx_prepared_f32_kernel
#[unsafe(no_mangle)]
pub extern "C" fn hx_prepared_kernel(prepared: Option<&hx_prepared>) -> hx_context_kernel {
    let kernel = prepared.map(|prepared| prepared.0.kernel());
    // SAFETY: the two types differ only in what a pointer points to.
    unsafe { transmute::<Option<_>, hx_context_kernel>(kernel) }
}

/// As `hx_jit_direct_kernel`, but the function always takes the context as its last argument:
/// `double (*)(double x, double y, const hx_context *)`. With one input, it also serves as the
/// `double (*)(double, void *)` that GSL and QUADPACK take.
// In float: hx_prepared_f32_direct_kernel
#[unsafe(no_mangle)]
pub extern "C" fn hx_prepared_direct_kernel(
    prepared: Option<&hx_prepared>,
    input_count: usize,
    kernel: Option<&mut MaybeUninit<hx_direct_kernel>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(kernel, error, || needed(prepared, "prepared")?.0.direct_kernel(input_count))
}

/// What the kernels need of the parameters. The address stays the same while the handle lives.
// In float: hx_prepared_f32_context
#[unsafe(no_mangle)]
pub extern "C" fn hx_prepared_context(prepared: Option<&hx_prepared>) -> *const hx_context {
    prepared.map_or(std::ptr::null(), |prepared| prepared.0.context().cast())
}

/// Whether its kernel is native code. That of a very large program calls the interpreter.
// In float: hx_prepared_f32_is_native
#[unsafe(no_mangle)]
pub extern "C" fn hx_prepared_is_native(prepared: Option<&hx_prepared>) -> bool {
    prepared.is_some_and(|prepared| prepared.0.is_native())
}

/// Calls the kernel, after checking the arguments.
// In float: hx_prepared_f32_call
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_prepared_call(
    prepared: Option<&hx_prepared>,
    inputs: *const f64,
    input_count: usize,
    outputs: *mut f64,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes arrays of the counts that it gives, which `call_raw` checks.
    guard(error, || unsafe {
        array(inputs, input_count, "inputs")?;
        array(outputs, output_count, "outputs")?;
        needed(prepared, "prepared")?.0.call_raw((inputs, input_count), (outputs, output_count))
    })
}

/// The one output, or NaN where `hx_prepared_call` would fail. The order of the arguments is SciPy's:
/// this is its `double (*)(int, double *, void *)`, with the handle as the user data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_prepared_value(
    input_count: c_int,
    inputs: *const f64,
    prepared: Option<&hx_prepared>,
) -> f64 {
    let mut value = f64::NAN;
    // SAFETY: C passes an array of the count that it gives, and a wrong count is never used.
    unsafe { hx_prepared_call(prepared, inputs, input_count as usize, &mut value, 1, None) };
    value
}

/// Frees the handle, and with its last copy the code.
// In float: hx_prepared_f32_free
#[unsafe(no_mangle)]
pub extern "C" fn hx_prepared_free(prepared: Option<Box<hx_prepared>>) {
    drop(prepared);
}

float_twins!("prepared");
