//! A program as definitions and outputs: a formula, or LaTeX.

use super::layout::{Typesetter, Typography};
use super::names::{Identifiers, element};
use super::numbers::digits;
use super::targets::{Formula, Latex};
use super::terms::Need;
use super::verbatim::copy;
use crate::base::error::Result;
use crate::front::options::Options;
use crate::front::syntax::is_name;
use crate::graph::Graph;

/// TeX allows 255 levels of groups.
const MAX_LATEX_WIDTH: usize = 600;

pub(super) fn formula(graph: &Graph, options: &Options) -> Result<String> {
    let mut names = Identifiers::default();
    for name in graph.variables() {
        names.take(element(name).map_or(name, |(array, _)| array));
    }
    let definitions = output_definitions(graph, &mut names);
    let notation = Formula::new(graph, &names, options)?;
    let (terms, outputs) = copy(graph, &notation, &mut names);
    let style = Typography {
        brackets: ["(", ")"],
        max_width: usize::MAX,
        short_circuits: true,
        brackets_signs: false,
    };
    let layout = Typesetter::new(&terms, &outputs, style, || names.numbered("t"));

    let mut statements = Vec::new();
    for need in layout.patterns().filter_map(|pattern| pattern.need.as_ref()) {
        if let Need::Table(name, data) = need {
            let entries = data.values.iter().map(|&value| entry(value));
            statements.push(format!("{name} = [{}]", entries.collect::<Vec<_>>().join(", ")));
        }
    }
    let parts = layout.definitions();
    statements.extend(parts.map(|(step, name)| format!("{name} = {}", layout.expression(step))));
    let mut values = layout.outputs();
    for (name, length) in definitions.unwrap_or_default() {
        let value = values.by_ref().take(length.unwrap_or(1)).collect::<Vec<_>>().join(", ");
        let [open, close] = if length.is_some() { ["[", "]"] } else { ["", ""] };
        statements.push(format!("{name} = {open}{value}{close}"));
    }
    statements.extend(values);
    Ok(statements.join(";\n"))
}

/// An entry of a table, in words that no name can hide.
fn entry(value: f64) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match value {
        _ if value.is_nan() => "0/0".into(),
        _ if value.is_infinite() => format!("{sign}1/0"),
        _ => format!("{sign}{}", digits(value.abs(), "")),
    }
}

/// The name of each definition that gives outputs, with its length if it is an array. Nothing
/// uses these, so they are the outputs whether a signature names them or not. `None` if some
/// output has no name that a definition can have: all are then bare expressions.
fn output_definitions<'a>(
    graph: &'a Graph,
    names: &mut Identifiers,
) -> Option<Vec<(&'a str, Option<usize>)>> {
    let mut definitions: Vec<(&str, Option<usize>)> = Vec::new();
    for output in &graph.outputs {
        match (element(&output.name), definitions.last_mut()) {
            (Some((array, 0)), _) => definitions.push((array, Some(1))),
            (Some((array, index)), Some((last, Some(length))))
                if (array, index) == (last, *length) =>
            {
                *length += 1;
            }
            _ => definitions.push((&output.name, None)),
        }
    }
    definitions.iter().all(|&(name, _)| is_name(name) && names.take(name)).then_some(definitions)
}

pub(super) fn latex(graph: &Graph, name: &str) -> String {
    let mut names = Identifiers::default();
    let notation = Latex::new(graph, &mut names);
    let output_names =
        graph.outputs.iter().enumerate().map(|(index, output)| match &*output.name {
            "" if graph.outputs.len() == 1 => Latex::symbol(name, &mut names),
            "" => Latex::symbol(&format!("{name}[{}]", index + 1), &mut names),
            own => Latex::symbol(own, &mut names),
        });
    let output_names: Vec<String> = output_names.collect();
    let (terms, outputs) = copy(graph, &notation, &mut names);
    let style = Typography {
        brackets: [r"\left(", r"\right)"],
        max_width: MAX_LATEX_WIDTH,
        short_circuits: true,
        brackets_signs: true,
    };
    let layout = Typesetter::new(&terms, &outputs, style, || {
        names.next("t", |count| format!("t_{{{count}}}"))
    });

    let parts = layout.definitions().map(|(step, name)| (name.to_owned(), layout.expression(step)));
    let mut lines: Vec<_> = parts.chain(output_names.into_iter().zip(layout.outputs())).collect();
    match &lines[..] {
        [_] if graph.outputs[0].name.is_empty() => lines.remove(0).1,
        [(name, value)] => format!("{name} = {value}"),
        _ => {
            let lines: Vec<_> =
                lines.iter().map(|(name, value)| format!("{name} &= {value}")).collect();
            format!("\\begin{{aligned}}\n{}\n\\end{{aligned}}", lines.join(" \\\\\n"))
        }
    }
}
