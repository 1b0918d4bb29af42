//! A program over dual numbers: each input and output is followed by its rate of change.

use crate::api::Program;
use crate::base::error::Result;
use crate::base::fpenv::in_default_mode;
use crate::front::FORMULAS;
use crate::graph::{GraphBuilder, Op, Output};
use crate::numbers::names_of_parts;
use crate::passes::Variable;
use crate::passes::copy::copy;
use crate::passes::derive::{Seed, derive_rows};

impl Program {
    /// The program over dual numbers, for any engine. Each input `x` becomes its value `x_v`, then
    /// its rate of change `x_d1`; each output its value, then its derivative along that direction.
    pub fn dual(&self) -> Result<Self> {
        self.with_tangents(["_v", "_d1"])
    }

    /// The program over hyper-dual numbers. Each input and output is four numbers: its value, its
    /// derivatives along two directions, and its mixed second derivative.
    pub fn hyper_dual(&self) -> Result<Self> {
        self.with_tangents(["_v", "_d2"])?.dual()
    }

    fn with_tangents(&self, suffixes: [&str; 2]) -> Result<Self> {
        in_default_mode(|| {
            let graph = self.graph();
            let mut builder =
                GraphBuilder::new(graph.sources.clone(), self.options().max_operations);
            let inputs =
                (0..2 * graph.inputs.len() as u32).map(|at| builder.add(Op::Input(at), &[]));
            let inputs = inputs.collect::<Result<Vec<_>>>()?;
            let variable = |builder: &mut GraphBuilder, variable, span| match variable {
                Variable::Input(index) => Ok(inputs[2 * index as usize]),
                Variable::Param(index) => builder.push(Op::Param(index), &[], span),
            };
            let values = copy(&mut builder, graph, &graph.roots(), 0, variable)?;
            let seed = |(at, pair): (u32, &[_])| {
                (Variable::Input(2 * at), Seed { column: 0, speed: Some(pair[1]) })
            };
            let seeds = (0..).zip(inputs.chunks(2)).map(seed).collect();
            let rows = derive_rows(&mut builder, &FORMULAS, &values, &seeds)?;
            let zero = builder.add(Op::Number(0.0), &[])?;
            let names = |name: &String| names_of_parts(name, suffixes);
            let mut outputs = Vec::new();
            for (output, row) in graph.outputs.iter().zip(rows) {
                let nodes = [row.value, row.entries.first().map_or(zero, |entry| entry.1)];
                let named = names(&output.name).into_iter().zip(nodes);
                outputs.extend(named.map(|(name, node)| Output { name, node }));
            }
            let inputs = graph.inputs.iter().flat_map(names).collect();
            self.derived(builder.finish(inputs, graph.params.clone(), outputs))
        })
    }
}
