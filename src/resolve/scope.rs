//! What each variable's name stands for.

use rustc_hash::FxHashMap;

use super::spelling::{canonical, closest, natural_order, suggest};
use crate::builtins;
use crate::error::{Error, Result, Span, Status, shorten};
use crate::program::{Constant, Op};
use crate::syntax::{Action, Name, Names, Script, Signature, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binding {
    /// A constant, or a mistake.
    Unbound,
    Input(u32),
    Param(u32),
    /// The index of the statement that defines it.
    Definition(u32),
}

#[derive(Clone, Copy)]
struct Variable {
    binding: Binding,
    first_use: Option<Span>,
}

const CONSTANTS: &[(&[&str], Op)] = &[
    (&["pi", "PI", "Pi", "_pi", "M_PI", "π"], Op::Constant(Constant::Pi)),
    (&["e", "_e"], Op::Constant(Constant::E)),
    (&["inf"], Op::Number(f64::INFINITY)),
    (&["nan"], Op::Number(f64::NAN)),
    (&["true"], Op::Number(1.0)),
    (&["false"], Op::Number(0.0)),
];

/// How many declared names a hint lists.
const LISTED_NAMES: usize = 8;

pub(super) fn constant(name: &str) -> Option<Op> {
    CONSTANTS.iter().find(|(names, _)| names.contains(&name)).map(|(_, op)| op.clone())
}

/// A script with its top-level names bound.
pub(super) struct Scope<'a> {
    pub source: &'a str,
    pub names: &'a Names<'a>,
    pub script: &'a Script,
    pub inputs: Vec<String>,
    pub params: Vec<String>,
    /// By symbol.
    variables: Vec<Variable>,
}

impl<'a> Scope<'a> {
    pub fn new(
        source: &'a str,
        names: &'a Names<'a>,
        script: &'a Script,
        signature: Option<&Signature>,
    ) -> Result<Self> {
        let unbound = Variable { binding: Binding::Unbound, first_use: None };
        let mut variables = vec![unbound; names.symbols().len()];
        for step in &script.steps {
            if let Action::Variable(symbol) = step.action {
                variables[symbol.index()].first_use.get_or_insert(step.span);
            }
        }
        let mut scope = Self { source, names, script, inputs: vec![], params: vec![], variables };
        if let Some(signature) = signature {
            scope.inputs = scope.declare(&signature.inputs, Binding::Input, signature)?;
            scope.params = scope.declare(&signature.params, Binding::Param, signature)?;
        }
        for (index, statement) in (0..).zip(&script.statements) {
            if let Some(target) = statement.target {
                scope.define(target, index)?;
            }
        }
        if signature.is_none() {
            scope.declare_free_names()?;
        }
        Ok(scope)
    }

    pub fn binding(&self, symbol: Symbol) -> Binding {
        self.variables[symbol.index()].binding
    }

    pub fn is_used(&self, symbol: Symbol) -> bool {
        self.variables[symbol.index()].first_use.is_some()
    }

