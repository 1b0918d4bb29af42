//! GLSL. It has types, and needs them to tell what `a*b` or `f(x)` means, so it is translated into
//! a text in our own language. An [`Original`] leads from that text back to the user's.
//!
//! Functions and globals are translated only where the outputs need them, so the rest of a shader
//! may hold anything. A vector is an array, a matrix an array of its columns, and a struct one flat
//! array. A function gives its `out` parameters, and the globals that it changes, with its value.

mod builtins;
mod calls;
mod colours;
mod conditions;
mod constructors;
mod cursor;
mod declarations;
mod expressions;
mod faults;
mod functions;
mod globals;
mod host;
mod lexer;
mod loops;
mod macros;
mod operators;
mod places;
mod preprocessor;
mod shader;
mod statements;
mod translator;
mod types;
mod uses;
mod values;
mod writer;

use crate::base::error::Result;
use crate::front::options::Options;
use crate::front::resolve::FreeUse;
use crate::front::syntax::{Signature, size_limit};
use crate::graph::Original;
use faults::Checked;
use host::Host;
use translator::Translator;

pub(crate) use builtins::overloads;
pub(crate) use colours::colours;

/// A translation calls the host's functions with this before their names, so that none of them can
/// hide a built-in that it rests on.
pub(crate) const HOST_PREFIX: &str = "__host_";

/// How deep brackets, statements and the arguments of macros may nest. They are read by recursion.
const MAX_DEPTH: usize = 64;

pub(crate) fn translate(
    text: &str,
    signature: Option<&Signature>,
    options: &Options,
) -> Result<(String, Original)> {
    read(text, &Host::new(signature, options), |it| it.writer.finish(text, it.tokens))
}

/// Where the parts that the outputs need use a name that the text gives no value, in no order.
pub(crate) fn free_uses(text: &str, options: &Options) -> Result<Vec<FreeUse>> {
    read(text, &Host::of_anything(options), |translator| translator.free_uses)
}

fn read<T>(text: &str, host: &Host, finish: impl FnOnce(Translator) -> T) -> Result<T> {
    let limit = size_limit(host.options.max_operations);
    let translated = || -> Checked<T> {
        let tokens = preprocessor::preprocess(&lexer::tokens(text, limit)?, limit)?;
        let mut translator = Translator::new(&tokens, host, limit, Vec::new());
        let usage = translator.shader()?;
        // A call passes the globals that change, which are known only now.
        let passed = translator.globals_to_pass(&usage)?;
        if passed.iter().any(|globals| !globals.read.is_empty()) {
            translator = Translator::new(&tokens, host, limit, passed);
            translator.shader()?;
        }
        Ok(finish(translator))
    };
    translated().map_err(|fault| fault.locate(text))
}
