//! The whole text: its declarations, its outputs, and then whatever those need.

use std::collections::BTreeSet;

use super::faults::Checked;
use super::lexer::Kind;
use super::translator::{Meaning, Translator};
use super::types::Type;
use super::uses::Usage;
use super::values::Value;
use crate::base::error::{Status, shorten};

impl Translator<'_, '_> {
    pub fn shader(&mut self) -> Checked<Usage> {
        let mut outputs = Vec::new();
        while self.peek().kind != Kind::End {
            if self.at_declaration() {
                self.global_declaration()?;
            } else if !self.eat(";") {
                outputs.push((self.output()?, self.now()));
            }
        }
        let (calls, outputs): (Vec<_>, _) =
            outputs.into_iter().partition(|it| it.0.ty == Type::Void);
        if let ([(call, _), ..], []) = (&calls[..], &outputs[..]) {
            let hint = "follow it with what it sets, as in vec4 c; mainImage(c, vec2(x, y)); c.rgb";
            return Err(self.mismatch("a value for an output", call).hint(hint));
        }
        let outputs = self.keep_all(outputs)?;
        self.write_outputs(&outputs)?;
        self.translate_needed()
    }

    fn output(&mut self) -> Checked<Value> {
        let value = self.assignment()?;
        if !self.peek().starts_line {
            self.expect(";")?;
        }
        Ok(value)
    }

    fn write_outputs(&mut self, outputs: &[Value]) -> Checked<()> {
        // One block runs them in order, since each sees what the earlier ones have changed.
        if let (Some(first), false) = (outputs.first(), self.writer.lines.is_empty()) {
            let numbers = String::from_iter(outputs.iter().map(|it| it.ty.numbers(&it.text)));
            let block = self.writer.block(&format!("[{numbers}]"));
            self.writer.statements.push(format!("{}{block}", first.at));
        } else {
            let statements = outputs.iter().map(|it| format!("{}({})", it.at, it.text));
            self.writer.statements.extend(statements);
        }
        let host = self.host;
        for name in BTreeSet::from_iter(&host.outputs) {
            if let Some(&(_, Meaning::Variable(index))) = self.globals.get(name) {
                let Value { text, at, .. } = self.variable(index, self.variables[index].at)?;
                self.writer.statements.push(format!("{at}{name} = {text}"));
            }
        }
        if outputs.is_empty() && host.outputs.is_empty() && !host.has_anything {
            let last = self.functions.last().map(|it| shorten(self.token(it.at).text));
            let name = if self.overloads.contains_key("map") { None } else { last };
            let hint = format!(
                "after the declarations, write an expression, such as a call of {}",
                name.as_deref().unwrap_or("map")
            );
            return Err(self.peek().fault(Status::Syntax, "the formula has no output").hint(hint));
        }
        Ok(())
    }

    fn translate_needed(&mut self) -> Checked<Usage> {
        let (mut usage, mut done) = (Usage::default(), BTreeSet::new());
        let (mut functions, mut globals) = (BTreeSet::new(), BTreeSet::new());
        let mut owner = None;
        loop {
            let uses = std::mem::take(&mut self.uses);
            functions.extend(&uses.functions);
            globals.extend(uses.globals.read.iter().filter(|&&global| done.insert(global)));
            usage.changed.extend(&uses.globals.changed);
            usage.functions.extend(owner.take().map(|function| (function, uses)));
            match globals.pop_first() {
                Some(global) => self.define_global(global)?,
                None if let Some(function) = functions.pop_first() => {
                    if !usage.functions.contains_key(&function) {
                        self.define_function(function)?;
                        owner = Some(function);
                    }
                }
                None => return Ok(usage),
            }
        }
    }
}
