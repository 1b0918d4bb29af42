//! The singular sites of a derivative's formula, and how each node depends on them.

use rustc_hash::FxHashSet;

use super::algebra::{Algebra, Term};
use super::facts::Facts;
use super::guards::steep_at;
use super::marks::{is_alias, side_of};
use crate::graph::Operator::*;
use crate::graph::builtins::Growth;
use crate::graph::{NodeId, NodeMap, Op};

/// The most negative power that a series has. A node with a lower one gets no limit.
pub(super) const LOWEST_POWER: i32 = -12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum SiteKind {
    /// A root or a length, in whose powers the formula is expanded where it is 0.
    Root,
    /// The slope of `abs`, which takes each sign in turn where it is 0.
    Side,
    /// Any other function that is not smooth at a point. No series holds across it.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SingularSite {
    pub kind: SiteKind,
    /// Whether the mean of its sides may be wrong, as where the argument touches 0 without crossing
    /// it, so that `abs` has no kink there.
    pub touches: bool,
    /// Equal for sites that are one.
    key: u64,
}

impl SingularSite {
    /// Its place in a set of sides, which it may share with others.
    pub fn bit(self) -> u64 {
        1 << (self.key % 64)
    }
}

/// Which sites a node depends on. One variable serves them all, so they must not meet.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum SiteReach {
    #[default]
    None,
    One(SingularSite),
    /// A sum of terms, each with one site.
    Apart,
    Mixed,
}

