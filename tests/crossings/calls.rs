//! Each way to call a program, on the same points: a block with three axes.

use std::fmt;

use fastrand::Rng;

use super::oracle::{Estimate, Expected, OUT_OF_TURNS};
use crate::{Array, Arrays, ArraysMut, Batch, Jit, Prepared, Program, Real, Result};
use crate::{Space, Strided, Summary};

const SPECIAL: &[f64] =
    &[0.0, -0.0, 1.0, -1.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e30, -800.0, 1e-40, 3e9];
const INPUT_COUNT: usize = 7;
/// What an output holds before the call.
const UNWRITTEN: f64 = -12345.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Call {
    Interpreter,
    Jit,
    Direct,
    Prepared,
    Columns,
    Strided,
    Checked,
    Broadcast,
    Sweep,
    Reduce,
    Stream,
}

impl Call {
    /// Plain columns have the most paths of their own.
    pub const ALL: &[Self] = {
        use Call::*;
        &[
            Interpreter,
            Jit,
            Direct,
            Prepared,
            Columns,
            Columns,
            Strided,
            Checked,
            Broadcast,
            Sweep,
            Reduce,
            Stream,
        ]
    };

    pub fn most_outputs(self) -> usize {
        if self == Self::Direct { 1 } else { usize::MAX }
    }
}

pub struct Points<T> {
    shape: [usize; 3],
    /// The shape of each input, which is 1 along the axes that it does not lie on, and its numbers.
    inputs: Vec<([usize; 3], Vec<T>)>,
    pub params: Vec<T>,
}

impl<T: Real> Points<T> {
    pub fn draw(rng: &mut Rng, call: Call, has_specials: bool) -> Self {
        let shape = match call <= Call::Prepared {
            true => [1, 2, 6],
            false => {
                *rng.choice(&[[1, 1, 5], [1, 1, 203], [1, 2, 97], [2, 3, 19], [3, 5, 3]]).unwrap()
            }
        };
        // With none, the fast loops keep their points.
        let special_share =
            if has_specials { *rng.choice(&[0.0, 0.01, 0.2]).unwrap() } else { 0.0 };
        let number = |rng: &mut Rng| {
            T::narrow(match rng.f64() < special_share {
                true => *rng.choice(SPECIAL).unwrap(),
                false => 4.0 * rng.f64() - 1.5,
            })
        };
        // A space has each coordinate on one axis.
        let last = if call == Call::Sweep { 4 } else { rng.u8(..8) };
        let inputs = [1, 1, 2, 2, 4, 4, last].into_iter().enumerate().map(|(input, axes)| {
            let own = [0, 1, 2].map(|axis| if axes >> axis & 1 == 1 { shape[axis] } else { 1 });
            let is_place = [0, 2, 4].contains(&input);
            let value = |at| if is_place { T::narrow(at as f64) } else { number(rng) };
            (own, (0..own.iter().product::<usize>()).map(value).collect())
        });
        Self { shape, inputs: inputs.collect(), params: (0..3).map(|_| number(rng)).collect() }
    }

    fn count(&self) -> usize {
        self.shape.iter().product()
    }

    /// The inputs of each point, the last axis fastest.
    pub fn rows(&self) -> impl Iterator<Item = Vec<T>> {
        let [_, rows, length] = self.shape;
        (0..self.count()).map(move |at| {
            let place = [at / length / rows, at / length % rows, at % length];
            let index = |own: &[usize; 3]| {
                (0..3).fold(0, |at, axis| at * own[axis] + place[axis] % own[axis])
            };
            self.inputs.iter().map(|(own, numbers)| numbers[index(own)]).collect()
        })
    }

    fn with_arrays<R>(&self, work: impl FnOnce(&[Array<T>]) -> R) -> R {
        let strides: Vec<_> = self.inputs.iter().map(|input| dense::<T>(input.0)).collect();
        let array = |((shape, numbers), strides): (_, _)| {
            let (shape, numbers, strides): (&[usize; 3], &Vec<T>, &[isize; 3]) =
                (shape, numbers, strides);
            Array { start: numbers.as_ptr().cast_mut(), shape, strides }
        };
        let inputs = self.inputs.iter().map(|(shape, numbers)| (shape, numbers));
        work(&inputs.zip(&strides).map(array).collect::<Vec<_>>())
    }

