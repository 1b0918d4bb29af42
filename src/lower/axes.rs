//! For grids: splits a program by the set of axes that each value depends on.

use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashMap;

use super::dag::{Dag, DagOp, Value};
use super::phases::Column;
use crate::base::target::Costs;

/// A bit for each axis. The lowest is the axis that rows of the result run along.
pub(crate) type Axes = u8;

/// The work from which reading a column of several axes beats computing it again. A column of one
/// axis stays in the first-level cache, and beats any work.
const WORTH_A_COLUMN: usize = 5;

/// The work that depends on exactly `axes`, for rows along the lowest of them.
#[derive(Debug)]
pub(crate) struct Part {
    pub axes: Axes,
    /// What changes along a row: the code's inputs.
    pub inputs: Vec<Column>,
    pub outputs: Vec<Column>,
    /// What holds for a row: the code's parameters, after those of the whole program.
    pub uniforms: Vec<Column>,
}

struct Splitter<'a> {
    dag: &'a Dag,
    uniform_count: usize,
    axes: Vec<Axes>,
    /// The work that a value takes beyond the values on fewer axes, counted as if a tree.
    work: Vec<usize>,
    first_table: Column,
    tables: FxHashMap<Value, Column>,
    /// The tables that no part fills yet.
    wanted: BTreeMap<Axes, Vec<Value>>,
}

/// The parts in the order to run them. The last is on `all` the axes, and gives the outputs; the
/// others fill tables, which are the columns after the program's inputs and outputs.
pub(super) fn split(
    dag: &Dag,
    uniform_count: usize,
    inputs: &[Axes],
    all: Axes,
    costs: &Costs,
) -> Vec<(Part, Dag)> {
    let (mut axes, mut work) = (Vec::<Axes>::new(), Vec::<usize>::new());
    for node in dag.nodes() {
        let operands = || node.operands().iter().map(|operand| operand.index());
        let own = match node.op {
            DagOp::Input(index) => inputs[index as usize],
            // The host sees every point, and a loop stays whole.
            DagOp::Site { .. } | DagOp::Loop { .. } => all,
            _ => operands().fold(0, |union, at| union | axes[at]),
        };
        let alike = operands().filter(|&at| axes[at] == own);
        work.push(alike.fold(node.op.work(costs), |sum, at| sum.saturating_add(work[at])));
        axes.push(own);
    }
    let first_table = inputs.len() + dag.outputs.len();
    let (tables, wanted) = Default::default();
    let mut splitter = Splitter { dag, uniform_count, axes, work, first_table, tables, wanted };
    let mut parts = vec![splitter.part(all, &dag.outputs, dag.last_effect)];
    parts[0].0.outputs.extend(inputs.len()..first_table);
    // A set of axes is a larger number than any of its subsets.
    while let Some((axes, values)) = splitter.wanted.pop_last() {
        let (part, _) = parts.push_mut(splitter.part(axes, &values, None));
        part.outputs.extend(values.iter().map(|value| splitter.tables[value]));
    }
    parts.reverse();
    parts
}

impl Splitter<'_> {
    fn is_computed_in(&self, axes: Axes, value: Value) -> bool {
        let (own, cost) = (self.axes[value.index()], self.work[value.index()]);
        let is_cheap = own & 1 == 1 && (cost == 0 || own > 1 && cost < WORTH_A_COLUMN);
        !matches!(self.dag.node(value).op, DagOp::Input(_))
            && (own == axes || is_cheap || !self.dag.varies(value))
    }

    fn column_of(&mut self, value: Value) -> Column {
        if let DagOp::Input(index) = self.dag.node(value).op {
            return index as Column;
        }
        let next = self.first_table + self.tables.len();
        *self.tables.entry(value).or_insert_with(|| {
            self.wanted.entry(self.axes[value.index()]).or_default().push(value);
            next
        })
    }

    /// The part that computes `values`. The caller gives it columns for them.
    fn part(&mut self, axes: Axes, values: &[Value], last_effect: Option<Value>) -> (Part, Dag) {
        let old = self.dag;
        let mut pending: BinaryHeap<Value> = values.iter().chain(&last_effect).copied().collect();
        let mut reached = Vec::new();
        while let Some(value) = pending.pop() {
            if reached.last() != Some(&value) {
                reached.push(value);
                if self.is_computed_in(axes, value) {
                    pending.extend(old.node(value).operands());
                }
            }
        }

        let row_axis = axes & axes.wrapping_neg();
        let mut dag = Dag::new(old.precision, reached.len(), old.externals.clone());
        let (mut inputs, mut uniforms) = (Vec::new(), Vec::new());
        let mut new = FxHashMap::<Value, Value>::default();
        for value in reached.into_iter().rev() {
            let node = old.node(value);
            let made = if self.is_computed_in(axes, value) {
                dag.push(node.map(|operand| new[&operand]))
            } else {
                let leaf = if self.axes[value.index()] & row_axis != 0 {
                    inputs.push(self.column_of(value));
                    DagOp::Input(inputs.len() as u32 - 1)
                } else {
                    uniforms.push(self.column_of(value));
                    DagOp::Param((self.uniform_count + uniforms.len() - 1) as u32)
                };
                dag.receive(node.op, leaf)
            };
            new.insert(value, made);
        }
        dag.last_effect = last_effect.map(|effect| new[&effect]);
        let numbers = values.iter().map(|value| dag.as_a_number(new[value])).collect();
        (Part { axes, inputs, outputs: Vec::new(), uniforms }, dag.finish(numbers))
    }
}
