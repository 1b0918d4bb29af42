//! The shapes, names and errors of derivative programs.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use hotexpr::{Builder, HostFunction, Layout, Options, Program, Scatter, Status, Zeros};

use super::{assert_refused, compile, eval, try_eval, variables};

#[test]
fn by_inputs_and_parameters_in_the_order_given() {
    let program = compile("f = a*x^2*y; g = x + a", "x, y; a -> f, g");
    let jacobian = program.jacobian(Some(" a,x ")).unwrap();
    assert_eq!(variables(&jacobian), "x, y; a");
    assert!(jacobian.outputs().eq(["df_da", "df_dx", "dg_da", "dg_dx"]));
    assert_eq!(eval(&jacobian, &[3.0, 5.0, 2.0]), [45.0, 60.0, 1.0, 1.0]);
    let both = program.value_and_gradient(Some("y")).unwrap();
    assert_eq!(eval(&both, &[3.0, 5.0, 2.0]), [90.0, 5.0, 18.0, 0.0]);
    let hessian = program.select("f").unwrap().hessian(None).unwrap();
    assert_eq!(hessian.outputs().nth(1), Some("d2f_dx_dy"));
    assert_eq!(eval(&hessian, &[3.0, 5.0, 2.0]), [20.0, 12.0, 12.0, 0.0]);
}

#[test]
fn products_take_their_vector_under_new_names() {
    let program = compile("a*x*x_dot", "x, x_dot; a");
    let product = program.jvp(Some("x, a")).unwrap();
    assert_eq!(variables(&product), "x, x_dot, x_dot_, a_dot; a");
    assert_eq!(eval(&product, &[2.0, 3.0, 1.0, 10.0, 5.0]), [75.0]);
    assert_eq!(variables(&program.vjp(None).unwrap()), "x, x_dot, w_bar[0]; a");
    // A direction or weight of zero hides a pole.
    let steep = compile("sqrt(x); y", "");
    assert_eq!(eval(&steep.jvp(None).unwrap(), &[0.0, 1.0, 0.0, 2.0]), [0.0, 2.0]);
    assert_eq!(eval(&steep.vjp(None).unwrap(), &[0.0, 1.0, 0.0, 2.0]), [0.0, 2.0]);
}

#[test]
fn patterns() {
    let program = compile("x*z; if(y > 0, x, 1); floor(z)", "x, y, z");
    let lists = |pattern: hotexpr::Pattern| (pattern.starts, pattern.indices);
    let jacobian = |layout| lists(program.sparse_jacobian(None, layout).unwrap().1);
    assert_eq!(jacobian(Layout::Csr), (vec![0, 2, 3, 3], vec![0, 2, 0]));
    assert_eq!(jacobian(Layout::Csc), (vec![0, 2, 2, 3], vec![0, 1, 0]));
    let reads = program.dependencies(None, Layout::Csr).unwrap();
    assert_eq!(lists(reads), (vec![0, 2, 4, 5], vec![0, 2, 0, 1, 2]));
    let (values, pattern) = compile("2*x + y", "").sparse_hessian(None, Layout::Csr).unwrap();
    assert_eq!((lists(pattern), eval(&values, &[1.0, 1.0])), ((vec![0; 3], vec![]), vec![0.0]));
}

#[test]
fn bad_lists_of_names() {
    let program = compile("x*a", "x; a");
    assert_refused(program.jacobian(Some("x, q")), Status::UndefinedVariable, "x, a");
    assert_refused(program.jacobian(Some("x, x")), Status::Syntax, "twice");
    assert_refused(program.jacobian(Some("")), Status::Syntax, "expected a name");
    assert_refused(compile("a", "; a").jacobian(None), Status::InvalidArgument, "no inputs");
}

