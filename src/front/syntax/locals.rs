//! Lexical scope: which variables of a statement are parameters, loop variables or a block's own.
//!
//! It also finds which of a block's locals may be read before they are assigned. Only those start
//! with an outer value, so a local never depends on a definition that merely shares its name.

use super::{Interner, Locals, Script, StackEffect, Statement, Step, Symbol};
use crate::base::error::{Error, Result, Span, Status, shorten};

#[derive(Default)]
pub(super) struct Binder {
    /// By symbol: its place in `bound`.
    slots: Vec<Option<u32>>,
    /// The names in scope, outermost first.
    bound: Vec<Bound>,
    /// The slots that have become sure to be assigned, in order.
    sure: Vec<u32>,
    /// Whether no path leads to the step at hand.
    is_unreached: bool,
    regions: Vec<Region>,
    /// The loop statements around the step at hand, each with its first step.
    loops: Vec<(u32, u32)>,
    /// By loop statement: the one around it.
    outer_loops: Vec<Option<u32>>,
    targets: Vec<u32>,
    /// How many values all the loops so far may have to carry.
    pub carried: usize,
}

struct Bound {
    symbol: Symbol,
    /// Its index in the script's `locals`.
    local: u32,
    hidden: Option<u32>,
    /// The step that last gave it a value.
    assigned_at: Option<u32>,
    /// The innermost loop around its first assignment.
    first_loop: Option<u32>,
    is_sure: bool,
    /// Where it is read before any assignment.
    early_read: Option<Span>,
}

/// A block, a loop's body or a branch.
struct Region {
    bound: usize,
    sure: usize,
    was_unreached: bool,
    /// In an `else`: what the first branch is sure to assign, unless nothing gets through it.
    first_branch: Option<Vec<u32>>,
}

impl Binder {
    /// Turns such variables into [`StackEffect::Local`]. It visits the steps in the order that they
    /// run, and stops early if `carried` passes `limit`.
    pub fn bind(
        &mut self,
        script: &mut Script,
        statement: &Statement,
        names: &Interner,
        text: &str,
        limit: usize,
    ) -> Result<()> {
        self.slots.resize(names.symbols().len(), None);
        script.local_uses.resize(script.locals.len(), Default::default());
        self.outer_loops.resize(script.loops.len(), None);
        if let Some(params) = statement.params {
            self.enter(script, params, Some(statement.first_step), text)?;
        }
        let mut comprehensions = Vec::new();
        let mut next = statement.first_step;
        while next < statement.end_step && self.carried <= limit {
            let (here, Step { action, span }) = (next, script.steps[next as usize]);
            next += 1;
            match action {
                StackEffect::Variable(symbol) => {
                    if let Some(slot) = self.slots[symbol.index()] {
                        self.read(script, slot, Some(span));
                        script.steps[here as usize].action = StackEffect::Local(slot);
                    }
                }
                StackEffect::Varied => {
                    if let StackEffect::Local(slot) = script.steps[here as usize - 1].action {
                        script.local_uses[self.bound[slot as usize].local as usize].is_varied =
                            true;
                    }
                }
                StackEffect::Begin { clauses, end } => {
                    comprehensions.push((end, self.bound.len()));
                    next = clauses;
                }
                StackEffect::For(locals) => self.enter(script, locals, Some(here), text)?,
                StackEffect::Repeat(element) => next = element,
                StackEffect::Yield => {
                    let (end, outer) = comprehensions.pop().expect("a Yield follows its Begin");
                    self.leave(outer);
                    next = end;
                }
                StackEffect::Block { locals, .. } => {
                    self.begin_region();
                    self.enter(script, locals, None, text)?;
                }
                StackEffect::EndBlock { after } => {
                    self.end_block(script, next, limit);
                    next = after;
                }
                StackEffect::Target { symbol, is_read } => {
                    let slot = self.slots[symbol.index()].expect("its block has it");
                    if is_read {
                        self.read(script, slot, Some(span));
                    }
                    self.targets.push(slot);
                    script.steps[here as usize].action = StackEffect::Place(slot);
                }
                StackEffect::Assign { targets, .. } => {
                    for slot in self.targets.split_off(self.targets.len() - targets as usize) {
                        self.assign(script, slot, here);
                    }
                }
                StackEffect::If { .. } => self.begin_region(),
                StackEffect::Else { .. } => {
                    let first_branch = self.end_region();
                    self.begin_region();
                    self.regions.last_mut().expect("it has begun").first_branch = first_branch;
                }
                StackEffect::EndIf => self.end_if(),
                StackEffect::While(index) | StackEffect::ForEach(index) => {
                    self.begin_region();
                    self.outer_loops[index as usize] = self.loops.last().map(|it| it.0);
                    self.loops.push((index, here));
                    self.enter(script, script.loops[index as usize].names, Some(here), text)?;
                }
                StackEffect::EndTurn => {
                    self.loops.pop();
                    self.end_region();
                }
                StackEffect::Break | StackEffect::Continue | StackEffect::Return => {
                    self.is_unreached = true;
                }
                _ => {}
            }
        }
        self.leave(0);
        Ok(())
    }

