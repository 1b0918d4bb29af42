//! Expanding a call, once for each set of arguments where that is the same thing.

use super::calls::Callee;
use super::emit::{Datum, operation};
use super::expand::{Expander, StatementFrame};
use super::intrinsics::{IntrinsicBody, call_host};
use super::misreadings::refuse_point;
use super::units::Unit;
use crate::base::error::Result;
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
            Callee::Intrinsic(entry) => {
                self.progress().requires |= matches!(entry.body, IntrinsicBody::Requirement);
                self.replace(count, |emit, values| entry.expand(emit, values))
            }
            Callee::Host(function) => {
                self.progress().is_impure |= !function.pure;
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
        let index = unit.first_statement + statement;
        let progress = self.progress[index as usize];
        if progress.is_active {
            return Err(self.cycle(statement));
        }
        let first = self.stack.len() - count;
        let known = if self.frame.only_checks {
            progress.is_checked.then_some(Datum::Unknown)
        } else {
            let key = self.key(index, first)?;
            let known = self.calls.get(&key).copied();
            self.keys.extend(known.is_none().then_some(key));
            known
        };
        if let Some(value) = known {
            self.stack.truncate(first);
            self.stack.push(value);
            self.inherit(unit, statement);
        } else {
            self.enter(unit, statement, self.frame.only_checks);
            self.locals.extend(self.stack.drain(first..));
        }
        Ok(())
    }

    /// What tells one call from another. Its arguments are the stack from `first` on.
    fn key(&mut self, function: u32, first: usize) -> Result<Vec<u32>> {
        self.emit.spend(CALL_WORK)?;
        let mut key = vec![function];
        for &argument in &self.stack[first..] {
            let Datum::Array(array) = argument else {
                key.push(self.emit.original(self.emit.scalar(argument)?)?.0);
                continue;
            };
            // No node has so high a number.
            key.push(!array.len);
            for element in self.emit.elements(array)? {
                key.push(self.emit.original(element)?.0);
            }
        }
        Ok(key)
    }

    /// Whether the next step is a reducer's call with one argument.
    pub fn is_at_reducer(&mut self) -> Result<bool> {
        let StatementFrame { unit, next_step, end_step, .. } = self.frame;
        let rest = &unit.scope.script.steps[next_step as usize..end_step as usize];
        let [Step { action: StackEffect::Call { function, arguments: 1 }, span }, ..] = *rest
        else {
            return Ok(false);
        };
        let Callee::Intrinsic(entry) = self.callee(function, span, 1)? else { return Ok(false) };
        Ok(matches!(entry.body, IntrinsicBody::Reducer(_)))
    }

    /// Passes the effects of a function on to its caller.
    pub fn inherit(&mut self, unit: Unit, function: u32) {
        let callee = self.progress[(unit.first_statement + function) as usize];
        let caller = self.progress();
        caller.is_impure |= callee.is_impure;
        caller.requires |= callee.requires;
    }
}
