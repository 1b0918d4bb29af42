//! Which function a call means.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::constants::constant;
use super::expand::Expander;
use super::foreign::{self, Meaning, Row};
use super::intrinsics::{self, INTRINSICS, Intrinsic};
use super::scope::{Binding, NameScope};
use super::spelling::{closest, is_slip_for, suggest};
use super::tables::KnotTable;
use super::units::Unit;
use crate::base::error::{Error, Result, Span, Status, shorten};
use crate::front::dialects::{Dialect, glsl};
use crate::front::options::Options;
use crate::front::syntax::{Symbol, split_library};
use crate::graph::HostFunction;
use crate::graph::builtins::{self, BUILTINS, Builtin, modules};

#[derive(Clone, Copy)]
pub(super) enum Callee<'a> {
    Builtin(&'static Builtin),
    Intrinsic(&'static Intrinsic),
    /// Another language's function, and our formula for it.
    Foreign(&'static Row, &'static str),
    Host(&'a Arc<HostFunction>),
    Table(&'a KnotTable),
    /// A statement of the formula or of a module.
    Defined(Unit<'a>, u32),
}

impl Callee<'_> {
    /// Where the text has a rate `k1` or an intensity `I0`, `k1(1 - x)` lacks a `*`.
    fn has_a_variables_name(&self) -> bool {
        matches!(self, Self::Builtin(it) if matches!(it.name(), "i0" | "i1" | "k0" | "k1"))
    }
}

impl<'a> Expander<'a> {
    /// What the name at `span` of the text at hand means with `count` arguments.
    #[inline]
    pub fn callee(&mut self, symbol: Symbol, span: Span, count: u32) -> Result<Callee<'a>> {
        let unit = self.frame.unit;
        let memo = unit.memo_index(symbol);
        if let Some((_, callee)) = self.memos[memo].call.filter(|last| last.0 == count) {
            return Ok(callee);
        }
        let name = span.of(&unit.scope.text);
        let found = self
            .find(name, count as usize, &unit.scope.text[span.end as usize..])
            .and_then(|found| {
                let is_hosts = || unit.sees_host && self.options.library.has_variable(name);
                let is_value = || unit.scope.is_variable(symbol) || is_hosts();
                found.filter(|it| !(it.has_a_variables_name() && is_value())).ok_or_else(|| {
                    not_found(unit.scope, self.options, symbol, name, count as usize)
                })
            });
        let callee = found.map_err(|error| self.emit.sources().locate(error, unit.place(span)))?;
        self.memos[memo].call = Some((count, callee));
        Ok(callee)
    }

    /// `rest` is the text after the name.
    fn find(&mut self, name: &str, count: usize, rest: &str) -> Result<Option<Callee<'a>>> {
        let unit = self.frame.unit;
        if let Some(statement) = unit.scope.function(name) {
            return defined(unit, statement, count).map(Some);
        }
        let hosts_name = match unit.scope.script.dialect {
            Dialect::Glsl => name.strip_prefix(glsl::HOST_PREFIX),
            _ => Some(name),
        };
        if let Some(name) = hosts_name.filter(|_| unit.sees_host) {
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
        if self.options.complex.is_some()
            && let Some(entry) = builtins::PARTS.iter().find(|it| it.answers_to(name))
        {
            check_arity(name, &(1..=1), count, || format!("write {name}(z)"))?;
            return Ok(Some(Callee::Builtin(entry)));
        }
        if let Some(callee) = own_function(name, count)? {
            return Ok(Some(callee));
        }
        let Some(index) = modules::defining(name) else { return built_in(name, count, rest) };
        let module = self.built_in_module(index)?;
        module.scope.function(name).map(|statement| defined(module, statement, count)).transpose()
    }
}

/// The built-in or intrinsic of this name that takes `count` arguments.
fn own_function(name: &str, count: usize) -> Result<Option<Callee<'static>>> {
    let takes = |entry: &&Builtin| count == entry.arity() || entry.variadic && count > 2;
    match builtins::named(name).find(takes) {
        Some(entry) => Ok(Some(Callee::Builtin(entry))),
        None => intrinsics::named(name).map(|entry| entry.callee(name, count)).transpose(),
    }
}

/// The same under any language's name. `rest` is the text after that.
pub(super) fn built_in(name: &str, count: usize, rest: &str) -> Result<Option<Callee<'static>>> {
    if let Some(callee) = own_function(name, count)? {
        return Ok(Some(callee));
    }
    let row = foreign::rows(name).find(|row| row.takes(count));
    match row.map(|row| (row, row.meaning)) {
        Some((_, Meaning::Name(ours))) => built_in(ours, count, rest),
        Some((row, Meaning::Formula(text))) => Ok(Some(Callee::Foreign(row, text))),
        Some((_, Meaning::Expansion(entry))) => entry.callee(name, count).map(Some),
        None if let Some(stem) = foreign::stem(name) => built_in(stem, count, rest),
        _ => wrong_arity(name, count, rest).map_or(Ok(None), Err),
    }
}

