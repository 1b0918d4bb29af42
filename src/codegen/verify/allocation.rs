//! Runs the allocator's moves on symbolic values, and checks what each instruction reads.
//!
//! Registers are compared where a guard's two ways meet. Slots are too many for that, so each
//! remembers the guard that it was written under, and is judged when it is read.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::block::carried;
use super::{Verdict, each_operation, ensure};
use crate::codegen::backend::MachineOp;
use crate::codegen::ir::{Action, Block, Home, MachineStep, Var};
use crate::codegen::registers::numbers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::codegen) struct FrameSlot {
    pub offset: usize,
    pub bytes: usize,
}

/// Where an instruction finds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::codegen) enum Whereabouts {
    /// By a number that is its own across the banks.
    Register(u8),
    Slot(FrameSlot),
    /// The memory that this variable has from the start.
    Home(Var),
}

/// What the emitted code does with registers and slots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::codegen) enum Event {
    /// The caller or the iteration before left the variable in this register.
    Arrive(Var, u8),
    /// A copy or a load into this register.
    Fill(u8, Whereabouts),
    /// A store of this register.
    Spill(FrameSlot, u8),
    /// A spill that only code which skipped the innermost guard makes, as that ends.
    SpillIfSkipped(FrameSlot, u8),
    /// Where each turn of the loop that begins next finds this cell.
    Seat(Var, Whereabouts),
    /// Garbage goes to each register that has a bit here.
    Clobber(u64),
    /// The next operation, with a place for each operand.
    Execute { reads: Vec<Whereabouts>, writes: Option<u8> },
}

type RegisterFile = [Option<Var>; 64];

#[derive(Clone, Copy)]
struct Slot {
    var: Var,
    bytes: usize,
    /// The position of the innermost guard that was open.
    guard: Option<usize>,
}

/// A formula's loop, as far as it has come.
struct Turn {
    head: usize,
    at_head: RegisterFile,
    at_exit: RegisterFile,
    seats: FxHashMap<Var, Whereabouts>,
    /// The places that the next turn reads, each with what this one must leave there.
    owed: Vec<(Whereabouts, Var)>,
}

struct Simulation<'a, I> {
    block: &'a Block<I>,
    registers: RegisterFile,
    slots: BTreeMap<usize, Slot>,
    /// The position of each open guard, and the registers there.
    guards: Vec<(usize, RegisterFile)>,
    /// The position of each variable's definition, once that has run.
    defined_at: Vec<Option<usize>>,
    arrivals: FxHashMap<Var, u8>,
    has_stored: bool,
    seats: FxHashMap<Var, Whereabouts>,
    turns: Vec<Turn>,
}

pub(super) fn check<I: MachineOp>(block: &Block<I>, events: &[Event]) -> Verdict {
    let mut machine = Simulation {
        block,
        registers: [None; 64],
        slots: BTreeMap::new(),
        guards: Vec::new(),
        defined_at: vec![None; block.variables.len()],
        arrivals: FxHashMap::default(),
        has_stored: false,
        seats: FxHashMap::default(),
        turns: Vec::new(),
    };
    let mut events = events.iter();
    each_operation(block, |at, operation| {
        loop {
            match *events.next().ok_or("it is not emitted")? {
                Event::Arrive(var, register) => {
                    machine.arrivals.insert(var, register);
                    machine.registers[usize::from(register)] = Some(var);
                }
                Event::Fill(to, from) => machine.registers[usize::from(to)] = machine.take(from),
                Event::Seat(cell, place) => {
                    ensure!(machine.read(place) == Some(cell), "{cell} is not in its seat");
                    machine.seats.insert(cell, place);
                }
                Event::Spill(to, from) => {
                    machine.spill(to, machine.registers[usize::from(from)], machine.guards.len())
                }
                Event::SpillIfSkipped(to, from) => machine.spill_if_skipped(to, from)?,
                Event::Clobber(set) => {
                    numbers(set).for_each(|number| machine.registers[usize::from(number)] = None);
                }
                Event::Execute { ref reads, writes } => {
                    return machine.execute(at, operation, reads, writes);
                }
            }
        }
    })?;
    ensure!(events.next().is_none(), "code follows the last operation");
    let residents = block.residents.iter().map(|&var| (var, var));
    for (var, origin) in carried(block)?.into_iter().chain(residents) {
        let left = machine.arrivals.get(&var).and_then(|&it| machine.registers[usize::from(it)]);
        ensure!(left == Some(origin), "the next iteration finds {left:?} in place of {origin}");
    }
    Ok(())
}

