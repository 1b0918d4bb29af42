//! Declarations outside functions. Each is only noted, and is defined if the outputs need it.

use super::declarations::Qualifiers;
use super::faults::Checked;
use super::lexer::Kind;
use super::translator::Translator;
use super::types::Type;
use super::values::Value;
use super::writer::At;
use crate::base::error::Status;

/// Where a global's first value comes from.
#[derive(Clone, Copy)]
pub(super) enum Start {
    Zero,
    Host,
    Initializer(At),
}

impl Translator<'_, '_> {
    pub fn global_declaration(&mut self) -> Checked<()> {
        let qualifiers = self.qualifiers()?;
        if qualifiers.is_in && self.peek_second().text == "{" {
            return self.interface_block(qualifiers);
        }
        let base = self.read_type()?;
        if self.peek().kind == Kind::Name && self.peek_second().text == "(" {
            return self.function_declaration(base);
        }
        self.declare_globals(qualifiers, &base)
    }

    /// A block of uniforms. Its members are globals, unless it has a name of its own.
    fn interface_block(&mut self, qualifiers: Qualifiers) -> Checked<()> {
        self.advance();
        let brace = self.next;
        self.skip_brackets()?;
        if self.peek().kind == Kind::Name {
            let fault = self.unsupported(self.next, "leave out the name after the block");
            let ty = self.unusable(fault);
            return self.declare_globals(qualifiers, &ty);
        }
        self.next = At(brace.0 + 1);
        while !self.eat("}") {
            self.qualifiers()?;
            let base = self.read_type()?;
            self.declare_globals(qualifiers, &base)?;
        }
        Ok(())
    }

    fn declare_globals(&mut self, qualifiers: Qualifiers, base: &Type) -> Checked<()> {
        while self.peek().text != ";" {
            self.declare_global(qualifiers, base)?;
            if !self.eat(",") {
                break;
            }
        }
        self.expect(";")
    }

    fn declare_global(&mut self, qualifiers: Qualifiers, base: &Type) -> Checked<()> {
        let at = self.name()?;
        let (mut ty, mut constant) = (self.with_lengths(base.clone())?, None);
        let mut start = if qualifiers.is_in { Start::Host } else { Start::Zero };
        if self.eat("=") {
            let first = self.next;
            if self.writes > 0 {
                let fault =
                    self.about(Status::Syntax, at, "follows an output that changes a global");
                return Err(fault.hint("move the outputs to the end"));
            }
            // The initializer of a uniform is its default.
            if !qualifiers.is_in || self.host.shape(self.token(at).text).is_none() {
                start = Start::Initializer(first);
            }
            if self.check_type(&ty, at).is_ok()
                && (ty.size() == 0 || qualifiers.is_const && ty.scalar().is_some())
            {
                (ty, constant) = match self.trial(|this| this.global_initializer(&ty)) {
                    Ok(value) => (value.ty, value.constant),
                    Err(fault) => (self.unusable(fault), None),
                };
            }
            self.next = first;
            // Without its `;`, it would swallow the declarations that follow.
            while !(matches!(self.peek().text, "" | "," | ";" | ")" | "]" | "}")
                || self.next > first && self.peek().starts_line && self.at_declaration())
            {
                self.skip_brackets()?;
            }
        }
        let index = self.declare(at, ty, qualifiers.is_const || qualifiers.is_in)?;
        (self.variables[index].constant, self.variables[index].start) = (constant, Some(start));
        Ok(())
    }

    fn global_initializer(&mut self, ty: &Type) -> Checked<Value> {
        let value = self.initializer(ty)?;
        match self.peek().text {
            "," | ";" => Ok(value),
            _ => Err(self.peek().unexpected("';'")),
        }
    }

    pub fn define_global(&mut self, index: usize) -> Checked<()> {
        let (at, ty) = (self.variables[index].at, self.variables[index].ty.clone());
        let value = match self.variables[index].start {
            Some(Start::Host) => self.hosted(at, Some(&ty))?,
            Some(Start::Initializer(first)) => {
                let writes = self.writes;
                self.next = first;
                let value = self.global_initializer(&ty)?;
                if self.writes != writes {
                    let predicate = "has an initializer that changes another global";
                    return Err(self.about(Status::UnsupportedOperation, at, predicate));
                }
                value
            }
            _ => self.zero(ty, at)?,
        };
        let block = self.writer.block(&value.text);
        self.writer.statements.push(format!("{at}{} = {block}", self.variables[index].name));
        Ok(())
    }
}
