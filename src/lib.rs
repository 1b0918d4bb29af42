//! Turns formulas typed at run time into native and SIMD machine code.
//!
//! Compile the text to a [`Program`], then choose an engine. All give the same bits.
//!
//! | Engine | For |
//! | --- | --- |
//! | [`Program::eval`] | a few points: it interprets, and costs nothing to start |
//! | [`Jit`] | one point a call, as native code |
//! | [`Prepared`] | the same, with the parameters set once |
//! | [`Batch`] | columns of points, as SIMD code |
//!
//! ```
//! use hotexpr::{Batch, Program};
//!
//! let program = Program::compile("r = sqrt(x^2 + y^2); a*r", Some("x, y; a -> 1"))?;
//! let mut values = [0.0; 2];
//! Batch::new(&program)?.eval(&[&[3.0, 5.0], &[4.0, 12.0]], &[2.0], &mut [&mut values])?;
//! assert_eq!(values, [10.0, 26.0]);
//!
//! let error = Program::compile("x + yy", Some("x, y")).unwrap_err();
//! assert!(error.report().contains("did you mean 'y'?"));
//! # Ok::<(), hotexpr::Error>(())
//! ```
//!
//! The C API in `include/hotexpr.h` is a thin layer over these types.
// Without our emitter, parts of lowering and of the kernels have no caller.
#![cfg_attr(not(emitter), allow(dead_code, unused_imports))]

mod api;
mod base;
mod capi;
mod codegen;
mod export;
mod front;
mod graph;
mod lower;
mod math;
mod numbers;
mod passes;
mod run;
mod sweep;

#[cfg(all(test, feature = "jit"))]
#[path = "../tests/crossings/mod.rs"]
mod crossings;

pub use api::symbolic::{Builder, Expr, Layout, Operand, Pattern};
pub use api::{
    Context, ContextKernel, DirectKernel, Instruction, Jit, MAX_DIRECT_INPUTS, Prepared, Program,
    Scatter, State, Tape, Zeros, constant,
};
pub use base::device::Device;
pub use base::error::{Error, Place, Result, Status};
pub use base::isa::Isa;
pub use export::{ExportOptions, Form};
pub use front::dialects::Dialect;
pub use front::editors::{CatalogEntry, NameUse, Outline, Token, TokenKind, catalog, tokens};
pub use front::options::Options;
pub use front::resolve::{Interpolation, Outside};
pub use graph::{Functions, HostFunction};
pub use math::Real;
pub use numbers::{DoubleDouble, Evaluator, HostOperation, Interval, Number, Operation};
pub use run::{
    Array, Arrays, ArraysMut, Batch, DeviceArray, Params, PointKernel as Kernel, Strided,
};
pub use sweep::{Order, Sequence, Space, Summary};
