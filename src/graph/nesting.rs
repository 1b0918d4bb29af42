//! Which loop each node lies in: the innermost whose carried values it depends on.
//!
//! Nothing records this, so no pass has to keep it true. What does not change from turn to turn
//! lies outside a loop, wherever it was written.

use super::{Graph, NodeId};

const OUTSIDE: u32 = u32::MAX;

/// For a graph or any other list of nodes whose operands come first. A loop goes by the node that
/// ends it. That node lies in the loop around it, and the node that begins a loop lies within it.
#[derive(Debug, Default)]
pub(crate) struct Nesting {
    /// All are empty without loops.
    ends: Vec<u32>,
    loops: Vec<u32>,
    depths: Vec<u32>,
}

impl Nesting {
    /// `needed` is what [`Graph::reached_from`] gave.
    pub fn of_graph(graph: &Graph, needed: &[NodeId]) -> Self {
        let loops =
            Vec::from_iter(graph.loops(needed).map(|(beginning, end)| (beginning.0, end.0)));
        let uses = |&user: &NodeId| graph.operands_of(user).iter().map(move |it| (it.0, user.0));
        Self::new(graph.nodes().len(), needed.iter().flat_map(uses), &loops)
    }

    /// `uses` has each operand of each needed node, with that node. `loops` has the beginning and
    /// the end of each, in the order of the ends.
    pub fn new(
        count: usize,
        uses: impl Iterator<Item = (u32, u32)> + Clone,
        loops: &[(u32, u32)],
    ) -> Self {
        if loops.is_empty() {
            return Self::default();
        }
        let users = Users::new(count, uses);
        let mut within = vec![OUTSIDE; count];
        // Leads from a node to the end of the outermost loop that is known to hold it.
        let mut outermost = Vec::from_iter(0..count as u32);
        for &(beginning, end) in loops {
            let mut pending = vec![beginning];
            while let Some(mut node) = pending.pop() {
                while let outer = outermost[node as usize]
                    && outer != node
                {
                    outermost[node as usize] = outermost[outer as usize];
                    node = outer;
                }
                if node != end {
                    (within[node as usize], outermost[node as usize]) = (end, end);
                    pending.extend(users.of(node));
                }
            }
        }
        let mut depths = vec![0; count];
        for at in (0..count).rev().filter(|&at| within[at] != OUTSIDE) {
            depths[at] = depths[within[at] as usize] + 1;
        }
        Self { ends: loops.iter().map(|it| it.1).collect(), loops: within, depths }
    }

    pub fn has_loops(&self) -> bool {
        !self.loops.is_empty()
    }

    /// The end of the innermost loop that holds `node`.
    pub fn around(&self, node: u32) -> Option<u32> {
        self.loops.get(node as usize).copied().filter(|&end| end != OUTSIDE)
    }

    pub fn deepest(&self) -> u32 {
        self.depths.iter().copied().max().unwrap_or(0)
    }

    pub fn is_end(&self, node: u32) -> bool {
        self.ends.binary_search(&node).is_ok()
    }

    /// How many loops hold `node`.
    #[inline]
    pub fn depth(&self, node: u32) -> u32 {
        self.depths.get(node as usize).copied().unwrap_or(0)
    }
}

/// For each node, those that have it as an operand.
#[derive(Debug)]
pub(crate) struct Users {
    starts: Vec<u32>,
    users: Vec<u32>,
}

impl Users {
    /// `uses` are pairs of an operand and its user.
    pub fn new(count: usize, uses: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; count + 1];
        uses.clone().for_each(|(operand, _)| starts[operand as usize] += 1);
        (1..=count).for_each(|at| starts[at] += starts[at - 1]);
        let mut users = vec![0; starts[count] as usize];
        for (operand, user) in uses {
            starts[operand as usize] -= 1;
            users[starts[operand as usize] as usize] = user;
        }
        Self { starts, users }
    }

    pub fn of(&self, node: u32) -> &[u32] {
        &self.users[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}
