//! A function in a programming language: its arguments, and statements around the terms.

use std::collections::BTreeSet;

use super::body::{Code, write_steps};
use super::dialect::Dialect;
use super::interface::{Argument, ArgumentKind, Interface};
use super::language::{Language, Statements, Tables};
use super::layout::{Typesetter, Typography};
use super::loops::check_depths;
use super::names::identifier;
use super::terms::{Need, fill};
use super::translate::translate;
use super::{ExportOptions, Form, lacking};
use crate::base::error::Result;
use crate::graph::Graph;

/// Fortran allows 132, with the indent and the sign of continuation.
const MAX_LINE_WIDTH: usize = 120;
const NUMBERS_IN_A_ROW: usize = 3;

/// The parts of the function, as they are written.
struct Writer<'a> {
    dialect: &'a Dialect,
    statements: &'static Statements,
    helpers: BTreeSet<String>,
    readers: BTreeSet<String>,
    tables: String,
    code: Code<'a>,
}

pub(super) fn print(
    graph: &Graph,
    language: &'static Language,
    name: &str,
    float: bool,
    options: &ExportOptions,
) -> Result<String> {
    let (dialect, mut names) = Dialect::new(language, float, name);
    if dialect.text(language.real).is_empty() {
        return Err(lacking(language.title, "float"));
    }
    let interface = Interface::new(graph, &dialect, options, &mut names)?;
    let (terms, outputs) = translate(graph, &dialect, &interface, &mut names)?;
    let Language { statements, signature, short_circuits, .. } = language;
    let style = Typography { short_circuits: *short_circuits, ..Typography::CODE };
    let layout = Typesetter::new(&terms, &outputs, style, || names.numbered("t"));
    check_depths(graph, layout.outline.sites.iter().map(|it| (it.depth, terms.loops[it.id].span)))?;

    let ((helpers, readers, tables), code) = (Default::default(), Code::new(&dialect));
    let mut writer = Writer { dialect: &dialect, statements, helpers, readers, tables, code };
    let (used, mut read) = writer.needs(&layout);
    read.extend(used.iter().map(|&slot| interface.places[slot].0));
    let list = writer.arguments(&interface.ordered(options.form, signature), &read);
    used.iter().for_each(|&slot| writer.load(&interface, slot));
    write_steps(&mut writer.code, &layout, &mut names);
    for (index, (value, output)) in layout.outputs().zip(&graph.outputs).enumerate() {
        if options.form == Form::Scalar {
            writer.code.define(language.real, &interface.result, &value);
            continue;
        }
        if !output.name.is_empty() {
            writer.code.line(statements.comment, &[&identifier(&output.name)]);
        }
        writer.code.assign(&writer.element(&interface.result, index), &value);
    }

    let ends = if options.form == Form::Scalar { signature.function } else { signature.procedure };
    let [head, tail] = ends.map(|end| dialect.fill(end, &[&list, &interface.result]));
    let text = dialect.text(signature.frame).replace("{head}", &head).replace("{tail}", &tail);
    let text = text.replace("{helpers}", &String::from_iter(writer.helpers));
    let text = text.replace("{readers}", &String::from_iter(writer.readers));
    let text = text.replace("{tables}", &writer.tables);
    let text = text.replace("{body}", &(writer.code.declarations + &writer.code.statements));
    Ok(match statements.continuation {
        Some(sign) => wrap(&text, sign),
        None => text,
    })
}

impl Writer<'_> {
    fn element(&self, array: &str, index: usize) -> String {
        fill(self.statements.element, &[array, &(index + self.statements.first_index).to_string()])
    }

    /// Writes the helpers and tables, and returns the variables that are used, and the arguments
    /// that are read for the host's arrays.
    fn needs(&mut self, layout: &Typesetter) -> (BTreeSet<usize>, BTreeSet<usize>) {
        let (mut variables, mut arguments) = (BTreeSet::new(), BTreeSet::new());
        for need in layout.needs() {
            match need {
                Need::Helper(text) if self.helpers.contains(text) => {}
                Need::Helper(text) => _ = self.helpers.insert(text.clone()),
                Need::Variable(slot) => _ = variables.insert(*slot),
                Need::Table(name, data) => self.table(name, &data.values),
                Need::Array(read, helper) => {
                    arguments.extend(read);
                    self.readers.insert(helper.clone());
                }
            }
        }
        (variables, arguments)
    }

    /// Copies a variable from its array, so that the outputs may overlap that.
    fn load(&mut self, interface: &Interface, slot: usize) {
        let (argument, index) = interface.places[slot];
        if let Argument { name, kind: ArgumentKind::Array, .. } = &interface.arguments[argument] {
            let value = self.dialect.fill(self.statements.load, &[&self.element(name, index)]);
            let (real, variable) = (self.dialect.language.real, &interface.variables[slot]);
            self.code.define(real, variable, &value);
        }
    }

    fn table(&mut self, name: &str, values: &[f64]) {
        let Tables { open, row, between_rows, close, .. } = self.dialect.language.tables;
        self.tables += &self.dialect.fill(open, &[name, &values.len().to_string()]);
        for (count, values) in values.chunks(NUMBERS_IN_A_ROW).enumerate() {
            let (texts, helpers): (Vec<_>, Vec<_>) =
                values.iter().map(|&value| self.dialect.entry(value)).unzip();
            self.helpers.extend(helpers);
            let before = count * NUMBERS_IN_A_ROW;
            let [first, last] = [1, values.len()].map(|offset| (before + offset).to_string());
            self.tables += if count > 0 { between_rows } else { "" };
            self.tables += &fill(row, &[&texts.join(", "), name, &first, &last]);
        }
        self.tables += close;
    }

    /// Returns the list that goes in the function's head.
    fn arguments(&mut self, arguments: &[(usize, &Argument)], read: &BTreeSet<usize>) -> String {
        let signature = &self.dialect.language.signature;
        let mut list = Vec::new();
        for &(index, argument @ Argument { name, kind, .. }) in arguments {
            let text = argument.declaration(self.dialect);
            let is_returned = *kind == ArgumentKind::Outputs && signature.returns_outputs;
            if is_returned || self.statements.declare.is_some() {
                // A length is declared before the array that has it.
                let declarations = &mut self.code.declarations;
                let at = if let ArgumentKind::Length(_) = kind { 0 } else { declarations.len() };
                declarations.insert_str(at, &format!("    {text}\n"));
                list.extend((!is_returned).then(|| name.clone()));
            } else {
                list.push(text);
            }
            if *kind != ArgumentKind::Outputs && !read.contains(&index) {
                self.code.line(self.statements.ignore, &[name]);
            }
        }
        if list.is_empty() { signature.no_arguments.into() } else { list.join(", ") }
    }
}

/// Breaks long lines between tokens.
fn wrap(text: &str, continuation: &str) -> String {
    let mut wrapped = String::with_capacity(text.len());
    for mut line in text.lines() {
        while line.len() > MAX_LINE_WIDTH {
            let is_gap = |&at: &usize| {
                line[..at].ends_with([' ', '(', '*', '/']) && !line[at..].starts_with(['*', '='])
            };
            let cut = (1..MAX_LINE_WIDTH).rev().find(is_gap).expect("names and numbers are short");
            wrapped.extend([line[..cut].trim_end(), continuation, "\n        "]);
            line = &line[cut..];
        }
        wrapped.extend([line, "\n"]);
    }
    wrapped
}
