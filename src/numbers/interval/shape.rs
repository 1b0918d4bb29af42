//! One output as a list of steps that intervals shorten, box by box, without changing its bits.

use pulp::Arch;

use super::super::plan::{Plan, PlanOp, compute};
use super::super::planner::Style;
use super::super::uniform;
use super::range::{IS_NAN, Range};
use super::tile::{RangeTile, specialised};
use super::{Bound, Interval, tighten};
use crate::graph::Graph;
use crate::lower::float_holds;
use crate::math::Primitive::*;
use crate::math::{Precision, Real, vectorised};
use crate::run::Params;

/// How many boxes a survey takes.
pub(crate) const BOXES: usize = 16;
/// Each step keeps its ranges, so this bounds the memory.
const MAX_STEPS: usize = 1 << 18;

/// A byte for each box.
type Bytes = u128;
const ONES: Bytes = Bytes::from_le_bytes([1; BOXES]);

#[derive(Clone, Copy, Debug)]
struct ShapeStep<T> {
    code: PlanOp,
    /// Earlier steps; none for an input or a constant.
    operands: [u32; 3],
    constant: T,
}

impl<T> ShapeStep<T> {
    fn is_leaf(&self) -> bool {
        matches!(self.code, PlanOp::Input(_) | PlanOp::Constant(_))
    }
}

/// The last step is the output.
#[derive(Debug)]
pub(crate) struct ShapeTape<T>(Vec<ShapeStep<T>>);

/// Working memory, and what the last survey found for each step.
#[derive(Default)]
pub(crate) struct Survey<T> {
    ranges: Vec<RangeTile<T, BOXES>>,
    /// Each byte is a [`Choice`](super::Choice).
    choices: Vec<Bytes>,
    needed: Vec<Bytes>,
    kept: Vec<u32>,
    moved: Vec<u32>,
    values: Vec<T>,
    signs: Vec<i8>,
}

impl<T: Real> ShapeTape<T> {
    /// `None` for a program that is huge, can fail, calls the host, or has a loop, an array, a table
    /// or a constant that `T` cannot hold.
    pub fn new(graph: &Graph, params: Params<T>) -> Option<Self> {
        let plan = tighten(Plan::new(graph, Style::AsEngines), graph, true);
        let mut steps = Vec::with_capacity(plan.steps.len());
        // The values of the steps that depend on no input, which are computed in double.
        let mut doubles: Vec<f64> = Vec::with_capacity(plan.steps.len());
        let needed = plan.steps[..=plan.outputs[0] as usize].iter();
        for (step, is_uniform) in needed.zip(uniform::without_calls(&plan)) {
            let double = match (step.code, step.folded) {
                (PlanOp::Require | PlanOp::Host(_) | PlanOp::Lookup(_), _) => return None,
                (PlanOp::Loop(_) | PlanOp::Length(..) | PlanOp::Entry(_), _) => return None,
                (_, Some(value)) if T::PRECISION == Precision::Float && !float_holds(value) => {
                    return None;
                }
                (_, Some(value)) => value,
                (PlanOp::Param(index), _) => params.get(index as usize),
                (code, _) if is_uniform => {
                    value_of(code, step.operands.map(|at| doubles[at as usize]))
                }
                _ => 0.0,
            };
            doubles.push(double);
            let (code, operands) =
                if is_uniform { (PlanOp::Constant(0), [0; 3]) } else { (step.code, step.operands) };
            steps.push(ShapeStep { code, operands, constant: T::narrow(double) });
        }
        (steps.len() <= MAX_STEPS).then_some(Self(steps))
    }

    pub fn step_count(&self) -> usize {
        self.0.len()
    }

    /// For each box, the sign that the output has all over it, if it has one; NaN counts as 0.
    /// `input(index, box)` gives an input's interval.
    pub fn survey(
        &self,
        input: impl Fn(usize, usize) -> Interval<T>,
        survey: &mut Survey<T>,
    ) -> [Option<i8>; BOXES] {
        let Survey { ranges, choices, needed, .. } = survey;
        ranges.resize(ranges.len().max(self.0.len()), RangeTile::splat(Range::default()));
        choices.clear();
        vectorised(
            Arch::new(),
            #[inline(always)]
            || {
                for (at, step) in self.0.iter().enumerate() {
                    let (earlier, [tile, ..]) = ranges.split_at_mut(at) else { unreachable!() };
                    choices.push(enclose(step, earlier, tile, &input));
                }
            },
        );

        needed.clear();
        needed.resize(self.0.len(), 0);
        needed[self.0.len() - 1] = ONES;
        for (at, step) in self.0.iter().enumerate().rev().filter(|entry| !entry.1.is_leaf()) {
            let (here, choice) = (needed[at], choices[at]);
            let (first, second) = (here & !(choice >> 1), here & !choice);
            let wanted = match step.code {
                PlanOp::Branch(_) => [first & second, first, second],
                _ => [first, second, second],
            };
            step.operands.iter().zip(wanted).for_each(|(&at, bytes)| needed[at as usize] |= bytes);
        }

        std::array::from_fn(|lane| match ranges[self.0.len() - 1].get(lane) {
            range if range.flags != 0 => range.has(IS_NAN).then_some(0),
            Range { lo, hi, .. } => Some(sign(lo)).filter(|&low| low == sign(hi)),
        })
    }

