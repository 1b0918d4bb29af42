//! No point leaves its enclosure, and enclosures are tight where they can be.

use fastrand::Rng;
use hotexpr::{HostFunction, Interval, Options, Program, Status};

use crate::common::generator::{Formula, value};
use crate::common::{Number, bits, corpus};

const INF: f64 = f64::INFINITY;

fn range(source: &str, [lo, hi]: [f64; 2]) -> ([f64; 2], bool) {
    let (program, mut out) =
        (Program::compile(source, Some("x; n")).unwrap(), [Interval::default()]);
    let maybe_nan = program.eval_interval(&[Interval { lo, hi }], &[1.0], &mut out).unwrap();
    ([out[0].lo, out[0].hi], maybe_nan)
}

#[test]
fn exact_results_are_not_widened() {
    for (source, input, expected) in [
        ("x^2", [-1.0, 2.0], [0.0, 4.0]),
        ("x*x", [-1.0, 2.0], [0.0, 4.0]),
        ("x^3", [-1.0, 2.0], [-1.0, 8.0]),
        ("x^-2", [-1.0, 2.0], [0.25, INF]),
        ("x^(n + 1)", [-3.0, 2.0], [0.0, 9.0]),
        ("x^(log2(8*n)/3 + cbrt(8*n))", [-3.0, 2.0], [-27.0, 8.0]),
        ("abs(x)", [-3.0, 2.0], [0.0, 3.0]),
        ("sqrt(x)/4 + 0.5", [4.0, 9.0], [1.0, 1.25]),
        ("sin(x)", [0.0, 2.0], [0.0, 1.0]),
        ("cos(x)", [-1.0, 4.0], [-1.0, 1.0]),
        ("exp(x)", [-INF, 0.0], [0.0, 1.0]),
        ("k1(x)", [0.0, INF], [0.0, INF]),
        ("softplus(x)", [-INF, INF], [0.0, INF]),
        ("x < 3", [1.0, 2.0], [1.0, 1.0]),
        ("x < 2", [1.0, 2.0], [0.0, 1.0]),
        ("if(x > 0, x, 1/0)", [1.0, 2.0], [1.0, 2.0]),
        ("if(x > 1.5, 10, -x)", [1.0, 2.0], [-1.5, 10.0]),
        ("fmod(x, 4)", [5.0, 6.0], [1.0, 2.0]),
        ("modulo(x, 4)", [-3.0, -2.0], [1.0, 2.0]),
        ("fract(x)", [0.5, 1.5], [0.0, 1.0]),
        ("ifnan(sqrt(x), 7)", [-1.0, 4.0], [0.0, 7.0]),
        ("1/3", [0.0, 0.0], [1.0 / 3.0, (1.0_f64 / 3.0).next_up()]),
        ("x + 1e-30", [1.0, 1.0], [1.0, 1.0_f64.next_up()]),
        ("x*x", [1e-200, 1e200], [0.0, INF]),
    ] {
        assert_eq!(range(source, input), (expected, false), "{source}");
    }
    let ([lo, hi], _) = range("0.1", [0.0; 2]);
    assert!(lo < 0.1 && hi >= 0.1, "the double is above one tenth");
}

#[test]
fn nan_is_reported() {
    assert_eq!(range("sqrt(x)", [-1.0, 4.0]), ([0.0, 2.0], true));
    assert_eq!(range("asec(x)", [0.0, 1.0]), ([0.0, 0.0], true));
    assert_eq!(range("1/x", [-1.0, 4.0]), ([-INF, INF], false));
    assert_eq!(range("require(x > 0, x, \"sign\") > -5", [-1.0, 4.0]), ([1.0, 1.0], true));
    for source in ["log(x) + 1", "acoth(x/4)", "require(x > 0, x, \"sign\") > 0"] {
        let ([lo, hi], maybe_nan) = range(source, [-2.0, -1.0]);
        assert!(lo.is_nan() && hi.is_nan() && maybe_nan, "{source}");
    }
    let program = Program::compile("x", None).unwrap();
    let error =
        program.eval_interval(&[Interval { lo: 2.0, hi: 1.0 }], &[], &mut [Interval::default()]);
    assert_eq!(error.unwrap_err().status(), Status::InvalidArgument);
}

