//! The one check of which arrays of a call share memory.
//!
//! An output's number may be the very number that an input has at the same point. An input that
//! meets an output in any other way is *clobbered*: it might be overwritten before it is read.
//! No output may meet itself, another output, or what the code reads again for each point: the
//! parameters and the host's arrays.

mod runs;
mod search;
#[cfg(test)]
mod tests;

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::Arc;

use super::{Array, Columns};
use crate::base::error::{Result, invalid};
use crate::base::scratch::with_scratch;
use crate::graph::HostArray;
use crate::math::Real;

/// Up to this many pairs of dense columns, comparing them all is quicker than sorting.
const MAX_PAIRS: usize = 1024;
/// No array spans more bytes, so sums of a few spans cannot overflow.
const MAX_SPAN: u64 = 1 << 58;

/// Refuses dense columns of which an input is clobbered, or an output meets what it may not.
#[inline(always)]
pub(crate) fn check<T: Copy>(
    count: usize,
    inputs: &[*const T],
    params: &[T],
    outputs: &[*mut T],
) -> Result<()> {
    if count == 0 || are_plainly_apart(Columns { count, inputs, outputs }, params) {
        return Ok(());
    }
    check_dense(Columns { count, inputs, outputs }, params)
}

/// A shortcut for a few dense columns. It can only accept: the full check decides the rest.
#[inline(always)]
fn are_plainly_apart<T>(Columns { count, inputs, outputs }: Columns<T>, params: &[T]) -> bool {
    let bytes = count.saturating_mul(size_of::<T>());
    let is_clear = |output: &*mut T| {
        let (output, first_param) = (output.addr(), params.as_ptr().addr());
        inputs.iter().all(|input| input.addr().abs_diff(output).wrapping_sub(1) >= bytes - 1)
            && (params.is_empty()
                || first_param.wrapping_sub(output) >= bytes
                    && output.wrapping_sub(first_param) >= size_of_val(params))
    };
    if let [output] = outputs {
        return is_clear(output);
    }
    outputs.len() * (inputs.len() + outputs.len()) <= MAX_PAIRS
        && outputs.iter().enumerate().all(|(at, output)| {
            is_clear(output)
                && outputs[..at].iter().all(|other| other.addr().abs_diff(output.addr()) >= bytes)
        })
}

#[inline(never)]
fn check_dense<T: Copy>(columns: Columns<T>, params: &[T]) -> Result<()> {
    let size = size_of::<T>() as isize;
    let counts = [columns.inputs.len(), columns.outputs.len()];
    check_strided(columns, counts.map(|count| std::iter::repeat_n(&size, count)), params)
}

/// [`check`] for columns of at least one point, with the strides of the inputs and of the outputs.
#[inline(always)]
pub(super) fn check_strided<'a, T: Copy>(
    Columns { count, inputs, outputs }: Columns<T>,
    [from, to]: [impl ExactSizeIterator<Item = &'a isize> + Clone; 2],
    params: &[T],
) -> Result<()> {
    let sources = inputs.iter().map(|start| start.cast_mut()).zip(from.clone().copied());
    let targets = outputs.iter().copied().zip(to.clone().copied());
    if runs::are_apart(count, sources, params, targets) {
        return Ok(());
    }
    std::hint::cold_path();
    let column = |start, stride| Array::column(start, &count, stride);
    let inputs = inputs.iter().zip(from).map(|(start, stride)| column(start.cast_mut(), stride));
    let outputs = outputs.iter().zip(to).map(|(&start, stride)| column(start, stride));
    refuse_clobbered(&classify(inputs, params, outputs)?)
}

/// For a call that can copy nothing. No output may meet one of the host's `arrays` either.
#[cfg(feature = "device")]
pub(super) fn check_in_place<'a, T: Copy + 'a>(
    inputs: &[Array<T>],
    arrays: impl Iterator<Item = (&'a str, Array<'a, T>)>,
    outputs: &[Array<T>],
) -> Result<()> {
    refuse_clobbered(&classify(inputs.iter().copied(), &[], outputs.iter().copied())?)?;
    let mut arrays = arrays.filter(|(_, array)| !array.shape.contains(&0));
    arrays.try_for_each(|(name, array)| check_host_array(name, array, outputs.iter().copied()))
}

