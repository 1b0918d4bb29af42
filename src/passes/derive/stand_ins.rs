//! Stand-ins: other forms of a node, whose derivatives are finite where its own would not be.
//!
//! A quotient such as `v/(1 + k/s)` is smooth at `s = 0`, though its divisor is not.
//!
//! Where that divisor is large, the derivative is taken of a form with the fractions cleared, here
//! `v*w/(1 + w)` with `w = s/k`. That form holds all around the point, so it serves every order.

use std::collections::VecDeque;

use super::algebra::Algebra;
use super::facts::is_negation;
use super::guards::is_at;
use super::marks;
use super::profiles::Profiles;
use super::ties::Kinks;
use crate::base::error::Result;
use crate::graph::Operator::{self, *};
use crate::graph::builtins::Growth;
use crate::graph::{NodeId, NodeMap, Op};

/// From this size of a divisor, the cleared form serves. Each order of the other loses that factor
/// in accuracy.
const LARGE: f64 = 1024.0;
/// A dividend is searched for a term of its divisor behind this many factors.
const MAX_FACTORS: usize = 4;

#[derive(Default)]
pub(super) struct Forms {
    /// The node whose derivative serves for another's.
    pub stand_ins: NodeMap<NodeId>,
    /// The `a` and `b` of each quotient `a/(a + b)` that counts as a function of those two.
    pub shares: NodeMap<[NodeId; 2]>,
}

/// The nodes that the functions need, operands first, and their other forms.
pub(super) fn walk(algebra: &mut Algebra, functions: &[NodeId]) -> Result<(Vec<NodeId>, Forms)> {
    let reached = algebra.graph().reached_from(functions.iter().copied());
    let (mut nodes, mut forms) = (Vec::with_capacity(reached.len()), Forms::default());
    algebra.forget_numbers();
    let (mut reciprocals, kinks) = (NodeMap::default(), Kinks::among(algebra, &reached));
    let mut profiles = Profiles::default();
    for node in reached {
        let first = algebra.graph().nodes().len() as u32;
        algebra.place_at(node);
        let mut found = profiles.stand_in(algebra, node)?;
        if found.is_none() {
            found = stand_in(algebra, &mut reciprocals, &kinks, node)?;
        }
        if found.is_none() {
            found = as_share(algebra, &mut forms.shares, node)?;
        }
        if let Some(stand_in) = found {
            nodes.extend((first..=stand_in.0).map(NodeId));
            forms.stand_ins.insert(node, stand_in);
        }
        nodes.push(node);
    }
    Ok((nodes, forms))
}

fn stand_in(
    algebra: &mut Algebra,
    reciprocals: &mut NodeMap<NodeId>,
    kinks: &Kinks,
    node: NodeId,
) -> Result<Option<NodeId>> {
    match algebra.operator(node) {
        Some(Add | Sub | Neg) => Ok(None),
        _ if let Some(power) = without_root(algebra, node)? => Ok(Some(power)),
        _ if let Some(cleared) = with_fractions_cleared(algebra, reciprocals, node)? => {
            Ok(Some(cleared))
        }
        Some(Pow) => by_size_of_base(algebra, node),
        _ if let Some(tie) = kinks.stand_in(algebra, node)? => Ok(Some(tie)),
        _ => with_sides(algebra, node),
    }
}

