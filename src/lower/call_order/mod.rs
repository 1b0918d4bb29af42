//! Decides the order of the host's impure calls, for the engines and the other numbers alike.
//!
//! A call has a *turn* for each branch that uses it. The next turn is always the first written of
//! those that wait for none, in their arguments or in the conditions around them. This is decided
//! before anything is folded, so that no simplification changes it.

mod masks;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::dag::Value;
use super::effects::{MAX_SHARING_BRANCHES, few_branches, too_many_branches};
use super::scopes::{Copies, Instance, LazyNode, Scope, Scopes};
use crate::base::error::{Result, Span};
use crate::front::FORMULAS;
use crate::front::resolve::Known;
use crate::graph::builtins::{Body, Builtin};
use crate::graph::{Graph, GraphBuilder, Nesting, NodeId, Op, Operator, Output};
use crate::math::Primitive;
use crate::passes::copy::{copy_with, renamed};
use masks::with_exact_masks;

/// A turn repeats this many of the conditions around it, and takes any further out as one. Lowering
/// then sees that work in the same branch serves both the call and its users.
const MAX_NESTING: usize = 8;

/// A program whose impure calls lie in their order, with a copy for each turn.
pub(crate) struct CallOrder {
    /// After the program's outputs comes a 0 for each turn, which takes that turn. Computing those
    /// one after another makes the calls in order.
    pub graph: Graph,
    /// Where each call is made.
    pub masks: FxHashMap<NodeId, Vec<Test>>,
}

impl From<NodeId> for Value {
    fn from(id: NodeId) -> Self {
        Self(id.0)
    }
}

fn laziness(op: &Op) -> Option<Primitive> {
    match op {
        Op::Operator(operator) => operator.laziness(),
        Op::Require(_) => Some(Primitive::MaskAnd),
        _ => None,
    }
}

/// No impure call is within a loop, so a whole loop counts as one node that needs all it reads.
fn lazy_node<'a>(graph: &'a Graph, nesting: &Nesting, at: Value) -> LazyNode<'a, NodeId> {
    let node = &graph.nodes()[at.index()];
    let lazy = laziness(&node.op).filter(|_| nesting.depth(at.0) == 0);
    LazyNode { operands: graph.operands(node), lazy, is_leaf: false }
}

impl CallOrder {
    /// `None` if `graph` has no impure call.
    pub fn new(graph: &Graph) -> Result<Option<Self>> {
        if !graph.nodes().iter().any(|node| node.op.is_impure()) {
            return Ok(None);
        }
        let mut graph = with_plain_conditions(graph)?;
        let mut found = scopes_of_calls(&graph, &FxHashSet::default(), few_branches());
        // A loop counts as needing all that it reads, so only a mask has the conditions within it.
        if found.as_ref().is_none_or(|(nesting, _)| nesting.has_loops()) {
            let (with_masks, masked) = with_exact_masks(&graph)?;
            graph = with_masks;
            found = scopes_of_calls(&graph, &masked, MAX_SHARING_BRANCHES);
        }
        let (graph, (nesting, mut scopes)) = (&graph, found.ok_or_else(too_many_branches)?);
        let tasks = tasks(graph, &nesting, &mut scopes);

        let mut builder = GraphBuilder::new(graph.sources.clone(), usize::MAX);
        let bits = [builder.add(Op::Number(0.0), &[])?, builder.add(Op::Number(1.0), &[])?];
        let mut writer = Writer { builder, bits, turns: Vec::new(), masks: FxHashMap::default() };
        // By task: an instance's copy, a call's results, and where a scope holds.
        let mut copies = vec![bits[0]; tasks.len()];
        let mut results: FxHashMap<usize, Vec<NodeId>> = FxHashMap::default();
        let mut masks = vec![Vec::new(); tasks.len()];
        let mut made: FxHashMap<NodeId, Made> = FxHashMap::default();
        for at in schedule(graph, &tasks) {
            let Task { work, needs, scope } = &tasks[at];
            let mask = scope.map_or(&[][..], |scope| &masks[scope]);
            let operands: Vec<_> = needs.iter().map(|&need| copies[need]).collect();
            match *work {
                Work::Enter(holds) => masks[at] = writer.within(mask, (operands[0], holds))?,
                Work::Compute(id) => match graph.node(id) {
                    node if node.op.is_impure() => {
                        let call = writer.builder.push(node.op.clone(), &operands, node.span)?;
                        results
                            .insert(at, writer.take_turn(call, mask, made.entry(id).or_default())?);
                    }
                    node => {
                        copies[at] = match node.op {
                            Op::Result(index) if let Some(all) = results.get(&needs[0]) => {
                                all[index as usize]
                            }
                            _ => writer.builder.push(node.op.clone(), &operands, node.span)?,
                        }
                    }
                },
            }
        }
        let copy = |root: NodeId| copies[scopes.instance(root.into(), Scope::ROOT)];
        let mut outputs = renamed(&graph.outputs, graph.roots().into_iter().map(copy).collect());
        outputs.extend(writer.turns.into_iter().map(Output::unnamed));
        let graph = writer.builder.finish(graph.inputs.clone(), graph.params.clone(), outputs);
        Ok(Some(Self { graph, masks: writer.masks }))
    }
}

