//! Keeps each loop from running where it is not needed.
//!
//! Other passes compute work early, or once for several branches, since idle work is harmless. An
//! idle loop is not: it may never end. So the conditions under which a loop is needed join its own.
//! A pure call of the host that is hoisted out of a loop takes those conditions as its mask.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::dag::{Dag, DagNode, DagOp, Value};
use super::loops::{Changes, MAX_REPEATED, at_first_turn, changes};
use super::scopes::{Branch, Copies, LazyNode, Scope, Scopes};
use crate::graph::Nesting;
use crate::math::Primitive::{Equal, MaskAnd, MaskNot, MaskOr, NotEqual, Select};

/// How many branches a loop is told of, and how many conditions of each, the innermost first.
const MAX_BRANCHES: usize = 64;
const MAX_CONDITIONS: usize = 16;

/// Confines each loop, and marks as varying those that change with more than the parameters.
pub(super) fn confine(old: &Dag) -> Dag {
    let needs = Needs::new(old);
    let mut order: Vec<Value> = old.needed().map(|(value, _)| value).collect();
    // A condition may have been written after the loop that it confines.
    order.sort_by_key(|value| needs.anchors[value.index()]);
    let (mut dag, mut new) = (old.empty_like(), vec![Value::default(); old.nodes().len()]);
    for value in order {
        let mut node = old.node(value).map(|operand| new[operand.index()]);
        match &mut node.op {
            DagOp::Loop { varies, .. } => *varies = needs.changes[value.index()] > Changes::Params,
            DagOp::Repeat(_) => {
                let needed = needs.mask(&mut dag, &new, value);
                node.args[0] = dag.add(DagOp::Lazy(MaskAnd), &[needed, node.args[0]]);
            }
            DagOp::Host(_)
                if is_pure_call(old, value) && needs.anchors[value.index()] == Some(value) =>
            {
                node.args[1] = needs.mask(&mut dag, &new, value);
            }
            _ => {}
        }
        new[value.index()] = dag.push(node);
    }
    dag.finish_like(old, &new)
}

fn is_pure_call(dag: &Dag, value: Value) -> bool {
    matches!(dag.node(value).op, DagOp::Host(site) if dag.externals.sites[site as usize].function.pure)
}

struct Needs<'a> {
    old: &'a Dag,
    nesting: Nesting,
    /// As if each loop were a choice, with a copy for each branch.
    scopes: Scopes,
    /// For each node, the last that it depends on of those which cannot be moved: the ends of loops,
    /// impure calls, and the calls that loops use.
    anchors: Vec<Option<Value>>,
    changes: Vec<Changes>,
    /// The end of a loop, by its condition.
    ends: FxHashMap<Value, u32>,
}

impl<'a> Needs<'a> {
    fn new(old: &'a Dag) -> Self {
        let (nesting, count) = (old.nesting(), old.nodes().len());
        let mut feeds_loop = vec![false; count];
        for (at, node) in (0..count as u32).zip(old.nodes()).rev() {
            for operand in node.operands() {
                let enters = nesting.depth(at) > nesting.depth(operand.0);
                feeds_loop[operand.index()] |= enters || feeds_loop[at as usize];
            }
        }
        let (mut anchors, mut ends) = (Vec::with_capacity(count), FxHashMap::default());
        for (value, node) in (0..).map(Value).zip(old.nodes()) {
            let inherited = node.operands().iter().filter_map(|it| anchors[it.index()]).max();
            let is_anchor = match node.op {
                DagOp::Host(_) => !is_pure_call(old, value) || feeds_loop[value.index()],
                _ => nesting.is_end(value.0),
            };
            anchors.push(if is_anchor { Some(value) } else { inherited });
            ends.extend(nesting.is_end(value.0).then_some((node.args[0], value.0)));
        }
        let node = |value: Value| LazyNode::of(&old.nodes()[value.index()]);
        // What rests on a loop keeps its branches apart too, or the loop would lose their conditions.
        let copies = |value: Value| match anchors[value.index()] {
            Some(_) => Copies::Preferably(MAX_BRANCHES),
            None => Copies::One,
        };
        let scopes = Scopes::of_graph(count, node, old.roots(), copies, &Nesting::default());
        let scopes = scopes.expect("no node has to be repeated");
        Self { old, changes: changes(old, &nesting), nesting, scopes, anchors, ends }
    }

