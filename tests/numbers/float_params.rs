//! In float, work on parameters alone is done in double, and rounded once.

use crate::common::{Engines, capped, instruction_sets};
use hotexpr::{
    ArraysMut, Batch, HostFunction, Interval, Options, Params, Prepared, Program, Space, Status,
};

const KINETIC: &str = "hbar^2/(2*m)*x";

#[test]
fn every_engine_keeps_what_float_would_lose() {
    let kinetic = |hbar: f32, m: f32| (f64::from(hbar).powi(2) / (2.0 * f64::from(m))) as f32;
    let (hbar, m) = (1.054_571_8e-34, 9.109_384e-31);
    assert!(kinetic(hbar, m) > 6e-39);
    for (source, expected) in [
        (KINETIC, kinetic(hbar, m) * 1e20),
        ("if(x > 0, hbar^2/(2*m), log(-m))*x", kinetic(hbar, m) * 1e20),
        ("(1e-60/m/m + 1e30 - 1e30 + 4)*x", 4e20),
        ("x*(hbar*hbar > 0)", 1e20),
        ("require(hbar*m > 0, x, 'lost')", 1e20),
        ("(1 + 1e-9*m/m - 1)*1e9 + 0*x", 1.000_000_1),
        ("same(hbar*m)/hbar/m*x", 1e20),
    ] {
        let compile = |options: &Options| {
            let mut same = HostFunction::new("same", 1..=1, |arguments, results| {
                results[0] = arguments[0];
                true
            });
            same.pure = true;
            let mut options = options.clone();
            options.functions.add(same)?;
            Program::compile_with(source, Some("x; hbar, m"), &options)
        };
        let mut engines = Engines::<f32>::of(compile).unwrap();
        assert_eq!(
            engines.eval(&vec![vec![1e20]; 99], &[hbar, m], source)[98],
            [expected],
            "{source}"
        );
        let mut checked = [0.0];
        engines.program.eval_checked(&[1e20], &[hbar, m], &mut checked).unwrap();
        assert_eq!(checked, [expected], "{source}");
    }
}

/// Point code stays in float where that gives the same bits. Here `a*b` rounds to `c` in float.
#[test]
fn no_operation_sees_a_rounded_product() {
    let step = 1.0 / f32::from(1u16 << 14);
    let sources = "floor(@); ceil(@); trunc(@); rint(@); abs(@); -@; @ - c; @/c - 1; @ == c; \
        @ < c; floor(min(@, c)); ceil(max(@, c)); floor(sqrt(abs(@))); floor(if(c > 0, @, -@))";
    for source in sources.split("; ").map(|it| format!("({})*x", it.replace('@', "(a*b)"))) {
        let mut engines = Engines::<f32>::new(&source, Some("x; a, b, c")).unwrap();
        for c in [1.0, -1.0, 1.5] {
            let (params, mut wide) = ([1.0 + step, c * (1.0 - step), c], [0.0]);
            engines.program.eval(&[1.0], &params.map(f64::from), &mut wide).unwrap();
            assert_eq!(engines.eval(&[vec![1.0]], &params, &source), [[wide[0] as f32]]);
        }
    }
}

#[test]
fn parameters_in_double_are_not_rounded_first() {
    let (signature, params) =
        (Some("x; a = 1e-70, b = 1 + 1e-12, c = 0.1"), [1e-70, 1.0 + 1e-12, 0.1]);
    let small = ((1.0 + 1e-12) - 1.0) as f32;
    for (source, expected) in
        [("x*(3e-70/a)", 6.0), ("x*(b - 1)", 2.0 * small), ("x*c", 0.2), ("x^(b - 1)*(c + x)", 2.1)]
    {
        for isa in instruction_sets() {
            let program = Program::compile_with(source, signature, &capped(isa)).unwrap();
            let (batch, given) = (Batch::<f32>::new(&program).unwrap(), Params::Double(&params));
            let [mut plain, mut swept, mut checked, mut point, mut by_default] = [[0.0]; 5];
            batch.eval(&[&[2.0]], given, &mut [&mut plain]).unwrap();
            let space = Space::values(&[2.0]).unwrap();
            batch.sweep(&space, given, ArraysMut::of_columns([&mut swept[..]]).unwrap()).unwrap();
            program.eval_checked_batch(&[&[2.0]], given, &mut [&mut checked]).unwrap();
            Prepared::new(&program, given).unwrap().call(&[2.0], &mut point).unwrap();
            Prepared::unbound(&program).unwrap().call(&[2.0], &mut by_default).unwrap();
            assert_eq!([plain, swept, checked, point, by_default], [[expected]; 5], "{source}");
        }
    }
}

#[test]
fn checked_evaluation_reports_an_overflow_in_the_rounding() {
    for source in ["a*a", "a*a*x", "if(x > 0, a*a, 0)"] {
        let program = Program::compile(source, Some("x; a")).unwrap();
        let error = program.eval_checked(&[1f32], &[1e30], &mut [0.0]).unwrap_err();
        assert_eq!(error.status(), Status::Domain);
        assert!(error.message().starts_with("overflow"), "{source}: {error}");
    }
    let program = Program::compile("a*a/a*x", Some("x; a")).unwrap();
    program.eval_checked(&[1f32], &[1e30], &mut [0.0]).unwrap();
}

#[test]
fn intervals_and_signs_do_that_work_in_double_too() {
    let program = Program::compile("hbar^2/(2*m)*x - 1e-20", Some("x; hbar, m")).unwrap();
    let (params, mut range) = (Params::Double(&[1e-60, 0.5e-100]), [Interval::default()]);
    program.eval_interval(&[Interval { lo: 2f32, hi: 3.0 }], params, &mut range).unwrap();
    let [Interval { lo, hi }] = range;
    assert!((0.999e-20..=1e-20).contains(&lo) && (2e-20..2.001e-20).contains(&hi), "{range:?}");

    let (axis, mut signs) = (Space::range(0.25, 0.5, 4000).unwrap(), [0; 4000]);
    program.signs(&axis, params, &mut signs).unwrap();
    assert!(signs[..2] == [-1; 2] && signs[2..] == [1; 3998]);
}
