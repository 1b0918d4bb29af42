//! The state of a translation: the names in scope, and the text so far.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::MAX_DEPTH;
use super::declarations::Fields;
use super::faults::{Checked, Fault};
use super::functions::{Body, Function};
use super::globals::Start;
use super::host::Host;
use super::lexer::Token;
use super::loops::Breakable;
use super::types::Type;
use super::uses::{Globals, Uses};
use super::writer::{At, Writer};
use crate::base::error::Status;
use crate::front::resolve::FreeUse;

/// The bytes of translated text for each operation that a program may have.
const BYTES_PER_OPERATION: usize = 32;

pub(super) struct Variable {
    /// In the translation.
    pub name: String,
    pub at: At,
    pub ty: Type,
    pub is_const: bool,
    /// What it starts as, if that is known.
    pub constant: Option<f64>,
    /// The count of assignments after the last one to it.
    pub last_write: usize,
    /// Only a global has one.
    pub start: Option<Start>,
}

#[derive(Clone)]
pub(super) enum Meaning {
    Variable(usize),
    Struct(Type),
}

pub(super) struct Translator<'t, 'a> {
    pub tokens: &'t [Token<'a>],
    pub next: At,
    pub host: &'t Host<'t>,
    pub writer: Writer,
    pub limit: usize,
    depth: usize,
    pub variables: Vec<Variable>,
    pub functions: Vec<Rc<Function>>,
    pub overloads: FxHashMap<&'a str, Vec<usize>>,
    /// The fields of each struct.
    pub structs: Vec<Fields<'a>>,
    /// Why each unusable type is so.
    pub faults: Vec<Fault>,
    /// Each is in scope after its token.
    pub globals: FxHashMap<&'a str, (At, Meaning)>,
    pub locals: FxHashMap<&'a str, Meaning>,
    /// The locals in scope, each with the one that it hides.
    hidden: Vec<(&'a str, Option<Meaning>)>,
    /// By function: the globals that go in and out of its calls. It is empty in the first pass.
    pub passed_globals: Vec<Globals>,
    pub body: Option<Body>,
    pub breakables: Vec<Breakable>,
    /// Those of the function or global at hand, or else of the outputs.
    pub uses: Uses,
    /// The variables that have been read since the last loop's head began.
    pub reads: Vec<usize>,
    /// Only an outline has them.
    pub free_uses: Vec<FreeUse>,
    /// How many assignments there have been.
    pub writes: usize,
}

impl<'t, 'a> Translator<'t, 'a> {
    pub fn new(
        tokens: &'t [Token<'a>],
        host: &'t Host,
        limit: usize,
        passed_globals: Vec<Globals>,
    ) -> Self {
        Self {
            tokens,
            next: At(0),
            host,
            writer: Writer::default(),
            limit,
            depth: 0,
            variables: Vec::new(),
            functions: Vec::new(),
            overloads: FxHashMap::default(),
            structs: Vec::new(),
            faults: Vec::new(),
            globals: FxHashMap::default(),
            locals: FxHashMap::default(),
            hidden: Vec::new(),
            passed_globals,
            body: None,
            breakables: Vec::new(),
            uses: Uses::default(),
            reads: Vec::new(),
            free_uses: Vec::new(),
            writes: 0,
        }
    }

    /// Runs what may call itself.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.depth == MAX_DEPTH {
            return Err(Fault::too_deep(self.peek().span));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Runs `read` in a scope of its own.
    pub fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let outer = self.hidden.len();
        let result = read(self);
        for (name, hidden) in self.hidden.drain(outer..).rev() {
            match hidden {
                Some(hidden) => self.locals.insert(name, hidden),
                None => self.locals.remove(name),
            };
        }
        result
    }

    /// Runs `read`, and takes the lines that it writes.
    pub fn apart<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<(T, Vec<String>)> {
        let first = self.writer.lines.len();
        let result = read(self);
        let lines = self.writer.lines.split_off(first);
        Ok((result?, lines))
    }

    /// Runs `read` only for a type or a constant: it writes and uses nothing.
    pub fn trial<T>(&mut self, read: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let outer = (std::mem::take(&mut self.uses), self.writes, self.writer.first_integer);
        let result = self.apart(read);
        (self.uses, self.writes, self.writer.first_integer) = outer;
        Ok(result?.0)
    }

    pub fn meaning(&self, at: At) -> Option<&Meaning> {
        let name = self.token(at).text;
        let global = || self.globals.get(name).filter(|it| it.0 < at).map(|it| &it.1);
        self.locals.get(name).or_else(global)
    }

    /// Gives the name at `at` a meaning, from the next token on.
    pub fn bind(&mut self, at: At, meaning: Meaning) -> Checked<()> {
        let name = self.token(at).text;
        if self.body.is_some() {
            let hidden = self.locals.insert(name, meaning);
            self.hidden.push((name, hidden));
        } else if self.globals.insert(name, (At(self.next.0 - 1), meaning)).is_some() {
            return Err(self.about(Status::Syntax, at, "is declared twice"));
        }
        Ok(())
    }

    /// Adds a variable, and gives its index.
    pub fn declare(&mut self, at: At, ty: Type, is_const: bool) -> Checked<usize> {
        let index = self.variables.len();
        let name = format!("{}__{index}", self.stem(at));
        let (constant, start) = (None, None);
        self.variables.push(Variable { name, at, ty, is_const, constant, last_write: 0, start });
        self.bind(at, Meaning::Variable(index)).map(|()| index)
    }

    /// The start of the translation's name for the one at `at`.
    pub fn stem(&self, at: At) -> &'a str {
        let name = self.token(at).text;
        &name[..name.len().min(32)]
    }

    pub fn spend(&mut self, bytes: usize) -> Checked<()> {
        self.writer.size = self.writer.size.saturating_add(bytes);
        // Spans are 32 bits wide.
        if self.writer.size > self.limit.saturating_mul(BYTES_PER_OPERATION).min(1 << 30) {
            return Err(Fault::too_many(self.limit, "operations", self.peek().span));
        }
        Ok(())
    }

    pub fn line(&mut self, line: impl Into<String>) -> Checked<()> {
        let line = line.into();
        self.spend(line.len())?;
        self.writer.lines.push(line);
        Ok(())
    }

    /// Adds a line that may be changed later, and gives its index.
    pub fn draft_line(&mut self, line: impl Into<String>) -> Checked<usize> {
        self.line(line).map(|()| self.writer.lines.len() - 1)
    }
}
