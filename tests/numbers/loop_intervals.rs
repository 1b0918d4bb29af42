//! Intervals hold the results of loops, also where the count of turns is not decided.

use fastrand::Rng;
use hotexpr::{Interval, Program};

use super::intervals::{check, check_random};
use crate::common::Number;
use crate::common::loops::{self, ANALYTIC, REAL, bind, bound, compile};

const INF: f64 = f64::INFINITY;

fn range(program: &Program, sides: &[[f64; 2]]) -> ([f64; 2], bool) {
    let inputs = Vec::from_iter(sides.iter().map(|&[lo, hi]| Interval { lo, hi }));
    let mut out = [Interval::default()];
    let maybe_nan = program.eval_interval(&inputs, &[], &mut out).unwrap();
    ([out[0].lo, out[0].hi], maybe_nan)
}

fn small_box<T: Number>(width: usize, reach: f64, rng: &mut Rng) -> Vec<Interval<T>> {
    let size = reach * 0.25_f64.powi(rng.i32(0..8));
    let corners = (0..width).map(|_| reach * (2.0 * rng.f64() - 1.0));
    corners.map(|lo| Interval { lo: T::of(lo), hi: T::of(lo + size) }).collect()
}

#[test]
fn known_ranges() {
    for (source, input, expected, maybe_nan) in [
        ("{ k = 0; while k < x { k += 1 }; k }", [2.5, 10.0], [3.0, 10.0], false),
        ("{ s = 0; for k in range(x) { s += k }; s }", [3.0, 5.0], [3.0, 10.0], false),
        ("{ while x > 1 { x /= 2 }; x }", [3.0, 1e9], [0.5, 1.0], false),
        ("{ while x < 0 { x += 1 }; x }", [-7.5, 0.5], [0.0, 1.0], false),
        ("sum([k*x for k in range(100000)])", [1.0, 2.0], [4999950000.0, 9999900000.0], false),
        (
            "{ s = 0; for k in range(99) { if k > x { break }; s += 1 }; s }",
            [4.0, 6.0],
            [5.0, 7.0],
            false,
        ),
        // The points that do not leave at once never do.
        ("{ k = 0; while x > 0 { k += 1 }; k }", [-1.0, 1.0], [0.0, INF], true),
        ("{ while x > 0 { x += 1 }; x }", [-1.0, 1.0], [-1.0, 0.0], true),
        ("{ while x > 1 { x /= 2 }; x }", [3.0, INF], [0.5, 1.0], true),
        ("{ k = 0; while k < x { k += 1 }; k }", [2.0, 1e300], [2.0, 1e300_f64.next_up()], true),
        (
            "{ while x < 9 { x = require(x < 2, x + 8, \"low\") }; x }",
            [1.0, 3.0],
            [9.0, 10.0],
            true,
        ),
    ] {
        let program = Program::compile(source, Some("x")).unwrap();
        assert_eq!(range(&program, &[input]), (expected, maybe_nan), "{source}");
    }
    for source in
        ["{ while true { x = -x }; x }", "{ while true {}; x }", "{ while x > 0 { x += 1 }; x }"]
    {
        let ([lo, hi], maybe_nan) =
            range(&Program::compile(source, Some("x")).unwrap(), &[[1.0, 2.0]]);
        assert!(lo.is_nan() && hi.is_nan() && maybe_nan, "{source}: {lo}, {hi}");
    }
    let contraction = "{ s = 0; while hash(s, x) < 0.9 { s = s/2 + 1 }; s }";
    let ([lo, hi], _) = range(&Program::compile(contraction, Some("x")).unwrap(), &[[0.0, 1.0]]);
    assert!(lo == 0.0 && (2.0..2.01).contains(&hi), "{lo}, {hi}");
}

