//! Reading expressions. Whatever changes a variable is written as a line before the value.

use super::MAX_DEPTH;
use super::builtins::filled;
use super::declarations::starts_statement;
use super::faults::{Checked, Fault};
use super::lexer::Kind;
use super::operators::precedence;
use super::translator::{Meaning, Translator};
use super::types::{BOOL, INT, Scalar, Type};
use super::values::Value;
use super::writer::At;
use crate::base::error::Status;

/// A side of a choice, with the lines that run only there.
type Side = (Value, Vec<String>);

impl Translator<'_, '_> {
    pub fn expression(&mut self) -> Checked<Value> {
        loop {
            let value = self.assignment()?;
            if !self.eat(",") {
                return Ok(value);
            }
        }
    }

    pub fn condition(&mut self) -> Checked<String> {
        let value = self.expression()?;
        Ok(self.convert(value, &BOOL)?.text)
    }

    pub fn assignment(&mut self) -> Checked<Value> {
        self.nested(|this| {
            let value = this.binary(0)?;
            match this.peek().text {
                "?" => this.conditional(value),
                sign if sign.ends_with('=') => this.assigned(value),
                _ => Ok(value),
            }
        })
    }

    #[inline(never)]
    fn assigned(&mut self, target: Value) -> Checked<Value> {
        let at = self.advance();
        let value = self.assignment()?;
        let sign = self.token(at).text;
        self.update(target, &sign[..sign.len() - 1], value, at)
    }

    /// `target = target sign value`, or without a sign `target = value`.
    #[inline(never)]
    fn update(&mut self, target: Value, sign: &str, mut value: Value, at: At) -> Checked<Value> {
        if self.body.is_none() {
            return Err(self.outside_function(at));
        } else if !sign.is_empty() {
            value = self.operate(sign, target.clone(), value, at)?;
        }
        self.assign(target, value)
    }

    #[inline(never)]
    fn conditional(&mut self, condition: Value) -> Checked<Value> {
        let at = self.advance();
        let yes = self.apart(Self::expression)?;
        self.expect(":")?;
        let no = self.apart(Self::assignment)?;
        self.choose(condition, yes, no, at)
    }

    #[inline(never)]
    fn choose(&mut self, condition: Value, yes: Side, no: Side, at: At) -> Checked<Value> {
        let condition = self.convert(condition, &BOOL)?.text;
        let ty = if yes.0.ty.converts_to(&no.0.ty) { no.0.ty.clone() } else { yes.0.ty.clone() };
        let mut converted = |(value, mut lines): Side| {
            let (value, more) = self.apart(|this| this.convert(value, &ty))?;
            lines.extend(more);
            Checked::Ok((value.text, lines))
        };
        let (yes, no) = (converted(yes)?, converted(no)?);
        if yes.1.is_empty() && no.1.is_empty() {
            return self.value(filled("$0 ? $1 : $2", &[condition, yes.0, no.0], at), ty, at);
        }
        let name = self.writer.temporary();
        for (head, (text, lines)) in
            [(format!("{at}if ({condition}) {{"), yes), ("} else {".into(), no)]
        {
            self.line(head)?;
            self.writer.lines.extend(lines);
            self.line(format!("{name} = {text}"))?;
        }
        self.line("}").map(|()| Value::new(name, ty, at))
    }

    /// Reads operands and the operators that are tighter than the level `above`.
    pub fn binary(&mut self, above: u8) -> Checked<Value> {
        let mut left = self.unary()?;
        while let Some(level) = precedence(self.peek().text).filter(|&level| level > above) {
            left = self.with_right(left, level)?;
        }
        Ok(left)
    }

    #[inline(never)]
    fn with_right(&mut self, mut left: Value, level: u8) -> Checked<Value> {
        let (then, at) = (self.now(), self.advance());
        let (right, lines) = self.apart(|this| this.nested(|this| this.binary(level)))?;
        let sign = self.token(at).text;
        if let "&&" | "||" = sign {
            return self.logical(left, (right, lines), at);
        }
        self.writer.lines.extend(lines);
        self.keep(&mut left, then)?;
        self.operate(sign, left, right, at)
    }

    #[inline(never)]
    fn logical(&mut self, left: Value, (right, lines): Side, at: At) -> Checked<Value> {
        let (left, right) = (self.convert(left, &BOOL)?, self.convert(right, &BOOL)?);
        let known = |value| (Value::number(value, BOOL, at), Vec::new());
        match self.token(at).text {
            sign if lines.is_empty() => {
                self.value(filled(&format!("$0 {sign} $1"), &[left.text, right.text], at), BOOL, at)
            }
            "&&" => self.choose(left, (right, lines), known(0.0), at),
            _ => self.choose(left, known(1.0), (right, lines), at),
        }
    }

