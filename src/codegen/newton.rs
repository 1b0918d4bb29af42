//! Quotients and square roots of doubles by Newton's method, for fast loops whose divider is the
//! bottleneck. They have the divider's bits.
//!
//! An estimate is refined to 40 bits. The last step adds a residual times a slope, and is taken twice:
//! with a slope that is surely too small, and with one too large. The true value lies between the
//! two sums, so where they round alike it rounds the same (Ziv, 1991). Any other lane bails out.

use super::backend::MachineOp;
use super::ir::Var;
use super::select::Selector;
use crate::base::target::ExecutionUnit::{self, Multiply, Other};
use crate::math::Primitive::{self, *};

/// In last places: 2^-36 of a slope or more. About one lane in ten million then bails out.
const MARGIN: u64 = 1 << 17;
/// From here up, no residual that could decide a rounding underflows.
const LEAST: f64 = 1e-270;
const SIGN: u64 = 1 << 63;

impl<I: MachineOp> Selector<'_, I> {
    pub(super) fn refined_quotient(&mut self, x: Var, divisor: Var) -> Var {
        let one = self.number(1.0);
        self.unit = Multiply;
        let rough = I::estimate(self, Div, divisor);
        let error = self.apply(NegMulAdd, [rough, divisor, one]);
        let series = self.apply(MulAdd, [error, error, error]);
        let slope = self.apply(MulAdd, [rough, series, rough]);
        let guess = self.apply(Mul, [x, slope]);
        let residual = self.apply(NegMulAdd, [guess, divisor, x]);
        self.check_moderate(slope);
        let value = self.last_step(x, [guess, residual, slope], 0);
        // The sum has lost the sign of a zero.
        let sign = self.with_bits(And, guess, SIGN);
        self.apply(Or, [value, sign])
    }

    pub(super) fn refined_root(&mut self, x: Var) -> Var {
        let [one, half, next, most] = [1.0, 0.5, 0.375, 1e150].map(|it| self.number(it));
        self.unit = Multiply;
        let rough = I::estimate(self, Sqrt, x);
        // A zero then stays one. A NaN passes through.
        let rough = self.on(Other, MinUnchecked, [most, rough]);
        let first = self.on(Multiply, Mul, [x, rough]);
        let error = self.apply(NegMulAdd, [first, rough, one]);
        let series = self.apply(MulAdd, [error, next, half]);
        let series = self.apply(Mul, [error, series]);
        let [guess, inverse] = [first, rough].map(|it| self.apply(MulAdd, [it, series, it]));
        let residual = self.apply(NegMulAdd, [guess, guess, x]);
        self.last_step(x, [guess, residual, inverse], 1)
    }

    /// `guess + residual*slope/2^halvings`, with its checks.
    fn last_step(&mut self, x: Var, [guess, residual, slope]: [Var; 3], halvings: u64) -> Var {
        let [short, long] = [MARGIN, MARGIN.wrapping_neg()].map(|margin| {
            let slope = self.with_bits(IntSub, slope, margin.wrapping_add(halvings << 52));
            self.on(Multiply, MulAdd, [residual, slope, guess])
        });
        let agree = self.on(Other, Equal, [short, long]);
        // Without its sign and less 1, a zero is the largest number.
        let size = self.apply(IntAdd, [x, x]);
        let size = self.with_bits(IntAdd, size, SIGN - 1);
        let least = self.constant(SIGN + 2 * LEAST.to_bits(), false);
        for check in [self.apply(IntLess, [least, size]), agree] {
            self.defer(check);
            self.add_check(check);
        }
        short
    }

    fn with_bits(&mut self, primitive: Primitive, var: Var, bits: u64) -> Var {
        let bits = self.constant(bits, false);
        self.on(Other, primitive, [var, bits])
    }

    fn on<const N: usize>(&mut self, unit: ExecutionUnit, op: Primitive, vars: [Var; N]) -> Var {
        self.unit = unit;
        self.apply(op, vars)
    }
}
