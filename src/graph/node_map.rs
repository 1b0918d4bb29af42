//! A map from nodes that is cheap for a few, and stays quick when it holds millions.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::NodeId;

/// Passes go from a node to those near it, so each run of this many shares a page.
const PAGE: usize = 32;

pub(crate) struct NodeMap<V> {
    /// Where each page starts among the slots.
    pages: FxHashMap<u32, u32>,
    slots: Vec<Option<V>>,
}

impl<V> Default for NodeMap<V> {
    fn default() -> Self {
        Self { pages: FxHashMap::default(), slots: Vec::new() }
    }
}

impl<V> NodeMap<V> {
    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn get(&self, node: &NodeId) -> Option<&V> {
        let &start = self.pages.get(&(node.0 / PAGE as u32))?;
        self.slots[start as usize + node.index() % PAGE].as_ref()
    }

    pub fn contains_key(&self, node: &NodeId) -> bool {
        self.get(node).is_some()
    }

    pub fn insert(&mut self, node: NodeId, value: V) {
        let end = self.slots.len();
        let start = *self.pages.entry(node.0 / PAGE as u32).or_insert(end as u32) as usize;
        self.slots.resize_with(end.max(start + PAGE), || None);
        self.slots[start + node.index() % PAGE] = Some(value);
    }
}

impl<V> Index<&NodeId> for NodeMap<V> {
    type Output = V;

    fn index(&self, node: &NodeId) -> &V {
        self.get(node).expect("operands come first")
    }
}
