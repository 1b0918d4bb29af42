//! Whether two arrays share a byte: a search for indices that solve a bounded linear equation.
//!
//! The largest strides are tried first, so for sections of one array each index has few values.
//! In general this is the subset-sum problem. A search that takes many times longer than a walk
//! over the arrays gives up, and says that they meet; one over columns never does.

use std::cmp::Reverse;
use std::mem::MaybeUninit;

use super::Array;
use crate::base::scratch::with_scratch;

/// A search may take this many steps for each point, and for this many points more.
const STEPS_PER_POINT: u64 = 16;
const FREE_POINTS: u64 = 1 << 12;

/// Whether any two numbers of the arrays share a byte.
pub(super) fn meet<T>(output: &Array<T>, other: &Array<T>) -> bool {
    let own = output.axes().map(|(length, stride)| (length, [stride, 0]));
    let others = other.axes().map(|(length, stride)| (length, [0, stride]));
    match output.shape == other.shape {
        true => search(output, other, paired_axes(output, other), false),
        false => search(output, other, own.chain(others), false),
    }
}

/// Whether a number of `output` shares a byte with one of `input`, and is not that very number at
/// the same point.
pub(super) fn clobbers<T>(output: &Array<T>, input: &Array<T>) -> bool {
    !(output.start == input.start && output.is_laid_out_as(input))
        && search(output, input, paired_axes(output, input), true)
}

#[inline(always)]
pub(super) fn meets_itself<T>(output: &Array<T>) -> bool {
    match (output.shape, output.strides) {
        (&[length], &[stride]) => length > 1 && stride.unsigned_abs() < size_of::<T>(),
        _ => !output.is_dense() && search(output, output, paired_axes(output, output), true),
    }
}

/// Each axis of `output`, with its stride there and in `other`.
fn paired_axes<T>(
    output: &Array<T>,
    other: &Array<T>,
) -> impl Iterator<Item = (usize, [isize; 2])> {
    (output.axes().rev().enumerate())
        .map(|(back, (length, stride))| (length, [stride, other.broadcast_stride(back)]))
}

/// An index into one array, or the difference of two indices that have one stride.
#[derive(Clone, Copy)]
struct Unknown {
    /// What a step adds to the gap: the bytes between the two numbers. It is positive.
    stride: i64,
    /// What a step adds to the lag: the difference of the two points' flat indices.
    weight: i64,
    least: i64,
    most: i64,
    /// What the later unknowns can add to the gap: a multiple of `divisor`, between these bounds.
    later: Reach,
}

#[derive(Clone, Copy, Default)]
struct Reach {
    least: i64,
    most: i64,
    divisor: i64,
}

impl Reach {
    /// Whether it might bring `gap` within `size` of 0, as far as the divisor tells.
    fn can_close(self, gap: i64, size: i64) -> bool {
        self.divisor < 2 * size || (gap + size - 1).rem_euclid(self.divisor) < 2 * size - 1
    }
}

fn gcd(mut a: i64, mut b: i64) -> i64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

fn search<T>(
    first: &Array<T>,
    second: &Array<T>,
    axes: impl Iterator<Item = (usize, [isize; 2])>,
    mut spares_own_point: bool,
) -> bool {
    let most_unknowns = 2 * (first.shape.len() + second.shape.len());
    with_scratch(most_unknowns, |room: &mut [MaybeUninit<Unknown>]| {
        let (mut count, mut points) = (0, 1_i64);
        for (length, [own, other]) in axes.filter(|axis| axis.0 > 1) {
            let (last, own, other) = (length as i64 - 1, own as i64, other as i64);
            // The same number then serves several points, so it is never just its own point's.
            spares_own_point &= own != 0 && other != 0;
            let mut add = |stride: i64, weight: i64, least: i64| {
                if stride != 0 {
                    let (least, most) = if stride < 0 { (-last, -least) } else { (least, last) };
                    let (stride, weight) = (stride.abs(), weight * stride.signum());
                    let later = Reach::default();
                    room[count].write(Unknown { stride, weight, least, most, later });
                    count += 1;
                }
            };
            if own == other {
                add(own, points, -last);
            } else {
                add(own, points, 0);
                add(-other, -points, 0);
            }
            points = points.saturating_mul(last + 1);
        }
        // SAFETY: this many unknowns were just written.
        let unknowns = unsafe { room[..count].assume_init_mut() };
        unknowns.sort_unstable_by_key(|unknown| Reverse(unknown.stride));
        let mut all = Reach::default();
        for unknown in unknowns.iter_mut().rev() {
            unknown.later = all;
            all.least += unknown.stride * unknown.least;
            all.most += unknown.stride * unknown.most;
            all.divisor = gcd(unknown.stride, all.divisor);
        }
        let (gap, size) = (first.start.addr().wrapping_sub(second.start.addr()), size_of::<T>());
        let (gap, size) = (gap as isize as i64, size as i64);
        let steps_left = (points as u64 + FREE_POINTS).saturating_mul(STEPS_PER_POINT);
        (-all.most - size..size - all.least).contains(&gap)
            && all.can_close(gap, size)
            && Search { size, spares_own_point, steps_left }.closes(unknowns, gap, 0)
    })
}

struct Search {
    size: i64,
    spares_own_point: bool,
    steps_left: u64,
}

impl Search {
    /// Whether some values of `unknowns` bring two numbers over each other. The depth is at most
    /// twice the number of axes longer than 1.
    fn closes(&mut self, unknowns: &[Unknown], gap: i64, lag: i64) -> bool {
        let Some((unknown, rest)) = unknowns.split_first() else {
            return gap.abs() < self.size && !(self.spares_own_point && gap == 0 && lag == 0);
        };
        let least = -(gap + unknown.later.most + self.size - 1).div_euclid(unknown.stride);
        let most = (self.size - 1 - gap - unknown.later.least).div_euclid(unknown.stride);
        (least.max(unknown.least)..=most.min(unknown.most)).any(|value| {
            self.steps_left = self.steps_left.saturating_sub(1);
            let gap = gap + value * unknown.stride;
            let lag = lag.wrapping_add(value.wrapping_mul(unknown.weight));
            self.steps_left == 0
                || unknown.later.can_close(gap, self.size) && self.closes(rest, gap, lag)
        })
    }
}
