//! A tape as statements.
//!
//! Guards and loops are jumps, since a tape may nest them deeper than a compiler takes blocks. C++
//! lets no jump pass an initialiser, so what lies between jumps is declared ahead of them.

use std::fmt::Write;

use super::operations::{Expression, Form, Kind};
use super::{Places, Unit};
use crate::lower::{DagNode, DagOp, Field, InterpretedOp as View, LoweredTape, Value};
use crate::math::Primitive;

/// A longer expression gets a name, even if it is used only once.
const LONGEST_IN_PLACE: usize = 64;
const DEEPEST_INDENT: usize = 8;

/// A guard or a loop that has not ended yet.
struct Open {
    start: usize,
    end: usize,
    /// Its line that gives a value to whatever it may skip and a later step reads.
    zeroing: usize,
}

struct Writer<'a> {
    unit: &'a mut Unit,
    stem: &'a str,
    values: Vec<Option<Expression>>,
    lines: Vec<String>,
    open: Vec<Open>,
    /// The line that declares the values of the outermost guard or loop.
    declarations: usize,
    named: usize,
}

/// Of each step.
#[derive(Clone, Copy, Default)]
struct Uses {
    count: usize,
    /// The last step that reads it; for a guard or a loop, its end.
    last: usize,
    /// How many jumps, labels and assignments come before it.
    stretch: usize,
}

fn operands(step: &DagNode) -> &[Value] {
    match step.op {
        DagOp::Call(kernel) => &step.args[..kernel.arity()],
        _ => step.operands(),
    }
}

fn uses(tape: &LoweredTape) -> Vec<Uses> {
    let (mut uses, mut open) = (vec![Uses::default(); tape.steps.len()], Vec::new());
    let mut stretch = 0;
    for (at, step) in tape.steps.iter().enumerate() {
        for operand in operands(step) {
            let used = &mut uses[operand.index()];
            (used.count, used.last) = (used.count + 1, at);
        }
        uses[at].stretch = stretch;
        stretch += usize::from(!step.op.has_value());
        match step.op {
            DagOp::Guard(_) | DagOp::LoopHead => open.push(at),
            DagOp::EndGuard | DagOp::EndLoop => uses[open.pop().expect("one is open")].last = at,
            _ => {}
        }
    }
    tape.outputs.iter().for_each(|output| uses[output.index()].last = usize::MAX);
    uses
}

impl Unit {
    /// The statements of a tape that calls no host function, and its outputs. Each name and label
    /// that they bring in is `stem` and a count.
    pub fn statements(
        &mut self,
        tape: &LoweredTape,
        stem: &str,
        places: &dyn Places,
    ) -> (String, Vec<Expression>) {
        let (values, lines, open, declarations, named) = Default::default();
        let mut writer = Writer { unit: self, stem, values, lines, open, declarations, named };
        let uses = uses(tape);
        for (at, step) in tape.steps.iter().enumerate() {
            let value = writer.step(at, step, uses[at], places).map(|value| {
                let Uses { count, last, stretch } = uses[at];
                let stays_in_place = count == 1
                    && !matches!(step.op, DagOp::Cell { .. })
                    && value.text.len() <= LONGEST_IN_PLACE
                    && uses.get(last).is_some_and(|user| user.stretch == stretch)
                    && writer.takes_in_place(&tape.steps[last], &tape.steps);
                match step.op.is_leaf() || stays_in_place {
                    true => value,
                    false => writer.define(&value, last, matches!(step.op, DagOp::Cell { .. })),
                }
            });
            // A cell that only its own assignment names would get a warning.
            if let (DagOp::Cell { .. }, 1, Some(cell)) = (step.op, uses[at].count, &value) {
                writer.line(format_args!("(void){};", cell.text));
            }
            writer.values.push(value);
        }
        let outputs = tape.outputs.iter().map(|&it| writer.value(it).clone()).collect();
        let lines = writer.lines;
        (lines.iter().map(|line| self.text(line)).collect(), outputs)
    }
}

