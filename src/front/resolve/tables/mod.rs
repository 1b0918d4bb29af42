//! Interpolated tables. A call expands to arithmetic around look-ups, so every engine vectorises
//! it, and derivatives need no rule for it.

mod axis;
mod interp;
mod modes;
mod spline;

use std::sync::Arc;

use super::emit::{Elements, Emitter};
use crate::base::error::{Error, Result, Status, shorten};
use crate::graph::Operator::{Add, And, Equal, GreaterEqual, If, LessEqual, Mul, Sub};
use crate::graph::{Curve, Data, NodeId};
use axis::{KnotAxis, Location};

pub(super) use interp::{InterpKey, interp};
pub use modes::{Interpolation, Outside};

const MAX_DIMENSIONS: usize = 3;
/// Generated code indexes with signed 32 bits, and a spline stores one number more than its values.
const MAX_VALUES: usize = i32::MAX as usize;

#[derive(Debug)]
pub(super) struct KnotTable {
    dimensions: Vec<Dimension>,
    outside: Outside,
    values: Values,
    blend: Blend,
}

#[derive(Debug)]
struct Dimension {
    axis: KnotAxis,
    first: f64,
    last: f64,
    count: usize,
}

#[derive(Debug)]
enum Values {
    Stored(Arc<Data>),
    /// Of `interp`, where they vary.
    Computed(Elements),
}

#[derive(Debug)]
enum Blend {
    /// The axes hold the points half way between the knots.
    Nearest,
    /// One dimension: the slope of each interval.
    Line(Arc<Data>),
    /// One dimension: the coefficients of the offset's first and second power at each knot, and
    /// of its third in each interval, those beyond the ends included.
    Cubic([Arc<Data>; 3]),
    /// For each dimension, one over the width of each interval: one number if all are alike.
    Corners(Vec<Arc<Data>>),
}

fn data(name: &str, values: Vec<f64>) -> Arc<Data> {
    Arc::new(Data { name: name.into(), values, formula: None, curve: None })
}

fn refuse(status: Status, name: &str, fault: &str) -> Error {
    Error::new(status, format!("table '{}' {fault}", shorten(name)))
}

fn invalid(name: &str, fault: &str) -> Error {
    refuse(Status::InvalidArgument, name, fault)
}

fn differences(numbers: &[f64]) -> impl Iterator<Item = f64> {
    numbers.windows(2).map(|pair| pair[1] - pair[0])
}

impl Dimension {
    fn new(name: &str, knots: &[f64], interpolation: Interpolation) -> Result<Self> {
        let &[first, .., last] = knots else {
            return Err(invalid(name, "needs at least 2 knots for each argument"));
        };
        if !(knots.iter().all(|knot| knot.is_finite()) && (2.0 * (last - first)).is_finite()) {
            return Err(invalid(name, "needs finite knots"));
        }
        if let Some(at) = differences(knots).position(|width| width < 1e-300) {
            let (before, after, index) = (knots[at], knots[at + 1], at + 1);
            let fault =
                format!("has unsorted knots: {after:?}, at index {index}, follows {before:?}");
            return Err(invalid(name, &fault).with_hint("each knot must be above the one before"));
        }
        let mut searched = knots.to_vec();
        if interpolation == Interpolation::Nearest {
            // A rounded midpoint must not fall on the knot before it.
            let midpoints = knots.windows(2).map(|it| it[0].midpoint(it[1]).max(it[0].next_up()));
            searched = [first - (knots[1] - first) / 2.0].into_iter().chain(midpoints).collect();
        }
        Ok(Self { axis: KnotAxis::new(name, searched), first, last, count: knots.len() })
    }

    /// The number to look for in place of `x`.
    fn confine(&self, emit: &mut Emitter, x: NodeId, outside: Outside) -> Result<NodeId> {
        match outside {
            Outside::Extrapolate => return Ok(x),
            Outside::Clamp => return emit.clamp(x, self.first, self.last),
            Outside::Nan | Outside::Periodic => {}
        }
        let bounds = [
            emit.apply_number(GreaterEqual, x, self.first)?,
            emit.apply_number(LessEqual, x, self.last)?,
        ];
        let is_inside = emit.apply(And, &bounds)?;
        if outside == Outside::Nan {
            // A factor, so that the derivative is NaN too.
            let choice = [is_inside, emit.number(1.0)?, emit.number(f64::NAN)?];
            let factor = emit.apply(If, &choice)?;
            return emit.apply(Mul, &[x, factor]);
        }
        let operands =
            [emit.apply_number(Sub, x, self.first)?, emit.number(self.last - self.first)?];
        let phase = emit.call("modulo", &operands)?;
        let wrapped = emit.apply_number(Add, phase, self.first)?;
        emit.apply(If, &[is_inside, x, wrapped])
    }
}

