//! The NEON instructions for each primitive.

use super::opcodes::{Condition, Opcode};
use crate::codegen::backend::MachineOp;
use crate::codegen::ir::{Action, Block, Home, Var, VarInfo, Width};
use crate::codegen::select::{Selector, VarOrConstant};
use crate::math::Primitive::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::codegen) enum NeonOp {
    /// With the field of its immediate, which only a shift has.
    Plain(Opcode, u8),
    /// Of a mask, the value where it holds, and the value elsewhere.
    Blend,
    /// Of two scalars to compare quietly, the value if they are so related, and the value if not.
    Choose(Condition),
}

impl MachineOp for NeonOp {
    fn select(selector: &mut Selector<Self>, op: Primitive, operands: &[VarOrConstant]) -> Var {
        let opcode = match (op, operands) {
            (Add, _) => Opcode::Fadd,
            (Sub, _) => Opcode::Fsub,
            (Mul, _) => Opcode::Fmul,
            (Div, _) => Opcode::Fdiv,
            (Sqrt, _) => Opcode::Fsqrt,
            (Neg, _) => Opcode::Fneg,
            (Abs, _) => Opcode::Fabs,
            (Floor, _) => Opcode::Frintm,
            (Ceil, _) => Opcode::Frintp,
            (Trunc, _) => Opcode::Frintz,
            (Rint, _) => Opcode::Frintn,
            (And | MaskAnd, _) => Opcode::And,
            (Or | MaskOr, _) => Opcode::Orr,
            (Xor, _) => Opcode::Eor,
            (MaskAndNot, _) => Opcode::Bic,
            (MaskNot, _) => Opcode::Mvn,
            (IntAdd, _) => Opcode::Add,
            (IntSub, _) => Opcode::Sub,
            (IntLess, &[a, b]) => return selector.of_terms(Opcode::Cmgt, &[b, a]),
            (MulAdd | MulSub | NegMulAdd, &[a, b, c]) => return selector.fused(op, [a, b, c]),
            (MinUnchecked | MaxUnchecked, &[a, b]) => return selector.extremum(op, a, b),
            (Less | LessEqual | Equal | NotEqual | Unordered, &[a, b]) => {
                return selector.comparison(op, a, b);
            }
            (ShiftLeft | ShiftRight | RotateWord, &[a, VarOrConstant::Constant { bits, .. }]) => {
                return selector.shift(op, a, bits as u8);
            }
            (Select, &[mask, yes, no]) => return selector.blend(mask, yes, no),
            _ => unreachable!("lowering leaves no {op:?} for NEON"),
        };
        selector.of_terms(opcode, operands)
    }

    fn estimate(_: &mut Selector<Self>, _: Primitive, _: Var) -> Var {
        unreachable!("NEON's estimates have only 8 bits, so its target has none")
    }

    fn combine(block: &mut Block<Self>) {
        super::combine::merge(block);
    }
}

