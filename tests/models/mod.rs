//! Whole models: functions, arrays, modules, tables and procedural values, on every engine.

mod blocks;
mod budget;
#[cfg(not(without_mpfr))]
mod distributions;
mod editors;
mod host_tables;
mod language;
mod library;
mod misread;
mod pasted;
mod procedural;
pub mod random_blocks;
mod tables;
mod vectors;
mod written_out;

use crate::common::{Engines, Number, Rows, bits, transposed};
use hotexpr::{Batch, Error, Options, Program, Status};

/// The engines of a program under the options that `set_up` changes.
fn engines_with<T: Number>(
    source: &str,
    signature: &str,
    set_up: impl Fn(&mut Options),
) -> Engines<T> {
    let compile = |options: &Options| {
        let mut options = options.clone();
        set_up(&mut options);
        Program::compile_with(source, Some(signature), &options)
    };
    Engines::of(compile).unwrap_or_else(|error| panic!("{source}: {}", error.report()))
}

/// The outputs at some points, on which every engine agrees.
fn rows<T: Number>(source: &str, signature: &str, points: &[Vec<T>]) -> Rows<T> {
    engines_with(source, signature, |_| {}).eval(points, &[], source)
}

/// The outputs at many points, by column, from one engine.
fn columns<T: Number>(source: &str, signature: &str, points: &[Vec<T>]) -> Rows<T> {
    let program = Program::compile(source, Some(signature)).unwrap();
    let inputs = transposed(points, program.inputs().len());
    let mut outputs = vec![vec![T::default(); points.len()]; program.outputs().len()];
    let inputs: Vec<_> = inputs.iter().map(Vec::as_slice).collect();
    let mut targets: Vec<_> = outputs.iter_mut().map(Vec::as_mut_slice).collect();
    Batch::new(&program).unwrap().eval(&inputs, &[], &mut targets).unwrap();
    outputs
}

/// Exactly, but any NaN will do for another, and either zero.
#[track_caller]
fn assert_same(got: &[f64], expected: &[f64], context: &str) {
    let same = |(&a, &b): (&f64, &f64)| a == b || bits(a) == bits(b);
    let all_same = got.len() == expected.len() && got.iter().zip(expected).all(same);
    assert!(all_same, "{context}: got {got:?}, expected {expected:?}");
}

#[track_caller]
fn assert_close(got: f64, expected: f64, tolerance: f64, context: &str) {
    let is_close = bits(got) == bits(expected) || (got - expected).abs() <= tolerance;
    assert!(is_close, "{context}: got {got:e}, expected {expected:e}");
}

fn refusal(source: &str, signature: &str, options: &Options) -> Error {
    Program::compile_with(source, Some(signature), options).expect_err(source)
}

/// Each case is a source, the status and column of its error, and a part of the message or hint.
fn check_mistakes(signature: &str, cases: &[(&str, Status, usize, &str)]) {
    let fault = |&(source, status, column, mention): &(&str, Status, usize, &str)| {
        let Err(error) = Program::compile(source, Some(signature)) else {
            return Some(format!("{source} is accepted\n"));
        };
        let report = error.report();
        let is_mentioned =
            |(_, hint): (_, &str)| error.message().contains(mention) || hint.contains(mention);
        let is_right = (error.status(), error.place().map(|it| it.column))
            == (status, Some(column))
            && report.split_once("\nhint: ").is_some_and(is_mentioned);
        (!is_right).then(|| format!("not {status:?} at {column} with {mention:?}: {report}\n"))
    };
    let faults = String::from_iter(cases.iter().filter_map(fault));
    assert!(faults.is_empty(), "{faults}");
}
