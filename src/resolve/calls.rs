//! Which function a call means.

use super::scope::{Binding, Scope, constant};
use super::spelling::{closest, suggest};
use crate::builtins::{self, BUILTINS, Builtin};
use crate::error::{Error, Result, Status, shorten};
use crate::syntax::Name;

/// Functions of the language that need arrays, derivatives or strings.
const UNSUPPORTED: &[&str] = &[
    "all",
    "any",
    "argmax",
    "argmin",
    "avg",
    "choose",
    "cross",
    "diff",
    "dot",
    "exists",
    "forall",
    "grad",
    "len",
    "mean",
    "norm",
    "normalize",
    "prod",
    "range",
    "require",
    "reverse",
    "size",
    "sort",
    "sum",
    "zip",
];

/// The built-in that takes `arguments` under this name.
pub(super) fn find(scope: &Scope, name: Name, arguments: usize) -> Result<&'static Builtin> {
    let spelling = scope.names.spelling(name.symbol);
    let takes =
        |entry: &&Builtin| if entry.variadic { arguments > 0 } else { entry.arity() == arguments };
    builtins::named(spelling).find(takes).ok_or_else(|| {
        let entries: Vec<_> = builtins::named(spelling).collect();
        let error = match entries[..] {
            [] => not_found(scope, name),
            _ => wrong_arity(spelling, &entries, arguments),
        };
        error.at(name.span, scope.source)
    })
}

#[cold]
fn wrong_arity(name: &str, entries: &[&Builtin], got: usize) -> Error {
    let list = |show: &dyn Fn(&Builtin) -> String| {
        entries.iter().map(|entry| show(entry)).collect::<Vec<_>>().join(" or ")
    };
    let expected = list(&|entry| match entry.variadic {
        true => "at least 1".into(),
        false => entry.arity().to_string(),
    });
    let forms = list(&|entry| {
        format!("{name}({}{})", entry.params, if entry.variadic { ", ..." } else { "" })
    });
    let hint = match (entries[0].name(), got) {
        ("log", 2) => "languages disagree on which is the base: write log(x)/log(base)".into(),
        ("round", 2) => "to keep n decimals, write round(x*10^n)/10^n".into(),
        ("sign", 2) => "for Fortran's sign(a, b), write copysign(a, b)".into(),
        _ if got > entries[0].arity() => format!("write {forms}; a decimal point is '.', not ','"),
        _ => format!("write {forms}"),
    };
    let message = format!("wrong arity for '{name}': expected {expected}, got {got}");
    Error::new(Status::WrongArity, message).with_hint(hint)
}

#[cold]
fn not_found(scope: &Scope, name: Name) -> Error {
    let spelling = scope.names.spelling(name.symbol);
    let (shown, lower_case) = (shorten(spelling), spelling.to_ascii_lowercase());
    let is_variable =
        scope.binding(name.symbol) != Binding::Unbound || constant(spelling).is_some();
    let functions = BUILTINS.iter().flat_map(|entry| entry.names.iter().copied());
    let hint = if is_variable {
        format!("'{shown}' is a value, not a function: to multiply, write {shown}*(...)")
    } else if UNSUPPORTED.contains(&lower_case.as_str()) {
        return Error::unsupported(&format!("calls of '{shown}'"))
            .with_hint("write the value out with operators and scalar functions");
    } else if let Some(advice) = foreign(&lower_case) {
        advice.into()
    } else if let Some(meant) = closest(&lower_case, functions) {
        suggest(&lower_case, meant)
    } else {
        format!("no built-in has this name; to multiply a variable, write {shown}*(...)")
    };
    Error::new(Status::FunctionNotFound, format!("function '{shown}' not found")).with_hint(hint)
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
        "length" => {
            "languages disagree on it: write out a vector's norm, as in sqrt(x^2 + y^2), \
                     or its size"
        }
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
        "rand" | "random" => {
            "a formula gives the same value each time: pass random numbers as inputs"
        }
        _ => return None,
    })
}
