//! Checked evaluation finds the first fault, and otherwise gives the engines' bits.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use hotexpr::{HostFunction, Options, Program, Status};

use super::intervals::builtin_calls;
use crate::common::generator::{Formula, Reference, value};
use crate::common::{Number, bits, corpus, transposed};

#[test]
fn reports_name_the_operation_and_its_operands() {
    for (source, x, message, column) in [
        ("1 + 1/x", 0.0, "division by zero: 1 / 0", 6),
        ("min(1, x/x)", 0.0, "division by zero: 0 / 0", 9),
        ("3 % x", 0.0, "division by zero: fmod(3, 0)", 3),
        ("exp(-x^-2)", 0.0, "division by zero: 0^(-2)", 7),
        ("x^(0*(1/0) > 1)", 2.0, "division by zero: 1 / 0", 8),
        ("exp(log(x))", 0.0, "domain error: log(0)", 5),
        ("x^0.5", -4.0, "domain error: (-4)^0.5", 2),
        ("sqrt(x)^0", -0.25, "domain error: sqrt(-0.25)", 1),
        ("tanh(rsqrt(x))", 0.0, "division by zero: rsqrt(0)", 6),
        ("shl(x, 1) > 0", 0.5, "domain error: shl(0.5, 1)", 1),
        ("choose(x, [1, 2, 3, 4]) > 0", 4.0, "domain error: 'choose' has no value here", 1),
        ("interp(x, [0, 1], [2, 3]) > 0", 2.0, "domain error: 'interp' has no value here", 1),
        ("2*exp(x) + 1", 800.0, "overflow: exp(800)", 3),
        ("exp(x) - exp(x)", 800.0, "domain error: inf - inf", 8),
    ] {
        let program = Program::compile(source, None).unwrap();
        let error = program.eval_checked(&[x], &[], &mut [0.0]).unwrap_err();
        assert_eq!((error.message(), error.place().unwrap().column), (message, column), "{source}");
        compare(&program, &[vec![x]], &[], source);
    }
    let program = Program::compile("exp(x) - exp(x)", None).unwrap();
    let error = program.eval_checked(&[100.1_f32], &[], &mut [0.0]).unwrap_err();
    assert!(
        error.report().contains("overflow: exp(100.1) (line 1, column 1)"),
        "{}",
        error.report()
    );
    for (source, x) in [
        ("x + 1", f64::NAN),
        ("2*x", f64::INFINITY),
        ("smoothstep(0, 0, x)", 1.0),
        ("argmin([v for v in [x, 2] if v > 0])", -1.0),
        ("x > 0 ? x : nan", -1.0),
    ] {
        Program::compile(source, None).unwrap().eval_checked(&[x], &[], &mut [0.0]).unwrap();
    }
}

/// Points that pass have the interpreter's bits, and a batch stops where single points do.
/// Returns whether each point passed.
fn compare<T: Number>(
    program: &Program,
    points: &[Vec<T>],
    params: &[T],
    context: &str,
) -> Vec<bool> {
    let width = program.outputs().len();
    let all_bits = |row: &[T]| row.iter().map(|&it| bits(it)).collect::<Vec<_>>();
    let check = |point: &Vec<T>| {
        let (mut checked, mut plain) = (vec![T::default(); width], vec![T::default(); width]);
        let status = program.eval_checked(point, params, &mut checked);
        if status.is_ok() {
            program.eval(point, params, &mut plain).unwrap();
            assert_eq!(all_bits(&checked), all_bits(&plain), "{point:?}; {params:?}: {context}");
        }
        status.map(|()| checked)
    };
    let expected: Vec<_> = points.iter().map(check).collect();
    let mut start = 0;
    while start < points.len() {
        let inputs = transposed(&points[start..], program.inputs().len());
        let inputs: Vec<_> = inputs.iter().map(Vec::as_slice).collect();
        let mut outputs = vec![vec![T::default(); points.len() - start]; width];
        let mut columns: Vec<_> = outputs.iter_mut().map(Vec::as_mut_slice).collect();
        let failure = program.eval_checked_batch(&inputs, params, &mut columns).err();
        let good = expected[start..].iter().map_while(|row| row.as_ref().ok());
        let stop = start + good.clone().count();
        let got =
            failure.map(|error| (error.status(), error.place(), start + error.point().unwrap()));
        let wanted = expected.get(stop).and_then(|row| row.as_ref().err());
        let wanted = wanted.map(|error| (error.status(), error.place(), stop));
        assert_eq!(got, wanted, "{:?}; {params:?}: {context}", points.get(stop));
        for (got, wanted) in transposed(&outputs, stop - start).iter().zip(good) {
            assert_eq!(all_bits(got), all_bits(wanted), "{context}");
        }
        start = stop + 1;
    }
    expected.iter().map(Result::is_ok).collect()
}

