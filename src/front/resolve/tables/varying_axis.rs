//! An axis of a table whose values vary: its knots, and the interval that holds a number.

use std::rc::Rc;
use std::sync::Arc;

use super::Dimension;
use crate::base::error::Result;
use crate::front::resolve::emit::{Datum, Emitter};
use crate::front::resolve::truth::Truth;
use crate::graph::Operator::{Add, Div, Greater, GreaterEqual, If, Less, LessEqual, Mul, Not, Sub};
use crate::graph::{NodeId, Op};

const TOO_FEW: &str = "interp needs at least 2 values along each axis";
const UNEQUAL: &str = "interp needs as many knots as values along each axis";
const BACKWARD: &str = "the last knot of interp must be above the first";

pub(super) enum Knots {
    Constant(Rc<Dimension>),
    /// Evenly spaced, from the one to the other.
    Even([NodeId; 2]),
    /// An array that has to be searched.
    Listed(Datum),
}

pub(super) struct VaryingAxis {
    knots: Knots,
    /// The first knot and the last.
    pub ends: [NodeId; 2],
    /// The index of the last interval.
    pub last_cell: NodeId,
    /// The mean width of an interval.
    step: NodeId,
    /// Conditions under which a call fails, with their messages.
    faults: Vec<(NodeId, &'static str)>,
}

/// An interval, by its two ends.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub indices: [NodeId; 2],
    pub knots: [NodeId; 2],
}

/// The number of any array at an index for each axis. An index that is out of range reads no memory
/// outside it.
pub(super) fn read(emit: &mut Emitter, array: Datum, indices: &[NodeId]) -> Result<NodeId> {
    if let Some(host) = emit.host_array(array) {
        return emit.node(Op::Entry(host.clone()), indices);
    }
    let item = indices.iter().try_fold(array, |array, &index| match array.sequence() {
        Some(id) => emit.item(id, index),
        None => emit.chosen(array, index),
    })?;
    emit.scalar(item)
}

/// The smaller half of a whole number, and the rest.
fn halves(emit: &mut Emitter, count: NodeId) -> Result<[NodeId; 2]> {
    let half = emit.apply_number(Mul, count, 0.5)?;
    let half = emit.call("floor", &[half])?;
    Ok([half, emit.apply(Sub, &[count, half])?])
}

impl Cell {
    /// How far across it `x` lies, from 0 to 1, and its width.
    pub fn share(&self, emit: &mut Emitter, x: NodeId) -> Result<(NodeId, NodeId)> {
        let [left, right] = self.knots;
        let (offset, width) = (emit.apply(Sub, &[x, left])?, emit.apply(Sub, &[right, left])?);
        Ok((emit.apply(Div, &[offset, width])?, width))
    }
}

impl VaryingAxis {
    /// There are `count` values along it, and `knot_count` knots if that is for them to say.
    pub fn new(
        emit: &mut Emitter,
        knots: Knots,
        count: NodeId,
        knot_count: Option<NodeId>,
    ) -> Result<Self> {
        let last_index = emit.apply_number(Sub, count, 1.0)?;
        let ends @ [first, last] = match &knots {
            Knots::Constant(it) => [emit.number(it.first)?, emit.number(it.last)?],
            Knots::Even(ends) => *ends,
            Knots::Listed(array) => {
                let zero = emit.number(0.0)?;
                [read(emit, *array, &[zero])?, read(emit, *array, &[last_index])?]
            }
        };
        // None holds for the NaN length of an unbound array, which has a message of its own.
        let mut tests = vec![(emit.apply_number(Less, count, 2.0)?, TOO_FEW)];
        for comparison in [Less, Greater] {
            if let Some(knot_count) = knot_count {
                tests.push((emit.apply(comparison, &[knot_count, count])?, UNEQUAL));
            }
        }
        tests.push((emit.apply(LessEqual, &[last, first])?, BACKWARD));
        let mut faults = Vec::new();
        for test @ (fault, _) in tests {
            if emit.constant(fault)? != Some(0.0) {
                faults.push(test);
            }
        }
        let width = emit.apply(Sub, &[last, first])?;
        let step = emit.apply(Div, &[width, last_index])?;
        Ok(Self { knots, ends, last_cell: emit.apply_number(Sub, count, 2.0)?, step, faults })
    }

    /// `x`, where the knots suit the values. All checks but the last lie in its condition, so a
    /// loop around the table tests one value in each turn.
    pub fn checked(&self, emit: &mut Emitter, x: NodeId) -> Result<NodeId> {
        let Some((&(fault, message), others)) = self.faults.split_last() else { return Ok(x) };
        let mut suits = emit.apply(Not, &[fault])?;
        for &(fault, message) in others.iter().rev() {
            let holds = emit.apply(Not, &[fault])?;
            suits = emit.node(Op::Require(Arc::new(message.into())), &[holds, suits])?;
        }
        if !others.is_empty() {
            // A broken requirement is NaN, which counts as true.
            suits = emit.apply_number(Greater, suits, 0.0)?;
        }
        emit.node(Op::Require(Arc::new(message.into())), &[suits, x])
    }

