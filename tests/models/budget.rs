//! Deep and huge expansions, on a small stack.

use hotexpr::{Options, Program, Status};

use super::refusal;
use crate::support::on_small_stack;

/// `f0` up to `f{depth}`, each with `body` in which `@` is the one before.
fn tower(depth: usize, body: &str) -> String {
    let level = |at: usize| format!("f{}(a) = {}\n", at + 1, body.replace('@', &format!("f{at}")));
    format!("f0(a) = a\n{}f{depth}(x)", (0..depth).map(level).collect::<String>())
}

#[test]
fn deep_programs() {
    on_small_stack(|| {
        const N: usize = 20_000;
        for (source, expected) in [
            (tower(N, "@(a + 1)"), 1.0 + N as f64),
            (tower(60, "@(a*1) + @(a*1)"), 2_f64.powi(60)),
            (tower(60, "@([a, 2][0] - 0) + @(a - 0)"), 2_f64.powi(60)),
            (format!("{}x{}", "sum([".repeat(N), " for k in [1]])".repeat(N)), 1.0),
            (format!("{}x{}", "{ a = 1; a*".repeat(N), "}".repeat(N)), 1.0),
            (format!("{{ {}x += 1{}; x }}", "if x > 0 {".repeat(N), "}".repeat(N)), 2.0),
            (format!("{{ {} x }}", "if x < 0 { return 0 }".repeat(N)), 1.0),
            (format!("{{ {}x += 1{}; x }}", "while x < 2 {".repeat(N), "}".repeat(N)), 2.0),
            (format!("{}x{}", "sum([".repeat(N), " for k in range(x)])".repeat(N)), 1.0),
            (format!("[x{}][0]", " for x in [x]".repeat(N)), 1.0),
            (format!("{}x{}", "[".repeat(N), "][0]".repeat(N)), 1.0),
            (
                format!("u = range({N}); x*sum([u[size(u) - 1 - k] for k in u])"),
                (N * (N - 1) / 2) as f64,
            ),
        ] {
            let mut value = [0.0];
            match Program::compile(&source, Some("x")) {
                Ok(program) => program.eval(&[1.0], &[], &mut value).unwrap(),
                Err(error) => panic!("{}", error.report()),
            }
            assert_eq!(value, [expected], "{}", &source[..60]);
        }
    });
}

#[test]
fn calls_are_shared_only_for_equal_arguments() {
    let mut options = Options::default();
    let name = "a_table_with_quite_a_long_name";
    options
        .set_table(name, &[&[1., 3., 7.]], &[2., 5., 6.], Default::default(), Default::default())
        .unwrap();
    let source = format!("f(a) = a; h(a, b) = size(a)
        f({name}(x)); f({name}(x + 1)); [f(k) for k in range(2)]; f(x - 1); f(1 - x); h([x, x], [x]); h([x], [x, x])");
    let mut values = [0.0; 8];
    Program::compile_with(&source, Some("x"), &options)
        .unwrap()
        .eval(&[2.0], &[], &mut values)
        .unwrap();
    assert_eq!(values, [3.5, 5., 0., 1., 1., -1., 2., 1.]);
}

#[test]
fn unused_functions_are_checked_once_each() {
    let unused = tower(1000, "@(a) + @(a + 1)").replace("f1000(x)", "x");
    Program::compile(&unused, Some("x")).unwrap();
}

#[test]
fn work_counts_as_well_as_operations() {
    on_small_stack(|| {
        let mut options = Options::default();
        options.max_operations = 20_000;
        let with_array = |source: &str| format!("u = range(5000); {source}");
        for source in [
            "range(1e12)".into(),
            "range(-1e308, 1e308)".into(),
            tower(100, "@(a + 1) + @(2*a)"),
            tower(100, "@(@(sin(a)))"),
            with_array("[x for i in u for j in u for k in u if 0]"),
            with_array("[x for i in u for j in u]"),
            with_array("[reverse(u)[0] for i in u]"),
            with_array("f(v, k) = k; [f(u, k) for k in u]"),
            with_array("s = sum(u); [diff(s, x) for k in u]"),
            with_array("[interp(x, u, reverse(u)) for k in u]"),
            with_array("sort(u)"),
            with_array("noise(x, u, 0.5)"),
            with_array(&"u; ".repeat(1000)),
        ] {
            let error = refusal(&source, "x", &options);
            assert!(
                error.status() == Status::Limit && error.place().is_some(),
                "{}",
                error.report()
            );
            assert!(error.report().len() < 1000, "{}", error.report());
        }
    });
}
