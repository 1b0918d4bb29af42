//! Chooses a code generator for a point function, and wraps the rare one that cannot stand alone.

use std::mem::MaybeUninit;
use std::ptr::from_ref;

use crate::base::error::Result;
use crate::base::fpenv;
use crate::base::scratch::{MAX_FRAME_BYTES, with_scratch};
use crate::base::target::Target;
use crate::codegen::memory::Code;
use crate::codegen::{self, Prototype, cranelift};
use crate::lower::{DagNode, DagOp, Lowered, LoweredTape, PointMath, PointTape, Staged};
use crate::math::Real;
use crate::run::PointKernel;
use crate::run::interpreter::Interpreter;

/// Cranelift's frame takes 16 bytes for a spilled value; with more, it is not worth trying.
const MAX_CRANELIFT_LIVE_VALUES: usize = MAX_FRAME_BYTES / 24;

/// Cranelift takes five times the emitter's memory for each step, so it gets fewer.
const MAX_CRANELIFT_STEPS: usize = 1 << 18;

/// Cranelift takes time and memory for each value that lives across each branch.
const MAX_CRANELIFT_LIVE_ACROSS_BRANCHES: usize = 1 << 20;

fn suits_cranelift(tape: &LoweredTape) -> bool {
    let branches =
        |step: &&DagNode| matches!(step.op, DagOp::Guard(_) | DagOp::Patch(_) | DagOp::LoopHead);
    let live = tape.most_live_values();
    tape.steps.len() <= MAX_CRANELIFT_STEPS
        && live <= MAX_CRANELIFT_LIVE_VALUES
        && live * tape.steps.iter().filter(branches).count() <= MAX_CRANELIFT_LIVE_ACROSS_BRANCHES
}

/// A native function for one point.
#[derive(Debug)]
pub(crate) struct Native<T> {
    code: Code,
    /// What `code` forwards to, if it does.
    inner: Option<Box<Inner<T>>>,
}

#[derive(Debug)]
enum Inner<T> {
    /// A function that needs masked traps, or a frame that is too large for the stack.
    Framed(Code),
    /// A function that is too large to compile.
    Interpreted(Interpreter<T>),
    Mixed(Mixed<T>),
}

/// A function in float, after one that does its work on parameters alone in double.
#[derive(Debug)]
struct Mixed<T> {
    setup: Native<f64>,
    body: Native<T>,
    param_count: usize,
    uniform_count: usize,
    /// Whether the set-up may raise exceptions that the formula does not.
    needs_masking: bool,
}

unsafe extern "C" fn run_mixed<T: Real>(
    inputs: *const T,
    params: *const T,
    outputs: *mut T,
    mixed: &Mixed<T>,
) {
    let Mixed { param_count, uniform_count, .. } = *mixed;
    with_scratch(
        param_count + 2 * uniform_count,
        #[inline(always)]
        // SAFETY: the host's arguments suit the program, both functions have the prototype
        // `Pointers`, and each part of the room is written before it is read.
        |room: &mut [MaybeUninit<f64>]| unsafe {
            let widened = room.as_mut_ptr().cast::<f64>();
            let uniforms = widened.add(param_count);
            let rounded = uniforms.add(uniform_count).cast::<T>();
            let set_up = || {
                (0..param_count).for_each(|at| widened.add(at).write((*params.add(at)).widen()));
                mixed.setup.kernel()(std::ptr::null(), widened, uniforms);
                (0..uniform_count)
                    .for_each(|at| rounded.add(at).write(T::narrow(*uniforms.add(at))));
            };
            match mixed.needs_masking {
                true => fpenv::masked(set_up),
                false => set_up(),
            }
            mixed.body.kernel()(inputs, rounded, outputs);
        },
    );
}

unsafe extern "C" fn run_framed<T>(x: *const T, params: *const T, y: *mut T, code: &Code) {
    // SAFETY: the host's arguments suit the program, and the code has the prototype `Framed`.
    let run = |frame: &mut [MaybeUninit<u8>]| unsafe {
        let function: unsafe extern "C" fn(*const T, *const T, *mut T, *mut u8) =
            std::mem::transmute(code.entry());
        function(x, params, y, frame.as_mut_ptr().cast());
    };
    fpenv::masked(|| with_scratch(code.frame_bytes, run));
}

unsafe extern "C" fn interpret<T: Real>(
    x: *const T,
    params: *const T,
    y: *mut T,
    it: &Interpreter<T>,
) {
    // SAFETY: the host's arguments suit the program.
    unsafe { it.run_raw(x, params, y) }
}

