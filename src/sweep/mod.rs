//! Many points whose layout is known: spaces, grids, reductions and streams. And one point that
//! changes a little at a time.
//!
//! | Module | Job |
//! | --- | --- |
//! | `space` | sets of points, in which a point is a pure function of its index |
//! | `samples`, `orders` | the sequences and the index maps behind those |
//! | `evaluate` | runs a batch over a space, to store or to reduce the outputs |
//! | `summary` | the reductions of one output |
//! | `stream` | rows from a source to a sink |
//! | `prune`, `signs` | skips what intervals rule out |
//! | `partition` | shares a program's outputs among the host's threads |
//! | `state` | recomputes only what a change affects |

mod evaluate;
mod orders;
mod partition;
mod prune;
mod samples;
mod signs;
mod space;
mod state;
mod stream;
mod summary;

pub use orders::Order;
pub use samples::Sequence;
pub use space::Space;
pub use state::State;
pub use summary::Summary;

use crate::error::{Error, Result, Status};

fn check_limit(what: &str, count: Option<usize>, limit: usize) -> Result<usize> {
    let error = || Error::new(Status::Limit, format!("more than {limit} {what}"));
    count.filter(|&count| count <= limit).ok_or_else(error)
}
