//! Many points whose layout is known: spaces, grids, reductions and streams.
//!
//! | Module | Job |
//! | --- | --- |
//! | `space` | sets of points, in which a point is a pure function of its index |
//! | `samples`, `sobol`, `orders` | the sequences and the index maps behind those |
//! | `evaluate` | runs a batch over a space, to store or to reduce the outputs |
//! | `tasks` | the pieces of one call, and which of their failures it reports |
//! | `summary` | the reductions of one output |
//! | `stream` | rows from a source to a sink |
//! | `signs` | skips what intervals rule out |

mod evaluate;
mod orders;
mod samples;
mod signs;
mod sobol;
mod space;
mod stream;
mod summary;
mod tasks;

pub use orders::Order;
pub use samples::Sequence;
pub(crate) use signs::signs;
pub use space::Space;
pub use summary::Summary;

use crate::base::error::{Error, Result, Status};

fn check_limit(what: &str, count: Option<usize>, limit: usize) -> Result<usize> {
    let error = || Error::new(Status::Limit, format!("more than {limit} {what}"));
    count.filter(|&count| count <= limit).ok_or_else(error)
}
