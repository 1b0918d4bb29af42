//! Splits off the work that depends on parameters alone.

use super::dag::{Dag, DagOp, Value};

/// A program in two parts. The body's parameters are the set-up's outputs, the *uniforms*.
pub(super) struct Hoisted {
    pub setup: Dag,
    pub body: Dag,
    /// The values of the whole program that became uniforms.
    pub uniforms: Vec<Value>,
}

/// `None` where there is no such work: then the whole program takes the parameters themselves.
pub(super) fn hoist(dag: &Dag) -> Option<Hoisted> {
    let needed: Vec<Value> = dag.needed().map(|(value, _)| value).collect();
    if needed.iter().all(|&value| dag.varies(value) || dag.node(value).op.is_leaf()) {
        return None;
    }
    let mut crosses = vec![false; dag.nodes().len()];
    let varying = needed.iter().filter(|&&value| dag.varies(value)).map(|&value| dag.node(value));
    varying.for_each(|node| node.data().iter().for_each(|at| crosses[at.index()] = true));
    dag.outputs.iter().for_each(|output| crosses[output.index()] = true);

    let mut setup = Dag::new(dag.precision, 16, dag.externals.clone());
    let mut body = dag.empty_like();
    let [mut in_setup, mut in_body] = [(); 2].map(|()| vec![Value::default(); crosses.len()]);
    let mut uniforms: Vec<Value> = Vec::new();
    for value in needed {
        let (at, node) = (value.index(), dag.node(value));
        if dag.varies(value) {
            in_body[at] = body.push_relinked(node.map(|operand| in_body[operand.index()]));
            continue;
        }
        in_setup[at] = setup.push_relinked(node.map(|operand| in_setup[operand.index()]));
        if node.op.bits().is_some() {
            in_body[at] = body.push(node);
        } else if crosses[at] {
            in_body[at] = body.receive(node.op, DagOp::Param(uniforms.len() as u32));
            uniforms.push(value);
        }
    }
    let numbers = uniforms.iter().map(|value| setup.as_a_number(in_setup[value.index()])).collect();
    let outputs = dag.outputs.iter().map(|output| in_body[output.index()]).collect();
    Some(Hoisted { setup: setup.finish(numbers), body: body.finish(outputs), uniforms })
}
