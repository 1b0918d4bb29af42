//! Programs in other kinds of number.

mod checked;
mod complex;
mod duals;
mod float_params;
mod intervals;
mod loop_intervals;
mod loops;
#[cfg(not(without_mpfr))]
mod precise;
mod tightness;
