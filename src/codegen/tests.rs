//! What the public API cannot reach in any back end: a cold path that panics.

use crate::math::PANICKING_ARGUMENT;
use crate::run::interpreter::Interpreter;
use crate::{Batch, Isa, Jit, Options, Program};

#[test]
fn a_panic_in_a_cold_path_gives_nan() {
    for max_isa in [Isa::Portable, Isa::Avx2, Isa::Avx512] {
        let options = Options { max_isa, ..Options::default() };
        let program = Program::compile_with("sin(x); x", Some("x"), &options).unwrap();
        let mut outputs = [0.0; 2];
        Jit::new(&program).unwrap().call(&[PANICKING_ARGUMENT], &[], &mut outputs).unwrap();
        assert!(outputs[0].is_nan() && outputs[1] == PANICKING_ARGUMENT, "{max_isa:?}");

        // The portable batch engine is Rust, so a panic unwinds through it.
        let batch = Batch::new(&program).unwrap();
        if batch.engine() != Isa::Portable {
            let [mut sines, mut copies] = [[1.0; 2]; 2];
            batch.eval(&[&[0.0, PANICKING_ARGUMENT]], &[], &mut [&mut sines, &mut copies]).unwrap();
            assert!(sines[0] == 0.0 && sines[1].is_nan(), "{max_isa:?}");
        }
    }
}

#[test]
fn a_panic_in_the_interpreter_behind_a_raw_kernel_gives_nans() {
    let program = Program::compile("sin(x); x", Some("x")).unwrap();
    let tape = program.compiled.lower::<f64, _>(|lowered| Ok(lowered.for_interpreter())).unwrap();
    let (interpreter, mut outputs) = (Interpreter::<f64>::new(&tape), [0.0; 2]);
    // SAFETY: the program has one input, no parameter and two outputs.
    unsafe { interpreter.run_raw(&PANICKING_ARGUMENT, std::ptr::null(), outputs.as_mut_ptr()) };
    assert!(outputs.iter().all(|output| output.is_nan()));
}
