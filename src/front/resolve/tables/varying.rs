//! Tables whose values or knots are known only as the program runs. Nothing is worked out ahead, so
//! a call reads all that it needs beside its point.

use super::monotone::{self, Chord};
use super::varying_axis::{Cell, VaryingAxis, read};
use super::{Interpolation, Outside, confine, multilinear, unless_nan};
use crate::base::error::Result;
use crate::front::resolve::emit::{Datum, Emitter};
use crate::graph::NodeId;
use crate::graph::Operator::{Add, Div, GreaterEqual, If, Less, Mul, Sub};

pub(super) struct VaryingTable {
    pub axes: Vec<VaryingAxis>,
    pub values: Datum,
    /// Never a spline, and monotone only with one axis.
    pub interpolation: Interpolation,
    pub outside: Outside,
}

impl VaryingTable {
    pub fn expand(&self, emit: &mut Emitter, point: &[NodeId]) -> Result<NodeId> {
        let (mut confined, mut cells) = (Vec::new(), Vec::new());
        for (axis, &x) in self.axes.iter().zip(point) {
            let [first, last] = axis.ends;
            let x = confine(emit, x, axis.ends, self.outside, |it| it.apply(Sub, &[last, first]))?;
            cells.push(axis.locate(emit, x)?);
            confined.push(x);
        }
        let value = match self.interpolation {
            Interpolation::Monotone => self.monotone(emit, confined[0], &cells[0]),
            Interpolation::Previous | Interpolation::Nearest => self.step(emit, &confined, &cells),
            _ => self.linear(emit, &confined, &cells),
        };
        self.axes.iter().try_fold(value?, |value, axis| axis.checked(emit, value))
    }

    fn step(&self, emit: &mut Emitter, point: &[NodeId], cells: &[Cell]) -> Result<NodeId> {
        let mut indices = Vec::new();
        for (&x, &Cell { indices: [index, _], knots: [left, right] }) in point.iter().zip(cells) {
            let sides = match self.interpolation {
                Interpolation::Nearest => {
                    [emit.apply(Sub, &[x, left])?, emit.apply(Sub, &[right, x])?]
                }
                _ => [x, right],
            };
            let has_stepped = emit.apply(GreaterEqual, &sides)?;
            indices.push(emit.apply(Add, &[index, has_stepped])?);
        }
        let value = read(emit, self.values, &indices)?;
        unless_nan(emit, point, value)
    }

    fn linear(&self, emit: &mut Emitter, point: &[NodeId], cells: &[Cell]) -> Result<NodeId> {
        let (mut shares, mut corners) = (Vec::new(), vec![Vec::new()]);
        for (&x, cell) in point.iter().zip(cells) {
            let (share, _) = cell.share(emit, x)?;
            // It is so already, but intervals cannot tell.
            let is_confined = self.outside != Outside::Extrapolate;
            shares.push(if is_confined { emit.clamp(share, 0.0, 1.0)? } else { share });
            let extended =
                |outer: &Vec<_>| cell.indices.map(|index| [&outer[..], &[index]].concat());
            corners = corners.iter().flat_map(extended).collect();
        }
        let values = corners.iter().map(|it| read(emit, self.values, it));
        let values = values.collect::<Result<Vec<_>>>()?;
        let (&[left, right], Outside::Extrapolate) = (&values[..], self.outside) else {
            return multilinear(emit, values, &shares);
        };
        // A blend of the two would take one infinity from another.
        let rise = emit.apply(Sub, &[right, left])?;
        let choice = [
            emit.call("isinf", &shares)?,
            emit.apply(Mul, &[rise, shares[0]])?,
            multilinear(emit, values, &shares)?,
        ];
        emit.apply(If, &choice)
    }

    /// The values at the ends of a cell, and the line between them.
    fn chord(&self, emit: &mut Emitter, cell: &Cell) -> Result<([NodeId; 2], Chord<NodeId>)> {
        let [left, right] = [0, 1].map(|end| read(emit, self.values, &[cell.indices[end]]));
        let (values, width) = ([left?, right?], emit.apply(Sub, &[cell.knots[1], cell.knots[0]])?);
        let rise = emit.apply(Sub, &[values[1], values[0]])?;
        Ok((values, Chord { width, slope: emit.apply(Div, &[rise, width])? }))
    }

    /// The monotone cubic's slope at each end of a cell.
    fn slopes(&self, emit: &mut Emitter, cell: &Cell, own: Chord<NodeId>) -> Result<[NodeId; 2]> {
        let (axis, zero) = (&self.axes[0], emit.number(0.0)?);
        let [index, next] = cell.indices;
        let is_end = [
            emit.apply_number(Less, index, 1.0)?,
            emit.apply(GreaterEqual, &[index, axis.last_cell])?,
        ];
        let is_periodic = self.outside == Outside::Periodic;
        let beyond = if is_periodic { [axis.last_cell, zero] } else { [index; 2] };
        let beside = [emit.apply_number(Sub, index, 1.0)?, next];
        let mut neighbour = |end: usize| -> Result<_> {
            let index = emit.apply(If, &[is_end[end], beyond[end], beside[end]])?;
            let cell = axis.cell(emit, index)?;
            Ok(self.chord(emit, &cell)?.1)
        };
        let (before, after) = (neighbour(0)?, neighbour(1)?);
        let mut slopes =
            [monotone::between(emit, before, own)?, monotone::between(emit, own, after)?];
        for (end, inner) in [after, before].into_iter().enumerate().filter(|_| !is_periodic) {
            let choice = [is_end[end], monotone::at_end(emit, own, inner)?, slopes[end]];
            slopes[end] = emit.apply(If, &choice)?;
        }
        Ok(slopes)
    }

    fn monotone(&self, emit: &mut Emitter, x: NodeId, cell: &Cell) -> Result<NodeId> {
        let (values, chord) = self.chord(emit, cell)?;
        let slopes = self.slopes(emit, cell, chord)?;
        // One test must decide between the cubic and the tangent, or both may add their slopes.
        let extrapolates = self.outside == Outside::Extrapolate;
        let inside = match extrapolates {
            true => emit.call("clamp", &[x, cell.knots[0], cell.knots[1]])?,
            false => x,
        };
        let (share, width) = cell.share(emit, inside)?;
        let (t, one) = (emit.clamp(share, 0.0, 1.0)?, emit.number(1.0)?);
        // The line between the values, and an arch that gives it the slopes.
        let excess = [
            emit.apply(Sub, &[slopes[0], chord.slope])?,
            emit.apply(Sub, &[chord.slope, slopes[1]])?,
            t,
        ];
        let factors = [emit.call("lerp", &excess)?, width, emit.apply(Sub, &[one, t])?, t];
        let arch = factors[1..].iter().try_fold(factors[0], |a, &b| emit.apply(Mul, &[a, b]))?;
        let line = emit.call("lerp", &[values[0], values[1], t])?;
        let value = emit.apply(Add, &[line, arch])?;
        if !extrapolates {
            return Ok(value);
        }
        let choice = [emit.apply(Less, &[x, cell.knots[0]])?, slopes[0], slopes[1]];
        let tangent = [emit.apply(If, &choice)?, emit.apply(Sub, &[x, inside])?, value];
        emit.call("fma", &tangent)
    }
}
