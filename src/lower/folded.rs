//! What every engine and precision starts from.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::dag::{Dag, Op};
use super::externals::Table;
use super::failures::{self, Failure};
use super::fold::{Translation, translate};
use super::{effects, relax};
use crate::error::{Error, Result, Span, Status};
use crate::math::Precision;
use crate::program::{Graph, Sources};

/// Float counts exactly well past this, with room for arithmetic on an index.
const MAX_FLOAT_TABLE_LEN: usize = 1 << 23;

#[derive(Debug)]
pub(crate) struct Folded {
    /// In double. If the program can fail, its last output is the code.
    pub dag: Dag,
    pub failures: Vec<Failure>,
    beyond_float: FxHashMap<u64, Span>,
}

impl Folded {
    pub fn new(graph: &Graph) -> Result<Self> {
        let Translation { mut dag, failures, beyond_float } = translate(graph)?;
        if !failures.is_empty() {
            dag = failures::trace(&dag);
        } else if dag.nodes().iter().any(|node| node.op == Op::After) {
            dag = failures::trace(&dag);
            dag.outputs.pop();
        }
        if !dag.externals.sites.is_empty() {
            dag = effects::sequence(&dag)?;
        }
        Ok(Self { dag, failures, beyond_float })
    }

    /// The DAG that the engines of one precision lower further.
    pub(super) fn specialise(
        &self,
        sources: &Sources,
        precision: Precision,
        fast_math: bool,
    ) -> Result<Cow<'_, Dag>> {
        let mut dag = match precision {
            Precision::Double => Cow::Borrowed(&self.dag),
            Precision::Float => Cow::Owned(self.in_float(sources)?),
        };
        if fast_math {
            dag = Cow::Owned(relax::relax(&dag));
        }
        Ok(if self.failures.is_empty() {
            dag
        } else {
            Cow::Owned(failures::signal(dag.into_owned()))
        })
    }

    /// Rounds each constant and table once.
    fn in_float(&self, sources: &Sources) -> Result<Dag> {
        let mut lost = None;
        let mut dag =
            self.dag.rebuild(Precision::Float, |dag, old, node| match self.dag.as_number(old) {
                Some(number) => {
                    lost = lost.or(self
                        .beyond_float
                        .get(&number.abs().to_bits())
                        .map(|&span| (number, span)));
                    dag.number(number)
                }
                None => dag.push(node),
            });
        if let Some((number, span)) = lost {
            let message = format!("the constant {number:e} is outside the range of float");
            let hint = "compute in double, or rescale the formula";
            return Err(sources.locate(Error::new(Status::Domain, message).with_hint(hint), span));
        }
        for table in &mut Arc::make_mut(&mut dag.externals).tables {
            let Table::Double(data) = table else { continue };
            if data.values.len() > MAX_FLOAT_TABLE_LEN {
                let message = format!(
                    "table '{}' is too large for float: it stores over {MAX_FLOAT_TABLE_LEN} numbers",
                    data.name
                );
                return Err(Error::new(Status::Limit, message));
            }
            *table = Table::Float(data.values.iter().map(|&value| value as f32).collect());
        }
        Ok(dag)
    }
}
