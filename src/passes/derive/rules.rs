//! The partial derivatives of one node. Those of the built-ins come from their table.

use super::algebra::{Algebra, Term};
use super::branches::Condition;
use super::derive;
use super::facts::is_negation;
use super::marks::{self, literal};
use crate::base::error::{Error, Result, Status, shorten};
use crate::graph::builtins::{Body, Builtin, Growth};
use crate::graph::{Graph, GraphBuilder, NodeId, Op, Operator, Output};
use crate::passes::formulas::Product;
use crate::passes::translate::is_e;
use crate::passes::{Formulas, Variable};

/// The slope of `abs` where its argument is never negative. It must refuse complex numbers.
const ABS_OF_POSITIVE: &str = "copysign(1, a)";

/// The slopes of a power whose base is huge or tiny. The base's own slope is about as large, so the
/// division comes after that factor where it would take the value further from 1, else before it.
const EXTREME_POWER: &str = "last = (abs(a) > 1) != (abs(value) > 1); h = if(last, a, 1)
    if(last, b*value, b*(value/a)); value*h*log(a); h";

#[derive(Clone, Copy)]
pub(super) struct Partial {
    pub factor: Term,
    /// The node depends on its operand only where this holds.
    pub condition: Option<Condition>,
}

impl Partial {
    pub fn of(factor: Term) -> Self {
        Self { factor, condition: None }
    }

    fn only(condition: Condition) -> Self {
        Self { factor: Term::ONE, condition: Some(condition) }
    }
}

/// The partial derivatives of a node by some of its operands.
pub(super) struct Partials {
    pub edges: Vec<Partial>,
    /// What they are all still to be divided by. A quotient's rule would square its divisor, and
    /// leave the range of numbers, unless a derivative came between the two divisions.
    pub divisor: Option<Term>,
}

impl Partials {
    pub fn of(factors: impl IntoIterator<Item = Term>) -> Self {
        Self { edges: factors.into_iter().map(Partial::of).collect(), divisor: None }
    }

    pub fn fold_divisor(&mut self, algebra: &mut Algebra) -> Result<()> {
        let Some(divisor) = self.divisor.take() else { return Ok(()) };
        for edge in &mut self.edges {
            edge.factor = algebra.quotient(edge.factor, divisor)?;
        }
        Ok(())
    }
}

/// How a derivative passes from an operand to its user.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Plain,
    /// Times a factor that is infinite at an ordinary point.
    Pole,
    Branch,
}

/// The operands of `node`; for a result of a host's function, those of the call.
pub(super) fn arguments(graph: &Graph, node: NodeId) -> &[NodeId] {
    match graph.node(node).op {
        Op::Result(_) => graph.operands_of(graph.operands_of(node)[0]),
        _ => graph.operands_of(node),
    }
}