    fn space(&self) -> Result<Space> {
        let axis = |input: &([usize; 3], Vec<T>)| {
            Space::values(&input.1.iter().map(|number| number.widen()).collect::<Vec<_>>())
        };
        let factor =
            |inputs: &[_]| Space::zip(&inputs.iter().map(axis).collect::<Result<Vec<_>>>()?);
        let factors = [0..2, 2..4, 4..7].map(|inputs| factor(&self.inputs[inputs]));
        Space::product(&factors.into_iter().collect::<Result<Vec<_>>>()?)
    }
}

impl<T: Real> fmt::Display for Points<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "shape {:?}, w {:?}, parameters {:?}",
            self.shape, self.inputs[6].0, self.params
        )
    }
}

fn dense<T>(shape: [usize; 3]) -> [isize; 3] {
    [shape[1] * shape[2], shape[2], 1].map(|step| (step * size_of::<T>()) as isize)
}

type PointCall<'a, T> = &'a dyn Fn(&[T], &mut [T]) -> Result<()>;

/// What a call gave.
pub struct Outcome {
    /// The outputs of the first points, or of all.
    rows: Vec<Vec<f64>>,
    summaries: Vec<Summary>,
    /// The points that a checked call refused or did not come to.
    left_out: Vec<usize>,
    /// The first point that failed, and its message.
    failure: Option<(usize, String)>,
    /// Whether that has ended a call on many points, so that no other point need be right.
    has_stopped: bool,
    /// How many points surely ran.
    pub points_reached: usize,
}

pub fn make<T: Real>(
    call: Call,
    program: &Program,
    points: &Points<T>,
    rng: &mut Rng,
) -> Result<Outcome> {
    let (count, width, params) = (points.count(), program.outputs().len(), &points.params[..]);
    let mut outputs = vec![T::narrow(UNWRITTEN); count * width];
    let each_point = |outputs: &mut [T], call: PointCall<T>| {
        let rows = points.rows().zip(outputs.chunks_mut(width)).enumerate();
        let statuses =
            rows.map(|(at, (inputs, row))| call(&inputs, row).map_err(|it| it.at_point(at)));
        statuses.collect::<Vec<_>>().into_iter().collect()
    };
    let (mut summaries, mut left_out, mut points_reached) = (Vec::new(), Vec::new(), count);
    let status: Result<()> = match call {
        Call::Interpreter => {
            program.scratch_len::<T>()?;
            each_point(&mut outputs, &|inputs, row| program.eval(inputs, params, row))
        }
        Call::Jit => {
            let jit = Jit::new(program)?;
            each_point(&mut outputs, &|inputs, row| jit.call(inputs, params, row))
        }
        Call::Direct => {
            type Direct<T> = unsafe extern "C" fn(T, T, T, T, T, T, T, *const T) -> T;
            let jit = Jit::<T>::new(program)?;
            // SAFETY: the program has seven inputs and one output.
            let kernel: Direct<T> = unsafe { std::mem::transmute(jit.direct_kernel(INPUT_COUNT)?) };
            each_point(&mut outputs, &|x, row| {
                // SAFETY: the code lives, and these are its parameters.
                row[0] =
                    unsafe { kernel(x[0], x[1], x[2], x[3], x[4], x[5], x[6], params.as_ptr()) };
                program.compiled.check(row[0])
            })
        }
        Call::Prepared => {
            let prepared = Prepared::new(program, params)?;
            each_point(&mut outputs, &|inputs, row| prepared.call(inputs, row))
        }
        Call::Columns => columns(&Batch::new(program)?, points, &mut outputs, rng),
        Call::Strided => strided(&Batch::new(program)?, points, &mut outputs, rng),
        Call::Checked => {
            program.scratch_len::<T>()?;
            // Its reference calls the host too, so the log says nothing.
            (left_out, points_reached) = (checked(program, points, &mut outputs), 0);
            Ok(())
        }
        Call::Broadcast | Call::Sweep => {
            let strides = dense::<T>(points.shape).map(|stride| stride * width as isize);
            let (start, shape, strides) = (outputs.as_mut_ptr(), &points.shape[..], &strides[..]);
            let field = |at| Array { start: start.wrapping_add(at), shape, strides };
            let (batch, fields) = (Batch::new(program)?, (0..width).map(field).collect::<Vec<_>>());
            // SAFETY: each array has all its numbers.
            unsafe {
                match call {
                    Call::Sweep => batch.sweep(&points.space()?, params, ArraysMut::new(&fields)?),
                    _ => points.with_arrays(|inputs| batch.eval_arrays(inputs, params, &fields)),
                }
            }
        }
        Call::Reduce => {
            outputs.clear();
            // SAFETY: each array has all its numbers.
            let inputs = points.with_arrays(|inputs| unsafe { Arrays::new(inputs) })?;
            Batch::new(program)?.reduce_arrays(&inputs, params).map(|found| summaries = found)
        }
        Call::Stream => {
            let (mut rows, most, mut done) = (points.rows(), rng.usize(1..200), 0);
            let source = |room: &mut [T], _| {
                let filled = room.chunks_mut(INPUT_COUNT).take(most).zip(&mut rows);
                filled.map(|(room, row)| room.copy_from_slice(&row)).count()
            };
            outputs.clear();
            let sink = |rows: &[T], count| {
                outputs.extend(rows);
                count
            };
            let status = Batch::new(program)?.stream(params, source, sink, &mut done);
            points_reached = done;
            status
        }
    };
    let failure = status.err().map(|error| (error.point().unwrap(), error.message().to_owned()));
    let rows = outputs.chunks(width).map(|row| row.iter().map(|number| number.widen()).collect());
    let stopped_there = failure.as_ref().is_some_and(|it| it.0 == points_reached);
    assert!(points_reached == count || stopped_there || call == Call::Checked);
    let has_stopped =
        call > Call::Prepared && failure.as_ref().is_some_and(|it| it.1.starts_with(OUT_OF_TURNS));
    let points_reached = if has_stopped { 0 } else { points_reached };
    Ok(Outcome { has_stopped, rows: rows.collect(), summaries, left_out, failure, points_reached })
}

