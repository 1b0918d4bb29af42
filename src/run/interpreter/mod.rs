//! The interpreter for one point: the reference for the other engines.

pub(super) mod bytecode;
mod double_setup;
mod steps;
mod threading;

use std::mem::MaybeUninit;
use std::sync::Arc;

use super::params::Params;
use crate::base::fpenv;
use crate::base::scratch::with_scratch;
use crate::lower::{Externals, LoweredTape};
use crate::math::{Precision, Real};
use bytecode::{Bytecode, Opcode};
use double_setup::DoubleSetup;
use steps::{Area, AreaSlot, Areas, Handler};

#[derive(Debug)]
pub(crate) struct Interpreter<T> {
    steps: Vec<Handler<T>>,
    outputs: Vec<AreaSlot>,
    /// Never empty: an operand that a step lacks is the first.
    constants: Vec<T>,
    slot_count: usize,
    /// Whether a step may read a slot that was not written, and then ignore it.
    skips: bool,
    calls_host: bool,
    externals: Arc<Externals>,
    double_setup: Option<Box<DoubleSetup>>,
}

impl<T: Real> Interpreter<T> {
    pub fn new(tape: &LoweredTape) -> Self {
        let code = Bytecode::new(tape, Some(()));
        let (steps, outputs) = threading::thread(&code, tape.double_setup.is_some());
        let has = |is: fn(Opcode) -> bool| code.instructions.iter().any(|each| is(each.opcode));
        let calls_host = has(|opcode| matches!(opcode, Opcode::Host(())));
        let leaf_count = code.constants.len() + code.params.len() + code.inputs.len();
        let in_slots = outputs.iter().filter(|output| matches!(output.area, Area::Slots));
        let least = code.slot_count - leaf_count;
        let double_setup = tape.double_setup.as_deref().map(|it| Box::new(DoubleSetup::new(it)));
        Self {
            slot_count: in_slots.map(|it| it.index as usize + 1).fold(least.max(1), usize::max),
            constants: code.constants.iter().chain(&[0]).map(|&bits| T::with_bits(bits)).collect(),
            skips: calls_host || has(|opcode| matches!(opcode, Opcode::Guard(_))),
            calls_host: calls_host || double_setup.as_ref().is_some_and(|it| it.work.calls_host),
            double_setup,
            externals: code.externals,
            steps,
            outputs,
        }
    }

    /// How many numbers of scratch memory it needs.
    #[inline(always)]
    pub fn slot_count(&self) -> usize {
        self.slot_count + self.double_setup().map_or(0, DoubleSetup::scratch_len::<T>)
    }

    #[inline(always)]
    fn double_setup(&self) -> Option<&DoubleSetup> {
        self.double_setup.as_deref().filter(|_| T::PRECISION == Precision::Float)
    }

    pub fn calls_host(&self) -> bool {
        self.calls_host
    }

    pub fn output_count(&self) -> usize {
        self.outputs.len()
    }

    /// [`Interpreter::run_in`] with scratch memory of its own.
    ///
    /// # Safety
    /// As for `run_in`.
    #[inline(always)]
    pub unsafe fn run(&self, inputs: *const T, params: *const T, outputs: *mut T) {
        with_scratch(
            self.slot_count(),
            #[inline(always)]
            // SAFETY: the pointers have the program's counts, and `slots` has `slot_count`.
            move |slots| unsafe { self.run_in(slots, inputs, params, outputs) },
        );
    }

    /// [`Interpreter::run`] for a tape without inputs.
    ///
    /// # Safety
    /// The parameters are the program's, and there is room for the outputs.
    #[inline(always)]
    pub unsafe fn set_up(&self, params: Params<T>, outputs: *mut T) {
        let inputs = std::ptr::null();
        // SAFETY: no step reads an input, and the caller vouches for the rest.
        unsafe {
            match (params, self.double_setup()) {
                (Params::Double(params), Some(setup)) => with_scratch(self.slot_count(), |room| {
                    let (slots, rest) = room.split_at_mut(self.slot_count);
                    self.run_steps(slots, inputs, setup.run(params.as_ptr(), rest), outputs);
                }),
                _ => params.rounded(
                    #[inline(always)]
                    |params| self.run(inputs, params.as_ptr(), outputs),
                ),
            }
        }
    }

    /// [`Interpreter::run`] behind a raw kernel, which has no status: a panic gives NaNs.
    ///
    /// # Safety
    /// As for `run_in`.
    #[inline(always)]
    pub unsafe fn run_raw(&self, inputs: *const T, params: *const T, outputs: *mut T) {
        // SAFETY: the caller has these arrays, with room for every output.
        unsafe {
            if fpenv::contained(|| self.run(inputs, params, outputs)).is_none() {
                (0..self.outputs.len()).for_each(|at| outputs.add(at).write(T::narrow(f64::NAN)));
            }
        }
    }

    /// Evaluates one point. The caller masks traps.
    ///
    /// # Safety
    /// The pointers are to as many numbers as the tape's program has of each. They may overlap.
    #[inline(always)]
    pub unsafe fn run_in(
        &self,
        scratch: &mut [MaybeUninit<T>],
        inputs: *const T,
        params: *const T,
        outputs: *mut T,
    ) {
        let (slots, rest) = scratch.split_at_mut(self.slot_count);
        // SAFETY: the caller has a number for each input and parameter, and room for each output.
        unsafe {
            let params = self.double_setup().map_or(params, |setup| setup.run(params, rest));
            self.run_steps(slots, inputs, params, outputs);
        }
    }

    /// # Safety
    /// As for `run_in`, but any work in double is done: `params` are its outputs.
    #[inline(always)]
    unsafe fn run_steps(
        &self,
        slots: &mut [MaybeUninit<T>],
        inputs: *const T,
        params: *const T,
        outputs: *mut T,
    ) {
        if self.skips {
            slots.fill(MaybeUninit::new(T::default()));
        }
        let starts =
            [self.constants.as_ptr(), params, inputs, slots.as_mut_ptr().cast_const().cast()];
        let (areas, mut step) = (Areas { starts, externals: &self.externals }, self.steps.as_ptr());
        // SAFETY: the steps are this interpreter's, and the caller has room for every output.
        unsafe {
            while !step.is_null() {
                step = ((*step).run)(step, &areas, T::default());
            }
            for (index, &output) in self.outputs.iter().enumerate() {
                outputs.add(index).write(areas.read(output));
            }
        }
    }
}
