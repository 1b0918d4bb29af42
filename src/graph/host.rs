//! Functions of the host's that formulas may call, and their registry.

use std::any::Any;
use std::ffi::c_void;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::fpenv;

/// Computes `results` from `arguments`. It returns 0, or anything else to fail the point.
pub(crate) type PointFn =
    unsafe extern "C" fn(*const f64, usize, *mut f64, usize, *mut c_void) -> i32;

/// The same for a count of points, with a column for each argument and result.
pub(crate) type ArrayFn = unsafe extern "C" fn(
    usize,
    *const *const f64,
    usize,
    *const *mut f64,
    usize,
    *mut c_void,
) -> i32;

/// A C function with the data that it takes last.
#[derive(Clone, Debug)]
pub(crate) struct Routine<F> {
    pub function: F,
    /// An address, exposed.
    pub data: usize,
    /// Keeps the data alive.
    pub owner: Arc<dyn Any + Send + Sync>,
}

/// A function that formulas may call; add it to [`Options::functions`](crate::Options::functions).
///
/// Unless it is pure, it runs once for each call written and each point that reaches that call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HostFunction {
    /// Formulas may write it in any case.
    pub name: String,
    /// Other names for it.
    pub aliases: Vec<String>,
    /// How many arguments it takes.
    pub arity: RangeInclusive<usize>,
    /// How many numbers it gives. Several are an array.
    pub result_count: usize,
    /// Whether equal arguments give equal results, with no other effect. Then equal calls are
    /// merged, and one on parameters alone is made once.
    pub pure: bool,
    pub(crate) point: Routine<PointFn>,
    pub(crate) array: Option<Routine<ArrayFn>>,
    /// Takes the same arguments, and gives `d result[i] / d argument[j]`, row by row.
    pub(crate) derivative: Option<Arc<HostFunction>>,
    /// The forms whose arguments and results are pairs of numbers. Their counts are of pairs.
    pub(crate) interval: Option<Routine<PointFn>>,
    pub(crate) complex: Option<Routine<PointFn>>,
}

impl HostFunction {
    pub(crate) fn of(name: &str, arity: RangeInclusive<usize>, point: Routine<PointFn>) -> Self {
        Self {
            name: name.into(),
            aliases: Vec::new(),
            arity,
            result_count: 1,
            pure: false,
            point,
            array: None,
            derivative: None,
            interval: None,
            complex: None,
        }
    }

    pub(crate) fn set_derivative(&mut self, routine: Routine<PointFn>) {
        let derivative = Self::of(&format!("{}'", self.name), self.arity.clone(), routine);
        self.derivative = Some(Arc::new(Self { pure: true, ..derivative }));
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }
}

/// Host functions by name. It is cheap to clone, and a program keeps those that it calls alive.
#[derive(Clone, Debug, Default)]
pub struct Functions(Option<Arc<Registry>>);

#[derive(Clone, Debug, Default)]
struct Registry {
    in_order: Vec<Arc<HostFunction>>,
    by_lowercase_name: FxHashMap<String, usize>,
}

impl Functions {
    /// Its names are free, and a formula can spell them.
    pub(crate) fn insert(&mut self, function: HostFunction) {
        let registry = Arc::make_mut(self.0.get_or_insert_default());
        let index = registry.in_order.len();
        let names = function.names().map(|name| (name.to_lowercase(), index));
        registry.by_lowercase_name.extend(names);
        registry.in_order.push(Arc::new(function));
    }

    /// The function with this name or alias, in any case.
    pub fn find(&self, name: &str) -> Option<&Arc<HostFunction>> {
        Some(&self.all()[self.position(name)?])
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.0.as_ref()?.by_lowercase_name.get(&name.to_lowercase()).copied()
    }

    /// The functions, in the order that they were added.
    pub fn all(&self) -> &[Arc<HostFunction>] {
        self.0.as_ref().map_or(&[], |registry| &registry.in_order)
    }

    /// Every name and alias.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.all().iter().flat_map(|function| function.names())
    }
}

impl<F> Routine<F> {
    pub(crate) fn data(&self) -> *mut c_void {
        std::ptr::with_exposed_provenance_mut(self.data)
    }
}

impl Routine<PointFn> {
    /// Calls it on numbers of `width` doubles each, and returns whether it succeeded.
    pub(crate) fn call(&self, width: usize, arguments: &[f64], results: &mut [f64]) -> bool {
        let (given, wanted) = (arguments.len() / width, results.len() / width);
        // SAFETY: the host registered a function of such numbers with this data, and the counts are right.
        fpenv::as_host(|| unsafe {
            (self.function)(arguments.as_ptr(), given, results.as_mut_ptr(), wanted, self.data())
                == 0
        })
    }
}
