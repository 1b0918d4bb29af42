//! What a text asks of its host, before it is compiled.

use rustc_hash::FxHashSet;

use super::calls::provided;
use super::check_length;
use super::scope::NameScope;
use crate::base::error::Result;
use crate::base::fpenv::in_default_mode;
use crate::front::options::Options;
use crate::front::syntax::{Interner, StackEffect};

/// The names that a text uses and does not define.
///
/// ```
/// let outline = hotexpr::Outline::new("k = 2*pi; rho(x)*sin(k*t)", &Default::default())?;
/// assert_eq!(outline.variables, ["t", "x"]);
/// assert_eq!(outline.functions, ["rho", "sin"]);
/// assert_eq!(outline.unknown_functions, ["rho"]);
/// # Ok::<(), hotexpr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// The free names, as they would be the inputs without a signature. Constants are left out.
    pub variables: Vec<String>,
    /// The functions that it calls, in lower case, in the order of the text.
    pub functions: Vec<String>,
    /// Those of them that are neither built in nor in the options.
    pub unknown_functions: Vec<String>,
}

impl Outline {
    /// It fails for bad syntax, but not for an unknown name or a wrong shape.
    pub fn new(source: &str, options: &Options) -> Result<Self> {
        check_length("formula", source, options)?;
        let mut names = Interner::for_text(source.len());
        let script = in_default_mode(|| options.dialect.parse(source, &mut names, options))?;
        let scope = NameScope::new(source, &names, script, None, options)?;
        let calls =
            scope.script.steps.iter().filter(|it| matches!(it.action, StackEffect::Call { .. }));
        let mut calls: Vec<_> = calls.map(|step| step.span).collect();
        calls.sort_unstable_by_key(|span| span.start);
        let mut seen = FxHashSet::default();
        let functions: Vec<_> = (calls.iter().map(|span| span.of(source).to_lowercase()))
            .filter(|name| seen.insert(name.clone()) && scope.function(name).is_none())
            .collect();
        let provided: FxHashSet<_> = provided(options).map(str::to_lowercase).collect();
        let unknown_functions =
            functions.iter().filter(|&it| !provided.contains(it)).cloned().collect();
        Ok(Self { variables: scope.inputs, functions, unknown_functions })
    }
}
