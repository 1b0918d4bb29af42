//! Copies a loop. Text cannot share a name between a loop's test and its body, so what both need
//! is copied for each.

use super::{Copier, Notation};
use crate::base::error::{Error, Result, Status};
use crate::export::terms::TermId;
use crate::graph::{Nesting, NodeId, Op};

/// How many terms there may be for each node, and how many more in all. Only loops that are copied
/// at every level of a nest come near that.
const MAX_GROWTH: usize = 8;
const SPARE_COPIES: usize = 1 << 16;

enum Task {
    Visit(NodeId),
    /// These three follow the operands of a node, the first values of a loop, and its condition.
    Copy(NodeId),
    BeginTest(NodeId),
    BeginBody(NodeId),
    /// With the pass that the loop interrupted.
    End(NodeId, usize),
}

/// A pass is the copying of one test or body. Pass 0 is what lies outside all loops.
pub(super) struct Passes {
    pub nesting: Nesting,
    /// The one in progress at each depth.
    open: Vec<usize>,
    /// For each node, the pass that last copied it.
    last: Vec<usize>,
    count: usize,
    copies_left: usize,
}

impl Passes {
    pub fn new(nesting: Nesting, node_count: usize) -> Self {
        let open = vec![0; nesting.deepest() as usize + 1];
        let last = vec![0; if nesting.has_loops() { node_count } else { 0 }];
        Self { nesting, open, last, count: 0, copies_left: MAX_GROWTH * node_count + SPARE_COPIES }
    }

    fn current(&self, node: NodeId) -> usize {
        self.open[self.nesting.depth(node.0) as usize]
    }

    /// Returns the pass that it replaces.
    fn begin(&mut self, beginning: NodeId) -> usize {
        self.count += 1;
        self.last[beginning.index()] = self.count;
        std::mem::replace(&mut self.open[self.nesting.depth(beginning.0) as usize], self.count)
    }
}

impl<N: Notation> Copier<'_, N> {
    /// `outermost` ends a loop, and all that this needs from outside it has been copied.
    pub(super) fn copy_loop(&mut self, outermost: NodeId, passes: &mut Passes) -> Result<()> {
        let graph = self.graph;
        let beginning_of = |end: NodeId| graph.operands_of(end)[0];
        let visits =
            |nodes: &'_ [NodeId]| Vec::from_iter(nodes.iter().rev().map(|&it| Task::Visit(it)));
        let (mut tasks, mut interrupted) = (vec![Task::BeginTest(outermost)], Vec::new());
        // The condition of each open loop, whose node the body may copy again.
        let mut conditions = Vec::new();
        while let Some(task) = tasks.pop() {
            let (node, term) = match task {
                Task::Visit(node) if passes.last[node.index()] == passes.current(node) => continue,
                Task::Visit(end) if let Op::Repeat(_) = graph.node(end).op => {
                    tasks.push(Task::BeginTest(end));
                    tasks.extend(visits(graph.operands_of(beginning_of(end))));
                    continue;
                }
                Task::Visit(node) => {
                    tasks.push(Task::Copy(node));
                    tasks.extend(visits(self.needs_of(node)));
                    continue;
                }
                Task::Copy(node) => (node, self.node(node)),
                Task::BeginTest(end) => {
                    let beginning = beginning_of(end);
                    self.copies[beginning.index()] = self.node(beginning);
                    interrupted.push(passes.begin(beginning));
                    tasks.extend([Task::BeginBody(end), Task::Visit(graph.operands_of(end)[1])]);
                    continue;
                }
                Task::BeginBody(end) => {
                    conditions.push(self.copies[graph.operands_of(end)[1].index()]);
                    passes.begin(beginning_of(end));
                    tasks.extend(interrupted.pop().map(|pass| Task::End(end, pass)));
                    tasks.extend(visits(&graph.operands_of(end)[2..]));
                    continue;
                }
                Task::End(end, pass) => {
                    passes.open[passes.nesting.depth(end.0) as usize + 1] = pass;
                    let copy_of = |node: &NodeId| self.copies[node.index()];
                    let next = graph.operands_of(end)[2..].iter().map(copy_of);
                    let turn: Vec<TermId> = conditions.pop().into_iter().chain(next).collect();
                    let (clock, span) = (copy_of(&beginning_of(end)), graph.node(end).span);
                    (end, self.terms.end_loop(clock, turn, (0, span), false))
                }
            };
            (self.copies[node.index()], passes.last[node.index()]) = (term, passes.current(node));
            passes.copies_left = passes.copies_left.checked_sub(1).ok_or_else(|| {
                let message =
                    "too many nested loops are needed by both the test and the body of another";
                graph.sources.locate(Error::new(Status::Limit, message), graph.node(outermost).span)
            })?;
        }
        Ok(())
    }
}
