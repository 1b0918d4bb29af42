//! Sums and products of derivatives, without the operations that signs, ones and twos would cost.

use std::ops::Neg;

use rustc_hash::{FxHashMap, FxHashSet};

use super::branches::Condition;
use super::facts::{Analysis, Facts, is_negation};
use super::{Seed, Seeds};
use crate::base::error::{Error, Result, Span};
use crate::graph::builtins::{self, Growth};
use crate::graph::{Graph, GraphBuilder, NodeId, Op, Operator};
use crate::passes::Formulas;

/// The largest scale that a term carries. It keeps overflow close to where it would have been.
const MAX_SCALE: f64 = 16.0;
/// How many edges sweeps may follow for each operation allowed. Many follow one at no operation.
const STEPS_PER_OPERATION: usize = 8;

/// A node, or 1, times zero or a power of two. Such a factor is exact in every number type.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Term {
    scale: f64,
    node: Option<NodeId>,
    /// One more factor, which comes after all others: how fast a divisor changes for its size. The
    /// slope of `1/x` underflows where that of `k*(1/x)` need not.
    rate: Option<NodeId>,
}

impl Term {
    pub const ZERO: Self = Self { scale: 0.0, ..Self::ONE };
    pub const ONE: Self = Self { scale: 1.0, node: None, rate: None };

    pub fn node(node: NodeId) -> Self {
        Self { node: Some(node), ..Self::ONE }
    }

    /// The same value, as a factor that waits for all others.
    pub fn as_rate(self) -> Self {
        if self.rate.is_some() { self } else { Self { node: None, rate: self.node, ..self } }
    }

    pub fn rate(self) -> Option<NodeId> {
        self.rate
    }

    pub fn is_zero(self) -> bool {
        self.scale == 0.0
    }

    pub fn is_constant(self) -> bool {
        self.node.or(self.rate).is_none()
    }

    pub fn over(self, scale: f64) -> Self {
        Self { scale: self.scale / scale, ..self }
    }
}

impl Neg for Term {
    type Output = Self;

    fn neg(self) -> Self {
        self.over(-1.0)
    }
}

impl Seed {
    pub(super) fn term(self) -> Term {
        self.speed.map_or(Term::ONE, Term::node)
    }
}

fn is_scale(number: f64) -> bool {
    (MAX_SCALE.recip()..=MAX_SCALE).contains(&number.abs()) && number.to_bits() << 12 == 0
}

pub(super) struct Algebra<'a> {
    builder: &'a mut GraphBuilder,
    pub formulas: &'static Formulas,
    pub seeds: &'a Seeds,
    /// The place of the operation whose derivative is being made.
    pub span: Span,
    analysis: Analysis,
    /// The call that gives the derivatives of each host call.
    pub host_calls: FxHashMap<NodeId, NodeId>,
    numbers: FxHashMap<u64, NodeId>,
    quotients: FxHashMap<(Option<NodeId>, NodeId), NodeId>,
    /// The divisor of each rate `1/b` that will likely have one use, where a division saves a product.
    lone_reciprocals: FxHashMap<NodeId, NodeId>,
    /// The conditions that seldom hold.
    pub rare: FxHashSet<NodeId>,
    /// Not 0 where a factor that now moves held a product still in the functions.
    pub released: Term,
    steps: usize,
}

impl<'a> Algebra<'a> {
    pub fn new(
        builder: &'a mut GraphBuilder,
        formulas: &'static Formulas,
        seeds: &'a Seeds,
    ) -> Self {
        Self {
            builder,
            formulas,
            seeds,
            span: Span::NOWHERE,
            analysis: Analysis::default(),
            host_calls: FxHashMap::default(),
            numbers: FxHashMap::default(),
            lone_reciprocals: FxHashMap::default(),
            quotients: FxHashMap::default(),
            rare: FxHashSet::default(),
            released: Term::ZERO,
            steps: 0,
        }
    }

    /// Makes `released` a constant, since one loop cannot test what holds in the turns of another.
    pub fn release_everywhere(&mut self) {
        self.released = if self.released.is_zero() { Term::ZERO } else { Term::ONE };
    }

    pub fn graph(&self) -> &Graph {
        self.builder.graph()
    }

    pub fn operand(&self, node: NodeId, position: usize) -> NodeId {
        self.graph().operands_of(node)[position]
    }

    /// That of the built-in that `node` calls. Any other node's is unknown.
    pub fn growth(&self, node: NodeId) -> Growth {
        if let Op::Call(it) = self.graph().node(node).op { it.growth } else { Growth::Unknown }
    }

    /// The operator that `node` applies, if it applies one.
    pub fn operator(&self, node: NodeId) -> Option<Operator> {
        if let Op::Operator(it) = self.graph().node(node).op { Some(it) } else { None }
    }

    /// Gives the nodes that follow the place of `node`.
    pub fn place_at(&mut self, node: NodeId) {
        self.span = self.graph().node(node).span;
    }

    pub fn facts(&mut self, node: NodeId) -> Facts {
        self.analysis.of(self.builder.graph(), self.seeds, node)
    }

