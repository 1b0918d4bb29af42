//! Where a function finds its frame, inputs, parameters and outputs.

use iced_x86::Code::*;
use iced_x86::MemoryOperand;
use iced_x86::Register::{self, R9, R15, RAX, RDI};

use super::assembly::{Assembly, at, emit};
use super::host::Outcalls;
use crate::codegen::backend::Counter;
use crate::codegen::columns::{ColumnEntry, Columns};
use crate::codegen::ir::{Port, Shape};
use crate::codegen::registers::Memory;

#[derive(Default)]
pub(super) struct Ports {
    pub frame: Register,
    pub params: Register,
    /// For a point, its numbers; for a batch, the tables of columns.
    pub inputs: Register,
    /// `None` for the return value.
    pub outputs: Option<Register>,
    pub columns: Columns<Register>,
    pub outcalls: Option<Outcalls>,
    /// The offset in the frame of the probe of the rounding mode, if that may not be to nearest.
    pub rounding_probe: Option<usize>,
}

pub(super) fn entry((table, index): ColumnEntry<Register>) -> MemoryOperand {
    at(table, 8 * index as usize)
}

pub(super) fn counter(counter: Counter) -> Register {
    match counter {
        Counter::Offset => R9,
        Counter::Late => R15,
        Counter::End => RDI,
    }
}

impl Assembly {
    pub(super) fn in_frame(&self, offset: usize) -> MemoryOperand {
        at(self.ports.frame, offset)
    }

    /// Finding an input or output may take an instruction, and `rax`.
    pub(super) fn port(&mut self, table: Register, port: Port, shape: Shape) -> MemoryOperand {
        if self.ports.columns.is_empty() {
            return at(table, port.index as usize * shape.precision.size());
        }
        let base = self.ports.columns.register_of((table, port.index)).unwrap_or_else(|| {
            emit!(self, Mov_r64_rm64, RAX, entry((table, port.index)));
            RAX
        });
        let index = counter(if port.is_late { Counter::Late } else { Counter::Offset });
        MemoryOperand { index, ..at(base, port.copy as usize * shape.bytes()) }
    }

    /// For a constant or a parameter, that is of one number.
    pub(super) fn address(&mut self, memory: Memory, shape: Shape) -> MemoryOperand {
        match memory {
            Memory::Constant(bits) => self.splat(bits, Shape::of(1, shape.precision)),
            Memory::Param(index) => at(self.ports.params, index as usize * shape.precision.size()),
            Memory::Vector(bytes) => {
                let mut bytes = bytes.to_vec();
                bytes.resize(shape.bytes(), 0);
                self.data(&bytes)
            }
            Memory::Input(port) => self.port(self.ports.inputs, port, shape),
            Memory::Frame(offset) => self.in_frame(offset),
        }
    }
}