/// `v*a/(a + b)`, in which the slope of `a/(a + b)` by `a` is `b/(a + b)^2`. By way of the sum it is a
/// difference that has no digits left where `a` is large.
fn as_share(
    algebra: &mut Algebra,
    shares: &mut NodeMap<[NodeId; 2]>,
    node: NodeId,
) -> Result<Option<NodeId>> {
    let Some([dividend, divisor]) = as_fraction(algebra, node) else { return Ok(None) };
    let is_bound = marks::is_domain_bound(algebra.graph(), algebra.graph().node(divisor));
    let sum = if is_bound { algebra.operand(divisor, 0) } else { divisor };
    if !matches!(algebra.operator(sum), Some(Add | Sub)) {
        return Ok(None);
    }
    // Each part of the dividend, with the factors that it gets on its way there, the last first.
    let mut readings = VecDeque::from([(dividend, Vec::new())]);
    while let Some((term, factors)) = readings.pop_front() {
        if algebra.operator(term) == Some(Mul) && factors.len() < MAX_FACTORS {
            let [a, b] = [0, 1].map(|position| algebra.operand(term, position));
            for (part, factor) in [(a, b), (b, a)] {
                let reading = (part, [&factors[..], &[factor]].concat());
                // A number must not change which term is found first.
                match algebra.facts(factor).constant {
                    Some(_) => readings.push_front(reading),
                    None => readings.push_back(reading),
                }
            }
        }
        if algebra.facts(term).moves
            && let Some(at) =
                (0..2).find(|&at| is_multiple(algebra, algebra.operand(sum, at), term))
        {
            let mut rest = algebra.operand(sum, 1 - at);
            if at == 0 && algebra.operator(sum) == Some(Sub) {
                rest = algebra.operate(Neg, &[rest])?;
            }
            let share = algebra.operate(Div, &[term, divisor])?;
            shares.insert(share, [term, rest]);
            let scale = |product, &factor| algebra.operate(Mul, &[factor, product]);
            return factors.iter().try_rfold(share, scale).map(Some);
        }
    }
    Ok(None)
}

/// Whether `node` is `term`, or that times a factor which does not move.
fn is_multiple(algebra: &mut Algebra, node: NodeId, term: NodeId) -> bool {
    let (key, operator) = (algebra.facts(term).key, algebra.operator(node));
    let factors = if operator == Some(Mul) { 2 } else { usize::from(operator == Some(Div)) };
    algebra.facts(node).key == key
        || (0..factors).any(|at| {
            algebra.operand_facts(node, at).key == key && !algebra.operand_facts(node, 1 - at).moves
        })
}

/// The `a` and `b` of `a/b`, or of `a*(1/b)`, which is how a derivative has it.
fn as_fraction(algebra: &Algebra, node: NodeId) -> Option<[NodeId; 2]> {
    let &[a, b] = algebra.graph().operands_of(node) else { return None };
    let over = |dividend, factor| {
        let is_reciprocal = algebra.operator(factor) == Some(Div)
            && marks::literal(algebra.graph(), algebra.operand(factor, 0)) == Some(1.0);
        is_reciprocal.then(|| [dividend, algebra.operand(factor, 1)])
    };
    match algebra.operator(node)? {
        Div => Some([a, b]),
        Mul => over(a, b).or_else(|| over(b, a)),
        _ => None,
    }
}

/// The position of the operand that `node` is a negative power of.
pub(super) fn divisor_of(algebra: &mut Algebra, node: NodeId) -> Option<usize> {
    match algebra.graph().node(node).op {
        Op::Operator(Div) => Some(1),
        Op::Operator(Pow) => {
            let exponent = algebra.operand(node, 1);
            let constant = algebra.facts(exponent).constant;
            constant.map_or(is_negation(algebra.graph(), exponent), |it| it < 0.0).then_some(0)
        }
        Op::Call(builtin) => matches!(builtin.growth, Growth::Power(..0.0)).then_some(0),
        _ => None,
    }
}

/// `node` as a power of a radicand, if it is a power of a root that undoes it, as `norm(u)^2` is.
fn without_root(algebra: &mut Algebra, node: NodeId) -> Result<Option<NodeId>> {
    let base = algebra.graph().operands_of(node).first().copied();
    let Some((radicand, degree)) = base.and_then(|base| algebra.root(base)) else {
        return Ok(None);
    };
    let (op, growth) = (algebra.operator(node), algebra.growth(node));
    let mut facts = |position| algebra.operand_facts(node, position);
    let exponent = match (op, growth) {
        (Some(Pow), _) => facts(1).constant.unwrap_or(0.0),
        (Some(Mul), _) if facts(0).key == facts(1).key => 2.0,
        (_, Growth::Power(exponent)) => exponent,
        _ => return Ok(None),
    };
    let (exponent, facts) = (exponent / f64::from(degree), algebra.facts(radicand));
    // The square root of a negative number must stay NaN.
    if exponent < 1.0 || exponent.fract() != 0.0 || !facts.moves || degree == 2 && facts.negative {
        return Ok(None);
    }
    algebra.with_number(Pow, radicand, exponent).map(Some)
}

