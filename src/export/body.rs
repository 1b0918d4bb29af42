//! The statements of an exported function: definitions, branches and loops.

use rustc_hash::{FxHashMap, FxHashSet};

use super::dialect::Dialect;
use super::language::{Language, Loops};
use super::layout::{Typesetter, indent};
use super::loops::{LoopId, Part};
use super::names::Identifiers;
use super::outline::{Line, Site};
use super::terms::Precedence::{Atom, Comparison};
use super::terms::{fill, spell};
use crate::graph::Operator;

/// Statements, as they are written.
pub(super) struct Code<'a> {
    dialect: &'a Dialect,
    /// What goes ahead of all statements.
    pub declarations: String,
    pub statements: String,
    /// How many blocks are open.
    depth: usize,
}

impl<'a> Code<'a> {
    pub fn new(dialect: &'a Dialect) -> Self {
        Self { dialect, declarations: String::new(), statements: String::new(), depth: 1 }
    }

    pub fn line(&mut self, template: &str, parts: &[&str]) {
        if !template.is_empty() {
            let text = self.dialect.fill(template, parts);
            self.statements.extend([&indent("    ", self.depth), &text, "\n"]);
        }
    }

    /// A variable that never changes.
    pub fn define(&mut self, kind: &str, name: &str, value: &str) {
        self.introduce(self.dialect.language.statements.define, kind, name, value);
    }

    fn initialize(&mut self, kind: &str, name: &str, value: &str) {
        self.introduce(self.dialect.language.statements.initialize, kind, name, value);
    }

    fn introduce(&mut self, template: &str, kind: &str, name: &str, value: &str) {
        let kind = self.dialect.text(kind);
        if let Some(declare) = self.dialect.language.statements.declare {
            self.declarations.extend(["    ", &fill(declare, &[&kind, name]), "\n"]);
        }
        self.line(template, &[&kind, name, value]);
    }

    pub fn assign(&mut self, place: &str, value: &str) {
        self.line(self.dialect.language.statements.assign, &[place, value]);
    }

    fn open(&mut self, template: &str, condition: &str) {
        self.line(template, &[condition]);
        self.depth += 1;
    }

    fn close(&mut self, template: &str) {
        self.depth -= 1;
        self.line(template, &[]);
    }
}

/// Writes the named steps and the loops. One that only a branch needs stands in a block under that
/// branch's whole condition, so only loops make blocks nest, however deep the branches are.
pub(super) fn write_steps(code: &mut Code, layout: &Typesetter, names: &mut Identifiers) {
    let (language, zero) = (code.dialect.language, code.dialect.number(0.0, "").0);
    let guards = vec![None; layout.schedule.regions.len()];
    let (turns, flags, renewed, in_place) = Default::default();
    let mut writer =
        Writer { code, language, layout, names, zero, guards, turns, flags, renewed, in_place };
    writer.declare();
    let mut lines = layout.outline.lines.iter().copied().peekable();
    while let Some(line) = lines.next() {
        match line {
            Line::Step(first) if !layout.outline.is_branch[writer.region(first)] => {
                let kind = writer.kind(first)[0].to_owned();
                writer.code.define(&kind, &layout.value(first), &layout.expression(first));
            }
            Line::Step(first) => {
                let region = writer.region(first);
                let guard = writer.guard(region).unwrap_or_default();
                writer.code.open(language.statements.block[0], &guard);
                let beside = std::iter::from_fn(|| {
                    lines.next_if_map(|line| match line {
                        Line::Step(step) if layout.schedule.steps[step].region == region => {
                            Ok(step)
                        }
                        other => Err(other),
                    })
                });
                for step in [first].into_iter().chain(beside) {
                    writer.code.assign(&layout.value(step), &layout.expression(step));
                }
                writer.code.close(language.statements.block[1]);
            }
            Line::Begin(at) => writer.begin(at, lines.next_if_eq(&Line::Test(at)).is_some()),
            Line::Test(at) => writer.test(&layout.outline.sites[at]),
            Line::FirstKnown(at) => writer.count_turn(&layout.outline.sites[at]),
            Line::End(at) => writer.end(at),
        }
    }
}

