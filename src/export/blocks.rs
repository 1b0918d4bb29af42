//! The definitions of a formula, and its loops, each as a block whose value is what it carries.
//!
//! A block reaches each of its statements. So work that can fail, and that a turn may not need,
//! gets its name from a comprehension instead: `[c ? t*t : 0 for t in [require(...)]][0]`. So does
//! the work of a test, which has no statements.

use super::layout::{Typesetter, indent};
use super::loops::Part;
use super::outline::{Line, Site};

struct Writer<'a> {
    layout: &'a Typesetter<'a>,
    can_fail: Vec<bool>,
    /// For each step, whether a statement for it could make a point fail that otherwise would not.
    must_wait: Vec<bool>,
    /// For each open loop, its site, and whether a comprehension is open in it.
    open: Vec<(&'a Site, bool)>,
    lines: Vec<String>,
}

pub(super) fn definitions(layout: &Typesetter) -> Vec<String> {
    let can_fail = can_fail(layout);
    let must_wait = must_wait(layout, &can_fail);
    let mut writer = Writer { layout, can_fail, must_wait, open: Vec::new(), lines: Vec::new() };
    let (mut definitions, sites) = (Vec::new(), &layout.outline.sites);
    let last_calls = last_calls(layout);
    let mut lines = layout.outline.lines.iter().copied().peekable();
    while let Some(line) = lines.next() {
        match line {
            Line::Step(step) => {
                let text = writer.opening(step) + &layout.expression(step) + writer.closing();
                writer.write(0, text);
            }
            Line::Begin(at) => {
                writer.begin(&sites[at], lines.next_if_eq(&Line::Test(at)).is_some())
            }
            Line::Test(_) => {
                writer.write(-1, "][0] {".into());
                writer.open.last_mut().expect("the loop has begun").1 = false;
            }
            Line::FirstKnown(_) => {}
            Line::End(at) => writer.end(&sites[at]),
        }
        if writer.open.is_empty() {
            let step = match line {
                Line::Step(step) => step,
                Line::End(at) => sites[at].end,
                _ => unreachable!("the other lines lie in a loop"),
            };
            definitions.push((last_calls[step], std::mem::take(&mut writer.lines).join("\n")));
        }
    }
    // Impure calls run in the order of their definitions, which may use later ones. The rest keep
    // their order where they can, since a loop waits only for conditions that come before it.
    definitions.sort_by_key(|definition| definition.0);
    definitions.into_iter().map(|definition| definition.1).collect()
}

/// For each step, its own term if that is an ordered call, or else the last such that it rests on.
fn last_calls(layout: &Typesetter) -> Vec<Option<u32>> {
    let mut last_calls: Vec<Option<u32>> = Vec::with_capacity(layout.schedule.steps.len());
    for (at, step) in layout.schedule.steps.iter().enumerate() {
        let of_operands = step.operands.iter().filter_map(|&it| last_calls[it as usize]).max();
        last_calls.push(layout.template(at).is_ordered.then_some(step.item).or(of_operands));
    }
    last_calls
}

fn can_fail(layout: &Typesetter) -> Vec<bool> {
    let mut can_fail = Vec::with_capacity(layout.schedule.steps.len());
    for (at, step) in layout.schedule.steps.iter().enumerate() {
        let template = layout.template(at);
        let by_itself = template.can_fail || matches!(template.part, Some((_, Part::End)));
        can_fail.push(by_itself || step.operands.iter().any(|&it| can_fail[it as usize]));
    }
    can_fail
}

fn must_wait(layout: &Typesetter, can_fail: &[bool]) -> Vec<bool> {
    let (steps, blocks) = (&layout.schedule.steps, &layout.outline.blocks);
    let operands = |step: usize| steps[step].operands.iter().map(|&operand| operand as usize);
    let part = |step: usize| layout.template(step).part.map(|(_, part)| part);
    let mut is_reached = vec![false; steps.len()];
    for step in (0..steps.len()).rev() {
        if is_reached[step] || part(step) == Some(Part::Turn) {
            let sure =
                operands(step).take(if layout.template(step).may_skip { 1 } else { usize::MAX });
            sure.filter(|&it| blocks[it] == blocks[step]).for_each(|it| is_reached[it] = true);
        }
    }
    (0..steps.len()).map(|step| can_fail[step] && !is_reached[step]).collect()
}

impl<'a> Writer<'a> {
    /// `offset` counts indents from that of the innermost body.
    fn write(&mut self, offset: isize, text: String) {
        self.lines.push(indent("  ", (2 * self.open.len()).saturating_add_signed(offset)) + &text);
    }

    fn variables(&self, site: &Site) -> String {
        self.layout.terms.loops[site.id].variables.join(", ")
    }

    /// What a loop's variables get. A name from a comprehension is reached only where it is used, so
    /// a statement that can fail by one needs a `require` of its own.
    fn values(&self, steps: &[usize], outer_loops: usize) -> String {
        let has_lazy_names = self.open[..outer_loops].iter().any(|&(_, is_open)| is_open);
        let value = |&step: &usize| match self.layout.value(step) {
            text if has_lazy_names && self.can_fail[step] => {
                format!("require(1, {text}, \"always holds\")")
            }
            text => text,
        };
        Vec::from_iter(steps.iter().map(value)).join(", ")
    }

    /// Those of the innermost open loop.
    fn next_values(&self, site: &Site) -> String {
        self.values(&site.next_values, self.open.len() - 1)
    }

    /// What goes before the value of a step to give it its name.
    fn opening(&mut self, step: usize) -> String {
        if let Some((site, is_open @ false)) = self.open.last_mut()
            && self.must_wait[step]
        {
            *is_open = true;
            let site = *site;
            let next = as_one(site, self.next_values(site));
            self.write(0, format!("{} = [{next}", self.variables(site)));
        }
        match self.open.last() {
            Some((_, true)) => format!("for {} in [", self.layout.value(step)),
            _ => format!("{} = ", self.layout.value(step)),
        }
    }

    fn closing(&self) -> &'static str {
        self.open.last().map_or("", |&(_, is_open)| if is_open { "]" } else { ";" })
    }

    /// With `is_plain`, the test has no named work.
    fn begin(&mut self, site: &'a Site, is_plain: bool) {
        let (opening, test) = (self.opening(site.end), self.layout.value(site.condition));
        self.write(0, opening + "{");
        let first_values = self.values(&site.first_values, self.open.len());
        self.write(1, format!("{} = {first_values};", self.variables(site)));
        self.write(1, if is_plain { format!("while {test} {{") } else { format!("while [{test}") });
        self.open.push((site, !is_plain));
    }

    fn end(&mut self, site: &Site) {
        let assignment = match self.open.last() {
            Some((_, true)) => "][0]".into(),
            _ => format!("{} = {}", self.variables(site), self.next_values(site)),
        };
        self.write(0, assignment);
        self.open.pop();
        self.write(1, "};".into());
        self.write(1, as_one(site, self.variables(site)));
        self.write(0, format!("}}{}", self.closing()));
    }
}

/// A list with an item for each variable, as one value.
fn as_one(site: &Site, list: String) -> String {
    if site.next_values.len() == 1 { list } else { format!("[{list}]") }
}
