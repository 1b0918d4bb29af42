//! The loops of a batch function. Only this library calls it, so it is System V everywhere.
//!
//! | Register | Holds |
//! | --- | --- |
//! | `rdi` | the count of points; then the last offset of a whole turn; then the bytes left |
//! | `rsi`, `rdx` | the tables of input and output columns |
//! | `rcx` | the parameters |
//! | `r8` | the frame: the caller's scratch memory, aligned to 64 bytes |
//! | `r9` | the byte offset of this turn in each column |
//! | `r10`, `r11`, `rbx`, `rbp`, `r12` to `r15` | the first eight columns in use |
//! | `rax` | any other column, and the bits of a mask |
//!
//! The main loop takes several vectors a turn. The tail loop takes one, which it moves through
//! the frame under a mask, so that the body needs no masks of its own.

use std::mem::MaybeUninit;

use iced_x86::Code::*;
use iced_x86::MemoryOperand;
use iced_x86::Register::{
    self, EAX, EDI, K1, R8, R9, R9D, R10, R11, R12, R13, R14, R15, RAX, RBP, RBX, RCX, RDI, RDX,
    RSI, XMM0, YMM0, YMM1, YMM2, ZMM0, ZMM1,
};

use super::assembly::{Assembly, Section, at, emit};
use super::body::emit_body;
use super::cold::ColdCalls;
use super::frame::Frame;
use super::opcodes::{BLEND, BROADCAST, LOAD, STORE, Shape};
use super::operation::{Body, Port};
use super::registers::Ports;
use super::schedule::schedule;
use super::select::select;
use crate::engine::code::Code;
use crate::engine::scratch::with_scratch;
use crate::error::Result;
use crate::lower::{Op, Tape};
use crate::options::Isa;

const COLUMN_REGISTERS: [Register; 8] = [R10, R11, RBX, RBP, R12, R13, R14, R15];
const CALLER_SAVED_COLUMNS: usize = 2;
/// With this many steps for each column, the tail loop's extra moves cost too little to be worth
/// a second copy of the body.
const STEPS_THAT_HIDE_STAGING: usize = 200;

/// Under this many operations, the loop's own instructions count, and registers are plenty.
const SHORT_BODY: usize = 24;
const LONG_BODY: usize = 400;
/// The most operations in a turn of several vectors. It bounds the time to compile.
const MAX_TURN: usize = 20_000;

type Function<T> =
    unsafe extern "sysv64" fn(usize, *const *const T, *const *mut T, *const T, *mut u8);

#[derive(Debug)]
pub(in crate::engine) struct BatchCode {
    code: Code,
    frame_bytes: usize,
}

/// The table that a column is in, and its index there.
type Column = (Register, u32);

struct Columns {
    shape: Shape,
    /// Those in `COLUMN_REGISTERS`.
    held: Vec<Column>,
}

impl Columns {
    fn start(&self, assembly: &mut Assembly, column: Column, copy: u32) -> MemoryOperand {
        let base = match self.held.iter().position(|&held| held == column) {
            Some(position) => COLUMN_REGISTERS[position],
            None => {
                emit!(assembly, Mov_r64_rm64, RAX, at(column.0, 8 * column.1 as usize));
                RAX
            }
        };
        MemoryOperand { index: R9, ..at(base, copy as usize * self.shape.bytes()) }
    }
}

impl Ports for Columns {
    fn params(&self) -> Register {
        RCX
    }

    fn input(&self, assembly: &mut Assembly, port: Port) -> MemoryOperand {
        self.start(assembly, (RSI, port.index), port.copy)
    }

    fn output(&self, assembly: &mut Assembly, port: Port) -> Option<MemoryOperand> {
        Some(self.start(assembly, (RDX, port.index), port.copy))
    }
}

/// A vector in the frame for each output, then for each input in use.
struct Staging<'a> {
    shape: Shape,
    start: usize,
    output_count: usize,
    /// Sorted.
    inputs: &'a [u32],
}

impl Staging<'_> {
    fn vector(&self, position: usize) -> MemoryOperand {
        at(R8, self.start + position * self.shape.bytes())
    }
}

impl Ports for Staging<'_> {
    fn params(&self) -> Register {
        RCX
    }

    fn input(&self, _: &mut Assembly, port: Port) -> MemoryOperand {
        self.vector(self.output_count + self.inputs.partition_point(|&index| index < port.index))
    }

    fn output(&self, _: &mut Assembly, port: Port) -> Option<MemoryOperand> {
        Some(self.vector(port.index as usize))
    }
}

struct Loops<'a> {
    tape: &'a Tape,
    shape: Shape,
    columns: Columns,
    assembly: Assembly,
    frame: Frame,
    cold: ColdCalls,
}

impl BatchCode {
    pub fn disassemble(&self) -> String {
        self.code.disassemble()
    }

