//! Between masks and numbers.

use super::dag::{Dag, DagOp, Value};
use crate::math::Primitive::{MaskNot, NotEqual, Select};

impl Dag {
    /// A mask as 1 or 0, and a number as it is.
    #[inline]
    pub fn as_a_number(&mut self, value: Value) -> Value {
        if !self.node(value).op.gives_mask() {
            return value;
        }
        let operands = [value, self.number(1.0), self.number(0.0)];
        self.apply(Select, &operands)
    }

    /// A number as the mask of where it is not 0, and a mask as it is.
    pub fn as_a_mask(&mut self, value: Value) -> Value {
        if self.node(value).op.gives_mask() {
            return value;
        }
        let zero = self.number(0.0);
        self.apply(NotEqual, &[value, zero])
    }

    /// The mask of where a number or a mask has the truth value `holds`.
    pub fn mask_where(&mut self, condition: Value, holds: bool) -> Value {
        let mask = self.as_a_mask(condition);
        if holds { mask } else { self.apply(MaskNot, &[mask]) }
    }

    /// Reads a value that another part of the program computes by `op`, and passes on as a number
    /// in the input or parameter `leaf`.
    pub fn receive(&mut self, op: DagOp, leaf: DagOp) -> Value {
        let number = self.leaf(leaf);
        if op.gives_mask() { self.as_a_mask(number) } else { number }
    }
}
