//! Arrays that would work element by element, where their author means something else.

use super::emit::{Datum, Emitter};
use super::expand::Expander;
use super::scope::NameScope;
use super::{calls, foreign};
use crate::base::error::{Error, Result, Span, Status, shorten};
use crate::front::syntax::StackEffect::{Array, Call, Number};
use crate::graph::Op;

/// The most coordinates that noise takes, and that a hint writes out.
const COORDINATES: u32 = 3;

impl Expander<'_> {
    /// Refuses `[0]` among the top `count` values, which are about to be computed with.
    pub fn refuse_numbered_parameters(&mut self, count: usize) -> Result<()> {
        let mut operands = self.stack[self.stack.len() - count..].iter();
        // Beside a longer array, the lengths are the fault.
        if operands.clone().any(|it| matches!(it, Datum::Array(array) if array.len != 1)) {
            return Ok(());
        }
        let Some(span) = operands.find_map(|&operand| self.lone_number(operand)) else {
            return Ok(());
        };
        let unit = self.frame.unit;
        let written = span.of(&unit.scope.text);
        let number = shorten(written[1..written.len() - 1].trim());
        let message = format!("'[{number}]' is a parameter in ROOT, but an array here");
        let hint = format!(
            "for a parameter, write p[{number}], with an array p in the signature, as in \
             'x; p[3]'; for an array of one number, write [{number},]"
        );
        self.emit.span = unit.place(span);
        Err(self.emit.refuse(Status::Syntax, message, &hint))
    }

    /// Refuses Mathematica's `Sin[x]` at the step at hand, where `Sin` has become an input.
    #[cold]
    pub fn refuse_square_call(&self) -> Result<()> {
        let unit = self.frame.unit;
        let before = &unit.scope.text[..(self.emit.span.start - unit.offset) as usize];
        let name = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("");
        if self.stack.last() == Some(&Datum::Unknown) || !calls::is_known(name) {
            return Ok(());
        }
        Err(self.emit.wrong_type("array", "number", &foreign::square_brackets(name)))
    }

    /// Where the statement at hand spells `value` as digits in square brackets, if it does.
    fn lone_number(&self, value: Datum) -> Option<Span> {
        let (Datum::Array(array), unit) = (value, self.frame.unit) else { return None };
        let element = (array.len == 1).then(|| self.emit.element(array, 0))?;
        let node = self.emit.builder.graph().node(element);
        let (text, statement) = (&*unit.scope.text, self.frame.statement as usize);
        let [first, last] = [statement, statement + 1].map(|at| {
            let next = unit.scope.script.statements.get(at);
            next.map_or(text.len(), |it| it.first_token.start as usize)
        });
        let local = |at: u32| Some(at.checked_sub(unit.offset)? as usize);
        let (start, end) = (local(node.span.start)?, local(node.span.end)?);
        let before = text.get(first..start)?.trim_end().strip_suffix('[')?;
        let after = text.get(end..last)?.trim_start().strip_prefix(']')?;
        let is_whole = text[start..end].bytes().all(|byte| byte.is_ascii_digit());
        (matches!(node.op, Op::Number(_)) && is_whole)
            .then(|| Span::new(first + before.len(), last - after.len()))
    }
}

/// Refuses an array that varies as the only coordinate of the function `name`: a shader's
/// `noise(p)` is one value for the point. A hint has `more` for coordinates past the third, and
/// ends the call with `rest`.
pub(super) fn refuse_point(
    emit: &mut Emitter,
    name: &str,
    coordinates: &[Datum],
    more: &str,
    rest: &str,
) -> Result<()> {
    let [Datum::Array(point)] = *coordinates else { return Ok(()) };
    if point.len < 2 || emit.constants(point)?.is_some() {
        return Ok(());
    }
    let listed: Vec<_> = (0..point.len.min(COORDINATES)).map(|at| format!("p[{at}]")).collect();
    let more = if point.len > COORDINATES { more } else { "" };
    let hint = format!(
        "for one value at the point p, write {name}({}{more}{rest}); for a value for each element, \
         write [{name}(v{rest}) for v in p]",
        listed.join(", ")
    );
    Err(emit.wrong_type(&format!("number for '{name}'"), &format!("array of {}", point.len), &hint))
}

/// What to report for a formula that fails and has MATLAB's `max(A, [], 2)`. Here that is an empty
/// array, which shows only as another fault.
#[cold]
pub(super) fn matlab_dimension(scope: &NameScope) -> Option<Error> {
    scope.script.steps.windows(3).find_map(|steps| {
        let call = steps[2];
        let [Array(0), Number(_), Call { arguments: 3, .. }] = [0, 1, 2].map(|at| steps[at].action)
        else {
            return None;
        };
        let name = call.span.of(&scope.text);
        (matches!(name, "min" | "max") && scope.function(name).is_none()).then(|| {
            let message = format!("'{name}' takes no dimension, and '[]' is an empty array");
            let hint = format!(
                "write {name}(A) for a vector or for MATLAB's {name}(A, [], 1), and \
                 [{name}(row) for row in A] for {name}(A, [], 2)"
            );
            Error::new(Status::TypeMismatch, message).at(call.span, &scope.text).with_hint(hint)
        })
    })
}