    /// The steps that are left in one box of this shape's survey.
    pub fn pruned(&self, lane: usize, survey: &mut Survey<T>) -> Self {
        let Survey { choices, needed, kept, moved, .. } = survey;
        moved.resize(moved.len().max(self.0.len()), 0);
        kept.resize(moved.len(), 0);
        // Without a branch, which could not be predicted.
        let (mut count, own) = (0, 1 << (8 * lane));
        for (bytes, at) in needed.iter().zip(0..) {
            kept[count] = at;
            count += usize::from(bytes & own != 0);
        }
        let mut steps = Vec::with_capacity(count);
        for at in kept[..count].iter().map(|&at| at as usize) {
            let step = &self.0[at];
            let operands = step.operands.map(|operand| moved[operand as usize]);
            moved[at] = match usize::from(choices[at].to_le_bytes()[lane]) {
                0 => {
                    steps.push(ShapeStep { operands, ..*step });
                    steps.len() as u32 - 1
                }
                side => operands[side - usize::from(!matches!(step.code, PlanOp::Branch(_)))],
            };
        }
        Self(steps)
    }

    /// The output's signs at `count` points. `load(index, column)` writes an input.
    pub fn signs<'a>(
        &self,
        count: usize,
        load: impl Fn(usize, &mut [T]),
        survey: &'a mut Survey<T>,
    ) -> &'a [i8] {
        let Survey { values, signs, .. } = survey;
        signs.resize(count, 0);
        values.resize(values.len().max(count * self.0.len()), T::default());
        vectorised(
            Arch::new(),
            #[inline(always)]
            || {
                for (at, step) in self.0.iter().enumerate() {
                    let (earlier, rest) = values.split_at_mut(at * count);
                    match step.code {
                        PlanOp::Input(index) => load(index as usize, &mut rest[..count]),
                        PlanOp::Constant(_) => rest[..count].fill(step.constant),
                        _ => run(step, earlier, &mut rest[..count]),
                    }
                }
                for (place, &value) in signs.iter_mut().zip(&values[(self.0.len() - 1) * count..]) {
                    *place = sign(value);
                }
            },
        );
        signs
    }
}

/// -1, 1, or 0 for zero and NaN.
#[inline(always)]
pub(crate) fn sign<T: Real>(value: T) -> i8 {
    i8::from(value > T::default()) - i8::from(value < T::default())
}

/// Sets a step's ranges, and returns its choices.
#[inline(always)]
fn enclose<T: Real>(
    step: &ShapeStep<T>,
    earlier: &[RangeTile<T, BOXES>],
    tile: &mut RangeTile<T, BOXES>,
    input: &impl Fn(usize, usize) -> Interval<T>,
) -> Bytes {
    if let PlanOp::Input(index) = step.code {
        (0..BOXES).for_each(|lane| tile.set(lane, Range::of(input(index as usize, lane))));
        return 0;
    }
    if step.is_leaf() {
        *tile = RangeTile::splat(Range::point(step.constant));
        return 0;
    }
    let [a, b, c] = step.operands.map(|operand| &earlier[operand as usize]);
    let code = step.code;
    specialised!(code => {
        *tile = RangeTile::apply(code, [a, b, c], BOXES);
        Bytes::from_le_bytes(RangeTile::choices(code, a, b).map(|choice| choice as u8))
    }, _ => {
        *tile = RangeTile::apply(code, [a, b, c], BOXES);
        0
    })
}

#[inline(always)]
fn value_of<T: Real>(code: PlanOp, [a, b, c]: [T; 3]) -> T {
    match code {
        PlanOp::Branch(_) if a == T::default() => c,
        _ => compute(code, [a, b, c]).unwrap_or(b),
    }
}

#[inline(always)]
fn run<T: Real>(step: &ShapeStep<T>, earlier: &[T], results: &mut [T]) {
    #[inline(always)]
    fn each<T: Real>(code: PlanOp, [a, b, c]: [&[T]; 3], results: &mut [T]) {
        for (((result, &a), &b), &c) in results.iter_mut().zip(a).zip(b).zip(c) {
            *result = value_of(code, [a, b, c]);
        }
    }
    let count = results.len();
    let operands = step.operands.map(|operand| &earlier[operand as usize * count..][..count]);
    match step.code {
        PlanOp::Kernel(kernel) => kernel.eval_slice(operands[0], operands[1], results),
        code => {
            specialised!(code => each(code, operands, results), _ => each(code, operands, results))
        }
    }
}
