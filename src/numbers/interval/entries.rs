//! The range of the entries of a host's array that some indices may reach.

use super::range::{FAILURE, MAY_BE_NAN, Range};
use super::runs::Runs;
use crate::graph::View;
use crate::math::Real;

/// What one call has found of an array, whose numbers may be others in the next.
#[derive(Default)]
pub(super) struct EntryRanges {
    /// How many entries were asked for. Once that is more than the array has, `runs` pays.
    asked: usize,
    runs: Option<Runs>,
}

impl EntryRanges {
    /// An array with one axis takes its index twice.
    pub fn look_up<T: Real>(&mut self, view: &View<T>, indices: [Range<T>; 2]) -> Range<T> {
        let lasts = view.lasts.map(|last| last.widen() as usize);
        let [rows, columns] = [0, 1].map(|axis| {
            let index = indices[axis];
            let first = if index.has(MAY_BE_NAN) { 0.0 } else { index.lo.widen() };
            [first, index.hi.widen()].map(|end| (end as usize).min(lasts[axis]))
        });
        let (width, [top, bottom], [left, right]) = (lasts[1] + 1, rows, columns);
        let entry =
            |at: usize| Range::point(view.at([(at / width) as f64, (at % width) as f64]).widen());
        let count = (lasts[0] + 1) * width;
        self.asked = self.asked.saturating_add((bottom - top + 1) * (right - left + 1) - 1);
        if self.runs.is_none() && self.asked > count {
            self.runs = Some(Runs::new(count, entry));
        }
        let unsorted = Runs::default();
        let runs = self.runs.as_ref().unwrap_or(&unsorted);
        let run = |top: usize, bottom: usize| {
            runs.hull([top * width + left, bottom * width + right], entry)
        };
        let range = match right - left + 1 == width {
            true => run(top, bottom),
            false => (top..bottom).fold(run(bottom, bottom), |all, row| all.hull(run(row, row))),
        };
        Range::outward(range).with((indices[0].flags | indices[1].flags) & FAILURE)
    }
}
