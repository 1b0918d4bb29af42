//! A program in a target's words: terms, each a template of text around its operands.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::loops::{Loop, LoopId, Part};
use crate::graph::{Data, Operator};
use crate::lower::Item;
use crate::math::Primitive;

/// How tightly a term binds, loosest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Choice,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Prefix,
    Power,
    #[default]
    Atom,
}

/// An operator's text, with `$0`, `$1` and `$2` for operands; its level; and the least level that
/// each operand may have without brackets.
pub(super) type Spelling = (&'static str, Precedence, &'static [Precedence]);

pub(super) const fn comparison(text: &'static str) -> Spelling {
    (text, Precedence::Comparison, &[Precedence::Sum; 2])
}

/// The first of `overrides` that spells `operator`, or else the language's own spelling.
pub(super) fn spell(operator: Operator, overrides: &[(Operator, Spelling)]) -> Spelling {
    use Precedence::*;
    if let Some(&(_, spelling)) = overrides.iter().find(|entry| entry.0 == operator) {
        return spelling;
    }
    match operator {
        Operator::Add => ("$0 + $1", Sum, &[Sum, Product]),
        Operator::Sub => ("$0 - $1", Sum, &[Sum, Product]),
        Operator::Mul => ("$0*$1", Product, &[Product, Prefix]),
        Operator::Div => ("$0/$1", Product, &[Product, Prefix]),
        Operator::Pow => ("$0^$1", Power, &[Atom, Prefix]),
        Operator::Neg => ("-$0", Prefix, &[Prefix]),
        Operator::Less => comparison("$0 < $1"),
        Operator::LessEqual => comparison("$0 <= $1"),
        Operator::Greater => comparison("$0 > $1"),
        Operator::GreaterEqual => comparison("$0 >= $1"),
        Operator::Equal => comparison("$0 == $1"),
        Operator::NotEqual => comparison("$0 != $1"),
        Operator::And => ("$0 && $1", And, &[And, Comparison]),
        Operator::Or => ("$0 || $1", Or, &[Or, And]),
        Operator::Not => ("!$0", Prefix, &[Prefix]),
        Operator::If => ("$0 ? $1 : $2", Choice, &[Or, Choice, Choice]),
    }
}

/// `template` with `$0`, `$1`... replaced. What is put in is not searched again.
pub(super) fn fill(template: &str, parts: &[&str]) -> String {
    let mut text = String::new();
    for piece in Template::new((template, Precedence::Atom, &[])).pieces {
        match piece {
            Fragment::Text(own) => text += &own,
            Fragment::Operand(index, _) => text += parts[index],
        }
    }
    text
}

/// `$0, $1, ...` for `count` operands.
pub(super) fn operand_list(count: usize) -> String {
    (0..count).map(|index| format!("${index}")).collect::<Vec<_>>().join(", ")
}

pub(super) enum Fragment {
    Text(String),
    /// Which operand, and the least level that it may have without brackets.
    Operand(usize, Precedence),
}

impl Fragment {
    /// Empty for an operand.
    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Operand(..) => "",
        }
    }
}

/// What must be written before a template can be used.
pub(super) enum Need {
    /// Its text, which may be empty.
    Helper(String),
    /// The place of a variable among the inputs, then the parameters.
    Variable(usize),
    Table(String, Arc<Data>),
    /// The arguments that are read for one of the host's arrays, and the helper that reads them.
    Array(Vec<usize>, String),
}

/// The text around the operands of a term, and what else its terms have in common.
#[derive(Default)]
pub(super) struct Template {
    pub pieces: Vec<Fragment>,
    pub level: Precedence,
    /// Whether it gives true or false, in a target where those are not numbers.
    pub gives_truth: bool,
    pub lazy: Option<Primitive>,
    /// Whether it may only stand in a definition of its own.
    pub always_named: bool,
    /// In a notation, whether its definition must follow those of earlier terms like it.
    pub is_ordered: bool,
    /// In a notation, whether it can fail by itself.
    pub can_fail: bool,
    /// In a notation, whether it may reach only its first operand.
    pub may_skip: bool,
    pub need: Option<Need>,
    pub part: Option<(LoopId, Part)>,
}