#[test]
fn host_functions_need_an_interval_form() {
    let twice = |name| {
        HostFunction::new(name, 1..=1, |x, y| {
            y[0] = 2.0 * x[0];
            true
        })
    };
    let mut options = Options::default();
    options.functions.add(twice("plain")).unwrap();
    let function = twice("twice").with_interval_form(|x, y| {
        assert!(x[0].lo > 0.0, "a branch that is not taken calls nothing");
        y[0] = Interval { lo: 2.0 * x[0].lo, hi: 2.0 * x[0].hi };
        true
    });
    options.functions.add(function).unwrap();
    let boxes = [[1.0, 2.0], [-2.0, -1.0]].map(|[lo, hi]| Interval { lo, hi });
    let mut out = [Interval::default(); 2];
    let mut eval = |source| {
        Program::compile_with(source, None, &options)?.eval_intervals(
            2,
            &boxes,
            &[],
            &mut out,
            None,
        )
    };
    let error = eval("1 + plain(x)").unwrap_err();
    assert_eq!((error.status(), error.place().unwrap().column), (Status::UnsupportedOperation, 5));
    eval("x > 0 ? twice(x) : 0").unwrap();
    assert_eq!(out, [Interval { lo: 2.0, hi: 4.0 }, Interval::point(0.0)]);
}

fn random_interval<T: Number>(rng: &mut Rng) -> Interval<T> {
    let draw = |rng: &mut Rng| match rng.u8(..6) {
        0 => T::of(rng.i32(-8..8) as f64 / 2.0),
        1 => T::of(rng.i32(-8..8) as f64 * std::f64::consts::FRAC_PI_2),
        2 => T::of((rng.f64() - 0.5) * 2_f64.powi(rng.i32(-60..12))),
        _ => value::<T>(rng, 0.2),
    };
    let a = draw(rng);
    let b = match rng.u8(..4) {
        0 => a,
        1 => draw(rng),
        _ => T::of(a.into() + (rng.f64() - 0.5) * 2_f64.powi(rng.i32(-50..3))),
    };
    match a.partial_cmp(&b) {
        Some(std::cmp::Ordering::Greater) => Interval { lo: b, hi: a },
        Some(_) => Interval { lo: a, hi: b },
        None => Interval::point(a),
    }
}

fn sample<T: Number>(interval: Interval<T>, rng: &mut Rng) -> T {
    let (lo, hi): (f64, f64) = (interval.lo.into(), interval.hi.into());
    let (near, far, t) = (lo.max(-1e30), hi.min(1e30), rng.f64());
    let point = T::of(match rng.u8(..8) {
        0 => lo,
        1 => hi,
        2 => [0.0, -0.0][rng.usize(..2)],
        3 => (near + (far - near) * t).round(),
        4 => near + (far - near) * t.powi(30),
        _ => near + (far - near) * t,
    });
    if interval.lo <= point && point <= interval.hi { point } else { interval.lo }
}

