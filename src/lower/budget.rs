//! Makes each loop count its turns, with those of the loops within, and stop past its budget.
//!
//! Counts are integers in the bits of a number, since a float stops counting at 2^24. So this comes
//! after rounding. A loop on parameters and arrays alone may run once for many points, needed or not,
//! and so has a budget of its own.

use rustc_hash::FxHashMap;

use super::dag::{Dag, DagNode, DagOp, Value};
use super::failures::{Failure, NO_FAILURE};
use super::loops::{Changes, Loop, TURNS_SLOT, changes};
use crate::base::error::Status;
use crate::graph::Nesting;
use crate::math::Primitive::*;

/// With `failures`, the first output is the code, and loops that follow each other share a budget.
pub(super) fn enforce(old: &Dag, failures: Option<&[Failure]>) -> Dag {
    let nesting = old.nesting();
    if is_surely_within(old, &nesting) {
        let never = |dag: &mut Dag, _, node: DagNode| match node.op {
            DagOp::Spent => dag.leaf(DagOp::Truth(false)),
            _ => dag.push(node),
        };
        return old.rebuild(old.precision, never);
    }
    let changes = changes(old, &nesting);
    // The sum of two counts that are just past this still fits.
    let most = (old.precision.all_bits() >> 2) - 2;
    // By the end of each loop, the turns that the loops within take in one of its own.
    let mut inner: FxHashMap<u32, Value> = FxHashMap::default();
    let (mut outermost, mut spent) = (Vec::new(), FxHashMap::default());
    let mut dag = old.rebuild(old.precision, |dag, value, node| match node.op {
        DagOp::Repeat(_) => {
            let mut whole = dag.loop_of(node);
            let budget = whole.max_turns.min(most);
            let [zero, one, too_many] = [0, 1, budget + 1].map(|it| dag.leaf(DagOp::Constant(it)));
            let count = dag.add(DagOp::Carried(TURNS_SLOT), &[whole.beginning, zero]);
            let turn = dag.apply(IntAdd, &[count, one]);
            let next = inner.remove(&value.0).map_or(turn, |it| sum(dag, [turn, it], too_many));
            let has_turns = dag.apply(IntLess, &[count, too_many]);
            whole.condition = dag.apply(MaskAnd, &[whole.condition, has_turns]);
            whole.carried.push([count, next]);
            let end = dag.close_loop(whole);

            let turns = dag.add(DagOp::Final(TURNS_SLOT), &[end]);
            let has_turns = dag.apply(IntLess, &[turns, too_many]);
            spent.insert(end, dag.apply(MaskNot, &[has_turns]));
            match nesting.around(value.0) {
                Some(outer) => {
                    let so_far = inner.get(&outer).map(|&it| sum(dag, [it, turns], too_many));
                    inner.insert(outer, so_far.unwrap_or(turns));
                }
                // One that has run out fails by itself, where it is needed.
                None if changes[value.index()] == Changes::Points => {
                    outermost.push((dag.apply(Select, &[has_turns, turns, zero]), budget))
                }
                None => {}
            }
            end
        }
        DagOp::Spent => spent[&node.args[0]],
        _ => dag.push(node),
    });
    let mut failures = failures.unwrap_or_default().iter().enumerate();
    if let [(first, _), _, ..] = outermost[..]
        && let Some((index, failure)) = failures.rfind(|(_, it)| it.status == Status::Limit)
    {
        let budget = outermost.iter().map(|it| it.1).max().unwrap_or(most);
        let too_many = dag.leaf(DagOp::Constant(budget + 1));
        let total =
            outermost[1..].iter().fold(first, |all, it| sum(&mut dag, [all, it.0], too_many));
        let has_turns = dag.apply(IntLess, &[total, too_many]);
        let [fine, code] = [NO_FAILURE.into(), failure.code(index)].map(|it| dag.number(it));
        let code = dag.apply(Select, &[has_turns, fine, code]);
        dag.outputs[0] = dag.apply(MinUnchecked, &[dag.outputs[0], code]);
    }
    dag
}

/// It goes no further than `too_many`.
fn sum(dag: &mut Dag, counts: [Value; 2], too_many: Value) -> Value {
    let sum = dag.apply(IntAdd, &counts);
    let fits = dag.apply(IntLess, &[sum, too_many]);
    dag.apply(Select, &[fits, sum, too_many])
}

/// Whether constant bounds keep all the loops together within each one's budget.
fn is_surely_within(dag: &Dag, nesting: &Nesting) -> bool {
    // By the end of a loop, or for the whole program, the most turns of the loops within.
    let (mut inner, mut budget) = (FxHashMap::<Option<u32>, f64>::default(), u64::MAX);
    for (end, node) in dag.needed().filter(|(_, node)| matches!(node.op, DagOp::Repeat(_))) {
        let whole = dag.loop_of(node);
        let bounds =
            dag.conjuncts(whole.condition).into_iter().filter_map(|it| most_turns(dag, &whole, it));
        let each = 1.0 + inner.get(&Some(end.0)).unwrap_or(&0.0);
        *inner.entry(nesting.around(end.0)).or_default() +=
            bounds.fold(f64::INFINITY, f64::min) * each;
        budget = budget.min(whole.max_turns);
    }
    inner.get(&None).is_none_or(|&turns| turns <= budget as f64)
}

/// How often `test` can hold, if it compares a counter with a constant.
fn most_turns(dag: &Dag, whole: &Loop, test: Value) -> Option<f64> {
    let DagNode { op: DagOp::Primitive(comparison @ (Less | LessEqual)), args: [counter, end, ..] } =
        dag.node(test)
    else {
        return None;
    };
    let &[_, next] = whole.carried.iter().find(|[now, _]| *now == counter)?;
    // With these, each sum is exact in float too.
    let small = |value| dag.as_number(value).filter(|it| it.fract() == 0.0 && it.abs() < 1e6);
    let step =
        dag.under(Add, next).filter(|&it| it == counter).and(small(dag.node(next).args[1]))?;
    let length =
        small(end)? - small(dag.node(counter).args[1])? + f64::from(comparison == LessEqual);
    (step > 0.0).then(|| (length / step).ceil().max(0.0))
}
