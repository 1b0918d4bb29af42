//! What the public API cannot reach: point code in the Windows convention, which `extern "win64"`
//! can call on any system, and a target that no CPU is.

use std::arch::asm;

use needs_corpus::needs_avx2;

use super::point::{Convention, point_code};
use crate::base::target::{Costs, Target};
use crate::codegen::memory::Code;
use crate::codegen::{NativeBatch, Prototype};
use crate::lower::PointMath;
use crate::{HostFunction, Options, Program};

const NAMES: [&str; 8] = ["a", "b", "c", "d", "f", "g", "h", "i"];
const VALUES: [f64; 8] = [0.5, -1e22, 2.0, 3.5, -4.0, 5.0, 6.25, 7.0];

/// A program that spills past a page, takes a cold path and calls the host, and its value.
fn stress(input_count: usize, form: Prototype) -> (Code, f64) {
    assert_avx2();
    let names = NAMES[..input_count].join(", ");
    let source = format!(
        "u = [{names}]; v = sin(range(1400)*a + p); dot(v, reverse(v)) + twice(p) + dot(cos(u), range(size(u)) + p)"
    );
    let mut options = Options::default();
    let twice = HostFunction::new("twice", 1..=1, |arguments, results| {
        results[0] = 2.0 * arguments[0];
        true
    });
    options.functions.add(twice).unwrap();
    let program =
        Program::compile_with(&source, Some(&format!("{names}; p -> 1")), &options).unwrap();
    let mut expected = [0.0];
    program.eval(&VALUES[..input_count], &[1.5], &mut expected).unwrap();
    let math = PointMath::Packed(Target::AVX2);
    let tape =
        program.compiled.lower::<f64, _>(|it| Ok(it.for_point(false, math).body.tape)).unwrap();
    let code = point_code(&tape, Target::AVX2, form, Convention::Windows).unwrap().unwrap();
    assert!(code.frame_bytes > 4096);
    (code, expected[0])
}

/// For a test that was built for one CPU and runs on another.
fn assert_avx2() {
    assert!(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"));
}

#[needs_avx2]
#[test]
fn windows_kernels_keep_the_callers_registers() {
    for form in [Prototype::Pointers, Prototype::Framed] {
        let (code, expected) = stress(8, form);
        let (mut output, mut frame) = (0.0, vec![0.0f64; 8192]);
        let before: [f64; 10] = std::array::from_fn(|at| at as f64);
        let (mut kept, mut general) = (before, [11u64, 12]);
        // SAFETY: this calls a Windows function with its four arguments and its shadow space.
        unsafe {
            asm!(
                "sub rsp, 32", "call rax", "add rsp, 32",
                in("rax") code.entry(), in("rcx") VALUES.as_ptr(), in("rdx") &1.5f64, in("r8") &mut output,
                in("r9") frame.as_mut_ptr(), inout("rdi") general[0], inout("rsi") general[1],
                inout("xmm6") kept[0], inout("xmm7") kept[1], inout("xmm8") kept[2], inout("xmm9") kept[3],
                inout("xmm10") kept[4], inout("xmm11") kept[5], inout("xmm12") kept[6], inout("xmm13") kept[7],
                inout("xmm14") kept[8], inout("xmm15") kept[9], clobber_abi("win64"),
            );
        }
        assert_eq!((output, kept, general), (expected, before, [11, 12]));
    }
}

#[needs_avx2]
#[test]
fn windows_direct_kernels_find_their_arguments() {
    macro_rules! check {
        ($($at:literal)*) => {{
            let inputs = [$($at),*].len();
            let (code, expected) = stress(inputs, Prototype::Direct { inputs });
            // SAFETY: the code is a Windows function with these arguments.
            let value = unsafe {
                let function: extern "win64" fn($(number!($at),)* &f64) -> f64 = std::mem::transmute(code.entry());
                function($(VALUES[$at],)* &1.5)
            };
            assert_eq!(value, expected, "{inputs} inputs");
        }};
    }
    macro_rules! number {
        ($at:literal) => {
            f64
        };
    }
    check!(0);
    check!(0 1 2);
    check!(0 1 2 3);
    check!(0 1 2 3 4 5 6 7);
}

#[needs_avx2]
#[test]
fn the_passes_keep_to_what_the_target_offers() {
    let source = "u = x + range(12); dot(u, reverse(u))*exp(x); 1/x + 2/x + 3/x + 5/x + 6/x";
    let program = Program::compile(source, Some("x")).unwrap();
    let make = |target| {
        let staged = program.compiled.lower::<f64, _>(|it| Ok(it.for_batch(1, Some(target))));
        NativeBatch::new(&staged.unwrap().body.whole().unwrap(), target, false).unwrap()
    };
    const SLOW: Costs = Costs { divider: 400, ..*Costs::DEFAULT };
    let sparse = Target { registers: 8, has_memory_operands: false, ..Target::AVX2 };
    let slow_divider = Target { costs: &SLOW, ..sparse };
    let batches = [Target::AVX2, sparse, slow_divider].map(make);
    let count = |at: usize, is: fn(&str) -> bool| {
        batches[at].disassemble().lines().filter(|line| is(line)).count()
    };
    let absent: [fn(&str) -> bool; 2] =
        [|line| line.contains("ymm8"), |line| line.contains("vaddpd") && line.contains('[')];
    assert!(absent.into_iter().all(|is| count(0, is) > 0 && count(1, is) == 0));
    let divides = |line: &str| line.contains("vdivpd");
    assert!(count(2, divides) < count(1, divides));
    assert_avx2();
    let points: Vec<f64> = (0..203).map(|at| f64::from(at - 200) * 3.7).collect();
    for batch in &batches {
        let mut columns = [(); 2].map(|()| vec![0.0; points.len()]);
        let outputs = columns.each_mut().map(|column| column.as_mut_ptr());
        // SAFETY: the CPU has AVX2, each column has these points, and there are no parameters.
        unsafe { batch.run(0..points.len(), &[points.as_ptr()], std::ptr::null(), &outputs) };
        for (at, &x) in points.iter().enumerate() {
            let mut expected = [0.0; 2];
            program.eval(&[x], &[], &mut expected).unwrap();
            assert_eq!([columns[0][at], columns[1][at]], expected, "at {x}");
        }
    }
}
