//! The host's functions: adding them, and Rust closures as such functions.

use std::ffi::c_void;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice::{from_raw_parts, from_raw_parts_mut};
use std::sync::Arc;

use crate::base::error::Result;
use crate::front::resolve::{check_name, invalid_name};
use crate::graph::{ArrayFn, Functions, HostFunction, PointFn, Routine};
use crate::numbers::Interval;

impl Functions {
    /// Adds a function, which hides a built-in of the same name. No name may be taken already.
    pub fn add(&mut self, function: HostFunction) -> Result<()> {
        let refuse = |name, fault| Err(invalid_name("function", name, fault));
        for name in function.names() {
            check_name("function", name)?;
            if self.find(name).is_some() {
                return refuse(name, "is registered already");
            }
        }
        if function.arity.is_empty() || function.result_count == 0 {
            return refuse(&function.name, "needs an arity that some call can have, and a result");
        }
        self.insert(function);
        Ok(())
    }
}

impl HostFunction {
    /// A function with one result, which is not pure. `compute(arguments, results)` returns
    /// whether it succeeded. If not, or if it panics, the point fails like a broken `require`.
    ///
    /// ```
    /// let mut options = hotexpr::Options::default();
    /// options.functions.add(hotexpr::HostFunction::new("twice", 1..=1, |arguments, results| {
    ///     results[0] = 2.0 * arguments[0];
    ///     true
    /// }))?;
    /// let mut value = [0.0];
    /// hotexpr::Program::compile_with("twice(x)", None, &options)?.eval(&[4.0], &[], &mut value)?;
    /// assert_eq!(value, [8.0]);
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    pub fn new(
        name: &str,
        arity: RangeInclusive<usize>,
        compute: impl Fn(&[f64], &mut [f64]) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self::of(name, arity, point_routine(compute))
    }

    /// Adds the derivative, which gives `d result[i] / d argument[j]`, row by row, and is pure.
    pub fn with_derivative(
        mut self,
        compute: impl Fn(&[f64], &mut [f64]) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.set_derivative(point_routine(compute));
        self
    }

    /// Adds a form for intervals, whose results must hold every value that the function takes.
    pub fn with_interval_form(
        mut self,
        compute: impl Fn(&[Interval], &mut [Interval]) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.interval = Some(point_routine(compute));
        self
    }

    /// Adds a form for complex programs. Each number is its real and its imaginary part.
    pub fn with_complex_form(
        mut self,
        compute: impl Fn(&[[f64; 2]], &mut [[f64; 2]]) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.complex = Some(point_routine(compute));
        self
    }

    /// Adds a form that takes a column for each argument and result, for batches.
    pub fn with_array_form<F>(mut self, compute: F) -> Self
    where
        F: Fn(&[&[f64]], &mut [&mut [f64]]) -> bool + Send + Sync + 'static,
    {
        unsafe extern "C" fn forward<F: Fn(&[&[f64]], &mut [&mut [f64]]) -> bool>(
            count: usize,
            arguments: *const *const f64,
            argument_count: usize,
            results: *const *mut f64,
            result_count: usize,
            data: *mut c_void,
        ) -> i32 {
            // SAFETY: engines pass separate, initialised columns of `count` numbers, and our `F`.
            status(|| unsafe {
                let arguments = from_raw_parts(arguments, argument_count).iter();
                let arguments: Vec<_> = arguments.map(|&at| from_raw_parts(at, count)).collect();
                let results = from_raw_parts(results, result_count).iter();
                let mut results: Vec<_> =
                    results.map(|&at| from_raw_parts_mut(at, count)).collect();
                (*data.cast::<F>())(&arguments, &mut results)
            })
        }
        self.array = Some(routine(forward::<F> as ArrayFn, compute));
        self
    }
}

/// `E` is a double, or a pair of them.
fn point_routine<E, F: Fn(&[E], &mut [E]) -> bool + Send + Sync + 'static>(
    compute: F,
) -> Routine<PointFn> {
    unsafe extern "C" fn forward<E, F: Fn(&[E], &mut [E]) -> bool>(
        arguments: *const f64,
        argument_count: usize,
        results: *mut f64,
        result_count: usize,
        data: *mut c_void,
    ) -> i32 {
        // SAFETY: engines pass separate arrays of these counts, and our `F`.
        status(|| unsafe {
            results.cast::<E>().write_bytes(0, result_count);
            let results = from_raw_parts_mut(results.cast(), result_count);
            (*data.cast::<F>())(from_raw_parts(arguments.cast(), argument_count), results)
        })
    }
    routine(forward::<E, F> as PointFn, compute)
}

fn routine<F>(function: F, closure: impl Send + Sync + 'static) -> Routine<F> {
    let owner = Arc::new(closure);
    Routine { function, data: Arc::as_ptr(&owner).expose_provenance(), owner }
}

/// Generated code has no unwind tables, so a panic stops here.
fn status(compute: impl FnOnce() -> bool) -> i32 {
    i32::from(!catch_unwind(AssertUnwindSafe(compute)).unwrap_or(false))
}
