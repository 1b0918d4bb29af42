//! What a program must be to run without the library: as exact code, on a device, or flat.

use super::Compiled;
use crate::base::error::{Error, Result, Span, Status};
use crate::codegen::source::can_print;
use crate::graph::Op;
use crate::graph::builtins::Body;
use crate::lower::{DagOp, LoweredTape};

impl Compiled {
    /// Refuses a host function, and a kernel on these tapes that needs the library's scalar code.
    /// `who` is what would run them.
    pub fn check_printable<'a>(
        &self,
        tapes: impl IntoIterator<Item = &'a LoweredTape>,
        who: &str,
    ) -> Result<()> {
        let graph = self.graph();
        let nodes = || graph.reached_from(graph.roots()).into_iter().map(|id| graph.node(id));
        let lacking = |what: String, span: Span, hint: &str| {
            let message = format!("unsupported operation: {who} has no {what}");
            let error = Error::new(Status::UnsupportedOperation, message).with_hint(hint);
            Err(graph.sources.locate(error, span))
        };
        for node in nodes() {
            if let Op::Host(function, _) = &node.op {
                let hint = "write it as a formula in a module, or as a table";
                return lacking(format!("host function '{}'", function.name), node.span, hint);
            }
        }
        for step in tapes.into_iter().flat_map(|tape| &tape.steps) {
            let DagOp::Call(kernel) = step.op else { continue };
            if !can_print(kernel) {
                let name = crate::graph::builtin_with(Body::Kernel(kernel)).name();
                let hint =
                    "on some arguments it needs the library's own code: use a table, or the CPU";
                return lacking(format!("function '{name}'"), self.place_of(kernel), hint);
            }
        }
        Ok(())
    }
}