/// With a copy of each impure call, and of what rests on it, for each of its branches. That stops
/// at the results that are `masked`.
fn scopes_of_calls(
    graph: &Graph,
    masked: &FxHashSet<NodeId>,
    most: usize,
) -> Option<(Nesting, Scopes)> {
    let mut reaches_call = Vec::with_capacity(graph.nodes().len());
    for (id, node) in graph.ids().zip(graph.nodes()) {
        let inherits = graph.operands(node).iter().any(|it| reaches_call[it.index()]);
        reaches_call.push(inherits && !masked.contains(&id) || node.op.is_impure());
    }
    let nesting = Nesting::of_graph(graph, &graph.reached_from(graph.roots()));
    // A loop is repeated whole.
    for at in (0..reaches_call.len()).rev() {
        reaches_call[at] |= nesting.around(at as u32).is_some_and(|end| reaches_call[end as usize]);
    }
    let copies =
        |at: Value| if reaches_call[at.index()] { Copies::AtMost(most) } else { Copies::One };
    // Shared work no longer lies in the program's own branches, so a mask must stand alone.
    let roots = graph.roots().into_iter().chain(masked.iter().copied()).map(Value::from);
    let node = |at| lazy_node(graph, &nesting, at);
    let scopes = Scopes::of_graph(reaches_call.len(), node, roots, copies, &Nesting::default())?;
    Some((nesting, scopes))
}

/// A copy in which lazy built-ins are written out, and conditions that are written alike are one.
fn with_plain_conditions(graph: &Graph) -> Result<Graph> {
    let mut builder = GraphBuilder::new(graph.sources.clone(), usize::MAX);
    let mut known = Known::default();
    let mut push = |op: &Op, operands: &[NodeId], span: Span| {
        let mut operands = operands.to_vec();
        if laziness(op).is_some() {
            operands[0] = known.original(builder.graph(), operands[0]);
        }
        builder.push(op.clone(), &operands, span)
    };
    let roots = copy_with(graph, &graph.roots(), |_, node, arguments| {
        let Op::Call(&Builtin { is_lazy: true, body: Body::Formula(text), params, .. }) = node.op
        else {
            return push(&node.op, arguments, node.span);
        };
        let formula = FORMULAS.get(text, params);
        let value = copy_with(formula, &formula.roots(), |_, inner, operands| match inner.op {
            Op::Input(index) => Ok(arguments[index as usize]),
            _ => push(&inner.op, operands, node.span),
        });
        Ok(value?[0])
    })?;
    Ok(builder.finish(graph.inputs.clone(), graph.params.clone(), renamed(&graph.outputs, roots)))
}

#[derive(Clone, Copy)]
enum Work {
    Compute(NodeId),
    /// Finds where a condition has this truth value.
    Enter(bool),
}

struct Task {
    work: Work,
    /// The tasks of its operands, or of its condition.
    needs: Vec<usize>,
    /// For a call or a scope, the task that enters the scope around it.
    scope: Option<usize>,
}

/// One for each instance, and then one for each scope but the root.
fn tasks(graph: &Graph, nesting: &Nesting, scopes: &mut Scopes) -> Vec<Task> {
    let count = scopes.instances.len();
    let entry = |scope: Scope| (scope != Scope::ROOT).then(|| count + scope.index() - 1);
    let mut tasks = Vec::with_capacity(count + scopes.tree.count());
    for at in 0..count {
        let Instance { value, scope } = scopes.instances[at];
        let (id, node) = (NodeId(value.0), lazy_node(graph, nesting, value));
        let needs = node.operands.iter().enumerate().map(|(position, &operand)| {
            let inner = node.branch(position, scope).map_or(scope, |it| scopes.tree.open(it));
            scopes.instance(operand.into(), inner)
        });
        let (needs, scope) =
            (needs.collect(), entry(scope).filter(|_| graph.node(id).op.is_impure()));
        tasks.push(Task { work: Work::Compute(id), needs, scope });
    }
    tasks.extend(scopes.tree.branches().map(|branch| Task {
        work: Work::Enter(branch.holds),
        needs: vec![scopes.instance(branch.condition, branch.parent)],
        scope: entry(branch.parent),
    }));
    tasks
}

