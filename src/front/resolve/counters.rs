//! What would be constant if the loops around it were written out.
//!
//! A loop must give the bits of its written-out form. So where a constant means something of its
//! own, as an exponent does, such a value gets that meaning at run time, or else the loop is given
//! up and written out after all.

use std::ops::Range;

use super::emit::Emitter;
use crate::base::error::{Error, Result, Status};
use crate::graph::Operator::{Add, Mul, Neg, Sub};
use crate::graph::builtins::IMAGINARY_UNIT;
use crate::graph::{NodeId, Op};

/// The most that a value depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Dependence {
    Nothing,
    /// The counter of a loop that can still be written out, by its depth among those.
    Attempt(u32),
    /// The counter of another loop.
    Counter,
    Anything,
}

#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub dependence: Dependence,
    /// Unless it is NaN or infinite.
    pub is_whole: bool,
    /// Whether it depends on a name that a derivative is taken by.
    pub is_varied: bool,
    rests_on_call: bool,
}

impl Emitter {
    /// Worked out on demand, so a formula that never asks pays nothing.
    pub fn facts(&mut self, node: NodeId) -> Facts {
        let graph = self.builder.graph();
        for id in (self.facts.len() as u32..=node.0).map(NodeId) {
            let operands = graph.operands_of(id).iter().map(|it| self.facts[it.index()]);
            let op = &graph.node(id).op;
            let own = match op {
                Op::Call(builtin) if std::ptr::eq(*builtin, &IMAGINARY_UNIT) => {
                    Dependence::Anything
                }
                Op::Number(_) | Op::Constant(_) | Op::Operator(_) | Op::Call(_) | Op::Lookup(_) => {
                    Dependence::Nothing
                }
                _ => Dependence::Anything,
            };
            let facts = Facts {
                dependence: operands.clone().map(|it| it.dependence).fold(own, Ord::max),
                is_whole: match op {
                    Op::Number(value) => value.fract() == 0.0,
                    Op::Length(..) => true,
                    Op::Operator(Add | Sub | Mul | Neg) => operands.clone().all(|it| it.is_whole),
                    _ => false,
                },
                is_varied: operands.clone().any(|it| it.is_varied),
                rests_on_call: matches!(op, Op::Host(..))
                    || operands.clone().any(|it| it.rests_on_call),
            };
            self.facts.push(facts);
        }
        self.facts[node.index()]
    }

    /// For a node that nothing uses yet.
    pub fn facts_mut(&mut self, node: NodeId) -> &mut Facts {
        self.facts(node);
        &mut self.facts[node.index()]
    }

    /// Says what the last values of loops, among the nodes from `first` on, depend on.
    pub fn set_dependence_of_finals(&mut self, first: usize, dependence: Dependence) {
        self.facts.truncate(first);
        for id in (first as u32..self.builder.graph().nodes().len() as u32).map(NodeId) {
            if matches!(self.builder.graph().node(id).op, Op::Final(_))
                && matches!(dependence, Dependence::Attempt(_))
            {
                self.facts_mut(id).dependence = dependence;
            }
        }
    }

    /// Whether one of these nodes has a branch that needs a call of the host.
    pub fn may_skip_call(&mut self, nodes: Range<usize>) -> bool {
        nodes.into_iter().map(|at| NodeId(at as u32)).any(|id| {
            self.facts(id);
            let graph = self.builder.graph();
            graph.node(id).op.is_lazy()
                && graph.operands_of(id)[1..].iter().any(|it| self.facts[it.index()].rests_on_call)
        })
    }

    /// Whether only the counters of loops keep `node` from being constant.
    pub fn is_counted(&mut self, node: NodeId) -> bool {
        self.needs_tidying
            && matches!(self.facts(node).dependence, Dependence::Attempt(_) | Dependence::Counter)
    }

    /// Gives up a loop if that brings `node` nearer to being constant.
    pub fn want_constant(&mut self, node: NodeId) -> Result<()> {
        if self.needs_tidying
            && let Dependence::Attempt(depth) = self.facts(node).dependence
        {
            return Err(self.give_up(depth));
        }
        Ok(())
    }

    /// An error that only makes the expander go back to the start of this attempt.
    pub fn give_up(&mut self, depth: u32) -> Error {
        self.given_up = Some(depth);
        Error::new(Status::Internal, "a loop is to be written out")
    }

    /// What `index` stays below, if it is a counter that is whole and not negative.
    pub fn counter_end(&self, index: NodeId) -> Option<NodeId> {
        self.counter_ends.get(&index).copied()
    }

    /// Whether `index` is sure to point into an array of this length.
    pub fn is_below(&mut self, index: NodeId, length: NodeId) -> Result<bool> {
        let Some(end) = self.counter_end(index) else { return Ok(false) };
        let numbers = self.constant(end)?.zip(self.constant(length)?);
        Ok(self.original(end)? == self.original(length)? || numbers.is_some_and(|it| it.0 <= it.1))
    }
}
