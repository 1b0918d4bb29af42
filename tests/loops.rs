//! What the engines owe loops: the budget, no idle turns, and right values under any pressure.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use hotexpr::{Batch, HostFunction, Isa, Options, Program, Result, Status};

use crate::common::{Engines, Number, capped, instruction_sets};

fn within(turns: u64, source: &str, signature: &str, options: &Options) -> Result<Program> {
    let mut options = options.clone();
    options.max_iterations = turns;
    Program::compile_with(source, Some(signature), &options)
}

/// Whether the point runs out of turns. Every engine must agree, in both precisions.
fn runs_out(turns: u64, source: &str, [x, p]: [f64; 2]) -> bool {
    fn each<T: Number>(turns: u64, source: &str, [x, p]: [f64; 2]) -> Vec<bool> {
        let mut engines = Engines::<T>::of(|it| within(turns, source, "x; p", it)).unwrap();
        let runs = engines.run_each(&vec![vec![T::of(x)]; 70], &[T::of(p)]);
        let is_out = |(name, rows, status): (&str, Vec<Vec<T>>, Result<()>)| {
            assert_eq!(status.is_err(), rows[0][0].into().is_nan(), "{name}: {source}");
            status.inspect_err(|error| assert_eq!(error.status(), Status::Limit, "{name}")).is_err()
        };
        runs.into_iter().map(is_out).collect()
    }
    let verdicts =
        [each::<f64>(turns, source, [x, p]), each::<f32>(turns, source, [x, p])].concat();
    assert!(verdicts.iter().all(|&it| it == verdicts[0]), "{verdicts:?}: {source}");
    verdicts[0]
}

#[test]
fn the_budget_counts_every_turn_of_a_point() {
    let count = "count(n) = { s = 0; while s < n { s += 1 }; s }\n";
    for (source, turns) in [
        ("count(x)", 20),
        ("{ s = 0; while s <= 39 and s < x + p { s += 2 }; s }", 20),
        (
            "{ s = 0; i = 0; while i < 30 { i += 1; j = 1; while j < 20 { j += 1; s += x } }; s }",
            600,
        ),
        ("count(p)*x", 30),
        ("count(x) + count(x + p)", 70),
        ("count(count(x) + 1)", 41),
        ("count(x) + if(x < 0, count(x + p), 1)", 20),
        ("{ s = 0; for k in range(x) { s += count(k + x) }; s }", 20 + 590),
        ("{ s = 0; for k in range(x) { if k < 2 { s += count(k + p) } }; s }", 20 + 61),
    ] {
        let source = format!("{count}{source}");
        assert!(!runs_out(turns, &source, [20.0, 30.0]), "{source}");
        assert!(runs_out(turns - 1, &source, [20.0, 30.0]), "{source}");
    }
}

/// Lowering leaves out the count where such bounds are within the budget.
#[test]
fn constant_bounds_are_held_to_the_budget_exactly() {
    for (first, test, step, turns) in
        [(0, "< 20", 1, 20), (0, "<= 20", 1, 21), (-3, "< 40", 2, 22), (1, "<= 40", 3, 14)]
    {
        let source =
            format!("{{ s = x; n = {first}; while n {test} {{ s *= x; n += {step} }}; s }}");
        assert!(!runs_out(turns, &source, [1.0, 0.0]), "{source}");
        assert!(runs_out(turns - 1, &source, [1.0, 0.0]), "{source}");
    }
}

#[test]
fn any_and_all_stop_at_the_element_that_decides() {
    for (source, expected) in [
        ("any([k*k > x for k in range(p)])", vec![1.0]),
        ("all([k*k < x for k in range(p) if k != 2])", vec![0.0]),
        ("any([[k > x, k > 2*x] for k in range(p)])", vec![1.0, 1.0]),
        ("any([j + k > x for j in range(p) for k in range(3)])", vec![1.0]),
        ("any([k > x for k in range(min(p, 11))])", vec![0.0]),
    ] {
        let mut engines = Engines::<f64>::of(|it| within(50, source, "x; p", it)).unwrap();
        assert_eq!(engines.eval(&[vec![10.0]], &[1e9], source), [expected]);
    }
}