#[test]
fn a_decided_loop_is_as_tight_as_its_written_out_form() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..300 {
        let turns = rng.usize(1..5);
        let sources = loops::with_written_out(rng, &[ANALYTIC, REAL].concat(), turns, false);
        let programs = sources.each_ref().map(|source| compile(source));
        for _ in 0..8 {
            let (inputs, params) = (small_box(2, 3.0, rng), [rng.f64(), 0.0]);
            let [(looped, may_fail), (written, may_too)] = programs.each_ref().map(|program| {
                let mut out = vec![Interval::default(); program.outputs().len()];
                let maybe_nan = bound::<f64>(program).eval_interval(&inputs, &params, &mut out);
                (out, maybe_nan.unwrap())
            });
            let is_within = |(own, other): (&Interval, &Interval)| {
                own.lo.is_nan() || other.lo <= own.lo && own.hi <= other.hi
            };
            assert!(
                looped.iter().zip(&written).all(is_within) && may_fail <= may_too,
                "{looped:?} against {written:?} over {inputs:?}; {params:?}: {}",
                sources[0]
            );
        }
    }
}

#[test]
fn random_loops_are_enclosed() {
    fn check_both<T: Number>(program: &Program, rng: &mut Rng, source: &str) {
        let boxes = Vec::from_iter((0..21).map(|_| small_box::<T>(2, 4.0, rng)));
        let params = [T::of(4.0 * rng.f64() - 2.0), T::of(rng.u8(..6).into())];
        check(bound::<T>(program), &boxes, &params, source);
        check_random::<T>(program, 8, rng, source);
    }
    let rng = &mut Rng::with_seed(2);
    for _ in 0..400 {
        let source = loops::block(rng);
        let program = compile(&source);
        check_both::<f64>(&program, rng, &source);
        check_both::<f32>(&program, rng, &source);
    }
}

const MANDELBROT: &str = "{ a = 0; b = 0; k = 0
    while k < 200 and a^2 + b^2 <= 4 { a, b = a^2 - b^2 + x, 2*a*b + y; k += 1 }
    k }";
const MANDELBROT_WITH_BREAK: &str = "{ a = 0; b = 0; k = 0
    while true { a, b = a^2 - b^2 + x, 2*a*b + y; k += 1; if a^2 + b^2 > 4 or k == 200 { break } }
    k }";
const MANDELBULB: &str = "{ w = [x, y, z]; dr = 1; r = 0
    for k in range(40) {
        r = norm(w)
        if r > 2 { break }
        theta = 8*acos(w.z/r); phi = 8*atan2(w.y, w.x)
        dr = 8*r^7*dr + 1
        w = r^8*[sin(theta)*cos(phi), sin(phi)*sin(theta), cos(theta)] + [x, y, z]
    }
    0.5*log(r)*r/dr }";
const MENGER: &str = "{ d = max(abs(x), abs(y), abs(z)) - 1; s = 1
    while s < 80 {
        a = modulo([x, y, z]*s, 2) - 1; s *= 3; r = abs(1 - 3*abs(a))
        d = max(d, (min(max(r.x, r.y), max(r.y, r.z), max(r.z, r.x)) - 1)/s)
    }
    d }";

#[test]
fn fractals_get_useful_bounds() {
    let rng = &mut Rng::with_seed(3);
    // Of small boxes, the share in which the range is narrower than this.
    for (source, width, share) in [
        (MANDELBROT, 1.5, 0.8),
        (MANDELBROT_WITH_BREAK, 1.5, 0.8),
        (MANDELBULB, 0.1, 0.7),
        (MENGER, 0.01, 0.99),
    ] {
        let program = Program::compile(source, None).unwrap();
        let dimension = program.inputs().len();
        let boxes = Vec::from_iter((0..50).map(|_| small_box::<f64>(dimension, 1.5, rng)));
        check(&program, &boxes, &[], source);
        let is_narrow = |_: &usize| {
            let corners = (0..dimension).map(|_| 3.0 * rng.f64() - 1.5);
            let sides = Vec::from_iter(corners.map(|lo| [lo, lo + 0.001]));
            let ([lo, hi], maybe_nan) = range(&program, &sides);
            hi - lo < width && !maybe_nan
        };
        let narrow = (0..200).filter(is_narrow).count();
        assert!(narrow as f64 >= 200.0 * share, "{narrow}: {source}");
    }
    for source in [MANDELBROT, MANDELBROT_WITH_BREAK] {
        let program = Program::compile(source, None).unwrap();
        assert_eq!(range(&program, &[[-0.1, 0.1]; 2]), ([200.0; 2], false), "{source}");
        assert_eq!(range(&program, &[[-2.0, 2.0]; 2]), ([1.0, 200.0], false), "{source}");
    }
}

