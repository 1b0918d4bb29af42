//! What every engine and precision starts from.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::as_written::AsWritten;
use super::call_order::CallOrder;
use super::confine::confine;
use super::dag::Dag;
use super::effects::{MAX_SHARING_BRANCHES, few_branches, sequence, too_many_branches};
use super::externals::LookupData;
use super::failures::Failure;
use super::loops::{Changes, mark_varying};
use super::verify::Legal;
use crate::base::error::{Error, Result, Span, Status};
use crate::graph::{Graph, Sources};
use crate::math::{Kernel, Precision};
use crate::passes::copy::nodes_of;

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
        let (mut order, no_masks) = (CallOrder::new(graph)?, FxHashMap::default());
        let turns = order.as_mut().map(|it| it.graph.outputs.split_off(graph.outputs.len()));
        let turns = nodes_of(&turns.unwrap_or_default());
        let (graph, masks) = order.as_ref().map_or((graph, &no_masks), |it| (&it.graph, &it.masks));
        // Merged, equal calls may rest on conditions that rest on them. Each by itself has a mask.
        for (merges_calls, most) in [(true, few_branches()), (false, MAX_SHARING_BRANCHES)] {
            let written = AsWritten::after(graph, &turns, masks, merges_calls)?;
            if let Some(folded) = Self::in_order(written, graph.outputs.len(), most) {
                return Ok(folded);
            }
        }
        Err(too_many_branches())
    }

    fn in_order(written: AsWritten, output_count: usize, most_branches: usize) -> Option<Self> {
        let AsWritten { mut dag, failures, beyond_float, scalar_calls, .. } = written;
        dag.verify_unordered("folding");
        if dag.has_loops() {
            dag = confine(&dag);
            dag.verify_unordered("confining loops");
        }
        if !dag.externals.sites.is_empty() {
            dag = sequence(&dag, most_branches)?;
            // A call varies now if its branch does, and so does a loop that uses it.
            if dag.has_loops() {
                dag = mark_varying(&dag, Changes::Params);
            }
            // What went before the code has put the calls in order, and is no output.
            dag.outputs.drain(..dag.outputs.len() - output_count - 1);
            dag.verify("sequencing", Legal::INTERPRETED);
        }
        Some(Self { dag, failures, beyond_float, scalar_calls })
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
