//! The tests of the public API. They are one program, since each would compile the engines' generic
//! code again. `cargo test --test suite numbers::` runs one part.

mod accuracy;
mod c_programs;
mod call_order;
mod common;
mod conformance;
mod corpus;
mod dialects;
mod export;
mod fuzzing;
mod glsl;
mod header;
mod host;
mod layers;
mod loops;
mod models;
mod numbers;
mod random_programs;
mod support;
mod sweep;
mod symbolic;
