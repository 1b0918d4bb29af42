//! The steps of a schedule in the order of the text, with those of each loop between its ends.

use rustc_hash::FxHashMap;

use super::loops::{LoopId, Part};
use super::terms::Terms;
use crate::graph::Nesting;
use crate::lower::Schedule;

/// One place where a loop is written. Branches that share a loop may each have their own.
pub(super) struct Site {
    pub id: LoopId,
    /// This and the next three hold steps of the schedule.
    pub end: usize,
    pub condition: usize,
    pub first_values: Vec<usize>,
    pub next_values: Vec<usize>,
    /// The site that this one is written in.
    pub outer: Option<usize>,
    /// How many sites it is written in.
    pub depth: usize,
}

/// The last four hold an index into [`Outline::sites`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Line {
    Step(usize),
    Begin(usize),
    /// The loop's condition is known.
    Test(usize),
    /// So is the next value of its first variable.
    FirstKnown(usize),
    End(usize),
}

pub(super) struct Outline {
    pub lines: Vec<Line>,
    /// In the order of the text.
    pub sites: Vec<Site>,
    /// For each step, a number that those of one site share. It is 0 outside of loops.
    pub blocks: Vec<usize>,
    /// For each region, whether it is a branch, and not the whole of a loop or of its body.
    pub is_branch: Vec<bool>,
}

impl Outline {
    pub fn new(terms: &Terms, schedule: &Schedule, nesting: &Nesting) -> Self {
        let Schedule { steps, regions, .. } = schedule;
        let part = |step: usize| terms.template(steps[step].item).part;
        let turns = (0..steps.len()).filter(|&step| matches!(part(step), Some((_, Part::Turn))));
        // Unless terms are lazy, there are no regions, and each step goes as far out as it can.
        let turns = turns.filter(|&turn| steps[turn].region != 0);
        let conditions: FxHashMap<usize, usize> =
            turns.map(|turn| (steps[turn].region, steps[turn].operands[0] as usize)).collect();
        let (mut is_branch, mut loops) = (vec![false; regions.len()], vec![0; regions.len()]);
        for (at, region) in regions.iter().enumerate().skip(1) {
            let is_loop = conditions.contains_key(&at);
            is_branch[at] = !is_loop && conditions.get(&region.parent) != Some(&region.condition);
            loops[at] = if is_loop { at } else { loops[region.parent] };
        }
        let mut blocks = Vec::from_iter(steps.iter().map(|step| match conditions.is_empty() {
            true => nesting.around(step.item).map_or(0, |end| end as usize),
            false => loops[step.region],
        }));
        // First values are written where their loop is, whatever they depend on.
        for end in (0..steps.len()).filter(|&step| matches!(part(step), Some((_, Part::End)))) {
            blocks[steps[end].operands[0] as usize] = blocks[end];
        }

        let mut members: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        (0..steps.len()).rev().for_each(|step| members.entry(blocks[step]).or_default().push(step));
        let (mut lines, mut sites) = (Vec::with_capacity(steps.len()), Vec::<Site>::new());
        // For each open block, its site, its steps that are left, and the lines that await a step.
        let mut open =
            vec![(None, members.remove(&0).unwrap_or_default(), Vec::<(usize, Line)>::new())];
        while let Some((site, left, awaiting)) = open.last_mut() {
            let step = left.pop();
            while let Some((_, line)) = awaiting.pop_if(|it| step.is_none_or(|step| it.0 < step)) {
                lines.push(line);
            }
            match step.map(|step| (step, part(step))) {
                Some((end, Some((id, Part::End)))) => {
                    let [start, turn] = [0, 1].map(|at| steps[end].operands[at] as usize);
                    let [condition, body] = [0, 1].map(|at| steps[turn].operands[at] as usize);
                    let [first_values, next_values] = [start, body].map(|step| {
                        let operands = &steps[step].operands[..terms.loops[id].variables.len()];
                        Vec::from_iter(operands.iter().map(|&operand| operand as usize))
                    });
                    let index = sites.len();
                    let awaiting = vec![
                        (next_values[0], Line::FirstKnown(index)),
                        (condition, Line::Test(index)),
                    ];
                    let (outer, depth) = (*site, open.len() - 1);
                    sites.push(Site {
                        id,
                        end,
                        condition,
                        first_values,
                        next_values,
                        outer,
                        depth,
                    });
                    lines.push(Line::Begin(index));
                    open.push((
                        Some(index),
                        members.remove(&blocks[turn]).unwrap_or_default(),
                        awaiting,
                    ));
                }
                Some((step, None)) => lines.push(Line::Step(step)),
                Some(_) => {}
                None => lines.extend(open.pop().and_then(|it| it.0).map(Line::End)),
            }
        }
        Self { lines, sites, blocks, is_branch }
    }
}
