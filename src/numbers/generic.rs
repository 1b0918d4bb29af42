//! Programs in any number type that Rust code defines.

use super::lacks;
use super::loops::Turns;
use super::plan::{Plan, PlanOp, operation};
use super::planner::Style;
use super::tape::{Machine, SlotLoop, SlotStep, SlotTape};
use crate::base::error::Result;
use crate::base::fpenv::in_default_mode;
use crate::graph::{Data, Graph, Op, Sources};
use crate::lower::CallOrder;
use crate::math::{Primitive, multiply_out};
use crate::run::Counts;

/// An operation of a [`Number`], on exactly as many operands as it takes.
pub type Operation<N> = fn(&[N]) -> N;

/// A host function in a [`Number`]: it takes arguments and results, and says if it succeeded.
pub type HostOperation<N> = fn(&[N], &mut [N]) -> bool;

/// A number type that an [`Evaluator`] runs programs in. Nothing is folded in double first.
///
/// ```
/// use hotexpr::{Evaluator, Number, Operation, Program};
///
/// #[derive(Clone, Copy, Debug, PartialEq)]
/// struct Modulo7(i64);
///
/// impl Number for Modulo7 {
///     const NAME: &str = "modular";
///     fn from_f64(value: f64) -> Self { Self(value as i64 % 7) }
///     fn to_f64(self) -> f64 { self.0 as f64 }
///     fn operation(name: &str) -> Option<Operation<Self>> {
///         match name {
///             "+" => Some(|x| Self((x[0].0 + x[1].0) % 7)),
///             "*" => Some(|x| Self(x[0].0 * x[1].0 % 7)),
///             _ => None,
///         }
///     }
/// }
///
/// let mut value = [Modulo7(0)];
/// Evaluator::new(&Program::compile("x^30 + 9", None)?)?.eval(&[Modulo7(3)], &[], &mut value)?;
/// assert_eq!(value, [Modulo7(3)]);
/// let error = Evaluator::<Modulo7>::new(&Program::compile("sin(x)", None)?).unwrap_err();
/// assert_eq!(error.message(), "unsupported operation: 'sin' has no modular form");
/// # Ok::<(), hotexpr::Error>(())
/// ```
pub trait Number: Copy {
    /// What errors call the type.
    const NAME: &str;

    /// The number that a double is exactly: a literal, or an entry of a table or a host's array.
    fn from_f64(value: f64) -> Self;

    /// `digits * 10^exponent`, for a literal, `pi` or `e` that no double holds. `digits` has the
    /// first 38.
    fn from_decimal(digits: u128, exponent: i32, nearest: f64) -> Self {
        let _ = (digits, exponent);
        Self::from_f64(nearest)
    }

    /// The number as a double, to decide a branch (anything but 0 is true) or to index an array.
    fn to_f64(self) -> f64;

    /// `+`, `-`, `*`, `/`, `neg`, `pow`, `<`, `<=`, `==`, `!=`, or the first name of a built-in that
    /// is not a formula of others. A comparison gives 1 or 0. Whole powers use `*` and `/`.
    fn operation(name: &str) -> Option<Operation<Self>>;

    /// This type's form of a host function.
    fn host_function(name: &str) -> Option<HostOperation<Self>> {
        let _ = name;
        None
    }
}

#[derive(Debug)]
enum NumberStep<N> {
    None,
    Constant(N),
    Apply(Operation<N>),
    /// With the division that a negative exponent needs.
    Power(Operation<N>, Option<Operation<N>>),
    Host(HostOperation<N>),
}

/// A program made ready for the number type `N`.
#[derive(Debug)]
pub struct Evaluator<N> {
    tape: SlotTape,
    actions: Vec<NumberStep<N>>,
    tables: Vec<Vec<N>>,
    counts: Counts,
    sources: Sources,
}

