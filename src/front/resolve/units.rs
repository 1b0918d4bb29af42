//! The texts that take part in one program, and which names each of them sees.

use std::cell::OnceCell;

use super::expand::Expander;
use super::library::Module;
use super::scope::NameScope;
use crate::base::error::{Result, Span};
use crate::front::options::Options;
use crate::front::syntax::{Statement, Symbol};
use crate::graph::builtins::modules::MODULES;

/// The built-in modules that one program has parsed, and then its dialect's.
pub(super) type ModuleCache = [OnceCell<Box<Module>>; MODULES.len() + 1];

/// The formula, or a module.
#[derive(Clone, Copy)]
pub(super) struct Unit<'a> {
    pub scope: &'a NameScope,
    /// What turns its spans into the graph's; 0 only for the formula.
    pub offset: u32,
    /// Where its entries start in the expander's `memos` and `progress`.
    pub first_memo: u32,
    pub first_statement: u32,
    /// How many of the host's modules it sees.
    pub modules: u32,
    /// False for a built-in module, whose meaning no host can change.
    pub sees_host: bool,
}

impl<'a> Unit<'a> {
    pub fn statement(self, index: u32) -> &'a Statement {
        &self.scope.script.statements[index as usize]
    }

    pub fn progress_index(self, statement: u32) -> usize {
        (self.first_statement + statement) as usize
    }

    pub fn memo_index(self, symbol: Symbol) -> usize {
        self.first_memo as usize + symbol.index()
    }

    pub fn place(self, span: Span) -> Span {
        Span { start: span.start + self.offset, end: span.end + self.offset }
    }
}

impl<'a> Expander<'a> {
    /// The statement that `find` picks in the last of the host's modules that has one, among those
    /// that the text at hand sees.
    pub fn in_modules(
        &mut self,
        find: impl Fn(&Module) -> Option<u32>,
    ) -> Result<Option<(Unit<'a>, u32)>> {
        let visible = &self.options.library.modules()[..self.frame.unit.modules as usize];
        for (earlier, module) in visible.iter().enumerate().rev() {
            if let Some(statement) = find(module) {
                return Ok(Some((self.unit_of(module, Some(earlier as u32))?, statement)));
            }
        }
        Ok(None)
    }

    pub fn built_in_module(&mut self, index: usize) -> Result<Unit<'a>> {
        let (name, text) = MODULES[index];
        self.own_module(index, name, text)
    }

    /// One of the library's own modules, which has this index in the cache.
    pub fn own_module(&mut self, index: usize, name: &str, text: &str) -> Result<Unit<'a>> {
        let parse = || Module::parse(name, text, &Options::default()).expect("our modules parse");
        self.unit_of(self.module_cache[index].get_or_init(|| Box::new(parse())), None)
    }

    /// Brings a module into the program at its first use.
    fn unit_of(&mut self, module: &'a Module, earlier: Option<u32>) -> Result<Unit<'a>> {
        let scope = &module.scope;
        if let Some(unit) = self.units.iter().find(|unit| std::ptr::eq(unit.scope, scope)) {
            return Ok(*unit);
        }
        let sources = self.emit.builder.sources_mut();
        let unit = Unit {
            scope,
            offset: sources.add(scope.text.clone(), Some(module.label.clone()))?,
            first_memo: self.memos.len() as u32,
            first_statement: self.progress.len() as u32,
            modules: earlier.unwrap_or(0),
            sees_host: earlier.is_some(),
        };
        self.memos.resize(self.memos.len() + scope.symbol_count(), Default::default());
        self.progress
            .resize(self.progress.len() + scope.script.statements.len(), Default::default());
        self.units.push(unit);
        Ok(unit)
    }
}
