//! The rule of each built-in: smooth ones against reference values, the rest by the language.

use super::{compile, eval};
use crate::common::Engines;
use hotexpr::{Interval, Program};

const INF: f64 = f64::INFINITY;

#[test]
fn smooth_functions_to_third_order() {
    let mut wrong = Vec::new();
    // `tools/derivative_values.py` writes it.
    let lines = include_str!("../data/derivatives.txt").lines();
    assert!(lines.clone().count() > 200);
    for line in lines {
        let (text, numbers) = line.split_once("; ").unwrap();
        let numbers: Vec<f64> = numbers.split("; ").map(|word| word.parse().unwrap()).collect();
        assert!(numbers.len() > 1, "{line}");
        let mut program = compile(text, "x");
        for (&expected, tolerance) in numbers[1..].iter().zip([4e-15, 1e-13, 1e-12]) {
            program = program.jacobian(None).unwrap();
            let got = eval(&program, &numbers[..1])[0];
            if !(got == expected || (got - expected).abs() <= tolerance * expected.abs() + 1e-307) {
                wrong.push(format!("{got:e}, not {expected:e}: {line}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// A formula, a point and the gradient there.
const EXACT: &[(&str, &[f64], &[f64])] = &[
    ("abs(x)", &[0.0], &[0.0]),
    ("abs(x)", &[-2.0], &[-1.0]),
    ("floor(x) + ceil(x) + trunc(x) + rint(x) + round(x) + sign(x)", &[1.0], &[0.0]),
    ("step(x) + step(x, y) + delta(x) + (x < y) + (x and y) + !x", &[0.0, 0.0], &[0.0, 0.0]),
    ("isnan(x) + isinf(x) + isfinite(x) + fract(x)", &[3.0], &[1.0]),
    ("heaviside(x, y)", &[0.0, 0.5], &[0.0, 1.0]),
    ("heaviside(x, y)", &[1.0, 0.5], &[0.0, 0.0]),
    ("copysign(x, y)", &[-2.0, -1.0], &[1.0, 0.0]),
    ("x % y", &[-7.0, 2.0], &[1.0, 3.0]),
    ("x % y", &[1.0, 0.1], &[1.0, -9.0]),
    ("modulo(x, y)", &[-7.0, 2.0], &[1.0, 4.0]),
    ("min(x, y) + 2*max(x, y) + 4*fmin(x, y) + 8*fmax(x, y)", &[1.0, 1.0], &[15.0, 0.0]),
    ("min(x, y) + 2*max(x, y) + 4*fmin(x, y) + 8*fmax(x, y)", &[1.0, 2.0], &[5.0, 10.0]),
    ("fmin(sqrt(x), y) + fmax(y, sqrt(x)) + ifnan(sqrt(x), y)", &[-1.0, 2.0], &[0.0, 3.0]),
    ("clamp(x, y, z)", &[1.0, 1.0, 1.0], &[1.0, 0.0, 0.0]),
    ("clamp(x, y, z)", &[0.0, 1.0, 2.0], &[0.0, 1.0, 0.0]),
    ("clamp(x, y, z)", &[0.0, 3.0, 2.0], &[0.0, 0.0, 1.0]),
    ("smoothstep(x, y, z)", &[1.0, 1.0, 2.0], &[0.0, 0.0, 0.0]),
    // Branches not taken.
    ("if(x > 0, sqrt(x)*y, y)", &[-4.0, 1.0], &[0.0, 1.0]),
    ("s = log(x)*y; if(x > 0, s, 0) + if(x > 1, s^2, y)", &[-1.0, 1.0], &[0.0, 1.0]),
    ("max(y, sqrt(x))", &[0.0, 1.0], &[0.0, 1.0]),
    // Zero against infinity.
    ("sqrt(x)", &[0.0], &[INF]),
    ("x + sqrt(y)", &[1.0, 0.0], &[1.0, INF]),
    ("x*sqrt(x)", &[0.0], &[0.0]),
    ("y*sqrt(x) + 0*cbrt(x)", &[0.0, 0.0], &[0.0, 0.0]),
    ("sqrt(x^2 + y^2) + (x*x + y*y)^1.3 + hypot(x, y) + atan2(x, y)", &[0.0, 0.0], &[0.0, 0.0]),
    ("sqrt(x^2 - 2*x*y + y^2)", &[1.0, 1.0], &[0.0, 0.0]),
    ("sqrt(a^2 + b^2 + c^2 + d^2 + f^2 + g^2)", &[0.0; 6], &[0.0; 6]),
    ("cos(sqrt(x)) + cbrt(y)^3", &[0.0, 0.0], &[-0.5, 1.0]),
    ("x*abs(x)^0.85 + x*sqrt(abs(x))", &[0.0], &[0.0]),
    ("a*s^n/(k^n + s^n)", &[3.0, 2.0, 1.0, 0.0], &[0.0, 0.0, 0.0, 1.5]),
    ("a/(1 + (k/s)^n)", &[3.0, 2.0, 1.0, 0.0], &[0.0, 0.0, 0.0, 1.5]),
    ("atan(y/x)", &[0.0, 1.0], &[-1.0, 0.0]),
    ("sqrt(max(0, x))*max(0, y)^0.3 + acos(clamp(x*y, -1, 1))", &[-1.0, -2.0], &[0.0, 0.0]),
    ("exp(-exp(x)) + tanh(exp(x))", &[800.0], &[0.0]),
    ("1/(1 + exp(-x))", &[-800.0], &[0.0]),
    ("exp(-1/x^2)", &[0.0], &[0.0]),
    ("exp(-x^2) + tanh(x*y) + 1/(1 + x^2)", &[1e200, 2.0], &[0.0, 0.0]),
    ("x^y", &[0.0, 2.0], &[0.0, 0.0]),
    ("x^y + x^0", &[0.0, 1.0], &[1.0, 0.0]),
    // Finite wherever the true derivative is.
    ("hypot(x, y)", &[1e300, 0.0], &[1.0, 0.0]),
    ("hypot(x, y)", &[0.0, -1e-320], &[0.0, -1.0]),
    ("lambertw(x)", &[-1.0 / std::f64::consts::E], &[INF]),
    ("asec(x) - acoth(y) - asech(z)", &[-1.0, 1.0, 1.0], &[INF; 3]),
    ("logaddexp(x, y)", &[-INF, 2.0], &[0.0, 1.0]),
    ("logaddexp(x, y)", &[1e300, 1e300], &[0.5, 0.5]),
    ("ellipk(x) - ellipe(x)", &[1.0], &[INF]),
];

#[test]
fn kinks_branches_and_poles() {
    for &(text, point, expected) in EXACT {
        let gradient = |options: &_| Program::compile_with(text, None, options)?.jacobian(None);
        let got = Engines::<f64>::of(gradient).unwrap().eval(&[point.to_vec()], &[], text);
        assert_eq!(got[0], expected, "{text} at {point:?}");
    }
}

/// A formula and a point where its derivative by `x` must not be finite.
const NOT_FINITE: &[(&str, &[f64])] = &[
    // The function is not finite.
    ("10/x^2", &[0.0]),
    ("1/norm([x, y])", &[0.0, 0.0]),
    ("x/hypot(x, y)", &[0.0, 0.0]),
    ("sin(sqrt(x))/sqrt(x)", &[0.0]),
    ("x*log(x)", &[0.0]),
    ("log(x)", &[-1.0]),
    ("log1p(x)", &[-2.0]),
    ("log10(x)", &[-2.0]),
    ("atanh(x)", &[2.0]),
    ("max(0, log(x))", &[-1.0]),
    ("y*x^0.3", &[-1.0, 0.0]),
    ("sqrt(1 + x^2)", &[1e200]),
    ("log(1 + x^2)", &[1e200]),
    ("log(exp(-1/x^2 - 1/y^2))", &[0.0, 0.0]),
    // The slope is infinite on both sides.
    ("sqrt(sqrt(x^2 + y^2))", &[0.0, 0.0]),
    ("(x^2 + y^2)^0.3", &[0.0, 0.0]),
    ("sign(x)*sqrt(abs(x))", &[0.0]),
    ("norm([norm([y, x])^0.5, y])", &[0.0, 0.0]),
    ("norm([sqrt(abs(x)), y])", &[0.0, 0.0]),
    ("sqrt(2*sqrt(hypot(x, y))^2 + y^2)", &[0.0, 0.0]),
    // The slope is not 0, and its terms cannot tell what it is.
    ("atan(x^2)", &[1e100]),
    ("cbrt(x^3)", &[0.0]),
    ("cbrt(x - sin(x))", &[0.0]),
    ("norm([x, y])", &[1e-200, 0.0]),
    ("1/(1 + exp(-log(x)))", &[0.0]),
];

#[test]
fn no_finite_number_stands_for_one_that_is_not_known() {
    for &(text, point) in NOT_FINITE {
        let gradient = |options: &_| Program::compile_with(text, None, options)?.jacobian(None);
        let got = Engines::<f64>::of(gradient).unwrap().eval(&[point.to_vec()], &[], text);
        assert!(!got[0][0].is_finite(), "{text} at {point:?} has {got:?}");
    }
}

#[test]
fn a_function_that_has_overflowed_has_no_finite_derivative() {
    let both = [714.0, 800.0, -800.0];
    let cases = [("i0", &both[..]), ("i1", &both), ("exprel", &[800.0]), ("erfcx", &[-27.0])];
    for (name, points) in cases {
        let mut program = compile(&format!("{name}(x)"), "x");
        for order in 1..=4 {
            program = program.jacobian(None).unwrap();
            for &x in points {
                assert!(!eval(&program, &[x])[0].is_finite(), "order {order} of {name} at {x}");
            }
        }
    }
}

/// A function of `x` and `y`, and its Hessian at the origin.
const HESSIANS: &[(&str, [f64; 4])] = &[
    ("exp(-norm([x, y])^2)*exp(-norm([x, 2*y])^2)", [-4.0, 0.0, 0.0, -10.0]),
    ("cos(norm([x + y, y])) + cos(hypot(x, 2*y))", [-2.0, -1.0, -1.0, -6.0]),
    ("r = norm([x, y]); (1 - r)^4*(4*r + 1)", [-20.0, 0.0, 0.0, -20.0]),
    ("r = norm([x, y]); (1 + 2*r)*exp(-2*r)", [-4.0, 0.0, 0.0, -4.0]),
    ("r = norm([x, y]); (3 + x)*cos(r) + x*y*cosh(r)", [-3.0, 1.0, 1.0, -3.0]),
    ("norm([x, y])^3 + cbrt(x^2 + y^2)^3 + (x^2 + y^2)^1.5", [2.0, 0.0, 0.0, 2.0]),
    ("max(0, norm([x, y]) - 5)^2 + norm(max([x, y] - 1, 0))", [0.0; 4]),
    ("abs(x) + abs(x)*y + abs(x)*abs(y) + x*abs(x)", [0.0; 4]),
    ("abs(x*y - 1) + abs(exp(x + y) - 1 + x^2)^2", [2.0, 1.0, 1.0, 2.0]),
    ("abs(x - y)^2 + abs(x^2)", [4.0, -2.0, -2.0, 2.0]),
    ("y*cos(sqrt(x)) + (1 + y)/(1 + 2/x)", [-0.5, 0.0, 0.0, 0.0]),
];

#[test]
fn second_derivatives_at_the_origin_by_every_route() {
    for &(text, expected) in HESSIANS {
        let with =
            |text: &str, options: &_| Program::compile_with(text, Some("x, y -> 1"), options);
        let hessian = |options: &_| with(text, options)?.hessian(None);
        let origins = vec![vec![0.0; 2]; 40];
        let got = Engines::<f64>::of(hessian).unwrap().eval(&origins, &[], text);
        assert_eq!(got[39], expected, "{text}");
        let got = Engines::<f32>::of(hessian).unwrap().eval(&[vec![0.0; 2]], &[], text);
        assert_eq!(got[0], expected.map(|entry| entry as f32), "{text} in float");

        let gradient = compile(text, "x, y -> 1").jacobian(None).unwrap();
        let printed = compile(&gradient.export("formula", "f").unwrap(), "x, y -> 2");
        assert_eq!(eval(&printed.jacobian(None).unwrap(), &[0.0; 2]), expected, "{text} printed");

        let program = hessian(&Default::default()).unwrap();
        for radius in [0.0, 0.25] {
            let mut bounds = [Interval::point(0.0); 4];
            program
                .eval_interval(&[Interval { lo: 0.0, hi: radius }; 2], &[], &mut bounds)
                .unwrap();
            let encloses =
                bounds.iter().zip(expected).all(|(bound, it)| (bound.lo..=bound.hi).contains(&it));
            assert!(encloses, "{text} is in {bounds:?}");
        }
    }
}

#[test]
fn high_derivatives_of_a_function_of_a_radius() {
    let third = "diff(diff(diff(cos(sqrt(x)), x), x), x)";
    assert!((eval(&compile(third, "x"), &[0.0])[0] + 1.0 / 120.0).abs() < 1e-16);
    let text = "lap(f) = diff(diff(f, x), x) + diff(diff(f, y), y); lap(lap(cos(norm([x, y]))))";
    assert!((eval(&compile(text, "x, y"), &[0.0; 2])[0] - 8.0 / 3.0).abs() < 1e-14);
}

#[test]
fn a_guard_is_paid_for_only_where_a_singular_point_has_a_finite_derivative() {
    let guards = |text| {
        let tape = compile(text, "").jacobian(None).unwrap().tape().unwrap();
        tape.instructions.iter().filter(|instruction| instruction.op == "select").count()
    };
    assert_eq!(guards("sin(x*y)*z^3/7 + (1 + y^2)*cos(x/3) + exp(z)"), 0);
    assert_eq!(guards("4*w*((s/r)^12 - (s/r)^6)"), 0);
    assert_eq!(guards("r = sqrt(x^2 + y^2 + z^2); 4*w*((s/r)^12 - (s/r)^6)"), 0);
    assert_eq!(guards("sqrt(x^2 + y*y + square(z))"), 1);
    assert_ne!(guards("y*sqrt(x)"), 0);
}

#[test]
fn only_a_function_whose_terms_cancel_has_a_form_for_its_centre() {
    let gradient = |law| compile(&format!("r = norm([x, y]); {law}"), "x, y; a, b").jacobian(None);
    let has_form = |law| {
        let tape = gradient(law).unwrap().tape().unwrap();
        tape.instructions.iter().any(|instruction| instruction.op == "less")
    };
    for law in ["(1 + a*r)*exp(-a*r)", "sin(a*r)/r"] {
        assert!(has_form(law), "{law}");
        let latex = gradient(law).unwrap().export("latex", "f").unwrap();
        assert!(!latex.contains('<'), "{latex}");
    }
    let plain =
        ["(1 + a*r)*exp(-b*r)", "(1 + r)*exp(-(1 + 1e-20*a)*r)", "exp(-a*r)/r", "r*tanh(r)"];
    for law in plain {
        assert!(!has_form(law), "{law}");
    }
    for law in ["(1 + a*r)*exp(-a*r)", "erf(a*r)/r"] {
        let fit = compile(&format!("r = norm([x, y]); {law}"), "x, y; a").jacobian(Some("a"));
        let tape = fit.unwrap().tape().unwrap();
        assert!(tape.instructions.iter().all(|it| it.op != "less"), "{law} by a");
    }
}

#[test]
fn operations_in_gradients() {
    let count = |text| {
        let tape = compile(text, "").jacobian(None).unwrap().tape().unwrap();
        tape.instructions.iter().filter(|instruction| !instruction.operands.is_empty()).count()
    };
    assert_eq!(count("1/norm([x - a, y - b, z - c])"), 21);
    assert_eq!(count("x/(x + y)"), 7);
    assert_eq!(count("x*y/(x + y)"), 6);
}
