//! Text and a signature to a [`Graph`]: binds every name, checks every statement, expands
//! functions and arrays into scalars and blocks into choices and loops, and picks the outputs.
//! Nothing is folded.

mod arrays;
mod attempts;
mod blocks;
mod calls;
mod comprehensions;
mod constants;
mod counters;
mod defaults;
mod derivatives;
mod dialects;
mod edits;
mod emit;
mod expand;
mod faults;
mod foreign;
mod functions;
mod gates;
mod indexing;
mod intrinsics;
mod known;
mod library;
mod locals;
mod loops;
mod matrices;
mod mismatches;
mod misreadings;
mod offers;
mod outputs;
mod pins;
mod powers;
mod procedural;
mod reducers;
mod scope;
mod sequences;
mod shapes;
mod spelling;
mod steps;
mod tables;
#[cfg(test)]
mod tests;
mod tidy;
mod truth;
mod turns;
mod undefined;
mod units;
mod uses;
mod variables;

use crate::base::error::{Error, Result, Status};
use crate::front::dialects::{Dialect, glsl};
use crate::front::options::Options;
use crate::front::syntax::{Interner, parse_signature};
use crate::graph::Graph;
use expand::Expander;
use scope::NameScope;
use units::ModuleCache;

pub(crate) use calls::{arity_error, no_function};
pub(crate) use constants::constant_spellings;
pub(crate) use known::Known;
pub(crate) use library::{Library, check_name, invalid_name};
pub(crate) use offers::{Origin, offered};
pub(crate) use scope::scalar_names;
pub(crate) use spelling::{closest, listed, natural_order, suggest};
pub use tables::{Interpolation, Outside};
pub(crate) use undefined::undefined_variable;
pub(crate) use uses::{FreeUse, Provider, free_uses, variable_provider};

/// Turns a formula into a program. Without a signature, its free names are the inputs.
pub(crate) fn resolve(source: &str, signature: Option<&str>, options: &Options) -> Result<Graph> {
    check_length("formula", source, options)?;
    check_length("signature", signature.unwrap_or(""), options)?;
    if options.dialect != Dialect::Glsl {
        return resolve_parsed(source, signature, options);
    }
    let declared = signature.map(|text| parse_signature(text, &mut Interner::for_text(0)));
    let (text, original) = glsl::translate(source, declared.transpose()?.as_ref(), options)?;
    let mut graph =
        resolve_parsed(&text, signature, options).map_err(|it| original.relocate(it))?;
    graph.sources.set_original(original);
    Ok(graph)
}

/// The same for a text that its dialect parses as it is.
fn resolve_parsed(source: &str, signature: Option<&str>, options: &Options) -> Result<Graph> {
    let mut names = Interner::for_text(source.len());
    let declared = signature.map(|text| parse_signature(text, &mut names)).transpose()?;
    let script = options.dialect.parse(source, &mut names, options)?;
    let scope = NameScope::new(source, &names, script, declared.as_ref(), options)?;
    let declared = declared.unwrap_or_default();
    let module_cache = ModuleCache::default();
    let mut expander = Expander::new(&scope, options, &module_cache);
    let outputs = expander.run().and_then(|()| outputs::select(&scope, &declared, &mut expander));
    let mut outputs = outputs.map_err(|it| misreadings::matlab_dimension(&scope).unwrap_or(it))?;
    let builder = tidy::tidy(expander.emit, &expander.gates, &mut outputs)?;
    let mut graph = builder.finish(scope.inputs, scope.params, outputs);
    graph.arrays = scope.arrays;
    defaults::evaluate(&declared, options, &mut graph)?;
    Ok(graph)
}

pub(super) fn check_length(what: &str, text: &str, options: &Options) -> Result<()> {
    // Spans are 32 bits wide.
    let limit = options.max_text_bytes.min(u32::MAX as usize);
    if text.len() <= limit {
        return Ok(());
    }
    let message = format!("the {what} has {} bytes, more than the limit of {limit}", text.len());
    Err(Error::new(Status::Limit, message)
        .with_hint("the host sets this limit with the option max_text_bytes"))
}
