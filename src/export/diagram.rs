//! The graph as a diagram, for Graphviz or Mermaid.

use std::fmt::Write;

use super::needed;
use super::numbers::digits;
use super::terms::{fill, spell};
use crate::base::error::shorten;
use crate::graph::{Graph, Node, Op, Operator};

/// The texts of a diagram's language.
struct Drawing {
    /// In these four, `$0` is the node's id and `$1` its label.
    variable: &'static str,
    constant: &'static str,
    operation: &'static str,
    output: &'static str,
    /// In these three, the edge goes from `$0` to `$1`, and `$2` is its label.
    edge: &'static str,
    labelled_edge: &'static str,
    way_back: &'static str,
    escape: fn(char, &mut String),
}

const DOT: Drawing = Drawing {
    variable: "$0 [label=\"$1\", shape=box];",
    constant: "$0 [label=\"$1\", shape=plaintext];",
    operation: "$0 [label=\"$1\"];",
    output: "$0 [label=\"$1\", shape=box, peripheries=2];",
    edge: "$0 -> $1;",
    labelled_edge: "$0 -> $1 [label=\"$2\"];",
    way_back: "$0 -> $1 [style=dashed, constraint=false];",
    escape: |c, text| match c {
        '"' | '\\' => text.extend(['\\', c]),
        '&' => text.push_str("&amp;"),
        _ => text.push(c),
    },
};

const MERMAID: Drawing = Drawing {
    variable: "$0[\"$1\"]",
    constant: "$0(\"$1\")",
    operation: "$0([\"$1\"])",
    output: "$0[[\"$1\"]]",
    edge: "$0 --> $1",
    labelled_edge: "$0 -->|$2| $1",
    way_back: "$0 -.-> $1",
    // Labels are read as Markdown and HTML, so every sign goes by its number.
    escape: |c, text| match c {
        _ if c.is_ascii_punctuation() => _ = write!(text, "#{};", c as u32),
        _ => text.push(c),
    },
};

pub(super) fn dot(graph: &Graph, name: &str) -> String {
    format!("digraph \"{}\" {{\n{}}}\n", DOT.escaped(&shorten(name)), DOT.draw(graph))
}

pub(super) fn mermaid(graph: &Graph) -> String {
    format!("flowchart TD\n{}", MERMAID.draw(graph))
}

impl Drawing {
    fn escaped(&self, label: &str) -> String {
        let mut text = String::new();
        let printable = |c: char| if c.is_control() || c.is_whitespace() { ' ' } else { c };
        label.chars().for_each(|c| (self.escape)(printable(c), &mut text));
        text
    }

    fn draw(&self, graph: &Graph) -> String {
        let mut text = String::new();
        let mut line =
            |template, parts: &[&str]| text.extend(["    ", &fill(template, parts), "\n"]);
        for (index, node) in needed(graph) {
            let (id, operands) = (format!("n{index}"), graph.operands(node));
            let shape = match node.op {
                Op::Input(_) | Op::Param(_) | Op::Length(..) => self.variable,
                Op::Number(_) | Op::Constant(_) => self.constant,
                _ => self.operation,
            };
            line(shape, &[&id, &self.escaped(&label(graph, node))]);
            let commutes = matches!(node.op, Op::Operator(Operator::Add | Operator::Mul));
            for (position, operand) in operands.iter().enumerate() {
                let label = match (&node.op, position) {
                    (Op::Loop, _) => format!("first {}", position + 1),
                    (Op::Repeat(_), 0) => {
                        line(self.way_back, &[&id, &format!("n{}", operand.0)]);
                        continue;
                    }
                    (Op::Repeat(_), 1) => "while".into(),
                    (Op::Repeat(_), _) => format!("next {}", position - 1),
                    _ if operands.len() > 1 && !commutes => (position + 1).to_string(),
                    _ => String::new(),
                };
                let edge = if label.is_empty() { self.edge } else { self.labelled_edge };
                line(edge, &[&format!("n{}", operand.0), &id, &label]);
            }
        }
        for (index, output) in graph.outputs.iter().enumerate() {
            let (id, unnamed) = (format!("out{index}"), format!("output {}", index + 1));
            let name = if output.name.is_empty() { &unnamed } else { &output.name };
            line(self.output, &[&id, &self.escaped(&shorten(name))]);
            line(self.edge, &[&format!("n{}", output.node.0), &id]);
        }
        text
    }
}

fn label(graph: &Graph, node: &Node) -> String {
    match node.op {
        Op::Input(index) => shorten(&graph.inputs[index as usize]).into(),
        Op::Param(index) => shorten(&graph.params[index as usize]).into(),
        Op::Number(value) => shorten(&digits(value, graph.sources.text(node.span))).into(),
        Op::Constant(constant) => constant.name().into(),
        Op::Operator(Operator::If) => "if".into(),
        Op::Operator(operator) => fill(spell(operator, &[]).0, &["", ""]).trim().into(),
        Op::Call(builtin) => builtin.name().into(),
        Op::Lookup(ref data) => format!("table {}", shorten(&data.name)),
        Op::Host(ref function, _) => shorten(&function.name).into(),
        Op::Result(index) => format!("[{index}]"),
        Op::Require(ref message) => format!("require: {}", shorten(message)),
        Op::After => "after".into(),
        Op::Loop => "loop".into(),
        Op::Carried(index) => format!("carried {}", index + 1),
        Op::Repeat(_) => "repeat".into(),
        Op::Final(index) => format!("final {}", index + 1),
        Op::Length(ref array, 0) => format!("size({})", shorten(&array.name)),
        Op::Length(ref array, _) => format!("size({}[])", shorten(&array.name)),
        Op::Entry(ref array) => format!("{}{}", shorten(&array.name), "[]".repeat(array.rank())),
    }
}
