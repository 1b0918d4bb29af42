//! Tables that rest on the host's arrays, against tables of the same numbers as constants.

use fastrand::Rng;
use hotexpr::Interpolation::{self, *};
use hotexpr::Outside::{self, *};
use hotexpr::{Array, Interval, Options, Program, Result, Status};

use super::{assert_close, assert_same, engines_with, refusal};
use crate::common::{Engines, Number, Rows};

/// A name, a shape, and the numbers row by row.
type Given<'a, T> = (&'a str, &'a [usize], &'a [T]);

/// Its engines must not outlive the arrays.
fn bound<T: Number>(
    source: &str,
    signature: &str,
    arrays: &[Given<T>],
    options: &Options,
) -> Result<Program> {
    let program = Program::compile_with(source, Some(signature), options)?;
    for &(name, shape, numbers) in arrays {
        assert_eq!(shape.iter().product::<usize>(), numbers.len());
        let strides = [shape[shape.len() - 1], 1].map(|it| (it * size_of::<T>()) as isize);
        let strides = &strides[2 - shape.len()..];
        let array = Array { start: numbers.as_ptr().cast_mut(), shape, strides };
        // SAFETY: nothing else has the program, and each test keeps its numbers while it runs that.
        unsafe { program.bind_array(name, array)? };
    }
    Ok(program)
}

fn eval<T: Number>(
    source: &str,
    signature: &str,
    arrays: &[Given<T>],
    points: &[Vec<T>],
) -> Rows<T> {
    let engines = Engines::of(|options| bound(source, signature, arrays, options));
    engines.unwrap_or_else(|error| panic!("{}", error.report())).eval(points, &[], source)
}

/// Knots that both precisions hold, and how a formula gets them: as a host's array, as constants,
/// or by their ends.
fn axis(rng: &mut Rng, kind: usize, name: &str) -> (Vec<f64>, String) {
    let (count, mut knot) = (rng.usize(3..12) - usize::from(kind != 1), -2.0);
    let mut next = |_| {
        knot += if kind == 2 { 0.75 } else { f64::from(rng.u8(1..20)) / 8.0 };
        knot
    };
    let knots = Vec::from_iter((0..count).map(&mut next));
    let text = [name.into(), format!("{knots:?}"), format!("{:?}", [knots[0], knots[count - 1]])];
    (knots, text[kind].clone())
}

fn agrees_with_constants<T: Number>(
    seed: usize,
    mode: Interpolation,
    outside: Outside,
    error: f64,
) {
    let rng = &mut Rng::with_seed(seed as u64);
    let rank = if mode == Monotone { 1 } else { 1 + seed / 3 % 2 };
    let axes = (0..rank).map(|at| axis(rng, (seed + at) % 3, ["k", "l"][at]));
    let (knots, texts): (Vec<_>, Vec<_>) = axes.unzip();
    let shape = Vec::from_iter(knots.iter().map(Vec::len));
    let values = Vec::from_iter((0..shape.iter().product()).map(|_| f64::from(rng.i8(-3..4))));
    let mut coordinate = |knots: &Vec<f64>| match rng.u8(..20) {
        0 => T::of(f64::NAN),
        1..6 => T::of(knots[rng.usize(..knots.len())]),
        _ => T::of(knots[0] + (knots[knots.len() - 1] - knots[0]) * (1.6 * rng.f64() - 0.3)),
    };
    let points: Rows<T> = (0..70).map(|_| knots.iter().map(&mut coordinate).collect()).collect();

    let inputs = ["x", "x, y"][rank - 1];
    let call = format!("interp({inputs}, {}, v, '{mode:?}', '{outside:?}')", texts.join(", "));
    let with_slopes = |call: &str| format!("f = {call}; f; grad(f, [{inputs}])");
    let slices = Vec::from_iter(knots.iter().map(Vec::as_slice));
    let set_up =
        |options: &mut Options| options.set_table("t", &slices, &values, mode, outside).unwrap();
    let source = with_slopes(&format!("t({inputs})"));
    let expected = engines_with::<T>(&source, inputs, set_up).eval(&points, &[], &source);

    let signature = format!("{inputs}; k[], l[], v{}", "[]".repeat(rank));
    let wide = [&values, &knots[0], &knots[rank - 1]];
    let narrow = wide.map(|it| Vec::from_iter(it.iter().map(|&number| T::of(number))));
    let (names, shapes) = (["v", "k", "l"], [&shape[..], &shape[..1], &shape[rank - 1..]]);
    let arrays = [0, 1, 2].map(|at| (names[at], shapes[at], &narrow[at][..]));
    let got = eval(&with_slopes(&call), &signature, &arrays, &points);
    for ((got, expected), point) in got.iter().zip(expected).zip(&points) {
        // At NaN only the value counts, as even `diff(x, x)` is 1 there.
        let count = if point.iter().any(|&x| x.into().is_nan()) { 1 } else { got.len() };
        for (&got, expected) in got.iter().zip(expected).take(count) {
            let (context, expected) = (format!("{seed}: {call} at {point:?}"), expected.into());
            assert_close(got.into(), expected, error * (1.0 + f64::abs(expected)), &context);
        }
    }

    let arrays = [0, 1, 2].map(|at| (names[at], shapes[at], &wide[at][..]));
    let program = bound(&call, &signature, &arrays, &Options::default()).unwrap();
    for point in points.iter().filter(|it| it.iter().all(|&x| !x.into().is_nan())) {
        let (point, reach) = (Vec::from_iter(point.iter().map(|&x| x.into())), rng.f64().powi(4));
        let side = |x: &f64| Interval { lo: x - reach * rng.f64(), hi: x + reach * rng.f64() };
        let (sides, mut range) = (Vec::from_iter(point.iter().map(side)), [Interval::default()]);
        let (maybe_nan, mut value) =
            (program.eval_interval(&sides, &[], &mut range).unwrap(), [0.0]);
        program.eval(&point, &[], &mut value).unwrap();
        let is_held = (range[0].lo..=range[0].hi).contains(&value[0]);
        assert!(is_held || value[0].is_nan() && maybe_nan, "{call}: {value:?} {range:?}");
        if outside == Clamp && mode != Monotone {
            assert!(range[0].lo > -3.001 && range[0].hi < 3.001, "{call}: {range:?}");
        }
    }
}