    pub fn new(tape: &Tape, isa: Isa) -> Result<Self> {
        let vector_bytes = if isa == Isa::Avx512 { 64 } else { 32 };
        let shape = Shape::of(vector_bytes / tape.precision.size(), tape.precision);
        let input_of = |op| if let Op::Input(index) = op { Some(index) } else { None };
        let mut inputs: Vec<u32> = tape.steps.iter().filter_map(|step| input_of(step.op)).collect();
        inputs.sort_unstable();
        let outputs = (0..tape.outputs.len() as u32).map(|index| (RDX, index));
        let columns = inputs.iter().map(|&index| (RSI, index)).chain(outputs);
        let columns = Columns { shape, held: columns.take(COLUMN_REGISTERS.len()).collect() };
        let saved =
            &COLUMN_REGISTERS[CALLER_SAVED_COLUMNS..columns.held.len().max(CALLER_SAVED_COLUMNS)];

        let mut assembly = Assembly::default();
        saved.iter().for_each(|&register| emit!(assembly, Push_r64, register));
        for (&register, &(table, index)) in COLUMN_REGISTERS.iter().zip(&columns.held) {
            emit!(assembly, Mov_r64_rm64, register, at(table, 8 * index as usize));
        }
        emit!(assembly, Xor_r32_rm32, R9D, R9D);
        emit!(assembly, Shl_rm64_imm8, RDI, tape.precision.size().ilog2());

        let mut loops = Loops {
            tape,
            shape,
            columns,
            assembly,
            frame: Frame::new(R8),
            cold: ColdCalls::default(),
        };
        let mut single = select(tape, shape.lanes(), 1);
        let slack = schedule(&mut single, shape.vector_registers());
        let copies = copies_per_turn(slack, single.operations.len(), shape);
        if copies > 1
            || tape.steps.len() < STEPS_THAT_HIDE_STAGING * (inputs.len() + tape.outputs.len())
        {
            loops.main(copies, &single);
        }
        loops.tail(&inputs, &single);

        let Loops { mut assembly, frame, cold, .. } = loops;
        assembly.section = Section::Main;
        emit!(assembly, VEX_Vzeroupper);
        saved.iter().rev().for_each(|&register| emit!(assembly, Pop_r64, register));
        emit!(assembly, Retnq);
        cold.finish(&mut assembly, shape);
        Ok(Self { code: assembly.finish()?.keeping(&tape.externals), frame_bytes: frame.size() })
    }

    /// # Safety
    /// `T` is the tape's precision, and the CPU has the instruction set. There is a column of
    /// `count` numbers for each input and output, and a number for each parameter.
    #[inline(always)]
    pub unsafe fn run<T>(
        &self,
        count: usize,
        inputs: &[*const T],
        params: *const T,
        outputs: &[*mut T],
    ) {
        with_scratch(self.frame_bytes, |frame: &mut [MaybeUninit<u8>]| {
            // SAFETY: the code is a function of this type, and the caller vouches for its arguments.
            unsafe {
                let function: Function<T> = std::mem::transmute(self.code.entry());
                function(
                    count,
                    inputs.as_ptr(),
                    outputs.as_ptr(),
                    params,
                    frame.as_mut_ptr().cast(),
                );
            }
        });
    }
}

/// How many vectors a turn of the main loop takes, given the `slack` in the schedule of one.
fn copies_per_turn(slack: f64, operation_count: usize, shape: Shape) -> u32 {
    let wanted = match operation_count {
        ..SHORT_BODY => return 4,
        // Such a body has work of its own to overlap, and copies would crowd the instruction cache.
        LONG_BODY.. => slack / 2.0,
        _ if shape.is_avx512() => slack * 1.5,
        _ => slack,
    };
    // A chain of a math kernel needs about four registers.
    let most = (usize::from(shape.vector_registers()) / 4).min(MAX_TURN / operation_count);
    (wanted as usize).min(most).max(1) as u32
}

