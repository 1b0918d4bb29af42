//! A function in a dialect of C that has our own math, and so gives the engines' bits.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::dialect::Dialect;
use super::interface::{Argument, ArgumentKind, Interface};
use super::language::Language;
use super::{ExportOptions, Form};
use crate::base::error::Result;
use crate::codegen::source::{Kind, Places, SourceDialect, Unit};
use crate::lower::{Field, LoweredTape};
use crate::math::Precision;
use crate::run::Compiled;

const ENTRIES_IN_A_ROW: usize = 4;

struct Arguments<'a> {
    tape: &'a LoweredTape,
    interface: &'a Interface,
    inputs: &'a [String],
    params: &'a [String],
    /// What the names of the tables start with.
    tables: String,
}

impl Arguments<'_> {
    /// The array's name, then the length of each axis.
    fn array(&self, array: u32) -> Vec<&str> {
        let name = &self.tape.externals.arrays[array as usize].name;
        self.interface.arrays[name].whole.0.split(", ").collect()
    }
}

impl Places for Arguments<'_> {
    fn input(&self, index: u32) -> String {
        self.inputs[index as usize].clone()
    }

    fn param(&self, index: u32) -> String {
        self.params[index as usize].clone()
    }

    fn table(&self, table: u32, index: &str) -> String {
        format!("{}{table}[{index}]", self.tables)
    }

    fn field(&self, array: u32, field: Field) -> String {
        let lengths = &self.array(array)[1..];
        match field {
            Field::Length(axis) => format!("({{real}}){}", lengths[axis as usize]),
            Field::Last(axis) => format!("@last({})", lengths[axis as usize]),
            Field::Stride(axis) => {
                format!("({{unsigned}}){}", lengths.get(axis as usize + 1).unwrap_or(&"1"))
            }
        }
    }

    fn entry(&self, array: u32, offset: &str) -> String {
        let array = self.array(array);
        format!("{} > 0 ? {}[{offset}] : @nan()", array[1..].join(" > 0 && "), array[0])
    }
}

/// The parts of the text, to which each tape adds.
#[derive(Default)]
struct Parts {
    preamble: String,
    definitions: String,
    tables: String,
    body: String,
}

impl Parts {
    /// Returns the tape's outputs.
    fn add(
        &mut self,
        source: &'static SourceDialect,
        places: &Arguments,
        stem: &str,
    ) -> Vec<String> {
        let Arguments { tape, tables, .. } = places;
        let mut unit = Unit::new(source, tape.precision);
        let (statements, outputs) = unit.statements(tape, stem, places);
        let outputs = Vec::from_iter(outputs.iter().map(|it| unit.written(it, Kind::Number)));
        // As bits, since C has no constant for NaN without a header.
        for index in tape.tables_in_use() {
            let values = tape.externals.tables[index as usize].values();
            let head = format!("\n{}{{unsigned}} {tables}{index}[] = {{\n", source.table);
            self.tables += &unit.text(&head);
            for row in values.chunks(ENTRIES_IN_A_ROW) {
                let row = row.iter().map(|&it| format!(" {:#x}u,", tape.precision.encode(it)));
                _ = writeln!(self.tables, "   {}", String::from_iter(row));
            }
            self.tables += "};\n";
        }
        if self.preamble != unit.preamble() {
            self.preamble += &unit.preamble();
        }
        self.definitions += &unit.definitions(&(statements.clone() + &outputs.concat()));
        self.body += &statements;
        outputs
    }
}

pub(super) fn print(
    program: &Compiled,
    (language, source): (&'static Language, &'static SourceDialect),
    name: &str,
    float: bool,
    options: &ExportOptions,
) -> Result<String> {
    let (dialect, mut names) = Dialect::new(language, float, name);
    let interface = Interface::new(program.graph(), &dialect, options, &mut names)?;
    let tape = match float {
        true => program.lower_for::<f32, _>(Precision::Float, |it| Ok(it.for_interpreter())),
        false => program.lower::<f64, _>(|it| Ok(it.for_interpreter())),
    }?;
    let setup = tape.double_setup.as_deref();
    program.check_printable(setup.into_iter().chain([&tape]), "exact code")?;

    let (inputs, params) = interface.variables.split_at(program.counts().inputs);
    let (mut parts, mut params) = (Parts::default(), params.to_vec());
    let mut add = |tape, params: &[String], letter: &str| {
        let tables = format!("{}{}_table_{letter}", source.prefix, dialect.stem());
        let places = Arguments { tape, interface: &interface, inputs, params, tables };
        parts.add(source, &places, &free_stem(letter, &interface))
    };
    let mut unread = String::new();
    if let Some(setup) = setup {
        let widened = Vec::from_iter(params.iter().map(|param| format!("(double){param}")));
        params = add(setup, &widened, "d").iter().map(|it| format!("(float)({it})")).collect();
        // The loop that asked for a result may have been dropped since.
        let read = tape.params_in_use();
        for (_, param) in (0..).zip(&params).filter(|(index, _)| !read.contains(index)) {
            _ = writeln!(unread, "    (void){param};");
        }
    }
    let outputs = add(&tape, &params, "t");
    let Parts { preamble, definitions, tables, mut body } = parts;
    body += &unread;
    for (index, output) in outputs.iter().enumerate() {
        _ = match options.form {
            Form::Scalar => writeln!(body, "    return {output};"),
            _ => writeln!(body, "    {}[{index}] = {output};", interface.result),
        };
    }
    let (list, loads) = arguments(&dialect, &interface, options.form, &body);
    let result = if options.form == Form::Scalar { "«double|float»" } else { "void" };
    let (public, unfused) = (source.public, source.unfused);
    let head = dialect.text(&format!("{public}{result} {{name}}({list}) {{\n{unfused}{loads}"));
    Ok(format!("{preamble}{definitions}{tables}\n{head}{body}}}\n"))
}

/// `letter`, repeated until no argument or variable is that and a count.
fn free_stem(letter: &str, interface: &Interface) -> String {
    let names = interface.arguments.iter().map(|it| &it.name).chain(&interface.variables);
    let counted = names.filter(|name| name.ends_with(char::is_numeric));
    let stems = FxHashSet::from_iter(counted.map(|name| name.trim_end_matches(char::is_numeric)));
    (1..).map(|count| letter.repeat(count)).find(|it| !stems.contains(&**it)).unwrap_or_default()
}

/// The list in the function's head, and statements that copy the variables that `body` reads, so
/// that the outputs may overlap them.
fn arguments(dialect: &Dialect, interface: &Interface, form: Form, body: &str) -> (String, String) {
    let signature = &dialect.language.signature;
    let mut read = FxHashSet::from_iter(body.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let mut loads = String::new();
    for (variable, &(argument, index)) in interface.variables.iter().zip(&interface.places) {
        let Argument { name, kind, .. } = &interface.arguments[argument];
        if *kind == ArgumentKind::Array && read.contains(&**variable) {
            _ = writeln!(loads, "    const «double|float» {variable} = {name}[{index}];");
            read.insert(name);
        }
    }
    let mut list = Vec::new();
    for (_, argument) in interface.ordered(form, signature) {
        list.push(argument.declaration(dialect));
        if !read.contains(&*argument.name) {
            _ = writeln!(loads, "    (void){};", argument.name);
        }
    }
    (if list.is_empty() { signature.no_arguments.into() } else { list.join(", ") }, loads)
}