#[test]
fn each_mode_agrees_with_a_table_of_constants() {
    let modes = [Previous, Nearest, Linear, Monotone];
    for seed in 0..96 {
        let (mode, outside) = (modes[seed / 6 % 4], [Nan, Clamp, Extrapolate, Periodic][seed / 24]);
        agrees_with_constants::<f64>(seed, mode, outside, 1e-12);
        if seed % 5 == 0 {
            agrees_with_constants::<f32>(seed, mode, outside, 1e-3);
        }
    }
}

fn finds_each_interval<T: Number>(count: usize) {
    let knots = Vec::from_iter((0..count).map(|at| T::of((at * at) as f64)));
    let values = Vec::from_iter((0..count).map(|at| T::of(at as f64)));
    let around = |&knot: &T| [-0.5, 0.0, 0.5].map(|shift| vec![T::of(knot.into() + shift)]);
    let points = Vec::from_iter(knots.iter().flat_map(around));
    let arrays = [("k", &[count][..], &knots[..]), ("v", &[count], &values)];
    let got = eval("interp(x, k, v, 'previous', 'clamp')", "x; k[], v[]", &arrays, &points);
    let expected = (0..count).flat_map(|at| [at.saturating_sub(1), at, at].map(|it| it as f64));
    let got = Vec::from_iter(got.iter().map(|row| row[0].into()));
    assert_same(&got, &Vec::from_iter(expected), &format!("{count} knots"));
}

#[test]
fn each_interval_is_found_among_any_number_of_knots() {
    for count in (2..20).chain([64, 65, 66, 200]) {
        finds_each_interval::<f64>(count);
        finds_each_interval::<f32>(count);
    }
}

#[test]
fn knots_out_of_order_still_give_one_of_the_values() {
    let mut rng = Rng::with_seed(1);
    for count in [3, 9, 14, 100] {
        let mut knot = |_| if rng.u8(..5) == 0 { f64::NAN } else { rng.f64() };
        let mut knots = Vec::from_iter((0..count).map(&mut knot));
        (knots[0], knots[count - 1]) = (0.0, 1.0);
        let values = Vec::from_iter((0..count).map(|at| at as f64));
        let points = Vec::from_iter((0..=40).map(|at| vec![f64::from(at) / 40.0]));
        let arrays = [("k", &[count][..], &knots[..]), ("v", &[count], &values)];
        for row in eval("interp(x, k, v, 'previous')", "x; k[], v[]", &arrays, &points) {
            assert!(values.contains(&row[0]), "{row:?} among {knots:?}");
        }
    }
}

