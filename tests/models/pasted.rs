//! Other languages' names and signs: their values, and the hints for those that are refused.

use hotexpr::Status::*;
use hotexpr::{Options, Program};

use super::{assert_same, check_mistakes, refusal, rows};

#[test]
fn a_name_has_the_meaning_of_its_library() {
    let cases: &[(&str, &[f64])] = &[
        ("np.round(x); Math.round(-x); std::round(x); mpmath.nint(x)", &[2., -2., 3., 2.]),
        ("np.mod(-x, 2); np.fmod(-x, 2); mpmath.fmod(-x, 2); dmod(-x, 2)", &[1.5, -0.5, 1.5, -0.5]),
        ("std::max(x, nan); np.maximum(x, nan); np.fmax(nan, x)", &[2.5, f64::NAN, 2.5]),
        ("math.log(x - 1.5, 2); np.heaviside(nan, x); ldexp(x, 3)", &[0., f64::NAN, 20.]),
        ("A = [[x, 1], [2, 3]]; np.sum(A); np.argmax(A); np.dot(A, [1, 0])", &[8.5, 3., 2.5, 2.]),
        ("np.dot([x, 1], [2, 3]); np.linalg.norm((3, 4)); hypot([3, 0], 0, 4)", &[8., 5., 5., 4.]),
        ("np.select([x < 0, x > 1], [1, 2]); np.select([x < 0], [1])", &[2., 0.]),
        ("Piecewise((1, x < 0)); piecewise(x < 0, 1, x < 3, 2, 3)", &[f64::NAN, 2.]),
        ("Piecewise((require(x < 0, 1, 'no'), x < 0), (2, True))", &[2.]),
        ("merge(1, 2, x > 0); DSIGN(x, -1); mpmath.mpf((1, 5, -1, 3))", &[1., -2.5, -2.5]),
        ("Rational(1, 4)*x; x^Rational(2, 1); Integer(x)", &[0.625, 6.25, 2.]),
        ("-x.^2; 5./x; [x, 1].*[2, 3]; (x.^2).^-1", &[-6.25, 2., 5., 3., 0.16]),
        ("besselj(2, x) - jn(2, x); besselk(-1, x) - k1(x); BesselI(0, x) - i0(x)", &[0.; 3]),
    ];
    for &(source, expected) in cases {
        assert_same(&rows(source, "x", &[vec![2.5]])[0], expected, source);
    }
}

#[test]
fn the_names_of_the_user_come_first() {
    let source = "where(a) = 7; M_E = 6; np = [4, 5]; sin(a) = np.sin(0); pi = 3
        where(x); M_E; np.y; sin(x); math.pi > pi; True";
    assert_same(&rows(source, "x, True", &[vec![1.0, 9.0]])[0], &[7., 6., 5., 0., 1., 9.], source);
    let free = Program::compile("M_E*np.pi + Piecewise((x, True))", None).unwrap();
    assert_eq!(Vec::from_iter(free.inputs()), ["M_E", "x"]);
    for (source, status) in [("np.foo*x", UndefinedVariable), ("Sin[x]", TypeMismatch)] {
        assert_eq!(Program::compile(source, None).unwrap_err().status(), status);
    }
    assert!(Program::compile("Sin[x]", None).unwrap_err().report().contains("write Sin(...)"));
}

