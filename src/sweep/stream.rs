//! Rows from a source to a sink, in constant memory.

use crate::base::error::{Result, invalid};
use crate::math::Real;
use crate::run::{Arrays, ArraysMut, Batch, Counts, Params};

/// The numbers in a chunk of rows: they stay in the second-level cache, and hide a call into Python.
const CHUNK_NUMBERS: usize = 1 << 15;
const MIN_CHUNK_ROWS: usize = 16;

impl<T: Real> Batch<T> {
    /// Evaluates rows until either side stops, and adds those that the sink took to `done`.
    ///
    /// `source(room, capacity)` writes up to `capacity` rows of inputs, and returns how many: 0 at
    /// the end. `sink(rows, count)` returns how many rows of outputs it took: fewer than `count`
    /// to stop. If a row fails, the sink gets those before it.
    pub fn stream<'a>(
        &self,
        params: impl Into<Params<'a, T>>,
        mut source: impl FnMut(&mut [T], usize) -> usize,
        mut sink: impl FnMut(&[T], usize) -> usize,
        done: &mut usize,
    ) -> Result<()> {
        let params = params.into();
        let Counts { inputs: width, outputs: height, .. } = self.counts();
        self.check_inputs(width, params)?;
        let capacity = (CHUNK_NUMBERS / (width + height)).max(MIN_CHUNK_ROWS);
        let [mut inputs, mut outputs] = [width, height].map(|it| vec![T::default(); it * capacity]);
        loop {
            let count = source(&mut inputs, capacity);
            if count > capacity {
                return Err(invalid(format_args!("the source gave {count} of {capacity} rows")));
            }
            if count == 0 {
                return Ok(());
            }
            let result = self.eval_until_failure(count, &inputs, params, &mut outputs);
            let good = result.as_ref().map_or_else(|error| error.point().unwrap_or(0), |()| count);
            let taken = if good == 0 { 0 } else { sink(&outputs[..good * height], good).min(good) };
            *done += taken;
            if taken < good {
                return Ok(());
            }
            result.map_err(|error| error.map_point(|_| *done))?;
        }
    }

    /// The error is that of the first row that fails, and the rows before it are written.
    fn eval_until_failure(
        &self,
        mut count: usize,
        inputs: &[T],
        params: Params<T>,
        outputs: &mut [T],
    ) -> Result<()> {
        let (Counts { inputs: width, outputs: height, .. }, mut ending) = (self.counts(), Ok(()));
        while count > 0 {
            let targets = ArraysMut::of_rows(outputs, count, height);
            let error =
                match self.eval_views(&Arrays::of_rows(inputs, count, width), params, targets) {
                    Err(error) if error.ends_call() => error,
                    result => return result.and(ending),
                };
            // Other threads may have stopped before their rows.
            let has_gaps = self.threads_for(count) > 1;
            (count, ending) = (error.point().unwrap_or(0), Err(error));
            if !has_gaps {
                break;
            }
        }
        let check = |row| self.program.check(outputs[row * height]).map_err(|it| it.at_point(row));
        (0..count).try_for_each(check).and(ending)
    }
}
