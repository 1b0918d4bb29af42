//! The graph as terms of a programming language, with our meaning spelled out in its words.
//!
//! Constant parts are computed here, in double, because compilers differ on them: some refuse
//! `1/0`, and all would round each step in float.

mod confine;
mod operators;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::dialect::Dialect;
use super::fallbacks::{POLYGAMMAS, TABLE_INDEX};
use super::interface::{Interface, PassedArray};
use super::lacking;
use super::loops::check_depths;
use super::names::Identifiers;
use super::terms::Precedence::{Atom, Power};
use super::terms::{Key, Need, Template, TermId, Terms, fill, operand_list};
use crate::base::error::{Error, Result, Span, shorten};
use crate::front::FORMULAS;
use crate::graph::builtins::{Body, Builtin};
use crate::graph::{Data, Graph, HostArray, Node, NodeId, Op, Operator, builtin_with};
use crate::math::{Kernel, Primitive};
use crate::passes::Variable;
use crate::passes::constants::Folder;
use crate::passes::translate::{self, HostCall, Sink, Traced, Turn, inline};

/// The first term, which is 0 and false.
const ZERO: TermId = 0;

/// A failure is the condition under which a requirement is broken.
struct TermSink<'a> {
    graph: &'a Graph,
    dialect: &'a Dialect,
    interface: &'a Interface,
    /// Then work goes on after a failure, so that a loop's failure and its values are needed in the
    /// same branches, and it is written once.
    has_loops: bool,
    names: &'a mut Identifiers,
    terms: Terms,
    constants: FxHashMap<TermId, f64>,
    /// The terms that are NaN or have a clear sign bit.
    unsigned: FxHashSet<TermId>,
    /// The functions whose formulas from the language's table are being expanded. The tables
    /// bound their depth, whatever the user wrote.
    expanding: Vec<&'static str>,
    node: NodeId,
    /// For the first node that the language cannot express.
    refusal: Option<Error>,
}

/// The terms, and those of the outputs.
pub(super) fn translate(
    graph: &Graph,
    dialect: &Dialect,
    interface: &Interface,
    names: &mut Identifiers,
) -> Result<(Terms, Vec<TermId>)> {
    let (terms, constants, unsigned, expanding, node, refusal) = Default::default();
    let needed = graph.reached_from(graph.roots());
    let has_loops = needed.iter().any(|&id| matches!(graph.node(id).op, Op::Loop));
    let mut sink = TermSink {
        graph,
        dialect,
        interface,
        has_loops,
        names,
        terms,
        constants,
        unsigned,
        expanding,
        node,
        refusal,
    };
    sink.constant(0.0);
    let values = translate::translate(&mut sink, &FORMULAS, graph, needed);
    let outputs = graph.outputs.iter().map(|output| values[output.node.index()]);
    let fails = sink.failure_of_all(outputs.clone().map(|output| output.failure)).unwrap_or(ZERO);
    let nan = sink.constant(f64::NAN);
    let unless_failed =
        |output: Traced<TermId>| sink.select(fails, [nan, output.value], !has_loops);
    let mut outputs = Vec::from_iter(outputs.map(unless_failed));
    sink.refusal.take().map_or(Ok(()), Err)?;
    sink.terms.drop_idle_variables(&outputs);
    let nesting = sink.terms.nesting(&outputs);
    check_depths(
        graph,
        sink.terms.loops.iter().map(|it| (nesting.depth(it.end()) as usize, it.span)),
    )?;
    sink.terms.hoist(&nesting);
    sink.confine_loops(&mut outputs);
    Ok((sink.terms, outputs))
}

