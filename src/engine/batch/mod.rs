//! Many points a call, over columns.

mod overlap;
mod strided;
mod tiles;

use std::mem::MaybeUninit;

use super::interpreter::Interpreter;
use super::program::{Counts, Program};
use super::scratch::with_scratch;
use super::traps;
use crate::error::{Error, Result, Status};
use crate::lower::{Lowered, Staged};
use crate::math::Real;
use crate::options::Isa;
use tiles::Tiles;

pub use strided::Strided;

/// SIMD code that evaluates a program over columns of `f64` or `f32`. Threads may share one.
///
/// ```
/// let program = hotexpr::Program::compile("a*x + y", Some("x, y; a"))?;
/// let mut sums = [0.0; 3];
/// hotexpr::Batch::new(&program)?.eval(&[&[1.0, 2.0, 3.0], &[0.5; 3]], &[2.0], &mut [&mut sums])?;
/// assert_eq!(sums, [2.5, 4.5, 6.5]);
/// # Ok::<(), hotexpr::Error>(())
/// ```
#[derive(Debug)]
pub struct Batch<T> {
    counts: Counts,
    setup: Option<Interpreter<T>>,
    body: Body,
}

#[derive(Debug)]
enum Body {
    #[cfg(all(feature = "jit", target_arch = "x86_64"))]
    Native(super::x86::BatchCode),
    Portable(Tiles),
}

impl Body {
    fn new(lowered: &Lowered, isa: Isa) -> Staged<Self> {
        #[cfg(all(feature = "jit", target_arch = "x86_64"))]
        if isa != Isa::Portable {
            let Staged { setup, body } = lowered.for_vectors();
            // A host may refuse executable memory.
            if let Ok(code) = super::x86::BatchCode::new(&body, isa) {
                return Staged { setup, body: Self::Native(code) };
            }
        }
        let _ = isa;
        let Staged { setup, body } = lowered.for_tiles();
        Staged { setup, body: Self::Portable(Tiles::new(&body)) }
    }
}

impl<T: Real> Batch<T> {
    /// Compiles `program` for the best instruction set that the CPU and the options allow.
    pub fn new(program: &Program) -> Result<Self> {
        let isa = program.options().max_isa.usable()?;
        program.lower::<T, _>(|lowered| {
            let Staged { setup, body } = Body::new(lowered, isa);
            Ok(Self { counts: program.counts(), setup: setup.as_ref().map(Interpreter::new), body })
        })
    }

    pub(crate) fn counts(&self) -> Counts {
        self.counts
    }

    /// The instruction set in use.
    pub fn engine(&self) -> Isa {
        match &self.body {
            #[cfg(all(feature = "jit", target_arch = "x86_64"))]
            Body::Native(code) => code.isa(),
            Body::Portable(_) => Isa::Portable,
        }
    }

    /// Evaluates every point. All the columns must be equally long.
    pub fn eval(&self, inputs: &[&[T]], params: &[T], outputs: &mut [&mut [T]]) -> Result<()> {
        let count = outputs.first().map_or(0, |column| column.len());
        let mut lengths = inputs
            .iter()
            .map(|column| column.len())
            .chain(outputs.iter().map(|column| column.len()));
        if let Some(other) = lengths.find(|&length| length != count) {
            let message = format!("wrong arity for a column: expected {count} points, got {other}");
            return Err(Error::new(Status::WrongArity, message));
        }
        let inputs: Vec<_> = inputs.iter().map(|column| column.as_ptr()).collect();
        let outputs: Vec<_> = outputs.iter_mut().map(|column| column.as_mut_ptr()).collect();
        // SAFETY: each column has `count` numbers.
        unsafe { self.eval_raw(count, &inputs, params, &outputs) }
    }

    /// [`Batch::eval`] on raw columns, of which an output may be one of the inputs.
    ///
    /// # Safety
    /// Each column has `count` numbers, and no other thread writes to one, or reads an output.
    #[inline]
    pub unsafe fn eval_raw(
        &self,
        count: usize,
        inputs: &[*const T],
        params: &[T],
        outputs: &[*mut T],
    ) -> Result<()> {
        self.counts.check(Counts::of(inputs, params, outputs))?;
        if count > 0 {
            overlap::check(count, inputs, outputs)?;
            // SAFETY: the counts were checked, and the rest is the caller's promise.
            self.with_uniforms(params, |uniforms| unsafe {
                self.run(count, inputs, uniforms, outputs)
            });
        }
        Ok(())
    }

    /// [`Batch::eval_raw`] on columns with strides: fields of structs, array sections, table rows.
    ///
    /// # Safety
    /// As for `eval_raw`. An output's number shares memory only with inputs of the same point.
    pub unsafe fn eval_strided(
        &self,
        count: usize,
        inputs: Strided<*const T>,
        params: &[T],
        outputs: Strided<*mut T>,
    ) -> Result<()> {
        self.counts.check(Counts::of(inputs.starts, params, outputs.starts))?;
        self.counts.check(Counts::of(inputs.strides, params, outputs.strides))?;
        if count > 1 && outputs.strides.iter().any(|stride| stride.unsigned_abs() < size_of::<T>())
        {
            return Err(Error::new(
                Status::InvalidArgument,
                "an output's stride is less than one number",
            ));
        }
        if count > 0 {
            // SAFETY: the counts were checked, and the rest is the caller's promise.
            self.with_uniforms(params, |uniforms| unsafe {
                strided::in_tiles(count, inputs, outputs, |points, inputs, outputs| {
                    self.run(points, inputs, uniforms, outputs);
                });
            });
        }
        Ok(())
    }

    /// Masks traps, does the work on parameters alone, and hands its results to `work`.
    #[inline(always)]
    fn with_uniforms(&self, params: &[T], work: impl FnOnce(*const T)) {
        traps::masked(|| match &self.setup {
            None => work(params.as_ptr()),
            Some(setup) => {
                with_scratch(setup.output_count(), |uniforms: &mut [MaybeUninit<T>]| {
                    let uniforms = uniforms.as_mut_ptr().cast();
                    // SAFETY: the set-up has no inputs, and callers have checked the parameters' count.
                    unsafe { setup.run(std::ptr::null(), params.as_ptr(), uniforms) };
                    work(uniforms);
                })
            }
        });
    }

    /// # Safety
    /// The columns are the program's, each of `count` numbers, and `count` is not 0.
    #[inline(always)]
    unsafe fn run(
        &self,
        count: usize,
        inputs: &[*const T],
        uniforms: *const T,
        outputs: &[*mut T],
    ) {
        // SAFETY: the caller's promise; the body was lowered for `T`.
        unsafe {
            match &self.body {
                #[cfg(all(feature = "jit", target_arch = "x86_64"))]
                Body::Native(code) => code.run(count, inputs, uniforms, outputs),
                Body::Portable(tiles) => tiles.run(count, inputs, uniforms, outputs),
            }
        }
    }
}
