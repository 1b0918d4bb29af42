//! The branch for singular points: when it is taken, and how ordinary points avoid paying for it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::algebra::Algebra;
use crate::base::error::Result;
use crate::graph::Operator::*;
use crate::graph::{Graph, NodeId, NodeMap, Op};

/// The nodes that `roots` need whichever branches are taken.
pub(super) fn always_needed(graph: &Graph, roots: &[NodeId]) -> FxHashSet<NodeId> {
    let (mut always, mut pending) = (FxHashSet::default(), roots.to_vec());
    while let Some(node) = pending.pop() {
        if always.insert(node) {
            let is_lazy =
                matches!(graph.node(node).op, Op::Operator(it) if it.laziness().is_some());
            let operands = graph.operands_of(node);
            pending.extend(if is_lazy { &operands[..1] } else { operands });
        }
    }
    always
}

/// Copies of `roots` for use where `condition` holds, which have no work in common with the rest
/// of the graph but `shared`. Work that two branches have in common is done ahead of both.
pub(super) fn set_apart(
    algebra: &mut Algebra,
    roots: &[NodeId],
    condition: NodeId,
    shared: &FxHashSet<NodeId>,
) -> Result<Vec<NodeId>> {
    let (mut copies, mut pending) = (NodeMap::default(), roots.to_vec());
    let zero = algebra.number(0.0)?;
    // The operands to copy. Without any, a node that varies is only read through a choice.
    let inside = |algebra: &mut Algebra, node| {
        let has_effects =
            matches!(algebra.graph().node(node).op, Op::Result(_) | Op::Require(_) | Op::After);
        let is_kept = has_effects || shared.contains(&node) || !algebra.facts(node).varies;
        if is_kept { Vec::new() } else { algebra.graph().operands_of(node).to_vec() }
    };
    while let Some(node) = copies.next_ready(&mut pending, |node| inside(algebra, node)) {
        let operands: Vec<_> = inside(algebra, node).iter().map(|it| copies[it]).collect();
        algebra.place_at(node);
        let copy = match operands[..] {
            [] if algebra.facts(node).varies => algebra.operate(If, &[condition, node, zero])?,
            [] => node,
            _ => algebra.repeat(node, &operands)?,
        };
        copies.insert(node, copy);
    }
    Ok(roots.iter().map(|root| copies[root]).collect())
}

/// Whether the test of any node among `reached` holds, where the branches lead to that node.
pub(super) fn where_needed(
    algebra: &mut Algebra,
    reached: &[NodeId],
    always: &FxHashSet<NodeId>,
    tests: &NodeMap<NodeId>,
) -> Result<Option<NodeId>> {
    let mut unions = Unions { algebra, made: FxHashMap::default(), parts: NodeMap::default() };
    let (mut below, mut any) = (NodeMap::default(), None);
    for &node in reached {
        let graph = unions.algebra.graph();
        let found: Vec<_> =
            graph.operands_of(node).iter().map(|it| below.get(it).copied()).collect();
        let mut test = tests.get(&node).copied();
        let count = match graph.node(node).op {
            Op::Operator(If) => {
                let arms = unions.choose(graph.operands_of(node)[0], found[1], found[2])?;
                test = unions.or(test, arms)?;
                1
            }
            // These are constant but for their steps.
            Op::Operator(And | Or) => 1,
            _ => found.len(),
        };
        for &other in &found[..count] {
            test = unions.or(test, other)?;
        }
        if always.contains(&node) {
            any = unions.or(any, test)?;
        } else if let Some(test) = test {
            below.insert(node, test);
        }
    }
    Ok(any)
}

/// Conditions joined without repeats. `None` is one that never holds.
struct Unions<'a, 'b> {
    algebra: &'a mut Algebra<'b>,
    made: FxHashMap<(u64, [Option<NodeId>; 2]), NodeId>,
    parts: NodeMap<[NodeId; 2]>,
}

impl Unions<'_, '_> {
    /// Whether `part` is among the last few conditions that were joined to make `whole`.
    fn includes(&self, whole: NodeId, part: NodeId) -> bool {
        let chain = std::iter::successors(Some(whole), |it| Some(self.parts.get(it)?[0]));
        chain.take(16).any(|it| it == part || self.parts.get(&it).is_some_and(|it| it[1] == part))
    }

    fn or(&mut self, a: Option<NodeId>, b: Option<NodeId>) -> Result<Option<NodeId>> {
        let (Some(first), Some(second)) = (a, b) else { return Ok(a.or(b)) };
        if self.includes(first, second) || self.includes(second, first) {
            return Ok(a.max(b));
        }
        if let Some(&union) = self.made.get(&(0, [a, b])) {
            return Ok(Some(union));
        }
        let union = self.algebra.operate(Or, &[first, second])?;
        self.made.insert((0, [a, b]), union);
        self.parts.insert(union, [first, second]);
        Ok(Some(union))
    }

    fn choose(
        &mut self,
        condition: NodeId,
        yes: Option<NodeId>,
        no: Option<NodeId>,
    ) -> Result<Option<NodeId>> {
        if yes == no {
            return Ok(yes);
        }
        let key = (self.algebra.facts(condition).key, [yes, no]);
        if let Some(&choice) = self.made.get(&key) {
            return Ok(Some(choice));
        }
        let choice = match (yes, no) {
            (Some(yes), Some(no)) => self.algebra.operate(If, &[condition, yes, no])?,
            (Some(yes), None) => self.algebra.operate(And, &[condition, yes])?,
            (None, no) => {
                let otherwise = self.algebra.operate(Not, &[condition])?;
                self.algebra.operate(And, &[otherwise, no.expect("the arms differ")])?
            }
        };
        self.made.insert(key, choice);
        Ok(Some(choice))
    }
}
