//! Keeps loops and calls of the host from running where they are not needed.
//!
//! Other passes compute work early, or once for several branches, since idle work is harmless. An
//! idle loop is not: it may never end. So the conditions under which a loop is needed join its own.
//! A call takes those conditions as its mask.

use super::dag::{Dag, DagNode, DagOp, Value};
use super::effects::arguments;
use super::loops::{Changes, at_first_turn, changes_with, mark_varying};
use super::needs::{Dataflow, Logic, MaskBuilder, Needs, Use};
use super::scopes::LazyNode;
use crate::graph::Nesting;
use crate::math::Primitive::{Equal, MaskAnd, MaskNot, MaskOr, NotEqual, Select};

/// Confines each loop and the pure calls that loops use, and marks as varying the loops that change
/// with more than the parameters.
pub(super) fn confine(old: &Dag) -> Dag {
    let nesting = &old.nesting();
    let feeds_loop = feeds_loop(old, nesting);
    let is_fixed =
        |value: Value| is_pure(old, value).is_some_and(|it| !it || feeds_loop[value.index()]);
    let is_anchor = |value: Value| nesting.is_end(value.0) || is_fixed(value);
    let needs = Needs::new(old, (old.nodes().len(), old.roots()), nesting, is_anchor);
    let changes = changes_with(old, nesting, |call| needs.varies(call));
    let dag = copy_in_order(
        old,
        nesting,
        needs.respecting(&changes),
        |copier, needs, value, mut node| {
            match &mut node.op {
                DagOp::Loop { varies, .. } => *varies = changes[value.index()] > Changes::Params,
                DagOp::Repeat(_) => {
                    let needed = needs.mask(value, copier);
                    node.args[0] = copier.join(true, [needed, node.args[0]]);
                }
                _ if is_pure(old, value) == Some(true) && is_fixed(value) => {
                    node.args[1] = needs.mask(value, copier)
                }
                _ => {}
            }
            copier.dag.push(node)
        },
    );
    if old.externals.sites.is_empty() { dag } else { mark_varying(&dag, Changes::Params) }
}

/// Gives each call that can have one a mask of just where it is needed, and a new site. Such a call
/// may be placed anywhere, and needs no copy for each branch. With `ahead_too`, so may one that a
/// loop rests on, under the mask that confines it.
pub(super) fn with_exact_masks(old: &Dag, ahead_too: bool) -> Dag {
    let nesting = &old.nesting();
    let feeds_loop = feeds_loop(old, nesting);
    let is_anchor = |value: Value| nesting.is_end(value.0) || is_pure(old, value).is_some();
    let needs = Needs::new(old, (old.nodes().len(), old.roots()), nesting, is_anchor);
    copy_in_order(old, nesting, needs, |copier, needs, value, node| {
        let mask = match is_pure(old, value) {
            Some(true) if let Some(mask) = needs.exact_mask(value, copier) => mask,
            Some(true) if ahead_too && feeds_loop[value.index()] => node.args[1],
            // That of its turn.
            Some(false) => node.args[1],
            _ => return copier.dag.push(node),
        };
        let dag = &mut copier.dag;
        let ((site, mut arguments), zero) = (arguments(dag.nodes(), node.args[0]), dag.number(0.0));
        arguments.iter_mut().for_each(|it| *it = dag.add(DagOp::Lazy(Select), &[mask, *it, zero]));
        let site = dag.copy_of_site(site);
        dag.call_host(site, &arguments, mask)
    })
}

/// `None` unless it is a call of the host.
fn is_pure(dag: &Dag, value: Value) -> Option<bool> {
    let DagOp::Host(site) = dag.node(value).op else { return None };
    Some(dag.externals.sites[site as usize].function.pure)
}

/// Like [`Dag::rebuild`], but a mask's conditions come before it, wherever they were written.
fn copy_in_order(
    old: &Dag,
    nesting: &Nesting,
    mut needs: Needs,
    mut translate: impl FnMut(&mut Copier, &mut Needs, Value, DagNode) -> Value,
) -> Dag {
    let mut order: Vec<Value> = old.needed().map(|(value, _)| value).collect();
    needs.sort(old, &mut order);
    let new = vec![Value::default(); old.nodes().len()];
    let mut copier = Copier { old, nesting, dag: old.empty_like(), new };
    for value in order {
        let node = old.node(value).map(|operand| copier.new[operand.index()]);
        copier.new[value.index()] = translate(&mut copier, &mut needs, value, node);
    }
    copier.dag.finish_like(old, &copier.new)
}

/// For each node, whether a loop that it lies outside depends on it.
fn feeds_loop(dag: &Dag, nesting: &Nesting) -> Vec<bool> {
    let mut feeds_loop = vec![false; dag.nodes().len()];
    for (at, node) in (0..dag.nodes().len() as u32).zip(dag.nodes()).rev() {
        for operand in node.operands() {
            let enters = nesting.depth(at) > nesting.depth(operand.0);
            feeds_loop[operand.index()] |= enters || feeds_loop[at as usize];
        }
    }
    feeds_loop
}

impl Dataflow for Dag {
    fn each_use(&self, user: Value, mut visit: impl FnMut(Value, Use)) {
        let node = self.node(user);
        let DagNode { op: DagOp::Repeat(_), args: [condition, body, ..] } = node else {
            return LazyNode::of(&node).each_use(visit);
        };
        visit(condition, Use::Always);
        visit(body, Use::InTurn(condition));
        for [now, _] in self.loop_of(node).carried {
            visit(self.node(now).args[1], Use::Always);
        }
    }

    fn logic(&self, condition: Value) -> Logic {
        let DagNode { op, args: [a, b, c, _] } = self.node(condition);
        match op {
            DagOp::Truth(holds) => Logic::Truth(holds),
            DagOp::Constant(_) => Logic::Truth(self.as_number(condition) != Some(0.0)),
            DagOp::Primitive(primitive) | DagOp::Lazy(primitive) => match primitive {
                MaskNot => Logic::Like([a], false),
                Equal | NotEqual if self.as_number(b) == Some(0.0) => {
                    Logic::Like([a], primitive == NotEqual)
                }
                Equal | NotEqual => Logic::Equality([a, b], primitive == Equal),
                MaskAnd | MaskOr => Logic::Joined([a, b], primitive == MaskAnd),
                Select => Logic::Choice([a, b, c]),
                _ => Logic::Opaque,
            },
            _ => Logic::Opaque,
        }
    }

    fn varies(&self, condition: Value) -> bool {
        Dag::varies(self, condition)
    }
}

struct Copier<'a> {
    old: &'a Dag,
    nesting: &'a Nesting,
    dag: Dag,
    /// What each node so far has become.
    new: Vec<Value>,
}

impl MaskBuilder for Copier<'_> {
    fn truth(&mut self, holds: bool) -> Value {
        self.dag.leaf(DagOp::Truth(holds))
    }

    fn mask_where(&mut self, condition: Value, holds: bool) -> Value {
        self.dag.mask_where(self.new[condition.index()], holds)
    }

    fn join(&mut self, is_both: bool, masks: [Value; 2]) -> Value {
        self.dag.add(DagOp::Lazy(if is_both { MaskAnd } else { MaskOr }), &masks)
    }

    fn at_first_turn(&mut self, end: Value) -> Option<Value> {
        at_first_turn(self.old, self.nesting, end, &mut self.dag, &self.new)
    }
}
