//! A program for evaluation on demand.

use super::dag::{Node, Value};
use super::effects::arguments;
use super::externals::{Externals, Site};
use super::fold::{Translation, translate};
use crate::error::{Error, Result, Status};
use crate::program::Graph;

/// A program in double, folded and shared, whose branches are still lazy and whose failures and
/// host calls still happen where they are reached.
#[derive(Debug)]
pub(crate) struct AsWritten(Translation);

impl AsWritten {
    pub fn new(graph: &Graph) -> Result<Self> {
        translate(graph).map(Self)
    }

    pub fn nodes(&self) -> &[Node] {
        self.0.dag.nodes()
    }

    pub fn outputs(&self) -> &[Value] {
        &self.0.dag.outputs
    }

    pub fn externals(&self) -> &Externals {
        &self.0.dag.externals
    }

    /// The site and the arguments of a `Host` node.
    pub fn call(&self, host: Node) -> (&Site, Vec<Value>) {
        let (site, arguments) = arguments(self.nodes(), host.padded[0]);
        (&self.externals().sites[site as usize], arguments)
    }

    /// The error for reaching a `Fail` node with this code.
    pub fn failure(&self, code: u32, graph: &Graph) -> Error {
        let failure = &self.0.failures[code as usize - 1];
        graph.sources.locate(Error::new(Status::Domain, &failure.message), failure.span)
    }
}
