//! Work on a graph: its translation into a sink, constants, derivatives, and copies.

pub(crate) mod constants;
pub(crate) mod copy;
pub(crate) mod derive;
mod formulas;
pub(crate) mod power;
pub(crate) mod translate;
pub(crate) mod write_out;

use crate::graph::{Graph, Op};

pub(crate) use copy::extract;
pub(crate) use derive::{derive, derive_by_nodes, general_form, is_domain_bound};
pub(crate) use formulas::Formulas;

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

    pub fn name(self, graph: &Graph) -> &str {
        match self {
            Self::Input(index) => &graph.inputs[index as usize],
            Self::Param(index) => &graph.params[index as usize],
        }
    }

    /// Its place among the inputs and then the parameters.
    pub fn position(self, graph: &Graph) -> u32 {
        match self {
            Self::Input(index) => index,
            Self::Param(index) => graph.inputs.len() as u32 + index,
        }
    }
}
