//! The arguments of an exported function, and where in them each variable lies.

use super::language::{Dialect, Heading};
use super::names::Identifiers;
use super::{ExportOptions, Form};
use crate::base::error::{Error, Result, Status, check_count, invalid, shorten};
use crate::graph::Graph;
use ArgumentKind::*;

/// What C99 promises. It also keeps Fortran within its 255 continuation lines.
const MAX_ARGUMENTS: usize = 127;

/// The index of its text in [`Heading::arguments`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ArgumentKind {
    Array,
    Outputs,
    Number,
}

pub(super) struct Argument {
    pub name: String,
    pub kind: ArgumentKind,
    pub count: usize,
}

/// How the caller passes numbers.
pub(super) struct Interface {
    pub arguments: Vec<Argument>,
    /// For each input, then each parameter: its argument, and its index there.
    pub places: Vec<(usize, usize)>,
    /// The names of the inputs, then the parameters.
    pub variables: Vec<String>,
    pub result: String,
}

impl Interface {
    pub fn new(
        graph: &Graph,
        dialect: &Dialect,
        options: &ExportOptions,
        names: &mut Identifiers,
    ) -> Result<Self> {
        let defaults = match options.form {
            Form::Kernel => ["inputs", "params", "outputs", ""],
            Form::Ode => ["u", "p", "du", "t"],
            Form::Scalar => ["", "", "result", ""],
        };
        let mut given = options.arguments.split(',').map(str::trim);
        let [inputs, params, result, time] = defaults.map(|default| {
            let wanted = given.next().filter(|name| !name.is_empty()).unwrap_or(default);
            if default.is_empty() { String::new() } else { dialect.variable(wanted, names) }
        });
        if given.next().is_some() {
            let hint = "name the inputs, the parameters, the outputs and time, in that order";
            return Err(invalid("there are more than four names of arguments").with_hint(hint));
        }
        let time_slot = time_slot(graph, options)?;
        let variables = graph.variables().enumerate();
        let variables = variables.map(|(slot, name)| match Some(slot) == time_slot {
            true => time.clone(),
            false => dialect.variable(name, names),
        });
        let variables: Vec<String> = variables.collect();
        let argument = |name: &String, kind, count| Argument { name: name.clone(), kind, count };
        if options.form == Form::Scalar {
            check_scalar(graph)?;
            let arguments = variables.iter().map(|name| argument(name, Number, 1)).collect();
            let places = (0..variables.len()).map(|slot| (slot, 0)).collect();
            return Ok(Self { arguments, places, variables, result });
        }
        let mut arguments = vec![argument(&inputs, Array, 0), argument(&params, Array, 0)];
        arguments.push(argument(&result, Outputs, graph.outputs.len()));
        arguments.extend((options.form == Form::Ode).then(|| argument(&time, Number, 0)));
        let place = |slot| {
            let group =
                if Some(slot) == time_slot { 3 } else { usize::from(slot >= graph.inputs.len()) };
            arguments[group].count += 1;
            (group, arguments[group].count - 1)
        };
        let places = (0..variables.len()).map(place).collect();
        Ok(Self { arguments, places, variables, result })
    }

    /// The arguments in the order of the call, each with its index.
    pub fn ordered(&self, form: Form, signature: &Heading) -> Vec<(usize, &Argument)> {
        let order = match (form, signature.returns_outputs) {
            (Form::Ode, false) => vec![2, 0, 1, 3],
            (Form::Ode, true) => vec![3, 0, 1, 2],
            _ => (0..self.arguments.len()).collect(),
        };
        let is_omitted = |argument: &Argument| {
            signature.omits_empty_arrays && argument.kind == Array && argument.count == 0
        };
        let arguments = order.into_iter().map(|index| (index, &self.arguments[index]));
        arguments.filter(|(_, argument)| !is_omitted(argument)).collect()
    }
}

fn time_slot(graph: &Graph, options: &ExportOptions) -> Result<Option<usize>> {
    let wanted = options.time.as_deref().map_or("t", str::trim);
    let slot = graph.variables().position(|name| name == wanted);
    if slot.is_none() && options.time.is_some() && !wanted.is_empty() {
        return Err(invalid(format!("the time {:?} is no input or parameter", shorten(wanted))));
    }
    Ok(slot.filter(|_| options.form == Form::Ode))
}

fn check_scalar(graph: &Graph) -> Result<()> {
    let (outputs, variables) = (graph.outputs.len(), graph.inputs.len() + graph.params.len());
    let hint = "use the form 'kernel', which takes arrays";
    check_count("outputs", 1, outputs).map_err(|error| error.with_hint(hint))?;
    if variables > MAX_ARGUMENTS {
        let message = format!("the function has {variables} arguments, more than {MAX_ARGUMENTS}");
        return Err(Error::new(Status::Limit, message).with_hint(hint));
    }
    Ok(())
}
