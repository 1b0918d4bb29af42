//! A function in a programming language: its arguments, and statements around the terms.

use std::collections::BTreeSet;

use super::interface::{Argument, ArgumentKind, Interface};
use super::language::{Dialect, Language, Statements, Tables};
use super::layout::{Typesetter, Typography};
use super::names::{Identifiers, identifier};
use super::terms::{Need, fill, spell};
use super::translate::translate;
use super::{ExportOptions, Form, lacking};
use crate::base::error::Result;
use crate::graph::{Graph, Operator};

/// Fortran allows 132, with the indent and the sign of continuation.
const MAX_LINE_WIDTH: usize = 120;
const NUMBERS_IN_A_ROW: usize = 3;

/// The parts of the function, as they are written.
struct Writer<'a> {
    dialect: &'a Dialect,
    statements: &'static Statements,
    helpers: BTreeSet<String>,
    tables: String,
    declarations: String,
    body: String,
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
    let (terms, outputs) = translate(graph, &dialect, &interface.variables, &mut names)?;
    let Language { statements, signature, short_circuits, .. } = language;
    let style = Typography { short_circuits: *short_circuits, ..Typography::CODE };
    let layout = Typesetter::new(&terms, &outputs, style, || names.numbered("t"));

    let (helpers, tables, declarations, body) = Default::default();
    let mut writer = Writer { dialect: &dialect, statements, helpers, tables, declarations, body };
    let used = writer.needs(&layout);
    let read = used.iter().map(|&slot| interface.places[slot].0).collect();
    let list = writer.arguments(&interface.ordered(options.form, signature), &read);
    used.iter().for_each(|&slot| writer.load(&interface, slot));
    writer.definitions(&layout, &mut names);
    for (index, (value, output)) in layout.outputs().zip(&graph.outputs).enumerate() {
        if options.form == Form::Scalar {
            writer.define(statements.define, language.real, &interface.result, &value);
            continue;
        }
        if !output.name.is_empty() {
            writer.line(1, statements.comment, &[&identifier(&output.name)]);
        }
        writer.line(1, statements.assign, &[&writer.element(&interface.result, index), &value]);
    }

    let ends = if options.form == Form::Scalar { signature.function } else { signature.procedure };
    let [head, tail] = ends.map(|end| dialect.fill(end, &[&list, &interface.result]));
    let text = dialect.text(signature.frame).replace("{head}", &head).replace("{tail}", &tail);
    let text = text.replace("{helpers}", &String::from_iter(writer.helpers));
    let text = text.replace("{tables}", &writer.tables);
    let text = text.replace("{body}", &(writer.declarations + &writer.body));
    Ok(match statements.continuation {
        Some(sign) => wrap(&text, sign),
        None => text,
    })
}

