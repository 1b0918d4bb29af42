//! `diff` and `grad`, by any name.
//!
//! Two names may have one node, and a name's value may be a constant. So a name that a derivative
//! is taken by gets nodes of its own, which `tidy` removes again.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::emit::{Datum, Emitter, hidden_work};
use crate::base::error::{Result, Span, Status};
use crate::front::FORMULAS;
use crate::graph::Operator::Mul;
use crate::graph::{NodeId, Op};
use crate::passes::{Variable, derive_by_nodes};

/// The work of setting up a derivative, and of each node that it visits, in steps.
const DERIVE_WORK: usize = 100;
const NODE_WORK: usize = 20;

/// How a name got its value. Only an assignment makes an input or a parameter something else.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Naming {
    Defined,
    /// As an argument, a loop's variable or a block's copy.
    Passed,
    Assigned,
}

/// A derivative within a loop held a carried value fixed. Whether that was right shows at the end.
pub(super) struct Doubt {
    position: u32,
    variables: Rc<FxHashSet<NodeId>>,
    span: Span,
}

impl Emitter {
    /// `value` with nodes of its own, for the name that is bound at the offset `name`.
    pub fn set_apart(&mut self, value: Datum, name: u32, naming: Naming) -> Result<Datum> {
        if !value.has_nodes() {
            return Ok(value);
        }
        let shared = if naming == Naming::Assigned { None } else { Some(self.shared(value)?) };
        if naming == Naming::Passed {
            let mut numbers = self.flatten(value)?;
            numbers.retain(|&it| !matches!(self.builder.graph().node(it).op, Op::Number(_)));
            self.first_values.insert(name, numbers);
        }
        self.broadcast(&[value], |emit, node| {
            let stands_alone = shared.as_ref().is_some_and(|it| !it.contains(&node[0]));
            if stands_alone && emit.variable(node[0]).is_some() {
                return Ok(node[0]);
            }
            let own = emit.apply_number(Mul, node[0], 1.0)?;
            emit.needs_tidying = true;
            emit.facts_mut(own).is_varied = true;
            emit.known.set_apart(own);
            emit.aliases.insert(own, node[0]);
            emit.named.insert(own, (name, naming));
            Ok(own)
        })
    }

    /// The inputs and parameters among the numbers of `value` that another of them depends on.
    fn shared(&mut self, value: Datum) -> Result<FxHashSet<NodeId>> {
        let numbers = self.flatten(value)?.into_iter();
        let (variables, others): (Vec<_>, Vec<_>) =
            numbers.partition(|&it| self.variable(it).is_some());
        if variables.is_empty() {
            return Ok(FxHashSet::default());
        }
        let mut seen = FxHashSet::from_iter(self.needed(&others, |_| false));
        self.spend(seen.len())?;
        Ok(variables.into_iter().filter(|&it| !seen.insert(it)).collect())
    }

    fn variable(&self, node: NodeId) -> Option<Variable> {
        Variable::of(&self.builder.graph().node(node).op)
    }

    /// The index of the open loop that carries `node`, and its position there.
    fn carrier(&self, node: NodeId) -> Option<(usize, u32)> {
        let graph = self.builder.graph();
        let Op::Carried(position) = graph.node(node).op else { return None };
        let found =
            self.open_loops.binary_search_by_key(&graph.operands_of(node)[0], |it| it.beginning);
        Some((found.ok()?, position))
    }

