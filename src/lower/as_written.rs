//! A whole graph, folded, with what errors need to know of its text.

use rustc_hash::FxHashMap;

use super::call_order::Test;
use super::dag::{Dag, DagNode, DagOp, Value};
use super::effects;
use super::externals::Site;
use super::failures::{Failure, GOES_ON, NO_FAILURE};
use super::fold::DagSink;
use crate::base::error::{Error, Result, Span, Status};
use crate::front::FORMULAS;
use crate::graph::{Graph, NodeId, Op};
use crate::math::Kernel;
use crate::passes::translate::{Sink, Traced, translate_node};

/// The graph in double, and what the DAG no longer says about the text. Branches are still lazy,
/// and host calls still happen where they are reached.
#[derive(Debug)]
pub(crate) struct AsWritten {
    /// If the program can fail, its first output is the code.
    pub dag: Dag,
    pub outputs: Vec<Traced<Value>>,
    pub failures: Vec<Failure>,
    /// Where each constant that float cannot hold first appeared, by its bits.
    pub beyond_float: FxHashMap<u64, Span>,
    /// For each kernel that has a scalar path, its first call on something that varies, or else
    /// its first call.
    pub scalar_calls: Vec<(Kernel, Span)>,
}

impl AsWritten {
    pub fn new(graph: &Graph) -> Result<Self> {
        Self::after(graph, &[], &FxHashMap::default(), true)
    }

    /// For the graph of a [`CallOrder`](super::CallOrder). The values and failures of `first` go
    /// before the code, among the outputs of the DAG. A call that has one of `masks` is made only
    /// where that holds, even if a loop that several branches share uses its result.
    pub fn after(
        graph: &Graph,
        first: &[NodeId],
        masks: &FxHashMap<NodeId, Vec<Test>>,
        merges_calls: bool,
    ) -> Result<Self> {
        let mut sink = DagSink::new(graph, merges_calls);
        let unbound = sink.unbound_arrays(graph);
        let mut values: Vec<Traced<Value>> = Vec::with_capacity(graph.nodes().len());
        let mut scalar_calls = Vec::new();
        let has_loops = graph.nodes().iter().any(|node| matches!(node.op, Op::Loop));
        for (id, node) in graph.ids().zip(graph.nodes()) {
            let start = sink.dag.nodes().len();
            for &(condition, holds) in masks.get(&id).into_iter().flatten() {
                sink.limit_next_call(values[condition.index()].value, holds);
            }
            if has_loops && node.op.is_impure() {
                sink.spare_next_call(
                    graph.operands(node).iter().map(|it| values[it.index()].failure),
                );
            }
            let value = translate_node(&mut sink, &FORMULAS, graph, node, |id| values[id.index()]);
            values.push(value);
            for (at, made) in (start as u32..).zip(&sink.dag.nodes()[start..]) {
                if let DagOp::Call(kernel) = made.op
                    && kernel.has_scalar_path()
                {
                    scalar_calls.push((kernel, !sink.dag.varies(Value(at)), node.span));
                }
            }
        }
        scalar_calls.sort_by_key(|&(kernel, is_uniform, _)| (kernel as u8, is_uniform));
        scalar_calls.dedup_by_key(|call| call.0);
        let scalar_calls = scalar_calls.iter().map(|&(kernel, _, span)| (kernel, span)).collect();
        if sink.failures.len() >= GOES_ON as usize {
            let most = GOES_ON - 1;
            let message =
                format!("the program has more than {most} requirements, loops and host calls");
            return Err(Error::new(Status::Limit, message));
        }
        let mut beyond_float = FxHashMap::default();
        for (node, value) in graph.nodes().iter().zip(&values) {
            if let Some(number) = sink.dag.as_number(value.value).filter(|&it| !float_holds(it)) {
                beyond_float.entry(number.abs().to_bits()).or_insert(node.span);
            }
        }
        let outputs = graph.outputs.iter().map(|output| values[output.node.index()]);
        let outputs: Vec<_> =
            outputs.map(|it| Traced { value: sink.dag.as_a_number(it.value), ..it }).collect();
        let code = (!sink.failures.is_empty()).then(|| {
            // A call that is made ahead of a loop fails its point, even if no turn then uses it.
            let of_calls =
                std::mem::take(&mut sink.of_impure_calls).into_iter().filter(|_| has_loops);
            let all = outputs.iter().map(|it| it.failure).chain([unbound]).chain(of_calls);
            let code = sink.failure_of_all(all);
            code.unwrap_or_else(|| sink.constant(NO_FAILURE.into()))
        });
        let first = first.iter().map(|node| values[node.index()]);
        let first = first.flat_map(|it| [Some(it.value), it.failure]).chain([code]).flatten();
        let roots = first.chain(outputs.iter().map(|output| output.value)).collect();
        let (dag, failures) = (sink.dag.finish(roots), sink.failures);
        Ok(Self { dag, outputs, failures, beyond_float, scalar_calls })
    }

    /// The site and the arguments of a `Host` node.
    pub fn call(&self, host: DagNode) -> (&Site, Vec<Value>) {
        let (site, arguments) = effects::arguments(self.dag.nodes(), host.args[0]);
        (&self.dag.externals.sites[site as usize], arguments)
    }

    /// The error that this value of an output's code stands for, if any.
    pub fn check(&self, code: f64, graph: &Graph) -> Result<()> {
        let index = (code as usize % GOES_ON as usize).checked_sub(1);
        index.map_or(Ok(()), |index| Err(self.failures[index].error(&graph.sources)))
    }
}

/// Whether rounding to float keeps it from becoming zero or infinite.
pub(crate) fn float_holds(number: f64) -> bool {
    let rounded = number as f32;
    (rounded == 0.0) == (number == 0.0) && rounded.is_finite() == number.is_finite()
}
