//! From a complex program to a real one, with two numbers in place of each, for any engine.

mod arithmetic;
mod functions;
mod loops;

use std::iter::zip;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lacks;
use super::plan::{Plan, PlanOp, PlanStep, operation};
use super::planner::Style;
use super::tape::SlotTape;
use crate::base::error::{Error, Result, Status};
use crate::front::FORMULAS;
use crate::graph::builtins::{Body, ComplexForm, ComplexPart, KernelFacts, facts_of};
use crate::graph::{Graph, HostFunction, NodeId, Op, Operator, Output, builtin_with};
use crate::math::{Kernel, Primitive, multiply_out};
use crate::passes::constants::fold;
use arithmetic::{Complex, ComplexEmitter, Component, PLUS_ZERO};

struct Lowering<'a> {
    graph: &'a Graph,
    plan: &'a Plan,
    emit: ComplexEmitter,
    values: Vec<Complex>,
    /// By step, whether it is real and never below zero, so that its root and logarithm are real.
    never_negative: Vec<bool>,
    results: Vec<Complex>,
    /// By the step of a carried value, the position of its real part in the real loop.
    positions: FxHashMap<u32, u32>,
}

impl Lowering<'_> {
    fn lower(&mut self, index: usize) -> Result<()> {
        let value = self.step(index)?;
        self.never_negative[index] = value.is_real() && self.is_never_negative(index);
        self.values[index] = value;
        Ok(())
    }

    fn step(&mut self, index: usize) -> Result<Complex> {
        use Primitive::*;
        let step = &self.plan.steps[index];
        let stays_real = self.stays_real(step);
        let (node, emit) = (self.graph.node(step.node), &mut self.emit);
        emit.span = node.span;
        let [a, b, c] = step.operands.map(|operand| self.values[operand as usize]);
        let is_real = a.is_real() && b.is_real() && c.is_real();
        Ok(match step.code {
            PlanOp::Input(at) => emit.variable(Op::Input, at),
            PlanOp::Param(at) => emit.variable(Op::Param, at),
            PlanOp::Constant(at) => Complex::real(match node.op {
                Op::Constant(_) => emit.push(node.op.clone(), &[]),
                _ => emit.number(self.plan.literals[at as usize].nearest),
            }),
            PlanOp::Primitive(Add) => emit.add(a, b),
            PlanOp::Primitive(Sub) => emit.subtract(a, b),
            PlanOp::Primitive(Mul) | PlanOp::Square => emit.multiply(a, b),
            PlanOp::Primitive(Div) => emit.divide(a, b),
            PlanOp::Primitive(Neg) => emit.negate(a),
            PlanOp::Power(exponent) => {
                let one = Complex::real(emit.number(1.0));
                // Multiplying by 1 could change the sign of a zero, so `None` stands for it.
                let times = |x: Option<Complex>, y: Option<Complex>| {
                    x.zip(y).map(|(x, y)| emit.multiply(x, y)).or(y)
                };
                let power = multiply_out(exponent.unsigned_abs(), None, Some(a), times);
                let power = power.unwrap_or(one);
                let power = if exponent < 0 { emit.divide(one, power) } else { power };
                if exponent == 0 { self.after(a, power) } else { power }
            }
            PlanOp::Primitive(Equal | NotEqual) | PlanOp::IsNan => {
                Complex::real(emit.compare(step.code == PlanOp::Primitive(Equal), a, b))
            }
            PlanOp::Branch(_) => {
                let condition = emit.truth(a);
                emit.each_part(b, c, |emit, b, c| emit.apply(Operator::If, &[condition, b, c]))
            }
            PlanOp::Require => {
                let (condition, (message, _)) =
                    (emit.truth(a), &self.plan.messages[&(index as u32)]);
                b.map(|part| emit.push(Op::Require(message.clone()), &[condition, part]))
            }
            PlanOp::After => self.after(a, b),
            PlanOp::Host(site) => self.call_host(site as usize)?,
            PlanOp::Result(at) => self.results[at as usize],
            PlanOp::Loop(at) => self.begin_loop(at),
            PlanOp::Carried(_) => self.carried(Op::Carried, a, index as u32),
            PlanOp::Repeat(at) => self.repeat(at),
            PlanOp::Final => self.carried(Op::Final, a, step.operands[1]),
            PlanOp::Length(array, axis) => {
                let array = self.plan.arrays[array as usize].clone();
                Complex::real(emit.push(Op::Length(array, axis.into()), &[]))
            }
            PlanOp::Part(ComplexPart::Unit) => {
                Complex { re: PLUS_ZERO, im: Component::Any(emit.number(1.0)) }
            }
            PlanOp::Part(ComplexPart::Conj) => emit.conjugate(a),
            PlanOp::Part(part) => {
                let [re, im] = emit.parts(a);
                let value = match part {
                    ComplexPart::Arg => emit.call(Body::Kernel(Kernel::Atan2), &[im, re]),
                    _ => [re, im][usize::from(part == ComplexPart::Im)],
                };
                self.after(a, Complex::real(value))
            }
            _ if is_real && stays_real => {
                let operands = [a, b, c].map(|operand| self.emit.parts(operand)[0]);
                let op = match step.code {
                    PlanOp::Lookup(table) => Op::Lookup(self.plan.tables[table as usize].clone()),
                    PlanOp::Entry(array) => Op::Entry(self.plan.arrays[array as usize].clone()),
                    code => operation(code).1,
                };
                Complex::real(self.emit.push(op, &operands[..step.arity.into()]))
            }
            PlanOp::Primitive(MulAdd) => {
                let product = emit.multiply(a, b);
                emit.add(product, c)
            }
            code => emit.function(code, a, b).ok_or_else(|| refusal(self.graph, step))?,
        })
    }

    /// Whether a step on real numbers gives a real one. A function without a complex form does.
    fn stays_real(&self, step: &PlanStep) -> bool {
        let is_safe = self.never_negative[step.operands[0] as usize];
        match step.code {
            _ if step.folded.is_some_and(|value| !value.is_nan()) => true,
            PlanOp::Primitive(Primitive::Sqrt) => is_safe,
            PlanOp::Kernel(kernel) => {
                let facts @ KernelFacts { domain, complex, .. } = facts_of(kernel);
                let least = if is_safe { 0.0 } else { f64::MIN };
                let is_inside = domain.contains(&least) && domain.contains(&f64::MAX);
                is_inside && facts.gap() == 0.0
                    || matches!(complex, ComplexForm::Missing | ComplexForm::RealOnly)
            }
            _ => true,
        }
    }

    fn is_never_negative(&self, index: usize) -> bool {
        use Primitive::*;
        let step = &self.plan.steps[index];
        let [a, b, c] = step.operands.map(|operand| self.never_negative[operand as usize]);
        match step.code {
            _ if step.folded.is_some() => step.folded >= Some(0.0),
            PlanOp::Primitive(Abs | Sqrt) | PlanOp::Square => true,
            PlanOp::Kernel(it) => it == Kernel::Pow || builtin_with(Body::Kernel(it)).is_unsigned,
            PlanOp::Power(exponent) => a || exponent % 2 == 0,
            PlanOp::Primitive(Add | Mul | Div | Min) => a && b,
            PlanOp::Primitive(Max) => a || b,
            PlanOp::Branch(_) => b && c,
            PlanOp::Carried(_) => self.never_negative[index],
            PlanOp::Final => b,
            PlanOp::Length(..) => true,
            _ => false,
        }
    }

    /// `value`, but failing wherever a part of `first` does.
    fn after(&mut self, first: Complex, value: Complex) -> Complex {
        let Plan { messages, sites, loops, arrays, .. } = self.plan;
        let can_fail = messages.len() + sites.len() + loops.len() + arrays.len() > 0;
        let parts = first.nonzero_parts().filter(|_| can_fail);
        parts.fold(value, |value, part| value.map(|it| self.emit.push(Op::After, &[part, it])))
    }

    fn call_host(&mut self, site: usize) -> Result<Complex> {
        let site = &self.plan.sites[site];
        let arguments: Vec<_> = site.arguments.iter().map(|&at| self.values[at as usize]).collect();
        let (function, width) = match site.function.complex.clone() {
            Some(form) => {
                let compute =
                    move |given: &[f64], results: &mut [f64]| form.call(2, given, results);
                let count = 2 * arguments.len();
                let mut function = HostFunction::new(&site.function.name, count..=count, compute);
                (function.result_count, function.pure) =
                    (2 * site.results.len(), site.function.pure);
                (Arc::new(function), 2)
            }
            None if arguments.iter().all(|it| it.is_real()) => (site.function.clone(), 1),
            None => {
                let hint = "the host can give its function a complex form";
                return Err(
                    lacks(self.graph, site.span, &site.function.name, "complex").with_hint(hint)
                );
            }
        };
        let emit = &mut self.emit;
        let parts = arguments.into_iter().flat_map(|it| emit.parts(it).into_iter().take(width));
        let parts: Vec<_> = parts.collect();
        let call = emit.push(Op::Host(function, (width * site.results.len()) as u32), &parts);
        for (at, result) in self.results[site.results.clone()].iter_mut().enumerate() {
            let mut part = |offset| emit.push(Op::Result((width * at + offset) as u32), &[call]);
            *result = Complex::real(part(0));
            if width == 2 {
                result.im = Component::Any(part(1));
            }
        }
        Ok(Complex::real(call))
    }
}

