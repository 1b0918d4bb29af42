//! A formula as a Laurent series in the root that is 0, with a node for each coefficient.
//!
//! Which root that is shows only when the program runs. One that is not 0 is a plain function, and
//! its negative powers have coefficients of 0. For `profiles`, the root is known and the series is Taylor's.

use rustc_hash::FxHashMap;

use super::algebra::{Algebra, Term};
use super::branches::Condition;
use super::marks::{self, side_of};
use super::rules::is_condition;
use super::sites::{LOWEST_POWER, Sites};
use crate::base::error::Result;
use crate::graph::Operator::*;
use crate::graph::builtins::{Body, Growth};
use crate::graph::{NodeId, NodeMap, Op};

/// How a root behaves where it is 0.
#[derive(Clone, Copy)]
pub(super) struct Zero {
    pub condition: NodeId,
    /// 1 where it is the series' variable, and 0 where it is 0 all around.
    pub rate: Term,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Of {
    Node(NodeId),
    /// The reciprocal of a root.
    Inverse(NodeId),
}

/// An operand, and the partial derivative by it, which holds under a condition.
type Slope = (NodeId, NodeId, Option<Condition>);

pub(super) struct Series<'a, 'b> {
    algebra: &'a mut Algebra<'b>,
    sites: &'a mut Sites,
    zeros: &'a NodeMap<Zero>,
    /// The slope of `abs` at 0.
    side: f64,
    coefficients: FxHashMap<(Of, i32), Term>,
    slopes: NodeMap<Vec<Slope>>,
    /// The coefficients that are wanted. The last is next.
    pending: Vec<(Of, i32)>,
    /// How many were wanted when the one at hand was begun.
    waiting: usize,
    /// The nodes from here on are made for the series.
    end: usize,
}

impl<'a, 'b> Series<'a, 'b> {
    pub fn new(
        algebra: &'a mut Algebra<'b>,
        sites: &'a mut Sites,
        zeros: &'a NodeMap<Zero>,
        side: f64,
    ) -> Self {
        let (coefficients, slopes) = (FxHashMap::default(), NodeMap::default());
        let (pending, end) = (Vec::new(), algebra.graph().nodes().len());
        Self { algebra, sites, zeros, side, coefficients, slopes, pending, waiting: 0, end }
    }

    /// The value of `node` as the root goes to 0: infinite if a negative power remains, and NaN if
    /// the series so far would take more than `budget` nodes.
    pub fn limit(&mut self, node: NodeId, budget: usize) -> Result<Term> {
        self.want_value(node);
        self.make_wanted(budget)?;
        match self.pending.is_empty() {
            true => self.value(node, f64::INFINITY),
            false => self.algebra.constant(f64::NAN),
        }
    }

    pub fn coefficient(&mut self, node: NodeId, power: i32) -> Result<Term> {
        self.get(Of::Node(node), power);
        self.make_wanted(usize::MAX)?;
        Ok(self.get(Of::Node(node), power))
    }

    fn make_wanted(&mut self, budget: usize) -> Result<()> {
        while let Some(&wanted) = self.pending.last()
            && self.algebra.graph().nodes().len() - self.end <= budget
        {
            if !self.coefficients.contains_key(&wanted) {
                self.waiting = self.pending.len();
                self.algebra.count_steps(1)?;
                let Some(term) = self.compute(wanted.0, wanted.1)? else { continue };
                self.coefficients.insert(wanted, term);
            }
            self.pending.pop();
        }
        Ok(())
    }

    /// A coefficient. One that is not made yet is asked for, and is 0 meanwhile.
    fn get(&mut self, of: Of, power: i32) -> Term {
        if let Of::Node(node) = of {
            if let Some((_, unit)) = self.sites.centre.filter(|centre| centre.0 == node) {
                return if power == 1 { unit } else { Term::ZERO };
            }
            let dependence = self.sites.of(self.algebra, node);
            if power < dependence.lowest || power > 0 && !dependence.has_series {
                return Term::ZERO;
            }
            if power == 0 && !dependence.has_limit {
                return self.algebra.term(node);
            }
        }
        self.coefficients.get(&(of, power)).copied().unwrap_or_else(|| {
            self.pending.push((of, power));
            Term::ZERO
        })
    }

