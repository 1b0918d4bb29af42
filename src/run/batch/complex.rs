//! Columns of complex numbers, as strided columns of their real and imaginary parts.

use super::{Batch, Columns, columns, overlap};
use crate::base::error::{Error, Result, Status};
use crate::graph::Graph;
use crate::math::Real;
use crate::run::{Compiled, Counts};

/// Whether the names come in pairs such as `z_re, z_im`. A bare expression's parts have none.
fn are_parts<'a>(mut names: impl Iterator<Item = &'a str>) -> bool {
    while let Some(re) = names.next() {
        let Some(im) = names.next() else { return false };
        let stem = re.strip_suffix("_re").filter(|&stem| im.strip_suffix("_im") == Some(stem));
        if stem.is_none() && !(re.is_empty() && im.is_empty()) {
            return false;
        }
    }
    true
}

impl Compiled {
    /// Whether its numbers are the parts of complex ones. The names tell, so this holds through
    /// the transforms that keep each pair together.
    pub(crate) fn is_complex(&self) -> bool {
        let Graph { inputs, params, outputs, .. } = self.graph();
        [inputs, params].iter().all(|names| are_parts(names.iter().map(String::as_str)))
            && are_parts(outputs.iter().map(|output| &*output.name))
    }

    /// The counts of a complex program, in complex numbers.
    pub(crate) fn complex_counts(&self) -> Result<Counts> {
        if !self.is_complex() {
            let message = "type mismatch: expected complex program, found real program";
            return Err(Error::new(Status::TypeMismatch, message));
        }
        let Counts { inputs, params, outputs } = self.counts();
        Ok(Counts { inputs: inputs / 2, params: params / 2, outputs: outputs / 2 })
    }
}

impl<T: Real> Batch<T> {
    pub(crate) fn complex_counts(&self) -> Result<Counts> {
        self.program.complex_counts()
    }

    /// [`Batch::eval`] for a program from [`Program::compile_complex`](crate::Program::compile_complex).
    /// Each number is its real and its imaginary part.
    pub fn eval_complex(
        &self,
        inputs: &[&[[T; 2]]],
        params: &[[T; 2]],
        outputs: &mut [&mut [[T; 2]]],
    ) -> Result<()> {
        let (count, inputs, outputs) = columns(inputs, outputs)?;
        self.complex_counts()?.check(Counts::of(&inputs, params, &outputs))?;
        // SAFETY: each column has `count` numbers, and the counts were checked.
        unsafe { self.eval_complex_raw(count, &inputs, params, &outputs) }
    }

    /// # Safety
    /// As for [`Batch::eval_raw`], and the counts are [`Batch::complex_counts`].
    pub(crate) unsafe fn eval_complex_raw(
        &self,
        count: usize,
        inputs: &[*const [T; 2]],
        params: &[[T; 2]],
        outputs: &[*mut [T; 2]],
    ) -> Result<()> {
        if count == 0 {
            return Ok(());
        }
        overlap::check(count, inputs, params, outputs)?;
        let parts = |column: *mut [T; 2]| [0, 1].map(|part| column.cast::<T>().wrapping_add(part));
        let starts: Vec<_> = Columns { count, inputs, outputs }.starts().flat_map(parts).collect();
        let columns = Columns::split(count, &starts, self.counts.inputs);
        let strides = vec![size_of::<[T; 2]>() as isize; starts.len()];
        let strides = strides.split_at(self.counts.inputs).into();
        // SAFETY: each column has `count` numbers of each part, and the counts were checked.
        unsafe { self.run_strided(columns, strides, params.as_flattened().into()) }
    }
}
