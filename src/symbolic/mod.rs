//! From programs to programs: derivatives, sparsity, substitution, merging, and the builder.
//!
//! | Module | Job |
//! | --- | --- |
//! | `derive` | differentiates nodes of a graph under construction |
//! | `calculus`, `dependencies`, `pattern` | Jacobians, Hessians and their sparsity |
//! | `transform` | substitutes, binds, selects and merges |
//! | `assemble`, `expression` | builds a program from calls, or from several texts |
//! | `workshop`, `copy`, `names` | what those share |

mod assemble;
mod calculus;
mod copy;
mod dependencies;
mod derive;
mod expression;
mod names;
mod pattern;
mod tangents;
mod transform;
mod workshop;

pub(crate) use assemble::Assembler;
pub(crate) use copy::extract;
pub(crate) use derive::derive;
pub use expression::{Builder, Expr, Operand};
pub(crate) use names::undefined;
pub use pattern::{Layout, Pattern};

use crate::engine::Program;
use crate::engine::traps::in_default_mode;
use crate::error::{Error, Result, Span, Status};
use crate::program::{Graph, GraphBuilder, NodeId, Op, Output};

/// An input or a parameter, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variable {
    Input(u32),
    Param(u32),
}

impl Variable {
    /// The variable that a node reads, if it reads one.
    pub fn of(op: &Op) -> Option<Self> {
        match *op {
            Op::Input(index) => Some(Self::Input(index)),
            Op::Param(index) => Some(Self::Param(index)),
            _ => None,
        }
    }

    fn name(self, graph: &Graph) -> &str {
        match self {
            Self::Input(index) => &graph.inputs[index as usize],
            Self::Param(index) => &graph.params[index as usize],
        }
    }

    /// Its place among the inputs and then the parameters.
    fn position(self, graph: &Graph) -> u32 {
        match self {
            Self::Input(index) => index,
            Self::Param(index) => graph.inputs.len() as u32 + index,
        }
    }
}

/// A program's graph on its way to other outputs, and perhaps more inputs.
struct Edit {
    builder: GraphBuilder,
    inputs: Vec<String>,
    outputs: Vec<Output>,
}

impl Edit {
    fn add_inputs(&mut self, names: Vec<String>) -> Result<Vec<NodeId>> {
        let first = self.inputs.len() as u32;
        self.inputs.extend(names);
        let input = |index| self.builder.push(Op::Input(index), &[], Span::NOWHERE);
        (first..self.inputs.len() as u32).map(input).collect()
    }
}

impl Program {
    /// The program with the outputs that `change` gives it, and only the nodes that they need.
    fn edit(&self, change: impl FnOnce(&mut Edit) -> Result<()>) -> Result<Self> {
        let (old, limit) = (self.graph(), self.options().max_operations);
        let builder = GraphBuilder::resume(old.clone(), limit);
        let mut edit = Edit { builder, inputs: old.inputs.clone(), outputs: Vec::new() };
        in_default_mode(|| change(&mut edit))?;
        let Edit { builder, inputs, outputs } = edit;
        let mut graph = builder.finish(inputs, old.params.clone(), outputs);
        graph.drop_unused();
        Self::from_graph(graph, self.options())
    }
}

/// Makes the first of `outputs` fail wherever one of `required` does.
fn keep_requirements(
    builder: &mut GraphBuilder,
    required: &[NodeId],
    outputs: &mut [Output],
) -> Result<()> {
    if let Some(Output { node, .. }) = outputs.first_mut() {
        for &function in required {
            *node = builder.push(Op::After, &[function, *node], Span::NOWHERE)?;
        }
    }
    Ok(())
}

pub(crate) fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::new(Status::InvalidArgument, format!("invalid argument: {cause}"))
}

pub(crate) fn check_count(what: &str, expected: usize, got: usize) -> Result<()> {
    if expected == got {
        return Ok(());
    }
    let message = format!("wrong arity for the {what}: expected {expected}, got {got}");
    Err(Error::new(Status::WrongArity, message))
}

/// A matrix may have as many entries as a program may have operations.
fn within_limit(entries: usize, limit: usize) -> Result<()> {
    if entries > limit { Err(Error::too_many(limit, "entries")) } else { Ok(()) }
}