#[test]
fn a_float_counts_its_turns_past_its_whole_numbers() {
    let program = within(20_000_000, "{ while x > 0 {}; 1 }", "x", &Options::default()).unwrap();
    let error = program.eval(&[1f32], &[], &mut [0.0]).unwrap_err();
    assert_eq!((error.status(), error.place().map(|it| it.column)), (Status::Limit, Some(3)));
}

/// With no budget, this would never end if a loop ran for a point that does not need it.
#[test]
fn a_loop_runs_only_where_it_is_needed() {
    let grow = "grow(u) = { while u < 8 { u *= 2 }; [u, 3*u] }\n";
    for (source, at_one) in [
        ("if(x > 0, grow(x)[0], 0)", 8.0),
        ("if(x > 0, grow(x)[0], 0) + if(x > 0.5, grow(x)[1], 0)", 32.0),
        ("r = grow(x); v = if(x > 0, r, [0, 0]); if(sin(x) > 0, v[0], v[1])", 8.0),
        ("if(p > 0, grow(p)[0]*x, max(x, 0))", 1.0),
        ("{ s = 0; for k in range(3 + p) { if x > 0 { s += k + grow(x)[0] } }; s }", 17.0),
        ("{ s = 0; for k in range(2*x) { s += grow(x + k)[0] }; s }", 16.0),
        ("{ s = 0; for k in range(2*x) { s += k + grow(x)[0] }; s }", 17.0),
        ("{ s = 0; for k in range(3 + x) { if k > 2 { s += k + grow(x)[0] } }; s }", 11.0),
        ("{ s = 0; if x > 0 { while grow(x + s)[0] < 9 and s < 8 { s += 4 } }; s }", 4.0),
        ("{ if x <= 0 { return 0 }; grow(grow(x)[0]/16)[1] }", 24.0),
    ] {
        let source = format!("{grow}{source}");
        let mut engines = Engines::<f64>::of(|it| within(u64::MAX, &source, "x; p", it)).unwrap();
        let points = Vec::from_iter((0..77).map(|at| vec![f64::from(at % 3) - 1.0]));
        for (point, row) in points.iter().zip(engines.eval(&points, &[-1.0], &source)) {
            assert_eq!(row, [if point[0] > 0.0 { at_one } else { 0.0 }], "{source}");
        }
    }
}

