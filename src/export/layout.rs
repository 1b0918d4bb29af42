//! The one printer of expressions: which terms get a name, and where brackets go.

use super::loops::Part;
use super::outline::{Line, Outline};
use super::terms::{Fragment, Need, Precedence, Template, TermId, Terms};
use crate::graph::Nesting;
use crate::lower::Schedule;

/// About how long a made-up name is.
const NAME_WIDTH: usize = 6;
/// A longer name or number is written only once, so that the text stays linear in size.
const MAX_REPEATED_WIDTH: usize = 64;
/// Deeper blocks are not set in further, for the same reason and for the short lines of Fortran.
const MAX_INDENTS: usize = 10;

pub(super) fn indent(unit: &str, depth: usize) -> String {
    unit.repeat(depth.min(MAX_INDENTS))
}

#[derive(Clone, Copy)]
pub(super) struct Typography {
    pub brackets: [&'static str; 2],
    /// A longer expression is split by naming parts, which also bounds its depth.
    pub max_width: usize,
    /// Whether a conditional expression skips the operands that it does not need.
    pub short_circuits: bool,
    /// Whether to write `a*(-b)`. Fortran needs that, and `--` is an operator in others.
    pub brackets_signs: bool,
    /// Whether a loop is a value, which gets a name.
    pub names_loops: bool,
}

impl Typography {
    pub const CODE: Self = Self {
        brackets: ["(", ")"],
        max_width: 80,
        short_circuits: true,
        brackets_signs: true,
        names_loops: false,
    };
}

pub(super) struct Typesetter<'a> {
    pub terms: &'a Terms,
    pub nesting: Nesting,
    style: Typography,
    pub schedule: Schedule,
    /// Of the steps, it has only those with a name.
    pub outline: Outline,
    /// By step.
    names: Vec<Option<String>>,
}

impl<'a> Typesetter<'a> {
    pub fn new(
        terms: &'a Terms,
        outputs: &[TermId],
        style: Typography,
        mut new_name: impl FnMut() -> String,
    ) -> Self {
        let nesting = terms.nesting(outputs);
        let schedule = Schedule::new(&terms.items(), outputs, &nesting);
        let outline = Outline::new(terms, &schedule, &nesting);
        let names = vec![None; schedule.steps.len()];
        let mut layout = Self { terms, nesting, style, schedule, outline, names };
        let mut named = layout.shared_or_long();
        layout.name_conditions(&mut named);
        let Outline { lines, sites, .. } = &mut layout.outline;
        lines.retain(|&line| !matches!(line, Line::Step(step) if !named[step]));
        for &line in &*lines {
            match line {
                Line::Step(step) => layout.names[step] = Some(new_name()),
                Line::Begin(at) if style.names_loops => {
                    layout.names[sites[at].end] = Some(new_name())
                }
                _ => {}
            }
        }
        layout
    }

