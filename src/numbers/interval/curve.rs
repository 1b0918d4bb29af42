//! The range of an interpolated table over a box.
//!
//! A linear or monotone table is least and greatest at the corners of the pieces that its knots cut
//! the box into. A spline leaves the chord of a piece by at most its curvature times the width squared.

use super::rounding::{Rounding, Wide, size, spanning};
use crate::graph::{Curve, Pieces};

/// With more corners than this, the range is that of the values around the box.
const MAX_CORNERS: usize = 256;

/// What bounds a table's rounding errors and bulges.
#[derive(Debug)]
pub(super) struct Sizes {
    /// Of the terms of a value; NaN if the table has holes.
    terms: f64,
    /// The most that a spline leaves a chord by.
    bulge: f64,
    narrowest: f64,
    widest: f64,
    /// The least share of a knot's size that an interval beside it has.
    resolution: f64,
    /// The highest power of a width that a coefficient is divided by.
    degree: i32,
}

/// A stretch of an axis with no knot inside.
#[derive(Clone, Copy, Default)]
struct Stretch {
    /// The interval that holds it, or the nearest one.
    interval: usize,
    /// 0 beyond the knots, where a spline is straight.
    width: f64,
    /// How far it reaches beyond them, in widths of that interval.
    excess: f64,
}

impl Stretch {
    fn new(knots: &[f64], start: f64, end: f64) -> Self {
        let interval = interval_of(knots, start);
        let (left, right) = (knots[interval], knots[interval + 1]);
        let excess = (left - start).max(end - right).max(0.0) / (right - left);
        Self { interval, width: (end.min(right) - start.max(left)).max(0.0), excess }
    }
}

/// The most that a spline leaves the linear interpolation of the corners of such stretches by.
fn bulge(curve: &Curve, curvatures: &[Vec<f64>], [along, across]: [Stretch; 2]) -> f64 {
    let ([rows, columns], [first, second, mixed]) = (&curve.knots[..], curvatures) else {
        let ends = &curvatures[0][along.interval..];
        return 0.25 * ends[0].abs().max(ends[1].abs()) * along.width * along.width;
    };
    let place = along.interval * columns.len() + across.interval;
    let corners = [0, 1, columns.len(), columns.len() + 1].map(|offset| place + offset);
    let most = |all: &[f64]| corners.iter().fold(0.0, |most, &at| all[at].abs().max(most));
    // The curvature along one axis is itself a spline along the other.
    let part = |own: Stretch, curvatures: &[f64], other: Stretch, knots: &[f64]| {
        let width = knots[other.interval + 1] - knots[other.interval];
        let bend = most(mixed) * width * width * (0.25 + other.excess);
        0.25 * own.width * own.width * (most(curvatures) * (1.0 + 2.0 * other.excess) + bend)
    };
    part(along, first, across, columns) + part(across, second, along, rows)
}

/// The greatest [`bulge`] in a box that has so many cuts on each axis, at `cut(axis, index)`.
fn greatest_bulge(curve: &Curve, counts: [usize; 2], cut: impl Fn(usize, usize) -> f64) -> f64 {
    let Pieces::Spline(curvatures) = &curve.pieces else { return 0.0 };
    let stretch = |axis: usize, at: usize| {
        let new = |knots: &Vec<f64>| Stretch::new(knots, cut(axis, at), cut(axis, at + 1));
        curve.knots.get(axis).map_or_else(Stretch::default, new)
    };
    let [rows, columns] = counts.map(|count| count.max(2) - 1);
    let stretches =
        (0..rows * columns).map(|at| [stretch(0, at / columns), stretch(1, at % columns)]);
    stretches.map(|pair| bulge(curve, curvatures, pair)).fold(0.0, f64::max)
}

