//! What a formula's structure says about a node: where it can vanish, blow up or be rough.
//!
//! These facts decide which singular points get code of their own. Where one is too cautious, a
//! derivative is not finite that could have been.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::marks;
use super::seeds::{Seeds, past};
use crate::graph::builtins::Growth;
use crate::graph::{Graph, NodeId, NodeMap, Op, Operator};
use crate::passes::constants::Folder;
use crate::passes::translate::Sink;

/// The ways in which a value can become infinite as the variables move.
#[derive(Clone, Copy, Default)]
pub(super) struct Infinities {
    /// Like a negative power of something that vanishes.
    pub pole: bool,
    /// Faster than any power.
    pub exponential: bool,
    /// In any other way, such as a logarithm's.
    pub other: bool,
}

impl Infinities {
    const OTHER: Self = Self { pole: false, exponential: false, other: true };

    fn or(self, second: Self) -> Self {
        Self {
            pole: self.pole || second.pole,
            exponential: self.exponential || second.exponential,
            other: self.other || second.other,
        }
    }

    /// Whether it can be large in a way that has a known reciprocal.
    pub fn can_be_huge(self) -> bool {
        self.pole || self.exponential
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    /// Equal for nodes that are written alike.
    pub key: u64,
    /// Its value, if it is arithmetic on numbers.
    pub constant: Option<f64>,
    /// Whether it reads a variable that the derivative is by.
    pub moves: bool,
    /// Whether it reads such a variable or an input.
    pub varies: bool,
    pub negative: bool,
    /// Whether it can be 0, if only by underflow.
    pub zero: bool,
    /// Whether varying can make it exactly 0.
    pub vanishes: bool,
    /// The highest order to which it can touch a constant: 1 for `x`, and 2 for `cos(x)`.
    pub contact: u8,
    /// Whether it is not linear piece by piece.
    curved: bool,
    /// The variables that make it vary, by the lowest bits of their indices.
    variables: u32,
    /// Whether it is a sum of squares, whose derivatives are zero where it is.
    pub squares: bool,
    pub infinite: Infinities,
    /// Whether it can grow faster than the variables that the derivative is by.
    pub outgrows: bool,
    /// Whether it has a divisor that depends on those variables, and so can be tiny where they are large.
    pub falls: bool,
    /// Whether its slope can be infinite where it is finite, beyond what `limits` resolves.
    pub steep: bool,
    /// Whether it can have a step, a kink or an infinite slope.
    pub rough: bool,
    /// Whether it may depend on a singular site that lies out of sight, in a loop.
    pub hides_site: bool,
}

impl Facts {
    /// Those of a variable, with a bit for it among `variables` if it varies.
    fn of_variable(moves: bool, variables: u32) -> Self {
        let varies = variables != 0;
        let own = Self { moves, varies, contact: varies.into(), variables, ..Self::default() };
        own.join(own)
    }

    /// What they say of a loop's value that this one leads to.
    pub fn as_past(self) -> u64 {
        let bits = [
            (self.curved, past::CURVED),
            (self.rough, past::ROUGH),
            (self.steep, past::STEEP),
            (self.infinite.can_be_huge() || self.infinite.other, past::INFINITE),
            (self.outgrows, past::OUTGROWS),
            (self.falls, past::FALLS),
        ];
        bits.iter().filter(|bit| bit.0).map(|bit| bit.1).sum()
    }

    /// Those of a loop's value, which any number of turns may have made.
    fn with_past(self, bits: u64) -> Self {
        let rough = bits & past::ROUGH != 0;
        let has = |bit| self.moves && bits & bit != 0;
        Self {
            contact: if has(past::CURVED) { u8::MAX } else { 1 },
            curved: has(past::CURVED),
            variables: if self.moves { u32::MAX } else { self.variables },
            infinite: Infinities { other: has(past::INFINITE), ..Infinities::default() },
            outgrows: has(past::OUTGROWS),
            falls: has(past::FALLS),
            steep: has(past::STEEP),
            rough,
            hides_site: has(past::SITE),
            ..self
        }
    }

    /// Those of a function of both, of which nothing else is known.
    fn join(self, second: Self) -> Self {
        let varies = self.varies || second.varies;
        Self {
            moves: self.moves || second.moves,
            varies,
            negative: true,
            zero: true,
            vanishes: varies,
            contact: self.contact.max(second.contact),
            curved: self.curved || second.curved,
            variables: self.variables | second.variables,
            infinite: self.infinite.or(second.infinite),
            outgrows: self.outgrows || second.outgrows,
            falls: self.falls || second.falls,
            steep: self.steep || second.steep,
            rough: self.rough || second.rough,
            hides_site: self.hides_site || second.hides_site,
            ..Self::default()
        }
    }

    /// Those of a smooth function of it.
    fn curve(self) -> Self {
        Self { curved: self.varies, ..self.join(self) }
    }