/// The name of every function that a program may call without defining it.
pub(super) fn provided(options: &Options) -> impl Iterator<Item = &str> {
    let built_in = BUILTINS.iter().map(|it| it.names).chain(INTRINSICS.iter().map(|it| it.names));
    let built_in =
        built_in.flatten().map(|name| &**name).chain(modules::functions().map(|it| it.0));
    let dialect = modules::public_in(options.dialect.module());
    let built_in = built_in.chain(dialect.map(|name| -> &str { name }));
    options.functions.names().chain(options.library.function_names()).chain(built_in)
}

pub(super) fn defined(unit: Unit, statement: u32, count: usize) -> Result<Callee> {
    let (NameScope { text, script, .. }, function) = (unit.scope, unit.statement(statement));
    let name = function.first_token.of(text);
    let params = function.params.unwrap_or_default();
    check_arity(name, &(params.count as usize..=params.count as usize), count, || {
        format!("write {}({})", shorten(name), shorten(&script.spelled(params, text)))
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

pub(crate) fn arity_error(name: &str, expected: &str, got: usize) -> Error {
    let message = format!("wrong arity for '{}': expected {expected}, got {got}", shorten(name));
    Error::new(Status::WrongArity, message)
}

/// The error for a function that takes another count of arguments, if there is one.
#[cold]
fn wrong_arity(name: &str, got: usize, rest: &str) -> Option<Error> {
    let mut forms: Vec<_> = builtins::named(name).map(|entry| entry.params).collect();
    if forms.is_empty() {
        forms.extend(foreign::rows(name).filter(|row| row.is_accepted()).map(|row| row.params));
    }
    let list = |show: &dyn Fn(&str) -> String| {
        forms.iter().map(|params| show(params)).collect::<Vec<_>>().join(" or ")
    };
    let expected = list(&|params| params.split(',').count().to_string());
    let calls = list(&|params| format!("{name}({})", params.replace('*', "")));
    let most = forms.iter().map(|params| params.split(',').count()).max()?;
    let mut hint = how_to_call(name, &calls, got, most);
    if got > forms[0].split(',').count() && has_decimal_comma(rest) {
        hint += "; a decimal point is '.', not ','";
    }
    Some(arity_error(name, &expected, got).with_hint(hint))
}

/// The hint for a built-in that was given `got` arguments. `calls` shows its forms.
#[cold]
pub(super) fn how_to_call(name: &str, calls: &str, got: usize, most: usize) -> String {
    // Elsewhere one more argument is an axis, an order or a count of digits.
    let warning = if got > most { ", but only if the other arguments change nothing" } else { "" };
    foreign::advice(name, got).unwrap_or(format!("write {calls}{warning}"))
}

/// Whether the brackets that `rest` starts with have a comma of their own between two digits.
fn has_decimal_comma(rest: &str) -> bool {
    let mut depth = 0;
    for window in rest.trim_start().as_bytes().windows(3) {
        depth += i64::from(b"([".contains(&window[0])) - i64::from(b")]".contains(&window[0]));
        if depth <= 0 || depth == 1 && matches!(window, [b'0'..=b'9', b',', b'0'..=b'9']) {
            return depth == 1;
        }
    }
    false
}

/// Whether some language has a function of this name.
pub(super) fn is_known(name: &str) -> bool {
    builtins::named(name).next().is_some()
        || intrinsics::named(name).is_some()
        || foreign::exists(name)
}

#[cold]
fn not_found(
    scope: &NameScope,
    options: &Options,
    symbol: Symbol,
    name: &str,
    count: usize,
) -> Error {
    let (shown, lower_case) = (shorten(name), name.to_ascii_lowercase());
    let users = scope.function_names().chain(options.functions.names());
    let users = users.chain(options.library.function_names());
    let functions = users.chain(provided(options).filter(|it| is_slip_for(&lower_case, it)));
    let hint = if let Binding::Input(_, Some(_)) | Binding::Param(_, Some(_)) | Binding::Hosted(_) =
        scope.binding(symbol)
    {
        format!("'{shown}' is an array: its first element is {shown}[0]")
    } else if scope.is_variable(symbol)
        || options.library.has_variable(name)
        || constant(name).is_some()
    {
        format!("'{shown}' is a value, not a function: to multiply, write {shown}*(...)")
    } else if let Some(advice) = foreign::advice(name, count) {
        advice
    } else if let Some((library, _)) = split_library(name) {
        format!("not all the functions of '{library}' are built in: write it with those that are")
    } else if let Some(meant) = closest(&lower_case, functions) {
        suggest(&lower_case, meant)
    } else if count != 1 {
        format!("nothing defines it: write a definition, as in {shown}(a, b) = ...")
    } else {
        format!(
            "nothing defines it: write a definition, as in {shown}(a) = ...; to multiply a \
             variable, write {shown}*(...)"
        )
    };
    no_function(name).with_hint(hint)
}

pub(crate) fn no_function(name: &str) -> Error {
    Error::new(Status::FunctionNotFound, format!("function '{}' not found", shorten(name)))
}