    /// The interval that holds `x`, or the nearest one.
    pub fn locate(&self, emit: &mut Emitter, x: NodeId) -> Result<Cell> {
        let index = match &self.knots {
            Knots::Constant(dimension) => dimension.axis.locate(emit, x, true)?.interval,
            Knots::Even([first, _]) => {
                // Rounding finds a knot beside it, and that knot says on which side.
                let (offset, one) = (emit.apply(Sub, &[x, *first])?, emit.number(1.0)?);
                let scale = emit.apply(Div, &[one, self.step])?;
                let position = emit.apply(Mul, &[offset, scale])?;
                let anchor = emit.call("rint", &[position])?;
                let knot = self.knot(emit, anchor)?;
                let is_before = emit.apply(Less, &[x, knot])?;
                emit.apply(Sub, &[anchor, is_before])?
            }
            Knots::Listed(knots) => {
                let index = self.bisect(emit, *knots, x)?;
                return self.cell(emit, index);
            }
        };
        let bounded = [index, emit.number(0.0)?, self.last_cell];
        let index = emit.call("clamp", &bounded)?;
        self.cell(emit, index)
    }

    /// Every point takes the same number of turns, so no lane waits for another.
    fn bisect(&self, emit: &mut Emitter, knots: Datum, x: NodeId) -> Result<NodeId> {
        let count = emit.apply_number(Add, self.last_cell, 1.0)?;
        // Other knots may be costly to compute, or lie in a row that differs between points.
        let firsts = match emit.host_array(knots) {
            Some(_) => self.eighth(emit, x, count)?,
            None => [emit.number(0.0)?, count],
        };
        let carried = emit.open_loop(&firsts)?;
        let (low, count) = (carried[0], carried[1]);
        let [half, rest] = halves(emit, count)?;
        let middle = emit.apply(Add, &[low, half])?;
        let knot = self.knot(emit, middle)?;
        let is_reached = emit.apply(GreaterEqual, &[x, knot])?;
        let next = [emit.apply(If, &[is_reached, middle, low])?, rest];
        let goes_on = Truth::When(emit.apply_number(Greater, count, 1.0)?);
        Ok(emit.close_loop(goes_on, &next, None, Default::default())?.0[0])
    }

    /// The first interval and the count that three turns of bisection leave of `count`. It compares
    /// all seven knots that they could, so no read waits for `x`, and a batch reads each only once.
    fn eighth(&self, emit: &mut Emitter, x: NodeId, count: NodeId) -> Result<[NodeId; 2]> {
        let [half, count] = halves(emit, count)?;
        let [quarter, count] = halves(emit, count)?;
        let [eighth, count] = halves(emit, count)?;
        let side = emit.apply(Sub, &[quarter, eighth])?;
        let middle = emit.apply(Sub, &[half, quarter])?;
        let middle = emit.apply(Sub, &[middle, eighth])?;
        let zero = emit.number(0.0)?;
        let (mut index, mut passed) = (None, Vec::new());
        for gap in [eighth, side, eighth, middle, eighth, side, eighth] {
            let next = index.map_or(Ok(gap), |index| emit.apply(Add, &[index, gap]))?;
            let knot = self.knot(emit, *index.insert(next))?;
            let is_reached = emit.apply(GreaterEqual, &[x, knot])?;
            passed.push(emit.apply(If, &[is_reached, gap, zero])?);
        }
        // In pairs, since a running sum would be twice as long a chain.
        while let [a, b, ..] = passed[..] {
            passed.drain(..2);
            passed.push(emit.apply(Add, &[a, b])?);
        }
        Ok([passed[0], count])
    }

    pub fn cell(&self, emit: &mut Emitter, index: NodeId) -> Result<Cell> {
        let next = emit.apply_number(Add, index, 1.0)?;
        let mut knots = [self.knot(emit, index)?, self.knot(emit, next)?];
        if let Knots::Even([_, last]) = self.knots {
            let is_last = emit.apply(GreaterEqual, &[index, self.last_cell])?;
            knots[1] = emit.apply(If, &[is_last, last, knots[1]])?;
        }
        Ok(Cell { indices: [index, next], knots })
    }

    /// The last of even knots may be off by a rounding error.
    fn knot(&self, emit: &mut Emitter, index: NodeId) -> Result<NodeId> {
        match &self.knots {
            Knots::Constant(dimension) => dimension.axis.knot(emit, index),
            Knots::Even([first, _]) => {
                let offset = emit.apply(Mul, &[index, self.step])?;
                emit.apply(Add, &[*first, offset])
            }
            Knots::Listed(array) => read(emit, *array, &[index]),
        }
    }
}
