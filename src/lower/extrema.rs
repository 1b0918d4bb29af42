//! `min` and `max` in one instruction each, where that can be proved to keep every NaN.
//!
//! The machine's minimum passes on only one operand's NaN. But most values in a shape are NaN
//! exactly when one of a few *origins* is: `sqrt(x^2 + y^2) - 1` when `x` or `y` is. So a tree of
//! `min` and `max` runs unchecked, and the origins that it may have dropped are tested once, where
//! its value is used for something else.

use super::dag::{Dag, DagNode, DagOp, Value};
use crate::base::paths::Path;
use crate::math::Primitive::{self, *};

const MAX_ORIGINS: usize = 4;
/// From this many `min` and `max`, a branch around NaNs costs less than comparing quietly.
const WORTH_A_BRANCH: usize = 8;

/// A value is NaN exactly when one of its origins is.
#[derive(Clone, Copy, Default)]
struct NanOrigins {
    values: [Value; 2 * MAX_ORIGINS],
    count: usize,
}

impl NanOrigins {
    fn only(value: Value) -> Self {
        Self { values: [value; 2 * MAX_ORIGINS], count: 1 }
    }

    fn as_slice(&self) -> &[Value] {
        &self.values[..self.count]
    }

    fn union(mut self, other: &Self) -> Self {
        for &value in other.as_slice() {
            if !self.as_slice().contains(&value) {
                self.values[self.count] = value;
                self.count += 1;
            }
        }
        self
    }
}

#[derive(Clone, Copy, Default)]
struct NanFacts {
    origins: NanOrigins,
    /// The value is NaN, or zero, or positive.
    never_negative: bool,
    /// Equal to the value wherever that is not NaN.
    unchecked: Value,
    /// The origins whose NaN propagates to `unchecked` too.
    propagated: NanOrigins,
}

/// How the machine's minimum, which raises an exception on a NaN, is kept from one.
#[derive(Clone, Copy, PartialEq)]
enum NanStrategy {
    /// Traps are masked.
    None,
    /// By a quiet comparison and a blend in its place.
    Blend,
    /// By a branch around the whole tree.
    Branch,
}

/// How many `Min` and `Max` there are, needed or not.
pub(super) fn count(dag: &Dag) -> usize {
    dag.nodes().iter().filter(|node| matches!(node.op, DagOp::Primitive(Min | Max))).count()
}

/// Replaces `Min` and `Max`. With `quiet`, the replacement raises no exception on a NaN.
pub(super) fn lower_extrema(old: &Dag, quiet: bool) -> Dag {
    let strategy = match count(old) {
        _ if !quiet => NanStrategy::None,
        WORTH_A_BRANCH.. => NanStrategy::Branch,
        _ => NanStrategy::Blend,
    };
    Path::Extrema.taken();
    let mut facts = vec![NanFacts::default(); old.nodes().len()];
    old.rebuild(old.precision, |dag, value, node| {
        let operands = [0, 1].map(|at| facts[old.node(value).args[at].index()]);
        let (result, mut found) = match node.op {
            DagOp::Primitive(primitive @ (Min | Max)) => {
                extremum(dag, primitive, operands, strategy)
            }
            _ => {
                let result = dag.push(node);
                (result, infer(dag, node, result, operands))
            }
        };
        if found.origins.count > MAX_ORIGINS {
            found = exact(result, None, found.never_negative);
        }
        facts[value.index()] = found;
        result
    })
}

/// The facts of a value that needs no check; it is its own origin if it has no others.
fn exact(value: Value, origins: Option<NanOrigins>, never_negative: bool) -> NanFacts {
    let origins = origins.unwrap_or(NanOrigins::only(value));
    NanFacts { origins, never_negative, unchecked: value, propagated: origins }
}

fn infer(dag: &Dag, node: DagNode, result: Value, [a, b]: [NanFacts; 2]) -> NanFacts {
    if let Some(number) = dag.as_number(result) {
        return exact(result, (!number.is_nan()).then(NanOrigins::default), number >= 0.0);
    }
    let DagOp::Primitive(primitive) = node.op else { return exact(result, None, false) };
    let finite = |at: usize| dag.as_number(node.args[at]).filter(|number| number.is_finite());
    let scales = |at: usize| finite(at).is_some_and(|number| number != 0.0);
    let both = || a.origins.union(&b.origins);
    let both_never_negative = a.never_negative && b.never_negative;
    let (origins, never_negative) = match primitive {
        Neg | Floor | Ceil | Trunc | Rint => (Some(a.origins), false),
        Abs => (Some(a.origins), true),
        Sqrt => (a.never_negative.then_some(a.origins), true),
        Mul if node.args[0] == node.args[1] => (Some(a.origins), true),
        Mul if scales(0) || scales(1) => (Some(both()), both_never_negative),
        Div if scales(1) => (Some(a.origins), both_never_negative),
        Add if both_never_negative => (Some(both()), true),
        Add | Sub if finite(0).or(finite(1)).is_some() => (Some(both()), false),
        _ => (None, false),
    };
    exact(result, origins, never_negative)
}

fn extremum(
    dag: &mut Dag,
    primitive: Primitive,
    [mut a, mut b]: [NanFacts; 2],
    strategy: NanStrategy,
) -> (Value, NanFacts) {
    // Only a tie of zeros can tell the operands apart, so another constant may go second.
    if dag.as_number(a.unchecked).is_some_and(|number| number.abs() > 0.0) {
        (a, b) = (b, a);
    }
    let (first, second) = (a.unchecked, b.unchecked);
    let unchecked = if strategy == NanStrategy::Blend {
        let compared = if primitive == Min { [second, first] } else { [first, second] };
        let second_wins = dag.apply(Less, &compared);
        dag.apply(Select, &[second_wins, second, first])
    } else {
        dag.apply(if primitive == Min { MinUnchecked } else { MaxUnchecked }, &[second, first])
    };
    let (origins, branches) = (a.origins.union(&b.origins), strategy == NanStrategy::Branch);
    let mut dropped = origins.as_slice().to_vec();
    dropped.retain(|origin| branches || !a.propagated.as_slice().contains(origin));
    dropped.sort_unstable();
    let nan = dag.leaf(DagOp::Constant(dag.precision.all_bits()));
    let checked = dropped.chunks(2).fold(unchecked, |value, pair| {
        let either_is_nan = dag.apply(Unordered, &[pair[0], pair[pair.len() - 1]]);
        let op = if branches { DagOp::Lazy(Select) } else { DagOp::Primitive(Select) };
        dag.add(op, &[either_is_nan, nan, value])
    });
    let never_negative = match primitive {
        Min => a.never_negative && b.never_negative,
        _ => a.never_negative || b.never_negative,
    };
    (checked, NanFacts { origins, never_negative, unchecked, propagated: a.propagated })
}