impl<N: Number> Evaluator<N> {
    pub(crate) fn of_graph(graph: &Graph) -> Result<Self> {
        in_default_mode(|| {
            let counts = Counts::of(&graph.inputs, &graph.params, &graph.outputs);
            let order = CallOrder::new(graph)?;
            let graph = order.as_ref().map_or(graph, |order| &order.graph);
            let tape = SlotTape::new(Plan::new(graph, Style::Exact), true);
            let mut tables = vec![Vec::new(); tape.plan.tables.len()];
            let mut actions: Vec<_> = tape.plan.steps.iter().map(|_| NumberStep::None).collect();
            for index in tape.live() {
                actions[index] = action(graph, &tape.plan, index)?;
                if let PlanOp::Lookup(at) = tape.plan.steps[index].code
                    && tables[at as usize].is_empty()
                {
                    tables[at as usize] = Self::entries(&tape.plan.tables[at as usize])?;
                }
            }
            Ok(Self { tape, actions, tables, counts, sources: graph.sources.clone() })
        })
    }

    /// A table's formula has no table with a formula, so this nests once.
    fn entries(data: &Data) -> Result<Vec<N>> {
        let mut entries: Vec<_> = data.values.iter().map(|&value| N::from_f64(value)).collect();
        if let Some(formula) = &data.formula {
            Self::of_graph(formula)?.eval(&[], &[], &mut entries)?;
        }
        Ok(entries)
    }

    /// Evaluates one point, with rounding to nearest and no floating-point traps.
    pub fn eval(&self, inputs: &[N], params: &[N], outputs: &mut [N]) -> Result<()> {
        self.counts.check(Counts::of(inputs, params, outputs))?;
        in_default_mode(|| {
            let zero = N::from_f64(0.0);
            let slots = vec![zero; self.tape.slot_count];
            let results = vec![zero; self.tape.plan.result_count()];
            let (variables, turns) = ([inputs, params], Turns::new());
            let mut run = Evaluation { evaluator: self, variables, slots, results, turns };
            let bound = self.tape.plan.check_arrays::<f64>(&self.sources);
            bound
                .and_then(|()| self.tape.run(&mut run))
                .inspect_err(|_| outputs.fill(N::from_f64(f64::NAN)))?;
            for (output, &step) in outputs.iter_mut().zip(&self.tape.plan.outputs) {
                *output = run.slots[self.tape.slot(step)];
            }
            Ok(())
        })
    }
}

fn action<N: Number>(graph: &Graph, plan: &Plan, index: usize) -> Result<NumberStep<N>> {
    let node = graph.node(plan.steps[index].node);
    let find = |primitive: PlanOp| {
        let name = operation(primitive).0;
        let written = if let Op::Call(builtin) = node.op { builtin.name() } else { name };
        N::operation(name).ok_or_else(|| lacks(graph, node.span, written, N::NAME))
    };
    let primitive = |primitive| find(PlanOp::Primitive(primitive));
    Ok(match plan.steps[index].code {
        PlanOp::Constant(at) => {
            let literal = plan.literals[at as usize];
            NumberStep::Constant(match literal.decimal {
                Some(decimal) => N::from_decimal(decimal.digits, decimal.exponent, literal.nearest),
                None => N::from_f64(literal.nearest),
            })
        }
        code @ (PlanOp::Primitive(_) | PlanOp::Kernel(_)) => NumberStep::Apply(find(code)?),
        PlanOp::Square => NumberStep::Apply(primitive(Primitive::Mul)?),
        PlanOp::IsNan => NumberStep::Apply(primitive(Primitive::NotEqual)?),
        PlanOp::Lookup(_) | PlanOp::Entry(_) => NumberStep::Apply(primitive(Primitive::Floor)?),
        PlanOp::Power(exponent) => {
            let divide = (exponent < 0).then(|| primitive(Primitive::Div)).transpose()?;
            NumberStep::Power(primitive(Primitive::Mul)?, divide)
        }
        PlanOp::Host(site) => {
            let name = &plan.sites[site as usize].function.name;
            let missing = || lacks(graph, node.span, name, N::NAME);
            NumberStep::Host(N::host_function(name).ok_or_else(missing)?)
        }
        _ => NumberStep::None,
    })
}

