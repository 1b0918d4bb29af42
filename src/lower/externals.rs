//! What a DAG or tape refers to by index: tables, the host's arrays, and calls of the host.

use std::mem::MaybeUninit;
use std::ptr::from_ref;
use std::sync::Arc;

use crate::base::fpenv;
use crate::base::scratch::with_scratch;
use crate::graph::{Data, HostArray, HostFunction};
use crate::math::{Precision, Real};

#[derive(Clone, Debug, Default)]
pub(crate) struct Externals {
    pub tables: Vec<LookupData>,
    pub arrays: Vec<Arc<HostArray>>,
    pub sites: Vec<Site>,
    /// The program's text, by which a profiler names its code.
    #[cfg_attr(not(all(feature = "jit", target_os = "linux")), allow(dead_code))]
    pub formula: Arc<str>,
}

impl Externals {
    /// How many numbers a buffer needs to serve every call.
    pub fn buffer_len(&self) -> usize {
        self.sites.iter().map(Site::buffer_len).max().unwrap_or(0)
    }
}

/// A part of a [`View`](crate::graph::View), for this axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    Length(u8),
    Last(u8),
    Stride(u8),
}

impl Field {
    #[inline(always)]
    pub fn of<T: Real>(self, array: &HostArray) -> &T {
        let view = array.view::<T>();
        match self {
            Self::Length(axis) => &view.lengths[usize::from(axis)],
            Self::Last(axis) => &view.lasts[usize::from(axis)],
            Self::Stride(axis) => &view.strides[usize::from(axis)],
        }
    }

    pub fn address(self, array: &HostArray, precision: Precision) -> usize {
        match precision {
            Precision::Float => from_ref(self.of::<f32>(array)).expose_provenance(),
            Precision::Double => from_ref(self.of::<f64>(array)).expose_provenance(),
        }
    }
}

/// Where the address of an array's first entry is kept.
pub(crate) fn address_of_start(array: &HostArray, precision: Precision) -> usize {
    match precision {
        Precision::Float => from_ref(&array.view::<f32>().start).expose_provenance(),
        Precision::Double => from_ref(&array.view::<f64>().start).expose_provenance(),
    }
}

/// What [`DagOp::Offset`](super::DagOp::Offset) computes.
#[inline(always)]
pub(crate) fn offset_along<T: Real>(index: T, stride: T) -> T {
    T::with_bits((index.widen() as i32).wrapping_mul(stride.bits() as i32) as u64)
}

/// The numbers behind a look-up, in the precision at hand.
#[derive(Clone, Debug)]
pub(crate) enum LookupData {
    Double(Arc<Data>),
    Float(Arc<[f32]>),
}

impl LookupData {
    /// The entry at `index`, which lowering has clamped.
    #[inline(always)]
    pub fn at(&self, index: f64) -> f64 {
        match self {
            Self::Double(data) => data.values[index as usize],
            Self::Float(values) => values[index as usize].into(),
        }
    }

    pub fn values(&self) -> Vec<f64> {
        match self {
            Self::Double(data) => data.values.clone(),
            Self::Float(values) => values.iter().map(|&value| value.into()).collect(),
        }
    }

    pub fn address(&self) -> usize {
        match self {
            Self::Double(data) => data.values.as_ptr().expose_provenance(),
            Self::Float(values) => values.as_ptr().expose_provenance(),
        }
    }
}

/// A call of a host function. Its buffer holds the arguments, the results, then the status, whose
/// bits are 0 on success and a positive integer on failure.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub function: Arc<HostFunction>,
    pub argument_count: usize,
    pub result_count: usize,
}

impl Site {
    pub fn buffer_len(&self) -> usize {
        self.argument_count + self.result_count + 1
    }

    /// Calls the function on the arguments at the start of `numbers`, for the results after them.
    /// Returns whether it failed. The caller has put back the host's floating-point mode.
    #[inline(always)]
    pub(crate) fn invoke(&self, numbers: &mut [f64]) -> bool {
        let (arguments, results) = numbers.split_at_mut(self.argument_count);
        let (routine, from, to) = (&self.function.point, arguments.as_ptr(), results.as_mut_ptr());
        // SAFETY: the host registered a function of this type with this data, and the counts are right.
        unsafe { (routine.function)(from, arguments.len(), to, results.len(), routine.data()) != 0 }
    }
}

/// The call for one point. `buffer` has the arguments, then room for the results and the status.
pub(crate) unsafe extern "C" fn call_host<T: Real>(site: &Site, buffer: *mut T) {
    let (arguments, count) = (site.argument_count, site.argument_count + site.result_count);
    with_scratch(count, |numbers: &mut [MaybeUninit<f64>]| {
        // SAFETY: the buffer is as described, and `numbers` is filled before it is used.
        unsafe {
            for (at, number) in numbers.iter_mut().enumerate() {
                number.write(if at < arguments { buffer.add(at).read().widen() } else { 0.0 });
            }
            let numbers = numbers.assume_init_mut();
            let failed = fpenv::as_host(|| site.invoke(numbers));
            (arguments..count).for_each(|at| buffer.add(at).write(T::narrow(numbers[at])));
            buffer.add(count).write(T::with_bits(failed.into()));
        }
    });
}
