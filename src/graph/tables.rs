//! The numbers behind a table, and how it interpolates them.

use super::Graph;

/// What a look-up reads. It has at least one value.
#[derive(Debug)]
pub(crate) struct Data {
    /// What an error calls the table.
    pub name: String,
    pub values: Vec<f64>,
    /// The values as they were written, an output for each, for types with other digits.
    pub formula: Option<Graph>,
    /// If these are the values of a table, what it makes of them.
    pub curve: Option<Curve>,
}

impl Data {
    /// Where a look-up reads: rounded down and clamped, and at the start for NaN.
    pub fn position(&self, index: f64) -> usize {
        (index as usize).min(self.values.len() - 1)
    }
}

/// How a table interpolates, for intervals, which cannot tell that from its look-ups.
#[derive(Debug)]
pub(crate) struct Curve {
    /// A list for each argument.
    pub knots: Vec<Vec<f64>>,
    pub pieces: Pieces,
    pub extrapolates: bool,
    pub is_periodic: bool,
}

/// What a table is between its knots.
#[derive(Debug)]
pub(crate) enum Pieces {
    Previous,
    Nearest,
    Linear,
    /// Cubics that stay between their ends, with this slope at each knot.
    Monotone(Vec<f64>),
    /// Half the second derivative at each knot, by the first argument. With two arguments, the same
    /// by the second follows, and then that of the first of these.
    Spline(Vec<Vec<f64>>),
}
