//! When each variable is used next. A formula's loop keeps what it takes from outside until its end.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::ir::{Action, Block, NEVER, Var};

/// Where each operand of an operation is used next, and at [`RESULT`] its result.
pub(super) type NextUses = [u32; RESULT + 1];
pub(super) const RESULT: usize = 4;

pub(super) struct Liveness {
    /// For each operation.
    pub next_uses: Vec<NextUses>,
    /// Where each variable is used first.
    pub first_uses: Vec<u32>,
    /// In the order of their heads.
    pub loops: Vec<LoopUses>,
}

/// What crosses the bounds of a loop.
#[derive(Default)]
pub(super) struct LoopUses {
    pub head: usize,
    pub end: usize,
    pub cells: Vec<CellUses>,
    /// What it reads from outside, the most read first, each with its next use after the loop.
    pub invariants: Vec<(Var, u32)>,
    /// Whether it holds another loop or a call, which need the registers for themselves.
    pub is_outer: bool,
}

#[derive(Clone, Copy)]
pub(super) struct CellUses {
    pub cell: Var,
    pub next: Var,
    /// Its first use past the exit on each way.
    pub in_body: u32,
    pub afterwards: u32,
}

impl<I> Block<I> {
    pub fn liveness(&self) -> Liveness {
        let mut upcoming = vec![NEVER; self.variables.len()];
        let mut next_uses = vec![[NEVER; RESULT + 1]; self.operations.len()];
        let (mut ahead, mut open, mut loops) = (self.loops_by_end(), Vec::new(), Vec::new());
        for (at, (operation, next)) in self.operations.iter().zip(&mut next_uses).enumerate().rev()
        {
            let operands = operation.operands();
            next[RESULT] = operation.result.map_or(NEVER, |var| upcoming[var as usize]);
            match operation.action {
                Action::EndLoop => {
                    let uses: &mut LoopUses = open.push_mut(ahead.pop().expect("each is listed"));
                    for it in &mut uses.cells {
                        it.afterwards = std::mem::replace(&mut upcoming[it.cell as usize], NEVER);
                    }
                    for (var, afterwards) in &mut uses.invariants {
                        *afterwards = std::mem::replace(&mut upcoming[*var as usize], at as u32);
                    }
                }
                Action::ExitUnless => {
                    for it in open.last_mut().into_iter().flat_map(|uses| &mut uses.cells) {
                        it.in_body = upcoming[it.cell as usize];
                        upcoming[it.cell as usize] = it.in_body.min(it.afterwards);
                    }
                }
                Action::LoopHead => loops.extend(open.pop()),
                _ => {}
            }
            operands.iter().zip(next).for_each(|(&var, next)| *next = upcoming[var as usize]);
            operands.iter().for_each(|&var| upcoming[var as usize] = at as u32);
        }
        loops.reverse();
        Liveness { next_uses, first_uses: upcoming, loops }
    }

    /// Without the positions of the uses.
    fn loops_by_end(&self) -> Vec<LoopUses> {
        let (mut heads, mut loops) = (Vec::new(), Vec::new());
        for (end, operation) in self.operations.iter().enumerate() {
            match operation.action {
                Action::LoopHead => heads.push(end),
                Action::EndLoop => {
                    loops.extend(heads.pop().map(|head| self.loop_between(head, end)))
                }
                _ => {}
            }
        }
        loops
    }

    fn loop_between(&self, head: usize, end: usize) -> LoopUses {
        let (within, mut reads) =
            (&self.operations[head + 1..end], FxHashMap::<Var, u32>::default());
        for &var in within.iter().flat_map(|operation| operation.operands()) {
            *reads.entry(var).or_default() += 1;
        }
        let cells = within.iter().rev().map_while(|operation| match operation.action {
            Action::Assign(cell) => Some(CellUses {
                cell,
                next: operation.operands()[0],
                in_body: NEVER,
                afterwards: NEVER,
            }),
            _ => None,
        });
        let cells: Vec<CellUses> = cells.collect();
        let own = within.iter().filter_map(|operation| operation.result);
        own.chain(cells.iter().map(|it| it.cell)).for_each(|var| _ = reads.remove(&var));
        let mut invariants: Vec<_> = reads.into_iter().collect();
        invariants.sort_unstable_by_key(|&(var, count)| (Reverse(count), var));
        let is_outer =
            within.iter().any(|it| matches!(it.action, Action::LoopHead | Action::Host(_)));
        LoopUses { head, end, cells, invariants, is_outer }
    }
}