#[test]
fn an_arrays_name_means_its_elements() {
    let program = compile("f = a*u^2", "t, u[2]; a = 3 -> f[2]");
    let jacobian = program.jacobian(Some("u")).unwrap();
    assert_eq!(eval(&jacobian, &[0.0, 1.0, 2.0, 3.0]), [6.0, 0.0, 0.0, 12.0]);
    assert_eq!(
        eval(&program.jacobian(Some("u [ 1 ]")).unwrap(), &[0.0, 1.0, 2.0, 3.0]),
        [0.0, 12.0]
    );
    assert_eq!(variables(&program.jvp(Some("u")).unwrap()), "t, u[0], u[1], u_dot[0], u_dot[1]; a");
    assert_refused(program.jacobian(Some("u, u[0]")), Status::Syntax, "twice");
}

#[test]
fn every_derivative_keeps_the_requirements() {
    // The first has no derivative but zero, and the second holds only in its branch.
    for source in
        ["require(x > 0, 1, \"no\"); y^2", "y^2 + if(y > 0, require(x > 0, x, \"no\"), 0)"]
    {
        let program = compile(source, "x, y");
        let jacobian = program.jacobian(None).unwrap();
        for derived in [
            program.hessian(None).unwrap(),
            program.jvp(None).unwrap(),
            program.vjp(None).unwrap(),
            program.sparse_jacobian(None, Layout::Csr).unwrap().0,
            program.sparse_hessian(Some("x"), Layout::Csc).unwrap().0,
            jacobian.select_indices(&[0]).unwrap(),
        ] {
            let mut point = vec![1.0; derived.inputs().len()];
            assert!(try_eval(&derived, &point).is_ok());
            point[0] = -1.0;
            assert_refused(try_eval(&derived, &point), Status::Domain, "no");
        }
        let places = Vec::from_iter(0..jacobian.outputs().len());
        let scatter = Scatter::new(&jacobian, &places, 4, Zeros::Skip).unwrap();
        assert_refused(scatter.call(&[-1.0, 1.0], &[], &mut [0.0; 4]), Status::Domain, "no");
    }
}

#[test]
fn through_the_hosts_functions() {
    let (calls, mut options) = (Arc::new(AtomicUsize::new(0)), Options::default());
    let counter = calls.clone();
    let mut pair = HostFunction::new("pair", 2..=2, move |x, results| {
        counter.fetch_add(1, Ordering::Relaxed);
        results.copy_from_slice(&[x[0] * x[1], x[0] - 2.0 * x[1]]);
        true
    })
    .with_derivative(|x, partials| {
        partials.copy_from_slice(&[x[1], x[0], 1.0, -2.0]);
        true
    });
    pair.result_count = 2;
    options.functions.add(pair).unwrap();
    let opaque = HostFunction::new("opaque", 1..=1, |x, results| {
        results[0] = x[0];
        true
    });
    options.functions.add(opaque).unwrap();
    let compile = |text| Program::compile_with(text, Some("x, y"), &options).unwrap();

    let both = compile("pair(x, y)^2").value_and_gradient(None).unwrap();
    assert_eq!(eval(&both, &[3.0, 2.0]), [36.0, 1.0, 24.0, 36.0, -2.0, 4.0]);
    assert_eq!(calls.load(Ordering::Relaxed), 1);
    let refused = compile("pair(x, y)").hessian(None);
    assert_refused(refused, Status::UnsupportedOperation, "'pair' has no second derivative");

    // A function needs no derivative unless one passes through it.
    let program = compile("if(opaque(x) > 0, x*opaque(y), 0)");
    assert_eq!(eval(&program.jacobian(Some("x")).unwrap(), &[3.0, 2.0]), [2.0]);
    assert_refused(program.jacobian(None), Status::UnsupportedOperation, "column 21");

    let builder = Builder::with_options(None, &options).unwrap();
    let built = builder.program(&[builder.variable("x").call("Opaque")]).unwrap();
    assert_eq!(eval(&built, &[7.0]), [7.0]);
}

#[test]
fn through_a_table() {
    let slope = compile("interp(x, [0, 1, 3], [0, 2, 1])", "x").jacobian(None).unwrap();
    assert_eq!([0.5, 2.0].map(|x| eval(&slope, &[x])[0]), [2.0, -0.5]);
}