    fn has_asked(&self) -> bool {
        self.pending.len() > self.waiting
    }

    fn lowest(&mut self, of: Of) -> i32 {
        match of {
            Of::Node(node) => self.sites.of(self.algebra, node).lowest,
            Of::Inverse(_) => -1,
        }
    }

    fn want_value(&mut self, node: NodeId) {
        for power in self.lowest(Of::Node(node))..=0 {
            self.get(Of::Node(node), power);
        }
    }

    /// The constant term, or `beyond` times the leading coefficient if that is of a negative power.
    fn value(&mut self, node: NodeId, beyond: f64) -> Result<Term> {
        let mut value = self.get(Of::Node(node), 0);
        for power in (self.lowest(Of::Node(node))..0).rev() {
            let coefficient = self.get(Of::Node(node), power);
            if !coefficient.is_zero() {
                let beyond = Term::node(self.algebra.number(beyond)?);
                let pole = self.algebra.product(coefficient, beyond)?;
                let node = self.algebra.node(coefficient)?;
                value = self.algebra.choose(node, pole, value)?;
            }
        }
        Ok(value)
    }

    /// The value that a test sees: that of the plain formula, where there is no limit.
    fn tested(&mut self, node: NodeId) -> Result<NodeId> {
        let value = self.value(node, f64::NAN)?;
        let value = self.algebra.node(value)?;
        if value == node { Ok(node) } else { self.algebra.call("ifnan", &[value, node]) }
    }

    /// The pairs of coefficients in the product's, with those of `a` from the power `first` up.
    fn pairs(&mut self, a: Of, first: i32, b: Of, last: i32, power: i32) -> Vec<[Term; 2]> {
        (first..=power - last).map(|at| [self.get(a, at), self.get(b, power - at)]).collect()
    }

    fn sum_of_products(&mut self, pairs: Vec<[Term; 2]>) -> Result<Term> {
        pairs.into_iter().try_fold(Term::ZERO, |sum, [a, b]| {
            let product = self.algebra.product(a, b)?;
            self.algebra.plus(sum, product)
        })
    }

