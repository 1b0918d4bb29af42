//! Intervals that hold every value of a program over a box, in real arithmetic and as the engines
//! compute it.
//!
//! | Module | Job |
//! | --- | --- |
//! | `range`, `rounding` | what is known of one value, and its arithmetic |
//! | `functions` | the range of each math kernel |
//! | `table`, `curve`, `entries`, `runs` | those of tables and of the host's arrays |
//! | `tighten` | adds the steps that give narrower ranges |
//! | `scopes`, `forms`, `form_rules` | what those know: conditions, and whole formulas |
//! | `tile`, `machine` | one step, and a whole tape, on several boxes at once |
//! | `loops`, `exits` | the turns of a box |
//! | `shape` | a tape that gets shorter from box to box, for signs |

mod curve;
mod entries;
mod exits;
mod form_rules;
mod forms;
mod functions;
mod loops;
mod machine;
mod range;
mod rounding;
mod runs;
mod scopes;
mod shape;
mod table;
mod tighten;
mod tile;

use super::lacks;
use super::plan::{Plan, PlanOp};
use super::planner::Style;
use super::tape::SlotTape;
use crate::base::error::{Result, invalid};
use crate::base::fpenv::in_default_mode;
use crate::graph::builtins::Body;
use crate::graph::{Graph, NodeId, Op, Operator, Sources};
use crate::math::{Primitive, Real};
use crate::run::{Counts, Params};
pub(super) use exits::Exit;
use loops::LoopFacts;
use machine::BoxRun;
pub(super) use range::Range;
pub(crate) use shape::{BOXES, ShapeTape, Survey, sign};
use table::TableRanges;
pub(super) use tighten::Bound;
use tighten::tighten;

/// How many boxes run side by side.
const LANES: usize = 16;
/// The same for the last few, or a single one: vector code has no branches to mispredict.
const FEW_LANES: usize = 4;

/// The numbers from `lo` to `hi`, both included. Two NaNs stand for a value that is always NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Interval<T = f64> {
    /// The lower bound.
    pub lo: T,
    /// The upper bound.
    pub hi: T,
}

impl<T: Copy> Interval<T> {
    /// The interval that holds one number.
    pub fn point(value: T) -> Self {
        Self { lo: value, hi: value }
    }
}

/// What a `min`, `max` or branch gives all over a box and in every turn, to the bit, NaNs and
/// failures included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Choice {
    /// The box does not decide, or does not reach the node.
    #[default]
    Both,
    /// The first operand, or the side of a branch where its condition holds.
    First,
    Second,
}

impl Choice {
    #[inline(always)]
    fn new(first: bool, second: bool) -> Self {
        match (first, second) {
            (true, _) => Self::First,
            (_, true) => Self::Second,
            _ => Self::Both,
        }
    }
}

/// Where the results for some boxes go. Each slice has a row for each box.
pub(crate) struct Findings<'a, T> {
    pub outputs: &'a mut [Interval<T>],
    /// For each output, whether it may be NaN somewhere in the box.
    pub maybe_nan: Option<&'a mut [bool]>,
    /// For each of [`Boxes::choice_nodes`].
    pub choices: Option<&'a mut [Choice]>,
}

/// A graph made ready for intervals, in either precision.
#[derive(Debug)]
pub(crate) struct Boxes {
    tape: SlotTape,
    counts: Counts,
    constants: Vec<(Range<f64>, Range<f32>)>,
    /// In order, the parameters and the arithmetic on them alone, which float too does in double.
    uniform_steps: Vec<u32>,
    /// By step, its place in `uniform_steps`.
    uniform_of: Vec<Option<u32>>,
    tables: Vec<TableRanges>,
    loops: LoopFacts,
    /// Whether boxes cannot run side by side: no call of the host and no loop may run for a box
    /// that does not reach it.
    goes_singly: bool,
    sources: Sources,
    choice_nodes: Vec<NodeId>,
    /// By step, its place in `choice_nodes`.
    choice_of: Vec<Option<u32>>,
}

/// The range of a step whose operands are constant.
#[inline(never)]
pub(super) fn fold(code: PlanOp, operands: [Range<f64>; 3]) -> Option<Range<f64>> {
    tile::rule(code, operands)
}