impl<T: Real> Native<T> {
    /// Without a `target`, Cranelift makes it. Its set-up does not depend on `prototype`.
    pub fn new(
        lowered: &Lowered,
        target: Option<Target>,
        prepared: bool,
        prototype: Prototype,
    ) -> Result<Staged<Self>> {
        if !prepared && let Some((setup, body)) = lowered.by_precision() {
            let body = Self::around(Self::mixed(setup, &body, target)?, target, prototype)?;
            return Ok(Staged { setup: None, body });
        }
        if let Some(compiled) = Self::compiled(lowered, target, prepared, prototype)? {
            return Ok(compiled);
        }
        let Staged { setup, body } = lowered.for_interpreter_with(prepared);
        let inner = Inner::Interpreted(Interpreter::new(&body));
        Ok(Staged { setup, body: Self::around(inner, target, prototype)? })
    }

    /// `None` for a program that is too large for the code generator.
    fn compiled(
        lowered: &Lowered,
        target: Option<Target>,
        prepared: bool,
        prototype: Prototype,
    ) -> Result<Option<Staged<Self>>> {
        if lowered.is_too_large() {
            return Ok(None);
        }
        let inlines = || cranelift::has_inline_math() && !lowered.exceeds(MAX_CRANELIFT_STEPS);
        let choices: &[_] = match target {
            Some(target) => &[PointMath::Packed(target)],
            None if inlines() => &[PointMath::Inlined, PointMath::Called],
            None => &[PointMath::Called],
        };
        let mut tapes = choices.iter().map(|&math| lowered.for_point(prepared, math));
        let Some(Staged { setup, body: PointTape { tape, needs_masking } }) =
            tapes.find(|it| target.is_some() || suits_cranelift(&it.body.tape))
        else {
            return Ok(None);
        };
        let generate = |prototype| match target {
            #[cfg(emitter)]
            Some(target) => codegen::point_code(&tape, target, prototype),
            _ => cranelift::point_code::<T>(&tape, prototype),
        };
        if !needs_masking && let Some(code) = generate(prototype)? {
            return Ok(Some(Staged { setup, body: Self { code, inner: None } }));
        }
        // Cranelift keeps its frame on the stack, whatever the prototype.
        if !needs_masking && target.is_none() {
            return Ok(None);
        }
        let Some(code) = generate(Prototype::Framed)? else { return Ok(None) };
        Ok(Some(Staged { setup, body: Self::around(Inner::Framed(code), target, prototype)? }))
    }

    /// A function of this prototype that passes its arguments on to `inner`.
    fn around(inner: Inner<T>, target: Option<Target>, prototype: Prototype) -> Result<Self> {
        let inner = Box::new(inner);
        let [run, data]: [*const (); 2] = match &*inner {
            Inner::Framed(it) => [run_framed::<T> as _, from_ref(it).cast()],
            Inner::Interpreted(it) => [interpret::<T> as _, from_ref(it).cast()],
            Inner::Mixed(it) => [run_mixed::<T> as _, from_ref(it).cast()],
        };
        let code = match target {
            #[cfg(emitter)]
            Some(_) => codegen::forwarding_code(prototype, T::PRECISION, [run, data]),
            _ => cranelift::forwarding_code::<T>(prototype, run, data),
        };
        Ok(Self { code: code?, inner: Some(inner) })
    }

    fn mixed(setup: &Lowered, body: &Lowered, target: Option<Target>) -> Result<Inner<T>> {
        let tape = setup.for_interpreter();
        Ok(Inner::Mixed(Mixed {
            setup: Native::new(setup, target, false, Prototype::Pointers)?.body,
            body: Self::new(body, target, false, Prototype::Pointers)?.body,
            param_count: tape.param_count(),
            uniform_count: tape.outputs.len(),
            needs_masking: setup.is_speculative,
        }))
    }

    /// # Safety
    /// It has the prototype `Pointers`, and outlives the pointer's use.
    #[inline(always)]
    unsafe fn kernel(&self) -> PointKernel<T> {
        // SAFETY: that prototype is this type's.
        unsafe { std::mem::transmute::<*const u8, PointKernel<T>>(self.entry()) }
    }

    /// The code that does the work, or else what forwards to the interpreter.
    pub fn disassemble(&self) -> String {
        match self.inner.as_deref() {
            Some(Inner::Mixed(mixed)) => mixed.setup.disassemble() + &mixed.body.disassemble(),
            Some(Inner::Framed(code)) => code.disassemble(),
            _ => self.code.disassemble(),
        }
    }

    pub fn entry(&self) -> *const u8 {
        self.code.entry()
    }
}
