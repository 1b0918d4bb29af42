//! From programs to programs: derivatives, sparsity, substitution, merging, and the builder.
//!
//! | Module | Job |
//! | --- | --- |
//! | `calculus`, `dependencies`, `pattern` | Jacobians, Hessians and their sparsity |
//! | `tangents` | the programs over dual numbers |
//! | `transform` | substitutes, binds, selects and merges |
//! | `assemble`, `expression` | builds a program from calls, or from several texts |
//! | `named_builder`, `names` | what those share |

mod assemble;
mod calculus;
mod dependencies;
mod expression;
mod named_builder;
mod names;
mod pattern;
mod tangents;
mod transform;

pub(crate) use assemble::Assembler;
pub use expression::{Builder, Expr, Operand};
pub(crate) use names::undefined;
pub use pattern::{Layout, Pattern};

use super::Program;
use crate::base::error::Result;
use crate::base::fpenv::in_default_mode;
use crate::graph::{GraphBuilder, NodeId, Op, Output};

/// A program's graph on its way to other outputs, and perhaps more inputs.
struct Edit {
    builder: GraphBuilder,
    inputs: Vec<String>,
    outputs: Vec<Output>,
}

impl Edit {
    fn zero(&mut self) -> Result<NodeId> {
        self.builder.add(Op::Number(0.0), &[])
    }

    /// Makes the first output fail wherever one of `required` does.
    fn keep_requirements(&mut self, required: &[NodeId]) -> Result<()> {
        let Some(Output { node, .. }) = self.outputs.first_mut() else { return Ok(()) };
        for &function in required {
            *node = self.builder.add(Op::After, &[function, *node])?;
        }
        Ok(())
    }

    fn add_inputs(&mut self, names: Vec<String>) -> Result<Vec<NodeId>> {
        let first = self.inputs.len() as u32;
        self.inputs.extend(names);
        let input = |index| self.builder.add(Op::Input(index), &[]);
        (first..self.inputs.len() as u32).map(input).collect()
    }
}

impl Program {
    /// The program with the outputs that `change` gives it, and only the nodes that they need.
    fn edit(&self, change: impl FnOnce(&mut Edit) -> Result<()>) -> Result<Self> {
        let old = self.graph();
        let builder = GraphBuilder::resume(old.clone(), self.options().max_operations);
        let mut edit = Edit { builder, inputs: old.inputs.clone(), outputs: Vec::new() };
        in_default_mode(|| change(&mut edit))?;
        self.derived(edit.builder.finish(edit.inputs, old.params.clone(), edit.outputs))
    }
}
