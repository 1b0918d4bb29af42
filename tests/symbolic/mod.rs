//! Derivatives, transforms, the builder and inspection.

mod builder;
mod calculus;
mod inspect;
mod loops;
mod oracle;
mod rules;
#[cfg(not(without_mpfr))]
mod singular;
mod size;
mod transforms;

use hotexpr::{Program, Result, Status};

fn compile(source: &str, signature: &str) -> Program {
    let signature = Some(signature).filter(|text| !text.is_empty());
    Program::compile(source, signature).unwrap_or_else(|error| panic!("{}", error.report()))
}

/// The outputs at one point, which lists the inputs and then the parameters.
fn try_eval(program: &Program, point: &[f64]) -> Result<Vec<f64>> {
    let (inputs, params) = point.split_at(program.inputs().len());
    let mut outputs = vec![f64::NAN; program.outputs().len()];
    program.eval(inputs, params, &mut outputs).map(|()| outputs)
}

fn eval(program: &Program, point: &[f64]) -> Vec<f64> {
    try_eval(program, point).unwrap()
}

/// The inputs and parameters, as in a signature.
fn variables(program: &Program) -> String {
    let [inputs, params]: [Vec<_>; 2] = [program.inputs().collect(), program.params().collect()];
    format!("{}; {}", inputs.join(", "), params.join(", "))
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, status: Status, mention: &str) {
    let Err(error) = result else { panic!("no error that mentions {mention}") };
    assert!(error.status() == status && error.report().contains(mention), "{}", error.report());
}
