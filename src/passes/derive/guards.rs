//! The few products of zero and infinity that are known to be 0. Any other stays NaN.
//!
//! | Product | Why it is 0 |
//! | --- | --- |
//! | An infinite slope, and an operand that stands still | The node is constant there. |
//! | The slope of a length at its tip, and those of its squares | The convention at a cone. |
//! | A smooth factor of 0, and the slope of a finite one | `a*b` changes as `a` does. |
//! | The slope of a function that levels off, and that of a huge operand | The first falls faster. |

use rustc_hash::FxHashSet;

use super::algebra::{Algebra, Term};
use super::branches::Condition;
use super::facts::Facts;
use super::marks;
use super::motion::Motion;
use super::plan::Vertex;
use super::rules::Partials;
use super::stand_ins::divisor_of;
use crate::base::error::Result;
use crate::graph::NodeId;
use crate::graph::Operator::*;
use crate::graph::builtins::Growth;

/// A tip with more coordinates than this is tested for only where the length is 0.
const FEW_COORDINATES: usize = 3;
/// A length is not searched for its coordinates past this many terms.
const MAX_TERMS: usize = 64;

#[derive(Default)]
pub(super) struct Guards {
    motion: Motion,
    pub has_speeds: bool,
    /// Whether any node so far can have an infinite slope.
    has_steep: bool,
    /// Whether the functions are derivatives with singular points, which `limits` takes over.
    is_higher: bool,
    /// The keys of the roots whose slopes are left for `limits`.
    pub open_roots: FxHashSet<u64>,
}

impl Guards {
    pub fn new(algebra: &Algebra, is_higher: bool) -> Self {
        let has_speeds = algebra.seeds.of_variables.values().any(|seed| seed.speed.is_some());
        Self { has_speeds, is_higher, ..Self::default() }
    }

    /// The partial derivatives of a vertex, with their guards.
    pub fn partials(
        &mut self,
        algebra: &mut Algebra,
        &Vertex { node, zero_is_pole, rest, .. }: &Vertex,
        positions: &[usize],
    ) -> Result<Partials> {
        if matches!(algebra.operator(node), Some(Add | Sub | Neg)) {
            return algebra.partials(node, positions);
        }
        let (is_length, is_root) = (is_length(algebra, node), is_root(algebra, node));
        let is_needed = is_root && !zero_is_pole && algebra.facts(node).vanishes;
        if is_length && is_needed && !self.is_higher {
            return slopes_of_length(algebra, node, positions);
        }
        if is_needed {
            self.open_roots.insert(algebra.facts(node).key);
        }
        let mut partials = algebra.partials(node, positions)?;
        if let (Some(rest), 0) = (rest, positions[0]) {
            let operands = [rest, algebra.operand(node, 1)];
            partials.edges[0].factor = Term::node(algebra.operate(Div, &operands)?);
        }
        self.has_steep = self.has_steep || steep_at(algebra, node).is_some();
        show_overflow(algebra, node, &mut partials)?;
        for (at, &position) in positions.iter().enumerate() {
            let mut unless = level(algebra, node, if rest.is_some() { 1 } else { position })?;
            if position == 0 && !is_length && !zero_is_pole && unless.is_none() {
                unless = self.standstill(algebra, node)?;
                if unless.is_some() {
                    partials.fold_divisor(algebra)?;
                }
            }
            if self.has_steep && !self.is_higher && unless.is_none() {
                unless = vanishing_factor(algebra, node, position)?;
            }
            if let Some(node) = unless {
                partials.edges[at].condition = Some(Condition { node, holds: false });
            }
        }
        Ok(partials)
    }

    /// Where the first operand of a steep function stands still, if it can.
    fn standstill(&mut self, algebra: &mut Algebra, node: NodeId) -> Result<Option<NodeId>> {
        let Some(edge) = steep_at(algebra, node) else { return Ok(None) };
        let operand = algebra.operand(node, 0);
        let moves = self.motion.of(algebra, operand)?;
        if moves == Term::ONE {
            return Ok(None);
        }
        let moves = algebra.node(moves)?;
        let still = algebra.operate(Not, &[moves])?;
        if !self.has_speeds {
            return Ok(Some(still));
        }
        // A speed of 0 is 0 at this point only, and takes long to trace.
        let at_edge = is_at(algebra, operand, edge)?;
        let still = algebra.operate(And, &[at_edge, still])?;
        marks::exception(algebra, still).map(Some)
    }
}

/// The size of the first operand of `node` at which some derivative of it is infinite.
pub(super) fn steep_at(algebra: &mut Algebra, node: NodeId) -> Option<f64> {
    let is_fractional = algebra.operator(node) == Some(Pow)
        && algebra.operand_facts(node, 1).constant.is_none_or(|it| it > 0.0 && it.fract() != 0.0)
        && !marks::is_extreme_power(algebra.graph(), node);
    match algebra.growth(node) {
        Growth::SteepAtOne(_) => Some(1.0),
        growth if is_fractional || matches!(growth, Growth::Root(_)) => {
            algebra.operand_facts(node, 0).vanishes.then_some(0.0)
        }
        _ => None,
    }
}

/// Where `node` has this size.
pub(super) fn is_at(algebra: &mut Algebra, node: NodeId, size: f64) -> Result<NodeId> {
    let magnitude = if size == 0.0 { node } else { algebra.magnitude(node)? };
    algebra.with_number(Equal, magnitude, size)
}

/// Whether `node` is a root or a `hypot`.
pub(super) fn is_root(algebra: &mut Algebra, node: NodeId) -> bool {
    algebra.growth(node) == Growth::Length || algebra.root(node).is_some()
}

