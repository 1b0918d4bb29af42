//! The value of a name that is no local: an input, a parameter, a definition or a constant.

use super::expand::{Expander, Progress};

use super::constants::{constant, imaginary_unit};
use super::emit::Datum;
use super::scope::Binding;
use super::shapes::volume;
use super::units::Unit;
use crate::base::error::{Result, Span};
use crate::front::syntax::Symbol;
use crate::graph::Op;

impl<'a> Expander<'a> {
    /// Whether a block's copy of this name has a value to start with.
    pub fn has_value(&self, symbol: Symbol, span: Span) -> bool {
        let (unit, library) = (self.frame.unit, &self.options.library);
        match unit.scope.binding(symbol) {
            Binding::Definition(statement) => {
                !self.progress[unit.progress_index(statement)].is_active
            }
            Binding::Unbound => {
                let name = span.of(&unit.scope.text);
                let modules = &library.modules()[..unit.modules as usize];
                constant(name).is_some()
                    || unit.sees_host && library.constant(name).is_some()
                    || modules.iter().any(|module| module.variable(name).is_some())
            }
            _ => true,
        }
    }

    pub fn variable(&mut self, symbol: Symbol, span: Span) -> Result<()> {
        let unit = self.frame.unit;
        let memo = unit.memo_index(symbol);
        if let Some(value) = self.memos[memo].value {
            self.stack.push(value);
            return Ok(());
        }
        let value = match unit.scope.binding(symbol) {
            Binding::Definition(statement) => return self.definition(unit, statement),
            Binding::Input(first, shape) => self.declared(Op::Input, first, shape)?,
            Binding::Param(first, shape) => self.declared(Op::Param, first, shape)?,
            Binding::Hosted(index) => self.emit.hosted(&unit.scope.arrays[index as usize], None)?,
            Binding::Unbound => {
                let (name, library) = (span.of(&unit.scope.text), &self.options.library);
                let hosts = library.constant(name).filter(|_| unit.sees_host);
                if hosts.is_none()
                    && let Some((module, statement)) = self.in_modules(|it| it.variable(name))?
                {
                    return self.definition(module, statement);
                }
                let op = hosts.map(Op::Number).or_else(|| constant(name));
                let op = op.or_else(|| imaginary_unit(name, self.options));
                let op = op.ok_or_else(|| self.emit.locate(unit.scope.undefined(span, library)))?;
                Datum::Scalar(self.emit.node(op, &[])?)
            }
        };
        self.memos[memo].value = Some(value);
        self.stack.push(value);
        Ok(())
    }

    fn declared(&mut self, op: fn(u32) -> Op, first: u32, shape: Option<u32>) -> Result<Datum> {
        let mut leaf =
            |at: usize| self.emit.builder.push(op(first + at as u32), &[], self.emit.span);
        let Some(shape) = shape else { return leaf(0).map(Datum::Scalar) };
        let shape = &self.frame.unit.scope.shapes[shape as usize];
        let leaves = (0..volume(shape)).map(leaf).collect::<Result<Vec<_>>>()?;
        self.emit.shaped(&leaves, shape)
    }

    fn definition(&mut self, unit: Unit<'a>, statement: u32) -> Result<()> {
        match self.progress[unit.progress_index(statement)] {
            Progress { value: Some(value), has_effects, .. } => {
                self.effects += u32::from(has_effects);
                self.stack.push(value);
            }
            Progress { is_active: true, .. } => return Err(self.cycle(statement)),
            _ => self.enter(unit, statement, false),
        }
        Ok(())
    }
}
