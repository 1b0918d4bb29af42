//! Finding a number among knots, without a branch and with few look-ups.
//!
//! The search ends at an anchor: a knot at either end of the number's interval. That freedom lets
//! rounding find it among even knots, and one look-up among most uneven ones. Interpolation starts
//! from the anchor, so it is exact at every knot.

use std::sync::Arc;

use super::data;
use crate::base::error::Result;
use crate::front::resolve::emit::Emitter;
use crate::graph::Operator::{Add, Div, GreaterEqual, If, Less, Mul, Sub};
use crate::graph::{Data, NodeId};

/// Uneven knots get up to this many buckets each, if that saves steps.
const BUCKETS_PER_KNOT: [usize; 3] = [2, 4, 16];
const MAX_BUCKETS: usize = 1 << 20;

#[derive(Debug)]
pub(super) struct KnotAxis {
    knots: Arc<Data>,
    /// A number's position is `(x - first knot)*scale`; among geometric knots, with logarithms.
    scale: f64,
    search: KnotSearch,
}

#[derive(Debug)]
enum KnotSearch {
    /// The rounded position is an anchor.
    Even(Spacing),
    /// The same, for knots in a constant ratio, which would crowd the first bucket.
    Geometric,
    /// The position is a bucket, which has the first anchor to try. Then come halving steps.
    Buckets { anchors: Arc<Data>, steps: u32 },
}

/// How to get an even knot from its index, exactly and in both precisions.
#[derive(Debug)]
enum Spacing {
    Times(f64),
    Over(f64),
    LookedUp,
}

/// Where a number lies on an axis.
pub(super) struct Location {
    /// The index of a knot beside it.
    pub anchor: NodeId,
    /// The number minus that knot.
    pub offset: NodeId,
    /// The index of the last knot that is not past it; -1 if there is none.
    pub interval: NodeId,
}

/// `x` as the engines in float have it. Double rounding cannot change one operation's result.
fn float(x: f64) -> f64 {
    f64::from(x as f32)
}

/// Knots for each doubling, if that places every knot so well that a logarithm in float finds it.
fn geometric_scale(knots: &[f64]) -> Option<f64> {
    let (first, last) = (libm::log2(knots[0]), libm::log2(knots[knots.len() - 1]));
    let (scale, reach) = ((knots.len() - 1) as f64 / (last - first), first.abs().max(last.abs()));
    let is_placed = |(k, &x)| ((libm::log2(x) - first) * scale - f64::from(k)).abs() < 0.3;
    (scale * (reach + 1.0) < 1e5 && (0_u32..).zip(knots).all(is_placed)).then_some(scale)
}

