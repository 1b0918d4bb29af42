//! The cubic spline in two arguments: along each axis, the spline through splines along the other.

use std::sync::Arc;

use super::blend::{by_interval, finite};
use super::spline;
use crate::base::error::Result;
use crate::front::resolve::emit::Emitter;
use crate::graph::Operator::{Add, Div, Mul, Sub};
use crate::graph::{Data, NodeId};

/// Its lengths are in units of about an interval, so that float holds their fourth powers.
#[derive(Debug)]
pub(super) struct Bicubic {
    /// As in [`Pieces::Spline`](crate::graph::Pieces::Spline).
    curvatures: [Arc<Data>; 3],
    /// For each axis, a third of the square of each interval's width.
    scales: [Arc<Data>; 2],
}

/// A place in an interval, and what the curvatures at its ends add to the value at the far one.
struct Weights {
    share: NodeId,
    bends: [NodeId; 2],
}

impl Bicubic {
    /// It comes with its curvatures in the table's own units.
    pub fn new(
        name: &str,
        knots @ [rows, columns]: [&[f64]; 2],
        values: &[f64],
        periodic: bool,
    ) -> Result<(Self, Vec<Vec<f64>>)> {
        // Powers of two, so that scaling is exact.
        let mean_width = |it: &[f64]| (it[it.len() - 1] - it[0]) / (it.len() - 1) as f64;
        let units = knots.map(|it| libm::scalbn(1.0, libm::ilogb(mean_width(it))));
        let first = spline::along(rows, values, columns.len(), periodic);
        let [second, mixed] = [values, &first].map(|it| spline::along(columns, it, 1, periodic));
        let scaled = |all: &[f64], unit: f64| {
            finite(name, all.iter().map(|curvature| curvature * unit * unit).collect())
        };
        let curvatures = [
            scaled(&first, units[0])?,
            scaled(&second, units[1])?,
            scaled(&mixed, units[0] * units[1])?,
        ];
        let scales = [0, 1]
            .map(|axis| by_interval(name, knots[axis], |it| (it / units[axis]).powi(2) / 3.0));
        Ok((Self { curvatures, scales }, vec![first, second, mixed]))
    }

    /// The value in a cell whose four corners have these places and values.
    pub fn expand(
        &self,
        emit: &mut Emitter,
        (places, values): (&[NodeId], &[NodeId]),
        (cells, shares): (&[NodeId], &[NodeId]),
        extrapolates: bool,
    ) -> Result<NodeId> {
        let mut weights = |axis: usize| {
            let scale = emit.look_up(&self.scales[axis], cells[axis])?;
            Weights::new(emit, shares[axis], scale, extrapolates)
        };
        let (down, across) = (weights(0)?, weights(1)?);
        let mut read = |layer: usize| -> Result<Vec<_>> {
            places.iter().map(|&place| emit.look_up(&self.curvatures[layer], place)).collect()
        };
        let (first, second, mixed) = (read(0)?, read(1)?, read(2)?);
        let mut rows = |values: &[NodeId], curvatures: &[NodeId]| -> Result<Vec<_>> {
            let rows = values.chunks(2).zip(curvatures.chunks(2));
            rows.map(|(values, curvatures)| across.spline(emit, values, curvatures)).collect()
        };
        let (values, curvatures) = (rows(values, &second)?, rows(&first, &mixed)?);
        down.spline(emit, &values, &curvatures)
    }
}

impl Weights {
    fn new(emit: &mut Emitter, share: NodeId, scale: NodeId, extrapolates: bool) -> Result<Self> {
        let one = emit.number(1.0)?;
        let (mut inside, mut factor) = (share, emit.apply(Sub, &[share, one])?);
        if extrapolates {
            inside = emit.clamp(share, 0.0, 1.0)?;
            let least = emit.number(-1.0)?;
            let parts = [emit.call("max", &[factor, least])?, emit.call("max", &[one, share])?];
            factor = emit.apply(Div, &parts)?;
        }
        let (factor, two) = (emit.apply(Mul, &[factor, scale])?, emit.number(2.0)?);
        let [near, far] = [emit.apply(Sub, &[two, inside])?, emit.apply(Add, &[one, inside])?];
        let bends = [emit.apply(Mul, &[factor, near])?, emit.apply(Mul, &[factor, far])?];
        Ok(Self { share, bends })
    }

    /// It is a `lerp` to a moved end. So it is exact at both, and intervals know it for a table.
    fn spline(
        &self,
        emit: &mut Emitter,
        values: &[NodeId],
        curvatures: &[NodeId],
    ) -> Result<NodeId> {
        let mut terms = self.bends.iter().zip(curvatures);
        let end =
            terms.try_fold(values[1], |end, (&bend, &it)| emit.call("fma", &[bend, it, end]))?;
        emit.call("lerp", &[values[0], end, self.share])
    }
}
