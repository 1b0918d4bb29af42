//! The x86 instructions for each primitive.

use iced_x86::Code;

use super::opcodes::{
    AND_NOT, COMPARE, K_AND_NOT, K_NOT, RECIPROCAL, RECIPROCAL_ROOT, ROTATE_WORDS, ROUND,
    SHIFT_WORDS, SQRT,
};
use super::scalar_entry::{self, ScalarEntry};
use crate::codegen::backend::MachineOp;
use crate::codegen::ir::{Action, Block, Var, Width};
use crate::codegen::select::{Selector, VarOrConstant};
use crate::math::Primitive::{self, *};

/// The predicates of `vcmp` that raise no exception on a quiet NaN.
mod predicate {
    pub const EQUAL: u8 = 0x00;
    pub const UNORDERED: u8 = 0x03;
    pub const NOT_EQUAL: u8 = 0x04;
    pub const LESS: u8 = 0x11;
    pub const LESS_EQUAL: u8 = 0x12;
    pub const GREATER_EQUAL: u8 = 0x1d;
    pub const GREATER: u8 = 0x1e;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::codegen) enum X86Op {
    Plain(PlainForm),
    /// `a*b + c` or its like, which overwrites one operand.
    Fused(Primitive),
    /// Of a mask, the value where it holds, and the value elsewhere.
    Blend,
    /// Of an index within its only axis.
    Entry(ScalarEntry),
}

/// An instruction that takes the result, then one or two operands, then perhaps an immediate.
/// A third operand is its write mask.
pub(super) type PlainForm = (Code, Option<u8>, Last);

/// What the last operand of a plain instruction may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::codegen) enum Last {
    Register,
    Memory,
    /// Memory, and it may trade places with the first; the immediate then becomes this one.
    Swappable(Option<u8>),
}

impl MachineOp for X86Op {
    fn select(
        selector: &mut Selector<Self>,
        primitive: Primitive,
        operands: &[VarOrConstant],
    ) -> Var {
        if primitive.may_trap()
            || matches!(primitive, Floor | Ceil | Trunc | Rint)
            || matches!(primitive, Less | LessEqual | Equal | NotEqual | Unordered)
        {
            return selector.arithmetic(primitive, operands);
        }
        let shape = selector.shape;
        selector.shape = shape.packed();
        let result = selector.bitwise(primitive, operands);
        selector.block.variables[result as usize].shape = shape;
        selector.shape = shape;
        result
    }

    fn estimate(selector: &mut Selector<Self>, primitive: Primitive, operand: Var) -> Var {
        let row = if primitive == Sqrt { &RECIPROCAL_ROOT } else { &RECIPROCAL };
        selector.define(plain(selector.shape.code(row), None, Last::Memory), false, &[operand])
    }

    fn combine(block: &mut Block<Self>) {
        scalar_entry::merge(block);
        if block.target.mask_registers > 0 {
            super::masked_compare::merge(block);
        }
    }
}

fn plain(code: Code, immediate: Option<u8>, last: Last) -> Action<X86Op> {
    Action::Native(X86Op::Plain((code, immediate, last)))
}

