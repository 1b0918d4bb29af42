//! Loops and the host's arrays in checked, complex and double-double numbers.

use std::sync::{Arc, Mutex};

use fastrand::Rng;
use hotexpr::{
    DoubleDouble, Evaluator, HostFunction, Interval, Operation, Options, Program, Result, Status,
};

use super::checked::compare_with_nans;
use crate::common::generator::value;
use crate::common::loops::{self, ANALYTIC, REAL, SIGNATURE, bind, bound, compile};
use crate::common::{Engines, Number, bits};

fn checked(program: &Program, point: &[f64], params: &[f64]) -> Result<Vec<f64>> {
    let mut outputs = vec![0.0; program.outputs().len()];
    program.eval_checked(point, params, &mut outputs).map(|()| outputs)
}

fn precise(program: &Program, point: &[f64], params: &[f64]) -> Result<Vec<DoubleDouble>> {
    let [point, params] = [point, params].map(|it| Vec::from_iter(it.iter().map(|&x| x.into())));
    let mut outputs = vec![DoubleDouble::default(); program.outputs().len()];
    program.eval_double_double(&point, &params, &mut outputs).map(|()| outputs)
}

#[test]
fn a_fault_is_found_in_its_turn() {
    let roots = "{ v = x; for k in range(n) { v = sqrt(v) - 1 }; v }";
    let growth = "{ v = x; for k in range(n) { v = v*1e100 }; v }";
    let late = "{ v = x; for k in range(n) { v = v*1e100 }; v - v }";
    let fixed = "{ s = 0; for k in range(n) { s += 1/x }; s }";
    let hidden = "{ s = 0; for k in range(n) { s += 1/(x - k) > 0 }; s }";
    let required = "{ v = x; for k in range(n) { v = require(v > 0, v - 1, \"left\") }; v }";
    for (source, x, good_turns, message, column, mentions) in [
        (roots, 25.0, 4.0, "domain error: sqrt(-1)", 34, "turn 5"),
        (growth, 3e50, 2.0, "overflow: 3e250 * 1e100", 35, ""),
        (late, 3e50, 2.0, "domain error: inf - inf", 47, "overflow: 3e250 * 1e100"),
        (fixed, 0.0, 0.0, "division by zero: 1 / 0", 36, "turn 1"),
        (hidden, 3.0, 3.0, "division by zero: 1 / 0", 36, "turn 4"),
        (required, 2.0, 2.0, "requirement failed: left", 34, ""),
    ] {
        let program = Program::compile(source, Some("x; n")).unwrap();
        checked(&program, &[x], &[good_turns]).unwrap();
        for turns in [good_turns + 1.0, good_turns + 9.0] {
            let error = checked(&program, &[x], &[turns]).unwrap_err();
            assert_eq!((error.message(), error.place().unwrap().column), (message, column));
            assert!(error.report().contains(mentions), "{}", error.report());
            compare_with_nans(&program, &[vec![7e9], vec![x]], &[turns], source);
        }
    }
}

#[test]
fn an_infinity_that_a_loop_carries_hides_no_fault_among_nans() {
    for body in [
        "m = inf; for k in range(n) { m = m - m }",
        "m = 1; for k in range(n) { s = m - m; m = inf }",
    ] {
        let source = format!("{{ s = 0; {body}; x + (m + s > y) }}");
        let program = Program::compile(&source, Some("x, y; n")).unwrap();
        assert_eq!(compare_with_nans(&program, &[vec![1.0, 2.0]], &[0.0], &source), [true]);
        assert_eq!(compare_with_nans(&program, &[vec![1.0, 2.0]], &[2.0], &source), [false]);
        let source = format!("{{ s = 0; if y > 0 {{ {body}; s += m }}; x + (s > y) }}");
        let program = Program::compile(&source, Some("x, y; n")).unwrap();
        let points = [vec![f64::NAN, 0.0], vec![f64::NAN, 1.0]];
        assert_eq!(compare_with_nans(&program, &points, &[2.0], &source), [true, false]);
    }
}

#[test]
fn loops_equal_their_written_out_forms() {
    let (rng, mut faults) = (&mut Rng::with_seed(1), 0);
    for _ in 0..150 {
        let (turns, exits) = (rng.usize(1..5), rng.bool());
        let sources = loops::with_written_out(rng, &[ANALYTIC, REAL].concat(), turns, exits);
        let programs = sources.each_ref().map(|source| compile(source));
        for _ in 0..12 {
            let (point, params) = ([value(rng, 0.1), value(rng, 0.1)], [value(rng, 0.1), 0.0]);
            let [looped, written] = programs.each_ref().map(|program| {
                let tidy = |error: hotexpr::Error| error.message().to_owned();
                let parts = |it: &DoubleDouble| [bits(it.hi), bits(it.lo)];
                let checked = checked(bound::<f64>(program), &point, &params).map_err(tidy);
                let precise = precise(program, &point, &params).map_err(tidy);
                let checked = checked.map(|it| Vec::from_iter(it[..3].iter().map(|&it| bits(it))));
                (checked, precise.map(|it| Vec::from_iter(it[..3].iter().map(parts))))
            });
            faults += usize::from(looped.0.is_err());
            assert_eq!(looped, written, "{point:?}; {params:?}: {}", sources[0]);
        }
    }
    assert!((100..1500).contains(&faults), "{faults}");
}

