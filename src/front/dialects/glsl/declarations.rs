//! The parts of a declaration: qualifiers, types, structs, lengths and initializers.

use rustc_hash::FxHashMap;

use super::faults::{Checked, Fault, NO_TEXTURES};
use super::lexer::Kind;
use super::translator::{Meaning, Translator};
use super::types::{Struct, Type};
use super::values::Value;
use super::writer::At;
use crate::base::error::{Status, shorten};
use crate::front::syntax::MAX_AXES;

/// They say nothing about a value here.
const IGNORED: [&str; 17] = [
    "highp",
    "mediump",
    "lowp",
    "precise",
    "invariant",
    "flat",
    "smooth",
    "noperspective",
    "centroid",
    "coherent",
    "volatile",
    "restrict",
    "readonly",
    "writeonly",
    "shared",
    "precision",
    "layout",
];
const INPUTS: [&str; 5] = ["in", "uniform", "varying", "attribute", "buffer"];
const STATEMENTS: [&str; 12] = [
    "if", "else", "for", "while", "do", "switch", "case", "default", "return", "break", "continue",
    "discard",
];

#[derive(Clone, Copy, Default)]
pub(super) struct Qualifiers {
    pub is_const: bool,
    pub is_in: bool,
    pub is_out: bool,
}

#[derive(Default)]
pub(super) struct Fields<'a> {
    /// Each type, and where its numbers start.
    pub list: Vec<(Type, usize)>,
    pub names: FxHashMap<&'a str, usize>,
}

pub(super) fn is_qualifier(word: &str) -> bool {
    ["const", "out", "inout"].iter().chain(&INPUTS).chain(&IGNORED).any(|&known| known == word)
}

pub(super) fn starts_statement(word: &str) -> bool {
    STATEMENTS.contains(&word)
}

impl Translator<'_, '_> {
    pub fn named_type(&self, at: At) -> Option<Type> {
        match self.meaning(at) {
            Some(Meaning::Struct(ty)) => Some(ty.clone()),
            Some(Meaning::Variable(_)) => None,
            None => Type::built_in(self.token(at).text),
        }
    }

    /// Old shaders use some of these words as names, so a qualifier is one only before a name.
    fn at_qualifier(&self) -> bool {
        let (word, next) = (self.peek().text, self.peek_second());
        match word {
            "layout" => next.text == "(",
            _ => next.kind == Kind::Name && is_qualifier(word),
        }
    }

    pub fn at_declaration(&mut self) -> bool {
        let (first, token) = (self.next, self.peek());
        if token.kind != Kind::Name || starts_statement(token.text) {
            return false;
        } else if token.text == "struct" || self.at_qualifier() {
            return true;
        }
        let is_type = self.named_type(first).is_some();
        self.advance();
        while is_type && self.peek().text == "[" && self.skip_brackets().is_ok() {}
        let after = self.peek();
        self.next = first;
        after.kind == Kind::Name && (is_type || !after.starts_line)
    }

    pub fn qualifiers(&mut self) -> Checked<Qualifiers> {
        let mut found = Qualifiers::default();
        while self.at_qualifier() {
            let word = self.peek().text;
            found.is_const |= word == "const";
            found.is_in |= word == "inout" || INPUTS.contains(&word);
            found.is_out |= word == "inout" || word == "out";
            self.advance();
            if word == "layout" {
                self.skip_brackets()?;
            }
        }
        Ok(found)
    }

    pub fn unusable(&mut self, fault: Fault) -> Type {
        self.faults.push(fault);
        Type::Unusable(self.faults.len() - 1)
    }

    /// Refuses a type that the variable or parameter at `at` cannot have.
    pub fn check_type(&self, ty: &Type, at: At) -> Checked<()> {
        match *ty {
            Type::Unusable(fault) => Err(self.faults[fault].clone()),
            Type::Void => Err(self.about(Status::TypeMismatch, at, "cannot be void")),
            _ => Ok(()),
        }
    }

    /// The same for one that must have all its lengths.
    pub fn check_sized(&self, ty: &Type, at: At) -> Checked<()> {
        self.check_type(ty, at)?;
        if ty.size() == 0 {
            return Err(self.about(Status::TypeMismatch, at, "needs a length for its array"));
        }
        Ok(())
    }

    pub fn read_type(&mut self) -> Checked<Type> {
        let at = self.name()?;
        let token = self.token(at);
        let ty = match self.named_type(at) {
            Some(ty) => ty,
            None if token.text == "struct" => self.nested(Self::structure)?,
            None if token.text.contains("sampler") || token.text.contains("image") => {
                self.unusable(self.unsupported(at, NO_TEXTURES))
            }
            None => {
                let message = format!("unknown type '{}'", shorten(token.text));
                let hint =
                    "the types are float, int, uint, bool, their vectors, matrices and structs";
                self.unusable(token.fault(Status::Syntax, message).hint(hint))
            }
        };
        self.with_lengths(ty)
    }

    /// Reads any `[length]`, which make arrays of `ty`.
    pub fn with_lengths(&mut self, mut ty: Type) -> Checked<Type> {
        let mut brackets = Vec::new();
        while self.peek().text == "[" {
            brackets.push(self.next);
            self.skip_brackets()?;
        }
        let end = self.next;
        for bracket in brackets.into_iter().rev() {
            ty = self.array_of(ty, bracket).unwrap_or_else(|fault| self.unusable(fault));
        }
        self.next = end;
        Ok(ty)
    }

