//! A survey of every function that a formula can call: its intervals hold its sampled range, and
//! are not much wider.

use std::collections::BTreeSet;

use fastrand::Rng;
use hotexpr::{Batch, Interpolation, Interval, Options, Outside, Program};

use super::intervals::{builtin_calls, check_random};
use crate::common::Number;

const MODULES: [&str; 3] = [
    include_str!("../../src/graph/builtins/modules/shapes.hx"),
    include_str!("../../src/graph/builtins/modules/waves.hx"),
    include_str!("../../src/graph/builtins/modules/distributions.hx"),
];

/// The longest side of the boxes of each size.
const SIZES: [f64; 4] = [0.02, 0.3, 2.0, 20.0];
const BOXES: usize = 24;
const SAMPLES: usize = 400;
/// How much wider than the sampled range an interval may be, unless a case says otherwise.
const USUAL: f64 = 1.3;

/// An input's name says where it lies.
fn domain(name: &str) -> [f64; 2] {
    match name {
        "p" | "duty" => [0.0, 1.0],
        "inner" => [1.0 / 64.0, 63.0 / 64.0],
        "m" => [-20.0, 63.0 / 64.0],
        "positive" | "rate" | "scale" | "least" | "sd" | "k" | "r" => [0.5, 4.0],
        "shape" | "sigma" => [1.0, 2.0],
        "mu" => [-1.0, 1.0],
        _ => [-12.0, 12.0],
    }
}

