//! The entry and exit of a function for one point, in either calling convention.
//!
//! | | System V | Windows |
//! | --- | --- | --- |
//! | Pointer arguments | `rdi`, `rsi`, `rdx`, `rcx` | `rcx`, `rdx`, `r8`, `r9`, by position |
//! | Number arguments | `xmm0` to `xmm7` | `xmm0` to `xmm3` by position, then the stack |
//! | Saved here if used | nothing | `xmm6` to `xmm15` |
//!
//! The frame is at `rsp`: the buffer for host calls, spill slots, then saved registers. A function
//! without one is a leaf, and any other keeps a frame record at `rbp`. Beside that, only `rax`, `r10`
//! and `r11` are written among the general registers, and no caller wants them back.

use iced_x86::Code::*;
use iced_x86::Register::{self, EAX, R8, R9, R10, RBP, RCX, RDI, RDX, RSI, RSP};

use super::assembly::{Assembly, at, emit};
use super::cold::cold_routine;
use super::host::Outcalls;
use super::opcodes::LOAD;
use super::ports::Ports;
use super::rounding::{PROBE_BYTES, probe};
use crate::base::error::Result;
use crate::base::scratch::MAX_FRAME_BYTES;
use crate::base::target::Target;
use crate::codegen::Prototype;
use crate::codegen::backend::{Encoder, Section};
use crate::codegen::emit::{Role, emit_block};
use crate::codegen::ir::{Shape, Width};
use crate::codegen::memory::{Code, Stack};
use crate::codegen::registers::{Memory, numbers};
use crate::codegen::schedule::schedule;
use crate::codegen::select::{Strategy, select};
use crate::lower::{DagOp, LoweredTape};

const PAGE: usize = 4096;
const WINDOWS_SAVED_VECTORS: u64 = 0xffc0;
const WINDOWS_REGISTER_ARGUMENTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Convention {
    SystemV,
    Windows,
}

impl Convention {
    /// What `extern "C"` means here.
    pub const HOST: Self = if cfg!(windows) { Self::Windows } else { Self::SystemV };

    /// What a System V callee may overwrite and we still need. The count is even, so that
    /// pushing them leaves the stack aligned.
    fn kept_across_calls(self, prototype: Prototype, has_params: bool) -> Vec<Register> {
        match (self, prototype) {
            (Self::SystemV, Prototype::Framed) => vec![RDI, RSI, RDX, RCX],
            (Self::SystemV, Prototype::Direct { .. }) => vec![RDI, RDI],
            (Self::SystemV, Prototype::Pointers) if !has_params => vec![RDI, RDX],
            (Self::SystemV, Prototype::Pointers) => vec![RDI, RSI, RDX, RDX],
            (Self::Windows, _) => vec![RCX, RDX, R8, R9, R10, RDI, RSI, RSI],
        }
    }

    /// A register that holds no argument on entry, and that the caller does not want back.
    fn spare_vector(self) -> Register {
        match self {
            Self::SystemV => Register::XMM8,
            Self::Windows => Register::XMM4,
        }
    }

    pub(super) fn pointers(self) -> [Register; 4] {
        match self {
            Self::SystemV => [RDI, RSI, RDX, RCX],
            Self::Windows => [RCX, RDX, R8, R9],
        }
    }

    fn params(self, prototype: Prototype) -> Register {
        match (self, prototype) {
            (Self::SystemV, Prototype::Direct { .. }) => RDI,
            (_, Prototype::Direct { inputs }) => *self.pointers().get(inputs).unwrap_or(&R10),
            _ => self.pointers()[1],
        }
    }
}

