//! Each primitive as an expression. A value is a number, its bits or a truth value, whichever its
//! operation gives, and is converted only where another is needed.

use super::Unit;
use crate::math::{Precision, Primitive};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Number,
    Bits,
    Truth,
}

impl Kind {
    pub(super) fn type_name(self) -> &'static str {
        match self {
            Self::Number => "{real}",
            Self::Bits => "{unsigned}",
            Self::Truth => "int",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub(super) text: String,
    pub(super) kind: Kind,
    /// Whether it needs no brackets as an operand.
    is_atom: bool,
    /// The bits of a constant number, which has no text until it is needed as one kind.
    constant: Option<u64>,
}

impl Expression {
    /// A name, an element or a call.
    pub fn atom(text: impl Into<String>, kind: Kind) -> Self {
        Self { text: text.into(), kind, is_atom: true, constant: None }
    }

    pub(super) fn compound(text: String, kind: Kind) -> Self {
        Self { is_atom: false, ..Self::atom(text, kind) }
    }

    pub(super) fn constant(bits: u64) -> Self {
        Self { constant: Some(bits), ..Self::atom("", Kind::Number) }
    }

    /// The reciprocal of a constant power of two, if both are normal.
    pub(super) fn exact_reciprocal(&self, precision: Precision) -> Option<Self> {
        let number = precision.decode(self.constant?);
        let least = if precision == Precision::Float {
            f32::MIN_POSITIVE.into()
        } else {
            f64::MIN_POSITIVE
        };
        let is_exact = number.to_bits() << 12 == 0 && (least..=1.0 / least).contains(&number.abs());
        is_exact.then(|| Self::constant(precision.encode(1.0 / number)))
    }

    pub(super) fn as_kind(&self, kind: Kind, precision: Precision) -> Self {
        let text = &self.text;
        match (self.constant, self.kind, kind) {
            (Some(bits), _, Kind::Bits) => Self::atom(format!("{bits:#x}u"), kind),
            (Some(bits), ..) => literal(bits, precision),
            (_, Kind::Number, Kind::Bits) => Self::atom(format!("@bits({text})"), kind),
            (_, Kind::Bits, Kind::Number) => Self::atom(format!("@number({text})"), kind),
            // Only the header's evaluator keeps truth values as numbers.
            (_, Kind::Number, Kind::Truth) => Self::compound(format!("{text} != 0"), kind),
            (_, Kind::Truth, Kind::Number) => Self::compound(format!("{text} ? 1 : 0"), kind),
            _ => self.clone(),
        }
    }

    pub(super) fn as_operand(&self) -> String {
        if self.is_atom { self.text.clone() } else { format!("({})", self.text) }
    }
}

/// The shortest digits that read back as these bits. C has none for NaN and infinity, and some
/// compilers warn of a subnormal.
fn literal(bits: u64, precision: Precision) -> Expression {
    let (wide, narrow) = (f64::from_bits(bits), f32::from_bits(bits as u32));
    let text = match precision {
        Precision::Double if wide.is_normal() || bits << 1 == 0 => format!("{wide:?}"),
        Precision::Float if narrow.is_normal() || bits << 33 == 0 => format!("{narrow:?}f"),
        _ => format!("@number({bits:#x}u)"),
    };
    Expression { is_atom: !text.starts_with('-'), ..Expression::atom(text, Kind::Number) }
}

/// How an operation is written, with `$0`, `$1` and `$2` for its operands.
pub(super) struct Form {
    template: String,
    takes: [Kind; 3],
    gives: Kind,
}

impl Form {
    pub fn new(template: impl Into<String>, takes: Kind, gives: Kind) -> Self {
        Self { template: template.into(), takes: [takes; 3], gives }
    }

