//! What a back end supplies: it selects instructions, and encodes them.

use std::fmt::Debug;

use super::frame::Frame;
use super::ir::{Block, MachineStep, Port, Shape, Table, Var};
use super::registers::{Memory, RegOrMem, Registers};
use super::select::{Selector, VarOrConstant};
use crate::lower::Site;
use crate::math::{Kernel, Primitive};

/// An instruction on unlimited registers. It has no effect but its result.
pub(super) trait MachineOp: Copy + Debug + Eq {
    /// Appends the instructions for a primitive, and returns its value.
    fn select(
        selector: &mut Selector<Self>,
        primitive: Primitive,
        operands: &[VarOrConstant],
    ) -> Var;

    /// `1/operand` for `Div` and `1/sqrt(operand)` for `Sqrt`, within 2^-14, if the target
    /// [has estimates](crate::base::target::Target::has_estimates).
    fn estimate(selector: &mut Selector<Self>, primitive: Primitive, operand: Var) -> Var;

    /// Merges instructions of a whole block that one instruction can do.
    fn combine(block: &mut Block<Self>);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label(pub usize);

/// Where new instructions go. The sections are laid out in this order.
#[derive(Clone, Copy, Default)]
pub(super) enum Section {
    /// Written last, when the frame's size is known.
    Entry,
    #[default]
    Main,
    /// Out of the way of the main path.
    Cold,
}

/// The general registers of a batch's loops. Each has an offset into the columns, in bytes.
#[derive(Clone, Copy)]
pub(super) enum Counter {
    /// That of this iteration. It is an argument of the function, and its result.
    Offset,
    /// That of the iteration before, for a pipeline's second stage.
    Late,
    End,
}

#[derive(Clone, Copy)]
pub(super) enum Relation {
    Above,
    NotAbove,
    Equal,
    NotEqual,
}

/// What the loops do beside their bodies.
#[derive(Clone, Copy)]
pub(super) enum Control {
    Jump(Label),
    /// Jumps if `Offset` plus so many bytes is so related to the counter.
    Branch(usize, Relation, Counter, Label),
    Add(Counter, usize),
    Subtract(Counter, usize),
    /// Adds one vector's bytes to `Offset`.
    NextVector(Shape),
    /// To the first from the second.
    Copy(Counter, Counter),
    /// Lowers `End` to so many bytes past `Offset`, unless it is lower.
    LimitEnd(usize),
    /// Keeps the caller's value of a register, and puts it back.
    Save(Counter),
    Restore(Counter),
    /// Asks for so many bytes of each input, some way ahead.
    Prefetch(usize),
    /// Orders the stores past the caches before what follows.
    Fence,
}

/// Runs a cold path for the lanes of register `value` that are clear in register `in_range`.
#[derive(Clone, Copy)]
pub(super) struct ColdCall {
    pub kernel: Kernel,
    pub shape: Shape,
    pub arguments: [RegOrMem; 2],
    pub value: u8,
    pub in_range: u8,
}

/// A function under construction. A method that takes the [`Registers`] finds its operands and a
/// place for its result there, and reports both with [`Registers::executes`].
pub(super) trait Encoder: Sized {
    type Inst: MachineOp;

    fn frame(&mut self) -> &mut Frame;
    fn new_label(&mut self) -> Label;
    fn bind(&mut self, label: Label);
    /// A label here, aligned for a loop.
    fn loop_head(&mut self) -> Label;
    fn enter(&mut self, section: Section);
    fn control(&mut self, control: Control);
    /// Jumps if "every lane of `mask` is `holds`" is `wanted`.
    fn branch_on_lanes(&mut self, mask: u8, shape: Shape, holds: bool, wanted: bool, to: Label);
    /// The code that a branch comes to twice, since `Offset` is not `End`. The first time it is
    /// below, and this sends the last points through the loop at `head`. That leaves it above, and
    /// this then writes their outputs and goes to `done`.
    fn masked_tail(&mut self, shape: Shape, head: Label, done: Label);

    fn copy(&mut self, to: u8, from: u8, shape: Shape);
    fn load(&mut self, to: u8, from: Memory, shape: Shape);
    /// Fills each lane with the number at an address.
    fn load_from(&mut self, to: u8, address: usize, shape: Shape);
    /// Stores a register at an offset in the frame.
    fn spill(&mut self, offset: usize, from: u8, shape: Shape);
    /// With `streams`, past the caches.
    fn store(&mut self, to: Port, from: u8, shape: Shape, streams: bool);

    fn native(registers: &mut Registers<Self>, op: Self::Inst, operation: &MachineStep<Self::Inst>);
    fn join(registers: &mut Registers<Self>, lanes: u8, operation: &MachineStep<Self::Inst>);
    fn upper_half(registers: &mut Registers<Self>, lanes: u8, operation: &MachineStep<Self::Inst>);
    /// Given the position, two variables to work in, and the result.
    fn look_up(registers: &mut Registers<Self>, shape: Shape, table: Table, vars: [Var; 4]);
    fn offset(registers: &mut Registers<Self>, operation: &MachineStep<Self::Inst>);
    /// It keeps every other register.
    fn patch(registers: &mut Registers<Self>, call: ColdCall);
    /// The buffer is at the start of the frame, and no vector register holds a value.
    fn call_host(&mut self, site: &Site, scalar: Shape);
}
