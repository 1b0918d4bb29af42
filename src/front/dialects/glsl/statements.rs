//! The statements of a function, other than its loops.

use std::collections::BTreeSet;

use super::faults::Checked;
use super::loops::Breakable;
use super::operators::wrapped;
use super::translator::Translator;
use super::writer::At;
use crate::base::error::Status;

impl Translator<'_, '_> {
    pub fn statement(&mut self) -> Checked<()> {
        let at = self.next;
        let read = match self.peek().text {
            "{" => Self::compound,
            "if" => Self::if_statement,
            "switch" => Self::switch,
            "for" => Self::for_loop,
            "while" => Self::while_loop,
            "do" => Self::do_loop,
            "return" | "break" | "continue" | "discard" => Self::jump,
            _ => return self.simple_statement(),
        };
        self.advance();
        self.nested(|this| this.scoped(|this| read(this, at)))
    }

    /// A statement whose declarations end with it.
    pub fn substatement(&mut self) -> Checked<()> {
        self.scoped(Self::statement)
    }

    #[inline(never)]
    pub fn simple_statement(&mut self) -> Checked<()> {
        if self.at_declaration() {
            self.local_declaration()?;
        } else if self.peek().text != ";" {
            self.expression()?;
        }
        self.expect(";")
    }

    pub fn bracketed_condition(&mut self) -> Checked<String> {
        self.expect("(")?;
        let condition = self.condition()?;
        self.expect(")").map(|()| condition)
    }

    fn compound(&mut self, _: At) -> Checked<()> {
        while !self.eat("}") {
            self.statement()?;
        }
        Ok(())
    }

    /// A chain of `else if` may be long, so it is read without recursion.
    fn if_statement(&mut self, mut at: At) -> Checked<()> {
        let mut braces = String::new();
        loop {
            let condition = self.bracketed_condition()?;
            self.line(format!("{at}if ({condition}) {{"))?;
            braces += "}";
            self.substatement()?;
            if !self.eat("else") {
                break;
            }
            self.line("} else {")?;
            at = self.next;
            if !self.eat("if") {
                self.substatement()?;
                break;
            }
        }
        self.line(braces)
    }

    fn jump(&mut self, at: At) -> Checked<()> {
        match self.token(at).text {
            "return" => self.return_statement(at)?,
            "continue" => self.next_turn(at)?,
            "break" if self.breakables.is_empty() => {
                return Err(self.about(Status::Syntax, at, "is in no loop or switch"));
            }
            "break" => self.line("break")?,
            _ => return Err(self.unsupported(at, "there is no pixel to drop: return a value")),
        }
        self.expect(";")
    }

    /// It becomes a loop of one turn, which `break` can leave.
    fn switch(&mut self, at: At) -> Checked<()> {
        self.expect("(")?;
        let value = self.expression()?;
        if !value.ty.is_integer() {
            return Err(self.mismatch("an integer", &value));
        }
        self.expect(")")?;
        self.expect("{")?;
        let (selector, runs, continues) =
            (self.named(&value.text)?, self.named("0")?, self.named("0")?);
        let first_values = self.draft_line("")?;
        self.line(format!("{at}for __turn in range(1) {{ if 0 {{"))?;
        self.breakables.push(Breakable::Switch { flag: continues.clone(), is_set: false });
        let label = |test: String| format!("}}; {runs} = {runs} or {test}; if {runs} {{");
        let (mut cases, mut default) = (BTreeSet::new(), None);
        while !self.eat("}") {
            let word = self.next;
            let is_new = if self.eat("case") {
                let case = self.assignment()?;
                let case = self.integer_constant(&case)?;
                let case = wrapped(case, value.ty.scalar().expect("it is one"));
                self.line(label(format!("{selector} == {case}")))?;
                cases.insert(case as i64)
            } else if self.eat("default") {
                default.replace(self.draft_line("")?).is_none()
            } else {
                self.nested(|this| this.statement_of_case(first_values))?;
                continue;
            };
            if !is_new {
                return Err(self.about(Status::Syntax, word, "repeats an earlier label"));
            }
            self.expect(":")?;
        }
        if let Some(line) = default {
            let others = cases.iter().map(|case| format!(" and {selector} != {case}"));
            self.writer.lines[line] = label(format!("(1{})", String::from_iter(others)));
        }
        self.line("} }")?;
        if let Some(Breakable::Switch { is_set: true, .. }) = self.breakables.pop() {
            self.line(format!("if {continues} {{"))?;
            self.next_turn(at)?;
            self.line("}")?;
        }
        Ok(())
    }

    /// A later case may use what an earlier one declares, so the line `first_values` zeroes that.
    fn statement_of_case(&mut self, first_values: usize) -> Checked<()> {
        if !self.at_declaration() {
            return self.statement();
        }
        let first = self.variables.len();
        self.simple_statement()?;
        for variable in &self.variables[first..] {
            self.writer.lines[first_values] +=
                &format!("{} = {};", variable.name, variable.ty.zero());
        }
        Ok(())
    }
}
