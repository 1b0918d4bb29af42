//! The state of a translation: its place in the tokens, the names in scope, and the text so far.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::MAX_DEPTH;
use super::declarations::Fields;
use super::faults::{Checked, Fault};
use super::functions::{Body, Function};
use super::globals::Start;
use super::host::Host;
use super::lexer::{Kind, Token};
use super::loops::Breakable;
use super::places::Place;
use super::types::Type;
use super::uses::{State, Uses};
use super::writer::{At, Writer};
use crate::base::error::{Status, shorten};
use crate::front::resolve::FreeUse;

/// The bytes of translated text for each operation that a program may have.
const BYTES_PER_OPERATION: usize = 32;
/// A longer expression gets a name, so that no text is copied over and over.
const LONGEST_EXPRESSION: usize = 400;

/// An expression with no effects. Those are in the lines that were written before it.
#[derive(Clone)]
pub(super) struct Value {
    /// An operand: it needs no brackets around it.
    pub text: String,
    pub ty: Type,
    /// Known for a scalar that operators make of constants. Floats are combined in 32 bits.
    pub constant: Option<f64>,
    pub place: Option<Box<Place>>,
    pub at: At,
}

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

/// A point in the translation.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    line: usize,
    writes: usize,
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
    locals: FxHashMap<&'a str, Meaning>,
    /// The locals in scope, each with the one that it hides.
    hidden: Vec<(&'a str, Option<Meaning>)>,
    /// By function; empty in the first pass.
    pub states: Vec<State>,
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

impl Value {
    pub fn new(text: String, ty: Type, at: At) -> Self {
        Self { text, ty, constant: None, place: None, at }
    }

    pub fn number(value: f64, ty: Type, at: At) -> Self {
        Self { constant: Some(value), ..Self::new(format!("({at}{value})"), ty, at) }
    }
}

impl<'t, 'a> Translator<'t, 'a> {
    pub fn new(tokens: &'t [Token<'a>], host: &'t Host, limit: usize, states: Vec<State>) -> Self {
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
            states,
            body: None,
            breakables: Vec::new(),
            uses: Uses::default(),
            reads: Vec::new(),
            free_uses: Vec::new(),
            writes: 0,
        }
    }

    pub fn token(&self, at: At) -> &'t Token<'a> {
        &self.tokens[at.0.min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> &'t Token<'a> {
        self.token(self.next)
    }

    pub fn advance(&mut self) -> At {
        let at = self.next;
        self.next.0 += usize::from(self.peek().kind != Kind::End);
        at
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.peek().text == text;
        self.next.0 += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, text: &str) -> Checked<()> {
        if self.eat(text) { Ok(()) } else { Err(self.peek().unexpected(&format!("'{text}'"))) }
    }

    pub fn name(&mut self) -> Checked<At> {
        match self.peek() {
            token if token.kind == Kind::Name => Ok(self.advance()),
            token => Err(token.unexpected("a name")),
        }
    }

    /// Goes to the next of `ends` outside brackets, or to a bracket that closes an earlier one.
    pub fn skip_to(&mut self, ends: &[&str]) -> Checked<()> {
        let mut open = Vec::new();
        loop {
            match self.peek().text {
                "" if let Some(&bracket) = open.last() => return Err(self.unclosed(bracket)),
                "" | ")" | "]" | "}" if open.is_empty() => return Ok(()),
                text if open.is_empty() && ends.contains(&text) => return Ok(()),
                "(" | "[" | "{" => open.push(self.next),
                ")" | "]" | "}" => _ = open.pop(),
                _ => {}
            }
            self.advance();
        }
    }

    /// Goes past the bracket at hand and all that it holds.
    pub fn skip_brackets(&mut self) -> Checked<()> {
        let bracket = self.advance();
        self.skip_to(&[])?;
        match (self.token(bracket).text, self.peek().text) {
            (_, "") => Err(self.unclosed(bracket)),
            ("(", _) => self.expect(")"),
            ("[", _) => self.expect("]"),
            _ => self.expect("}"),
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

    /// Adds a line, and gives its index.
    pub fn line(&mut self, line: impl Into<String>) -> Checked<usize> {
        let line = line.into();
        self.spend(line.len())?;
        self.writer.lines.push(line);
        Ok(self.writer.lines.len() - 1)
    }

    /// Computes `text` here, and gives a name for it.
    pub fn named(&mut self, text: &str) -> Checked<String> {
        let name = self.writer.temporary();
        self.line(format!("{name} = {text}")).map(|_| name)
    }

    pub fn value(&mut self, text: String, ty: Type, at: At) -> Checked<Value> {
        let text = if text.len() > LONGEST_EXPRESSION { self.named(&text)? } else { text };
        Ok(Value::new(text, ty, at))
    }

    /// A text for `value` that may be written many times, and is computed once.
    pub fn reusable(&mut self, value: &Value) -> Checked<String> {
        let is_name = value.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if is_name || value.constant.is_some() {
            Ok(value.text.clone())
        } else {
            self.named(&value.text)
        }
    }

    pub fn now(&self) -> Moment {
        Moment { line: self.writer.lines.len(), writes: self.writes }
    }

    /// Makes `value` stay what it was `then`, if there have been assignments since.
    pub fn keep(&mut self, value: &mut Value, then: Moment) -> Checked<()> {
        if self.writes != then.writes && value.constant.is_none() {
            value.text = self.named(&value.text)?;
            self.spend((self.writer.lines.len() - then.line) / 8)?;
            self.writer.lines[then.line..].rotate_right(1);
        }
        Ok(())
    }

    /// The same for values that were read one after another.
    pub fn keep_all(&mut self, mut values: Vec<(Value, Moment)>) -> Checked<Vec<Value>> {
        values.iter_mut().rev().try_for_each(|(value, then)| self.keep(value, *then))?;
        Ok(values.into_iter().map(|it| it.0).collect())
    }

    /// A fault whose message starts with the token.
    #[cold]
    pub fn about(&self, status: Status, at: At, predicate: &str) -> Fault {
        let token = self.token(at);
        token.fault(status, format!("'{}' {predicate}", shorten(token.text)))
    }

    #[cold]
    pub fn unsupported(&self, at: At, hint: &str) -> Fault {
        let token = self.token(at);
        let message = format!("unsupported operation: '{}' is not available", shorten(token.text));
        token.fault(Status::UnsupportedOperation, message).hint(hint)
    }

    #[cold]
    pub fn mismatch(&self, expected: impl std::fmt::Display, found: &Value) -> Fault {
        let message = format!("type mismatch: expected {expected}, found {}", found.ty);
        self.token(found.at).fault(Status::TypeMismatch, message)
    }

    #[cold]
    fn unclosed(&self, bracket: At) -> Fault {
        self.about(Status::Syntax, bracket, "is never closed")
    }
}
