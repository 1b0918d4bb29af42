//! What each name of a text stands for.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::constants::{imaginary_unit, is_never_free};
use super::shapes::volume;
use super::spelling::{canonical, natural_order, suggest};
use crate::base::error::{Error, Result, Span, Status, shorten};
use crate::front::options::Options;
use crate::front::syntax::{
    Declaration, Interner, Name, Script, Signature, StackEffect, Symbol, size_limit,
};
use crate::graph::HostArray;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binding {
    /// A constant, or a mistake.
    Unbound,
    /// The index of its first number, and that of its shape if it is an array.
    Input(u32, Option<u32>),
    Param(u32, Option<u32>),
    /// The index of one of the host's arrays.
    Hosted(u32),
    /// The index of the statement that defines it.
    Definition(u32),
}

#[derive(Clone, Copy, Debug)]
struct BoundName {
    binding: Binding,
    first_use: Option<Span>,
    /// Whether a block may start a local with it.
    is_copied: bool,
    /// Whether a derivative is taken by it.
    is_varied: bool,
    /// Whether some function, loop or block binds it.
    is_local: bool,
}

/// The names of the numbers of a scalar or an array: `x`, or `u[0]`, `u[1]` and so on.
pub(crate) fn scalar_names(name: &str, shape: &[usize]) -> impl Iterator<Item = String> {
    (0..volume(shape)).map(move |at| {
        let mut text = name.to_owned();
        for axis in (0..shape.len()).filter(|_| !name.is_empty()) {
            text += &format!("[{}]", at / volume(&shape[axis + 1..]) % shape[axis]);
        }
        text
    })
}

/// What the names of `length` elements cost, in elements: each holds a copy of the array's name.
pub(super) fn name_work(name: &str, length: usize) -> usize {
    length.saturating_mul(1 + name.len() / 32)
}

/// A script with its top-level names bound.
#[derive(Debug)]
pub(super) struct NameScope {
    pub text: Arc<str>,
    pub script: Script,
    pub inputs: Vec<String>,
    pub params: Vec<String>,
    pub arrays: Vec<Arc<HostArray>>,
    /// Those of the arrays among the inputs and parameters.
    pub shapes: Vec<Vec<usize>>,
    /// By symbol.
    variables: Vec<BoundName>,
    /// The statement that defines each function, by its name in lower case.
    functions: FxHashMap<String, u32>,
}

impl NameScope {
    pub fn new(
        text: &str,
        names: &Interner,
        script: Script,
        signature: Option<&Signature>,
        options: &Options,
    ) -> Result<Self> {
        let unbound = BoundName {
            binding: Binding::Unbound,
            first_use: None,
            is_copied: false,
            is_varied: false,
            is_local: false,
        };
        let mut variables = vec![unbound; names.symbols().len()];
        script.locals.iter().for_each(|name| variables[name.symbol.index()].is_local = true);
        for (at, step) in script.steps.iter().enumerate() {
            match step.action {
                StackEffect::Variable(symbol) => {
                    _ = variables[symbol.index()].first_use.get_or_insert(step.span)
                }
                StackEffect::VariableIfAny(symbol) => variables[symbol.index()].is_copied = true,
                StackEffect::Varied
                    if let StackEffect::Variable(symbol) = script.steps[at - 1].action =>
                {
                    variables[symbol.index()].is_varied = true;
                }
                _ => {}
            }
        }
        let (text, functions) = (text.into(), FxHashMap::default());
        let mut scope = Self {
            text,
            script,
            inputs: vec![],
            params: vec![],
            arrays: vec![],
            shapes: vec![],
            variables,
            functions,
        };
        if let Some(signature) = signature {
            let limit = size_limit(options.max_operations).min(u32::MAX as usize / 4);
            scope.inputs = scope.declare(&signature.inputs, Binding::Input, signature, limit)?;
            scope.params = scope.declare(&signature.params, Binding::Param, signature, limit)?;
        }
        for index in 0..scope.script.statements.len() {
            let statement = scope.script.statements[index];
            if let Some(target) = statement.target {
                scope.define(target, statement.params.is_some(), index as u32)?;
            }
        }
        if signature.is_none() {
            scope.declare_free_names(names, options)?;
        }
        Ok(scope)
    }

    pub fn symbol_count(&self) -> usize {
        self.variables.len()
    }

    /// Whether some part of the text has a variable of this name.
    pub fn is_variable(&self, symbol: Symbol) -> bool {
        self.binding(symbol) != Binding::Unbound || self.variables[symbol.index()].is_local
    }

    pub fn binding(&self, symbol: Symbol) -> Binding {
        self.variables[symbol.index()].binding
    }

    pub fn is_used(&self, symbol: Symbol) -> bool {
        let name = &self.variables[symbol.index()];
        name.first_use.is_some() || name.is_copied
    }

    pub fn is_varied(&self, symbol: Symbol) -> bool {
        self.variables[symbol.index()].is_varied
    }

