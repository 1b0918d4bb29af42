//! From a DAG that an interpreter could run to the primitives that code generators encode.

use rustc_hash::FxHashMap;

use super::comparisons::{compared_roots, with_joined_masks, without_root};
use super::dag::{Dag, DagOp, Value};
use super::extrema::{self, lower_extrema};
use super::record::record;
use crate::math::Mode;
use crate::math::Primitive::*;

/// Inlines each call of a kernel that `inlines` wants, given whether the call depends on an input.
pub(super) fn expand(dag: &Dag, mode: Mode, inlines: impl Fn(bool) -> bool) -> Dag {
    let without_extrema = (extrema::count(dag) > 0).then(|| lower_extrema(dag, mode.point));
    if !dag.has(|op| matches!(op, DagOp::Call(_) | DagOp::Primitive(Div | Less | LessEqual))) {
        return without_extrema.unwrap_or_else(|| dag.clone());
    }
    let old = without_extrema.as_ref().unwrap_or(dag);
    let (roots, uses) = (compared_roots(old), old.use_counts());
    let is_latency_bound = mode.point && old.has_loops();
    let mut angles = FxHashMap::<Value, usize>::default();
    for (node, _) in old.nodes().iter().zip(&uses).filter(|entry| mode.blends && *entry.1 > 0) {
        if matches!(node.op, DagOp::Call(kernel) if kernel.needs_sine_and_cosine()) {
            *angles.entry(node.args[0]).or_default() += 1;
        }
    }
    old.rebuild(old.precision, |dag, value, node| {
        let [a, b, ..] = node.args;
        let old_operands = || old.nodes()[value.index()].operands().iter().map(|it| it.index());
        match node.op {
            // An earlier kernel may have made a constant of an argument that varied, as `hash(x, nan)` is.
            DagOp::Call(_) if dag.as_number(a).and(dag.as_number(b)).is_some() => dag.push(node),
            DagOp::Call(kernel) if inlines(dag.varies(a) || dag.varies(b)) => {
                let blends = mode.blends && angles.get(&old.node(value).args[0]) == Some(&1);
                record(dag, kernel, a, b, Mode { blends, ..mode })
            }
            DagOp::Primitive(Div) if let Some(reciprocal) = exact_reciprocal(dag, b) => {
                dag.apply(Mul, &[a, reciprocal])
            }
            DagOp::Primitive(Less | LessEqual) if old_operands().any(|at| roots[at]) => {
                without_root(dag, node).unwrap_or_else(|| dag.push(node))
            }
            // The same value, a cycle sooner in each turn.
            DagOp::Primitive(Mul) if is_latency_bound && dag.as_number(b) == Some(2.0) => {
                dag.apply(Add, &[a, a])
            }
            DagOp::Primitive(Mul) if old_operands().any(|at| uses[at] == 1) => {
                with_joined_masks(dag, [a, b]).unwrap_or_else(|| dag.push(node))
            }
            _ => dag.push(node),
        }
    })
}

/// The reciprocal of a constant power of two.
fn exact_reciprocal(dag: &mut Dag, divisor: Value) -> Option<Value> {
    let number = dag.as_number(divisor)?;
    let (fraction, exponent) = libm::frexp(number.abs());
    // The bound keeps the reciprocal normal in float too.
    (fraction == 0.5 && exponent.abs() < 120).then(|| dag.number(1.0 / number))
}
