//! A copy of some functions without their loops, and the way back.
//!
//! In the copy a variable stands for each value that a loop carries or ends with, and for each
//! node that a derivative is by. So no rule can look through one, and all that holds for a
//! variable holds for it. On the way back, loops are closed again with what was added to them.

use rustc_hash::FxHashMap;

use crate::base::error::{Result, Span};
use crate::graph::{Graph, GraphBuilder, NodeId, NodeMap, Op, Users};
use crate::passes::Variable;

/// No program has this many inputs.
const FIRST_VARIABLE: u32 = 1 << 31;

/// The nodes that count as variables, whatever they compute.
#[derive(Default)]
pub(super) struct Cuts(FxHashMap<NodeId, u32>);

impl Cuts {
    /// The variable that `node` is, or that stands for it from now on.
    pub fn variable(&mut self, graph: &Graph, node: NodeId) -> Variable {
        let fresh = FIRST_VARIABLE + self.0.len() as u32;
        Variable::of(&graph.node(node).op)
            .unwrap_or_else(|| Variable::Input(*self.0.entry(node).or_insert(fresh)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// One thing that a loop carries.
pub(super) struct Slot {
    pub owner: usize,
    /// The variables for it as a turn begins, and after the loop.
    pub leaves: [NodeId; 2],
    /// Its first value and its next.
    pub values: [NodeId; 2],
    /// Its place in the loop, once it is known to be needed.
    position: Option<u32>,
}

struct FlatLoop {
    beginning: NodeId,
    condition: NodeId,
    end: NodeId,
    /// The slots that have a place, in order.
    slots: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Role {
    Beginning(usize),
    End(usize),
    Carried(usize),
    Final(usize),
}

#[derive(Default)]
pub(super) struct Flat {
    pub slots: Vec<Slot>,
    loops: Vec<FlatLoop>,
    roles: NodeMap<Role>,
    copies: NodeMap<NodeId>,
    originals: NodeMap<NodeId>,
    /// The originals that reach a requirement or a loop.
    fallible: NodeMap<()>,
    next_variable: u32,
}

impl Flat {
    /// Copies what `roots` need from `graph` to `copy`. A value that is carried by a loop which
    /// `roots` lie in becomes a plain variable.
    pub fn new(
        graph: &Graph,
        roots: &[NodeId],
        cuts: &Cuts,
        copy: &mut GraphBuilder,
    ) -> Result<Self> {
        let mut flat =
            Self { next_variable: FIRST_VARIABLE + cuts.0.len() as u32, ..Self::default() };
        let operands_of = |id: NodeId| match graph.node(id).op {
            Op::Carried(_) => &[][..],
            _ if cuts.0.contains_key(&id) => &[],
            _ => graph.operands_of(id),
        };
        flat.find_failures(graph, roots);
        for id in reached(roots, |id, pending| pending.extend(operands_of(id))) {
            let (op, span) = (graph.node(id).op.clone(), graph.node(id).span);
            let operands: Vec<_> = operands_of(id).iter().map(|it| flat.copies[it]).collect();
            let owner = || flat.loop_at(*flat.copies.get(graph.operands_of(id).first()?)?);
            let node = match (op, owner()) {
                _ if let Some(&index) = cuts.0.get(&id) => {
                    copy.push(Op::Input(index), &[], span)?
                }
                (Op::Loop, _) => flat.begin(copy, &operands, span)?,
                (Op::Carried(at), Some(owner)) => flat.slot_at(owner, at).leaves[0],
                (Op::Carried(_), None) => flat.variable(copy, span)?,
                (op @ Op::Repeat(_), Some(owner)) => {
                    flat.end(owner, &operands[1..], copy.push(op, &[], span)?)
                }
                (Op::Final(at), Some(owner)) => flat.slot_at(owner, at).leaves[1],
                (op, _) => copy.push(op, &operands, span)?,
            };
            flat.copies.insert(id, node);
            flat.originals.insert(node, id);
        }
        Ok(flat)
    }

    fn find_failures(&mut self, graph: &Graph, roots: &[NodeId]) {
        let operands_of = |id: NodeId| match graph.node(id).op {
            Op::Carried(_) => &[][..],
            _ => graph.operands_of(id),
        };
        for id in reached(roots, |id, pending| pending.extend(operands_of(id))) {
            if matches!(graph.node(id).op, Op::Require(_) | Op::Repeat(_))
                || operands_of(id).iter().any(|&operand| self.can_fail(operand))
            {
                self.fallible.insert(id, ());
            }
        }
    }

    pub fn can_fail(&self, original: NodeId) -> bool {
        self.fallible.get(&original).is_some()
    }

    pub fn copy_of(&self, original: NodeId) -> NodeId {
        self.copies[&original]
    }

    /// The slot that `leaf` stands for, if it stands for one.
    pub fn slot_of(&self, leaf: NodeId) -> Option<usize> {
        match *self.roles.get(&leaf)? {
            Role::Carried(slot) | Role::Final(slot) => Some(slot),
            _ => None,
        }
    }

    /// Lets a loop carry one more thing, whose values are still to be set.
    pub fn add_slot(&mut self, copy: &mut GraphBuilder, owner: usize) -> Result<usize> {
        let (slot, span) = (self.slots.len(), copy.graph().node(self.loops[owner].beginning).span);
        let leaves = [self.variable(copy, span)?, self.variable(copy, span)?];
        self.roles.insert(leaves[0], Role::Carried(slot));
        self.roles.insert(leaves[1], Role::Final(slot));
        self.slots.push(Slot { owner, leaves, values: leaves, position: None });
        Ok(slot)
    }

    fn variable(&mut self, copy: &mut GraphBuilder, span: Span) -> Result<NodeId> {
        self.next_variable += 1;
        copy.push(Op::Input(self.next_variable - 1), &[], span)
    }

    fn loop_at(&self, node: NodeId) -> Option<usize> {
        match *self.roles.get(&node)? {
            Role::Beginning(owner) | Role::End(owner) => Some(owner),
            _ => None,
        }
    }

    fn slot_at(&self, owner: usize, position: u32) -> &Slot {
        &self.slots[self.loops[owner].slots[position as usize]]
    }

    fn give_place(&mut self, slot: usize) {
        let places = &mut self.loops[self.slots[slot].owner].slots;
        self.slots[slot].position = Some(places.len() as u32);
        places.push(slot);
    }

    fn begin(&mut self, copy: &mut GraphBuilder, firsts: &[NodeId], span: Span) -> Result<NodeId> {
        let (owner, beginning) = (self.loops.len(), copy.push(Op::Loop, &[], span)?);
        self.roles.insert(beginning, Role::Beginning(owner));
        self.loops.push(FlatLoop {
            beginning,
            condition: beginning,
            end: beginning,
            slots: vec![],
        });
        for &first in firsts {
            let slot = self.add_slot(copy, owner)?;
            self.slots[slot].values[0] = first;
            self.give_place(slot);
        }
        Ok(beginning)
    }

    /// `turn` is the condition, and then the next values.
    fn end(&mut self, owner: usize, turn: &[NodeId], end: NodeId) -> NodeId {
        let own = &mut self.loops[owner];
        (own.condition, own.end) = (turn[0], end);
        for (&slot, &next) in own.slots.iter().zip(&turn[1..]) {
            self.slots[slot].values[1] = next;
        }
        self.roles.insert(end, Role::End(owner));
        end
    }

    /// The operands that `node` has with the loops closed.
    fn operands(&self, copy: &Graph, node: NodeId) -> Vec<NodeId> {
        let values = |owner: usize, which: usize| {
            self.loops[owner].slots.iter().map(move |&slot| self.slots[slot].values[which])
        };
        match (self.roles.get(&node).copied(), &copy.node(node).op) {
            (Some(Role::Beginning(owner)), _) => values(owner, 0).collect(),
            (Some(Role::End(owner)), _) => {
                let FlatLoop { beginning, condition, .. } = self.loops[owner];
                [beginning, condition].into_iter().chain(values(owner, 1)).collect()
            }
            (Some(Role::Carried(slot)), _) => vec![self.loops[self.slots[slot].owner].beginning],
            (Some(Role::Final(slot)), _) => vec![self.loops[self.slots[slot].owner].end],
            // An impure call runs once for each node, so it is never made anew.
            (_, op) if op.is_impure() && self.originals.get(&node).is_some() => Vec::new(),
            _ => copy.operands_of(node).to_vec(),
        }
    }

    /// The nodes of `builder`, whose graph this was copied from, for `roots` of `copy`.
    pub fn close(
        mut self,
        copy: &Graph,
        roots: &[NodeId],
        builder: &mut GraphBuilder,
    ) -> Result<Vec<NodeId>> {
        let mut widened = Vec::new();
        let needed = reached(roots, |node, pending| {
            if let Some(slot) = self.slot_of(node).filter(|&it| self.slots[it].position.is_none()) {
                self.give_place(slot);
                pending.extend(self.slots[slot].values);
                widened.push(self.loops[self.slots[slot].owner].beginning);
            }
            pending.extend(self.operands(copy, node));
        });
        let mut homes = self.unchanged(copy, &needed, &widened);
        let mut pending = Vec::from_iter(needed.into_iter().rev());
        while let Some(node) = homes.next_ready(&mut pending, |node| self.operands(copy, node)) {
            let position = |slot: usize| self.slots[slot].position.expect("it is needed");
            let op = match self.roles.get(&node) {
                Some(&Role::Carried(slot)) => Op::Carried(position(slot)),
                Some(&Role::Final(slot)) => Op::Final(position(slot)),
                _ => copy.node(node).op.clone(),
            };
            let operands: Vec<_> = self.operands(copy, node).iter().map(|it| homes[it]).collect();
            homes.insert(node, builder.push(op, &operands, copy.node(node).span)?);
        }
        Ok(roots.iter().map(|root| homes[root]).collect())
    }

    /// The originals that still serve: those that rest on no loop which is made anew.
    fn unchanged(&self, copy: &Graph, needed: &[NodeId], widened: &[NodeId]) -> NodeMap<NodeId> {
        let mut uses = Vec::new();
        for &node in needed {
            uses.extend(self.operands(copy, node).iter().map(|operand| (operand.0, node.0)));
        }
        // A beginning has one end.
        uses.extend(self.loops.iter().map(|it| (it.end.0, it.beginning.0)));
        let users = Users::new(copy.nodes().len(), uses.iter().copied());
        let changed = reached(widened, |node, pending| {
            pending.extend(users.of(node.0).iter().map(|&it| NodeId(it)))
        });
        let mut homes = NodeMap::default();
        for node in needed.iter().filter(|node| changed.binary_search(node).is_err()) {
            self.originals.get(node).inspect(|&&original| homes.insert(*node, original));
        }
        homes
    }
}

/// `roots`, and whatever `visit` adds for each node that is reached, in order.
pub(super) fn reached(
    roots: &[NodeId],
    mut visit: impl FnMut(NodeId, &mut Vec<NodeId>),
) -> Vec<NodeId> {
    let (mut seen, mut pending, mut nodes) = (NodeMap::default(), roots.to_vec(), Vec::new());
    while let Some(node) = pending.pop() {
        if seen.get(&node).is_none() {
            seen.insert(node, ());
            nodes.push(node);
            visit(node, &mut pending);
        }
    }
    nodes.sort_unstable();
    nodes
}
