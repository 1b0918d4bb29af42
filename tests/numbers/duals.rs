//! Dual and hyper-dual numbers, against derivatives worked out by hand.

use hotexpr::{HostFunction, Options, Program, Status};

use crate::common::Engines;

const SOURCE: &str = "a*sin(x)*exp(y); if(x > y, x^3, log(y))";

fn assert_close<const N: usize>(got: [[f64; N]; 2], expected: [[f64; N]; 2]) {
    let mut pairs = got.as_flattened().iter().zip(expected.as_flattened());
    assert!(pairs.all(|(a, b)| (a - b).abs() <= 1e-14 * b.abs()), "{got:?} is not {expected:?}");
}

#[test]
fn derivatives_follow_the_directions() {
    let program = Program::compile(SOURCE, Some("x, y; a")).unwrap();
    let (x, y) = ([1.5, 2.0, 3.0, 0.5], [-1.0, 5.0, 7.0, 11.0]);
    let (s, c) = (2.0 * 1.5_f64.sin() * (-1.0_f64).exp(), 2.0 * 1.5_f64.cos() * (-1.0_f64).exp());
    let mixed = -s * x[1] * x[2] + c * (x[1] * y[2] + y[1] * x[2]) + s * y[1] * y[2];
    let expected = [
        [s, c * x[1] + s * y[1], c * x[2] + s * y[2], mixed + c * x[3] + s * y[3]],
        [3.375, 6.75 * x[1], 6.75 * x[2], 9.0 * x[1] * x[2] + 6.75 * x[3]],
    ];
    let (mut first, mut second) = ([[0.0; 2]; 2], [[0.0; 4]; 2]);
    program.eval_dual(&[[x[0], x[1]], [y[0], y[1]]], &[2.0], &mut first).unwrap();
    assert_close(first, expected.map(|row| [row[0], row[1]]));
    program.eval_hyper_dual(&[x, y], &[2.0], &mut second).unwrap();
    assert_close(second, expected);

    let make =
        |options: &Options| Program::compile_with(SOURCE, Some("x, y; a"), options)?.hyper_dual();
    let rows = Engines::of(make).unwrap().eval(&[[x, y].concat()], &[2.0], SOURCE);
    assert_eq!(rows[0], second.as_flattened());
}

#[test]
fn what_has_no_derivative_or_fails_says_so() {
    let mut options = Options::default();
    options.functions.add(HostFunction::new("f", 1..=1, |_, _| unreachable!())).unwrap();
    let eval = |source| {
        let program = Program::compile_with(source, None, &options).unwrap();
        program.eval_dual(&[[-1.0, 1.0]], &[], &mut [[0.0; 2]]).unwrap_err().status()
    };
    assert_eq!(eval("f(x)"), Status::UnsupportedOperation);
    assert_eq!(eval("require(x > 0, 1, \"sign\")"), Status::Domain);
}
