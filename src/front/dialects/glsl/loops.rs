//! `for`, `while` and `do`. A `for` that only counts becomes a loop over a range, which can be
//! unrolled. All others become `while`.

use super::faults::Checked;
use super::lexer::Kind;
use super::operators::{fold_floats, precedence};
use super::translator::{Translator, Variable};
use super::types::Scalar;
use super::writer::{At, joined};
use crate::base::error::Status;

/// A loop with a larger bound counts on a `break`, and as a range it could pass `max_iterations`.
const LARGEST_BOUND: f64 = 1e6;
/// The turns of a `float` counter are counted up to here.
const MOST_FLOAT_TURNS: usize = 1 << 16;

/// A statement that `break` leaves.
pub(super) enum Breakable {
    /// With the line of each `continue`.
    Loop(Vec<usize>),
    /// A `continue` sets the flag and leaves.
    Switch { flag: String, is_set: bool },
}

/// The head of a loop over a range, which holds if the body changes none of the variables.
struct Count {
    head: String,
    variables: Vec<usize>,
    /// Whether the range only counts the turns, so that the loop's own step is still needed.
    keeps_step: bool,
}

/// A condition, and the lines that come before it.
type Test = (String, Vec<String>);

fn leave_unless((condition, lines): &Test) -> String {
    format!("{};\nif (!{condition}) {{ break }}", joined(lines))
}

fn while_head(test: &Test, at: At) -> String {
    match test {
        (condition, lines) if lines.is_empty() => format!("{at}while ({condition}) {{"),
        _ => format!("{at}while 1 {{ {}", leave_unless(test)),
    }
}

impl Translator<'_, '_> {
    /// Writes a `continue`.
    pub fn next_turn(&mut self, at: At) -> Checked<()> {
        let has_loop = self.breakables.iter().any(|it| matches!(it, Breakable::Loop(_)));
        let line = match self.breakables.last_mut().filter(|_| has_loop) {
            Some(Breakable::Loop(continues)) => {
                continues.push(self.writer.lines.len());
                "continue".into()
            }
            Some(Breakable::Switch { flag, is_set }) => {
                *is_set = true;
                format!("{flag} = 1; break")
            }
            None => return Err(self.about(Status::Syntax, at, "is in no loop")),
        };
        self.line(line)
    }

    /// Gives the line of each `continue`.
    fn loop_body(&mut self) -> Checked<Vec<usize>> {
        self.breakables.push(Breakable::Loop(Vec::new()));
        self.substatement()?;
        let Some(Breakable::Loop(continues)) = self.breakables.pop() else {
            unreachable!("statements nest");
        };
        Ok(continues)
    }

    /// `tail` ends each turn, also one that a `continue` cuts short.
    fn end_loop(&mut self, continues: &[usize], tail: &str) -> Checked<()> {
        for &line in continues {
            self.spend(tail.len())?;
            self.writer.lines[line] = format!("{tail};\ncontinue");
        }
        self.line(format!("{tail};\n}}"))
    }

    pub fn while_loop(&mut self, at: At) -> Checked<()> {
        let test = self.apart(Self::bracketed_condition)?;
        self.line(while_head(&test, at))?;
        let continues = self.loop_body()?;
        self.end_loop(&continues, "")
    }

    pub fn do_loop(&mut self, at: At) -> Checked<()> {
        self.line(format!("{at}while 1 {{"))?;
        let continues = self.loop_body()?;
        self.expect("while")?;
        let test = self.apart(Self::bracketed_condition)?;
        self.expect(";")?;
        self.end_loop(&continues, &leave_unless(&test))
    }

    pub fn for_loop(&mut self, at: At) -> Checked<()> {
        let (head, step, count) = self.for_head(at)?;
        let (head, writes) = (self.draft_line(head)?, self.writes);
        let continues = self.loop_body()?;
        let is_fixed = |&variable: &usize| self.variables[variable].last_write <= writes;
        if let Some(count) = count.filter(|count| count.variables.iter().all(is_fixed)) {
            self.writer.lines[head] = count.head;
            if !count.keeps_step {
                return self.end_loop(&[], "");
            }
        }
        self.end_loop(&continues, &step)
    }

    /// Reads the brackets of a `for`. It gives the head of a `while`, and the end of each turn.
    #[inline(never)]
    fn for_head(&mut self, at: At) -> Checked<(String, String, Option<Count>)> {
        self.expect("(")?;
        let counter = self.variables.len();
        self.simple_statement()?;
        let condition = self.next;
        let test =
            self.apart(|it| if it.peek().text == ";" { Ok("1".into()) } else { it.condition() })?;
        self.expect(";")?;
        let step = self.next;
        let (_, tail) =
            self.apart(|it| (it.peek().text != ")").then(|| it.expression()).transpose())?;
        self.expect(")")?;
        let (body, mut count) = (self.next, None);
        if self.variables.len() == counter + 1 && test.1.is_empty() {
            count = self.count(counter, [condition, step, body], at);
            if count.is_none()
                && let Some(turns) = self.float_turns(counter, [condition, step, body])
            {
                self.spend(turns / 8)?;
                let head = format!("{at}for {} in range({turns}) {{", self.writer.temporary());
                count = (turns < MOST_FLOAT_TURNS).then(|| Count {
                    head,
                    variables: vec![counter],
                    keeps_step: true,
                });
            }
            self.next = body;
        }
        Ok((while_head(&test, at), joined(&tail), count))
    }

