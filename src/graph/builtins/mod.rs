//! The built-in functions: one table of their names, bodies and facts, which all layers read.

mod complex;
mod facts;
mod fallbacks;
mod fitted;
pub(crate) mod modules;
pub(crate) mod noise;
mod table;

use crate::graph::Operator;
use crate::math::{Kernel, Primitive};

pub(crate) use complex::{ComplexPart, IMAGINARY_UNIT, PARTS};
pub(crate) use facts::{ComplexForm, Enclosure, Exact, Growth, KernelFacts, Parity, Poles};
pub(crate) use table::BUILTINS;

/// One function at one arity. A name with two arities, such as `atan`, has two entries.
#[derive(Debug)]
pub(crate) struct Builtin {
    /// The function's own name, then its aliases, in lower case.
    pub names: &'static [&'static str],
    /// The names of its parameters, as in a signature: `"y, x"`.
    pub params: &'static str,
    /// Whether it also takes any number of arguments from one up, combined from the left.
    pub variadic: bool,
    /// Whether its formula says which arguments are reached. Any other function reaches them all.
    pub is_lazy: bool,
    /// Whether its arguments are the coordinates of one point, so that a lone array is a mistake.
    pub takes_point: bool,
    /// Whether its sign bit is clear unless it is NaN, in every language that has it.
    pub is_unsigned: bool,
    /// A formula with the same values as its own, whose intervals are tighter.
    pub tighter: Option<&'static str>,
    /// How many operations a call counts as against a program's limit.
    pub operations: usize,
    pub body: Body,
    /// Its partial derivatives, a bare expression for each parameter, which may use `value`. One
    /// that is a condition says where the function is that parameter. A formula without a rule is
    /// differentiated as written. One more expression is a divisor of them all. Each `-0` is a
    /// mark for the next derivative: see `passes::derive::marks`.
    pub rule: Option<&'static str>,
    pub growth: Growth,
    /// Those of its kernel, if it has one.
    pub facts: Option<KernelFacts>,
    /// What an export writes where the language lacks this kernel or primitive; without it, the
    /// export is refused. It must stay right if both sides of each `if` are computed.
    pub fallback: Option<&'static str>,
}

/// How a built-in is computed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Body {
    /// Another spelling of an operator. The graph holds the operator, not a call.
    Operator(Operator),
    /// One machine operation.
    Primitive(Primitive),
    Kernel(Kernel),
    /// A formula in the language, over the built-in's parameters.
    Formula(&'static str),
}

impl Builtin {
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    #[inline]
    pub fn answers_to(&self, name: &str) -> bool {
        // The first letter tells most names apart.
        let initial = name.bytes().next().map(|byte| byte.to_ascii_lowercase());
        self.names.iter().any(|own| own.bytes().next() == initial && own.eq_ignore_ascii_case(name))
    }

    pub fn arity(&self) -> usize {
        1 + self.params.bytes().filter(|&byte| byte == b',').count()
    }

    pub fn is_even(&self) -> bool {
        let parity = self.facts.as_ref().map(|facts| facts.parity);
        self.growth == Growth::Peaked || parity == Some(Parity::Even)
    }

    pub fn is_never_negative(&self) -> bool {
        let least = self.facts.as_ref().map(|facts| *facts.values.start());
        self.growth == Growth::Magnitude || least >= Some(0.0)
    }
}

pub(crate) fn facts_of(kernel: Kernel) -> &'static KernelFacts {
    const fn search(kernel: usize) -> &'static KernelFacts {
        let mut entries = BUILTINS;
        while let [entry, rest @ ..] = entries {
            match &entry.facts {
                Some(facts) if facts.kernel as usize == kernel => return facts,
                _ => entries = rest,
            }
        }
        panic!("a kernel has no entry in the table of built-ins")
    }
    // Filled at compile time, so a kernel without an entry is an error there.
    static BY_KERNEL: [&KernelFacts; Kernel::COUNT] = {
        let (mut found, mut kernel) = ([search(0); Kernel::COUNT], 1);
        while kernel < Kernel::COUNT {
            (found[kernel], kernel) = (search(kernel), kernel + 1);
        }
        found
    };
    BY_KERNEL[kernel as usize]
}

/// The built-in that is this primitive or kernel.
pub(crate) fn builtin_with(body: Body) -> &'static Builtin {
    let is_it = |builtin: &&Builtin| match (builtin.body, body) {
        (Body::Primitive(own), Body::Primitive(wanted)) => own == wanted,
        (Body::Kernel(own), Body::Kernel(wanted)) => own == wanted,
        (Body::Operator(Operator::Pow), Body::Kernel(Kernel::Pow)) => true,
        _ => false,
    };
    BUILTINS.iter().find(is_it).expect("the operation came from the table")
}

/// The entries that answer to `name`, whatever its case.
pub(crate) fn named(name: &str) -> impl Iterator<Item = &'static Builtin> {
    BUILTINS.iter().filter(move |entry| entry.answers_to(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_the_table() {
        let rows =
            include_str!("../../../docs/functions.md").lines().filter(|r| r.starts_with("| `"));
        for entry in BUILTINS {
            let more = if entry.variadic { ", ..." } else { "" };
            let aliases: Vec<_> = entry.names[1..].iter().map(|name| format!("`{name}`")).collect();
            let (name, params, aliases) = (entry.name(), entry.params, aliases.join(" "));
            let start = format!("| `{name}({params}{more})` | {aliases} | ");
            let end = entry.facts.as_ref().map_or(String::new(), |it| format!("| {} |", it.ulp));
            let end = end.replace("inf", "none");
            let is_its_row = |row: &str| row.starts_with(&start) && row.ends_with(&end);
            assert!(rows.clone().any(is_its_row), "no row is: {start}... {end}");
        }
        assert_eq!(rows.count(), BUILTINS.len());
    }

    #[test]
    fn kernels_have_the_stated_domain_values_poles_and_parity() {
        let all = BUILTINS.iter().filter_map(|entry| entry.facts.as_ref());
        for facts in all.filter(|facts| facts.kernel.arity() == 1) {
            let at = |x: f64| facts.kernel.eval(x, x);
            let points = (-40..40).map(|step| f64::from(step) / 4.0 + 0.01);
            for x in points.clone() {
                let is_real = facts.domain.contains(&x) && x.abs() >= facts.gap();
                assert_eq!(facts.values.contains(&at(x)), is_real, "{facts:?}");
            }
            let is_even = points.clone().all(|x| at(x) == at(-x));
            assert_eq!(is_even, facts.parity == Parity::Even, "{facts:?}");
            let has_pole = [-1.0, 0.0, 1.0].into_iter().any(|x| at(x).is_infinite());
            assert_eq!(has_pole, facts.poles != Poles::NoPole, "{facts:?}");
        }
    }
}
