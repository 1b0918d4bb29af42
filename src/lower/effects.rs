//! Makes each call of the host explicit: its place in the order, and the mask under which it runs.
//!
//! After this, no other pass has to care. Each call has the one before it as an operand, so none is
//! dropped, moved or repeated. What it gives where its mask is false goes only to branches that are
//! not taken. A loop with calls carries the last of them from turn to turn.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::confine::with_exact_masks;
use super::dag::{Dag, DagNode, DagOp, Value};
use super::loops::EFFECT_SLOT;
use super::order::{Execution, Orderer};
use super::scopes::{Copies, MAX_COPIES, Scopes};
use crate::base::error::{Error, Status};
use crate::base::paths::Path;
use crate::base::target::Costs;
use crate::math::Primitive::*;

/// How many branches, none of which implies another, may share one call.
pub(super) const MAX_SHARING_BRANCHES: usize = 4096;

/// Past this many, a call gets a mask if it can, in place of a copy for each.
pub(super) fn few_branches() -> usize {
    Path::HostCalls.threshold(MAX_COPIES, 0)
}

pub(super) fn too_many_branches() -> Error {
    Error::new(Status::Limit, "too many different branches share the result of a host function")
        .with_hint("use the result outside any condition too")
}

/// The site and the arguments of the `Host` node whose first operand is `chain`.
pub(super) fn arguments(nodes: &[DagNode], mut chain: Value) -> (u32, Vec<Value>) {
    let mut arguments = Vec::new();
    loop {
        let DagNode { op, args: [previous, argument, ..] } = nodes[chain.index()];
        if let DagOp::Site { index, .. } = op {
            arguments.reverse();
            return (index, arguments);
        }
        arguments.push(argument);
        chain = previous;
    }
}

impl Dag {
    /// Adds a call that runs after the last effect, where `active` holds. Returns its `Host` node.
    pub fn call_host(&mut self, site: u32, arguments: &[Value], active: Value) -> Value {
        let varies = !self.externals.sites[site as usize].function.pure
            || arguments.iter().chain([&active]).any(|&value| self.varies(value));
        let start = self.start_call(site, varies);
        let links = (0..).map(DagOp::Argument).zip(arguments);
        let chain = links.fold(start, |chain, (op, &argument)| self.add(op, &[chain, argument]));
        self.add(DagOp::Host(site), &[chain, active])
    }

    pub(super) fn copy_of_site(&mut self, site: u32) -> u32 {
        let sites = &mut Arc::make_mut(&mut self.externals).sites;
        sites.push(sites[site as usize].clone());
        sites.len() as u32 - 1
    }

    fn start_call(&mut self, index: u32, varies: bool) -> Value {
        let (earlier, follows) = (self.last_effect, self.last_effect.is_some());
        self.add(DagOp::Site { index, varies, follows }, earlier.as_slice())
    }

    /// [`Dag::push`] for a pass that drops or moves calls: each follows the last one pushed.
    pub(super) fn push_relinked(&mut self, node: DagNode) -> Value {
        match node.op {
            DagOp::Site { index, varies, .. } => self.start_call(index, varies),
            DagOp::Result(_) | DagOp::Final(EFFECT_SLOT) => {
                let result = self.intern(node);
                *self.last_effect.insert(result)
            }
            DagOp::Carried(EFFECT_SLOT) => self.carry_effect(node.args[0]),
            _ => self.push(node),
        }
    }

    /// Makes the calls that follow a part of the loop that has this `beginning`.
    fn carry_effect(&mut self, beginning: Value) -> Value {
        let first = self.last_effect.unwrap_or_else(|| self.number(0.0));
        let carried = self.add(DagOp::Carried(EFFECT_SLOT), &[beginning, first]);
        *self.last_effect.insert(carried)
    }

    /// One result of a `Host` node, read after `previous`. The one after the last is the status.
    pub fn host_result(&mut self, call: Value, previous: Value, index: usize) -> Value {
        let chain = self.node(self.node(call).args[0]);
        let first = if let DagOp::Argument(last) = chain.op { last + 1 } else { 0 };
        self.add(DagOp::Result(first + index as u32), &[call, previous])
    }
}

/// The calls come in the order that the outputs need them. An impure one is made only where it is
/// first needed: that is its turn, which covers all its uses. `None` if a call that has no mask is
/// shared by too many branches.
pub(super) fn sequence(old: &Dag, most_branches: usize) -> Option<Dag> {
    let first_new = old.externals.sites.len() as u32;
    let has_mask = |site| site >= first_new;
    if let Some(scopes) = scopes_of_calls(old, has_mask, few_branches()) {
        return Some(in_sequence(old, &scopes, has_mask));
    }
    let with_masks = |ahead_too| {
        let dag = &with_exact_masks(old, ahead_too);
        Some(in_sequence(dag, &scopes_of_calls(dag, has_mask, most_branches)?, has_mask))
    };
    let is_last_resort = most_branches == MAX_SHARING_BRANCHES && old.has_loops();
    with_masks(false).or_else(|| is_last_resort.then(|| with_masks(true))?)
}

