//! Making and rearranging arrays, and vector math.

use super::emit::{Datum, Emitter};
use super::reducers::SUM;
use crate::base::error::Result;
use crate::graph::Op;
use crate::graph::Operator::{Add, Div, Greater, If, Mul, NotEqual, Or, Sub};

/// `vec2` and its kin, which join their arguments or repeat a number.
pub(super) fn vector<const LENGTH: usize>(
    emit: &mut Emitter,
    arguments: &[Datum],
) -> Result<Datum> {
    if let [Datum::Scalar(node)] = *arguments {
        return emit.array(&[node; LENGTH]).map(Datum::Array);
    }
    let nodes = emit.flatten_all(arguments.iter().copied())?;
    if nodes.len() != LENGTH {
        let hint = "give one number, or one for each element; p.xy takes a part of a vector";
        return Err(emit.wrong_type(&format!("{LENGTH} numbers"), &nodes.len().to_string(), hint));
    }
    emit.array(&nodes).map(Datum::Array)
}

pub(super) fn reverse(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let mut rows = emit.rows(arguments[0])?;
    rows.reverse();
    emit.stack(&rows)
}

/// Batcher's odd-even merge network. NaN sorts last.
pub(super) fn sort(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let mut nodes = emit.elements(emit.as_array(arguments[0])?)?;
    let len = nodes.len();
    for level in 0..len.next_power_of_two().ilog2() {
        let run = 1 << level;
        for gap in (0..=level).rev().map(|level| 1 << level) {
            let lows = (gap % run..len).step_by(2 * gap).flat_map(|first| first..first + gap);
            for low in lows.filter(|low| low + gap < len && (low ^ (low + gap)) < 2 * run) {
                let (a, b) = (nodes[low], nodes[low + gap]);
                let reasons = [emit.apply(Greater, &[a, b])?, emit.apply(NotEqual, &[a, a])?];
                let swaps = emit.apply(Or, &reasons)?;
                nodes[low] = emit.apply(If, &[swaps, b, a])?;
                nodes[low + gap] = emit.apply(If, &[swaps, a, b])?;
            }
        }
    }
    emit.array(&nodes).map(Datum::Array)
}

pub(super) fn dot(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    if arguments.iter().all(|it| it.sequence().is_some()) {
        let (products, zero) = (emit.each(&Op::Operator(Mul), arguments)?, emit.number(0.0)?);
        if !matches!(emit.items(products, zero)?[..], [Datum::Scalar(_)]) {
            let hint = "go through the rows, as in sum([dot(row, row) for row in q])";
            return Err(emit.wrong_type("array of numbers", "array of rows", hint));
        }
        return SUM.expand(emit, &[products]);
    }
    let u = emit.as_array(arguments[0])?;
    let v = emit.sized(arguments[1], u.len)?;
    let mut total = None;
    for at in 0..u.len as usize {
        let term = emit.apply(Mul, &[emit.element(u, at), emit.element(v, at)])?;
        total = Some(total.map_or(Ok(term), |total| emit.apply(Add, &[total, term]))?);
    }
    total.map_or_else(|| emit.number(0.0), Ok).map(Datum::Scalar)
}

pub(super) fn cross(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let (u, v) = (emit.sized(arguments[0], 3)?, emit.sized(arguments[1], 3)?);
    emit.tabulate(3, |emit, at| {
        let mut product = |i, j| emit.apply(Mul, &[emit.element(u, i % 3), emit.element(v, j % 3)]);
        let terms = [product(at + 1, at + 2)?, product(at + 2, at + 1)?];
        emit.apply(Sub, &terms)
    })
}

pub(super) fn norm(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let square = dot(emit, &[arguments[0]; 2])?;
    emit.call("sqrt", &[emit.scalar(square)?]).map(Datum::Scalar)
}

pub(super) fn normalize(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let length = norm(emit, arguments)?;
    emit.each(&Op::Operator(Div), &[arguments[0], length])
}
