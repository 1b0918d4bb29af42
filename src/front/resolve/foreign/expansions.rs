//! Expanding the calls that are more than another name.

use super::Row;
use crate::base::error::{Result, Status};
use crate::front::resolve::calls::built_in;
use crate::front::resolve::constants::constant;
use crate::front::resolve::emit::{Datum, Emitter, builtin};
use crate::front::resolve::expand::Expander;
use crate::front::resolve::intrinsics::{Intrinsic, function};
use crate::front::resolve::matrices;
use crate::front::syntax::{Interner, StackEffect, Step, parse};
use crate::graph::Op;
use crate::graph::Operator::{If, Mul, Pow};

const ANY: usize = usize::MAX;

pub(super) static HYPOT: Intrinsic = function(&[], "x, y, ...", 2..=ANY, hypot);
pub(super) static PIECEWISE: Intrinsic =
    function(&[], "(value, condition), ...", 1..=ANY, piecewise);
pub(super) static SELECT: Intrinsic = function(&[], "conditions, values, default", 2..=3, select);
pub(super) static MPF: Intrinsic = function(&[], "x", 1..=1, mpf);
pub(super) static BESSEL_J: Intrinsic =
    function(&[], "n, x", 2..=2, |emit, values| of_whole_order(emit, "jn", values));
pub(super) static BESSEL_Y: Intrinsic =
    function(&[], "n, x", 2..=2, |emit, values| of_whole_order(emit, "yn", values));
pub(super) static BESSEL_I: Intrinsic =
    function(&[], "n, x", 2..=2, |emit, values| of_low_order(emit, ["i0", "i1"], values));
pub(super) static BESSEL_K: Intrinsic =
    function(&[], "n, x", 2..=2, |emit, values| of_low_order(emit, ["k0", "k1"], values));

impl Expander<'_> {
    /// Replaces the arguments by the row's formula `text` of them. Its nodes get the call's place.
    pub(in crate::front::resolve) fn call_foreign(&mut self, row: &Row, text: &str) -> Result<()> {
        let params: Vec<_> = row.params.split(", ").collect();
        self.refuse_numbered_parameters(params.len())?;
        let arguments = self.stack.split_off(self.stack.len() - params.len());
        self.emit.spend(text.len())?;
        for Step { action, span } in parse(text, &mut Interner::for_text(0), ANY)?.steps {
            let word = span.of(text);
            match action {
                StackEffect::Number(value) => {
                    self.stack.push(Datum::Scalar(self.emit.number(value)?));
                }
                StackEffect::Variable(_) if let Some(op) = constant(word) => {
                    self.stack.push(Datum::Scalar(self.emit.node(op, &[])?));
                }
                StackEffect::Variable(_) => {
                    let at = params.iter().position(|param| param.trim_matches('*') == word);
                    let at = at.expect("a row's formula has no other names");
                    self.stack.push(arguments[at]);
                    if params[at].starts_with('*') {
                        self.replace(1, flat)?;
                    }
                }
                StackEffect::Operator(it) => self.apply(Op::Operator(it), it.arity())?,
                StackEffect::Product => self.replace(2, matrices::product)?,
                StackEffect::Call { arguments: count, .. } => {
                    let callee = built_in(word, count as usize, "")?;
                    self.call(callee.expect("a row calls only built-ins"), count as usize)?;
                }
                StackEffect::BeginBranch | StackEffect::EndBranch => {}
                _ => unreachable!("{action:?} is in no row's formula"),
            }
        }
        Ok(())
    }
}

/// NumPy's reducers take all the axes, and ours only the first.
fn flat(emit: &mut Emitter, values: &[Datum]) -> Result<Datum> {
    match values[0] {
        Datum::Nested(elements, _) => Ok(Datum::Array(elements)),
        Datum::Sequence(id) => {
            let first = emit.number(0.0)?;
            if matches!(emit.item(id, first)?, Datum::Scalar(_)) {
                return Ok(values[0]);
            }
            let hint = "reduce one axis at a time, as in sum([sum(row) for row in q])";
            Err(emit.wrong_type("array of numbers", "array of rows", hint))
        }
        value => Ok(value),
    }
}

