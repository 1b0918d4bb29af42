use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use hotexpr::{Array, ArraysMut, Batch, HostFunction, Order, Program, Space, Status};

use super::{add_counter, batch, indices, sweep, threaded};
use crate::common::generator::{EFFECTS, Formula, value};
use crate::common::{Number, bits, capped, instruction_sets, transposed};

/// Each is large enough to be split at once. Some have short rows, and some several blocks.
const SHAPES: &[&[usize]] =
    &[&[33, 1001], &[35, 31, 37], &[70, 160, 3], &[6, 7, 8, 9, 11], &[2, 17_000], &[1, 33_001]];

fn agrees_with_the_batch<T: Number>(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let formula = Formula::with(rng, if seed.is_multiple_of(4) { &[EFFECTS] } else { &[] });
    let context = format!("seed {seed}, {}\n{}", formula.signature(), formula.source());
    let mut options = threaded(1);
    (options.max_isa, options.fast_math) = (rng.choice(instruction_sets()).unwrap(), seed % 5 == 1);
    for (name, pure) in [("tick", false), ("twice", true)] {
        let mut function = HostFunction::new(name, 1..=2, |arguments, results| {
            results[0] = 2.0 * arguments[0];
            true
        });
        function.pure = pure;
        options.functions.add(function).unwrap();
    }
    let plain: Batch<T> = batch(&formula.source(), &formula.signature(), &options);
    options.threads = rng.usize(1..4);
    let program = Program::compile_with(&formula.source(), Some(&formula.signature()), &options);
    let (program, shape) = (program.unwrap(), *rng.choice(SHAPES).unwrap());
    let count: usize = shape.iter().product();

    // Each input varies along some of the axes.
    let strides_of = |shape: &[usize]| -> Vec<isize> {
        let step = |axis: usize| shape[axis + 1..].iter().product::<usize>() * size_of::<T>();
        (0..shape.len()).map(|axis| step(axis) as isize).collect()
    };
    let mut inputs = Vec::new();
    for _ in 0..formula.input_count {
        let own: Vec<_> = shape.iter().map(|&it| if rng.u8(..5) < 2 { it } else { 1 }).collect();
        let numbers: Vec<T> = (0..own.iter().product()).map(|_| value(rng, 0.02)).collect();
        inputs.push((numbers, strides_of(&own), own));
    }
    let spread = |(numbers, _, own): &(Vec<T>, Vec<isize>, Vec<usize>)| -> Vec<T> {
        let number = |mut point: usize| {
            let (mut index, mut weight) = (0, 1);
            for (full, own) in shape.iter().zip(own).rev() {
                index += point % full % own * weight;
                (point, weight) = (point / full, weight * own);
            }
            numbers[index]
        };
        (0..count).map(number).collect()
    };
    let columns: Vec<Vec<T>> = inputs.iter().map(spread).collect();
    let params: Vec<T> = (0..formula.param_count).map(|_| value(rng, 0.02)).collect();
    let mut expected = vec![vec![T::default(); count]; program.outputs().len()];
    let mut got = expected.clone();
    let expected_status = plain.eval(
        &columns.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        &params,
        &mut expected.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>(),
    );

    let sources: Vec<_> = (inputs.iter_mut())
        .map(|(numbers, strides, shape)| Array { start: numbers.as_mut_ptr(), shape, strides })
        .collect();
    let strides = &strides_of(shape);
    let targets: Vec<_> =
        got.iter_mut().map(|it| Array { start: it.as_mut_ptr(), shape, strides }).collect();
    // SAFETY: each array is a vector of its shape.
    let status = unsafe { Batch::new(&program).unwrap().eval_arrays(&sources, &params, &targets) };
    let message = |status: hotexpr::Result<()>| status.map_err(|error| error.to_string());
    assert_eq!(message(status), message(expected_status), "{context}");
    let mut pairs = got.iter().flatten().zip(expected.iter().flatten());
    assert_eq!(pairs.position(|(&a, &b)| bits(a) != bits(b)), None, "{context}");
}

#[test]
fn random_programs_on_broadcast_arrays_have_the_bits_and_failures_of_a_batch() {
    (0..80).for_each(agrees_with_the_batch::<f64>);
    (80..120).for_each(agrees_with_the_batch::<f32>);
}

#[test]
fn a_grid_whose_tables_take_several_blocks_equals_its_points() {
    let source = "sin(x*y) + cos(y*z) + exp(-z*x/1e4) + (1/3 + 1e-9)*z";
    let (batch, grid) = (batch::<f32>(source, "x, y, z", &threaded(2)), indices(&[5, 300, 700]));
    let rows = grid.points(0..grid.size()).unwrap();
    let rows: Vec<Vec<f32>> =
        rows.chunks(3).map(|it| it.iter().map(|&x| x as f32).collect()).collect();
    let (columns, mut expected) = (transposed(&rows, 3), vec![0.0; grid.size()]);
    batch.eval(&[&columns[0], &columns[1], &columns[2]], &[], &mut [&mut expected]).unwrap();
    assert!(sweep(&batch, &grid).unwrap() == expected);
    expected.reverse();
    assert!(sweep(&batch, &grid.ordered(Order::Reverse, 0).unwrap()).unwrap() == expected);
}

