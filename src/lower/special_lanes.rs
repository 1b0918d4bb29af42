//! Inlines a kernel's later paths in a batch's tape, so that special lanes need no cold call.
//!
//! Each path lies in a guard that skips it unless the paths before it have left some lane.

use super::dag::{DagNode, DagOp, Value};
use super::order::{Execution, LaneSet, LoweredTape};
use super::record::path_alone;
use super::verify::Legal;
use crate::base::paths::Path;
use crate::math::Kernel;
use crate::math::Primitive::{self, MaskAndNot, MaskNot, MaskOr, Select};

/// The later paths make a tape at most this many times as long.
const GROWTH: usize = 8;

impl LoweredTape {
    /// Whether [`Self::with_later_paths`] would add any, and stay within the size of generated code.
    pub fn has_later_paths(&self) -> bool {
        let has = |step: &DagNode| matches!(step.op, DagOp::Patch(it) if it.path_count() > 1);
        self.steps.len() <= super::MAX_GENERATED_OPERATIONS / GROWTH && self.steps.iter().any(has)
    }

    pub fn with_later_paths(&self) -> Self {
        Path::LaterPaths.taken();
        let mut inliner = Inliner { tape: Self { steps: Vec::new(), ..self.clone() } };
        let mut moved: Vec<Value> = Vec::with_capacity(self.steps.len());
        for ((step, active), differs) in
            self.steps.iter().zip(self.active_lanes()).zip(self.differing())
        {
            let step = step.map(|operand| moved[operand.index()]);
            let [x, y, value, usual] = step.args;
            moved.push(match step.op {
                // What is the same in all lanes must stay so, also in those that are idle.
                DagOp::Patch(kernel) if differs => {
                    let active = active.map(|(mask, holds)| (moved[mask.index()], holds));
                    inliner.settle(kernel, 1, [x, y], [value, usual], active)
                }
                _ => inliner.push(step),
            });
        }
        inliner.tape.outputs.iter_mut().for_each(|output| *output = moved[output.index()]);
        let reciprocals = Legal::HOISTED_RECIPROCALS | Legal::SHARED_RECIPROCALS;
        inliner
            .tape
            .verified(Execution::Lanes, Legal::INPUTS | Legal::PATCHES | Legal::SCALE | reciprocals)
    }
}

struct Inliner {
    tape: LoweredTape,
}

impl Inliner {
    fn push(&mut self, step: DagNode) -> Value {
        self.tape.steps.push(step);
        Value(self.tape.steps.len() as u32 - 1)
    }

    fn apply(&mut self, primitive: Primitive, operands: &[Value]) -> Value {
        self.push(DagNode::new(DagOp::Primitive(primitive), operands))
    }

    /// `value`, with the paths from `index` on in the `active` lanes that are not `usual`.
    fn settle(
        &mut self,
        kernel: Kernel,
        index: usize,
        operands: [Value; 2],
        [value, usual]: [Value; 2],
        active: Option<LaneSet>,
    ) -> Value {
        if self.tape.steps[usual.index()].op == DagOp::Truth(true) {
            return value;
        }
        let (mask, holds) = match active {
            None => (usual, false),
            Some((mask, true)) => (self.apply(MaskAndNot, &[mask, usual]), true),
            Some((mask, false)) => (self.apply(MaskOr, &[mask, usual]), false),
        };
        if index >= kernel.path_count() {
            let settled = if holds { self.apply(MaskNot, &[mask]) } else { mask };
            let [x, y] = operands;
            return self.push(DagNode::new(DagOp::Patch(kernel), &[x, y, value, settled]));
        }
        self.push(DagNode::new(DagOp::Guard(holds), &[mask]));
        let outcome = self.path(kernel, index, operands);
        let rest = self.settle(kernel, index + 1, operands, outcome, Some((mask, holds)));
        self.push(DagNode::new(DagOp::EndGuard, &[]));
        self.apply(Select, &[usual, value, rest])
    }

    /// Appends one path, folded for the operands that are constant.
    fn path(&mut self, kernel: Kernel, index: usize, operands: [Value; 2]) -> [Value; 2] {
        let leaves = operands.map(|operand| match self.tape.steps[operand.index()].op {
            constant @ DagOp::Constant(_) => constant,
            _ => DagOp::Input(operand.0),
        });
        let dag = path_alone(kernel, index, self.tape.precision, leaves);
        let mut moved = vec![Value::default(); dag.nodes().len()];
        for (value, node) in dag.needed() {
            moved[value.index()] = match node.op {
                DagOp::Input(step) => Value(step),
                _ => self.push(node.map(|operand| moved[operand.index()])),
            };
        }
        [0, 1].map(|at| moved[dag.outputs[at].index()])
    }
}
