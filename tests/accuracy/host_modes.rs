//! The kernels under a host's floating-point modes.

use std::arch::asm;

use super::engines::on_every_engine;
use super::format::Format;
use super::functions::cases;
use super::samples;
use super::worst::Worst;

/// Every trap masked and no flag raised.
pub const DEFAULT: u32 = 0x1f80;
/// The same, rounding down, up and toward zero.
pub const DIRECTED: [u32; 3] = [DEFAULT | 0x2000, DEFAULT | 0x4000, DEFAULT | 0x6000];
const FLUSH_TO_ZERO: u32 = 0x8040;

/// Runs `work` under this control word, and gives its result and the word that it left.
pub fn under<R>(mut word: u32, work: impl FnOnce() -> R) -> (R, u32) {
    // SAFETY: the word is valid, and the default is back before the test computes anything.
    unsafe { asm!("ldmxcsr [{}]", in(reg) &word) };
    let result = std::hint::black_box(std::hint::black_box(work)());
    // SAFETY: this stores four bytes in `word`.
    unsafe { asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &mut word, in(reg) &DEFAULT) };
    (result, word)
}

#[test]
fn flush_to_zero_keeps_the_bounds_between_normal_numbers() {
    let mut failures = Vec::new();
    for (function, format) in cases() {
        let is_normal = |x: f64| x.abs() >= format.smallest_normal();
        let mut points = samples::quick(function, format);
        points.retain(|&(x, y)| is_normal(x) && (is_normal(y) || !function.is_binary()));
        let run = || on_every_engine(function.call, format, false, &points);
        let plain = run().swap_remove(0).1;
        let mut worst = Worst::new(function, format);
        for (_, results) in under(DEFAULT | FLUSH_TO_ZERO, run).0 {
            // Another test checks the plain results. One at the very edge may be rounded below it.
            let changed = |&i: &usize| results[i] != plain[i] && is_normal(plain[i] * 0.999_999);
            (0..points.len()).filter(changed).for_each(|i| worst.note(points[i], results[i]));
        }
        failures.extend(worst.beyond(function.bound(format, false)));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_subnormal_argument_counts_as_zero_where_the_host_says_so() {
    for format in [Format::Double, Format::Float] {
        let points = [(format.smallest_normal() / 4.0, -1.5)];
        for (call, expected) in [("log(x)", -1.0), ("log2(x)", -1.0), ("pow(x, y)", 1.0)] {
            let run = || on_every_engine(call, format, false, &points);
            for (engine, results) in under(DEFAULT | FLUSH_TO_ZERO, run).0 {
                assert_eq!(results, [expected * f64::INFINITY], "{engine}: {call}");
            }
        }
    }
}

#[cfg(feature = "jit")]
mod traps {
    use hotexpr::{Jit, Options, Program};

    use super::super::engines::compile;
    use super::samples::Point;
    use super::*;
    use crate::common::Number;

    const INVALID: u32 = 1;
    const POLE_OR_OVERFLOW: u32 = 4 | 8;

    /// A point at which the code raises a flag that its result does not call for, in any rounding mode.
    fn needless_flag<T: Number>(program: &Program, points: &[Point]) -> Option<Point> {
        let jit = Jit::<T>::new(program).unwrap();
        points.iter().copied().find(|&(x, y)| {
            let (inputs, mut result) = ([T::of(x), T::of(y)], [T::default()]);
            // SAFETY: the program has two inputs, no parameter and one output.
            let mut call =
                || unsafe { jit.kernel()(inputs.as_ptr(), [].as_ptr(), result.as_mut_ptr()) };
            let words = DIRECTED.into_iter().chain([DEFAULT]);
            let flags = words.fold(0, |flags, word| flags | under(word, &mut call).1);
            let result: f64 = result[0].into();
            let new_nan = result.is_nan() && !x.is_nan() && !y.is_nan();
            let new_infinity = result.is_infinite() && x.is_finite() && y.is_finite();
            (flags & INVALID != 0 && !new_nan) || (flags & POLE_OR_OVERFLOW != 0 && !new_infinity)
        })
    }

    #[test]
    fn point_code_raises_no_needless_flag() {
        let mut failures = Vec::new();
        for ((function, format), fast) in cases().flat_map(|case| [(case, false), (case, true)]) {
            let program = compile(function.call, fast, Options::default());
            let search = format.pick::<fn(&_, &_) -> _>(needless_flag::<f64>, needless_flag::<f32>);
            let found = search(&program, &samples::quick(function, format)[..]);
            failures.extend(found.map(|point| (function.call, format, fast, point)));
        }
        assert!(failures.is_empty(), "{failures:?}");
    }
}
