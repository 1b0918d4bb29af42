//! Loops as terms. The body is a branch of the loop, which is a branch of what is around it, so
//! scheduling treats a loop as it does any other work.

use rustc_hash::FxHashSet;

use super::terms::{Key, Precedence, Template, TermId, Terms};
use crate::base::error::{Error, Result, Span, Status};
use crate::graph::{Graph, Nesting};
use crate::math::Primitive;

/// C99 promises 127 levels of blocks, and a loop in a branch counts as four.
const MAX_LOOP_DEPTH: usize = 30;

/// A term that is written as statements, or as one of their variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// What all that changes in the loop depends on.
    Clock,
    /// As a turn begins if its operand is the clock, or after the loop if it is the end.
    Variable(usize),
    /// Of the first values, and then of other work to do before the loop.
    Start,
    /// Of the next values and the clock.
    Body,
    /// Of the condition and the body.
    Turn,
    /// Of the start and the turn.
    End,
}

/// An index into [`Terms::loops`].
pub(super) type LoopId = usize;

#[derive(Default)]
pub(super) struct Loop {
    /// The name of each thing that it carries.
    pub variables: Vec<String>,
    pub max_turns: u64,
    pub span: Span,
    first_values: Vec<TermId>,
    clock: TermId,
    /// Its start, condition, body and end, once it is closed.
    parts: [TermId; 4],
}

impl Loop {
    pub fn end(&self) -> TermId {
        self.parts[3]
    }

    pub fn condition(&self) -> TermId {
        self.parts[1]
    }

    pub fn terms_mut(&mut self) -> impl Iterator<Item = &mut TermId> {
        self.parts.iter_mut().chain([&mut self.clock])
    }
}

/// `loops` has the count of loops around each, and its place.
pub(super) fn check_depths(
    graph: &Graph,
    mut loops: impl Iterator<Item = (usize, Span)>,
) -> Result<()> {
    loops.find(|&(depth, _)| depth == MAX_LOOP_DEPTH).map_or(Ok(()), |(_, span)| {
        let message = format!("in exported code, loops nest at most {MAX_LOOP_DEPTH} deep");
        Err(graph.sources.locate(Error::new(Status::Limit, message), span))
    })
}

impl Terms {
    /// Returns the clock.
    pub fn begin_loop(&mut self, variables: Vec<String>, first_values: Vec<TermId>) -> TermId {
        let clock = self.add_part(self.loops.len(), Part::Clock, &[], Template::default());
        self.loops.push(Loop { variables, first_values, clock, ..Loop::default() });
        clock
    }

    /// The loop that `term` is a part of.
    pub fn loop_of(&self, term: TermId) -> LoopId {
        self.template(term).part.expect("the term belongs to a loop").0
    }

    /// `of` is a clock or an end.
    pub fn loop_variable(&mut self, of: TermId, index: usize, gives_truth: bool) -> TermId {
        let id = self.loop_of(of);
        let name = Template::text(self.loops[id].variables[index].clone(), Precedence::Atom);
        self.add_part(id, Part::Variable(index), &[of], Template { gives_truth, ..name })
    }

    /// `turn` is the condition and the next values. Returns the end.
    pub fn end_loop(
        &mut self,
        clock: TermId,
        mut turn: Vec<TermId>,
        (max_turns, span): (u64, Span),
        is_lazy: bool,
    ) -> TermId {
        let id = self.loop_of(clock);
        let lazy =
            || Template { lazy: is_lazy.then_some(Primitive::MaskAnd), ..Template::default() };
        let first_values = std::mem::take(&mut self.loops[id].first_values);
        let start = self.add_part(id, Part::Start, &first_values, Template::default());
        turn.push(clock);
        let (condition, body) =
            (turn[0], self.add_part(id, Part::Body, &turn[1..], Template::default()));
        let turn = self.add_part(id, Part::Turn, &[condition, body], lazy());
        let end = self.add_part(id, Part::End, &[start, turn], lazy());
        let whole = &mut self.loops[id];
        (whole.max_turns, whole.span, whole.parts) =
            (max_turns, span, [start, condition, body, end]);
        end
    }

    /// The new `condition` takes in `mask`, which is computed ahead. The terms must be sorted then.
    pub fn set_condition(&mut self, id: LoopId, condition: TermId, mask: TermId) {
        let [start, turn] = [0, 1].map(|at| self.operands(self.loops[id].end())[at]);
        self.terms[start as usize].operands = [self.operands(start), &[mask]].concat().into();
        (self.terms[turn as usize].operands[0], self.loops[id].parts[1]) = (condition, condition);
    }

    fn add_part(&mut self, id: LoopId, part: Part, operands: &[TermId], own: Template) -> TermId {
        self.add(Key::Part(self.terms.len()), operands, || Template {
            part: Some((id, part)),
            ..own
        })
    }

    fn operands(&self, term: TermId) -> &[TermId] {
        &self.terms[term as usize].operands
    }

