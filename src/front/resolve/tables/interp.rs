//! `interp(x, knots, values, "option", ...)`: a table written in the formula.

use std::rc::Rc;

use super::{Interpolation, KnotTable, Outside, Values};
use crate::base::error::{Error, Result, Status};
use crate::front::resolve::emit::{Datum, Elements, Emitter};

/// The work of building a table, in steps for each knot.
const KNOT_WORK: usize = 32;

const OPTIONS: &str = "interp takes one of \"previous\", \"nearest\", \"linear\", \"cubic\" and \
                       \"monotone\", and one of \"nan\", \"clamp\", \"extrapolate\" and \"periodic\"";

pub(in crate::front::resolve) type InterpKey = (Elements, Elements, Interpolation, Outside);

pub(in crate::front::resolve) fn interp(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let knots = emit.as_array(arguments[1])?;
    let values = emit.sized(arguments[2], knots.len)?;
    let (mut interpolation, mut outside) = (None, None);
    for &option in &arguments[3..] {
        let word = emit.text(option, OPTIONS)?;
        match (word.parse(), word.parse()) {
            (Ok(choice), _) if interpolation.is_none() => interpolation = Some(choice),
            (_, Ok(choice)) if outside.is_none() => outside = Some(choice),
            _ => return Err(emit.refuse(Status::Domain, "unexpected option of interp", OPTIONS)),
        }
    }
    let key = (knots, values, interpolation.unwrap_or_default(), outside.unwrap_or_default());
    if !emit.tables.contains_key(&key) {
        let table = build(emit, key)?;
        emit.tables.insert(key, Rc::new(table));
    }
    let table = emit.tables[&key].clone();
    emit.broadcast(&arguments[..1], |emit, x| table.expand(emit, x))
}

fn build(emit: &mut Emitter, key: InterpKey) -> Result<KnotTable> {
    let (knots, values, interpolation, outside) = key;
    emit.spend(KNOT_WORK * knots.len as usize)?;
    let Some(knots) = emit.constants(knots)? else {
        let hint = "move x instead, as in interp((x - a)/(b - a), [0, 0.5, 1], values)";
        return Err(emit.wrong_type("constant knots", "one that varies", hint));
    };
    let table = match emit.constants(values)? {
        Some(values) => KnotTable::new("interp", &[&knots], &values, interpolation, outside),
        None if matches!(interpolation, Interpolation::Cubic | Interpolation::Monotone) => {
            let hint = "only nearest and linear interpolation take values that vary";
            return Err(emit.wrong_type("constant values", "one that varies", hint));
        }
        None => {
            KnotTable::over("interp", &[&knots], Values::Computed(values), interpolation, outside)
        }
    };
    table.map_err(|error| {
        let hint = "interp(x, knots, values) takes increasing knots, and a value for each";
        emit.locate(Error::new(Status::Domain, error.message()).with_hint(hint))
    })
}
