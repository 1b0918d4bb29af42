//! The choices that a table offers, and their names.

use std::str::FromStr;

use crate::base::error::{Error, Result, invalid, shorten};

/// What a table gives between its knots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Interpolation {
    /// The value at the nearest knot; half way, at the higher one.
    Nearest,
    /// Linear in each argument.
    #[default]
    Linear,
    /// The natural cubic spline, or the periodic one. For one or two arguments.
    Cubic,
    /// The cubic that never leaves the range of the two values beside it, as SciPy's PCHIP. For one
    /// argument only.
    Monotone,
    /// The value at the last knot that is not past the argument.
    Previous,
}

/// What a table gives for an argument beyond its knots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Outside {
    /// NaN.
    #[default]
    Nan,
    /// The value at the nearer end.
    Clamp,
    /// The tangent at the nearer end.
    Extrapolate,
    /// The table again, with the distance from the first knot to the last as its period.
    Periodic,
}

impl Interpolation {
    pub(super) fn is_stepped(self) -> bool {
        matches!(self, Self::Previous | Self::Nearest)
    }
}

fn by_name<T: Copy>(name: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(name));
    found.map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        invalid(format_args!("'{}' is not one of {}", shorten(name), names.join(", ")))
    })
}

impl FromStr for Interpolation {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        use Interpolation::*;
        let choices = [
            ("previous", Previous),
            ("nearest", Nearest),
            ("linear", Linear),
            ("cubic", Cubic),
            ("monotone", Monotone),
        ];
        by_name(name, &choices)
    }
}

impl FromStr for Outside {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        use Outside::*;
        let choices =
            [("nan", Nan), ("clamp", Clamp), ("extrapolate", Extrapolate), ("periodic", Periodic)];
        by_name(name, &choices)
    }
}
