//! LaTeX in math mode, with amsmath.

use crate::export::names::{Identifiers, element, greek_name, is_greek_name};
use crate::export::terms::Precedence::*;
use crate::export::terms::{Spelling, Template, comparison};
use crate::export::verbatim::{Notation, Symbols};
use crate::graph::{Data, Graph, Operator};

/// The capitals that differ from Latin ones. Only they have commands.
const GREEK_CAPITALS: &str = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega";
const OPERATOR_NAMES: &str = "sin cos tan sec csc cot sinh cosh tanh coth exp min max";
const CONSTANTS: [(&str, &str); 4] =
    [("pi", r"\pi"), ("e", "e"), ("inf", r"\infty"), ("nan", r"\mathrm{NaN}")];

#[derive(Clone, Copy)]
pub(in crate::export) struct Latex;

impl Latex {
    pub fn symbols(graph: &Graph, names: &mut Identifiers) -> Symbols {
        let variables = graph.variables().map(|name| Self::symbol(name, names)).collect();
        let arrays = graph.arrays.iter().map(|it| (it.name.clone(), Self::symbol(&it.name, names)));
        let arrays = arrays.collect();
        let constants = CONSTANTS.into_iter().filter(|entry| !names.is_taken(entry.1)).collect();
        Symbols { variables, arrays, constants }
    }

    /// A name as mathematics writes it, or letter for letter if another name looks the same.
    pub fn symbol(name: &str, names: &mut Identifiers) -> String {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let (base, subscript) = match (element(name), name.split_once('_')) {
            (Some((array, index)), _) => (array, index.to_string()),
            (_, Some((base, rest))) if !base.is_empty() && !rest.is_empty() => (base, word(rest)),
            _ => (stem, name[stem.len()..].to_owned()),
        };
        let symbol = match &*subscript {
            "" => word(base),
            _ => format!("{}_{{{subscript}}}", word(base)),
        };
        if names.take(&symbol) { symbol } else { format!(r"\text{{{}}}", text(name)) }
    }
}

fn greek(name: &str) -> Option<String> {
    let has_command = match name.starts_with(char::is_uppercase) {
        true => GREEK_CAPITALS.split(' ').any(|capital| capital == name),
        false => is_greek_name(name) && name != "omicron",
    };
    has_command.then(|| format!(r"\{name}"))
}

fn word(name: &str) -> String {
    let letter = name.parse::<char>().ok().and_then(greek_name);
    match greek(letter.as_deref().unwrap_or(name)) {
        Some(command) => command,
        None if !name.bytes().all(|c| c.is_ascii_alphanumeric()) => {
            format!(r"\textit{{{}}}", text(name))
        }
        None if name.len() == 1 || name.bytes().all(|c| c.is_ascii_digit()) => name.into(),
        None => format!(r"\mathit{{{name}}}"),
    }
}

/// The user's text, for text mode.
fn text(words: &str) -> String {
    let escape = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' | '>' | '|' => format!("${c}$"),
        _ if c.is_control() || c.is_whitespace() => " ".into(),
        _ => match greek_name(c) {
            Some(name) => greek(&name).map_or(name, |command| format!("${command}$")),
            None => c.into(),
        },
    };
    words.chars().map(escape).collect()
}

const fn enclosed(text: &'static str) -> Spelling {
    (text, Atom, &[])
}

impl Notation for Latex {
    const OPERATORS: &'static [(Operator, Spelling)] = &[
        (Operator::Mul, (r"$0 \cdot $1", Product, &[Product, Prefix])),
        (Operator::Div, (r"\frac{$0}{$1}", Power, &[])),
        (Operator::Pow, ("{$0}^{$1}", Power, &[Atom])),
        (Operator::LessEqual, comparison(r"$0 \le $1")),
        (Operator::GreaterEqual, comparison(r"$0 \ge $1")),
        (Operator::Equal, comparison("$0 = $1")),
        (Operator::NotEqual, comparison(r"$0 \ne $1")),
        (Operator::And, (r"$0 \land $1", And, &[And, Comparison])),
        (Operator::Or, (r"$0 \lor $1", Or, &[Or, And])),
        (Operator::Not, (r"\lnot $0", Prefix, &[Prefix])),
        (
            Operator::If,
            (r"\begin{cases} $1 & \text{if } $0 \\ $2 & \text{otherwise} \end{cases}", Choice, &[]),
        ),
    ];
    const FUNCTIONS: &'static [(&'static str, Spelling)] = &[
        ("sqrt", (r"\sqrt{$0}", Power, &[])),
        ("cbrt", (r"\sqrt[3]{$0}", Power, &[])),
        ("square", ("{$0}^{2}", Power, &[Atom])),
        ("cube", ("{$0}^{3}", Power, &[Atom])),
        ("abs", enclosed(r"\left|$0\right|")),
        ("floor", enclosed(r"\left\lfloor $0\right\rfloor")),
        ("ceil", enclosed(r"\left\lceil $0\right\rceil")),
        ("jn", enclosed(r"J_{$0}\left($1\right)")),
        ("yn", enclosed(r"Y_{$0}\left($1\right)")),
    ];
    const CALL: [&'static str; 2] = [r"\left(", r"\right)"];
    const LOOPS_ARE_VALUES: bool = false;

    fn function(&self, name: &str) -> String {
        match name {
            "log" => r"\ln".into(),
            "log2" | "log10" => format!(r"\log_{{{}}}", &name[3..]),
            "asin" | "acos" | "atan" => format!(r"\arc{}", &name[1..]),
            "gamma" => r"\Gamma".into(),
            "j0" | "j1" | "y0" | "y1" | "i0" | "i1" | "k0" | "k1" => {
                format!("{}_{}", name[..1].to_uppercase(), &name[1..])
            }
            "lambertw" => "W".into(),
            _ if OPERATOR_NAMES.split(' ').any(|known| known == name) => format!(r"\{name}"),
            _ if name.bytes().all(|c| c.is_ascii_alphanumeric()) => {
                format!(r"\operatorname{{{name}}}")
            }
            _ => format!(r"\text{{{}}}", text(name)),
        }
    }

    fn number(&self, digits: String) -> Template {
        let power =
            |exponent: &str| exponent.parse::<i64>().map_or(exponent.into(), |n| n.to_string());
        let (text, level) = match digits.split_once(['e', 'E']) {
            Some(("1", exponent)) => (format!("10^{{{}}}", power(exponent)), Power),
            Some((mantissa, exponent)) => {
                (format!(r"{mantissa} \times 10^{{{}}}", power(exponent)), Product)
            }
            None => (digits, Atom),
        };
        Template::text(text, level)
    }

    fn table(&self, data: &Data, _: &mut Identifiers) -> String {
        format!(r"\text{{{}}}", text(&data.name))
    }

    fn carried(&self, names: &mut Identifiers) -> String {
        names.next("v", |count| format!("v_{{{count}}}"))
    }

    fn length(&self, name: &str, axis: usize) -> String {
        format!(r"\operatorname{{size}}\left({name}{}\right)", "[0]".repeat(axis))
    }

    fn message(&self, message: &str) -> String {
        format!(r"\text{{``{}''}}", text(message))
    }
}
