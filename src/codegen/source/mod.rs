//! From a tape to text in a dialect of C, with our own kernels, so that it gives the engines' bits.
//!
//! Exact exports, the device engine and the header's evaluator all print through a [`Unit`].

mod dialects;
mod functions;
mod operations;
mod statements;

use crate::lower::Field;
use crate::math::{Kernel, Precision};

#[cfg(test)]
pub(crate) use dialects::HEADER;
pub(crate) use dialects::{C, CUDA, HIP, OPENCL, SourceDialect};
pub(crate) use functions::can_print;
pub(crate) use operations::{Expression, Kind};

/// How a function's text reaches what its tape reads. Each may use the marks of [`Unit::text`].
pub(crate) trait Places {
    fn input(&self, index: u32) -> String;
    fn param(&self, index: u32) -> String;
    /// The bits of a table's entry, at an `int`.
    fn table(&self, table: u32, index: &str) -> String;
    /// A stride is given as bits, and the others as numbers.
    fn field(&self, array: u32, field: Field) -> String;
    /// The number at an `int`, or NaN if the array is empty.
    fn entry(&self, array: u32, offset: &str) -> String;
}

/// The text of one dialect and precision, and the kernels that it has called so far.
pub(crate) struct Unit {
    dialect: &'static SourceDialect,
    precision: Precision,
    kernels: Vec<Kernel>,
}

/// `template` with each `«a|b»` replaced: by `a` in double, and by `b` in float.
pub(crate) fn in_precision(template: &str, is_float: bool) -> String {
    let mut parts = template.split('«');
    let mut text = parts.next().unwrap_or("").to_owned();
    for part in parts {
        let (choices, rest) = part.split_once('»').expect("each choice is closed");
        text.extend(choices.split('|').nth(usize::from(is_float)));
        text += rest;
    }
    text
}

impl Unit {
    pub fn new(dialect: &'static SourceDialect, precision: Precision) -> Self {
        Self { dialect, precision, kernels: Vec::new() }
    }

    /// Fills in the dialect's words, the precision's choices, and `@name` for one of our functions.
    pub fn text(&self, template: &str) -> String {
        let SourceDialect { prefix, inline, cold, unfused, wide, .. } = self.dialect;
        let mut text = template.to_owned();
        for (mark, word) in [
            ("{inline}", *inline),
            ("{cold}", cold),
            ("{unfused}", unfused),
            ("{real}", "«double|float»"),
            ("{unsigned}", "«unsigned {wide}|unsigned»"),
            ("{signed}", "«{wide}|int»"),
            ("{wide}", wide),
        ] {
            if text.contains(mark) {
                text = text.replace(mark, word);
            }
        }
        let is_float = self.precision == Precision::Float;
        let prefix = if is_float { &format!("{prefix}f32_") } else { *prefix };
        in_precision(&text, is_float).replace('@', prefix)
    }

    /// What the text needs before anything else.
    pub fn preamble(&self) -> String {
        self.text(self.dialect.preamble)
    }

    /// The text of `expression`, converted to `kind`.
    pub fn written(&self, expression: &Expression, kind: Kind) -> String {
        self.text(&expression.as_kind(kind, self.precision).text)
    }
}
