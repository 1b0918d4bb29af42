//! Arrays of one shape that are known to be there, so that safe code can cut and evaluate them.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use super::arrays::point_count;
use super::{Array, Batch, overlap};
use crate::base::error::Result;
use crate::graph::HostArray;
use crate::math::Real;
use crate::run::Params;

/// Arrays to read, broadcast to one shape.
#[derive(Debug)]
pub struct Arrays<'a, T> {
    shape: Vec<usize>,
    /// The start and the strides of each.
    arrays: Vec<(*mut T, Vec<isize>)>,
    numbers: PhantomData<&'a [T]>,
}

/// Arrays to write, all of one shape.
#[derive(Debug)]
pub struct ArraysMut<'a, T>(Arrays<'a, T>, PhantomData<&'a mut [T]>);

// SAFETY: it is a shared borrow of numbers; in an `ArraysMut`, a unique one.
unsafe impl<T: Real> Send for Arrays<'_, T> {}
// SAFETY: nothing is written through a shared reference.
unsafe impl<T: Real> Sync for Arrays<'_, T> {}

impl<'a, T: Real> Arrays<'a, T> {
    /// Broadcasts `arrays` against each other, as NumPy does.
    ///
    /// # Safety
    /// Each has all its numbers, which nothing changes while the result lives.
    pub unsafe fn new(arrays: &[Array<T>]) -> Result<Self> {
        let mut shape = vec![1; arrays.iter().map(|array| array.shape.len()).max().unwrap_or(0)];
        for array in arrays {
            let pairs = shape.iter_mut().rev().zip(array.shape.iter().rev());
            pairs.filter(|pair| *pair.0 == 1).for_each(|(full, &own)| *full = own);
        }
        let (start, strides) = (std::ptr::dangling_mut(), &vec![0; shape.len()]);
        point_count(arrays, &[Array { start, shape: &shape, strides }])?;
        Ok(Self::broadcast(shape, arrays))
    }

    fn broadcast(shape: Vec<usize>, arrays: &[Array<T>]) -> Self {
        let strides = |array: &Array<T>| {
            (0..shape.len()).rev().map(|back| array.broadcast_stride(back)).collect()
        };
        let arrays = arrays.iter().map(|array| (array.start, strides(array))).collect();
        Self { shape, arrays, numbers: PhantomData }
    }

    /// Columns that each lie along one axis of `shape`, and are as long as that.
    pub(crate) fn along(
        shape: Vec<usize>,
        columns: impl Iterator<Item = (usize, &'a [T])>,
    ) -> Self {
        let array = |(axis, column): (usize, &[T])| {
            assert_eq!(column.len(), shape[axis]);
            let mut strides = vec![0; shape.len()];
            strides[axis] = size_of::<T>() as isize;
            (column.as_ptr().cast_mut(), strides)
        };
        Self { arrays: columns.map(array).collect(), shape, numbers: PhantomData }
    }

    /// The columns of `count` rows, each of `width` numbers.
    pub(crate) fn of_rows(rows: &'a [T], count: usize, width: usize) -> Self {
        Self::of_raw_rows(std::ptr::from_ref(rows).cast_mut(), count, width)
    }

    fn of_raw_rows(rows: *mut [T], count: usize, width: usize) -> Self {
        assert!(count * width <= rows.len());
        let stride = (width * size_of::<T>()) as isize;
        let arrays = (0..width).map(|at| (rows.cast::<T>().wrapping_add(at), vec![stride]));
        Self { shape: vec![count], arrays: arrays.collect(), numbers: PhantomData }
    }

    pub(crate) fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub(crate) fn count(&self) -> usize {
        self.arrays.len()
    }

    /// The part within a range along each axis.
    pub(crate) fn window(&self, ranges: &[Range<usize>]) -> Self {
        assert_eq!(ranges.len(), self.shape.len());
        assert!(ranges.iter().zip(&self.shape).all(|(range, &length)| range.end <= length));
        let moved = |(start, strides): &(*mut T, Vec<isize>)| {
            let steps = ranges.iter().zip(strides).map(|(it, stride)| it.start as isize * stride);
            (start.wrapping_byte_offset(steps.sum()), strides.clone())
        };
        let (shape, arrays) = (ranges.iter().map(Range::len), self.arrays.iter().map(moved));
        Self { shape: shape.collect(), arrays: arrays.collect(), numbers: PhantomData }
    }

    fn raw(&self) -> Vec<Array<'_, T>> {
        let shape = &self.shape;
        self.arrays.iter().map(|(start, strides)| Array { start: *start, shape, strides }).collect()
    }
}

