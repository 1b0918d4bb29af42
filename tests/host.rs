//! Host functions and failing points, on every engine.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::common::generator::{EFFECTS, Formula, Reference, value};
use crate::common::{Engines, Number, bits};
use fastrand::Rng;
use hotexpr::{Batch, HostFunction, Options, Program, Status};

fn engines<T: Number>(source: &str, signature: &str, functions: &[HostFunction]) -> Engines<T> {
    let compile = |options: &Options| {
        let mut options = options.clone();
        functions.iter().try_for_each(|function| options.functions.add(function.clone()))?;
        Program::compile_with(source, Some(signature), &options)
    };
    Engines::of(compile).unwrap_or_else(|error| panic!("{}\n{source}", error.report()))
}

fn unary(name: &str, compute: impl Fn(f64) -> f64 + Send + Sync + 'static) -> HostFunction {
    HostFunction::new(name, 1..=1, move |arguments, results| {
        results[0] = compute(arguments[0]);
        true
    })
}

fn pure(mut function: HostFunction) -> HostFunction {
    function.pure = true;
    function
}

fn counted(name: &str) -> (HostFunction, Arc<AtomicUsize>) {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    (unary(name, move |x| x + 0.0 * counter.fetch_add(1, Relaxed) as f64), calls)
}

#[test]
fn random_programs_call_and_fail_exactly_as_written() {
    let log = Arc::new(Mutex::new(Vec::new()));
    let writer = log.clone();
    let tick = HostFunction::new("tick", 2..=2, move |arguments, results| {
        writer.lock().unwrap().push([bits(arguments[0]), bits(arguments[1])]);
        results[0] = arguments[0] + 1.0;
        true
    });
    let functions = [tick, pure(unary("twice", |x| 2.0 * x))];
    let (mut reference, mut failures) = (Reference::default(), 0);
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let formula = Formula::with(rng, &[EFFECTS]);
        let context = format!("seed {seed}, {}\n{}", formula.signature(), formula.source());
        let mut row = |width| (0..width).map(|_| value(rng, 0.1)).collect::<Vec<f64>>();
        let points: Vec<_> = (0..seed % 41).map(|_| row(formula.input_count)).collect();
        let params = row(formula.param_count);

        let (mut expected, mut ticks, mut first_failure) = (Vec::new(), Vec::new(), None);
        for (at, point) in points.iter().enumerate() {
            let outputs = reference.eval(&formula, &[&point[..], &params].concat());
            let failed = reference
                .failed
                .iter()
                .map(|term| format!("requirement failed: {term}"))
                .collect::<Vec<_>>();
            expected.push(
                outputs
                    .iter()
                    .map(|&output| if failed.is_empty() { bits(output) } else { bits(f64::NAN) })
                    .collect::<Vec<_>>(),
            );
            ticks.extend(reference.ticks.iter().map(|tick| tick.map(bits)));
            first_failure = first_failure.or((!failed.is_empty()).then_some((at, failed)));
        }
        failures += usize::from(first_failure.is_some());

        let mut engines = engines::<f64>(&formula.source(), &formula.signature(), &functions);
        let runs = engines.run_each(&points, &params);
        let (mut found, mut ticks) =
            (std::mem::take(&mut *log.lock().unwrap()), ticks.repeat(runs.len()));
        found.sort_unstable();
        ticks.sort_unstable();
        assert!(found == ticks, "{} calls, not {}: {context}", found.len(), ticks.len());
        for (name, rows, status) in runs {
            let rows: Vec<Vec<u64>> =
                rows.into_iter().map(|row| row.into_iter().map(bits).collect()).collect();
            assert!(rows == expected, "{name}: {context}");
            assert_eq!(status.is_err(), first_failure.is_some(), "{name}: {context}");
            if let (Err(error), Some((at, messages))) = (status, &first_failure) {
                assert!(
                    messages
                        .iter()
                        .any(|message| error.message().split(',').next() == Some(message)),
                    "{error}: {context}"
                );
                assert_eq!(error.point(), name.ends_with("batch").then_some(*at));
            }
        }
    }
    assert!(failures > 20, "only {failures} programs failed anywhere");
}

#[test]
fn calls_come_from_left_to_right() {
    let log = Arc::new(Mutex::new(Vec::new()));
    let writer = log.clone();
    let note = unary("note", move |x| {
        writer.lock().unwrap().push(x);
        x
    });
    let source = "note(1)*(note(2) + sin(x)*cos(x)*note(note(3) + 1)); note(5)^0; if(note(6), 1, 1); note(7) and 0";
    let runs = engines::<f32>(source, "x", &[note]).run_each(&[vec![0.5]], &[]).len();
    assert_eq!(*log.lock().unwrap(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0].repeat(runs));
}