/// Dense columns that are all aligned alike. The first output may overwrite an input.
fn columns<T: Real>(
    batch: &Batch<T>,
    points: &Points<T>,
    rows: &mut [T],
    rng: &mut Rng,
) -> Result<()> {
    let (count, width) = (points.count(), rows.len() / points.count());
    let pitch = count.next_multiple_of(16);
    let mut memory = vec![T::narrow(UNWRITTEN); 32 + pitch * (INPUT_COUNT + width)];
    // The seed decides the alignment, and so the paths, wherever the allocator puts the memory.
    let first = memory.as_ptr().align_offset(64) + rng.usize(..16);
    for (at, row) in points.rows().enumerate() {
        row.iter().enumerate().for_each(|(input, &x)| memory[first + input * pitch + at] = x);
    }
    let mut targets: Vec<usize> = (INPUT_COUNT..INPUT_COUNT + width).collect();
    if rng.u8(..4) == 0 {
        targets[0] = rng.usize(..INPUT_COUNT);
    }
    let start = memory.as_mut_ptr();
    let column = |index: usize| start.wrapping_add(first + index * pitch);
    let inputs: Vec<_> = (0..INPUT_COUNT).map(|index| column(index).cast_const()).collect();
    let outputs: Vec<_> = targets.iter().copied().map(column).collect();
    // SAFETY: each column has `count` numbers.
    let status = unsafe { batch.eval_raw(count, &inputs, &points.params, &outputs) };
    for (at, number) in rows.iter_mut().enumerate() {
        *number = memory[first + targets[at % width] * pitch + at / width];
    }
    status
}

/// The inputs as the fields of structs, and the outputs as rows, each forwards or backwards.
fn strided<T: Real>(
    batch: &Batch<T>,
    points: &Points<T>,
    rows: &mut [T],
    rng: &mut Rng,
) -> Result<()> {
    let (count, width, is_reversed) = (points.count(), rows.len() / points.count(), rng.bool());
    let mut structs: Vec<Vec<T>> = points.rows().collect();
    let (mut first, mut stride) = (0, (INPUT_COUNT * size_of::<T>()) as isize);
    if is_reversed {
        structs.reverse();
        (first, stride) = ((count - 1) * INPUT_COUNT, -stride);
    }
    let (structs, start) = (structs.concat(), rows.as_mut_ptr());
    let inputs: Vec<_> =
        (0..INPUT_COUNT).map(|at| structs.as_ptr().wrapping_add(first + at)).collect();
    let outputs: Vec<_> = (0..width).map(|at| start.wrapping_add(at)).collect();
    let inputs = Strided { starts: &inputs, strides: &[stride; INPUT_COUNT] };
    let outputs =
        Strided { starts: &outputs, strides: &vec![(width * size_of::<T>()) as isize; width] };
    // SAFETY: each column has `count` numbers.
    unsafe { batch.eval_strided(count, inputs, &points.params, outputs) }
}

