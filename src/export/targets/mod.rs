//! A table for each target.

mod c;
mod devices;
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
pub(super) enum Destination {
    Formula,
    Code(&'static Language),
    Latex,
    Dot,
    Mermaid,
}

pub(super) const TARGETS: &[(&str, Destination)] = &[
    ("formula", Destination::Formula),
    ("c", Destination::Code(&c::C)),
    ("cuda", Destination::Code(&devices::CUDA)),
    ("hip", Destination::Code(&devices::HIP)),
    ("opencl", Destination::Code(&devices::OPENCL)),
    ("glsl", Destination::Code(&glsl::GLSL)),
    ("fortran", Destination::Code(&fortran::FORTRAN)),
    ("julia", Destination::Code(&julia::JULIA)),
    ("matlab", Destination::Code(&matlab::MATLAB)),
    ("stan", Destination::Code(&stan::STAN)),
    ("latex", Destination::Latex),
    ("dot", Destination::Dot),
    ("mermaid", Destination::Mermaid),
];
