//! The shorter program that is left in a box.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Program;
use crate::base::error::Result;
use crate::graph::{GraphBuilder, NodeId, Op};
use crate::numbers::{Choice, Findings, Interval};
use crate::passes::copy::{copy_with, renamed};

impl Program {
    /// The program without the sides of `min`, `max` and branches that intervals rule out, for
    /// these parameters and while the inputs stay in `bounds`. It takes the same arguments.
    ///
    /// ```
    /// use hotexpr::{Interval, Program};
    ///
    /// let program = Program::compile("min(x, 5 + sin(x))", None)?;
    /// let mut value = [0.0];
    /// program.prune(&[Interval { lo: 0.0, hi: 1.0 }], &[])?.eval(&[9.0], &[], &mut value)?;
    /// assert_eq!(value, [9.0]);
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    pub fn prune(&self, bounds: &[Interval], params: &[f64]) -> Result<Self> {
        let (old, boxes) = (self.graph(), self.boxes()?);
        let mut choices = vec![Choice::Both; boxes.choice_nodes().len()];
        let outputs = &mut vec![Interval::default(); old.outputs.len()];
        let findings = Findings { outputs, maybe_nan: None, choices: Some(&mut choices) };
        boxes.eval(1, bounds, params.into(), findings)?;
        // The calls of tables stay whole, so that they mean the same to intervals outside the box.
        let is_table = |op: &Op| matches!(op, Op::Lookup(data) if data.curve.is_some());
        let tables = old.nodes().iter().filter(|node| is_table(&node.op));
        let tables: FxHashSet<u32> = tables.map(|node| node.span.start).collect();
        let choices = boxes.choice_nodes().iter().copied().zip(choices);
        let choices: FxHashMap<NodeId, Choice> =
            choices.filter(|&(id, _)| !tables.contains(&old.node(id).span.start)).collect();

        let mut builder = GraphBuilder::new(old.sources.clone(), usize::MAX);
        let roots = copy_with(old, &old.roots(), |id, node, operands| match choices.get(&id) {
            Some(Choice::First) => Ok(operands[operands.len() - 2]),
            Some(Choice::Second) => Ok(operands[operands.len() - 1]),
            _ => builder.push(node.op.clone(), operands, node.span),
        })?;
        let outputs = renamed(&old.outputs, roots);
        self.derived(builder.finish(old.inputs.clone(), old.params.clone(), outputs))
    }
}
