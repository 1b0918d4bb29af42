//! Which variables each output reads.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::names;
use super::pattern::{Layout, Pattern};
use crate::api::Program;
use crate::base::error::{Result, within_limit};
use crate::graph::{Graph, NodeId, NodeMap, Op};
use crate::passes::Variable;

/// A set of variables: one of them, by its column, or the union of two other sets.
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

    /// The set of each node that reads any of `columns`, or may by way of a loop.
    fn of_nodes(&mut self, graph: &Graph, columns: &FxHashMap<Variable, Set>) -> Vec<Option<Set>> {
        let mut read: Vec<Option<Set>> = Vec::with_capacity(graph.nodes().len());
        // Each value of a loop has a set from the beginning, which the end fills.
        let mut first_sets = NodeMap::<Set>::default();
        for (id, node) in graph.ids().zip(graph.nodes()) {
            let (operands, of) = (graph.operands(node), |id: &NodeId| read[id.index()]);
            let set = match node.op {
                Op::Loop => {
                    first_sets.insert(id, self.columns + self.unions.len() as u32);
                    for first in operands {
                        let own = self.columns + self.unions.len() as u32;
                        self.unions.push([of(first).unwrap_or(own), own]);
                    }
                    None
                }
                Op::Repeat(_) => {
                    first_sets.insert(id, first_sets[&operands[0]]);
                    for (own, next) in (first_sets[&id]..).zip(&operands[2..]) {
                        let turn = [&operands[1], next].into_iter().filter_map(of);
                        let turn = turn.reduce(|a, b| self.union(a, b)).unwrap_or(own);
                        self.unions[(own - self.columns) as usize][1] = turn;
                    }
                    None
                }
                Op::Carried(at) | Op::Final(at) => Some(first_sets[&operands[0]] + at),
                _ if let Some(variable) = Variable::of(&node.op) => columns.get(&variable).copied(),
                _ => operands.iter().filter_map(of).reduce(|a, b| self.union(a, b)),
            };
            read.push(set);
        }
        read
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
        let read = sets.of_nodes(graph, &columns);

        // One walk serves 64 outputs, a bit for each.
        let mut entries = Vec::new();
        // The last block that came to each set, and with which outputs. Loops lead round in circles.
        let mut visits = vec![(0, 0); sets.columns as usize + sets.unions.len()];
        for (block, outputs) in graph.outputs.chunks(64).enumerate() {
            let roots = outputs.iter().zip(0..);
            let mut pending: BinaryHeap<(Set, u64)> =
                roots.filter_map(|(it, bit)| Some((read[it.node.index()]?, 1 << bit))).collect();
            while let Some((set, mut readers)) = pending.pop() {
                while let Some(&(_, more)) = pending.peek().filter(|next| next.0 == set) {
                    readers |= more;
                    pending.pop();
                }
                let visit = &mut visits[set as usize];
                let earlier = if visit.0 == block { visit.1 } else { 0 };
                (*visit, readers) = ((block, earlier | readers), readers & !earlier);
                match sets.parts(set) {
                    _ if readers == 0 => {}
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