/// Checks sampled points of each box, and that a batch gives what single calls do.
pub fn check<T: Number>(
    program: &Program,
    boxes: &[Vec<Interval<T>>],
    params: &[T],
    context: &str,
) {
    let (width, rng) = (program.outputs().len(), &mut Rng::with_seed(1));
    let mut ranges = vec![Interval::default(); boxes.len() * width];
    let mut maybe_nan = vec![false; ranges.len()];
    let flat = boxes.concat();
    program.eval_intervals(boxes.len(), &flat, params, &mut ranges, Some(&mut maybe_nan)).unwrap();
    let (mut single, mut values) = (vec![Interval::default(); width], vec![T::default(); width]);
    for ((inputs, ranges), maybe_nan) in
        boxes.iter().zip(ranges.chunks(width)).zip(maybe_nan.chunks(width))
    {
        program.eval_interval(inputs, params, &mut single).unwrap();
        let all_bits =
            |it: &[Interval<T>]| it.iter().map(|it| [bits(it.lo), bits(it.hi)]).collect::<Vec<_>>();
        assert_eq!(all_bits(&single), all_bits(ranges), "{inputs:?}: {context}");
        for _ in 0..12 {
            let point: Vec<T> = inputs.iter().map(|&interval| sample(interval, rng)).collect();
            // A point that fails has NaN outputs.
            let _ = program.eval(&point, params, &mut values);
            for ((&value, range), &maybe_nan) in values.iter().zip(ranges).zip(maybe_nan) {
                let inside =
                    range.lo <= value && value <= range.hi || value.into().is_nan() && maybe_nan;
                assert!(
                    inside,
                    "{value:?} at {point:?} is not in {range:?} of {inputs:?}; {params:?}: {context}"
                );
            }
        }
    }
}

pub fn check_random<T: Number>(program: &Program, count: usize, rng: &mut Rng, context: &str) {
    let boxes: Vec<Vec<_>> =
        (0..count).map(|_| program.inputs().map(|_| random_interval::<T>(rng)).collect()).collect();
    let params: Vec<T> = program.params().map(|_| value(rng, 0.1)).collect();
    check(program, &boxes, &params, context);
}

/// A call of each built-in, from the manual's list.
pub fn builtin_calls() -> impl Iterator<Item = String> {
    let rows = include_str!("../../docs/functions.md").lines();
    let calls = rows.filter_map(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0));
    assert!(calls.clone().count() > 80);
    calls.map(|call| call.replace(", ...", ""))
}

#[test]
fn every_builtin_is_enclosed() {
    let rng = &mut Rng::with_seed(2);
    let more =
        ["x^3", "x^-3", "x^-4", "x^0", "x^(0.1*30)", "x^(0.1*5)", "x^40", "x/y", "x*y", "x - y"];
    let table = "choose(x*20, [sin(k^2) for k in range(300)])";
    for source in builtin_calls().chain(more.into_iter().chain([table]).map(String::from)) {
        let program = Program::compile(&source, None).unwrap();
        check_random::<f64>(&program, 1500, rng, &source);
        check_random::<f32>(&program, 1500, rng, &source);
    }
}

/// Random boxes seldom meet the edge of this domain, or terms that cancel.
#[test]
fn the_hard_places_of_lambertw_and_logaddexp_are_enclosed() {
    fn about<T: Number>(source: &str, centre: &[f64]) {
        let side = |at: f64, reach: f64| Interval { lo: T::of(at), hi: T::of(at + reach) };
        let boxes = (1..60).map(|k| centre.iter().map(|&at| side(at, 0.5_f64.powi(k))).collect());
        check::<T>(&Program::compile(source, None).unwrap(), &Vec::from_iter(boxes), &[], source);
    }
    let shares = (1..50).map(|k| f64::from(k) / 100.0);
    let sums = shares.map(|p| ("logaddexp(x, y)", vec![p.ln(), (1.0 - p).ln()]));
    for (source, centre) in sums.chain([("lambertw(x)", vec![-1.0 / std::f64::consts::E])]) {
        about::<f64>(source, &centre);
        about::<f32>(source, &centre);
    }
}

#[test]
fn random_programs_are_enclosed() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..1000 {
        let formula = Formula::with(rng, &[&["require(@ > 0, @, \"positive\")"]]);
        let source = formula.source();
        let program = Program::compile(&source, Some(&formula.signature())).unwrap();
        check_random::<f64>(&program, 21, rng, &source);
        if program.scratch_len::<f32>().is_ok() {
            check_random::<f32>(&program, 18, rng, &source);
        }
    }
}

