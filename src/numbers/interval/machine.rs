//! Runs a tape on several boxes side by side.

use pulp::{Arch, Simd, WithSimd};

use super::super::plan::PlanOp;
use super::super::tape::{Machine, SlotLoop, SlotStep};
use super::entries::EntryRanges;
use super::loops::BoxLoops;
use super::range::{FAILS, FAILURE, IS_NAN, MAY_BE_NAN, MAY_FAIL, Range, flag};
use super::rounding::Rounding;
use super::tile::{RangeTile, specialised};
use super::{Bound, Boxes, Choice, Findings, Interval};
use crate::base::error::Result;
use crate::math::Primitive::*;
use crate::math::{Precision, Real};

/// A run over the boxes `first..end`, `N` at a time.
pub(super) struct BoxRun<'a, 'b, T, const N: usize> {
    boxes: &'a Boxes,
    inputs: &'a [Interval<T>],
    /// The range of each of [`Boxes::uniform_steps`].
    uniforms: &'a [Range<f64>],
    findings: &'a mut Findings<'b, T>,
    first: usize,
    end: usize,
    /// How many lanes a pass may use.
    width: usize,
    slots: Vec<RangeTile<T, N>>,
    /// What host functions gave.
    results: Vec<Range<T>>,
    loops: BoxLoops<'a, T, N>,
    arrays: Vec<EntryRanges>,
    /// For each choice, whether this pass has met it. Empty unless the choices are wanted.
    is_met: Vec<bool>,
}

impl<'a, 'b, T: Real, const N: usize> BoxRun<'a, 'b, T, N> {
    pub fn run(
        boxes: &'a Boxes,
        which: std::ops::Range<usize>,
        inputs: &'a [Interval<T>],
        uniforms: &'a [Range<f64>],
        findings: &'a mut Findings<'b, T>,
    ) -> Result<()> {
        if which.is_empty() {
            return Ok(());
        }
        let slots = vec![RangeTile::splat(Range::default()); boxes.tape.slot_count];
        let results = vec![Range::default(); boxes.tape.plan.result_count()];
        let choice_count = if findings.choices.is_some() { boxes.choice_nodes.len() } else { 0 };
        Arch::new().dispatch(Self {
            boxes,
            inputs,
            uniforms,
            findings,
            first: which.start,
            end: which.end,
            width: if boxes.goes_singly { 1 } else { N },
            slots,
            results,
            loops: BoxLoops::new(&boxes.tape.plan, &boxes.loops),
            arrays: boxes.tape.plan.arrays.iter().map(|_| EntryRanges::default()).collect(),
            is_met: vec![false; choice_count],
        })
    }

    #[inline(always)]
    fn lanes(&self) -> usize {
        N.min(self.width).min(self.end - self.first)
    }

    /// The steps that gain nothing from being compiled for the instruction set.
    #[inline(never)]
    fn general(&mut self, &SlotStep { code, operands, .. }: &SlotStep) -> RangeTile<T, N> {
        let operands = operands.map(|slot| &self.slots[slot as usize]);
        let (mut tile, boxes) = (*operands[0], self.boxes);
        match code {
            // Lanes past the end repeat the last box.
            PlanOp::Input(index) => (0..N).for_each(|lane| {
                let row = (self.first + lane).min(self.end - 1) * boxes.counts.inputs;
                tile.set(lane, Range::of(self.inputs[row + index as usize]));
            }),
            PlanOp::Lookup(table) => (0..self.lanes()).for_each(|lane| {
                let range = boxes.tables[table as usize].look_up(tile.get(lane).widen());
                tile.set(lane, Range::outward(range));
            }),
            PlanOp::Bound(Bound::Table(table)) => (0..self.lanes()).for_each(|lane| {
                let point = operands.map(|operand| operand.get(lane).widen());
                let range = boxes.tables[table as usize].interpolate(point, Rounding::of::<T>());
                tile.set(lane, Range::outward(range));
            }),
            PlanOp::Length(array, axis) => {
                let view = boxes.tape.plan.arrays[array as usize].view();
                tile = RangeTile::splat(Range::point(view.lengths[usize::from(axis)]));
            }
            PlanOp::Entry(array) => (0..self.lanes()).for_each(|lane| {
                let view = boxes.tape.plan.arrays[array as usize].view();
                let indices = [0, 1].map(|axis| operands[axis].get(lane));
                tile.set(lane, self.arrays[array as usize].look_up(view, indices));
            }),
            PlanOp::Host(site) => self.call_host(site as usize),
            PlanOp::Result(index) => tile = RangeTile::splat(self.results[index as usize]),
            _ => tile = RangeTile::apply(code, operands, self.lanes()),
        }
        tile
    }

