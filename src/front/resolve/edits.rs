//! Assignments to a few elements of a long array. Each version of the array shares all the rest
//! with the one before, so a loop that is written out need not copy the array in each turn.

use crate::graph::NodeId;

/// Each level of the trie takes two bits of a position.
const LEVELS: u32 = 16;
/// An edit takes the memory of this many elements.
pub(super) const ELEMENTS_PER_EDIT: usize = 4 * LEVELS as usize;

/// A set of edits: the root of a trie. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Version(u32);

/// A cell holds the indices of four others, or at the last level four nodes plus one. 0 is none.
#[derive(Default)]
pub(super) struct Edits(Vec<[u32; 4]>);

fn digit(position: u32, level: u32) -> usize {
    (position >> (2 * level)) as usize % 4
}

impl Edits {
    fn cell(&self, index: u32) -> [u32; 4] {
        index.checked_sub(1).map_or([0; 4], |at| self.0[at as usize])
    }

    #[inline]
    pub fn get(&self, Version(root): Version, position: u32) -> Option<NodeId> {
        let down = |index, level| (index != 0).then(|| self.cell(index)[digit(position, level)]);
        (0..LEVELS).rev().try_fold(root, down)?.checked_sub(1).map(NodeId)
    }

    pub fn with(&mut self, Version(mut index): Version, position: u32, node: NodeId) -> Version {
        let root = self.0.len() as u32 + 1;
        for level in (0..LEVELS).rev() {
            let mut cell = self.cell(index);
            let next = if level == 0 { node.0 + 1 } else { self.0.len() as u32 + 2 };
            index = std::mem::replace(&mut cell[digit(position, level)], next);
            self.0.push(cell);
        }
        Version(root)
    }

    /// The positions that the two have edited differently, in order.
    pub fn differences(&self, a: Version, b: Version) -> Vec<u32> {
        let mut open = vec![(0, a.0, b.0)];
        for _ in 0..LEVELS {
            let below = |&(above, a, b): &(u32, u32, u32)| {
                let pairs = (4 * above..=4 * above + 3).zip(self.cell(a)).zip(self.cell(b));
                pairs.map(|((position, a), b)| (position, a, b)).filter(|it| it.1 != it.2)
            };
            open = open.iter().flat_map(below).collect();
        }
        open.into_iter().map(|it| it.0).collect()
    }
}