impl Sizes {
    pub fn new(curve: &Curve, values: &[f64]) -> Self {
        let intervals = || curve.knots.iter().flat_map(|knots| knots.windows(2));
        let widths = || intervals().map(|it| it[1] - it[0]);
        let counts = [0, 1].map(|axis| curve.knots.get(axis).map_or(1, Vec::len));
        let bulge = greatest_bulge(curve, counts, |axis, at| curve.knots[axis][at]);
        let (factor, degree) = match (&curve.pieces, curve.knots.len()) {
            // A spline's slope at a knot has the errors of the intervals on both sides.
            (Pieces::Spline(_), 1) => {
                let ratios = widths().zip(widths().skip(1)).map(|(a, b)| (a / b).max(b / a));
                (ratios.fold(1.0, f64::max), 3)
            }
            (Pieces::Spline(_), _) => (4.0, 4),
            (Pieces::Monotone(_), _) => (16.0, 3),
            _ => (1.0, 3),
        };
        let terms = (size(spanning(values.iter().copied())) + 16.0 * bulge) * factor;
        let shares = intervals().map(|it| (it[1] - it[0]) / it[0].abs().max(it[1].abs()));
        let (Wide { lo: narrowest, hi: widest, .. }, resolution) =
            (spanning(widths()), spanning(shares).lo);
        Self { terms, bulge, narrowest, widest, resolution, degree }
    }

    /// Whether the engines tell the knots apart, and no coefficient overflows or underflows.
    fn suit(&self, Rounding { epsilon, tiny, huge }: Rounding) -> bool {
        self.resolution > 64.0 * epsilon
            && (1.0 + self.terms) / self.narrowest.min(1.0).powi(self.degree) < huge
            && self.terms / self.widest.max(1.0).powi(self.degree) > tiny
            && self.widest < huge * epsilon
    }
}

/// The interval that holds `x`, or the nearest one.
fn interval_of(knots: &[f64], x: f64) -> usize {
    knots.partition_point(|&knot| knot <= x).clamp(1, knots.len() - 1) - 1
}

/// What the values at the ends of an interval weigh at the share `t` of its width, and then what
/// the numbers that bend it there do.
fn weights(pieces: &Pieces, t: f64, width: f64) -> [[f64; 2]; 2] {
    let inside = t.clamp(0.0, 1.0);
    let (rest, before, beyond) = (1.0 - inside, t.min(0.0), (t - 1.0).max(0.0));
    let arch = inside * rest;
    if let Pieces::Monotone(_) = pieces {
        let rise = inside * inside * (3.0 - 2.0 * inside);
        return [
            [1.0 - rise, rise],
            [arch * rest + before, beyond - arch * inside].map(|it| it * width),
        ];
    }
    let left = arch * (1.0 + rest) + 2.0 * before - beyond;
    let right = arch * (1.0 + inside) + before - 2.0 * beyond;
    [[1.0 - t, t], [left, right].map(|it| -it * width * width / 3.0)]
}

fn value_at(curve: &Curve, values: &[f64], point: [f64; 3]) -> f64 {
    let mut sides = [(0, 1, [[0.0; 2]; 2]); 3];
    for ((knots, x), side) in curve.knots.iter().zip(point).zip(&mut sides) {
        let at = interval_of(knots, x);
        let width = knots[at + 1] - knots[at];
        *side = (at, knots.len(), weights(&curve.pieces, (x - knots[at]) / width, width));
    }
    let bends = match &curve.pieces {
        Pieces::Spline(curvatures) => &curvatures[..],
        Pieces::Monotone(slopes) => std::slice::from_ref(slopes),
        _ => &[],
    };
    // Each bit of `bent` and of `corner` stands for an axis.
    let term = |bent: usize, numbers: &[f64], corner: usize| {
        let (mut place, mut weight) = (0, 1.0);
        for (axis, (at, count, weights)) in sides[..curve.knots.len()].iter().enumerate() {
            place = place * count + at + (corner >> axis & 1);
            weight *= weights[bent >> axis & 1][corner >> axis & 1];
        }
        numbers[place] * weight
    };
    let layers = [values].into_iter().chain(bends.iter().map(Vec::as_slice)).enumerate();
    let corners = 0..1 << curve.knots.len();
    layers.flat_map(|(bent, it)| corners.clone().map(move |corner| term(bent, it, corner))).sum()
}

/// `run(first, last)` is the range of the values from one place to another.
pub(super) fn enclose(
    table @ (curve, ..): (&Curve, &[f64], &Sizes),
    point @ [x, ..]: [Wide; 3],
    run: impl Fn(usize, usize) -> Wide,
    rounding: Rounding,
) -> Wide {
    let ([knots], true) = (&curve.knots[..], curve.is_periodic) else {
        return in_knots(table, point, &run, rounding);
    };
    // The box meets two periods at most, or else holds a whole one.
    let (first, last) = (knots[0], knots[knots.len() - 1]);
    let x = rounding.widen(x, 8.0, size(x) + first.abs() + last.abs());
    let period = last - first;
    let parts = match x.hi - x.lo < period {
        true => [0.0, 1.0].map(|later| {
            let shift = period * (((x.lo - first) / period).floor() + later);
            Wide::between(x.lo - shift, x.hi - shift)
        }),
        false => [Wide::between(first, last); 2],
    };
    let parts = parts.into_iter().filter(|part| part.hi >= first);
    let ranges = parts.map(|part| in_knots(table, [part; 3], &run, rounding));
    ranges.reduce(Wide::hull).unwrap_or(Wide::entire())
}

