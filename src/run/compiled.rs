//! What every engine of one program is made from.

use std::any::Any;
use std::mem::MaybeUninit;
use std::sync::Arc;

use once_cell::race::OnceBox;

use super::batch::device::OnDevice;
use super::batch::{Array, Failed, overlap};
use super::interpreter::Interpreter;
use crate::base::error::{Error, Result, Span, Status, check_count};
use crate::base::fpenv;
use crate::front::FORMULAS;
use crate::front::options::Options;
use crate::graph::Graph;
use crate::lower::{Failure, Folded, Lowered};
use crate::math::{Kernel, Precision, Real};
use crate::passes::write_out;

/// A program's graph, folded, with an interpreter for it. It is immutable, and cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct Compiled(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    graph: Graph,
    options: Options,
    folded: Folded,
    counts: Counts,
    double: Interpreter<f64>,
    /// Made at first use. It takes no lock, which a `fork` could leave held.
    float: OnceBox<Interpreter<f32>>,
    /// What float computes in its place, if some of its loops have to be written out for that.
    written_out: OnceBox<Option<Compiled>>,
    on_device: (OnceBox<OnDevice<f64>>, OnceBox<OnDevice<f32>>),
}

/// How many numbers a program takes and gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub inputs: usize,
    pub params: usize,
    pub outputs: usize,
}

impl Counts {
    #[inline(always)]
    pub fn of<I, P, O>(inputs: &[I], params: &[P], outputs: &[O]) -> Self {
        Self { inputs: inputs.len(), params: params.len(), outputs: outputs.len() }
    }

    #[inline(always)]
    pub fn check(self, given: Self) -> Result<()> {
        // One by one, so that the counts stay in registers.
        check_count("inputs", self.inputs, given.inputs)?;
        check_count("parameters", self.params, given.params)?;
        check_count("outputs", self.outputs, given.outputs)
    }
}

impl Compiled {
    pub fn new(graph: Graph, options: &Options) -> Result<Self> {
        #[cfg(unix)]
        super::fork::keep_handler();
        fpenv::in_default_mode(|| {
            let (folded, wide) = (Folded::new(&graph)?, Precision::Double);
            let lowered = Lowered::new(&folded, &graph.sources, wide, wide, options.fast_math)?;
            let double = Interpreter::new(&lowered.for_interpreter());
            let counts = Counts::of(&graph.inputs, &graph.params, &graph.outputs);
            let (options, (float, written_out, on_device)) = (options.clone(), Default::default());
            let parts =
                Parts { graph, options, folded, counts, double, float, written_out, on_device };
            Ok(Self(Arc::new(parts)))
        })
    }

    /// The program that the engines for `T` are made from.
    pub fn in_precision<T: Real>(&self) -> Result<&Self> {
        if T::PRECISION == Precision::Double {
            return Ok(self);
        }
        let Parts { graph, options, written_out, .. } = &*self.0;
        let write_out = || {
            let graph = write_out::for_float(graph, &FORMULAS, options.max_operations);
            let program = graph.map(|graph| Self::new(graph, options)).transpose()?;
            program.as_ref().inspect(|it| _ = it.0.written_out.set(Box::new(None)));
            Ok(Box::new(program))
        };
        let other = written_out.get_or_try_init(|| fpenv::in_default_mode(write_out));
        other.map(|other| other.as_ref().unwrap_or(self))
    }

    /// # Safety
    /// The pointers are to as many numbers as `given` says. They may overlap.
    #[inline(always)]
    pub unsafe fn eval_raw<T: Real>(
        &self,
        given: Counts,
        inputs: *const T,
        params: *const T,
        outputs: *mut T,
        scratch: Option<&mut [MaybeUninit<T>]>,
    ) -> Result<()> {
        self.counts().check(given)?;
        let interpreter = self.interpreter::<T>()?;
        let needed = interpreter.slot_count();
        if let Some(got) = scratch.as_ref().map(|room| room.len()).filter(|&got| got < needed) {
            let message =
                format!("wrong arity for the scratch: expected at least {needed}, got {got}");
            return Err(Error::new(Status::WrongArity, message));
        }
        // SAFETY: the counts are the program's.
        unsafe {
            let _masked = fpenv::Masked::new();
            match scratch {
                Some(scratch) => interpreter.run_in(scratch, inputs, params, outputs),
                None => interpreter.run(inputs, params, outputs),
            }
        }
        // SAFETY: every program has an output.
        self.check(unsafe { *outputs })
    }