    fn array_of(&mut self, element: Type, bracket: At) -> Checked<Type> {
        self.check_type(&element, bracket)?;
        self.next = At(bracket.0 + 1);
        let mut length = 0;
        if !self.eat("]") {
            let value = self.trial(|this| this.nested(Self::assignment))?;
            self.expect("]")?;
            length = match self.integer_constant(&value)? {
                count @ 1.. => count as usize,
                _ => return Err(self.mismatch("a length of at least 1", &value)),
            };
        }
        let array = Type::Array(element.into(), length);
        let token = self.token(bracket);
        if array.shape().len() > MAX_AXES {
            let message = format!("an array can have at most {MAX_AXES} axes");
            return Err(token.fault(Status::Limit, message));
        } else if array.size() > self.limit {
            return Err(Fault::too_many(self.limit, "elements", token.span));
        }
        Ok(array)
    }

    pub fn integer_constant(&self, value: &Value) -> Checked<i64> {
        match value.constant {
            Some(constant) if value.ty.is_integer() => Ok(constant as i64),
            _ => Err(self
                .mismatch("a constant integer", value)
                .hint("make it of whole numbers, const integers, macros and operators")),
        }
    }

    /// Reads on from `struct`.
    fn structure(&mut self) -> Checked<Type> {
        let name = (self.peek().kind == Kind::Name).then(|| self.advance());
        let (mut fields, mut size, mut fault) = (Fields::default(), 0_usize, None);
        self.expect("{")?;
        while fields.list.is_empty() || !self.eat("}") {
            self.qualifiers()?;
            let base = self.read_type()?;
            loop {
                let at = self.name()?;
                let ty = self.with_lengths(base.clone())?;
                fault = fault.or(self.check_sized(&ty, at).err());
                if fields.names.insert(self.token(at).text, fields.list.len()).is_some() {
                    return Err(self.about(Status::Syntax, at, "is declared twice"));
                }
                fields.list.push((ty.clone(), size));
                size = size.saturating_add(ty.size());
                if size > self.limit {
                    return Err(Fault::too_many(self.limit, "elements", self.token(at).span));
                }
                if !self.eat(",") {
                    break;
                }
            }
            self.expect(";")?;
        }
        let ty = fault.map(|fault| self.unusable(fault)).unwrap_or_else(|| {
            let name = name.map_or("struct", |at| self.token(at).text).into();
            self.structs.push(fields);
            Type::Struct(Struct { index: self.structs.len() - 1, name, size }.into())
        });
        name.map_or(Ok(()), |at| self.bind(at, Meaning::Struct(ty.clone()))).map(|()| ty)
    }

    /// Reads what follows `=`. It gives an array without a length its own.
    pub fn initializer(&mut self, ty: &Type) -> Checked<Value> {
        if self.peek().text == "{" {
            return self.nested(|this| this.listed(ty));
        }
        let value = self.assignment()?;
        self.initial(value, ty)
    }

    /// `value`, as the start of something of this type.
    pub fn initial(&mut self, value: Value, ty: &Type) -> Checked<Value> {
        let (mut wanted, mut given) = (ty, &value.ty);
        while let (Type::Array(a, length), Type::Array(b, found)) = (wanted, given)
            && (*length == 0 || length == found)
        {
            (wanted, given) = (a, b);
        }
        if wanted == given { Ok(value) } else { self.convert(value, ty) }
    }

    fn listed(&mut self, ty: &Type) -> Checked<Value> {
        let (at, mut values) = (self.advance(), Vec::new());
        while self.peek().text != "}" {
            let element = match ty {
                Type::Struct(it) => self.structs[it.index].list.get(values.len()).cloned(),
                _ => ty.elements(),
            };
            let Some((element, _)) = element else { return Err(self.peek().unexpected("'}'")) };
            values.push((self.initializer(&element)?, self.now()));
            if !self.eat(",") {
                break;
            }
        }
        self.expect("}")?;
        let values = self.keep_all(values)?;
        if let Some((_, count @ 1..)) = ty.elements() {
            self.check_count(ty, count, values.len(), at)?;
        }
        self.construct(ty, values, at)
    }

    /// Reads a declaration in a function, up to its `;`.
    pub fn local_declaration(&mut self) -> Checked<()> {
        let (qualifiers, base) = (self.qualifiers()?, self.read_type()?);
        while self.peek().text != ";" {
            let at = self.name()?;
            let ty = self.with_lengths(base.clone())?;
            self.check_type(&ty, at)?;
            let value = if self.eat("=") { self.initializer(&ty)? } else { self.zero(ty, at)? };
            let index = self.declare(at, value.ty, qualifiers.is_const)?;
            self.variables[index].constant = value.constant;
            self.line(format!("{at}{} = {}", self.variables[index].name, value.text))?;
            if !self.eat(",") {
                break;
            }
        }
        Ok(())
    }

    /// What a variable with no initializer starts as. GLSL leaves it open, and WebGL says 0.
    pub fn zero(&self, ty: Type, at: At) -> Checked<Value> {
        self.check_sized(&ty, at)?;
        Ok(Value { constant: ty.scalar().map(|_| 0.0), ..Value::new(ty.zero(), ty, at) })
    }
}