    /// A mask that holds wherever the loop or the call with this `end` is needed. `new` has what
    /// each earlier node has become in `dag`.
    fn mask(&self, dag: &mut Dag, new: &[Value], end: Value) -> Value {
        let (tree, around) = (&self.scopes.tree, self.nesting.around(end.0));
        // The loop around it is confined by itself.
        let outer = around.map_or(&[][..], |it| self.scopes.instances_of(Value(it)));
        let is_own =
            |&scope: &Scope| scope != Scope::ROOT && outer.iter().all(|it| it.scope != scope);
        let mut any = dag.leaf(DagOp::Truth(false));
        for instance in self.scopes.instances_of(end) {
            let scopes = successors(Some(instance.scope), |&it| Some(tree.branch(it).parent));
            let scopes: Vec<Scope> = scopes.take_while(is_own).take(MAX_CONDITIONS).collect();
            let mut all = dag.leaf(DagOp::Truth(true));
            for branch in scopes.into_iter().rev().map(|scope| tree.branch(scope)) {
                let mask = self.may_hold(dag, new, branch, end, &mut { MAX_REPEATED });
                all = dag.add(DagOp::Lazy(MaskAnd), &[all, mask]);
            }
            any = dag.add(DagOp::Lazy(MaskOr), &[any, all]);
        }
        any
    }

    /// A mask that holds wherever the branch may be taken, by what is known before the loop. After
    /// a `return`, a condition rests in part on the loop itself. `fuel` bounds the recursion.
    fn may_hold(
        &self,
        dag: &mut Dag,
        new: &[Value],
        branch: Branch,
        end: Value,
        fuel: &mut usize,
    ) -> Value {
        let (Branch { condition, holds, .. }, anywhere) = (branch, dag.leaf(DagOp::Truth(true)));
        let is_own = self.ends.get(&condition).is_some_and(|&other| self.lies_in(end, other));
        if is_own && holds || *fuel == 0 {
            return anywhere;
        }
        *fuel -= 1;
        if let Some(known) = self.known_before(dag, new, branch, end) {
            return dag.mask_where(known, holds);
        }
        let mut part = |dag: &mut Dag, condition, holds| {
            self.may_hold(dag, new, Branch { condition, holds, ..branch }, end, fuel)
        };
        let DagNode { op, args: [a, b, c, _] } = self.old.node(condition);
        let (DagOp::Primitive(primitive) | DagOp::Lazy(primitive)) = op else { return anywhere };
        let is_zero = self.old.as_number(b) == Some(0.0);
        match primitive {
            MaskNot => part(dag, a, !holds),
            Equal | NotEqual if is_zero => part(dag, a, holds == (primitive == NotEqual)),
            MaskAnd | MaskOr => {
                let logic = if holds == (primitive == MaskAnd) { MaskAnd } else { MaskOr };
                let parts = [part(dag, a, holds), part(dag, b, holds)];
                dag.add(DagOp::Lazy(logic), &parts)
            }
            Select => {
                let sides = [(true, b), (false, c)].map(|(is_taken, side)| {
                    let parts = [part(dag, a, is_taken), part(dag, side, holds)];
                    dag.add(DagOp::Lazy(MaskAnd), &parts)
                });
                dag.add(DagOp::Lazy(MaskOr), &sides)
            }
            _ => anywhere,
        }
    }

    /// Whether the loop with this `end` lies in the one that the `other` ends.
    fn lies_in(&self, end: Value, other: u32) -> bool {
        let around = |node: &u32| self.nesting.around(*node);
        successors(around(&end.0), around).take(MAX_CONDITIONS).any(|it| it == other)
    }

    /// The branch's condition, if that is known before the loop, and leaves it where it is.
    fn known_before(
        &self,
        dag: &mut Dag,
        new: &[Value],
        branch: Branch,
        end: Value,
    ) -> Option<Value> {
        let condition = branch.condition;
        let is_outside = |node| self.nesting.around(node).is_none_or(|it| self.lies_in(end, it));
        if self.anchors[condition.index()] >= Some(end)
            || self.changes[condition.index()] > self.changes[end.index()]
        {
            return None;
        }
        match self.ends.get(&condition).filter(|_| branch.holds) {
            _ if is_outside(condition.0) => Some(new[condition.index()]),
            Some(&other) if is_outside(other) => {
                at_first_turn(self.old, &self.nesting, Value(other), dag, new)
            }
            _ => None,
        }
    }
}