    fn unary(&mut self) -> Checked<Value> {
        match self.peek().text {
            "+" | "-" | "!" | "~" | "++" | "--" => self.prefixed(),
            _ => self.primary().and_then(|value| self.postfix(value)),
        }
    }

    #[inline(never)]
    fn prefixed(&mut self) -> Checked<Value> {
        let at = self.advance();
        let value = self.nested(Self::unary)?;
        if self.token(at).text.len() == 2 { self.step(value, at) } else { self.prefix(at, value) }
    }

    /// Carries out the `++` or `--` at `at`.
    #[inline(never)]
    fn step(&mut self, target: Value, at: At) -> Checked<Value> {
        self.update(target, &self.token(at).text[1..], Value::number(1.0, INT, at), at)
    }

    #[inline(never)]
    fn postfix(&mut self, mut value: Value) -> Checked<Value> {
        for _ in 0..MAX_DEPTH {
            value = if self.eat(".") {
                self.member(value)?
            } else if self.eat("[") {
                let then = self.now();
                let index = self.nested(Self::expression)?;
                self.expect("]")?;
                if value.place.is_none() {
                    self.keep(&mut value, then)?;
                }
                self.index(value, index)?
            } else if let "++" | "--" = self.peek().text {
                let (before, at) = (self.named(&value.text)?, self.advance());
                Value { text: before, ..self.step(value, at)? }
            } else if value.place.is_some() || value.constant.is_some() {
                return Ok(value);
            } else {
                return self.value(value.text, value.ty, value.at);
            };
        }
        Err(Fault::too_deep(self.peek().span))
    }

    fn primary(&mut self) -> Checked<Value> {
        let at = self.advance();
        let (token, next) = (self.token(at), self.peek().text);
        if token.text == "(" {
            let value = self.expression()?;
            self.expect(")").map(|()| value)
        } else if token.kind != Kind::Name || starts_statement(token.text) {
            self.literal(at)
        } else if !next.is_ascii() {
            Err(self.peek().unexpected("an operator"))
        } else if next == "(" || next == "[" && self.named_type(at).is_some() {
            self.called(at)
        } else {
            self.name_value(at)
        }
    }

    /// Reads on from the name of a function or a type.
    #[inline(never)]
    fn called(&mut self, at: At) -> Checked<Value> {
        let ty = self.named_type(at).map(|ty| self.with_lengths(ty)).transpose()?;
        if ty.is_none() {
            self.check_callable(at)?;
        }
        let arguments = self.arguments()?;
        match ty {
            Some(ty) => self.construct(&ty, arguments, at),
            None => self.call(at, arguments),
        }
    }

    #[inline(never)]
    fn literal(&mut self, at: At) -> Checked<Value> {
        let token = self.token(at);
        match token.kind {
            Kind::Number => {
                let (scalar, value, digits) = token.number()?;
                let number = Value::number(value, Type::vector(scalar, 1), at);
                // The digits say more than a double, and exports show them.
                let is_float = scalar == Scalar::Float;
                Ok(if is_float {
                    Value { text: format!("({at}{digits})"), ..number }
                } else {
                    number
                })
            }
            Kind::Name if self.body.is_none() => Err(self.outside_function(at)),
            _ => Err(token.unexpected("a value")),
        }
    }

    #[inline(never)]
    fn name_value(&mut self, at: At) -> Checked<Value> {
        let name = self.token(at).text;
        match self.meaning(at) {
            Some(&Meaning::Variable(index)) => self.variable(index, at),
            _ if name == "true" || name == "false" => {
                Ok(Value::number((name == "true").into(), BOOL, at))
            }
            _ if self.named_type(at).is_some() => Err(self.peek().unexpected("'('")),
            _ if self.globals.contains_key(name) && !self.host.declares(name) => {
                Err(self.about(Status::UndefinedVariable, at, "is used before its declaration"))
            }
            _ => self.hosted(at, None),
        }
    }

    #[cold]
    fn outside_function(&self, at: At) -> Fault {
        let hint =
            "outside functions there are only declarations, as in float r = 1.0; and outputs";
        self.about(Status::Syntax, at, "belongs in a function").hint(hint)
    }
}
