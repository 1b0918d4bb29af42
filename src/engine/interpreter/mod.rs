//! The interpreter for one point: the reference for the other engines.

pub(super) mod bytecode;
mod shortcuts;

use std::mem::MaybeUninit;

use super::host::call_host;
use super::scratch::with_scratch;
use crate::lower::Tape;
use crate::math::Primitive::{Add, Div, Mul, Sub};
use crate::math::{Real, vectorised};
use bytecode::{Bytecode, Opcode};
use shortcuts::{Shortcut, Step, with_shortcuts};

#[derive(Debug)]
pub(super) struct Interpreter<T> {
    /// Its instructions have moved to `steps`.
    code: Bytecode,
    steps: Vec<Step>,
    /// The slots before a run: the constants, then zeros.
    initial: Vec<T>,
    /// Compiles the loop for CPUs with fused multiply-add and rounding instructions too.
    arch: pulp::Arch,
}

impl<T: Real> Interpreter<T> {
    pub fn new(tape: &Tape) -> Self {
        let mut code = Bytecode::new(tape);
        let steps = with_shortcuts(&std::mem::take(&mut code.instructions));
        let mut initial = vec![T::default(); code.slot_count];
        initial
            .iter_mut()
            .zip(&code.constants)
            .for_each(|(slot, &bits)| *slot = T::with_bits(bits));
        Self { code, steps, initial, arch: pulp::Arch::new() }
    }

    pub fn slot_count(&self) -> usize {
        self.initial.len()
    }

    pub fn calls_host(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.instruction.opcode, Opcode::Host))
    }

    pub fn output_count(&self) -> usize {
        self.code.outputs.len()
    }

    /// [`Interpreter::run_in`] with scratch memory of its own.
    ///
    /// # Safety
    /// As for `run_in`.
    #[inline(always)]
    pub unsafe fn run(&self, inputs: *const T, params: *const T, outputs: *mut T) {
        // SAFETY: the caller's promise.
        with_scratch(self.slot_count(), |slots| unsafe {
            self.run_in(slots, inputs, params, outputs)
        });
    }

    /// Evaluates one point. The caller masks traps.
    ///
    /// # Safety
    /// The pointers are to as many numbers as the tape's program has of each. They may overlap.
    pub unsafe fn run_in(
        &self,
        scratch: &mut [MaybeUninit<T>],
        inputs: *const T,
        params: *const T,
        outputs: *mut T,
    ) {
        let slots = scratch[..self.slot_count()].write_copy_of_slice(&self.initial);
        let mut leaves = slots[self.code.constants.len()..].iter_mut();
        for (source, indices) in [(params, &self.code.params), (inputs, &self.code.inputs)] {
            for (&index, slot) in indices.iter().zip(&mut leaves) {
                // SAFETY: the index is one of the program's, for which the caller has room.
                *slot = unsafe { *source.add(index as usize) };
            }
        }
        vectorised(
            self.arch,
            #[inline(always)]
            || self.execute(slots),
        );
        for (index, &slot) in self.code.outputs.iter().enumerate() {
            // SAFETY: the caller has room for every output.
            unsafe { outputs.add(index).write(slots[slot as usize]) };
        }
    }

    #[inline(always)]
    fn execute(&self, slots: &mut [T]) {
        assert_eq!(slots.len(), self.code.slot_count);
        let (mut steps, mut last) = (self.steps.iter(), T::default());
        while let Some(Step { shortcut, instruction }) = steps.next() {
            // SAFETY: bytecode names only slots below its `slot_count`, and only such operands are read.
            let operand =
                |at: usize| unsafe { *slots.get_unchecked(instruction.operands[at] as usize) };
            last = match (shortcut, instruction.opcode) {
                (Shortcut::Add, _) => Add.eval(operand(0), operand(1), last),
                (Shortcut::Sub, _) => Sub.eval(operand(0), operand(1), last),
                (Shortcut::Mul, _) => Mul.eval(operand(0), operand(1), last),
                (Shortcut::Div, _) => Div.eval(operand(0), operand(1), last),
                (Shortcut::LastAdd, _) => Add.eval(last, operand(1), last),
                (Shortcut::LastSub, _) => Sub.eval(last, operand(1), last),
                (Shortcut::LastMul, _) => Mul.eval(last, operand(1), last),
                (Shortcut::LastDiv, _) => Div.eval(last, operand(1), last),
                (Shortcut::SubLast, _) => Sub.eval(operand(1), last, last),
                (Shortcut::DivLast, _) => Div.eval(operand(1), last, last),
                (_, Opcode::Primitive(primitive)) => {
                    primitive.eval(operand(0), operand(1), operand(2))
                }
                (_, Opcode::Call(kernel)) => kernel.eval(operand(0), operand(1)),
                (_, Opcode::Lookup) => T::narrow(
                    self.code.externals.tables[instruction.operands[2] as usize]
                        .at(operand(0).widen()),
                ),
                (_, Opcode::Host) => {
                    let [buffer, _, site] = instruction.operands.map(|operand| operand as usize);
                    // SAFETY: the buffer's slots have room for any site.
                    unsafe {
                        call_host(&self.code.externals.sites[site], slots[buffer..].as_mut_ptr())
                    };
                    last = T::default();
                    continue;
                }
                (_, Opcode::Guard(holds)) => {
                    if (operand(0).bits() != 0) != holds {
                        steps = steps.as_slice()[instruction.result as usize..].iter();
                    }
                    continue;
                }
            };
            // SAFETY: as above.
            unsafe { *slots.get_unchecked_mut(instruction.result as usize) = last };
        }
    }
}
