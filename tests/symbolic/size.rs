//! Large programs on a small stack, with results whose size is linear in theirs.

use hotexpr::{Layout, Options, Program, Status};

use super::{assert_refused, compile, eval};
use crate::support::on_small_stack;

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

/// The limit makes any quadratic growth an error.
fn limited(source: &str, max_operations: usize) -> Program {
    let mut options = Options::default();
    options.max_operations = max_operations;
    Program::compile_with(source, None, &options).unwrap()
}

#[test]
fn gradients_stay_linear() {
    const N: usize = 3000;
    on_small_stack(|| {
        let point: Vec<f64> = (0..N).map(|i| i as f64).collect();
        let gradient =
            |source: &str| eval(&limited(source, 30 * N).jacobian(None).unwrap(), &point);
        let only =
            |at, slope| (0..N).map(|i| if i == at { slope } else { 0.0 }).collect::<Vec<_>>();
        assert_eq!(gradient(&joined(N, " + ", |i| format!("x{i}^2/2"))), point);
        assert_eq!(
            gradient(&format!("min({})", joined(N, ", ", |i| format!("x{i}")))),
            only(0, 1.0)
        );
        let nested = joined(N, "", |i| format!("x{i} > 1999.5 ? x{i}^2 : ")) + "0";
        assert_eq!(gradient(&nested), only(2000, 4000.0));
        let running =
            joined(N - 1, "\n", |i| format!("s{0} = if(x{0} > 9, s{i}, s{i} + x{0})", i + 1));
        assert_eq!(gradient(&format!("s0 = x0\n{running}"))[8..12], [1.0, 1.0, 0.0, 0.0]);
    });
}

#[test]
fn derivatives_of_nested_loops_stay_linear() {
    const N: usize = 2000;
    on_small_stack(|| {
        let heads = joined(N, "", |i| format!("for k{i} in range(n) {{ s += sqrt(x*y); "));
        let nested = format!("{{ s = 0; {heads}{}; s }}", "}".repeat(N));
        let chain = joined(N, "; ", |_| "for k in range(n) { s += sqrt(x*y) }".into());
        for source in [nested, format!("{{ s = 0; {chain}; s }}")] {
            let slopes = limited(&source, 250 * N).jacobian(Some("x, y")).unwrap();
            assert_eq!(eval(&slopes, &[1.0, 1.0, 4.0]), [N as f64, N as f64 / 4.0]);
        }
    });
}

#[test]
fn shared_definitions_are_differentiated_once() {
    let doubling = joined(60, "\n", |i| format!("a{} = a{i} + a{i}", i + 1));
    let program = limited(&format!("a0 = x*y\n{doubling}"), 1000);
    assert_eq!(eval(&program.hessian(None).unwrap(), &[1.0, 1.0])[1], 2.0_f64.powi(60));
}

#[test]
fn sparse_jacobians_do_not_cost_rows_times_columns() {
    const N: usize = 4000;
    on_small_stack(|| {
        // A band, a long chain that every row shares, and a full row.
        let chain = "sin(".repeat(N) + "x0" + &")".repeat(N);
        let band = joined(N - 1, "; ", |i| format!("k*(x{i} - x{})^2", i + 1));
        let source = format!("k = {chain}; {band}; {}", joined(N, " + ", |i| format!("x{i}")));
        let program = limited(&source, 30 * N);
        let (_, pattern) = program.sparse_jacobian(None, Layout::Csc).unwrap();
        assert_eq!(pattern.indices.len(), 4 * N - 4);
        assert_eq!(program.dependencies(None, Layout::Csc).unwrap(), pattern);
        assert_refused(program.jacobian(None), Status::Limit, "max_operations");
    });
}

#[test]
fn derivatives_count_against_the_limit() {
    let source = "sin(x*".repeat(100) + "x" + &")".repeat(100);
    assert_refused(limited(&source, 300).jacobian(None), Status::Limit, "300 operations");
    assert_eq!(eval(&compile(&source, "").jacobian(None).unwrap(), &[0.0]), [0.0]);
}
