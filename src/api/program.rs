//! A compiled formula: what a host gets from text, and makes its engines from.

use std::mem::MaybeUninit;
use std::sync::Arc;

use super::numbers::Engines;
use crate::base::error::Result;
use crate::base::fpenv;
use crate::front::options::Options;
use crate::front::resolve::resolve;
use crate::graph::Graph;
use crate::math::Real;
use crate::run::{Batch, Compiled, Counts};

/// A checked formula, with an interpreter for it. It is cheap to clone, and only what its
/// [arrays](Program::bind_array) are bound to ever changes.
///
/// ```
/// let program = hotexpr::Program::compile("a*x^2", Some("x; a"))?;
/// let mut value = [0.0];
/// program.eval(&[3.0], &[2.0], &mut value)?;
/// assert_eq!(value, [18.0]);
/// # Ok::<(), hotexpr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) compiled: Compiled,
    pub(super) numbers: Arc<Engines>,
}

impl Program {
    /// Compiles `source` under the default options.
    ///
    /// The signature names the inputs, parameters and outputs: `"x, y; a -> d"`. Without one, the
    /// free names are the inputs, sorted.
    pub fn compile(source: &str, signature: Option<&str>) -> Result<Self> {
        Self::compile_with(source, signature, &Options::default())
    }

    /// Compiles `source` under `options`, which also hold for the engines made from the program.
    pub fn compile_with(source: &str, signature: Option<&str>, options: &Options) -> Result<Self> {
        fpenv::in_default_mode(|| Self::from_graph(resolve(source, signature, options)?, options))
    }

    /// The names of the inputs, in the order that calls take them.
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = &str> {
        self.graph().inputs.iter().map(String::as_str)
    }

    /// The names of the parameters, in the order that calls take them.
    pub fn params(&self) -> impl ExactSizeIterator<Item = &str> {
        self.graph().params.iter().map(String::as_str)
    }

    /// The names of the outputs, in order. That of a bare expression is empty.
    pub fn outputs(&self) -> impl ExactSizeIterator<Item = &str> {
        self.graph().outputs.iter().map(|output| output.name.as_str())
    }

    /// Evaluates one point with the interpreter, in `f64` or `f32`.
    ///
    /// It allocates only if the scratch memory exceeds 32 KiB, and once for the first `f32` call.
    pub fn eval<T: Real>(&self, inputs: &[T], params: &[T], outputs: &mut [T]) -> Result<()> {
        self.interpret(inputs, params, outputs, None)
    }

    /// How many numbers of scratch memory [`Program::eval_in`] needs, in either precision.
    pub fn scratch_len<T: Real>(&self) -> Result<usize> {
        Ok(self.compiled.interpreter::<T>()?.slot_count())
    }

    /// [`Program::eval`] in the caller's scratch memory, so that it never allocates.
    pub fn eval_in<T: Real>(
        &self,
        inputs: &[T],
        params: &[T],
        outputs: &mut [T],
        scratch: &mut [MaybeUninit<T>],
    ) -> Result<()> {
        self.interpret(inputs, params, outputs, Some(scratch))
    }

    #[inline(always)]
    fn interpret<T: Real>(
        &self,
        inputs: &[T],
        params: &[T],
        outputs: &mut [T],
        scratch: Option<&mut [MaybeUninit<T>]>,
    ) -> Result<()> {
        let given = Counts::of(inputs, params, outputs);
        let (inputs, params) = (inputs.as_ptr(), params.as_ptr());
        // SAFETY: the counts are those of the slices.
        unsafe { self.compiled.eval_raw(given, inputs, params, outputs.as_mut_ptr(), scratch) }
    }

    /// The value that the signature gives the parameter at `index`, as in `"x; a = 1.5"`.
    pub fn param_default(&self, index: usize) -> Option<f64> {
        let graph = self.graph();
        graph.defaults.get(graph.params.get(index)?).copied()
    }

    /// Whether a point can fail, by `require` or a host function.
    #[inline(always)]
    pub fn can_fail(&self) -> bool {
        self.compiled.can_fail()
    }

    pub(crate) fn from_graph(graph: Graph, options: &Options) -> Result<Self> {
        Ok(Self { compiled: Compiled::new(graph, options)?, numbers: Arc::default() })
    }

    /// The program of a graph that was made of this one's, without the nodes that it does not need.
    pub(super) fn derived(&self, mut graph: Graph) -> Result<Self> {
        graph.defaults.clone_from(&self.graph().defaults);
        graph.arrays.clone_from(&self.graph().arrays);
        graph.drop_unused();
        Self::from_graph(graph, self.options())
    }

    #[inline(always)]
    pub(crate) fn counts(&self) -> Counts {
        self.compiled.counts()
    }

    pub(crate) fn graph(&self) -> &Graph {
        self.compiled.graph()
    }

    pub(crate) fn options(&self) -> &Options {
        self.compiled.options()
    }
}

impl<T: Real> Batch<T> {
    /// Compiles `program` for the best instruction set that the CPU and the options allow.
    pub fn new(program: &Program) -> Result<Self> {
        Self::of(&program.compiled)
    }
}

/// The value of a formula without variables.
///
/// ```
/// assert_eq!(hotexpr::constant("2^10 - 24")?, 1000.0);
/// # Ok::<(), hotexpr::Error>(())
/// ```
pub fn constant(source: &str) -> Result<f64> {
    let mut value = [0.0];
    Program::compile(source, Some("-> 1"))?.eval(&[], &[], &mut value)?;
    Ok(value[0])
}
