//! A point function with its parameters set.

use std::marker::PhantomData;
use std::mem::transmute;
use std::sync::Arc;

use once_cell::race::OnceBox;

use super::Program;
use super::jit::{DirectKernel, Jit, check_direct};
use crate::base::error::{Error, Result, Status, shorten};
use crate::base::fpenv;
use crate::lower::{Lowered, Staged};
use crate::math::{Precision, Real};
use crate::run::batch::Batch;
use crate::run::interpreter::Interpreter;
use crate::run::{Counts, Params, PointKernel};

/// What the kernels of a [`Prepared`] need of its parameters. It is not an array of them.
#[derive(Debug)]
#[repr(C)]
pub struct Context<T>(PhantomData<T>, [u8; 0]);

/// A [`Kernel`](crate::Kernel) that takes [`Prepared::context`], and cannot be given the parameters instead.
///
/// ```compile_fail,E0308
/// let program = hotexpr::Program::compile("x*sqrt(a)", Some("x; a")).unwrap();
/// let function = hotexpr::Prepared::new(&program, &[4.0]).unwrap();
/// unsafe { function.kernel()(&10.0, function.params().as_ptr(), &mut 0.0) };
/// ```
pub type ContextKernel<T> = unsafe extern "C" fn(*const T, *const Context<T>, *mut T);

/// Evaluates points for one setting of the parameters, with the work on those alone already done.
///
/// It runs native code, or the interpreter where the host allows none. A clone shares the code,
/// and has parameters of its own.
///
/// ```
/// let program = hotexpr::Program::compile("x*sqrt(a)", Some("x; a"))?;
/// let mut function = hotexpr::Prepared::new(&program, &[4.0])?;
/// function.set_param("a", 9.0)?;
/// let mut value = [0.0];
/// function.call(&[2.0], &mut value)?;
/// assert_eq!(value, [6.0]);
/// # Ok::<(), hotexpr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Prepared<T> {
    shared: Arc<Shared<T>>,
    kernel: PointKernel<T>,
    counts: Counts,
    params: Vec<T>,
    /// In float, the same before they were rounded; otherwise empty.
    doubles: Vec<f64>,
    /// The indices of the parameters that have no value yet.
    unbound: Vec<usize>,
    /// The address of the body's interpreter, if it has one, then the context: the set-up's outputs.
    words: Vec<u64>,
}

#[derive(Debug)]
struct Shared<T> {
    program: Program,
    setup: Option<Interpreter<T>>,
    body: PointEngine<T>,
    batch: OnceBox<Batch<T>>,
}

#[derive(Debug)]
enum PointEngine<T> {
    Native(Jit<T>),
    Interpreted(Interpreter<T>),
}

unsafe extern "C" fn interpret<T: Real>(inputs: *const T, context: *const T, outputs: *mut T) {
    // SAFETY: the context is that of a live `Prepared`, so its interpreter's address lies before it.
    unsafe {
        let address = context.cast::<u64>().sub(1).read() as usize;
        let interpreter = &*std::ptr::with_exposed_provenance::<Interpreter<T>>(address);
        interpreter.run_raw(inputs, context, outputs);
    }
}

/// The direct kernel that interprets, for this many inputs.
fn interpret_direct<T: Real>(input_count: usize) -> DirectKernel {
    macro_rules! with_inputs {
        ($($input:ident)*) => {{
            unsafe extern "C" fn direct<T: Real>($($input: T,)* context: *const T) -> T {
                let mut output = T::default();
                // SAFETY: the program has these inputs and one output.
                unsafe { interpret([$($input),*].as_ptr(), context, &mut output) };
                output
            }
            direct::<T> as *const ()
        }};
    }
    let functions = [
        with_inputs!(),
        with_inputs!(a),
        with_inputs!(a b),
        with_inputs!(a b c),
        with_inputs!(a b c d),
        with_inputs!(a b c d e),
        with_inputs!(a b c d e f),
        with_inputs!(a b c d e f g),
        with_inputs!(a b c d e f g h),
    ];
    // SAFETY: it is a function, and the type says that its arguments are the caller's to get right.
    unsafe { transmute::<*const (), DirectKernel>(functions[input_count]) }
}

