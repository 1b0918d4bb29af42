//! The checks of `./dev fuzz`, on the conformance cases and on random programs.

mod oracle;

use crate::common::generator::{Formula, value};
use fastrand::Rng;
use hotexpr::{Options, Program};

#[test]
fn conformance_cases() {
    for line in include_str!("../data/conformance.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        if case["dialect"].is_string() {
            continue;
        }
        let (source, signature) = (case["source"].as_str().unwrap(), case["signature"].as_str());
        let ran = oracle::check(source, signature, &[0.5, -2.0, 3.0, 0.0], None);
        let is_refused =
            Program::compile_with(source, signature, &oracle::limited(&Options::default()))
                .is_err_and(|error| error.message().contains("turns"));
        assert!(ran || is_refused || case["error"].is_string(), "it did not run: {case}");
    }
}

#[test]
fn random_programs() {
    let runs = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let (formula, numbers) = (Formula::new(rng), [(); 7].map(|()| value(rng, 0.2)));
        let engines = Some(seed as u8 % 3);
        oracle::check(&formula.source(), Some(&formula.signature()), &numbers, engines)
    };
    // A quarter have too many outputs.
    let count = (0..80).filter(runs).count();
    assert!(count >= 50, "only {count} programs ran");
}