#[test]
fn divisions_by_one_broadcast_value_are_right_on_a_large_grid() {
    let axis = |start, count| Space::range(start, 0.5, count).unwrap();
    let grid = Space::product(&[axis(10.0, 3), axis(1.0, 40_001)]).unwrap();
    let points = grid.points(0..grid.size()).unwrap();
    type Oracle = fn(f64, f64) -> f64;
    let cases: [(&str, Oracle); 2] =
        [("x/h + (x + 1)/h", |h, x| x / h + (x + 1.0) / h), ("x/h/h", |h, x| x / h / h)];
    for ((source, formula), isa) in
        cases.iter().flat_map(|case| instruction_sets().into_iter().map(move |isa| (case, isa)))
    {
        let batch = batch::<f64>(source, "h, x", &capped(isa));
        let expected: Vec<f64> =
            points.chunks(2).map(|point| formula(point[0], point[1])).collect();
        assert!(sweep(&batch, &grid).unwrap() == expected, "{source}, {isa:?}");
        let least = expected.iter().copied().fold(f64::INFINITY, f64::min);
        assert_eq!(batch.reduce(&grid, &[]).unwrap()[0].min, least, "{source}, {isa:?}");
    }
}

#[test]
fn an_impure_function_sees_every_point_that_reaches_it() {
    let mut options = threaded(4);
    let calls = add_counter(&mut options, "tick", false);
    let batch = batch::<f64>("x < 100 ? tick(sin(x)) + y : 0", "x, y", &options);
    sweep(&batch, &indices(&[200, 300])).unwrap();
    assert_eq!(calls(), 100 * 300);
}

#[test]
fn the_first_failure_is_reported_on_any_number_of_threads() {
    let source = "require(x + y < 650 and (x != 300 or y < 7), sin(x*y), \"far\")";
    let grid = indices(&[600, 500]);
    for threads in [1, 2, 5] {
        let batch = batch::<f64>(source, "x, y", &threaded(threads));
        for space in [grid.clone(), grid.part(0, 1).unwrap()] {
            let errors =
                [sweep(&batch, &space).unwrap_err(), batch.reduce(&space, &[]).unwrap_err()];
            for error in errors {
                assert_eq!(
                    (error.status(), error.point()),
                    (Status::Domain, Some(151 * 500 + 499))
                );
                assert!(error.message().ends_with("far, at the point with index 75999"), "{error}");
            }
        }
    }
}

#[test]
fn threads_start_only_when_asked_and_worth_it() {
    for (threads, points, expected) in [(1, 1 << 16, 1), (2, 100, 1), (2, 1 << 16, 2)] {
        let (seen, mut options) = (Arc::new(Mutex::new(HashSet::new())), threaded(threads));
        let log = seen.clone();
        let mut function = HostFunction::new("who", 1..=1, move |_, _| {
            log.lock().unwrap().insert(std::thread::current().id());
            // Otherwise one thread might take every block.
            let start = std::time::Instant::now();
            while log.lock().unwrap().len() < expected {
                assert!(start.elapsed().as_secs() < 30, "no second thread came");
                std::thread::yield_now();
            }
            true
        });
        function.pure = true;
        options.functions.add(function).unwrap();
        let (inputs, mut values) = (vec![0.0; points], vec![0.0; points]);
        batch::<f64>("who(x)", "x", &options).eval(&[&inputs], &[], &mut [&mut values]).unwrap();
        assert_eq!(seen.lock().unwrap().len(), expected);
    }
}

#[test]
fn a_sweep_checks_its_counts_and_takes_empty_spaces() {
    let batch = batch::<f64>("x + y", "x, y", &threaded(1));
    assert!(sweep(&batch, &indices(&[3, 0])).unwrap().is_empty());
    let line = Space::range(0.0, 1.0, 4).unwrap();
    assert_eq!(sweep(&batch, &line).unwrap_err().status(), Status::WrongArity);
    let mut short = [0.0; 5];
    let outputs = ArraysMut::of_columns([&mut short[..]]).unwrap();
    assert_eq!(
        batch.sweep(&indices(&[2, 3]), &[], outputs).unwrap_err().status(),
        Status::WrongArity
    );
}

#[test]
fn the_parts_of_a_program_cover_its_outputs_with_equal_work() {
    let output =
        |at| if at < 100 { format!("sin(x + {at})*exp(x*{at})") } else { format!("x*{at}") };
    let program =
        Program::compile(&(0..1000).map(output).collect::<Vec<_>>().join(";"), None).unwrap();
    let mut whole = vec![0.0; 1000];
    program.eval(&[0.1], &[], &mut whole).unwrap();
    for count in [1, 2, 7] {
        let mut joined = Vec::new();
        for index in 0..count {
            let (part, first) = program.part(index, count).unwrap();
            let mut values = vec![0.0; part.outputs().len()];
            part.eval(&[0.1], &[], &mut values).unwrap();
            assert_eq!(first, joined.len());
            joined.extend(values);
        }
        assert_eq!(joined, whole);
    }
    assert!((90..=100).contains(&program.part(1, 2).unwrap().1));
    assert_eq!(program.part(999, 1000).unwrap().1, 999);
    assert!(program.part(0, 1001).is_err() && program.part(2, 2).is_err());
}
