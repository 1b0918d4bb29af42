//! A table for each target.

mod c;
mod formula;
mod fortran;
mod glsl;
mod julia;
mod latex;
mod matlab;
mod stan;

use super::language::Language;

pub(super) use formula::Formula;
pub(super) use latex::Latex;

#[derive(Clone, Copy)]
pub(super) enum Target {
    Formula,
    Code(&'static Language),
    Latex,
    Dot,
    Mermaid,
}

pub(super) const TARGETS: &[(&str, Target)] = &[
    ("formula", Target::Formula),
    ("c", Target::Code(&c::C)),
    ("cuda", Target::Code(&c::CUDA)),
    ("glsl", Target::Code(&glsl::GLSL)),
    ("fortran", Target::Code(&fortran::FORTRAN)),
    ("julia", Target::Code(&julia::JULIA)),
    ("matlab", Target::Code(&matlab::MATLAB)),
    ("stan", Target::Code(&stan::STAN)),
    ("latex", Target::Latex),
    ("dot", Target::Dot),
    ("mermaid", Target::Mermaid),
];