#[test]
fn a_loop_that_a_turn_skips_takes_nothing_from_the_budget() {
    let many_exits = "{ b = p; c = 1; n = 0; while n < 1 { n += 1; if x < -n { return c - 2 }
        k = 0; while k < 4 { k += 1; if x < k { break }; s = x - k; while s != 0 { s -= 1; b += 1 }
        for m in range(2) { if c - x > 3.5 { return n + c }; if b > 1.5 { c = x*x }
        if n + c > 5.5 and b > 0.5 { continue } } } }; b + c }";
    let same_in_each_turn = "{ s = 0; for i in range(x) { for k in range(x + 2) {
        if k > 5 { s += down(i - x) } } }; s }";
    let in_test_and_body = "{ s = 0; for i in range(x) { v = x + i
        while v > -1 and down(v) < 9 { s += down(v); v -= 1 } }; s }";
    let only_seems_to_change = same_in_each_turn.replace("i - x", "1 ? i - x : k");
    let in_a_bound =
        same_in_each_turn.replace("s += down(i - x)", "for j in range(down(i - x)) { s += 1 }");
    let in_a_reducer =
        "{ s = 0; for i in range(x) { s += sum([down(i - x) for k in range(x) if k > 2]) }; s }";
    let in_two_turns = "{ s = 0; for i in range(x) { for k in range(2) {
        while s > 0 { s -= 1 }; if s > 0 { s = down(-x) } } }; s }";
    let around = |term: &str| format!("{{ s = 0; for i in range(x) {{ s += {term} }}; s }}");
    let then_in_a_loop = |first: &str| {
        around(&format!("{first}; for k in range(x) {{ if k > 2 {{ s += down(i - x) }} }}"))
    };
    for source in [
        many_exits,
        same_in_each_turn,
        in_test_and_body,
        &only_seems_to_change,
        &in_a_bound,
        in_a_reducer,
        in_two_turns,
        &around("sum([k > 2 ? down(i - x) : 0 for k in range(x)])"),
        &around("sum([sum([down(i - x) for j in range(k)]) for k in range(x)])"),
        &around(
            "sum([down(i - x) for k in range(2) if x < k]) + sum([down(i - x) for k in range(x - 1)])",
        ),
        &then_in_a_loop("x < 0 ? down(i - x) : 0"),
        &then_in_a_loop("select(x > 0, 0, down(i - x))"),
        &then_in_a_loop("{ if x > 0 { return 0 }; down(i - x) }"),
        &then_in_a_loop("x < 0 and down(i - x)"),
        &then_in_a_loop("x > 0 || down(i - x)"),
        &then_in_a_loop("sum([down(i - x) for k in range(2) if x < k])"),
        &then_in_a_loop("sum([down(i - x) for k in range(x - 1)])"),
        &around("x < 0 ? down(i - x) : sum([k > 2 ? down(i - x) : 0 for k in range(x)])"),
        &around("{ d = x < 0 ? down(i - x) : 0; d > 1 ? down(i - x) : 0 }"),
    ] {
        let down = "down(u) = { n = 0; while u != 0 { u -= 1; n += 1 }; n }";
        assert!(!runs_out(1000, &format!("{down}\n{source}"), [1.0, -4.0]), "{source}");
    }
}

#[test]
fn a_loop_that_is_needed_anyway_runs_once() {
    for source in [
        "count(x) + count(x)",
        "{ n = count(x); if p { return 0 }; n } + count(x)",
        "0 < count(x) ? count(x) : 0",
        "x > 0 ? count(x)*count(x) : 0",
        "sum([k for k in range(30) if k < count(x)])",
        "sum([k*count(x) for k in range(x/20)])",
        "sum([x > 0 ? k*count(x) : 0 for k in range(x/20)])",
        "once = count(x); sum([k > 0 ? once : 0 for k in range(x/20)])",
    ] {
        let source = format!("count(n) = {{ s = 0; while s < n {{ s += 1 }}; s }}\n{source}");
        assert!(!runs_out(110, &source, [100.0, 0.0]), "{source}");
    }
}

#[test]
fn thousands_of_exits_keep_their_loops_from_running() {
    let source = "down(u) = { n = 0; while u != 0 { u -= 1; n += 1 }; n }
        { s = 0; for i in range(x - 2) { for k in [*range(4000)] {
          if x <= k or s > 1e9 { break }; s += down(x + i - k - 1) } }; s }";
    let (program, mut value) = (within(5000, source, "x", &Options::default()).unwrap(), [0.0]);
    program.eval(&[3.0], &[], &mut value).unwrap();
    assert_eq!(value, [3.0]);
}

#[test]
fn a_loop_behind_several_exits_does_not_run_for_the_points_that_took_them() {
    let source = "{ a = 0; if x > 0 { for k in range(18) {
        if p - k < 0 { return 7 }; s = p - k; while s != 0 { s -= 1; a += 1 }
        if p - k - 1 < 0 { break }; t = p - k - 1; while t != 0 { t -= 1 } } }; a }";
    let mut with_host = Options::default();
    with_host.functions.add(HostFunction::new("unused", 0..=0, |_, _| true)).unwrap();
    for options in [Options::default(), with_host] {
        let (program, mut value) = (within(1000, source, "x, p", &options).unwrap(), [0.0]);
        for (p, expected) in [(-2.0, 7.0), (3.0, 6.0)] {
            program.eval(&[3.0, p], &[], &mut value).unwrap();
            assert_eq!(value, [expected]);
        }
    }
}