impl SiteReach {
    fn sum(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, only) | (only, Self::None) => only,
            (Self::Mixed, _) | (_, Self::Mixed) => Self::Mixed,
            _ if self == other => self,
            _ => Self::Apart,
        }
    }

    fn product(self, other: Self) -> Self {
        match self.sum(other) {
            Self::Apart if self != Self::None && other != Self::None => Self::Mixed,
            reach => reach,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Dependence {
    /// The site that the node is.
    pub site: Option<SingularSite>,
    pub reach: SiteReach,
    /// The lowest power that its series can have.
    pub lowest: i32,
    /// Whether its series has other terms than the constant one.
    pub has_series: bool,
    /// Whether that term can differ from the node's own value.
    pub has_limit: bool,
    /// The sides that it depends on, and those for which 0 is not the mean of both: it multiplies
    /// them by themselves, or they touch.
    pub sides: u64,
    pub squared_sides: u64,
}

impl Dependence {
    fn sum(self, other: Self) -> Self {
        Self {
            site: None,
            reach: self.reach.sum(other.reach),
            lowest: self.lowest.min(other.lowest),
            has_series: self.has_series || other.has_series,
            has_limit: self.has_limit || other.has_limit,
            sides: self.sides | other.sides,
            squared_sides: self.squared_sides | other.squared_sides,
        }
    }

    fn product(self, other: Self) -> Self {
        let sum = self.sum(other);
        Self {
            reach: self.reach.product(other.reach),
            lowest: (self.lowest + other.lowest).max(LOWEST_POWER - 1),
            squared_sides: sum.squared_sides | self.sides & other.sides,
            ..sum
        }
    }

    /// That of a smooth function of it.
    fn smooth(self) -> Self {
        Self { lowest: 0, ..self.product(self) }
    }
}

pub(super) struct Sites {
    /// The keys of the roots to expand in; `None` for all.
    roots: Option<FxHashSet<u64>>,
    /// The nodes from here on are made for the series, and are no sites.
    end: usize,
    /// Whether the entries go into a loop, where later turns may square a mean of two sides.
    pub are_carried: bool,
    /// For a plain Taylor series, which has no sites: the node that it is in, and that node's unit.
    pub centre: Option<(NodeId, Term)>,
    known: NodeMap<Dependence>,
}

impl Sites {
    pub fn new(algebra: &Algebra, roots: Option<FxHashSet<u64>>) -> Self {
        Self {
            roots,
            end: algebra.graph().nodes().len(),
            are_carried: false,
            centre: None,
            known: NodeMap::default(),
        }
    }

    /// For series in `centre`, with the nodes `fixed` at their own values.
    pub fn around(centre: NodeId, unit: Term, fixed: &[NodeId]) -> Self {
        let mut known = NodeMap::default();
        fixed.iter().for_each(|&node| known.insert(node, Dependence::default()));
        known
            .insert(centre, Dependence { has_series: true, has_limit: true, ..Default::default() });
        Self { roots: None, end: 0, are_carried: false, centre: Some((centre, unit)), known }
    }

    pub fn of(&mut self, algebra: &mut Algebra, root: NodeId) -> Dependence {
        let mut pending = Vec::from_iter(self.known.get(&root).is_none().then_some(root));
        while let Some(node) = self
            .known
            .next_ready(&mut pending, |it| algebra.graph().operands_of(it).iter().copied())
        {
            self.known.insert(node, self.compute(algebra, node));
        }
        self.known[&root]
    }

    pub fn is_root(&mut self, algebra: &mut Algebra, node: NodeId) -> bool {
        self.of(algebra, node).site.is_some_and(|site| site.kind == SiteKind::Root)
    }

    fn site(&self, algebra: &mut Algebra, node: NodeId) -> Option<SingularSite> {
        if node.index() >= self.end {
            return None;
        }
        if let Some(operand) = side_of(algebra.graph(), node) {
            let Facts { key, contact, .. } = algebra.facts(operand);
            let touches = contact > 1 || self.are_carried;
            return Some(SingularSite { kind: SiteKind::Side, touches, key });
        }
        let is_hypot = algebra.growth(node) == Growth::Length;
        if !is_hypot && steep_at(algebra, node).is_none() {
            return None;
        }
        let (own, root) = (algebra.facts(node), algebra.root(node));
        let operand = algebra.operand_facts(node, 0);
        // `sqrt(x^4)` and `cbrt(x^3)` are smooth, so a series in them would lose their own slopes.
        let is_expanded = match root {
            Some((_, 3)) => operand.contact == 1,
            _ => (root.is_some() || is_hypot) && (own.contact == 1 || self.roots.is_some()),
        } && !own.hides_site
            && self.roots.as_ref().is_none_or(|roots| roots.contains(&own.key));
        let key = root.map_or(own.key, |(_, degree)| operand.key ^ u64::from(degree));
        let kind = if is_expanded { SiteKind::Root } else { SiteKind::Other };
        (!is_hypot || own.vanishes).then_some(SingularSite { kind, touches: false, key })
    }

    fn compute(&self, algebra: &mut Algebra, node: NodeId) -> Dependence {
        let site = self.site(algebra, node);
        let graph = algebra.graph();
        let operands = graph.operands_of(node);
        let of = |position: usize| self.known[&operands[position]];
        let all = (0..operands.len()).map(of).fold(Dependence::default(), Dependence::sum);
        let inner = match graph.node(node).op {
            _ if is_alias(graph, node) => Dependence { lowest: 0, ..all },
            Op::Operator(Add | Sub | Neg) => all,
            Op::Operator(Mul) => of(0).product(of(1)),
            Op::Operator(Div) if of(1).site.is_some_and(|site| site.kind == SiteKind::Root) => {
                of(0).product(Dependence { lowest: -1, has_limit: true, ..of(1) })
            }
            Op::Operator(Div) => of(0).product(of(1).smooth()),
            Op::Operator(If) => Dependence { has_limit: all.has_limit, ..of(1).sum(of(2)) },
            Op::Require(_) | Op::After => Dependence { site: None, ..of(1) },
            _ => all.smooth(),
        };
        let Some(site) = site else { return inner };
        let is_side = site.kind == SiteKind::Side;
        Dependence {
            site: Some(site),
            reach: inner.reach.product(SiteReach::One(site)),
            has_series: !is_side && (inner.has_series || site.kind == SiteKind::Root),
            has_limit: inner.has_limit || is_side,
            sides: inner.sides | if is_side { site.bit() } else { 0 },
            squared_sides: inner.squared_sides | if site.touches { site.bit() } else { 0 },
            ..inner
        }
    }
}
