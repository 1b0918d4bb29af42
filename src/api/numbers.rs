//! A program in other kinds of number.

use once_cell::race::OnceBox;

use super::Program;
use super::checked::Screens;
use crate::base::error::Result;
use crate::base::fpenv::in_default_mode;
use crate::front::options::Options;
use crate::front::resolve::resolve;
use crate::math::Real;
use crate::numbers::{
    Boxes, Checker, DoubleDouble, Evaluator, Findings, Interval, Number, fold_in_parts, in_parts,
};
use crate::run::{Counts, Params};

/// What a program makes for each kind of number, at first use.
#[derive(Debug, Default)]
pub(super) struct Engines {
    /// The second is for a program that float writes out.
    checkers: [OnceBox<Checker>; 2],
    pub screens: Screens<f64>,
    pub float_screens: Screens<f32>,
    boxes: OnceBox<Boxes>,
    double_double: OnceBox<Evaluator<DoubleDouble>>,
    dual: OnceBox<Program>,
    hyper_dual: OnceBox<Program>,
}

/// It takes no lock, which a `fork` could leave held.
pub(super) fn at_first_use<E>(cell: &OnceBox<E>, make: impl FnOnce() -> Result<E>) -> Result<&E> {
    cell.get_or_try_init(|| in_default_mode(make).map(Box::new))
}

