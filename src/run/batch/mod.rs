//! Many points a call, over columns.

mod arrays;
mod blocks;
mod columns;
mod complex;
#[cfg_attr(not(feature = "device"), path = "no_device.rs")]
pub(super) mod device;
mod engine;
mod failed;
mod fields;
mod grid;
pub(crate) mod overlap;
mod phases;
mod pointwise;
mod rows;
mod streaming;
mod strided;
mod tiles;
mod views;

use std::mem::MaybeUninit;

use super::compiled::{Compiled, Counts};
use super::interpreter::Interpreter;
use super::params::Params;
use crate::base::device::Device;
use crate::base::error::{Error, Result};
use crate::base::fpenv;
use crate::base::isa::Isa;
use crate::base::paths::Path;
use crate::base::scratch::with_scratch;
use crate::base::target::Costs;
use crate::codegen::NativeBatch;
use crate::lower::Staged;
use crate::math::Real;
use columns::{Columns, Strides};
use engine::Engine;
use failed::{ends_call, foremost};
use grid::Splits;

pub use arrays::{Array, DeviceArray};
pub(crate) use blocks::Blocks;
pub(crate) use columns::columns;
pub(crate) use failed::Failed;
pub use strided::Strided;
pub use views::{Arrays, ArraysMut};

/// In additions: a few times what it takes to start a thread.
const WORK_WORTH_A_THREAD: usize = 1 << 20;

/// In additions: what a walk over rows takes to start, and that again for so many columns.
const WORK_OF_A_WALK: usize = 1 << 14;
const COLUMNS_PER_WALK: usize = 16;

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
    pub(crate) program: Compiled,
    isa: Isa,
    counts: Counts,
    setup: Option<Interpreter<T>>,
    body: Engine,
    /// The fewest points that a thread is started for.
    points_per_thread: usize,
    /// From this many points, columns are walked as arrays are: by threads, or by a device.
    points_worth_a_walk: usize,
    /// From this many points, it pays to spare the work on an input that is one number.
    points_worth_a_split: usize,
    splits: Splits,
    /// Made at first use.
    streaming: once_cell::race::OnceBox<Option<NativeBatch>>,
}

impl<T: Real> Batch<T> {
    pub(crate) fn of(program: &Compiled) -> Result<Self> {
        let (isa, program) = (program.options().max_isa.usable()?, program.in_precision::<T>()?);
        let has_device = program.options().device != Device::Cpu;
        if has_device {
            program.on_device::<T>()?;
        }
        program.lower::<T, _>(|lowered| {
            let counts = program.counts();
            let is_interpreted = || lowered.calls_host_in_loop() || lowered.is_too_large();
            let isa = if isa.target().is_none() || is_interpreted() { Isa::Portable } else { isa };
            let attempt = |isa: Isa| {
                let Staged { setup, body } = lowered.for_batch(counts.inputs, isa.target());
                Some((isa, setup, Engine::new(body, isa.target())?))
            };
            let (isa, setup, body) =
                attempt(isa).or_else(|| attempt(Isa::Portable)).expect("tiles need no code");
            let work =
                lowered.work_per_point(Costs::of(isa.target())).map(|it| it + counts.outputs);
            let threaded = work.filter(|_| program.options().threads > 1);
            let points = threaded.map(|work| WORK_WORTH_A_THREAD.div_ceil(work).max(64));
            let points = points.map_or(usize::MAX, |it| Path::Threads.threshold(it, 2));
            let walk = WORK_OF_A_WALK * (1 + (counts.inputs + counts.outputs) / COLUMNS_PER_WALK);
            Ok(Self {
                program: program.clone(),
                isa,
                counts,
                setup: setup.as_ref().map(Interpreter::new),
                body,
                points_per_thread: points,
                points_worth_a_walk: if has_device { 0 } else { points.saturating_mul(2) },
                points_worth_a_split: work.map_or(0, |work| (walk / (work + 4)).max(9)),
                splits: Splits::default(),
                streaming: Default::default(),
            })
        })
    }

    pub(crate) fn counts(&self) -> Counts {
        self.counts
    }

    /// The machine code, as assembly. The portable engine has none.
    pub fn disassemble(&self) -> Result<String> {
        self.body.disassemble().ok_or_else(|| Error::unsupported("listings of portable batches"))
    }

    /// The instruction set in use.
    pub fn engine(&self) -> Isa {
        self.isa
    }

