//! The checks of `./dev fuzz`, on the conformance cases and on random programs.

#[path = "../common/mod.rs"]
mod common;
mod oracle;

use common::generator::{Formula, value};
use fastrand::Rng;

#[test]
fn conformance_cases() {
    for line in include_str!("../data/conformance.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let (source, signature) = (case["source"].as_str().unwrap(), case["signature"].as_str());
        oracle::check(source, signature, &[0.5, -2.0, 3.0, 0.0], None);
    }
}

#[test]
fn random_programs() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let (formula, numbers) = (Formula::new(rng), [(); 7].map(|()| value(rng, 0.2)));
        oracle::check(
            &formula.source(),
            Some(&formula.signature()),
            &numbers,
            Some(seed as u8 % 3),
        );
    }
}
