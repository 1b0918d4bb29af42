//! From text to a graph: `syntax` or one of the `dialects` parses, and `resolve` binds names and
//! expands, under `options`. `editors` describes a text before that.

pub(crate) mod dialects;
pub(crate) mod editors;
pub(crate) mod options;
pub(crate) mod resolve;
pub(crate) mod syntax;

use crate::passes::Formulas;

/// The built-ins that are written in the language, their rules, and the library's other formulas.
pub(crate) static FORMULAS: Formulas =
    Formulas::new(|text, params| resolve::resolve(text, Some(params), &Default::default()));
