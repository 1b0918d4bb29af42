//! `interp(x, knots, values, "option", ...)`, and `interp(x, y, x_knots, y_knots, values, ...)`: a
//! table written in the formula.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::varying::VaryingTable;
use super::varying_axis::{Knots, VaryingAxis, read};
use super::{Dimension, Interpolation, KnotTable, Outside};
use crate::base::error::{Error, Result, Status};
use crate::front::resolve::emit::{Datum, Elements, Emitter};
use crate::front::resolve::sequences::Source;
use crate::graph::NodeId;
use crate::graph::Operator::Sub;

/// The work of building a table, in steps for each knot or value.
const KNOT_WORK: usize = 32;

const FORMS: &str = "write interp(x, knots, values) or interp(x, y, x_knots, y_knots, values)";
const OPTIONS: &str = "interp takes one of \"previous\", \"nearest\", \"linear\", \"cubic\" and \
                       \"monotone\", and one of \"nan\", \"clamp\", \"extrapolate\" and \"periodic\"";

type Modes = (Interpolation, Outside);

/// What calls of `interp` have made of arrays of constants.
#[derive(Default)]
pub(in crate::front::resolve) struct InterpCache {
    /// By the knots of each axis and then the values; `None` if some of those vary.
    tables: FxHashMap<(Vec<Elements>, Modes), Option<Rc<KnotTable>>>,
    axes: FxHashMap<Elements, Rc<Dimension>>,
}

pub(in crate::front::resolve) fn interp(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let rank = if matches!(arguments.get(4), None | Some(Datum::Text(_))) { 1 } else { 2 };
    let (point, knots, values) =
        (&arguments[..rank], &arguments[rank..2 * rank], arguments[2 * rank]);
    let modes @ (interpolation, outside) = modes(emit, &arguments[2 * rank + 1..])?;
    let counts = counts(emit, knots, values)?;
    if let Some(table) = constant_table(emit, knots, values, modes)? {
        return emit.broadcast(point, |emit, point| table.expand(emit, point));
    }
    let is_hosted = values.sequence().is_some();
    let axes = knots.iter().zip(counts).map(|(&knots, count)| axis(emit, knots, count, is_hosted));
    let table = VaryingTable { axes: axes.collect::<Result<_>>()?, values, interpolation, outside };
    if interpolation == Interpolation::Cubic {
        let hint = "a spline depends on all of them at once: use \"monotone\" or \"linear\"";
        return Err(emit.wrong_type("constant values and knots", "one that varies", hint));
    } else if interpolation == Interpolation::Monotone && rank > 1 {
        let message = "interp can be monotone only with one argument";
        return Err(emit.refuse(Status::Domain, message, "a linear table never overshoots either"));
    }
    emit.broadcast(point, |emit, point| table.expand(emit, point))
}

fn modes(emit: &Emitter, options: &[Datum]) -> Result<Modes> {
    let (mut interpolation, mut outside) = (None, None);
    for &option in options {
        let word = emit.text(option, OPTIONS)?;
        match (word.parse(), word.parse()) {
            (Ok(choice), _) if interpolation.is_none() => interpolation = Some(choice),
            (_, Ok(choice)) if outside.is_none() => outside = Some(choice),
            _ => return Err(emit.refuse(Status::Domain, "unexpected option of interp", OPTIONS)),
        }
    }
    Ok((interpolation.unwrap_or_default(), outside.unwrap_or_default()))
}

/// The length of each axis of any array.
fn lengths(emit: &mut Emitter, mut array: Datum) -> Result<Vec<NodeId>> {
    let mut lengths = vec![emit.length(array)?];
    while let Some(id) = array.sequence() {
        if let Some(&[_, Some(width)]) = emit.host_array(array).map(|it| &it.lengths[..]) {
            return Ok(vec![lengths[0], emit.number(width as f64)?]);
        }
        let zero = emit.number(0.0)?;
        array = emit.item(id, zero)?;
        if let Datum::Scalar(_) = array {
            return Ok(lengths);
        }
        lengths.push(emit.length(array)?);
    }
    for length in emit.shape(array)?.into_iter().skip(1) {
        lengths.push(emit.number(length as f64)?);
    }
    Ok(lengths)
}