/// Why a step takes no complex number.
fn refusal(graph: &Graph, step: &PlanStep) -> Error {
    let node = graph.node(step.node);
    if matches!(step.code, PlanOp::Kernel(it) if facts_of(it).complex == ComplexForm::Missing) {
        return lacks(graph, node.span, operation(step.code).0, "complex");
    }
    let name = graph.sources.text(node.span);
    let message = format!("type mismatch: expected real number for '{name}', found complex number");
    let hint = "complex numbers have no order, and re, im, abs and arg no derivative: \
                use re(z), im(z) or abs(z) where a real number is needed";
    graph.sources.locate(Error::new(Status::TypeMismatch, message).with_hint(hint), node.span)
}

/// `z` gives `z_re` and `z_im`, and `u[3]` gives `u_3_re` and `u_3_im`.
pub(crate) fn names_of_parts<const N: usize>(name: &str, suffixes: [&str; N]) -> [String; N] {
    let stem = name.replace('[', "_").replace(']', "");
    suffixes.map(|suffix| if name.is_empty() { String::new() } else { format!("{stem}{suffix}") })
}

pub(crate) fn in_parts(graph: &Graph, max_operations: usize) -> Result<Graph> {
    let tape = SlotTape::new(Plan::new(graph, Style::Complex), false);
    let (plan, unset) = (&tape.plan, Complex::real(NodeId(0)));
    let mut lowering = Lowering {
        graph,
        plan,
        emit: ComplexEmitter::new(graph.sources.clone(), max_operations),
        values: vec![unset; plan.steps.len()],
        never_negative: vec![false; plan.steps.len()],
        results: vec![unset; plan.result_count()],
        positions: FxHashMap::default(),
    };
    if !plan.loops.is_empty() {
        lowering.settle_carried(tape.live())?;
    }
    for index in tape.live() {
        lowering.lower(index)?;
        lowering.emit.check()?;
    }
    let names = |name: &String| names_of_parts(name, ["_re", "_im"]);
    let mut outputs = Vec::new();
    for (output, &step) in graph.outputs.iter().zip(&plan.outputs) {
        let parts = lowering.emit.parts(lowering.values[step as usize]);
        outputs.extend(zip(names(&output.name), parts).map(|(name, node)| Output { name, node }));
    }
    let [inputs, params] =
        [&graph.inputs, &graph.params].map(|it| it.iter().flat_map(names).collect());
    let mut real = lowering.emit.builder.finish(inputs, params, outputs);
    for (name, &value) in &graph.defaults {
        real.defaults.extend(names(name).into_iter().zip([value, 0.0]));
    }
    real.arrays.clone_from(&graph.arrays);
    real.drop_unused();
    Ok(real)
}

/// The parts of each output that is a constant. None is, if a step refuses a complex number: the
/// whole program then reports that.
pub(crate) fn fold_in_parts(graph: &Graph) -> Vec<Option<[f64; 2]>> {
    let Ok(real) = in_parts(graph, usize::MAX) else { return vec![None; graph.outputs.len()] };
    fold(&real, &FORMULAS).chunks(2).map(|parts| Some([parts[0]?, parts[1]?])).collect()
}