fn in_knots(
    (curve, values, sizes): (&Curve, &[f64], &Sizes),
    point: [Wide; 3],
    run: &impl Fn(usize, usize) -> Wide,
    rounding: Rounding,
) -> Wide {
    // For each axis, the ends of the box, and the first and the last knot around them.
    let (mut sides, mut growth) = ([(Wide::default(), 0, 0); 3], 1.0);
    for ((knots, x), side) in curve.knots.iter().zip(point).zip(&mut sides) {
        let (first, last) = (knots[0], knots[knots.len() - 1]);
        // A knot that is rounded shifts the table.
        let shifted =
            |x: f64, way: f64| x + way * (8.0 * rounding.epsilon * x.abs() + rounding.tiny);
        // An argument that was wrapped may be past an end by a rounding error.
        let ends = rounding.widen(Wide::between(first, last), 4.0, first.abs() + last.abs());
        let x = if curve.extrapolates { x } else { x.at_least(ends, true).at_most(ends, true) };
        let x = Wide::between(shifted(x.lo, -1.0), shifted(x.hi, 1.0));
        growth *= 1.0 + 2.0 * (first - x.lo).max(x.hi - last).max(0.0) / sizes.narrowest;
        *side = (x, interval_of(knots, x.lo), interval_of(knots, x.hi) + 1);
    }
    if !sizes.suit(rounding) || point.iter().any(|x| curve.extrapolates && x.is_unbounded()) {
        return Wide::entire();
    }
    if let ([knots], Pieces::Previous | Pieces::Nearest) = (&curve.knots[..], &curve.pieces) {
        let (x, first, last) = sides[0];
        let step = |at: usize| match curve.pieces {
            Pieces::Nearest => knots[at].midpoint(knots[at + 1]),
            _ => knots[at + 1],
        };
        let index = |x: f64, at: usize| at + usize::from(x >= step(at));
        return run(index(x.lo, first), index(x.hi, last - 1));
    }
    // For each axis, the first knot inside the box, and how many cuts there are with its ends.
    let (mut starts, mut counts) = ([0; 3], [1; 3]);
    for (axis, (knots, (x, first, last))) in curve.knots.iter().zip(sides).enumerate() {
        starts[axis] = first + usize::from(x.lo >= knots[first]);
        counts[axis] = 2 + last + usize::from(x.hi > knots[last]) - starts[axis];
    }
    let cut = |axis: usize, at: usize| match sides[axis] {
        (x, ..) if at == 0 => x.lo,
        (x, ..) if at == counts[axis] - 1 => x.hi,
        (x, ..) => curve.knots[axis][starts[axis] + at - 1].max(x.lo).min(x.hi),
    };
    let corner = |at: usize| {
        let at = [at % counts[0], at / counts[0] % counts[1], at / counts[0] / counts[1]];
        value_at(curve, values, [0, 1, 2].map(|axis| cut(axis, at[axis])))
    };
    let count = counts.iter().product();
    let (range, bulge) = if count <= MAX_CORNERS {
        (spanning((0..count).map(corner)), greatest_bulge(curve, [counts[0], counts[1]], cut))
    } else if curve.knots.len() == 1 {
        let inner = run(starts[0], starts[0] + count - 3);
        (spanning([corner(0), corner(count - 1), inner.lo, inner.hi]), sizes.bulge)
    } else {
        let places = curve.knots.iter().zip(sides).fold([0, 0], |[start, end], (knots, side)| {
            [start * knots.len() + side.1, end * knots.len() + side.2]
        });
        let around = run(places[0], places[1]);
        (around, (growth - 1.0) * (around.hi - around.lo + 4.0 * sizes.bulge) + sizes.bulge)
    };
    let range = Wide::between(range.lo - bulge, range.hi + bulge);
    let range = rounding.widen(range, 64.0, sizes.terms * growth);
    if range.lo <= range.hi { range } else { Wide::entire() }
}
