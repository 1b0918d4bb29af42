//! Where a node changes at all. In a branch that is constant, an infinite slope must add nothing.

use super::algebra::{Algebra, Term};
use super::marks;
use super::rules::{Flow, arguments};
use crate::base::error::Result;
use crate::graph::{NodeId, NodeMap, Operator};
use crate::passes::Variable;

#[derive(Default)]
pub(super) struct Motion {
    /// Whether every variable moves, and not just the seeded ones.
    pub of_all: bool,
    pub known: NodeMap<Term>,
}

impl Motion {
    /// A term that is 0 only where `root` is constant all around.
    pub fn of(&mut self, algebra: &mut Algebra, root: NodeId) -> Result<Term> {
        let mut pending = vec![root];
        while let Some(node) =
            self.known.next_ready(&mut pending, |it| arguments(algebra.graph(), it).iter().copied())
        {
            self.known.insert(node, self.compute(algebra, node)?);
        }
        Ok(self.known[&root])
    }

    fn compute(&self, algebra: &mut Algebra, node: NodeId) -> Result<Term> {
        let graph = algebra.graph();
        let op = &graph.node(node).op;
        if Variable::of(op).is_some() {
            let speed = match (algebra.seeds.of(op), algebra.seeds.loop_value(op)) {
                ([], _) => Term::ZERO,
                // A tangent of 0 says nothing about the points around.
                (_, Some(value)) => value.motion.map_or(Term::ONE, Term::node),
                ([seed, ..], None) => seed.term(),
            };
            return Ok(if self.of_all { Term::ONE } else { speed });
        }
        let mut sources = Vec::new();
        for (position, argument) in arguments(graph, node).iter().enumerate() {
            let flow = algebra.flow(node, position)?;
            sources.extend(flow.map(|flow| (position, flow, self.known[argument])));
        }
        let agree = sources.iter().all(|source| source.2 == sources[0].2);
        let mut motion = Term::ZERO;
        for (position, flow, mut moves) in sources {
            if flow == Flow::Branch && !agree && !moves.is_zero() {
                let partials = algebra.partials(node, &[position])?;
                let taken = partials.edges[0].condition.expect("a branch has a condition");
                moves = algebra.choose(taken, moves, Term::ZERO)?;
            }
            if motion.is_zero() || moves == Term::ONE {
                motion = moves;
            } else if motion != Term::ONE && !moves.is_zero() && moves != motion {
                let operands = [algebra.node(motion)?, algebra.node(moves)?];
                motion = Term::node(algebra.operate(Operator::Or, &operands)?);
            }
        }
        // An input of 0 holds a product still, as `x` does `x/k` for a derivative by `k`.
        let factors = match algebra.operator(node) {
            Some(Operator::Mul) => 2,
            operator => usize::from(operator == Some(Operator::Div)),
        };
        for position in 0..factors {
            let factor = algebra.operand(node, position);
            if self.known[&factor].is_zero() && !motion.is_zero() && algebra.facts(factor).vanishes
            {
                let is_free = marks::freedom(algebra, node, factor)?;
                motion = algebra.choose(is_free, motion, Term::ZERO)?;
            }
        }
        Ok(motion)
    }
}