impl Algebra<'_> {
    /// How the argument at `position` bears on the derivative of `node`, if it does.
    pub fn flow(&self, node: NodeId, position: usize) -> Result<Option<Flow>> {
        use Operator::*;
        let graph = self.graph();
        Ok(match &graph.node(node).op {
            Op::Operator(Add | Sub | Mul | Div | Neg) | Op::Result(_) => Some(Flow::Plain),
            Op::Operator(Pow) => match literal(graph, graph.operands_of(node)[1]) {
                Some(exponent) if exponent.fract() == 0.0 => Some(Flow::Plain),
                _ => Some(Flow::Pole),
            },
            Op::Operator(If) => (position > 0).then_some(Flow::Branch),
            Op::Require(_) | Op::After => (position == 1).then_some(Flow::Plain),
            _ if marks::is_domain_bound(graph, graph.node(node)) => {
                (position == 0).then_some(Flow::Plain)
            }
            Op::Call(builtin) => {
                let rule = rule_of(builtin, self.formulas)?;
                match &rule.node(rule.outputs[position].node).op {
                    Op::Number(0.0) => None,
                    op if is_condition(op) => Some(Flow::Branch),
                    _ if matches!(builtin.growth, Growth::Root(_) | Growth::SteepAtOne(_)) => {
                        Some(Flow::Pole)
                    }
                    _ => Some(Flow::Plain),
                }
            }
            _ => None,
        })
    }

    /// The partial derivatives of `node` by its arguments at `positions`.
    pub fn partials(&mut self, node: NodeId, positions: &[usize]) -> Result<Partials> {
        let (operands, mut inputs) = (self.graph().operands_of(node), [node; 4]);
        let count = operands.len();
        inputs[..count].copy_from_slice(operands);
        self.partials_over(node, &inputs[..=count], positions)
    }

    /// The same in terms of `inputs`, which stand for its operands and then its value.
    pub fn partials_over(
        &mut self,
        node: NodeId,
        inputs: &[NodeId],
        positions: &[usize],
    ) -> Result<Partials> {
        let op = self.graph().node(node).op.clone();
        let formulas = self.formulas;
        let rule = |text| Some(formulas.rule(text, "a, b"));
        let rule = match op {
            _ if marks::is_domain_bound(self.graph(), self.graph().node(node)) => None,
            Op::Call(builtin) if builtin.name() == "abs" && !self.facts(inputs[0]).negative => {
                Some(formulas.rule(ABS_OF_POSITIVE, "a"))
            }
            // If only `b` is differentiated, it is also picked when NaN, so that this shows in the slope.
            Op::Call(builtin) if builtin.name() == "min" && positions == [1] => {
                rule("0; not (b >= a)")
            }
            Op::Call(builtin) if builtin.name() == "max" && positions == [1] => {
                rule("0; not (b <= a)")
            }
            Op::Call(builtin) => Some(rule_of(builtin, self.formulas)?),
            _ if marks::is_extreme_power(self.graph(), node) => rule(EXTREME_POWER),
            Op::Operator(Operator::Sub) => rule("1; -1"),
            Op::Operator(Operator::Neg) => rule("-1"),
            Op::Operator(Operator::Mul) if inputs[0] == inputs[1] => rule("2*a; 0"),
            Op::Operator(Operator::Mul) => rule("b; a"),
            Op::Operator(Operator::Div) => rule("1; -value; b"),
            Op::Operator(Operator::Pow) => power_rule(self, inputs[0], inputs[1]).and_then(rule),
            _ => None,
        };
        let mut instance = rule.map(|rule| AppliedRule::new(rule, inputs));
        let mut edges = Vec::with_capacity(positions.len());
        for &position in positions {
            edges.push(match (&mut instance, &op) {
                (Some(instance), _) => instance.partial(self, position)?,
                (_, Op::Operator(Operator::If)) => {
                    Partial::only(Condition { node: inputs[0], holds: position == 1 })
                }
                (_, Op::Operator(Operator::Pow)) => {
                    Partial::of(whole_power(self, inputs[0], inputs[1])?)
                }
                (_, &Op::Result(result)) => {
                    Partial::of(self.of_host(inputs[0], result, position as u32)?)
                }
                _ => Partial::of(Term::ONE),
            });
        }
        let mut partials = Partials { edges, divisor: None };
        if let Some(mut instance) = instance
            && let Some(output) = instance.rule.outputs.get(inputs.len() - 1)
        {
            let divisor = instance.term(self, output.node)?;
            partials.divisor = Some(divisor);
            // A divisor that depends on no seeded variable often has its reciprocal hoisted.
            if !self.node(divisor).map(|node| self.facts(node).moves)? {
                partials.fold_divisor(self)?;
            }
        }
        Ok(partials)
    }

    fn of_host(&mut self, call: NodeId, result: u32, position: u32) -> Result<Term> {
        let graph = self.graph();
        let Op::Host(function, results) = &graph.node(call).op else {
            unreachable!("only a host's call has results")
        };
        let Some(derivative) = function.derivative.clone() else {
            let (lack, hint) = match function.name.strip_suffix('\'') {
                Some(of) => (
                    format!("'{}' has no second derivative", shorten(of)),
                    "the host can add the first as a function of its own, with its derivative",
                ),
                None => (
                    format!("'{}' has no derivative", shorten(&function.name)),
                    "the host can register one with the function",
                ),
            };
            let message = format!("unsupported operation: {lack}");
            let error = Error::new(Status::UnsupportedOperation, message).with_hint(hint);
            return Err(graph.sources.locate(error, graph.node(call).span));
        };
        let arity = graph.operands_of(call).len() as u32;
        let (op, arguments) =
            (Op::Host(derivative, results * arity), graph.operands_of(call).to_vec());
        let known = self.host_calls.get(&call).copied();
        let partials = known.map_or_else(|| self.push(op, &arguments), Ok)?;
        self.host_calls.insert(call, partials);
        Ok(Term::node(self.push(Op::Result(result * arity + position), &[partials])?))
    }
}

/// `None` for a whole exponent that is not negative.
fn power_rule(algebra: &mut Algebra, base: NodeId, exponent: NodeId) -> Option<&'static str> {
    let graph = algebra.graph();
    if is_e(graph, base) {
        return Some("0; value");
    }
    if literal(graph, exponent).is_some_and(|it| it >= 0.0 && it.fract() == 0.0) {
        return None;
    }
    let is_negated = is_negation(graph, exponent);
    let (base, exponent) = (algebra.facts(base), algebra.facts(exponent));
    // `a^(b - 1)` can underflow where `a^b` does not, and is 0 for an `a` that has overflowed.
    Some(match exponent.constant {
        Some(..0.0) => "b*value; 0; a",
        Some(..1.0) => "b*(value/a)",
        None if !exponent.moves && is_negated => "b*value; 0; a",
        None if !base.zero && base.moves => "b*value; value*log(a)*a; a",
        _ => "mulzero(b, a^(b - 1)); mulzero(value, log(a))",
    })
}

