//! The graph as terms that say just what it says, for a formula or for LaTeX.

mod arrays;
mod loops;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::names::Identifiers;
use super::numbers::digits;
use super::terms::{
    Fragment, Key, Precedence, Spelling, Template, TermId, Terms, operand_list, spell,
};
use crate::base::error::{Result, Span};
use crate::front::syntax::is_comparing_call;
use crate::graph::{Constant, Data, Graph, HostArray, Nesting, NodeId, Op, Operator};
use arrays::{Index, Read, find_reads};
use loops::Passes;

/// How a notation writes the parts of a graph.
pub(super) trait Notation: Copy {
    const OPERATORS: &[(Operator, Spelling)];
    /// Built-ins with a spelling of their own.
    const FUNCTIONS: &[(&str, Spelling)];
    /// What goes before and after the arguments of a call.
    const CALL: [&str; 2];
    /// Whether a loop gives its variables as an array. If not, they keep their values after it.
    const LOOPS_ARE_VALUES: bool;
    /// For a power of one condition to another, if the usual sign will not do there.
    const POWER_OF_CONDITIONS: Option<Spelling> = None;

    fn function(&self, name: &str) -> String;
    fn number(&self, digits: String) -> Template;
    fn table(&self, data: &Data, names: &mut Identifiers) -> String;
    /// A new name for what a loop carries.
    fn carried(&self, names: &mut Identifiers) -> String;
    /// The length of an axis of the host's array, which is called `name` here.
    fn length(&self, name: &str, axis: usize) -> String;
    /// The last argument of `require`.
    fn message(&self, message: &str) -> String;
}

/// The names that a notation has for one graph.
pub(super) struct Symbols {
    /// The inputs, then the parameters.
    pub variables: Vec<String>,
    /// Each of the host's arrays, by its own name.
    pub arrays: FxHashMap<String, String>,
    /// The spelling of each constant, unless a variable hides it.
    pub constants: Vec<(&'static str, &'static str)>,
}

struct Copier<'a, N> {
    notation: N,
    symbols: Symbols,
    graph: &'a Graph,
    names: &'a mut Identifiers,
    terms: Terms,
    /// The latest copy of each node.
    copies: Vec<TermId>,
    reads: FxHashMap<NodeId, Read>,
    /// Whether there are several impure calls, whose order the text must keep.
    has_order: bool,
    /// The place of the node at hand.
    span: Span,
    called: BTreeMap<&'static str, Span>,
}

pub(super) struct Copied {
    pub terms: Terms,
    pub outputs: Vec<TermId>,
    /// The built-ins that the terms call, each with the first place that needs it.
    pub called: BTreeMap<&'static str, Span>,
}

pub(super) fn copy<N: Notation>(
    graph: &Graph,
    notation: N,
    symbols: Symbols,
    names: &mut Identifiers,
) -> Result<Copied> {
    let (terms, copies) = (Terms::default(), vec![0; graph.nodes().len()]);
    let needed = graph.reached_from(graph.roots());
    let reads = find_reads(graph, &needed);
    let has_order = needed.iter().filter(|&&id| graph.node(id).op.is_impure()).count() > 1;
    let (span, called) = Default::default();
    let mut copier =
        Copier { notation, symbols, graph, names, terms, copies, reads, has_order, span, called };
    let mut passes = Passes::new(Nesting::of_graph(graph, &needed), graph.nodes().len());
    for id in needed {
        match graph.node(id).op {
            _ if passes.nesting.depth(id.0) > 0 => {}
            Op::Repeat(_) => copier.copy_loop(id, &mut passes)?,
            _ => copier.copies[id.index()] = copier.node(id),
        }
    }
    let outputs = graph.outputs.iter().map(|output| copier.copies[output.node.index()]).collect();
    Ok(Copied { terms: copier.terms, outputs, called: copier.called })
}