#[test]
fn no_reducer_has_a_fault_of_its_own() {
    for name in "size sum prod mean min max argmin argmax all any".split(' ') {
        for list in ["range(x)", "range(300)", "range(x) if k > 0", "range(3) if k < x"] {
            let text = format!("{name}([cos(x*k) for k in {list}])");
            let (program, mut plain) = (Program::compile(&text, Some("x")).unwrap(), [0.0]);
            program.eval(&[3.0], &[], &mut plain).unwrap();
            assert_eq!(checked(&program, &[3.0], &[]).expect(&text), plain, "{text}");
        }
    }
    let of_nothing = Program::compile("argmax([k for k in range(x)])", None).unwrap();
    assert!(checked(&of_nothing, &[0.0], &[]).is_err());
    let written = Program::compile("fmin(x, NaN) + fmin(x, np.nan)", Some("x")).unwrap();
    assert_eq!(checked(&written, &[1.0], &[]).unwrap(), [2.0]);
}

#[test]
fn random_loops_are_checked_with_the_engines_bits() {
    fn compare<T: Number>(program: &Program, rng: &mut Rng, source: &str) -> usize {
        let points = Vec::from_iter((0..12).map(|_| vec![value::<T>(rng, 0.1), value(rng, 0.1)]));
        let params = [value(rng, 0.05), T::of(rng.u8(..5).into())];
        let passed = compare_with_nans(bound::<T>(program), &points, &params, source);
        passed.into_iter().filter(|&it| it).count()
    }
    let (rng, mut passed) = (&mut Rng::with_seed(2), 0);
    for _ in 0..150 {
        let source = loops::block(rng);
        let program = compile(&source);
        passed += compare::<f64>(&program, rng, &source) + compare::<f32>(&program, rng, &source);
    }
    assert!((1000..3400).contains(&passed), "{passed}");
}

#[test]
fn in_float_a_loop_on_parameters_alone_is_checked_in_double() {
    let sum = "{ s = 0; for k in range(n) { s += p/3 }; s }";
    let inner = "{ t = x; for j in range(n) { s = j; for k in range(n) { s += p/3 }; t += s }; t }";
    for source in [&format!("x*{sum}"), &format!("x > 0 ? {sum} : 1"), inner] {
        let program = Program::compile(source, Some("x; p, n")).unwrap();
        assert_eq!(compare_with_nans(&program, &[vec![1.0_f32]], &[0.1, 300.0], source), [true]);
    }
}

#[test]
fn the_budget_holds_for_all_the_loops_of_a_point() {
    let count = "count(m) = { k = 0; while k < m { k += 1 }; k }\n";
    let nest = "{ s = 0; for i in range(x) { for j in range(y + 0*i) { s += 1 } }; s }";
    for (rest, within, past) in [
        ("count(x)", [60.0, 0.0], [61.0, 0.0]),
        ("count(x) + count(y)", [25.0, 35.0], [25.0, 36.0]),
        (nest, [6.0, 9.0], [61.0, 0.0]),
        (nest, [1.0, 59.0], [2.0, 30.0]),
        ("y > 0 ? count(x) : 0", [f64::INFINITY, 0.0], [f64::INFINITY, 1.0]),
    ] {
        let program = compile(&format!("{count}{rest}"));
        checked(&program, &within, &[0.0; 2]).unwrap();
        precise(&program, &within, &[0.0; 2]).unwrap();
        let expected = program.eval(&past, &[0.0; 2], &mut [0.0]).unwrap_err();
        for error in
            [checked(&program, &past, &[0.0; 2]).err(), precise(&program, &past, &[0.0; 2]).err()]
        {
            let error = error.expect(rest);
            assert_eq!((error.status(), error.message()), (Status::Limit, expected.message()));
            assert!(error.place().is_some(), "{rest}");
        }
        let mut points = vec![within.to_vec(); 40];
        points[17] = past.to_vec();
        compare_with_nans(&program, &points, &[0.0; 2], rest);

        let (mut range, params) = ([Interval::default()], [0.0; 2]);
        let mut may_fail = |point: [f64; 2]| {
            program.eval_interval(&point.map(Interval::point), &params, &mut range).unwrap()
        };
        assert_eq!([within, past].map(&mut may_fail), [false, true], "{rest}");
    }
}

