//! A tape, and what the engines ask of one.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::LaneSet;
use crate::lower::dag::{DagNode, DagOp, Value};
use crate::lower::externals::Externals;
use crate::math::Precision;

/// Straight-line code with forward skips and loops. A step's value is its index.
#[derive(Clone, Debug)]
pub(crate) struct LoweredTape {
    pub precision: Precision,
    pub steps: Vec<DagNode>,
    pub outputs: Vec<Value>,
    pub externals: Arc<Externals>,
    /// Whether a batch should stop after a first output that reports a failure which ends the call.
    pub may_stop: bool,
    /// For a tape in float, the work on parameters alone. It is in double, and its outputs, rounded,
    /// stand in for the parameters.
    pub double_setup: Option<Box<LoweredTape>>,
}

impl LoweredTape {
    pub fn has(&self, is: impl Fn(DagOp) -> bool) -> bool {
        self.steps.iter().any(|step| is(step.op))
    }

    pub fn calls_host(&self) -> bool {
        self.has(|op| matches!(op, DagOp::Host(_)))
    }

    /// Whether the main path of some inlined kernel holds only in round-to-nearest.
    #[cfg(emitter)]
    pub fn needs_nearest(&self) -> bool {
        self.has(|op| matches!(op, DagOp::Patch(kernel) if kernel.needs_nearest()))
    }

    /// The index of each input that it reads, in the order of the steps.
    pub fn inputs(&self) -> impl Iterator<Item = u32> {
        let input = |step: &DagNode| if let DagOp::Input(it) = step.op { Some(it) } else { None };
        self.steps.iter().filter_map(input)
    }

    /// How many of the first parameters it reads.
    pub fn param_count(&self) -> usize {
        let ends = self.steps.iter().map(|step| match step.op {
            DagOp::Param(index) => index as usize + 1,
            _ => 0,
        });
        ends.max().unwrap_or(0)
    }

    /// For each step, the last that uses its value; `usize::MAX` for an output. What a loop takes
    /// from outside is used until its end.
    pub fn last_uses(&self) -> Vec<usize> {
        let (mut last_uses, mut loops) = (vec![0; self.steps.len()], self.loops().into_iter());
        let mut open: Vec<Range<usize>> = Vec::new();
        for (at, step) in self.steps.iter().enumerate() {
            match step.op {
                DagOp::LoopHead => open.extend(loops.next()),
                DagOp::EndLoop => drop(open.pop()),
                _ => {}
            }
            for made in step.operands().iter().map(|operand| operand.index()) {
                let entered = open.get(open.partition_point(|it| it.start < made));
                last_uses[made] = entered.map_or(at, |it| it.end);
            }
        }
        self.outputs.iter().for_each(|output| last_uses[output.index()] = usize::MAX);
        last_uses
    }

    /// The indices of the tables that it looks up, in order.
    pub fn tables_in_use(&self) -> BTreeSet<u32> {
        let table = |step: &DagNode| if let DagOp::Lookup(it) = step.op { Some(it) } else { None };
        self.steps.iter().filter_map(table).collect()
    }

    /// The indices of the parameters that it reads.
    pub fn params_in_use(&self) -> BTreeSet<u32> {
        let param = |step: &DagNode| if let DagOp::Param(it) = step.op { Some(it) } else { None };
        self.steps.iter().filter_map(param).collect()
    }

    /// The most computed values that are needed at once.
    pub fn most_live_values(&self) -> usize {
        let mut is_live = vec![false; self.steps.len()];
        let mut becomes_live = |value: &&Value| {
            let op = self.steps[value.index()].op;
            op.has_value() && !op.is_leaf() && !std::mem::replace(&mut is_live[value.index()], true)
        };
        let mut live = self.outputs.iter().filter(&mut becomes_live).count();
        let mut most = live;
        for step in self.steps.iter().rev() {
            live += step.operands().iter().filter(&mut becomes_live).count();
            live = live.saturating_sub(usize::from(step.op.has_value() && !step.op.is_leaf()));
            most = most.max(live);
        }
        most
    }

    pub fn has_loops(&self) -> bool {
        self.has(|op| op == DagOp::LoopHead)
    }

    /// From the head of each loop to its end, in the order of the heads.
    pub fn loops(&self) -> Vec<Range<usize>> {
        let (mut loops, mut open) = (Vec::new(), Vec::new());
        for (at, step) in self.steps.iter().enumerate() {
            match step.op {
                DagOp::LoopHead => {
                    open.push(loops.len());
                    loops.push(at..at);
                }
                DagOp::EndLoop => loops[open.pop().expect("loops are balanced")].end = at,
                _ => {}
            }
        }
        loops
    }

    /// For each step, whether its lanes may differ from each other.
    pub fn differing(&self) -> Vec<bool> {
        let mut differs = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            let starts = matches!(step.op, DagOp::Input(_) | DagOp::Cell { differs: true, .. });
            differs.push(starts || step.operands().iter().any(|it| differs[it.index()]));
        }
        differs
    }

    /// For each step of vector code, the lanes that the guards and loops around it have left active.
    pub(in crate::lower) fn active_lanes(&self) -> Vec<Option<LaneSet>> {
        let mut loops = self.loops().into_iter();
        // The mask is the last thing that a turn assigns.
        let mut next_mask = || {
            let DagNode { op, args: [cell, ..] } = self.steps[loops.next()?.end - 1];
            (op == DagOp::Assign && self.steps[cell.index()].op.gives_mask()).then_some(cell)
        };
        let (mut open, mut masked) = (Vec::<Option<LaneSet>>::new(), Vec::new());
        let follow = |step: &DagNode| {
            let here = open.last().copied().flatten();
            match step.op {
                DagOp::Guard(holds) => open.push(Some((step.args[0], holds))),
                DagOp::LoopHead => {
                    let cell = next_mask();
                    masked.push(cell.is_some());
                    open.push(cell.map(|cell| (cell, true)).or(here));
                }
                DagOp::ExitUnless if masked.pop() == Some(true) => {
                    open.pop();
                    open.push(Some((step.args[0], true)));
                }
                DagOp::EndGuard | DagOp::EndLoop => drop(open.pop()),
                _ => {}
            }
            here
        };
        self.steps.iter().map(follow).collect()
    }
}
