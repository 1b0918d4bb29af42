//! Shares a program's outputs among the host's threads.

use super::Program;
use crate::base::error::{Result, invalid};
use crate::graph::{Nesting, Op};

/// What a call is worth, in operators.
const CALL_COST: usize = 8;
/// A guess at the turns of a loop.
const TURNS: usize = 32;
/// A deeper nest counts as this deep.
const MAX_DEPTH: u32 = 4;

impl Program {
    /// Part `index`, from 0, of `count` programs that each give a run of the outputs for about
    /// equal work, with the index of its first output. Each takes all the inputs and parameters,
    /// and repeats any work that it shares with another.
    pub fn part(&self, index: usize, count: usize) -> Result<(Self, usize)> {
        let outputs = self.outputs().len();
        if index >= count || count > outputs {
            return Err(invalid(format_args!("{outputs} outputs have no part {index} of {count}")));
        }
        let totals = self.running_costs();
        let mut bounds = vec![0];
        for part in 1..=index + 1 {
            let share = totals[outputs - 1] as u128 * part as u128 / count as u128;
            let end = totals.partition_point(|&total| total as u128 <= share);
            bounds.push(end.clamp(bounds[part - 1] + 1, outputs - (count - part)));
        }
        let indices: Vec<usize> = (bounds[index]..bounds[index + 1]).collect();
        Ok((self.select_indices(&indices)?, bounds[index]))
    }

    /// The work of each output and all before it.
    fn running_costs(&self) -> Vec<usize> {
        let graph = self.graph();
        let nesting = Nesting::of_graph(graph, &graph.reached_from(graph.roots()));
        let (mut seen, mut total) = (vec![false; graph.nodes().len()], 0);
        let totals = graph.outputs.iter().map(|output| {
            let mut pending = vec![output.node];
            total += 1;
            while let Some(id) = pending.pop() {
                if !std::mem::replace(&mut seen[id.index()], true) {
                    let cost = match graph.node(id).op {
                        Op::Call(_) | Op::Host(..) | Op::Lookup(_) | Op::Entry(_) => CALL_COST,
                        _ => usize::from(!graph.operands_of(id).is_empty()),
                    };
                    total += cost * TURNS.pow(nesting.depth(id.0).min(MAX_DEPTH));
                    pending.extend(graph.operands_of(id));
                }
            }
            total
        });
        totals.collect()
    }
}
