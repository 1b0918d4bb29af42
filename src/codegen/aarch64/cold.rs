//! Calls from generated code to a kernel's cold path. They save every register, so the main path
//! pays nothing for them but a test.

use std::mem::offset_of;

use super::assembly::{Assembly, Branch};
use super::general::{Address, Data, Direction, X};
use super::opcodes::{Condition, Opcode, V};
use super::ports::FIRST_TEMPORARY;
use super::prologue::Prologue;
use crate::codegen::backend::{ColdCall, Encoder, Label, Section};
use crate::codegen::exchange::{ColdRoutine, Exchange};
use crate::codegen::ir::Shape;
use crate::codegen::registers::{Memory, Registers};
use crate::math::{Precision, Real};

extern "C" fn patch_lanes<T: Real>(exchange: &mut Exchange) {
    exchange.patch::<T>();
}

pub(super) fn emit(registers: &mut Registers<Assembly>, call: ColdCall) {
    let assembly = &mut *registers.code;
    let stub = assembly.new_label();
    let rounding = assembly.ports.rounding.filter(|_| call.kernel.needs_nearest());
    rounding.inspect(|&mode| assembly.branch(Branch::IfZero(mode, false), stub));
    assembly.branch_on_lanes(call.in_range, call.shape, true, false, stub);
    registers.out_of_line(stub, |registers| emit_call(registers, call, rounding));
}

/// In any other `rounding` mode than to nearest, the call replaces every lane.
fn emit_call(registers: &mut Registers<Assembly>, call: ColdCall, rounding: Option<X>) {
    let ColdCall { kernel, shape, value: target, .. } = call;
    let assembly = &mut *registers.code;
    let routine = assembly.cold.unwrap_or_else(|| ColdRoutine::new(assembly, 16));
    let exchange = assembly.cold.insert(routine).exchange;
    let store = |assembly: &mut Assembly, word, field: usize| {
        assembly.access(Direction::Store, Data::Word(word), assembly.in_frame(exchange + field));
    };
    let in_range = lanes_in_range(assembly, call, rounding);
    store(assembly, in_range, offset_of!(Exchange, in_range));
    assembly.load_number(X::SPARE, Exchange::description(call).into());
    store(assembly, X::SPARE, offset_of!(Exchange, lanes));
    registers.fill_exchange(exchange, call);

    let assembly = &mut *registers.code;
    let settled = assembly.new_label();
    if let (1, Some(tail)) = (shape.lanes(), kernel.tail(shape.precision)) {
        saturate(assembly, shape, tail, exchange, settled);
    }
    assembly.add(X::SPARE, assembly.ports.frame, exchange);
    assembly.branch(Branch::Call, routine.label);
    assembly.bind(settled);
    assembly.load(target, Memory::Frame(exchange + offset_of!(Exchange, value)), shape);
}

/// A register with a bit for each lane whose value stands.
fn lanes_in_range(assembly: &mut Assembly, call: ColdCall, rounding: Option<X>) -> X {
    let ColdCall { shape, in_range, .. } = call;
    if shape.lanes() == 1 {
        return X::ZERO;
    }
    let bits = (0..shape.lanes()).map(|lane| 1 << (lane + 8 * lane * shape.precision.size()));
    let bits = Address::Offset(assembly.ports.pool, assembly.constant(bits.sum(), 16));
    assembly.access(Direction::Load, Data::Vector(V::SCRATCH, 16), bits);
    assembly.vector(Opcode::And, shape, V::SCRATCH, &[V::SCRATCH, V::of(in_range)]);
    assembly.vector(Opcode::Addv, shape, V::SCRATCH, &[V::SCRATCH]);
    assembly.read_bits(X::SPARE, V::SCRATCH, 4);
    if let Some(mode) = rounding {
        assembly.compare(mode, X::ZERO);
        assembly.choose(X::SPARE, Condition::Equal, X::SPARE, X::ZERO);
    }
    X::SPARE
}

/// `Kernel::saturated` for one lane, which saves no register. It jumps to `settled` if it applies.
fn saturate(assembly: &mut Assembly, shape: Shape, tail: f64, exchange: usize, settled: Label) {
    let [argument, size, limit] = [0, 1, 2].map(|at| X(FIRST_TEMPORARY.0 + at));
    let number = |register| shape.by_precision(Data::General(register), Data::Word(register));
    let elsewhere = assembly.new_label();
    assembly.access(Direction::Load, number(argument), assembly.in_frame(exchange));
    assembly.extract(size, argument, 0..shape.by_precision(63, 31));
    assembly.load_number(limit, shape.precision.encode(tail));
    assembly.compare(limit, size);
    assembly.branch(Branch::If(Condition::Above), elsewhere);
    assembly.load_number(limit, shape.precision.encode(f64::INFINITY));
    assembly.compare(size, limit);
    assembly.branch(Branch::If(Condition::Above), elsewhere);
    assembly.compare(argument, size);
    assembly.choose(limit, Condition::Equal, limit, X::ZERO);
    let value = assembly.in_frame(exchange + offset_of!(Exchange, value));
    assembly.access(Direction::Store, number(limit), value);
    assembly.branch(Branch::Always, settled);
    assembly.bind(elsewhere);
}

/// Emits the routine that the calls share, if there was one. It takes the exchange in `x17`.
pub(super) fn cold_routine(assembly: &mut Assembly, precision: Precision) {
    let Some(routine) = assembly.cold else { return };
    let pairs = |count: u8, data: fn(u8) -> Data| {
        (0..count).step_by(2).map(move |first| [first, first + 1].map(data))
    };
    let general = pairs(X::SCRATCH.0, |it| Data::General(X(it))).zip((0..).step_by(16));
    let vectors = pairs(32, |it| Data::Vector(V(it), 16)).zip((128..).step_by(32));
    let move_all = |assembly: &mut Assembly, direction| {
        for (pair, offset) in general.clone().chain(vectors.clone()) {
            assembly.access_pair(direction, pair, X::STACK, offset);
        }
    };
    let prologue = Prologue { room: 128 + 32 * 16, ..Prologue::default() };

    assembly.enter(Section::Cold);
    assembly.bind(routine.label);
    prologue.enter(assembly);
    move_all(assembly, Direction::Store);
    assembly.assign(X(0), X::SPARE);
    assembly.call(match precision {
        Precision::Double => patch_lanes::<f64> as _,
        Precision::Float => patch_lanes::<f32> as _,
    });
    move_all(assembly, Direction::Load);
    prologue.leave(assembly);
}
