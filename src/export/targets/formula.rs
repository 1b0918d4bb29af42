//! The formula language itself.

use crate::base::error::{Result, is_line_break, shorten};
use crate::export::names::Identifiers;
use crate::export::terms::{Precedence, Spelling, Template};
use crate::export::verbatim::{Copied, Notation, Symbols};
use crate::export::{lacking, needed};
use crate::front::options::Options;
use crate::front::resolve::constant_spellings;
use crate::front::syntax::is_name;
use crate::graph::{Data, Graph, Op, Operator};

#[derive(Clone, Copy)]
pub(in crate::export) struct Formula;

impl Formula {
    pub fn symbols(graph: &Graph, names: &Identifiers, options: &Options) -> Symbols {
        let is_free = |name: &&&str| !names.is_taken(name) && !options.library.has_variable(name);
        let free =
            |name: &'static str| Some((name, *constant_spellings(name).iter().find(is_free)?));
        let variables = graph.variables().map(String::from).collect();
        let arrays = graph.arrays.iter().map(|it| (it.name.clone(), it.name.clone())).collect();
        let constants = ["pi", "e", "inf", "nan"].into_iter().filter_map(free).collect();
        Symbols { variables, arrays, constants }
    }

    /// Refuses a call that the text would make, but that a formula has no name for.
    pub fn check_calls(graph: &Graph, copied: &Copied, options: &Options) -> Result<()> {
        let refuse =
            |what: String, span| Err(graph.sources.locate(lacking("a formula", &what), span));
        for (_, node) in needed(graph) {
            if let Op::Host(function, _) = &node.op
                && !is_name(&function.name)
            {
                let name = shorten(&function.name);
                return refuse(format!("name for the host's derivative {name}"), node.span);
            }
        }
        for (name, &span) in &copied.called {
            if options.functions.find(name).is_some() || options.library.has_function(name) {
                return refuse(
                    format!("name for the built-in '{name}', which the host hides"),
                    span,
                );
            }
        }
        Ok(())
    }
}

impl Notation for Formula {
    // In a block, `--` is an operator.
    const OPERATORS: &'static [(Operator, Spelling)] =
        &[(Operator::Neg, ("-$0", Precedence::Prefix, &[Precedence::Power]))];
    const FUNCTIONS: &'static [(&'static str, Spelling)] = &[
        ("fmod", ("$0 % $1", Precedence::Product, &[Precedence::Product, Precedence::Prefix])),
        // A variable would hide their short names.
        ("i0", ("besseli(0, $0)", Precedence::Atom, &[])),
        ("i1", ("besseli(1, $0)", Precedence::Atom, &[])),
        ("k0", ("besselk(0, $0)", Precedence::Atom, &[])),
        ("k1", ("besselk(1, $0)", Precedence::Atom, &[])),
    ];
    const CALL: [&'static str; 2] = ["(", ")"];
    const LOOPS_ARE_VALUES: bool = true;
    const POWER_OF_CONDITIONS: Option<Spelling> =
        Some(("$0**$1", Precedence::Power, &[Precedence::Atom, Precedence::Prefix]));

    fn function(&self, name: &str) -> String {
        name.into()
    }

    fn number(&self, digits: String) -> Template {
        Template::text(digits, Precedence::Atom)
    }

    fn table(&self, _: &Data, names: &mut Identifiers) -> String {
        names.numbered("table")
    }

    fn carried(&self, names: &mut Identifiers) -> String {
        names.numbered("v")
    }

    fn length(&self, name: &str, axis: usize) -> String {
        format!("size({name}{})", "[0]".repeat(axis))
    }

    fn message(&self, message: &str) -> String {
        // A message came between one of these pairs, so it lacks that pair's end.
        let pairs = [('"', "\""), ('\'', "'"), ('‘', "’"), ('“', "”“")];
        let is_free = |&(_, ends): &(char, &str)| !message.contains(|c| ends.contains(c));
        let (open, ends) = pairs.into_iter().find(is_free).unwrap_or(pairs[0]);
        let plain = message.replace(|c| is_line_break(c) || ends.contains(c), " ");
        [open].into_iter().chain(plain.chars()).chain(ends.chars().take(1)).collect()
    }
}