/// The function, or `None` if its frame is too large for the stack.
pub(crate) fn point_code(
    tape: &LoweredTape,
    target: Target,
    prototype: Prototype,
    convention: Convention,
) -> Result<Option<Code>> {
    let scalar = Shape::of(1, tape.precision);
    let mut block = select(tape, Strategy::plain(target, scalar));
    schedule(&mut block);
    let shapes = block.operations.iter().map(|operation| operation.shape);
    let widest = shapes.max_by_key(|shape| shape.width).unwrap_or(scalar);

    let ([inputs, _, outputs, given], mut assembly) = (convention.pointers(), Assembly::default());
    let base = if prototype == Prototype::Framed { given } else { RSP };
    assembly.frame.reserve(tape.externals.buffer_len() * scalar.bytes(), scalar.bytes());
    let outcalls = Outcalls {
        saved: convention
            .kept_across_calls(prototype, tape.has(|op| matches!(op, DagOp::Param(_)))),
        direct: convention == Convention::SystemV && prototype != Prototype::Framed,
        clears_upper_halves: widest.width == Width::V256,
    };
    // What calls a framed function has set the rounding mode.
    let probes = prototype != Prototype::Framed && tape.needs_nearest();
    let rounding_probe = probes.then(|| assembly.frame.reserve(PROBE_BYTES, PROBE_BYTES));
    let (role, outputs) = match prototype {
        Prototype::Direct { .. } => (Role::Direct, None),
        _ => (Role::Plain, Some(outputs)),
    };
    let (params, outcalls, columns) =
        (convention.params(prototype), Some(outcalls), Default::default());
    assembly.ports =
        Ports { frame: base, params, inputs, outputs, columns, outcalls, rounding_probe };
    let mut touched = emit_block(&block, role, &mut assembly).touched;
    // A System V callee may overwrite any vector register.
    if tape.calls_host() {
        touched = u64::MAX;
    }

    let is_windows = convention == Convention::Windows;
    let on_stack = match prototype {
        Prototype::Direct { inputs } if is_windows => WINDOWS_REGISTER_ARGUMENTS..inputs + 1,
        _ => 0..0,
    };
    on_stack.clone().skip(1).for_each(|position| touched |= 1 << (position - 1));
    let xmm = scalar.packed();
    let saved = numbers(if is_windows { touched & WINDOWS_SAVED_VECTORS } else { 0 });
    let saved: Vec<_> = saved.map(|number| (number, assembly.frame.reserve(16, 16))).collect();
    let size = assembly.frame.size();
    // Each call needs a place in the frame.
    let is_leaf = size == 0;
    let stack = if base == RSP { size.next_multiple_of(16) } else { 0 };
    if stack > MAX_FRAME_BYTES {
        return Ok(None);
    }

    saved.iter().for_each(|&(number, slot)| assembly.load(number, Memory::Frame(slot), xmm));
    if widest.width == Width::V256 {
        emit!(assembly, VEX_Vzeroupper);
    }
    if !is_leaf {
        emit!(assembly, Leaveq);
    }
    emit!(assembly, Retnq);

    assembly.section = Section::Entry;
    // Touching each page in turn finds the stack's guard page.
    for _ in 0..stack / PAGE {
        emit!(assembly, Sub_rm64_imm32, RSP, PAGE as i32);
        emit!(assembly, Test_rm32_r32, at(RSP, 0), EAX);
    }
    if stack % PAGE > 0 {
        emit!(assembly, Sub_rm64_imm32, RSP, (stack % PAGE) as i32);
    }
    saved.iter().for_each(|&(number, slot)| assembly.spill(slot, number, xmm));
    if let Some(offset) = rounding_probe {
        probe(&mut assembly, convention.spare_vector(), at(base, offset));
    }
    for position in on_stack.clone() {
        // Each argument has eight bytes above the return address, even one in a register.
        let argument = if is_leaf { at(RSP, 8 + 8 * position) } else { at(RBP, 16 + 8 * position) };
        if position + 1 == on_stack.end {
            emit!(assembly, Mov_r64_rm64, R10, argument);
        } else {
            emit!(assembly, scalar.code(&LOAD), scalar.register(position as u8), argument);
        }
    }
    cold_routine(&mut assembly, target, widest);
    let code = assembly.finish(if is_leaf { Stack::Untouched } else { Stack::Linked })?;
    Ok(Some(code.keeping(&tape.externals)))
}
