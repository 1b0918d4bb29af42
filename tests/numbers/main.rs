//! Programs in other kinds of number.

#[path = "../common/mod.rs"]
mod common;
mod intervals;