/// Whether `node` is a power of a base that can be huge, by an exponent that could be anything.
pub(super) fn is_unknown_power_of_huge(algebra: &mut Algebra, node: NodeId) -> bool {
    algebra.operator(node) == Some(Pow) && algebra.operand_facts(node, 1).constant.is_none() && {
        let base = algebra.operand_facts(node, 0);
        base.outgrows || base.infinite.can_be_huge()
    }
}

/// The power `node`, marked where its base is so far from 1 that its usual rule would underflow.
fn by_size_of_base(algebra: &mut Algebra, node: NodeId) -> Result<Option<NodeId>> {
    if !is_unknown_power_of_huge(algebra, node) || marks::is_extreme_power(algebra.graph(), node) {
        return Ok(None);
    }
    let [base, exponent] = [0, 1].map(|position| algebra.operand(node, position));
    let (facts, is_negated) = (algebra.facts(base), is_negation(algebra.graph(), exponent));
    // A rule that divides by the base last is safe for a huge one, and any other for a tiny one.
    let divides_last = is_negated && !algebra.facts(exponent).moves;
    if !facts.zero || divides_last && !facts.infinite.exponential {
        return Ok(None);
    }
    let (order, bound) = if divides_last { (Less, LARGE.recip()) } else { (Greater, LARGE) };
    let is_extreme = rarely(algebra, base, order, bound)?;
    let marked = marks::alias(algebra, exponent)?;
    let [extreme, as_written] = [marked, exponent].map(|it| algebra.operate(Pow, &[base, it]));
    algebra.operate(If, &[is_extreme, extreme?, as_written?]).map(Some)
}

/// A product that gives a size a sign, as `sign(x)*log1p(abs(x))` does, has no step where that size
/// is 0. There the sign goes with the side that `abs` is taken from.
fn with_sides(algebra: &mut Algebra, node: NodeId) -> Result<Option<NodeId>> {
    let can_kink = |algebra: &mut Algebra, size| {
        let facts = algebra.facts(size);
        facts.moves && facts.rough && facts.vanishes
    };
    let sided = |algebra: &mut Algebra, size, argument, sign| {
        let alias = marks::alias(algebra, argument)?;
        let operands = [is_at(algebra, size, 0.0)?, algebra.call("sign", &[alias])?, sign];
        algebra.operate(If, &operands)
    };
    if marks::is_call(algebra.graph(), node, "copysign") {
        let [size, argument] = [0, 1].map(|position| algebra.operand(node, position));
        if !can_kink(algebra, size) || !algebra.facts(argument).moves {
            return Ok(None);
        }
        let one = algebra.number(1.0)?;
        let sign = algebra.call("copysign", &[one, argument])?;
        let operands = [sided(algebra, size, argument, sign)?, algebra.magnitude(size)?];
        return algebra.operate(Mul, &operands).map(Some);
    }
    if algebra.operator(node) != Some(Mul) {
        return Ok(None);
    }
    for position in 0..2 {
        let (factor, size) = (algebra.operand(node, position), algebra.operand(node, 1 - position));
        let graph = algebra.graph();
        let is_sign = |it: &NodeId| {
            marks::is_call(graph, *it, "sign") && marks::side_of(graph, *it).is_none()
        };
        let is_scaled = matches!(graph.node(factor).op, Op::Operator(Mul | Div | Neg));
        let parts = if is_scaled { graph.operands_of(factor) } else { &[factor] };
        let Some(at) = parts.iter().position(is_sign) else { continue };
        let mut parts = parts.to_vec();
        let argument = algebra.operand(parts[at], 0);
        if can_kink(algebra, size) && algebra.facts(argument).moves {
            parts[at] = sided(algebra, size, argument, parts[at])?;
            let factor = if is_scaled { algebra.repeat(factor, &parts)? } else { parts[0] };
            return algebra.operate(Mul, &[factor, size]).map(Some);
        }
    }
    Ok(None)
}

