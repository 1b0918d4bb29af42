//! The code that computes a batch's points, in one of four ways.

use super::columns::{Columns, Strides};
use super::failed::Failed;
use super::phases::Phases;
use super::pointwise::Pointwise;
use super::strided;
use super::tiles::Tiles;
use crate::base::target::Target;
use crate::codegen::NativeBatch;
use crate::lower::{BatchTapes, Failure};
use crate::math::Real;

#[derive(Debug)]
pub(super) enum Engine {
    Native(NativeBatch),
    Portable(Tiles),
    Phased(Phases),
    Pointwise(Pointwise),
}

impl Engine {
    /// `None` if the host refuses executable memory.
    pub fn new(tapes: BatchTapes, target: Option<Target>) -> Option<Self> {
        let of_tape = |tape| match target {
            Some(target) => NativeBatch::new(&tape, target, false).map(Self::Native),
            None => Some(Self::Portable(Tiles::new(&tape))),
        };
        match tapes {
            BatchTapes::Whole(tape) => of_tape(tape),
            BatchTapes::Phased { phases, column_count } => {
                let has_loops = phases.iter().any(|(_, tape)| tape.has_loops());
                let phases = phases.into_iter().map(|(phase, tape)| Some((phase, of_tape(tape)?)));
                let phases = phases.collect::<Option<_>>()?;
                Some(Self::Phased(Phases { phases, column_count, has_loops }))
            }
            BatchTapes::Pointwise(tape) => Some(Self::Pointwise(Pointwise::new(&tape))),
        }
    }

    pub fn disassemble(&self) -> Option<String> {
        match self {
            Self::Native(code) => Some(code.disassemble()),
            Self::Portable(_) | Self::Pointwise(_) => None,
            Self::Phased(it) => it.phases.iter().map(|(_, code)| code.disassemble()).collect(),
        }
    }

    /// With `can_fail`, it looks for a failure in the first output. After one that ends the call,
    /// the points that are left get NaN.
    ///
    /// # Safety
    /// It was lowered for `T`. The columns are its own, dense, and not empty.
    #[inline(always)]
    pub unsafe fn run<T: Real>(
        &self,
        columns: Columns<T>,
        uniforms: *const T,
        can_fail: bool,
    ) -> Failed<T> {
        let Columns { count, inputs, outputs } = columns;
        // SAFETY: each engine asks only what this function does: its columns, of `count` numbers.
        let done = unsafe {
            match self {
                Self::Native(code) => code.run(0..count, inputs, uniforms, outputs),
                Self::Portable(tiles) => tiles.run(columns, uniforms),
                Self::Phased(phases) => phases.run(columns, uniforms),
                Self::Pointwise(points) => points.run(columns, uniforms),
            }
        };
        for &column in outputs.iter().filter(|_| done < count) {
            // SAFETY: the column has `count` numbers.
            (done..count).for_each(|at| unsafe { column.add(at).write(T::narrow(f64::NAN)) });
        }
        // SAFETY: the column has just been filled.
        let first = can_fail.then(|| unsafe { std::slice::from_raw_parts(outputs[0], count) })?;
        Failure::first_among(first).map(|at| (at, first[at]))
    }

    /// # Safety
    /// As for [`Engine::run`], but each column has its stride.
    #[inline(always)]
    pub unsafe fn run_strided<T: Real>(
        &self,
        columns: Columns<T>,
        strides: Strides,
        uniforms: *const T,
        can_fail: bool,
    ) -> Failed<T> {
        // SAFETY: the columns are its own, at these strides, and `in_tiles` gives dense ones.
        unsafe {
            strided::in_tiles(
                columns,
                strides,
                #[inline(always)]
                move |tile| self.run(tile, uniforms, can_fail),
            )
        }
    }
}