impl Template {
    /// From a text of ours. An operand that it gives no level takes any.
    pub fn new((template, level, least): (&str, Precedence, &[Precedence])) -> Self {
        let mut pieces = Vec::new();
        for (count, part) in template.split('$').enumerate() {
            let is_index = |c: char| count > 0 && c.is_ascii_digit();
            let text = part.trim_start_matches(is_index);
            if let Ok(index) = part[..part.len() - text.len()].parse::<usize>() {
                let least = least.get(index).copied().unwrap_or(Precedence::Choice);
                pieces.push(Fragment::Operand(index, least));
            }
            if !text.is_empty() {
                pieces.push(Fragment::Text(text.into()));
            }
        }
        Self { pieces, level, ..Self::default() }
    }

    /// Any text, the user's too.
    pub fn text(text: String, level: Precedence) -> Self {
        Self { pieces: vec![Fragment::Text(text)], level, ..Self::default() }
    }
}

/// What makes two templates the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// The operator, and whether it is lazy.
    Operator(Operator, bool),
    /// The name and the count of operands.
    Function(&'static str, usize),
    Number(u64),
    Variable(usize),
    /// The address of something shared, such as a table, and a count that goes with it.
    Shared(usize, usize),
    /// The index of a node that is never merged with another.
    Unique(usize),
    /// The index of a term that is part of a loop.
    Part(usize),
}

impl Key {
    pub fn shared<T>(thing: &Arc<T>, count: usize) -> Self {
        Self::Shared(Arc::as_ptr(thing).addr(), count)
    }
}

pub(super) type TermId = u32;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct TermNode {
    template: u32,
    pub operands: Box<[TermId]>,
}

/// Terms in an order with operands first, each made once.
#[derive(Default)]
pub(super) struct Terms {
    pub terms: Vec<TermNode>,
    pub loops: Vec<Loop>,
    templates: Vec<Template>,
    known_templates: FxHashMap<Key, u32>,
    known_terms: FxHashMap<TermNode, TermId>,
}

impl Terms {
    /// `new` is only called for a new `key`.
    pub fn add(&mut self, key: Key, operands: &[TermId], new: impl FnOnce() -> Template) -> TermId {
        let template = *self.known_templates.entry(key).or_insert_with(|| {
            self.templates.push(new());
            self.templates.len() as u32 - 1
        });
        let term = TermNode { template, operands: operands.into() };
        *self.known_terms.entry(term).or_insert_with_key(|term| {
            self.terms.push(term.clone());
            self.terms.len() as TermId - 1
        })
    }

    /// The term that names a table.
    pub fn table(&mut self, data: &Arc<Data>, new_name: impl FnOnce() -> String) -> TermId {
        self.add(Key::shared(data, 0), &[], || {
            let name = new_name();
            let need = Some(Need::Table(name.clone(), data.clone()));
            Template { need, ..Template::text(name, Precedence::Atom) }
        })
    }

    /// The operands of `term`, if it has the template of this key.
    pub fn operands_if(&self, term: TermId, key: Key) -> Option<&[TermId]> {
        let TermNode { template, operands } = &self.terms[term as usize];
        (self.known_templates.get(&key) == Some(template)).then_some(operands)
    }

    pub fn item(&self, term: TermId) -> Item<'_> {
        let operands = &self.terms[term as usize].operands;
        Item { operands, lazy: self.template(term).lazy, is_leaf: self.is_leaf(term) }
    }

    pub fn items(&self) -> Vec<Item<'_>> {
        (0..self.terms.len() as TermId).map(|term| self.item(term)).collect()
    }

    /// Puts operands first again, after some have been replaced. No term may be added then.
    pub fn sort(&mut self, outputs: &mut [TermId]) {
        let (mut places, mut sorted) = (vec![None; self.terms.len()], Vec::new());
        let mut pending = Vec::from_iter((0..self.terms.len()).rev());
        while let Some(&at) = pending.last() {
            let (TermNode { template, operands }, count) = (&self.terms[at], pending.len());
            pending
                .extend(operands.iter().map(|&it| it as usize).filter(|&it| places[it].is_none()));
            if pending.len() == count && pending.pop().is_some_and(|at| places[at].is_none()) {
                let operands = operands.iter().filter_map(|&it| places[it as usize]).collect();
                places[at] = Some(sorted.len() as TermId);
                sorted.push(TermNode { template: *template, operands });
            }
        }
        self.terms = sorted;
        let held = self.loops.iter_mut().flat_map(Loop::terms_mut).chain(outputs);
        held.for_each(|term| *term = places[*term as usize].expect("all have a place"));
    }

    pub fn template(&self, term: TermId) -> &Template {
        &self.templates[self.terms[term as usize].template as usize]
    }
}