impl<T: Real> Prepared<T> {
    /// Compiles `program`, and sets its parameters.
    pub fn new<'a>(program: &Program, params: impl Into<Params<'a, T>>) -> Result<Self> {
        let mut prepared = Self::unbound(program)?;
        prepared.set_params(params)?;
        Ok(prepared)
    }

    /// Compiles `program`, for parameters that are set later. Until all without a default are, a
    /// checked call fails, and a kernel takes the missing ones as NaN.
    pub fn unbound(program: &Program) -> Result<Self> {
        let (setup, body) = match Jit::staged(program, true) {
            Ok(Staged { setup, body }) => (setup, PointEngine::Native(body)),
            Err(error) if error.status() == Status::JitCompilation => {
                let lower = |lowered: &Lowered| Ok(lowered.for_interpreter_with(true));
                let Staged { setup, body } = program.compiled.lower::<T, _>(lower)?;
                (setup, PointEngine::Interpreted(Interpreter::new(&body)))
            }
            Err(error) => return Err(error),
        };
        let counts = program.counts();
        let setup = setup.as_ref().map(Interpreter::new);
        let uniform_count = setup.as_ref().map_or(counts.params, Interpreter::output_count);
        let shared =
            Arc::new(Shared { program: program.clone(), setup, body, batch: OnceBox::new() });
        let mut words = vec![0; 1 + uniform_count];
        let kernel = match &shared.body {
            PointEngine::Native(jit) => jit.kernel(),
            PointEngine::Interpreted(interpreter) => {
                words[0] = std::ptr::from_ref(interpreter).expose_provenance() as u64;
                interpret::<T>
            }
        };
        let params = vec![T::default(); counts.params];
        let doubles = vec![0.0; if T::PRECISION == Precision::Float { counts.params } else { 0 }];
        let unbound =
            (0..counts.params).filter(|&at| program.param_default(at).is_none()).collect();
        let mut prepared = Self { shared, kernel, counts, params, doubles, unbound, words };
        for index in 0..counts.params {
            prepared.store(index, program.param_default(index).unwrap_or(f64::NAN));
        }
        prepared.prepare();
        Ok(prepared)
    }

    /// Whether every parameter has a value.
    #[inline(always)]
    pub fn is_bound(&self) -> bool {
        self.unbound.is_empty()
    }

    #[inline(always)]
    pub(crate) fn check_bound(&self) -> Result<()> {
        if self.is_bound() { Ok(()) } else { Err(self.unbound_error()) }
    }

    #[cold]
    fn unbound_error(&self) -> Error {
        let name = self.program().params().nth(self.unbound[0]).unwrap_or_default();
        Error::new(Status::UndefinedVariable, format!("parameter '{name}' has no value"))
    }

    /// The batch code for the same program, compiled at first use and shared by all clones.
    #[inline]
    pub fn batch(&self) -> Result<&Batch<T>> {
        self.shared.batch.get_or_try_init(|| Batch::new(self.program()).map(Box::new))
    }

    /// The program that it evaluates.
    pub fn program(&self) -> &Program {
        &self.shared.program
    }

    /// Whether its kernel is native code. That of a very large program calls the interpreter.
    pub fn is_native(&self) -> bool {
        matches!(self.shared.body, PointEngine::Native(_))
    }

    /// The parameters as last set.
    pub fn params(&self) -> &[T] {
        &self.params
    }

    /// The same, with all the digits that they were given.
    #[inline(always)]
    pub(crate) fn unrounded_params(&self) -> Params<'_, T> {
        match T::PRECISION {
            Precision::Double => Params::Own(&self.params),
            Precision::Float => Params::Double(&self.doubles),
        }
    }

    /// Sets all the parameters.
    pub fn set_params<'a>(&mut self, params: impl Into<Params<'a, T>>) -> Result<()> {
        // SAFETY: the count is that of the slice.
        unsafe {
            match params.into() {
                Params::Own(params) => self.set_params_raw(params.as_ptr(), params.len()),
                Params::Double(params) => self.set_params_raw(params.as_ptr(), params.len()),
            }
        }
    }

    /// # Safety
    /// `params` is to `count` numbers. They may be [`Prepared::params`] themselves.
    pub(crate) unsafe fn set_params_raw<P: Real>(
        &mut self,
        params: *const P,
        count: usize,
    ) -> Result<()> {
        self.counts.check(Counts { params: count, ..self.counts })?;
        // SAFETY: there are `count` numbers, and each is read before its own place is written.
        (0..count).for_each(|index| self.store(index, unsafe { params.add(index).read() }));
        self.unbound.clear();
        self.prepare();
        Ok(())
    }

    fn store<P: Real>(&mut self, index: usize, value: P) {
        // Rounding may overflow, which must not trap.
        let round = || T::narrow(value.widen());
        let narrows = size_of::<P>() > size_of::<T>();
        let rounded = if narrows { fpenv::masked(round) } else { round() };
        // SAFETY: the index is a parameter's. No reference is made, since C may be reading them.
        unsafe { self.params.as_mut_ptr().add(index).write(rounded) };
        if let Some(double) = self.doubles.get_mut(index) {
            *double = value.widen();
        }
    }

    /// Sets one parameter.
    pub fn set_param(&mut self, name: &str, value: T) -> Result<()> {
        let index = self.program().params().position(|param| param == name).ok_or_else(|| {
            let names = self.program().graph().params.join(", ");
            Error::new(Status::UndefinedVariable, format!("undefined parameter '{name}'"))
                .with_hint(format!("the parameters are: {}", shorten(&names)))
        })?;
        self.store(index, value);
        self.unbound.retain(|&other| other != index);
        self.prepare();
        Ok(())
    }

    fn prepare(&mut self) {
        // A host function should not see a parameter that was never set. With a context of zeros,
        // the kernel fails every point.
        if !self.is_bound() && self.shared.setup.as_ref().is_some_and(Interpreter::calls_host) {
            return;
        }
        let context = self.words.as_mut_ptr().wrapping_add(1).cast::<T>();
        // SAFETY: the context has room for the set-up's outputs, or else for the parameters.
        unsafe {
            match &self.shared.setup {
                Some(setup) => fpenv::masked(|| setup.set_up(self.unrounded_params(), context)),
                None => context.copy_from_nonoverlapping(self.params.as_ptr(), self.params.len()),
            }
        }
    }

    /// The raw function, to be called with [`Prepared::context`].
    pub fn kernel(&self) -> ContextKernel<T> {
        // SAFETY: the two types differ only in what a pointer points to.
        unsafe { transmute::<PointKernel<T>, ContextKernel<T>>(self.kernel) }
    }

    /// As [`Jit::direct_kernel`], but it always takes [`Prepared::context`] as its last argument.
    pub fn direct_kernel(&self, input_count: usize) -> Result<DirectKernel> {
        match &self.shared.body {
            PointEngine::Native(jit) => jit.direct_kernel(input_count),
            PointEngine::Interpreted(_) => {
                check_direct(self.counts, input_count).map(|()| interpret_direct::<T>(input_count))
            }
        }
    }

    /// What the kernels need of the parameters. The address stays the same while `self` lives.
    pub fn context(&self) -> *const Context<T> {
        self.words.as_ptr().wrapping_add(1).cast()
    }

    /// Evaluates one point, after checking the counts.
    #[inline]
    pub fn call(&self, inputs: &[T], outputs: &mut [T]) -> Result<()> {
        // SAFETY: the counts are those of the slices.
        unsafe {
            self.call_raw((inputs.as_ptr(), inputs.len()), (outputs.as_mut_ptr(), outputs.len()))
        }
    }

    /// # Safety
    /// Each pointer is to as many numbers as its count says. They may overlap.
    #[inline(always)]
    pub(crate) unsafe fn call_raw(
        &self,
        inputs: (*const T, usize),
        outputs: (*mut T, usize),
    ) -> Result<()> {
        self.counts.check(Counts { inputs: inputs.1, outputs: outputs.1, ..self.counts })?;
        self.check_bound()?;
        // SAFETY: the counts are the program's.
        unsafe {
            self.kernel()(inputs.0, self.context(), outputs.0);
            self.program().compiled.check(*outputs.0)
        }
    }
}
