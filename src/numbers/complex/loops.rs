//! Loops over complex numbers. A carried value that is real in every turn stays one number, so that
//! it can be counted with and compared.

use std::collections::BTreeSet;
use std::mem::{Discriminant, discriminant, replace};

use super::super::plan::PlanOp;
use super::Lowering;
use super::arithmetic::{Complex, ComplexEmitter, Component, PLUS_ZERO};
use crate::base::error::Result;
use crate::graph::Repetition;
use crate::graph::{NodeId, Op, Users};

impl Lowering<'_> {
    /// Finds which carried values are real, and which of those are never negative. Each is taken to
    /// be so until its first or next value is not, and then only what rests on it is looked at again.
    pub(super) fn settle_carried(
        &mut self,
        live: impl Iterator<Item = usize> + Clone,
    ) -> Result<()> {
        let (plan, emit) = (self.plan, replace(&mut self.emit, ComplexEmitter::mute()));
        let sources = |step: usize| match plan.steps[step].code {
            PlanOp::Repeat(_) => Vec::new(),
            PlanOp::Carried(_) => plan.sources_of_carried(step).to_vec(),
            _ => plan.operands(step).to_vec(),
        };
        let uses = |step: usize| sources(step).into_iter().map(move |it| (it, step as u32));
        let users = Users::new(plan.steps.len(), live.clone().flat_map(uses));
        self.never_negative.fill(true);
        let mut pending = BTreeSet::from_iter(live);
        while let Some(step) = pending.pop_first() {
            let before = self.kind(step);
            match plan.steps[step].code {
                PlanOp::Loop(_) | PlanOp::Repeat(_) => {}
                PlanOp::Carried(_) => {
                    for source in sources(step) {
                        self.never_negative[step] &= self.never_negative[source as usize];
                        if !self.is_real(source) {
                            self.values[step] = Complex::of_parts([NodeId(0); 2]);
                        }
                    }
                }
                _ => self.lower(step)?,
            }
            if self.kind(step) != before {
                pending.extend(users.of(step as u32).iter().map(|&user| user as usize));
            }
        }
        self.emit = emit;
        Ok(())
    }

    /// All that later steps can tell of a step's value.
    fn kind(&self, step: usize) -> ([(Discriminant<Component>, bool); 2], bool) {
        let Complex { re, im } = self.values[step];
        ([re, im].map(|part| (discriminant(&part), part == PLUS_ZERO)), self.never_negative[step])
    }

    fn is_real(&self, step: u32) -> bool {
        self.values[step as usize].is_real()
    }

    /// The numbers that a loop carries, when it takes its values from these steps.
    fn carried_parts(&mut self, steps: &[u32], carried: &[u32]) -> Vec<NodeId> {
        let mut parts = Vec::new();
        for (&step, &carried) in steps.iter().zip(carried) {
            self.positions.insert(carried, parts.len() as u32);
            let count = if self.is_real(carried) { 1 } else { 2 };
            parts.extend(&self.emit.parts(self.values[step as usize])[..count]);
        }
        parts
    }

    pub(super) fn begin_loop(&mut self, index: u32) -> Complex {
        let own = &self.plan.loops[index as usize];
        let first = self.carried_parts(own.first(), own.carried());
        Complex::real(self.emit.push(Op::Loop, &first))
    }

    pub(super) fn repeat(&mut self, index: u32) -> Complex {
        let own = &self.plan.loops[index as usize];
        let [beginning, condition] =
            [own.beginning(), own.condition()].map(|step| self.values[step as usize]);
        let mut operands = vec![self.emit.parts(beginning)[0], self.emit.truth(condition)];
        operands.extend(self.carried_parts(own.next(), own.carried()));
        let repetition =
            Repetition { max_turns: own.max_turns, is_reducer: own.is_reducer, is_nested: false };
        Complex::real(self.emit.push(Op::Repeat(repetition), &operands))
    }

    /// A carried value, as `op` takes it from the beginning or the end of its loop.
    pub(super) fn carried(&mut self, op: fn(u32) -> Op, whole: Complex, carried: u32) -> Complex {
        let (whole, is_real) = (self.emit.parts(whole)[0], self.is_real(carried));
        let position = self.positions.get(&carried).copied().unwrap_or_default();
        let mut part = |offset| self.emit.push(op(position + offset), &[whole]);
        if is_real { Complex::real(part(0)) } else { Complex::of_parts([0, 1].map(part)) }
    }
}
