//! Interpolated tables. A call expands to arithmetic around look-ups, so every engine vectorises
//! it, and derivatives need no rule for it.

mod axis;
mod bicubic;
mod blend;
mod interp;
mod modes;
mod monotone;
mod spline;
mod varying;
mod varying_axis;

use std::sync::Arc;

use super::emit::Emitter;
use crate::base::error::{Error, Result, Status, shorten};
use crate::graph::Operator::{Add, And, Equal, GreaterEqual, If, LessEqual, Mul, Sub};
use crate::graph::{Curve, Data, NodeId};
use axis::{KnotAxis, Location};
use bicubic::Bicubic;
use blend::Blend;

pub(super) use interp::{InterpCache, interp};
pub use modes::{Interpolation, Outside};

const MAX_DIMENSIONS: usize = 3;
/// Generated code indexes with signed 32 bits, and a spline stores one number more than its values.
const MAX_VALUES: usize = i32::MAX as usize;

#[derive(Debug)]
pub(super) struct KnotTable {
    dimensions: Vec<Dimension>,
    outside: Outside,
    values: Arc<Data>,
    blend: Blend,
}

#[derive(Debug)]
struct Dimension {
    axis: KnotAxis,
    first: f64,
    last: f64,
    count: usize,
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

    fn confine(&self, emit: &mut Emitter, x: NodeId, outside: Outside) -> Result<NodeId> {
        let ends = [emit.number(self.first)?, emit.number(self.last)?];
        confine(emit, x, ends, outside, |emit| emit.number(self.last - self.first))
    }
}

/// The number to look for in place of `x`, on an axis with these ends.
fn confine(
    emit: &mut Emitter,
    x: NodeId,
    [first, last]: [NodeId; 2],
    outside: Outside,
    period: impl FnOnce(&mut Emitter) -> Result<NodeId>,
) -> Result<NodeId> {
    match outside {
        Outside::Extrapolate => return Ok(x),
        Outside::Clamp => return emit.call("clamp", &[x, first, last]),
        Outside::Nan | Outside::Periodic => {}
    }
    let bounds = [emit.apply(GreaterEqual, &[x, first])?, emit.apply(LessEqual, &[x, last])?];
    let is_inside = emit.apply(And, &bounds)?;
    if outside == Outside::Nan {
        // A factor, so that the derivative is NaN too.
        let choice = [is_inside, emit.number(1.0)?, emit.number(f64::NAN)?];
        let factor = emit.apply(If, &choice)?;
        return emit.apply(Mul, &[x, factor]);
    }
    let operands = [emit.apply(Sub, &[x, first])?, period(emit)?];
    let phase = emit.call("modulo", &operands)?;
    let wrapped = emit.apply(Add, &[phase, first])?;
    emit.apply(If, &[is_inside, x, wrapped])
}

/// `value`, or NaN if some number of `point` is.
fn unless_nan(emit: &mut Emitter, point: &[NodeId], value: NodeId) -> Result<NodeId> {
    let nan = emit.number(f64::NAN)?;
    point.iter().try_fold(value, |value, &x| {
        let is_number = emit.apply(Equal, &[x, x])?;
        emit.apply(If, &[is_number, value, nan])
    })
}

/// A cubic's `value`, but the tangent's where `x` is infinite and the zero terms would give NaN.
fn with_limits(emit: &mut Emitter, x: NodeId, value: NodeId, slopes: &[f64]) -> Result<NodeId> {
    let ends = [(f64::NEG_INFINITY, slopes[0]), (f64::INFINITY, slopes[slopes.len() - 1])];
    ends.into_iter().try_fold(value, |value, (end, slope)| {
        // The product is for derivatives, and the constant for intervals.
        let parts = [emit.number(slope)?, x, emit.number(slope * end)?];
        let choice = [emit.apply_number(Equal, x, end)?, emit.call("fma", &parts)?, value];
        emit.apply(If, &choice)
    })
}

