//! The elementary functions of a complex number, by the forms that the table of built-ins names.

use super::super::plan::PlanOp;
use super::arithmetic::{Complex, ComplexEmitter};
use crate::graph::builtins::{ComplexForm::*, Parity, facts_of};
use crate::math::{Kernel, Primitive};

const SQRT: &str = "size = max(abs(x), abs(y))
    s = if(size > 2^100, 0.5, if(size < 2^-100, 2^30, 1))
    t = if(abs(y) == inf, inf, sqrt((abs(x)*s^2 + hypot(x*s^2, y*s^2))/2)/s)
    w = if(abs(y) == inf, inf, abs(y)/if(t == 0, 1, 2*t))
    if(x >= 0, t, w); copysign(if(x >= 0, w, t), y)";
/// Takes the exponent, and the power by the logarithm.
const POW: &str = "plain = x != 0 or y != 0 or not (u > 0 or u == 0 and v == 0)
    if(plain, p, u == 0); if(plain, q, 0)";
/// Takes `1/z`, and gives its zeros the signs that keep it on the right side of a cut.
const RECIPROCAL: &str = "zero = x == 0 and y == 0
    copysign(if(zero, inf, u), x); -copysign(if(zero, 0, v), y)";

impl ComplexEmitter {
    /// `None` for a step without a complex form.
    pub fn function(&mut self, code: PlanOp, z: Complex, exponent: Complex) -> Option<Complex> {
        // So the modulus of `exp(i*t)` is a constant.
        let is_polar =
            matches!(code, PlanOp::Kernel(it) if matches!(facts_of(it).complex, Polar(_)));
        let z = if is_polar { Complex { re: z.re.unsigned(), ..z } } else { z };
        // From here on a zero is a number like any other, whose sign the identities carry along.
        let z = Complex::of_parts(self.parts(z));
        match code {
            PlanOp::Primitive(Primitive::Abs) => Some(self.formula("hypot(x, y)", &[z])),
            PlanOp::Primitive(Primitive::Sqrt) => Some(self.formula(SQRT, &[z])),
            PlanOp::Kernel(kernel) => self.kernel(kernel, z, exponent),
            _ => None,
        }
    }

    /// Nests only as deep as the table's identities do.
    fn kernel(&mut self, kernel: Kernel, z: Complex, exponent: Complex) -> Option<Complex> {
        let (facts, one) = (facts_of(kernel), Complex::real(self.number(1.0)));
        Some(match facts.complex {
            Missing | RealOnly => return None,
            Parts(text) | Polar(text) => self.formula(text, &[z]),
            OfLog(text) => {
                let log = self.kernel(Kernel::Log, z, z)?;
                self.formula(text, &[log])
            }
            OfLog1p(text) => {
                let sum = self.shift(z, 1.0);
                let log = self.kernel(Kernel::Log, sum, sum)?;
                self.formula(text, &[z, log])
            }
            OfRoots(text, from_z) => {
                let (from, step) = if from_z { (z, -1.0) } else { (self.negate(z), 1.0) };
                let [below, above] = [self.shift(from, step), self.shift(z, 1.0)]
                    .map(|it| self.formula(SQRT, &[it]));
                self.formula(text, &[z, below, above])
            }
            Turned(other) => {
                let turned = self.times_i(z);
                let value = self.kernel(other, turned, turned)?;
                if facts.parity == Parity::Even { value } else { self.over_i(value) }
            }
            Reciprocal(other) => {
                let value = self.kernel(other, z, z)?;
                self.divide(one, value)
            }
            OfReciprocal(other) => {
                let quotient = self.divide(one, z);
                let reciprocal = self.formula(RECIPROCAL, &[z, quotient]);
                self.kernel(other, reciprocal, reciprocal)?
            }
            Logistic => {
                let minus = self.negate(z);
                let power = self.kernel(Kernel::Exp, minus, minus)?;
                let sum = self.shift(power, 1.0);
                self.divide(one, sum)
            }
            ByLogarithm => {
                let log = self.kernel(Kernel::Log, z, z)?;
                let product = self.multiply(exponent, log);
                let power = self.kernel(Kernel::Exp, product, product)?;
                self.formula(POW, &[z, exponent, power])
            }
        })
    }
}