impl Blend {
    fn corners(name: &str, knots: &[&[f64]]) -> Self {
        let reciprocals = knots.iter().map(|knots| {
            let mut all: Vec<f64> = differences(knots).map(f64::recip).collect();
            if all.iter().all(|&other| other == all[0]) {
                all.truncate(1);
            }
            data(name, all)
        });
        Self::Corners(reciprocals.collect())
    }

    fn curve(
        name: &str,
        knots: &[f64],
        values: &[f64],
        cubic: bool,
        periodic: bool,
    ) -> Result<Self> {
        let widths: Vec<f64> = differences(knots).collect();
        let chords: Vec<f64> =
            differences(values).zip(&widths).map(|(rise, run)| rise / run).collect();
        // NaN marks a hole in a linear table, but would spread over a whole spline.
        let is_bad = |x: &f64| x.is_infinite() || cubic && x.is_nan();
        let checked = |numbers: Vec<f64>| match numbers.iter().any(is_bad) {
            true => Err(invalid(name, "needs finite values and slopes")),
            false => Ok(data(name, numbers)),
        };
        if !cubic {
            return checked(chords).map(Self::Line);
        }
        let (second, last) = (spline::curvatures(knots, &chords, periodic), widths.len() - 1);
        let slope_after =
            |at: usize| chords[at] - widths[at] * (2.0 * second[at] + second[at + 1]) / 3.0;
        let end_slope = chords[last] + widths[last] * (second[last] + 2.0 * second[last + 1]) / 3.0;
        let first = (0..=last).map(slope_after).chain([end_slope]).collect();
        let third = differences(&second).zip(&widths).map(|(change, width)| change / (3.0 * width));
        let third = [0.0].into_iter().chain(third).chain([0.0]).collect();
        Ok(Self::Cubic([checked(first)?, checked(second)?, checked(third)?]))
    }
}

impl KnotTable {
    pub fn new(
        name: &str,
        knots: &[&[f64]],
        values: &[f64],
        interpolation: Interpolation,
        outside: Outside,
    ) -> Result<Self> {
        if !(1..=MAX_DIMENSIONS).contains(&knots.len()) {
            return Err(invalid(name, &format!("needs 1 to 3 arguments, not {}", knots.len())));
        }
        let (expected, got) =
            (knots.iter().fold(1_usize, |n, it| n.saturating_mul(it.len())), values.len());
        if expected > MAX_VALUES {
            let fault = format!("is too large: its knots call for over {MAX_VALUES} values");
            return Err(refuse(Status::Limit, name, &fault));
        }
        if expected != got {
            let fault = format!("needs {expected} values for its knots, not {got}");
            return Err(refuse(Status::WrongArity, name, &fault));
        }
        let stored = Values::Stored(data(name, values.to_vec()));
        let mut table = Self::over(name, knots, stored, interpolation, outside)?;
        let is_cubic = interpolation == Interpolation::Cubic;
        match knots {
            _ if interpolation == Interpolation::Nearest => {}
            _ if values.iter().any(|value| value.is_infinite()) => {
                return Err(invalid(name, "needs finite values to interpolate"));
            }
            [knots] => {
                let is_periodic = outside == Outside::Periodic;
                table.blend = Blend::curve(name, knots, values, is_cubic, is_periodic)?;
            }
            _ if is_cubic => return Err(invalid(name, "can be cubic only with one argument")),
            _ => {}
        }
        if let (Values::Stored(stored), blend) = (&mut table.values, &table.blend)
            && let Some(stored) = Arc::get_mut(stored)
        {
            let curvatures =
                if let Blend::Cubic(terms) = blend { &terms[1].values[..] } else { &[] };
            stored.curve = Some(Curve {
                knots: knots.iter().map(|knots| knots.to_vec()).collect(),
                curvatures: curvatures.to_vec(),
                is_stepped: interpolation == Interpolation::Nearest,
                extrapolates: outside == Outside::Extrapolate,
                is_periodic: outside == Outside::Periodic,
            });
        }
        Ok(table)
    }