#[test]
fn hints_fit_the_text() {
    check_mistakes(
        "x, y; q[][3]",
        &[
            ("x nand y", Syntax, 3, "!(a and b)"),
            ("x dot y", Syntax, 3, "'dot' is no operator"),
            ("%e^x", Syntax, 1, "write e"),
            ("2 pi x", Syntax, 3, "'2*pi'"),
            ("'round(x)", Syntax, 1, "Maxima's quote"),
            ("jnp.sinc(x)", Syntax, 4, "np.sinc(x)"),
            ("np.round(x, 2)", WrongArity, 1, "rint(x*10^n)"),
            ("genfact(x, y, 2)", FunctionNotFound, 1, "write a definition"),
            ("x.^y.^2", Syntax, 5, "(a.^b).^c"),
            ("x.^-2.^y", Syntax, 7, "(a.^b).^c"),
            ("[x 1; 2 y]", Syntax, 4, "put ','"),
            ("x.powi(2)", Syntax, 2, "f(x, a)"),
            ("np.select([x], [y], default=0)", Syntax, 28, "leave out 'default ='"),
            ("Sum(x^k, (k, 1, 3))", Syntax, 12, "range(a, b + 1)"),
            ("x_{1}", Syntax, 3, "LaTeX"),
            ("psi[0](x)", Syntax, 7, "polygamma(n, x)"),
            ("Sin[x]", UndefinedVariable, 1, "write Sin(...)"),
            ("Round[x]", UndefinedVariable, 1, "rint"),
            ("E^x", UndefinedVariable, 1, "write e"),
            ("sqrt(1,5)", WrongArity, 1, "decimal point"),
            ("ArcTan(x, y)", WrongArity, 1, "disagree on the order"),
            ("np.max(x, y)", WrongArity, 1, "write np.maximum(a, b)"),
            ("numpy.amin(x, y)", WrongArity, 1, "write np.minimum(a, b)"),
            ("norm([x, y], 1)", WrongArity, 1, "sum(abs(u)^p)^(1/p)"),
            ("np.linalg.norm([x, y], 1)", WrongArity, 1, "sum(abs(u)^p)^(1/p)"),
            ("diff(x^3, x, 2)", WrongArity, 1, "diff(diff(f, x), x)"),
            ("floor(x, 2)", WrongArity, 1, "only if the other arguments change nothing"),
            ("sort([x, y], 2)", WrongArity, 1, "only if the other arguments change nothing"),
            ("(double)x/2", Syntax, 9, "leave out the cast"),
            ("2*(int)(x)", Syntax, 8, "trunc(x)"),
            ("(unsigned int)x", Syntax, 11, "trunc(x)"),
            ("arg(x)", FunctionNotFound, 1, "atan2(0, x)"),
            ("np.angle(x)", FunctionNotFound, 1, "atan2(0, x)"),
            ("im(x)", FunctionNotFound, 1, "complex formula"),
            ("max(x, [], 2)", TypeMismatch, 1, "[max(row) for row in A]"),
            ("1 + min([x, y], [], 2)", TypeMismatch, 5, "[min(row) for row in A]"),
            ("piecewise(x < 0, y)", WrongArity, 1, "otherwise"),
            ("np.sum(q)", TypeMismatch, 1, "one axis at a time"),
            ("besselj(1/2, x)", UnsupportedOperation, 1, "whole orders"),
            ("besselj(y, x)", UnsupportedOperation, 1, "jn(n, x)"),
            ("besseli(2, x)", UnsupportedOperation, 1, "0 and 1"),
            ("arccot(x)", FunctionNotFound, 1, "Maple"),
            ("math.remainder(x, y)", FunctionNotFound, 1, "rint(a/b)"),
            ("np.sinus(x)", FunctionNotFound, 1, "'np.'"),
            ("erfi(x)", FunctionNotFound, 1, "not built in"),
            ("smothstep(0, 1, x)", FunctionNotFound, 1, "did you mean 'smoothstep'?"),
        ],
    );
    for (source, misfit) in [
        ("atan2(x, y, 1)", "decimal"),
        ("sin(max(1,5), x) + max(1,5)", "decimal"),
        ("(x, y)", "decimal"),
        ("sinhc(x)", "did you mean"),
        ("j2(x)", "did you mean"),
        ("cis(x)", "did you mean"),
        ("genfact(x, y)", "a*b"),
    ] {
        let report = refusal(source, "x, y", &Options::default()).report();
        assert!(!report.contains(misfit), "{report}");
    }
}
