//! The part of instruction selection that only a batch's fast loop needs: checks that are gathered
//! for one test an iteration, and the exact division that rests on them.

use super::backend::MachineOp;
use super::ir::{Action, Var};
use super::select::Selector;
use crate::base::target::ExecutionUnit;
use crate::lower::VERIFIES;
use crate::math::Primitive::*;

/// The checks since the innermost open guard, or else since the start of the iteration.
#[derive(Clone, Copy, Default)]
pub(super) struct Checks {
    /// The lanes that every main path has settled.
    in_range: Option<Var>,
    /// Has the bit after the sign set where every quotient is of moderate size.
    moderate: Option<Var>,
}

/// An open guard: its mask, the truth value that it needs, and the checks outside it.
pub(super) type OpenGuard = (Var, bool, Checks);

impl<I: MachineOp> Selector<'_, I> {
    /// Tells the verifier that a check of `value` must reach the bail-out.
    pub(super) fn defer(&mut self, value: Var) {
        self.deferred.extend(VERIFIES.then_some(value));
    }

    pub(super) fn add_check(&mut self, in_range: Var) {
        let so_far = self.checks.in_range;
        self.checks.in_range =
            Some(so_far.map_or(in_range, |all| self.apply(MaskAnd, [all, in_range])));
    }

    /// `x/divisor` from a reciprocal, as `lower/reciprocals.rs` explains.
    pub(super) fn quotient(&mut self, [x, divisor, reciprocal]: [Var; 3]) -> Var {
        self.unit = ExecutionUnit::Multiply;
        let estimate = self.apply(Mul, [x, reciprocal]);
        let remainder = self.apply(NegMulAdd, [estimate, divisor, x]);
        let value = self.apply(MulAdd, [remainder, reciprocal, estimate]);
        self.defer(estimate);
        self.check_moderate(estimate);
        value
    }

    pub(super) fn reciprocal(&mut self, divisor: Var) -> Var {
        let one = self.number(1.0);
        let reciprocal = self.apply(Div, [one, divisor]);
        self.unit = ExecutionUnit::Multiply;
        // A divisor must keep to half the range of a quotient.
        let square = self.apply(Mul, [reciprocal, reciprocal]);
        self.defer(reciprocal);
        self.check_moderate(square);
        reciprocal
    }

    pub(super) fn check_moderate(&mut self, number: Var) {
        // Adding a quarter of the exponent's range sets its top bit just for about 2^-512 to 2^512.
        self.unit = ExecutionUnit::Other;
        let quarter = self.constant(1 << 61, false);
        let moved = self.apply(IntAdd, [number, quarter]);
        let so_far = self.checks.moderate;
        self.checks.moderate = Some(so_far.map_or(moved, |all| self.apply(And, [all, moved])));
    }

    /// The mask of the lanes that passed every check, which are then forgotten.
    pub(super) fn take_checks(&mut self) -> Option<Var> {
        if let Some(moderate) = self.checks.moderate.take() {
            let (in_sign, zero) =
                (self.apply(IntAdd, [moderate, moderate]), self.constant(0, false));
            let in_range = self.apply(IntLess, [in_sign, zero]);
            self.add_check(in_range);
        }
        self.checks.in_range.take()
    }

    pub(super) fn open_guard(&mut self, mask: Var, holds: bool) -> Var {
        self.guards.push((mask, holds, std::mem::take(&mut self.checks)));
        self.perform(Action::Guard(holds), None, &[mask])
    }

    pub(super) fn close_guard(&mut self) {
        let inside = self.take_checks();
        self.perform(Action::EndGuard, None, &[]);
        let (mask, holds, outside) = self.guards.pop().expect("guards are balanced");
        self.checks = outside;
        // After a skip, the checks inside are garbage, but then every lane is idle.
        if let Some(inside) = inside {
            let idle = if holds { self.apply(MaskNot, [mask]) } else { mask };
            let in_range = self.apply(MaskOr, [inside, idle]);
            self.add_check(in_range);
        }
    }
}