struct Evaluation<'a, N> {
    evaluator: &'a Evaluator<N>,
    variables: [&'a [N]; 2],
    slots: Vec<N>,
    results: Vec<N>,
    turns: Turns<N>,
}

impl<N: Number> Machine for Evaluation<'_, N> {
    fn truth(&self, slot: u32) -> [bool; 2] {
        let holds = self.slots[slot as usize].to_f64() != 0.0;
        [holds, !holds]
    }

    fn enter(&mut self, SlotLoop { slots, .. }: &SlotLoop) {
        self.turns.carry(&mut self.slots, (slots.first(), slots), |value, _| value);
    }

    fn test(&mut self, SlotLoop { slots, .. }: &SlotLoop) -> Result<[bool; 2]> {
        let wanted @ [goes_on, _] = self.truth(slots.condition());
        if goes_on {
            self.turns.take(slots, &self.evaluator.sources)?;
        }
        Ok(wanted)
    }

    fn advance(&mut self, SlotLoop { slots, .. }: &SlotLoop, [goes_on, _]: [bool; 2]) -> bool {
        if goes_on {
            self.turns.carry(&mut self.slots, (slots.next(), slots), |value, _| value);
        }
        goes_on
    }

    #[inline]
    fn execute(&mut self, index: usize, instruction: &SlotStep) -> Result<()> {
        let Evaluator { tape, actions, tables, sources, .. } = self.evaluator;
        let operands = instruction.operands.map(|slot| self.slots[slot as usize]);
        let [a, b, c] = operands;
        self.slots[instruction.result as usize] = match (instruction.code, &actions[index]) {
            (PlanOp::Input(at), _) => self.variables[0][at as usize],
            (PlanOp::Param(at), _) => self.variables[1][at as usize],
            (PlanOp::Result(at), _) => self.results[at as usize],
            (_, &NumberStep::Constant(value)) => value,
            (PlanOp::Square | PlanOp::IsNan, NumberStep::Apply(apply)) => apply(&[a, a]),
            (PlanOp::Lookup(at), NumberStep::Apply(floor)) => {
                tables[at as usize][tape.plan.tables[at as usize].position(floor(&[a]).to_f64())]
            }
            (PlanOp::Length(at, axis), _) => {
                N::from_f64(tape.plan.arrays[at as usize].view().lengths[usize::from(axis)])
            }
            (PlanOp::Entry(at), NumberStep::Apply(floor)) => {
                let view = tape.plan.arrays[at as usize].view();
                N::from_f64(view.at([a, b].map(|index| floor(&[index]).to_f64())))
            }
            (_, NumberStep::Apply(apply)) => {
                apply(&operands[..tape.plan.steps[index].arity.into()])
            }
            (PlanOp::Power(exponent), NumberStep::Power(times, divide)) => {
                let one = N::from_f64(1.0);
                let power = multiply_out(exponent.unsigned_abs(), one, a, |x, y| times(&[x, y]));
                divide.map_or(power, |divide| divide(&[one, power]))
            }
            (PlanOp::Host(at), NumberStep::Host(call)) => {
                let site = &tape.plan.sites[at as usize];
                let arguments: Vec<_> =
                    site.arguments.iter().map(|&it| self.slots[tape.slot(it)]).collect();
                if !call(&arguments, &mut self.results[site.results.clone()]) {
                    return Err(tape.plan.failure(index, sources));
                }
                a
            }
            (PlanOp::Require, _) if a.to_f64() == 0.0 => {
                return Err(tape.plan.failure(index, sources));
            }
            (PlanOp::Branch(_), _) if a.to_f64() == 0.0 => c,
            _ => b,
        };
        Ok(())
    }
}
