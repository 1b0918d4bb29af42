//! Arithmetic at one arbitrary point, which shows whether terms cancel for all values of the names.

use super::algebra::{Algebra, Term};
use super::marks::{is_call, is_domain_bound};
use crate::base::error::Result;
use crate::graph::Operator::*;
use crate::graph::{NodeId, NodeMap};

/// A sum below this share of its terms is their rounding error.
const ROUNDING: f64 = 8.0 * f64::EPSILON;
/// A term below this share of the other could pass for that, though it is large at another point.
const LOST: f64 = 1e-9;

#[derive(Default)]
pub(super) struct Samples(NodeMap<f64>);

impl Samples {
    pub fn of_term(&mut self, algebra: &mut Algebra, term: Term) -> Result<f64> {
        algebra.node(term).map(|node| self.of(algebra, node))
    }

    /// Whatever is not arithmetic has a value of its own, as a name does.
    fn of(&mut self, algebra: &mut Algebra, root: NodeId) -> f64 {
        let mut pending = vec![root];
        while let Some(node) =
            self.0.next_ready(&mut pending, |it| algebra.graph().operands_of(it).iter().copied())
        {
            let (facts, is_root) =
                (algebra.facts(node), matches!(algebra.root(node), Some((_, 2))));
            let arbitrary = 1.0 + (facts.key >> 11) as f64 * f64::EPSILON;
            let graph = algebra.graph();
            let [a, b] =
                [0, 1].map(|at| graph.operands_of(node).get(at).map_or(0.0, |it| self.0[it]));
            let (small, large) = (a.abs().min(b.abs()), a.abs().max(b.abs()));
            let value = match algebra.operator(node) {
                Some(Add | Sub) if 0.0 < small && small < LOST * large => large * arbitrary,
                Some(operator @ (Add | Sub)) => {
                    let sum = if operator == Add { a + b } else { a - b };
                    if sum.abs() < ROUNDING * large { 0.0 } else { sum }
                }
                Some(Neg) => -a,
                Some(Div) => a / b,
                Some(Pow) if a >= 0.0 || b.fract() == 0.0 => libm::pow(a, b),
                it if it == Some(Mul) || is_call(graph, node, "mulzero") => a * b,
                _ if is_root && a >= 0.0 => a.sqrt(),
                _ if is_domain_bound(graph, graph.node(node)) => a,
                _ => facts.constant.unwrap_or(arbitrary),
            };
            self.0.insert(node, value);
        }
        self.0[&root]
    }
}
