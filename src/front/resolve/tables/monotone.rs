//! The slopes of the monotone cubic, by the rule of Fritsch and Butland.
//!
//! The rule is local, so it serves numbers that are known now and values that vary alike.

use crate::base::error::Result;
use crate::front::resolve::emit::Emitter;
use crate::graph::NodeId;
use crate::graph::Operator::{Add, Div, Greater, If, Mul, Sub};

/// The straight line across an interval.
#[derive(Clone, Copy)]
pub(super) struct Chord<T> {
    pub width: T,
    pub slope: T,
}

/// The slope at each knot.
pub(super) fn slopes(chords: &[Chord<f64>], periodic: bool) -> Vec<f64> {
    let between = |a: Chord<f64>, b: Chord<f64>| {
        let share = (1.0 + b.width / (a.width + b.width)) / 3.0;
        let agree = a.slope > 0.0 && b.slope > 0.0 || a.slope < 0.0 && b.slope < 0.0;
        if agree { 1.0 / (share / a.slope + (1.0 - share) / b.slope) } else { 0.0 }
    };
    let at_end = |own: Chord<f64>, next: Chord<f64>| {
        let slope = own.slope + (own.slope - next.slope) * (own.width / (own.width + next.width));
        slope.max((3.0 * own.slope).min(0.0)).min((3.0 * own.slope).max(0.0))
    };
    let last = chords.len() - 1;
    let [start, end] = match periodic {
        true => [between(chords[last], chords[0]); 2],
        false => [(0, 1.min(last)), (last, last.saturating_sub(1))]
            .map(|(own, next)| at_end(chords[own], chords[next])),
    };
    let inner = chords.windows(2).map(|pair| between(pair[0], pair[1]));
    [start].into_iter().chain(inner).chain([end]).collect()
}

/// The share that `part` has of the width of two chords.
fn share_of(emit: &mut Emitter, part: Chord<NodeId>, other: Chord<NodeId>) -> Result<NodeId> {
    let both = emit.apply(Add, &[part.width, other.width])?;
    emit.apply(Div, &[part.width, both])
}

/// At a knot between two chords: a harmonic mean of theirs, or 0 where the values turn.
pub(super) fn between(emit: &mut Emitter, a: Chord<NodeId>, b: Chord<NodeId>) -> Result<NodeId> {
    let (share, one) = (share_of(emit, b, a)?, emit.number(1.0)?);
    let share = emit.apply(Add, &[one, share])?;
    let share = emit.apply_number(Div, share, 3.0)?;
    let rest = emit.apply(Sub, &[one, share])?;
    let terms = [emit.apply(Div, &[share, a.slope])?, emit.apply(Div, &[rest, b.slope])?];
    let sum = emit.apply(Add, &terms)?;
    let sign = emit.call("sign", &[a.slope])?;
    let along = emit.apply(Mul, &[sign, b.slope])?;
    let choice =
        [emit.apply_number(Greater, along, 0.0)?, emit.apply(Div, &[one, sum])?, emit.number(0.0)?];
    emit.apply(If, &choice)
}

/// At an end: that of the parabola through three knots, as far as that stays monotone.
pub(super) fn at_end(
    emit: &mut Emitter,
    own: Chord<NodeId>,
    next: Chord<NodeId>,
) -> Result<NodeId> {
    let parts = [emit.apply(Sub, &[own.slope, next.slope])?, share_of(emit, own, next)?, own.slope];
    let limits = [emit.apply_number(Mul, own.slope, 3.0)?, emit.number(0.0)?];
    let parts = [emit.call("fma", &parts)?, emit.call("min", &limits)?, emit.call("max", &limits)?];
    emit.call("clamp", &parts)
}
