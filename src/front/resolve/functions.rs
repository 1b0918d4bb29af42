//! Expanding a call, once for each set of arguments where that is the same thing.

use super::calls::Callee;
use super::emit::{Datum, operation};
use super::expand::Expander;
use super::intrinsics::{Intrinsic, IntrinsicBody, call_host};
use super::misreadings::refuse_point;
use super::reducers::Reducer;
use super::units::Unit;
use crate::base::error::{Result, Span, Status};
use crate::front::syntax::{StackEffect, Step};
use crate::graph::builtins::modules;

/// The work of a call, in steps.
const CALL_WORK: usize = 24;

impl<'a> Expander<'a> {
    pub fn call(&mut self, callee: Callee<'a>, count: usize) -> Result<()> {
        match callee {
            Callee::Builtin(entry) if entry.variadic && count != 2 => {
                let op = operation(entry);
                self.refuse_numbered_parameters(count)?;
                self.replace(count, |emit, values| {
                    if values.iter().any(|value| value.sequence().is_some()) {
                        return values[1..]
                            .iter()
                            .try_fold(values[0], |a, &b| emit.each(&op, &[a, b]));
                    }
                    emit.broadcast(values, |emit, row| Ok(emit.chain(&op, row)?.unwrap_or(row[0])))
                })
            }
            Callee::Builtin(entry) => {
                if entry.takes_point {
                    let point = &self.stack[self.stack.len() - count..];
                    refuse_point(&mut self.emit, entry.name(), point, "", "")?;
                }
                self.apply(operation(entry), count)
            }
            Callee::Intrinsic(Intrinsic { body: IntrinsicBody::Range, .. })
                if self.is_at_loop() =>
            {
                self.replace(count, |emit, bounds| emit.range(bounds, true))
            }
            Callee::Intrinsic(entry) => {
                let requires = matches!(entry.body, IntrinsicBody::Requirement);
                self.progress().requires |= requires;
                self.effects += u32::from(requires);
                self.replace(count, |emit, values| entry.expand(emit, values))
            }
            Callee::Foreign(row, text) => self.call_foreign(row, text),
            Callee::Host(function) => {
                if !function.pure && self.emit.open_loops.len() > self.frame.outer_loops as usize {
                    let message =
                        format!("'{}' is not pure, so a loop cannot call it", function.name);
                    let hint = "call it outside the loop, or give the loop a constant count";
                    return Err(self.emit.refuse(Status::UnsupportedOperation, message, hint));
                }
                self.progress().is_impure |= !function.pure;
                self.effects += 1;
                self.replace(count, |emit, values| call_host(emit, function, values))
            }
            Callee::Table(table) => {
                self.refuse_numbered_parameters(count)?;
                self.replace(count, |emit, values| {
                    emit.broadcast(values, |emit, point| table.expand(emit, point))
                })
            }
            Callee::Defined(unit, statement) => {
                let start = unit.statement(statement).first_token.start as usize;
                if !unit.sees_host && !modules::takes_arrays(&unit.scope.text[start..]) {
                    self.refuse_numbered_parameters(count)?;
                }
                self.call_defined(unit, statement, count)
            }
        }
    }

    fn call_defined(&mut self, unit: Unit<'a>, statement: u32, count: usize) -> Result<()> {
        let index = unit.progress_index(statement);
        let progress = self.progress[index];
        if progress.is_active {
            return Err(self.cycle(statement));
        }
        let first = self.stack.len() - count;
        let known = if self.frame.only_checks {
            progress.is_checked.then_some(Datum::Unknown)
        } else {
            let key = self.key(index as u32, first)?;
            let known = self.calls.get(&key).copied();
            self.keys.extend(known.is_none().then_some(key));
            if let Some((_, Some(gate))) = known {
                self.gates.share(gate, self.frame.outer_gates);
            }
            known.map(|it| it.0)
        };
        if let Some(value) = known {
            self.stack.truncate(first);
            self.stack.push(value);
            self.effects += u32::from(progress.has_effects);
            self.inherit(unit, statement);
        } else {
            self.enter(unit, statement, self.frame.only_checks);
            self.bind_arguments(unit.statement(statement).params.unwrap_or_default())?;
        }
        Ok(())
    }

