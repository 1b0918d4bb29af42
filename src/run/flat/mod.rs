//! A program as one block of memory without pointers, which `<hotexpr/evaluator.hpp>` interprets
//! on a CPU or a GPU.
//!
//! The block has a [`Head`], the numbers, the lengths that the signature gives the host's arrays,
//! the steps, and an operand for each output. The numbers are the constants, the results of the
//! work on parameters alone, and the tables.

#[cfg(test)]
mod header_tests;

use std::sync::Arc;

use super::interpreter::bytecode::{Bytecode, Opcode, SlotOp};
use super::printable::{Printable, bytes_of};
use super::{Compiled, Params};
use crate::base::error::{Error, Result, Status, check_count};
use crate::graph::HostArray;
use crate::lower::Field;
use crate::math::{Kernel, Primitive, Real};

/// The stamp, then the counts of inputs, outputs, the host's arrays and slots, and where the lengths,
/// the steps and the outputs start, in bytes.
type Head = [u32; 8];

/// A step's code, the area of each operand, the slot of its result, and the index of each operand.
type Step = [u32; 5];

/// A primitive's code is its own number, and the kernels follow these.
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(Debug))]
enum Code {
    Lookup = 48,
    Length,
    Last,
    Stride,
    Offset,
    Entry,
    SkipUnless,
    SkipIf,
    Back,
    End,
    FirstKernel,
}

#[derive(Clone, Copy)]
enum Area {
    Numbers,
    Inputs,
    Slots,
}

/// It tells the precision, and changes with the codes.
const fn stamp(number_size: usize) -> u32 {
    const _: () = assert!((Primitive::RotateWord as u8) < Code::Lookup as u8);
    0x4858_0000 | (Kernel::COUNT << 8 | number_size) as u32
}

pub(crate) fn flatten<T: Real>(program: &Compiled, params: Params<T>) -> Result<Vec<u8>> {
    let counts = program.counts();
    check_count("parameters", counts.params, params.len())?;
    let printable = Printable::<T>::new(program, "the flat form")?;
    let (uniforms, (tables, table_starts)) = (printable.uniforms(params), printable.tables());
    let (code, arrays) =
        (Bytecode::<()>::new(&printable.body, None), printable.array_positions(program));

    let mut numbers = Vec::from_iter(code.constants.iter().map(|&bits| T::with_bits(bits)));
    numbers.extend(code.params.iter().map(|&index| uniforms[index as usize]));
    let (first_input, first_slot) = (numbers.len(), numbers.len() + code.inputs.len());
    // An operand that a step lacks is the first number.
    numbers.push(T::default());
    let first_table = numbers.len();
    numbers.extend(tables);
    let operand = |slot: u32| match slot as usize {
        slot if slot < first_input => (Area::Numbers, slot as u32),
        slot if slot < first_slot => (Area::Inputs, code.inputs[slot - first_input]),
        slot => (Area::Slots, (slot - first_slot) as u32),
    };
    let step = |code: u8, result: u32, operands: [(Area, u32); 3]| -> Step {
        let ([a, b, c], [i, j, k]) = (operands.map(|it| it.0 as u8), operands.map(|it| it.1));
        [u32::from_ne_bytes([code, a, b, c]), result, i, j, k]
    };
    let plain = |number: usize| (Area::Numbers, number as u32);
    let translate = |&SlotOp { opcode, result, operands, .. }: &SlotOp| {
        let (read, last) = (operands.map(operand), operands[2] as usize);
        let own =
            |code: Code, extra| step(code as u8, operand(result).1, [read[0], read[1], extra]);
        let field = |code: Code, axis: u8| own(code, plain(2 * arrays[last] + usize::from(axis)));
        match opcode {
            Opcode::Primitive(primitive) => step(primitive as u8, operand(result).1, read),
            Opcode::Call(it) => step(Code::FirstKernel as u8 + it as u8, operand(result).1, read),
            Opcode::Lookup => own(Code::Lookup, plain(first_table + table_starts[last])),
            Opcode::Field(Field::Length(axis)) => field(Code::Length, axis),
            Opcode::Field(Field::Last(axis)) => field(Code::Last, axis),
            Opcode::Field(Field::Stride(axis)) => field(Code::Stride, axis),
            Opcode::Offset => own(Code::Offset, plain(0)),
            Opcode::Entry => field(Code::Entry, 0),
            Opcode::Guard(true) => step(Code::SkipUnless as u8, result, read),
            Opcode::Guard(false) => step(Code::SkipIf as u8, result, read),
            // It skips nothing.
            Opcode::LoopHead => step(Code::SkipIf as u8, 0, read),
            Opcode::EndLoop => step(Code::Back as u8, result, read),
            Opcode::Host(()) => unreachable!("calls of the host have been refused"),
        }
    };
    let mut steps = Vec::from_iter(code.instructions.iter().map(translate));

    // An input is copied first, since an earlier output may overwrite it.
    let (mut slot_count, mut outputs) = ((code.slot_count - first_slot) as u32, Vec::new());
    for &slot in &code.outputs {
        let mut output = operand(slot);
        if let Area::Inputs = output.0 {
            steps.push(step(Primitive::And as u8, slot_count, [output; 3]));
            (output, slot_count) = ((Area::Slots, slot_count), slot_count + 1);
        }
        outputs.extend([output.0 as u32, output.1]);
    }
    steps.push(step(Code::End as u8, 0, [plain(0); 3]));

    // A vector has one column.
    let axes =
        |array: &Arc<HostArray>| [0, 1].map(|axis| *array.lengths.get(axis).unwrap_or(&Some(1)));
    let lengths = program.graph().arrays.iter().flat_map(axes);
    let lengths = Vec::from_iter(lengths.map(|length| length.map_or(u32::MAX, |it| it as u32)));
    let lengths_start = size_of::<Head>() + size_of_val(&*numbers);
    let steps_start = lengths_start + size_of_val(&*lengths);
    let outputs_start = u32::try_from(steps_start + size_of_val(&*steps))
        .map_err(|_| Error::new(Status::Limit, "the flat form would take more than 4 GiB"))?;
    let head: Head = [
        stamp(size_of::<T>()),
        counts.inputs as u32,
        counts.outputs as u32,
        program.graph().arrays.len() as u32,
        slot_count,
        lengths_start as u32,
        steps_start as u32,
        outputs_start,
    ];
    let mut bytes = Vec::from_iter(head.iter().flat_map(|word| word.to_ne_bytes()));
    bytes.extend(bytes_of(&numbers));
    let words = [&lengths, steps.as_flattened(), &outputs];
    bytes.extend(words.into_iter().flatten().flat_map(|word| word.to_ne_bytes()));
    Ok(bytes)
}
