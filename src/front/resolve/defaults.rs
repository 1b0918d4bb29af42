//! The default values that a signature gives its parameters.

use super::known::if_real;
use super::resolve;
use super::scope::scalar_names;
use super::shapes::volume;
use crate::base::error::{Error, Result, Status};
use crate::front::FORMULAS;
use crate::front::options::Options;
use crate::front::syntax::Signature;
use crate::graph::Graph;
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
        let parts: Option<Vec<[f64; 2]>> = match options.complex {
            Some(fold) => fold(&formula).into_iter().collect(),
            None => fold(&formula, &FORMULAS).into_iter().map(|it| Some([it?, 0.0])).collect(),
        };
        let parts =
            parts.ok_or_else(|| refuse(Status::TypeMismatch, "the default varies, or fails"))?;
        let values: Option<Vec<f64>> = parts.into_iter().map(if_real).collect();
        let values = values.ok_or_else(|| {
            refuse(Status::TypeMismatch, "type mismatch: the default is not a real number")
        })?;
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
