//! Translated expressions, and when one needs a name of its own.

use super::translator::Translator;

use super::faults::Checked;
use super::places::Place;
use super::types::Type;
use super::writer::At;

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

impl Value {
    pub fn new(text: String, ty: Type, at: At) -> Self {
        Self { text, ty, constant: None, place: None, at }
    }

    pub fn number(value: f64, ty: Type, at: At) -> Self {
        Self { constant: Some(value), ..Self::new(format!("({at}{value})"), ty, at) }
    }
}

/// A point in the translation.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    line: usize,
    writes: usize,
}

impl Translator<'_, '_> {
    /// Computes `text` here, and gives a name for it.
    pub fn named(&mut self, text: &str) -> Checked<String> {
        let name = self.writer.temporary();
        self.line(format!("{name} = {text}")).map(|()| name)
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
}