    /// Reads the condition and the step again, for a head such as `int i = a; i < b; i++`.
    fn count(&mut self, counter: usize, [condition, step, body]: [At; 3], at: At) -> Option<Count> {
        let variable = &self.variables[counter];
        let (name, scalar) = (self.token(variable.at).text, variable.ty.scalar()?);
        let starts_whole = variable.constant.is_some_and(|start| start.fract() == 0.0);
        let (sign, stride) = match &self.tokens[step.0..body.0 - 1] {
            [own, sign] | [sign, own] if own.text == name => (sign.text, 1.0),
            [own, sign, by] if own.text == name && by.kind == Kind::Number => {
                (sign.text, by.number().ok()?.1)
            }
            _ => return None,
        };
        let (stride, comparison) = match (sign, self.token(At(condition.0 + 1)).text) {
            _ if self.token(condition).text != name || stride < 1.0 || stride.fract() != 0.0 => {
                return None;
            }
            _ if scalar == Scalar::Float && !starts_whole => return None,
            ("++" | "+=", comparison @ ("<" | "<=")) => (stride, comparison),
            ("--" | "-=", comparison @ (">" | ">=")) if scalar != Scalar::Uint => {
                (-stride, comparison)
            }
            _ => return None,
        };
        self.next = At(condition.0 + 2);
        self.reads.clear();
        let level = precedence(comparison)?;
        let (bound, lines) = self.apart(|this| this.binary(level)).ok()?;
        let given = bound.ty.scalar()?;
        // Between int and uint, a negative number changes its value.
        let is_mixed = given.is_integer() && scalar.is_integer() && given != scalar;
        if self.next.0 + 1 != step.0
            || !lines.is_empty()
            || is_mixed
            || self.reads.contains(&counter)
            || bound.constant.is_some_and(|it| it.abs() > LARGEST_BOUND)
        {
            return None;
        }
        let (rounding, past) = match comparison {
            "<" => ("ceil", ""),
            "<=" => ("floor", " + 1"),
            ">" => ("floor", ""),
            _ => ("ceil", " - 1"),
        };
        let Variable { name: own, constant, .. } = &self.variables[counter];
        let start = constant.map_or(own.clone(), |it| it.to_string());
        let end = match (given, bound.constant) {
            (Scalar::Float, Some(constant)) => {
                format!("{rounding}({})", f64::from(constant as f32))
            }
            (Scalar::Float, None) => format!("{rounding}({})", bound.text),
            _ => bound.text,
        };
        let head = format!("{at}for {own} in range({start}, {end}{past}, {stride}) {{");
        let variables = self.reads.drain(..).chain([counter]).collect();
        Some(Count { head, variables, keeps_step: false })
    }

    /// The turns that a graphics card takes for a head of constants, such as `float i = 0.; i < 1.;
    /// i += .1`. They depend on rounding: in double, that would take one more.
    fn float_turns(&mut self, counter: usize, [condition, step, body]: [At; 3]) -> Option<usize> {
        let variable = &self.variables[counter];
        let start = variable.constant.filter(|_| variable.ty.scalar() == Some(Scalar::Float))?;
        let name = self.token(variable.at).text;
        // Reads the counter, a sign and a constant, up to the token before `end`.
        let mut operation = |from: At, end: At, level: u8| {
            match &self.tokens[from.0..end.0 - 1] {
                [own, sign] | [sign, own] if own.text == name => return Some((sign.text, 1.0)),
                [own, ..] if own.text == name => self.next = At(from.0 + 2),
                _ => return None,
            }
            let constant = self.trial(|this| this.binary(level)).ok()?.constant?;
            (self.next.0 + 1 == end.0).then(|| (self.token(At(from.0 + 1)).text, constant))
        };
        let (comparison, bound) = operation(condition, step, precedence("<")?)?;
        let (sign, stride) = operation(step, body, 0)?;
        let holds = match comparison {
            "<" => f32::lt,
            "<=" => f32::le,
            ">" => f32::gt,
            ">=" => f32::ge,
            _ => return None,
        };
        let sign = ["++", "--", "+=", "-=", "*=", "/="].contains(&sign).then(|| &sign[..1])?;
        let (mut value, mut turns) = (start, 0);
        while turns < MOST_FLOAT_TURNS && holds(&(value as f32), &(bound as f32)) {
            (value, turns) = (fold_floats(sign, value, stride)?, turns + 1);
        }
        Some(turns)
    }
}