/// Calls that stand in for the one with a function's own parameters, which has poles in most boxes,
/// needs arrays or constants, or is looser than usual. Each has its bound.
const CASES: &[(&str, f64)] = &[
    ("tan(3*inner - 1.5)", USUAL),
    ("sec(3*inner - 1.5)", USUAL),
    ("csc(3*inner)", USUAL),
    ("cot(3*inner)", USUAL),
    ("csch(positive)", USUAL),
    ("coth(positive)", USUAL),
    ("asin(2*p - 1)", USUAL),
    ("acos(2*p - 1)", USUAL),
    ("acosh(1 + positive)", USUAL),
    ("atanh(2*inner - 1)", USUAL),
    ("acot(positive)", USUAL),
    ("asec(1 + positive)", USUAL),
    ("acsc(-1 - positive)", USUAL),
    ("acoth(1 + positive)", USUAL),
    ("asech(inner)", USUAL),
    ("acsch(positive)", USUAL),
    ("k0(positive)", USUAL),
    ("k1(positive)", USUAL),
    ("lambertw(positive - 0.85)", USUAL),
    ("erfinv(2*inner - 1)", USUAL),
    ("log(positive)", USUAL),
    ("log2(positive)", USUAL),
    ("log10(positive)", USUAL),
    ("log1p(-m)", USUAL),
    ("rsqrt(positive)", USUAL),
    ("recip(positive)", USUAL),
    ("pow(positive, y)", USUAL),
    ("gamma(positive)", USUAL),
    ("gamma(inner - 2)", USUAL),
    ("lgamma(positive)", USUAL),
    ("lgamma(inner - 3)", USUAL),
    ("digamma(positive)", USUAL),
    ("digamma(inner - 3)", USUAL),
    ("polygamma(2, positive)", USUAL),
    ("sinc(x)", USUAL),
    ("j0(x)", 2.0),
    ("j1(x)", 3.0),
    ("jn(5, x)", 6.0),
    ("y0(1 - m)", 4.0),
    ("y1(1 - m)", 3.0),
    ("yn(3, 1 - m)", 3.0),
    ("fmod(x, positive)", 1.5),
    ("modulo(x, positive)", 1.5),
    ("modulo(x, 0.7)", USUAL),
    ("smoothstep(-positive, k, x)", USUAL),
    ("hash(floor(x), floor(y))", 3.0),
    ("hash(x, y, z)", USUAL),
    ("randn(x, y)", 4.0),
    ("bitand(floor(x), floor(y))", 2.0),
    ("bitor(floor(x), floor(y))", 2.0),
    ("bitxor(floor(x), floor(y))", 2.0),
    ("shl(floor(x), floor(k))", USUAL),
    ("shr(floor(x), floor(k))", 2.0),
    ("noise(x)", 5.0),
    ("noise(x, y)", 5.0),
    ("noise(x, y, z)", 5.0),
    // Arrays and tables
    ("fbm(x, 4)", 12.0),
    ("fbm(x, y, z, 3)", 8.0),
    ("diff(sin(x), x)", USUAL),
    ("grad(x*x*y, [x, y])[0]", USUAL),
    ("require(x > 0, sqrt(x), \"positive\")", USUAL),
    ("sum([w*v for w, v in zip(range(1, 4), [x, y, z])])", USUAL),
    ("choose(floor(8*inner), [3, 1, 4, 1, 5, 9, 2, 6])", USUAL),
    ("choose(floor(4*inner), [x, y, z, 1])", USUAL),
    ("sort([x, y, z])[1]", 2.0),
    ("reverse([x, y])[0]*size([x, y])", USUAL),
    ("dot([x, y], [a, b])", USUAL),
    ("dot([x - 1, y], [x - 1, y])", USUAL),
    ("cross([x, y, z], [a, b, c])[0]", USUAL),
    ("norm([x, y, z])", USUAL),
    ("normalize([x, positive])[0]", USUAL),
    ("normalize([x, y, inner])[1]", USUAL),
    ("vec2(x, y).y", USUAL),
    ("vec3(x).z", USUAL),
    ("vec4(vec2(x, y), 1, z).w", USUAL),
    ("transpose([[x, y], [a, b]])[0, 1]", USUAL),
    ("trace([[x, y], [a, b]])", USUAL),
    ("outer([x, y], [a, b])[0, 1]", USUAL),
    ("det([[x, y], [a, b]])", USUAL),
    ("inverse([[2, y], [0, 4]])[0, 1]", USUAL),
    ("weighted_choice(inner, [1, 3, 2])", USUAL),
    ("prod([x, y, z])", USUAL),
    ("mean([x, y, z])", USUAL),
    ("argmin([x, y, z])", USUAL),
    ("argmax([x, y, z])", USUAL),
    ("all([x > 0, y > 0])", USUAL),
    ("any([x > 0, y > 0])", USUAL),
    ("interp(x, [-9, 0, 1, 7], [2, -1, 3, 0])", USUAL),
    ("interp(x, [-9, 0, 1, 7], [2, -1, 3, 0], \"nearest\", \"clamp\")", USUAL),
    ("interp(x, [-9, 0, 1, 7], [2, -1, 3, 0], \"cubic\", \"extrapolate\")", 3.0),
    ("interp(x, [0, 1, 2, 3], [2, -1, 3, 2], \"cubic\", \"periodic\")", 2.0),
    // With values that vary, a small box around the middle of an interval counts as both halves.
    ("interp(x, [-9, 0, 1, 7], [a, b, c, 0], \"clamp\")", 250.0),
    ("u = range(-600, 600)/50; interp(x, u, sin(u), \"cubic\", \"clamp\")", USUAL),
    ("interp(x, [-9, 0, 1, 7], [2, -1, 3, 0], \"previous\", \"clamp\")", USUAL),
    ("interp(x, [-9, 0, 1, 7], [2, -1, 3, 4], \"monotone\", \"extrapolate\")", USUAL),
    ("interp(x, [0, 1, 2.5, 3], [2, 3, -1, 2], \"monotone\", \"periodic\")", USUAL),
    ("sheet(x, y)", 2.0),
    ("bent(x, y)", 10.0),
    ("interp(x, [1, 2, 2.5], [1, 3, 2], \"periodic\")", USUAL),
    ("interp(positive, 2^range(-9, 9), range(18)^2, \"extrapolate\")", USUAL),
    ("interp(if(x > 0, x, modulo(x - 1, 3) + 1), [0, 20], [0, 5], \"extrapolate\")", 2.0),
    ("plane(x, y)", USUAL),
    ("space(x, y, z)", USUAL),
    // Modules
    ("sd_sphere([x, y, z], r)", USUAL),
    ("sd_box([x, y, z], [1, 2, 3])", USUAL),
    ("sd_round_box([x, y, z], 3, 0.5)", USUAL),
    ("sd_plane([x, y, z], [1, 2, 3], c)", USUAL),
    ("sd_capsule([x, y, z], [-3, 0, 1], [4, 2, 1], r)", 2.0),
    ("sd_cylinder([x, y, z], r, 3)", USUAL),
    ("sd_torus([x, y, z], 5, r)", USUAL),
    ("sd_repeat(x, 1.7)", USUAL),
    ("sd_repeat(x, positive)", USUAL),
    ("sd_rotate([x, y, z], [1, 2, 3], 0.7)[0]", USUAL),
    ("sd_rotate([x, y, z], [0, 0, 1], t)[0]", 3.0),
    ("smooth_min(smooth_min(x, y, 0.1), z, 0.1)", 3.0),
    ("smooth_max(a, b, k)", 3.0),
    ("smooth_union(a, b, k)", 3.0),
    ("smooth_intersection(a, b, k)", 3.0),
    ("smooth_difference(a, b, k)", 3.0),
    ("fourier(t, [1, 0.5], [0.25, 2])", 2.0),
    ("square_series(t, 4)", 3.0),
    ("triangle_series(t, 4)", 3.0),
    ("sawtooth_series(t, 4)", 4.0),
    ("normal_pdf(x, mean, sd)", 2.0),
    ("lognormal_pdf(x, mu, sigma)", 6.0),
    ("lognormal_pdf(x, 0.5, 0.75)", 12.0),
    ("exponential_pdf(x, rate)", 4.5),
    ("weibull_pdf(x, shape, scale)", 4.5),
    ("weibull_pdf(x, 3, 2)", 3.5),
    ("pareto_pdf(x, shape, least)", 6.0),
    ("normal_quantile(inner, mean, sd)", USUAL),
    ("lognormal_quantile(inner, mu, sigma)", USUAL),
    ("exponential_quantile(inner, rate)", USUAL),
    ("weibull_quantile(inner, shape, scale)", USUAL),
    ("pareto_quantile(inner, shape, least)", USUAL),
    // As users write them
    ("x - floor(x)", USUAL),
    ("x - 1.7*floor(x/1.7)", USUAL),
    ("x - round(x/3)*3", USUAL),
    ("(x - y)*(x - y)", USUAL),
    ("if(x > 1, x, 1)", USUAL),
    ("if(x < y, y - x, x - y)", USUAL),
    ("if(x >= 1 and not x > 2, 1/x, 0)", USUAL),
    ("if(x < 1 or y < 1, 0, log(x*y))", USUAL),
];

