//! Inspecting a program's tape and machine code.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use super::batch::{hx_batch, hx_batch_f32};
use super::boundary::{c_string, counted, needed, produce};
use super::error::{hx_error, hx_status};
use super::jit::{hx_jit, hx_jit_f32};
use super::program::{hx_program, program_of};
use super::string::produce_string;
use crate::Tape;

/// What a program computes in double, after folding constants and sharing equal work. Whatever
/// its accessors point to is valid while it lives.
pub struct hx_tape {
    tape: Tape,
    instructions: Vec<hx_instruction>,
    counts: Vec<hx_operation_count>,
    /// What those two point to.
    _strings: Vec<CString>,
}

/// One step of a tape. Its value goes by its position there.
#[repr(C)]
pub struct hx_instruction {
    /// Such as "input", "constant", "add" or "sin".
    pub op: *const c_char,
    /// The name of an input, a parameter or a host's function; otherwise "".
    pub name: *const c_char,
    /// The positions of earlier instructions.
    pub operands: *const usize,
    /// How many operands there are.
    pub operand_count: usize,
    /// Which input, parameter, table, argument or result it is about; otherwise 0.
    pub index: usize,
    /// The value of a "constant"; otherwise 0.
    pub value: f64,
}

/// How often an operation occurs on a tape.
#[repr(C)]
pub struct hx_operation_count {
    /// As in `hx_instruction`.
    pub op: *const c_char,
    /// Those in branches all count.
    pub count: usize,
}

impl hx_tape {
    fn new(tape: Tape) -> Self {
        let mut strings = rustc_hash::FxHashMap::default();
        let mut intern = |text| strings.entry(text).or_insert_with(|| c_string(text)).as_ptr();
        let instructions = tape.instructions.iter().map(|instruction| hx_instruction {
            op: intern(&*instruction.op),
            name: intern(&*instruction.name),
            operands: instruction.operands.as_ptr(),
            operand_count: instruction.operands.len(),
            index: instruction.index,
            value: instruction.value,
        });
        let instructions = instructions.collect();
        let count = |(op, count)| hx_operation_count { op: intern(op), count };
        let counts = tape.operation_counts().into_iter().map(count).collect();
        Self { _strings: strings.into_values().collect(), tape, instructions, counts }
    }
}

/// The instructions that evaluate a program.
#[unsafe(no_mangle)]
pub extern "C" fn hx_tape_new(
    program: Option<&hx_program>,
    tape: Option<&mut MaybeUninit<Option<Box<hx_tape>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(tape, error, || Ok(Box::new(hx_tape::new(program_of(program)?.tape()?))))
}

/// The instructions, in the order of running, and their count.
#[unsafe(no_mangle)]
pub extern "C" fn hx_tape_instructions(
    tape: Option<&hx_tape>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const hx_instruction {
    counted(tape.map(|tape| &tape.instructions), count)
}

/// The position of the instruction that gives each output, and the count of outputs.
#[unsafe(no_mangle)]
pub extern "C" fn hx_tape_outputs(
    tape: Option<&hx_tape>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const usize {
    counted(tape.map(|tape| &tape.tape.outputs), count)
}

/// Each operation that occurs, in alphabetical order, and how many different ones there are.
#[unsafe(no_mangle)]
pub extern "C" fn hx_tape_operation_counts(
    tape: Option<&hx_tape>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const hx_operation_count {
    counted(tape.map(|tape| &tape.counts), count)
}

/// The numbers that a "lookup" with this index reads, and their count; NULL if there is no such table.
#[unsafe(no_mangle)]
pub extern "C" fn hx_tape_table(
    tape: Option<&hx_tape>,
    index: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const f64 {
    counted(tape.and_then(|tape| tape.tape.tables.get(index)), count)
}

/// The tape as text, an instruction a line, for `hx_string_free`.
#[unsafe(no_mangle)]
pub extern "C" fn hx_tape_text(
    tape: Option<&hx_tape>,
    text: Option<&mut MaybeUninit<*mut c_char>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce_string(text, error, || Ok(needed(tape, "tape")?.tape.to_string()))
}

/// Frees the handle.
#[unsafe(no_mangle)]
pub extern "C" fn hx_tape_free(tape: Option<Box<hx_tape>>) {
    drop(tape);
}

/// The machine code, for `hx_string_free`: as assembly on x86-64 and AArch64, elsewhere in hexadecimal.
// In float: hx_jit_f32_disassemble
#[unsafe(no_mangle)]
pub extern "C" fn hx_jit_disassemble(
    jit: Option<&hx_jit>,
    text: Option<&mut MaybeUninit<*mut c_char>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce_string(text, error, || Ok(needed(jit, "jit")?.0.disassemble()))
}

/// The same for a batch. The portable engine has no code: HX_ERROR_UNSUPPORTED_OPERATION.
// In float: hx_batch_f32_disassemble
#[unsafe(no_mangle)]
pub extern "C" fn hx_batch_disassemble(
    batch: Option<&hx_batch>,
    text: Option<&mut MaybeUninit<*mut c_char>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce_string(text, error, || needed(batch, "batch")?.0.disassemble())
}

float_twins!("inspect");
