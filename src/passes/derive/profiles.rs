//! Functions of a radius whose terms cancel at the centre, such as `(1 + r)*exp(-r)` and `sin(r)/r`.
//!
//! A derivative divides what rounding leaves of those terms by `r`, and so has no digits near 0.
//! There it is taken of the function's Taylor polynomial, in which they have cancelled already.

use rustc_hash::FxHashSet;

use super::algebra::{Algebra, Term};
use super::branches::Condition;
use super::detour::set_apart;
use super::facts::Facts;
use super::marks;
use super::rules::Flow;
use super::samples::Samples;
use super::series::Series;
use super::sites::Sites;
use super::stand_ins::divisor_of;
use crate::base::error::Result;
use crate::graph::Operator::*;
use crate::graph::builtins::Growth;
use crate::graph::{NodeId, NodeMap};

/// The polynomial serves within this share of the length over which the function changes.
const NEAR: f64 = 1.0 / 32.0;
/// Its degree, which leaves a second derivative all the digits of a double there.
const DEGREE: i32 = 12;
/// By how many half units of the last place it may differ from the function as written.
const TOLERANCE: f64 = 128.0;
/// A function of more operations than this is not examined.
const MAX_SIZE: u32 = 100;

/// A node that is smooth in a radius, with all else held fixed.
#[derive(Clone, Copy)]
struct Profile {
    radius: NodeId,
    key: u64,
    /// Whether the derivative is by a name that the radius has.
    moves: bool,
    /// 0 for the radius itself.
    size: u32,
}

/// A copy of a profile in which each choice is the side that has the radius.
#[derive(Default)]
struct Piece {
    radius: NodeId,
    whole: NodeId,
    /// The nodes between those two, operands first.
    parts: Vec<NodeId>,
    coefficients: Vec<NodeId>,
    conditions: Vec<Condition>,
}

/// What a piece is like at 0, for all values of its coefficients.
struct Centre {
    is_finite: bool,
    is_flat: bool,
    /// Whether it is flat only because the slopes of its operands cancel.
    cancels: bool,
    /// Whether it is 0/0.
    is_ratio: bool,
}

#[derive(Default)]
pub(super) struct Profiles {
    known: NodeMap<Profile>,
    samples: Samples,
}

impl Profiles {
    /// `node` by way of its polynomial near the centre, if it needs that. Operands come first.
    pub fn stand_in(&mut self, algebra: &mut Algebra, node: NodeId) -> Result<Option<NodeId>> {
        let (inner, growth) = (self.inner(algebra, node), algebra.growth(node));
        if matches!(growth, Growth::Length | Growth::Magnitude)
            || matches!(algebra.root(node), Some((_, 2)))
        {
            let Facts { key, moves, vanishes, zero, .. } = algebra.facts(node);
            let is_first = inner.is_none_or(|it| !it.moves);
            if moves && (vanishes || is_first) || !moves && zero {
                self.known.insert(node, Profile { radius: node, key, moves, size: 0 });
                return Ok(None);
            }
        }
        let Some(inner) = inner else { return Ok(None) };
        let parts = self.parts(algebra, node, inner);
        let size = parts.iter().map(|part| self.known[&part.1].size).sum::<u32>() + 1;
        let is_smooth = match (algebra.operator(node), growth) {
            (Some(If), _) | (_, Growth::Choice) => {
                parts.len() == 1 && algebra.flow(node, parts[0].0)? == Some(Flow::Branch)
            }
            (Some(Add | Sub | Mul | Div | Neg | Pow), _) => !marks::is_alias(algebra.graph(), node),
            _ => !matches!(growth, Growth::Unknown | Growth::Magnitude | Growth::Angle),
        };
        // A pole has no Taylor series, unless its dividend vanishes too.
        let is_pole = parts.len() == 1 && has_pole_at(algebra, node, parts[0].0);
        if !is_smooth || is_pole || size > MAX_SIZE {
            return Ok(None);
        }
        let (mut found, mut goes_on) = (None, true);
        // Where the radius is fixed, only a divisor that moves, as `k*r` does, magnifies the errors.
        let can_lose_digits = inner.moves
            || algebra.operator(node) == Some(Div) && algebra.operand_facts(node, 1).moves;
        if parts.len() == 2 && algebra.operator(node).is_some() && can_lose_digits {
            let piece = self.piece(algebra, node, inner)?;
            let centre = self.centre(algebra, &piece)?;
            if centre.cancels || centre.is_ratio {
                found = self.by_polynomial(algebra, node, piece, centre.is_flat)?;
            }
            goes_on = centre.is_finite && !centre.cancels;
            if found.is_none() {
                // The nodes of the attempt are no part of any stand-in.
                algebra.forget_numbers();
            }
        }
        if goes_on {
            self.known.insert(node, Profile { size, ..inner });
        }
        Ok(found)
    }

