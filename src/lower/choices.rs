//! Costly work on a choice among values that do not vary, such as the materials in
//! `sqrt(if(x < 0, a, b))`, is done on each of them instead. There it folds or is hoisted.
//!
//! Only batches may do so: they never trap, and they round as the constant folder does.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::dag::{Dag, DagOp, Value};
use crate::base::paths::Path;
use crate::math::Primitive::*;

/// Choosing among more would cost as much as a division.
const MAX_CASES: usize = 4;

pub(super) fn choose_last(old: Cow<Dag>) -> Cow<Dag> {
    let choices = deciding_choices(&old);
    if !choices.keys().any(|&value| is_costly(old.node(value).op)) {
        return old;
    }
    // For each value that a choice decides, what it is in each case of that choice.
    let mut cases = FxHashMap::<Value, Vec<Value>>::default();
    Cow::Owned(old.rebuild_with(old.precision, |dag, value, node, translated| {
        let Some(&choice) = choices.get(&value) else { return dag.push(node) };
        let sides = sides_of(&old, choice).expect("it is a choice");
        let in_case = |(case, side): (usize, Value)| match value == choice {
            true => translated[side.index()],
            false => dag.push(old.node(value).map(|operand| {
                cases.get(&operand).map_or(translated[operand.index()], |all| all[case])
            })),
        };
        let own = Vec::from_iter(sides.into_iter().enumerate().map(in_case));
        let own = cases.entry(value).or_insert(own);
        if !is_costly(node.op) {
            return dag.push(node);
        }
        Path::LateChoices.taken();
        with_sides(dag, (&old, translated), choice, &mut own.iter())
    }))
}

fn is_costly(op: DagOp) -> bool {
    matches!(op, DagOp::Call(_) | DagOp::Primitive(Div | Sqrt))
}

fn is_choice(op: DagOp) -> bool {
    matches!(op, DagOp::Primitive(Select) | DagOp::Lazy(Select))
}

/// For each number that varies only by way of one choice, that choice.
fn deciding_choices(dag: &Dag) -> FxHashMap<Value, Value> {
    let mut choices = FxHashMap::default();
    for (value, node) in (0..).map(Value).zip(dag.nodes()).filter(|it| dag.varies(it.0)) {
        if is_choice(node.op) {
            choices.extend(sides_of(dag, value).map(|_| (value, value)));
        } else if matches!(node.op, DagOp::Call(_) | DagOp::Primitive(_)) && !node.op.gives_mask() {
            let varying = node.operands().iter().filter(|&&operand| dag.varies(operand));
            let mut theirs = varying.map(|operand| choices.get(operand).copied());
            if let Some(Some(first)) = theirs.next()
                && theirs.all(|other| other == Some(first))
            {
                choices.insert(value, first);
            }
        }
    }
    choices
}

/// The sides of `choice` and of the choices in those, from the left, if they are few and none varies.
fn sides_of(dag: &Dag, choice: Value) -> Option<Vec<Value>> {
    let mut sides = vec![choice];
    while let Some(at) = sides.iter().position(|&side| dag.varies(side)) {
        let node = dag.node(sides[at]);
        if !is_choice(node.op) || sides.len() == MAX_CASES {
            return None;
        }
        sides.splice(at..=at, [node.args[1], node.args[2]]);
    }
    Some(sides)
}

/// The old `choice`, with these in the places of its sides.
fn with_sides(
    dag: &mut Dag,
    (old, translated): (&Dag, &[Value]),
    choice: Value,
    sides: &mut std::slice::Iter<Value>,
) -> Value {
    if !old.varies(choice) {
        return *sides.next().expect("there is one for each");
    }
    let node = old.node(choice);
    let [yes, no] = [1, 2].map(|at| with_sides(dag, (old, translated), node.args[at], sides));
    dag.add(node.op, &[translated[node.args[0].index()], yes, no])
}

#[cfg(test)]
mod tests {
    use super::is_costly;
    use crate::Program;

    fn costly_steps(source: &str) -> usize {
        let program = Program::compile(source, Some("x, y; a, b")).unwrap();
        let staged = program.compiled.lower::<f64, _>(|it| Ok(it.for_batch(2, None))).unwrap();
        staged.body.whole().unwrap().steps.iter().filter(|step| is_costly(step.op)).count()
    }

    #[test]
    fn costly_work_leaves_the_loop_if_one_small_choice_decides_it() {
        assert_eq!(costly_steps("u = 0.2 - 0.4*heaviside(x, 0); u/sqrt(1 - u^2)"), 0);
        assert_eq!(costly_steps("y*exp(-a/if(x < 0, b, if(y < 0, 2, 3)))"), 0);
        assert_eq!(costly_steps("exp(if(x < 0, a, y))"), 1);
        assert_eq!(costly_steps("exp((x < 0) + (y < 0))"), 1);
        assert_eq!(costly_steps("exp(if(x < 0, 1, if(x < 1, 2, if(x < 2, 3, y < 0))))"), 1);
    }
}
