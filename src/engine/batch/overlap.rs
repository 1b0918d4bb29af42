//! Finds an output column that lies partly over another column.

use crate::error::{Error, Result, Status};

/// Up to this many pairs, comparing them all is quicker than sorting.
const MAX_PAIRS: usize = 1024;

/// An output may be the very same column as an input, but share no other memory.
#[inline(always)]
pub(super) fn check<T>(count: usize, inputs: &[*const T], outputs: &[*mut T]) -> Result<()> {
    let bytes = count.saturating_mul(size_of::<T>());
    let clash = if let [output] = outputs {
        let gap = |input: &*const T| input.addr().abs_diff(output.addr()).wrapping_sub(1);
        inputs.iter().any(|input| gap(input) < bytes - 1)
    } else if outputs.len() * (inputs.len() + outputs.len()) <= MAX_PAIRS {
        outputs.iter().enumerate().any(|(at, output)| {
            let distance = |other: usize| other.abs_diff(output.addr());
            inputs.iter().any(|input| (1..bytes).contains(&distance(input.addr())))
                || outputs[..at].iter().any(|other| distance(other.addr()) < bytes)
        })
    } else {
        clash_among_many(bytes, inputs, outputs)
    };
    if clash { Err(overlap_error()) } else { Ok(()) }
}

#[inline(never)]
fn clash_among_many<T>(bytes: usize, inputs: &[*const T], outputs: &[*mut T]) -> bool {
    let mut outputs: Vec<usize> = outputs.iter().map(|output| output.addr()).collect();
    outputs.sort_unstable();
    outputs.windows(2).any(|pair| pair[1] - pair[0] < bytes)
        || inputs.iter().any(|input| {
            let after = outputs.partition_point(|&output| output < input.addr());
            let mut neighbours = outputs[after.saturating_sub(1)..].iter().take(2);
            neighbours.any(|output| (1..bytes).contains(&output.abs_diff(input.addr())))
        })
}

#[cold]
fn overlap_error() -> Error {
    Error::new(Status::InvalidArgument, "an output column overlaps another column")
        .with_hint("an output may be one of the inputs, but must not lie partly over one")
}
