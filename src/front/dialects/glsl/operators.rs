//! What the operators mean for each type.

use super::builtins::filled;
use super::faults::{Checked, Fault};
use super::translator::Translator;
use super::types::{BOOL, Basic, Scalar, Type};
use super::values::Value;
use super::writer::At;
use crate::base::error::Status;

/// The binary operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 11] = [
    &["||"],
    &["^^"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

pub(super) fn precedence(sign: &str) -> Option<u8> {
    LEVELS.iter().position(|signs| signs.contains(&sign)).map(|level| level as u8 + 1)
}

/// An operator on constant integers, unless it has no value for these.
pub(super) fn fold(sign: &str, a: i64, b: i64) -> Option<i64> {
    let shift = || (0..32).contains(&b).then_some(b);
    Some(match sign {
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b)?,
        "%" => a.checked_rem(b)?,
        "<<" => a << shift()?,
        ">>" => a >> shift()?,
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        ">" => (a > b).into(),
        ">=" => (a >= b).into(),
        "&&" => (a != 0 && b != 0).into(),
        "||" => (a != 0 || b != 0).into(),
        _ => return None,
    })
}

/// An operator on constant floats, as a graphics card has it, if that is finite.
pub(super) fn fold_floats(sign: &str, a: f64, b: f64) -> Option<f64> {
    let (a, b) = (a as f32, b as f32);
    let value = match sign {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        _ => return None,
    };
    value.is_finite().then_some(value.into())
}

/// The `int` or `uint` with the low 32 bits of `value`.
pub(super) fn wrapped(value: i64, scalar: Scalar) -> f64 {
    if scalar == Scalar::Uint { (value as u32).into() } else { (value as i32).into() }
}

/// The formula for integers, and whether its result can leave their range.
fn on_integers(sign: &str) -> (&'static str, bool) {
    match sign {
        "+" => ("$0 + $1", true),
        "-" => ("$0 - $1", true),
        "*" => ("__times($0, $1)", true),
        "<<" => ("__left($0, $1)", true),
        "/" => ("__quotient($0, $1)", false),
        "%" => ("__remainder($0, $1)", false),
        ">>" => ("__right($0, $1)", false),
        "&" => ("__and($0, $1)", false),
        "|" => ("__or($0, $1)", false),
        _ => ("__xor($0, $1)", false),
    }
}

impl Translator<'_, '_> {
    /// Brings whole numbers into the range of `scalar`.
    pub fn wrap(&mut self, text: &str, scalar: Scalar, at: At) -> String {
        self.writer.first_integer.get_or_insert(at);
        let least = if scalar == Scalar::Uint { 0 } else { i32::MIN };
        format!("{at}__wrap({text}, {least})")
    }

    #[inline(never)]
    pub fn prefix(&mut self, at: At, value: Value) -> Checked<Value> {
        let sign = self.token(at).text;
        let Some(Basic { scalar, .. }) = value.ty.basic() else {
            return Err(self.mismatch("a number", &value));
        };
        match sign {
            "!" => {
                let value = self.convert(value, &BOOL)?;
                self.value(filled("!$0", &[value.text], at), BOOL, at)
            }
            "+" if scalar != Scalar::Bool => Ok(Value { place: None, ..value }),
            "-" if scalar == Scalar::Float => {
                let negated = self.value(filled("-$0", &[value.text], at), value.ty, at)?;
                Ok(Value { constant: value.constant.map(|it| -it), ..negated })
            }
            "-" | "~" if scalar.is_integer() => {
                let from = wrapped(if sign == "-" { 0 } else { -1 }, scalar);
                self.operate("-", Value::number(from, Type::vector(scalar, 1), at), value, at)
            }
            _ => Err(self.mismatch(if sign == "~" { "an integer" } else { "a number" }, &value)),
        }
    }

    /// Converts one of two values, so that both have the same type of number.
    fn unify(&mut self, left: Value, right: Value) -> Checked<(Value, Value)> {
        Ok(match (left.ty.basic(), right.ty.basic()) {
            (Some(a), Some(b)) if a.scalar == b.scalar => (left, right),
            (Some(a), Some(b)) if a.scalar.converts_to(b.scalar) => {
                (self.cast(left, b.scalar)?, right)
            }
            (Some(a), Some(b)) if b.scalar.converts_to(a.scalar) => {
                (left, self.cast(right, a.scalar)?)
            }
            _ => (left, right),
        })
    }