impl Selector<'_, X86Op> {
    fn arithmetic(&mut self, primitive: Primitive, operands: &[VarOrConstant]) -> Var {
        use predicate::*;
        let vars @ [a, b, _] = [0, 1, 2].map(|at| operands.get(at).map_or(0, |&it| self.var(it)));
        let shape = self.shape;
        let mut unary = |row, immediate| match shape.width {
            // A scalar form also takes the register that fills the result's other lanes.
            Width::Scalar => {
                self.define(plain(shape.code(row), immediate, Last::Register), false, &[a, a])
            }
            _ => self.define(plain(shape.code(row), immediate, Last::Memory), false, &[a]),
        };
        // Bit 3 of a rounding mode suppresses the inexact exception.
        let (straight, swapped) = match primitive {
            Sqrt => return unary(&SQRT, None),
            Rint => return unary(&ROUND, Some(8)),
            Floor => return unary(&ROUND, Some(9)),
            Ceil => return unary(&ROUND, Some(10)),
            Trunc => return unary(&ROUND, Some(11)),
            MulAdd | MulSub | NegMulAdd => {
                return self.define(Action::Native(X86Op::Fused(primitive)), false, &vars);
            }
            Less => (LESS, GREATER),
            LessEqual => (LESS_EQUAL, GREATER_EQUAL),
            Equal => (EQUAL, EQUAL),
            NotEqual => (NOT_EQUAL, NOT_EQUAL),
            Unordered => (UNORDERED, UNORDERED),
            _ => return self.binary(primitive, a, operands[1]),
        };
        let last = Last::Swappable(Some(swapped));
        self.define(plain(shape.code(&COMPARE), Some(straight), last), true, &[a, b])
    }

    fn bitwise(&mut self, primitive: Primitive, operands: &[VarOrConstant]) -> Var {
        use VarOrConstant::Constant;
        let (shape, a) = (self.shape, self.var(operands[0]));
        let (all_bits, has_k) = (shape.precision.all_bits(), shape.is_avx512());
        // These take their operands in the other order.
        let mut reversed = |code, last, b| {
            let b = self.var(b);
            self.define(plain(code, None, last), true, &[b, a])
        };
        match (primitive, &operands[1..]) {
            (IntLess, &[b]) => reversed(shape.int_greater(), Last::Memory, b),
            (MaskAndNot, &[b]) if has_k => reversed(shape.code(&K_AND_NOT), Last::Register, b),
            (MaskAndNot, &[b]) => reversed(shape.code(&AND_NOT), Last::Memory, b),
            (MaskNot, _) if has_k => {
                self.define(plain(shape.code(&K_NOT), None, Last::Register), true, &[a])
            }
            (MaskNot, _) => self.binary(Xor, a, VarOrConstant::number(all_bits)),
            (Neg, _) => self.binary(Xor, a, VarOrConstant::number(all_bits ^ (all_bits >> 1))),
            (Abs, _) => self.binary(And, a, VarOrConstant::number(all_bits >> 1)),
            (ShiftLeft | ShiftRight, &[Constant { bits, .. }]) => {
                let shift = plain(shape.code_of(primitive), Some(bits as u8), Last::Register);
                self.define(shift, false, &[a])
            }
            (RotateWord, &[Constant { bits, .. }]) => {
                let mut shift = |code, count: u64| {
                    let var =
                        self.define(plain(code, Some(count as u8), Last::Register), false, &[a]);
                    self.block.variables[var as usize].shape =
                        self.block.variables[a as usize].shape;
                    var
                };
                if has_k {
                    return shift(ROTATE_WORDS, bits);
                }
                let [left, right] = SHIFT_WORDS.map(|row| shape.code(&[row; 2]));
                let (kept, returned) = (shift(left, bits), shift(right, 32 - bits));
                self.binary(Or, kept, VarOrConstant::Var(returned))
            }
            // An AVX2 mask is a number's worth of bits, and logic is cheaper than a blend.
            (Select, &[Constant { bits: 0, .. }, no]) if !has_k => {
                let no = self.var(no);
                self.define(plain(shape.code(&AND_NOT), None, Last::Memory), false, &[a, no])
            }
            (Select, &[Constant { bits, .. }, no]) if !has_k && bits == all_bits => {
                self.binary(Or, a, no)
            }
            (Select, &[yes, Constant { bits: 0, .. }]) if !has_k => self.binary(And, a, yes),
            (Select, &[yes, no]) => {
                let operands = [a, self.var(yes), self.var(no)];
                self.define(Action::Native(X86Op::Blend), false, &operands)
            }
            _ => self.binary(primitive, a, operands[1]),
        }
    }

    fn binary(&mut self, primitive: Primitive, a: Var, b: VarOrConstant) -> Var {
        let last = match primitive {
            MaskAnd | MaskOr if self.shape.is_avx512() => Last::Register,
            _ if primitive.commutes() => Last::Swappable(None),
            _ => Last::Memory,
        };
        let (action, b) = (plain(self.shape.code_of(primitive), None, last), self.var(b));
        self.define(action, primitive.gives_mask(), &[a, b])
    }
}
