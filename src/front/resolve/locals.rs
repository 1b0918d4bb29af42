//! Parameters, the variables of loops, and a block's locals: binding, reading and assigning them.

use super::blocks::Change;
use super::derivatives::Naming;
use super::emit::Datum;
use super::expand::Expander;
use super::shapes::describe;
use super::undefined::undefined_variable;
use crate::base::error::{Result, Span, shorten};
use crate::front::syntax::Locals;
use crate::graph::{Op, Operator};

#[derive(Clone, Copy)]
pub(super) struct Local {
    pub value: Datum,
    /// Where its name is bound, if a derivative is taken by it.
    varied: Option<u32>,
}

/// What a statement assigns to: a local, and the indices that lead to a part of it.
pub(super) struct Place {
    slot: usize,
    span: Span,
    pub path: Vec<Datum>,
}

impl Expander<'_> {
    fn bind(&mut self, local: u32, mut value: Datum) -> Result<()> {
        let (unit, script) = (self.frame.unit, &self.frame.unit.scope.script);
        let is_varied = script.local_uses[local as usize].is_varied;
        let varied = is_varied.then(|| unit.place(script.locals[local as usize].span).start);
        if let Some(name) = varied {
            value = self.emit.set_apart(value, name, Naming::Passed)?;
        }
        self.locals.push(Local { value, varied });
        Ok(())
    }

    /// Takes a value from the stack for each of `names`.
    pub fn bind_arguments(&mut self, names: Locals) -> Result<()> {
        let first = self.stack.len() - names.count as usize;
        for (at, local) in (first..).zip(names.indices()) {
            self.bind(local, self.stack[at])?;
        }
        self.stack.truncate(first);
        Ok(())
    }

    /// Refuses a loop over what is no array, or with the wrong count of names for it.
    pub fn check_names(&mut self, array: Datum, names: Locals) -> Result<()> {
        let width = match array {
            Datum::Unknown => return Ok(()),
            Datum::Zip(_) => self.emit.columns(array).len(),
            Datum::Nested(..) | Datum::Sequence(_) => return Ok(()),
            _ => self.emit.as_array(array).map(|_| 1)?,
        };
        self.expect_names(width, names.count as usize)
    }

    fn expect_names(&self, width: usize, names: usize) -> Result<()> {
        if width == names {
            return Ok(());
        }
        let hint = "give a name for each array: for a in u, or for a, b in zip(u, v)";
        let (expected, found) = (format!("{width} after 'for'"), format!("{names} names"));
        Err(self.emit.wrong_type(&expected, &found, hint))
    }

    /// Binds the variables of a loop. Several names may take one row apart.
    pub fn bind_items(&mut self, mut items: Vec<Datum>, names: Locals) -> Result<()> {
        if let ([row @ (Datum::Array(_) | Datum::Nested(..))], 2..) = (&*items, names.count) {
            items = self.emit.rows(*row)?;
        }
        self.expect_names(items.len(), names.count as usize)?;
        names.indices().zip(items).try_for_each(|(local, item)| self.bind(local, item))
    }

    pub fn local(&self, slot: u32) -> Datum {
        match self.frame.only_checks {
            true => Datum::Unknown,
            false => self.locals[(self.frame.first_local + slot) as usize].value,
        }
    }

    /// `value`, which is that of the local whose name is at `span`.
    pub fn assigned(&self, value: Datum, span: Span) -> Result<Datum> {
        if value != Datum::Unassigned {
            return Ok(value);
        }
        let name = self.emit.sources().text(span);
        let hint = format!(
            "some path gets here without assigning to '{}': give it a value before the 'if' or loop",
            shorten(name)
        );
        Err(self.emit.sources().locate(undefined_variable(name).with_hint(hint), span))
    }

    pub fn set_local(&mut self, slot: usize, mut value: Datum) -> Result<()> {
        self.emit.spend(1)?;
        if let Some(name) = self.locals[slot].varied {
            value = self.emit.set_apart(value, name, Naming::Assigned)?;
        }
        let old = std::mem::replace(&mut self.locals[slot].value, value);
        self.trail.extend((old != value).then_some((slot, old)));
        Ok(())
    }

    /// Gives the locals the values that they had when the trail was this long.
    pub fn undo(&mut self, length: usize) {
        for (slot, old) in self.trail.drain(length..).rev() {
            if let Some(local) = self.locals.get_mut(slot) {
                local.value = old;
            }
        }
    }

    /// The same. It gives the values that this replaces, by rising index.
    pub fn take_changes(&mut self, length: usize) -> Result<Vec<Change>> {
        self.emit.spend(self.trail.len() - length)?;
        let slots = self.trail[length..].iter().map(|change| change.0);
        let changes = slots.filter_map(|slot| Some((slot, self.locals.get(slot)?.value)));
        let mut changes = Vec::from_iter(changes);
        changes.sort_unstable_by_key(|change| change.0);
        changes.dedup_by_key(|change| change.0);
        self.undo(length);
        Ok(changes)
    }

    pub fn begin_place(&mut self, slot: u32) {
        let slot = (self.frame.first_local + slot) as usize;
        self.places.push(Place { slot, span: self.emit.span, path: Vec::new() });
        self.stack.push(Datum::Place);
    }

    pub fn assign(
        &mut self,
        targets: usize,
        count: usize,
        operator: Option<Operator>,
    ) -> Result<()> {
        let mut values = self.stack.split_off(self.stack.len() - count);
        self.stack.truncate(self.stack.len() - targets);
        if count < targets {
            if !matches!(values[0], Datum::Array(_) | Datum::Nested(..))
                || self.emit.row_count(values[0])? != targets
            {
                let hint = "give a value for each target, as in a, b = 0, 0";
                let found = self.emit.describe(values[0]);
                return Err(self.emit.wrong_type(&format!("array of {targets}"), &found, hint));
            }
            values = self.emit.rows(values[0])?;
        }
        let places = self.places.split_off(self.places.len() - targets);
        let indices = places.iter().flat_map(|place| &place.path);
        self.reach(&Vec::from_iter(indices.chain(&values).copied()))?;
        places
            .into_iter()
            .zip(values)
            .try_for_each(|(place, value)| self.store(place, value, operator))
    }

    fn store(&mut self, place: Place, mut value: Datum, operator: Option<Operator>) -> Result<()> {
        let Place { slot, span, path } = place;
        let old = self.locals[slot].value;
        if let Some(operator) = operator {
            let whole = self.assigned(old, span)?;
            let part =
                path.iter().try_fold(whole, |array, &index| self.emit.index(array, index))?;
            value = self.emit.each(&Op::Operator(operator), &[part, value])?;
        }
        if !path.is_empty() {
            value = self.emit.store(self.assigned(old, span)?, &path, value)?;
        }
        let shape =
            |value: Datum| value.sequence().map_or(self.emit.shape(value).map(Some), |_| Ok(None));
        let [is_number, was_number] = [value, old].map(|it| matches!(it, Datum::Scalar(_)));
        if !(is_number && was_number)
            && let new = shape(value)?
            && old != Datum::Unassigned
            && let kept = shape(old)?
            && kept != new
        {
            let expected = kept.map_or(self.emit.describe(old), |shape| describe(&shape));
            let hint = "a local keeps its shape: use another name, or start with one like vec3(0)";
            return Err(self.emit.wrong_type(&expected, &self.emit.describe(value), hint));
        }
        self.set_local(slot, value)
    }
}