impl Writer<'_> {
    fn line(&mut self, depth: usize, template: &str, parts: &[&str]) {
        if !template.is_empty() {
            self.body.extend([&"    ".repeat(depth), &self.dialect.fill(template, parts), "\n"]);
        }
    }

    fn define(&mut self, template: &str, kind: &str, name: &str, value: &str) {
        let kind = self.dialect.text(kind);
        if let Some(declare) = self.statements.declare {
            self.declarations.extend(["    ", &fill(declare, &[&kind, name]), "\n"]);
        }
        self.line(1, template, &[&kind, name, value]);
    }

    fn element(&self, array: &str, index: usize) -> String {
        fill(self.statements.element, &[array, &(index + self.statements.first_index).to_string()])
    }

    /// Writes the helpers and tables, and returns the variables that are used.
    fn needs(&mut self, layout: &Typesetter) -> BTreeSet<usize> {
        let mut variables = BTreeSet::new();
        for need in layout.needs() {
            match need {
                Need::Helper(text) if self.helpers.contains(text) => {}
                Need::Helper(text) => _ = self.helpers.insert(text.clone()),
                Need::Variable(slot) => _ = variables.insert(*slot),
                Need::Table(name, data) => self.table(name, &data.values),
            }
        }
        variables
    }

    /// Copies a variable from its array, so that the outputs may overlap that.
    fn load(&mut self, interface: &Interface, slot: usize) {
        let (argument, index) = interface.places[slot];
        if let Argument { name, kind: ArgumentKind::Array, .. } = &interface.arguments[argument] {
            let value = self.dialect.fill(self.statements.load, &[&self.element(name, index)]);
            let (real, variable) = (self.dialect.language.real, &interface.variables[slot]);
            self.define(self.statements.define, real, variable, &value);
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
        for &(index, Argument { name, kind, count }) in arguments {
            let text =
                self.dialect.fill(signature.arguments[*kind as usize], &[name, &count.to_string()]);
            let is_returned = *kind == ArgumentKind::Outputs && signature.returns_outputs;
            if is_returned || self.statements.declare.is_some() {
                self.declarations.extend(["    ", &text, "\n"]);
                list.extend((!is_returned).then(|| name.clone()));
            } else {
                list.push(text);
            }
            if *kind != ArgumentKind::Outputs && !read.contains(&index) {
                self.line(1, self.statements.ignore, &[name]);
            }
        }
        if list.is_empty() { signature.no_arguments.into() } else { list.join(", ") }
    }

    /// Writes the named steps. One that only a branch needs stands in a block under that branch's
    /// whole condition, so blocks never nest, however deep the branches are.
    fn definitions(&mut self, layout: &Typesetter, names: &mut Identifiers) {
        let Language { real, truth, .. } = self.dialect.language;
        let Statements { define, initialize, assign, block, .. } = *self.statements;
        let region = |step: usize| layout.schedule.steps[step].region;
        let zero = self.dialect.number(0.0, "").0;
        let kind = |step| if layout.pattern(step).gives_truth { *truth } else { [*real, &zero] };
        for (step, name) in layout.definitions().filter(|&(step, _)| region(step) != 0) {
            self.define(initialize, kind(step)[0], name, kind(step)[1]);
        }
        let mut guards = vec![None; layout.schedule.regions.len()];
        let mut definitions = layout.definitions().peekable();
        while let Some(&(first, name)) = definitions.peek() {
            if region(first) == 0 {
                self.define(define, kind(first)[0], name, &layout.expression(first));
                definitions.next();
                continue;
            }
            let guard = self.guard(layout, region(first), &mut guards, names);
            self.line(1, block[0], &[&guard]);
            while let Some((step, name)) =
                definitions.next_if(|&(step, _)| region(step) == region(first))
            {
                self.line(2, assign, &[name, &layout.expression(step)]);
            }
            self.line(1, block[1], &[]);
        }
    }

    /// The whole condition of a region. `guards` holds those that have been written.
    fn guard(
        &mut self,
        layout: &Typesetter,
        region: usize,
        guards: &mut [Option<String>],
        names: &mut Identifiers,
    ) -> String {
        let (regions, language) = (&layout.schedule.regions, self.dialect.language);
        let outward = std::iter::successors(Some(region), |&inner| Some(regions[inner].parent));
        let missing: Vec<usize> =
            outward.take_while(|&at| at != 0 && guards[at].is_none()).collect();
        let apply = |operator, parts: &[&str]| fill(spell(operator, language.operators).0, parts);
        for &at in missing.iter().rev() {
            let mut guard = layout.value(regions[at].condition);
            if !regions[at].holds {
                guard = apply(Operator::Not, &[&guard]);
            }
            if let Some(outer) = &guards[regions[at].parent] {
                let both = apply(Operator::And, &[outer, &guard]);
                guard = names.numbered("branch");
                self.define(self.statements.define, language.truth[0], &guard, &both);
            }
            guards[at] = Some(guard);
        }
        guards[region].clone().unwrap_or_default()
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