impl Writer<'_> {
    fn value(&self, step: Value) -> &Expression {
        self.values[step.index()].as_ref().expect("an operand has a value")
    }

    fn takes_in_place(&self, user: &DagNode, steps: &[DagNode]) -> bool {
        match user.op {
            // gcc 12 takes `0 - y` as `-y`, and so gives -0, where it sees that `y` is not -0.
            DagOp::Primitive(Primitive::Sub) => steps[user.args[0].index()].op.bits() != Some(0),
            DagOp::Primitive(primitive) => self.unit.form(primitive).is_strict(),
            // The first would be read only if its array has entries, and the second is a jump.
            DagOp::Entry(_) | DagOp::ExitUnless => false,
            _ => true,
        }
    }

    fn indent(&self) -> String {
        "    ".repeat(1 + self.open.len().min(DEEPEST_INDENT))
    }

    fn line(&mut self, text: std::fmt::Arguments) {
        self.lines.push(format!("{}{text}\n", self.indent()));
    }

    /// Gives a value a name, which steps up to `last` read.
    fn define(&mut self, value: &Expression, last: usize, changes: bool) -> Expression {
        self.named += 1;
        let (name, type_name) = (format!("{}{}", self.stem, self.named), value.kind.type_name());
        let text = &value.text;
        if self.open.is_empty() {
            let constness = if changes { "" } else { "const " };
            self.line(format_args!("{constness}{type_name} {name} = {text};"));
            return Expression::atom(name, value.kind);
        }
        _ = writeln!(self.lines[self.declarations], "    {type_name} {name};");
        let depth = self.open.partition_point(|open| open.end >= last);
        if let Some(left) = self.open.get(depth) {
            let indent = "    ".repeat(1 + depth.min(DEEPEST_INDENT));
            _ = writeln!(self.lines[left.zeroing], "{indent}{name} = 0;");
        }
        self.line(format_args!("{name} = {text};"));
        Expression::atom(name, value.kind)
    }

    /// Starts a guard or a loop with this line.
    fn begin(&mut self, start: usize, end: usize, text: std::fmt::Arguments) {
        if self.open.is_empty() {
            self.declarations = self.lines.len();
            self.lines.push(String::new());
        }
        let zeroing = self.lines.len();
        self.lines.push(String::new());
        self.line(text);
        self.open.push(Open { start, end, zeroing });
    }

    /// Writes a step that has no value, and gives that of any other.
    fn step(
        &mut self,
        at: usize,
        step: &DagNode,
        uses: Uses,
        places: &dyn Places,
    ) -> Option<Expression> {
        let given = Vec::from_iter(operands(step).iter().map(|&it| self.value(it).clone()));
        let (given, stem) = (Vec::from_iter(&given), self.stem);
        let operand = |at: usize, kind| given[at].as_kind(kind, self.unit.precision);
        let index = |kind| format!("(int){}", operand(0, kind).as_operand());
        match View::of(step.op) {
            View::Input(index) => Some(Expression::atom(places.input(index), Kind::Number)),
            View::Param(index) => Some(Expression::atom(places.param(index), Kind::Number)),
            View::Constant(bits) => Some(Expression::constant(bits)),
            View::Truth(holds) => Some(Expression::atom(["0", "1"][holds as usize], Kind::Truth)),
            // NVRTC would make this product itself, and let it be fused.
            View::Primitive(Primitive::Div)
                if let Some(reciprocal) = given[1].exact_reciprocal(self.unit.precision) =>
            {
                Some(self.unit.apply(&self.unit.form(Primitive::Mul), &[given[0], &reciprocal]))
            }
            View::Primitive(primitive) => Some(self.unit.apply(&self.unit.form(primitive), &given)),
            View::Call(kernel) => {
                let call = self.unit.call(kernel, ["$0", "$1"]);
                Some(self.unit.apply(&Form::new(call, Kind::Number, Kind::Number), &given))
            }
            View::Lookup(table) => {
                Some(Expression::atom(places.table(table, &index(Kind::Number)), Kind::Bits))
            }
            View::Field { array, field } => {
                let kind =
                    if matches!(field, Field::Stride(_)) { Kind::Bits } else { Kind::Number };
                Some(Expression::atom(places.field(array, field), kind))
            }
            View::Offset => Some(self.unit.apply(&Unit::offset_form(), &given)),
            View::Entry(array) => {
                Some(Expression::compound(places.entry(array, &index(Kind::Bits)), Kind::Number))
            }
            View::Cell {} => Some(operand(0, Kind::Number)),
            View::Assign => {
                let [cell, next] = [0, 1].map(|at| operand(at, Kind::Number).text);
                self.line(format_args!("{cell} = {next};"));
                None
            }
            View::Guard(holds) => {
                let (mask, end) = (operand(0, Kind::Truth), uses.last);
                let test = if holds { format!("!{}", mask.as_operand()) } else { mask.text };
                self.begin(at, end, format_args!("if ({test}) goto {stem}{end};"));
                None
            }
            View::LoopHead => {
                self.begin(at, uses.last, format_args!("{stem}{at}:;"));
                None
            }
            View::ExitUnless => {
                let masks = given.iter().map(|mask| format!("!{}", mask.text));
                let tests = Vec::from_iter(masks.filter(|test| test != "!1")).join(" || ");
                let test = if tests.is_empty() { "0" } else { &tests };
                let end = self.open.last().expect("a loop is open").end;
                self.line(format_args!("if ({test}) goto {stem}{end};"));
                None
            }
            end @ (View::EndGuard | View::EndLoop) => {
                if let (View::EndLoop, Some(&Open { start, .. })) = (end, self.open.last()) {
                    self.line(format_args!("goto {stem}{start};"));
                }
                self.open.pop();
                self.line(format_args!("{stem}{at}:;"));
                None
            }
            View::Site {} | View::Argument(_) | View::Host(_) | View::Result(_) => {
                unreachable!("calls of the host have been refused")
            }
        }
    }
}
