//! Every way to evaluate a program, behind one call.
#![allow(dead_code, reason = "each test binary uses a part")]

pub mod corpus;
pub mod elsewhere;
pub mod generator;
pub mod loops;

use elsewhere::{Standalone, unless_refused};
use hotexpr::{Batch, Isa, Options, Prepared, Program, Real, Result};

/// `f64` or `f32`, with what the tests need of it.
pub trait Number: Real + Into<f64> + std::fmt::LowerExp {
    fn of(value: f64) -> Self;
}

impl Number for f64 {
    fn of(value: f64) -> Self {
        value
    }
}

impl Number for f32 {
    fn of(value: f64) -> Self {
        value as f32
    }
}

/// The bits of a number, with all NaNs alike.
pub fn bits(value: impl Into<f64>) -> u64 {
    let value: f64 = value.into();
    if value.is_nan() { u64::MAX } else { value.to_bits() }
}

/// A row of numbers for each point.
pub type Rows<T> = Vec<Vec<T>>;

/// An engine's name, its outputs at every point, and its error at the first that fails.
pub type Run<'a, T> = (&'a str, Rows<T>, Result<()>);

type Call<'a, T> = &'a dyn Fn(&[T], &mut [T]) -> Result<()>;

enum Engine<T> {
    Interpreter(Program),
    #[cfg(feature = "jit")]
    Jit(hotexpr::Jit<T>),
    Prepared(Prepared<T>),
    Batch(Box<Batch<T>>),
    Standalone(Standalone),
}

/// One program on every engine that this CPU and build have.
pub struct Engines<T> {
    pub program: Program,
    engines: Vec<(String, Engine<T>)>,
}

/// The instruction sets that batches can use here.
pub fn instruction_sets() -> Vec<Isa> {
    let best = Batch::<f64>::new(&Program::compile("1", None).unwrap()).unwrap().engine();
    [Isa::Portable, Isa::Avx2, Isa::Avx512, Isa::Neon]
        .into_iter()
        .filter(|&isa| isa <= best)
        .collect()
}

pub fn capped(isa: Isa) -> Options {
    let mut options = Options::default();
    options.max_isa = isa;
    options
}

impl<T: Number> Engines<T> {
    pub fn new(source: &str, signature: Option<&str>) -> Result<Self> {
        Self::of(|options| Program::compile_with(source, signature, options))
    }

    /// The engines of whatever program `make` gives under some options.
    pub fn of(make: impl Fn(&Options) -> Result<Program>) -> Result<Self> {
        let program = make(&Options::default())?;
        let mut engines = vec![("interpreter".to_owned(), Engine::Interpreter(program.clone()))];
        for isa in instruction_sets() {
            let program = make(&capped(isa))?;
            let batch = Batch::new(&program)?;
            assert_eq!(batch.engine(), isa);
            engines.push((format!("{isa:?} batch"), Engine::Batch(Box::new(batch))));
            // Points use the same code under AVX2 and AVX-512.
            if isa != Isa::Avx512 {
                #[cfg(feature = "jit")]
                engines.push((format!("{isa:?} JIT"), Engine::Jit(hotexpr::Jit::new(&program)?)));
                let prepared =
                    Prepared::new(&program, &vec![T::default(); program.params().len()])?;
                engines.push((format!("{isa:?} prepared"), Engine::Prepared(prepared)));
            }
        }
        for name in elsewhere::wanted() {
            let engine = if let Ok(device) = name.parse() {
                let mut options = Options::default();
                options.device = device;
                Batch::new(&make(&options)?).map(|batch| Engine::Batch(Box::new(batch)))
            } else if program.arrays().len() == 0 {
                Standalone::new::<T>(&name, &program).map(Engine::Standalone)
            } else {
                continue;
            };
            engines.extend(unless_refused(engine).map(|engine| (name, engine)));
        }
        Ok(Self { program, engines })
    }

    /// Each engine's name and outputs.
    pub fn eval_each(&mut self, points: &[Vec<T>], params: &[T]) -> Result<Vec<(&str, Rows<T>)>> {
        let runs = self.run_each(points, params).into_iter();
        runs.map(|(name, rows, status)| status.map(|()| (name, rows))).collect()
    }

    pub fn run_each(&mut self, points: &[Vec<T>], params: &[T]) -> Vec<Run<'_, T>> {
        let (input_count, output_count) =
            (self.program.inputs().len(), self.program.outputs().len());
        let mut results = Vec::new();
        for (name, engine) in &mut self.engines {
            let mut rows = vec![vec![T::of(-123.0); output_count]; points.len()];
            let mut each_point = |call: Call<T>| {
                let statuses: Vec<_> =
                    points.iter().zip(&mut rows).map(|(point, row)| call(point, row)).collect();
                statuses.into_iter().collect()
            };
            let status = match engine {
                Engine::Interpreter(program) => {
                    each_point(&|point, row| program.eval(point, params, row))
                }
                #[cfg(feature = "jit")]
                Engine::Jit(jit) => each_point(&|point, row| jit.call(point, params, row)),
                Engine::Prepared(prepared) => prepared
                    .set_params(params)
                    .and_then(|()| each_point(&|point, row| prepared.call(point, row))),
                // It has no status, and gives NaN where the others fail.
                Engine::Standalone(code) => each_point(&|point, row| {
                    code.call(&self.program, point, params, row);
                    let may_have_failed = row.iter().all(|&it| it.into().is_nan());
                    if may_have_failed {
                        self.program.eval(point, params, &mut row.to_vec())
                    } else {
                        Ok(())
                    }
                }),
                Engine::Batch(batch) => {
                    let (inputs, mut outputs) =
                        (transposed(points, input_count), transposed(&rows, output_count));
                    let inputs: Vec<&[T]> = inputs.iter().map(Vec::as_slice).collect();
                    let status = batch.eval(
                        &inputs,
                        params,
                        &mut outputs.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>(),
                    );
                    rows = transposed(&outputs, points.len());
                    status
                }
            };
            results.push((name.as_str(), rows, status));
        }
        results
    }

    /// The outputs, which must have the same bits on every engine. `context` goes in a failure.
    pub fn eval(&mut self, points: &[Vec<T>], params: &[T], context: &str) -> Rows<T> {
        let mut results =
            self.eval_each(points, params).unwrap_or_else(|error| panic!("{error}: {context}"));
        let (_, reference) = results.swap_remove(0);
        for (name, rows) in results {
            for (at, point) in points.iter().enumerate() {
                let (got, expected) = (&rows[at], &reference[at]);
                assert!(
                    got.iter().zip(expected).all(|(&a, &b)| bits(a) == bits(b)),
                    "{name} gives {got:?}, the interpreter {expected:?}, at point {at} of {}, {point:?}; {params:?}: {context}",
                    points.len()
                );
            }
        }
        reference
    }
}

pub fn transposed<T: Copy>(rows: &[Vec<T>], width: usize) -> Rows<T> {
    (0..width).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}