impl Sink for TermSink<'_> {
    type Value = TermId;

    fn begin(&mut self, node: NodeId) {
        self.node = node;
    }

    fn variable(&mut self, variable: Variable) -> TermId {
        let slot = variable.position(self.graph) as usize;
        let (name, need) = (&self.interface.variables[slot], Some(Need::Variable(slot)));
        let template = || Template { need, ..Template::text(name.clone(), Atom) };
        self.terms.add(Key::Variable(slot), &[], template)
    }

    fn constant(&mut self, number: f64) -> TermId {
        self.spelled(number, "")
    }

    fn literal(&mut self, graph: &Graph, node: &Node, nearest: f64) -> TermId {
        self.spelled(nearest, graph.sources.text(node.span))
    }

    fn known(&self, term: TermId) -> Option<f64> {
        self.constants.get(&term).copied()
    }

    fn primitive(&mut self, primitive: Primitive, operands: &[TermId]) -> TermId {
        let folded = self.fold(operands, |known| Folder.primitive(primitive, known));
        folded.unwrap_or_else(|| self.call(builtin_with(Body::Primitive(primitive)), operands))
    }

    fn kernel(&mut self, kernel: Kernel, operands: &[TermId]) -> TermId {
        let folded = self.fold(operands, |known| Folder.kernel(kernel, known));
        folded.unwrap_or_else(|| self.call(builtin_with(Body::Kernel(kernel)), operands))
    }

    /// Operators stay as the user wrote them, `>` too.
    fn strict(&mut self, operator: Operator, operands: &[TermId]) -> TermId {
        let folded = self.fold(operands, |known| Folder.strict(operator, known));
        folded.unwrap_or_else(|| self.simplified(operator, operands))
    }

    fn choose(&mut self, condition: TermId, sides: [TermId; 2]) -> TermId {
        self.select(condition, sides, true)
    }

    fn connect(&mut self, logic: Operator, operands: [TermId; 2]) -> TermId {
        self.logic(logic, operands, true)
    }

    fn look_up(&mut self, data: &Arc<Data>, at: TermId) -> TermId {
        let last = self.constant((data.values.len() - 1) as f64);
        let index = self.expand("lookup", TABLE_INDEX, &[at, last]);
        if let Some(index) = self.known(index) {
            return self.constant(data.values[index as usize]);
        }
        let name = || self.names.numbered(&format!("{}_table", self.dialect.stem()));
        let table = self.terms.table(data, name);
        self.native("lookup", &[table, index]).unwrap_or_else(|| self.refuse("tables"))
    }

    fn call_host(&mut self, call: HostCall<TermId>) -> Traced<TermId> {
        let name = shorten(&call.function.name);
        Traced::infallible(self.refuse(&format!("way to call the host's '{name}'")))
    }

    fn result(&mut self, refused: TermId, _: usize) -> TermId {
        refused
    }

    /// The first variable says whether the loop has failed.
    fn begin_loop(&mut self, first_values: Vec<TermId>) -> TermId {
        let mut variables = vec![self.names.numbered("failed")];
        variables.extend(first_values.iter().map(|_| self.names.numbered("v")));
        let mut values = vec![self.condition(ZERO)];
        values.extend(first_values.into_iter().map(|value| self.number(value)));
        self.terms.begin_loop(variables, values)
    }

    fn carried(&mut self, clock: TermId, index: usize) -> TermId {
        self.terms.loop_variable(clock, index + 1, false)
    }

    fn repeat(&mut self, turn: Turn<TermId>) -> Traced<TermId> {
        let Turn { beginning, condition, next, max_turns, span, .. } = turn;
        // A test that fails begins a turn, which then fails.
        let either = [condition.failure.unwrap_or(ZERO), condition.value];
        let goes_on = self.logic(Operator::Or, either, false);
        let fails = self.failure_of_all([&condition].into_iter().chain(&next).map(|it| it.failure));
        let mut operands = vec![self.condition(goes_on), self.condition(fails.unwrap_or(ZERO))];
        operands.extend(next.iter().map(|next| self.number(next.value)));
        let end = self.terms.end_loop(beginning.value, operands, (max_turns, span), true);
        let failed = self.terms.loop_variable(end, 0, true);
        Traced { value: end, failure: self.failure_of_all([beginning.failure, Some(failed)]) }
    }

    fn final_value(&mut self, end: TermId, index: usize) -> TermId {
        self.terms.loop_variable(end, index + 1, false)
    }

    fn length(&mut self, array: &Arc<HostArray>, axis: usize) -> TermId {
        let Some(PassedArray { lengths, .. }) = self.interface.arrays.get(&array.name) else {
            return self.refuse_array(array);
        };
        let (text, read) = lengths[axis].clone();
        self.terms.add(Key::shared(array, axis), &[], || Template {
            need: Some(Need::Array(read, String::new())),
            ..Template::text(text, Atom)
        })
    }

    fn entry(&mut self, array: &Arc<HostArray>, indices: &[TermId]) -> TermId {
        let Some(PassedArray { whole, .. }) = self.interface.arrays.get(&array.name) else {
            return self.refuse_array(array);
        };
        let indices = Vec::from_iter(indices.iter().map(|&index| self.number(index)));
        self.terms.add(Key::shared(array, array.rank()), &indices, || {
            let reader = self.dialect.native(&format!("entry{}", array.rank()));
            let [call, helper] = reader.expect("a language that takes arrays reads them");
            let call = call.replace("$*", &operand_list(indices.len() + 1));
            let call = fill(&call, &[&whole.0, "$0", "$1"]);
            let need = Some(Need::Array(whole.1.clone(), helper));
            Template { need, ..Template::new((&call, Atom, &[])) }
        })
    }

    /// The outputs become NaN at the end, so the value needs a test only to skip its work.
    fn require(&mut self, [condition, value]: [TermId; 2], _: &Arc<String>) -> TermId {
        if !self.has_loops || self.terms.is_leaf(value) {
            return value;
        }
        let nan = self.constant(f64::NAN);
        self.choose(condition, [value, nan])
    }

    fn broken(&mut self, _: &str, _: Span) -> TermId {
        self.constant(1.0)
    }

    fn first_failure(&mut self, first: TermId, second: TermId) -> TermId {
        match self.has_loops {
            false => self.connect(Operator::Or, [first, second]),
            true if self.implies(second, first, 0) => first,
            true if self.implies(first, second, 0) => second,
            true => self.logic(Operator::Or, [first, second], false),
        }
    }

    fn failure_of_choice(
        &mut self,
        condition: Traced<TermId>,
        [yes, no]: [Option<TermId>; 2],
    ) -> Option<TermId> {
        // Where the second side always fails, as that of a requirement does, the first needs no test.
        if no.and_then(|no| self.known(no)) == Some(1.0) && !self.has_loops {
            let broken = self.strict(Operator::Not, &[condition.value]);
            return self.failure_of_all([condition.failure, Some(broken), yes]);
        }
        let holds = self.truth(condition.value);
        let yes = yes.map(|fails| self.connect(Operator::And, [holds, fails]));
        let no = no.map(|fails| self.unless(holds, fails));
        self.failure_of_all([condition.failure, yes, no])
    }
}

