//! Sweeps over spaces, reductions and streams.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use super::arrays::hx_array;
use super::boundary::{array, guard, needed, slice};
use super::error::{hx_error, hx_status};
use super::prepared::{hx_prepared, hx_prepared_f32, ready};
use super::program::{hx_program, transform};
use super::space::hx_space;
use crate::base::error::{Result, check_count};
use crate::{Array, Arrays, ArraysMut, Batch, Params, Prepared, Real, Summary};

/// What the values of one output come to. A NaN among them is the sum, minimum and maximum.
#[repr(C)]
pub struct hx_summary {
    /// Added as if in twice the precision of a double, then rounded.
    sum: f64,
    /// Infinity if there are no points.
    min: f64,
    /// Minus infinity if there are no points.
    max: f64,
    /// The first point with the minimum, from 0; SIZE_MAX if there are none.
    min_index: usize,
    /// The same for the maximum.
    max_index: usize,
    /// How many values are not 0.
    count: usize,
}

/// Writes up to `capacity` rows of inputs, one after another, and returns how many: 0 at the end.
// In float: hx_source_f32
pub type hx_source =
    Option<unsafe extern "C" fn(rows: *mut f64, capacity: usize, data: *mut c_void) -> usize>;

/// Takes rows of outputs, and returns how many: fewer than `count` to stop.
// In float: hx_sink_f32
pub type hx_sink =
    Option<unsafe extern "C" fn(rows: *const f64, count: usize, data: *mut c_void) -> usize>;

/// # Safety
/// There are as many arrays as the count says. A wrong count is reported before one is read.
unsafe fn views<'a, T>(
    (arrays, count): (*const hx_array, usize),
    what: &'static str,
    expected: usize,
) -> Result<Vec<Array<'a, T>>> {
    check_count(what, expected, count)?;
    // SAFETY: `arrays` has `count` items, and each has as many lengths and strides as its rank.
    unsafe { slice(arrays, count, what)?.iter().map(|array| array.view()).collect() }
}

/// # Safety
/// There is room for as many summaries as the count says.
unsafe fn summarise<T: Real>(
    prepared: Option<&Prepared<T>>,
    (summaries, count): (*mut hx_summary, usize),
    reduce: impl FnOnce(&Batch<T>, Params<T>) -> Result<Vec<Summary>>,
) -> Result<()> {
    let (batch, params) = ready(prepared)?;
    check_count("outputs", batch.counts().outputs, count)?;
    let start = array(summaries, count, "summaries")?;
    for (at, summary) in reduce(batch, params)?.into_iter().enumerate() {
        let Summary { sum, min, max, min_index, max_index, count } = summary;
        // SAFETY: `reduce` gives a summary for each output, and there is room for that many.
        unsafe { start.add(at).write(hx_summary { sum, min, max, min_index, max_index, count }) };
    }
    Ok(())
}

/// Evaluates every point of a space. The outputs are columns of its size, or arrays with an axis for
/// each of its factors. Work that depends on only some factors is not repeated for the others.
// In float: hx_prepared_f32_sweep
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_prepared_sweep(
    prepared: Option<&hx_prepared>,
    space: Option<&hx_space>,
    outputs: *const hx_array,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes whole arrays of the count that it gives, and `apart_from` refuses overlap.
    guard(error, || unsafe {
        let (batch, params) = ready(prepared.map(|it| &it.0))?;
        let outputs = views((outputs, output_count), "outputs", batch.counts().outputs)?;
        let outputs = ArraysMut::apart_from(params, &batch.program.graph().arrays, &outputs)?;
        batch.sweep(&needed(space, "space")?.0, params, outputs)
    })
}

/// Summarises each output over a space, without storing it. The result has the same bits on any
/// instruction set and number of threads.
// In float: hx_prepared_f32_reduce
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_prepared_reduce(
    prepared: Option<&hx_prepared>,
    space: Option<&hx_space>,
    summaries: *mut hx_summary,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes an array of the count that it gives.
    guard(error, || unsafe {
        let (prepared, space) = (prepared.map(|it| &it.0), &needed(space, "space")?.0);
        summarise(prepared, (summaries, output_count), |batch, params| batch.reduce(space, params))
    })
}

/// `hx_prepared_reduce` over arrays, which are broadcast against each other. Indices count with the
/// last axis fastest.
// In float: hx_prepared_f32_reduce_arrays
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_prepared_reduce_arrays(
    prepared: Option<&hx_prepared>,
    inputs: *const hx_array,
    input_count: usize,
    summaries: *mut hx_summary,
    output_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes whole arrays of the counts that it gives.
    guard(error, || unsafe {
        summarise(prepared.map(|it| &it.0), (summaries, output_count), |batch, params| {
            let inputs = views((inputs, input_count), "inputs", batch.counts().inputs)?;
            batch.reduce_arrays(&Arrays::new(&inputs)?, params)
        })
    })
}

/// Evaluates rows in constant memory until either callback stops. Both run on this thread, and get
/// `data`. If a row fails, the sink gets those before it. `rows_done`, unless it is NULL, gets the
/// number that the sink took, also on failure.
// In float: hx_prepared_f32_stream
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_prepared_stream(
    prepared: Option<&hx_prepared>,
    source: hx_source,
    sink: hx_sink,
    data: *mut c_void,
    rows_done: *mut usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    let mut done = 0;
    // SAFETY: each callback gets its own `data`, and a slice with as many rows as it is told.
    let status = guard(error, || unsafe {
        let (source, sink) = (needed(source, "source")?, needed(sink, "sink")?);
        let (batch, params) = ready(prepared.map(|it| &it.0))?;
        let source = |room: &mut [f64], capacity| source(room.as_mut_ptr(), capacity, data);
        batch.stream(params, source, |rows, count| sink(rows.as_ptr(), count, data), &mut done)
    });
    if !rows_done.is_null() {
        // SAFETY: it is writable. The callbacks may reach it too, but they have returned.
        unsafe { rows_done.write(done) };
    }
    status
}

/// Part `index`, from 0, of `count` programs that each give a run of the outputs for about equal
/// work, for the host's own threads. `first_output`, unless it is NULL, gets where its run starts.
/// `hx_space_part` splits the points instead.
#[unsafe(no_mangle)]
pub extern "C" fn hx_program_part(
    program: Option<&hx_program>,
    index: usize,
    count: usize,
    first_output: Option<&mut MaybeUninit<usize>>,
    part: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    transform(program, part, error, |program| {
        let (part, first) = program.part(index, count)?;
        first_output.map(|place| place.write(first));
        Ok(part)
    })
}

float_twins!("sweep");