    /// What `roots` need, without what lies behind the nodes where `stops` holds.
    fn needed(&self, roots: &[NodeId], stops: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let mut seen = FxHashSet::default();
        let mut found = Vec::from_iter(roots.iter().copied().filter(|&id| seen.insert(id)));
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            if !stops(id) {
                found.extend(
                    self.builder.graph().operands_of(id).iter().filter(|&&it| seen.insert(it)),
                );
            }
            next += 1;
        }
        found
    }

    fn doubt(&mut self, node: NodeId, variables: &Rc<FxHashSet<NodeId>>, span: Span) {
        let Some((index, position)) = self.carrier(node) else { return };
        // What a turn names is new in each turn, so no earlier turn depends on it.
        let is_older = |variable: &NodeId| {
            *variable < self.open_loops[index].beginning
                || self.named.get(variable).is_none_or(|it| it.1 == Naming::Defined)
        };
        if variables.iter().any(is_older) {
            self.open_loops[index].doubts.push(Doubt {
                position,
                variables: variables.clone(),
                span,
            });
        }
    }

    /// Refuses a derivative that would have had to pass through earlier turns of this loop, whose
    /// first and next values are `values`.
    pub fn settle_doubts(
        &mut self,
        doubts: Vec<Doubt>,
        beginning: NodeId,
        values: [&[NodeId]; 2],
    ) -> Result<()> {
        for group in doubts.chunk_by(|a, b| Rc::ptr_eq(&a.variables, &b.variables)) {
            let Doubt { variables, span, .. } = &group[0];
            let of_position = |at: u32| values.map(|values| values[at as usize]);
            let mut pending = Vec::from_iter(group.iter().flat_map(|it| of_position(it.position)));
            let mut seen = FxHashSet::default();
            while let Some(id) = pending.pop() {
                if !seen.insert(id) {
                    continue;
                }
                self.spend(NODE_WORK / 4)?;
                let graph = self.builder.graph();
                match graph.node(id).op {
                    _ if variables.contains(&id) => {
                        self.span = *span;
                        let message =
                            "this derivative would pass through earlier turns of its loop";
                        let hint = "take it after the loop, or by a local that the turn assigns";
                        return Err(self.refuse(Status::UnsupportedOperation, message, hint));
                    }
                    Op::Carried(at) if graph.operands_of(id)[0] == beginning => {
                        pending.extend(of_position(at))
                    }
                    _ if self.carrier(id).is_some() => self.doubt(id, variables, *span),
                    _ => pending.extend(graph.operands_of(id)),
                }
            }
        }
        Ok(())
    }

    /// Refuses a derivative that is 0 only because the functions were made before the name got its
    /// value, from that same value or from an earlier one.
    fn refuse_stale(&mut self, reached: &[NodeId], variables: &FxHashSet<NodeId>) -> Result<()> {
        if reached.iter().any(|id| variables.contains(id)) {
            return Ok(());
        }
        let (mut names, mut passed) = (FxHashSet::default(), FxHashSet::default());
        for (variable, &(name, naming)) in
            variables.iter().filter_map(|it| Some((it, self.named.get(it)?)))
        {
            names.extend((naming == Naming::Assigned).then_some(name));
            passed.extend((naming == Naming::Passed).then(|| self.aliases[variable]));
        }
        passed.extend(names.iter().filter_map(|name| self.first_values.get(name)).flatten());
        self.spend(passed.len())?;
        let is_stale =
            |id| passed.contains(id) || self.named.get(id).is_some_and(|it| names.contains(&it.0));
        if !reached.iter().any(is_stale) {
            return Ok(());
        }
        let message =
            "this was computed before the name got its value, so it does not vary with it";
        let hint = "compute it from the name here, as in diff(f(v), v)";
        Err(self.refuse(Status::UnsupportedOperation, message, hint))
    }

    fn derive(&mut self, functions: &[NodeId], variables: &[NodeId]) -> Result<Vec<NodeId>> {
        if !variables.iter().all(|it| self.variable(*it).is_some() || self.named.contains_key(it)) {
            let hint = "differentiate by a name, as in r = 2*x; diff(sin(r), r)";
            return Err(self.wrong_type("a name", "another value", hint));
        }
        // A derivative that is zero makes no operations, but takes as long to find.
        let graph = self.builder.graph();
        let reached = graph.reached_from(functions.iter().copied());
        let visits = reached.len() + functions.len() * variables.len();
        let rules: usize = reached.iter().map(|&id| hidden_work(&graph.node(id).op)).sum();
        self.spend(DERIVE_WORK + visits * NODE_WORK + 2 * rules)?;
        if self.needs_tidying {
            let set = Rc::new(FxHashSet::from_iter(variables.iter().copied()));
            self.refuse_stale(&reached, &set)?;
            for node in self.needed(functions, |id| set.contains(&id) || self.carrier(id).is_some())
            {
                self.doubt(node, &set, self.span);
            }
        }
        derive_by_nodes(&mut self.builder, &FORMULAS, functions, variables)
            .map_err(|error| if error.place().is_some() { error } else { self.locate(error) })
    }
}

pub(super) fn diff(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    if let Datum::Array(_) | Datum::Nested(..) = arguments[1] {
        return Err(emit.wrong_type("the name of a number", "array", "write grad(f, u)"));
    }
    let (shape, functions) = (emit.shape(arguments[0])?, emit.flatten(arguments[0])?);
    let derivatives = emit.derive(&functions, &[emit.scalar(arguments[1])?])?;
    emit.shaped(&derivatives, &shape)
}

pub(super) fn grad(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let function = emit.scalar(arguments[0])?;
    emit.row_count(arguments[1])?;
    let (shape, variables) = (emit.shape(arguments[1])?, emit.flatten(arguments[1])?);
    let derivatives = emit.derive(&[function], &variables)?;
    emit.shaped(&derivatives, &shape)
}
