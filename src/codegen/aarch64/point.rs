//! The entry and exit of a function for one point, by the Arm procedure call standard.
//!
//! Pointers come in `x0` to `x3`, and numbers in `v0` to `v7`. The frame is at `sp`: the buffer for
//! host calls, then spill slots. A function that calls the host first moves its pointers to
//! registers that the host keeps.

use super::assembly::Assembly;
use super::cold::cold_routine;
use super::general::X;
use super::opcodes::V;
use super::ports::Ports;
use super::prologue::Prologue;
use crate::base::error::Result;
use crate::base::scratch::MAX_FRAME_BYTES;
use crate::base::target::Target;
use crate::codegen::Prototype;
use crate::codegen::backend::{Encoder, Section};
use crate::codegen::emit::{Role, emit_block};
use crate::codegen::ir::Shape;
use crate::codegen::memory::Code;
use crate::codegen::schedule::schedule;
use crate::codegen::select::{Strategy, select};
use crate::lower::LoweredTape;

/// The function, or `None` if its frame is too large for the stack.
pub(crate) fn point_code(
    tape: &LoweredTape,
    target: Target,
    prototype: Prototype,
) -> Result<Option<Code>> {
    let scalar = Shape::of(1, tape.precision);
    let mut block = select(tape, Strategy::plain(target, scalar));
    schedule(&mut block);

    let (role, pointers) = match prototype {
        Prototype::Direct { .. } => (Role::Direct, 1),
        Prototype::Pointers => (Role::Plain, 3),
        Prototype::Framed => (Role::Plain, 4),
    };
    // What calls a framed function has set the rounding mode.
    let is_in_hosts_mode = prototype != Prototype::Framed;
    let may_round_otherwise = is_in_hosts_mode && tape.needs_nearest();
    let calls_host = tape.calls_host();
    // The pointers, then the constants' address, then the rounding mode.
    let held = |at: u8| X(at + if calls_host { X::FIRST_KEPT.0 } else { 0 });
    let mut assembly = Assembly::default();
    assembly.frame.reserve(tape.externals.buffer_len() * scalar.bytes(), scalar.bytes());
    assembly.ports = Ports {
        inputs: held(0),
        params: held(u8::from(role == Role::Plain)),
        outputs: (role == Role::Plain).then(|| held(2)),
        frame: if is_in_hosts_mode { X::STACK } else { held(3) },
        pool: held(pointers),
        rounding: may_round_otherwise.then(|| held(pointers + 1)),
        is_in_hosts_mode,
        ..Ports::default()
    };
    let touched = emit_block(&block, role, &mut assembly).touched;

    let held_count = usize::from(pointers) + 1 + usize::from(may_round_otherwise);
    let prologue = Prologue {
        general: if calls_host { held_count } else { 0 },
        vectors: (u64::BITS - (touched >> V::FIRST_KEPT).leading_zeros()) as usize,
        room: if is_in_hosts_mode { assembly.frame.size() } else { 0 },
        calls: assembly.cold.is_some(),
    };
    if prologue.room > MAX_FRAME_BYTES {
        return Ok(None);
    }
    prologue.leave(&mut assembly);
    cold_routine(&mut assembly, tape.precision);

    assembly.enter(Section::Entry);
    prologue.enter(&mut assembly);
    (0..pointers).for_each(|at| assembly.assign(held(at), X(at)));
    assembly.ports.rounding.inspect(|&mode| assembly.read_rounding_mode(mode));
    Ok(Some(assembly.finish(prologue.stack())?.keeping(&tape.externals)))
}
