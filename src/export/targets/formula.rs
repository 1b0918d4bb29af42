//! The formula language itself.

use rustc_hash::FxHashSet;

use crate::base::error::{Result, is_line_break, shorten};
use crate::export::names::Identifiers;
use crate::export::terms::{Precedence, Spelling, Template};
use crate::export::verbatim::{Notation, Symbols};
use crate::export::{lacking, needed};
use crate::front::options::Options;
use crate::front::resolve::{constant_spellings, resolve};
use crate::front::syntax::is_name;
use crate::graph::builtins::Builtin;
use crate::graph::{Data, Graph, Op, Operator};

#[derive(Clone, Copy)]
pub(in crate::export) struct Formula;

impl Formula {
    pub fn symbols(graph: &Graph, names: &Identifiers, options: &Options) -> Result<Symbols> {
        check_calls(graph, options)?;
        let is_free = |name: &&&str| !names.is_taken(name) && !host_hides(name, "", options);
        let free =
            |name: &'static str| Some((name, *constant_spellings(name).iter().find(is_free)?));
        let variables = graph.variables().map(String::from).collect();
        let arrays = graph.arrays.iter().map(|it| (it.name.clone(), it.name.clone())).collect();
        let constants = ["pi", "e", "inf", "nan"].into_iter().filter_map(free).collect();
        Ok(Symbols { variables, arrays, constants })
    }
}

/// Refuses a call that derivatives made, but that a formula could not make again.
fn check_calls(graph: &Graph, options: &Options) -> Result<()> {
    // Nothing hides `%`.
    let mut checked = FxHashSet::from_iter(["fmod"]);
    for (_, node) in needed(graph) {
        let what = match node.op {
            Op::Host(ref function, _) if !is_name(&function.name) => {
                format!("name for the host's derivative {}", shorten(&function.name))
            }
            Op::Call(builtin @ &Builtin { params, .. })
                if checked.insert(builtin.name())
                    && host_hides(&format!("{}({params})", builtin.name()), params, options) =>
            {
                format!("name for the built-in '{}', which the host hides", builtin.name())
            }
            _ => continue,
        };
        return Err(graph.sources.locate(lacking("a formula", &what), node.span));
    }
    Ok(())
}

/// Whether what the host has added to `options` changes the meaning of `text`.
fn host_hides(text: &str, signature: &str, options: &Options) -> bool {
    let meaning = |options: &Options| {
        let graph = resolve(text, Some(signature), options).ok()?;
        Some(format!("{:?}", graph.node(graph.outputs[0].node).op))
    };
    let plain @ Options { max_text_bytes, max_operations, .. } = Options::default();
    let hosted = Options { max_text_bytes, max_operations, ..options.without_dialect() };
    meaning(&plain) != meaning(&hosted)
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