/// [`compare`], and again after enough harmless NaNs for the batch to come to expect them.
pub fn compare_with_nans<T: Number>(
    program: &Program,
    points: &[Vec<T>],
    params: &[T],
    context: &str,
) -> Vec<bool> {
    let passed = compare(program, points, params, context);
    let mut row = vec![T::default(); program.outputs().len()];
    let blank = vec![T::of(f64::NAN); program.inputs().len()];
    let is_harmless = |point: &&Vec<T>| {
        program.eval_checked(point, params, &mut row).is_ok()
            && row.iter().any(|&it| bits(it) == u64::MAX)
    };
    if let Some(harmless) = [&blank].into_iter().chain(points).find(is_harmless) {
        let mut all = vec![harmless.clone(); 9];
        for (at, point) in points.iter().enumerate() {
            let mut spoilt = point.clone();
            spoilt
                .iter_mut()
                .skip(at % blank.len().max(1))
                .take(1)
                .for_each(|it| *it = T::of(f64::NAN));
            all.extend([point.clone(), spoilt]);
        }
        all.push(harmless.clone());
        compare(program, &all, params, context);
    }
    passed
}

#[test]
fn a_nan_beside_a_fault_does_not_hide_it() {
    let (nan, inf) = (f64::NAN, f64::INFINITY);
    for (source, y, a) in [
        ("x + 1/y", 0.0, 1.0),
        ("x*sqrt(y)", -1.0, 1.0),
        ("x + (y - y)", inf, 1.0),
        ("x + 0*y", inf, 1.0),
        ("x + (inf - y)", inf, 1.0),
        ("x - 2*exp(y)", 1000.0, 1.0),
        ("x + y^40/3", 1e30, 1.0),
        ("x + log(y*a)", 1.0, -1.0),
        ("x*(1/a) + y", 1.0, 0.0),
        ("smoothstep(y, a, x); x + smoothstep(y, a, y)", 1.0, 1.0),
        ("x + (y > 5 ? asin(y) : 1)", 6.0, 1.0),
        ("x + choose(y, [1, 2])", 7.0, 1.0),
        ("x + require(y != 3, y, 'no')", 3.0, 1.0),
    ] {
        let program = Program::compile(source, Some("x, y; a")).unwrap();
        let mut points = vec![vec![nan, nan]; 20];
        points.push(vec![nan, y]);
        assert!(!compare(&program, &points, &[a], source)[20], "{source}");
        let points: Vec<Vec<f32>> =
            points.iter().map(|it| vec![it[0] as f32, it[1] as f32]).collect();
        assert!(!compare(&program, &points, &[a as f32], source)[20], "{source}");
    }
    // The parameter overflows only when it meets the input.
    let program = Program::compile("x/a^2", Some("x; a")).unwrap();
    let (inputs, mut values) = ([f32::NAN; 20], [0.0; 20]);
    program.eval_checked_batch(&[&inputs], &[1.0], &mut [&mut values]).unwrap();
    let error = program.eval_checked_batch(&[&inputs], &[1e30], &mut [&mut values]).unwrap_err();
    assert_eq!((error.status(), error.point()), (Status::Domain, Some(0)));
}

#[test]
fn nan_inputs_stay_out_of_the_interpreter() {
    let (calls, mut options) = (Arc::new(AtomicUsize::new(0)), Options::default());
    let counter = calls.clone();
    let mut same = HostFunction::new("same", 1..=1, move |x, y| {
        counter.fetch_add(1, Relaxed);
        y[0] = x[0];
        true
    });
    same.pure = true;
    options.functions.add(same).unwrap();
    let source = "lerp(1, log(same(x)), 0.5)/x + (x > 9 ? sqrt(-x) : x^2)";
    let program = Program::compile_with(source, None, &options).unwrap();
    let inputs: Vec<_> = (0..20_000).map(|at| if at % 3 == 0 { f64::NAN } else { 2.0 }).collect();
    program.eval_checked_batch(&[&inputs], &[], &mut [&mut vec![0.0; inputs.len()]]).unwrap();
    // The first tile is screened twice.
    assert!(calls.load(Relaxed) < inputs.len() + 1100, "{calls:?}");
}

#[test]
fn a_host_function_gets_only_the_formulas_own_values() {
    let (others, mut options) = (Arc::new(AtomicUsize::new(0)), Options::default());
    let counter = others.clone();
    let mut same = HostFunction::new("same", 1..=1, move |x, y| {
        counter.fetch_add(usize::from(x[0] != 9.0), Relaxed);
        y[0] = x[0];
        true
    });
    same.pure = true;
    options.functions.add(same).unwrap();
    let program = Program::compile_with("same(min(2/x, 9))", None, &options).unwrap();
    program.eval_checked_batch(&[&[1e-320; 2000]], &[], &mut [&mut [0.0; 2000]]).unwrap();
    assert_eq!(others.load(Relaxed), 0);
}

fn random_points<T: Number>(program: &Program, count: usize, rng: &mut Rng) -> Vec<Vec<T>> {
    (0..count).map(|_| program.inputs().map(|_| value(rng, 0.3)).collect()).collect()
}

