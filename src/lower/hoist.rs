//! Splits off the work that depends on parameters alone.

use super::dag::{Dag, Op, Value};

/// A program in two parts. The body's parameters are the set-up's outputs, the *uniforms*.
pub(super) struct Hoisted {
    /// `None` where there is no such work: then the body takes the parameters themselves.
    pub setup: Option<Dag>,
    pub body: Dag,
}

pub(super) fn hoist(dag: Dag) -> Hoisted {
    if dag.needed().all(|(value, node)| dag.varies(value) || node.op.is_leaf()) {
        return Hoisted { setup: None, body: dag };
    }
    let mut crosses = vec![false; dag.nodes().len()];
    let varying = dag.needed().filter(|&(value, _)| dag.varies(value));
    varying.for_each(|(_, node)| node.operands().iter().for_each(|at| crosses[at.index()] = true));
    dag.outputs.iter().for_each(|output| crosses[output.index()] = true);

    let mut uniforms: Vec<Value> = Vec::new();
    let mut body = dag.rebuild(dag.precision, |body, value, node| {
        if dag.varies(value) || node.op.bits().is_some() {
            return body.push(node);
        }
        if !crosses[value.index()] {
            return Value::default();
        }
        uniforms.push(value);
        let uniform = body.leaf(Op::Param(uniforms.len() as u32 - 1));
        if node.op.gives_mask() { body.is_nonzero(uniform) } else { uniform }
    });
    let mut was_varying = dag.effects.iter().map(|&effect| dag.varies(effect));
    body.effects.retain(|_| was_varying.next() == Some(true));

    let effects = dag.effects.iter().copied().filter(|&effect| !dag.varies(effect)).collect();
    let mut setup = dag;
    setup.effects = effects;
    let uniforms = uniforms.into_iter().map(|uniform| setup.as_a_number(uniform)).collect();
    Hoisted { setup: Some(setup.finish(uniforms)), body }
}