#[needs_corpus::needs_corpus]
#[test]
fn the_corpus_is_enclosed() {
    let rng = &mut Rng::with_seed(4);
    for entry in ["formulas", "shapes", "odes"].into_iter().flat_map(corpus::read) {
        let program = Program::compile(&entry.source, Some(&entry.signature)).unwrap();
        let around = |(at, centre): (usize, &Vec<f64>)| {
            let share = 0.1_f64.powi(at as i32);
            let sides = centre.iter().zip(&entry.ranges);
            sides
                .map(|(&lo, range)| Interval { lo, hi: lo + (range[1] - range[0]).abs() * share })
                .collect()
        };
        let boxes: Vec<_> = entry.random_points(5, rng).iter().enumerate().map(around).collect();
        check(&program, &boxes, &entry.params, &entry.name);
    }
}

/// Some enclosures end exactly where the true function does, so no kernel may round past that.
#[test]
fn kernels_stay_within_the_bounds_of_their_functions() {
    fn sweep<T: Number>(source: &str, centre: f64, reach: f64) {
        let (program, mut range) = (Program::compile(source, None).unwrap(), [Interval::default()]);
        let [lo, hi] = [centre.min(centre + reach), centre.max(centre + reach)].map(T::of);
        program.eval_interval(&[Interval { lo, hi }], &[], &mut range).unwrap();
        let point = |k| T::of(centre + reach * 0.999_f64.powi(k));
        let points: Vec<T> = (0..30_000).map(point).collect();
        let mut values = points.clone();
        hotexpr::Batch::new(&program).unwrap().eval(&[&points], &[], &mut [&mut values]).unwrap();
        let outside = values.iter().position(|it| !(range[0].lo..=range[0].hi).contains(it));
        assert_eq!(outside.map(|at| points[at]), None, "{source} leaves {range:?}");
    }
    let flat = ["tanh(x)", "erf(x)", "erfc(x)", "sigmoid(x)", "expm1(x)", "sinc(x)", "cos(x)"];
    let anchored = ["exp(x)", "exp2(x)", "exp10(x)", "i0(x)", "i1(x)", "smoothstep(-1, 0, x)"];
    let at_zero = flat.into_iter().chain(anchored).map(|source| (source, 0.0, 60.0));
    let peaks =
        (1..9).map(|k| (["cos(x)", "sin(x)"][k % 2], k as f64 * std::f64::consts::FRAC_PI_2, 0.01));
    for (source, centre, reach) in at_zero.chain(peaks) {
        for reach in [reach, -reach] {
            sweep::<f64>(source, centre, reach);
            sweep::<f32>(source, centre, reach);
        }
    }
}

/// A side of a branch may assume its condition, and nothing outside it may.
#[test]
fn random_branches_on_their_own_values_are_enclosed() {
    let rng = &mut Rng::with_seed(7);
    for _ in 0..300 {
        let mut source = String::from("v0 = x; v1 = y; v2 = sqrt(x); v3 = 0.5");
        for at in 4..10 {
            let [a, b, c, d] = [(); 4].map(|()| format!("v{}", rng.usize(..at)));
            let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
            let [first, second] = [(); 2].map(|()| pick(&["<", "<=", ">", ">=", "=="]));
            let condition = match pick(&["", "and", "or", "and not", "or not"]) {
                "" => format!("{a} {first} {b}"),
                link => format!("{a} {first} {b} {link} {c} {second} {d}"),
            };
            let [yes, no] =
                [(); 2].map(|()| pick(&["A", "A - B", "B - A", "min(C, D)", "A*A*A", "C - D"]));
            let sides = [("A", &a), ("B", &b), ("C", &c), ("D", &d)].into_iter();
            let sides =
                sides.fold(format!("{yes}, {no}"), |text, (from, to)| text.replace(from, to));
            source += &format!("; v{at} = if({condition}, {sides})");
        }
        source += &format!("; v9; v{}", rng.usize(..10));
        let program = Program::compile(&source, Some("x, y")).unwrap();
        check_random::<f64>(&program, 40, rng, &source);
        check_random::<f32>(&program, 20, rng, &source);
    }
}
