//! The dialect `glsl`. `export::shaders` compares its cases with Mesa, and records a few of the values.

pub mod cases;
mod hosts;
mod refusals;
mod values;

use hotexpr::{Dialect, Options, Program, Result};

fn in_glsl(options: &Options) -> Options {
    let mut options = options.clone();
    options.dialect = Dialect::Glsl;
    options
}

fn compile(source: &str, signature: &str) -> Result<Program> {
    Program::compile_with(source, Some(signature), &in_glsl(&Options::default()))
}

fn outputs(program: Result<Program>, inputs: &[f64], params: &[f64]) -> Vec<f64> {
    let program = program.unwrap_or_else(|error| panic!("{}", error.report()));
    let mut outputs = vec![0.0; program.outputs().len()];
    program.eval(inputs, params, &mut outputs).unwrap();
    outputs
}