fn options() -> Options {
    let mut options = Options::default();
    let knots: Vec<f64> = (-12..=12).map(f64::from).collect();
    let uneven = [-10.0, -3.0, 0.1, 1.0, 8.0];
    let values: Vec<f64> = (0..625).map(|at| (f64::from(at % 25 + at / 25) / 3.0).sin()).collect();
    let linear = Interpolation::Linear;
    options.set_table("plane", &[&knots, &knots], &values, linear, Outside::Clamp).unwrap();
    options
        .set_table("space", &[&uneven[..]; 3], &values[..125], linear, Outside::Extrapolate)
        .unwrap();
    let cubic = Interpolation::Cubic;
    options.set_table("sheet", &[&knots, &knots], &values, cubic, Outside::Clamp).unwrap();
    options
        .set_table("bent", &[&uneven[..]; 2], &values[..25], cubic, Outside::Extrapolate)
        .unwrap();
    options
}

fn names(source: &str) -> impl Iterator<Item = &str> {
    source.split(|it: char| it != '_' && !it.is_alphanumeric())
}

/// The cases, and a call of each function that they leave out.
fn calls() -> Vec<(String, f64)> {
    let definitions = MODULES.iter().flat_map(|text| text.lines());
    let public = definitions.filter(|line| line.starts_with(char::is_lowercase));
    let public = public.map(|line| line.split_once(" = ").unwrap().0.to_string());
    let intrinsics = include_str!("../../src/front/resolve/intrinsics.rs").split("(&[\"").skip(1);
    let intrinsics = intrinsics.map(|rest| format!("{}(a, b)", names(rest).next().unwrap()));
    let covered: BTreeSet<_> = CASES.iter().flat_map(|case| names(case.0).next()).collect();
    let is_left = |call: &String| !covered.contains(names(call).next().unwrap());
    // These give no number by themselves, and the cases use them.
    let intrinsics =
        intrinsics.filter(|call| !call.starts_with("range(") && !call.starts_with("zip("));
    let left = builtin_calls().chain(public).chain(intrinsics).filter(is_left);
    let cases = CASES.iter().map(|&(source, bound)| (source.to_string(), bound));
    cases.chain(left.map(|call| (call, USUAL))).collect()
}