    /// The profile that `node` may continue. Of several radii, the others are more likely scales.
    fn inner(&self, algebra: &mut Algebra, node: NodeId) -> Option<Profile> {
        let operands = algebra.graph().operands_of(node).iter().enumerate();
        let profiles =
            Vec::from_iter(operands.filter_map(|it| Some((it.0, *self.known.get(it.1)?))));
        let best = profiles.into_iter().max_by_key(|&(at, Profile { radius, moves, .. })| {
            (moves, !has_pole_at(algebra, node, at), algebra.growth(radius) != Growth::Magnitude)
        });
        best.map(|it| it.1)
    }

    /// The operands of `node` that have the radius of `profile`, each after its position.
    fn parts(&self, algebra: &Algebra, node: NodeId, profile: Profile) -> Vec<(usize, NodeId)> {
        let operands = algebra.graph().operands_of(node).iter().copied().enumerate();
        operands
            .filter(|it| self.known.get(&it.1).is_some_and(|it| it.key == profile.key))
            .collect()
    }

    fn piece(&self, algebra: &mut Algebra, root: NodeId, profile: Profile) -> Result<Piece> {
        let (mut piece, mut copies, mut pending) =
            (Piece::default(), NodeMap::default(), vec![root]);
        let parts = |algebra: &Algebra, node| match self.known.get(&node) {
            Some(Profile { size: 0, .. }) => Vec::new(),
            _ => self.parts(algebra, node, profile),
        };
        while let Some(node) =
            copies.next_ready(&mut pending, |it| parts(algebra, it).into_iter().map(|it| it.1))
        {
            let copy = match parts(algebra, node)[..] {
                [] => profile.radius,
                [(at, side)] if algebra.flow(node, at)? == Some(Flow::Branch) => {
                    piece.conditions.extend(algebra.partials(node, &[at])?.edges[0].condition);
                    copies[&side]
                }
                _ => {
                    let mut operands = algebra.graph().operands_of(node).to_vec();
                    piece
                        .coefficients
                        .extend(operands.iter().filter(|it| copies.get(it).is_none()));
                    operands.iter_mut().for_each(|it| *it = copies.image(*it));
                    algebra.repeat(node, &operands).inspect(|&it| piece.parts.push(it))?
                }
            };
            copies.insert(node, copy);
        }
        let whole = piece.parts.pop().expect("the root has two parts");
        Ok(Piece { radius: profile.radius, whole, ..piece })
    }

    fn centre(&mut self, algebra: &mut Algebra, piece: &Piece) -> Result<Centre> {
        let operator = algebra.operator(piece.whole);
        let nodes = [algebra.operand(piece.whole, 0), algebra.operand(piece.whole, 1), piece.whole];
        let terms = piece.series(algebra, Term::ONE, &nodes, 1)?;
        let [a, b, whole] = [0, 1, 2].map(|at| &terms[at]);
        let [value, slope] = [whole[0], whole[1]].map(|it| self.samples.of_term(algebra, it));
        let (value, slope) = (value?, slope?);
        let is_finite = value.is_finite() && slope.is_finite();
        let is_flat = is_finite && slope == 0.0;
        let has_share = !(a[1].is_zero() || operator == Some(Mul) && b[0].is_zero());
        let is_ratio = is_finite && operator == Some(Div) && b[0].is_zero();
        Ok(Centre { is_finite, is_flat, cancels: is_flat && has_share, is_ratio })
    }

    /// The `x` of a radius `sqrt(x)` whose polynomial is even. By way of the root, the terms of a
    /// second derivative would be as large as `1/x`. Those of a length stay near 1.
    fn radicand_if_even(
        &mut self,
        algebra: &mut Algebra,
        radius: NodeId,
        coefficients: &[Term],
    ) -> Result<Option<NodeId>> {
        let Some((radicand, _)) = algebra.root(radius) else { return Ok(None) };
        if algebra.facts(radicand).squares {
            return Ok(None);
        }
        for &odd in coefficients.iter().skip(1).step_by(2) {
            if self.samples.of_term(algebra, odd)? != 0.0 {
                return Ok(None);
            }
        }
        Ok(Some(radicand))
    }