/// The first variable of a loop says whether it has failed.
struct Writer<'a, 'b> {
    code: &'a mut Code<'b>,
    language: &'static Language,
    layout: &'a Typesetter<'a>,
    names: &'a mut Identifiers,
    zero: String,
    /// The whole condition of each region that has been written.
    guards: Vec<Option<String>>,
    /// The name of the count that all loops share.
    turns: String,
    /// For a loop that could be reached again with the same values, what says that it is yet to
    /// run.
    flags: FxHashMap<LoopId, String>,
    /// For each loop, the flags of those that each of its turns gives new values.
    renewed: FxHashMap<LoopId, Vec<String>>,
    /// The loops whose variables are declared where they begin.
    in_place: FxHashSet<LoopId>,
}

impl<'a> Writer<'a, '_> {
    fn region(&self, step: usize) -> usize {
        self.layout.schedule.steps[step].region
    }

    /// The type of a step, and some value of that.
    fn kind(&self, step: usize) -> [&str; 2] {
        let Language { real, condition, truths: [no, _], .. } = self.language;
        if self.layout.template(step).gives_truth { [condition, no] } else { [real, &self.zero] }
    }

    fn variables(&self, site: &Site) -> &'a [String] {
        &self.layout.terms.loops[site.id].variables
    }

    fn apply(&self, operator: Operator, parts: &[&str]) -> String {
        fill(spell(operator, self.language.operators).0, parts)
    }

    fn count(&self, count: u64) -> String {
        let Loops { count: template, max_count, .. } = self.language.loops;
        fill(template, &[&count.min(max_count).to_string()])
    }

    /// Whether a step is the condition that always has the value `holds`.
    fn is_always(&self, step: usize, holds: bool) -> bool {
        let template = self.layout.template(step);
        template.gives_truth
            && template.pieces[0].text() == self.language.truths[usize::from(holds)]
    }

    /// Declares what is assigned in a block and used after it.
    fn declare(&mut self) {
        let (layout, sites) = (self.layout, &self.layout.outline.sites);
        for (step, name) in layout.definitions() {
            if layout.outline.is_branch[self.region(step)] {
                let [kind, value] = self.kind(step).map(str::to_owned);
                self.code.initialize(&kind, name, &value);
            }
        }
        if !sites.is_empty() {
            self.turns = self.names.claim("turns");
            self.code.initialize(self.language.loops.counter, &self.turns, &self.count(0));
        }
        let mut sorted = Vec::from_iter(sites);
        sorted.sort_by_key(|site| (site.id, site.outer));
        for same in sorted.chunk_by(|a, b| a.id == b.id) {
            let (site, [_, yes]) = (same[0], self.language.truths);
            let around = layout.nesting.around(layout.schedule.steps[site.end].item);
            let around = around.map(|end| layout.terms.loop_of(end));
            if same.iter().any(|site| site.outer.map(|outer| sites[outer].id) != around)
                || same.windows(2).any(|pair| pair[0].outer == pair[1].outer)
            {
                let flag = self.names.numbered("pending");
                self.code.initialize(self.language.condition, &flag, yes);
                if let Some(around) = around {
                    self.renewed.entry(around).or_default().push(flag.clone());
                }
                self.flags.insert(site.id, flag);
            } else if same.len() == 1 && !layout.outline.is_branch[self.region(site.end)] {
                self.in_place.insert(site.id);
                continue;
            }
            for (name, &first) in self.variables(site).iter().zip(&site.first_values) {
                let [kind, value] = self.kind(first).map(str::to_owned);
                self.code.initialize(&kind, name, &value);
            }
        }
    }

    /// The whole condition of a region within its loop, if it is a branch.
    fn guard(&mut self, region: usize) -> Option<String> {
        let (layout, regions) = (self.layout, &self.layout.schedule.regions);
        let outward = std::iter::successors(Some(region), |&inner| Some(regions[inner].parent));
        let is_missing = |&at: &usize| layout.outline.is_branch[at] && self.guards[at].is_none();
        let missing: Vec<usize> = outward.take_while(is_missing).collect();
        for &at in missing.iter().rev() {
            let mut guard = layout.value(regions[at].condition);
            if !regions[at].holds {
                guard = self.apply(Operator::Not, &[&guard]);
            }
            if let Some(outer) = self.guards[regions[at].parent].as_ref().filter(|it| **it != guard)
            {
                let both = self.apply(Operator::And, &[outer, &guard]);
                guard = self.names.numbered("branch");
                self.code.define(self.language.condition, &guard, &both);
            }
            self.guards[at] = Some(guard);
        }
        self.guards[region].clone()
    }

    /// The condition of the block around a loop, if it needs one.
    fn guard_of_loop(&mut self, site: &Site) -> Option<String> {
        let flag = self.flags.get(&site.id).cloned();
        let both = self.guard(self.region(site.end)).into_iter().chain(flag);
        both.reduce(|guard, flag| self.apply(Operator::And, &[&guard, &flag]))
    }

    /// With `tests_first`, the condition needs no statement before it.
    fn begin(&mut self, at: usize, tests_first: bool) {
        let (layout, site) = (self.layout, &self.layout.outline.sites[at]);
        let Language { loops, statements, truths: [no, yes], .. } = self.language;
        if let Some(guard) = self.guard_of_loop(site) {
            self.code.open(statements.block[0], &guard);
        }
        if let Some(flag) = self.flags.get(&site.id) {
            self.code.assign(flag, no);
        }
        for (name, &first) in self.variables(site).iter().zip(&site.first_values) {
            if self.in_place.contains(&site.id) {
                let kind = self.kind(first)[0].to_owned();
                self.code.initialize(&kind, name, &layout.value(first));
            } else {
                self.code.assign(name, &layout.value(first));
            }
        }
        let has_condition = tests_first && !self.is_always(site.condition, true);
        let head = if has_condition { loops.head } else { loops.endless };
        self.code.open(head, &layout.value(site.condition));
        for flag in self.renewed.get(&site.id).into_iter().flatten() {
            self.code.assign(flag, yes);
        }
    }

    fn test(&mut self, site: &Site) {
        if !self.is_always(site.condition, true) {
            let condition = self.layout.operand(site.condition, Atom);
            let is_over = self.apply(Operator::Not, &[&condition]);
            self.code.line(self.language.loops.leave, &[&is_over]);
        }
    }

    /// Leaves the loop if this turn fails, or is one too many.
    fn count_turn(&mut self, site: &Site) {
        let (failed, fails) = (&self.variables(site)[0], site.next_values[0]);
        let budget = self.count(self.layout.terms.loops[site.id].max_turns);
        let mut value = self.apply(Operator::GreaterEqual, &[&self.turns, &budget]);
        if !self.is_always(fails, false) {
            value = self.apply(Operator::Or, &[&self.layout.operand(fails, Comparison), &value]);
        }
        self.code.assign(failed, &value);
        self.code.line(self.language.loops.leave, &[failed]);
        self.code.assign(&self.turns, &self.apply(Operator::Add, &[&self.turns, "1"]));
    }

    fn end(&mut self, at: usize) {
        let (layout, sites) = (self.layout, &self.layout.outline.sites);
        let (site, Language { real, loops, statements, .. }) = (&sites[at], self.language);
        // A counter is the first, and the one that others read most.
        let pairs =
            Vec::from_iter(self.variables(site).iter().zip(&site.next_values).skip(1).rev());
        let mut last_readers = FxHashMap::default();
        for (position, (_, next)) in pairs.iter().enumerate() {
            for step in layout.written_in(**next) {
                if let Some((_, Part::Variable(_))) = layout.template(step).part {
                    last_readers.insert(layout.template(step).pieces[0].text(), position);
                }
            }
        }
        // All change at once, so a variable that a later value reads has to wait.
        let (mut now, mut later) = (Vec::new(), Vec::new());
        for (position, &(name, &next)) in pairs.iter().enumerate() {
            let value = layout.value(next);
            if value == *name {
                continue;
            }
            if last_readers.get(&**name).is_some_and(|&reader| reader > position) {
                let kept = self.names.numbered("next");
                self.code.define(real, &kept, &value);
                later.push((name, kept));
            } else {
                now.push((name, value));
            }
        }
        now.iter().chain(&later).for_each(|(name, value)| self.code.assign(name, value));
        self.code.close(loops.end);
        // This loop may have run ahead of its need. Then its failure must not spread to the next.
        let is_followed = || sites[at + 1..].iter().any(|later| later.outer.is_none());
        if layout.nesting.depth(layout.schedule.steps[site.end].item) == 0
            && (site.outer.is_some() || is_followed())
        {
            self.code.open(statements.block[0], &self.variables(site)[0]);
            self.code.assign(&self.turns, &self.count(0));
            self.code.close(statements.block[1]);
        }
        if self.guard_of_loop(site).is_some() {
            self.code.close(statements.block[1]);
        }
    }
}
