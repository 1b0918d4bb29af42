//! A shortcut of the check, for columns that go forwards. It takes the outputs in *runs*, each of
//! neighbouring fields of structs or of evenly spaced rows, and compares a run as one.

use std::ops::Range;

use super::super::strided::StridedColumn;

/// Up to this many runs of outputs, comparing each with every column is quicker than sorting.
const MAX_RUNS: usize = 16;

/// It can only accept: the full check decides the rest.
#[inline(always)]
pub(super) fn are_apart<T>(
    count: usize,
    inputs: impl Iterator<Item = StridedColumn<T>> + Clone,
    params: &[T],
    mut outputs: impl Iterator<Item = StridedColumn<T>> + Clone,
) -> bool {
    for _ in 0..MAX_RUNS {
        let Some(first) = outputs.next() else { return true };
        let Some(run) = Run::take(count, first, &mut outputs) else { return false };
        let Range { start, end } = params.as_ptr_range();
        if !params.is_empty() && !run.is_clear_of(start.addr() as i64..end.addr() as i64) {
            return false;
        }
        for input in inputs.clone() {
            if !run.admits(input, true) {
                return false;
            }
        }
        for output in outputs.clone() {
            if !run.admits(output, false) {
                return false;
            }
        }
    }
    false
}

/// Outputs with one stride, which are apart from each other.
struct Run {
    /// One less than the points.
    steps: i64,
    stride: isize,
    /// Where the first and the last start, and the bytes from one start to the next.
    first: i64,
    last: i64,
    pitch: i64,
    end: i64,
}

/// The bytes that a column spans. With fewer than 2^31 `steps`, these bounds keep every sum from
/// overflowing, and the column from being larger than any array.
#[inline(always)]
fn span<T>(steps: i64, (start, stride): StridedColumn<T>) -> Option<Range<i64>> {
    let is_modest = (stride as u64) < 1 << 26 && start.addr() as u64 >> 56 == 0;
    let start = start.addr() as i64;
    is_modest.then(|| start..start + steps * stride as i64 + size_of::<T>() as i64)
}

impl Run {
    /// `column`, and as many of the `later` outputs as continue it.
    #[inline(always)]
    fn take<T>(
        count: usize,
        column @ (_, stride): StridedColumn<T>,
        later: &mut (impl Iterator<Item = StridedColumn<T>> + Clone),
    ) -> Option<Self> {
        let (size, steps) = (size_of::<T>() as i64, i32::try_from(count - 1).ok()?.into());
        let Range { start: first, end } = span(steps, column).filter(|_| stride as i64 >= size)?;
        let gap = later.clone().next().map(|next| (next.0.addr() as i64).wrapping_sub(first));
        let rows = gap.filter(|gap| (end - first..1 << 32).contains(gap));
        let (pitch, mut last) = (rows.unwrap_or(size), first);
        while let Some((next, its_stride)) = later.clone().next()
            && (next.addr() as i64, its_stride) == (last + pitch, stride)
            && (rows.is_some() || last + pitch + size - first <= stride as i64)
        {
            last += pitch;
            later.next();
        }
        Some(Self { steps, stride, first, last, pitch, end: end + (last - first) })
    }

    #[inline(always)]
    fn is_clear_of(&self, bytes: Range<i64>) -> bool {
        bytes.end <= self.first || self.end <= bytes.start
    }

    /// Whether `column` is apart from the run's outputs, or is an input and one of them.
    #[inline(always)]
    fn admits<T>(&self, column: StridedColumn<T>, is_input: bool) -> bool {
        let Self { stride, first, last, pitch, .. } = *self;
        let Some(bytes @ Range { start: at, .. }) = span(self.steps, column) else { return false };
        let (size, is_within) = (size_of::<T>() as i64, || first <= at && at <= last);
        if self.is_clear_of(bytes) {
            return true;
        }
        let lies_in_one_struct = at.max(last) + size - at.min(first) <= stride as i64;
        column.1 == stride
            && match pitch == size && lies_in_one_struct && (at - first) & (size - 1) == 0 {
                true => is_input || !is_within(),
                false => is_input && is_within() && (at - first) % pitch == 0,
            }
    }
}