impl Loops<'_> {
    fn main(&mut self, copies: u32, single: &Body) {
        let turn = copies as i32 * self.shape.bytes() as i32;
        let assembly = &mut self.assembly;
        let done = assembly.new_label();
        emit!(assembly, Sub_rm64_imm32, RDI, turn);
        assembly.branch(Jb_rel32_64, done);
        let head = assembly.loop_head();
        let interleaved = (copies > 1).then(|| {
            let mut body = select(self.tape, self.shape.lanes(), copies);
            // Four vectors in step keep the units busy by themselves.
            if copies < 4 {
                schedule(&mut body, self.shape.vector_registers());
            }
            body
        });
        emit_body(
            interleaved.as_ref().unwrap_or(single),
            &self.columns,
            assembly,
            &mut self.frame,
            &mut self.cold,
        );
        emit!(assembly, Add_rm64_imm32, R9, turn);
        emit!(assembly, Cmp_r64_rm64, R9, RDI);
        assembly.branch(Jbe_rel32_64, head);
        assembly.bind(done);
        emit!(assembly, Add_rm64_imm32, RDI, turn);
    }

    fn tail(&mut self, inputs: &[u32], body: &Body) {
        let (shape, output_count) = (self.shape, self.tape.outputs.len());
        let start =
            self.frame.reserve((output_count + inputs.len()) * shape.bytes(), shape.bytes());
        let staging = Staging { shape, start, output_count, inputs };
        let [head, partial, done] = [(); 3].map(|()| self.assembly.new_label());
        let byte_offsets: Vec<u8> =
            (0..shape.bytes() as u32).step_by(4).flat_map(u32::to_le_bytes).collect();
        let byte_offsets = self.assembly.data(&byte_offsets);

        emit!(self.assembly, Sub_r64_rm64, RDI, R9);
        self.assembly.branch(Je_rel32_64, done);
        self.assembly.bind(head);
        self.mask_points_left(byte_offsets);
        for &index in inputs {
            self.load_masked(index);
            let vector = staging.input(&mut self.assembly, Port { index, copy: 0 });
            emit!(self.assembly, shape.code(&STORE), vector, shape.register(1));
        }
        emit_body(body, &staging, &mut self.assembly, &mut self.frame, &mut self.cold);

        // A masked store is slow on AMD, so a whole vector goes without.
        emit!(self.assembly, Cmp_rm64_imm8, RDI, shape.bytes() as i32);
        self.assembly.branch(Jb_rel32_64, partial);
        self.store_outputs(&staging, false);
        emit!(self.assembly, Add_rm64_imm8, R9, shape.bytes() as i32);
        emit!(self.assembly, Sub_rm64_imm8, RDI, shape.bytes() as i32);
        self.assembly.branch(Jne_rel32_64, head);
        self.assembly.branch(Jmp_rel32_64, done);
        self.assembly.bind(partial);
        self.mask_points_left(byte_offsets);
        self.store_outputs(&staging, true);
        self.assembly.bind(done);
    }

    /// Sets `k1` or `ymm0` for each four bytes that belong to a point, in either precision.
    fn mask_points_left(&mut self, byte_offsets: MemoryOperand) {
        let assembly = &mut self.assembly;
        emit!(assembly, Mov_r32_imm32, EAX, self.shape.bytes() as u32);
        emit!(assembly, Cmp_r64_rm64, RDI, RAX);
        emit!(assembly, Cmovb_r32_rm32, EAX, EDI);
        if self.shape.is_avx512() {
            emit!(assembly, EVEX_Vpbroadcastd_zmm_k1z_r32, ZMM0, EAX);
            emit!(assembly, EVEX_Vpcmpgtd_kr_k1_zmm_zmmm512b32, K1, ZMM0, byte_offsets);
        } else {
            emit!(assembly, VEX_Vmovd_xmm_rm32, XMM0, EAX);
            emit!(assembly, VEX_Vpbroadcastd_ymm_xmmm32, YMM0, XMM0);
            emit!(assembly, VEX_Vpcmpgtd_ymm_ymm_ymmm256, YMM0, YMM0, byte_offsets);
        }
    }

    /// Loads an input into register 1. The lanes past the end repeat the first, so that they take
    /// no branch or cold path of their own.
    fn load_masked(&mut self, index: u32) {
        let (shape, assembly) = (self.shape, &mut self.assembly);
        let column = self.columns.start(assembly, (RSI, index), 0);
        emit!(assembly, shape.code(&BROADCAST), shape.register(1), column);
        if shape.is_avx512() {
            emit!(assembly, shape.code(&LOAD), ZMM1, column);
            assembly.mask_last(K1);
        } else {
            emit!(assembly, VEX_Vmaskmovps_ymm_ymm_m256, YMM2, YMM0, column);
            emit!(assembly, shape.code(&BLEND), YMM1, YMM1, YMM2, YMM0);
        }
    }

    fn store_outputs(&mut self, staging: &Staging, masked: bool) {
        let (shape, assembly) = (self.shape, &mut self.assembly);
        for index in 0..staging.output_count {
            emit!(assembly, shape.code(&LOAD), shape.register(1), staging.vector(index));
            let column = self.columns.start(assembly, (RDX, index as u32), 0);
            if masked && !shape.is_avx512() {
                let code =
                    shape.by_precision(VEX_Vmaskmovpd_m256_ymm_ymm, VEX_Vmaskmovps_m256_ymm_ymm);
                emit!(assembly, code, column, YMM0, YMM1);
            } else {
                emit!(assembly, shape.code(&STORE), column, shape.register(1));
                assembly.mask_last(if masked { K1 } else { Register::None });
            }
        }
    }
}