/// A side of a box. Every other box lies across a tie or a lattice line.
fn side([lo, hi]: [f64; 2], size: f64, tie: Option<f64>, rng: &mut Rng) -> [f64; 2] {
    let middle = tie.filter(|tie| (lo..hi).contains(tie)).unwrap_or(lo + (hi - lo) * rng.f64());
    [-1.0, 1.0].map(|way| (middle + way * size * (0.2 + 0.3 * rng.f64())).clamp(lo, hi))
}

fn sample<T: Number>(Interval { lo, hi }: Interval<T>, rng: &mut Rng) -> T {
    let (lo, hi): (f64, f64) = (lo.into(), hi.into());
    let inside = lo + (hi - lo) * rng.f64();
    let special = [lo, hi, lo, hi, (2.0 * inside).round() / 2.0, 0.0];
    T::of(special.get(rng.usize(..10)).unwrap_or(&inside).clamp(lo, hi))
}

/// The worst ratio of an interval's width to the sampled one, and its box. Where a function is
/// nearly flat, the upper quartile of the sampled widths counts.
fn overestimate<T: Number>(program: &Program, source: &str, rng: &mut Rng) -> (f64, String) {
    let (batch, mut worst) = (Batch::<T>::new(program).unwrap(), (0.0, String::new()));
    for size in SIZES {
        let mut measure = |at: usize| {
            let tie = at.is_multiple_of(2).then(|| f64::from(rng.i32(-3..=3)) / 2.0);
            let sides = program.inputs().map(|name| side(domain(name), size, tie, rng).map(T::of));
            let sides: Vec<_> = sides.map(|[lo, hi]| Interval { lo, hi }).collect();
            let column = |&side| (0..SAMPLES).map(|_| sample(side, rng)).collect();
            let columns: Vec<Vec<T>> = sides.iter().map(column).collect();
            let (mut values, mut range) = (vec![T::default(); SAMPLES], [Interval::default()]);
            let columns: Vec<_> = columns.iter().map(Vec::as_slice).collect();
            // A point that fails has a NaN output.
            let _ = batch.eval(&columns, &[], &mut [&mut values]);
            let maybe_nan = program.eval_interval(&sides, &[], &mut range).unwrap();
            let [lo, hi]: [f64; 2] = [range[0].lo.into(), range[0].hi.into()];
            let values = values.iter().map(|&value| value.into());
            let is_held = |value: &f64| (lo..=hi).contains(value) || value.is_nan() && maybe_nan;
            assert_eq!(
                values.clone().find(|it| !is_held(it)),
                None,
                "{source}: {range:?} {sides:?}"
            );
            let [least, most] =
                [f64::min, f64::max].map(|pick| values.clone().fold(f64::NAN, pick));
            let noise = 1e-4 * (1.0 + most.abs());
            (most - least, hi - lo - noise, format!("{range:?} for {least}..{most} in {sides:?}"))
        };
        let boxes: Vec<_> = (0..BOXES).map(&mut measure).filter(|it| it.0.is_finite()).collect();
        assert!(boxes.len() >= BOXES / 4, "{source} needs a case with another domain");
        let mut widths: Vec<f64> = boxes.iter().map(|it| it.0).collect();
        widths.sort_by(f64::total_cmp);
        for (sampled, width, text) in boxes {
            let ratio = width / sampled.max(widths[widths.len() * 3 / 4]).max(1e-300);
            if ratio > worst.0 {
                worst = (ratio, text);
            }
        }
    }
    worst
}