    /// Refuses outputs of many points that meet one of the host's arrays. None of them is empty.
    #[inline(always)]
    pub fn check_arrays_apart_from<'a, T: Real>(
        &self,
        outputs: impl Iterator<Item = Array<'a, T>> + Clone,
    ) -> Result<()> {
        match &self.0.graph.arrays[..] {
            [] => Ok(()),
            arrays => overlap::check_host_arrays(arrays, outputs),
        }
    }

    /// Whether a point can fail.
    #[inline(always)]
    pub fn can_fail(&self) -> bool {
        !self.0.folded.failures.is_empty()
    }

    /// The failure that a point's first output reports, if any.
    #[inline(always)]
    pub fn check<T: Real>(&self, first_output: T) -> Result<()> {
        if !self.can_fail() {
            return Ok(());
        }
        std::hint::cold_path();
        Failure::reported_by(first_output).map_or(Ok(()), |index| self.failure::<T>(index))
    }

    /// The error for the point of a call that failed, if one did.
    #[inline(always)]
    pub fn report<T: Real>(&self, failed: Failed<T>) -> Result<()> {
        failed.map_or(Ok(()), |(point, output)| self.check(output).map_err(|it| it.at_point(point)))
    }

    #[cold]
    fn failure<T: Real>(&self, index: usize) -> Result<()> {
        // Written out, it may have no way left to fail, and then the payload is an input's.
        let Parts { folded, graph, .. } = &*self.in_precision::<T>()?.0;
        folded.failures.get(index).map_or(Ok(()), |failure| Err(failure.error(&graph.sources)))
    }

    #[inline(always)]
    pub fn interpreter<T: Real>(&self) -> Result<&Interpreter<T>> {
        let interpreter: &dyn Any = match T::PRECISION {
            Precision::Double => &self.0.double,
            Precision::Float => self.0.float.get_or_try_init(|| {
                self.lower_for::<f32, _>(Precision::Float, |lowered| {
                    Ok(Box::new(Interpreter::new(&lowered.for_interpreter())))
                })
            })?,
        };
        Ok(interpreter.downcast_ref().expect("each precision has one type"))
    }

    pub fn on_device<T: Real>(&self) -> Result<&OnDevice<T>> {
        let (double, float) = &self.0.on_device;
        let cell: &dyn Any = if T::PRECISION == Precision::Double { double } else { float };
        let cell: &OnceBox<OnDevice<T>> = cell.downcast_ref().expect("each precision has one type");
        cell.get_or_try_init(|| OnDevice::new(self).map(Box::new))
    }

    /// Where the text first calls a kernel that has a scalar path.
    pub fn place_of(&self, kernel: Kernel) -> Span {
        let places = &self.0.folded.scalar_calls;
        places.iter().find(|it| it.0 == kernel).map_or(Span::NOWHERE, |it| it.1)
    }

    #[inline(always)]
    pub fn counts(&self) -> Counts {
        self.0.counts
    }

    pub fn graph(&self) -> &Graph {
        &self.0.graph
    }

    pub fn options(&self) -> &Options {
        &self.0.options
    }

    /// Refuses a constant that float cannot hold, also where only parameters meet it.
    pub fn check_constants_in_float(&self) -> Result<()> {
        let Parts { graph, folded, .. } = &*self.0;
        folded.in_float(&folded.dag, &graph.sources).map(drop)
    }

    /// Lowers the program for `T`, and makes an engine of that.
    pub fn lower<T: Real, R>(&self, make: impl FnOnce(&Lowered) -> Result<R>) -> Result<R> {
        self.lower_for::<T, R>(Precision::Double, make)
    }

    /// The same for an engine whose parameters come in no wider a precision than `params`.
    pub fn lower_for<T: Real, R>(
        &self,
        params: Precision,
        make: impl FnOnce(&Lowered) -> Result<R>,
    ) -> Result<R> {
        let Parts { graph, options, folded, .. } = &*self.in_precision::<T>()?.0;
        fpenv::in_default_mode(|| {
            make(&Lowered::new(folded, &graph.sources, T::PRECISION, params, options.fast_math)?)
        })
    }
}