    fn call_host(&mut self, site: usize) {
        let (tape, mut flags) = (&self.boxes.tape, 0);
        let site = &tape.plan.sites[site];
        let arguments = site.arguments.iter().flat_map(|&step| {
            let range = self.slots[tape.slot(step)].get(0).widen();
            flags |= range.flags;
            [range.lo, range.hi]
        });
        let arguments: Vec<_> = arguments.collect();
        let mut results = vec![f64::NAN; 2 * site.results.len()];
        let form = site.function.interval.as_ref().expect("a program without it was refused");
        // The form cannot be told of a NaN, for which the function may give anything.
        let is_known = flags & MAY_BE_NAN == 0 && form.call(2, &arguments, &mut results);
        let ranges = &mut self.results[site.results.clone()];
        for (result, &[lo, hi]) in ranges.iter_mut().zip(results.as_chunks().0) {
            let range = match is_known && lo <= hi {
                true => Range::outward(Range::between(lo, hi)),
                false => Range::entire().with(MAY_BE_NAN | flag(!is_known, MAY_FAIL)),
            };
            *result = range.with(flags & FAILURE);
        }
    }

    #[inline(always)]
    fn note_choices(&mut self, step: usize, code: PlanOp, [a, b, _]: [u32; 3]) {
        let (count, lanes) = (self.boxes.choice_nodes.len(), self.lanes());
        let Some(choices) = self.findings.choices.as_deref_mut() else { return };
        let Some(index) = self.boxes.choice_of[step] else { return };
        let found = RangeTile::choices(code, &self.slots[a as usize], &self.slots[b as usize]);
        let is_first = !std::mem::replace(&mut self.is_met[index as usize], true);
        for (lane, &choice) in found[..lanes].iter().enumerate() {
            let noted = &mut choices[(self.first + lane) * count + index as usize];
            *noted = if is_first || *noted == choice { choice } else { Choice::Both };
        }
    }

    fn end_pass(&mut self) {
        let (count, lanes) = (self.is_met.len(), self.lanes());
        if let (Some(choices), true) = (&mut self.findings.choices, self.loops.has_given_up) {
            choices[self.first * count..][..lanes * count].fill(Choice::Both);
        }
        self.is_met.fill(false);
        self.loops = BoxLoops::new(&self.boxes.tape.plan, &self.boxes.loops);
        self.first += self.width;
    }

    fn store_outputs(&mut self) {
        let (tape, lanes) = (&self.boxes.tape, self.lanes());
        for lane in 0..lanes {
            let ranges =
                tape.plan.outputs.iter().map(|&step| self.slots[tape.slot(step)].get(lane));
            // A point that fails has NaN for every output.
            let shared = ranges.clone().fold(0, |flags, range| flags | range.flags & FAILURE);
            for (at, range) in ((self.first + lane) * ranges.len()..).zip(ranges) {
                let range = range.with(shared);
                let tidy = |bound: T| T::from_lane(bound.lane() + 0.0);
                self.findings.outputs[at] = match range.has(IS_NAN | FAILS) {
                    true => Interval::point(T::narrow(f64::NAN)),
                    false => Interval { lo: tidy(range.lo), hi: tidy(range.hi) },
                };
                if let Some(maybe_nan) = &mut self.findings.maybe_nan {
                    maybe_nan[at] = range.flags != 0;
                }
            }
        }
    }
}

impl<T: Real, const N: usize> Machine for BoxRun<'_, '_, T, N> {
    fn truth(&self, slot: u32) -> [bool; 2] {
        let lanes = (0..self.lanes()).map(|lane| self.slots[slot as usize].get(lane).truth());
        lanes.fold([false; 2], |[yes, no], lane| [yes | lane[0], no | lane[1]])
    }

    fn enter(&mut self, repeated: &SlotLoop) {
        let lanes = self.lanes();
        self.loops.enter(repeated, &mut self.slots, lanes);
    }

    fn test(&mut self, repeated: &SlotLoop) -> Result<[bool; 2]> {
        Ok(self.loops.test(repeated, &self.slots))
    }

    fn advance(&mut self, repeated: &SlotLoop, _: [bool; 2]) -> bool {
        self.loops.advance(repeated, &mut self.slots)
    }

    #[inline(always)]
    fn execute(&mut self, step: usize, instruction: &SlotStep) -> Result<()> {
        let (code, operands, result) =
            (instruction.code, instruction.operands, instruction.result as usize);
        if let Some(at) = self.boxes.uniform_of[step] {
            self.note_choices(step, code, operands);
            self.slots[result] = RangeTile::splat(Range::outward(self.uniforms[at as usize]));
            return Ok(());
        }
        specialised!(code => {
            if matches!(code, PlanOp::Primitive(Min | Max) | PlanOp::Branch(_)) {
                self.note_choices(step, code, operands);
            }
            let slot = |at: usize| &self.slots[operands[at] as usize];
            self.slots[result] = RangeTile::apply(code, [slot(0), slot(1), slot(2)], N)
        }, _ => match code {
            PlanOp::Constant(index) => {
                let (wide, narrow) = self.boxes.constants[index as usize];
                let is_double = T::PRECISION == Precision::Double;
                let Range { lo, hi, flags } = if is_double { wide } else { narrow.widen() };
                self.slots[result] = RangeTile::splat(Range::between(lo, hi).with(flags));
            }
            _ => self.slots[result] = self.general(instruction),
        });
        Ok(())
    }
}

impl<T: Real, const N: usize> WithSimd for BoxRun<'_, '_, T, N> {
    type Output = Result<()>;

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, _: S) -> Result<()> {
        while self.first < self.end {
            self.boxes.tape.run(&mut self)?;
            self.store_outputs();
            self.end_pass();
        }
        Ok(())
    }
}