    /// `None` if it has asked for other coefficients first.
    fn compute(&mut self, of: Of, power: i32) -> Result<Option<Term>> {
        let (Of::Node(node) | Of::Inverse(node)) = of;
        let graph = self.algebra.graph();
        let (op, operands) = (graph.node(node).op.clone(), graph.operands_of(node).to_vec());
        self.algebra.place_at(node);
        let operand = |position: usize| Of::Node(operands[position]);
        if let Of::Inverse(root) = of {
            let Zero { condition, rate } = self.zeros[&root];
            let one = if power == 0 { Term::ONE } else { Term::ZERO };
            let (at_zero, elsewhere) = match power {
                -1 => (rate, Some(Term::ZERO)),
                _ => (Term::ZERO, self.quotient(of, one, (root, 0), power)?),
            };
            return elsewhere.map(|it| self.algebra.choose(condition, at_zero, it)).transpose();
        }
        // A host's function has no higher derivatives, and must not be called twice.
        if self.lowest(of) < LOWEST_POWER || matches!(op, Op::Result(_)) {
            return self.algebra.constant(f64::NAN).map(Some);
        }
        let pairs = match op {
            _ if power == 0 && marks::is_alias(self.algebra.graph(), node) => {
                return self.constant_term(node, &operands);
            }
            Op::Operator(operator @ (Add | Sub)) => {
                let sign = if operator == Add { Term::ONE } else { -Term::ONE };
                vec![[Term::ONE, self.get(operand(0), power)], [sign, self.get(operand(1), power)]]
            }
            Op::Operator(Neg) => vec![[-Term::ONE, self.get(operand(0), power)]],
            Op::Require(_) | Op::After => vec![[Term::ONE, self.get(operand(1), power)]],
            Op::Operator(Div) if !self.sites.is_root(self.algebra, operands[1]) => {
                // In a Taylor series, the powers that both operands lack are divided out. In a slope
                // such as `value/a` they are not, or each term would wait for a higher one.
                let is_written = self.sites.centre.is_some() && node.index() < self.end;
                let orders = if is_written { 0..-LOWEST_POWER } else { 0..0 };
                let is_known = |at: &i32| !self.get(operand(1), *at).is_zero() || self.has_asked();
                let order = orders.into_iter().find(is_known).unwrap_or(0);
                let is_pole = (0..order).any(|at| !self.get(operand(0), at).is_zero());
                let dividend = match is_pole {
                    true => self.algebra.constant(f64::NAN)?,
                    false => self.get(operand(0), power + order),
                };
                return self.quotient(of, dividend, (operands[1], order), power);
            }
            Op::Operator(operator @ (Mul | Div)) => {
                let b = if operator == Mul { operand(1) } else { Of::Inverse(operands[1]) };
                let (first, last) = (self.lowest(operand(0)), self.lowest(b));
                self.pairs(operand(0), first, b, last, power)
            }
            Op::Operator(If) => {
                let (yes, no) = (self.get(operand(1), power), self.get(operand(2), power));
                self.want_value(operands[0]);
                if self.has_asked() {
                    return Ok(None);
                }
                let condition = self.tested(operands[0])?;
                return self.algebra.choose(condition, yes, no).map(Some);
            }
            _ if power == 0 => return self.constant_term(node, &operands),
            _ => return self.taylor_term(node, power),
        };
        (!self.has_asked()).then(|| self.sum_of_products(pairs)).transpose()
    }

    /// A coefficient of `quotient` by long division. The divisor starts at the power `order`.
    fn quotient(
        &mut self,
        quotient: Of,
        dividend: Term,
        (divisor, order): (NodeId, i32),
        power: i32,
    ) -> Result<Option<Term>> {
        // A root that is not 0 has a reciprocal without negative powers.
        let lowest = if let Of::Inverse(_) = quotient { 0 } else { self.lowest(quotient) };
        let pairs = self.pairs(Of::Node(divisor), order + 1, quotient, lowest, power + order);
        self.want_value(divisor);
        if self.has_asked() {
            return Ok(None);
        }
        let taken = self.sum_of_products(pairs)?;
        let rest = self.algebra.plus(dividend, -taken)?;
        let is_taylor = self.sites.centre.is_some();
        let divisor = match is_taylor {
            true => self.get(Of::Node(divisor), order),
            false => self.value(divisor, f64::NAN)?,
        };
        if is_taylor && rest.is_zero() && !divisor.is_zero() {
            return Ok(Some(rest));
        }
        self.algebra.quotient(rest, divisor).map(Some)
    }

    fn constant_term(&mut self, node: NodeId, operands: &[NodeId]) -> Result<Option<Term>> {
        operands.iter().for_each(|&operand| self.want_value(operand));
        if self.has_asked() {
            return Ok(None);
        }
        let mut values = Vec::new();
        for &operand in operands {
            values.push(if is_condition(&self.algebra.graph().node(node).op) {
                self.tested(operand)?
            } else {
                self.value(operand, f64::NAN).and_then(|value| self.algebra.node(value))?
            });
        }
        if self.sites.centre.is_some()
            && let Some(value) = self.plain_value(node, &values)
        {
            return Ok(Some(value));
        }
        let mut value = self.algebra.repeat(node, &values)?;
        if self.side != 0.0 && side_of(self.algebra.graph(), node).is_some() {
            let side = self.algebra.number(self.side)?;
            value = self.algebra.operate(If, &[value, value, side])?;
        }
        Ok(Some(Term::node(value)))
    }