impl TermSink<'_> {
    /// The constant that the folder makes of these operands, if it makes one.
    fn fold(
        &mut self,
        operands: &[TermId],
        operation: impl FnOnce(&[Option<f64>]) -> Option<f64>,
    ) -> Option<TermId> {
        let known: Vec<_> = operands.iter().map(|&operand| self.known(operand)).collect();
        operation(&known).map(|number| self.constant(number))
    }

    /// Notes that the language lacks `what`, or the function that the user called for it.
    fn refuse(&mut self, what: &str) -> TermId {
        let node = self.graph.node(self.node);
        self.refusal.get_or_insert_with(|| {
            let what = match &node.op {
                Op::Call(builtin) => format!("function '{}'", builtin.name()),
                Op::Operator(Operator::Pow) => "function 'pow'".into(),
                _ => what.into(),
            };
            let error = lacking(&self.dialect.text(self.dialect.language.title), &what);
            self.graph.sources.locate(error, node.span)
        });
        ZERO
    }

    fn refuse_array(&mut self, array: &HostArray) -> TermId {
        self.refuse(&format!("argument of varying length, such as '{}'", shorten(&array.name)))
    }

    fn call(&mut self, builtin: &'static Builtin, operands: &[TermId]) -> TermId {
        let operands: Vec<TermId> = operands.iter().map(|&operand| self.number(operand)).collect();
        let name = match (builtin.body, self.known(operands[0])) {
            (Body::Kernel(Kernel::Polygamma), Some(0.0)) => "digamma",
            (Body::Kernel(Kernel::Polygamma), Some(1.0)) => "trigamma",
            _ => builtin.name(),
        };
        let find = |list: &[(&str, &'static str)]| {
            list.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
        };
        let is_new = !self.expanding.contains(&name);
        let own = self.dialect.language.formulas.iter().find_map(|list| find(list));
        let own = own.filter(|_| is_new);
        if own.is_none()
            && let Some(term) = self.native(name, &operands)
        {
            self.unsigned.extend(builtin.is_unsigned.then_some(term));
            return term;
        }
        match own.or(builtin.fallback).or(find(POLYGAMMAS)) {
            Some(text) => self.expand(name, (text, builtin.params), &operands),
            None => self.refuse(name),
        }
    }

    /// The language's own function, if it has one.
    fn native(&mut self, name: &'static str, operands: &[TermId]) -> Option<TermId> {
        let [call, helper] = self.dialect.native(name)?;
        let key = Key::Function(name, operands.len());
        Some(self.terms.add(key, operands, || {
            let call = call.replace("$*", &operand_list(operands.len()));
            let helper = helper.replace("$*", &["a", "b", "c"][..operands.len()].join(", "));
            let level = if name == "pow" && !call.ends_with(')') { Power } else { Atom };
            let template =
                Template::new((&call, level, if level == Power { &[Atom; 2] } else { &[] }));
            Template { need: Some(Need::Helper(helper)), gives_truth: name == "isnan", ..template }
        }))
    }

    /// A formula from a language's table, with the names of its parameters.
    fn expand(
        &mut self,
        name: &'static str,
        (text, params): (&'static str, &'static str),
        operands: &[TermId],
    ) -> TermId {
        let operands: Vec<_> = operands.iter().copied().map(Traced::infallible).collect();
        self.expanding.push(name);
        let term = inline(self, &FORMULAS, FORMULAS.get(text, params), &operands).value;
        self.expanding.pop();
        term
    }
}