/// The square of a steep coordinate may have any slope at 0, so their length is no cone.
fn is_length(algebra: &mut Algebra, node: NodeId) -> bool {
    algebra.growth(node) == Growth::Length
        || algebra.root(node).is_some_and(|(radicand, degree)| {
            let Facts { squares, steep, .. } = algebra.facts(radicand);
            degree == 2 && squares && !steep
        })
}

/// Where a root or a `hypot` is 0, and not just because its squares underflow.
pub(super) fn tip(algebra: &mut Algebra, length: NodeId) -> Result<NodeId> {
    let mut pending = Vec::from_iter(algebra.root(length).map(|(radicand, _)| radicand));
    let (mut coordinates, mut terms) = (Vec::new(), 0);
    while let Some(term) = pending.pop() {
        terms += 1;
        if !algebra.facts(term).squares || terms > MAX_TERMS {
            return is_at(algebra, length, 0.0);
        }
        // It is a sum or a multiple of squares, or else a power of its first operand.
        let (operands, waiting) = (algebra.graph().operands_of(term).to_vec(), pending.len());
        pending.extend(operands.iter().filter(|&&operand| algebra.facts(operand).squares));
        coordinates.extend((pending.len() == waiting).then_some(operands[0]));
    }
    let tests = coordinates.into_iter().map(|coordinate| is_at(algebra, coordinate, 0.0));
    let mut tests = tests.collect::<Result<Vec<_>>>()?;
    if tests.is_empty() || tests.len() > FEW_COORDINATES {
        tests.push(is_at(algebra, length, 0.0)?);
    }
    tests[1..].iter().try_fold(tests[0], |rest, &test| algebra.operate(And, &[test, rest]))
}

/// At the tip each factor that the slope meets is 0, so any finite slope gives the convention.
fn slopes_of_length(algebra: &mut Algebra, node: NodeId, positions: &[usize]) -> Result<Partials> {
    let at_tip = tip(algebra, node)?;
    let (at_tip, one) = (marks::exception(algebra, at_tip)?, algebra.number(1.0)?);
    let is_hypot = algebra.root(node).is_none();
    // `r/r^2` is NaN where the squares overflow, and `1/r` would be 0.
    let general = if is_hypot { node } else { algebra.operate(Mul, &[node; 2])? };
    let divisor = algebra.operate(If, &[at_tip, one, general])?;
    let mut factors = Vec::new();
    for &position in positions {
        let dividend = if is_hypot { algebra.operand(node, position) } else { node };
        let slope = Term::node(algebra.operate(Div, &[dividend, divisor])?);
        factors.push(if is_hypot { slope } else { slope.over(2.0) });
    }
    Ok(Partials::of(factors))
}

/// A logarithm's slope is 0 where its operand has overflowed, and that of `atan` where the square
/// has. This makes them NaN there.
fn show_overflow(algebra: &mut Algebra, node: NodeId, partials: &mut Partials) -> Result<()> {
    let growth = algebra.growth(node);
    if !matches!(growth, Growth::Logarithmic | Growth::Arctangent) {
        return Ok(());
    }
    let operand = algebra.operand(node, 0);
    let Facts { outgrows, infinite, .. } = algebra.facts(operand);
    // An exponential's own slope overflows with it, and `atan` has a stand-in for one.
    if outgrows && !infinite.exponential {
        let squares = growth == Growth::Arctangent;
        let huge = if squares { algebra.operate(Mul, &[operand; 2])? } else { operand };
        let factors = [algebra.number(0.0)?, huge];
        let flaw = Term::node(algebra.operate(Mul, &factors)?);
        partials.edges[0].factor = algebra.plus(partials.edges[0].factor, flaw)?;
    }
    Ok(())
}

/// Where the operand at `position` is infinite and `node` has levelled off, if it can be.
fn level(algebra: &mut Algebra, node: NodeId, position: usize) -> Result<Option<NodeId>> {
    let is_divisor = divisor_of(algebra, node) == Some(position);
    let is_exponent = algebra.growth(node) == Growth::Exponential
        || algebra.operator(node) == Some(Pow) && position == 1;
    let saturates = algebra.growth(node) == Growth::Saturating;
    if !(is_divisor || is_exponent || saturates) {
        return Ok(None);
    }
    let operand = algebra.operand(node, position);
    let infinite = algebra.facts(operand).infinite;
    if infinite.other || !infinite.can_be_huge() || is_divisor && infinite.pole {
        return Ok(None);
    }
    // An exponential that has vanished stays 0, and one that has overflowed must show.
    if is_exponent { is_at(algebra, node, 0.0) } else { is_at(algebra, operand, f64::INFINITY) }
        .map(Some)
}

/// Where `node` is the product of a steep operand at `position` and a smooth one that is 0.
fn vanishing_factor(
    algebra: &mut Algebra,
    node: NodeId,
    position: usize,
) -> Result<Option<NodeId>> {
    if algebra.operator(node) != Some(Mul) {
        return Ok(None);
    }
    let (operand, factor) = (algebra.operand(node, position), algebra.operand(node, 1 - position));
    let Facts { vanishes, rough, .. } = algebra.facts(factor);
    if !vanishes || rough || !algebra.facts(operand).steep {
        return Ok(None);
    }
    // The product is 0 only if the steep operand is finite.
    let tests = [is_at(algebra, factor, 0.0)?, is_at(algebra, node, 0.0)?];
    let both = algebra.operate(And, &tests)?;
    marks::exception(algebra, both).map(Some)
}