    /// Whether there is nothing to compute for it: a name, a number, or what a loop carries.
    pub fn is_leaf(&self, term: TermId) -> bool {
        match (self.template(term).part, self.operands(term)) {
            (Some((id, Part::Variable(_))), &[of]) => of == self.loops[id].clock,
            (_, operands) => operands.is_empty(),
        }
    }

    /// Of the terms that `outputs` need. The others could tie loops together that are apart.
    pub fn nesting(&self, outputs: &[TermId]) -> Nesting {
        let mut is_needed = vec![false; self.terms.len()];
        outputs.iter().for_each(|&output| is_needed[output as usize] = true);
        for (at, node) in self.terms.iter().enumerate().rev() {
            if is_needed[at] {
                node.operands.iter().for_each(|&operand| is_needed[operand as usize] = true);
            }
        }
        let loops = self.loops.iter().map(|it| (it.clock, it.end()));
        let mut loops = Vec::from_iter(loops.filter(|&(_, end)| is_needed[end as usize]));
        loops.sort_by_key(|&(_, end)| end);
        let uses = (0..).zip(&self.terms).filter(|&(user, _)| is_needed[user as usize]);
        let uses = uses.flat_map(|(user, node)| node.operands.iter().map(move |&it| (it, user)));
        Nesting::new(self.terms.len(), uses, &loops)
    }

    /// Removes the variables that `outputs` do not need, of which compilers would warn.
    pub fn drop_idle_variables(&mut self, outputs: &[TermId]) {
        if self.loops.is_empty() {
            return;
        }
        let (mut seen, mut needed) = (vec![false; self.terms.len()], FxHashSet::default());
        let mut pending = outputs.to_vec();
        while let Some(term) = pending.pop() {
            if std::mem::replace(&mut seen[term as usize], true) {
                continue;
            }
            if let Some((id, Part::Variable(index))) = self.template(term).part {
                let [start, condition, body, _] = self.loops[id].parts;
                pending.extend([
                    condition,
                    self.operands(start)[index],
                    self.operands(body)[index],
                ]);
                needed.insert((id, index));
            } else {
                pending.extend(self.operands(term));
            }
        }
        // A variable may be there only to hold its loop within the one that it starts from.
        for id in 0..self.loops.len() {
            let start = self.loops[id].parts[0];
            let clock = |(index, &first): (usize, &TermId)| match self.operands(first) {
                &[clock] if self.is_leaf(first) && !needed.contains(&(id, index)) => Some(clock),
                _ => None,
            };
            let clocks = self.operands(start).iter().enumerate().filter_map(clock);
            let operands = self.operands(start).iter().copied().chain(clocks).collect();
            self.terms[start as usize].operands = operands;
        }
        for (id, Loop { variables, parts: [start, _, body, _], .. }) in
            self.loops.iter_mut().enumerate()
        {
            let count = variables.len();
            let is_kept = |index: usize| index >= count || needed.contains(&(id, index));
            for part in [*start, *body] {
                let operands = &mut self.terms[part as usize].operands;
                let kept = (0..).zip(&*operands).filter(|&(index, _)| is_kept(index));
                *operands = kept.map(|(_, &operand)| operand).collect();
            }
            let kept = (0..).zip(std::mem::take(variables)).filter(|&(index, _)| is_kept(index));
            *variables = kept.map(|(_, name)| name).collect();
        }
    }

    /// Moves ahead of each loop what every turn needs and no turn changes. What only a branch
    /// needs stays in that branch, and so does a loop that may use up the turns of one further out.
    pub fn hoist(&mut self, nesting: &Nesting) {
        let mut loops = Vec::from_iter(self.loops.iter().map(|it| (it.parts, it.clock)));
        loops.retain(|&([.., end], _)| nesting.is_end(end));
        loops.sort_by_key(|&([.., end], _)| end);
        // For each term, the last end of an inner loop that it depends on.
        let mut inner_ends: Vec<TermId> = Vec::with_capacity(self.terms.len());
        for (term, node) in (0..).zip(&self.terms) {
            let own = if nesting.is_end(term) && nesting.depth(term) > 0 { term } else { 0 };
            inner_ends.push(
                node.operands.iter().fold(own, |last, &it| last.max(inner_ends[it as usize])),
            );
        }
        let mut last_visits = vec![None; self.terms.len()];
        for ([start, condition, body, end], clock) in loops {
            let (mut before, mut pending) = (self.operands(start).to_vec(), vec![body, condition]);
            while let Some(term) = pending.pop() {
                if self.is_leaf(term) || last_visits[term as usize].replace(end) == Some(end) {
                    continue;
                }
                match self.operands(term) {
                    operands if let Some((_, Part::Start)) = self.template(term).part => {
                        pending.extend(operands)
                    }
                    _ if nesting.depth(term) <= nesting.depth(end)
                        && inner_ends[term as usize] < clock =>
                    {
                        before.push(term)
                    }
                    [first, ..] if self.template(term).lazy.is_some() => pending.push(*first),
                    operands => pending.extend(operands),
                }
            }
            self.terms[start as usize].operands = before.into();
        }
    }
}
