mod docs;
mod loops;
mod meaning;
mod random;
mod refusals;
mod size;

use crate::base::error::Result;
use crate::front::options::Options;
use crate::graph::{Graph, Op};

fn resolve(source: &str, signature: Option<&str>) -> Result<Graph> {
    super::resolve(source, signature, &Options::default())
}

fn graph(source: &str, signature: Option<&str>) -> Graph {
    resolve(source, signature).unwrap_or_else(|error| panic!("{source:?}: {}", error.report()))
}

/// The outputs in prefix form, such as `Add(x, 1); y`.
fn print(graph: &Graph) -> String {
    let mut texts: Vec<String> = Vec::new();
    for node in graph.nodes() {
        let operands: Vec<_> = graph.operands(node).iter().map(|id| &*texts[id.index()]).collect();
        let text = match node.op {
            Op::Input(index) => graph.inputs[index as usize].clone(),
            Op::Param(index) => format!("param {}", graph.params[index as usize]),
            Op::Number(value) => value.to_string(),
            Op::Constant(constant) => format!("{constant:?}"),
            Op::Operator(operator) => format!("{operator:?}({})", operands.join(", ")),
            Op::Call(builtin) => format!("{}({})", builtin.name(), operands.join(", ")),
            ref other => format!("{other:?}({})", operands.join(", ")),
        };
        texts.push(text);
    }
    graph.outputs.iter().map(|output| &*texts[output.node.index()]).collect::<Vec<_>>().join("; ")
}

fn meaning(source: &str) -> String {
    print(&graph(source, None))
}