    pub fn template(&self, step: usize) -> &'a Template {
        self.terms.template(self.schedule.steps[step].item)
    }

    pub fn needs(&self) -> impl Iterator<Item = &'a Need> {
        (0..self.names.len()).filter_map(|step| self.template(step).need.as_ref())
    }

    /// The steps that have a name, in order.
    pub fn definitions(&self) -> impl Iterator<Item = (usize, &str)> {
        self.names.iter().enumerate().filter_map(|(step, name)| Some((step, name.as_deref()?)))
    }

    /// The name of a step, or its expression if it has none.
    pub fn value(&self, step: usize) -> String {
        self.names[step].clone().unwrap_or_else(|| self.expression(step))
    }

    /// [`Typesetter::value`], in brackets if it binds more loosely than `least`.
    pub fn operand(&self, step: usize, least: Precedence) -> String {
        let [opening, closing] = self.style.brackets;
        match self.names[step].is_none() && self.template(step).level < least {
            true => format!("{opening}{}{closing}", self.expression(step)),
            false => self.value(step),
        }
    }

    /// The steps that are written out in the [`Typesetter::value`] of `step`.
    pub fn written_in(&self, step: usize) -> impl Iterator<Item = usize> {
        let mut pending = vec![step];
        std::iter::from_fn(move || {
            let step = std::iter::from_fn(|| pending.pop()).find(|&it| self.names[it].is_none())?;
            if !self.is_atom(step) {
                pending.extend(self.schedule.steps[step].operands.iter().map(|&it| it as usize));
            }
            Some(step)
        })
    }

    /// Whether its text has no operand.
    fn is_atom(&self, step: usize) -> bool {
        self.schedule.steps[step].operands.is_empty() || self.template(step).part.is_some()
    }

    pub fn outputs(&self) -> impl Iterator<Item = String> {
        self.schedule.outputs.iter().map(|&step| self.value(step as usize))
    }

    pub fn expression(&self, step: usize) -> String {
        let mut text = String::new();
        let mut stack = vec![(step, self.template(step).pieces.iter(), "")];
        while let Some((step, pieces, closing)) = stack.last_mut() {
            match pieces.next() {
                Some(Fragment::Text(own)) => text += own,
                Some(&Fragment::Operand(index, least)) => {
                    let operand = self.schedule.steps[*step].operands[index] as usize;
                    if let Some(name) = &self.names[operand] {
                        text += name;
                        continue;
                    }
                    let is_first = pieces.len() + 1 == self.template(*step).pieces.len();
                    let follows_sign =
                        self.style.brackets_signs && !is_first && least > Precedence::Sum;
                    let is_bracketed = self.template(operand).level < least
                        || follows_sign && self.starts_with_minus(operand);
                    let [opening, closing] =
                        if is_bracketed { self.style.brackets } else { ["", ""] };
                    text += opening;
                    stack.push((operand, self.template(operand).pieces.iter(), closing));
                }
                None => {
                    text += closing;
                    stack.pop();
                }
            }
        }
        text
    }

    fn starts_with_minus(&self, mut step: usize) -> bool {
        while let Fragment::Operand(index, least) = self.template(step).pieces[0] {
            step = self.schedule.steps[step].operands[index] as usize;
            if self.names[step].is_some() || self.template(step).level < least {
                return false;
            }
        }
        self.template(step).pieces[0].text().starts_with('-')
    }

    fn shared_or_long(&self) -> Vec<bool> {
        let Schedule { steps, outputs, .. } = &self.schedule;
        let mut uses = vec![0_u8; steps.len()];
        for &used in steps.iter().flat_map(|step| &step.operands).chain(outputs) {
            uses[used as usize] = uses[used as usize].saturating_add(1);
        }
        let (mut named, mut widths) = (vec![false; steps.len()], vec![0; steps.len()]);
        let blocks = &self.outline.blocks;
        for (at, step) in steps.iter().enumerate() {
            let template = self.template(at);
            let parts = step.operands.iter().map(|&operand| operand as usize);
            let parts = parts.enumerate().filter(|&(_, part)| !self.is_atom(part));
            // What is computed outside a loop must not be written in it.
            let outside = parts.clone().filter(|&(_, part)| blocks[part] != blocks[at]);
            outside.for_each(|(_, part)| named[part] = true);
            if let Some((id, part)) = template.part {
                if part == Part::Start {
                    let count = self.terms.loops[id].variables.len();
                    parts.filter(|&(at, _)| at >= count).for_each(|(_, part)| named[part] = true);
                }
                (named[at], widths[at]) = (part == Part::End, self.width(at, &named, &widths));
                continue;
            }
            if template.lazy.is_some() && !self.style.short_circuits {
                // Only a statement can be skipped.
                let branches = parts.clone().filter(|&(position, _)| position > 0);
                branches.for_each(|(_, part)| named[part] = true);
            }
            let mut width = self.width(at, &named, &widths);
            if width > self.style.max_width {
                let mut parts: Vec<usize> = parts.map(|(_, part)| part).collect();
                parts.sort_by_key(|&part| widths[part]);
                while let Some(widest) = parts.pop().filter(|_| width > self.style.max_width) {
                    if !std::mem::replace(&mut named[widest], true) {
                        width = (width + NAME_WIDTH).saturating_sub(widths[widest]);
                    }
                }
            }
            let is_small = step.operands.is_empty() && width <= MAX_REPEATED_WIDTH;
            (named[at], widths[at]) = (template.always_named || uses[at] > 1 && !is_small, width);
        }
        named
    }

    fn width(&self, step: usize, named: &[bool], widths: &[usize]) -> usize {
        let both_brackets = self.style.brackets.map(str::len).iter().sum::<usize>();
        let width = |piece: &Fragment| {
            let &Fragment::Operand(index, least) = piece else { return piece.text().len() };
            let operand = self.schedule.steps[step].operands[index] as usize;
            let Template { level, pieces, .. } = self.template(operand);
            let may_be_bracketed =
                *level < least || pieces.first().is_some_and(|it| it.text().starts_with('-'));
            match named[operand] {
                true => NAME_WIDTH,
                false => widths[operand] + usize::from(may_be_bracketed) * both_brackets,
            }
        };
        self.template(step).pieces.iter().map(width).sum()
    }

    /// Names the conditions under which named steps and loops are computed.
    fn name_conditions(&self, named: &mut [bool]) {
        let Schedule { steps, regions, .. } = &self.schedule;
        let mut seen = vec![false; regions.len()];
        for (at, step) in steps.iter().enumerate() {
            let mut region = step.region;
            while named[at]
                && self.outline.is_branch[region]
                && !std::mem::replace(&mut seen[region], true)
            {
                named[regions[region].condition] = true;
                region = regions[region].parent;
            }
        }
    }
}