/// Whether `stand_in` has the fractions of `node` cleared.
pub(super) fn is_cleared_form(algebra: &Algebra, node: NodeId, stand_in: NodeId) -> bool {
    let graph = algebra.graph();
    algebra.operator(stand_in) == Some(If)
        && !marks::is_refinement(graph, stand_in)
        && graph.operands_of(node) != graph.operands_of(algebra.operand(stand_in, 2))
}

/// The `cleared` form of `node` with the value of `node`: that of `atan` lacks a right angle.
pub(super) fn with_constant_part(
    algebra: &mut Algebra,
    node: NodeId,
    cleared: NodeId,
) -> Result<NodeId> {
    if divisor_of(algebra, node).is_some() {
        return Ok(cleared);
    }
    let infinite = algebra.with_number(Mul, algebra.operand(node, 0), f64::INFINITY)?;
    let angle = algebra.repeat(node, &[infinite])?;
    let operands = [algebra.operand(cleared, 0), angle, algebra.number(0.0)?];
    let angle = algebra.operate(If, &operands)?;
    algebra.operate(Add, &[cleared, angle])
}

fn with_fractions_cleared(
    algebra: &mut Algebra,
    reciprocals: &mut NodeMap<NodeId>,
    node: NodeId,
) -> Result<Option<NodeId>> {
    let is_atan = algebra.growth(node) == Growth::Arctangent;
    let Some(position) = divisor_of(algebra, node).or(is_atan.then_some(0)) else {
        return Ok(None);
    };
    let mut operands = algebra.graph().operands_of(node).to_vec();
    let (large, infinite) = (operands[position], algebra.facts(operands[position]).infinite);
    if !(infinite.pole || is_atan && infinite.exponential) {
        return Ok(None);
    }
    let mut pending = vec![large];
    while let Some(part) = reciprocals.next_ready(&mut pending, |it| huge_parts(algebra, it)) {
        reciprocals.insert(part, invert(algebra, reciprocals, part)?);
    }
    let small = reciprocals[&large];
    let cleared = match (algebra.operator(node), algebra.growth(node)) {
        (Some(Div), _) => algebra.operate(Mul, &[operands[0], small])?,
        (Some(Pow), _) => negative_power(algebra, small, operands[1])?,
        (_, Growth::Power(exponent)) => power(algebra, small, -exponent)?,
        // The right angle between the two adds nothing to a derivative.
        _ => algebra.repeat(node, &[small]).and_then(|angle| algebra.operate(Neg, &[angle]))?,
    };
    operands[position] = marks::alias(algebra, large)?;
    let as_written = algebra.repeat(node, &operands)?;
    let is_large = rarely(algebra, large, Greater, LARGE)?;
    algebra.operate(If, &[is_large, cleared, as_written]).map(Some)
}

/// A comparison of the size of `node` with a bound, which seldom holds.
fn rarely(algebra: &mut Algebra, node: NodeId, order: Operator, bound: f64) -> Result<NodeId> {
    let operands = [algebra.magnitude(node)?, algebra.number(bound)?];
    algebra.operate(order, &operands).inspect(|&test| _ = algebra.rare.insert(test))
}

/// The first operands of `node`, whose reciprocals its own can be made of.
fn factors(algebra: &mut Algebra, node: NodeId) -> Vec<NodeId> {
    let count = match (algebra.operator(node), algebra.growth(node)) {
        _ if divisor_of(algebra, node) == Some(0) => 0,
        (Some(Add | Sub | Mul), _) => 2,
        (Some(Div | Pow | Neg), _)
        | (_, Growth::Root(_) | Growth::Power(_) | Growth::Magnitude) => 1,
        _ => 0,
    };
    algebra.graph().operands_of(node)[..count].to_vec()
}

