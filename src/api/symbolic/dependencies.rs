//! Which variables each output reads.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::names;
use super::pattern::{Layout, Pattern};
use crate::api::Program;
use crate::base::error::{Result, within_limit};
use crate::passes::Variable;

/// A set of variables: one of them, by its column, or the union of two earlier sets.
type Set = u32;

#[derive(Default)]
struct Sets {
    columns: u32,
    unions: Vec<[Set; 2]>,
    known: FxHashMap<[Set; 2], Set>,
}

impl Sets {
    fn parts(&self, set: Set) -> Option<[Set; 2]> {
        set.checked_sub(self.columns).map(|index| self.unions[index as usize])
    }

    /// Long chains of work on the same few variables come down to one set.
    fn union(&mut self, a: Set, b: Set) -> Set {
        let pair = [a.min(b), a.max(b)];
        if a == b || self.parts(pair[1]).is_some_and(|parts| parts.contains(&pair[0])) {
            return pair[1];
        }
        *self.known.entry(pair).or_insert_with(|| {
            self.unions.push(pair);
            self.columns + self.unions.len() as u32 - 1
        })
    }
}

impl Program {
    /// For each output, which of `names` it reads; `None` means all the inputs.
    ///
    /// Unlike the pattern of a Jacobian, this counts conditions and steps.
    pub fn dependencies(&self, names: Option<&str>, layout: Layout) -> Result<Pattern> {
        let graph = self.graph();
        let variables = names::variables(graph, names)?;
        let columns: FxHashMap<Variable, Set> = variables.iter().copied().zip(0..).collect();
        let mut sets = Sets { columns: variables.len() as u32, ..Sets::default() };
        let mut read: Vec<Option<Set>> = Vec::with_capacity(graph.nodes().len());
        for node in graph.nodes() {
            let own = Variable::of(&node.op).and_then(|variable| columns.get(&variable).copied());
            let operands = graph.operands(node).iter().filter_map(|operand| read[operand.index()]);
            read.push(operands.reduce(|a, b| sets.union(a, b)).or(own));
        }

        // One walk serves 64 outputs, a bit for each.
        let mut entries = Vec::new();
        for (block, outputs) in graph.outputs.chunks(64).enumerate() {
            let roots = outputs.iter().zip(0..);
            let mut pending: BinaryHeap<(Set, u64)> =
                roots.filter_map(|(it, bit)| Some((read[it.node.index()]?, 1 << bit))).collect();
            while let Some((set, mut readers)) = pending.pop() {
                while let Some(&(_, more)) = pending.peek().filter(|next| next.0 == set) {
                    readers |= more;
                    pending.pop();
                }
                match sets.parts(set) {
                    Some(parts) => pending.extend(parts.map(|part| (part, readers))),
                    None => {
                        let bits = (0..64).filter(|bit| readers >> bit & 1 == 1);
                        entries.extend(bits.map(|bit| (64 * block + bit, set as usize, ())));
                        within_limit(entries.len(), self.options().max_operations)?;
                    }
                }
            }
        }
        Ok(Pattern::of(&mut entries, [graph.outputs.len(), variables.len()], layout))
    }
}