    pub fn operand_facts(&mut self, node: NodeId, position: usize) -> Facts {
        self.facts(self.operand(node, position))
    }

    /// The radicand and the degree of `node`, if it is a root.
    pub fn root(&mut self, node: NodeId) -> Option<(NodeId, u8)> {
        let degree = match (self.operator(node), self.growth(node)) {
            (Some(Operator::Pow), _) if self.operand_facts(node, 1).constant == Some(0.5) => 2,
            (_, Growth::Root(degree)) => degree,
            _ => return None,
        };
        Some((self.operand(node, 0), degree))
    }

    pub fn max_operations(&self) -> usize {
        self.builder.max_operations()
    }

    pub fn count_steps(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        let limit = self.builder.max_operations();
        if self.steps / STEPS_PER_OPERATION > limit {
            let error = Error::too_many(limit, "operations");
            return Err(self.graph().sources.locate(error, self.span));
        }
        Ok(())
    }

    pub fn push(&mut self, op: Op, operands: &[NodeId]) -> Result<NodeId> {
        self.builder.push(op, operands, self.span)
    }

    pub fn operate(&mut self, operator: Operator, operands: &[NodeId]) -> Result<NodeId> {
        self.push(Op::Operator(operator), operands)
    }

    pub fn with_number(&mut self, operator: Operator, node: NodeId, number: f64) -> Result<NodeId> {
        self.signed_number(number).and_then(|number| self.operate(operator, &[node, number]))
    }

    /// The operation of `node`, on other operands.
    pub fn repeat(&mut self, node: NodeId, operands: &[NodeId]) -> Result<NodeId> {
        self.push(self.graph().node(node).op.clone(), operands)
    }

    pub fn call(&mut self, name: &str, operands: &[NodeId]) -> Result<NodeId> {
        self.push(Op::Call(builtins::named(name).next().expect("it is built in")), operands)
    }

    pub fn negated(&mut self, node: NodeId) -> Result<NodeId> {
        if is_negation(self.graph(), node) {
            return Ok(self.operand(node, 0));
        }
        self.operate(Operator::Neg, &[node])
    }

    /// `abs` is there for complex numbers too, which have no order.
    pub fn magnitude(&mut self, node: NodeId) -> Result<NodeId> {
        self.call("abs", &[node])
    }

    pub fn number(&mut self, number: f64) -> Result<NodeId> {
        // Negating a zero term must not show.
        self.signed_number(number + 0.0)
    }

    /// From here on each number that is used has a new node.
    pub fn forget_numbers(&mut self) {
        self.numbers.clear();
    }

    pub fn constant(&mut self, number: f64) -> Result<Term> {
        self.number(number).map(|node| self.term(node))
    }

    pub fn signed_number(&mut self, number: f64) -> Result<NodeId> {
        if let Some(&node) = self.numbers.get(&number.to_bits()) {
            return Ok(node);
        }
        let node = self.builder.push(Op::Number(number), &[], Span::NOWHERE)?;
        self.numbers.insert(number.to_bits(), node);
        Ok(node)
    }

    pub fn term(&self, node: NodeId) -> Term {
        match self.graph().node(node).op {
            Op::Number(scale) if scale == 0.0 || is_scale(scale) => Term { scale, ..Term::ONE },
            _ => Term::node(node),
        }
    }

    pub fn node(&mut self, term: Term) -> Result<NodeId> {
        let term = self.with_rate_applied(term)?;
        match (term.scale, term.node) {
            (scale, None) => self.number(scale),
            (1.0, Some(node)) => Ok(node),
            (-1.0, Some(node)) => self.operate(Operator::Neg, &[node]),
            (scale, Some(node)) => {
                let scale = self.number(scale)?;
                self.operate(Operator::Mul, &[scale, node])
            }
        }
    }

    /// Whether `term` is a constant, or just the speed of a variable.
    pub fn is_speed(&self, term: Term) -> bool {
        let is_input = |node| matches!(self.graph().node(node).op, Op::Input(_));
        term.rate.is_none() && term.node.is_none_or(is_input)
    }

    pub fn with_rate_applied(&mut self, term: Term) -> Result<Term> {
        let Some(rate) = term.rate else { return Ok(term) };
        let rest = Term { rate: None, ..term };
        match self.lone_reciprocals.remove(&rate) {
            Some(divisor) => self.quotient(rest, Term::node(divisor)),
            None => self.product(rest, Term::node(rate)),
        }
    }

    fn scaled(&mut self, scale: f64, node: Option<NodeId>) -> Result<Term> {
        let term = Term { scale, node, rate: None };
        if is_scale(scale) { Ok(term) } else { self.node(term).map(|node| self.term(node)) }
    }

    /// The product in which an exact zero beats an infinity.
    pub fn mulzero(&mut self, a: Term, b: Term) -> Result<Term> {
        match (a.node, b.node) {
            (Some(x), Some(y)) if self.facts(x).constant.is_none_or(|it| it == 0.0) => {
                let node = self.call("mulzero", &[x, y])?;
                self.scaled(a.scale * b.scale, Some(node))
            }
            _ => self.product(a, b),
        }
    }

