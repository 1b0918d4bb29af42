//! The columns of one call.

use crate::base::error::{Error, Result, Status};

/// Where the columns of a call start. Each has `count` numbers.
#[derive(Clone, Copy)]
pub(super) struct Columns<'a, T> {
    pub count: usize,
    pub inputs: &'a [*const T],
    pub outputs: &'a [*mut T],
}

/// The bytes between the numbers of each input column, and of each output column.
pub(super) type Strides<'a> = [&'a [isize]; 2];

impl<'a, T> Columns<'a, T> {
    /// From the starts of the inputs, followed by those of the outputs.
    #[inline(always)]
    pub fn split(count: usize, starts: &'a [*mut T], input_count: usize) -> Self {
        let (inputs, outputs) = starts.split_at(input_count);
        // SAFETY: the two kinds of pointer have one layout.
        let inputs = unsafe { std::slice::from_raw_parts(inputs.as_ptr().cast(), input_count) };
        Self { count, inputs, outputs }
    }

    /// The reverse of [`Columns::split`].
    pub fn starts(&self) -> impl Iterator<Item = *mut T> {
        self.inputs.iter().map(|start| start.cast_mut()).chain(self.outputs.iter().copied())
    }
}

/// How many points there are, and the starts of the input and the output columns.
type Starts<N> = (usize, Vec<*const N>, Vec<*mut N>);

pub(crate) fn columns<N>(inputs: &[&[N]], outputs: &mut [&mut [N]]) -> Result<Starts<N>> {
    let count = outputs.first().map_or(0, |column| column.len());
    let mut lengths =
        inputs.iter().map(|column| column.len()).chain(outputs.iter().map(|column| column.len()));
    if let Some(other) = lengths.find(|&length| length != count) {
        let message = format!("wrong arity for a column: expected {count} points, got {other}");
        return Err(Error::new(Status::WrongArity, message));
    }
    let inputs = inputs.iter().map(|column| column.as_ptr()).collect();
    Ok((count, inputs, outputs.iter_mut().map(|column| column.as_mut_ptr()).collect()))
}
