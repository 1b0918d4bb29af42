//! Every built-in function on every engine, while the host rounds down, up or toward zero.

use hotexpr::Program;

use super::POLYGAMMA;
use super::exact::CASES;
use super::format::Format;
use super::functions::FUNCTIONS;
use super::host_modes::{DIRECTED, under};
use super::samples::{Point, Sampler, fixed};
use crate::common::{Engines, Number, Rows, bits};

/// How many places point code may be from its result in round-to-nearest.
const PLACES: u64 = 4;
/// These formulas subtract nearly equal numbers, so their errors are relative to 1 or the arguments.
const CANCELLING: [&str; 5] = ["lerp", "smoothstep", "noise", "randn", "ellipd"];

/// How many numbers lie from `a` up to `b`, or down. Both zeros are one.
fn places_apart(format: Format, a: f64, b: f64) -> u64 {
    let rank = |x: f64| {
        let size = format.pick(x.abs().to_bits(), (x.abs() as f32).to_bits().into()) as i64;
        if x < 0.0 { -size } else { size }
    };
    match (a.is_nan(), b.is_nan()) {
        (false, false) => rank(a).abs_diff(rank(b)),
        (true, true) => 0,
        _ => u64::MAX,
    }
}

/// The complaints about `call` at `lanes` points a time. Point code packs three in a vector.
fn check<T: Number>(call: &str, format: Format, points: &[Point], lanes: usize) -> Vec<String> {
    let (source, signature) = match lanes {
        1 => (call.to_owned(), "x, y"),
        _ => (format!("f(x, y) = {call}; f(p, q); f(r, s); f(t, u)"), "p, q, r, s, t, u"),
    };
    let compile = |options: &_| Program::compile_with(&source, Some(signature), options);
    let mut engines = Engines::<T>::of(compile).unwrap();
    let row = |points: &[Point]| points.iter().flat_map(|&(x, y)| [T::of(x), T::of(y)]).collect();
    let rows: Rows<T> = points.chunks_exact(lanes).map(row).collect();
    assert!(!rows.is_empty());
    let nearest = engines.eval(&rows, &[], call).concat();

    let cancels = CANCELLING.iter().any(|name| call.starts_with(name));
    let mut complaints = Vec::new();
    for word in DIRECTED {
        let (runs, left) = under(word, || engines.eval_each(&rows, &[]).unwrap());
        assert_eq!(left & !0x3f, word, "{call} changed the control word");
        for (engine, results) in runs {
            let is_point_code = engine.ends_with("JIT") || engine.ends_with("prepared");
            let is_wrong = |&(&(x, y), (got, expected)): &(&Point, (f64, f64))| {
                if !is_point_code {
                    return bits(got) != bits(expected);
                }
                let scale =
                    if call.starts_with("lerp") { (1.0 + x.abs()) * (1.0 + y.abs()) } else { 0.0 };
                let scale = scale.max(expected.abs()).max(1.0);
                let slack = 2.0 * PLACES as f64 * f64::from(1 - format.digits()).exp2() * scale;
                places_apart(format, got, expected) > PLACES
                    && !(cancels && (got - expected).abs() <= slack)
            };
            let pairs = results.iter().flatten().zip(&nearest).map(|(&a, &b)| (a.into(), b.into()));
            complaints.extend(points.iter().zip(pairs).find(is_wrong).map(|(point, values)| {
                format!("{engine}, {word:#x}: {format:?} {source} at {point:?}: {values:?}")
            }));
        }
    }
    complaints
}

fn check_all(call: &str, format: Format, points: &[Point]) -> Vec<String> {
    let check = format.pick::<fn(&_, _, &_, _) -> _>(check::<f64>, check::<f32>);
    [1, 3].into_iter().flat_map(|lanes| check(call, format, points, lanes)).collect()
}

#[test]
fn functions_that_round() {
    let mut complaints = Vec::new();
    for function in FUNCTIONS {
        for format in Format::BOTH {
            let count = if function.is_screened { 1500 } else { 100 };
            let mut points = Sampler::new(function, format, 3).points(count);
            let stride = if function.is_binary() { 7 } else { 1 };
            points.extend(fixed(function, format).into_iter().step_by(stride));
            points.extend([1e-10, -1e-10, 0.98].map(|x| (format.round(x), 1.0)));
            complaints.extend(check_all(function.call, format, &points));
        }
    }
    assert!(complaints.is_empty(), "{complaints:#?}");
}

#[test]
fn exact_functions_and_formulas() {
    const NUMBERS: [f64; 12] =
        [0.0, 1e-10, 0.3, 0.5, 1.0, 2.5, 3.0, 6.0, 41.7, 8388607.5, 8388609.0, 4503599627370497.0];
    let others = [POLYGAMMA, "noise(x)", "noise(x, y, x)"];
    let calls = CASES.iter().map(|case| case.0).chain(others);
    let is_new = |call: &&str| FUNCTIONS.iter().all(|function| function.call != *call);
    let mut complaints = Vec::new();
    for call in calls.filter(is_new) {
        for format in Format::BOTH {
            let numbers = NUMBERS.into_iter().flat_map(|x| [x, -x]).map(|x| format.round(x));
            let mut points: Vec<_> =
                numbers.clone().flat_map(|x| numbers.clone().map(move |y| (x, y))).collect();
            // With equal edges it divides by `1 - 1`, which is `-0` when rounding down.
            points.retain(|&(_, y)| y != 1.0 || !call.starts_with("smoothstep"));
            complaints.extend(check_all(call, format, &points));
        }
    }
    assert!(complaints.is_empty(), "{complaints:#?}");
}

/// Batches divide by a reciprocal, which is exact only in round-to-nearest.
#[test]
fn exact_quotients_stay_exact() {
    let mut engines = Engines::<f64>::new("floor(x/3); ceil(x/p)", Some("x; p")).unwrap();
    let points: Rows<f64> = (1..500).map(|n| vec![21.0 * f64::from(n)]).collect();
    let expected: Rows<f64> = (1..500).map(|n| vec![f64::from(7 * n), f64::from(3 * n)]).collect();
    for word in DIRECTED {
        for (engine, results) in under(word, || engines.eval_each(&points, &[7.0]).unwrap()).0 {
            assert_eq!(results, expected, "{engine}, {word:#x}");
        }
    }
}
