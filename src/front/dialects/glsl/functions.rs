//! Declaring a function, and translating its body.

use std::rc::Rc;

use super::faults::Checked;
use super::lexer::Kind;
use super::translator::Translator;
use super::types::Type;
use super::uses::Globals;
use super::values::Value;
use super::writer::At;
use crate::base::error::Status;

#[derive(Clone)]
pub(super) struct Param {
    pub ty: Type,
    pub is_in: bool,
    pub is_out: bool,
    is_const: bool,
    name: Option<At>,
}

pub(super) struct Function {
    /// Its name, where it is first declared.
    pub at: At,
    pub result: Type,
    pub params: Vec<Param>,
    /// Its `{`, unless it has only a prototype.
    body: Option<At>,
}

/// The function whose body is being read.
pub(super) struct Body {
    pub result: Type,
    /// The numbers that it gives after its value, as a part of a list.
    others: String,
    has_return: bool,
}

impl Translator<'_, '_> {
    /// Reads on from the type of the result.
    pub fn function_declaration(&mut self, result: Type) -> Checked<()> {
        let at = self.advance();
        let params = self.params()?;
        let body = (self.peek().text == "{").then_some(self.next);
        if body.is_some() {
            self.skip_brackets()?
        } else {
            self.expect(";")?
        }
        let function = Function { at, result, params, body };
        let overloads = self.overloads.entry(self.token(at).text).or_default();
        let is_same = |&&index: &&usize| {
            let types = self.functions[index].params.iter().map(|it| &it.ty);
            types.eq(function.params.iter().map(|it| &it.ty))
        };
        let work = overloads.len();
        let Some(&index) = overloads.iter().find(is_same) else {
            overloads.push(self.functions.len());
            self.functions.push(Rc::new(function));
            return self.spend(work);
        };
        let earlier = &self.functions[index];
        let flows =
            |it: &Function| Vec::from_iter(it.params.iter().map(|it| (it.is_in, it.is_out)));
        let is_usable = !matches!(function.result, Type::Unusable(_));
        if earlier.body.and(body).is_some() {
            return Err(self.about(Status::Syntax, at, "is defined twice with these parameters"));
        } else if is_usable && earlier.result != function.result
            || flows(earlier) != flows(&function)
        {
            return Err(self.about(Status::TypeMismatch, at, "differs from its prototype"));
        } else if body.is_some() {
            self.functions[index] = Rc::new(Function { at: earlier.at, ..function });
        }
        self.spend(work)
    }

    fn params(&mut self) -> Checked<Vec<Param>> {
        let mut params = Vec::new();
        self.expect("(")?;
        if self.peek_second().text == ")" {
            self.eat("void");
        }
        while !self.eat(")") {
            if !params.is_empty() {
                self.expect(",")?;
            }
            let (qualifiers, base) = (self.qualifiers()?, self.read_type()?);
            let name = (self.peek().kind == Kind::Name).then(|| self.advance());
            params.push(Param {
                ty: self.with_lengths(base)?,
                is_in: qualifiers.is_in || !qualifiers.is_out,
                is_out: qualifiers.is_out,
                is_const: qualifiers.is_const,
                name,
            });
        }
        Ok(params)
    }

    /// Its name in the translation, which tells overloads and cases apart.
    pub fn function_name(&self, index: usize) -> String {
        format!("{}__{index}", self.stem(self.functions[index].at))
    }

    pub fn globals_passed_to(&self, function: usize) -> Globals {
        self.passed_globals.get(function).cloned().unwrap_or_default()
    }

    pub fn define_function(&mut self, index: usize) -> Checked<()> {
        let function = self.functions[index].clone();
        let Some(brace) = function.body else {
            return Err(self.about(Status::FunctionNotFound, function.at, "has no body"));
        };
        let (result, others) = (function.result.clone(), String::new());
        self.body = Some(Body { result, others, has_return: false });
        let params = self.scoped(|this| {
            let params = this.bind_params(index)?;
            this.next = brace;
            this.statement().map(|()| params)
        })?;
        // GLSL gives no value to a path that ends without a return.
        let Body { result, others, has_return } = self.body.take().expect("it was put there");
        if !has_return && result != Type::Void {
            return Err(self.about(Status::Syntax, function.at, "has no 'return'"));
        }
        let none =
            if result == Type::Void { "0".into() } else { format!("(nan + {})", result.zero()) };
        let none = Value::new(none, result, function.at);
        let block = self.writer.block(&packed(&none, &others));
        let (at, name) = (function.at, self.function_name(index));
        self.writer.statements.push(format!("{at}{name}({params}) = {block}"));
        Ok(())
    }

    /// Declares the parameters, and gives the list of those of the translation.
    fn bind_params(&mut self, index: usize) -> Checked<String> {
        let (function, shared) = (self.functions[index].clone(), self.globals_passed_to(index));
        let (mut params, mut others) = (Vec::new(), String::new());
        for Param { ty, is_in, is_out, is_const, name } in function.params.iter().cloned() {
            self.check_sized(&ty, name.unwrap_or(function.at))?;
            let variable = name.map(|at| self.declare(at, ty.clone(), is_const)).transpose()?;
            let name = variable.map(|it| self.variables[it].name.clone());
            let name = name.unwrap_or_else(|| self.writer.temporary());
            if is_out {
                others += &ty.numbers(&name);
            }
            if is_in { params.push(name) } else { self.line(format!("{name} = {}", ty.zero()))? }
        }
        params.extend(shared.read.iter().map(|&global| self.variables[global].name.clone()));
        for global in shared.changed.iter().map(|&global| &self.variables[global]) {
            others += &global.ty.numbers(&global.name);
        }
        self.body.as_mut().expect("it has begun").others = others;
        Ok(params.join(", "))
    }

    /// Reads on from `return`, up to the `;`.
    pub fn return_statement(&mut self, at: At) -> Checked<()> {
        let value = match self.peek().text {
            ";" => Value::new("0".into(), Type::Void, at),
            _ => self.expression()?,
        };
        let body = self.body.as_mut().expect("statements lie in functions");
        body.has_return = true;
        let (result, others) = (body.result.clone(), body.others.clone());
        let value = self.convert(value, &result)?;
        self.line(format!("{at}return ({})", packed(&value, &others)))
    }
}

/// What a function gives: its value, or one array of that and its other results.
fn packed(value: &Value, others: &str) -> String {
    if others.is_empty() {
        value.text.clone()
    } else {
        format!("[{}{others}]", value.ty.numbers(&value.text))
    }
}
