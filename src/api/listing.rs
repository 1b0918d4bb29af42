//! The interpreter's tape in a form that hosts can walk, count and print.

use std::collections::BTreeMap;
use std::fmt;

use super::Program;
use crate::base::error::Result;
use crate::graph::builtin_with;
use crate::graph::builtins::Body;
use crate::lower::{DagOp, Field, LoweredTape};
use crate::math::Primitive;

/// What a program computes in double, after folding constants and sharing equal work.
///
/// It displays as text, an instruction a line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tape {
    /// In the order of running. The value of each goes by its position here.
    pub instructions: Vec<Instruction>,
    /// The instruction that gives each output.
    pub outputs: Vec<usize>,
    /// The numbers that `lookup` reads, by its `index`.
    pub tables: Vec<Vec<f64>>,
}

/// One step of a [`Tape`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instruction {
    /// Such as `input`, `constant`, `add` or `sin`.
    pub op: String,
    /// Earlier instructions.
    pub operands: Vec<usize>,
    /// Which input, parameter, table, axis, argument or result it is about; otherwise 0.
    pub index: usize,
    /// The value of a `constant`; otherwise 0.
    pub value: f64,
    /// The name of an input, a parameter, or a host's function or array; otherwise empty.
    pub name: String,
}

/// The steps that compute nothing.
const BOOKKEEPING: &str = "input param constant guard guard_not end_guard site argument result \
                           length last_index stride cell loop exit_unless assign end_loop";

impl Program {
    /// The instructions that evaluate the program.
    ///
    /// ```
    /// let tape = hotexpr::Program::compile("sin(x)*(1 + 2)", None)?.tape()?;
    /// assert_eq!(tape.operation_counts(), [("mul", 1), ("sin", 1)]);
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    pub fn tape(&self) -> Result<Tape> {
        let tape = self.compiled.lower::<f64, _>(|lowered| Ok(lowered.for_interpreter()))?;
        Ok(Tape {
            instructions: (0..tape.steps.len()).map(|at| self.instruction(&tape, at)).collect(),
            outputs: tape.outputs.iter().map(|output| output.index()).collect(),
            tables: tape.externals.tables.iter().map(|table| table.values()).collect(),
        })
    }

    fn instruction(&self, tape: &LoweredTape, at: usize) -> Instruction {
        let (step, graph) = (tape.steps[at], self.graph());
        let mut operands: Vec<_> = step.operands().iter().map(|operand| operand.index()).collect();
        let (mut index, mut value, mut name) = (0, 0.0, "");
        match step.op {
            DagOp::Constant(bits) => value = f64::from_bits(bits),
            DagOp::Truth(holds) => value = holds.into(),
            DagOp::Input(i) => (index, name) = (i, &graph.inputs[i as usize]),
            DagOp::Param(i) => (index, name) = (i, &graph.params[i as usize]),
            DagOp::Lookup(i) | DagOp::Argument(i) | DagOp::Result(i) => index = i,
            DagOp::Host(site) => name = &tape.externals.sites[site as usize].function.name,
            DagOp::Entry(array) => name = &tape.externals.arrays[array as usize].name,
            DagOp::Field { array, field, .. } => {
                let (Field::Length(axis) | Field::Last(axis) | Field::Stride(axis)) = field;
                (index, name) = (axis.into(), &tape.externals.arrays[array as usize].name);
            }
            DagOp::Call(kernel) => operands.truncate(kernel.arity()),
            _ => {}
        }
        let op = public_name(step.op).to_owned();
        Instruction { op, operands, index: index as usize, value, name: name.to_owned() }
    }
}

/// Hosts match on these names, so they stay when a variant is renamed.
fn public_name(op: DagOp) -> &'static str {
    match op {
        DagOp::Input(_) => "input",
        DagOp::Param(_) => "param",
        DagOp::Constant(_) | DagOp::Truth(_) => "constant",
        DagOp::Primitive(primitive) => primitive_name(primitive),
        DagOp::Call(kernel) => builtin_with(Body::Kernel(kernel)).name(),
        DagOp::Lookup(_) => "lookup",
        DagOp::Site { .. } => "site",
        DagOp::Argument(_) => "argument",
        DagOp::Host(_) => "host",
        DagOp::Result(_) => "result",
        DagOp::Guard(true) => "guard",
        DagOp::Guard(false) => "guard_not",
        DagOp::EndGuard => "end_guard",
        DagOp::Field { field: Field::Length(_), .. } => "length",
        DagOp::Field { field: Field::Last(_), .. } => "last_index",
        DagOp::Field { field: Field::Stride(_), .. } => "stride",
        DagOp::Offset => "offset",
        DagOp::Entry(_) => "entry",
        DagOp::Cell { .. } => "cell",
        DagOp::LoopHead => "loop",
        DagOp::ExitUnless => "exit_unless",
        DagOp::Assign => "assign",
        DagOp::EndLoop => "end_loop",
        _ => unreachable!("{op:?} is on no interpreter's tape"),
    }
}

#[rustfmt::skip]
fn primitive_name(primitive: Primitive) -> &'static str {
    use Primitive::*;
    match primitive {
        Add => "add", Sub => "sub", Mul => "mul", Div => "div", MulAdd => "mul_add",
        MulSub => "mul_sub", NegMulAdd => "neg_mul_add", Scale => "scale", Sqrt => "sqrt",
        Neg => "neg", Abs => "abs", Floor => "floor", Ceil => "ceil", Trunc => "trunc",
        Rint => "rint", MinUnchecked => "lesser", MaxUnchecked => "greater", Min => "min", Max => "max",
        Less => "less", LessEqual => "less_equal", Equal => "equal", NotEqual => "not_equal",
        Unordered => "unordered", IntLess => "int_less", MaskAnd => "mask_and", MaskOr => "mask_or",
        MaskAndNot => "mask_and_not", MaskNot => "mask_not", Select => "select", And => "and",
        Or => "or", Xor => "xor", IntAdd => "int_add", IntSub => "int_sub",
        ShiftLeft => "shift_left", ShiftRight => "shift_right", RotateWord => "rotate_word",
    }
}

impl Tape {
    /// How often each operation occurs, in alphabetical order. Those in branches all count.
    pub fn operation_counts(&self) -> Vec<(&str, usize)> {
        let mut counts = BTreeMap::new();
        let computes = |it: &&Instruction| !BOOKKEEPING.split(' ').any(|op| op == it.op);
        for instruction in self.instructions.iter().filter(computes) {
            *counts.entry(&*instruction.op).or_default() += 1;
        }
        counts.into_iter().collect()
    }
}

impl fmt::Display for Tape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (at, Instruction { op, operands, index, value, name }) in (0..).zip(&self.instructions)
        {
            write!(out, "%{at} = {op}")?;
            match &**op {
                "constant" => write!(out, " {value:?}")?,
                "lookup" | "argument" | "result" => write!(out, " {index}")?,
                "length" | "last_index" | "stride" => write!(out, " {name} {index}")?,
                _ if !name.is_empty() => write!(out, " {name}")?,
                _ => {}
            }
            operands.iter().try_for_each(|operand| write!(out, " %{operand}"))?;
            writeln!(out)?;
        }
        (0..).zip(&self.outputs).try_for_each(|(index, at)| writeln!(out, "output {index} = %{at}"))
    }
}