impl<I: MachineOp> Simulation<'_, I> {
    /// Whether `var` is made under the guard at this position, so that it is garbage after a skip.
    fn is_made_under(&self, var: Var, guard: usize) -> bool {
        self.defined_at[var as usize] > Some(guard)
    }

    fn read(&self, place: Whereabouts) -> Option<Var> {
        match place {
            Whereabouts::Register(number) => self.registers[usize::from(number)],
            Whereabouts::Slot(FrameSlot { offset, bytes }) => {
                let slot = self.slots.get(&offset).filter(|slot| slot.bytes >= bytes)?;
                let is_open = |guard| self.guards.binary_search_by_key(&guard, |it| it.0).is_ok();
                let is_sure = |guard| is_open(guard) || self.is_made_under(slot.var, guard);
                slot.guard.is_none_or(is_sure).then_some(slot.var)
            }
            Whereabouts::Home(var) => match self.block.variables[var as usize].home? {
                Home::Carried(_) => None,
                Home::Input(_) | Home::Param(_) => (!self.has_stored).then_some(var),
                Home::Constant(_) | Home::Vector(_) => Some(var),
            },
        }
    }

    /// Reads for an instruction, which may do so again in the next turn of each open loop.
    fn take(&mut self, place: Whereabouts) -> Option<Var> {
        let var = self.read(place)?;
        if let Whereabouts::Slot(_) = place {
            let is_older = |turn: &&mut Turn| self.defined_at[var as usize] < Some(turn.head);
            for turn in self.turns.iter_mut().filter(is_older) {
                turn.owed.extend((!turn.seats.contains_key(&var)).then_some((place, var)));
            }
        }
        Some(var)
    }

    fn end_turn(&mut self) -> Verdict {
        let Turn { at_head, at_exit, seats, owed, .. } =
            self.turns.pop().ok_or("no loop is open")?;
        let held =
            (0..).zip(at_head).filter_map(|(at, var)| Some((Whereabouts::Register(at), var?)));
        let kept = held.filter(|(place, var)| seats.get(var) != Some(place));
        for (place, var) in kept.chain(owed) {
            let found = self.read(place);
            ensure!(found == Some(var), "the next turn finds {found:?} in place of {var}");
        }
        self.registers = at_exit;
        for (cell, place) in seats {
            if let Whereabouts::Slot(slot) = place {
                self.spill(slot, Some(cell), self.guards.len());
            }
        }
        Ok(())
    }

    /// On every way through the first `depth` open guards.
    fn spill(&mut self, FrameSlot { offset, bytes }: FrameSlot, value: Option<Var>, depth: usize) {
        while let Some((&start, slot)) = self.slots.range(..offset + bytes).next_back()
            && start + slot.bytes > offset
        {
            self.slots.remove(&start);
        }
        let guard = self.guards[..depth].last().map(|guard| guard.0);
        self.slots.extend(value.map(|var| (offset, Slot { var, bytes, guard })));
    }

    fn spill_if_skipped(&mut self, to: FrameSlot, from: u8) -> Verdict {
        let skipping = self.guards.last().ok_or("no guard is open")?.1[usize::from(from)];
        let on_both_ways = self.read(Whereabouts::Slot(to)).filter(|&var| skipping == Some(var));
        self.spill(to, on_both_ways, self.guards.len() - 1);
        Ok(())
    }

    fn execute(
        &mut self,
        at: usize,
        operation: &MachineStep<I>,
        reads: &[Whereabouts],
        writes: Option<u8>,
    ) -> Verdict {
        ensure!(reads.len() == operation.operands().len(), "it reads {reads:?}");
        for (&place, &var) in reads.iter().zip(operation.operands()) {
            let found = self.take(place);
            ensure!(found == Some(var), "{place:?} holds {found:?} in place of {var}");
        }
        ensure!(writes.is_some() == operation.result.is_some(), "it writes {writes:?}");
        if let Some((register, var)) = writes.zip(operation.result) {
            self.defined_at[var as usize] = Some(at);
            self.registers[usize::from(register)] = Some(var);
        }
        match operation.action {
            Action::Host(_) => self.registers = [None; 64],
            Action::Store(_) => self.has_stored = true,
            Action::LoopHead => {
                let (seats, [at_head, at_exit]) =
                    (std::mem::take(&mut self.seats), [self.registers; 2]);
                self.turns.push(Turn { head: at, at_head, at_exit, seats, owed: Vec::new() });
            }
            Action::ExitUnless => {
                self.turns.last_mut().ok_or("no loop is open")?.at_exit = self.registers
            }
            Action::Assign(cell) => {
                let turn = self.turns.last_mut().ok_or("no loop is open")?;
                turn.owed
                    .extend(turn.seats.get(&cell).map(|&seat| (seat, operation.operands()[0])));
            }
            Action::EndLoop => self.end_turn()?,
            Action::Guard(_) | Action::BailOutUnless => self.guards.push((at, self.registers)),
            Action::EndGuard => {
                let (guard, skipping) = self.guards.pop().ok_or("no guard is open")?;
                self.registers = std::array::from_fn(|number| {
                    let on_both_ways = self.registers[number] == skipping[number];
                    self.registers[number]
                        .filter(|&var| on_both_ways || self.is_made_under(var, guard))
                });
            }
            _ => {}
        }
        Ok(())
    }
}