#[test]
fn the_turns_of_a_search_are_counted() {
    let knots = Vec::from_iter((0..34).map(f64::from));
    for (count, is_within) in [(33, true), (34, false)] {
        let arrays = [("k", &[count][..], &knots[..count])];
        let limited = |options: &Options| {
            let mut options = options.clone();
            options.max_iterations = 2;
            bound("interp(x, k, k)", "x; k[]", &arrays, &options)
        };
        for (engine, _, outcome) in Engines::of(limited).unwrap().run_each(&[vec![0.5]], &[]) {
            let status = outcome.err().map(|error| error.status());
            assert_eq!(status, (!is_within).then_some(Status::Limit), "{engine}: {count} knots");
        }
    }
}

#[test]
fn even_knots_are_hit_exactly() {
    for (first, last, count) in [(0.0, 1.0, 11), (-1.3, 2.9, 50), (0.0, 300.0, 148)] {
        let values = Vec::from_iter((0..count).map(|at| (at as f64).sqrt()));
        let step = (last - first) / (count - 1) as f64;
        let knots = (0..count - 1).map(|at| first + at as f64 * step).chain([last]);
        let points = Vec::from_iter(knots.map(|x| vec![x, first, last]));
        for mode in ["previous", "linear", "monotone"] {
            let source = format!("interp(x, [a, b], v, '{mode}')");
            let got = eval(&source, "x, a, b; v[]", &[("v", &[count], &values)], &points);
            assert_same(&got.concat(), &values, &source);
        }
    }
}

#[test]
fn a_line_keeps_its_slope_around_the_ends() {
    let mut rng = Rng::with_seed(1);
    for (mode, count) in [("linear", 2), ("monotone", 2), ("monotone", 5)] {
        let values = Vec::from_iter((0..count).map(|at| at as f64 / (count - 1) as f64));
        let around = |_| {
            let (a, b) = (-rng.f64(), rng.f64());
            [a.next_down(), a, a.next_up(), b.next_down(), b, b.next_up()].map(|x| vec![x, a, b])
        };
        let points = Vec::from_iter((0..40).flat_map(around));
        let source = format!("diff(interp(x, [a, b], v, '{mode}', 'extrapolate'), x)*(b - a)");
        for row in eval(&source, "x, a, b; v[]", &[("v", &[count], &values)], &points) {
            assert_close(row[0], 1.0, 1e-12, &source);
        }
    }
}

#[test]
fn a_tangent_goes_on_to_infinity() {
    const INF: f64 = f64::INFINITY;
    let arrays: &[Given<f64>] = &[("k", &[3], &[0., 1., 3.]), ("v", &[3], &[5., 4., 1.])];
    for table in [
        "k, v, 'linear'",
        "k, v, 'monotone'",
        "[0, 3], v, 'linear'",
        "[0, 3], v*v, 'monotone'",
        "[0, 1, 3], [5, 4, 1], 'linear'",
        "[0, 1, 3], [5, 4, 1], 'monotone'",
        "[0, 1, 3], [5, 4, 1], 'cubic'",
    ] {
        let source = format!("interp(x, {table}, 'extrapolate')");
        let got = eval(&source, "x; k[], v[]", arrays, &[vec![-INF], vec![INF]]);
        assert_same(&got.concat(), &[INF, -INF], &source);
    }
}

#[test]
fn any_array_serves() {
    let (line, sheet) = ([0., 1., 4.], [0., 1., 4., 10., 20., 40.]);
    let arrays: &[Given<f64>] =
        &[("k", &[3], &line), ("m", &[2, 3], &sheet), ("w", &[2, 3], &sheet)];
    let cases: &[(&str, &[f64])] = &[
        (
            "interp(x, k, [5, 6, 9]); interp(x, k, [0, x, 0]); interp(x, 2*k, k^2)",
            &[6.5, 1.25, 0.75],
        ),
        ("interp(x, range(size(k)), k); interp([x, 2], range(1, size(k) + 1), k)", &[2.5, 0.5, 1.]),
        ("interp(x, k, m[1]); interp(x, m[0], w[x - 0.5])", &[20. + 10. / 3.; 2]),
        ("interp(x, k, m[x]); interp(x, k, m[2])", &[f64::NAN; 2]),
        ("[interp(0.5, x, [0, 1], [0, 2], it) for it in [[[0, 0], [8, x]]]]", &[1.5625]),
        ("interp(0.5, x, [0, 1], [0, 2], w); interp(1, x, [0, 1], [0, 1, 2], -w)", &[16.25, -30.]),
        ("interp(x, 1, [0, 2], [0, 2], [[0, 4], [4, 8]], 'cubic')", &[5.]),
        ("b = 2*x; diff(interp(x, [0, b], k), b)", &[-1.]),
        ("sum([interp(v, k, k^2) for v in k])", &[17.]),
        ("interp(x, [0, 1, 2], [0, x, 3], 'monotone')", &[2.25]),
    ];
    for (source, expected) in cases {
        let got = eval(source, "x; k[], m[][], w[][3]", arrays, &[vec![1.5]]);
        assert_eq!(got[0].len(), expected.len(), "{source}");
        got[0].iter().zip(*expected).for_each(|(&a, &b)| assert_close(a, b, 1e-14, source));
    }
}