/// Checked batches, each from the point after the last one's fault. The oracle knows no faults, so
/// they must be those of checked points. It gives the points that have no outputs.
fn checked<T: Real>(program: &Program, points: &Points<T>, rows: &mut [T]) -> Vec<usize> {
    let (all, width): (Vec<_>, _) = (points.rows().collect(), program.outputs().len());
    let (mut left_out, mut start, params) = (Vec::new(), 0, &points.params);
    while start < all.len() && left_out.len() < 4 {
        let rest = &all[start..];
        let column = |input: usize| rest.iter().map(|row| row[input]).collect::<Vec<_>>();
        let inputs: [_; INPUT_COUNT] = std::array::from_fn(column);
        let mut outputs = vec![vec![T::narrow(UNWRITTEN); rest.len()]; width];
        let mut targets: Vec<_> = outputs.iter_mut().map(Vec::as_mut_slice).collect();
        let status =
            program.eval_checked_batch(&inputs.each_ref().map(Vec::as_slice), params, &mut targets);
        let fault = status.err().map(|error| error.point().unwrap());
        let is_faulty = |row: &Vec<T>| {
            program.eval_checked(row, params, &mut vec![T::default(); width]).is_err()
        };
        assert_eq!(fault, rest.iter().position(is_faulty), "the first fault from point {start} on");
        for (at, number) in rows[start * width..].iter_mut().enumerate() {
            *number = outputs[at % width][at / width];
        }
        left_out.extend(fault.map(|at| start + at));
        start += fault.map_or(rest.len(), |at| at + 1);
    }
    left_out.into_iter().chain(start..all.len()).collect()
}

impl Outcome {
    pub fn check(&self, expected: &[Option<Expected>]) {
        let kept = expected
            .iter()
            .enumerate()
            .map(|(at, it)| it.as_ref().filter(|_| !self.left_out.contains(&at)));
        let expected: &[_] = &kept.collect::<Vec<_>>();
        if let Some((at, _)) = self.failure.as_ref().filter(|_| self.has_stopped) {
            let is_right =
                expected[*at].is_none_or(|it| it.failures.iter().any(|it| it == OUT_OF_TURNS));
            return assert!(is_right, "point {at} ran out of turns");
        }
        for (at, (row, expected)) in self.rows.iter().zip(expected).enumerate() {
            let Some(Expected { outputs, .. }) = expected else { continue };
            let is_right = outputs.iter().zip(row).all(|(estimate, &got)| estimate.admits(got));
            assert!(is_right, "point {at} gave {row:?}, not {outputs:?}");
        }
        let first = self.failure.as_ref().map_or(expected.len(), |failure| failure.0);
        for (at, point) in expected.iter().enumerate().take(first + 1) {
            let Some(Expected { failures, .. }) = point else { continue };
            let message = self.failure.as_ref().filter(|_| at == first).map(|failure| &failure.1);
            let is_right = message.map_or(failures.is_empty(), |message| {
                failures.iter().any(|failure| {
                    message.split(',').next() == Some(failure)
                        || failure == OUT_OF_TURNS && message.starts_with(OUT_OF_TURNS)
                })
            });
            assert!(is_right, "point {at} reported {message:?}, not one of {failures:?}");
        }
        let Some(points) = expected.iter().copied().collect::<Option<Vec<_>>>() else {
            return;
        };
        for (output, summary) in self.summaries.iter().enumerate() {
            check_summary(summary, &points.iter().map(|it| it.outputs[output]).collect::<Vec<_>>());
        }
    }
}

fn check_summary(summary: &Summary, column: &[Estimate]) {
    let sum: f64 = column.iter().map(|estimate| estimate.value).sum();
    let error: f64 = column.iter().map(|it| it.error + 1e-12 * it.value.abs()).sum();
    let is_near = !error.is_finite() || (summary.sum - sum).abs() <= error;
    let is_at = |index: usize, end: f64| column[index].admits(end) || column[index].value == end;
    let is_within = |&Estimate { value, error }: &Estimate| {
        summary.min.is_nan() || summary.min <= value + error && value - error <= summary.max
    };
    let has_ends = is_at(summary.min_index, summary.min) && is_at(summary.max_index, summary.max);
    assert!(is_near && has_ends && column.iter().all(is_within), "{summary:?} of {column:?}");
}
