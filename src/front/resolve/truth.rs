//! Conditions that make no nodes while their outcome is known.

use super::emit::Emitter;
use crate::base::error::Result;
use crate::graph::NodeId;
use crate::graph::Operator::{And, If, Not, Or};
use Truth::{No, When, Yes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Truth {
    No,
    Yes,
    When(NodeId),
}

impl Emitter {
    pub fn truth(&mut self, condition: NodeId) -> Result<Truth> {
        let parts = self.constant_parts(condition)?;
        Ok(parts.map_or(When(condition), |it| if it == [0.0; 2] { No } else { Yes }))
    }

    pub fn truth_node(&mut self, truth: Truth) -> Result<NodeId> {
        match truth {
            When(condition) => Ok(condition),
            _ => self.number((truth == Yes).into()),
        }
    }

    /// `yes` where the condition holds and `no` elsewhere. Each is reached only there.
    pub fn pick_truth(&mut self, condition: Truth, yes: Truth, no: Truth) -> Result<Truth> {
        let When(test) = condition else { return Ok(if condition == Yes { yes } else { no }) };
        let node = match (yes, no) {
            _ if yes == no => return Ok(yes),
            (Yes, No) => test,
            (No, Yes) => self.apply(Not, &[test])?,
            (Yes, When(no)) => self.apply(Or, &[test, no])?,
            (When(yes), No) => self.apply(And, &[test, yes])?,
            _ => {
                let choice = [test, self.truth_node(yes)?, self.truth_node(no)?];
                self.apply(If, &choice)?
            }
        };
        Ok(When(node))
    }

    pub fn both(&mut self, first: Truth, second: Truth) -> Result<Truth> {
        self.pick_truth(first, second, No)
    }

    pub fn either(&mut self, first: Truth, second: Truth) -> Result<Truth> {
        self.pick_truth(first, Yes, second)
    }

    pub fn negated(&mut self, truth: Truth) -> Result<Truth> {
        self.pick_truth(truth, No, Yes)
    }

    /// [`Emitter::pick_node`] by a condition that may be known.
    pub fn pick_by(&mut self, condition: Truth, yes: NodeId, no: NodeId) -> Result<NodeId> {
        match condition {
            When(test) => self.pick_node(test, yes, no),
            _ => Ok(if condition == Yes { yes } else { no }),
        }
    }
}