    /// Any binary operator but `&&` and `||`.
    #[inline(never)]
    pub fn operate(&mut self, sign: &str, left: Value, right: Value, at: At) -> Checked<Value> {
        let (is_shift, types) = (matches!(sign, "<<" | ">>"), [left.ty.clone(), right.ty.clone()]);
        let (left, right) = if is_shift { (left, right) } else { self.unify(left, right)? };
        let (texts, infix) = ([&left.text, &right.text], format!("$0 {sign} $1"));
        let is_alike = left.ty == right.ty && left.ty != Type::Void;
        let (formula, ty) = match (sign, left.ty.basic().zip(right.ty.basic())) {
            ("==" | "!=", _) if is_alike && left.ty.scalar().is_some() => (infix, BOOL),
            ("==", _) if is_alike => (format!("all([{}])", left.ty.numbers("($0 == $1)")), BOOL),
            ("!=", _) if is_alike => (format!("any([{}])", left.ty.numbers("($0 != $1)")), BOOL),
            ("^^", _) if is_alike && left.ty == BOOL => ("$0 != $1".into(), BOOL),
            ("<" | "<=" | ">" | ">=", _) if is_alike && left.ty.scalar() > Some(Scalar::Bool) => {
                (infix, BOOL)
            }
            ("*", Some((a, b))) if let Some(ty) = matrix_product(a, b) => ("$1 @ $0".into(), ty),
            ("*", Some((a, b))) if a.is_matrix() && b.is_matrix() => {
                return Err(self.no_operator(sign, types, at));
            }
            ("+" | "-" | "*" | "/", Some((a, b)))
                if (a.scalar, b.scalar) == (Scalar::Float, Scalar::Float)
                    && let Some(ty) = each_with_each(a, b) =>
            {
                let constants = left.constant.zip(right.constant);
                let constant = constants.and_then(|(a, b)| fold_floats(sign, a, b));
                return Ok(Value { constant, ..self.value(filled(&infix, &texts, at), ty, at)? });
            }
            ("+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" | ">>", Some((a, b)))
                if a.scalar.is_integer()
                    && b.scalar.is_integer()
                    && let Some(ty) = each_with_each(a, b) =>
            {
                let constants = left.constant.zip(right.constant);
                if let Some(value) = constants.and_then(|(a, b)| fold(sign, a as i64, b as i64)) {
                    return Ok(Value::number(wrapped(value, a.scalar), ty, at));
                }
                self.writer.first_integer.get_or_insert(at);
                let (formula, may_overflow) = on_integers(sign);
                let text = filled(formula, &texts, at);
                let text = if may_overflow { self.wrap(&text, a.scalar, at) } else { text };
                return self.value(text, ty, at);
            }
            _ => return Err(self.no_operator(sign, types, at)),
        };
        self.value(filled(&formula, &texts, at), ty, at)
    }

    #[cold]
    fn no_operator(&self, sign: &str, [left, right]: [Type; 2], at: At) -> Fault {
        let message = format!("type mismatch: '{sign}' does not take {left} and {right}");
        let fault = self.token(at).fault(Status::TypeMismatch, message);
        match sign {
            "^" => fault.hint("'^' is for the bits of integers: for a power, write pow(x, y)"),
            "%" => fault.hint("'%' is for integers: write mod(x, y)"),
            "&" | "|" => {
                fault.hint("it is for the bits of integers: join conditions with && or ||")
            }
            "<" | "<=" | ">" | ">=" => fault.hint("it takes two numbers; lessThan takes vectors"),
            _ => fault,
        }
    }
}

/// The type of an operation number by number, in which a scalar goes with anything.
fn each_with_each(a: Basic, b: Basic) -> Option<Type> {
    let form = if a.is_scalar() { b } else { a };
    let fits = b.is_scalar() || (b.columns, b.rows) == (form.columns, form.rows);
    fits.then_some(Type::Basic(Basic { scalar: a.scalar, ..form }))
}

/// A vector is a row on the left, and a column on the right.
fn matrix_product(a: Basic, b: Basic) -> Option<Type> {
    match (a.is_matrix(), b.is_matrix()) {
        _ if a.scalar != b.scalar => None,
        (true, _) if a.columns == b.rows => Some(Type::matrix(b.columns, a.rows)),
        (false, true) if a.rows == b.rows => Some(Type::vector(Scalar::Float, b.columns)),
        _ => None,
    }
}
