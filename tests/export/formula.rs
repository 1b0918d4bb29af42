//! A printed formula compiles again to the same bits.

use hotexpr::{HostFunction, Options, Program, Status};

use super::cases::{self, Case};
use super::{compile, compile_with, loops};
use crate::common::bits;

fn check(case: &Case) {
    let text = case.program.export("formula", "").unwrap();
    let again = compile_with(&text, &case.signature, &case.options);
    assert!(again.outputs().eq(case.program.outputs()), "{text}");
    // These can compile to more than the graph had.
    if !["choose", "always holds", "while"].iter().any(|word| text.contains(word)) {
        assert_eq!(again.export("formula", "").unwrap(), text);
    }
    // The outputs are the same if the signature does not name them.
    let unnamed = compile_with(&text, case.signature.split("->").next().unwrap(), &case.options);
    assert!(!case.points.is_empty(), "{text}");
    for point in &case.points {
        let outputs = |program: &Program| -> Vec<u64> {
            Case::expected::<f64>(program, point).into_iter().map(bits).collect()
        };
        let known = outputs(&case.program);
        assert!(outputs(&again) == known && outputs(&unnamed) == known, "at {point:?}: {text}");
    }
}

#[test]
fn round_trips() {
    let parts = [
        cases::operators(),
        cases::functions(),
        cases::random(300, false),
        cases::awkward_names(),
        cases::large(3000),
    ];
    parts.iter().flatten().for_each(check);
    check(&Case::new("a = x*y; b = a + 1; c = a", "x, y -> b, a, c", 0.0));
    check(&Case::new("{ for k in range(abs(x) % 3) { y = -(-y)*2 - -(-x) }; y }", "x, y", 0.0));
    let nested = "{ v = x; for j in range(y == y) {
        for k in range(y == y) { if v > 1 { return x }; require(x > 3, 0, 'no') }; v += v }; v }";
    check(&Case::new(nested, "x, y", 0.0));
    check(&Case::new("a = x < y; b = x or y; a^b + pow(!x, y > 0)", "x, y", 0.0));
    check(&Case::new("1e-320*x; 1.7976931348623157e308*x; 1e-999 + x", "x", 0.0));
}

#[test]
fn a_statement_does_not_make_the_value_after_it_vary() {
    for statement in ["require(x > 0, 0, 'no')", "for k in range(x) {}"] {
        let program = compile(&format!("{{ {statement}; a }}*a/a"), "x; a");
        let (again, mut value) = (compile(&program.export("formula", "").unwrap(), "x; a"), [0.0]);
        again.eval(&[1f32], &[1e-30], &mut value).unwrap();
        assert_eq!(value, [1e-30]);
    }
}

#[test]
fn loops_round_trip() {
    loops::cases(100).iter().for_each(check);
}

#[needs_corpus::needs_corpus]
#[test]
fn round_trips_on_the_corpus() {
    ["formulas", "odes", "shapes"]
        .into_iter()
        .flat_map(cases::from_corpus)
        .for_each(|case| check(&case));
}

#[test]
fn has_the_fewest_brackets_and_names_shared_work() {
    for (source, printed) in [
        ("((x + y) + z)*(x)", "(x + y + z)*x"),
        ("x + (y + z)", "x + (y + z)"),
        ("(x*y)/(z*x)", "x*y/(z*x)"),
        ("-(x^2) + (-x)^2", "-x^2 + (-x)^2"),
        ("x^(y^z) + (x^y)^(-z)", "x^y^z + (x^y)^-z"),
        ("a = x < y; b = not z; a^b + 2^(y > 0)", "(x < y)**!z + 2^(y > 0)"),
        ("(x < y) == (not z)", "(x < y) == !z"),
        ("(x and y) or (z and (x or y))", "x && y || z && (x || y)"),
        ("if(if(x, y, z), if(y, 1, 2), if(z, 3, 4))", "(x ? y : z) ? y ? 1 : 2 : z ? 3 : 4"),
        ("1.50*x + 1d3 + π + ARCTAN(y % 2)", "1.50*x + 1000 + pi + atan(y % 2)"),
        ("unused = cos(x); sin(x)*sin(x)", "t1 = sin(x);\nt1*t1"),
        ("area = x*y", "area = x*y"),
    ] {
        assert_eq!(compile(source, "x, y, z").export("formula", "").unwrap(), printed);
    }
}

