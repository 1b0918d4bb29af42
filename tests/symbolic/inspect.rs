//! Listings. `oracle` walks tapes.

use hotexpr::{Batch, Isa, Program, Status};

use super::{assert_refused, compile};
use crate::common::capped;

#[test]
fn tape_as_text() {
    let tape = compile("sin(x)*a + 2^3", "x; a").tape().unwrap();
    let expected = "%0 = input x\n%1 = sin %0\n%2 = param a\n%3 = mul %1 %2\n\
        %4 = constant 8.0\n%5 = add %3 %4\noutput 0 = %5\n";
    assert_eq!(tape.to_string(), expected);
}

/// Runs the tape as the manual describes it.
#[test]
fn a_tape_with_a_loop_and_an_array_can_be_walked() {
    let source = "{ s = 0; k = 0; while k < size(q) { s, k = s*x + q[k], k + 1 }; s }";
    let (tape, q) = (compile(source, "x; q[]").tape().unwrap(), [1.0, 2.0, 3.0]);
    let (mut values, mut at, mut head) = (vec![0.0_f64; tape.instructions.len()], 0, 0);
    while let Some(it) = tape.instructions.get(at) {
        let [a, b, c] = [0, 1, 2].map(|k| it.operands.get(k).map_or(0.0, |&at| values[at]));
        let end = || tape.instructions.iter().position(|it| it.op == "end_loop").unwrap();
        match &*it.op {
            "loop" => head = at,
            "end_loop" => at = head,
            "exit_unless" if a == 0.0 => at = end(),
            "assign" => values[it.operands[0]] = b,
            "exit_unless" | "guard" | "guard_not" | "end_guard" => {}
            op => {
                values[at] = match op {
                    "input" => 10.0,
                    "constant" => it.value,
                    "cell" => a,
                    "length" if it.name == "q" => 3.0,
                    "last_index" => 2.0,
                    "stride" => f64::from_bits(1),
                    "offset" => f64::from_bits(a as u64 * b.to_bits()),
                    "entry" => q[a.to_bits() as usize],
                    "add" => a + b,
                    "mul" => a * b,
                    "floor" => a.floor(),
                    "lesser" => a.min(b),
                    "int_add" => f64::from_bits(a.to_bits() + b.to_bits()),
                    "int_less" => (a.to_bits() < b.to_bits()).into(),
                    "less" => (a < b).into(),
                    "less_equal" => (a <= b).into(),
                    "equal" => (a == b).into(),
                    "unordered" => (a.is_nan() || b.is_nan()).into(),
                    "or" => f64::from_bits(a.to_bits() | b.to_bits()),
                    "mask_and" => a * b,
                    "select" => [c, b][a as usize],
                    _ => panic!("{op} in\n{tape}"),
                };
            }
        }
        at += 1;
    }
    assert_eq!(values[tape.outputs[0]], 123.0, "{tape}");
    assert!(tape.operation_counts().contains(&("entry", 1)), "{tape}");
}

#[test]
fn machine_code() {
    let portable = Program::compile_with("sqrt(x)", None, &capped(Isa::Portable)).unwrap();
    let listing = Batch::<f64>::new(&portable).unwrap().disassemble();
    assert_refused(listing, Status::UnsupportedOperation, "portable");
    #[cfg(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64")))]
    for program in [portable, compile("sqrt(x)", "")] {
        let [scalar, vector] = if cfg!(target_arch = "x86_64") {
            ["sqrtss", "vsqrtpd"]
        } else {
            ["fsqrt s", "fsqrt v"]
        };
        let listing = hotexpr::Jit::<f32>::new(&program).unwrap().disassemble();
        assert!(listing.contains(scalar) && listing.contains("ret"), "{listing}");
        let batch = Batch::<f64>::new(&program).unwrap();
        assert!(batch.engine() == Isa::Portable || batch.disassemble().unwrap().contains(vector));
    }
}
