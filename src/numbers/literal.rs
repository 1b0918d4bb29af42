//! Constants with all their digits.

use crate::front::syntax::number_value;
use crate::graph::{Constant, Graph, Node};

/// A whole number times a power of ten.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Decimal {
    /// The first 38 significant digits.
    pub digits: u128,
    pub exponent: i32,
    /// Whether digits other than 0 follow.
    pub is_cut: bool,
}

/// A constant of a formula.
#[derive(Clone, Copy, Debug)]
pub(super) struct Literal {
    pub nearest: f64,
    /// What the formula means, unless that is `nearest` itself.
    pub decimal: Option<Decimal>,
}

impl Literal {
    pub fn exact(nearest: f64) -> Self {
        Self { nearest, decimal: None }
    }

    pub fn named(constant: Constant) -> Self {
        let digits = match constant {
            Constant::Pi => 31_415_926_535_897_932_384_626_433_832_795_028_841,
            Constant::E => 27_182_818_284_590_452_353_602_874_713_526_624_977,
        };
        let decimal = Decimal { digits, exponent: -37, is_cut: true };
        Self { nearest: constant.value(), decimal: Some(decimal) }
    }

    /// The number at `node`. If its text does not spell `nearest`, it came from no literal.
    pub fn of(graph: &Graph, node: &Node, nearest: f64) -> Self {
        let text = graph.sources.text(node.span);
        let spells_it = || number_value(text) == Some(nearest);
        let decimal = Decimal::parse(text).filter(|decimal| !decimal.is_double() && spells_it());
        Self { nearest, decimal }
    }
}

impl Decimal {
    fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E', 'd', 'D']).unwrap_or((text, "0"));
        let mut exponent: f64 = exponent.parse().ok()?;
        let (mut digits, mut is_cut, mut past_point) = (0_u128, false, false);
        for character in mantissa.chars() {
            if character == '.' {
                past_point = true;
                continue;
            }
            let digit = character.to_digit(10)?;
            exponent -= f64::from(past_point);
            if digits < 10_u128.pow(37) {
                digits = 10 * digits + u128::from(digit);
            } else {
                exponent += 1.0;
                is_cut |= digit != 0;
            }
        }
        Some(Self { digits, exponent: exponent.clamp(-1e4, 1e4) as i32, is_cut })
    }

    /// Whether a double holds it. One with over 38 digits counts as not held.
    fn is_double(self) -> bool {
        let fives = 5_u128.checked_pow(self.exponent.unsigned_abs());
        let odd = self.digits >> self.digits.trailing_zeros().min(127);
        let significand = match fives {
            Some(fives) if self.exponent >= 0 => odd.checked_mul(fives),
            Some(fives) if odd.is_multiple_of(fives) => Some(odd / fives),
            _ => None,
        };
        self.digits == 0 || !self.is_cut && significand.is_some_and(|it| it < 1 << 53)
    }
}
