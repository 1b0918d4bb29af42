//! Conversions, and making values from their parts.

use super::builtins::filled;
use super::faults::Checked;
use super::operators::wrapped;
use super::translator::Translator;
use super::types::{Basic, Scalar, Type};
use super::values::Value;
use super::writer::At;
use crate::base::error::Status;

impl Translator<'_, '_> {
    /// The conversions that GLSL makes by itself.
    pub fn convert(&mut self, value: Value, ty: &Type) -> Checked<Value> {
        match ty.basic() {
            _ if value.ty == *ty => Ok(value),
            Some(basic) if value.ty.converts_to(ty) => self.cast(value, basic.scalar),
            Some(_) if value.ty.basic().is_some() => {
                Err(self.mismatch(ty, &value).hint(format!("to convert it, write {ty}(...)")))
            }
            _ => Err(self.mismatch(ty, &value)),
        }
    }

    /// Converts each number of a scalar, a vector or a matrix.
    pub fn cast(&mut self, value: Value, scalar: Scalar) -> Checked<Value> {
        let Some(from) = value.ty.basic() else {
            return Err(self.mismatch("a scalar, a vector or a matrix", &value));
        };
        let ty = Type::Basic(Basic { scalar, ..from });
        Ok(match (value.constant, scalar) {
            (Some(it), Scalar::Int | Scalar::Uint) => {
                Value::number(wrapped(it as i64, scalar), ty, value.at)
            }
            (_, Scalar::Float) => Value { ty, place: None, ..value },
            _ => {
                let text = self.cast_text(&value.text, from.scalar, scalar, value.at);
                self.value(text, ty, value.at)?
            }
        })
    }

    pub fn cast_text(&mut self, text: &str, from: Scalar, to: Scalar, at: At) -> String {
        match (from, to) {
            _ if from == to => text.into(),
            (Scalar::Bool, _) | (_, Scalar::Float) => text.into(),
            (_, Scalar::Bool) => filled("$0 != 0", &[text], at),
            (Scalar::Float, _) => self.wrap(&filled("trunc($0)", &[text], at), to, at),
            _ => self.wrap(text, to, at),
        }
    }

    pub fn check_count(&self, ty: &Type, expected: usize, got: usize, at: At) -> Checked<()> {
        if expected == got {
            return Ok(());
        }
        let message = format!("wrong arity for '{ty}': expected {expected}, got {got}");
        Err(self.token(at).fault(Status::WrongArity, message))
    }

    #[inline(never)]
    pub fn construct(&mut self, ty: &Type, arguments: Vec<Value>, at: At) -> Checked<Value> {
        self.check_type(ty, at)?;
        let (count, mut parts) = (arguments.len(), String::new());
        let ty = match ty {
            &Type::Basic(basic) => return self.construct_basic(basic, arguments, at),
            Type::Array(element, length) => {
                self.check_count(ty, if *length == 0 { count.max(1) } else { *length }, count, at)?;
                let mut element = Type::clone(element);
                for argument in arguments {
                    let value = self.initial(argument, &element)?;
                    parts += &format!("{}, ", value.text);
                    element = value.ty;
                }
                Type::Array(element.into(), count)
            }
            Type::Struct(layout) => {
                self.check_count(ty, self.structs[layout.index].list.len(), count, at)?;
                for (index, argument) in arguments.into_iter().enumerate() {
                    let field = self.structs[layout.index].list[index].0.clone();
                    parts += &field.numbers(&self.convert(argument, &field)?.text);
                }
                ty.clone()
            }
            Type::Void | Type::Unusable(_) => unreachable!("the type has been checked"),
        };
        self.value(format!("{at}[{parts}]"), ty, at)
    }

    fn construct_basic(&mut self, basic: Basic, arguments: Vec<Value>, at: At) -> Checked<Value> {
        let (ty, mut parts) = (Type::Basic(basic), Vec::new());
        for argument in arguments {
            parts.push(self.cast(argument, basic.scalar)?);
        }
        match &parts[..] {
            [only] if only.ty == ty => return Ok(Value { place: None, at, ..only.clone() }),
            [only]
                if let Some(given) = only.ty.basic()
                    && basic.is_matrix()
                    && (given.is_scalar() || given.is_matrix()) =>
            {
                let only = self.reusable(only)?;
                return self.value(resized(&only, given, basic), ty, at);
            }
            [only] if only.ty.scalar().is_some() => {
                return self.value(format!("{at}vec{}({})", basic.rows, only.text), ty, at);
            }
            _ => {}
        }
        // The last argument may have numbers to spare, but must give at least one.
        let (size, given) = (ty.size(), parts.iter().map(|it| it.ty.size()).sum::<usize>());
        if given < size || given - parts[parts.len() - 1].ty.size() >= size {
            let message = format!("wrong arity for '{ty}': expected {size} numbers, got {given}");
            return Err(self.token(at).fault(Status::WrongArity, message));
        }
        let flat =
            format!("{at}[{}]", String::from_iter(parts.iter().map(|it| it.ty.numbers(&it.text))));
        let text = match basic.is_matrix() {
            true => ty.gathered(&self.named(&flat)?, 0),
            false if given == size => flat,
            false => ty.gathered(&flat, 0),
        };
        self.value(text, ty, at)
    }
}

/// A matrix with a scalar on its diagonal, or with another matrix over the identity.
fn resized(value: &str, given: Basic, wanted: Basic) -> String {
    let entry = |column, row| match column == row {
        true if given.is_scalar() => format!("{value}, "),
        _ if given.is_matrix() && column < given.columns && row < given.rows => {
            format!("{value}[{column}][{row}], ")
        }
        is_diagonal => format!("{}, ", u8::from(is_diagonal)),
    };
    let column =
        |at| format!("[{}], ", String::from_iter((0..wanted.rows).map(|row| entry(at, row))));
    format!("[{}]", String::from_iter((0..wanted.columns).map(column)))
}
