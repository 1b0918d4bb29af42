//! Keeps a loop statement that is written in another within the loops around it.
//!
//! Work that is the same in each turn lies outside a loop. But there, a loop would run even if no
//! turn reaches it, and it may never end. So it is *pinned*: it carries one more value, which starts
//! as one of the outer loop's. One that every turn of a reducer needs may stay outside that.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::gates::behaviours;
use crate::base::error::Result;
use crate::graph::Operator::{And, If, Or, Pow};
use crate::graph::builtins::{Body, Builtin};
use crate::graph::{Graph, GraphBuilder, Nesting, NodeId, Op, Output, Repetition};

/// How many loops apart two uses of a node may be, for the loop around both to be found.
const MAX_DISTANCE: usize = 64;

/// The graph with its loops pinned, and what each node has become, unless none needs a pin.
pub(super) fn pinned(
    graph: &Graph,
    outputs: &[Output],
) -> Result<Option<(GraphBuilder, Vec<NodeId>)>> {
    let is_nested_statement =
        |op: &Op| matches!(op, Op::Repeat(Repetition { is_nested: true, is_reducer: false, .. }));
    if !graph.nodes().iter().any(|node| is_nested_statement(&node.op)) {
        return Ok(None);
    }
    let needed = graph.reached_from(outputs.iter().map(|output| output.node));
    let (nesting, behaviours) = (Nesting::of_graph(graph, &needed), behaviours(graph, &needed));
    let (homes, ties) = (homes(graph, &needed, outputs), ties(graph, &needed, &nesting));
    let in_each_turn = in_each_turn(graph, &needed, &nesting, &homes);
    let pin = |(beginning, end): (NodeId, NodeId)| {
        // One in the bounds of a `for` is used by that alone, but was not written in it.
        let is_written_in = |home: &NodeId| graph.operands_of(*home)[0] < beginning;
        let outward = successors(homes[end.index()], |home| homes[home.index()]);
        let mut home = outward.take(MAX_DISTANCE).find(is_written_in)?;
        if let Op::Repeat(Repetition { is_reducer: true, is_nested, .. }) = graph.node(home).op
            && homes[end.index()] == Some(home)
            && in_each_turn[end.index()]
        {
            home = homes[home.index()].filter(|it| is_nested && is_written_in(it))?;
        }
        let is_held = nesting.around(end.0) == Some(home.0)
            && tie(nesting.depth(end.0)) & !ties[end.index()] == 0;
        let outer = graph.operands_of(home)[0];
        // This one runs once for all the points of a call.
        let is_set_up = nesting.depth(end.0) == 0
            && behaviours[home.index()].varies
            && !behaviours[end.index()].varies;
        (is_nested_statement(&graph.node(end).op) && !is_held && !is_set_up)
            .then_some((beginning, outer))
    };
    let pins = FxHashMap::from_iter(graph.loops(&needed).filter_map(pin));
    if pins.is_empty() {
        return Ok(None);
    }

    let mut builder = GraphBuilder::new(graph.sources.clone(), usize::MAX);
    let mut copies = vec![NodeId(0); graph.nodes().len()];
    // By the beginning of a loop, the first thing that it carries.
    let mut carried = FxHashMap::default();
    for id in graph.ids() {
        let (node, old) = (graph.node(id), graph.operands_of(id));
        let mut operands = Vec::from_iter(old.iter().map(|it| copies[it.index()]));
        match node.op {
            Op::Loop => operands.extend(pins.get(&id).map(|outer| carried[outer])),
            Op::Repeat(_) => operands.extend(pins.get(&old[0]).map(|outer| carried[outer])),
            _ => {}
        }
        copies[id.index()] = match node.op {
            Op::Carried(0) => carried[&old[0]],
            _ => builder.push(node.op.clone(), &operands, node.span)?,
        };
        if let Op::Loop = node.op {
            carried.insert(id, builder.push(Op::Carried(0), &[copies[id.index()]], node.span)?);
        }
    }
    Ok(Some((builder, copies)))
}

/// The bit for the carried values of the loop at this depth, or at 0 for the variables.
fn tie(depth: u32) -> u64 {
    1_u64.unbounded_shl(depth)
}

/// For each node, what it still depends on however it is folded.
fn ties(graph: &Graph, needed: &[NodeId], nesting: &Nesting) -> Vec<u64> {
    let mut ties = vec![0; graph.nodes().len()];
    for &id in needed {
        let operands = graph.operands_of(id).iter().map(|it| ties[it.index()]);
        let all_from = |first| operands.clone().skip(first).fold(0, |all, it| all | it);
        ties[id.index()] = match graph.node(id).op {
            Op::Input(_) | Op::Param(_) | Op::Length(..) => tie(0),
            Op::Carried(_) => tie(nesting.depth(id.0)),
            Op::Repeat(_) => all_from(0) & !tie(nesting.depth(id.0) + 1),
            Op::After => all_from(1),
            Op::Operator(If) | Op::Require(_) if operands.clone().next() != Some(0) => all_from(1),
            Op::Operator(And | Or | Pow) if operands.clone().all(|it| it != 0) => all_from(0),
            Op::Operator(If | And | Or | Pow) | Op::Require(_) => 0,
            Op::Call(&Builtin { body: Body::Formula(_), .. }) => 0,
            _ => all_from(0),
        };
    }
    ties
}

/// For each node, the end of the innermost loop whose turns have all its uses.
fn homes(graph: &Graph, needed: &[NodeId], outputs: &[Output]) -> Vec<Option<NodeId>> {
    let mut homes = vec![None; graph.nodes().len()];
    let mut is_used = vec![false; homes.len()];
    outputs.iter().for_each(|output| is_used[output.node.index()] = true);
    for &user in needed.iter().rev() {
        for (position, operand) in graph.operands_of(user).iter().enumerate() {
            let own = match &graph.node(user).op {
                Op::Carried(_) => continue,
                Op::Repeat(_) if position > 0 => Some(user),
                // No loop may hold such a call.
                op => homes[user.index()].filter(|_| !op.is_impure()),
            };
            homes[operand.index()] = match std::mem::replace(&mut is_used[operand.index()], true) {
                true => around_both(&homes, [own, homes[operand.index()]]),
                false => own,
            };
        }
    }
    homes
}

/// For each node, whether all the turns of its home need it if any does.
fn in_each_turn(
    graph: &Graph,
    needed: &[NodeId],
    nesting: &Nesting,
    homes: &[Option<NodeId>],
) -> Vec<bool> {
    let mut in_each_turn = vec![false; homes.len()];
    for &user in needed.iter().rev() {
        let (op, operands, home) =
            (&graph.node(user).op, graph.operands_of(user), homes[user.index()]);
        let changes = |it: NodeId| nesting.around(it.0) == home.map(|end| end.0);
        let may_skip = (op.is_lazy() || matches!(op, Op::Require(_))) && changes(operands[0]);
        for (position, operand) in operands.iter().enumerate() {
            in_each_turn[operand.index()] |= match op {
                Op::Repeat(_) if position > 0 => homes[operand.index()] == Some(user),
                _ if position > 0 && may_skip => false,
                _ => in_each_turn[user.index()] && homes[operand.index()] == home,
            };
        }
    }
    in_each_turn
}

fn around_both(homes: &[Option<NodeId>], [a, b]: [Option<NodeId>; 2]) -> Option<NodeId> {
    let (mut a, mut b) = (a?, b?);
    for _ in 0..MAX_DISTANCE {
        if a == b {
            return Some(a);
        }
        (a, b) = (homes[a.min(b).index()]?, a.max(b));
    }
    None
}
