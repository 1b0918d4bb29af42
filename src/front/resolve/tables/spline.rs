//! The cubic spline through given points.

use super::differences;

/// Half the second derivative at each knot, given the slope of the chord after each. It is 0 at
/// both ends, or if `periodic`, what makes the ends join smoothly.
fn curvatures(knots: &[f64], chords: &[f64], periodic: bool) -> Vec<f64> {
    let widths: Vec<f64> = differences(knots).collect();
    let natural = solve(&widths, |at| 3.0 * (chords[at] - chords[at - 1]), 0.0);
    if !periodic {
        return natural;
    }
    // The equations are linear, so add as much of the solution with 1 at the ends as meets the
    // equation of the knot where the ends join.
    let unit = solve(&widths, |_| 0.0, 1.0);
    let last = widths.len() - 1;
    let at_join =
        |c: &[f64]| widths[last] * (c[last] + 2.0 * c[0]) + widths[0] * (2.0 * c[0] + c[1]);
    let amount = (3.0 * (chords[0] - chords[last]) - at_join(&natural)) / at_join(&unit);
    natural.iter().zip(&unit).map(|(natural, unit)| natural + amount * unit).collect()
}

/// [`curvatures`] along each line of `values` whose neighbours lie `stride` apart.
pub(super) fn along(knots: &[f64], values: &[f64], stride: usize, periodic: bool) -> Vec<f64> {
    let mut all = vec![0.0; values.len()];
    let blocks = (0..values.len()).step_by(stride * knots.len());
    for first in blocks.flat_map(|block| block..block + stride) {
        let place = |at: usize| first + at * stride;
        let chord =
            |at: usize| (values[place(at)] - values[place(at - 1)]) / (knots[at] - knots[at - 1]);
        let line = curvatures(knots, &Vec::from_iter((1..knots.len()).map(chord)), periodic);
        line.into_iter().enumerate().for_each(|(at, curvature)| all[place(at)] = curvature);
    }
    all
}

/// The `c` with `ends` at both ends, and between them
/// `w[i - 1]*c[i - 1] + 2*(w[i - 1] + w[i])*c[i] + w[i]*c[i + 1] = right_side(i)`.
fn solve(widths: &[f64], right_side: impl Fn(usize) -> f64, ends: f64) -> Vec<f64> {
    let mut c = vec![ends; widths.len() + 1];
    let mut shares_of_next = vec![0.0; widths.len()];
    for at in 1..widths.len() {
        let (before, after) = (widths[at - 1], widths[at]);
        let pivot = 2.0 * (before + after) - before * shares_of_next[at - 1];
        shares_of_next[at] = after / pivot;
        c[at] = (right_side(at) - before * c[at - 1]) / pivot;
    }
    for at in (1..widths.len()).rev() {
        c[at] -= shares_of_next[at] * c[at + 1];
    }
    c
}