    fn plus(self, second: Self) -> Self {
        let sum = self.join(second);
        if self.negative || second.negative {
            // As in `x - sin(x)`, the leading terms can cancel.
            let cancels = sum.curved && self.variables & second.variables != 0;
            return Self { contact: if cancels { u8::MAX } else { sum.contact }, ..sum };
        }
        let stays_positive = |it: Self| !it.vanishes && (it.varies || !it.zero);
        Self {
            negative: false,
            zero: self.zero && second.zero,
            vanishes: sum.varies && !stays_positive(self) && !stays_positive(second),
            squares: self.squares && second.squares,
            ..sum
        }
    }

    fn times(self, second: Self) -> Self {
        let scales = |a: Self, b: Self| a.squares && b.constant.is_some_and(|it| it > 0.0);
        Self {
            negative: self.negative || second.negative,
            zero: self.zero || second.zero || self.varies && second.varies,
            vanishes: self.vanishes || second.vanishes,
            contact: self.contact.saturating_add(second.contact),
            curved: self.curved || second.curved || self.varies && second.varies,
            outgrows: self.outgrows || second.outgrows || self.moves && second.moves,
            squares: scales(self, second) || scales(second, self),
            ..self.join(second)
        }
    }

    fn inverse(self) -> Self {
        let Infinities { exponential, pole, other } = self.infinite;
        let vanishes = self.vanishes;
        Self {
            constant: self.constant.map(f64::recip),
            zero: self.zero || self.varies,
            vanishes: pole || other,
            falls: self.moves,
            curved: self.varies,
            squares: false,
            // The zeros of sums of exponentials are accidents, and lie at no round numbers.
            infinite: Infinities {
                pole: vanishes && !exponential,
                exponential: exponential && self.zero && !vanishes,
                other: vanishes && exponential || other,
            },
            ..self
        }
    }

    fn power(self, exponent: f64) -> Self {
        let size = exponent.abs();
        let is_whole = size.fract() == 0.0;
        let power = Self {
            constant: None,
            negative: self.negative && is_whole && size % 2.0 == 1.0,
            zero: self.zero || self.varies,
            contact: (f64::from(self.contact) * size).ceil() as u8,
            curved: self.varies,
            squares: size % 2.0 == 0.0 && size > 0.0,
            outgrows: self.outgrows || size > 1.0,
            steep: self.steep || size < 1.0 && self.vanishes,
            rough: self.rough || !is_whole,
            ..self
        };
        if exponent < 0.0 { power.inverse() } else { power }
    }

    fn square_root(self) -> Self {
        let steep = self.steep || self.rough && !self.squares && self.vanishes;
        Self { steep, zero: self.zero, outgrows: self.infinite.can_be_huge(), ..self.power(0.5) }
    }

    /// Those of `exp` of it. That of a logarithm is a mere power.
    fn exponential(self) -> Self {
        let other = self.infinite.other;
        let infinite = Infinities { pole: false, exponential: true, other };
        Self { negative: false, vanishes: other, infinite, outgrows: true, ..self.curve() }
    }
}

#[derive(Default)]
pub(super) struct Analysis {
    known: NodeMap<Facts>,
    pending: Vec<NodeId>,
}

impl Analysis {
    pub fn of(&mut self, graph: &Graph, seeds: &Seeds, root: NodeId) -> Facts {
        self.pending.push(root);
        let operands = |node| graph.operands_of(node).iter().copied();
        while let Some(node) = self.known.next_ready(&mut self.pending, operands) {
            let mut facts = self.compute(graph, seeds, node);
            (facts.key, facts.constant) = (self.key(graph, node), self.constant(graph, node));
            if matches!(graph.node(node).op, Op::Call(builtin) if builtin.is_even()) {
                facts.contact = facts.contact.saturating_mul(2);
            }
            if !facts.moves {
                facts.infinite = Infinities::default();
                (facts.steep, facts.outgrows) = (false, false);
            }
            self.known.insert(node, facts);
        }
        self.known[&root]
    }

    fn key(&self, graph: &Graph, node: NodeId) -> u64 {
        let (op, mut hasher) = (&graph.node(node).op, FxBuildHasher.build_hasher());
        std::mem::discriminant(op).hash(&mut hasher);
        match op {
            Op::Input(index) | Op::Param(index) | Op::Result(index) => index.hash(&mut hasher),
            Op::Number(number) => number.to_bits().hash(&mut hasher),
            Op::Constant(constant) => constant.hash(&mut hasher),
            Op::Operator(operator) => operator.hash(&mut hasher),
            Op::Call(builtin) => builtin.name().hash(&mut hasher),
            Op::Length(array, axis) => (Arc::as_ptr(array), axis).hash(&mut hasher),
            Op::Entry(array) => Arc::as_ptr(array).hash(&mut hasher),
            _ => node.hash(&mut hasher),
        }
        for operand in graph.operands_of(node) {
            // The hasher is linear between its rotations, so each operand gets one.
            hasher.write_u64(hasher.finish() ^ self.known[operand].key);
        }
        hasher.finish()
    }

