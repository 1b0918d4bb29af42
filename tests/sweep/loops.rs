//! Loops and the host's arrays in sweeps, pruning, parts and states.

use fastrand::Rng;
use hotexpr::{Array, Batch, Interval, Options, Program, Space, State, Status};

use super::{add_counter, indices, sweep, threaded};
use crate::common::bits;
use crate::common::generator::value;
use crate::common::loops::{self, bind, bound, compile};

#[test]
fn a_call_on_many_points_stops_at_an_endless_loop() {
    for threads in [1, 3] {
        let mut options = threaded(threads);
        options.max_iterations = 1000;
        let turns = add_counter(&mut options, "turn", true);
        let source = "{ s = require(x != 1, y, \"one\"); while x > 2 { s = turn(s + 1) }; s }";
        let program = Program::compile_with(source, Some("x, y"), &options).unwrap();
        let batch = Batch::<f64>::new(&program).unwrap();
        let (grid, column) = (indices(&[1000, 1000]), indices(&[1_000_000]));
        let line = Space::zip(&[column.clone(), column]).unwrap();
        let numbers = Vec::from_iter((2..100_000).map(f64::from));
        let mut values = vec![0.0; numbers.len()];
        let errors = [
            sweep(&batch, &grid).err(),
            sweep(&batch, &line).err(),
            batch.reduce(&grid, &[]).err(),
            batch.reduce(&line, &[]).err(),
            program.signs::<f64>(&grid, &[], &mut vec![0; grid.size()]).err(),
            program.eval_checked_batch(&[&numbers, &numbers], &[], &mut [&mut values]).err(),
        ];
        assert_eq!(errors.map(|error| error.unwrap().status()), [Status::Limit; 6]);
        assert!(turns() < 6 * threads * 4000, "a few points have spent their budgets");
    }
}

#[test]
fn a_stream_gives_the_rows_before_any_failure() {
    for (threads, refused, status) in [
        (1, 9000, Status::Limit),
        (3, 9000, Status::Limit),
        (1, 77, Status::Domain),
        (3, 77, Status::Domain),
    ] {
        let mut options = threaded(threads);
        options.max_iterations = 1000;
        let source = "{ s = require(x != r, x, \"row\"); while x >= 8000 { s += 1 }; s }";
        let batch = super::batch::<f64>(source, "x; r", &options);
        let (mut rows, mut done) = (Vec::new(), 0);
        let source = |room: &mut [f64], capacity| {
            room.iter_mut().zip(0..).for_each(|(place, row)| *place = row.into());
            capacity
        };
        let sink = |given: &[f64], count| {
            rows.extend_from_slice(given);
            count
        };
        let error = batch.stream(&[f64::from(refused)], source, sink, &mut done).unwrap_err();
        assert_eq!((error.status(), error.point()), (status, Some(done)));
        assert_eq!(rows, Vec::from_iter((0..refused.min(8000)).map(f64::from)));
    }
}

#[test]
fn a_choice_is_pruned_only_if_every_turn_decides_it() {
    let source = "{ s = 0; for k in range(n) { s += min(k, x) }; s }";
    let program = Program::compile(source, Some("x; n")).unwrap();
    // Outside its box, a pruned program shows what was left out.
    for ([lo, hi], at, expected) in
        [([9.0, 20.0], 0.0, 6.0), ([-5.0, -1.0], 9.0, 36.0), ([1.25, 1.5], 2.0, 5.0)]
    {
        let mut value = [0.0];
        let pruned = program.prune(&[Interval { lo, hi }], &[4.0]).unwrap();
        pruned.eval(&[at], &[4.0], &mut value).unwrap();
        assert_eq!(value, [expected], "{lo}");
    }
}

#[test]
fn pruned_loops_keep_their_values() {
    let (rng, mut shortened) = (&mut Rng::with_seed(1), 0);
    for _ in 0..300 {
        let source = loops::block(rng);
        let (program, params) = (compile(&source), [rng.f64(), rng.u8(..6).into()]);
        let size = 4.0 * 0.25_f64.powi(rng.i32(0..4));
        let bounds =
            [(); 2].map(|()| 6.0 * rng.f64() - 3.0).map(|lo| Interval { lo, hi: lo + size });
        let pruned = bound::<f64>(&program).prune(&bounds, &params).unwrap();
        shortened +=
            usize::from(pruned.scratch_len::<f64>().ok() != program.scratch_len::<f64>().ok());
        for _ in 0..20 {
            let point = bounds.map(|side| side.lo + size * rng.f64());
            let [got, expected] = [&pruned, &program].map(|program| {
                let mut values = [0.0; 3];
                (program.eval(&point, &params, &mut values).is_ok(), values.map(bits))
            });
            assert_eq!(got, expected, "{point:?} in {bounds:?}; {params:?}: {source}");
        }
    }
    assert!(shortened > 50, "{shortened}");
}

