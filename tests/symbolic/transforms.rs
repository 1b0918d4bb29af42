//! Substituting, binding, selecting, placing and merging.

use hotexpr::{Program, Scatter, Status, Zeros};

use super::{assert_refused, compile, eval, variables};

/// A derivative marks its singular points with `-0`.
#[test]
fn a_zero_of_the_users_is_no_mark() {
    let slope = |program: Program| eval(&program.jacobian(Some("x")).unwrap(), &[3.0, 1.0])[0];
    for test in ["y != -c", "(y > 0) != -c", "y != c", "(y > 0) != c", "y != -0"] {
        let source = format!("{test} ? 5*x : 7*x");
        for zero in [0.0, -0.0] {
            assert_eq!(
                slope(compile(&source, "x, y; c").bind("c", &[zero]).unwrap()),
                5.0,
                "{test}"
            );
        }
        assert_eq!(slope(compile(&format!("c = 0; {source}"), "x, y")), 5.0, "{test}");
        assert_eq!(slope(compile(&format!("sum([{source} for c in range(1)])"), "x, y")), 5.0);
    }
}

#[test]
fn substitution() {
    let program = compile("x - a*y", "x, y; a");
    for (names, formulas, signature, new_variables, point, value) in [
        ("x", "s*t", None, "s, t, y; a", &[2.0, 3.0, 1.0, 4.0][..], 2.0),
        ("x", "x^2 + y", None, "x, y; a", &[3.0, 1.0, 4.0], 6.0),
        ("x, y", "y; x", None, "x, y; a", &[3.0, 1.0, 4.0], -11.0),
        ("a", "k = 2*b; k + x", None, "x, y; b", &[3.0, 1.0, 4.0], -8.0),
        ("y", "w*t", Some("t, x; a, w"), "t, x; a, w", &[2.0, 1.0, 3.0, 5.0], -29.0),
    ] {
        let new = program.substitute(names, formulas, signature).unwrap();
        assert_eq!((&*variables(&new), eval(&new, point)[0]), (new_variables, value), "{formulas}");
    }
    assert_refused(program.substitute("x", "1; 2", None), Status::WrongArity, "substitution");
    assert_refused(program.substitute("x", "t +* 2", None), Status::Syntax, "column 4");
    assert_refused(program.substitute("x", "t + f(t)", None), Status::FunctionNotFound, "'f'");
    assert_refused(
        program.substitute("x", "t", Some("t, y")),
        Status::UndefinedVariable,
        "x - a*y",
    );
}

#[test]
fn a_declared_name_hides_a_constant_in_a_substitution() {
    let program = compile("x + e", "x; e").substitute("x", "t*e", None).unwrap();
    assert_eq!(eval(&program, &[2.0, 3.0]), [9.0]);
}

#[test]
fn binding_folds() {
    let program = compile("if(k > 0, x^p, sin(x))*exp(k - 1) + b", "x; p, b, k");
    let bound = program.bind("k, p", &[1.0, 2.0]).unwrap();
    assert_eq!((&*variables(&bound), eval(&bound, &[3.0, 1.0])[0]), ("x; b", 10.0));
    assert_eq!(bound.tape().unwrap().operation_counts(), [("add", 1), ("mul", 1)]);
    assert_refused(program.bind("k", &[1.0, 2.0]), Status::WrongArity, "expected 1, got 2");
}

#[test]
fn selection() {
    let program = compile("f = sin(x); g = 2*x; h = 3*x", "x -> f, g, h");
    let chosen = program.select("h, g").unwrap();
    assert_eq!(eval(&chosen, &[1.0]), [3.0, 2.0]);
    assert_eq!(chosen.tape().unwrap().operation_counts(), [("mul", 2)]);
    assert!(program.select_indices(&[1, 1, 0]).unwrap().outputs().eq(["g", "g", "f"]));
    assert_refused(program.select("x"), Status::UndefinedVariable, "f, g, h");
    assert_refused(program.select_indices(&[3]), Status::InvalidArgument, "index 3");
    assert_refused(program.select_indices(&[]), Status::InvalidArgument, "no output");
}

#[test]
fn placing_outputs() {
    let program = compile("2*x; 0; x", "");
    assert_eq!(eval(&program.scatter(&[3, 1, 0], 5).unwrap(), &[4.0]), [4.0, 0.0, 0.0, 8.0, 0.0]);
    for (zeros, at_zero) in [(Zeros::Skip, -1.0), (Zeros::Fill, 0.0)] {
        let (scatter, mut array) =
            (Scatter::new(&program, &[3, 1, 0], 5, zeros).unwrap(), [-1.0; 5]);
        scatter.call(&[4.0], &[], &mut array).unwrap();
        assert_eq!(array, [4.0, at_zero, -1.0, 8.0, -1.0]);
        assert_refused(scatter.call(&[4.0], &[], &mut [0.0; 4]), Status::WrongArity, "expected 5");
    }
    let mut array = [-1.0_f32];
    let nothing = Scatter::new(&compile("0", ""), &[0], 1, Zeros::Skip).unwrap();
    nothing.call(&[], &[], &mut array).unwrap();
    assert_eq!(array, [-1.0]);
    assert_refused(program.scatter(&[0, 1, 1], 3), Status::InvalidArgument, "twice");
    assert_refused(program.scatter(&[0, 1, 3], 3), Status::InvalidArgument, "index 3");
    assert_refused(program.scatter(&[0, 1, 2], usize::MAX), Status::Limit, "entries");
}

#[test]
fn merging_shares_work() {
    let (f, g) = (compile("a*exp(x)", "x; a"), compile("exp(x) + y*b", "y, x; b"));
    let both = Program::merge(&[&f, &g]).unwrap();
    assert_eq!(variables(&both), "x, y; a, b");
    assert_eq!(eval(&both, &[0.0, 2.0, 3.0, 4.0]), [3.0, 9.0]);
    assert!(both.tape().unwrap().operation_counts().contains(&("exp", 1)));
    assert_refused(
        Program::merge(&[&f, &compile("a", "a")]),
        Status::InvalidArgument,
        "'a' is both",
    );
    assert_refused(Program::merge(&[]), Status::InvalidArgument, "no programs");
}

#[test]
fn places_survive_merging() {
    let both = Program::merge(&[&compile("x", ""), &compile("x*\n  1e300", "")]).unwrap();
    let error = both.eval(&[1.0_f32], &[], &mut [0.0; 2]).unwrap_err();
    let place = error.place().unwrap();
    assert!(error.message().ends_with("in program 2"), "{error}");
    assert_eq!((place.line, place.column), (2, 3));
}

#[test]
fn arrays_and_their_elements() {
    let program = compile("dot(u, p)", "u[2]; p[2]");
    let new = program.substitute("u", "[u[1], 2*p[0]]", None).unwrap();
    assert_eq!((&*variables(&new), eval(&new, &[5.0, 3.0, 4.0])[0]), ("u[1]; p[0], p[1]", 39.0));
    let bound = program.bind("p", &[1.0, 2.0]).unwrap();
    assert_eq!(eval(&bound, &[3.0, 4.0]), [11.0]);
    let clash = Program::merge(&[&program, &compile("u", "u")]);
    assert_refused(clash, Status::InvalidArgument, "a number and an array");
}