    pub fn product(&mut self, a: Term, b: Term) -> Result<Term> {
        if let (Some(rate), Some(_)) = (a.rate, b.rate) {
            let rest = self.product(Term { rate: None, ..a }, b)?;
            return self.product(rest, Term::node(rate));
        }
        let node = match (a.node, b.node) {
            _ if a.is_zero() || b.is_zero() => return Ok(Term::ZERO),
            (Some(x), Some(y)) => Some(self.operate(Operator::Mul, &[x, y])?),
            (x, y) => x.or(y),
        };
        Ok(Term { rate: a.rate.or(b.rate), ..self.scaled(a.scale * b.scale, node)? })
    }

    pub fn quotient(&mut self, a: Term, b: Term) -> Result<Term> {
        if b.is_constant() && !b.is_zero() {
            return self.product(a, Term::ONE.over(b.scale));
        }
        let scale = if a.is_zero() { 1.0 } else { a.scale };
        let operands = [self.node(Term { rate: None, ..a.over(scale) })?, self.node(b)?];
        let node = self.operate(Operator::Div, &operands)?;
        Ok(Term { rate: a.rate, ..self.scaled(scale, Some(node))? })
    }

    /// `a/b`. If it is one of `several` with that divisor, they share a reciprocal.
    pub fn shared_quotient(&mut self, a: Term, b: NodeId, several: bool) -> Result<Term> {
        let unit = Term { scale: 1.0, rate: None, ..a };
        let quotient = match self.quotients.get(&(a.node, b)) {
            _ if a.rate.is_some() && a.node == Some(b) => return Ok(Term { node: None, ..a }),
            Some(&known) => {
                self.lone_reciprocals.remove(&known);
                known
            }
            None if several && a.node.is_some() => {
                let inverse = self.shared_quotient(Term::ONE, b, true)?;
                self.product(unit, inverse).and_then(|it| self.node(it))?
            }
            None => {
                let quotient = self.quotient(unit, Term::node(b)).and_then(|it| self.node(it))?;
                self.lone_reciprocals
                    .extend((!several && a.node.is_none()).then_some((quotient, b)));
                quotient
            }
        };
        // Equal rates must be one node, or a sum could not keep them last.
        self.quotients.insert((a.node, b), quotient);
        Ok(Term { node: Some(quotient), ..a })
    }

    pub fn plus(&mut self, a: Term, b: Term) -> Result<Term> {
        if a.is_zero() || b.is_zero() {
            return Ok(if a.is_zero() { b } else { a });
        }
        if let Some(rate) = a.rate.filter(|_| a.rate == b.rate) {
            let sum = self.plus(Term { rate: None, ..a }, Term { rate: None, ..b })?;
            return self.product(sum, Term::node(rate).as_rate());
        }
        let (a, b) = (self.with_rate_applied(a)?, self.with_rate_applied(b)?);
        let sum = a.scale + b.scale;
        if a.node == b.node && (a.node.is_none() || a.scale.abs() == b.scale.abs()) {
            return if sum == 0.0 { Ok(Term::ZERO) } else { self.scaled(sum, a.node) };
        }
        let (a, b) = if a.scale < 0.0 && b.scale > 0.0 { (b, a) } else { (a, b) };
        let size = if a.scale.abs() == b.scale.abs() { a.scale.abs() } else { 1.0 };
        let operands = [a, b].map(|term| self.node(term.over(size.copysign(term.scale))));
        let [x, y] = operands;
        let differ = (a.scale < 0.0) != (b.scale < 0.0);
        let node = self.operate(if differ { Operator::Sub } else { Operator::Add }, &[x?, y?])?;
        self.scaled(size.copysign(a.scale), Some(node))
    }

    /// `rare`, for use where `condition` holds. It refers to `usual` too, which so stays out of any
    /// branch, where batches would run it more slowly.
    pub fn sharing(&mut self, condition: NodeId, rare: NodeId, usual: NodeId) -> Result<NodeId> {
        if self.graph().operands_of(usual).is_empty() {
            return Ok(rare);
        }
        self.operate(Operator::If, &[condition, rare, usual])
    }

    /// `yes` where `condition` is met, else `no`.
    pub fn choose(&mut self, condition: impl Into<Condition>, yes: Term, no: Term) -> Result<Term> {
        let condition = condition.into();
        let (yes, no) = (self.with_rate_applied(yes)?, self.with_rate_applied(no)?);
        if yes == no {
            return Ok(yes);
        }
        // A sign stays inside, or the other side's zero would come out negative.
        let shared = yes.scale.abs().max(no.scale.abs());
        let fits = |term: Term| term.node.is_none() || term.scale.abs() == shared;
        let scale =
            if fits(yes) && fits(no) && yes.node.or(no.node).is_some() { shared } else { 1.0 };
        let (yes, no) = (self.node(yes.over(scale))?, self.node(no.over(scale))?);
        let (mut yes, no) = if condition.holds { (yes, no) } else { (no, yes) };
        if self.rare.contains(&condition.node) {
            yes = self.sharing(condition.node, yes, no)?;
        }
        let node = self.operate(Operator::If, &[condition.node, yes, no])?;
        self.scaled(scale, Some(node))
    }
}
