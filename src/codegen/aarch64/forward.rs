//! A stub that gives a Rust function and its data the signature of a kernel.

use super::assembly::Assembly;
use super::general::X;
use super::prologue::Prologue;
use crate::base::error::Result;
use crate::codegen::Prototype;
use crate::codegen::backend::{Encoder, Section};
use crate::codegen::ir::Shape;
use crate::codegen::memory::{Code, Stack};
use crate::codegen::registers::Memory;
use crate::math::Precision;

/// A function that passes its arguments on to `target(inputs, params, outputs, data)`.
pub(crate) fn forwarding_code(
    prototype: Prototype,
    precision: Precision,
    [target, data]: [*const (); 2],
) -> Result<Code> {
    let mut code = Assembly::default();
    (code.ports.pool, code.ports.frame) = (X::SPARE, X::STACK);
    code.load_number(X(3), data.expose_provenance() as u64);
    let Prototype::Direct { inputs } = prototype else {
        code.tail_call(target);
        return code.finish(Stack::Untouched);
    };

    // The inputs and then the output share an array.
    let scalar = Shape::of(1, precision);
    let prologue = Prologue { room: inputs.max(1) * scalar.bytes(), ..Prologue::default() };
    (0..inputs).for_each(|index| code.spill(index * scalar.bytes(), index as u8, scalar));
    code.assign(X(1), X(0));
    code.assign(X(0), X::STACK);
    code.assign(X(2), X::STACK);
    code.call(target);
    code.load(0, Memory::Frame(0), scalar);
    prologue.leave(&mut code);
    code.enter(Section::Entry);
    prologue.enter(&mut code);
    code.finish(prologue.stack())
}
