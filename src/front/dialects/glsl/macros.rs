//! Defining and replacing macros.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::MAX_DEPTH;
use super::faults::{Checked, Fault};
use super::lexer::{Kind, Token};
use crate::base::error::{Span, Status};
use crate::front::resolve::arity_error;

struct Macro<'a> {
    /// Their count, if it has brackets.
    arity: Option<usize>,
    /// Each token, with the parameter that it names.
    body: Vec<(Token<'a>, Option<usize>)>,
}

enum Pending<'a> {
    Token(Token<'a>),
    EndOf(&'a str),
}

pub(super) struct Macros<'a> {
    defined: FxHashMap<&'a str, Rc<Macro<'a>>>,
    /// Those whose replacements are being read.
    active: FxHashSet<&'a str>,
    /// How many tokens have been copied.
    work: usize,
    limit: usize,
}

impl<'a> Macros<'a> {
    pub fn new(limit: usize) -> Self {
        Self { defined: FxHashMap::default(), active: FxHashSet::default(), work: 0, limit }
    }

    pub fn has(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    /// `rest` is the line after the name.
    pub fn define(&mut self, name: Token<'a>, mut rest: &[Token<'a>]) -> Checked<()> {
        let (mut params, mut arity) = (FxHashMap::default(), None);
        if rest.first().is_some_and(|next| next.text == "(" && next.span.start == name.span.end) {
            let Some(close) = rest.iter().position(|token| token.text == ")") else {
                return Err(rest[0].fault(Status::Syntax, "this '(' is never closed"));
            };
            for (at, token) in rest[1..close].iter().enumerate() {
                match at % 2 {
                    0 if token.kind == Kind::Name => _ = params.insert(token.text, at / 2),
                    0 => return Err(token.unexpected("a name")),
                    _ if token.text != "," => return Err(token.unexpected("',' or ')'")),
                    _ => {}
                }
            }
            (arity, rest) = (Some(close / 2), &rest[close + 1..]);
        }
        let body = rest.iter().map(|&token| (token, params.get(token.text).copied())).collect();
        self.defined.insert(name.text, Rc::new(Macro { arity, body }));
        Ok(())
    }

    /// `depth` is how many arguments these tokens lie in.
    pub fn expand(&mut self, tokens: &[Token<'a>], depth: usize) -> Checked<Vec<Token<'a>>> {
        let mut pending = Vec::from_iter(tokens.iter().rev().copied().map(Pending::Token));
        let mut done = Vec::with_capacity(tokens.len());
        while let Some(mut name) = self.next(&mut pending) {
            name.is_final |= self.active.contains(name.text);
            let found = self.defined.get(name.text).filter(|_| !name.is_final).cloned();
            let Some(found) = found.filter(|it| it.arity.is_none() || self.is_call(&mut pending))
            else {
                done.push(name);
                continue;
            };
            let mut arguments = Vec::new();
            if let Some(arity) = found.arity {
                if depth == MAX_DEPTH {
                    return Err(Fault::too_deep(name.span));
                }
                for argument in self.arguments(name, arity, &mut pending)? {
                    arguments.push(self.expand(&argument, depth + 1)?);
                }
            }
            self.active.insert(name.text);
            pending.push(Pending::EndOf(name.text));
            let macro_use =
                if name.macro_use == Span::NOWHERE { name.span } else { name.macro_use };
            for &(token, param) in found.body.iter().rev() {
                let own = [Token { macro_use, ..token }];
                let tokens = param.map_or(&own[..], |at| &arguments[at]);
                self.spend(tokens.len().max(1), name)?;
                pending.extend(tokens.iter().rev().copied().map(Pending::Token));
            }
            if let Some(Pending::Token(first)) = pending.last_mut() {
                first.starts_line = name.starts_line;
            }
        }
        Ok(done)
    }

    fn spend(&mut self, work: usize, name: Token) -> Checked<()> {
        self.work += work;
        match self.work > self.limit {
            true => Err(Fault::too_many(self.limit, "tokens from macros", name.span)),
            false => Ok(()),
        }
    }

    fn next(&mut self, pending: &mut Vec<Pending<'a>>) -> Option<Token<'a>> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOf(name) => _ = self.active.remove(name),
            }
        }
    }

    /// Takes a `(`, if that is next.
    fn is_call(&mut self, pending: &mut Vec<Pending<'a>>) -> bool {
        let next = self.next(pending);
        pending.extend(next.filter(|it| it.text != "(").map(Pending::Token));
        next.is_some_and(|it| it.text == "(")
    }

    fn arguments(
        &mut self,
        name: Token,
        arity: usize,
        pending: &mut Vec<Pending<'a>>,
    ) -> Checked<Vec<Vec<Token<'a>>>> {
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let Some(token) = self.next(pending) else {
                return Err(name.fault(Status::Syntax, "this call of a macro is never closed"));
            };
            self.spend(1, name)?;
            match (token.text, depth) {
                (")", 0) => break,
                (",", 0) => arguments.push(std::mem::take(&mut argument)),
                (text, _) => {
                    depth += i64::from(text == "(") - i64::from(text == ")");
                    argument.push(token);
                }
            }
        }
        if arity > 0 || !argument.is_empty() || !arguments.is_empty() {
            arguments.push(argument);
        }
        if arguments.len() != arity {
            let error = arity_error(name.text, &arity.to_string(), arguments.len());
            return Err(Fault::of(error, name.span));
        }
        Ok(arguments)
    }
}