    /// `step` gives them their values, unless they are a block's.
    fn enter(
        &mut self,
        script: &Script,
        names: Locals,
        step: Option<u32>,
        text: &str,
    ) -> Result<()> {
        let first = self.bound.len() as u32;
        for (name, local) in script.names(names).iter().zip(names.indices()) {
            let hidden = self.slots[name.symbol.index()].replace(self.bound.len() as u32);
            if hidden >= Some(first) && name.span.of(text) != "_" {
                let message = format!("'{}' is given twice", shorten(name.span.of(text)));
                let error = Error::new(Status::Syntax, message).at(name.span, text);
                return Err(error.with_hint("rename one of the two"));
            }
            self.bound.push(Bound {
                symbol: name.symbol,
                local,
                hidden,
                assigned_at: step,
                first_loop: None,
                is_sure: step.is_some(),
                early_read: None,
            });
        }
        Ok(())
    }

    fn leave(&mut self, kept: usize) {
        for Bound { symbol, hidden, .. } in self.bound.drain(kept..).rev() {
            self.slots[symbol.index()] = hidden;
        }
    }

    /// `span` is absent if the value may turn out not to be needed.
    fn read(&mut self, script: &mut Script, slot: u32, span: Option<Span>) {
        let bound = &mut self.bound[slot as usize];
        script.local_uses[bound.local as usize].may_be_unassigned |= !bound.is_sure;
        if bound.assigned_at.is_none() {
            bound.early_read = bound.early_read.or(span);
        }
    }

    /// Tells the loops that began since the local last got a value that they change it.
    fn assign(&mut self, script: &mut Script, slot: u32, step: u32) {
        let bound = &mut self.bound[slot as usize];
        let last = bound.assigned_at.replace(step);
        if let Some(last) = last {
            let newer = self.loops.iter().rev().take_while(|it| it.1 > last);
            for &(index, _) in newer {
                script.loops[index as usize].changed.push(slot);
                self.carried += 1;
            }
        } else {
            bound.first_loop = self.loops.last().map(|it| it.0);
        }
        self.make_sure(slot);
    }

    fn make_sure(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.bound[slot as usize].is_sure, true) {
            self.sure.push(slot);
        }
    }

    fn begin_region(&mut self) {
        let (bound, sure, was_unreached) = (self.bound.len(), self.sure.len(), self.is_unreached);
        self.regions.push(Region { bound, sure, was_unreached, first_branch: None });
    }

    /// Forgets what the region is sure to assign, and gives that, unless nothing gets through it.
    fn end_region(&mut self) -> Option<Vec<u32>> {
        let region = self.regions.pop().expect("it has begun");
        let sure = self.sure.split_off(region.sure);
        sure.iter().for_each(|&slot| self.bound[slot as usize].is_sure = false);
        self.leave(region.bound);
        (!std::mem::replace(&mut self.is_unreached, region.was_unreached)).then_some(sure)
    }

    fn end_if(&mut self) {
        let mut first = self.regions.last_mut().and_then(|it| it.first_branch.take());
        if let Some(first) = first.as_mut().filter(|_| !self.is_unreached) {
            first.retain(|&slot| self.bound[slot as usize].is_sure);
        }
        let second = self.end_region();
        match first.or(second) {
            Some(both) => both.into_iter().for_each(|slot| self.make_sure(slot)),
            None => self.is_unreached = true,
        }
    }

    /// Writes what each local starts with, from the step `starts` on.
    fn end_block(&mut self, script: &mut Script, starts: u32, limit: usize) {
        let around = self.loops.last().map(|it| it.0);
        let first = self.regions.last().expect("it has begun").bound;
        for (slot, start) in (first..self.bound.len()).zip(starts as usize..) {
            let Bound { symbol, local, hidden, early_read, mut first_loop, .. } = self.bound[slot];
            if !script.local_uses[local as usize].may_be_unassigned || self.carried > limit {
                continue;
            }
            // With a value from outside, the loops around its first assignment carry it too.
            while let Some(index) = first_loop.filter(|_| first_loop != around) {
                script.loops[index as usize].changed.push(slot as u32);
                self.carried += 1;
                first_loop = self.outer_loops[index as usize];
            }
            let action = match (hidden, early_read) {
                (Some(outer), _) => {
                    self.read(script, outer, early_read);
                    StackEffect::Copy(outer)
                }
                (None, Some(_)) => StackEffect::Variable(symbol),
                (None, None) => StackEffect::VariableIfAny(symbol),
            };
            let span = early_read.unwrap_or(script.steps[start].span);
            script.steps[start] = Step { action, span };
        }
        self.end_region();
    }
}