impl Boxes {
    /// It must run in the default floating-point mode.
    pub fn new(graph: &Graph) -> Result<Self> {
        let mut plan = tighten(Plan::new(graph, Style::Intervals), graph, false);
        let mut constants = Vec::new();
        for step in &mut plan.steps {
            let Some(range) = step.enclosed else { continue };
            (step.code, step.arity) = (PlanOp::Constant(constants.len() as u32), 0);
            constants.push((range, Range::outward(range)));
        }
        let tape = SlotTape::new(plan, true);
        let (mut choice_nodes, mut choice_of) = (Vec::new(), vec![None; tape.plan.steps.len()]);
        let (mut uniform_steps, mut uniform_of) = (Vec::new(), choice_of.clone());
        for index in tape.live() {
            let step = &tape.plan.steps[index];
            let node = graph.node(step.node);
            let chooses = match (step.code, &node.op) {
                (PlanOp::Host(_), Op::Host(function, _)) if function.interval.is_none() => {
                    let hint = "the host can give its function an interval form";
                    return Err(lacks(graph, node.span, &function.name, "interval").with_hint(hint));
                }
                (PlanOp::Branch(_), Op::Operator(Operator::If)) => {
                    !tape.plan.bypassed.contains(&step.node)
                }
                (PlanOp::Primitive(Primitive::Min | Primitive::Max), Op::Call(builtin)) => {
                    matches!(builtin.body, Body::Primitive(_))
                }
                _ => false,
            };
            if chooses {
                choice_of[index] = Some(choice_nodes.len() as u32);
                choice_nodes.push(step.node);
            }
            let is_known = |&operand: &u32| {
                let operand = operand as usize;
                tape.plan.steps[operand].enclosed.is_some() || uniform_of[operand].is_some()
            };
            use PlanOp::{Bound, Constant, Entry, Host, Input, Length, Lookup, Loop};
            let is_plain =
                !matches!(step.code, Input(_) | Constant(_) | Lookup(_) | Host(_) | Bound(_))
                    && !matches!(step.code, Loop(_) | Length(..) | Entry(_));
            if is_plain && tape.plan.operands(index).iter().all(is_known) {
                uniform_of[index] = Some(uniform_steps.len() as u32);
                uniform_steps.push(index as u32);
            }
        }
        let tables = tape.plan.tables.iter().map(TableRanges::new).collect::<Result<_>>()?;
        let counts = Counts::of(&graph.inputs, &graph.params, &graph.outputs);
        Ok(Self {
            loops: LoopFacts::new(&tape),
            goes_singly: !tape.plan.sites.is_empty() || tape.has_lazy_loops(),
            sources: graph.sources.clone(),
            tape,
            counts,
            constants,
            uniform_steps,
            uniform_of,
            tables,
            choice_nodes,
            choice_of,
        })
    }

    /// The range of each of `uniform_steps`.
    fn uniform_ranges<T: Real>(&self, params: Params<T>) -> Vec<Range<f64>> {
        let mut ranges: Vec<Range<f64>> = Vec::with_capacity(self.uniform_steps.len());
        let steps = &self.tape.plan.steps;
        for step in self.uniform_steps.iter().map(|&index| &steps[index as usize]) {
            let range_of = |operand: u32| match steps[operand as usize].code {
                PlanOp::Constant(index) => self.constants[index as usize].0,
                _ => ranges[self.uniform_of[operand as usize].expect("it is uniform") as usize],
            };
            ranges.push(match step.code {
                PlanOp::Param(index) => Range::point(params.get(index as usize)),
                code => fold(code, step.operands.map(range_of)).expect("it is arithmetic"),
            });
        }
        ranges
    }

    /// The calls of `min` and `max`, and the `If` nodes, that an output needs and that are not
    /// constant, in order.
    pub fn choice_nodes(&self) -> &[NodeId] {
        &self.choice_nodes
    }

    /// Evaluates `count` boxes, whose inputs lie one box after another.
    pub fn eval<T: Real>(
        &self,
        count: usize,
        inputs: &[Interval<T>],
        params: Params<T>,
        mut findings: Findings<T>,
    ) -> Result<()> {
        let Counts { inputs: width, outputs, .. } = self.counts;
        let [all_inputs, all_outputs] = [width, outputs].map(|it| it.saturating_mul(count));
        let all = Counts { inputs: all_inputs, outputs: all_outputs, ..self.counts };
        all.check(params.between(inputs, findings.outputs))?;
        if let Some(flags) = &findings.maybe_nan {
            all.check(Counts { outputs: flags.len(), ..all })?;
        }
        if let Some(choices) = &mut findings.choices {
            assert_eq!(choices.len(), count * self.choice_nodes.len());
            choices.fill(Choice::Both);
        }
        // The residuals need rounding to nearest, and subnormal numbers.
        in_default_mode(|| {
            check_order(inputs, width)?;
            self.tape.plan.check_arrays::<T>(&self.sources)?;
            let uniforms = &self.uniform_ranges(params);
            let few = match count % LANES {
                _ if self.goes_singly => count,
                left @ ..=FEW_LANES => left,
                _ => 0,
            };
            let split = count - few;
            BoxRun::<T, LANES>::run(self, 0..split, inputs, uniforms, &mut findings)?;
            BoxRun::<T, FEW_LANES>::run(self, split..count, inputs, uniforms, &mut findings)
        })
    }
}

fn check_order<T: Real>(inputs: &[Interval<T>], width: usize) -> Result<()> {
    let is_fine =
        |it: &Interval<T>| it.lo <= it.hi || it.lo.widen().is_nan() && it.hi.widen().is_nan();
    let Some(at) = inputs.iter().position(|interval| !is_fine(interval)) else { return Ok(()) };
    let (Interval { lo, hi }, index, row) = (inputs[at], at % width, at / width);
    Err(invalid(format_args!("input {index} of box {row} is [{lo:?}, {hi:?}], not lo <= hi")))
}