    /// That of `node` on these operands, if it needs no operation: zeros must show as such.
    fn plain_value(&mut self, node: NodeId, operands: &[NodeId]) -> Option<Term> {
        let first = self.algebra.term(operands[0]);
        let exponent = self.algebra.facts(operands[operands.len() - 1]).constant;
        let graph = self.algebra.graph();
        let at = [(Term::ZERO, 0.0), (Term::ONE, 1.0)];
        let argument = at.iter().find(|it| it.0 == first).map(|it| it.1);
        let value = match graph.node(node).op {
            _ if marks::is_alias(graph, node) => return Some(first),
            _ if marks::is_domain_bound(graph, graph.node(node)) => return Some(first),
            Op::Operator(Pow) if argument == Some(1.0) || exponent > Some(0.0) => argument?,
            Op::Call(builtin) => match (builtin.growth, builtin.body) {
                (Growth::Power(0.0..), _) => argument?,
                (_, Body::Kernel(kernel)) if operands.len() == 1 => kernel.eval(argument?, 0.0),
                _ => return None,
            },
            _ => return None,
        };
        at.iter().find(|it| it.1 == value).map(|it| it.0)
    }

    /// From `v' = slope*u'`: `k v[k]` is the sum of `j u[j] slope[k - j]`.
    fn taylor_term(&mut self, node: NodeId, power: i32) -> Result<Option<Term>> {
        let mut shares = Vec::new();
        for (operand, slope, condition) in self.slopes(node)? {
            condition.inspect(|condition| self.want_value(condition.node));
            shares.push((self.pairs(Of::Node(operand), 1, Of::Node(slope), 0, power), condition));
        }
        if self.has_asked() {
            return Ok(None);
        }
        let mut sum = Term::ZERO;
        for (mut pairs, condition) in shares {
            for (pair, weight) in pairs.iter_mut().zip(1..) {
                let weight = self.algebra.constant(weight.into())?;
                pair[0] = self.algebra.product(weight, pair[0])?;
            }
            let mut share = self.sum_of_products(pairs)?;
            if let Some(Condition { node, holds }) = condition {
                let taken = Condition { node: self.tested(node)?, holds };
                share = self.algebra.choose(taken, share, Term::ZERO)?;
            }
            sum = self.algebra.plus(sum, share)?;
        }
        if !sum.is_zero() {
            let count = self.algebra.constant(power.into())?;
            sum = self.algebra.quotient(sum, count)?;
        }
        let Some(&Zero { condition, rate }) = self.zeros.get(&node) else { return Ok(Some(sum)) };
        let at_zero = if power == 1 { rate } else { Term::ZERO };
        self.algebra.choose(condition, at_zero, sum).map(Some)
    }

    fn slopes(&mut self, node: NodeId) -> Result<Vec<Slope>> {
        if let Some(slopes) = self.slopes.get(&node) {
            return Ok(slopes.clone());
        }
        let operands = self.algebra.graph().operands_of(node).to_vec();
        let mut positions = Vec::new();
        for (position, &operand) in operands.iter().enumerate() {
            let flows = self.algebra.flow(node, position)?.is_some();
            positions.extend(
                (flows && self.sites.of(self.algebra, operand).has_series).then_some(position),
            );
        }
        // An alias has no negative powers. With any, a slope would wait for its own function's terms.
        let mut plain = operands.clone();
        for operand in &mut plain {
            if self.sites.of(self.algebra, *operand).has_series {
                *operand = marks::alias(self.algebra, *operand)?;
            }
        }
        plain.push(marks::alias(self.algebra, node)?);
        let mut partials = self.algebra.partials_over(node, &plain, &positions)?;
        partials.fold_divisor(self.algebra)?;
        let mut slopes = Vec::new();
        for (position, edge) in positions.into_iter().zip(partials.edges) {
            slopes.push((operands[position], self.algebra.node(edge.factor)?, edge.condition));
        }
        self.slopes.insert(node, slopes.clone());
        Ok(slopes)
    }
}