/// Refuses an output that meets one of the host's `arrays`, as they are bound for `T`.
#[inline(never)]
pub(crate) fn check_host_arrays<'a, T: Real>(
    arrays: &[Arc<HostArray>],
    outputs: impl Iterator<Item = Array<'a, T>> + Clone,
) -> Result<()> {
    for array in arrays {
        let view = array.view::<T>();
        let shape = &view.readable;
        let strides = &view.strides.map(|it| it.bits() as i32 as isize * size_of::<T>() as isize);
        let bound = Array { start: std::ptr::without_provenance_mut(view.start), shape, strides };
        check_host_array(&array.name, bound, outputs.clone())?;
    }
    Ok(())
}

fn check_host_array<'a, T: 'a>(
    name: &str,
    array: Array<T>,
    mut outputs: impl Iterator<Item = Array<'a, T>>,
) -> Result<()> {
    let own = extent(&array, |_| true);
    let are_apart = |other: &Array<T>| {
        let extents = own.as_ref().zip(extent(other, |_| true));
        extents.is_some_and(|(own, other)| own.end <= other.start || other.end <= own.start)
    };
    outputs.position(|it| !are_apart(&it) && search::meet(&it, &array)).map_or(Ok(()), |index| {
        Err(invalid(format_args!("{} overlaps the array '{name}'", ArrayRole::Output(index)))
            .with_hint("later points would read the new values: give the formula a copy"))
    })
}

fn refuse_clobbered(inputs: &[usize]) -> Result<()> {
    inputs.first().map_or(Ok(()), |&input| {
        Err(invalid(format_args!("an output overlaps {}", ArrayRole::Input(input)))
            .with_hint("an output may be one of the inputs, but must not lie partly over one"))
    })
}

/// The indices of the clobbered inputs, in order, or an error for an output that meets what it may
/// not. No array is empty; the outputs have one shape, to which the inputs can be broadcast.
pub(super) fn classify<'a, T: Copy + 'a>(
    inputs: impl ExactSizeIterator<Item = Array<'a, T>>,
    params: &[T],
    outputs: impl ExactSizeIterator<Item = Array<'a, T>>,
) -> Result<Vec<usize>> {
    let (shape, strides) = (&[params.len()], &[size_of::<T>() as isize]);
    let count = inputs.len() + outputs.len() + usize::from(!params.is_empty());
    with_scratch(count, |room: &mut [MaybeUninit<View<T>>]| {
        let mut places = room.iter_mut();
        let mut add = |role, array| {
            places.next().expect("each array was counted").write(View::new(role, array)?);
            Ok(())
        };
        for (index, input) in inputs.enumerate() {
            add(ArrayRole::Input(index), input)?;
        }
        for (index, output) in outputs.enumerate() {
            add(ArrayRole::Output(index), output)?;
            if search::meets_itself(&output) {
                return Err(invalid(format_args!("{} overlaps itself", ArrayRole::Output(index))));
            }
        }
        if !params.is_empty() {
            add(ArrayRole::Params, Array { start: params.as_ptr().cast_mut(), shape, strides })?;
        }
        assert!(places.next().is_none());
        let mut clobbered = Vec::new();
        // SAFETY: every view was just written.
        compare_neighbours(unsafe { room.assume_init_mut() }, 0, &mut clobbered)?;
        clobbered.sort_unstable();
        Ok(clobbered)
    })
}

#[derive(Clone, Copy)]
enum ArrayRole {
    Input(usize),
    Params,
    Output(usize),
}

impl std::fmt::Display for ArrayRole {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Input(index) => write!(formatter, "input {}", index + 1),
            Self::Params => write!(formatter, "the parameters"),
            Self::Output(index) => write!(formatter, "output {}", index + 1),
        }
    }
}