impl<'a, N: Notation> Copier<'a, N> {
    /// The nodes whose copies make that of `id`.
    fn needs_of(&self, id: NodeId) -> &'a [NodeId] {
        self.graph.operands_of(self.reads.get(&id).map_or(id, |read| read.entry))
    }

    fn node(&mut self, id: NodeId) -> TermId {
        let (graph, notation, index) = (self.graph, self.notation, id.index());
        let node = graph.node(self.reads.get(&id).map_or(id, |read| read.entry));
        let operands = Vec::from_iter(self.needs_of(id).iter().map(|it| self.copies[it.index()]));
        let (operands, first_op) = (&operands[..], || &graph.node(graph.operands(node)[0]).op);
        self.span = node.span;
        match node.op {
            Op::Loop => {
                let variables = operands.iter().map(|_| notation.carried(self.names)).collect();
                self.terms.begin_loop(variables, operands.into())
            }
            Op::Repeat(_) => unreachable!("a loop is copied whole"),
            Op::Final(_) if N::LOOPS_ARE_VALUES && self.carries_one(operands[0]) => operands[0],
            Op::Final(result) if N::LOOPS_ARE_VALUES => self.element(operands[0], result),
            Op::Carried(at) | Op::Final(at) => {
                self.terms.loop_variable(operands[0], at as usize, false)
            }
            Op::Length(ref array, axis) => self.length(array, axis as usize),
            Op::Entry(ref array) => {
                let mut indices = operands.to_vec();
                for (axis, index) in indices.iter_mut().enumerate() {
                    match self.reads[&id].indices[axis] {
                        Index::AsItIs => {}
                        Index::Floor => *index = self.function("floor", &[*index]),
                        Index::Clamp => {
                            let counts = [self.length(array, axis), self.number(1.0, "")];
                            let last = self.operator(Operator::Sub, &counts);
                            *index = self.clamped(*index, last);
                        }
                    }
                }
                self.entry(array, &indices)
            }
            Op::Input(index) => self.variable(index as usize),
            Op::Param(index) => self.variable(graph.inputs.len() + index as usize),
            Op::Number(value) => self.number(value, graph.sources.text(node.span)),
            Op::Constant(constant) => {
                self.constant(constant.name()).unwrap_or_else(|| self.number(constant.value(), ""))
            }
            Op::Operator(Operator::Pow)
                if matches!(first_op(), Op::Constant(Constant::E))
                    && !self.symbols.constants.iter().any(|entry| entry.0 == "e") =>
            {
                self.function("exp", &operands[1..])
            }
            Op::Operator(Operator::Pow)
                if let Some(spelling) = N::POWER_OF_CONDITIONS
                    && graph.operands(node).iter().all(|&it| self.reads_as_condition(it)) =>
            {
                self.terms.add(Key::Function("**", 2), operands, || Template::new(spelling))
            }
            Op::Operator(operator) => self.operator(operator, operands),
            Op::Call(builtin) if builtin.is_lazy => {
                self.note_call(builtin.name());
                let call = || Self::call(notation.function(builtin.name()), operands.len(), "");
                let key = Key::Function(builtin.name(), operands.len());
                self.terms.add(key, operands, || Template { may_skip: true, ..call() })
            }
            Op::Call(builtin) => self.function(builtin.name(), operands),
            Op::Lookup(ref data) => self.lookup(data, operands[0]),
            Op::Host(ref function, results) => {
                let key = match function.pure {
                    true => Key::shared(function, operands.len()),
                    false => Key::Unique(index),
                };
                // A call without operands would pass for a name, and be written at each use.
                let is_ordered = !function.pure && (self.has_order || operands.is_empty());
                let call = || Self::call(notation.function(&function.name), operands.len(), "");
                self.terms.add(key, operands, || Template {
                    always_named: results > 1 || is_ordered,
                    is_ordered,
                    can_fail: true,
                    ..call()
                })
            }
            Op::Result(_) if matches!(first_op(), Op::Host(_, 1)) => operands[0],
            Op::Result(result) => self.element(operands[0], result),
            Op::Require(ref message) => {
                self.require(Arc::as_ptr(message).addr(), message, operands)
            }
            Op::After => {
                // A condition that always holds, but that cannot be known without its operand.
                // With the value in it too, the calls in that do not wait for the condition's.
                let tested = match self.has_order {
                    true => self.operator(Operator::Add, operands),
                    false => operands[0],
                };
                let tests = [Operator::Equal, Operator::NotEqual];
                let tests = tests.map(|test| self.operator(test, &[tested; 2]));
                let always = self.operator(Operator::Or, &tests);
                self.require(0, "always holds", &[always, operands[1]])
            }
        }
    }

    fn reads_as_condition(&self, id: NodeId) -> bool {
        match self.graph.node(id).op {
            Op::Operator(operator) => operator.is_condition(),
            Op::Result(_) => matches!(&self.graph.node(self.graph.operands_of(id)[0]).op,
                Op::Host(function, _) if is_comparing_call(&function.name)),
            _ => false,
        }
    }

    fn carries_one(&self, end: TermId) -> bool {
        self.terms.loops[self.terms.loop_of(end)].variables.len() == 1
    }

    fn element(&mut self, array: TermId, index: u32) -> TermId {
        let (key, text) = (Key::Function("[]", index as usize), format!("$0[{index}]"));
        self.terms.add(key, &[array], || Template::new((&text, Precedence::Atom, &[])))
    }

    fn length(&mut self, array: &Arc<HostArray>, axis: usize) -> TermId {
        self.note_call("size");
        self.terms.add(Key::shared(array, axis), &[], || {
            let text = self.notation.length(&self.symbols.arrays[&array.name], axis);
            Template::text(text, Precedence::Atom)
        })
    }

    /// It is NaN unless each index is whole and in range.
    fn entry(&mut self, array: &Arc<HostArray>, indices: &[TermId]) -> TermId {
        self.terms.add(Key::shared(array, array.rank()), indices, || {
            let list = format!("[{}]", operand_list(indices.len()));
            let mut entry = Template::new((&list, Precedence::Atom, &[]));
            entry.pieces.insert(0, Fragment::Text(self.symbols.arrays[&array.name].clone()));
            entry
        })
    }

    fn variable(&mut self, slot: usize) -> TermId {
        let template = || Template::text(self.symbols.variables[slot].clone(), Precedence::Atom);
        self.terms.add(Key::Variable(slot), &[], template)
    }

    fn constant(&mut self, name: &'static str) -> Option<TermId> {
        let &(_, text) = self.symbols.constants.iter().find(|entry| entry.0 == name)?;
        let template = || Template::text(text.into(), Precedence::Atom);
        Some(self.terms.add(Key::Function(name, 0), &[], template))
    }

    fn number(&mut self, value: f64, written: &str) -> TermId {
        if value.is_sign_negative() && !value.is_nan() {
            let magnitude = self.number(-value, "");
            return self.operator(Operator::Neg, &[magnitude]);
        }
        if value.is_finite() {
            let template = || self.notation.number(digits(value, written));
            return self.terms.add(Key::Number(value.to_bits()), &[], template);
        }
        self.constant(if value.is_nan() { "nan" } else { "inf" }).unwrap_or_else(|| {
            let quotient = [f64::from(!value.is_nan()), 0.0].map(|part| self.number(part, ""));
            self.operator(Operator::Div, &quotient)
        })
    }

    fn operator(&mut self, operator: Operator, operands: &[TermId]) -> TermId {
        let may_skip = operator.laziness().is_some();
        let template = || Template { may_skip, ..Template::new(spell(operator, N::OPERATORS)) };
        self.terms.add(Key::Operator(operator, false), operands, template)
    }

    fn function(&mut self, name: &'static str, operands: &[TermId]) -> TermId {
        let own = N::FUNCTIONS.iter().find(|entry| entry.0 == name).map(|entry| entry.1);
        if let Some(called) = own.map_or(Some(name), |it| Some(it.0.split_once('(')?.0)) {
            self.note_call(called);
        }
        self.terms.add(Key::Function(name, operands.len()), operands, || match own {
            Some(spelling) => Template::new(spelling),
            None => Self::call(self.notation.function(name), operands.len(), ""),
        })
    }

    fn note_call(&mut self, name: &'static str) {
        self.called.entry(name).or_insert(self.span);
    }

    fn call(function: String, count: usize, last: &str) -> Template {
        // Only the list is searched for operands: the rest may be the user's text.
        let mut call = Template::new((&operand_list(count), Precedence::Atom, &[]));
        call.pieces.insert(0, Fragment::Text(function + N::CALL[0]));
        call.pieces.push(Fragment::Text(format!("{last}{}", N::CALL[1])));
        call
    }

    /// `address` is that of the message, or 0 for a requirement that always holds.
    fn require(&mut self, address: usize, message: &str, operands: &[TermId]) -> TermId {
        self.note_call("require");
        self.terms.add(Key::Shared(address, 2), operands, || {
            let message = format!(", {}", self.notation.message(message));
            let call = Self::call(self.notation.function("require"), 2, &message);
            Template { can_fail: address != 0, may_skip: address != 0, ..call }
        })
    }

    fn lookup(&mut self, data: &Arc<Data>, at: TermId) -> TermId {
        let table = self.terms.table(data, || self.notation.table(data, self.names));
        let last = self.number((data.values.len() - 1) as f64, "");
        let index = self.clamped(at, last);
        self.function("choose", &[index, table])
    }

    fn clamped(&mut self, index: TermId, last: TermId) -> TermId {
        let (whole, first) = (self.function("floor", &[index]), self.number(0.0, ""));
        let above = self.function("fmax", &[whole, first]);
        self.function("min", &[above, last])
    }
}