/// With no budget, this would never end if a lane past the last point held anything but a point.
#[test]
fn the_spare_lanes_of_a_batch_end_with_its_points() {
    fn check<T: Number>() {
        let source = "{ u = x; while u != 8 { u *= 2 }; u }";
        let mut engines = Engines::<T>::of(|it| within(u64::MAX, source, "x", it)).unwrap();
        for count in 1..=33 {
            let rows = engines.eval(&vec![vec![T::of(1.0)]; count], &[], source);
            assert_eq!(rows[count - 1][0].into(), 8.0);
        }
    }
    check::<f64>();
    check::<f32>();
}

/// Such a condition is not known before the loop, so only its other parts can confine that.
#[test]
fn a_loop_runs_wherever_a_later_loop_may_leave_it_needed() {
    let grow = "grow(u) = { while u < 8 { u *= 2 }; u }; first = grow(x); later = grow(y) > 9\n";
    let points = [1.0, 3.0].map(|x| [1.0, 3.0].map(|y| vec![x, y])).concat();
    for (choice, expected) in [
        ("if(x > 2 and later, first, 0)", [0.0, 0.0, 0.0, 12.0]),
        ("if(x > 2 and later, 0, first)", [8.0, 8.0, 12.0, 0.0]),
        ("if(x > 2 or later, first, 0)", [0.0, 8.0, 12.0, 12.0]),
        ("if(x > 2 or later, 0, first)", [8.0, 0.0, 0.0, 0.0]),
    ] {
        let mut engines = Engines::<f64>::new(&format!("{grow}{choice}"), Some("x, y")).unwrap();
        assert_eq!(engines.eval(&points, &[], choice).concat(), expected, "{choice}");
    }
}

/// Had it gone on, each point would take as long again.
#[test]
fn a_batch_stops_at_the_first_point_past_the_budget() {
    let endless = "{ n = 0; while x > 0 { n += 1 }; require(x != -1, n, 'no') }";
    let mut inputs = vec![1.0; 1_000_000];
    inputs[..1001].fill(0.0);
    inputs[3] = -1.0;
    for (isa, source) in instruction_sets()
        .into_iter()
        .flat_map(|isa| [(isa, endless.to_owned()), (isa, format!("same({endless})"))])
    {
        let mut options = capped(isa);
        let same = HostFunction::new("same", 1..=1, |given, results| {
            results[0] = given[0];
            true
        });
        options.functions.add(same).unwrap();
        for threads in [1, 2] {
            options.threads = threads;
            let batch = Batch::new(&within(1_000_000, &source, "x", &options).unwrap()).unwrap();
            let mut outputs = vec![0.0_f64; inputs.len()];
            let error = batch.eval(&[&inputs], &[], &mut [&mut outputs]).unwrap_err();
            assert_eq!(error.status(), Status::Limit, "{isa:?}");
            assert!(
                threads > 1 || error.point() == Some(1001) && outputs[1001].is_nan(),
                "{error}"
            );
        }
    }
}

#[test]
fn a_pure_host_function_is_called_in_each_turn_that_reaches_it() {
    let source =
        "{ s = half(x); for k in range(x) { if k != 1 { s += half(s + k) } }; half(s + 0.5) }";
    let calls = Arc::new(AtomicUsize::new(0));
    for isa in instruction_sets() {
        let (mut options, seen) = (capped(isa), calls.clone());
        let mut half = HostFunction::new("half", 1..=1, move |given, results| {
            results[0] = given[0] / 2.0;
            seen.fetch_add(1, Relaxed) < usize::MAX
        });
        half.pure = true;
        options.functions.add(half).unwrap();
        let program = Program::compile_with(source, Some("x"), &options).unwrap();
        let (batch, mut outputs) = (Batch::new(&program).unwrap(), [0.0; 2]);
        batch.eval(&[&[0.0, 3.0]], &[], &mut [&mut outputs]).unwrap();
        assert_eq!(
            (outputs, calls.swap(0, Relaxed), batch.engine()),
            ([0.25, 2.4375], 6, Isa::Portable)
        );
    }
}