#[test]
fn every_function_has_tight_intervals() {
    let (options, calls, mut loose) = (options(), calls(), String::new());
    assert!(calls.len() > 180, "only {} calls", calls.len());
    for (source, bound) in calls {
        let rng = &mut Rng::with_seed(5);
        let program = Program::compile_with(&source, None, &options)
            .unwrap_or_else(|error| panic!("{source} needs a case: {error}"));
        for (ratio, text) in [
            overestimate::<f64>(&program, &source, rng),
            overestimate::<f32>(&program, &source, rng),
        ] {
            if ratio > bound {
                loose += &format!("\n{source} is {ratio:.2} times too wide: {text}");
            }
        }
    }
    assert!(loose.is_empty(), "{loose}");
}

#[test]
fn every_function_is_enclosed_in_odd_boxes() {
    let (options, rng) = (options(), &mut Rng::with_seed(6));
    let builtins: BTreeSet<_> = builtin_calls().collect();
    for (source, _) in calls().into_iter().filter(|call| !builtins.contains(&call.0)) {
        let program = Program::compile_with(&source, None, &options).unwrap();
        check_random::<f64>(&program, 400, rng, &source);
        check_random::<f32>(&program, 400, rng, &source);
    }
}

#[test]
fn blends_and_noise_are_tight_where_they_change_branch() {
    let range = |source, lo, hi| {
        let (program, mut range) = (Program::compile(source, None).unwrap(), [Interval::default()]);
        let sides: Vec<_> = program.inputs().map(|_| Interval { lo, hi }).collect();
        program.eval_interval(&sides, &[], &mut range).unwrap();
        range[0]
    };
    let Interval { lo, hi } = range("smooth_min(smooth_min(x, y, 0.1), z, 0.1)", 5.0, 10.0);
    assert!(lo > 4.94 && hi == 10.0, "{lo} {hi}");
    for source in ["noise(x)", "noise(x, y)", "noise(x, y, z)"] {
        let Interval { lo, hi } = range(source, 0.99, 1.01);
        assert!(hi - lo < 0.05, "{source}: {lo} {hi}");
        for reach in [0.6, 1.0, 7.0, 1e300, f64::INFINITY] {
            let Interval { lo, hi } = range(source, -reach, reach);
            assert!(lo >= -1.0 && hi <= 1.0, "{source}: {lo} {hi}");
        }
    }
}

/// The least value lies just past the first knot, far below the chord from the box's end.
#[test]
fn a_spline_is_enclosed_from_beyond_its_end() {
    let source = "interp(x, [0, 1, 2], [0, 1, 6.04], 'cubic', 'extrapolate')";
    let (program, mut range) = (Program::compile(source, None).unwrap(), [Interval::default()]);
    program.eval_interval(&[Interval { lo: -1000.0, hi: 0.99 }], &[], &mut range).unwrap();
    assert!(range[0].lo <= 0.0 && range[0].lo > -1.0, "{range:?}");
}
