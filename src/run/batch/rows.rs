//! Arrays of one shape as rows along one axis.

use super::Array;

/// An axis of the walk, with a stride for each input and then each output.
#[derive(Clone)]
pub(super) struct Axis {
    pub length: usize,
    /// What a step adds to a point's index, which counts in the order of the first output's memory.
    pub weight: usize,
    pub strides: Vec<isize>,
}

impl Axis {
    pub fn of_one_point<T>(array_count: usize) -> Self {
        Self { length: 1, weight: 1, strides: vec![size_of::<T>() as isize; array_count] }
    }
}

/// The fewest axes that cover `shape`, in the order of the strides of the array at `lead`.
pub(super) fn plan<T>(shape: &[usize], arrays: &[Array<T>], lead: usize) -> Vec<Axis> {
    let mut axes: Vec<Axis> = (shape.iter().rev().enumerate())
        .filter(|&(_, &length)| length > 1)
        .map(|(back, &length)| Axis {
            length,
            weight: 1,
            strides: arrays.iter().map(|array| array.broadcast_stride(back)).collect(),
        })
        .collect();
    axes.sort_by_key(|axis| axis.strides[lead].unsigned_abs());
    axes.dedup_by(|outer, inner| {
        let continues = (inner.strides.iter().zip(&outer.strides))
            .all(|(step, &stride)| step.checked_mul(inner.length as isize) == Some(stride));
        if continues {
            inner.length *= outer.length;
        }
        continues
    });
    for at in 1..axes.len() {
        axes[at].weight = axes[at - 1].weight * axes[at - 1].length;
    }
    if axes.is_empty() {
        axes.push(Axis::of_one_point::<T>(arrays.len()));
    }
    axes
}

/// Calls `row` with its first point's index and each array's start, for every row along the first axis.
pub(super) fn for_each_row<T>(
    axes: &[Axis],
    starts: &[*mut T],
    mut row: impl FnMut(usize, &[*mut T]),
) {
    let (mut starts, mut first) = (starts.to_vec(), 0);
    let mut indices = vec![0; axes.len() - 1];
    'rows: loop {
        row(first, &starts);
        for (axis, index) in axes[1..].iter().zip(&mut indices) {
            let next = if *index + 1 == axis.length { 0 } else { *index + 1 };
            for (start, stride) in starts.iter_mut().zip(&axis.strides) {
                *start = start.wrapping_byte_offset((next as isize - *index as isize) * stride);
            }
            first = first + next * axis.weight - *index * axis.weight;
            *index = next;
            if next != 0 {
                continue 'rows;
            }
        }
        return;
    }
}
