//! A stub that gives a Rust function and its data the signature of a kernel.

use iced_x86::Code::*;
use iced_x86::Register::{RAX, RBP, RSP, XMM0};

use super::Convention;
use super::assembly::{Assembly, at, emit};
use super::opcodes::{LOAD, STORE};
use crate::base::error::Result;
use crate::codegen::Prototype;
use crate::codegen::ir::Shape;
use crate::codegen::memory::{Code, Stack};
use crate::math::Precision;

/// A function that passes its arguments on to `target(inputs, params, outputs, data)`.
pub(crate) fn forwarding_code(
    prototype: Prototype,
    precision: Precision,
    convention: Convention,
    [target, data]: [*const (); 2],
) -> Result<Code> {
    let (mut code, pointers) = (Assembly::default(), convention.pointers());
    emit!(code, Mov_r64_imm64, RAX, target as u64);
    let Prototype::Direct { inputs } = prototype else {
        emit!(code, Mov_r64_imm64, pointers[3], data as u64);
        emit!(code, Jmp_rm64, RAX);
        return code.finish(Stack::Untouched);
    };

    let [load, store] = [&LOAD, &STORE].map(|row| Shape::of(1, precision).code(row));
    // The inputs and then the output share an array, above the 32 bytes that a Windows callee owns.
    let number = |index: usize| at(RSP, 32 + index * precision.size());
    let stack = (32 + inputs.max(1) * precision.size()).next_multiple_of(16);
    let is_windows = convention == Convention::Windows;
    let on_stack = |position: usize| {
        (is_windows && position >= pointers.len()).then(|| at(RBP, 16 + 8 * position))
    };
    emit!(code, Sub_rm64_imm32, RSP, stack as i32);
    for index in 0..inputs {
        let loaded = on_stack(index).inspect(|&argument| emit!(code, load, XMM0, argument));
        let register = if loaded.is_some() { XMM0 } else { XMM0 + index as u32 };
        emit!(code, store, number(index), register);
    }
    let params = if is_windows { inputs } else { 0 };
    match on_stack(params) {
        Some(argument) => emit!(code, Mov_r64_rm64, pointers[1], argument),
        None => emit!(code, Mov_r64_rm64, pointers[1], pointers[params]),
    }
    emit!(code, Lea_r64_m, pointers[0], number(0));
    emit!(code, Lea_r64_m, pointers[2], number(0));
    emit!(code, Mov_r64_imm64, pointers[3], data as u64);
    emit!(code, Call_rm64, RAX);
    emit!(code, load, XMM0, number(0));
    emit!(code, Leaveq);
    emit!(code, Retnq);
    code.finish(Stack::Linked)
}

#[test]
fn a_stub_passes_every_argument_on_in_either_convention() {
    macro_rules! check {
        ($abi:literal $convention:ident $precision:ident $real:ty: $($input:literal)*) => {{
            extern $abi fn digits(x: *const $real, p: &$real, y: *mut $real, count: &usize) {
                // SAFETY: there are `count` inputs, and room for an output.
                unsafe { *y = (0..*count).fold(*p, |sum, at| 7.0 * sum + *x.add(at)) }
            }
            let inputs: &[$real] = &[$($input),*];
            let (count, mut output) = (inputs.len(), 0.0);
            let addresses = [digits as *const (), (&raw const count).cast()];
            let [direct, plain] = [Prototype::Direct { inputs: count }, Prototype::Pointers]
                .map(|prototype| forwarding_code(prototype, Precision::$precision, Convention::$convention, addresses).unwrap());
            let expected = inputs.iter().fold(0.5, |sum, input| 7.0 * sum + input);
            // SAFETY: the stubs have these signatures, and only the direct one needs AVX.
            unsafe {
                let plain: extern $abi fn(*const $real, &$real, &mut $real) = std::mem::transmute(plain.entry());
                plain(inputs.as_ptr(), &0.5, &mut output);
                assert_eq!(output, expected);
                if is_x86_feature_detected!("avx") {
                    let direct: extern $abi fn($(check!($input, $real),)* &$real) -> $real = std::mem::transmute(direct.entry());
                    assert_eq!(direct($($input,)* &0.5), expected);
                }
            }
        }};
        ($input:literal, $real:ty) => { $real };
    }
    check!("sysv64" SystemV Double f64:);
    check!("sysv64" SystemV Float f32: 1.0 2.0 3.0 4.0 5.0 6.0 0.0 2.0);
    check!("win64" Windows Double f64:);
    check!("win64" Windows Double f64: 1.0 2.0 3.0);
    check!("win64" Windows Float f32: 1.0 2.0 3.0 4.0);
    check!("win64" Windows Double f64: 1.0 2.0 3.0 4.0 5.0 6.0 0.0 2.0);
}
