//! The host's own arrays, which formulas read where they lie.

use std::cell::UnsafeCell;

use crate::base::error::{Error, Result, Status};
use crate::math::{Precision, Real};

/// The most axes that a host's array has.
pub(crate) const MAX_RANK: usize = 2;

/// What an index reads in an array without entries.
static NOTHING: (f32, f64) = (f32::NAN, f64::NAN);

/// A parameter such as `q[]` or `q[][3]`. Programs made from one another share it, and with it
/// what it is bound to.
#[derive(Debug)]
pub(crate) struct HostArray {
    pub name: String,
    /// For each axis, its length if the signature fixes that.
    pub lengths: Vec<Option<usize>>,
    /// Machine code holds the addresses of these.
    views: UnsafeCell<(View<f32>, View<f64>)>,
}

// SAFETY: only `bind` and `unbind` write, and their callers rule out any other use meanwhile.
unsafe impl Sync for HostArray {}
impl std::panic::RefUnwindSafe for HostArray {}

/// Where the entries lie, for code in one precision.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct View<T> {
    /// The address of the first entry, exposed.
    pub start: usize,
    /// In entries. Each is the bits of an integer.
    pub strides: [T; MAX_RANK],
    /// NaN unless an array of this precision is bound.
    pub lengths: [T; MAX_RANK],
    /// The greatest index that may be read. It is rounded down, which a length need not be.
    pub lasts: [T; MAX_RANK],
    /// The lengths of what `start` leads to, for callers that must raise no floating-point flag.
    pub readable: [usize; MAX_RANK],
}

impl<T: Real> View<T> {
    fn unbound() -> Self {
        let start = match T::PRECISION {
            Precision::Float => (&raw const NOTHING.0).expose_provenance(),
            Precision::Double => (&raw const NOTHING.1).expose_provenance(),
        };
        let [lengths, zeros] = [f64::NAN, 0.0].map(|it| [T::narrow(it); MAX_RANK]);
        Self { start, strides: zeros, lengths, lasts: zeros, readable: [1; MAX_RANK] }
    }

    fn of(start: usize, lengths: &[usize], strides: &[isize]) -> Self {
        let mut view = Self::unbound();
        let is_empty = lengths.contains(&0);
        for (axis, &length) in lengths.iter().enumerate() {
            view.lengths[axis] = T::narrow(length as f64);
            if length > 1 && !is_empty {
                let last = T::narrow((length - 1) as f64);
                let excess = u64::from(last.widen() >= length as f64);
                view.lasts[axis] = T::with_bits(last.bits() - excess);
                view.readable[axis] = length;
                view.strides[axis] = T::with_bits(strides[axis] as u64);
            }
        }
        if is_empty { view } else { Self { start, ..view } }
    }

    /// The entry at indices that are each rounded down and clamped, and 0 for NaN.
    #[inline(always)]
    pub fn at(&self, indices: [f64; MAX_RANK]) -> T {
        let offset = |axis: usize| {
            let index = (indices[axis] as u32).min(self.lasts[axis].widen() as u32);
            index as i32 * self.strides[axis].bits() as i32
        };
        // SAFETY: the indices are within the lengths.
        unsafe { self.at_offset(offset(0) + offset(1)) }
    }

    /// # Safety
    /// `offset` is the sum of each axis's stride times an index up to its last.
    #[inline(always)]
    pub unsafe fn at_offset(&self, offset: i32) -> T {
        let start = std::ptr::with_exposed_provenance::<T>(self.start);
        // SAFETY: whoever bound the array vouched for each entry within its lengths.
        unsafe { start.offset(offset as isize).read() }
    }
}

impl HostArray {
    /// `lengths` has from one to [`MAX_RANK`] axes.
    pub fn new(name: String, lengths: Vec<Option<usize>>) -> Self {
        Self { name, lengths, views: UnsafeCell::new((View::unbound(), View::unbound())) }
    }

    /// Another array, which starts with this one's binding.
    pub fn duplicate(&self) -> Self {
        let views = UnsafeCell::new((*self.view(), *self.view()));
        Self { name: self.name.clone(), lengths: self.lengths.clone(), views }
    }

    pub fn rank(&self) -> usize {
        self.lengths.len()
    }

    /// As a signature spells it.
    pub fn declaration(&self) -> String {
        let axis = |it: &Option<usize>| it.map_or("[]".into(), |it| format!("[{it}]"));
        self.name.clone() + &String::from_iter(self.lengths.iter().map(axis))
    }

    /// The view of the numbers at `start`, if they suit the declaration. `strides` count entries.
    pub fn view_of<T: Real>(
        &self,
        start: usize,
        lengths: &[usize],
        strides: &[isize],
    ) -> Result<View<T>> {
        let name = &self.name;
        let fits = |(given, fixed): (&usize, &Option<usize>)| fixed.is_none_or(|it| it == *given);
        if lengths.len() != self.rank() || !lengths.iter().zip(&self.lengths).all(fits) {
            let wanted = self.declaration();
            let message = format!("array '{wanted}' cannot take the shape {lengths:?}");
            return Err(Error::new(Status::InvalidArgument, message));
        }
        let spans = lengths.iter().zip(strides).map(|(&length, stride)| {
            length.saturating_sub(1).saturating_mul(stride.unsigned_abs().max(1))
        });
        // Vector code reads at offsets of 32 bits.
        if spans.fold(0, usize::saturating_add) > i32::MAX as usize {
            let message = format!("array '{name}' spans more than 2^31 numbers");
            return Err(Error::new(Status::Limit, message));
        }
        Ok(View::of(start, lengths, strides))
    }

    /// Makes formulas read the numbers at `start`. `strides` count entries.
    ///
    /// # Safety
    /// Each entry stays readable for as long as programs run with this binding, and none that
    /// shares this array runs during this call.
    pub unsafe fn bind(
        &self,
        precision: Precision,
        start: usize,
        lengths: &[usize],
        strides: &[isize],
    ) -> Result<()> {
        let views = match precision {
            Precision::Float => (self.view_of(start, lengths, strides)?, View::unbound()),
            Precision::Double => (View::unbound(), self.view_of(start, lengths, strides)?),
        };
        // SAFETY: the caller rules out any other use.
        unsafe { self.views.get().write(views) };
        Ok(())
    }

    /// # Safety
    /// No program that shares this array runs during this call.
    pub unsafe fn unbind(&self) {
        // SAFETY: the caller rules out any other use.
        unsafe { self.views.get().write((View::unbound(), View::unbound())) };
    }

    /// It keeps its address for as long as the array lives.
    #[inline(always)]
    pub fn view<T: Real>(&self) -> &View<T> {
        let views = self.views.get();
        // SAFETY: `T` is the type of its precision, and nothing binds while a program runs.
        unsafe {
            match T::PRECISION {
                Precision::Float => &*(&raw const (*views).0).cast(),
                Precision::Double => &*(&raw const (*views).1).cast(),
            }
        }
    }

    /// Whether it is bound to numbers of the type `T`.
    #[inline(always)]
    pub fn is_bound<T: Real>(&self) -> bool {
        !self.view::<T>().lengths[0].widen().is_nan()
    }

    /// What a point fails with where the array's lengths are NaN.
    pub fn unbound_message(&self) -> String {
        format!("array '{}' is not bound, or is bound to numbers of the other precision", self.name)
    }
}
