//! The range of a run of entries, in logarithmic time.

use super::range::Range;

const FAN_OUT: usize = 16;

/// Each entry of a level covers `FAN_OUT` of the level before, or of the entries themselves. The
/// default has no levels, and reads the whole run.
#[derive(Debug, Default)]
pub(super) struct Runs(Vec<Vec<Range<f64>>>);

impl Runs {
    pub fn new(count: usize, entry: impl Fn(usize) -> Range<f64>) -> Self {
        let (mut runs, mut len) = (Self::default(), count / FAN_OUT);
        while len > 0 {
            let block = |at: usize| {
                let entries = at * FAN_OUT..(at + 1) * FAN_OUT;
                let entries = entries.map(|at| runs.entry(runs.0.len(), at, &entry));
                entries.reduce(Range::hull).expect("a block is not empty")
            };
            let blocks = (0..len).map(block).collect();
            runs.0.push(blocks);
            len /= FAN_OUT;
        }
        runs
    }

    fn entry(&self, level: usize, at: usize, entry: impl Fn(usize) -> Range<f64>) -> Range<f64> {
        level.checked_sub(1).map_or_else(|| entry(at), |above| self.0[above][at])
    }

    /// The hull of the entries from `first` to `last`.
    pub fn hull(
        &self,
        [first, last]: [usize; 2],
        entry: impl Fn(usize) -> Range<f64>,
    ) -> Range<f64> {
        let (mut range, mut start, mut end, mut level) = (entry(first), first + 1, last + 1, 0);
        while start < end {
            if start % FAN_OUT != 0 || level == self.0.len() {
                range = range.hull(self.entry(level, start, &entry));
                start += 1;
            } else if end % FAN_OUT != 0 {
                end -= 1;
                range = range.hull(self.entry(level, end, &entry));
            } else {
                (start, end, level) = (start / FAN_OUT, end / FAN_OUT, level + 1);
            }
        }
        range
    }
}
