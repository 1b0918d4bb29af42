//! Chooses a code generator for a point function, and wraps the rare one that cannot stand alone.

use std::mem::MaybeUninit;

use super::{Form, cranelift};
use crate::engine::code::Code;
use crate::engine::interpreter::Interpreter;
use crate::engine::scratch::{MAX_FRAME_BYTES, with_scratch};
use crate::engine::traps;
use crate::error::Result;
use crate::lower::{Lowered, MAX_INLINED_CALLS, PointMath, PointTape, Staged, Tape};
use crate::math::Real;
use crate::options::Isa;

/// Cranelift's frame takes 16 bytes for a spilled value; this leaves it half as much again.
const MAX_CRANELIFT_LIVE_VALUES: usize = MAX_FRAME_BYTES / 24;

/// Cranelift takes five times the emitter's memory for each step, so it gets fewer.
const MAX_CRANELIFT_STEPS: usize = 1 << 18;
const MAX_CRANELIFT_INLINED_CALLS: usize = 1 << 12;

/// A native function for one point.
#[derive(Debug)]
pub(super) struct Native<T> {
    code: Code,
    /// What `code` forwards to, if it does.
    _inner: Option<Box<Inner<T>>>,
}

/// A function that needs masked traps or a frame that is too large for the stack, or one that is
/// too large to compile.
#[derive(Debug)]
enum Inner<T> {
    Framed { code: Code, frame_bytes: usize },
    Interpreted(Interpreter<T>),
}

unsafe extern "C" fn run_inner<T: Real>(
    inputs: *const T,
    params: *const T,
    outputs: *mut T,
    inner: &Inner<T>,
) {
    // SAFETY: the host's arguments suit the program, and the code has the form `Framed`.
    traps::masked(|| unsafe {
        match inner {
            Inner::Interpreted(interpreter) => interpreter.run(inputs, params, outputs),
            Inner::Framed { code, frame_bytes } => {
                with_scratch(*frame_bytes, |frame: &mut [MaybeUninit<u8>]| {
                    let function: unsafe extern "C" fn(*const T, *const T, *mut T, *mut u8) =
                        std::mem::transmute(code.entry());
                    function(inputs, params, outputs, frame.as_mut_ptr().cast());
                })
            }
        }
    });
}

impl<T: Real> Native<T> {
    /// The set-up that comes with it does not depend on `form`.
    pub fn new(lowered: &Lowered, isa: Isa, prepared: bool, form: Form) -> Result<Staged<Self>> {
        let calls = lowered.call_count();
        let math = match isa {
            Isa::Portable
                if cranelift::has_inline_math() && calls <= MAX_CRANELIFT_INLINED_CALLS =>
            {
                PointMath::Inlined
            }
            Isa::Portable => PointMath::Called,
            _ => PointMath::Packed,
        };
        if isa == Isa::Portable || calls > MAX_INLINED_CALLS {
            let Staged { setup, body } = lowered.for_interpreter_with(prepared);
            if calls > MAX_INLINED_CALLS
                || body.steps.len() > MAX_CRANELIFT_STEPS
                || body.most_live_values() > MAX_CRANELIFT_LIVE_VALUES
            {
                return Ok(Staged {
                    setup,
                    body: Self::around(Inner::Interpreted(Interpreter::new(&body)), form)?,
                });
            }
        }
        let Staged { setup, body: PointTape { tape, needs_masking } } =
            lowered.for_point(prepared, math);
        if !needs_masking && let Some((code, _)) = generate::<T>(&tape, isa, form)? {
            return Ok(Staged { setup, body: Self { code, _inner: None } });
        }
        let (code, frame_bytes) =
            generate::<T>(&tape, isa, Form::Framed)?.expect("any frame fits in scratch memory");
        Ok(Staged { setup, body: Self::around(Inner::Framed { code, frame_bytes }, form)? })
    }

    fn around(inner: Inner<T>, form: Form) -> Result<Self> {
        let inner = Box::new(inner);
        let code = cranelift::forwarding_code::<T>(
            form,
            run_inner::<T> as *const (),
            (&raw const *inner).cast(),
        )?;
        Ok(Self { code, _inner: Some(inner) })
    }

    /// The code that does the work, or else what forwards to the interpreter.
    pub fn disassemble(&self) -> String {
        match self._inner.as_deref() {
            Some(Inner::Framed { code, .. }) => code.disassemble(),
            _ => self.code.disassemble(),
        }
    }

    pub fn entry(&self) -> *const u8 {
        self.code.entry()
    }
}

/// The code and the size of the frame that `Form::Framed` needs; `None` if no other form will do.
fn generate<T: Real>(tape: &Tape, isa: Isa, form: Form) -> Result<Option<(Code, usize)>> {
    match isa {
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2 | Isa::Avx512 => {
            crate::engine::x86::point_code(tape, form, crate::engine::x86::Convention::HOST)
        }
        _ => Ok(Some((cranelift::point_code::<T>(tape, form)?, 0))),
    }
}
