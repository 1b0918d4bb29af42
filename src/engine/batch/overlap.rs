//! Finds an output column that lies partly over another column.

use std::mem::MaybeUninit;

use super::Strided;
use crate::engine::scratch::with_scratch;
use crate::error::{Error, Result, Status};

/// Up to this many pairs, comparing them all is quicker than sorting.
const MAX_PAIRS: usize = 1024;

/// An output may be the very same column as an input, but share no other memory.
#[inline(always)]
pub(super) fn check<T>(
    count: usize,
    inputs: &[*const T],
    params: &[T],
    outputs: &[*mut T],
) -> Result<()> {
    if count == 0 {
        return Ok(());
    }
    let bytes = count.saturating_mul(size_of::<T>());
    let clash = if let [output] = outputs {
        let gap = |input: &*const T| input.addr().abs_diff(output.addr()).wrapping_sub(1);
        inputs.iter().any(|input| gap(input) < bytes - 1)
    } else if outputs.len() * (inputs.len() + outputs.len()) <= MAX_PAIRS {
        outputs.iter().enumerate().any(|(at, output)| {
            let distance = |other: usize| other.abs_diff(output.addr());
            inputs.iter().any(|input| (1..bytes).contains(&distance(input.addr())))
                || outputs[..at].iter().any(|other| distance(other.addr()) < bytes)
        })
    } else {
        clash_among_many(bytes, inputs, outputs)
    };
    if clash || covers_params(bytes, params, outputs) { Err(overlap_error()) } else { Ok(()) }
}

#[inline(never)]
fn clash_among_many<T>(bytes: usize, inputs: &[*const T], outputs: &[*mut T]) -> bool {
    let mut outputs: Vec<usize> = outputs.iter().map(|output| output.addr()).collect();
    outputs.sort_unstable();
    outputs.windows(2).any(|pair| pair[1] - pair[0] < bytes)
        || inputs.iter().any(|input| {
            let after = outputs.partition_point(|&output| output < input.addr());
            let mut neighbours = outputs[after.saturating_sub(1)..].iter().take(2);
            neighbours.any(|output| (1..bytes).contains(&output.abs_diff(input.addr())))
        })
}

/// The code reads the parameters again for each point, so no output may lie over them.
#[inline(always)]
fn covers_params<T>(bytes: usize, params: &[T], outputs: &[*mut T]) -> bool {
    let start = params.as_ptr().addr();
    let covers = |output: &*mut T| {
        start.wrapping_sub(output.addr()) < bytes
            || output.addr().wrapping_sub(start) < size_of_val(params)
    };
    !params.is_empty() && outputs.iter().any(covers)
}

#[derive(Clone, Copy)]
struct Column {
    start: usize,
    stride: isize,
    count: usize,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Input,
    Params,
    Output,
}

impl Column {
    fn at(self, point: usize) -> usize {
        self.start.wrapping_add_signed(self.stride.wrapping_mul(point as isize))
    }

    /// The addresses of its lowest and its highest number.
    fn ends(self) -> [usize; 2] {
        let last = self.at(self.count - 1);
        [self.start.min(last), self.start.max(last)]
    }

    /// Whether a number of `size` bytes lies over one of `output`, and not just as its own input.
    fn clashes(self, output: Self, size: usize) -> bool {
        let is_own = |point| self.role == Role::Input && self.at(point) == output.at(point);
        // With equal strides, each later point repeats the first or the last.
        let step = if (self.stride, self.count) == (output.stride, output.count) {
            (self.count - 1).max(1)
        } else {
            1
        };
        (0..self.count).step_by(step).any(|point| {
            let offset = self.at(point).wrapping_sub(output.start) as isize;
            let below = offset.checked_div(output.stride).unwrap_or(0);
            let mut nearest = (below - 1..=below + 1).filter_map(|near| usize::try_from(near).ok());
            !is_own(point)
                && nearest.any(|near| {
                    near < output.count && output.at(near).abs_diff(self.at(point)) < size
                })
        })
    }
}

/// [`check`] for columns with strides.
pub(super) fn check_strided<T>(
    count: usize,
    inputs: Strided<*const T>,
    params: &[T],
    outputs: Strided<*mut T>,
) -> Result<()> {
    let size = size_of::<T>();
    let column = |start, &stride, role| Column { start, stride, count, role };
    let sources = inputs
        .starts
        .iter()
        .zip(inputs.strides)
        .map(|(at, stride)| column(at.addr(), stride, Role::Input));
    let targets = outputs
        .starts
        .iter()
        .zip(outputs.strides)
        .map(|(at, stride)| column(at.addr(), stride, Role::Output));
    let uniform = Column {
        start: params.as_ptr().addr(),
        stride: size as isize,
        count: params.len(),
        role: Role::Params,
    };
    let all = sources.chain(targets).chain((!params.is_empty()).then_some(uniform));
    let clash = with_scratch(all.clone().count(), |room: &mut [MaybeUninit<Column>]| {
        room.iter_mut().zip(all).for_each(|(place, column)| _ = place.write(column));
        // SAFETY: every column was just written.
        let mut rest = unsafe { room.assume_init_mut() };
        rest.sort_unstable_by_key(|column| column.ends()[0]);
        while let [first, ..] = *rest {
            let mut end = first.ends()[1];
            let reaches = |column: &&Column| {
                let [low, high] = column.ends();
                let reaches = low < end.saturating_add(size);
                end = end.max(high);
                reaches
            };
            let cluster;
            (cluster, rest) = rest.split_at_mut(rest.iter().take_while(reaches).count().max(1));
            if clash_within(cluster, size) {
                return true;
            }
        }
        false
    });
    if clash { Err(overlap_error()) } else { Ok(()) }
}

/// The columns are sorted by address, and span common memory.
fn clash_within(columns: &[Column], size: usize) -> bool {
    let (first, last) = (columns[0], columns[columns.len() - 1]);
    let are_fields =
        columns.iter().all(|column| (column.stride, column.count) == (first.stride, first.count))
            && last.start.abs_diff(first.start) + size <= first.stride.unsigned_abs();
    let clash = |a: Column, b: Column| {
        [(a, b), (b, a)].iter().any(|(a, b)| b.role == Role::Output && a.clashes(*b, size))
    };
    columns.iter().enumerate().any(|(at, &a)| {
        let mut later = columns[at + 1..]
            .iter()
            .take_while(|b| !are_fields || b.start.abs_diff(a.start) < size);
        later.any(|&b| clash(a, b))
    })
}

#[cold]
fn overlap_error() -> Error {
    Error::new(Status::InvalidArgument, "an output column overlaps another array")
        .with_hint("an output may be one of the inputs, but must not lie partly over one")
}