#[test]
fn what_cannot_be_a_table_is_refused_at_its_place() {
    let signature = "x; k[], v[], m[][]";
    for (source, status, mention) in [
        ("1 + interp(x, k, v, 'cubic')", Status::TypeMismatch, "monotone"),
        ("1 + interp(x, x, k, k, m, 'monotone')", Status::Domain, "one argument"),
        ("1 + interp(x, k, m)", Status::TypeMismatch, "values along one axis"),
        ("1 + interp(x, x, k, k, v)", Status::TypeMismatch, "values along two axes"),
        ("1 + interp(x, m, v)", Status::TypeMismatch, "knots along one axis"),
        ("1 + interp(x, [1, 0], v)", Status::Domain, "unsorted"),
        ("1 + interp(x, [0, x, 2], v)", Status::TypeMismatch, "constant knots"),
        ("1 + interp(x, k, 2)", Status::TypeMismatch, "found number"),
    ] {
        let error = refusal(source, signature, &Options::default());
        assert!(error.status() == status && error.report().contains(mention), "{}", error.report());
        assert_eq!(error.place().map(|place| place.offset), Some(4), "{source}");
    }
    let numbers = [0., 1., 2.];
    for (source, [knots, values], mention) in [
        ("interp(x, k, v)", [2, 3], "as many knots as values"),
        ("interp(x, k, v)", [0, 2], "as many knots as values"),
        ("interp(x, [0, 1, 2], v)", [0, 2], "as many knots as values"),
        ("interp(x, k, [1, 2])", [3, 0], "as many knots as values"),
        ("interp(x, [0, 1], v)", [0, 1], "at least 2"),
        ("diff(interp(x, k, v, 'monotone'), x)", [0, 0], "at least 2"),
        ("interp(x, [x, 0], v)", [0, 3], "must be above"),
        ("interp(x, -k, v)", [3, 3], "must be above"),
    ] {
        let arrays = [("k", &[knots][..], &numbers[..knots]), ("v", &[values], &numbers[..values])];
        let mut engines =
            Engines::of(|options| bound(source, signature, &arrays, options)).unwrap();
        for (engine, _, outcome) in engines.run_each(&[vec![0.5]], &[]) {
            let error = outcome.expect_err(source);
            let is_right = error.status() == Status::Domain && error.message().contains(mention);
            assert!(is_right, "{engine}: {}", error.report());
        }
    }
    let unbound = Program::compile("interp(x, k, v)", Some(signature)).unwrap();
    assert_eq!(
        unbound.eval(&[0.0], &[], &mut [0.0]).unwrap_err().status(),
        Status::InvalidArgument
    );
}

#[test]
fn programs_that_join_share_arrays_by_name() {
    let (ones, twos) = ([1.0; 2], [2.0; 3]);
    let with = |source, numbers: &[f64]| {
        bound(source, "x; q[]", &[("q", &[numbers.len()], numbers)], &Options::default()).unwrap()
    };
    let values = |program: Result<Program>| {
        let program = program.unwrap();
        let mut values = vec![0.0; program.outputs().len()];
        program.eval(&[1.0], &[], &mut values).map(|()| values).unwrap()
    };
    let (first, second) = (with("x*sum(q)", &ones), with("size(q)", &twos));
    assert_eq!(values(Program::merge(&[&first, &second])), [2., 2.]);
    assert_eq!(values(first.substitute("x", "y + q[0]", Some("y; q[]"))), [4.]);
    let own = second.with_own_arrays();
    // SAFETY: nothing else is running.
    unsafe { second.unbind_array("q").unwrap() };
    assert_eq!(values(own), [3.]);
    let lost = first.substitute("x", "y", Some("y")).unwrap_err();
    assert!(lost.report().contains("add q[] to the parameters"), "{}", lost.report());
    for signature in ["x; q[][2]", "x, q"] {
        let other = Program::compile("x", Some(signature)).unwrap();
        assert!(Program::merge(&[&first, &other]).unwrap_err().message().contains("'q' is both"));
        assert!(Program::merge(&[&other, &first]).unwrap_err().message().contains("'q' is both"));
    }
}
