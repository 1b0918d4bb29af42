//! Arrays of any rank and strides, broadcast as NumPy does, and walked as rows of a strided batch.

use std::mem::MaybeUninit;
use std::slice::{from_raw_parts, from_ref};

use super::rows::{Axis, for_each_row, plan};
use super::{Batch, Columns, Strides, overlap, strided};
use crate::base::error::{Error, Result, Status, invalid};
use crate::base::paths::Path;
use crate::base::scratch::with_scratch;
use crate::math::Real;
use crate::run::Params;

/// A row shorter than this spends more on its call than a longer axis loses to its stride.
const SHORT_ROW: usize = 16;

/// A view of numbers along any number of axes.
#[derive(Clone, Copy, Debug)]
pub struct Array<'a, T> {
    /// The number whose indices are all 0. It need not be aligned, and an input's is only read.
    pub start: *mut T,
    /// The length of each axis; empty for one number.
    pub shape: &'a [usize],
    /// For each axis, the bytes from one number to the next.
    pub strides: &'a [isize],
}

/// A view of numbers in a device's memory.
#[derive(Clone, Copy, Debug)]
pub struct DeviceArray<'a> {
    /// A CUDA pointer, or an OpenCL `cl_mem`.
    pub memory: *mut std::ffi::c_void,
    /// The bytes from there to the number whose indices are all 0. It must be aligned.
    pub offset: usize,
    /// The length of each axis; empty for one number.
    pub shape: &'a [usize],
    /// For each axis, the bytes from one number to the next.
    pub strides: &'a [isize],
}

impl<'a, T> Array<'a, T> {
    pub(super) fn column(start: *mut T, count: &'a usize, stride: &'a isize) -> Self {
        Self { start, shape: from_ref(count), strides: from_ref(stride) }
    }

    /// Columns of `count` numbers that lie side by side.
    pub(crate) fn dense_columns(
        starts: &'a [*mut T],
        count: &'a usize,
    ) -> impl Iterator<Item = Self> + Clone {
        starts.iter().map(|&start| Self::column(start, count, &const { size_of::<T>() as isize }))
    }

    pub(super) fn axes(&self) -> impl DoubleEndedIterator<Item = (usize, isize)> {
        self.shape.iter().copied().zip(self.strides.iter().copied())
    }

    /// Whether the numbers lie side by side, in C's or in Fortran's order.
    #[inline(always)]
    pub(super) fn is_dense(&self) -> bool {
        let next = |bytes: usize, (length, stride): (usize, isize)| {
            (length == 1 || stride as usize == bytes).then(|| bytes.wrapping_mul(length))
        };
        self.axes().try_fold(size_of::<T>(), next).is_some()
            || self.axes().rev().try_fold(size_of::<T>(), next).is_some()
    }

    /// Whether `other` has the same axes. It compares in line, since the slices are short.
    #[inline(always)]
    pub(super) fn is_laid_out_as(&self, other: &Self) -> bool {
        self.axes().eq(other.axes())
    }

    /// Its stride as a column beside `lead`, if it is one; 0 if it is one number and `may_repeat`.
    #[inline(always)]
    fn stride_as_column(&self, lead: &Self, may_repeat: bool) -> Option<isize> {
        let rank = self.shape.len();
        match (self.shape, self.strides, lead.shape) {
            ([length], &[stride], [count]) if length == count => Some(stride),
            ([1], [_], [_]) if may_repeat => Some(0),
            _ if rank != self.strides.len() || rank > lead.shape.len() => None,
            _ if may_repeat && self.shape.iter().all(|&length| length == 1) => Some(0),
            _ => Self::are_dense_alike([Self { ..*self }, Self { ..*lead }])
                .then_some(size_of::<T>() as isize),
        }
    }

    /// It takes copies, so that the common cases can keep their arrays in registers.
    #[inline(never)]
    fn are_dense_alike([other, lead]: [Self; 2]) -> bool {
        other.is_laid_out_as(&lead) && lead.is_dense()
    }

    /// The stride along the axis that is `back` from the last; 0 where the array is repeated.
    pub(super) fn broadcast_stride(&self, back: usize) -> isize {
        self.axes().nth_back(back).filter(|axis| axis.0 != 1).map_or(0, |axis| axis.1)
    }
}