impl Selector<'_, NeonOp> {
    fn plain(&mut self, opcode: Opcode, operands: &[Var]) -> Var {
        self.define(Action::Native(NeonOp::Plain(opcode, 0)), false, operands)
    }

    fn of_terms(&mut self, opcode: Opcode, terms: &[VarOrConstant]) -> Var {
        let vars = [0, 1, 2].map(|at| terms.get(at).map_or(0, |&term| self.var(term)));
        self.plain(opcode, &vars[..terms.len()])
    }

    fn number_of(&self, term: VarOrConstant) -> Option<f64> {
        let VarOrConstant::Constant { bits, .. } = term else { return None };
        Some(self.shape.precision.decode(bits)).filter(|number| !number.is_nan())
    }

    fn fused(&mut self, op: Primitive, terms @ [a, b, c]: [VarOrConstant; 3]) -> Var {
        if self.shape.width == Width::Scalar {
            let opcode = match op {
                MulAdd => Opcode::Fmadd,
                MulSub => Opcode::Fnmsub,
                _ => Opcode::Fmsub,
            };
            return self.of_terms(opcode, &terms);
        }
        let term = match c {
            // It will be overwritten, and a load takes none of the vector units, as a copy would.
            VarOrConstant::Constant { bits, .. } => {
                let sign = if op == MulSub { self.shape.precision.encode(-0.0) } else { 0 };
                let (shape, home) = (self.shape, Some(Home::Constant(bits ^ sign)));
                self.block.add_variable(VarInfo { shape, in_mask_register: false, home })
            }
            VarOrConstant::Var(var) if op == MulSub => self.plain(Opcode::Fneg, &[var]),
            VarOrConstant::Var(var) => var,
        };
        let opcode = if op == NegMulAdd { Opcode::Fmls } else { Opcode::Fmla };
        self.of_terms(opcode, &[a, b, VarOrConstant::Var(term)])
    }

    /// The first operand if it is less, or greater, and else the second.
    fn extremum(&mut self, op: Primitive, a: VarOrConstant, b: VarOrConstant) -> Var {
        // `fmin` differs only in that it passes on a NaN in `a`, and orders the zeros.
        if self.number_of(a).is_some_and(|number| number != 0.0) {
            let opcode = if op == MinUnchecked { Opcode::Fmin } else { Opcode::Fmax };
            return self.of_terms(opcode, &[a, b]);
        }
        let ordered = if op == MinUnchecked { [b, a] } else { [a, b] };
        let first_wins = self.of_terms(Opcode::Fcmgt, &ordered);
        self.blend(VarOrConstant::Var(first_wins), a, b)
    }

    fn comparison(&mut self, op: Primitive, a: VarOrConstant, b: VarOrConstant) -> Var {
        let (is_known, [a, b]) =
            ([a, b].map(|it| self.number_of(it).is_some()), [a, b].map(|it| self.var(it)));
        if self.shape.width == Width::Scalar {
            let condition = match op {
                Less => Condition::Negative,
                LessEqual => Condition::NotAbove,
                Equal => Condition::Equal,
                NotEqual => Condition::NotEqual,
                _ => Condition::Unordered,
            };
            let [yes, no] = [self.shape.precision.all_bits(), 0].map(|it| self.constant(it, false));
            return self.define(Action::Native(NeonOp::Choose(condition)), true, &[a, b, yes, no]);
        }
        match op {
            Equal => self.plain(Opcode::Fcmeq, &[a, b]),
            NotEqual => self.unequal(a, b),
            Unordered => {
                let either = if a == b { a } else { self.plain(Opcode::Fmax, &[a, b]) };
                self.unequal(either, either)
            }
            // Only point code runs under the host's traps.
            _ if self.strategy.shape.width == Width::Scalar => {
                self.quiet_order(op, [a, b], is_known)
            }
            Less => self.plain(Opcode::Fcmgt, &[b, a]),
            _ => self.plain(Opcode::Fcmge, &[b, a]),
        }
    }

    fn unequal(&mut self, a: Var, b: Var) -> Var {
        let equal = self.plain(Opcode::Fcmeq, &[a, b]);
        self.plain(Opcode::Mvn, &[equal])
    }

    /// `a < b` or `a <= b` under the host's traps, where `fcmgt` and `fcmge` must not see a NaN.
    fn quiet_order(&mut self, op: Primitive, [a, b]: [Var; 2], is_known: [bool; 2]) -> Var {
        match (op, is_known) {
            // These two put the constant in place of a NaN.
            (Less, [_, true]) => {
                let least = self.plain(Opcode::Fminnm, &[a, b]);
                self.plain(Opcode::Fcmgt, &[b, least])
            }
            (Less, [true, _]) => {
                let greatest = self.plain(Opcode::Fmaxnm, &[a, b]);
                self.plain(Opcode::Fcmgt, &[greatest, a])
            }
            (Less, _) => {
                let at_most = self.quiet_order(LessEqual, [a, b], is_known);
                let equal = self.plain(Opcode::Fcmeq, &[a, b]);
                self.plain(Opcode::Bic, &[at_most, equal])
            }
            _ => {
                let least = self.plain(Opcode::Fmin, &[a, b]);
                self.plain(Opcode::Fcmeq, &[least, a])
            }
        }
    }

    fn shift(&mut self, op: Primitive, operand: VarOrConstant, count: u8) -> Var {
        let (var, width) = (self.var(operand), self.shape.by_precision(64, 32));
        let mut shift = |opcode, field, operands: &[Var]| {
            self.define(Action::Native(NeonOp::Plain(opcode, field)), false, operands)
        };
        match op {
            ShiftLeft => shift(Opcode::Shl, width + count, &[var]),
            ShiftRight => shift(Opcode::Ushr, 2 * width - count, &[var]),
            // On 32-bit lanes, this field is also that of the opposite shift by the other bits.
            _ => {
                let kept = shift(Opcode::Shl, 32 + count, &[var]);
                shift(Opcode::Usra, 32 + count, &[var, kept])
            }
        }
    }

    /// Logic is better than a blend, which overwrites an operand.
    fn blend(&mut self, mask: VarOrConstant, yes: VarOrConstant, no: VarOrConstant) -> Var {
        use VarOrConstant::Constant;
        match (yes, no) {
            (Constant { bits: 0, .. }, _) => self.of_terms(Opcode::Bic, &[no, mask]),
            (_, Constant { bits: 0, .. }) => self.of_terms(Opcode::And, &[mask, yes]),
            (Constant { bits, .. }, _) if bits == self.shape.precision.all_bits() => {
                self.of_terms(Opcode::Orr, &[mask, no])
            }
            _ => {
                let operands = [mask, yes, no].map(|term| self.var(term));
                self.define(Action::Native(NeonOp::Blend), false, &operands)
            }
        }
    }
}
