//! The range of a table over a box.

use std::sync::Arc;

use super::curve::{self, Sizes};
use super::range::{FAILURE, MAY_BE_NAN, Range};
use super::rounding::Rounding;
use super::runs::Runs;
use super::{Boxes, Findings, Interval};
use crate::base::error::Result;
use crate::graph::Data;
use crate::run::Params;

#[derive(Debug)]
pub(super) struct TableRanges {
    data: Arc<Data>,
    /// What holds the entries, if they were written as formulas.
    written: Vec<Interval>,
    runs: Runs,
    /// If the entries are interpolated.
    sizes: Option<Sizes>,
}

impl TableRanges {
    pub fn new(data: &Arc<Data>) -> Result<Self> {
        let sizes = data.curve.as_ref().map(|curve| Sizes::new(curve, &data.values));
        let mut table =
            Self { data: data.clone(), written: Vec::new(), runs: Runs::default(), sizes };
        if let Some(formula) = &data.formula {
            table.written.resize(data.values.len(), Interval::default());
            let findings = Findings { outputs: &mut table.written, maybe_nan: None, choices: None };
            Boxes::new(formula)?.eval(1, &[], Params::Own(&[]), findings)?;
        }
        table.runs = Runs::new(data.values.len(), |at| table.entry(at));
        Ok(table)
    }

    fn entry(&self, at: usize) -> Range<f64> {
        self.written.get(at).map_or_else(|| Range::point(self.data.values[at]), |&it| Range::of(it))
    }

    pub fn interpolate(&self, point: [Range<f64>; 3], rounding: Rounding) -> Range<f64> {
        let (Some(curve), Some(sizes)) = (&self.data.curve, &self.sizes) else {
            return Range::entire();
        };
        let run = |first, last| self.look_up(Range::between(first as f64, last as f64));
        curve::enclose((curve, &self.data.values, sizes), point, run, rounding)
    }

    pub fn look_up(&self, index: Range<f64>) -> Range<f64> {
        let ends = [index.lo, index.hi].map(|end| self.data.position(end));
        let range = self.runs.hull(ends, |at| self.entry(at));
        let range = if index.has(MAY_BE_NAN) { range.hull(self.entry(0)) } else { range };
        range.with(index.flags & FAILURE)
    }
}