fn huge_parts(algebra: &mut Algebra, node: NodeId) -> Vec<NodeId> {
    let parts = factors(algebra, node).into_iter();
    parts.filter(|&part| algebra.facts(part).infinite.can_be_huge()).collect()
}

/// `1/node`, in a form that is smooth where `node` is infinite.
fn invert(algebra: &mut Algebra, reciprocals: &NodeMap<NodeId>, node: NodeId) -> Result<NodeId> {
    let (factors, operands) = (factors(algebra, node), algebra.graph().operands_of(node));
    let (a, b) = (operands[0], operands[operands.len() - 1]);
    let inverse = |at: usize| reciprocals.get(factors.get(at)?).copied();
    match (algebra.operator(node), inverse(0), inverse(1)) {
        (Some(Add | Sub), of_a, of_b) => of_sum(algebra, node, [of_a, of_b]),
        (Some(Mul), Some(a), Some(b)) => algebra.operate(Mul, &[a, b]),
        (Some(Mul), Some(a), None) => algebra.operate(Div, &[a, b]),
        (Some(Mul), None, Some(b)) => algebra.operate(Div, &[b, a]),
        (Some(Div), Some(a), _) => algebra.operate(Mul, &[a, b]),
        (Some(Div), None, _) => algebra.operate(Div, &[b, a]),
        (Some(Pow), Some(a), _) => algebra.operate(Pow, &[a, b]),
        (Some(Pow), None, _) => negative_power(algebra, a, b),
        (_, Some(a), _) => algebra.repeat(node, &[a]),
        _ => match algebra.growth(node) {
            Growth::Power(exponent @ ..0.0) => power(algebra, a, -exponent),
            Growth::Hyperbolic(Some(reciprocal)) => algebra.call(reciprocal, &[a]),
            Growth::Exponential => algebra.negated(a).and_then(|it| algebra.repeat(node, &[it])),
            _ => one_over(algebra, node),
        },
    }
}

fn negative_power(algebra: &mut Algebra, base: NodeId, exponent: NodeId) -> Result<NodeId> {
    algebra.negated(exponent).and_then(|exponent| algebra.operate(Pow, &[base, exponent]))
}

fn power(algebra: &mut Algebra, base: NodeId, exponent: f64) -> Result<NodeId> {
    match exponent {
        1.0 => Ok(base),
        0.5 => algebra.call("sqrt", &[base]),
        _ => algebra.with_number(Pow, base, exponent),
    }
}

fn one_over(algebra: &mut Algebra, node: NodeId) -> Result<NodeId> {
    let operands = [algebra.number(1.0)?, marks::alias(algebra, node)?];
    algebra.operate(Div, &operands)
}

/// `1/(a + b)` is `w/(1 + b*w)` with `w = 1/a`, where `a` is the larger term.
fn of_sum(algebra: &mut Algebra, sum: NodeId, inverses: [Option<NodeId>; 2]) -> Result<NodeId> {
    let ([a, b], mut forms) = ([0, 1].map(|position| algebra.operand(sum, position)), [sum; 2]);
    for (at, (inverse, other)) in inverses.into_iter().zip([b, a]).enumerate() {
        forms[at] = match inverse {
            None => one_over(algebra, sum)?,
            Some(inverse) => {
                let mut terms = [algebra.number(1.0)?, algebra.operate(Mul, &[other, inverse])?];
                terms.rotate_left(at);
                let scaled = algebra.repeat(sum, &terms)?;
                let divisor = marks::alias(algebra, scaled)?;
                algebra.operate(Div, &[inverse, divisor])?
            }
        };
    }
    let sizes = [algebra.magnitude(a)?, algebra.magnitude(b)?];
    let first_is_larger = algebra.operate(Greater, &sizes)?;
    algebra.operate(If, &[first_is_larger, forms[0], forms[1]])
}