/// Loops within loops, with more carried values and invariants than there are registers.
#[test]
fn values_survive_any_pressure_on_the_registers() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let (width, depth) = (*rng.choice(&[2, 5, 14, 40]).unwrap(), rng.usize(1..4));
        let mut source = String::from("{\n");
        (0..width).for_each(|at| writeln!(source, "c{at} = x*{at} + p; v{at} = x - {at}").unwrap());
        let steps =
            Vec::from_iter((0..depth * width).map(|_| [(); 5].map(|()| rng.usize(..width))));
        for (level, steps) in steps.chunks(width).enumerate() {
            writeln!(
                source,
                "for k{level} in range({}) {{",
                ["x", "p"][(level + seed as usize) % 2]
            )
            .unwrap();
            for [a, b, c, d, form] in steps {
                match form % 3 {
                    0 => writeln!(source, "v{a} = v{b}*0.5 + c{c}"),
                    1 => writeln!(source, "t = v{a}; v{a} = v{b}; v{b} = t"),
                    _ => writeln!(source, "if v{a} < v{d} {{ v{b} = sqrt(abs(v{c}/c{d})) }}"),
                }
                .unwrap();
            }
        }
        let all = Vec::from_iter((0..width).map(|at| format!("v{at}")));
        write!(source, "{}\n[{}] }}", "}\n".repeat(depth), all.join(", ")).unwrap();

        fn run(steps: &[&[[usize; 5]]], counts: [f64; 2], c: &[f64], v: &mut [f64]) {
            let [own, inner @ ..] = steps else { return };
            for _ in 0..counts[0].ceil() as usize {
                for &[a, b, third, d, form] in *own {
                    match form % 3 {
                        0 => v[a] = v[b] * 0.5 + c[third],
                        1 => v.swap(a, b),
                        _ if v[a] < v[d] => v[b] = (v[third] / c[d]).abs().sqrt(),
                        _ => {}
                    }
                }
                run(inner, [counts[1], counts[0]], c, v);
            }
        }
        let (p, points) = (2.5, Vec::from_iter((0..75).map(|_| vec![4.0 * rng.f64()])));
        let rows = Engines::new(&source, Some("x; p")).unwrap().eval(&points, &[p], &source);
        for (x, row) in points.concat().into_iter().zip(rows) {
            let c = Vec::from_iter((0..width).map(|at| x * at as f64 + p));
            let mut v = Vec::from_iter((0..width).map(|at| x - at as f64));
            let counts = if seed % 2 == 0 { [x, p] } else { [p, x] };
            run(&Vec::from_iter(steps.chunks(width)), counts, &c, &mut v);
            assert_eq!(row, v, "at {x}: {source}");
        }
    }
}

#[test]
fn a_long_array_keeps_each_of_its_versions() {
    const ROWS: usize = 5;
    const COLUMNS: usize = 200;
    let rng = &mut fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let mut source = format!(
            "{{ u = [[x + j + {COLUMNS}*i for j in range({COLUMNS})] for i in range({ROWS})]; v = u\n"
        );
        let x = rng.usize(..4);
        let mut arrays = [(); 2].map(|()| Vec::from_iter((0..ROWS * COLUMNS).map(|at| x + at)));
        for step in 0..40 {
            let [(to, target), (from, origin)] =
                [(); 2].map(|()| rng.choice([(0, "u"), (1, "v")]).unwrap());
            let ([i, k], j) = ([(); 2].map(|()| rng.usize(..ROWS)), rng.usize(..3) * 67);
            let (bound, mut new) = (rng.usize(..4), arrays[to].clone());
            let statement = match rng.u8(..8) {
                0 => {
                    new.clone_from(&arrays[from]);
                    format!("{target} = {origin}")
                }
                1 => {
                    new[i * COLUMNS..][..COLUMNS]
                        .copy_from_slice(&arrays[from][k * COLUMNS..][..COLUMNS]);
                    new[i * COLUMNS + j] = step;
                    format!(
                        "row = {origin}[{k}]; if x >= 0 {{ row[{j}] = {step} }}; {target}[{i}] = row"
                    )
                }
                _ => {
                    new[i * COLUMNS + j] = arrays[from][k * COLUMNS + j] + step;
                    format!("{target}[{i}][{j}] = {origin}[{k}][{j}] + {step}")
                }
            };
            source += &format!("if x >= {bound} {{ {statement} }}\n");
            if x >= bound {
                arrays[to] = new;
            }
        }
        let program = Program::compile(&(source.clone() + "[u, v] }"), Some("x")).unwrap();
        let mut found = vec![0.0; 2 * ROWS * COLUMNS];
        program.eval(&[x as f64], &[], &mut found).unwrap();
        assert!(arrays.concat().into_iter().map(|it| it as f64).eq(found), "at {x}: {source}");
    }
}

