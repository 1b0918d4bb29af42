//! Registers across the turns of a formula's loop.
//!
//! At the head, each cell has a *seat*: a register, or else a slot. Registers that the loop can spare
//! hold what does not change in it. All else is in memory, so the way back is only copies and loads.

use super::{RegOrMem, Registers, numbers};
use crate::codegen::backend::{Control, Encoder, Label};
use crate::codegen::ir::{NEVER, Shape, Var};
use crate::codegen::liveness::{LoopUses, NextUses};
use crate::codegen::verify::Event;

/// How many vector registers, and how many mask registers, are never seats.
const UNSEATED: [u32; 2] = [4, 2];

#[derive(Clone, Copy)]
enum Seat {
    Register(u8),
    Slot(usize),
}

pub(in crate::codegen) struct OpenLoop<'a> {
    uses: &'a LoopUses,
    head: Label,
    exit: Label,
    /// For each cell that is ever read, in the order of `uses`.
    seats: Vec<Option<Seat>>,
    residents: Vec<(u8, Var)>,
    /// What the registers held at the exit, and the slot of each cell.
    at_exit: (Vec<(u8, Var)>, Vec<Option<usize>>),
    outer_seats: u64,
}

impl<'a, E: Encoder> Registers<'a, E> {
    pub fn enter_loop(&mut self, uses: &'a LoopUses, next_uses: &[NextUses]) -> OpenLoop<'a> {
        let kind = |var: Var| usize::from(self.block.variables[var as usize].in_mask_register);
        let sizes = [self.block.target.registers, self.block.target.mask_registers].map(u32::from);
        let mut free = [0, 1].map(|at| sizes[at].saturating_sub(UNSEATED[at]));
        let takes = |room: &mut [u32; 2], var| {
            let left = room[kind(var)].checked_sub(1);
            left.inspect(|&left| room[kind(var)] = left).is_some()
        };
        let cells = uses.cells.iter().map(|it| it.cell).filter(|&cell| !self.is_dead(cell));
        let mut held: Vec<Var> = cells.filter(|&cell| takes(&mut free, cell)).collect();
        let (seated, needed) = (held.len(), self.most_live(uses, next_uses));
        let mut spare = [0, 1].map(|at| sizes[at].saturating_sub(needed[at] + 1).min(free[at]));
        let invariants = uses.invariants.iter().map(|it| it.0).filter(|_| !uses.is_outer);
        held.extend(invariants.filter(|&var| takes(&mut spare, var)));

        for number in numbers(self.occupied) {
            if !held.contains(&self.holder(number)) {
                self.evict(number);
            }
        }
        self.pinned = self.occupied;
        let held: Vec<(u8, Var)> = held.into_iter().map(|var| (self.fetch(var), var)).collect();
        let (seated, residents) = held.split_at(seated);
        residents.iter().for_each(|&(number, _)| self.save(number));
        seated.iter().for_each(|&(_, cell)| self.release_slot(cell));
        self.note(|this| Event::Clobber(!this.occupied));

        let seats = uses.cells.iter().map(|it| self.seat(it.cell, it.next)).collect();
        let outer_seats = self.seats;
        self.seats = seated.iter().fold(0, |all, &(number, _)| all | 1 << number);
        self.executes(&[], None);
        let (head, exit) = (self.code.loop_head(), self.code.new_label());
        let (residents, at_exit) = (residents.to_vec(), Default::default());
        OpenLoop { uses, head, exit, seats, residents, at_exit, outer_seats }
    }

    /// Makes the place where `cell` is its seat.
    fn seat(&mut self, cell: Var, next: Var) -> Option<Seat> {
        let state = &mut self.states[cell as usize];
        let (register, slot) = (state.register, state.slot);
        state.keeps_slot = true;
        self.states[next as usize].wish = register;
        let seat = register.map(Seat::Register).or(slot.map(Seat::Slot))?;
        self.note(|this| Event::Seat(cell, this.place(this.locate(cell))));
        Some(seat)
    }

    /// About how many vectors, and how many masks, of its own the loop has at once.
    fn most_live(&self, uses: &LoopUses, next_uses: &[NextUses]) -> [u32; 2] {
        let kind = |var: Var| usize::from(self.block.variables[var as usize].in_mask_register);
        let mut live = [0_u32; 2];
        uses.cells.iter().for_each(|it| live[kind(it.cell)] += 1);
        let mut most = live;
        for (operation, next) in
            self.block.operations.iter().zip(next_uses).take(uses.end).skip(uses.head)
        {
            let operands = operation.operands();
            for (at, &var) in operands.iter().enumerate() {
                // Invariants are next used at the end, and cells that are kept, after it.
                if next[at] > uses.end as u32 && !operands[..at].contains(&var) {
                    live[kind(var)] = live[kind(var)].saturating_sub(1);
                }
            }
            operation.result.inspect(|&var| live[kind(var)] += 1);
            most = [0, 1].map(|at| most[at].max(live[at]));
        }
        most
    }

    /// Leaves the loop unless some lane of `mask` holds.
    pub fn exit_unless(&mut self, open: &mut OpenLoop, mask: u8, shape: Shape) {
        self.code.branch_on_lanes(mask, shape, false, true, open.exit);
        let held = numbers(self.occupied).map(|number| (number, self.holder(number)));
        let slots = open.uses.cells.iter().map(|it| self.states[it.cell as usize].slot);
        open.at_exit = (held.collect(), slots.collect());
        for it in &open.uses.cells {
            self.states[it.cell as usize].next_use = it.in_body;
            self.end(&[it.cell]);
        }
    }

    /// Puts `next` in the seat of the cell that is assigned now, which has this `shape`.
    pub fn assign_cell(&mut self, open: &OpenLoop, next: Var, shape: Shape) {
        match open.seats[open.uses.end - 1 - self.now as usize] {
            Some(Seat::Register(seat)) => {
                if self.holding(next) != Some(seat) {
                    self.clear(seat);
                    self.fill(seat, self.locate(next), shape);
                }
                self.filled |= 1 << seat;
                self.executes(&[RegOrMem::Register(seat)], None);
            }
            Some(Seat::Slot(offset)) => {
                let number = self.fetch(next);
                self.code.spill(offset, number, shape);
                let slot = super::FrameSlot { offset, bytes: shape.bytes() };
                self.note(|_| Event::Spill(slot, number));
                self.executes(&[RegOrMem::Register(number)], None);
            }
            None => self.executes(&[self.locate(next)], None),
        }
    }

    /// Moves what a register holds out of the way.
    fn clear(&mut self, number: u8) {
        if self.occupied >> number & 1 == 1 {
            let var = self.holder(number);
            match numbers(self.bank(var) & !self.occupied & !self.seats & !self.filled).next() {
                Some(free) if !self.is_in_memory(var) => self.relocate(var, free),
                _ => self.evict(number),
            }
        }
    }

    /// Goes back to the head, and then takes up the state of the exit.
    pub fn end_loop(&mut self, open: OpenLoop) {
        let OpenLoop { uses, at_exit: (held, slots), .. } = open;
        for (number, var) in open.residents {
            if self.holding(var) != Some(number) {
                self.fill(number, RegOrMem::Memory(var), self.shape(var));
            }
        }
        self.executes(&[], None);
        self.code.control(Control::Jump(open.head));
        self.code.bind(open.exit);

        numbers(self.occupied).for_each(|number| self.vacate(self.holder(number)));
        (self.seats, self.filled) = (open.outer_seats, 0);
        for (it, slot) in uses.cells.iter().zip(slots) {
            let state = &mut self.states[it.cell as usize];
            (state.next_use, state.slot, state.keeps_slot) = (it.afterwards, slot, false);
        }
        for &(var, afterwards) in &uses.invariants {
            self.states[var as usize].next_use = afterwards;
        }
        for (number, var) in held {
            if self.states[var as usize].next_use != NEVER {
                self.assign(var, number);
            }
        }
        let cells = uses.cells.iter().map(|it| it.cell);
        cells.chain(uses.invariants.iter().map(|it| it.0)).for_each(|var| self.end(&[var]));
    }
}
