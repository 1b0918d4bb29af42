//! What the public API cannot reach: point code in the Windows convention, which `extern "win64"`
//! can call on any system, the registers on both sides of a call, and a target that no CPU is.

use std::arch::asm;
use std::ptr::null;

use needs_corpus::needs_avx2;

use super::batch_code;
use super::point::{Convention, point_code};
use crate::base::target::{Costs, Target};
use crate::codegen::memory::Code;
use crate::codegen::{NativeBatch, Prototype};
use crate::lower::{PointMath, Staged};
use crate::run::interpreter::Interpreter;
use crate::{Array, Batch, HostFunction, Options, Program};

const NAMES: [&str; 8] = ["a", "b", "c", "d", "f", "g", "h", "i"];
const VALUES: [f64; 8] = [0.5, -1e22, 2.0, 3.5, -4.0, 5.0, 6.25, 7.0];

/// Overwrites each register that a System V function may. Compiled code leaves most of them alone,
/// which would hide one that is not saved.
pub(super) fn spoil_registers() {
    macro_rules! spoil {
        ($($register:literal)* => $before:literal $between:literal $after:literal) => {
            // SAFETY: the CPU has the instruction, and it writes only what a call may.
            unsafe {
                asm!($(concat!($before, $register, $between, $register, $after),)* clobber_abi("sysv64"))
            }
        };
    }
    spoil!("rax" "rcx" "rdx" "rsi" "rdi" "r8" "r9" "r10" "r11" => "xor " ", " "");
    spoil!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 => "pcmpeqd xmm" ", xmm" "");
    if is_x86_feature_detected!("avx512f") {
        spoil!(16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 => "vpternlogd zmm" ", zmm" ", zmm0, 255");
        spoil!(1 2 3 4 5 6 7 => "knotw k" ", k" "");
    }
}

/// A program that spills past a page, takes a cold path and calls the host, and its value.
fn stress(input_count: usize, form: Prototype) -> (Code, f64) {
    let names = NAMES[..input_count].join(", ");
    let source = format!(
        "u = [{names}]; v = sin(range(1400)*a + p); dot(v, reverse(v)) + twice(p) + dot(cos(u), range(size(u)) + p)"
    );
    let (code, expected) = for_windows(&source, input_count, form);
    assert!(code.frame_bytes > 4096);
    (code, expected)
}

fn for_windows(source: &str, input_count: usize, form: Prototype) -> (Code, f64) {
    assert_avx2();
    let names = NAMES[..input_count].join(", ");
    let mut options = Options::default();
    let twice = HostFunction::new("twice", 1..=1, |arguments, results| {
        results[0] = 2.0 * arguments[0];
        spoil_registers();
        true
    });
    options.functions.add(twice).unwrap();
    let program =
        Program::compile_with(source, Some(&format!("{names}; p -> 1")), &options).unwrap();
    let mut expected = [0.0];
    program.eval(&VALUES[..input_count], &[1.5], &mut expected).unwrap();
    let math = PointMath::Packed(Target::AVX2);
    let tape =
        program.compiled.lower::<f64, _>(|it| Ok(it.for_point(false, math).body.tape)).unwrap();
    let code = point_code(&tape, Target::AVX2, form, Convention::Windows).unwrap().unwrap();
    (code, expected[0])
}

/// For a test that was built for one CPU and runs on another.
fn assert_avx2() {
    assert!(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"));
}

#[needs_avx2]
#[test]
fn windows_kernels_keep_the_callers_registers() {
    // The small program leaves some registers for the host alone to overwrite.
    let both = |form| [stress(8, form), for_windows("twice(a)*p", 1, form)];
    for (code, expected) in [Prototype::Pointers, Prototype::Framed].into_iter().flat_map(both) {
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

/// A pipeline and a loop over an array each want `r15`, and six columns want the others.
#[needs_avx2]
#[test]
fn batches_keep_the_callers_registers() {
    assert_avx2();
    for last in ["exp(x)", "sum([entry*x for entry in q])"] {
        let source = format!("x + 1; x + 2; x + 3; x + 4; {last}");
        let program = Program::compile(&source, Some("x; q[]")).unwrap();
        let mut entries = [2.0, 3.0];
        let array = Array { start: entries.as_mut_ptr(), shape: &[2], strides: &[8] };
        // SAFETY: the entries outlive the calls.
        unsafe { program.bind_array("q", array).unwrap() };
        let staged = program.compiled.lower::<f64, _>(|it| Ok(it.for_batch(1, Some(Target::AVX2))));
        let (Staged { setup, body }, mut uniforms) = (staged.unwrap(), Vec::new());
        if let Some(setup) = setup {
            uniforms.resize(setup.outputs.len(), 0.0f64);
            // SAFETY: it has no inputs or parameters, and there is room for its outputs.
            unsafe { Interpreter::new(&setup).run_raw(null(), null(), uniforms.as_mut_ptr()) };
        }
        let tape = body.whole().unwrap();
        let (code, _) = batch_code([&tape; 2], Target::AVX2, false).unwrap();
        assert!(code.disassemble().contains("r15") && code.frame_bytes < 8000, "{source}");

        let (points, mut columns, mut room) = ([0.5f64; 203], [[0.0f64; 203]; 5], [0u8; 8192]);
        let outputs = columns.each_mut().map(|column| column.as_mut_ptr());
        let frame = room.as_mut_ptr().wrapping_add(room.as_ptr().align_offset(64));
        let mut kept = [12u64, 13, 14, 15];
        let rbx: u64;
        // SAFETY: this calls a batch function with its six arguments, and puts `rbx` back.
        unsafe {
            asm!(
                "push rbx", "push rbx", "mov ebx, 11", "call rax", "mov rax, rbx", "pop rbx", "pop rbx",
                inout("rax") code.entry() as u64 => rbx, in("rdi") size_of_val(&points),
                in("rsi") &points.as_ptr(), in("rdx") outputs.as_ptr(), in("rcx") uniforms.as_ptr(),
                in("r8") frame, in("r9") 0usize, inout("r12") kept[0], inout("r13") kept[1],
                inout("r14") kept[2], inout("r15") kept[3], clobber_abi("sysv64"),
            );
        }
        assert_eq!((rbx, kept, columns[3]), (11, [12, 13, 14, 15], [4.5; 203]), "{source}");
    }
}

/// More masks and values than there are registers live across the call.
#[test]
fn a_cold_call_keeps_every_register() {
    let source = "choices(u) = [if(x > k, u*k, u - k) for k in range(40)]
        v = choices(x); dot(v, choices(sin(1e22*sum(v))))";
    let program = Program::compile(source, Some("x")).unwrap();
    let (points, mut values) = (std::array::from_fn::<_, 40, _>(|at| at as f64), [0.0; 40]);
    Batch::new(&program).unwrap().eval(&[&points], &[], &mut [&mut values]).unwrap();
    for (x, value) in points.into_iter().zip(values) {
        let mut expected = [0.0];
        program.eval(&[x], &[], &mut expected).unwrap();
        assert_eq!([value], expected, "at {x}");
    }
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
        unsafe { batch.run(0..points.len(), &[points.as_ptr()], null(), &outputs) };
        for (at, &x) in points.iter().enumerate() {
            let mut expected = [0.0; 2];
            program.eval(&[x], &[], &mut expected).unwrap();
            assert_eq!([columns[0][at], columns[1][at]], expected, "at {x}");
        }
    }
}