#[test]
fn a_loop_calls_the_host_only_in_the_turns_that_reach_it() {
    let mut root = HostFunction::new("root", 1..=1, |x, y| {
        y[0] = x[0].sqrt();
        x[0] >= 0.0
    });
    let mut options = Options::default();
    root.pure = true;
    options.functions.add(root).unwrap();
    let source = "{ s = 0; for k in range(n) { if k != 3 { s += root(x - k) } }; s }";
    let program = Program::compile_with(source, Some("x; n"), &options).unwrap();
    assert_eq!(checked(&program, &[2.0], &[4.0]).unwrap(), [2_f64.sqrt() + 1.0]);
    let error = checked(&program, &[2.0], &[5.0]).unwrap_err();
    assert_eq!(error.message(), "host function 'root' failed");
    compare_with_nans(&program, &[vec![9.0_f32], vec![2.0]], &[5.0], source);
}

#[test]
fn calls_with_effects_stand_before_and_after_a_loop() {
    let log = Arc::new(Mutex::new(Vec::new()));
    let written = log.clone();
    let note = HostFunction::new("note", 1..=1, move |x, y| {
        written.lock().unwrap().push(x[0]);
        y[0] = x[0];
        true
    });
    let mut options = Options::default();
    options.functions.add(note).unwrap();
    let source = "step = note(x); note({ s = 0; while s < 10 { s += step }; s })";
    let program = Program::compile_with(source, Some("x"), &options).unwrap();
    assert_eq!(checked(&program, &[3.0], &[]).unwrap(), [12.0]);
    assert_eq!(*log.lock().unwrap(), [3.0, 12.0]);
}

#[test]
fn a_type_of_the_users_runs_loops() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Whole(i128);

    impl hotexpr::Number for Whole {
        const NAME: &str = "whole";

        fn from_f64(value: f64) -> Self {
            Self(value as i128)
        }

        fn to_f64(self) -> f64 {
            self.0 as f64
        }

        fn operation(name: &str) -> Option<Operation<Self>> {
            Some(match name {
                "+" => |x| Self(x[0].0 + x[1].0),
                "<" => |x| Self((x[0].0 < x[1].0).into()),
                _ => return None,
            })
        }
    }

    let fibonacci = "{ a = 0; b = 1; for k in range(n) { a, b = b, a + b }; a }";
    let evaluator = Evaluator::new(&Program::compile(fibonacci, Some("n")).unwrap()).unwrap();
    let mut value = [Whole(0)];
    evaluator.eval(&[Whole(100)], &[], &mut value).unwrap();
    assert_eq!(value, [Whole(354_224_848_179_261_915_075)]);
}

#[test]
fn arrays_are_read_as_they_are_now() {
    let source = "sum([q[k][1] for k in range(size(q))])/3 + q[i][0]";
    let program = Program::compile(source, Some("i; q[][2]")).unwrap();
    let unbound = || {
        let interval =
            program.eval_interval(&[Interval::point(0.0)], &[], &mut [Interval::default()]);
        let errors = [checked(&program, &[0.0], &[]).err(), precise(&program, &[0.0], &[]).err()];
        for error in errors.into_iter().chain([interval.err()]).map(Option::unwrap) {
            assert_eq!(error.status(), Status::InvalidArgument);
            assert!(error.message().contains("'q' is not bound") && error.place().is_some());
        }
    };
    unbound();
    bind::<f32>(&program, &[1, 2], &[1.0, 6.0]);
    assert_eq!(
        compare_with_nans(&program, &[vec![0.0_f32], vec![1.0]], &[], source),
        [true, false]
    );
    unbound();
    bind::<f64>(&program, &[2, 2], &[0.0, 1.0, f64::NAN, 0.0]);
    let third = DoubleDouble::from(1.0) / DoubleDouble::from(3.0);
    assert_eq!(precise(&program, &[0.0], &[]).unwrap(), [third]);
    assert!(checked(&program, &[1.0], &[]).unwrap()[0].is_nan(), "a NaN in the data is no fault");
    let points = [0.0, 1.0, 2.0, 0.5].map(|i| vec![i]);
    assert_eq!(compare_with_nans(&program, &points, &[], source), [true, true, false, false]);
    bind::<f64>(&program, &[1, 2], &[5.0, 6.0]);
    assert_eq!(checked(&program, &[0.0], &[]).unwrap(), [7.0]);
}

fn complex(source: &str, signature: &str) -> Result<Engines<f64>> {
    Engines::of(|options| Program::compile_complex(source, Some(signature), options))
}