    /// Whether it reads each operand just once, whatever their values. Only then may an operand be
    /// written in place: elsewhere that would repeat it, or turn a blend into a branch.
    pub fn is_strict(&self) -> bool {
        !["?", "&&", "||"].iter().any(|sign| self.template.contains(sign))
            && self.template.matches("$0").count() == 1
    }
}

impl Unit {
    pub(super) fn form(&self, primitive: Primitive) -> Form {
        use Kind::*;
        use Primitive::*;
        let [before, after] = self.dialect.library;
        let library = |name: &str, operands: &str| format!("{before}{name}{after}({operands})");
        let (template, takes, gives): (&str, _, _) = match primitive {
            Add => ("$0 + $1", Number, Number),
            Sub => ("$0 - $1", Number, Number),
            Mul => (self.dialect.product, Number, Number),
            Div => (self.dialect.quotient, Number, Number),
            MulAdd => (&library("fma", "$0, $1, $2"), Number, Number),
            MulSub => (&library("fma", "$0, $1, -$2"), Number, Number),
            NegMulAdd => (&library("fma", "-$0, $1, $2"), Number, Number),
            Scale => unreachable!("only code for AVX-512 scales"),
            Sqrt => (self.dialect.root, Number, Number),
            Neg => ("-$0", Number, Number),
            Abs => ("@abs($0)", Number, Number),
            Floor => (&library("floor", "$0"), Number, Number),
            Ceil => (&library("ceil", "$0"), Number, Number),
            Trunc => (&library("trunc", "$0"), Number, Number),
            Rint => (&library("rint", "$0"), Number, Number),
            MinUnchecked => ("$0 < $1 ? $0 : $1", Number, Number),
            MaxUnchecked => ("$0 > $1 ? $0 : $1", Number, Number),
            Min => ("$1 < $0 || $1 != $1 ? $1 : $0", Number, Number),
            Max => ("$1 > $0 || $1 != $1 ? $1 : $0", Number, Number),
            Less => ("$0 < $1", Number, Truth),
            LessEqual => ("$0 <= $1", Number, Truth),
            Equal => ("$0 == $1", Number, Truth),
            NotEqual => ("$0 != $1", Number, Truth),
            Unordered => ("$0 != $0 || $1 != $1", Number, Truth),
            IntLess => ("({signed})$0 < ({signed})$1", Bits, Truth),
            MaskAnd => ("$0 && $1", Truth, Truth),
            MaskOr => ("$0 || $1", Truth, Truth),
            MaskAndNot => ("$0 && !$1", Truth, Truth),
            MaskNot => ("!$0", Truth, Truth),
            Select => {
                let takes = [Truth, Number, Number];
                return Form { takes, ..Form::new("$0 ? $1 : $2", Number, Number) };
            }
            And => ("$0 & $1", Bits, Bits),
            Or => ("$0 | $1", Bits, Bits),
            Xor => ("$0 ^ $1", Bits, Bits),
            IntAdd => ("$0 + $1", Bits, Bits),
            IntSub => ("$0 - $1", Bits, Bits),
            ShiftLeft => ("$0 << $1", Bits, Bits),
            ShiftRight => ("$0 >> $1", Bits, Bits),
            RotateWord => ("($0 << $1 | $0 >> (32 - $1))« & 0xffffffff00000000u|»", Bits, Bits),
        };
        Form::new(template, takes, gives)
    }

    /// An index times a stride.
    pub(super) fn offset_form() -> Form {
        let takes = [Kind::Number, Kind::Bits, Kind::Bits];
        Form { takes, ..Form::new("({unsigned})((int)$0*(int)$1)", Kind::Bits, Kind::Bits) }
    }

    pub(super) fn apply(&self, form: &Form, operands: &[&Expression]) -> Expression {
        let mut pieces = form.template.split('$');
        let mut text = pieces.next().unwrap_or("").to_owned();
        for piece in pieces {
            let (position, after) = (usize::from(piece.as_bytes()[0] - b'0'), &piece[1..]);
            let mut operand = operands[position].as_kind(form.takes[position], self.precision);
            let is_side = text.ends_with("? ") || text.ends_with(": ");
            if is_side && operands[position].constant == Some(self.precision.encode(-0.0)) {
                operand = Expression::atom("@minus_zero()", Kind::Number);
            }
            let is_argument = text.ends_with(['(']) || text.ends_with(", ");
            let is_alone = is_argument && after.starts_with([',', ')']);
            text += &if is_alone { operand.text } else { operand.as_operand() };
            text += after;
        }
        let is_call = form.template.ends_with(')') && !form.template.starts_with('(');
        Expression { is_atom: is_call, ..Expression::atom(text, form.gives) }
    }

    /// A primitive of operands that are at hand, or [`DagOp::Offset`](crate::lower::DagOp) for none.
    #[cfg(test)]
    pub fn operation(&self, primitive: Option<Primitive>, operands: &[&Expression]) -> Expression {
        self.apply(&primitive.map_or_else(Self::offset_form, |it| self.form(it)), operands)
    }
}
