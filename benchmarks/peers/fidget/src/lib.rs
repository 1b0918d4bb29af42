//! fidget behind C functions, for the benchmarks.

mod formulas;
mod shapes;
