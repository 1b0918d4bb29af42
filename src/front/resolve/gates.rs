//! Keeps a loop from running at the points where an earlier statement has failed.
//!
//! A loop does not run where one of its first values fails, so it gets one more first value, its
//! *gate*, which fails where those statements do. That is done last, when it is known what can fail
//! and where each loop lies: no loop is drawn into another by this, or made to run for each point
//! where once for a call would do.

use rustc_hash::FxHashMap;

use crate::base::error::{Result, Span};
use crate::graph::{Graph, GraphBuilder, Nesting, NodeId, Op, Output};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GateId(u32);

/// What all points have been through that get to some step.
#[derive(Clone, Copy)]
struct Gate {
    /// That of its body so far. It is absent where a call or a definition begins.
    effect: Option<NodeId>,
    previous: Option<GateId>,
    /// The last of those before it that its effect does not take in.
    outer: Option<GateId>,
    /// Its place among the open ones.
    depth: usize,
    /// How many nodes there were as it was made.
    nodes: usize,
}

#[derive(Default)]
pub(super) struct Gates {
    all: Vec<Gate>,
    /// Those before the step at hand.
    open: Vec<GateId>,
    /// The last open one from each count of nodes on.
    history: Vec<(usize, Option<GateId>)>,
}

impl Gates {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    fn gate(&self, id: GateId) -> Gate {
        self.all[id.0 as usize]
    }

    fn push(&mut self, effect: Option<NodeId>, before: [Option<GateId>; 2], graph: &Graph) {
        let (id, nodes) = (GateId(self.all.len() as u32), graph.nodes().len());
        let [previous, outer] = before;
        self.all.push(Gate { effect, previous, outer, depth: self.depth(), nodes });
        self.open.push(id);
        self.history.push((nodes, Some(id)));
    }

    /// The loops that follow come after `effect`, which may take in the last one.
    pub fn add(&mut self, effect: NodeId, takes_in_last: bool, graph: &Graph) {
        let last = self.open.last().copied();
        let outer = if takes_in_last { last.and_then(|id| self.gate(id).outer) } else { last };
        self.push(Some(effect), [last, outer], graph);
    }

    /// Begins a call or a definition. Any statement may use a definition, so it follows none.
    pub fn begin_frame(&mut self, is_call: bool, graph: &Graph) {
        if let Some(&last) = self.open.last() {
            self.push(None, [is_call.then_some(last); 2], graph);
        }
    }

    /// The gate of the frame that began at this depth, if it got one.
    pub fn of_frame(&self, depth: usize) -> Option<GateId> {
        (depth > 0).then(|| self.open[depth])
    }

    /// The value of the call with this gate is used again, by a frame that began at `depth`. Its
    /// loops no longer follow its first caller's statements, unless those are this frame's too.
    pub fn share(&mut self, call: GateId, depth: usize) {
        let is_passed = self.gate(call).previous.is_some_and(|id| {
            let at = self.gate(id).depth;
            at >= depth && self.open.get(at) == Some(&id)
        });
        if !is_passed {
            let gate = &mut self.all[call.0 as usize];
            (gate.previous, gate.outer) = (None, None);
        }
    }

    pub fn truncate(&mut self, depth: usize, graph: &Graph) {
        if depth < self.depth() {
            self.open.truncate(depth);
            self.history.push((graph.nodes().len(), self.open.last().copied()));
        }
    }

