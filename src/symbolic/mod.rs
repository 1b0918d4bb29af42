//! From a program to a program: derivatives, their sparsity, substitution and merging.

mod derive;

pub(crate) use derive::derive;

use crate::program::Op;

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
}
