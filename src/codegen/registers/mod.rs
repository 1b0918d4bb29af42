//! Register allocation, in one pass: when registers run out, the value needed last gives way.

mod loops;
mod residents;

use super::backend::Encoder;
use super::ir::{Block, Home, MachineStep, NEVER, Port, Shape, Var, VarInfo};
use super::verify::{Event, FrameSlot, Whereabouts};
use crate::lower::VERIFIES;

pub(super) use loops::OpenLoop;
pub(super) use residents::settle_residents;

/// Vector registers are numbered from 0, and mask registers from this.
pub(super) const FIRST_MASK: u8 = 32;
/// A value in memory that is needed again within this many operations is worth a register.
const SOON: u32 = 6;

/// Where a value that is in no register can be read.
#[derive(Clone, Copy)]
pub(super) enum Memory<'a> {
    Constant(u64),
    /// The bytes of different constants, one to a lane.
    Vector(&'a [u8]),
    Param(u32),
    Input(Port),
    /// At this offset.
    Frame(usize),
}

/// An operand that may stay in memory.
#[derive(Clone, Copy)]
pub(super) enum RegOrMem {
    Register(u8),
    Memory(Var),
}

#[derive(Clone, Copy)]
struct VarState {
    variable: VarInfo,
    register: Option<u8>,
    slot: Option<usize>,
    next_use: u32,
    /// The seat of the cell that it will replace.
    wish: Option<u8>,
    /// Whether it is a cell of an open loop, whose slot may be wanted again.
    keeps_slot: bool,
    is_resident: bool,
}

/// The registers that hold values at a guard, and whether each value has a slot then.
pub(super) struct Snapshot(Vec<(u8, Var, bool)>);

pub(super) struct Registers<'a, E: Encoder> {
    pub code: &'a mut E,
    pub block: &'a Block<E::Inst>,
    pub constant_count: usize,
    /// The index of the operation at hand.
    pub now: u32,
    /// A bit for each register that was ever used.
    pub touched: u64,
    /// For the verifier.
    pub events: Vec<Event>,
    states: Vec<VarState>,
    holders: [Var; 64],
    occupied: u64,
    /// Those that the operation at hand reads.
    pinned: u64,
    /// Those of the innermost loop's cells, and those among them that have their next value.
    seats: u64,
    filled: u64,
}

impl<'a, E: Encoder> Registers<'a, E> {
    pub fn new(
        block: &'a Block<E::Inst>,
        first_uses: &[u32],
        inputs_in_registers: bool,
        code: &'a mut E,
    ) -> Self {
        let state = |(&variable, &next_use)| VarState {
            variable,
            register: None,
            slot: None,
            next_use,
            wish: None,
            keeps_slot: false,
            is_resident: false,
        };
        let is_constant = |it: &&VarInfo| matches!(it.home, Some(Home::Constant(_)));
        let mut registers = Self {
            code,
            block,
            now: 0,
            touched: 0,
            events: Vec::new(),
            states: block.variables.iter().zip(first_uses).map(state).collect(),
            holders: [0; 64],
            occupied: 0,
            pinned: 0,
            seats: 0,
            filled: 0,
            constant_count: block.variables.iter().filter(is_constant).count(),
        };
        for (var, variable) in (0..).zip(&block.variables) {
            let number = match variable.home {
                Some(Home::Input(port)) if inputs_in_registers => port.index as u8,
                Some(Home::Carried(position)) => registers.in_bank(var, position),
                _ => continue,
            };
            registers.states[var as usize].variable.home = None;
            registers.assign(var, number);
            registers.note(|_| Event::Arrive(var, number));
        }
        // These lie outside the bank, so nothing takes their places.
        for (number, &var) in (block.target.registers..).zip(&block.residents) {
            let state = &mut registers.states[var as usize];
            (state.register, state.is_resident) = (Some(number), true);
            registers.note(|_| Event::Arrive(var, number));
        }
        registers
    }

    pub fn holding(&self, var: Var) -> Option<u8> {
        self.states[var as usize].register
    }

    pub fn is_dead(&self, var: Var) -> bool {
        let VarState { next_use, is_resident, .. } = self.states[var as usize];
        next_use == NEVER && !is_resident
    }

    /// Starts an operation, given when each of its operands is needed next.
    pub fn begin(&mut self, operands: &[Var], next_uses: &[u32]) {
        self.pinned = 0;
        for (&var, &next_use) in operands.iter().zip(next_uses) {
            self.states[var as usize].next_use = next_use;
            self.pinned |= self.holding(var).map_or(0, |number| 1 << number);
        }
    }

    /// Ends an operation. Only now may the slots that it read be used again.
    pub fn end(&mut self, operands: &[Var]) {
        self.pinned = 0;
        for &var in operands {
            if self.is_dead(var) {
                self.vacate(var);
                self.release_slot(var);
            }
        }
    }