    fn by_polynomial(
        &mut self,
        algebra: &mut Algebra,
        node: NodeId,
        piece: Piece,
        is_flat: bool,
    ) -> Result<Option<NodeId>> {
        let mut lengths = Vec::new();
        for length in piece.lengths(algebra)? {
            let size = self.samples.of_term(algebra, length)?.abs();
            lengths.extend(size.is_normal().then_some((size, length)));
        }
        lengths.sort_by(|a, b| a.0.total_cmp(&b.0));
        // In units of the least, the coefficients stay within the range of floats.
        let Some(&(_, unit)) = lengths.first() else { return Ok(None) };
        let mut coefficients = piece.series(algebra, unit, &[piece.whole], DEGREE)?.remove(0);
        if is_flat {
            coefficients[1] = Term::ZERO;
        }
        let radicand = self.radicand_if_even(algebra, piece.radius, &coefficients)?;
        // The next derivative must not take the polynomial for a profile.
        let variable = marks::alias(algebra, radicand.unwrap_or(piece.radius))?;
        let mut variable = algebra.quotient(Term::node(variable), unit)?;
        if radicand.is_some() {
            variable = algebra.quotient(variable, unit)?;
            coefficients = coefficients.into_iter().step_by(2).collect();
        }
        let mut polynomial = Term::ZERO;
        for coefficient in coefficients.into_iter().rev() {
            let higher = algebra.product(polynomial, variable)?;
            polynomial = algebra.plus(higher, coefficient)?;
        }
        let polynomial = algebra.node(polynomial)?;
        let Piece { radius, coefficients, conditions, .. } = piece;

        let operands = [marks::alias(algebra, algebra.operand(node, 0))?, algebra.operand(node, 1)];
        let as_written = algebra.repeat(node, &operands)?;
        let mut tests = Vec::new();
        for (_, length) in lengths {
            let length = algebra.node(length).and_then(|it| algebra.magnitude(it))?;
            let sizes = [algebra.magnitude(radius)?, algebra.with_number(Mul, length, NEAR)?];
            tests.push(algebra.operate(Less, &sizes)?);
        }
        // Lengths come from the first terms only, and a higher term may be the larger.
        let mut holds = agrees(algebra, as_written, polynomial)?;
        for Condition { node, holds: is_met } in conditions {
            tests.push(if is_met { node } else { algebra.operate(Not, &[node])? });
        }
        for &test in &tests[1..] {
            holds = algebra.operate(And, &[test, holds])?;
        }
        let shared = FxHashSet::from_iter(coefficients.into_iter().chain([radius]));
        let holds = set_apart(algebra, &[holds], tests[0], &shared)?[0];
        algebra.place_at(node);
        let is_near = algebra.operate(And, &[tests[0], holds])?;
        let is_near = marks::refinement(algebra, is_near)?;
        algebra.rare.insert(is_near);
        algebra.operate(If, &[is_near, polynomial, as_written]).map(Some)
    }
}

impl Piece {
    /// The coefficients of each of `nodes`, in powers of the radius over `unit`.
    fn series(
        &self,
        algebra: &mut Algebra,
        unit: Term,
        nodes: &[NodeId],
        degree: i32,
    ) -> Result<Vec<Vec<Term>>> {
        let mut sites = Sites::around(self.radius, unit, &self.coefficients);
        let zeros = NodeMap::default();
        let mut series = Series::new(algebra, &mut sites, &zeros, 0.0);
        nodes
            .iter()
            .map(|&node| (0..=degree).map(|at| series.coefficient(node, at)).collect())
            .collect()
    }

    /// The radii at which each part changes by its own size, or a function's argument by 1.
    fn lengths(&self, algebra: &mut Algebra) -> Result<Vec<Term>> {
        let nodes = Vec::from_iter(self.parts.iter().flat_map(|&it| [it, algebra.operand(it, 0)]));
        let (terms, mut lengths) = (self.series(algebra, Term::ONE, &nodes, 1)?, Vec::new());
        for (&part, terms) in self.parts.iter().zip(terms.chunks(2)) {
            let (mut size, mut slope) = (terms[0][0], terms[0][1]);
            let is_function = !matches!(algebra.growth(part), Growth::Unknown | Growth::Power(_));
            if is_function && (size.is_zero() || slope.is_zero()) {
                (size, slope) = (Term::ONE, terms[1][1]);
            }
            if !size.is_zero() && !slope.is_zero() {
                lengths.push(algebra.quotient(size, slope)?);
            }
        }
        Ok(lengths)
    }
}

/// Whether `node` divides by its operand at `position`, which can fall to 0.
fn has_pole_at(algebra: &mut Algebra, node: NodeId, position: usize) -> bool {
    divisor_of(algebra, node) == Some(position) && {
        let divisor = algebra.operand_facts(node, position);
        divisor.vanishes && !divisor.negative
    }
}

/// Where `other` is `node` but for rounding, in whatever precision they are computed.
fn agrees(algebra: &mut Algebra, node: NodeId, other: NodeId) -> Result<NodeId> {
    let mut size = algebra.magnitude(node)?;
    if matches!(algebra.operator(node), Some(Add | Sub)) {
        let term = algebra.magnitude(algebra.operand(node, 0))?;
        size = algebra.operate(Add, &[size, term])?;
    }
    let error = algebra.operate(Sub, &[other, node])?;
    let error = algebra.magnitude(error)?;
    let share = algebra.with_number(Div, error, TOLERANCE)?;
    let sum = algebra.operate(Add, &[size, share])?;
    algebra.operate(Equal, &[sum, size])
}