    /// The spellings whose binding `keep` accepts.
    pub fn bound(&self, keep: fn(Binding) -> bool) -> impl Iterator<Item = &'a str> {
        let kept = self.names.symbols().filter(move |&symbol| keep(self.binding(symbol)));
        kept.map(|symbol| self.names.spelling(symbol))
    }

    fn declare(
        &mut self,
        list: &[Name],
        binding: fn(u32) -> Binding,
        signature: &Signature,
    ) -> Result<Vec<String>> {
        let mut spellings = Vec::with_capacity(list.len());
        for (index, &name) in (0..).zip(list) {
            if self.binding(name.symbol) != Binding::Unbound {
                return Err(given_twice(name, signature));
            }
            self.variables[name.symbol.index()].binding = binding(index);
            spellings.push(self.names.spelling(name.symbol).to_owned());
        }
        Ok(spellings)
    }

    fn define(&mut self, name: Name, statement: u32) -> Result<()> {
        const DECLARED: &str = "the host gives its value: choose another name, or '==' to compare";
        let (role, hint) = match self.binding(name.symbol) {
            Binding::Unbound => {
                self.variables[name.symbol.index()].binding = Binding::Definition(statement);
                return Ok(());
            }
            Binding::Input(_) => ("is an input, so it cannot be defined", DECLARED.into()),
            Binding::Param(_) => ("is a parameter, so it cannot be defined", DECLARED.into()),
            Binding::Definition(first) => {
                let line = self.script.statements[first as usize].first_token.line(self.source);
                let hint = format!("line {line} defines it first; give the new value a new name");
                ("is defined twice", hint)
            }
        };
        let message = format!("'{}' {role}", shorten(self.names.spelling(name.symbol)));
        Err(Error::new(Status::Syntax, message).at(name.span, self.source).with_hint(hint))
    }

    fn declare_free_names(&mut self) -> Result<()> {
        let names = self.names;
        let is_free = |&symbol: &Symbol| {
            self.is_used(symbol)
                && self.binding(symbol) == Binding::Unbound
                && constant(names.spelling(symbol)).is_none()
        };
        let mut free: Vec<Symbol> = names.symbols().filter(is_free).collect();
        free.sort_unstable_by(|&a, &b| natural_order(names.spelling(a), names.spelling(b)));
        for (index, symbol) in (0..).zip(&free) {
            self.variables[symbol.index()].binding = Binding::Input(index);
        }
        self.inputs = free.iter().map(|&symbol| names.spelling(symbol).to_owned()).collect();
        if self.source.is_ascii() { Ok(()) } else { self.refuse_twins(&free) }
    }

    /// Keeps a second encoding of a name, such as the micro sign for mu, from quietly becoming one
    /// more input.
    fn refuse_twins(&self, free: &[Symbol]) -> Result<()> {
        let mut first_spellings = FxHashMap::default();
        let definitions = self.bound(|binding| matches!(binding, Binding::Definition(_)));
        first_spellings.extend(definitions.map(|name| (canonical(name), name)));
        for &symbol in free {
            let name = self.names.spelling(symbol);
            if let Some(twin) = first_spellings.insert(canonical(name), name) {
                let span = self.variables[symbol.index()].first_use.unwrap_or_default();
                let message = format!("'{}' is spelled in two ways", shorten(name));
                let error = Error::new(Status::Syntax, message).at(span, self.source);
                return Err(error.with_hint(suggest(name, twin)));
            }
        }
        Ok(())
    }

    /// The error for an unbound name that is no constant.
    #[cold]
    pub fn undefined(&self, span: Span) -> Error {
        let name = span.of(self.source);
        let constants = CONSTANTS.iter().flat_map(|(names, _)| names.iter().copied());
        let bound = || self.bound(|binding| binding != Binding::Unbound);
        let same_letters = bound().find(|other| other.eq_ignore_ascii_case(name));
        let hint = if let (Some(function), None) = (builtins::named(name).next(), same_letters) {
            format!("'{name}' is a function: write {name}({})", function.params)
        } else if name == "not" {
            "'not' is an operator only before a name, a number, '(' or '!' on its line".into()
        } else if let Some((a, b)) = self.factors(name) {
            format!("to multiply, write {a}*{b}")
        } else if let Some(other) = closest(name, bound().chain(constants)) {
            suggest(name, other)
        } else {
            self.list_declared()
        };
        undefined_variable(name).at(span, self.source).with_hint(hint)
    }

    /// Two different declared names of one letter, that `name` joins as in `xy`.
    fn factors<'n>(&self, name: &'n str) -> Option<(&'n str, &'n str)> {
        let (a, b) = name.split_at(name.chars().next()?.len_utf8());
        let declared = |factor| self.inputs.iter().chain(&self.params).any(|name| name == factor);
        (a != b && b.chars().count() == 1 && declared(a) && declared(b)).then_some((a, b))
    }

    fn list_declared(&self) -> String {
        let mut declared = self.inputs.iter().chain(&self.params);
        let listed: Vec<_> =
            declared.by_ref().take(LISTED_NAMES).map(|name| shorten(name)).collect();
        if listed.is_empty() {
            return "there are no inputs or parameters: define it, as in name = value".into();
        }
        let more = if declared.next().is_some() { ", ..." } else { "" };
        format!("define it, or use a declared name: {}{more}", listed.join(", "))
    }
}

pub(super) fn undefined_variable(name: &str) -> Error {
    Error::new(Status::UndefinedVariable, format!("undefined variable '{}'", shorten(name)))
}

#[cold]
pub(super) fn given_twice(name: Name, signature: &Signature) -> Error {
    let message = format!("'{}' is given twice", shorten(name.span.of(signature.text)));
    let error = Error::new(Status::Syntax, message).at(name.span, signature.text);
    error.in_signature().with_hint("remove or rename one of the two")
}