#[test]
fn a_complex_loop_keeps_real_what_stays_real() {
    let escape = "{ z = 0; k = 0; while k < 1000 and abs(z) <= 2 { z = z^2 + c; k += 1 }; k }";
    let shift = "{ a = 1; b = 2; d = 3; for k in range(re(c)) { a, b, d = b, d, i*k }; a }";
    let root = "{ r = 4; for k in range(re(c)) { r = sqrt(r) - 6 }; r }";
    let nest = "{ s = 0; for j in range(re(c)) { for k in range(j) { s += c } }; s }";
    let positive = "{ r = 16; while r > re(c) { r = sqrt(r) }; r }";
    for (source, c, expected) in [
        (escape, [-0.75, 0.1], [33.0, 0.0]),
        (escape, [0.0, 1.0], [1000.0, 0.0]),
        (shift, [2.0, 0.0], [3.0, 0.0]),
        (shift, [5.0, 0.0], [0.0, 2.0]),
        (root, [2.0, 0.0], [-6.0, 2.0]),
        (nest, [4.0, 1.0], [24.0, 6.0]),
        (positive, [3.0, 0.0], [2.0, 0.0]),
        ("{ z = c; while z { z -= 1 + i }; z + 1 }", [3.0, 3.0], [1.0, 0.0]),
    ] {
        assert_eq!(complex(source, "c").unwrap().eval(&[c.into()], &[], source), [expected]);
    }
    let error = complex("{ z = 1; while z < 5 { z *= c }; z }", "c").err().unwrap();
    assert_eq!((error.status(), error.place().unwrap().column), (Status::TypeMismatch, 18));
    assert_eq!(complex("q[c]", "c; q[]").err().unwrap().status(), Status::TypeMismatch);

    let source = "{ z = 0; for v in q { z = z*c + v }; z }";
    let program = Program::compile_complex(source, Some("c; q[]"), &Options::default()).unwrap();
    bind::<f64>(&program, &[3], &[2.0, 3.0, 5.0]);
    let mut values = [[0.0; 2]];
    let batch = hotexpr::Batch::new(&program).unwrap();
    batch.eval_complex(&[&[[0.0, 1.0]]], &[], &mut [&mut values]).unwrap();
    assert_eq!(values, [[3.0, 3.0]]);

    let mut options = Options::default();
    options.max_iterations = 1000;
    let endless = "im(re({ z = c; while z != 0 { z *= i }; z }))";
    let program = Program::compile_complex(endless, Some("c"), &options).unwrap();
    assert_eq!(program.eval(&[1.0, 0.0], &[], &mut [0.0; 2]).unwrap_err().status(), Status::Limit);
}

#[test]
fn complex_loops_equal_their_written_out_forms() {
    let (rng, mut finite) = (&mut Rng::with_seed(3), 0);
    let operations = [ANALYTIC, &["i*@", "conj(@)", "re(@)", "if(re(@) < 0, @, @)"]].concat();
    for _ in 0..150 {
        let turns = rng.usize(1..4);
        let sources = loops::with_written_out(rng, &operations, turns, false);
        let programs = sources.each_ref().map(|source| {
            Program::compile_complex(source, Some(SIGNATURE), &Options::default()).unwrap()
        });
        for _ in 0..6 {
            let numbers: [f64; 8] = std::array::from_fn(|_| 4.0 * rng.f64() - 2.0);
            let [looped, written] = programs.each_ref().map(|program| {
                let mut outputs = vec![0.0; program.outputs().len()];
                program.eval(&numbers[..4], &numbers[4..], &mut outputs).unwrap();
                outputs
            });
            // A real operand makes no NaN of an infinity, and only the written-out form knows all.
            if looped.iter().all(|it| it.is_finite()) {
                assert_eq!(looped, written[..6], "{numbers:?}: {}", sources[0]);
                finite += 1;
            }
        }
    }
    assert!(finite > 600, "{finite}");
}

#[test]
fn a_long_chain_of_carried_values_turns_complex_in_linear_time() {
    let names = Vec::from_iter((0..3000).map(|at| format!("v{at}")));
    let (first, all) = (names.join(" = 1; "), names.join(", "));
    let turn = format!("{all} = {}, c", names[1..].join(", "));
    let source = format!("{{ {first} = 1; for k in range(re(c)) {{ {turn} }}; v0 }}");
    let program = Program::compile_complex(&source, Some("c"), &Options::default()).unwrap();
    let mut value = [0.0; 2];
    program.eval(&[3000.0, 2.0], &[], &mut value).unwrap();
    assert_eq!(value, [3000.0, 2.0]);
}

#[test]
fn newton_converges_to_31_digits() {
    let source = "{ v = a; while abs(v*v - a) > 1e-30 { v -= (v*v - a)/(2*v) }; v - sqrt(a) }";
    let error = precise(&Program::compile(source, None).unwrap(), &[2.0], &[]).unwrap()[0];
    assert!(error.hi.abs() < 1e-30, "{error:?}");
}
