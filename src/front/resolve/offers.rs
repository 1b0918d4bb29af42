//! The functions that a program may call without defining them, with their arguments.

use std::ops::RangeInclusive;

use super::intrinsics::INTRINSICS;
use crate::front::dialects::{Dialect, glsl};
use crate::front::options::Options;
use crate::graph::builtins::{BUILTINS, modules};

pub(crate) struct Offer<'a> {
    pub name: &'a str,
    pub arguments: String,
    pub origin: Origin<'a>,
}

pub(crate) enum Origin<'a> {
    /// With its own name, of which `name` may be an alias.
    BuiltIn(&'a str),
    /// Who defines it, in words. It hides the later functions of its name.
    Elsewhere(String),
    /// One overload of a built-in of GLSL.
    Shader,
}

/// `x1, x2` for two numbers without names.
fn numbered(arity: &RangeInclusive<usize>) -> String {
    const SHOWN: usize = 16;
    let least = SHOWN.min(*arity.start());
    let more = (*arity.end() > least).then(|| "...".into());
    Vec::from_iter((1..=least).map(|at| format!("x{at}")).chain(more)).join(", ")
}

/// The line that starts the definition of `name` in one of our own modules, after its `(`.
fn definition<'a>(module: &'a str, name: &str) -> &'a str {
    module.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('(')).unwrap_or_default()
}

fn parameters(module: &str, name: &str) -> String {
    definition(module, name).split(')').next().unwrap_or_default().into()
}

/// In the order in which a call looks for them.
pub(crate) fn offered(options: &Options) -> Vec<Offer<'_>> {
    let mut offers = Vec::new();
    let mut offer = |name, arguments, origin| offers.push(Offer { name, arguments, origin });
    for function in options.functions.all() {
        for name in function.names() {
            offer(name, numbered(&function.arity), Origin::Elsewhere("the host".into()));
        }
    }
    for (name, table) in options.library.tables() {
        let arguments = numbered(&(table.arity()..=table.arity()));
        offer(name, arguments, Origin::Elsewhere("a table".into()));
    }
    if options.dialect == Dialect::Glsl {
        for (name, arguments) in glsl::overloads() {
            offer(name, arguments, Origin::Shader);
        }
        return offers;
    }
    for module in options.library.modules().iter().rev() {
        let (text, script) = (&*module.scope.text, &module.scope.script);
        for (name, params) in script.statements.iter().filter_map(|it| it.target.zip(it.params)) {
            let origin = Origin::Elsewhere(module.label.to_string());
            offer(name.span.of(text), script.spelled(params, text), origin);
        }
    }
    for name in modules::public_in(options.dialect.module()) {
        let arguments = parameters(options.dialect.module(), name);
        offer(
            name,
            arguments,
            Origin::Elsewhere(format!("the dialect '{}'", options.dialect.name())),
        );
    }
    for entry in BUILTINS {
        let arguments = format!("{}{}", entry.params, if entry.variadic { ", ..." } else { "" });
        for name in entry.names {
            offer(name, arguments.clone(), Origin::BuiltIn(entry.name()));
        }
    }
    let has_arrays = options.dialect == Dialect::Hotexpr;
    for entry in INTRINSICS {
        let params = if has_arrays { Some(entry.params) } else { entry.params_as_numbers() };
        let Some(params) = params else { continue };
        for name in entry.names {
            offer(name, params.into(), Origin::BuiltIn(entry.names[0]));
        }
    }
    for (name, index) in modules::functions() {
        let module = modules::MODULES[index].1;
        if has_arrays || !modules::takes_arrays(definition(module, name)) {
            offer(name, parameters(module, name), Origin::BuiltIn(name));
        }
    }
    offers
}