    fn constant(&self, graph: &Graph, node: NodeId) -> Option<f64> {
        use Operator::{Add, Div, Mul, Neg, Sub};
        let operands = graph.operands_of(node);
        let of = |at: usize| self.known[operands.get(at)?].constant;
        match graph.node(node).op {
            Op::Number(number) => Some(number),
            Op::Constant(constant) => Some(constant.value()),
            Op::Operator(operator @ (Neg | Add | Sub | Mul | Div)) => {
                Folder.strict(operator, &[of(0), of(1)][..operands.len()])
            }
            _ => None,
        }
    }

    fn compute(&self, graph: &Graph, seeds: &Seeds, node: NodeId) -> Facts {
        use Growth::*;
        let operands = graph.operands_of(node);
        let of = |position: usize| self.known[&operands[position]];
        let all = || (0..operands.len()).map(of).fold(Facts::default(), Facts::join);
        let bounded = || Facts { infinite: Infinities::default(), ..all().curve() };
        let unknown = || Facts { infinite: Infinities::OTHER, ..all().curve() };
        // It may touch 0 to any order, as `jn(n, x)` does.
        let opaque =
            || Facts { rough: true, contact: u8::MAX * u8::from(all().varies), ..unknown() };
        let op = &graph.node(node).op;
        match op {
            Op::Input(index) | Op::Param(index) => {
                let moves = !seeds.of(op).is_empty();
                let varies = moves || matches!(op, Op::Input(_));
                let own = Facts::of_variable(moves, u32::from(varies) << (index % u32::BITS));
                seeds.loop_value(op).map_or(own, |value| own.with_past(value.past))
            }
            // A length is like a parameter, and an entry like an input.
            Op::Length(..) => Facts::of_variable(false, 0),
            Op::Entry(_) if !all().moves => Facts::of_variable(false, 1 << (u32::BITS - 1)),
            &Op::Number(number) => {
                Facts { zero: number == 0.0, negative: number < 0.0, ..Facts::default() }
            }
            Op::Constant(_) => Facts::default(),
            _ if marks::is_alias(graph, node) => Facts { infinite: Infinities::OTHER, ..of(0) },
            Op::Operator(operator) => match operator {
                Operator::Add => of(0).plus(of(1)),
                Operator::Sub => of(0).plus(Facts { negative: true, ..of(1) }),
                Operator::Neg => Facts { negative: true, squares: false, ..of(0) },
                Operator::Mul if of(0).key == of(1).key => of(0).power(2.0),
                Operator::Mul => of(0).times(of(1)),
                Operator::Div => of(0).times(of(1).inverse()),
                Operator::Pow => match of(1).constant {
                    Some(0.5) => of(0).square_root(),
                    Some(exponent) => of(0).power(exponent),
                    None if !of(0).varies => all().exponential(),
                    None => {
                        let sign = if is_negation(graph, operands[1]) { -1.0 } else { 1.0 };
                        let power = of(0).power(0.75 * sign);
                        let mut joined = power.join(of(1));
                        // With the other sign of the exponent, its zeros are poles.
                        joined.infinite.other = true;
                        // Nothing bounds the exponent's size.
                        Facts { contact: u8::MAX, outgrows: true, ..joined }
                    }
                },
                Operator::If => {
                    let Facts { moves, varies, .. } = all();
                    Facts { moves, varies, rough: true, ..of(1).join(of(2)) }
                }
                _ => Facts { negative: false, steep: false, rough: true, ..bounded() },
            },
            Op::Call(builtin) => match builtin.growth {
                Power(exponent) => of(0).power(exponent),
                Root(2) => of(0).square_root(),
                Root(odd) => {
                    Facts { negative: of(0).negative, ..of(0).power(1.0 / f64::from(odd)) }
                }
                Length => of(0).power(2.0).plus(of(1).power(2.0)).square_root(),
                Magnitude => Facts { negative: false, rough: true, ..of(0) },
                Hyperbolic(_) if !builtin.is_never_negative() => of(0).exponential().join(of(0)),
                Exponential | Hyperbolic(_) => of(0).exponential(),
                Saturating if builtin.is_never_negative() => {
                    Facts { negative: false, vanishes: false, ..bounded() }
                }
                Bounded | Peaked | Saturating | Arctangent => bounded(),
                SteepAtOne(true) => Facts { steep: true, rough: true, ..bounded() },
                SteepAtOne(false) => Facts { steep: true, rough: true, ..unknown() },
                Logarithmic | Smooth => unknown(),
                ProductSum => of(0).times(of(1)).plus(of(2)),
                Linear => all(),
                Choice => Facts { rough: true, ..all() },
                Angle => Facts { rough: true, ..unknown() },
                Unknown => opaque(),
            },
            Op::Require(_) | Op::After => Facts { squares: false, ..of(1) },
            _ => opaque(),
        }
    }
}

pub(super) fn is_negation(graph: &Graph, node: NodeId) -> bool {
    matches!(graph.node(node).op, Op::Operator(Operator::Neg))
}
