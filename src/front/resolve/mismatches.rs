//! The errors of the step at hand, above all for a value of the wrong type.

use super::emit::{Datum, Emitter};

use super::sequences::{Sequence, Source};
use super::shapes::describe;
use crate::base::error::{Error, Status};
use crate::graph::Op;

impl Emitter {
    /// What a message calls `value`.
    #[cold]
    pub fn describe(&self, value: Datum) -> String {
        match value {
            Datum::Array(array) => describe(&[array.len as usize]),
            Datum::Nested(_, shape) => describe(&self.shapes[shape as usize]),
            Datum::Sequence(_) => "array whose length varies".into(),
            Datum::Zip(_) => "zip".into(),
            Datum::Text(_) => "text".into(),
            _ => "number".into(),
        }
    }

    #[cold]
    pub fn mismatch(&self, expected: &str, found: Datum) -> Error {
        let hint = match found {
            Datum::Array(_) | Datum::Nested(..) if expected == "number" => {
                "take an element, as in u[0]"
            }
            Datum::Array(_) => "arrays that go together must be equally long, and nest alike",
            Datum::Nested(..) => "take a row, as in A[0]; arrays that go together have one shape",
            Datum::Sequence(id) => {
                let Sequence { length, source } = &self.sequences[id as usize];
                let length = &self.builder.graph().node(*length).op;
                if matches!(length, Op::Number(_)) && !matches!(source, Source::Host(..)) {
                    return self.over_budget();
                }
                "without a constant length, an array takes an index, a block's 'for', or a reducer \
                 right around its loop, as in sum([f(v) for v in q])"
            }
            Datum::Zip(_) => "zip stands only in a loop: for a, b in zip(u, v)",
            Datum::Text(_) => "only the last arguments of require and interp are text",
            _ => "an array is [a, b, c], range(n), or u[3] in the signature",
        };
        self.wrong_type(expected, &self.describe(found), hint)
    }

    #[cold]
    pub fn wrong_type(&self, expected: &str, found: &str, hint: &str) -> Error {
        let message = format!("type mismatch: expected {expected}, found {found}");
        self.refuse(Status::TypeMismatch, message, hint)
    }

    #[cold]
    pub fn refuse(&self, status: Status, message: impl Into<String>, hint: &str) -> Error {
        self.locate(Error::new(status, message).with_hint(hint))
    }

    pub fn locate(&self, error: Error) -> Error {
        self.sources().locate(error, self.span)
    }
}