#[test]
fn loops_nest_thousands_deep() {
    for depth in [32, 3000] {
        let heads =
            String::from_iter((0..depth).map(|at| format!("for k{at} in range(x) {{ s += 1\n")));
        let source = format!("{{ s = 0\n{heads}{}\ns }}", "}".repeat(depth));
        let program = Program::compile(&source, Some("x")).unwrap();
        let (mut one, mut many) = ([0.0], [0.0; 2]);
        program.eval(&[1.0], &[], &mut one).unwrap();
        Batch::new(&program).unwrap().eval(&[&[0.0, 1.0]], &[], &mut [&mut many]).unwrap();
        assert_eq!((one, many), ([depth as f64], [0.0, depth as f64]));
    }
}

#[test]
fn in_float_a_long_reducer_has_the_bits_of_its_terms() {
    for term in [
        "sin(x + 0.1*k*k)",
        "x*(k^20/gamma(k/10))",
        "sin((2*k + 1)*x)/(2*k + 1)",
        "p*k*p*1e60*x",
        "require(x != k/4, x/k^2, 'no')",
        "sum([x/(k + j*j) for j in range(k % 4)])",
        "diff(x^2/k^3, x)",
    ] {
        let [mut looped, mut flat] = ["range(1, 400)", "[*range(1, 400)]"].map(|range| {
            let source = format!("sum([{term} for k in {range}])");
            Engines::<f32>::new(&source, Some("x; p")).unwrap()
        });
        let (points, params) = ([vec![0.7], vec![-1.3]], [1e-30]);
        let rows = looped.eval(&points, &params, term);
        assert_eq!(rows, flat.eval(&points, &params, term), "{term}");
        let mut checked = [0.0];
        looped.program.eval_checked(&points[0], &params, &mut checked).unwrap();
        assert_eq!(rows[0], checked, "{term}");
        for (name, _, status) in looped.run_each(&[vec![0.75]], &params) {
            let message =
                status.err().map(|error| error.message().starts_with("requirement failed: no"));
            assert_eq!(message, term.starts_with("require").then_some(true), "{name}: {term}");
        }
    }
}

#[test]
fn a_call_that_is_hoisted_out_of_a_loop_keeps_its_conditions() {
    for source in [
        "{ s = 0; for k in range(p) { if x > 0 { s += k + picky(x) } }; s }",
        "{ s = 0; for k in range(p*x) { s += k + picky(x) }; s }",
        "{ s = 0; for k in range(p*x) { s += k + picky(p) - 2 }; s }",
        "if(x > 0, 2*x*sum([k for k in range(picky(p))]), 0)",
    ] {
        static IDLE_CALLS: AtomicUsize = AtomicUsize::new(0);
        let make = |options: &Options| {
            let mut picky = HostFunction::new("picky", 1..=1, |given, results| {
                IDLE_CALLS.fetch_add((given[0] <= 0.0).into(), Relaxed);
                results[0] = given[0];
                true
            });
            let mut options = options.clone();
            picky.pure = true;
            options.functions.add(picky)?;
            Program::compile_with(source, Some("x; p"), &options)
        };
        let (mut engines, points) = (Engines::of(make).unwrap(), [vec![-1.0], vec![1.0]]);
        assert_eq!(engines.eval(&points, &[3.0], source), [[0.0], [6.0]]);
        assert_eq!(IDLE_CALLS.load(Relaxed), 0, "{source}");
    }
}

