//! A program as text: a formula, a function in another language, LaTeX, or a diagram.
//!
//! | Step | Module |
//! | --- | --- |
//! | The graph to `terms`, each spelled by a table in `targets` | `verbatim`, or `translate` for code; `loops` |
//! | Order the terms, name some, and write expressions | `outline` and `layout` |
//! | Put statements around them | `equations` and `blocks`, or `function` and `body` for code |
//!
//! `diagram` draws the graph itself, and `exact` prints the engines' own tape.

mod blocks;
mod body;
mod diagram;
mod dialect;
mod equations;
mod exact;
mod fallbacks;
mod function;
mod interface;
mod language;
mod layout;
mod loops;
mod names;
mod numbers;
mod outline;
mod targets;
mod terms;
mod translate;
mod verbatim;

use crate::base::error::{Error, Result, Status, invalid, shorten};
use crate::base::fpenv;
use crate::front::FORMULAS;
use crate::graph::{Graph, Node};
use crate::passes::general_form;
use crate::run::Compiled;
use targets::{Destination, TARGETS};

/// The arguments of an exported function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Arrays of inputs, parameters and outputs.
    #[default]
    Kernel,
    /// What the target's ODE solvers call: `f(du, u, p, t)`, or `du = f(t, u, p)`.
    Ode,
    /// A number for each input and parameter. It returns the one output.
    Scalar,
}

/// Settings for [`export_with`](crate::Program::export_with). Only targets that are code read them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Whether to compute in float. By default, only GLSL does.
    pub float: Option<bool>,
    /// The function's arguments.
    pub form: Form,
    /// Names for the arrays of inputs, parameters and outputs, then for time: `"y, k, dydt, t"`.
    /// One that is empty or left out keeps its default.
    pub arguments: String,
    /// The input or parameter that [`Form::Ode`] takes as time. By default `t`, if there is one.
    pub time: Option<String>,
    /// Whether the code has our own math functions, and so gives the engines' bits. Only "c", "cuda",
    /// "hip" and "opencl" can.
    pub exact: bool,
}

impl ExportOptions {
    /// Sets "precision" ("double" or "float"), "form" ("kernel", "ode" or "scalar"), "math"
    /// ("native" or "exact"), "arguments" or "time" from text.
    pub fn set(&mut self, option: &str, value: &str) -> Result<()> {
        let forms = [("kernel", Form::Kernel), ("ode", Form::Ode), ("scalar", Form::Scalar)];
        let options = ["precision", "form", "math", "arguments", "time"].map(|name| (name, name));
        match choice("option", option, &options)? {
            "precision" => {
                self.float = Some(choice(option, value, &[("double", false), ("float", true)])?);
            }
            "form" => self.form = choice(option, value, &forms)?,
            "math" => self.exact = choice(option, value, &[("native", false), ("exact", true)])?,
            "arguments" => self.arguments = value.into(),
            _ => self.time = Some(value.into()),
        }
        Ok(())
    }
}

fn choice<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let known: Vec<&str> = choices.iter().map(|&(known, _)| known).collect();
        invalid(format!("there is no {what} {:?}", shorten(name)))
            .with_hint(format!("choose from {}", known.join(", ")))
    })
}

fn lacking(target: &str, what: &str) -> Error {
    let message = format!("unsupported operation: {target} has no {what}");
    Error::new(Status::UnsupportedOperation, message)
}

/// The nodes that an output needs, in order, each with its index.
fn needed(graph: &Graph) -> impl Iterator<Item = (usize, &Node)> {
    graph.reached_from(graph.roots()).into_iter().map(|id| (id.index(), graph.node(id)))
}

/// `program` as text for `target`.
pub(crate) fn export(
    program: &Compiled,
    target: &str,
    name: &str,
    options: &ExportOptions,
) -> Result<String> {
    let (graph, name) = (program.graph(), if name.is_empty() { "f" } else { name });
    fpenv::in_default_mode(|| match choice("target", target, TARGETS)? {
        Destination::Formula => equations::formula(graph, program.options()),
        Destination::Latex => equations::latex(&general_form(graph, &FORMULAS)?, name),
        Destination::Dot => Ok(diagram::dot(graph, name)),
        Destination::Mermaid => Ok(diagram::mermaid(graph)),
        Destination::Code(language) => {
            let float = options.float.unwrap_or(language.prefers_float);
            if options.exact {
                let hint = "the targets c, cuda, hip and opencl have it";
                let title = language.title.split('«').next().unwrap_or("");
                let source =
                    language.exact.ok_or_else(|| lacking(title, "exact math").with_hint(hint));
                return exact::print(program, (language, source?), name, float, options);
            }
            if float {
                program.check_constants_in_float()?;
            }
            function::print(graph, language, name, float, options)
        }
    })
}
