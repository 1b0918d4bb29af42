//! One program in other kinds of number.
//!
//! | Module | Job |
//! | --- | --- |
//! | `plan`, `planner`, `literal` | a graph as simple steps, with the built-in formulas written out |
//! | `loops` | the operands of a loop, and the turns of one point |
//! | `uniform` | the steps of a plan that are in double in float too |
//! | `tape` | the interpreter: runs a plan on any kind of value, with lazy branches and loops |
//! | `checked` | the first operation that goes wrong, and screens for batches |
//! | `interval` | enclosures over boxes |
//! | `generic`, `double_double` | any type with the trait [`Number`], and one of 31 digits |
//! | `complex` | a real program with two numbers in place of each, for every engine |

mod checked;
mod complex;
mod double_double;
mod generic;
mod interval;
mod literal;
mod loops;
mod plan;
mod planner;
mod tape;
mod uniform;

pub(crate) use checked::{Checker, nan_screen, screen};
pub(crate) use complex::{fold_in_parts, in_parts, names_of_parts};
pub use double_double::DoubleDouble;
pub use generic::{Evaluator, HostOperation, Number, Operation};
pub use interval::Interval;
pub(crate) use interval::{BOXES, Boxes, Choice, Findings, ShapeTape, Survey, sign};

use crate::base::error::{Error, Span, Status, shorten};
use crate::graph::Graph;

/// The error for an operation that a kind of number lacks.
fn lacks(graph: &Graph, span: Span, operation: &str, kind: &str) -> Error {
    let message = format!("unsupported operation: '{}' has no {kind} form", shorten(operation));
    graph.sources.locate(Error::new(Status::UnsupportedOperation, message), span)
}
