//! What an editor or a host asks before it compiles: the functions that there are, a text's tokens,
//! and the names that it uses.

mod catalog;
mod outline;
mod shapes;
mod tokens;

pub use catalog::{CatalogEntry, catalog};
pub(crate) use outline::free_names;
pub use outline::{NameUse, Outline};
pub use tokens::{Token, TokenKind, tokens};