/// Linear interpolation among the values at the corners of a cell, the last axis changing fastest.
fn multilinear(emit: &mut Emitter, mut values: Vec<NodeId>, weights: &[NodeId]) -> Result<NodeId> {
    for &weight in weights.iter().rev() {
        let blends = values.chunks(2).map(|pair| emit.call("lerp", &[pair[0], pair[1], weight]));
        values = blends.collect::<Result<_>>()?;
    }
    Ok(values[0])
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
        if interpolation == Interpolation::Monotone && expected > MAX_VALUES / 2 {
            let fault =
                format!("is too large: it is monotone, with over {} values", MAX_VALUES / 2);
            return Err(refuse(Status::Limit, name, &fault));
        }
        let dimensions = knots.iter().map(|knots| Dimension::new(name, knots, interpolation));
        let dimensions = dimensions.collect::<Result<_>>()?;
        if !interpolation.is_stepped() && values.iter().any(|value| value.is_infinite()) {
            return Err(invalid(name, "needs finite values to interpolate"));
        }
        let (blend, pieces) = Blend::new(name, knots, values, interpolation, outside)?;
        let curve = Some(Curve {
            knots: knots.iter().map(|knots| knots.to_vec()).collect(),
            pieces,
            extrapolates: outside == Outside::Extrapolate,
            is_periodic: outside == Outside::Periodic,
        });
        let values = Data { name: name.into(), values: values.to_vec(), formula: None, curve };
        Ok(Self { dimensions, outside, values: Arc::new(values), blend })
    }

    pub fn arity(&self) -> usize {
        self.dimensions.len()
    }

    pub fn expand(&self, emit: &mut Emitter, point: &[NodeId]) -> Result<NodeId> {
        let may_be_outside =
            self.outside == Outside::Extrapolate || matches!(self.blend, Blend::Step);
        let (mut confined, mut locations) = (Vec::new(), Vec::new());
        for (dimension, &x) in self.dimensions.iter().zip(point) {
            let x = dimension.confine(emit, x, self.outside)?;
            locations.push(dimension.axis.locate(emit, x, may_be_outside)?);
            confined.push(x);
        }
        let Location { anchor, offset, interval } = locations[0];
        let terms = match &self.blend {
            Blend::Step => return self.step(emit, &confined, &locations),
            Blend::Corners(reciprocals, bends) => {
                return self.corners(emit, reciprocals, bends.as_ref(), &locations);
            }
            Blend::Line(slopes) => vec![emit.look_up(slopes, interval)?],
            Blend::Cubic { terms: [first, second, third], is_smooth } => {
                let after = emit.apply_number(Add, interval, 1.0)?;
                let side = if *is_smooth { anchor } else { emit.apply(Add, &[anchor, after])? };
                vec![
                    emit.look_up(third, after)?,
                    emit.look_up(second, side)?,
                    emit.look_up(first, anchor)?,
                ]
            }
        };
        let value = emit.look_up(&self.values, anchor)?;
        let mut lower = terms[1..].iter().chain([&value]);
        let value =
            lower.try_fold(terms[0], |sum, &term| emit.call("fma", &[sum, offset, term]))?;
        match &self.blend {
            Blend::Cubic { terms: [slopes, ..], .. } if self.outside == Outside::Extrapolate => {
                with_limits(emit, confined[0], value, &slopes.values)
            }
            _ => Ok(value),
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

    fn step(&self, emit: &mut Emitter, point: &[NodeId], places: &[Location]) -> Result<NodeId> {
        let indices = self.dimensions.iter().zip(places);
        let indices = indices.map(|(it, at)| emit.clamp(at.interval, 0.0, (it.count - 1) as f64));
        let indices = indices.collect::<Result<Vec<_>>>()?;
        let index = self.flat_index(emit, &indices)?;
        let value = emit.look_up(&self.values, index)?;
        unless_nan(emit, point, value)
    }

    fn corners(
        &self,
        emit: &mut Emitter,
        reciprocals: &[Arc<Data>],
        bends: Option<&Bicubic>,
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
        let places = offsets.iter().map(|&offset| emit.apply_number(Add, origin, offset as f64));
        let places = places.collect::<Result<Vec<_>>>()?;
        let values =
            places.iter().map(|&place| emit.look_up(&self.values, place)).collect::<Result<_>>()?;
        let Some(bends) = bends else { return multilinear(emit, values, &weights) };
        let extrapolates = self.outside == Outside::Extrapolate;
        bends.expand(emit, (&places, &values), (&cells, &weights), extrapolates)
    }
}