    /// The statement that defines the function `name`.
    pub fn function(&self, name: &str) -> Option<u32> {
        if self.functions.is_empty() {
            return None;
        }
        self.functions.get(&name.to_lowercase()).copied()
    }

    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        self.functions.keys().map(String::as_str)
    }

    /// The variables that the text defines.
    pub fn definitions(&self) -> impl Iterator<Item = &str> {
        self.script.statements.iter().filter_map(|it| Some(it.variable()?.span.of(&self.text)))
    }

    fn declare(
        &mut self,
        list: &[Declaration],
        binding: fn(u32, Option<u32>) -> Binding,
        signature: &Signature,
        limit: usize,
    ) -> Result<Vec<String>> {
        let mut spellings = Vec::with_capacity(list.len());
        let mut size: usize = 0;
        for declaration @ &Declaration { name, .. } in list {
            if self.binding(name.symbol) != Binding::Unbound {
                return Err(given_twice(name, signature));
            }
            let spelling = name.span.of(signature.text);
            let lengths =
                Vec::from_iter(declaration.lengths.iter().map(|it| it.unwrap_or(1).max(1)));
            if !lengths.is_empty() {
                size = size.saturating_add(name_work(spelling, volume(&lengths)));
            }
            if size > limit {
                let error = Error::too_many(limit, "elements").at(name.span, signature.text);
                return Err(error.in_signature());
            }
            let bound = &mut self.variables[name.symbol.index()].binding;
            let Some(shape) = declaration.shape() else {
                *bound = Binding::Hosted(self.arrays.len() as u32);
                self.arrays
                    .push(Arc::new(HostArray::new(spelling.into(), declaration.lengths.clone())));
                continue;
            };
            let shape_index = (!shape.is_empty()).then_some(self.shapes.len() as u32);
            *bound = binding(spellings.len() as u32, shape_index);
            spellings.extend(scalar_names(spelling, &shape));
            self.shapes.extend(shape_index.map(|_| shape));
        }
        Ok(spellings)
    }

    fn define(&mut self, name: Name, is_function: bool, statement: u32) -> Result<()> {
        const DECLARED: &str = "the host gives its value: choose another name, or '==' to compare";
        let spelling = name.span.of(&self.text);
        let earlier = if is_function {
            let earlier = self.functions.insert(spelling.to_lowercase(), statement);
            earlier.map_or(Binding::Unbound, Binding::Definition)
        } else {
            let binding = &mut self.variables[name.symbol.index()].binding;
            std::mem::replace(binding, Binding::Definition(statement))
        };
        let (role, hint) = match earlier {
            Binding::Unbound => return Ok(()),
            Binding::Input(..) => ("is an input, so it cannot be defined", DECLARED.into()),
            Binding::Param(..) | Binding::Hosted(_) => {
                ("is a parameter, so it cannot be defined", DECLARED.into())
            }
            Binding::Definition(first) => {
                let line = self.script.statements[first as usize].first_token.line(&self.text);
                let advice = match is_function {
                    true => "functions are not told apart by case or by their arguments",
                    false => "give the new value a new name",
                };
                ("is defined twice", format!("line {line} defines it first; {advice}"))
            }
        };
        let message = format!("'{}' {role}", shorten(spelling));
        Err(Error::new(Status::Syntax, message).at(name.span, &self.text).with_hint(hint))
    }

    fn declare_free_names(&mut self, names: &Interner, options: &Options) -> Result<()> {
        let is_free = |&symbol: &Symbol| {
            self.variables[symbol.index()].first_use.is_some()
                && self.binding(symbol) == Binding::Unbound
                && !is_never_free(names.spelling(symbol))
                && imaginary_unit(names.spelling(symbol), options).is_none()
                && !options.library.has_variable(names.spelling(symbol))
        };
        let mut free: Vec<Symbol> = names.symbols().filter(is_free).collect();
        free.sort_unstable_by(|&a, &b| natural_order(names.spelling(a), names.spelling(b)));
        for (index, symbol) in (0..).zip(&free) {
            self.variables[symbol.index()].binding = Binding::Input(index, None);
        }
        self.inputs = free.iter().map(|&symbol| names.spelling(symbol).to_owned()).collect();
        if self.text.is_ascii() { Ok(()) } else { self.refuse_twins(&free) }
    }

    /// Keeps a second encoding of a name, such as the micro sign for mu, from quietly becoming one
    /// more input.
    fn refuse_twins(&self, free: &[Symbol]) -> Result<()> {
        let mut first_spellings = FxHashMap::default();
        first_spellings.extend(self.definitions().map(|name| (canonical(name), name)));
        for (symbol, name) in free.iter().zip(&self.inputs) {
            if let Some(twin) = first_spellings.insert(canonical(name), name)
                && twin != name
            {
                let span = self.variables[symbol.index()].first_use.unwrap_or_default();
                let message = format!("'{}' is spelled in two ways", shorten(name));
                let error = Error::new(Status::Syntax, message).at(span, &self.text);
                return Err(error.with_hint(suggest(name, twin)));
            }
        }
        Ok(())
    }
}

#[cold]
pub(super) fn given_twice(name: Name, signature: &Signature) -> Error {
    let message = format!("'{}' is given twice", shorten(name.span.of(signature.text)));
    let error = Error::new(Status::Syntax, message).at(name.span, signature.text);
    error.in_signature().with_hint("remove or rename one of the two")
}