impl Program {
    /// [`Program::eval`], but it fails at the first operation that divides by zero, leaves its
    /// domain or breaks a requirement, in whichever turn of a loop, and at an overflow that leaves
    /// an output not finite. Then the outputs are NaN. It computes the formula as written, also
    /// under `fast_math`.
    ///
    /// ```
    /// let program = hotexpr::Program::compile("1 + sqrt(x - 2)", None)?;
    /// let error = program.eval_checked(&[1.0], &[], &mut [0.0]).unwrap_err();
    /// assert_eq!(error.message(), "domain error: sqrt(-1)");
    /// assert_eq!(error.place().unwrap().column, 5);
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    pub fn eval_checked<'a, T: Real>(
        &self,
        inputs: &[T],
        params: impl Into<Params<'a, T>>,
        outputs: &mut [T],
    ) -> Result<()> {
        let params = params.into();
        self.counts().check(params.between(inputs, outputs))?;
        // This refuses a constant that float cannot hold.
        self.scratch_len::<T>()?;
        let graph = self.compiled.in_precision::<T>()?.graph();
        let checker = &self.numbers.checkers[usize::from(!std::ptr::eq(graph, self.graph()))];
        at_first_use(checker, || Checker::new(graph))?.eval(graph, inputs, params, outputs)
    }

    /// Intervals that hold every number that the outputs take while the inputs stay in theirs.
    ///
    /// It returns whether an output may also be NaN there. One that is certainly NaN in the whole
    /// box has NaN for both bounds. A point that breaks a `require`, or runs out of turns, counts
    /// as NaN.
    ///
    /// ```
    /// use hotexpr::{Interval, Program};
    /// let mut range = [Interval::default()];
    /// let program = Program::compile("x^2 + 1", None)?;
    /// let maybe_nan = program.eval_interval(&[Interval { lo: -1.0, hi: 2.0 }], &[], &mut range)?;
    /// assert_eq!((range, maybe_nan), ([Interval { lo: 1.0, hi: 5.0 }], false));
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    pub fn eval_interval<'a, T: Real>(
        &self,
        inputs: &[Interval<T>],
        params: impl Into<Params<'a, T>>,
        outputs: &mut [Interval<T>],
    ) -> Result<bool> {
        let mut maybe_nan = vec![false; outputs.len()];
        self.eval_intervals(1, inputs, params, outputs, Some(&mut maybe_nan))?;
        Ok(maybe_nan.contains(&true))
    }

    /// [`Program::eval_interval`] for `count` boxes. The inputs and the outputs lie one box after
    /// another, and `maybe_nan` has an entry for each of the outputs.
    pub fn eval_intervals<'a, T: Real>(
        &self,
        count: usize,
        inputs: &[Interval<T>],
        params: impl Into<Params<'a, T>>,
        outputs: &mut [Interval<T>],
        maybe_nan: Option<&mut [bool]>,
    ) -> Result<()> {
        let findings = Findings { outputs, maybe_nan, choices: None };
        self.boxes()?.eval(count, inputs, params.into(), findings)
    }

    pub(crate) fn boxes(&self) -> Result<&Boxes> {
        at_first_use(&self.numbers.boxes, || Boxes::new(self.graph()))
    }

    /// Compiles a formula over complex numbers, which knows `i`, `re`, `im`, `conj` and `arg`.
    ///
    /// The program has two numbers for each input, parameter and output: `z_re`, then `z_im`. That
    /// is how an array of complex numbers lies in memory, so every engine runs it.
    ///
    /// ```
    /// let program = hotexpr::Program::compile_complex("z^2 + i", None, &Default::default())?;
    /// let mut value = [0.0; 2];
    /// program.eval(&[1.0, 2.0], &[], &mut value)?;
    /// assert_eq!(value, [-3.0, 5.0]);
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    pub fn compile_complex(
        source: &str,
        signature: Option<&str>,
        options: &Options,
    ) -> Result<Self> {
        in_default_mode(|| {
            let complex = Options { complex: Some(fold_in_parts), ..options.clone() };
            let graph = resolve(source, signature, &complex)?;
            Self::from_graph(in_parts(&graph, options.max_operations)?, options)
        })
    }

    /// Evaluates one point to about 31 digits. Literals, `pi` and `e` keep that many.
    ///
    /// ```
    /// let mut value = [hotexpr::DoubleDouble::default()];
    /// hotexpr::Program::compile("(x + 1e-20) - x", None)?.eval_double_double(&[1.0.into()], &[], &mut value)?;
    /// assert_eq!(value[0].hi, 1e-20);
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    pub fn eval_double_double(
        &self,
        inputs: &[DoubleDouble],
        params: &[DoubleDouble],
        outputs: &mut [DoubleDouble],
    ) -> Result<()> {
        let evaluator = at_first_use(&self.numbers.double_double, || Evaluator::new(self))?;
        // A host may part a number in any way.
        let [inputs, params] = in_default_mode(|| {
            let tidy = |number: &DoubleDouble| DoubleDouble::joined(number.hi, number.lo);
            [inputs, params].map(|numbers| numbers.iter().map(tidy).collect::<Vec<_>>())
        });
        evaluator.eval(&inputs, &params, outputs)
    }

    /// Evaluates one point on pairs of a value and its derivative. Parameters are constant.
    ///
    /// ```
    /// let mut value = [[0.0; 2]];
    /// hotexpr::Program::compile("x^3", None)?.eval_dual(&[[2.0, 1.0]], &[], &mut value)?;
    /// assert_eq!(value, [[8.0, 12.0]]);
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    pub fn eval_dual(
        &self,
        inputs: &[[f64; 2]],
        params: &[f64],
        outputs: &mut [[f64; 2]],
    ) -> Result<()> {
        self.counts().check(Counts::of(inputs, params, outputs))?;
        let dual = at_first_use(&self.numbers.dual, || self.dual())?;
        dual.eval(inputs.as_flattened(), params, outputs.as_flattened_mut())
    }

    /// The same on a value, its derivatives along two directions, and its mixed second derivative.
    pub fn eval_hyper_dual(
        &self,
        inputs: &[[f64; 4]],
        params: &[f64],
        outputs: &mut [[f64; 4]],
    ) -> Result<()> {
        self.counts().check(Counts::of(inputs, params, outputs))?;
        let hyper_dual = at_first_use(&self.numbers.hyper_dual, || self.hyper_dual())?;
        hyper_dual.eval(inputs.as_flattened(), params, outputs.as_flattened_mut())
    }
}

impl<N: Number> Evaluator<N> {
    /// Fails, with its name and place, at the first operation that `N` lacks.
    pub fn new(program: &Program) -> Result<Self> {
        Self::of_graph(program.graph())
    }
}