    pub(crate) fn engine_name(&self) -> &'static std::ffi::CStr {
        let device = self.program.options().device;
        if device == Device::Cpu { self.isa.c_name() } else { device.c_name() }
    }

    /// Evaluates every point. All the columns must be equally long.
    pub fn eval<'a>(
        &self,
        inputs: &[&[T]],
        params: impl Into<Params<'a, T>>,
        outputs: &mut [&mut [T]],
    ) -> Result<()> {
        let params = params.into();
        let (count, inputs, outputs) = columns(inputs, outputs)?;
        // SAFETY: each column has `count` numbers.
        unsafe { self.eval_raw(count, &inputs, params, &outputs) }
    }

    /// [`Batch::eval`] on raw columns, of which an output may be one of the inputs.
    ///
    /// # Safety
    /// Each column has `count` numbers, and no other thread writes to one, or reads an output.
    #[inline(always)]
    pub unsafe fn eval_raw<'a>(
        &self,
        count: usize,
        inputs: &[*const T],
        params: impl Into<Params<'a, T>>,
        outputs: &[*mut T],
    ) -> Result<()> {
        let params = params.into();
        self.counts.check(params.between(inputs, outputs))?;
        if count > 0 {
            overlap::check(count, inputs, params.memory(), outputs)?;
            // SAFETY: counts and overlap were checked, and each column has `count` numbers.
            unsafe { self.run_columns(Columns { count, inputs, outputs }, params) }?;
        }
        Ok(())
    }

    /// [`Batch::eval_raw`] on columns with strides: fields of structs, array sections, table rows.
    /// An output's number may share memory only with inputs of the same point.
    ///
    /// # Safety
    /// As for `eval_raw`.
    pub unsafe fn eval_strided<'a>(
        &self,
        count: usize,
        inputs: Strided<*const T>,
        params: impl Into<Params<'a, T>>,
        outputs: Strided<*mut T>,
    ) -> Result<()> {
        let params = params.into();
        self.counts.check(params.between(inputs.starts, outputs.starts))?;
        self.counts.check(params.between(inputs.strides, outputs.strides))?;
        if count == 0 {
            return Ok(());
        }
        let columns = Columns { count, inputs: inputs.starts, outputs: outputs.starts };
        let strides = [inputs.strides, outputs.strides];
        overlap::check_strided(columns, strides.map(<[isize]>::iter), params.memory())?;
        // SAFETY: counts and overlap were checked, and each column has `count` numbers.
        unsafe { self.run_strided(columns, strides, params) }
    }

    /// # Safety
    /// As for [`Batch::run_columns`], but each column has its stride.
    #[inline(always)]
    unsafe fn run_strided(
        &self,
        Columns { count, inputs, outputs }: Columns<T>,
        [from, to]: Strides,
        params: Params<T>,
    ) -> Result<()> {
        let targets = outputs.iter().zip(to).map(|(&start, it)| Array::column(start, &count, it));
        self.program.check_arrays_apart_from(targets)?;
        // SAFETY: the columns are the program's, at these strides, and it was lowered for `T`.
        unsafe {
            if count >= self.points_worth_a_walk {
                return self.walk_columns(Columns { count, inputs, outputs }, [from, to], params);
            }
            let (columns, masked) = (Columns { count, inputs, outputs }, fpenv::Masked::new());
            let failed = self.with_uniforms(
                params,
                #[inline(always)]
                move |uniforms| {
                    self.body.run_strided(columns, [from, to], uniforms, self.program.can_fail())
                },
            );
            drop(masked);
            self.program.report(failed)
        }
    }

    /// # Safety
    /// The columns and the parameters are the program's. The columns are dense, and not empty.
    #[inline(always)]
    unsafe fn run_columns(&self, columns: Columns<T>, params: Params<T>) -> Result<()> {
        let Columns { count, inputs, outputs } = columns;
        // Each rare path gets a record of its own, so that the common one stores none.
        let columns = move || Columns { count, inputs, outputs };
        // SAFETY: the columns are the program's, each of `count` numbers, and it was lowered for `T`.
        unsafe {
            if count >= self.points_worth_a_walk || strided::crowded_sides(columns()) != [false; 2]
            {
                return self.run_as_strided(columns(), params);
            }
            let (Engine::Native(code), false) = (&self.body, self.program.can_fail()) else {
                // A program that reads an array can fail, since that may be unbound.
                self.program.check_arrays_apart_from(Array::dense_columns(outputs, &count))?;
                return self.in_call(params, move |uniforms| {
                    self.body.run(columns(), uniforms, self.program.can_fail())
                });
            };
            let many = Path::StreamingStores.threshold(streaming::LEAST_BYTES / size_of::<T>(), 0);
            if count < many || self.run_streaming(code, columns(), params).is_none() {
                let _masked = fpenv::Masked::new();
                self.with_uniforms(
                    params,
                    #[inline(always)]
                    |uniforms| code.run(0..count, inputs, uniforms, outputs),
                );
            }
            Ok(())
        }
    }

    /// # Safety
    /// As for [`Batch::run_columns`].
    #[inline(never)]
    unsafe fn run_as_strided(&self, columns: Columns<T>, params: Params<T>) -> Result<()> {
        let counts = [columns.inputs.len(), columns.outputs.len()];
        with_scratch(counts[0].max(counts[1]), |room: &mut [MaybeUninit<isize>]| {
            room.fill(MaybeUninit::new(size_of::<T>() as isize));
            // SAFETY: each was just written, and is the stride of a dense column.
            unsafe {
                self.run_strided(columns, counts.map(|it| room[..it].assume_init_ref()), params)
            }
        })
    }

    /// Does the work on parameters alone for `work`. The caller masks traps.
    #[inline(always)]
    fn with_uniforms<R>(&self, params: Params<T>, work: impl FnOnce(*const T) -> R) -> R {
        let Some(setup) = &self.setup else {
            return params.rounded(
                #[inline(always)]
                |params| work(params.as_ptr()),
            );
        };
        with_scratch(
            setup.output_count(),
            #[inline(always)]
            |uniforms: &mut [MaybeUninit<T>]| {
                let uniforms = uniforms.as_mut_ptr().cast();
                // SAFETY: the set-up has no inputs, and callers have checked the parameters' count.
                unsafe { setup.set_up(params, uniforms) };
                work(uniforms)
            },
        )
    }

    /// Masks traps and does the work on parameters alone for `runs`, then reports any failed point.
    #[inline(never)]
    fn in_call(&self, params: Params<T>, runs: impl FnOnce(*const T) -> Failed<T>) -> Result<()> {
        self.program.report(fpenv::masked(|| self.with_uniforms(params, runs)))
    }
}
