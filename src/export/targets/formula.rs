//! The formula language itself.

use crate::error::is_line_break;
use crate::export::names::Names;
use crate::export::terms::{Level, Pattern, Spelling};
use crate::export::verbatim::Notation;
use crate::program::{Data, Graph, Operator};

const SPELLINGS: &[&[&str]] =
    &[&["pi", "PI", "Pi", "_pi", "M_PI", "π"], &["e", "_e"], &["inf"], &["nan"]];

pub(in crate::export) struct Formula<'a> {
    graph: &'a Graph,
    /// For each constant, a spelling that no variable hides.
    constants: Vec<(&'static str, &'static str)>,
}

impl<'a> Formula<'a> {
    pub fn new(graph: &'a Graph, names: &Names) -> Self {
        let free = |spellings: &&[&'static str]| {
            Some((spellings[0], *spellings.iter().find(|name| !names.is_taken(name))?))
        };
        Self { graph, constants: SPELLINGS.iter().filter_map(free).collect() }
    }
}

impl Notation for Formula<'_> {
    const OPERATORS: &'static [(Operator, Spelling)] = &[];
    const FUNCTIONS: &'static [(&'static str, Spelling)] =
        &[("fmod", ("$0 % $1", Level::Product, &[Level::Product, Level::Prefix]))];
    const CALL: [&'static str; 2] = ["(", ")"];

    fn variable(&self, slot: usize) -> String {
        let Graph { inputs, params, .. } = self.graph;
        inputs.get(slot).unwrap_or_else(|| &params[slot - inputs.len()]).clone()
    }

    fn function(&self, name: &str) -> String {
        name.into()
    }

    fn number(&self, digits: String) -> Pattern {
        Pattern::text(digits, Level::Atom)
    }

    fn constant(&self, name: &str) -> Option<String> {
        self.constants.iter().find(|entry| entry.0 == name).map(|entry| entry.1.into())
    }

    fn table(&self, _: &Data, names: &mut Names) -> String {
        names.numbered("table")
    }

    fn message(&self, message: &str) -> String {
        // A message came between one of these pairs, so it lacks that pair's end.
        let pairs = [('"', "\""), ('\'', "'"), ('‘', "’"), ('“', "”“")];
        let is_free = |&(_, ends): &(char, &str)| !message.contains(|c| ends.contains(c));
        let (open, ends) = pairs.into_iter().find(is_free).unwrap_or(pairs[0]);
        let plain = message.replace(|c| is_line_break(c) || ends.contains(c), " ");
        [open].into_iter().chain(plain.chars()).chain(ends.chars().take(1)).collect()
    }

    fn result(&self, index: u32) -> Pattern {
        Pattern::new((&format!("$0[{index}]"), Level::Atom, &[]))
    }
}
