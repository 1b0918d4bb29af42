//! The error for a variable that nothing defines, and its hints.

use super::constants::all_spellings;
use super::library::Library;
use super::scope::NameScope;
use super::spelling::{closest, listed, suggest};
use super::{calls, foreign, intrinsics};
use crate::base::error::{Error, Span, Status, shorten};
use crate::front::syntax::split_library;
use crate::graph::builtins;

pub(crate) fn undefined_variable(name: &str) -> Error {
    Error::new(Status::UndefinedVariable, format!("undefined variable '{}'", shorten(name)))
}

impl NameScope {
    /// The error for an unbound name that is no constant, without its place.
    #[cold]
    pub fn undefined(&self, span: Span, library: &Library) -> Error {
        let name = span.of(&self.text);
        let bound = || self.declared().chain(self.definitions()).chain(library.variable_names());
        let same_letters = bound().find(|other| other.eq_ignore_ascii_case(name));
        // A bare `k1` or `y0` is meant as a variable, not as a Bessel function.
        let is_indexed = matches!(name.as_bytes(), [_, b'0' | b'1']);
        let function = builtins::named(name).next().filter(|_| !is_indexed);
        let has_bracket = self.text[span.end as usize..].starts_with('[');
        let locals = || self.script.locals.iter().map(|it| it.span.of(&self.text));
        let hint = if locals().any(|local| local == name) && same_letters.is_none() {
            "the local of this name has no value here: give it one first, or declare the name"
                .into()
        } else if let Some(local) = locals().find(|local| local.eq_ignore_ascii_case(name))
            && same_letters.is_none()
        {
            suggest(name, local)
        } else if has_bracket && same_letters.is_none() && calls::is_known(name) {
            foreign::square_brackets(name)
        } else if let (Some(advice), None) = (foreign::variable_advice(name), same_letters) {
            advice.into()
        } else if split_library(name).is_some() {
            "it is no built-in constant: write its value, or call it if it is a function".into()
        } else if let (Some(function), None) = (function, same_letters) {
            format!("'{name}' is a function: write {name}({})", function.params)
        } else if self.function(name).is_some() || intrinsics::named(name).is_some() {
            format!("'{0}' is a function: write {0}(...)", shorten(name))
        } else if name == "not" {
            "'not' is an operator only before a name, a number, '(' or '!' on its line".into()
        } else if self.definitions().any(|other| other == name) {
            "in this dialect, a definition must come before its use".into()
        } else if self.text[..span.start as usize].ends_with("! ") {
            "'!' means 'not': a comment starts with '#'".into()
        } else if let Some((a, b)) = self.factors(name) {
            format!("to multiply, write {a}*{b}")
        } else if let Some(other) = closest(name, bound().chain(all_spellings())) {
            suggest(name, other)
        } else if self.declared().next().is_none() {
            "there are no inputs or parameters: define it, as in name = value".into()
        } else {
            let names = listed(self.declared().map(shorten), ", ");
            format!("define it, or use a declared name: {names}")
        };
        undefined_variable(name).with_hint(hint)
    }

    /// The inputs and parameters, an array as one name.
    fn declared(&self) -> impl Iterator<Item = &str> {
        let names = self.inputs.iter().chain(&self.params);
        names
            .map(|name| name.trim_end_matches("[0]"))
            .filter(|name| !name.ends_with(']'))
            .chain(self.arrays.iter().map(|array| &*array.name))
    }

    /// Two different declared names of one letter, that `name` joins as in `xy`.
    fn factors<'n>(&self, name: &'n str) -> Option<(&'n str, &'n str)> {
        let (a, b) = name.split_at(name.chars().next()?.len_utf8());
        let declared = |factor| self.declared().any(|name| name == factor);
        (a != b && b.chars().count() == 1 && declared(a) && declared(b)).then_some((a, b))
    }
}
