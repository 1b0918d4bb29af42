//! A power whose exponent depends on a loop's counter, with the bits of the loop written out.

use super::emit::Emitter;
use crate::base::error::Result;
use crate::graph::Operator::*;
use crate::graph::{Constant, NodeId, Op};
use crate::passes::power::MAX_MULTIPLIED_EXPONENT;

impl Emitter {
    /// The node for an operator or a built-in that the user wrote.
    #[inline(always)]
    pub fn operation(&mut self, op: Op, operands: &[NodeId]) -> Result<NodeId> {
        match op {
            Op::Operator(Pow) if self.is_counted(operands[1]) => {
                self.power(operands[0], operands[1])
            }
            _ => self.node(op, operands),
        }
    }

    /// On each turn, what the language makes of a power with that turn's exponent as a constant.
    fn power(&mut self, base: NodeId, exponent: NodeId) -> Result<NodeId> {
        let mut general = self.apply(Pow, &[base, exponent])?;
        if matches!(self.builder.graph().node(base).op, Op::Constant(Constant::E)) {
            return Ok(general);
        }
        let mut whole = match self.constant(base)? {
            Some(-1.0) if !self.facts(base).is_varied => self.alternating_sign(exponent)?,
            _ => self.multiplied_out(base, exponent, general)?,
        };
        if !self.facts(exponent).is_whole {
            let (is_half, root) =
                (self.apply_number(Equal, exponent, 0.5)?, self.apply_number(Pow, base, 0.5)?);
            general = self.apply(If, &[is_half, root, general])?;
            let is_whole = self.test_whole(exponent)?;
            whole = self.apply(If, &[is_whole, whole, general])?;
        }
        Ok(whole)
    }

    /// The condition that `node` is a whole number.
    pub fn test_whole(&mut self, node: NodeId) -> Result<NodeId> {
        let floor = self.call("floor", &[node])?;
        self.apply(Equal, &[node, floor])
    }

    fn alternating_sign(&mut self, exponent: NodeId) -> Result<NodeId> {
        let half = self.apply_number(Mul, exponent, 0.5)?;
        let choice = [self.test_whole(half)?, self.number(1.0)?, self.number(-1.0)?];
        self.apply(If, &choice)
    }

    /// The steps of [`crate::math::multiply_out`], for a whole exponent.
    fn multiplied_out(
        &mut self,
        base: NodeId,
        exponent: NodeId,
        general: NodeId,
    ) -> Result<NodeId> {
        let (size, one) = (self.call("abs", &[exponent])?, self.number(1.0)?);
        let (mut rest, mut product) = (size, one);
        for bit in (0..=(MAX_MULTIPLIED_EXPONENT as u32).ilog2()).rev().map(|at| f64::from(1 << at))
        {
            let has_bit = self.apply_number(GreaterEqual, rest, bit)?;
            let lowered = self.apply_number(Sub, rest, bit)?;
            rest = self.apply(If, &[has_bit, lowered, rest])?;
            let square = self.apply(Mul, &[product, product])?;
            let factor = self.apply(If, &[has_bit, base, one])?;
            product = self.apply(Mul, &[square, factor])?;
        }
        let (is_negative, reciprocal) =
            (self.apply_number(Less, exponent, 0.0)?, self.apply(Div, &[one, product])?);
        let product = self.apply(If, &[is_negative, reciprocal, product])?;
        let is_small = self.apply_number(LessEqual, size, MAX_MULTIPLIED_EXPONENT)?;
        self.apply(If, &[is_small, product, general])
    }
}
