//! Native code for one point a call.

use once_cell::race::OnceBox;

use super::Program;
use crate::base::error::{Error, Result, Status};
use crate::base::isa::Isa;
use crate::codegen::Prototype;
use crate::lower::Staged;
use crate::math::{Precision, Real};
use crate::run::point::Native;
use crate::run::{Counts, PointKernel};

/// A kernel that takes each input as an argument, then a pointer to the parameters, and returns
/// the one output. Transmute it to that type, such as `unsafe extern "C" fn(f64, f64, *const f64)
/// -> f64`. Without parameters, the pointer may be left out.
pub type DirectKernel = unsafe extern "C" fn();

/// The most inputs that a [`DirectKernel`] takes.
pub const MAX_DIRECT_INPUTS: usize = 8;

/// Native code that evaluates one point in `f64` or `f32`. Threads may share it, and dropping it
/// frees the code.
///
/// ```
/// # #[cfg(feature = "jit")] {
/// let program = hotexpr::Program::compile("x*x + y", Some("x, y -> 1"))?;
/// let mut value = [0.0];
/// hotexpr::Jit::new(&program)?.call(&[3.0, 1.0], &[], &mut value)?;
/// assert_eq!(value, [10.0]);
/// # }
/// # Ok::<(), hotexpr::Error>(())
/// ```
#[derive(Debug)]
pub struct Jit<T> {
    program: Program,
    counts: Counts,
    isa: Isa,
    prepared: bool,
    kernel: PointKernel<T>,
    code: Native<T>,
    direct: OnceBox<Native<T>>,
}

impl<T: Real> Jit<T> {
    /// Compiles `program`. It fails where the host or [`Isa::NoCode`] refuses executable memory.
    pub fn new(program: &Program) -> Result<Self> {
        Ok(Self::staged(program, false)?.body)
    }

    /// With `prepared`, the code takes the set-up's outputs in place of the parameters.
    pub(super) fn staged(program: &Program, prepared: bool) -> Result<Staged<Self>> {
        let isa = program.options().max_isa.usable()?;
        if isa == Isa::NoCode {
            let message = "JIT compilation error: the instruction set \"none\" allows no code";
            return Err(Error::new(Status::JitCompilation, message));
        }
        let Staged { setup, body: code } =
            Self::generate(program, isa, prepared, Prototype::Pointers)?;
        // SAFETY: the code has the form `Pointers`, and lives as long as the pointer's owner.
        let kernel = unsafe { std::mem::transmute::<*const u8, PointKernel<T>>(code.entry()) };
        let (program, counts, direct) = (program.clone(), program.counts(), OnceBox::new());
        let body = Self { program, counts, isa, prepared, kernel, code, direct };
        Ok(Staged { setup, body })
    }

    fn generate(
        program: &Program,
        isa: Isa,
        prepared: bool,
        form: Prototype,
    ) -> Result<Staged<Native<T>>> {
        let target = isa.point_target();
        let params = if prepared { Precision::Double } else { T::PRECISION };
        let Program { compiled, .. } = program;
        compiled.lower_for::<T, _>(params, |lowered| Native::new(lowered, target, prepared, form))
    }

    /// The machine code: as assembly on x86-64 and AArch64, elsewhere in hexadecimal.
    pub fn disassemble(&self) -> String {
        self.code.disassemble()
    }

    /// The raw function, valid while `self` lives.
    pub fn kernel(&self) -> PointKernel<T> {
        self.kernel
    }

    /// The function with its inputs in registers, valid while `self` lives. The program must have
    /// one output and `input_count` inputs, at most [`MAX_DIRECT_INPUTS`].
    pub fn direct_kernel(&self, input_count: usize) -> Result<DirectKernel> {
        check_direct(self.counts, input_count)?;
        let code = self.direct.get_or_try_init(|| {
            let form = Prototype::Direct { inputs: input_count };
            Self::generate(&self.program, self.isa, self.prepared, form).map(|it| Box::new(it.body))
        })?;
        // SAFETY: it is a function, and the type says that its arguments are the caller's to get right.
        Ok(unsafe { std::mem::transmute::<*const u8, DirectKernel>(code.entry()) })
    }

    /// Evaluates one point, after checking the counts.
    #[inline]
    pub fn call(&self, inputs: &[T], params: &[T], outputs: &mut [T]) -> Result<()> {
        let given = Counts::of(inputs, params, outputs);
        // SAFETY: the counts are those of the slices.
        unsafe { self.call_raw(given, inputs.as_ptr(), params.as_ptr(), outputs.as_mut_ptr()) }
    }

    /// # Safety
    /// The pointers are to as many numbers as `given` says. They may overlap.
    #[inline(always)]
    pub(crate) unsafe fn call_raw(
        &self,
        given: Counts,
        inputs: *const T,
        params: *const T,
        outputs: *mut T,
    ) -> Result<()> {
        self.counts.check(given)?;
        // SAFETY: the counts are the program's.
        unsafe {
            (self.kernel)(inputs, params, outputs);
            self.program.compiled.check(*outputs)
        }
    }
}

pub(super) fn check_direct(counts: Counts, input_count: usize) -> Result<()> {
    counts.check(Counts { inputs: input_count, outputs: 1, ..counts })?;
    if input_count > MAX_DIRECT_INPUTS {
        let message =
            format!("a direct kernel takes at most {MAX_DIRECT_INPUTS} inputs, not {input_count}");
        return Err(Error::new(Status::Limit, message));
    }
    Ok(())
}
