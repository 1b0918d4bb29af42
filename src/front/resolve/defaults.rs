//! The default values that a signature gives its parameters.

use super::known::may_be_complex;
use super::resolve;
use super::scope::scalar_names;
use super::shapes::volume;
use crate::base::error::{Error, Result, Status};
use crate::front::FORMULAS;
use crate::front::options::Options;
use crate::front::syntax::Signature;
use crate::graph::{Graph, NodeId};
use crate::passes::constants::fold;

pub(super) fn evaluate(signature: &Signature, options: &Options, graph: &mut Graph) -> Result<()> {
    for param in &signature.params {
        let Some(span) = param.default else { continue };
        let refuse = |status, message: &str| {
            let error = Error::new(status, message).at(span, signature.text).in_signature();
            error.with_hint("a default is a constant, as in 'x; a = pi/2, p[2] = [1, 2]'")
        };
        let formula = resolve(span.of(signature.text), Some(""), &options.without_dialect());
        let formula = formula.map_err(|error| refuse(error.status(), error.message()))?;
        let folded = fold(&formula, &FORMULAS);
        let value = |id: NodeId| folded[id.index()];
        let is_complex =
            |&id: &NodeId| value(id).is_some_and(|it| may_be_complex(formula.node(id), it));
        if options.complex && formula.reached_from(formula.roots()).iter().any(is_complex) {
            let message = "type mismatch: the default is not a real number at each step";
            return Err(refuse(Status::TypeMismatch, message));
        }
        let values: Option<Vec<f64>> = formula.roots().into_iter().map(value).collect();
        let values = values.ok_or_else(|| refuse(Status::TypeMismatch, "the default varies"))?;
        let shape = param.shape().unwrap_or_default();
        let length = volume(&shape);
        if values.len() != 1 && values.len() != length {
            let message = format!("type mismatch: {} defaults for {length} numbers", values.len());
            return Err(refuse(Status::TypeMismatch, &message));
        }
        let names = scalar_names(param.name.span.of(signature.text), &shape);
        graph.defaults.extend(names.zip(values.into_iter().cycle()));
    }
    Ok(())
}
