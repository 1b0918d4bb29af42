//! What a host adds to the language through its options: constants, modules and tables.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::check_length;
use super::expand::Expander;
use super::scope::NameScope;
use super::tables::{Interpolation, KnotTable, Outside};
use super::units::ModuleCache;
use crate::base::error::{Error, Result, Status, invalid, shorten};
use crate::base::fpenv::in_default_mode;
use crate::front::options::Options;
use crate::front::syntax::{Interner, Signature, is_name, parse};

/// A parsed text of definitions.
#[derive(Debug)]
pub(super) struct Module {
    /// What an error calls it.
    pub label: Arc<str>,
    pub scope: NameScope,
    /// The statement that defines each variable.
    variables: FxHashMap<String, u32>,
}

/// Cheap to clone, and free while it is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Library(Option<Arc<Contents>>);

#[derive(Clone, Debug, Default)]
struct Contents {
    constants: FxHashMap<String, f64>,
    /// A later one may use the earlier ones, and hides their names.
    modules: Vec<Arc<Module>>,
    /// By name in lower case.
    tables: FxHashMap<String, Arc<KnotTable>>,
}

impl Module {
    pub fn parse(name: &str, text: &str, options: &Options) -> Result<Self> {
        let label: Arc<str> = format!("module '{}'", shorten(name)).into();
        let bind = || {
            check_length("text", text, options)?;
            let mut names = Interner::for_text(text.len());
            let script = parse(text, &mut names, options.max_operations)?;
            if let Some(bare) = script.statements.iter().find(|it| it.target.is_none()) {
                let error = Error::new(Status::Syntax, "expected a definition");
                let hint = "a module has no outputs: write name = value, or f(x) = value";
                return Err(error.at(bare.first_token, text).with_hint(hint));
            }
            NameScope::new(text, &names, script, Some(&Signature::default()), options)
        };
        let scope = bind().map_err(|error| error.within(&label))?;
        let variables = scope.script.statements.iter().zip(0..);
        let variables =
            variables.filter_map(|(it, index)| Some((it.variable()?.span.of(text).into(), index)));
        Ok(Self { variables: variables.collect(), label, scope })
    }

    pub fn variable(&self, name: &str) -> Option<u32> {
        self.variables.get(name).copied()
    }
}

impl Library {
    fn contents_mut(&mut self) -> &mut Contents {
        Arc::make_mut(self.0.get_or_insert_default())
    }

    pub(crate) fn constant(&self, name: &str) -> Option<f64> {
        self.0.as_ref()?.constants.get(name).copied()
    }

    pub(super) fn modules(&self) -> &[Arc<Module>] {
        self.0.as_ref().map_or(&[], |contents| &contents.modules)
    }

    pub(super) fn table(&self, name: &str) -> Option<&KnotTable> {
        self.0.as_ref()?.tables.get(&name.to_lowercase()).map(|table| &**table)
    }

    pub(super) fn tables(&self) -> impl Iterator<Item = (&str, &KnotTable)> {
        self.0.iter().flat_map(|contents| &contents.tables).map(|(name, table)| (&**name, &**table))
    }

    pub(crate) fn has_table(&self, name: &str) -> bool {
        self.table(name).is_some()
    }

    pub(crate) fn has_function(&self, name: &str) -> bool {
        self.has_table(name) || self.modules().iter().any(|it| it.scope.function(name).is_some())
    }

    pub(crate) fn has_variable(&self, name: &str) -> bool {
        self.constant(name).is_some() || self.modules().iter().any(|it| it.variable(name).is_some())
    }

    pub(super) fn variable_names(&self) -> impl Iterator<Item = &str> {
        let constants = self.0.iter().flat_map(|contents| contents.constants.keys());
        constants.chain(self.modules().iter().flat_map(|it| it.variables.keys())).map(|it| &**it)
    }

    pub(super) fn function_names(&self) -> impl Iterator<Item = &str> {
        let tables = self.tables().map(|(name, _)| name);
        tables.chain(self.modules().iter().flat_map(|module| module.scope.function_names()))
    }
}

pub(crate) fn invalid_name(kind: &str, name: &str, fault: &str) -> Error {
    invalid(format_args!("{kind} '{}' {fault}", shorten(name)))
}

pub(crate) fn check_name(kind: &str, name: &str) -> Result<()> {
    let error = || invalid_name(kind, name, "needs a name that a formula can spell");
    is_name(name).then_some(()).ok_or_else(error)
}

impl Options {
    /// Gives `name` a value in every program, in place of any that it had. A program's own
    /// declaration or definition hides it.
    pub fn set_constant(&mut self, name: &str, value: f64) -> Result<()> {
        check_name("constant", name)?;
        self.library.contents_mut().constants.insert(name.into(), value);
        Ok(())
    }

    /// Parses and checks a text of definitions, which every program may then use. The text may
    /// use what these options hold already.
    ///
    /// ```
    /// let mut options = hotexpr::Options::default();
    /// options.add_module("fall", "g = 9.75; drop(t) = g*t^2/2")?;
    /// let mut depth = [0.0];
    /// hotexpr::Program::compile_with("drop(t)", None, &options)?.eval(&[2.0], &[], &mut depth)?;
    /// assert_eq!(depth, [19.5]);
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    pub fn add_module(&mut self, name: &str, text: &str) -> Result<()> {
        check_name("module", name)?;
        let module = in_default_mode(|| Module::parse(name, text, self))?;
        if self.library.modules().iter().any(|other| other.label == module.label) {
            return Err(invalid_name("module", name, "is there already"));
        }
        in_default_mode(|| Expander::new(&module.scope, self, &ModuleCache::default()).run())
            .map_err(|error| error.within(&module.label))?;
        self.library.contents_mut().modules.push(Arc::new(module));
        Ok(())
    }

    /// Makes `name` a function that interpolates `values`, in place of any table of that name.
    ///
    /// `knots` has an increasing list for each of one to three arguments. `values` has a number
    /// for each combination of knots, with the last argument changing fastest. Both are copied.
    pub fn set_table(
        &mut self,
        name: &str,
        knots: &[&[f64]],
        values: &[f64],
        interpolation: Interpolation,
        outside: Outside,
    ) -> Result<()> {
        check_name("table", name)?;
        if self.functions.find(name).is_some() {
            return Err(invalid_name("table", name, "has the name of a host function"));
        }
        let table =
            in_default_mode(|| KnotTable::new(name, knots, values, interpolation, outside))?;
        self.library.contents_mut().tables.insert(name.to_lowercase(), Arc::new(table));
        Ok(())
    }
}
