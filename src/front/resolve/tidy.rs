//! The last pass over a graph with loops: each carries only what changes and is needed.
//!
//! It also removes the nodes that gave names a place of their own for derivatives.

use rustc_hash::{FxHashMap, FxHashSet};

use super::emit::Emitter;
use super::gates::Gates;
use super::pins::pinned;
use crate::base::error::Result;
use crate::graph::{Graph, GraphBuilder, NodeId, Op, Output};

/// What the outputs need.
struct Needs<'a> {
    graph: &'a Graph,
    aliases: &'a FxHashMap<NodeId, NodeId>,
    loop_tokens: &'a FxHashSet<NodeId>,
    nodes: Vec<bool>,
    pending: Vec<NodeId>,
    /// By a loop's beginning: its end, and the positions that it must carry.
    loops: FxHashMap<NodeId, (NodeId, FxHashSet<u32>)>,
}

impl Needs<'_> {
    fn carry(&mut self, beginning: NodeId, at: u32) {
        let (end, positions) = self.loops.get_mut(&beginning).expect("its end is reached first");
        if positions.insert(at) {
            self.pending.push(self.graph.operands_of(beginning)[at as usize]);
            self.pending.push(self.graph.operands_of(*end)[2 + at as usize]);
        }
    }

    fn enter(&mut self, end: NodeId) -> NodeId {
        let operands = self.graph.operands_of(end);
        let beginning = operands[0];
        if !std::mem::replace(&mut self.nodes[end.index()], true) {
            self.nodes[beginning.index()] = true;
            self.loops.insert(beginning, (end, FxHashSet::default()));
            self.pending.push(operands[1]);
            if matches!(self.graph.node(operands[2]).op, Op::After) {
                self.carry(beginning, 0);
            }
        }
        beginning
    }

    fn spread(&mut self) {
        while let Some(id) = self.pending.pop() {
            if std::mem::replace(&mut self.nodes[id.index()], true) {
                continue;
            }
            let operands = self.graph.operands_of(id);
            match self.graph.node(id).op {
                _ if let Some(&same) = self.aliases.get(&id) => self.pending.push(same),
                Op::Carried(at) => self.carry(operands[0], at),
                Op::Final(at) => {
                    let beginning = self.enter(operands[0]);
                    if !self.loop_tokens.contains(&id) {
                        self.carry(beginning, at);
                    }
                }
                _ => self.pending.extend(operands),
            }
        }
    }
}

pub(super) fn tidy(emit: Emitter, gates: &Gates, outputs: &mut [Output]) -> Result<GraphBuilder> {
    if !emit.needs_tidying {
        return Ok(emit.builder);
    }
    let (graph, Emitter { aliases, loop_tokens, .. }) = (emit.builder.graph(), &emit);
    let (nodes, loops) = (vec![false; graph.nodes().len()], FxHashMap::default());
    let pending = outputs.iter().map(|output| output.node).collect();
    let mut needs = Needs { graph, aliases, loop_tokens, nodes, pending, loops };
    needs.spread();
    let mut kept = FxHashMap::default();
    let own_ends =
        FxHashSet::from_iter(loop_tokens.iter().map(|&token| graph.operands_of(token)[0]));
    for (beginning, (end, positions)) in needs.loops {
        let mut positions = Vec::from_iter(positions);
        positions.sort_unstable();
        // The token is not needed where another value takes in the same failures.
        let next = &graph.operands_of(end)[2..];
        if let ([0, others @ ..], &[effect, _]) = (&*positions, graph.operands_of(next[0]))
            && own_ends.contains(&end)
            && others.iter().any(|&at| fails_with(graph, next[at as usize], effect))
        {
            needs.nodes[next[0].index()] = false;
            positions.remove(0);
        }
        kept.insert(beginning, positions);
    }

    let mut builder = GraphBuilder::new(graph.sources.clone(), usize::MAX);
    let mut copies = vec![NodeId(0); graph.nodes().len()];
    let mut origins = Vec::new();
    for id in graph.ids().filter(|id| needs.nodes[id.index()]) {
        let (node, operands) = (graph.node(id), graph.operands_of(id));
        let copy = |id: &NodeId| copies[id.index()];
        let at_kept = |beginning, values: &[NodeId]| -> Vec<NodeId> {
            kept[&beginning].iter().map(|&at| copy(&values[at as usize])).collect()
        };
        // A token's value counts for nothing, so any other position will do for it.
        let position = |beginning, at| kept[&beginning].binary_search(&at).unwrap_or(0) as u32;
        let (mut op, mut new) = (node.op.clone(), Vec::from_iter(operands.iter().map(copy)));
        let same = match node.op {
            Op::After if ends_alike(builder.graph(), new[0], new[1]) => Some(new[1]),
            _ => aliases.get(&id).map(copy),
        };
        match node.op {
            _ if let Some(same) = same => {
                copies[id.index()] = same;
                continue;
            }
            Op::Loop if kept[&id].is_empty() => {
                new = vec![builder.push(Op::Number(0.0), &[], node.span)?]
            }
            Op::Loop => new = at_kept(id, operands),
            Op::Carried(at) => op = Op::Carried(position(operands[0], at)),
            Op::Repeat(_) => {
                new.truncate(2);
                new.extend(at_kept(operands[0], &operands[2..]));
                if new.len() == 2 {
                    new.push(builder.graph().operands_of(new[0])[0]);
                }
            }
            Op::Final(at) => op = Op::Final(position(graph.operands_of(operands[0])[0], at)),
            _ => {}
        }
        copies[id.index()] = builder.push(op, &new, node.span)?;
        origins.resize(builder.graph().nodes().len(), id);
    }
    outputs.iter_mut().for_each(|output| output.node = copies[output.node.index()]);
    if let Some((with_pins, moved)) = pinned(builder.graph(), outputs)? {
        let earlier =
            std::mem::replace(&mut origins, vec![NodeId(0); with_pins.graph().nodes().len()]);
        moved.iter().zip(earlier).for_each(|(new, origin)| origins[new.index()] = origin);
        let ids = copies.iter_mut().chain(outputs.iter_mut().map(|output| &mut output.node));
        ids.for_each(|id| *id = moved[id.index()]);
        builder = with_pins;
    }
    let copy = |id: NodeId| needs.nodes[id.index()].then(|| copies[id.index()]);
    gates.apply(builder, &origins, copy, outputs)
}

/// Whether `value` plainly fails wherever `effect` does, as it does after `value += effect`.
fn fails_with(graph: &Graph, value: NodeId, effect: NodeId) -> bool {
    let is_strict = matches!(graph.node(value).op, Op::Operator(it) if it.laziness().is_none());
    ends_alike(graph, value, effect) || is_strict && graph.operands_of(value).contains(&effect)
}

/// Whether both are last values of one loop, and so fail together.
fn ends_alike(graph: &Graph, a: NodeId, b: NodeId) -> bool {
    let end = |id| matches!(graph.node(id).op, Op::Final(_)).then(|| graph.operands_of(id)[0]);
    a == b || end(a).is_some() && end(a) == end(b)
}
