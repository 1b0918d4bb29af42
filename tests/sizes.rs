//! Very large and very deep programs compile, run and are freed on a small stack, on every engine.

mod common;

use common::Engines;

const STACK: usize = 256 << 10;

fn check(source: String, signature: String, point: Vec<f64>, expected: Vec<f64>) {
    let run = move || {
        let rows =
            Engines::<f64>::new(&source, Some(&signature)).unwrap().eval(&vec![point; 3], &[], "");
        assert!(rows[2] == expected, "{:?}", &rows[2][..1]);
    };
    std::thread::Builder::new().stack_size(STACK).spawn(run).unwrap().join().unwrap();
}

fn of_x(source: String, x: f64, expected: f64) {
    check(source, "x".into(), vec![x], vec![expected]);
}

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

#[test]
fn a_long_sum() {
    of_x(joined(100_000, " + ", |_| "x".into()), 0.5, 50_000.0);
}

#[test]
fn deep_brackets() {
    of_x(format!("{}x{}", "(".repeat(100_000), ")".repeat(100_000)), 2.0, 2.0);
}

#[test]
fn deep_conditionals() {
    of_x(
        joined(2000, " : ", |k| format!("x < {k} ? {k}/x + x*x")) + " : 0",
        1599.0,
        1600.0 / 1599.0 + 1599.0 * 1599.0,
    );
}

#[test]
fn many_inputs_all_live_at_once() {
    let (forwards, backwards) = (
        joined(5000, " + ", |k| format!("x{k}^2")),
        joined(5000, " + ", |k| format!("x{}^2", 4999 - k)),
    );
    check(
        format!("{forwards}; {backwards}"),
        joined(5000, ", ", |k| format!("x{k}")),
        vec![2.0; 5000],
        vec![20_000.0; 2],
    );
}

#[test]
fn many_outputs() {
    let expected = (0..100_000).map(|k| f64::from(k) + 0.5).collect();
    check(joined(100_000, "; ", |k| format!("x + {k}")), "x".into(), vec![0.5], expected);
}

#[test]
fn definitions_that_double_under_different_guards() {
    let step = |k| format!("d{} = if(x > -{k} - 1, d{k}, 0) + if(x < {k} + 9, d{k}, 0)", k + 1);
    of_x(format!("d0 = 1/x; {}", joined(60, "; ", step)), 1.0, 2f64.powi(60));
}

#[test]
fn many_columns_of_many_points() {
    let source = joined(700, "; ", |k| format!("x{k} - 2*x{}", (k + 1) % 700));
    let mut engines = Engines::<f32>::new(&source, None).unwrap();
    let points: Vec<Vec<f32>> =
        (0..101).map(|at| (0..700).map(|k| (at * k) as f32).collect()).collect();
    assert_eq!(engines.eval(&points, &[], "")[100][5], -700.0);
}