#[test]
fn spells_a_hidden_constant_another_way() {
    assert_eq!(compile("pi*PI + _e^e", "pi, e").export("formula", "").unwrap(), "pi*PI + _e^e");
}

#[test]
fn keeps_a_requirements_message() {
    for source in [r#"require(x, 1, 'a "b" # c')"#, r#"require(x, 1, ‘it's "so"’)"#] {
        assert_eq!(compile(source, "x").export("formula", "").unwrap(), source);
    }
    let text = compile("diff(require(x > 0, 1, 'too low') + x, x)", "x").export("formula", "");
    let error = compile(&text.unwrap(), "x").eval(&[-1.0], &[], &mut [0.0]).unwrap_err();
    assert!(error.message().contains("too low"));
}

#[test]
fn calls_the_host_as_often_as_the_program_does() {
    let mut options = Options::default();
    let mut pair = HostFunction::new("pair", 1..=1, |_, _| true);
    pair.result_count = 2;
    let hides = HostFunction::new("cos", 0..=1, |_, _| true).with_derivative(|_, _| true);
    [pair, hides].into_iter().for_each(|function| options.functions.add(function).unwrap());
    let export = |source, target| {
        Program::compile_with(source, Some("x"), &options).unwrap().export(target, "f")
    };
    for source in [
        "cos(x)",
        "t1 = cos(x);\nt2 = cos(x);\nt1 + t2",
        "t1 = cos();\nt1*t1",
        "t1 = pair(x);\nt1[0] - t1[1]",
    ] {
        assert_eq!(export(source, "formula").unwrap(), source);
        assert!(export(source, "dot").is_ok() && export(source, "latex").is_ok());
    }
    for (source, target, name) in [
        ("1 + cos(x)", "c", "the host's 'cos'"),
        ("diff(cos(x), x)", "formula", "derivative cos'"),
        ("diff(sin(x), x)", "formula", "built-in 'cos'"),
    ] {
        let error = export(source, target).unwrap_err();
        assert_eq!(error.status(), Status::UnsupportedOperation);
        assert!(error.message().contains(name) && error.place().is_some(), "{error}");
    }
}

#[test]
fn keeps_the_matrices_of_a_signature() {
    for (source, signature) in [
        ("t2 = x*t1[0][0];\nt2*t2", "x; t1[2][2]"),
        ("J = [[x, 2*x, 3], [x*x, 1, 0]];\nd = [x, 4]", "x -> J[2][3], d[2]"),
    ] {
        assert_eq!(compile(source, signature).export("formula", "").unwrap(), source);
    }
}

#[test]
fn refuses_each_built_in_that_the_host_hides() {
    for (source, hidden) in [
        ("interp(x, [0, 1, 3], [1, 5, 2])", "floor"),
        ("interp(x, [0, 1, 3], [1, 5, 2])", "choose"),
        ("sum(q)*x", "size"),
        ("i0(x)", "besseli"),
    ] {
        let (mut function, mut module) = (Options::default(), Options::default());
        function.functions.add(HostFunction::new(hidden, 1..=2, |_, _| true)).unwrap();
        module.add_module("m", &format!("{hidden}(a) = 7")).unwrap();
        for options in [function, module] {
            let program = Program::compile_with(source, Some("x; q[]"), &options).unwrap();
            let error = program.export("formula", "").unwrap_err();
            assert!(error.message().contains(&format!("built-in '{hidden}'")), "{error}");
        }
    }
}

#[needs_corpus::needs_corpus]
#[test]
fn jacobians_round_trip_on_the_corpus() {
    for case in cases::from_corpus("odes") {
        let program = case.program.jacobian(None).unwrap();
        let variables = case.signature.split("->").next().unwrap();
        let again = compile(&program.export("formula", "").unwrap(), variables);
        let [got, known] = [&again, &program].map(|it| Case::expected::<f64>(it, &case.points[0]));
        assert!(got.into_iter().map(bits).eq(known.into_iter().map(bits)), "{}", case.name);
    }
}