    /// Gives the loops of a tidied graph their gates. `origins` has the node that each of its nodes
    /// was made for, and `copy` is the reverse.
    pub fn apply(
        &self,
        tidied: GraphBuilder,
        origins: &[NodeId],
        copy: impl Fn(NodeId) -> Option<NodeId>,
        outputs: &mut [Output],
    ) -> Result<GraphBuilder> {
        let graph = tidied.graph();
        if self.all.is_empty() || !graph.nodes().iter().any(|node| can_fail(&node.op)) {
            return Ok(tidied);
        }
        let needed = graph.reached_from(outputs.iter().map(|output| output.node));
        let (nesting, behaviours) = (Nesting::of_graph(graph, &needed), behaviours(graph, &needed));
        let ends = FxHashMap::from_iter(graph.loops(&needed));
        let mut builder = GraphBuilder::new(graph.sources.clone(), usize::MAX);
        let (mut copies, mut zeros) = (vec![NodeId(0); behaviours.len()], FxHashMap::default());
        let mut joined = Joined::default();
        for &id in &needed {
            let (node, old) = (graph.node(id), graph.operands_of(id));
            let mut operands = Vec::from_iter(old.iter().map(|it| copies[it.index()]));
            if let Some(end) = ends.get(&id) {
                let around = nesting.around(end.0);
                let varies = behaviours[around.unwrap_or(end.0) as usize].varies;
                let usable = |effect| {
                    let effect = copy(effect)?;
                    let (own, place) = (behaviours[effect.index()], nesting.around(effect.0));
                    let is_beside = place.is_none() && (varies || !own.varies);
                    let is_usable = is_beside || place.is_some() && place == around;
                    (own.can_fail && is_usable).then(|| copies[effect.index()])
                };
                // The loop around it has the gates before that one.
                let start =
                    around.map_or(0, |it| origins[graph.operands_of(NodeId(it))[0].index()].0);
                let place = Place { start: start as usize, varies };
                let last = self.before(origins[id.index()]);
                if let Some(all) =
                    joined.of(self, last, place, usable, (&mut builder, node.span))?
                {
                    let zero = builder.push(Op::Number(0.0), &[], node.span)?;
                    operands.push(builder.push(Op::After, &[all, zero], node.span)?);
                    zeros.insert(*end, zero);
                }
            }
            operands.extend(zeros.get(&id));
            copies[id.index()] = builder.push(node.op.clone(), &operands, node.span)?;
        }
        outputs.iter_mut().for_each(|output| output.node = copies[output.node.index()]);
        Ok(builder)
    }

    /// The last gate that was open as `node` was made.
    fn before(&self, node: NodeId) -> Option<GateId> {
        self.history[..self.history.partition_point(|it| it.0 <= node.index())].last()?.1
    }
}

/// Loops in one place may wait for the same effects.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    /// The first node of the loop around them.
    start: usize,
    varies: bool,
}

/// By gate, and by whether loops are outermost and vary: a node for all the effects up to it.
#[derive(Default)]
struct Joined(FxHashMap<(GateId, [bool; 2]), (Place, Option<NodeId>)>);

impl Joined {
    /// A node that fails where the `usable` effects up to the gate `next` do.
    fn of(
        &mut self,
        gates: &Gates,
        mut next: Option<GateId>,
        place: Place,
        usable: impl Fn(NodeId) -> Option<NodeId>,
        (builder, span): (&mut GraphBuilder, Span),
    ) -> Result<Option<NodeId>> {
        let (kind, mut path, mut all) = ([place.start == 0, place.varies], Vec::new(), None);
        while let Some(id) = next.filter(|&id| gates.gate(id).nodes > place.start) {
            // A gate serves one place of each kind, which keeps the work linear.
            if let Some(&(served, node)) = self.0.get(&(id, kind)) {
                all = node.filter(|_| served == place);
                break;
            }
            let Gate { effect, previous, outer, .. } = gates.gate(id);
            let effect = effect.and_then(&usable);
            next = if effect.is_some() { outer } else { previous };
            path.push((id, effect));
        }
        for (id, effect) in path.into_iter().rev() {
            all = match (all, effect) {
                (Some(all), Some(effect)) => Some(builder.push(Op::After, &[all, effect], span)?),
                _ => all.or(effect),
            };
            self.0.insert((id, kind), (place, all));
        }
        Ok(all)
    }
}

/// Running out of turns does not count: later loops then end in the same way.
fn can_fail(op: &Op) -> bool {
    matches!(op, Op::Require(_) | Op::Host(..))
}

#[derive(Clone, Copy, Default)]
pub(super) struct Behaviour {
    can_fail: bool,
    /// From point to point.
    pub varies: bool,
}

/// By node. One that is not `needed` has neither.
pub(super) fn behaviours(graph: &Graph, needed: &[NodeId]) -> Vec<Behaviour> {
    let mut behaviours = vec![Behaviour::default(); graph.nodes().len()];
    for &id in needed {
        let op = &graph.node(id).op;
        let operands = || graph.operands_of(id).iter().map(|it| behaviours[it.index()]);
        behaviours[id.index()] = Behaviour {
            can_fail: can_fail(op)
                || !matches!(op, Op::Carried(_)) && operands().any(|it| it.can_fail),
            varies: matches!(op, Op::Input(_)) || op.is_impure() || operands().any(|it| it.varies),
        };
    }
    behaviours
}
