//! Gives an impure call one turn for all its branches, if earlier calls decide where it is needed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::laziness;
use crate::base::error::Result;
use crate::graph::Operator::{And, Equal, If, Not, NotEqual, Or};
use crate::graph::{Graph, GraphBuilder, Nesting, NodeId, Op};
use crate::lower::dag::Value;
use crate::lower::loops::test_of_loop;
use crate::lower::needs::{Dataflow, Logic, MaskBuilder, Needs, Use};
use crate::lower::scopes::LazyNode;
use crate::passes::copy::renamed;

/// A copy in which each result of such a call is chosen by the call's mask, and those choices.
pub(super) fn with_exact_masks(graph: &Graph) -> Result<(Graph, FxHashSet<NodeId>)> {
    let needed = graph.reached_from(graph.roots());
    let nesting = &Nesting::of_graph(graph, &needed);
    let program = (graph.nodes().len(), graph.roots().into_iter().map(Value::from));
    let is_call = |value: Value| graph.node(NodeId(value.0)).op.is_impure();
    let mut needs = Needs::new(graph, program, nesting, is_call);
    let mut order = Vec::from_iter(needed.into_iter().map(Value::from));
    needs.sort(graph, &mut order);

    let mut builder = GraphBuilder::new(graph.sources.clone(), usize::MAX);
    let bits = [builder.add(Op::Number(0.0), &[])?, builder.add(Op::Number(1.0), &[])?];
    let mut copier =
        Copier { graph, nesting, builder, bits, copies: vec![bits[0]; graph.nodes().len()] };
    let (mut masks, mut masked) = (FxHashMap::default(), FxHashSet::default());
    for id in order.into_iter().map(|it| NodeId(it.0)) {
        let (node, old) = (graph.node(id), graph.operands_of(id));
        if node.op.is_impure()
            && let Some(mask) = needs.exact_mask(id.into(), &mut copier)
        {
            masks.insert(id, NodeId(mask.0));
        }
        let operands = Vec::from_iter(old.iter().map(|it| copier.copies[it.index()]));
        let mut copy = copier.builder.push(node.op.clone(), &operands, node.span)?;
        if let Some(&mask) = old.first().and_then(|call| masks.get(call)) {
            copy = copier.builder.push(Op::Operator(If), &[mask, copy, bits[0]], node.span)?;
            masked.insert(copy);
        }
        copier.copies[id.index()] = copy;
    }
    let roots = graph.roots().into_iter().map(|root| copier.copies[root.index()]).collect();
    let outputs = renamed(&graph.outputs, roots);
    Ok((copier.builder.finish(graph.inputs.clone(), graph.params.clone(), outputs), masked))
}

impl Dataflow for Graph {
    fn each_use(&self, user: Value, mut visit: impl FnMut(Value, Use)) {
        let node = self.node(NodeId(user.0));
        let (Op::Repeat(_), &[beginning, condition, ref next @ ..]) =
            (&node.op, self.operands(node))
        else {
            let lazy = laziness(&node.op);
            return LazyNode { operands: self.operands(node), lazy, is_leaf: false }
                .each_use(visit);
        };
        [beginning, condition].into_iter().for_each(|it| visit(it.into(), Use::Always));
        next.iter().for_each(|&it| visit(it.into(), Use::InTurn(condition.into())));
    }

    /// Checked evaluation stops at the first fault, and any arithmetic may have one.
    fn is_harmless(&self, condition: Value) -> bool {
        let is_leaf = |id: &NodeId| {
            self.operands_of(*id).is_empty() && !matches!(self.node(*id).op, Op::Host(..))
        };
        let condition = NodeId(condition.0);
        match self.node(condition).op {
            Op::Operator(it) if it.is_condition() => {
                self.operands_of(condition).iter().all(is_leaf)
            }
            _ => is_leaf(&condition),
        }
    }

    fn logic(&self, condition: Value) -> Logic {
        let node = self.node(NodeId(condition.0));
        let is_zero = |id: NodeId| matches!(self.node(id).op, Op::Number(0.0));
        match (&node.op, self.operands(node)) {
            (&Op::Number(number), _) => Logic::Truth(number != 0.0),
            (&Op::Operator(Not), &[part]) => Logic::Like([part.into()], false),
            (&Op::Operator(test @ (Equal | NotEqual)), &[part, zero]) if is_zero(zero) => {
                Logic::Like([part.into()], test == NotEqual)
            }
            (&Op::Operator(logic @ (And | Or)), &[a, b]) => {
                Logic::Joined([a, b].map(Value::from), logic == And)
            }
            (&Op::Operator(If), &[test, yes, no]) => {
                Logic::Choice([test, yes, no].map(Value::from))
            }
            _ => Logic::Opaque,
        }
    }
}

/// Its masks are all choices, which every type of number has.
struct Copier<'a> {
    graph: &'a Graph,
    nesting: &'a Nesting,
    builder: GraphBuilder,
    /// 0 and 1.
    bits: [NodeId; 2],
    copies: Vec<NodeId>,
}

impl Copier<'_> {
    fn choose(&mut self, operands: [NodeId; 3]) -> Value {
        let span = self.builder.graph().node(operands[0]).span;
        self.builder.push(Op::Operator(If), &operands, span).expect("it has no limit").into()
    }
}

impl MaskBuilder for Copier<'_> {
    fn truth(&mut self, holds: bool) -> Value {
        self.bits[usize::from(holds)].into()
    }

    fn mask_where(&mut self, condition: Value, holds: bool) -> Value {
        let (condition, [zero, one]) = (self.copies[condition.index()], self.bits);
        if holds { condition.into() } else { self.choose([condition, zero, one]) }
    }

    fn join(&mut self, is_both: bool, masks: [Value; 2]) -> Value {
        let ([a, b], [zero, one]) = (masks.map(|it| NodeId(it.0)), self.bits);
        self.choose(if is_both { [a, b, zero] } else { [a, one, b] })
    }

    fn at_first_turn(&mut self, end: Value) -> Option<Value> {
        let (graph, mut first) = (self.graph, FxHashMap::default());
        let &[beginning, condition, ..] = graph.operands_of(NodeId(end.0)) else { return None };
        let operands = |id: u32| {
            let node = graph.node(NodeId(id));
            let is_plain = !matches!(node.op, Op::Repeat(_) | Op::Host(..));
            is_plain.then(|| graph.operands(node).iter().map(|it| it.0))
        };
        for id in test_of_loop(self.nesting, end.0, condition.0, operands)?.into_iter().map(NodeId)
        {
            let (node, copy) =
                (graph.node(id), |it: &NodeId| *first.get(it).unwrap_or(&self.copies[it.index()]));
            let own = match node.op {
                Op::Loop => continue,
                Op::Carried(slot) => copy(&graph.operands_of(beginning)[slot as usize]),
                _ => {
                    let operands = Vec::from_iter(graph.operands(node).iter().map(copy));
                    self.builder.push(node.op.clone(), &operands, node.span).ok()?
                }
            };
            first.insert(id, own);
        }
        Some((*first.get(&condition).unwrap_or(&self.copies[condition.index()])).into())
    }
}
