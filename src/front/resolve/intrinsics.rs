//! The functions that expansion itself carries out, since they take arrays, variables or text.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::calls::{Callee, check_arity, how_to_call};
use super::derivatives::{diff, grad};
use super::emit::{Datum, Emitter};
use super::procedural::{fbm, of_keys, weighted_choice};
use super::reducers::Reducer::{self, *};
use super::{arrays, indexing, matrices, sequences, tables};
use crate::base::error::Result;
use crate::graph::Operator::{Add, And, Equal, GreaterEqual, LessEqual, Mul, NotEqual, Or};
use crate::graph::{Graph, HostFunction, NodeId, Op};
use IntrinsicBody::{Range, Requirement};

const REQUIRE: &str = "condition, value, \"message\"";

type Expansion = fn(&mut Emitter, &[Datum]) -> Result<Datum>;
type Spellings = &'static [&'static str];

pub(super) struct Intrinsic {
    /// Its own name, then its aliases, in lower case.
    pub names: Spellings,
    /// Its arguments, as a hint shows them.
    pub params: &'static str,
    pub arity: RangeInclusive<usize>,
    pub body: IntrinsicBody,
}

pub(super) enum IntrinsicBody {
    Function(Expansion),
    /// `require`, which must not stand where nothing uses it.
    Requirement,
    /// `range`, which a loop need not have written out.
    Range,
    Reducer(Reducer),
}

pub(super) const fn function(
    names: Spellings,
    params: &'static str,
    arity: RangeInclusive<usize>,
    expansion: Expansion,
) -> Intrinsic {
    Intrinsic { names, params, arity, body: IntrinsicBody::Function(expansion) }
}

const fn reducer(names: Spellings, reducer: Reducer) -> Intrinsic {
    Intrinsic { names, params: "u", arity: 1..=usize::MAX, body: IntrinsicBody::Reducer(reducer) }
}

pub(super) static INTRINSICS: &[Intrinsic] = &[
    function(&["diff"], "f, x", 2..=2, diff),
    function(&["grad"], "f, u", 2..=2, grad),
    Intrinsic { names: &["require"], params: REQUIRE, arity: 3..=3, body: Requirement },
    Intrinsic { names: &["range"], params: "start, end, step", arity: 1..=3, body: Range },
    function(&["zip"], "u, v", 1..=usize::MAX, sequences::zip),
    function(&["choose"], "i, u", 2..=2, indexing::choose),
    function(&["sort"], "u", 1..=1, arrays::sort),
    function(&["reverse"], "u", 1..=1, arrays::reverse),
    function(&["dot"], "u, v", 2..=2, arrays::dot),
    function(&["cross"], "u, v", 2..=2, arrays::cross),
    function(&["norm"], "u", 1..=1, arrays::norm),
    function(&["normalize"], "u", 1..=1, arrays::normalize),
    function(&["vec2"], "x, y", 1..=usize::MAX, arrays::vector::<2>),
    function(&["vec3"], "x, y, z", 1..=usize::MAX, arrays::vector::<3>),
    function(&["vec4"], "x, y, z, w", 1..=usize::MAX, arrays::vector::<4>),
    function(&["transpose"], "A", 1..=1, matrices::transpose),
    function(&["trace"], "A", 1..=1, matrices::trace),
    function(&["outer"], "u, v", 2..=2, matrices::outer),
    function(&["det"], "A", 1..=1, matrices::det),
    function(&["inverse"], "A", 1..=1, matrices::inverse),
    function(&["interp"], "x, knots, values", 3..=7, tables::interp),
    // With two arguments, these two are built-ins.
    function(&["hash"], "a, ...", 1..=usize::MAX, |emit, keys| of_keys(emit, "hash", keys)),
    function(&["randn"], "a, ...", 1..=usize::MAX, |emit, keys| of_keys(emit, "randn", keys)),
    function(&["weighted_choice"], "u, weights", 2..=2, weighted_choice),
    function(&["fbm"], "x, y, octaves", 2..=4, fbm),
    reducer(&["size", "len"], Size),
    reducer(&["sum"], Fold(Add, 0.0)),
    reducer(&["prod"], Fold(Mul, 1.0)),
    reducer(&["mean", "avg"], Mean),
    // With several arguments, these two are built-ins that work element by element.
    reducer(&["min"], Extremum("min", f64::INFINITY)),
    reducer(&["max"], Extremum("max", f64::NEG_INFINITY)),
    reducer(&["argmin"], Position(GreaterEqual)),
    reducer(&["argmax"], Position(LessEqual)),
    reducer(&["all", "forall"], Fold(And, 1.0)),
    reducer(&["any", "exists"], Fold(Or, 0.0)),
];

