//! Ties of `min` and `max` at the kink of an `abs`, as in `max(x, 0) + log1p(exp(-abs(x)))`.
//!
//! Such kinks often cancel. They do in a derivative only if both take the mean of their sides.

use rustc_hash::FxHashMap;

use super::algebra::Algebra;
use super::facts::is_negation;
use super::marks::{alias, is_call, is_domain_bound};
use crate::base::error::Result;
use crate::graph::NodeId;
use crate::graph::Operator::*;

/// By the keys of two values that are equal at a kink, whether `abs` takes the first from the second.
pub(super) struct Kinks(FxHashMap<[u64; 2], bool>);

impl Kinks {
    pub fn among(algebra: &mut Algebra, nodes: &[NodeId]) -> Self {
        let mut kinks = FxHashMap::default();
        for &node in nodes {
            if is_call(algebra.graph(), node, "abs") {
                let [a, b] = sides(algebra, algebra.operand(node, 0));
                kinks.extend([([a, b], false), ([b, a], true)]);
            }
        }
        Self(kinks)
    }

    /// `node` by way of that `abs` at a tie, if it is a `min` or `max` at one of the kinks.
    pub fn stand_in(&self, algebra: &mut Algebra, node: NodeId) -> Result<Option<NodeId>> {
        let graph = algebra.graph();
        let is_min = !self.0.is_empty() && is_call(graph, node, "min");
        let is_max = !self.0.is_empty() && is_call(graph, node, "max");
        if !is_min && !is_max || is_domain_bound(graph, graph.node(node)) {
            return Ok(None);
        }
        let [a, b] = [0, 1].map(|at| algebra.operand(node, at));
        let mut is_zero = |node| algebra.facts(node).constant == Some(0.0);
        let argument = if let Some(other) = is_zero(b).then_some(a).or(is_zero(a).then_some(b)) {
            let is_negated = is_negation(algebra.graph(), other);
            let argument = if is_negated { algebra.operand(other, 0) } else { other };
            self.0.contains_key(&sides(algebra, argument)).then_some(argument)
        } else {
            let is_swapped = self.0.get(&[a, b].map(|it| algebra.facts(it).key));
            is_swapped
                .map(|&it| algebra.operate(Sub, &if it { [b, a] } else { [a, b] }))
                .transpose()?
        };
        let Some(argument) = argument else { return Ok(None) };
        let terms = [algebra.operate(Add, &[a, b])?, algebra.magnitude(argument)?];
        let twice = algebra.operate(if is_max { Add } else { Sub }, &terms)?;
        let operands = [alias(algebra, a)?, b];
        let operands = [
            algebra.operate(Equal, &[a, b])?,
            algebra.with_number(Mul, twice, 0.5)?,
            algebra.repeat(node, &operands)?,
        ];
        algebra.operate(If, &operands).map(Some)
    }
}

/// The keys of what `difference` subtracts from, and of what it subtracts, which may be nothing.
fn sides(algebra: &mut Algebra, difference: NodeId) -> [u64; 2] {
    match algebra.operator(difference) {
        Some(Sub) => [0, 1].map(|at| algebra.operand_facts(difference, at).key),
        _ => [algebra.facts(difference).key, 0],
    }
}
