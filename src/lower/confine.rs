//! Keeps each loop from running where it is not needed.
//!
//! Other passes compute work early, or once for several branches, since idle work is harmless. An
//! idle loop is not: it may never end. So the conditions under which a loop is needed join its own.
//! A pure call of the host that is hoisted out of a loop takes those conditions as its mask.

use super::dag::{Dag, DagNode, DagOp, Value};
use super::loops::{Changes, at_first_turn, changes};
use super::needs::{Dataflow, Logic, MaskBuilder, Needs, Use};
use super::scopes::LazyNode;
use crate::graph::Nesting;
use crate::math::Primitive::{Equal, MaskAnd, MaskNot, MaskOr, NotEqual, Select};

/// Confines each loop, and marks as varying those that change with more than the parameters.
pub(super) fn confine(old: &Dag) -> Dag {
    let (nesting, count) = (&old.nesting(), old.nodes().len());
    let (changes, feeds_loop) = (changes(old, nesting), feeds_loop(old, nesting));
    let is_pure_call = |value: Value| match old.node(value).op {
        DagOp::Host(site) => old.externals.sites[site as usize].function.pure,
        _ => false,
    };
    let is_fixed = |value: Value| {
        matches!(old.node(value).op, DagOp::Host(_))
            && (!is_pure_call(value) || feeds_loop[value.index()])
    };
    let mut needs = Needs::new(old, (count, old.roots()), nesting, is_fixed).respecting(&changes);
    let mut order: Vec<Value> = old.needed().map(|(value, _)| value).collect();
    // A condition may have been written after the loop that it confines.
    order.sort_by_key(|&value| needs.anchor(value));
    let mut copier =
        Copier { old, nesting, dag: old.empty_like(), new: vec![Value::default(); count] };
    for value in order {
        let mut node = old.node(value).map(|operand| copier.new[operand.index()]);
        match &mut node.op {
            DagOp::Loop { varies, .. } => *varies = changes[value.index()] > Changes::Params,
            DagOp::Repeat(_) => {
                let needed = needs.mask(value, &mut copier);
                node.args[0] = copier.join(true, [needed, node.args[0]]);
            }
            _ if is_pure_call(value) && is_fixed(value) => {
                node.args[1] = needs.mask(value, &mut copier)
            }
            _ => {}
        }
        copier.new[value.index()] = copier.dag.push(node);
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