struct View<'a, T> {
    role: ArrayRole,
    array: Array<'a, T>,
    /// Holds all its bytes: as addresses at first, and later modulo a stride.
    footprint: Range<u64>,
}

impl<'a, T> View<'a, T> {
    #[inline(always)]
    fn new(role: ArrayRole, array: Array<'a, T>) -> Result<Self> {
        let footprint = extent(&array, |_| true)
            .ok_or_else(|| invalid(format_args!("{role} is larger than any array")))?;
        Ok(Self { role, array, footprint })
    }

    fn is_output(&self) -> bool {
        matches!(self.role, ArrayRole::Output(_))
    }
}

/// The addresses that the array spans along the axes whose stride `counts`.
#[inline(always)]
fn extent<T>(array: &Array<T>, counts: impl Fn(u64) -> bool) -> Option<Range<u64>> {
    let (mut low, mut span) = (array.start.addr() as u64, size_of::<T>() as u64);
    for (length, stride) in array.axes().filter(|axis| counts(axis.1.unsigned_abs() as u64)) {
        let reach = (length as u64 - 1).checked_mul(stride.unsigned_abs() as u64)?;
        span = span.checked_add(reach).filter(|&span| span <= MAX_SPAN)?;
        low = low.checked_sub(if stride < 0 { reach } else { 0 })?;
    }
    Some(low..low.checked_add(span)?)
}

/// Parts the views into groups whose footprints are apart. A group is parted again modulo the
/// stride of its output's next axis, so that n fields of a struct do not take n^2 comparisons.
/// The depth is at most the outputs' rank, not counting axes of length 1.
fn compare_neighbours<T>(
    mut views: &mut [View<T>],
    depth: usize,
    clobbered: &mut Vec<usize>,
) -> Result<()> {
    views.sort_unstable_by_key(|view| view.footprint.start);
    while let [first, others @ ..] = &*views {
        let mut end = first.footprint.end;
        let joins = |view: &&View<T>| {
            let joins = view.footprint.start < end;
            end = end.max(view.footprint.end);
            joins
        };
        let group;
        let count = 1 + others.iter().take_while(joins).count();
        (group, views) = views.split_at_mut(count);
        let Some(output) = group.iter().find(|view| count > 1 && view.is_output()) else {
            continue;
        };
        let origin = output.array.start.addr() as i64;
        let axis = output.array.axes().filter(|axis| axis.0 > 1).nth(depth);
        match axis.filter(|_| count > 2) {
            Some((_, stride)) => {
                fold(group, origin, stride.unsigned_abs() as u64);
                compare_neighbours(group, depth + 1, clobbered)?;
            }
            None => compare_all(group, clobbered)?,
        }
    }
    Ok(())
}

/// Makes each footprint the view's offsets from `origin`, modulo `period`.
fn fold<T>(views: &mut [View<T>], origin: i64, period: u64) {
    for view in views {
        let Range { start, end } =
            extent(&view.array, |stride| stride != period && stride % period != 0)
                .expect("it lies within the whole extent");
        let offset = (start as i64).wrapping_sub(origin).rem_euclid(period as i64) as u64;
        let wraps = offset + (end - start) > period;
        view.footprint = if wraps { 0..period } else { offset..offset + (end - start) };
    }
}

fn compare_all<T>(views: &[View<T>], clobbered: &mut Vec<usize>) -> Result<()> {
    for (at, view) in views.iter().enumerate() {
        let others = if view.is_output() { &views[..at] } else { views };
        let meets = |output: &&View<T>| match view.role {
            ArrayRole::Input(_) => search::clobbers(&output.array, &view.array),
            ArrayRole::Params | ArrayRole::Output(_) => search::meet(&output.array, &view.array),
        };
        match (others.iter().filter(|other| other.is_output()).find(meets), view.role) {
            (None, _) => {}
            (Some(_), ArrayRole::Input(index)) => clobbered.push(index),
            (Some(output), role) => {
                return Err(invalid(format_args!("{} overlaps {role}", output.role)));
            }
        }
    }
    Ok(())
}
