//! Where a text uses the names that it does not define, and who gives them a meaning.

use rustc_hash::FxHashSet;

use super::calls::provided;
use super::constants::{constant, imaginary_unit, is_never_free};
use super::scope::{Binding, NameScope};
use super::{check_length, foreign, natural_order};
use crate::base::error::{Result, Span};
use crate::base::fpenv::in_default_mode;
use crate::front::dialects::{Dialect, glsl};
use crate::front::options::Options;
use crate::front::syntax::{Interner, StackEffect, Step};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Provider {
    Nobody,
    /// Only variables are told apart from the language's.
    Options,
    Language,
}

pub(crate) struct FreeUse {
    pub span: Span,
    pub is_call: bool,
    pub provider: Provider,
    /// What a shader declares; otherwise it is empty.
    pub shape: Vec<usize>,
}

/// Who gives the variable `name` its value where there is no signature.
pub(crate) fn variable_provider(name: &str, options: &Options) -> Provider {
    if options.library.has_variable(name) {
        Provider::Options
    } else if is_never_free(name) && constant(name).is_some()
        || imaginary_unit(name, options).is_some()
    {
        Provider::Language
    } else {
        Provider::Nobody
    }
}

/// The inputs that the text has without a signature, and the uses in the order of the text.
pub(crate) fn free_uses(source: &str, options: &Options) -> Result<(Vec<String>, Vec<FreeUse>)> {
    check_length("formula", source, options)?;
    if options.dialect == Dialect::Glsl {
        let uses = in_order(in_default_mode(|| glsl::free_uses(source, options))?);
        let variables = uses.iter().filter(|it| it.provider == Provider::Nobody);
        let mut variables = Vec::from_iter(variables.map(|it| it.span.of(source).to_owned()));
        variables.sort_unstable_by(|a, b| natural_order(a, b));
        variables.dedup();
        return Ok((variables, uses));
    }
    let mut names = Interner::for_text(source.len());
    let script = in_default_mode(|| options.dialect.parse(source, &mut names, options))?;
    let scope = NameScope::new(source, &names, script, None, options)?;
    let provided: FxHashSet<_> = provided(options).map(str::to_lowercase).collect();
    // By symbol, since a search of the tables is slow.
    let mut callees = vec![None; scope.symbol_count()];
    let free_use = |&Step { action, span }: &Step| {
        let name = span.of(source);
        let (is_call, provider) = match action {
            StackEffect::Variable(symbol) => match scope.binding(symbol) {
                Binding::Definition(_) => return None,
                Binding::Unbound => (false, variable_provider(name, options)),
                _ => (false, Provider::Nobody),
            },
            StackEffect::Call { function, .. } if scope.function(name).is_none() => {
                let is_known = *callees[function.index()].get_or_insert_with(|| {
                    provided.contains(&name.to_lowercase()) || foreign::is_accepted(name)
                });
                (true, if is_known { Provider::Language } else { Provider::Nobody })
            }
            _ => return None,
        };
        Some(FreeUse { span, is_call, provider, shape: Vec::new() })
    };
    let uses = in_order(scope.script.steps.iter().filter_map(free_use).collect());
    Ok((scope.inputs, uses))
}

fn in_order(mut uses: Vec<FreeUse>) -> Vec<FreeUse> {
    uses.sort_by_key(|it| it.span.start);
    uses.dedup_by_key(|it| it.span.start);
    uses
}