/// The calls in their turns, and all other work as near to its written place as they allow.
fn schedule(graph: &Graph, tasks: &[Task]) -> Vec<usize> {
    let (mut users, mut waits) = (vec![Vec::new(); tasks.len()], vec![0; tasks.len()]);
    for (at, task) in tasks.iter().enumerate() {
        for &need in task.needs.iter().chain(&task.scope) {
            users[need].push(at);
            waits[at] += 1;
        }
    }
    let mut freed: Vec<_> = (0..tasks.len()).filter(|&at| waits[at] == 0).collect();
    let (mut calls, mut ready) = (BTreeMap::<NodeId, Vec<usize>>::new(), Vec::new());
    // A task's place is that of the last written node which it comes after.
    let (mut places, mut last_call) = (vec![NodeId(0); tasks.len()], NodeId(0));
    let mut order = Vec::with_capacity(tasks.len());
    loop {
        for at in freed.drain(..) {
            match tasks[at].work {
                Work::Compute(id) if graph.node(id).op.is_impure() => {
                    calls.entry(id).or_default().push(at)
                }
                Work::Compute(id) => {
                    places[at] = places[at].max(id);
                    ready.push(at);
                }
                Work::Enter(_) => ready.push(at),
            }
        }
        if ready.is_empty() {
            let Some((id, turns)) = calls.pop_first() else { break };
            last_call = turns.iter().fold(last_call.max(id), |last, &at| last.max(places[at]));
            turns.iter().for_each(|&at| places[at] = last_call);
            ready = turns;
        }
        for at in ready.drain(..) {
            order.push(at);
            for &user in &users[at] {
                places[user] = places[user].max(places[at]);
                waits[user] -= 1;
                freed.extend((waits[user] == 0).then_some(user));
            }
        }
    }
    order.sort_by_key(|&at| places[at]);
    order
}

/// A node and a truth value. A list of them, the outermost first, is a mask.
pub(crate) type Test = (NodeId, bool);

/// Where the turns of a call have made it so far, and what it gave there.
#[derive(Default)]
struct Made {
    mask: Option<Test>,
    results: Vec<NodeId>,
}

/// Its conditions are all choices, which every type of number has.
struct Writer {
    builder: GraphBuilder,
    /// 0 and 1.
    bits: [NodeId; 2],
    turns: Vec<NodeId>,
    masks: FxHashMap<NodeId, Vec<Test>>,
}

impl Writer {
    /// `inside` where all of `mask` holds, else `outside`.
    fn choose(&mut self, mask: &[Test], inside: NodeId, outside: NodeId) -> Result<NodeId> {
        let span = self.builder.graph().node(inside).span;
        mask.iter().rev().try_fold(inside, |inside, &(condition, holds)| {
            let [yes, no] = if holds { [inside, outside] } else { [outside, inside] };
            self.builder.push(Op::Operator(Operator::If), &[condition, yes, no], span)
        })
    }

    fn as_one(&mut self, mask: &[Test]) -> Result<Test> {
        let [zero, one] = self.bits;
        Ok(if let [only] = *mask { only } else { (self.choose(mask, one, zero)?, true) })
    }

    fn within(&mut self, outer: &[Test], inner: Test) -> Result<Vec<Test>> {
        if outer.len() < MAX_NESTING {
            return Ok([outer, &[inner]].concat());
        }
        Ok(vec![self.as_one(outer)?, inner])
    }

    /// Makes `call` within `scope`, except where it is `made`. Gives its results in that scope.
    fn take_turn(&mut self, call: NodeId, scope: &[Test], made: &mut Made) -> Result<Vec<NodeId>> {
        let ([zero, one], node) = (self.bits, self.builder.graph().node(call));
        let (&Op::Host(_, count), span) = (&node.op, node.span) else {
            unreachable!("it is a call")
        };
        let not_yet = made.mask.map(|(node, holds)| (node, !holds));
        let called = self.builder.push(Op::After, &[call, zero], span)?;
        let due = [not_yet.as_slice(), scope].concat();
        let turn = self.choose(&due, called, zero)?;
        self.masks.insert(call, due);
        self.turns.push(turn);
        let (mut results, mut so_far) = (Vec::new(), Vec::new());
        for index in 0..count as usize {
            let mut result = self.builder.push(Op::Result(index as u32), &[call], span)?;
            let mut anywhere = self.choose(scope, result, zero)?;
            if let Some(done) = made.mask {
                anywhere = self.choose(&[done], made.results[index], anywhere)?;
                result = anywhere;
            }
            results.push(result);
            so_far.push(anywhere);
        }
        let mask = match made.mask {
            Some(done) => {
                let now = self.choose(scope, one, zero)?;
                (self.choose(&[done], one, now)?, true)
            }
            None => self.as_one(scope)?,
        };
        *made = Made { mask: Some(mask), results: so_far };
        Ok(results)
    }
}