/// With a copy of each call that has no exact mask, and of what rests on it, for each of its branches.
fn scopes_of_calls(dag: &Dag, has_mask: impl Fn(u32) -> bool, most: usize) -> Option<Scopes> {
    let mut reaches_call = Vec::with_capacity(dag.nodes().len());
    for node in dag.nodes() {
        reaches_call.push(match node.op {
            DagOp::Host(site) => !has_mask(site),
            _ => node.operands().iter().any(|operand| reaches_call[operand.index()]),
        });
    }
    Scopes::analyse(
        dag,
        |it| if reaches_call[it.index()] { Copies::AtMost(most) } else { Copies::One },
    )
}

fn in_sequence(old: &Dag, scopes: &Scopes, has_mask: impl Fn(u32) -> bool) -> Dag {
    let tape = Orderer::new(old, scopes, Execution::AsWritten, Costs::DEFAULT).by_output();

    let mut dag = old.empty_like();
    let mut active = vec![dag.leaf(DagOp::Truth(true))];
    let mut values: Vec<Value> = Vec::with_capacity(tape.steps.len());
    let mut impure: FxHashMap<u32, Vec<Value>> = FxHashMap::default();
    let mut results: FxHashMap<Value, (usize, Vec<Value>)> = FxHashMap::default();
    let is_call = |&at: &usize| matches!(tape.steps[at].op, DagOp::Host(_));
    let calls: Vec<usize> = (0..tape.steps.len()).filter(is_call).collect();
    let calls_before = |step: Value| calls.partition_point(|&call| call < step.index());
    let ends = tape.steps.iter().zip((0..).map(Value));
    let ends = ends.filter(|(step, _)| matches!(step.op, DagOp::Repeat(_)));
    // By the step that begins each loop with calls, the effect that it carries.
    let mut effects: FxHashMap<Value, Value> = ends
        .filter(|&(step, end)| calls_before(step.args[2]) < calls_before(end))
        .map(|(step, _)| (step.args[2], Value::default()))
        .collect();
    for (step, at) in tape.steps.iter().zip((0..).map(Value)) {
        let node = step.map(|operand| values[operand.index()]);
        let here = active[active.len() - 1];
        let mut value = Value::default();
        match step.op {
            DagOp::Guard(holds) => active.push(narrowed(&mut dag, here, node.args[0], holds)),
            DagOp::EndGuard => drop(active.pop()),
            DagOp::Site { .. } | DagOp::Argument(_) => {}
            DagOp::Host(site) => {
                let (_, mut arguments) = arguments(&tape.steps, step.args[0]);
                arguments.iter_mut().for_each(|it| *it = values[it.index()]);
                let here = if has_mask(site) { node.args[1] } else { here };
                let earlier = impure.get(&site).cloned();
                let made = earlier.unwrap_or_else(|| make_call(&mut dag, site, &arguments, here));
                if !dag.externals.sites[site as usize].function.pure {
                    impure.insert(site, made.clone());
                }
                results.insert(at, (arguments.len(), made));
            }
            DagOp::Result(position) => {
                let (argument_count, results) = &results[&step.args[0]];
                value = results[position as usize - argument_count];
            }
            DagOp::Loop { .. } if let Some(effect) = effects.get_mut(&at) => {
                value = dag.push(node);
                *effect = dag.carry_effect(value);
            }
            DagOp::Repeat(_) if let Some(&effect) = effects.get(&step.args[2]) => {
                let mut whole = dag.loop_of(node);
                whole.carried.push([effect, dag.last_effect.unwrap_or(effect)]);
                whole.condition = dag.add(DagOp::Lazy(MaskAnd), &[here, whole.condition]);
                value = dag.close_loop(whole);
                dag.last_effect = Some(dag.add(DagOp::Final(EFFECT_SLOT), &[value]));
            }
            _ => value = dag.push(node),
        }
        values.push(value);
    }
    dag.finish(tape.outputs.iter().map(|output| values[output.index()]).collect())
}

/// `active`, and lazily whether `mask` has the value `holds`.
fn narrowed(dag: &mut Dag, active: Value, mask: Value, holds: bool) -> Value {
    let mask = dag.mask_where(mask, holds);
    dag.add(DagOp::Lazy(MaskAnd), &[active, mask])
}

/// Calls where `active` holds, and gives the results and the status.
fn make_call(dag: &mut Dag, site: u32, arguments: &[Value], active: Value) -> Vec<Value> {
    let zero = dag.number(0.0);
    let lazy = |&argument| dag.add(DagOp::Lazy(Select), &[active, argument, zero]);
    let arguments: Vec<Value> = arguments.iter().map(lazy).collect();

    // A site of its own keeps this copy's arguments apart from those of any other.
    let (copy, result_count) =
        (dag.copy_of_site(site), dag.externals.sites[site as usize].result_count);
    let call = dag.call_host(copy, &arguments, active);
    let mut results: Vec<Value> = Vec::with_capacity(result_count + 1);
    for index in 0..=result_count {
        results.push(dag.host_result(call, *results.last().unwrap_or(&call), index));
    }
    dag.last_effect = results.last().copied();
    results
}
