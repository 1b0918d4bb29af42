//! The free runs in a set of addresses.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub(super) struct FreeList {
    /// The end of each run, by its start. No two runs touch.
    ends: BTreeMap<usize, usize>,
    /// The length and the start of each.
    by_length: BTreeSet<(usize, usize)>,
}

impl FreeList {
    pub const fn new() -> Self {
        Self { ends: BTreeMap::new(), by_length: BTreeSet::new() }
    }

    /// The start of the shortest run that is long enough.
    pub fn take(&mut self, length: usize) -> Option<Range<usize>> {
        let &(available, start) = self.by_length.range((length, 0)..).next()?;
        if available > length {
            self.insert(start + length..start + available);
        }
        self.remove(start..start + available);
        Some(start..start + length)
    }

    /// Returns the run that `range` has become a part of.
    pub fn give(&mut self, range: Range<usize>) -> Range<usize> {
        let before = self.ends.range(..range.start).next_back().map(|(&start, &end)| start..end);
        let before = before.filter(|before| before.end == range.start);
        let after = self.ends.get(&range.end).map(|&end| range.end..end);
        let mut run = range;
        for neighbour in before.into_iter().chain(after) {
            run = run.start.min(neighbour.start)..run.end.max(neighbour.end);
            self.remove(neighbour);
        }
        self.insert(run.clone());
        run
    }

    fn insert(&mut self, run: Range<usize>) {
        self.ends.insert(run.start, run.end);
        self.by_length.insert((run.len(), run.start));
    }

    fn remove(&mut self, run: Range<usize>) {
        self.ends.remove(&run.start);
        self.by_length.remove(&(run.len(), run.start));
    }
}

#[test]
fn no_address_is_lent_twice_and_all_come_back() {
    const ALL: Range<usize> = 100..3000;
    let (mut list, mut random) = (FreeList::new(), fastrand::Rng::with_seed(1));
    let (mut lent, mut is_lent) = (Vec::new(), [false; ALL.end]);
    list.give(ALL);
    for _ in 0..10_000 {
        let length = random.usize(1..80);
        if let Some(range) = list.take(length) {
            assert!(range.len() == length && !is_lent[range.clone()].contains(&true));
            is_lent[range.clone()].fill(true);
            lent.push(range);
        } else {
            assert!(is_lent[ALL].split(|&lent| lent).all(|run| run.len() < length));
            let range = lent.swap_remove(random.usize(..lent.len()));
            is_lent[range.clone()].fill(false);
            assert!(!is_lent[list.give(range)].contains(&true));
        }
    }
    assert_eq!(lent.into_iter().fold(0..0, |_, range| list.give(range)), ALL);
}
