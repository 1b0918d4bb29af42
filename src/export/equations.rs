//! A program as definitions and outputs: a formula, or LaTeX.

use super::blocks;
use super::layout::{Typesetter, Typography, indent};
use super::names::{Identifiers, array_and_indices};
use super::numbers::digits;
use super::outline::Line;
use super::targets::{Formula, Latex};
use super::terms::{Need, Precedence};
use super::verbatim::{Copied, Notation, copy};
use crate::base::error::Result;
use crate::front::options::Options;
use crate::front::resolve::scalar_names;
use crate::front::syntax::is_name;
use crate::graph::Graph;

/// TeX allows 255 levels of groups.
const MAX_LATEX_WIDTH: usize = 600;

pub(super) fn formula(graph: &Graph, options: &Options) -> Result<String> {
    let mut names = Identifiers::default();
    for name in graph.variables() {
        names.take(array_and_indices(name).0);
    }
    graph.arrays.iter().for_each(|array| _ = names.take(&array.name));
    let definitions = output_definitions(graph, &mut names);
    let symbols = Formula::symbols(graph, &names, options);
    let copied = copy(graph, Formula, symbols, &mut names)?;
    Formula::check_calls(graph, &copied, options)?;
    let Copied { terms, outputs, .. } = copied;
    let style = Typography {
        max_width: usize::MAX,
        brackets_signs: false,
        names_loops: true,
        ..Typography::CODE
    };
    let layout = Typesetter::new(&terms, &outputs, style, || names.numbered("t"));

    let mut statements = Vec::new();
    for need in layout.needs() {
        if let Need::Table(name, data) = need {
            let entries = data.values.iter().map(|&value| entry(value));
            statements.push(format!("{name} = [{}]", entries.collect::<Vec<_>>().join(", ")));
        }
    }
    statements.extend(blocks::definitions(&layout));
    let mut values = layout.outputs();
    for (name, shape) in definitions.unwrap_or_default() {
        let mut parts = Vec::from_iter(values.by_ref().take(shape.iter().product()));
        for &length in shape.iter().rev() {
            parts = parts.chunks(length).map(|row| format!("[{}]", row.join(", "))).collect();
        }
        statements.push(format!("{name} = {}", parts[0]));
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

/// The name and shape of each definition that gives outputs. Nothing uses these, so they are the
/// outputs whether a signature names them or not. `None` if some output has no name that a
/// definition can have, or an array is not whole: all are then bare expressions.
fn output_definitions<'a>(
    graph: &'a Graph,
    names: &mut Identifiers,
) -> Option<Vec<(&'a str, Vec<usize>)>> {
    let outputs = Vec::from_iter(graph.outputs.iter().map(|it| array_and_indices(&it.name)));
    let definition = |elements: &[(&'a str, Vec<usize>)]| {
        let (name, last) = elements.last()?;
        let shape = Vec::from_iter(last.iter().map(|index| index + 1));
        let expected = scalar_names(name, &shape).map(|it| array_and_indices(&it).1);
        let is_whole = expected.eq(elements.iter().map(|it| it.1.clone()));
        (is_whole && is_name(name) && names.take(name)).then_some((*name, shape))
    };
    outputs.chunk_by(|a, b| a.0 == b.0).map(definition).collect()
}

pub(super) fn latex(graph: &Graph, name: &str) -> Result<String> {
    let mut names = Identifiers::default();
    let symbols = Latex::symbols(graph, &mut names);
    let output_names =
        graph.outputs.iter().enumerate().map(|(index, output)| match &*output.name {
            "" if graph.outputs.len() == 1 => Latex::symbol(name, &mut names),
            "" => Latex::symbol(&format!("{name}[{}]", index + 1), &mut names),
            own => Latex::symbol(own, &mut names),
        });
    let output_names: Vec<String> = output_names.collect();
    let Copied { terms, outputs, .. } = copy(graph, Latex, symbols, &mut names)?;
    let style =
        Typography { brackets: Latex::CALL, max_width: MAX_LATEX_WIDTH, ..Typography::CODE };
    let layout = Typesetter::new(&terms, &outputs, style, || {
        names.next("t", |count| format!("t_{{{count}}}"))
    });

    if !layout.outline.sites.is_empty() {
        return Ok(algorithm(&layout, output_names));
    }
    let parts = layout.definitions().map(|(step, name)| (name.to_owned(), layout.expression(step)));
    let mut lines: Vec<_> = parts.chain(output_names.into_iter().zip(layout.outputs())).collect();
    Ok(match &lines[..] {
        [_] if graph.outputs[0].name.is_empty() => lines.remove(0).1,
        [(name, value)] => format!("{name} = {value}"),
        _ => {
            let lines: Vec<_> =
                lines.iter().map(|(name, value)| format!("{name} &= {value}")).collect();
            aligned(&lines)
        }
    })
}

/// A program with loops, as a paper would list it.
fn algorithm(layout: &Typesetter, output_names: Vec<String>) -> String {
    let (mut rows, mut depth) = (Vec::new(), 0);
    let mut write = |depth, text: String| rows.push(format!("&{}{text}", indent(r"\quad ", depth)));
    let (mut lines, sites) =
        (layout.outline.lines.iter().copied().peekable(), &layout.outline.sites);
    let assignment = |at: usize, values: &[usize]| {
        let values = Vec::from_iter(values.iter().map(|&it| layout.operand(it, Precedence::Or)));
        let variables = &layout.terms.loops[sites[at].id].variables;
        format!(r"{} \gets {}", variables.join(", "), values.join(r",\ "))
    };
    while let Some(line) = lines.next() {
        match line {
            Line::Step(step) => {
                write(depth, format!("{} = {}", layout.value(step), layout.expression(step)));
            }
            Line::Begin(at) => {
                write(depth, assignment(at, &sites[at].first_values));
                let head = match lines.next_if_eq(&Line::Test(at)) {
                    Some(_) => format!(r"\textbf{{while }} {}", layout.value(sites[at].condition)),
                    None => r"\textbf{repeat}".into(),
                };
                write(depth, head);
                depth += 1;
            }
            Line::Test(at) => {
                write(
                    depth,
                    format!(r"\textbf{{stop unless }} {}", layout.value(sites[at].condition)),
                );
            }
            Line::FirstKnown(_) => {}
            Line::End(at) => {
                write(depth, assignment(at, &sites[at].next_values));
                depth -= 1;
                write(depth, r"\textbf{end}".into());
            }
        }
    }
    for (name, value) in output_names.into_iter().zip(layout.outputs()) {
        write(0, format!("{name} = {value}"));
    }
    aligned(&rows)
}

fn aligned(rows: &[String]) -> String {
    format!("\\begin{{aligned}}\n{}\n\\end{{aligned}}", rows.join(" \\\\\n"))
}
