//! What the shared suite does not reach: the registers that a caller wants back, and code or data
//! that is too far for one instruction.

use std::arch::asm;

use crate::{Batch, HostFunction, Jit, Options, Program};

/// It spills past a page, takes cold paths and calls the host.
fn stress(terms: usize, calls_host: bool) -> Program {
    let last = if calls_host { "twice(x)" } else { "2*x" };
    let source = format!("v = sin(range({terms})*x + p); dot(v, reverse(v)) + {last}");
    let mut options = Options::default();
    let twice = HostFunction::new("twice", 1..=1, |arguments, results| {
        results[0] = 2.0 * arguments[0];
        true
    });
    options.functions.add(twice).unwrap();
    Program::compile_with(&source, Some("x; p -> 1"), &options).unwrap()
}

fn interpreted(program: &Program, x: f64) -> f64 {
    let mut value = [0.0];
    program.eval(&[x], &[1.5], &mut value).unwrap();
    value[0]
}

#[test]
fn kernels_keep_the_callers_registers() {
    for calls_host in [false, true] {
        let program = stress(1400, calls_host);
        let (jit, mut output) = (Jit::<f64>::new(&program).unwrap(), 0.0);
        let before: [u64; 13] = std::array::from_fn(|at| at as u64 + 1);
        let mut kept = before;
        // SAFETY: this calls a kernel with its three arguments.
        unsafe {
            asm!(
                "blr x9",
                in("x9") jit.kernel(), in("x0") &1e22f64, in("x1") &1.5f64, in("x2") &mut output,
                inout("d8") kept[0], inout("d9") kept[1], inout("d10") kept[2], inout("d11") kept[3],
                inout("d12") kept[4], inout("d13") kept[5], inout("d14") kept[6], inout("d15") kept[7],
                inout("x20") kept[8], inout("x21") kept[9], inout("x22") kept[10],
                inout("x23") kept[11], inout("x24") kept[12], clobber_abi("C"),
            );
        }
        assert_eq!((output, kept), (interpreted(&program, 1e22), before));
    }
}

#[test]
fn branches_constants_and_spills_reach_across_long_code() {
    let program = stress(6000, false);
    let points = [0.5, -1e22, 3.0];
    let (batch, mut values) = (Batch::new(&program).unwrap(), [0.0; 3]);
    assert!(batch.disassemble().unwrap().lines().count() > 1 << 18);
    batch.eval(&[&points], &[1.5], &mut [&mut values]).unwrap();
    assert_eq!(values, points.map(|x| interpreted(&program, x)));

    // Its constants alone take over a megabyte.
    let steps: String = (0..70_000).map(|at| format!("s{} = s{at}*x + {at}.5\n", at + 1)).collect();
    let program = Program::compile(&format!("s0 = p\n{steps}s70000"), Some("x; p -> 1")).unwrap();
    let points = [0.5, -0.25, 1.0];
    Batch::new(&program).unwrap().eval(&[&points], &[1.5], &mut [&mut values]).unwrap();
    assert_eq!(values, points.map(|x| interpreted(&program, x)));
}
