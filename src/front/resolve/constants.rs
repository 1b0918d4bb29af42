//! The names that have a value in every program.

use super::foreign;
use crate::front::options::Options;
use crate::front::syntax::split_library;
use crate::graph::{Constant, Op, builtins};

const CONSTANTS: &[(&[&str], Op)] = &[
    (&["pi", "PI", "Pi", "_pi", "M_PI", "π"], Op::Constant(Constant::Pi)),
    (&["e", "_e"], Op::Constant(Constant::E)),
    (&["inf"], Op::Number(f64::INFINITY)),
    (&["nan"], Op::Number(f64::NAN)),
    (&["true"], Op::Number(1.0)),
    (&["false"], Op::Number(0.0)),
];

/// The constant of this name, ours or another language's.
pub(super) fn constant(name: &str) -> Option<Op> {
    own_constant(name).or_else(|| foreign::constant(name))
}

/// Whether the name is no input, even without a signature. `M_E` may be the mass of the Earth.
pub(super) fn is_never_free(name: &str) -> bool {
    own_constant(name).is_some() || split_library(name).is_some()
}

fn own_constant(name: &str) -> Option<Op> {
    CONSTANTS.iter().find(|(names, _)| names.contains(&name)).map(|(_, op)| op.clone())
}

/// The constant that only a complex program knows.
pub(super) fn imaginary_unit(name: &str, options: &Options) -> Option<Op> {
    (options.complex.is_some() && name == "i").then_some(Op::Call(&builtins::IMAGINARY_UNIT))
}

/// Every spelling of our own constants.
pub(super) fn all_spellings<'a>() -> impl Iterator<Item = &'a str> {
    CONSTANTS.iter().flat_map(|(names, _)| names.iter().copied())
}

/// The spellings of the constant whose usual name this is, from that one on.
pub(crate) fn constant_spellings(name: &str) -> &'static [&'static str] {
    CONSTANTS.iter().find(|(names, _)| names[0] == name).map_or(&[], |(names, _)| names)
}