fn whole_power(algebra: &mut Algebra, base: NodeId, exponent: NodeId) -> Result<Term> {
    let exponent = literal(algebra.graph(), exponent).expect("other exponents have a rule");
    let lower = match exponent {
        0.0 | 1.0 => Term::ONE,
        2.0 => Term::node(base),
        _ => Term::node(algebra.with_number(Operator::Pow, base, exponent - 1.0)?),
    };
    let factor = algebra.constant(exponent)?;
    algebra.product(factor, lower)
}

pub(super) fn is_condition(op: &Op) -> bool {
    matches!(op, Op::Operator(operator) if operator.is_condition())
}

/// A rule takes the arguments and then the value, and has an output for each argument, and
/// perhaps one more for their common divisor.
fn rule_of(builtin: &'static Builtin, formulas: &'static Formulas) -> Result<&'static Graph> {
    let text = match (builtin.rule, builtin.body) {
        (Some(text), _) => return Ok(formulas.rule(text, builtin.params)),
        (None, Body::Formula(text)) => text,
        _ => return Err(Error::unsupported(&format!("derivatives of '{}'", builtin.name()))),
    };
    // This nests only as deep as the table's formulas call each other, whatever the user wrote.
    Ok(formulas.cached((Product::DerivedRule, text, builtin.params), || {
        let formula = formulas.get(text, builtin.params);
        let mut builder = GraphBuilder::resume(formula.clone(), usize::MAX);
        let arguments: Vec<_> = (0..formula.inputs.len() as u32).map(Variable::Input).collect();
        let partials = derive(&mut builder, formulas, &formula.roots()[..1], &arguments)?;
        let outputs = partials.into_iter().map(Output::unnamed).collect();
        Ok(builder.finish(Vec::new(), Vec::new(), outputs))
    }))
}

/// A rule applied to one node. Only the parts that are asked for reach the graph.
struct AppliedRule<'a> {
    rule: &'a Graph,
    inputs: &'a [NodeId],
    terms: Vec<Option<Term>>,
}

impl<'a> AppliedRule<'a> {
    fn new(rule: &'a Graph, inputs: &'a [NodeId]) -> Self {
        Self { rule, inputs, terms: vec![None; rule.nodes().len()] }
    }

    fn partial(&mut self, algebra: &mut Algebra, position: usize) -> Result<Partial> {
        let output = self.rule.outputs[position].node;
        let (tested, holds) = match &self.rule.node(output).op {
            Op::Operator(Operator::Not) => (self.rule.operands_of(output)[0], false),
            op if is_condition(op) => (output, true),
            _ => return self.term(algebra, output).map(Partial::of),
        };
        let tested = self.term(algebra, tested)?;
        Ok(Partial::only(Condition { node: algebra.node(tested)?, holds }))
    }

    /// Recurses on the table's text, never on the user's.
    fn term(&mut self, algebra: &mut Algebra, id: NodeId) -> Result<Term> {
        if let Some(term) = self.terms[id.index()] {
            return Ok(term);
        }
        let rule = self.rule;
        let mut terms = Vec::new();
        for &operand in rule.operands_of(id) {
            terms.push(self.term(algebra, operand)?);
        }
        let term = match &rule.node(id).op {
            &Op::Input(index) => algebra.term(self.inputs[index as usize]),
            _ if marks::is_negative_zero(rule, id) => Term::node(algebra.signed_number(-0.0)?),
            &Op::Number(number) => algebra.constant(number)?,
            Op::Operator(Operator::Neg) => -terms[0],
            Op::Operator(Operator::Mul) => algebra.product(terms[0], terms[1])?,
            Op::Operator(Operator::Div) => algebra.quotient(terms[0], terms[1])?,
            Op::Call(builtin) if builtin.name() == "mulzero" => {
                algebra.mulzero(terms[0], terms[1])?
            }
            op => {
                let operands = terms.into_iter().map(|term| algebra.node(term));
                let operands = operands.collect::<Result<Vec<_>>>()?;
                Term::node(algebra.push(op.clone(), &operands)?)
            }
        };
        self.terms[id.index()] = Some(term);
        Ok(term)
    }
}

#[cfg(test)]
mod tests {
    use super::{Body, rule_of};

    #[test]
    fn every_built_in_has_a_partial_derivative_for_each_argument() {
        for builtin in crate::graph::builtins::BUILTINS {
            if !matches!(builtin.body, Body::Operator(_)) {
                let count = rule_of(builtin, &crate::front::FORMULAS).unwrap().outputs.len();
                let with_divisor = builtin.arity()..=builtin.arity() + 1;
                assert!(with_divisor.contains(&count), "{}", builtin.name());
            }
        }
    }
}
