//! The machine IR: operations on unlimited registers, from selection to register allocation.

use std::sync::Arc;

use crate::base::target::{ExecutionUnit, Target};
use crate::lower::{DagOp, Externals};
use crate::math::{Kernel, Precision};

/// The position of a use that does not come.
pub(super) const NEVER: u32 = u32::MAX;

/// The index of a [`VarInfo`].
pub(super) type Var = u32;

/// What stands for a step that gives nothing, or that this block does not compute. It indexes no
/// variable, so a use of it fails in any build.
pub(super) const NO_VALUE: Var = Var::MAX;

/// How much of a register an instruction works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Width {
    Scalar,
    V128,
    V256,
    V512,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub width: Width,
    pub precision: Precision,
}

impl Shape {
    /// The narrowest shape that holds this many numbers.
    pub fn of(lanes: usize, precision: Precision) -> Self {
        let width = match lanes * precision.size() {
            _ if lanes == 1 => Width::Scalar,
            ..=16 => Width::V128,
            32 => Width::V256,
            _ => Width::V512,
        };
        Self { width, precision }
    }

    pub fn bytes(self) -> usize {
        match self.width {
            Width::Scalar => self.precision.size(),
            width => 8 << width as usize,
        }
    }

    pub fn lanes(self) -> usize {
        self.bytes() / self.precision.size()
    }

    pub fn by_precision<T>(self, double: T, float: T) -> T {
        if self.precision == Precision::Double { double } else { float }
    }

    /// That of a whole vector.
    pub fn full(target: Target, precision: Precision) -> Self {
        Self::of(target.vector_bytes / precision.size(), precision)
    }
}

/// Where a value that is not computed can be read, as often as need be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    Constant(u64),
    /// Different constants, one to a lane: the index in [`Block::vectors`].
    Vector(u32),
    Param(u32),
    Input(Port),
    /// The iteration before left it in the register with this number in its bank, not in memory.
    Carried(u8),
}

/// An input or output, which of the unrolled copies, and whether a pipeline's second
/// stage uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Port {
    pub index: u32,
    pub copy: u32,
    pub is_late: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct VarInfo {
    pub shape: Shape,
    /// Whether it belongs in a mask register.
    pub in_mask_register: bool,
    pub home: Option<Home>,
}

/// What a look-up reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Table {
    /// It starts at this address, and the operand is a number.
    Fixed(usize),
    /// A host's array, whose start is kept at this address. The operand is an integer.
    Bound { start: usize, lanes_differ: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action<I> {
    /// One of the back end's own instructions.
    Native(I),
    /// Of an input or a parameter that is an output, or of a cell's first value.
    Copy,
    /// A vector of this many lanes, from its lower and upper halves.
    Join(u8),
    /// The upper half, of this many lanes.
    UpperHalf(u8),
    /// With this kernel's cold path.
    Patch(Kernel),
    /// With two variables to work in.
    Lookup {
        table: Table,
        index: Var,
        mask: Var,
    },
    /// The number at this address.
    Load(usize),
    /// As [`DagOp::Offset`].
    Offset,
    /// Puts the operand at this position in the buffer that all host calls share, with which a
    /// frame starts.
    Argument {
        site: u32,
        position: u32,
    },
    /// The call at this site.
    Host(u32),
    /// The number at this position in that buffer.
    Result {
        site: u32,
        position: u32,
    },
    /// As [`DagOp::Guard`].
    Guard(bool),
    /// Where the innermost guard skips to.
    EndGuard,
    /// These four are as on a tape. A cell is the result of a `Copy`.
    LoopHead,
    ExitUnless,
    Assign(Var),
    EndLoop,
    /// Makes this iteration of a batch its last, if the operand holds in any lane.
    StopIf,
    /// Keeps the operand for the next iteration, in the register with this number in its bank.
    Carry(u8),
    /// Leaves the fast loop unless the operand, if there is one, holds in every lane. In a
    /// pipeline's first iteration it skips the stores instead, so it ends like a guard.
    BailOutUnless,
    /// To an output.
    Store(Port),
}

impl<I> Action<I> {
    /// Whether the operations after it may run more or less often than those before.
    pub fn is_control_flow(&self) -> bool {
        matches!(self, Self::Guard(_) | Self::EndGuard)
            || matches!(self, Self::LoopHead | Self::ExitUnless | Self::EndLoop)
    }
}

impl ExecutionUnit {
    pub fn of(op: DagOp) -> Self {
        use crate::math::Primitive::*;
        use DagOp::{Lookup, Primitive, Quotient, Reciprocal};
        match op {
            Primitive(Mul | Scale | MulAdd | MulSub | NegMulAdd) => Self::Multiply,
            // It stands for a whole round of a hash, so that those long chains are interleaved.
            Primitive(RotateWord) => Self::Multiply,
            Primitive(Add | Sub | Floor | Ceil | Trunc | Rint) => Self::Add,
            Primitive(Div | Sqrt) | Quotient { .. } | Reciprocal | Lookup(_) => Self::Divide,
            _ => Self::Other,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MachineStep<I> {
    pub unit: ExecutionUnit,
    pub action: Action<I>,
    pub shape: Shape,
    pub result: Option<Var>,
    args: [Var; 4],
    operand_count: u8,
}

impl<I> MachineStep<I> {
    pub fn new(
        action: Action<I>,
        unit: ExecutionUnit,
        shape: Shape,
        result: Option<Var>,
        operands: &[Var],
    ) -> Self {
        let args = std::array::from_fn(|at| operands.get(at).copied().unwrap_or_default());
        Self { unit, action, shape, result, args, operand_count: operands.len() as u8 }
    }

    pub fn operands(&self) -> &[Var] {
        &self.args[..self.operand_count.into()]
    }

    /// The same operation on other operands.
    pub fn map(mut self, replace: impl Fn(Var) -> Var) -> Self {
        self.args[..self.operand_count.into()].iter_mut().for_each(|var| *var = replace(*var));
        self
    }
}

/// The operations for one iteration of a loop, or one point. All the stores come last, so an output
/// may overwrite any input.
#[derive(Clone)]
pub(super) struct Block<I> {
    pub target: Target,
    pub externals: Arc<Externals>,
    pub variables: Vec<VarInfo>,
    /// The bytes of each constant vector.
    pub vectors: Vec<Vec<u8>>,
    /// What stays in the registers after those of `target`, from before the loop to its end.
    pub residents: Vec<Var>,
    pub operations: Vec<MachineStep<I>>,
}

impl<I> Block<I> {
    /// How often each variable is an operand.
    pub fn reads(&self) -> Vec<u32> {
        let mut reads = vec![0; self.variables.len()];
        self.operations
            .iter()
            .flat_map(|it| it.operands())
            .for_each(|&var| reads[var as usize] += 1);
        reads
    }

    pub fn add_variable(&mut self, variable: VarInfo) -> Var {
        self.variables.push(variable);
        self.variables.len() as Var - 1
    }
}