#[test]
fn a_state_runs_random_loops_as_the_interpreter_does() {
    let (rng, mut passed) = (&mut Rng::with_seed(2), 0);
    for _ in 0..300 {
        let source = loops::block(rng);
        let program = compile(&source);
        let (mut state, mut values) = (State::new(bound::<f64>(&program)).unwrap(), [1.0; 4]);
        (0..4).for_each(|index| state.set_at(index, 1.0).unwrap());
        for _ in 0..20 {
            let (index, output, mut expected) = (rng.usize(..4), rng.usize(..3), [0.0; 3]);
            values[index] = if index == 3 { rng.u8(..6).into() } else { value(rng, 0.05) };
            state.set_at(index, values[index]).unwrap();
            let got = state.get_at(output);
            if program.eval(&values[..2], &values[2..], &mut expected).is_ok() {
                assert_eq!(
                    got.ok().map(bits),
                    Some(bits(expected[output])),
                    "{values:?}: {source}"
                );
                passed += 1;
            }
        }
    }
    assert!(passed > 2000, "{passed}");
}

#[test]
fn a_state_keeps_a_loop_until_something_that_it_used_changes() {
    let mut options = Options::default();
    options.max_iterations = 100;
    let turns = add_counter(&mut options, "turn", true);
    let source =
        "count(m) = { s = 0; for k in range(m) { s += turn(k) + (k == 1 ? early : 0) }; s }
        scaled = w*count(n); both = scaled + count(w)";
    let program =
        Program::compile_with(source, Some("n, early, w -> scaled, both"), &options).unwrap();
    let mut state = State::new(&program).unwrap();
    let mut get = |name, value, output| {
        state.set(name, value).unwrap();
        (state.get(output).map_err(|error| error.status()), turns())
    };
    assert_eq!(get("n", 1.0, "scaled").0, Err(Status::UndefinedVariable));
    assert_eq!(get("w", 2.0, "scaled").0, Ok(0.0));
    assert_eq!(get("n", 4.0, "scaled").0, Err(Status::UndefinedVariable));
    assert_eq!(get("early", 10.0, "scaled"), (Ok(32.0), 4));
    assert_eq!(get("w", 3.0, "scaled"), (Ok(48.0), 0));
    assert_eq!(get("early", 0.0, "scaled"), (Ok(18.0), 4));
    assert_eq!(get("n", 101.0, "scaled").0, Err(Status::Limit));
    assert_eq!(get("n", 100.0, "both").0, Err(Status::Limit));
    assert_eq!(get("n", 100.0, "scaled").0, Ok(3.0 * 4950.0));
}

#[test]
fn nothing_keeps_what_an_array_held() {
    let program = Program::compile("min(x, 9) - q[0]*size(q)", Some("x; q[]")).unwrap();
    let mut state = State::new(&program).unwrap();
    state.set("x", 3.0).unwrap();
    assert_eq!(state.get_at(0).unwrap_err().status(), Status::InvalidArgument);
    bind::<f64>(&program, &[1], &[0.0]);
    let pruned = program.prune(&[Interval { lo: 0.0, hi: 5.0 }], &[]).unwrap();
    let (batch, space) = (Batch::<f64>::new(&pruned).unwrap(), indices(&[4]));
    let mut numbers = [0.0; 2];
    let start = numbers.as_mut_ptr();
    // SAFETY: the numbers outlive every call, and change only between calls.
    unsafe { program.bind_array("q", Array { start, shape: &[2], strides: &[8] }).unwrap() };
    for (entry, expected) in [(0.5, [-1, 0, 1, 1]), (1.0, [-1, -1, 0, 1])] {
        // SAFETY: nothing runs now.
        unsafe { start.write(entry) };
        let mut signs = [0; 4];
        program.signs::<f64>(&space, &[], &mut signs).unwrap();
        assert_eq!(signs, expected);
        assert_eq!(state.get_at(0).unwrap(), 3.0 - 2.0 * entry);
        assert_eq!(batch.reduce(&space, &[]).unwrap()[0].sum, 6.0 - 8.0 * entry);
    }
}

#[test]
fn a_loop_counts_for_many_turns_among_parts() {
    let source = "{ while x < 9 { x = 2*x + q[0] }; x }; [sin(k*x) for k in range(1, 9)]";
    let program = Program::compile(source, Some("x; q[]")).unwrap();
    let ((part, _), mut value) = (bound::<f64>(&program).part(0, 2).unwrap(), [0.0]);
    part.eval(&[2.0], &[], &mut value).unwrap();
    assert_eq!(value, [9.5]);
}