impl KnotAxis {
    /// The knots are finite and in order, and the last is past the first.
    pub fn new(name: &str, knots: Vec<f64>) -> Self {
        let (first, last, gaps) = (knots[0], knots[knots.len() - 1], (knots.len() - 1) as f64);
        let width = last - first;
        // Knots that float cannot tell apart must not slow down double.
        let suits_float = first.abs().max(last.abs()) * f64::from(f32::EPSILON) < width / gaps
            && [width, 16.0 * gaps / width].iter().all(|&x| (x as f32).is_normal());
        let roundings: &[fn(f64) -> f64] = if suits_float { &[|x| x, float] } else { &[|x| x] };
        let position =
            |x, scale, round: fn(f64) -> f64| round(round(round(x) - round(first)) * round(scale));
        let holds_everywhere = |test: &dyn Fn(f64, f64, fn(f64) -> f64) -> bool| {
            roundings.iter().all(|&it| (0..).zip(&knots).all(|(k, &x)| test(f64::from(k), x, it)))
        };

        let scale = gaps / width;
        if holds_everywhere(&|k, x, round| (position(x, scale, round) - k).abs() < 0.4) {
            let step = width / gaps;
            let spacing = if holds_everywhere(&|k, x, r| r(r(k * r(step)) + r(first)) == r(x)) {
                Spacing::Times(step)
            } else if holds_everywhere(&|k, x, r| r(r(k / r(scale)) + r(first)) == r(x)) {
                Spacing::Over(scale)
            } else {
                Spacing::LookedUp
            };
            return Self { knots: data(name, knots), scale, search: KnotSearch::Even(spacing) };
        }

        let with_buckets = |per_knot: usize| {
            let count = (per_knot * knots.len()).min(MAX_BUCKETS);
            let scale = count as f64 / width;
            // The knots that may lie in each bucket, in one precision or the other.
            let mut ranges = vec![(usize::MAX, 0); count];
            for &round in roundings {
                let bucket_of = |x| (position(x, scale, round) as usize).min(count - 1);
                let mut next = 0;
                for (bucket, (start, end)) in ranges.iter_mut().enumerate() {
                    *start = next.min(*start);
                    next += knots[next..].iter().take_while(|&&x| bucket_of(x) <= bucket).count();
                    *end = next.max(*end);
                }
            }
            let most = ranges.iter().map(|(start, end)| end - start).max().unwrap_or(1);
            let anchors = ranges.iter().map(|&(start, end)| start.min(end - 1) as f64);
            (most.next_power_of_two().ilog2(), scale, anchors.collect())
        };
        let choices = BUCKETS_PER_KNOT.into_iter().map(with_buckets);
        let (steps, scale, anchors) =
            choices.min_by_key(|choice| choice.0).expect("there are some");
        // A logarithm costs about as much as two look-ups.
        if steps > 1
            && let Some(scale) = geometric_scale(&knots)
        {
            return Self { knots: data(name, knots), scale, search: KnotSearch::Geometric };
        }
        let search = KnotSearch::Buckets { anchors: data(name, anchors), steps };
        Self { knots: data(name, knots), scale, search }
    }

    pub fn knot(&self, emit: &mut Emitter, index: NodeId) -> Result<NodeId> {
        let first = self.knots.values[0];
        let mut spaced = |operator, number| {
            let distance = emit.apply_number(operator, index, number)?;
            if first == 0.0 { Ok(distance) } else { emit.apply_number(Add, distance, first) }
        };
        match self.search {
            KnotSearch::Even(Spacing::Times(step)) => spaced(Mul, step),
            KnotSearch::Even(Spacing::Over(scale)) => spaced(Div, scale),
            _ => emit.look_up(&self.knots, index),
        }
    }

    /// `x` is NaN or between the first knot and the last, unless it `may_be_outside`.
    pub fn locate(&self, emit: &mut Emitter, x: NodeId, may_be_outside: bool) -> Result<Location> {
        let (first, last_index) = (self.knots.values[0], (self.knots.values.len() - 1) as f64);
        let distance = if let KnotSearch::Geometric = self.search {
            let last = self.knots.values[last_index as usize];
            let positive = if may_be_outside { emit.clamp(x, first, last)? } else { x };
            let logarithm = emit.call("log2", &[positive])?;
            emit.apply_number(Sub, logarithm, libm::log2(first))?
        } else {
            emit.apply_number(Sub, x, first)?
        };
        let position = emit.apply_number(Mul, distance, self.scale)?;
        let anchor = match &self.search {
            KnotSearch::Even(_) if may_be_outside => {
                let nearest = emit.call("rint", &[position])?;
                emit.clamp(nearest, 0.0, last_index)?
            }
            KnotSearch::Even(_) | KnotSearch::Geometric => emit.call("rint", &[position])?,
            KnotSearch::Buckets { anchors, steps } => {
                let mut anchor = emit.look_up(anchors, position)?;
                for level in (0..*steps).rev() {
                    let further = emit.apply_number(Add, anchor, f64::from(1_u32 << level))?;
                    let knot = emit.look_up(&self.knots, further)?;
                    let is_reached = emit.apply(GreaterEqual, &[x, knot])?;
                    anchor = emit.apply(If, &[is_reached, further, anchor])?;
                }
                if *steps == 0 { anchor } else { emit.clamp(anchor, 0.0, last_index)? }
            }
        };
        let knot = self.knot(emit, anchor)?;
        let (offset, is_before) = (emit.apply(Sub, &[x, knot])?, emit.apply(Less, &[x, knot])?);
        Ok(Location { anchor, offset, interval: emit.apply(Sub, &[anchor, is_before])? })
    }
}