/// An input's numbers, saved from being overwritten, and their strides.
///
/// # Safety
/// The array is readable and not empty.
unsafe fn dense_copy<T: Real>(array: Array<T>) -> Result<(Vec<T>, Vec<isize>)> {
    // An axis that repeats one number needs room for only one.
    let shape: Vec<usize> =
        array.axes().map(|(length, stride)| if stride == 0 { 1 } else { length }).collect();
    let (mut strides, mut count) = (vec![0; shape.len()], 1);
    for (stride, &length) in strides.iter_mut().zip(&shape).rev().filter(|axis| *axis.1 > 1) {
        *stride = (count * size_of::<T>()) as isize;
        count *= length;
    }
    let mut numbers = Vec::new();
    numbers.try_reserve_exact(count).map_err(|_| {
        Error::new(Status::Limit, "no memory to copy an input that an output overlaps")
    })?;
    numbers.resize(count, T::default());
    let pair = [array, Array { start: numbers.as_mut_ptr(), shape: &shape, strides: &strides }];
    let axes = plan(&shape, &pair, 1);
    let Axis { length, strides: steps, .. } = &axes[0];
    // SAFETY: both arrays have this row.
    for_each_row(&axes, &pair.map(|array| array.start), |_, row| unsafe {
        strided::copy(*length, (row[0], steps[0]), (row[1], steps[1]));
    });
    Ok((numbers, strides))
}

#[cold]
fn misfit(what: &str, index: usize, shape: &[usize], expected: &[usize]) -> Error {
    let number = index + 1;
    let message = format!(
        "wrong arity for {what} {number}: shape {shape:?} does not fit the result's {expected:?}"
    );
    Error::new(Status::WrongArity, message)
}

const fn most_points<T>() -> usize {
    isize::MAX as usize / size_of::<T>()
}

/// The number of points, if the shapes fit together.
pub(super) fn point_count<T>(inputs: &[Array<T>], outputs: &[Array<T>]) -> Result<usize> {
    let shape = outputs.first().map_or(&[0][..], |output| output.shape);
    if let Some(at) = outputs.iter().position(|output| !output.shape.iter().eq(shape)) {
        return Err(misfit("output", at, outputs[at].shape, shape));
    }
    let fits = |input: &Array<T>| {
        let mut pairs = input.shape.iter().rev().zip(shape.iter().rev());
        input.shape.len() <= shape.len() && pairs.all(|(&own, &full)| own == full || own == 1)
    };
    if let Some(at) = inputs.iter().position(|input| !fits(input)) {
        return Err(misfit("input", at, inputs[at].shape, shape));
    }
    let count = shape.iter().fold(1, |count: usize, &length| count.saturating_mul(length));
    if count > most_points::<T>() {
        return Err(invalid("the shape is larger than any array"));
    }
    let is_broken = |array: &Array<T>| {
        array.strides.len() != array.shape.len() || (count > 0 && array.start.is_null())
    };
    if inputs.iter().any(is_broken) || outputs.iter().any(is_broken) {
        return Err(invalid("an array lacks its data or a stride"));
    }
    Ok(count)
}