    /// The nearest or linear table, which needs to know nothing of its values.
    fn over(
        name: &str,
        knots: &[&[f64]],
        values: Values,
        interpolation: Interpolation,
        outside: Outside,
    ) -> Result<Self> {
        let dimensions = knots.iter().map(|knots| Dimension::new(name, knots, interpolation));
        let dimensions = dimensions.collect::<Result<_>>()?;
        let blend = match interpolation {
            Interpolation::Nearest => Blend::Nearest,
            _ => Blend::corners(name, knots),
        };
        Ok(Self { dimensions, outside, values, blend })
    }

    pub fn arity(&self) -> usize {
        self.dimensions.len()
    }

    pub fn expand(&self, emit: &mut Emitter, point: &[NodeId]) -> Result<NodeId> {
        let may_be_outside =
            self.outside == Outside::Extrapolate || matches!(self.blend, Blend::Nearest);
        let (mut confined, mut locations) = (Vec::new(), Vec::new());
        for (dimension, &x) in self.dimensions.iter().zip(point) {
            let x = dimension.confine(emit, x, self.outside)?;
            locations.push(dimension.axis.locate(emit, x, may_be_outside)?);
            confined.push(x);
        }
        let Location { anchor, offset, interval, .. } = locations[0];
        let terms = match &self.blend {
            Blend::Nearest => return self.nearest(emit, &confined, &locations),
            Blend::Corners(reciprocals) => return self.corners(emit, reciprocals, &locations),
            Blend::Line(slopes) => vec![emit.look_up(slopes, interval)?],
            Blend::Cubic([first, second, third]) => {
                let after = emit.apply_number(Add, interval, 1.0)?;
                vec![
                    emit.look_up(third, after)?,
                    emit.look_up(second, anchor)?,
                    emit.look_up(first, anchor)?,
                ]
            }
        };
        let value = self.value(emit, anchor)?;
        let mut lower = terms[1..].iter().chain([&value]);
        lower.try_fold(terms[0], |sum, &term| emit.call("fma", &[sum, offset, term]))
    }

    fn value(&self, emit: &mut Emitter, index: NodeId) -> Result<NodeId> {
        match &self.values {
            Values::Stored(data) => emit.look_up(data, index),
            Values::Computed(array) => emit.select(*array, index),
        }
    }

    /// The place among the values of one index for each dimension.
    fn flat_index(&self, emit: &mut Emitter, indices: &[NodeId]) -> Result<NodeId> {
        let mut flat = indices[0];
        for (dimension, &index) in self.dimensions.iter().zip(indices).skip(1) {
            let count = emit.number(dimension.count as f64)?;
            flat = emit.call("fma", &[flat, count, index])?;
        }
        Ok(flat)
    }

    fn nearest(&self, emit: &mut Emitter, point: &[NodeId], places: &[Location]) -> Result<NodeId> {
        let indices = self.dimensions.iter().zip(places);
        let indices = indices.map(|(it, at)| emit.clamp(at.interval, 0.0, (it.count - 1) as f64));
        let indices = indices.collect::<Result<Vec<_>>>()?;
        let index = self.flat_index(emit, &indices)?;
        let (value, nan) = (self.value(emit, index)?, emit.number(f64::NAN)?);
        point.iter().try_fold(value, |value, &x| {
            let is_number = emit.apply(Equal, &[x, x])?;
            emit.apply(If, &[is_number, value, nan])
        })
    }

    fn corners(
        &self,
        emit: &mut Emitter,
        reciprocals: &[Arc<Data>],
        locations: &[Location],
    ) -> Result<NodeId> {
        let (mut cells, mut weights) = (Vec::new(), Vec::new());
        for ((dimension, reciprocals), at) in self.dimensions.iter().zip(reciprocals).zip(locations)
        {
            let cell = emit.clamp(at.interval, 0.0, (dimension.count - 2) as f64)?;
            let parts =
                [at.offset, emit.look_up(reciprocals, cell)?, emit.apply(Sub, &[at.anchor, cell])?];
            weights.push(emit.call("fma", &parts)?);
            cells.push(cell);
        }
        let origin = self.flat_index(emit, &cells)?;
        let mut offsets = vec![0];
        for Dimension { count, .. } in &self.dimensions {
            offsets = offsets.iter().flat_map(|outer| [outer * count, outer * count + 1]).collect();
        }
        let mut values = Vec::new();
        for offset in offsets {
            let index = emit.apply_number(Add, origin, offset as f64)?;
            values.push(self.value(emit, index)?);
        }
        for &weight in weights.iter().rev() {
            let blends =
                values.chunks(2).map(|pair| emit.call("lerp", &[pair[0], pair[1], weight]));
            values = blends.collect::<Result<_>>()?;
        }
        Ok(values[0])
    }
}
