//! What a DAG or tape refers to by index: tables, and calls of the host.

use std::sync::Arc;

use crate::program::{Data, HostFunction};

#[derive(Clone, Debug, Default)]
pub(crate) struct Externals {
    pub tables: Vec<Table>,
    pub sites: Vec<Site>,
}

/// The numbers behind a look-up, in the precision at hand.
#[derive(Clone, Debug)]
pub(crate) enum Table {
    Double(Arc<Data>),
    Float(Arc<[f32]>),
}

impl Table {
    /// The entry at `index`, which lowering has clamped.
    #[inline(always)]
    pub fn at(&self, index: f64) -> f64 {
        match self {
            Self::Double(data) => data.values[index as usize],
            Self::Float(values) => values[index as usize].into(),
        }
    }

    pub fn values(&self) -> Vec<f64> {
        match self {
            Self::Double(data) => data.values.clone(),
            Self::Float(values) => values.iter().map(|&value| value.into()).collect(),
        }
    }

    pub fn address(&self) -> usize {
        match self {
            Self::Double(data) => data.values.as_ptr().expose_provenance(),
            Self::Float(values) => values.as_ptr().expose_provenance(),
        }
    }
}

/// A call of a host function. Its buffer holds the arguments, the results, then the status, whose
/// bits are 0 on success and a positive integer on failure.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub function: Arc<HostFunction>,
    pub argument_count: usize,
    pub result_count: usize,
}

impl Site {
    pub fn buffer_len(&self) -> usize {
        self.argument_count + self.result_count + 1
    }
}

impl Externals {
    /// How many numbers a buffer needs to serve every call.
    pub fn buffer_len(&self) -> usize {
        self.sites.iter().map(Site::buffer_len).max().unwrap_or(0)
    }
}