pub(super) fn named(name: &str) -> Option<&'static Intrinsic> {
    INTRINSICS.iter().find(|entry| entry.answers_to(name))
}

impl Intrinsic {
    pub fn answers_to(&self, name: &str) -> bool {
        self.names.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// Its arguments in a dialect that has only numbers, if it is of use there.
    pub fn params_as_numbers(&self) -> Option<&'static str> {
        match self.body {
            IntrinsicBody::Reducer(_) => Some("a, ..."),
            _ => ["diff", "hash", "randn", "fbm"].contains(&self.names[0]).then_some(self.params),
        }
    }

    /// What a call of it as `name` means, if it takes `count` arguments.
    pub fn callee<'a>(&'static self, name: &str, count: usize) -> Result<Callee<'a>> {
        check_arity(name, &self.arity, count, || {
            how_to_call(name, &format!("{name}({})", self.params), count, *self.arity.end())
        })?;
        Ok(Callee::Intrinsic(self))
    }

    pub fn expand(&self, emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
        match self.body {
            IntrinsicBody::Function(expansion) => expansion(emit, arguments),
            Requirement => require(emit, arguments),
            Range => emit.range(arguments, false),
            IntrinsicBody::Reducer(reducer) => reducer.expand(emit, arguments),
        }
    }
}

fn require(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let message = emit.text(arguments[2], "write require(condition, value, \"message\")")?;
    let message = Arc::new(message.replace(char::is_control, " "));
    emit.spend(message.len() / 8)?;
    emit.broadcast(&arguments[..2], |emit, pair| {
        match only_reached(emit.builder.graph(), pair[0]) {
            Some(first) => emit.node(Op::After, &[first, pair[1]]),
            None => emit.node(Op::Require(message.clone()), pair),
        }
    })
}

/// The `t` of `t == t or t != t`, which is how a printed formula reaches a value that it does not use.
fn only_reached(graph: &Graph, condition: NodeId) -> Option<NodeId> {
    let sides = |node, operator| match (&graph.node(node).op, graph.operands_of(node)) {
        (&Op::Operator(own), &[a, b]) if own == operator => Some([a, b]),
        _ => None,
    };
    let [equal, unequal] = sides(condition, Or)?;
    let [a, b] = sides(equal, Equal)?;
    (a == b && sides(unequal, NotEqual)? == [a, b]).then_some(a)
}

/// An array among the arguments stands for its elements.
pub(super) fn call_host(
    emit: &mut Emitter,
    function: &Arc<HostFunction>,
    arguments: &[Datum],
) -> Result<Datum> {
    let operands = emit.flatten_all(arguments.iter().copied())?;
    let hint = || "the host defines it; an array counts as its elements".into();
    check_arity(&function.name, &function.arity, operands.len(), hint)
        .map_err(|error| emit.locate(error))?;
    let call = emit.node(Op::Host(function.clone(), function.result_count as u32), &operands)?;
    let result = |emit: &mut Emitter, at| emit.node(Op::Result(at as u32), &[call]);
    match function.result_count {
        1 => result(emit, 0).map(Datum::Scalar),
        count => emit.tabulate(count, result),
    }
}
