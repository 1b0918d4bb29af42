//! Variables and their parts: reading them, and assigning to them.

use super::faults::Checked;
use super::globals::Start;
use super::translator::Translator;
use super::types::{INT, Type};
use super::values::Value;
use super::writer::At;
use crate::base::error::{Status, shorten};

/// What may be assigned to.
#[derive(Clone)]
pub(super) struct Place {
    variable: usize,
    target: String,
    /// A struct is flat, so a field that nests is changed in a copy. These lines make the copies,
    /// and put them back.
    copies: Vec<[String; 2]>,
}

impl Translator<'_, '_> {
    pub fn variable(&mut self, index: usize, at: At) -> Checked<Value> {
        let variable = &self.variables[index];
        self.check_type(&variable.ty, variable.at)?;
        if let Some(Start::Zero | Start::Initializer(_)) = variable.start
            && self.host.declares(self.token(variable.at).text)
        {
            let predicate = "is in the signature, so a global cannot have its name";
            let hint = "for the host's value, declare it as a uniform; otherwise rename it";
            return Err(self.about(Status::Syntax, variable.at, predicate).hint(hint));
        }
        let constant = variable.constant.filter(|_| variable.is_const);
        let (text, ty) = (variable.name.clone(), variable.ty.clone());
        let place = Place { variable: index, target: text.clone(), copies: Vec::new() };
        self.uses.globals.read.extend(variable.start.map(|_| index));
        self.reads.push(index);
        Ok(Value { text, ty, constant, place: (!variable.is_const).then(|| place.into()), at })
    }

    /// Gives the value that `target` then has.
    #[inline(never)]
    pub fn assign(&mut self, target: Value, value: Value) -> Checked<Value> {
        let Some(place) = target.place else {
            let hint = "constants, uniforms and the host's names cannot change, and a swizzle \
                        must name each element once; copy the value to a variable first";
            let token = self.token(target.at);
            return Err(token.fault(Status::Syntax, "this cannot be assigned to").hint(hint));
        };
        let value = self.convert(value, &target.ty)?;
        place.copies.iter().try_for_each(|[copy, _]| self.line(copy))?;
        self.line(format!("{}{} = {}", target.at, place.target, value.text))?;
        place.copies.iter().rev().try_for_each(|[_, put_back]| self.line(put_back))?;
        self.writes += 1;
        let variable = &mut self.variables[place.variable];
        variable.last_write = self.writes;
        self.uses.globals.changed.extend(variable.start.map(|_| place.variable));
        Ok(Value::new(target.text, target.ty, target.at))
    }

    #[inline(never)]
    pub fn index(&mut self, array: Value, index: Value) -> Checked<Value> {
        let Some((element, count)) = array.ty.elements() else {
            return Err(self.mismatch("an array, a vector or a matrix", &array));
        };
        if !index.ty.is_integer() {
            return Err(self.mismatch("an integer", &index).hint("to convert it, write int(...)"));
        }
        let position = match index.constant {
            Some(at) if at < 0.0 || count > 0 && at >= count as f64 => {
                let message = format!("the index {at} is out of range for {}", array.ty);
                return Err(self.token(index.at).fault(Status::Domain, message));
            }
            Some(_) => index.text,
            // The place stays the same, even if the value that is assigned changes the index.
            None => self.named(&index.text)?,
        };
        Ok(part(array, &format!("{}[{position}]", index.at), element))
    }

    /// Reads on from a `.`.
    #[inline(never)]
    pub fn member(&mut self, value: Value) -> Checked<Value> {
        let at = self.name()?;
        if self.token(at).text == "length" && self.eat("(") {
            self.expect(")")?;
            return match value.ty.elements() {
                Some((_, 0)) => self.value(format!("{at}size({})", value.text), INT, at),
                Some((_, count)) => Ok(Value::number(count as f64, INT, at)),
                None => Err(self.mismatch("an array, a vector or a matrix", &value)),
            };
        }
        let found = match &value.ty {
            Type::Struct(layout) => {
                let fields = &self.structs[layout.index];
                let field =
                    fields.names.get(self.token(at).text).map(|&it| fields.list[it].clone());
                field.map(|(ty, offset)| self.field(value.clone(), ty, offset))
            }
            _ => swizzle(value.clone(), self.token(at).text),
        };
        found.ok_or_else(|| {
            let (ty, name) = (&value.ty, shorten(self.token(at).text));
            self.token(at).fault(Status::TypeMismatch, format!("{ty} has no member '{name}'"))
        })
    }

    fn field(&mut self, mut whole: Value, ty: Type, offset: usize) -> Value {
        if ty.shape().len() < 2 {
            return part(whole, &ty.gathered("", offset), ty);
        }
        if let Some(place) = &mut whole.place {
            let (copy, size) = (self.writer.temporary(), ty.size());
            place.copies.push([
                format!("{copy} = {}", ty.gathered(&place.target, offset)),
                format!("{}[range({size}) + {offset}] = [{}]", place.target, ty.numbers(&copy)),
            ]);
            place.target = copy;
        }
        Value { text: ty.gathered(&whole.text, offset), ty, ..whole }
    }
}

/// The part of `whole` that `path` picks, both to read and to assign to.
fn part(mut whole: Value, path: &str, ty: Type) -> Value {
    whole.place.iter_mut().for_each(|place| place.target += path);
    Value { text: whole.text + path, ty, ..whole }
}

fn swizzle(mut value: Value, letters: &str) -> Option<Value> {
    let basic = value.ty.basic().filter(|it| !it.is_matrix() && letters.len() <= 4)?;
    let in_set = |set: &&str| -> Option<Vec<usize>> {
        letters.chars().map(|letter| set[..basic.rows.into()].find(letter)).collect()
    };
    let indices = ["xyzw", "rgba", "stpq"].iter().find_map(in_set)?;
    let ty = Type::vector(basic.scalar, indices.len() as u8);
    if (1..indices.len()).any(|at| indices[..at].contains(&indices[at])) {
        value.place = None;
    }
    Some(match indices.len() {
        1 if basic.is_scalar() => value,
        count if basic.is_scalar() => {
            Value::new(format!("vec{count}({})", value.text), ty, value.at)
        }
        _ => {
            let letters = String::from_iter(indices.iter().map(|&at| &"xyzw"[at..=at]));
            part(value, &format!(".{letters}"), ty)
        }
    })
}
