//! What a program must be to run without the library: as exact code, on a device, or flat.

use super::interpreter::Interpreter;
use super::{Compiled, Params};
use crate::base::error::{Error, Result, Span, Status};
use crate::base::fpenv;
use crate::codegen::source::can_print;
use crate::graph::Op;
use crate::graph::builtins::Body;
use crate::lower::{DagOp, LoweredTape, Staged};
use crate::math::Real;

impl Compiled {
    /// Refuses a host function, and a kernel on these tapes that needs the library's scalar code.
    /// `who` is what would run them.
    pub fn check_printable<'a>(
        &self,
        tapes: impl IntoIterator<Item = &'a LoweredTape>,
        who: &str,
    ) -> Result<()> {
        let graph = self.graph();
        let nodes = || graph.reached_from(graph.roots()).into_iter().map(|id| graph.node(id));
        let lacking = |what: String, span: Span, hint: &str| {
            let message = format!("unsupported operation: {who} has no {what}");
            let error = Error::new(Status::UnsupportedOperation, message).with_hint(hint);
            Err(graph.sources.locate(error, span))
        };
        for node in nodes() {
            if let Op::Host(function, _) = &node.op {
                let hint = "write it as a formula in a module, or as a table";
                return lacking(format!("host function '{}'", function.name), node.span, hint);
            }
        }
        for step in tapes.into_iter().flat_map(|tape| &tape.steps) {
            let DagOp::Call(kernel) = step.op else { continue };
            if !can_print(kernel) {
                let name = crate::graph::builtin_with(Body::Kernel(kernel)).name();
                let hint =
                    "on some arguments it needs the library's own code: use a table, or the CPU";
                return lacking(format!("function '{name}'"), self.place_of(kernel), hint);
            }
        }
        Ok(())
    }
}

/// A program's work on parameters alone, which the library does, and the tape that takes its
/// results, which runs without it.
pub(super) struct Printable<T> {
    setup: Option<Interpreter<T>>,
    pub body: LoweredTape,
}

impl<T: Real> Printable<T> {
    /// `who` is what will run the body without the library.
    pub fn new(program: &Compiled, who: &str) -> Result<Self> {
        let Staged { setup, body } =
            program.lower::<T, _>(|it| Ok(it.for_interpreter_with(true)))?;
        program.check_printable([&body], who)?;
        Ok(Self { setup: setup.as_ref().map(Interpreter::new), body })
    }

    /// The body's parameters. The caller has checked the count of `params`.
    pub fn uniforms(&self, params: Params<T>) -> Vec<T> {
        let _masked = fpenv::Masked::new();
        let Some(setup) = &self.setup else { return params.rounded(<[T]>::to_vec) };
        let mut uniforms = vec![T::default(); setup.output_count()];
        // SAFETY: the parameters are the program's, and there is room for the outputs.
        unsafe { setup.set_up(params, uniforms.as_mut_ptr()) };
        uniforms
    }

    /// The numbers of the body's tables, one table after another, and where each starts.
    pub fn tables(&self) -> (Vec<T>, Vec<usize>) {
        let tables = &self.body.externals.tables;
        let (mut numbers, mut starts) = (Vec::new(), vec![0; tables.len()]);
        for index in self.body.tables_in_use() {
            starts[index as usize] = numbers.len();
            numbers.extend(tables[index as usize].values().into_iter().map(T::narrow));
        }
        (numbers, starts)
    }

    /// For each array that the body may read, its position in the signature.
    pub fn array_positions(&self, program: &Compiled) -> Vec<usize> {
        let all = &program.graph().arrays;
        let position =
            |name: &str| all.iter().position(|it| it.name == name).expect("it is declared");
        self.body.externals.arrays.iter().map(|array| position(&array.name)).collect()
    }
}

pub(super) fn bytes_of<T: Real>(numbers: &[T]) -> &[u8] {
    // SAFETY: a number has no padding.
    unsafe { std::slice::from_raw_parts(numbers.as_ptr().cast(), size_of_val(numbers)) }
}
