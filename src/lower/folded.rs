//! What every engine and precision starts from.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::as_written::AsWritten;
use super::call_order::CallOrder;
use super::confine::confine;
use super::dag::Dag;
use super::effects;
use super::externals::LookupData;
use super::failures::Failure;
use super::loops::{Changes, mark_varying};
use super::verify::Legal;
use crate::base::error::{Error, Result, Span, Status};
use crate::graph::{Graph, Sources};
use crate::math::{Kernel, Precision};

/// Float counts exactly well past this, with room for arithmetic on an index.
const MAX_FLOAT_TABLE_LEN: usize = 1 << 23;

#[derive(Debug)]
pub(crate) struct Folded {
    /// In double. If the program can fail, its first output is the code.
    pub dag: Dag,
    pub failures: Vec<Failure>,
    beyond_float: FxHashMap<u64, Span>,
    pub scalar_calls: Vec<(Kernel, Span)>,
}

impl Folded {
    pub fn new(graph: &Graph) -> Result<Self> {
        let AsWritten { mut dag, failures, beyond_float, scalar_calls, .. } =
            match CallOrder::new(graph)? {
                Some(mut order) => {
                    order.graph.outputs.truncate(graph.outputs.len());
                    AsWritten::after(&order.graph, &order.steps, &order.masks)?
                }
                None => AsWritten::new(graph)?,
            };
        dag.verify_unordered("folding");
        if dag.has_loops() {
            dag = confine(&dag);
            dag.verify_unordered("confining loops");
        }
        if !dag.externals.sites.is_empty() {
            dag = effects::sequence(&dag)?;
            // A call varies now if its branch does, and so does a loop that uses it.
            if dag.has_loops() {
                dag = mark_varying(&dag, Changes::Params);
            }
            // What went before the code has put the calls in order, and is no output.
            dag.outputs.drain(..dag.outputs.len() - graph.outputs.len() - 1);
            dag.verify("sequencing", Legal::INTERPRETED);
        }
        Ok(Self { dag, failures, beyond_float, scalar_calls })
    }

    /// Rounds each constant and table of `old`, which is this program or a part of it, once.
    pub fn in_float(&self, old: &Dag, sources: &Sources) -> Result<Dag> {
        let mut lost = None;
        let mut dag = old.rebuild(Precision::Float, |dag, value, node| {
            let Some(number) = old.as_number(value) else { return dag.push(node) };
            let span = self.beyond_float.get(&number.abs().to_bits());
            lost = lost.or(span.map(|&span| (number, span)));
            dag.number(number)
        });
        if let Some((number, span)) = lost {
            let message = format!("the constant {number:e} is outside the range of float");
            let hint = "compute in double, or rescale the formula";
            return Err(sources.locate(Error::new(Status::Domain, message).with_hint(hint), span));
        }
        for table in &mut Arc::make_mut(&mut dag.externals).tables {
            let LookupData::Double(data) = table else { continue };
            if data.values.len() > MAX_FLOAT_TABLE_LEN {
                let message = format!(
                    "table '{}' is too large for float: it stores over {MAX_FLOAT_TABLE_LEN} numbers",
                    data.name
                );
                return Err(Error::new(Status::Limit, message));
            }
            *table = LookupData::Float(data.values.iter().map(|&value| value as f32).collect());
        }
        Ok(dag)
    }
}
