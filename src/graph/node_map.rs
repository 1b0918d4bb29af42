//! A map from nodes that is cheap for a few, and stays quick when it holds millions.

use std::ops::Index;

use super::NodeId;

/// Passes go from a node to those near it, so each run of this many shares a page.
const PAGE: usize = 32;
/// How many pages share a directory. A hash table would part neighbours in the cache.
const DIRECTORY: usize = 128;
/// The start of a directory or a page that does not exist. It is past the end of any.
const ABSENT: u32 = 1 << 31;

pub(crate) struct NodeMap<V> {
    /// Where each directory starts among the pages.
    directories: Vec<u32>,
    /// Where each page starts among the slots.
    pages: Vec<u32>,
    slots: Vec<Option<V>>,
}

impl<V> Default for NodeMap<V> {
    fn default() -> Self {
        Self { directories: Vec::new(), pages: Vec::new(), slots: Vec::new() }
    }
}

impl<V> NodeMap<V> {
    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn get(&self, node: &NodeId) -> Option<&V> {
        let page = node.index() / PAGE;
        let directory = *self.directories.get(page / DIRECTORY)? as usize;
        let start = *self.pages.get(directory + page % DIRECTORY)? as usize;
        self.slots.get(start + node.index() % PAGE)?.as_ref()
    }

    pub fn insert(&mut self, node: NodeId, value: V) {
        let (page, Self { directories, pages, slots }) = (node.index() / PAGE, self);
        directories.resize(directories.len().max(page / DIRECTORY + 1), ABSENT);
        let directory = start_of(&mut directories[page / DIRECTORY], pages, DIRECTORY, || ABSENT);
        let start = start_of(&mut pages[directory + page % DIRECTORY], slots, PAGE, || None);
        slots[start + node.index() % PAGE] = Some(value);
    }

    /// The next node to enter, of those `pending` and what they `need`, depth first. All that it
    /// needs is entered already.
    pub fn next_ready<I: IntoIterator<Item = NodeId>>(
        &self,
        pending: &mut Vec<NodeId>,
        mut need: impl FnMut(NodeId) -> I,
    ) -> Option<NodeId> {
        loop {
            let (node, waiting) = (*pending.last()?, pending.len());
            if self.get(&node).is_some() {
                pending.pop();
                continue;
            }
            pending.extend(need(node).into_iter().filter(|it| self.get(it).is_none()));
            if pending.len() == waiting {
                return pending.pop();
            }
        }
    }
}

impl NodeMap<NodeId> {
    /// What `node` maps to, or else itself.
    pub fn image(&self, node: NodeId) -> NodeId {
        *self.get(&node).unwrap_or(&node)
    }
}

/// Where a run of `length` entries starts. An absent one is added.
fn start_of<T>(start: &mut u32, all: &mut Vec<T>, length: usize, empty: fn() -> T) -> usize {
    if *start == ABSENT {
        *start = all.len() as u32;
        all.resize_with(all.len() + length, empty);
    }
    *start as usize
}

impl<V> Index<&NodeId> for NodeMap<V> {
    type Output = V;

    fn index(&self, node: &NodeId) -> &V {
        self.get(node).expect("operands come first")
    }
}