fn hypot(emit: &mut Emitter, values: &[Datum]) -> Result<Datum> {
    values[1..].iter().try_fold(values[0], |a, &b| emit.each(&builtin("hypot", 2), &[a, b]))
}

/// The value of the first pair of a condition and a value whose condition holds.
fn first_that_holds(emit: &mut Emitter, pairs: &[[Datum; 2]], otherwise: Datum) -> Result<Datum> {
    pairs.iter().rev().try_fold(otherwise, |rest, &[condition, value]| {
        emit.each(&Op::Operator(If), &[condition, value, rest])
    })
}

/// SymPy has pairs with the value first. Maple and MATLAB alternate, with the condition first.
fn piecewise(emit: &mut Emitter, values: &[Datum]) -> Result<Datum> {
    let is_pair = |value: &Datum| matches!(value, Datum::Array(pair) if pair.len == 2);
    if values.iter().all(is_pair) {
        let pair = |&pair: &Datum| Ok([emit.row(pair, 1)?, emit.row(pair, 0)?]);
        let pairs = values.iter().map(pair).collect::<Result<Vec<_>>>()?;
        let undefined = Datum::Scalar(emit.number(f64::NAN)?);
        return first_that_holds(emit, &pairs, undefined);
    }
    match values.as_chunks() {
        (pairs @ [_, ..], &[otherwise]) if emit.scalars(values).is_ok() => {
            first_that_holds(emit, pairs, otherwise)
        }
        _ => {
            let message = "piecewise takes pairs in brackets, or ends with a value for all else";
            let hint = "write Piecewise((a, c1), (b, c2)), or piecewise(c1, a, c2, b, otherwise)";
            Err(emit.refuse(Status::WrongArity, message, hint))
        }
    }
}

fn select(emit: &mut Emitter, values: &[Datum]) -> Result<Datum> {
    let (conditions, choices) = (emit.rows(values[0])?, emit.rows(values[1])?);
    if conditions.len() != choices.len() {
        return Err(emit.mismatch(&format!("array of {}", conditions.len()), values[1]));
    }
    let pairs: Vec<_> = conditions.into_iter().zip(choices).map(Into::into).collect();
    let zero = Datum::Scalar(emit.number(0.0)?);
    first_that_holds(emit, &pairs, values.get(2).copied().unwrap_or(zero))
}

/// mpmath prints a float as its sign, mantissa, exponent and count of bits.
fn mpf(emit: &mut Emitter, values: &[Datum]) -> Result<Datum> {
    let Datum::Array(_) = values[0] else { return Ok(values[0]) };
    let parts = emit.sized(values[0], 4)?;
    let [sign, mantissa, exponent] = [0, 1, 2].map(|at| emit.element(parts, at));
    let minus_one = emit.number(-1.0)?;
    let (sign, scale) = (emit.apply(Pow, &[minus_one, sign])?, emit.call("exp2", &[exponent])?);
    let value = emit.chain(&Op::Operator(Mul), &[sign, mantissa, scale])?;
    Ok(value.map_or(values[0], Datum::Scalar))
}

/// The order of a Bessel function. Elsewhere it may be any number, where ours would give NaN.
fn order(emit: &mut Emitter, value: Datum, is_known: fn(f64) -> bool, hint: &str) -> Result<f64> {
    let node = emit.scalar(value)?;
    emit.want_constant(node)?;
    emit.constant(node)?.filter(|&order| is_known(order)).ok_or_else(|| {
        let message = "unsupported operation: a Bessel function of this order is not built in";
        emit.refuse(Status::UnsupportedOperation, message, hint)
    })
}

fn of_whole_order(emit: &mut Emitter, name: &str, values: &[Datum]) -> Result<Datum> {
    let hint = format!("only whole orders are; for one that varies, write {name}(n, x)");
    order(emit, values[0], |order| order.fract() == 0.0, &hint)?;
    emit.each(&builtin(name, 2), values)
}

fn of_low_order(emit: &mut Emitter, names: [&str; 2], values: &[Datum]) -> Result<Datum> {
    let hint = format!("only orders 0 and 1 are: {}(x) and {}(x)", names[0], names[1]);
    let order = order(emit, values[0], |order| [0.0, 1.0].contains(&order.abs()), &hint)?;
    emit.each(&builtin(names[order.abs() as usize], 1), &values[1..])
}