impl<T: Real> Batch<T> {
    /// Evaluates over arrays. The outputs have one shape, to which each input is broadcast: the
    /// last axes are matched, and one that is missing or of length 1 is repeated. An input may
    /// overlap the outputs in any way, and is copied first only if it might be overwritten early.
    /// No output may overlap itself, another, `params` or one of the host's arrays.
    /// Work on repeated inputs alone is not repeated.
    /// A failed point is counted along the first output's axes, the smallest stride first.
    ///
    /// # Safety
    /// Each array has all its numbers, and no other thread writes to one, or reads an output.
    #[inline]
    pub unsafe fn eval_arrays<'a>(
        &self,
        inputs: &[Array<T>],
        params: impl Into<Params<'a, T>>,
        outputs: &[Array<T>],
    ) -> Result<()> {
        // SAFETY: it asks the same: whole arrays, which no other thread disturbs.
        unsafe { self.eval_arrays_of(inputs, params.into(), outputs, |&array| Ok(array)) }
    }

    /// [`Batch::eval_arrays`] on arrays in another form, of which `view` gives each.
    ///
    /// # Safety
    /// As for `eval_arrays`.
    #[inline(always)]
    pub(crate) unsafe fn eval_arrays_of<'a, A>(
        &self,
        inputs: &'a [A],
        params: Params<T>,
        outputs: &'a [A],
        view: impl Fn(&'a A) -> Result<Array<'a, T>> + Copy,
    ) -> Result<()> {
        self.counts.check(params.between(inputs, outputs))?;
        // SAFETY: the counts were checked, and each array has all its numbers.
        unsafe {
            self.run_as_columns(inputs, params, outputs, view).unwrap_or_else(|| {
                let mut arrays = Vec::with_capacity(inputs.len() + outputs.len());
                for array in inputs.iter().chain(outputs) {
                    arrays.push(view(array)?);
                }
                let (inputs, outputs) = arrays.split_at(inputs.len());
                self.run_rows(inputs, params, outputs)
            })
        }
    }

    /// The common case, without allocation: each array is a column or one number. Otherwise, and
    /// for any call that might be refused, `None`.
    ///
    /// # Safety
    /// As for `eval_arrays`, and the counts are the program's.
    #[inline(always)]
    unsafe fn run_as_columns<'a, A>(
        &self,
        inputs: &'a [A],
        params: Params<T>,
        outputs: &'a [A],
        view: impl Fn(&'a A) -> Result<Array<'a, T>>,
    ) -> Option<Result<()>> {
        let (lead, total) = (view(outputs.first()?).ok()?, inputs.len() + outputs.len());
        let count = lead.shape.iter().try_fold(1, |count, &length| length.checked_mul(count));
        let count = count.filter(|count| (1..=most_points::<T>()).contains(count))?;
        with_scratch(
            2 * total,
            #[inline(always)]
            |room: &mut [MaybeUninit<*mut T>]| {
                let starts = room.as_mut_ptr().cast::<*mut T>();
                let strides = starts.wrapping_add(total).cast::<isize>();
                let (mut at, mut are_dense, mut repeats) = (0, true, false);
                for (arrays, is_input) in [(inputs, true), (outputs, false)] {
                    for array in arrays {
                        let array = view(array).ok().filter(|array| !array.start.is_null())?;
                        let stride = array.stride_as_column(&lead, is_input)?;
                        let stride = if count == 1 { size_of::<T>() as isize } else { stride };
                        are_dense &= strided::is_dense((array.start, stride));
                        repeats |= stride == 0;
                        // SAFETY: there is room for `total` starts, and then as many strides.
                        unsafe { (*starts.add(at), *strides.add(at)) = (array.start, stride) };
                        at += 1;
                    }
                }
                // SAFETY: all were just written, and each column has `count` numbers at its stride.
                unsafe {
                    let columns =
                        Columns::split(count, from_raw_parts(starts, total), inputs.len());
                    if are_dense {
                        overlap::check(count, columns.inputs, params.memory(), columns.outputs)
                            .ok()?;
                        return Some(self.run_columns(columns, params));
                    }
                    if repeats && count >= Path::Axes.threshold(self.points_worth_a_split, 0) {
                        return None;
                    }
                    let strides: Strides =
                        from_raw_parts(strides, total).split_at(inputs.len()).into();
                    overlap::check_strided(columns, strides.map(<[isize]>::iter), params.memory())
                        .ok()?;
                    Some(self.run_strided(columns, strides, params))
                }
            },
        )
    }

    /// # Safety
    /// As for `eval_arrays`, and the counts are the program's.
    #[inline(never)]
    unsafe fn run_rows(
        &self,
        inputs: &[Array<T>],
        params: Params<T>,
        outputs: &[Array<T>],
    ) -> Result<()> {
        if point_count(inputs, outputs)? == 0 {
            return Ok(());
        }
        self.program.check_arrays_apart_from(outputs.iter().copied())?;
        let mut copies = Vec::new();
        let (sources, targets) = (inputs.iter().copied(), outputs.iter().copied());
        for index in overlap::classify(sources, params.memory(), targets)? {
            // SAFETY: the caller's input has all its numbers, and nothing has written to it yet.
            copies.push((index, unsafe { dense_copy(inputs[index]) }?));
        }
        let mut arrays = [inputs, outputs].concat();
        for (index, (numbers, strides)) in &mut copies {
            arrays[*index] = Array { start: numbers.as_mut_ptr(), strides, ..inputs[*index] };
        }
        let mut axes = plan(outputs[0].shape, &arrays, inputs.len());
        let long = axes.iter().position(|axis| axis.length >= SHORT_ROW);
        axes[..=long.unwrap_or(0)].rotate_right(1);
        let starts: Vec<_> = arrays.iter().map(|array| array.start).collect();
        // SAFETY: each array has these axes, and no input is written before it is read.
        unsafe { self.walk(&axes, &starts, params) }
    }
}