    fn release_slot(&mut self, var: Var) {
        let VarState { slot, variable, keeps_slot, .. } = &mut self.states[var as usize];
        let slot = slot.take().filter(|_| !*keeps_slot);
        slot.inspect(|&slot| self.code.frame().release_slot(variable.shape, slot));
    }

    /// The register of `var`, which is loaded if need be.
    pub fn fetch(&mut self, var: Var) -> u8 {
        self.holding(var).unwrap_or_else(|| {
            let number = self.take(var);
            self.fill(number, RegOrMem::Memory(var), self.shape(var));
            number
        })
    }

    /// Gives `var` a register that the operation at hand does not read.
    pub fn take(&mut self, var: Var) -> u8 {
        self.take_among(self.bank(var), var)
    }

    /// [`Registers::take`], from the registers that have a bit in `bank`.
    pub fn take_among(&mut self, bank: u64, var: Var) -> u8 {
        let (bank, wish) = (bank & !self.filled, self.states[var as usize].wish);
        let number = match bank & !self.occupied {
            0 => {
                let victim = self.least_wanted(bank);
                self.evict(victim);
                victim
            }
            free if let Some(seat) = wish.filter(|seat| free >> seat & 1 == 1) => seat,
            free => numbers(free & !self.seats).next().unwrap_or(free.trailing_zeros() as u8),
        };
        self.assign(var, number);
        self.pinned |= 1 << number;
        number
    }

    /// Leaves `var` in the register at `position` in its bank, for good. Positions come in order.
    pub fn carry(&mut self, var: Var, position: u8) {
        let (target, bank) = (self.in_bank(var, position), self.bank(var));
        if self.holding(var) != Some(target) && self.occupied >> target & 1 == 1 {
            match numbers(bank & !self.occupied & u64::MAX << target).last() {
                Some(free) => self.relocate(self.holder(target), free),
                None => self.evict(target),
            }
        }
        self.relocate(var, target);
        self.executes(&[RegOrMem::Register(target)], None);
        self.vacate(var);
        debug_assert!(self.is_dead(var));
    }

    fn relocate(&mut self, var: Var, number: u8) {
        if self.holding(var) != Some(number) {
            self.fill(number, self.locate(var), self.shape(var));
        }
        self.vacate(var);
        self.assign(var, number);
    }

    pub fn locate(&self, var: Var) -> RegOrMem {
        self.holding(var).map_or(RegOrMem::Memory(var), RegOrMem::Register)
    }

    /// Copies or loads a value into a register, whatever that holds.
    fn fill(&mut self, number: u8, source: RegOrMem, shape: Shape) {
        self.note(|this| Event::Fill(number, this.place(source)));
        match source {
            RegOrMem::Register(held) => self.code.copy(number, held, shape),
            RegOrMem::Memory(var) => self.load(var, number),
        }
    }

    /// Tells the verifier where the operation at hand reads each operand, and writes its result.
    pub fn executes(&mut self, reads: &[RegOrMem], writes: Option<u8>) {
        let places = |this: &Self| reads.iter().map(|&source| this.place(source)).collect();
        self.note(|this| Event::Execute { reads: places(this), writes });
    }

    pub fn note(&mut self, event: impl FnOnce(&Self) -> Event) {
        if VERIFIES {
            self.events.push(event(self));
        }
    }

    fn place(&self, source: RegOrMem) -> Whereabouts {
        match source {
            RegOrMem::Register(number) => Whereabouts::Register(number),
            RegOrMem::Memory(var) => {
                self.slot(var).map_or(Whereabouts::Home(var), Whereabouts::Slot)
            }
        }
    }

    /// Empties every register, as a call does.
    pub fn evict_all(&mut self) {
        numbers(self.occupied).for_each(|number| self.evict(number));
    }

    /// A register for the result of an instruction that `reads` the operands there. It may be one
    /// of those.
    pub fn result(&mut self, operation: &MachineStep<E::Inst>, reads: &[RegOrMem]) -> u8 {
        self.pinned = 0;
        for &var in operation.operands() {
            if self.is_dead(var) {
                self.vacate(var);
            }
        }
        let number = self.take(operation.result.unwrap_or_default());
        self.executes(reads, Some(number));
        number
    }

    /// A register for `result` that starts with the value of `var`.
    pub fn overwritable(&mut self, var: Var, shape: Shape, result: Var) -> u8 {
        if let Some(number) = self.holding(var).filter(|_| self.is_dead(var)) {
            self.vacate(var);
            self.assign(result, number);
            return number;
        }
        let number = self.take(result);
        self.fill(number, self.locate(var), shape);
        number
    }

    /// Whether `var` is in memory, and is better read there than loaded.
    pub fn may_stay_in_memory(&self, var: Var) -> bool {
        let VarState { register, next_use, .. } = self.states[var as usize];
        let worth_loading =
            || next_use - self.now <= SOON && self.has_spare(self.bank(var), next_use);
        self.block.target.has_memory_operands && register.is_none() && !worth_loading()
    }