#[test]
fn random_programs_fail_only_where_c_would_trap() {
    let (rng, mut reference, mut failures) = (&mut Rng::with_seed(5), Reference::default(), 0);
    for _ in 0..400 {
        let formula = Formula::with(rng, &[&["require(@ != 1, @, \"#\")"]]);
        let source = formula.source();
        let program = Program::compile(&source, Some(&formula.signature())).unwrap();
        let params: Vec<f64> = program.params().map(|_| value(rng, 0.1)).collect();
        let points = random_points(&program, 12, rng);
        for (point, passed) in
            points.iter().zip(compare_with_nans(&program, &points, &params, &source))
        {
            reference.eval(&formula, &[&point[..], &params].concat());
            let is_clean = !reference.trapped && reference.failed.is_empty();
            let is_finite = point.iter().chain(&params).all(|it| it.is_finite());
            assert!(passed || !is_clean || !is_finite, "{point:?}; {params:?}: {source}");
            failures += usize::from(!passed);
        }
        let params: Vec<f32> = params.iter().map(|&it| it as f32).collect();
        compare_with_nans(&program, &random_points(&program, 12, rng), &params, &source);
    }
    assert!((500..4500).contains(&failures), "{failures}");
}

#[test]
fn no_builtin_hides_a_fault_from_a_batch() {
    let rng = &mut Rng::with_seed(6);
    for call in builtin_calls() {
        let (name, params) = call.trim_end_matches(')').split_once('(').unwrap();
        let arguments = ["1/x", "sqrt(y)", "log(z)"].into_iter().cycle();
        for skipped in 0..2 {
            let arguments: Vec<_> =
                arguments.clone().skip(skipped).take(params.split(',').count()).collect();
            let source = format!("tanh({name}({}))", arguments.join(", "));
            let program = Program::compile(&source, None).unwrap();
            compare_with_nans::<f64>(&program, &random_points(&program, 150, rng), &[], &source);
        }
    }
}

#[needs_corpus::needs_corpus]
#[test]
fn the_corpus_keeps_its_bits() {
    let rng = &mut Rng::with_seed(7);
    let mut passed = Vec::new();
    for entry in corpus::read("formulas") {
        let program = Program::compile(&entry.source, Some(&entry.signature)).unwrap();
        passed.extend(compare_with_nans(
            &program,
            &entry.random_points(4, rng),
            &entry.params,
            &entry.name,
        ));
    }
    corpus::assert_most(passed.iter().filter(|&&passed| passed).count(), passed.len());
}

#[test]
fn an_impure_function_runs_once_for_each_point_that_reaches_it() {
    let (calls, mut options) = (Arc::new(AtomicUsize::new(0)), Options::default());
    let counter = calls.clone();
    let tick = HostFunction::new("tick", 1..=1, move |x, y| {
        y[0] = counter.fetch_add(1, Relaxed) as f64;
        x[0] != 5.0
    });
    options.functions.add(tick).unwrap();
    let program =
        Program::compile_with("t = tick(x); x > 0 ? t + t : 1/0^x", None, &options).unwrap();
    let (inputs, mut values) = ([1.0, 0.0, 2.0, 5.0, 3.0], [9.0; 5]);
    let error = program.eval_checked_batch(&[&inputs], &[], &mut [&mut values]).unwrap_err();
    assert_eq!((error.status(), error.point(), calls.load(Relaxed)), (Status::Domain, Some(3), 3));
    assert_eq!(values[..3], [0.0, 1.0, 2.0]);
}

#[test]
fn every_argument_of_a_built_in_is_reached() {
    let rows = include_str!("../../docs/functions.md").lines();
    let calls = rows.filter_map(|row| row.strip_prefix("| `")?.split_once(')')?.0.split_once('('));
    let mut count = 0;
    for (name, params) in calls.filter(|call| !["if", "ifnan"].contains(&call.0)) {
        let arity = params.split(',').filter(|param| param.trim() != "...").count();
        for (position, other) in (0..arity).flat_map(|at| ["x", "0.5", "0"].map(|it| (at, it))) {
            let mut arguments = vec![other; arity];
            arguments[position] = "require(x > 9, x, 'reached')";
            let source = format!("1; {name}({})", arguments.join(", "));
            let program = Program::compile(&source, Some("x")).unwrap();
            let mut ranges = [hotexpr::Interval::<f64>::default(); 2];
            program.eval_interval(&[hotexpr::Interval::point(0.5)], &[], &mut ranges).unwrap();
            assert!(ranges[0].lo.is_nan(), "{source}");
            let mut state = hotexpr::State::new(&program).unwrap();
            state.set("x", 0.5).unwrap();
            let plain = program.eval(&[0.5], &[], &mut [0.0; 2]).unwrap_err();
            let checked = program.eval_checked(&[0.5], &[], &mut [0.0; 2]).unwrap_err();
            for error in [plain, checked, state.get_at(1).unwrap_err()] {
                assert_eq!(error.message(), "requirement failed: reached", "{source}");
            }
            if let Ok(text) = program.export("c", "f") {
                assert!(!text.contains("outputs[0] = 1.0;") && text.contains("9.0"), "{text}");
            }
            count += 1;
        }
    }
    assert!(count > 300);
}