    /// Ends a branch, which began with this many calls that have loops. Shared with what follows,
    /// a loop of the branch could not tell in time where it is needed.
    pub fn forget_calls(&mut self, outer_calls: usize) {
        for key in self.calls_with_loops.drain(outer_calls..) {
            self.calls.remove(&key);
        }
    }

    /// What tells one call from another. Its arguments are the stack from `first` on.
    fn key(&mut self, function: u32, first: usize) -> Result<Vec<u32>> {
        self.emit.spend(CALL_WORK)?;
        let mut key = vec![function];
        for &argument in &self.stack[first..] {
            // No node has so high a number as these marks.
            let array = match argument {
                Datum::Array(array) | Datum::Nested(array, _) => array,
                Datum::Sequence(id) => {
                    key.extend([u32::MAX, id]);
                    continue;
                }
                _ => {
                    key.push(self.emit.original(self.emit.scalar(argument)?)?.0);
                    continue;
                }
            };
            let shape = self.emit.shape(argument)?;
            key.push(u32::MAX - shape.len() as u32);
            key.extend(shape.iter().map(|&length| length as u32));
            for element in self.emit.elements(array)? {
                key.push(self.emit.original(element)?.0);
            }
        }
        Ok(key)
    }

    /// The step at this index of the statement at hand, if that is so long.
    fn step_at(&self, index: u32) -> Option<Step> {
        (index < self.frame.end_step).then(|| self.frame.unit.scope.script.steps[index as usize])
    }

    fn is_at_loop(&self) -> bool {
        let next = self.step_at(self.frame.next_step).map(|step| step.action);
        matches!(next, Some(StackEffect::For(_) | StackEffect::ForEach(_)))
    }

    /// The reducer that the step at `index` calls with one argument, if it does, and its place.
    pub fn reducer_at(&mut self, index: u32) -> Result<Option<(Reducer, Span)>> {
        let Some(Step { action: StackEffect::Call { function, arguments: 1 }, span }) =
            self.step_at(index)
        else {
            return Ok(None);
        };
        Ok(match self.callee(function, span, 1)? {
            Callee::Intrinsic(&Intrinsic { body: IntrinsicBody::Reducer(reducer), .. }) => {
                Some((reducer, self.frame.unit.place(span)))
            }
            _ => None,
        })
    }

    /// Puts the rows in place of each of the top `count` values that has a `*` before it, and gives
    /// the new count. That is not known if such a value is not.
    #[inline]
    pub fn spread_out(&mut self, count: u32) -> Result<Option<usize>> {
        let first = self.stack.len() - count as usize;
        if self.spread.last().is_none_or(|&at| at < first) {
            return Ok(Some(count as usize));
        }
        let marks = self.spread.split_off(self.spread.partition_point(|&at| at < first));
        for (at, value) in (first..).zip(self.stack.split_off(first)) {
            match marks.binary_search(&at) {
                Ok(_) if value == Datum::Unknown => {
                    self.stack.truncate(first);
                    self.stack.push(value);
                    return Ok(None);
                }
                Ok(_) => self.stack.extend(self.emit.rows(value)?),
                Err(_) => self.stack.push(value),
            }
        }
        Ok(Some(self.stack.len() - first))
    }

    /// Passes the effects of a function on to its caller.
    pub fn inherit(&mut self, unit: Unit, function: u32) {
        let callee = self.progress[unit.progress_index(function)];
        let caller = self.progress();
        caller.is_impure |= callee.is_impure;
        caller.requires |= callee.requires;
        caller.has_loops |= callee.has_loops;
    }
}
