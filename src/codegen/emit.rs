//! From selected operations to instructions on real registers.

use super::backend::{ColdCall, Control, Counter, Encoder, Label, Relation, Section};
use super::ir::{Action, Block, MachineStep, NEVER, Var};
use super::liveness::{Liveness, RESULT};
use super::registers::{Memory, OpenLoop, RegOrMem, Registers, Snapshot};
use super::verify::{self, Event};

/// What a block is in its function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A point or the fallback loop, with its inputs in memory.
    Plain,
    /// A point whose input number `n` arrives in vector register `n`.
    Direct,
    /// It jumps to `bail_out` when a deferred check fails.
    FastLoop { bail_out: Label, is_pipeline: bool, streams: bool },
}

pub(super) struct Emitted {
    /// A bit for each register that was used.
    pub touched: u64,
    #[cfg_attr(not(test), expect(dead_code, reason = "the verifier's tests spoil them"))]
    pub events: Vec<Event>,
}

/// Appends `block` to the main section.
pub(super) fn emit_block<'a, E: Encoder>(
    block: &'a Block<E::Inst>,
    role: Role,
    code: &'a mut E,
) -> Emitted {
    let Liveness { next_uses: all_next_uses, first_uses, loops } = block.liveness();
    let mut registers = Registers::new(block, &first_uses, role == Role::Direct, code);
    let (mut guards, mut loops, mut open) = (Vec::new(), loops.iter(), Vec::new());
    for (operation, next_uses) in block.operations.iter().zip(&all_next_uses) {
        registers.begin(operation.operands(), next_uses);
        match operation.action {
            Action::LoopHead => {
                open.extend(loops.next().map(|uses| registers.enter_loop(uses, &all_next_uses)))
            }
            Action::EndLoop => registers.end_loop(open.pop().expect("loops are balanced")),
            _ => registers.emit(operation, role, &mut guards, open.last_mut()),
        }
        registers.end(operation.operands());
        // A host call's result may go unused.
        if next_uses[RESULT] == NEVER {
            registers.end(operation.result.as_slice());
        }
        registers.now += 1;
    }
    verify::allocated(block, &registers.events);
    Emitted { touched: registers.touched, events: registers.events }
}

impl<E: Encoder> Registers<'_, E> {
    /// For each open guard, `guards` has where it skips to and what the registers held.
    fn emit(
        &mut self,
        operation: &MachineStep<E::Inst>,
        role: Role,
        guards: &mut Vec<(Label, Snapshot)>,
        innermost_loop: Option<&mut OpenLoop>,
    ) {
        let (shape, operands) = (operation.shape, operation.operands());
        let result = operation.result.unwrap_or_default();
        match operation.action {
            Action::Native(op) => E::native(self, op, operation),
            Action::Copy => {
                let to = self.overwritable(operands[0], shape, result);
                self.executes(&[RegOrMem::Register(to)], Some(to));
            }
            Action::Join(lanes) => E::join(self, lanes, operation),
            Action::UpperHalf(lanes) => E::upper_half(self, lanes, operation),
            Action::Lookup { table, index, mask } => {
                E::look_up(self, shape, table, [operands[0], index, mask, result])
            }
            Action::Load(address) => {
                let to = self.result(operation, &[]);
                self.code.load_from(to, address, shape);
            }
            Action::Offset => E::offset(self, operation),
            Action::ExitUnless => {
                let mask = self.sole_operand(operands[0]);
                self.exit_unless(innermost_loop.expect("a loop is open"), mask, shape);
            }
            Action::Assign(_) => {
                self.assign_cell(innermost_loop.expect("a loop is open"), operands[0], shape)
            }
            Action::LoopHead | Action::EndLoop => unreachable!("the caller keeps the loops"),
            Action::StopIf => {
                let (mask, stop) = (self.sole_operand(operands[0]), self.code.new_label());
                self.code.branch_on_lanes(mask, shape, false, false, stop);
                // The fast loop keeps its end an iteration short.
                let ahead = if role == Role::Plain { shape.bytes() } else { 0 };
                self.out_of_line(stop, |it| it.code.control(Control::LimitEnd(ahead)));
            }
            Action::Patch(kernel) => {
                let in_range = self.fetch(operands[3]);
                let arguments @ [x, y] = [0, 1].map(|at| self.locate(operands[at]));
                let value = self.overwritable(operands[2], shape, result);
                let reads = [x, y, RegOrMem::Register(value), RegOrMem::Register(in_range)];
                self.executes(&reads, Some(value));
                E::patch(self, ColdCall { kernel, shape, arguments, value, in_range });
            }
            Action::Argument { position, .. } => {
                let value = self.sole_operand(operands[0]);
                self.code.spill(position as usize * shape.bytes(), value, shape);
            }
            Action::Host(site) => {
                self.evict_all();
                self.executes(&[], None);
                self.code.call_host(&self.block.externals.sites[site as usize], shape);
            }
            Action::Result { position, .. } => {
                let to = self.result(operation, &[]);
                self.code.load(to, Memory::Frame(position as usize * shape.bytes()), shape);
            }
            Action::Guard(holds) => {
                let (mask, skip) = (self.sole_operand(operands[0]), self.code.new_label());
                self.code.branch_on_lanes(mask, shape, !holds, true, skip);
                self.end(operands);
                guards.push((skip, self.snapshot()));
            }
            Action::BailOutUnless => {
                let Role::FastLoop { bail_out, is_pipeline, .. } = role else {
                    panic!("only the fast loop defers its checks")
                };
                let passed = operands.first().map(|&passed| self.fetch(passed));
                self.executes(passed.map(RegOrMem::Register).as_slice(), None);
                let skip = self.code.new_label();
                if is_pipeline {
                    self.code.control(Control::Branch(0, Relation::Equal, Counter::Late, skip));
                }
                if let Some(passed) = passed {
                    self.code.branch_on_lanes(passed, shape, true, false, bail_out);
                }
                self.end(operands);
                guards.push((skip, self.snapshot()));
            }
            Action::EndGuard => self.end_guard(guards.pop().expect("guards are balanced")),
            Action::Carry(position) => self.carry(operands[0], position),
            Action::Store(port) => {
                let value = self.sole_operand(operands[0]);
                let streams = matches!(role, Role::FastLoop { streams: true, .. });
                self.code.store(port, value, shape, streams);
            }
        }
    }

    /// The register of the one operand of an operation without a result.
    fn sole_operand(&mut self, var: Var) -> u8 {
        let number = self.fetch(var);
        self.executes(&[RegOrMem::Register(number)], None);
        number
    }

    fn end_guard(&mut self, (skip, snapshot): (Label, Snapshot)) {
        let spills = self.merge(snapshot);
        if spills.is_empty() {
            self.code.bind(skip);
        } else {
            self.out_of_line(skip, |it| {
                spills.iter().for_each(|&(from, var)| it.spill(from, var, Event::SpillIfSkipped))
            });
        }
        self.executes(&[], None);
    }

    /// Puts code at `label` in the cold section, which then comes back here.
    pub fn out_of_line(&mut self, label: Label, emit: impl FnOnce(&mut Self)) {
        let back = self.code.new_label();
        self.code.bind(back);
        self.code.enter(Section::Cold);
        self.code.bind(label);
        emit(self);
        self.code.control(Control::Jump(back));
        self.code.enter(Section::Main);
    }
}
