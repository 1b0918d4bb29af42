//! The host's own functions.

use std::ffi::{CString, c_char, c_void};
use std::mem::{MaybeUninit, transmute};
use std::sync::Arc;

use super::boundary::{answer, c_string, guard, needed, optional_text, text};
use super::error::{hx_error, hx_status};
use super::interval::hx_interval;
use super::options::hx_options;
use crate::base::error::invalid;
use crate::front::resolve::no_function;
use crate::graph::{HostFunction, PointFn, Routine};

/// Computes `results` from `arguments`, in double whatever the engine's precision. It returns 0, or
/// anything else to fail the point as a broken `require` does. It must not throw or `longjmp`.
pub type hx_callback = Option<
    unsafe extern "C" fn(
        arguments: *const f64,
        argument_count: usize,
        results: *mut f64,
        result_count: usize,
        data: *mut c_void,
    ) -> i32,
>;

/// `hx_callback` for many points, with a column for each argument and result.
pub type hx_array_callback = Option<
    unsafe extern "C" fn(
        point_count: usize,
        arguments: *const *const f64,
        argument_count: usize,
        results: *const *mut f64,
        result_count: usize,
        data: *mut c_void,
    ) -> i32,
>;

/// `hx_callback` on intervals. The results must hold every value that the function takes.
pub type hx_interval_callback = Option<
    unsafe extern "C" fn(
        arguments: *const hx_interval,
        argument_count: usize,
        results: *mut hx_interval,
        result_count: usize,
        data: *mut c_void,
    ) -> i32,
>;

/// Frees a host function's data.
pub type hx_destructor = Option<unsafe extern "C" fn(data: *mut c_void)>;

/// A function that formulas may call. Start from all zeros, and set what you need.
#[repr(C)]
pub struct hx_host_function {
    /// Formulas may write it in any case. It hides a built-in of the same name.
    pub name: *const c_char,
    /// Other names, with commas between them; or NULL.
    pub aliases: *const c_char,
    /// The fewest arguments that it takes.
    pub arity: usize,
    /// The most, if that is more; SIZE_MAX for any number.
    pub max_arity: usize,
    /// How many numbers it gives, if more than one. They are an array.
    pub result_count: usize,
    /// Whether equal arguments give equal results, with no other effect. If not, it runs once for
    /// each call written and each point that reaches that call.
    pub is_pure: bool,
    /// Threads that share an engine call it at the same time.
    pub callback: hx_callback,
    /// If not NULL, batches call this instead, once for each tile of points.
    pub array_callback: hx_array_callback,
    /// If not NULL, it gives `d result[i] / d argument[j]`, row by row. It must be pure.
    pub derivative: hx_callback,
    /// The last argument of each callback.
    pub data: *mut c_void,
    /// If not NULL, it gets `data` once no handle needs the function, or at once if adding fails.
    pub destructor: hx_destructor,
    /// If not NULL, `hx_eval_interval` calls this.
    pub interval_callback: hx_interval_callback,
    /// If not NULL, complex programs call this on arrays of `double complex`, with their counts.
    pub complex_callback: hx_callback,
}

/// The host's data, and the names as C strings.
struct Owner {
    data: usize,
    destructor: hx_destructor,
    names: [CString; 2],
}

impl Drop for Owner {
    fn drop(&mut self) {
        if let Some(destructor) = self.destructor {
            // SAFETY: the host gave this destructor for this data, and nothing can use the data now.
            unsafe { destructor(std::ptr::with_exposed_provenance_mut(self.data)) };
        }
    }
}

/// Registers a function for the programs compiled with these options. Everything is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_options_add_function(
    options: Option<&mut hx_options>,
    function: Option<&hx_host_function>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    guard(error, || {
        let given = needed(function, "function")?;
        let data = given.data.expose_provenance();
        let mut owner = Owner { data, destructor: given.destructor, names: Default::default() };
        // SAFETY: C passes strings or NULL.
        let (name, aliases) = unsafe {
            (text(given.name, "name")?, optional_text(given.aliases, "aliases")?.unwrap_or(""))
        };
        owner.names = [name, aliases].map(c_string);
        let owner = Arc::new(owner);
        let routine = |function| Routine { function, data, owner: owner.clone() };
        let arity = given.arity..=given.max_arity.max(given.arity);
        let mut function =
            HostFunction::of(name, arity, routine(needed(given.callback, "callback")?));
        function.aliases =
            aliases.split([',', ' ']).filter(|alias| !alias.is_empty()).map(String::from).collect();
        (function.result_count, function.pure) = (given.result_count.max(1), given.is_pure);
        function.array =
            given.array_callback.map(|function| Routine { function, data, owner: owner.clone() });
        // SAFETY: the two types differ only in what their pointers point to.
        let interval =
            unsafe { transmute::<hx_interval_callback, Option<PointFn>>(given.interval_callback) };
        (function.interval, function.complex) =
            (interval.map(routine), given.complex_callback.map(routine));
        if let Some(derivative) = given.derivative {
            function.set_derivative(routine(derivative));
        }
        needed(options, "options")?.0.functions.add(function)
    })
}

/// A number for the thread whose call this one works on. In a callback on a helper thread, it is the
/// same as on the thread that made the call, so the callback can leave details of a failure for it.
/// A new thread may get the number of one that has ended.
#[unsafe(no_mangle)]
pub extern "C" fn hx_calling_thread() -> usize {
    crate::base::threads::caller()
}

/// How many host functions the options have.
#[unsafe(no_mangle)]
pub extern "C" fn hx_options_function_count(options: Option<&hx_options>) -> usize {
    options.map_or(0, |options| options.0.functions.all().len())
}

/// Finds the index of the function with this name or alias, in any case, or gives
/// HX_ERROR_FUNCTION_NOT_FOUND.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_options_find_function(
    options: Option<&hx_options>,
    name: *const c_char,
    index: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    answer((index, "index"), error, || {
        // SAFETY: C passes a string or NULL.
        let name = unsafe { text(name, "name") }?;
        needed(options, "options")?.0.functions.position(name).ok_or_else(|| no_function(name))
    })
}

/// Describes the function at `index`, in the order of adding. The texts live as long as the options,
/// and the destructor is left NULL.
#[unsafe(no_mangle)]
pub extern "C" fn hx_options_function(
    options: Option<&hx_options>,
    index: usize,
    function: Option<&mut MaybeUninit<hx_host_function>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    answer((function, "function"), error, || {
        let missing = || invalid(format_args!("no function at index {index}"));
        let found = needed(options, "options")?.0.functions.all().get(index).ok_or_else(missing)?;
        let owner: &Owner = found.point.owner.downcast_ref().ok_or_else(missing)?;
        let interval = found.interval.as_ref().map(|routine| routine.function);
        Ok(hx_host_function {
            name: owner.names[0].as_ptr(),
            aliases: owner.names[1].as_ptr(),
            arity: *found.arity.start(),
            max_arity: *found.arity.end(),
            result_count: found.result_count,
            is_pure: found.pure,
            callback: Some(found.point.function),
            array_callback: found.array.as_ref().map(|routine| routine.function),
            derivative: found.derivative.as_ref().map(|derivative| derivative.point.function),
            data: std::ptr::with_exposed_provenance_mut(owner.data),
            destructor: None,
            // SAFETY: the host gave it as this type.
            interval_callback: unsafe {
                transmute::<Option<PointFn>, hx_interval_callback>(interval)
            },
            complex_callback: found.complex.as_ref().map(|routine| routine.function),
        })
    })
}