#[test]
fn no_rewrite_changes_the_order_of_calls() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    // The first, second and third call at a point give its argument times 1, 2 and 3.
    let next = unary("next", move |x| x * (counter.fetch_add(1, Relaxed) % 3 + 1) as f64);
    let sine = |x: f64| hotexpr::constant(&format!("sin({x})")).unwrap();
    for (source, expected) in [
        ("next(sin(x)) + sin(next(x)) + next(0)", sine(1.0) + sine(2.0)),
        ("(next(x) > next(x)) + next(x)", 3.0),
        ("(next(x) >= next(x)) + next(x)", 3.0),
        ("-next(x) + next(x) + next(x)", 4.0),
        ("lerp(next(x), next(x), next(x))", 4.0),
        ("step(next(x), next(x)) + next(x)", 4.0),
        ("heaviside(next(x), next(x)) + next(x)", 4.0),
        ("g(a, b) = b - a; g(next(x), next(x)) + next(0)", 1.0),
        ("a = next(x); b = next(x); b - a + next(0)", 1.0),
        ("dot([1, next(x)], [next(x), 10]) + next(0)", 12.0),
        ("argmax(next(x), next(x)) + next(0)", 1.0),
        ("normal_cdf(next(x), next(x/2), next(x))", 0.5),
        ("g(a, c) = if(c > 0, a, 0); g(next(x), next(x)) + next(0)", 2.0),
        ("shr(next(x/2), next(x)); next(x)", f64::NAN),
    ] {
        let mut engines = engines::<f64>(source, "x", std::slice::from_ref(&next));
        assert_eq!(bits(engines.eval(&[vec![1.0]], &[], source)[0][0]), bits(expected), "{source}");
        assert_eq!(calls.load(Relaxed) % 3, 0, "{source}");
    }
}

#[test]
fn checked_evaluation_calls_in_the_order_of_the_engines() {
    let log = Arc::new(Mutex::new(Vec::new()));
    let writer = log.clone();
    let mut options = Options::default();
    let note = unary("note", move |x| {
        writer.lock().unwrap().push(x);
        x
    });
    options.functions.add(note).unwrap();
    for (body, expected) in [
        ("b + if(x > 0, a, 0) + c", &[1.0, 2.0, 3.0][..]),
        ("b + if(x < 0, a, 0) + c", &[2.0, 3.0]),
        ("c + (x > 0 and (x < 9 and b)) + (x < 0 or a)", &[1.0, 2.0, 3.0]),
        ("c + if(b > 0, a, 0)", &[2.0, 1.0, 3.0]),
        ("if(c > 0, a*b, a)", &[1.0, 3.0, 2.0]),
        ("b + if(c > 0, a, 0)", &[2.0, 3.0, 1.0]),
        ("c + require(x > 0, a, \"\") + if(x > 0, b, 0)", &[1.0, 2.0, 3.0]),
    ] {
        let source = format!("g(a, b, c) = {body}; g(note(1), note(2), note(3))");
        let program = Program::compile_with(&source, Some("x"), &options).unwrap();
        program.eval(&[1.0], &[], &mut [0.0]).unwrap();
        program.eval_checked(&[1.0], &[], &mut [0.0]).unwrap();
        assert_eq!(std::mem::take(&mut *log.lock().unwrap()), expected.repeat(2), "{body}");
    }
}

#[test]
fn packed_math_does_not_mix_up_the_buffers_of_calls() {
    let mut two = pure(HostFunction::new("two", 2..=2, |x, results| {
        results.copy_from_slice(&[x[0] - x[1], 10.0 * x[1]]);
        true
    }));
    two.result_count = 2;
    let product = pure(HostFunction::new("f", 2..=2, |x, results| {
        results[0] = x[0] * x[1];
        true
    }));
    let functions = [two, product, pure(unary("cp", |t| t - 3.0))];
    for (source, point, expected) in [
        ("f(exp(x - 3), y) + two(x, y)[1] + exp(two(x, y)[0])", [3.0, 3.0], 34.0),
        ("f(x, exp(y - 3)) + exp(cp(y))", [5.0, 3.0], 6.0),
    ] {
        let rows = engines::<f64>(source, "x, y", &functions).eval(&[point.into()], &[], source);
        assert_eq!(rows, [[expected]], "{source}");
    }
}

#[test]
fn a_shared_divisor_serves_both_sides_of_a_call() {
    let source = "id(x/h + y/h + 1/h)/h + x/h/h";
    let points = vec![vec![1.0, 2.0, 4.0]; 200];
    let rows = engines::<f64>(source, "x, y, h", &[unary("id", |x| x)]).eval(&points, &[], source);
    assert_eq!(rows[199], [0.3125]);
}