#[test]
fn nests_take_no_exponential_time() {
    for (depth, least) in [(3, 0.0), (6, 0.0), (40, -INF), (2000, -INF)] {
        for head in ["for k# in range(x)", "while s < x", "while hash(s, x) < 0.5"] {
            let heads = (0..depth).map(|at| head.replace('#', &at.to_string()) + " { s += 1; ");
            let source =
                format!("{{ s = 0; {}{}; s }}", String::from_iter(heads), "}".repeat(depth));
            let program = Program::compile(&source, Some("x")).unwrap();
            let ([lo, hi], maybe_nan) = range(&program, &[[0.0, 1e9]]);
            assert!(
                (least..=0.0).contains(&lo) && hi >= 1e9 && maybe_nan,
                "{depth}, {head}: {lo}, {hi}"
            );
        }
    }
}

#[test]
fn an_index_holds_each_entry_that_it_may_reach() {
    let (rng, (height, width)) = (&mut Rng::with_seed(4), (37, 45));
    let program = Program::compile("q[floor(i)][floor(j)]", Some("i, j; q[][]")).unwrap();
    for _ in 0..3 {
        let numbers = Vec::from_iter((0..height * width).map(|_| rng.f64()));
        bind::<f64>(&program, &[height, width], &numbers);
        let mut ends = |length: usize| {
            let [a, b] = [(); 2].map(|()| rng.usize(..length));
            if rng.u8(..4) == 0 { [0, length - 1] } else { [a.min(b), a.max(b)] }
        };
        // So many that the later ones are answered from a summary.
        let windows = Vec::from_iter((0..100).map(|_| [ends(height), ends(width)]));
        let side = |&[lo, hi]: &[usize; 2]| Interval { lo: lo as f64, hi: hi as f64 + 0.5 };
        let inputs = Vec::from_iter(windows.as_flattened().iter().map(side));
        let mut ranges = vec![Interval::default(); windows.len()];
        program.eval_intervals(windows.len(), &inputs, &[], &mut ranges, None).unwrap();
        for ([rows, columns], range) in windows.into_iter().zip(ranges) {
            let row = |row: usize| &numbers[row * width..][columns[0]..=columns[1]];
            let entries = (rows[0]..=rows[1]).flat_map(row).copied();
            let lo = entries.clone().fold(INF, f64::min);
            assert_eq!(range, Interval { lo, hi: entries.fold(-INF, f64::max) });
        }
    }
    let program = Program::compile("q[i] + size(q)", Some("i; q[]")).unwrap();
    for numbers in [&[3.0, f64::NAN, -1.0, INF][..], &[2.0], &[]] {
        bind::<f64>(&program, &[numbers.len()], numbers);
        check_random::<f64>(&program, 200, rng, "q[i]");
        bind::<f32>(&program, &[numbers.len()], numbers);
        check_random::<f32>(&program, 200, rng, "q[i]");
    }
    bind::<f64>(&program, &[3], &[3.0, 8.0, -1.0]);
    assert_eq!(range(&program, &[[1.0, 1.0]]), ([11.0; 2], false));
    assert_eq!(range(&program, &[[1.0, 7.0]]), ([2.0, 11.0], true));
}
