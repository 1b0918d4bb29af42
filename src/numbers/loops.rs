//! The loops of a plan, and how a single point goes through them.

use crate::base::error::{Error, Result, Span, Status};
use crate::graph::Sources;

/// The operands of a [`PlanOp::Repeat`](super::plan::PlanOp::Repeat), as steps or as slots.
#[derive(Clone, Debug)]
pub(super) struct Loop {
    /// Those of `first`, `condition`, `next`, `exit`, `leaving`, `carried` and `beginning`.
    pub operands: Vec<u32>,
    /// How many values it carries.
    pub width: usize,
    pub exit_len: usize,
    pub max_turns: u64,
    pub is_reducer: bool,
    pub span: Span,
}

impl Loop {
    /// A loop that ends at once, until [`Loop::close`].
    pub fn open(beginning: u32, first: &[u32], carried: &[u32]) -> Self {
        let operands = [first, &[beginning], carried, carried, carried, &[beginning]].concat();
        Self {
            operands,
            width: first.len(),
            exit_len: 0,
            max_turns: 0,
            is_reducer: false,
            span: Span::NOWHERE,
        }
    }

    pub fn close(&mut self, condition: u32, next: impl Iterator<Item = u32>) {
        let turn = self.operands[self.width..].iter_mut();
        turn.zip([condition].into_iter().chain(next)).for_each(|(place, step)| *place = step);
    }

    /// Makes `next` the values of just the points that do not take `exit`.
    pub fn part(&mut self, next: &[u32], exit: &[u32]) {
        self.operands.splice(self.width + 1..2 * self.width + 1, next.iter().chain(exit).copied());
        self.exit_len = exit.len();
    }

    #[inline(always)]
    pub fn first(&self) -> &[u32] {
        &self.operands[..self.width]
    }

    #[inline(always)]
    pub fn condition(&self) -> u32 {
        self.operands[self.width]
    }

    #[inline(always)]
    pub fn next(&self) -> &[u32] {
        &self.operands[self.width + 1..][..self.width]
    }

    /// Empty but for intervals: whether a point stays, whether it stops, and its values if it stops.
    pub fn exit(&self) -> &[u32] {
        &self.onward()[self.width..]
    }

    /// All that is needed where the condition holds.
    #[inline(always)]
    pub fn onward(&self) -> &[u32] {
        &self.operands[self.width + 1..][..self.width + self.exit_len]
    }

    /// The carried values where the condition is false, which intervals can narrow.
    #[inline(always)]
    pub fn leaving(&self) -> &[u32] {
        &self.operands[2 * self.width + 1 + self.exit_len..][..self.width]
    }

    /// When the loop has ended, these hold its final values.
    #[inline(always)]
    pub fn carried(&self) -> &[u32] {
        &self.operands[3 * self.width + 1 + self.exit_len..][..self.width]
    }

    pub fn beginning(&self) -> u32 {
        self.operands[self.operands.len() - 1]
    }

    /// Whether the condition holds where the operand at `place` is needed, if that depends on it.
    pub fn side_of(&self, place: usize) -> Option<bool> {
        let after_condition = place.checked_sub(self.width + 1)?;
        let onward = self.onward().len();
        (after_condition < onward + self.width).then_some(after_condition < onward)
    }
}

/// The turns that one point has taken, with values of the type `V`.
pub(super) struct Turns<V> {
    count: u64,
    staged: Vec<V>,
}

impl<V: Copy> Turns<V> {
    pub fn new() -> Self {
        Self { count: 0, staged: Vec::new() }
    }

    /// Counts a turn, unless it is past the budget.
    #[inline(always)]
    pub fn take(&mut self, repeated: &Loop, sources: &Sources) -> Result<()> {
        self.count += 1;
        if self.count > repeated.max_turns { Err(over_budget(repeated, sources)) } else { Ok(()) }
    }

    /// Replaces the carried values, all at once, by what `convert` makes of those in `from`.
    #[inline(always)]
    pub fn carry(
        &mut self,
        slots: &mut [V],
        (from, repeated): (&[u32], &Loop),
        mut convert: impl FnMut(V, u32) -> V,
    ) {
        let carried = repeated.carried();
        self.staged.clear();
        self.staged
            .extend(from.iter().zip(carried).map(|(&at, &to)| convert(slots[at as usize], to)));
        carried.iter().zip(&self.staged).for_each(|(&to, &value)| slots[to as usize] = value);
    }
}

#[cold]
fn over_budget(repeated: &Loop, sources: &Sources) -> Error {
    let message = format!("the loops of one point took more than {} turns", repeated.max_turns);
    let hint = "make the loop end, or raise the option max_iterations";
    sources.locate(Error::new(Status::Limit, message).with_hint(hint), repeated.span)
}
