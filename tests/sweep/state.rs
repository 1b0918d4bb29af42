use fastrand::Rng;
use hotexpr::{Options, Program, State, Status};

use super::add_counter;
use crate::common::bits;
use crate::common::generator::{Formula, value};

#[test]
fn only_what_is_needed_and_stale_is_computed() {
    let mut options = Options::default();
    let counters = ["f", "g", "h"].map(|name| add_counter(&mut options, name, false));
    let calls = || counters.each_ref().map(|count| count());
    let source = "a = f(x); b = g(y); sum = h(a + b); pick = x > 0 ? a : b";
    let program = Program::compile_with(source, Some("x, y -> a, sum, pick"), &options).unwrap();
    let mut state = State::new(&program).unwrap();
    state.set("x", 1.0).unwrap();
    assert_eq!((state.get("pick").unwrap(), calls()), (1.0, [1, 0, 0]));
    assert_eq!(state.get("sum").unwrap_err().message(), "'y' has no value");
    state.set_at(1, 2.0).unwrap();
    assert_eq!((state.get("sum").unwrap(), calls()), (3.0, [0, 1, 1]));
    state.set("x", 1.0).unwrap();
    assert_eq!((state.get_at(1).unwrap(), calls()), (3.0, [0, 0, 0]));
    let mut copy = state.clone();
    state.set("x", -5.0).unwrap();
    assert_eq!((state.get("pick").unwrap(), calls()), (2.0, [0, 0, 0]));
    assert_eq!((state.get("sum").unwrap(), calls()), (-3.0, [1, 0, 1]));
    assert_eq!((copy.get("sum").unwrap(), calls()), (3.0, [0, 0, 0]));
    assert_eq!(state.get("b").unwrap_err().status(), Status::UndefinedVariable);
    assert!(
        state.set("z", 0.0).is_err() && state.set_at(2, 0.0).is_err() && state.get_at(3).is_err()
    );
}

#[test]
fn a_requirement_fails_only_the_outputs_that_reach_it() {
    let source = "root = require(x >= 0, sqrt(x), \"sign\"); twice = k*x";
    let program = Program::compile(source, Some("x; k = 2 -> root, twice")).unwrap();
    let mut state = State::new(&program).unwrap();
    state.set("x", -4.0).unwrap();
    assert_eq!(state.get("root").unwrap_err().message(), "requirement failed: sign");
    assert_eq!(state.get("twice").unwrap(), -8.0);
    state.set("x", 4.0).unwrap();
    assert_eq!(state.get("root").unwrap(), 2.0);
}

#[test]
fn random_changes_give_the_interpreters_bits() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let formula = Formula::new(rng);
        let program = Program::compile(&formula.source(), Some(&formula.signature())).unwrap();
        let mut state = State::new(&program).unwrap();
        let mut values = vec![0.0; formula.input_count + formula.param_count];
        (0..values.len()).for_each(|index| state.set_at(index, 0.0).unwrap());
        let mut expected = vec![0.0; program.outputs().len()];
        for _ in 0..30 {
            let (index, output) = (rng.usize(..values.len()), rng.usize(..expected.len()));
            values[index] = value(rng, 0.1);
            state.set_at(index, values[index]).unwrap();
            let (inputs, params) = values.split_at(formula.input_count);
            program.eval(inputs, params, &mut expected).unwrap();
            assert_eq!(bits(state.get_at(output).unwrap()), bits(expected[output]), "seed {seed}");
        }
    }
}
