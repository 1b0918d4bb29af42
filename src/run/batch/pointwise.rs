//! Batches whose loops call the host. Vector code cannot, so the interpreter takes each point.

use std::any::Any;

use super::Columns;
use crate::lower::{Failure, LoweredTape};
use crate::math::{Precision, Real};
use crate::run::interpreter::Interpreter;

/// An [`Interpreter`] in the tape's precision.
#[derive(Debug)]
pub(super) enum Pointwise {
    Float(Box<Interpreter<f32>>),
    Double(Box<Interpreter<f64>>),
}

impl Pointwise {
    pub fn new(tape: &LoweredTape) -> Self {
        match tape.precision {
            Precision::Float => Self::Float(Box::new(Interpreter::new(tape))),
            Precision::Double => Self::Double(Box::new(Interpreter::new(tape))),
        }
    }

    /// Returns how many points it has done.
    ///
    /// # Safety
    /// As for [`Engine::run`](super::Engine::run).
    #[inline(never)]
    pub unsafe fn run<T: Real>(&self, columns: Columns<T>, uniforms: *const T) -> usize {
        let interpreter: &dyn Any = match self {
            Self::Float(it) => &**it,
            Self::Double(it) => &**it,
        };
        let interpreter: &Interpreter<T> =
            interpreter.downcast_ref().expect("it was lowered for `T`");
        let Columns { count, inputs, outputs } = columns;
        let (mut given, mut results) = (Vec::new(), vec![T::default(); outputs.len()]);
        for at in 0..count {
            // SAFETY: each column has this point, and the two rows have the program's counts.
            unsafe {
                given.splice(.., inputs.iter().map(|column| column.add(at).read()));
                interpreter.run(given.as_ptr(), uniforms, results.as_mut_ptr());
                outputs.iter().zip(&results).for_each(|(column, &it)| column.add(at).write(it));
            }
            if Failure::ends_call(results[0]) {
                return at + 1;
            }
        }
        count
    }
}