    /// Where `var` is, if in no register, and its shape.
    pub fn memory(&self, var: Var) -> (Memory<'a>, Shape) {
        let VarInfo { shape, home, .. } = self.states[var as usize].variable;
        let memory = match home {
            Some(Home::Constant(bits)) => Memory::Constant(bits),
            Some(Home::Vector(index)) => Memory::Vector(&self.block.vectors[index as usize]),
            Some(Home::Param(index)) => Memory::Param(index),
            Some(Home::Input(port)) => Memory::Input(port),
            None | Some(Home::Carried(_)) => {
                Memory::Frame(self.slot(var).expect("it was spilled").offset)
            }
        };
        (memory, shape)
    }

    /// Loads `var` from memory into a register, whatever that holds.
    pub fn load(&mut self, var: Var, number: u8) {
        let (memory, shape) = self.memory(var);
        self.code.load(number, memory, shape);
    }

    pub fn snapshot(&self) -> Snapshot {
        let held = numbers(self.occupied).map(|number| (number, self.holder(number)));
        Snapshot(held.map(|(number, var)| (number, var, self.slot(var).is_some())).collect())
    }

    /// Makes the present state hold too for code that skipped here from `snapshot`. Returns the
    /// registers that such code has to spill, as the skipped code did.
    pub fn merge(&mut self, Snapshot(before): Snapshot) -> Vec<(u8, Var)> {
        for number in numbers(self.occupied) {
            let var = self.holder(number);
            // A value that is not in memory was either here all along, or made by the skipped code.
            if self.is_in_memory(var) && !before.iter().any(|it| (it.0, it.1) == (number, var)) {
                self.vacate(var);
            }
        }
        let spilled = before.into_iter().filter(|held| !held.2 && self.slot(held.1).is_some());
        spilled.map(|(number, var, _)| (number, var)).collect()
    }

    /// Stores a register in the slot of `var`, which the verifier is told of as this `event`.
    pub fn spill(&mut self, number: u8, var: Var, event: fn(FrameSlot, u8) -> Event) {
        let slot = self.slot(var).expect("it has been given a slot");
        self.code.spill(slot.offset, number, self.shape(var));
        self.note(|_| event(slot, number));
    }

    fn slot(&self, var: Var) -> Option<FrameSlot> {
        Some(FrameSlot { offset: self.states[var as usize].slot?, bytes: self.shape(var).bytes() })
    }

    fn shape(&self, var: Var) -> Shape {
        self.states[var as usize].variable.shape
    }

    fn holder(&self, number: u8) -> Var {
        self.holders[usize::from(number)]
    }

    fn in_bank(&self, var: Var, position: u8) -> u8 {
        self.bank(var).trailing_zeros() as u8 + position
    }

    fn bank(&self, var: Var) -> u64 {
        match self.states[var as usize].variable.in_mask_register {
            true => ((1 << self.block.target.mask_registers) - 1) << FIRST_MASK,
            false => (1 << self.block.target.registers) - 1,
        }
    }

    fn is_in_memory(&self, var: Var) -> bool {
        let state = &self.states[var as usize];
        state.variable.home.is_some() || state.slot.is_some()
    }

    /// Whether a register can be had until `until` without a store or an extra load.
    fn has_spare(&self, bank: u64, until: u32) -> bool {
        let is_spare = |var| self.is_in_memory(var) && self.states[var as usize].next_use > until;
        bank & !self.occupied != 0
            || numbers(bank & !self.pinned).any(|number| is_spare(self.holder(number)))
    }

    /// The register to give up, among those of `bank`, which are all occupied.
    fn least_wanted(&self, bank: u64) -> u8 {
        let distance = |&number: &u8| {
            let var = self.holder(number);
            // Dropping a value that is in memory anyway saves a store.
            u64::from(self.states[var as usize].next_use - self.now)
                << u8::from(self.is_in_memory(var))
        };
        numbers(bank & !self.pinned).max_by_key(distance).expect("an operation pins only four")
    }

    fn evict(&mut self, number: u8) {
        self.save(number);
        self.vacate(self.holder(number));
    }

    /// Sees to it that what a register holds is in memory too.
    fn save(&mut self, number: u8) {
        let var = self.holder(number);
        if !self.is_in_memory(var) {
            let state = &mut self.states[var as usize];
            state.slot = Some(self.code.frame().take_slot(state.variable.shape));
            self.spill(number, var, Event::Spill);
        }
    }

    fn assign(&mut self, var: Var, number: u8) {
        self.states[var as usize].register = Some(number);
        self.holders[usize::from(number)] = var;
        self.occupied |= 1 << number;
        self.touched |= 1 << number;
    }

    fn vacate(&mut self, var: Var) {
        if let Some(number) = self.states[var as usize].register.take() {
            self.occupied &= !(1 << number);
        }
    }
}

/// The positions of the set bits.
pub(super) fn numbers(mut set: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as u8);
        set &= set.wrapping_sub(1);
        lowest
    })
}