#[test]
fn an_impure_call_waits_for_the_branches_around_the_loop_that_uses_it() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let source = "{ if x < 5 { return x }; z = 0; if x > 0 { z = seen(7) }; s = seen(8)
        for k in range(x) { if k > 5 { return s } }; z }";
    let shared = "f(s) = { if x { s -= seen(2) }; for k in range(x) { return x }; s*x }
        x < 5 ? x : f(x)";
    let make = |source, options: &Options| {
        let mut options = options.clone();
        options.functions.add(HostFunction::new("seen", 1..=1, |given, results| {
            results[0] = given[0];
            CALLS.fetch_add(1, Relaxed) < usize::MAX
        }))?;
        Program::compile_with(source, Some("x"), &options)
    };
    let [mut engines, mut other] =
        [source, shared].map(|it| Engines::of(|options| make(it, options)).unwrap());
    assert_eq!(engines.eval(&[vec![1.0]], &[], source), [[1.0]]);
    assert_eq!(other.eval(&[vec![1.0]], &[], shared), [[1.0]]);
    assert_eq!(CALLS.load(Relaxed), 0);
    assert_eq!(engines.eval(&[vec![5.0], vec![9.0]], &[], source), [[7.0], [8.0]]);
}

/// With the functions `same`, which is not pure, and `pure`. Both give their argument.
fn with_calls(source: &str) -> Program {
    let mut options = Options::default();
    for name in ["same", "pure"] {
        let mut function = HostFunction::new(name, 1..=1, |given, results| {
            results[0] = given[0];
            true
        });
        function.pure = name == "pure";
        options.functions.add(function).unwrap();
    }
    within(100, source, "x, y", &options).unwrap()
}

#[test]
fn a_filtered_position_may_call_the_host_for_each_element() {
    for function in ["same", "pure"] {
        for (reducer, expected) in [("argmax", 0.0), ("argmin", 29.0)] {
            let source = format!("{reducer}([{function}(abs(k - x)) for k in range(99) if k > y])");
            let mut value = [f64::NAN];
            with_calls(&source).eval(&[70.0, 40.0], &[], &mut value).unwrap();
            assert_eq!(value, [expected], "{source}");
        }
    }
}

#[test]
fn what_a_point_skips_cannot_fail_it_when_checked_or_printed() {
    let after_a_loop = "{ s = 0; i = 0; while 1 { i += 1; if !(i < 2) { break }
          if { w = 0; while 0 { w += 1 }; w } < 1 {} else { while y {}; s += 0 } }
        if same(0) { return same(s) }; 0 }";
    let many_branches = "f(p) = p ? { while p < x { v = pure(0) }; 0 } : 0
        { v = 1; if 1 > f(1) { v = x + 1 }; u = pure(argmax([0 for k in range(1, 20) if v])); 0 } + f(pure(5))";
    let behind_a_turn = |test| {
        format!(
            "d = same(1); {{ s = 0; for k in range(y) {{ if k > 5 and {test} {{ s += d }} }}; s }}"
        )
    };
    for source in [
        after_a_loop,
        many_branches,
        &behind_a_turn("require(x > 0, 1, \"no\")"),
        &behind_a_turn("sqrt(x - 1) > 0"),
        "any([j for k in range(1) if x for j in range(require(x > 0, x, \"no\"), 5)])",
        "any([j for k in range(y) if k > 5 for j in range(sqrt(k - 5), 5)])",
    ] {
        let program = with_calls(source);
        for program in [with_calls(&program.export("formula", "").unwrap()), program] {
            let [mut plain, mut checked] = [[1.0]; 2];
            program.eval(&[0.0, 2.0], &[], &mut plain).expect(source);
            program.eval_checked(&[0.0, 2.0], &[], &mut checked).expect(source);
            assert_eq!([plain, checked], [[0.0]; 2], "{source}");
        }
    }
}