impl<'a, T: Real> ArraysMut<'a, T> {
    /// Checks that `arrays` have one shape, and do not overlap.
    ///
    /// # Safety
    /// Each has all its numbers, which nothing else touches while the result lives.
    pub unsafe fn new(arrays: &[Array<T>]) -> Result<Self> {
        // SAFETY: `apart_from` asks the same: whole arrays, which nothing else touches.
        unsafe { Self::apart_from(Params::Own(&[]), &[], arrays) }
    }

    /// [`ArraysMut::new`], which also checks that they do not overlap `params` or `host_arrays`.
    ///
    /// # Safety
    /// As for `new`.
    pub(crate) unsafe fn apart_from(
        params: Params<T>,
        host_arrays: &[Arc<HostArray>],
        arrays: &[Array<T>],
    ) -> Result<Self> {
        if point_count(&[], arrays)? > 0 {
            overlap::classify(std::iter::empty(), params.memory(), arrays.iter().copied())?;
            overlap::check_host_arrays(host_arrays, arrays.iter().copied())?;
        }
        let shape = arrays.first().map_or(Vec::new(), |array| array.shape.to_vec());
        Ok(Self(Arrays::broadcast(shape, arrays), PhantomData))
    }

    /// Columns, which must be equally long.
    pub fn of_columns(columns: impl IntoIterator<Item = &'a mut [T]>) -> Result<Self> {
        let columns = columns.into_iter().map(|column| (column.as_mut_ptr(), [column.len()]));
        let (columns, strides): (Vec<_>, _) = (columns.collect(), &[size_of::<T>() as isize]);
        let arrays = columns.iter().map(|(start, shape)| Array { start: *start, shape, strides });
        // SAFETY: the columns stay borrowed.
        unsafe { Self::new(&arrays.collect::<Vec<_>>()) }
    }

    /// As [`Arrays::of_rows`].
    pub(crate) fn of_rows(rows: &'a mut [T], count: usize, width: usize) -> Self {
        Self(Arrays::of_raw_rows(rows, count, width), PhantomData)
    }

    pub(crate) fn shape(&self) -> &[usize] {
        &self.0.shape
    }

    pub(crate) fn count(&self) -> usize {
        self.0.count()
    }

    /// Columns as arrays of `shape`, in C's order.
    pub(crate) fn reshaped(mut self, shape: &[usize]) -> Self {
        assert_eq!(self.0.shape, [shape.iter().product::<usize>()]);
        for (_, strides) in &mut self.0.arrays {
            let step = |axis: usize| shape[axis + 1..].iter().product::<usize>() as isize;
            *strides = (0..shape.len()).map(|axis| step(axis) * strides[0]).collect();
        }
        self.0.shape = shape.to_vec();
        self
    }

    /// Cuts columns into pieces of `length` points.
    pub(crate) fn chunks(self, length: usize) -> impl ExactSizeIterator<Item = Self> + Send {
        let (end, arrays) = (self.0.shape[0], self.0);
        (0..end).step_by(length).map(move |start| {
            let range = start..end.min(start + length);
            Self(arrays.window(std::slice::from_ref(&range)), PhantomData)
        })
    }
}

impl<T: Real> Batch<T> {
    pub(crate) fn eval_views(
        &self,
        inputs: &Arrays<T>,
        params: Params<T>,
        outputs: ArraysMut<T>,
    ) -> Result<()> {
        // SAFETY: the views vouch for their numbers.
        unsafe { self.eval_arrays(&inputs.raw(), params, &outputs.0.raw()) }
    }
}
