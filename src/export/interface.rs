//! The arguments of an exported function, and where in them each variable lies.

use rustc_hash::FxHashMap;

use super::dialect::Dialect;
use super::language::{Arrays, Heading};
use super::names::{Identifiers, identifier};
use super::terms::fill;
use super::{ExportOptions, Form};
use crate::base::error::{Error, Result, Status, check_count, invalid, shorten};
use crate::graph::{Graph, HostArray};
use ArgumentKind::{Array, Length, Number, Outputs};

/// What C99 promises. It also keeps Fortran within its 255 continuation lines.
const MAX_ARGUMENTS: usize = 127;
const USE_KERNEL: &str = "use the form 'kernel', which takes arrays";

#[derive(PartialEq, Eq)]
pub(super) enum ArgumentKind {
    Array,
    Outputs,
    Number,
    /// One of the host's arrays, with its declaration.
    HostArray(String),
    /// The length of one of its axes, with its declaration.
    Length(String),
}

pub(super) struct Argument {
    pub name: String,
    pub kind: ArgumentKind,
    pub count: usize,
}

impl Argument {
    pub fn declaration(&self, dialect: &Dialect) -> String {
        let templates = dialect.language.signature.arguments;
        let plain = |at: usize| dialect.fill(templates[at], &[&self.name, &self.count.to_string()]);
        match &self.kind {
            Array => plain(0),
            Outputs => plain(1),
            Number => plain(2),
            ArgumentKind::HostArray(text) | Length(text) => text.clone(),
        }
    }
}

/// How the code speaks of something, and the arguments that it reads for that.
type Mention = (String, Vec<usize>);

/// How one of the host's arrays is passed.
pub(super) struct PassedArray {
    /// All that is needed to read an entry.
    pub whole: Mention,
    /// Of each axis, as a number.
    pub lengths: Vec<Mention>,
}

/// How the caller passes numbers.
pub(super) struct Interface {
    pub arguments: Vec<Argument>,
    /// For each input, then each parameter: its argument, and its index there.
    pub places: Vec<(usize, usize)>,
    /// The names of the inputs, then the parameters.
    pub variables: Vec<String>,
    pub result: String,
    /// By the array's own name. It is empty in a language that cannot take one.
    pub arrays: FxHashMap<String, PassedArray>,
}

impl Interface {
    pub fn new(
        graph: &Graph,
        dialect: &Dialect,
        options: &ExportOptions,
        names: &mut Identifiers,
    ) -> Result<Self> {
        let mut interface = Self::of_numbers(graph, dialect, options, names)?;
        if let Some(style) = &dialect.language.arrays {
            graph.arrays.iter().for_each(|array| interface.pass(array, style, dialect, names));
        }
        let count = interface.arguments.len();
        if count > MAX_ARGUMENTS {
            let message = format!("the function has {count} arguments, more than {MAX_ARGUMENTS}");
            let error = Error::new(Status::Limit, message);
            return Err(if options.form == Form::Scalar {
                error.with_hint(USE_KERNEL)
            } else {
                error
            });
        }
        Ok(interface)
    }

    fn of_numbers(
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
            let outputs = graph.outputs.len();
            check_count("outputs", 1, outputs).map_err(|error| error.with_hint(USE_KERNEL))?;
            let arguments = variables.iter().map(|name| argument(name, Number, 1)).collect();
            let places = (0..variables.len()).map(|slot| (slot, 0)).collect();
            return Ok(Self { arguments, places, variables, result, arrays: FxHashMap::default() });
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
        Ok(Self { arguments, places, variables, result, arrays: FxHashMap::default() })
    }

    /// Adds the array, and then each length that neither it nor the signature knows.
    fn pass(
        &mut self,
        array: &HostArray,
        style: &Arrays,
        dialect: &Dialect,
        names: &mut Identifiers,
    ) {
        let (name, first) = (dialect.variable(&array.name, names), self.arguments.len());
        let axes: &[_] = if array.rank() == 1 { &["size"] } else { &["rows", "columns"] };
        let (mut counts, mut lengths, mut added) = (Vec::new(), Vec::new(), Vec::new());
        for (axis, fixed) in array.lengths.iter().enumerate() {
            let (source, read) = match (style.length_argument, fixed) {
                (None, _) => (name.clone(), vec![first]),
                (Some(_), Some(length)) => (length.to_string(), Vec::new()),
                (Some(declaration), None) => {
                    let wanted = format!("{}_{}", identifier(&name), axes[axis]);
                    let name = dialect.variable(&wanted, names);
                    let kind = Length(fill(declaration, &[&name]));
                    added.push(Argument { name: name.clone(), kind, count: 1 });
                    (name, vec![first + added.len()])
                }
            };
            lengths.push((dialect.fill(style.lengths[array.rank() - 1 + axis], &[&source]), read));
            counts.push(source);
        }
        let counts = counts.join(", ");
        let whole = style.length_argument.map_or(name.clone(), |_| format!("{name}, {counts}"));
        let declaration = dialect.fill(style.argument[array.rank() - 1], &[&name, &counts]);
        self.arguments.push(Argument {
            name,
            kind: ArgumentKind::HostArray(declaration),
            count: 0,
        });
        self.arguments.extend(added);
        let whole = (whole, (first..self.arguments.len()).collect());
        self.arrays.insert(array.name.clone(), PassedArray { whole, lengths });
    }

    /// The arguments in the order of the call, each with its index.
    pub fn ordered(&self, form: Form, signature: &Heading) -> Vec<(usize, &Argument)> {
        let first: &[usize] = match (form, signature.returns_outputs) {
            (Form::Ode, false) => &[2, 0, 1, 3],
            (Form::Ode, true) => &[3, 0, 1, 2],
            _ => &[],
        };
        let order = first.iter().copied().chain(first.len()..self.arguments.len());
        let is_omitted = |argument: &Argument| {
            signature.omits_empty_arrays && argument.kind == Array && argument.count == 0
        };
        let arguments = order.map(|index| (index, &self.arguments[index]));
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
