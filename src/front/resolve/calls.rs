//! Which function a call means.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::dialects::module_functions;
use super::expand::Expander;
use super::intrinsics::{self, INTRINSICS, Intrinsic};
use super::scope::{Binding, NameScope, constant};
use super::spelling::{closest, suggest};
use super::tables::KnotTable;
use super::units::Unit;
use crate::base::error::{Error, Result, Span, Status, shorten};
use crate::front::options::Options;
use crate::front::syntax::Symbol;
use crate::graph::HostFunction;
use crate::graph::builtins::{self, BUILTINS, Builtin, modules};

#[derive(Clone, Copy)]
pub(super) enum Callee<'a> {
    Builtin(&'static Builtin),
    Intrinsic(&'static Intrinsic),
    Host(&'a Arc<HostFunction>),
    Table(&'a KnotTable),
    /// A statement of the formula or of a module.
    Defined(Unit<'a>, u32),
}

impl<'a> Expander<'a> {
    /// What the name at `span` of the text at hand means with `count` arguments.
    #[inline]
    pub fn callee(&mut self, symbol: Symbol, span: Span, count: u32) -> Result<Callee<'a>> {
        let unit = self.frame.unit;
        let memo = unit.first_memo as usize + symbol.index();
        if let Some((_, callee)) = self.memos[memo].call.filter(|last| last.0 == count) {
            return Ok(callee);
        }
        let name = span.of(&unit.scope.text);
        let found = self.find(name, count as usize).and_then(|found| {
            found.ok_or_else(|| not_found(unit.scope, self.options, symbol, name))
        });
        let callee = found.map_err(|error| self.emit.sources().locate(error, unit.place(span)))?;
        self.memos[memo].call = Some((count, callee));
        Ok(callee)
    }

    pub fn find(&mut self, name: &str, count: usize) -> Result<Option<Callee<'a>>> {
        let unit = self.frame.unit;
        if let Some(statement) = unit.scope.function(name) {
            return defined(unit, statement, count).map(Some);
        }
        if unit.sees_host {
            if let Some(function) = self.options.functions.find(name) {
                return Ok(Some(Callee::Host(function)));
            }
            if let Some(table) = self.options.library.table(name) {
                let hint = || "a table takes a number for each of its dimensions".into();
                check_arity(name, &(table.arity()..=table.arity()), count, hint)?;
                return Ok(Some(Callee::Table(table)));
            }
            if let Some((module, statement)) = self.in_modules(|it| it.scope.function(name))? {
                return defined(module, statement, count).map(Some);
            }
        }
        if let Some(callee) = self.in_dialect(name, count)? {
            return Ok(Some(callee));
        }
        let takes = |entry: &&Builtin| count == entry.arity() || entry.variadic && count > 2;
        if let Some(entry) = builtins::named(name).find(takes) {
            return Ok(Some(Callee::Builtin(entry)));
        }
        if self.options.complex
            && let Some(entry) = builtins::PARTS.iter().find(|it| it.answers_to(name))
        {
            check_arity(name, &(1..=1), count, || format!("write {name}(z)"))?;
            return Ok(Some(Callee::Builtin(entry)));
        }
        if let Some(entry) = intrinsics::named(name) {
            return entry.callee(name, count).map(Some);
        }
        let entries: Vec<_> = builtins::named(name).collect();
        if !entries.is_empty() {
            return Err(wrong_arity(name, &entries, count));
        }
        let Some(index) = modules::defining(name) else { return Ok(None) };
        let module = self.built_in_module(index)?;
        module.scope.function(name).map(|statement| defined(module, statement, count)).transpose()
    }
}

/// The name of every function that a program may call without defining it.
pub(super) fn provided(options: &Options) -> impl Iterator<Item = &str> {
    let built_in = BUILTINS.iter().map(|it| it.names).chain(INTRINSICS.iter().map(|it| it.names));
    let built_in =
        built_in.flatten().map(|name| &**name).chain(modules::functions().map(|it| it.0));
    let dialect = module_functions(options.dialect).filter(|name| !name.starts_with('_'));
    let built_in = built_in.chain(dialect.map(|name| -> &str { name }));
    options.functions.names().chain(options.library.function_names()).chain(built_in)
}

pub(super) fn defined(unit: Unit, statement: u32, count: usize) -> Result<Callee> {
    let (NameScope { text, script, .. }, function) = (unit.scope, unit.statement(statement));
    let name = function.first_token.of(text);
    let params = function.params.map_or(&[][..], |params| script.names(params));
    check_arity(name, &(params.len()..=params.len()), count, || {
        let params: Vec<_> = params.iter().map(|param| param.span.of(text)).collect();
        format!("write {}({})", shorten(name), shorten(&params.join(", ")))
    })?;
    Ok(Callee::Defined(unit, statement))
}

pub(super) fn check_arity(
    name: &str,
    arity: &RangeInclusive<usize>,
    got: usize,
    hint: impl FnOnce() -> String,
) -> Result<()> {
    let expected = match (*arity.start(), *arity.end()) {
        _ if arity.contains(&got) => return Ok(()),
        (least, most) if least == most => least.to_string(),
        (least, usize::MAX) => format!("at least {least}"),
        (least, most) => format!("{least} to {most}"),
    };
    Err(arity_error(name, &expected, got).with_hint(hint()))
}

fn arity_error(name: &str, expected: &str, got: usize) -> Error {
    let message = format!("wrong arity for '{}': expected {expected}, got {got}", shorten(name));
    Error::new(Status::WrongArity, message)
}

#[cold]
fn wrong_arity(name: &str, entries: &[&Builtin], got: usize) -> Error {
    let list = |show: &dyn Fn(&Builtin) -> String| {
        entries.iter().map(|entry| show(entry)).collect::<Vec<_>>().join(" or ")
    };
    let expected = list(&|entry| entry.arity().to_string());
    let forms = list(&|entry| format!("{name}({})", entry.params));
    let hint = match (entries[0].name(), got) {
        ("log", 2) => "languages disagree on which is the base: write log(x)/log(base)".into(),
        ("round", 2) => "to keep n decimals, write round(x*10^n)/10^n".into(),
        ("sign", 2) => "for Fortran's sign(a, b), write copysign(a, b)".into(),
        _ if got > entries[0].arity() => format!("write {forms}; a decimal point is '.', not ','"),
        _ => format!("write {forms}"),
    };
    arity_error(name, &expected, got).with_hint(hint)
}

#[cold]
fn not_found(scope: &NameScope, options: &Options, symbol: Symbol, name: &str) -> Error {
    let (shown, lower_case) = (shorten(name), name.to_ascii_lowercase());
    let functions = scope.function_names().chain(provided(options));
    let hint = if let Binding::Input(_, Some(_)) | Binding::Param(_, Some(_)) | Binding::Hosted(_) =
        scope.binding(symbol)
    {
        format!("'{shown}' is an array: its first element is {shown}[0]")
    } else if scope.binding(symbol) != Binding::Unbound || constant(name).is_some() {
        format!("'{shown}' is a value, not a function: to multiply, write {shown}*(...)")
    } else if let Some(advice) = foreign(&lower_case) {
        advice.into()
    } else if let Some(meant) = closest(&lower_case, functions) {
        suggest(&lower_case, meant)
    } else {
        format!("nothing defines it; to multiply a variable, write {shown}*(...)")
    };
    no_function(name).with_hint(hint)
}

pub(crate) fn no_function(name: &str) -> Error {
    Error::new(Status::FunctionNotFound, format!("function '{}' not found", shorten(name)))
}

/// What to write for another language's function.
fn foreign(name: &str) -> Option<&'static str> {
    Some(match name {
        "mod" | "rem" | "remainder" => {
            "languages disagree on its sign: write fmod(a, b) for the sign of a, \
             or modulo(a, b) for the sign of b"
        }
        "int" => "languages disagree on it: write trunc(x) to drop the fraction, or round(x)",
        "nint" | "anint" => "write round(x)",
        "aint" | "fix" => "write trunc(x)",
        "length" => "languages disagree on it: write norm(u) or size(u)",
        "enumerate" => "write for i, v in zip(range(size(u)), u)",
        "mat2" | "mat3" | "mat4" => "a matrix is an array of its rows, as in [[a, b], [c, d]]",
        "determinant" => "write det(A)",
        "sqr" => "languages disagree on it: write x^2 or sqrt(x)",
        "lg" => "languages disagree on its base: write log10(x) or log2(x)",
        "frac" => "write fract(x) for x - floor(x), or x - trunc(x)",
        "power" => "write pow(x, y) or x^y",
        "ceiling" => "write ceil(x)",
        "minimum" | "maximum" => "write min(a, b) or max(a, b)",
        "where" | "iif" => "write if(c, a, b)",
        "merge" => "for merge(a, b, c), write if(c, a, b)",
        "factorial" | "fact" | "fac" => "for the factorial of n, write gamma(n + 1)",
        "real" | "dble" | "double" | "float" => "every number is a float already: leave it out",
        "and" | "or" | "not" => "these are operators, in lower case: a and b, a or b, not a",
        "rand" | "random" | "drand48" | "uniform" => {
            "a formula gives the same value each time: write hash(i, seed) for a number in [0, 1), \
             where i differs from point to point, or randn(i, seed) for a normal one"
        }
        "perlin" | "snoise" | "simplex" => "write noise(x, y, z)",
        _ => return None,
    })
}