/// How many values lie along each axis, once the shapes are found to fit as far as they are known.
fn counts(emit: &mut Emitter, knots: &[Datum], values: Datum) -> Result<Vec<NodeId>> {
    for &knots in knots {
        if lengths(emit, knots)?.len() > 1 {
            return Err(emit.wrong_type("knots along one axis", "a matrix", FORMS));
        }
    }
    if knots.iter().chain([&values]).all(|it| it.sequence().is_none()) {
        let shape = knots.iter().map(|&it| emit.row_count(it)).collect::<Result<Vec<_>>>()?;
        emit.expect_shape(values, &shape)?;
    }
    let counts = lengths(emit, values)?;
    if counts.len() != knots.len() {
        let expected = ["values along one axis", "values along two axes"][knots.len() - 1];
        return Err(emit.wrong_type(expected, &counts.len().to_string(), FORMS));
    }
    Ok(counts)
}

fn constant_table(
    emit: &mut Emitter,
    knots: &[Datum],
    values: Datum,
    modes: Modes,
) -> Result<Option<Rc<KnotTable>>> {
    let elements = |array: &Datum| match *array {
        Datum::Array(elements) | Datum::Nested(elements, _) => Some(elements),
        _ => None,
    };
    let Some(arrays) = knots.iter().chain([&values]).map(elements).collect() else {
        return Ok(None);
    };
    let key: (Vec<_>, _) = (arrays, modes);
    if !emit.interps.tables.contains_key(&key) {
        let lists = key.0.iter().map(|&array| emit.constants(array));
        let mut table = None;
        if let Some(lists) = lists.collect::<Result<Option<Vec<_>>>>()? {
            let (values, knots) = lists.split_last().expect("the values are there");
            emit.spend(KNOT_WORK * values.len().max(knots.iter().map(Vec::len).sum()))?;
            let knots = Vec::from_iter(knots.iter().map(Vec::as_slice));
            let made = KnotTable::new("interp", &knots, values, modes.0, modes.1);
            table = Some(Rc::new(made.map_err(|error| placed(emit, error))?));
        }
        emit.interps.tables.insert(key.clone(), table);
    }
    Ok(emit.interps.tables[&key].clone())
}

fn placed(emit: &Emitter, error: Error) -> Error {
    let hint = "interp(x, knots, values) takes increasing knots, and a value for each";
    emit.locate(Error::new(Status::Domain, error.message()).with_hint(hint))
}

/// With values that `is_hosted`, two knots are the ends of as many even ones as it takes.
fn axis(emit: &mut Emitter, given: Datum, count: NodeId, is_hosted: bool) -> Result<VaryingAxis> {
    let length = emit.length(given)?;
    let knots = match given {
        Datum::Array(ends) if is_hosted && ends.len == 2 => {
            if emit.constants(ends)?.is_some() {
                constant_axis(emit, ends)?;
            }
            let ends = [0, 1].map(|at| emit.element(ends, at));
            return VaryingAxis::new(emit, Knots::Even(ends), count, None);
        }
        Datum::Array(knots) => Knots::Constant(constant_axis(emit, knots)?),
        _ if let Some(&Source::Range([first, ..])) = emit.source(given) => {
            let last_index = emit.apply_number(Sub, length, 1.0)?;
            Knots::Even([first, read(emit, given, &[last_index])?])
        }
        _ => Knots::Listed(given),
    };
    VaryingAxis::new(emit, knots, count, Some(length))
}

fn constant_axis(emit: &mut Emitter, array: Elements) -> Result<Rc<Dimension>> {
    if !emit.interps.axes.contains_key(&array) {
        emit.spend(KNOT_WORK * array.len as usize)?;
        let Some(knots) = emit.constants(array)? else {
            let hint = "take them from a host's array k[], or move x instead, as in \
                        interp((x - a)/(b - a), [0, 0.5, 1], values)";
            return Err(emit.wrong_type("constant knots", "one that varies", hint));
        };
        let axis = Dimension::new("interp", &knots, Interpolation::Linear);
        let axis = axis.map_err(|error| placed(emit, error))?;
        emit.interps.axes.insert(array, Rc::new(axis));
    }
    Ok(emit.interps.axes[&array].clone())
}
