//! What a table works out ahead of its calls, to get from the values at its knots to the others.

use std::sync::Arc;

use super::bicubic::Bicubic;
use super::monotone::{self, Chord};
use super::{Interpolation, Outside, data, differences, invalid, spline};
use crate::base::error::Result;
use crate::graph::{Data, Pieces};

#[derive(Debug)]
pub(super) enum Blend {
    /// The axes hold the points where the value changes.
    Step,
    /// One dimension: the slope of each interval.
    Line(Arc<Data>),
    /// One dimension: the coefficients of the offset's first and second power at each knot, and
    /// of its third in each interval, those beyond the ends included. Unless the cubic is smooth,
    /// each knot has two for the second power: before it, and after it.
    Cubic { terms: [Arc<Data>; 3], is_smooth: bool },
    /// For each dimension, one over the width of each interval: one number if all are alike.
    Corners(Vec<Arc<Data>>, Option<Bicubic>),
}

/// NaN marks a hole in a linear table, but would spread in a cubic one.
pub(super) fn finite(name: &str, numbers: Vec<f64>) -> Result<Arc<Data>> {
    match numbers.iter().all(|number| number.is_finite()) {
        true => Ok(data(name, numbers)),
        false => Err(invalid(name, "needs finite values and slopes")),
    }
}

fn chords(knots: &[f64], values: &[f64]) -> Vec<Chord<f64>> {
    let chord = |(rise, width)| Chord { width, slope: rise / width };
    differences(values).zip(differences(knots)).map(chord).collect()
}

impl Blend {
    /// The knots are in order, and there is a value for each combination of them.
    pub fn new(
        name: &str,
        knots: &[&[f64]],
        values: &[f64],
        interpolation: Interpolation,
        outside: Outside,
    ) -> Result<(Self, Pieces)> {
        use Interpolation::*;
        let periodic = outside == Outside::Periodic;
        match (interpolation, knots) {
            (Previous, _) => Ok((Self::Step, Pieces::Previous)),
            (Nearest, _) => Ok((Self::Step, Pieces::Nearest)),
            (Linear, [knots]) => {
                let mut slopes = Vec::from_iter(chords(knots, values).iter().map(|it| it.slope));
                // A lone 0 would be a constant, and take the NaN outside from the derivative.
                if slopes == [0.0] {
                    slopes.push(0.0);
                }
                finite(name, slopes.iter().copied().filter(|it| !it.is_nan()).collect())?;
                Ok((Self::Line(data(name, slopes)), Pieces::Linear))
            }
            (Linear, _) => Ok((Self::corners(name, knots, None), Pieces::Linear)),
            (Cubic, [knots]) => Self::spline(name, knots, values, periodic),
            (Cubic, &[rows, columns]) => {
                let (bicubic, curvatures) = Bicubic::new(name, [rows, columns], values, periodic)?;
                Ok((Self::corners(name, knots, Some(bicubic)), Pieces::Spline(curvatures)))
            }
            (Cubic, _) => Err(invalid(name, "can be cubic only with one or two arguments")),
            (Monotone, [knots]) => Self::monotone(name, &chords(knots, values), outside),
            (Monotone, _) => Err(invalid(name, "can be monotone only with one argument")
                .with_hint("a linear table never overshoots either")),
        }
    }

    fn corners(name: &str, knots: &[&[f64]], bicubic: Option<Bicubic>) -> Self {
        let reciprocals = knots.iter().map(|it| by_interval(name, it, f64::recip));
        Self::Corners(reciprocals.collect(), bicubic)
    }

    fn spline(name: &str, knots: &[f64], values: &[f64], periodic: bool) -> Result<(Self, Pieces)> {
        let (chords, second) = (chords(knots, values), spline::along(knots, values, 1, periodic));
        let (last, Chord { width, slope }) = (chords.len() - 1, chords[chords.len() - 1]);
        let slope_after = |at: usize| {
            chords[at].slope - chords[at].width * (2.0 * second[at] + second[at + 1]) / 3.0
        };
        let end_slope = slope + width * (second[last] + 2.0 * second[last + 1]) / 3.0;
        let first = (0..=last).map(slope_after).chain([end_slope]).collect();
        let third = differences(&second).zip(&chords).map(|(change, it)| change / (3.0 * it.width));
        let third = [0.0].into_iter().chain(third).chain([0.0]).collect();
        let terms = [finite(name, first)?, finite(name, second.clone())?, finite(name, third)?];
        Ok((Self::Cubic { terms, is_smooth: true }, Pieces::Spline(vec![second])))
    }

    fn monotone(name: &str, chords: &[Chord<f64>], outside: Outside) -> Result<(Self, Pieces)> {
        let first = monotone::slopes(chords, outside == Outside::Periodic);
        let (mut second, mut third) = (vec![0.0], vec![0.0]);
        for (ends, Chord { width, slope }) in first.windows(2).zip(chords) {
            let [left, right] = [0, 1].map(|end| (ends[end] - slope) / width);
            second.extend([-2.0 * left - right, left + 2.0 * right]);
            third.push((left + right) / width);
        }
        // A look-up past the end reads the last entry, which is right for the last knot itself.
        if outside == Outside::Extrapolate {
            second.push(0.0);
            third.push(0.0);
        }
        let terms = [finite(name, first.clone())?, finite(name, second)?, finite(name, third)?];
        Ok((Self::Cubic { terms, is_smooth: false }, Pieces::Monotone(first)))
    }
}

/// A function of the width of each interval: one number if all are alike.
pub(super) fn by_interval(name: &str, knots: &[f64], of: impl Fn(f64) -> f64) -> Arc<Data> {
    let mut all: Vec<f64> = differences(knots).map(of).collect();
    if all.iter().all(|&other| other == all[0]) {
        all.truncate(1);
    }
    data(name, all)
}