#[test]
fn pure_calls_are_merged_and_hoisted_but_still_lazy() {
    let (function, calls) = counted("f");
    let mut options = Options::default();
    options.functions.add(pure(function)).unwrap();
    for (source, expected) in
        [("f(x) + F(x)", 100), ("x*f(a)", 1), ("if(x > 5, f(x), 0) + if(a > 5, f(a), 0)", 0)]
    {
        let program = Program::compile_with(source, Some("x; a"), &options).unwrap();
        Batch::new(&program).unwrap().eval(&[&[1.0; 100]], &[2.0], &mut [&mut [0.0; 100]]).unwrap();
        assert_eq!(calls.swap(0, Relaxed), expected, "{source}");
    }
}

#[test]
fn a_result_that_many_branches_share_is_computed_once() {
    let (function, calls) = counted("f");
    let terms: Vec<String> = (0..200).map(|k| format!("if(x > {k}, r, 0)")).collect();
    let mut engines = engines::<f64>(&format!("r = f(x); {}", terms.join(" + ")), "x", &[function]);
    let runs = engines.eval_each(&[vec![-1.0], vec![2.5], vec![1000.0]], &[]).unwrap();
    runs.iter().for_each(|(name, rows)| assert_eq!(rows.concat(), [0.0, 7.5, 200_000.0], "{name}"));
    assert_eq!(calls.load(Relaxed), 2 * runs.len());
}

#[test]
fn several_results_any_arity_and_derivatives() {
    let mut extent = HostFunction::new("extent", 0..=usize::MAX, |arguments, results| {
        results.copy_from_slice(&[arguments.len() as f64, arguments.iter().sum()]);
        true
    });
    (extent.result_count, extent.aliases) = (2, vec!["tally".into()]);
    let cube = unary("third", |x| x * x * x).with_derivative(|arguments, partials| {
        partials[0] = 3.0 * arguments[0] * arguments[0];
        true
    });
    let source = "extent(); Tally(x*range(1000))[1]; diff(third(2*x), x)";
    assert_eq!(
        engines::<f32>(source, "x", &[extent, cube]).eval(&[vec![2.0]], &[], source),
        [[0.0, 0.0, 999_000.0, 96.0]]
    );
}

#[test]
fn the_array_form_gets_a_tile_of_the_points_that_reach_it() {
    let lengths = Arc::new(Mutex::new(Vec::new()));
    let writer = lengths.clone();
    let function = unary("f", |_| unreachable!()).with_array_form(move |arguments, results| {
        writer.lock().unwrap().push(arguments[0].len());
        results[0].iter_mut().zip(arguments[0]).for_each(|(result, x)| *result = 10.0 * x);
        true
    });
    let mut options = Options::default();
    options.functions.add(function).unwrap();
    let program = Program::compile_with("if(x > 0, f(x + 1), 7)", None, &options).unwrap();
    let (x, mut y): (Vec<f32>, _) = ((0..2000).map(|at| (at % 2) as f32).collect(), [0.0; 2000]);
    Batch::new(&program).unwrap().eval(&[&x], &[], &mut [&mut y]).unwrap();
    assert_eq!(
        (y.to_vec(), lengths.lock().unwrap().clone()),
        ([7.0, 20.0].repeat(1000), vec![512, 488])
    );
}

#[test]
fn a_failing_or_panicking_callback_fails_its_point() {
    let picky = HostFunction::new("picky", 1..=1, |arguments, results| {
        assert!(arguments[0] != 3.0, "a panic that the test expects");
        results[0] = arguments[0];
        arguments[0] != 2.0
    });
    let mut engines = engines::<f32>("1; picky(x) > 0", "x", &[picky]);
    for (name, rows, status) in engines.run_each(&[vec![1.0], vec![2.0], vec![3.0], vec![4.0]], &[])
    {
        let error = status.unwrap_err();
        assert_eq!((error.status(), error.place().unwrap().column), (Status::Domain, 4), "{name}");
        assert!(error.message().starts_with("host function 'picky' failed"));
        assert_eq!(
            rows.iter().map(|row| row[0].is_nan() && row[1].is_nan()).collect::<Vec<_>>(),
            [false, true, true, false]
        );
    }
}

#[test]
fn a_failed_output_fed_back_is_just_a_nan() {
    let mut engines = engines::<f64>("require(x != 1, x, \"not one\")", "x", &[]);
    let failed = engines.run_each(&[vec![1.0]], &[]).swap_remove(0).1;
    assert!(engines.eval(&failed, &[], "fed back")[0][0].is_nan());
}

#[test]
fn names_are_checked() {
    let mut options = Options::default();
    options.functions.add(unary("ρ_1", |x| x)).unwrap();
    for name in ["Ρ_1", "", "2x", "a b"] {
        assert_eq!(
            options.functions.add(unary(name, |x| x)).unwrap_err().status(),
            Status::InvalidArgument
        );
    }
}
