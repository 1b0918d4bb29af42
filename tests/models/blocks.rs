//! What blocks and loops mean, and how their mistakes are reported.

use std::sync::Mutex;

use hotexpr::Status::*;
use hotexpr::{Batch, HostFunction, Options, Program};

use super::{assert_same, check_mistakes, engines_with, refusal, rows};
use crate::common::{Number, bits};

const NAN: f64 = f64::NAN;
const SIGNATURE: &str = "x, u[3]";

fn check(cases: &[(&str, &[f64])]) {
    for (source, expected) in cases {
        assert_same(&rows(source, SIGNATURE, &[vec![2., 3., -1., 5.]])[0], expected, source);
    }
}

#[test]
fn locals() {
    check(&[
        ("{x}; 2^{x + 1}; {{ a = x; a }}*2", &[2., 8., 4.]),
        ("{ x += 1; x *= 4; x -= 2; x /= 5; x }; x", &[2., 2.]),
        ("{ a, b, c = u; a, b = b, a; [a, b, c] }", &[-1., 3., 5.]),
        ("d = 7; { if x > 5 { d = 1 }; d }; { for k in range(x) { d += 1 }; d }", &[7., 9.]),
        ("{ a = 1; b = { if x > 5 { a = 2 }; a += 1; a }; [a, b] }", &[1., 2.]),
        ("n = { n = 0; while n < x { n += 1 }; n }; n", &[2.]),
        ("y = { if x > 0 { y = 1 } else { y = 2 }; y }; y", &[1.]),
        ("a = { s = 0; for k in range(x) { b = k + 1; s += b }; s }; b = a + 1; b", &[4.]),
        ("{ k = 7; for k in range(x) { k += 1 }; k }", &[7.]),
        ("{ for k in range(100) { last = k*x }; last }", &[198.]),
        ("{ while true { x *= 2; y = x + 1; if x > 20 { break } }; y }", &[33.]),
        ("{ while true { if x > 20 { return x }; x *= 2 } }", &[32.]),
        ("{ if x < 0 { return 0 } else { y = 3 }; y }", &[3.]),
        ("{ s = 0; for k in range(3) { if k > 0 { s += u[k - 1] } }; s }", &[2.]),
        ("{ s = 0; for a, b in zip(u, [1, 2, 3]) { s += a*b }; s }", &[16.]),
        ("{ s = 0; for k in range(9, x, -x) { s = 10*s + k }; s }", &[9753.]),
        (
            "{ s = 0; for k in range(x/4, 3) { s += k }; for k in range(x*nan) { s = 0 }; s }",
            &[4.5],
        ),
        ("{ v = 0*range(40); for k in range(40) { v[k] = k*x }; sum(v) }", &[1560.]),
        ("f(a) = { for k in range(a) { a += k }; a }; f(x) + f(x) + f(f(x))", &[12.]),
        ("f(a) = a*a; { s = f(x); while s < 100 { s += f(s) + f(x) }; s + f(x) }", &[608.]),
        ("[{ t = v; while t < 9 { t += 4 }; t } for v in u]", &[11., 11., 9.]),
        ("f(a) = { while a > 0 { a[1].x -= g(*a) }; a }; g(a) = a; x", &[2.]),
    ]);
}

#[test]
fn text_as_people_type_it() {
    check(&[
        (
            "{\r\n\tif (x > 1)\r\n\t{\r\n\t\ty = 1;\r\n\t}\r\n\telse\r\n\t{\r\n\t\ty = 2;\r\n\t};\r\n\ty;\r\n};",
            &[1.],
        ),
        ("{ s = 0\n t = 1\n ++s\n s + t }; { s = x\n --s\n --s\n s }", &[2., 0.]),
        ("{ while x > 0 { --x }; ++u[x]; --u.y\n ++u[2]\n [*u, x] }", &[4., -2., 6., 0.]),
        ("{ a = x--x; a - -x + --1 }; 1\n--x", &[7., 3.]),
        ("{ k = 0; while (k < 5) { k++ }\n k--\n k }", &[4.]),
        ("{ a = x; if(a > 1, 5, 6) }; { if (x) + 1 > 2 { return 1 } 2 }", &[5., 1.]),
        (
            "{ if x < 0 { return 1 } else if x < 1 { return 2 } else if x < 3 { return 3 }\n -1 }",
            &[3.],
        ),
        ("{ y = x +  # more\n 1\n (y + 1)*2 }; sin({\n a = 0\n a\n})", &[8., 0.]),
        ("{ while = 2; return = 3; else = 4; 0 + while*return*else }", &[24.]),
        ("{ y = 0; if x > 0 and\n x < 5 { y := 1 } y }", &[1.]),
        ("trace = 2; det(a) = a + 1; vec3 = det(trace); vec3", &[3.]),
        ("{\n     y = x\n     if y > 0 {\n          y = 1\n     }\n     y\n}", &[1.]),
    ]);
}

#[test]
fn derivatives_by_names() {
    check(&[
        ("a = 2*x; b = a; diff(a*b, b); diff(a*b, a); diff(a*b, x)", &[4., 8., 16.]),
        ("n = 3; diff(n^2*x, n); size(range(n))", &[12., 3.]),
        ("f(a, b) = diff(a*b*b, a); f(3, 3); f(x + 1, x + 1)", &[9., 9.]),
        ("{ v = x; diff(v*v*x, v) }; { p = u; grad(dot(p, u), p) }", &[8., 3., -1., 5.]),
        ("a = 3; diff(interp(0.25, [0, 1], [a, 1]), a); diff([1, a, 2*a, 4][x], a)", &[0.75, 2.]),
        (
            "r = x + 1; U = r^3*x; diff(diff(U, r), r); diff(diff(U, x), r); diff(diff(U, r), x)",
            &[36., 63., 63.],
        ),
        ("r = x + 1; diff({ y = 1; for k in range(x) { y *= r }; y }, r)", &[6.]),
        ("{ v = x; while abs(v*v - 9) > 0 { v -= (v*v - 9)/diff(v*v, v) }; v }", &[3.]),
        ("{ s = 0; t = 0; while t < 3 { t += 1; s += diff(t*x^2, x) }; s }", &[24.]),
        ("{ s = 0; y = 1; for k in range(20) { y *= x; s = diff(y, x) }; s }", &[20. * 524288.]),
        ("p = vec2(x); grad(p.x*p.y^2, p)", &[4., 8.]),
        ("f(p) = grad(p.x*p.y^2, p); f([x, x]); f([x, 2*x])", &[4., 8., 16., 16.]),
        ("p = vec2(x); { p.x += 0; grad(p.x*p.y^2, p) }", &[4., 8.]),
        ("p = [x, u.x, 1]; grad(x*u.x*p.z, p)", &[3., 2., 6.]),
        ("a = x + 1; b = 2*x; grad(a*b, [a, b])", &[4., 3.]),
    ]);
}

#[test]
fn reducers_in_loops() {
    check(&[
        (
            "sum([u*k for k in range(x + 1)]); max([[k, -k] for k in range(1, 1000) if k > x])",
            &[9., -3., 15., 999., -3.],
        ),
        ("sum([[i, j] for i in range(x + 1) for j in range(i + 1)])", &[8., 4.]),
        ("size(range(x)); sum(range(1, x + 2)^2); range(5, 5*x)[[1, 5]]", &[2., 14., 6., NAN]),
        ("sum([a*b for a, b in zip(range(x), range(5, 5 + x))])", &[6.]),
        ("u[sum([1 for k in range(1000) if k < 2])]", &[5.]),
        ("sum([sum(u[range(k % 3)])*x for k in range(300)])", &[1000.]),
        ("sum([size([j for j in range(3) if j < k])*x for k in range(300)])", &[1788.]),
        ("sum([interp(x, [k, k + 4], [0, 4], 'clamp') for k in range(300)])", &[3.]),
        ("d = sum([k*x for k in range(x)]); sum([d*k for k in range(300)]) + d", &[89702.]),
    ]);
}

/// An array that is spelled out is never a loop, and neither is a loop over one.
fn compare_with_written_out<T: Number>(bodies: &[&str]) {
    let reducers = ["sum", "prod", "mean", "min", "max", "argmin", "argmax", "all", "any", "size"];
    let points = [0.0, -0.0, 0.7, -1.01, 3.0, NAN].map(|x| vec![T::of(x)]);
    for (at, body) in bodies.iter().enumerate() {
        let results = |range: &str, n: f64| {
            let chosen = reducers.iter().enumerate().filter(|it| it.0 == 0 || it.0 % 3 == at % 3);
            let each = chosen.map(|(_, name)| format!("{name}([{}]);", body.replace('@', range)));
            let source = format!("c = [3, 1, 4, 1, 5];{}", String::from_iter(each));
            let rows =
                engines_with::<T>(&source, "x; n", |_| {}).eval(&points, &[T::of(n)], &source);
            Vec::from_iter(rows.concat().into_iter().map(bits))
        };
        for n in [-40.0, -39.0, 220.0] {
            let written = results(&format!("[*range(-40, {n})]"), n);
            assert_eq!(results("range(-40, n)", n), written, "{body} up to n = {n}");
            assert_eq!(results(&format!("range(-40, {n})"), n), written, "{body} up to {n}");
        }
    }
}

#[test]
fn a_loop_has_the_bits_of_its_written_out_form() {
    let whole = [
        "x for k in @",
        "x*k for k in @ if k % 2 == 0",
        "-x for k in @ if k > x",
        "x for k in @ if k > 0 if x < 1",
        "x*j for k in @ if k > 210 for j in range(k - 212)",
        "x*j for j in [1, 2] if x < j for k in @",
        "x^k for k in @",
        "x^(k/2) for k in @",
        "(-1)^k*c[abs(k) % 5]*x for k in @",
    ];
    compare_with_written_out::<f64>(&whole);
    compare_with_written_out::<f64>(&["sin(k*x)/(0.1 + k^2) for k in @", "e^k*1.1^k*x for k in @"]);
    compare_with_written_out::<f32>(&whole);
}

#[test]
fn long_and_nested_loops_stay_small() {
    let mut options = Options::default();
    options.max_operations = 50_000;
    let nest =
        |open: &str| format!("{{ s = 0; {} s += x {}; s }}", open.repeat(12), "}".repeat(12));
    for source in [
        "sum([(-1)^k*sin(k*x)/k for k in range(1, 30001)])".into(),
        "sum([x^k/(j + 1) for k in range(200) for j in range(200)])".into(),
        "sum([k for k in range(49000)])".into(),
        "sum([1/k^2 for k in range(1, 49000)])".into(),
        "{ s = 0; for k in range(40000) { s += [k, 1, 2, 3][x] + (x*range(9))[k % 9] }; s }".into(),
        nest("for k in range(4) {"),
    ] {
        let result = Program::compile_with(&source, Some("x"), &options);
        result.unwrap_or_else(|error| panic!("{source}: {}", error.report()));
    }
}

#[test]
fn statements_fail_where_they_are_reached() {
    let status = |source: &str, x: f64| {
        let mut engines = engines_with::<f64>(source, "x", |options| options.max_iterations = 100);
        let runs = engines.run_each(&[vec![x]], &[]).into_iter();
        let mut all = Vec::from_iter(runs.map(|run| run.2.err().map(|error| error.status())));
        all.dedup();
        assert_eq!(all.len(), 1, "{source}: {all:?}");
        all[0]
    };
    for (source, failure) in [
        ("{ if x > 0 { while true {} }; 1 }", Limit),
        ("{ if x <= 0 { return 1 }; while true {}; 1 }", Limit),
        ("{ for k in range(100 + x) {}; 1 }", Limit),
        ("f(a) = { while a > 0 {}; a }; { unused = f(x); 1 }", Limit),
        ("{ for k in range(50) { if x <= 0 { continue }; while true {} }; 1 }", Limit),
        (
            "{ a = 0; while a < 1 { for k in [1, 2] { if x <= 0 { return 1 }; a = require(0, 1, 'no') } }; a }",
            Domain,
        ),
        ("{ require(x <= 0, 1, 'no'); 1 }", Domain),
        ("{ for k in range(50) { if k >= x { break }; t = require(k, 1, 'no') }; 1 }", Domain),
        ("diff({ for k in range(x) { t = require(k, 1, 'no') }; x^2 }, x)", Domain),
        ("diff({ y = x; for k in range(x) { y *= x; require(k, 1, 'no') }; y }, x)", Domain),
        ("diff({ while x > 0 {}; x^2 }, x)", Limit),
        ("sum([k for k in range(0, 5, 1 - x)])", Domain),
        ("sum([a*b for a, b in zip(range(x), range(2*x))])", Domain),
    ] {
        assert_eq!([status(source, 0.0), status(source, 1.0)], [None, Some(failure)], "{source}");
    }
}

/// With a pure function `g` that fails at 0 and halves the rest.
fn with_halving(options: &mut Options) {
    let mut halve = HostFunction::new("g", 1..=1, |arguments, results| {
        results[0] = arguments[0] / 2.0;
        arguments[0] != 0.0
    });
    halve.pure = true;
    options.functions.add(halve).unwrap();
    options.max_iterations = 100;
}

#[test]
fn a_failed_statement_stops_later_loops() {
    let failures = |source: &str, x: f64| {
        let source = source.replace("CHECK", "require(x > 0, 0, 'no')");
        let source = source.replace("HALVE", "n = x; while n < 9 { n *= 2 }");
        let mut engines = engines_with::<f64>(&source, "x", with_halving);
        let runs = engines.run_each(&[vec![x]], &[]).into_iter();
        let mut all = Vec::from_iter(runs.map(|run| run.2.err().map(|error| error.status())));
        all.dedup();
        all
    };
    for source in [
        "{ CHECK; HALVE; n }",
        "{ CHECK; if x < 5 { x = { HALVE; n } }; x }",
        "{ if x < 5 { CHECK }; require(x < 7, 0, 'no'); HALVE; n }",
        "{ for k in range(x + 1) { CHECK }; HALVE; n }",
        "{ for k in range(x + 1) { t = x + k; require(t, 0, 'no'); while t < 9 { t *= 2 } }; 1 }",
        "{ for v in [1, x] { while v < 9 { v *= 2 }; CHECK }; 1 }",
        "{ CHECK; sum([k for k in range(1/x)]) }",
        "f(x) = { HALVE; n }; { CHECK; a = f(x); a + f(x) }",
        "{ CHECK; diff({ HALVE; n }, x) }",
    ] {
        assert_eq!(
            [failures(source, 0.0), failures(source, 1.0)],
            [[Some(Domain)], [None]],
            "{source}"
        );
    }
    assert_eq!(failures("{ g(x); HALVE; n }", 0.0), failures("g(x)", 0.0));
    // What is shared must not take a block's failure elsewhere.
    for source in [
        "f(x) = { HALVE; n }; (x > 0 ? { CHECK; f(x + 3) } : 0) + f(x + 3)",
        "d = { n = x + 3; while n < 9 { n *= 2 }; n }; (x > 0 ? { CHECK; d } : 0) + d",
        "f(x) = { HALVE; n }; h(x) = f(x); (x > 0 ? { CHECK; f(x + 3) + h(x + 3) } : 0) + h(x + 3)",
        "{ if x > 0 { CHECK } else { x += 3; HALVE }; x }",
        // The sum takes its turns once, outside the other loop.
        "{ s = 0; for k in range(x + 30) { require(k >= 0, 0, 'no'); s += sum(range(x + 30)) }; s }",
    ] {
        assert_eq!(failures(source, 0.0), [None], "{source}");
    }
}

#[test]
fn a_short_loop_that_leaves_its_turns_may_call_the_host() {
    let mut options = Options::default();
    with_halving(&mut options);
    for (first, calls) in [("x", ["g(x)", "g(s)"]), ("g(x)", ["x/2", "s/2"])] {
        let [fixed, varying] = calls;
        let source = format!(
            "{{ s = {first}; for k in range(16) {{ if s > k {{ s -= 0.7*{fixed} }} else if s < -3 {{ break }}
               if s > 9 {{ continue }}; s += {varying} }}; s }}"
        );
        let points = [0.3, -1.1, 7.7, 50.1].map(|x| vec![x]);
        let program = Program::compile_with(&source, Some("x"), &options).unwrap();
        let expected = rows(&format!("g(a) = a/2; {source}"), "x", &points).concat();
        let (mut by_point, mut by_batch) = ([0.0; 4], [0.0; 4]);
        for (point, output) in points.iter().zip(by_point.chunks_mut(1)) {
            program.eval(point, &[], output).unwrap();
        }
        Batch::new(&program).unwrap().eval(&[&points.concat()], &[], &mut [&mut by_batch]).unwrap();
        assert_eq!([by_point, by_batch], [&expected[..]; 2], "{source}");
    }
}

#[test]
fn the_example_shapes_have_an_inside_and_an_outside() {
    let mandelbulb = include_str!("../../examples-c/shapes/mandelbulb.hx");
    let menger = include_str!("../../examples-c/shapes/menger.hx");
    for (shape, inside, outside) in
        [(mandelbulb, [0.3, 0.2, 0.1], [0.9, 0.9, 0.1]), (menger, [0.995; 3], [0.0, 0.1, 0.9])]
    {
        let values = rows(shape, "x, y, z -> 1", &[inside.into(), outside.into()]);
        assert!(values[0][0] < 0.0 && values[1][0] > 0.0, "{values:?}");
    }
}

#[test]
fn only_a_loop_that_is_written_out_calls_an_impure_function() {
    static CALLS: Mutex<Vec<f64>> = Mutex::new(Vec::new());
    let mut options = Options::default();
    let note = HostFunction::new("note", 1..=1, |arguments, results| {
        CALLS.lock().unwrap().push(arguments[0]);
        results[0] = arguments[0];
        true
    });
    options.functions.add(note).unwrap();
    let calls = |source: &str| {
        let program = Program::compile_with(source, Some("x"), &options).unwrap();
        program.eval(&[2.0], &[], &mut [0.0]).unwrap();
        std::mem::take(&mut *CALLS.lock().unwrap())
    };
    assert_eq!(
        calls("sum([note(k) for k in range(300)])"),
        Vec::from_iter((0..300).map(f64::from))
    );
    assert_eq!(calls("{ a = note(7); if x > 0 { note(8) }; b = note(9); b - a }"), [7., 8., 9.]);
    assert_eq!(calls("{ for k in range(20) { if k > x { break }; note(k) }; 1 }"), [0., 1., 2.]);
    assert_eq!(calls("{ while x < 9 { x += d }; x }; d = note(1)"), [1.]);
    for source in
        ["{ while x < 9 { x += note(1) }; x }", "f(a) = note(a); sum([f(1) for k in range(x)])"]
    {
        assert_eq!(refusal(source, "x", &options).status(), UnsupportedOperation);
    }
}

#[test]
fn free_names() {
    let inputs =
        |source| Vec::from_iter(Program::compile(source, None).unwrap().inputs().map(String::from));
    assert_eq!(inputs("{ s = 0; for k in range(n) { s += k; x /= 2 }; s + x }"), ["n", "x"]);
    assert_eq!(inputs("{ a = { b = b + 1; b }; a }"), ["b"]);
    let unassigned = Program::compile("{ if x > 0 { y = 1 }; y }", None).unwrap_err();
    assert_eq!(unassigned.status(), UndefinedVariable);
    assert!(Program::compile("t = x; s = { t = 1; t }", None).unwrap().outputs().eq(["t", "s"]));
}

#[test]
fn mistakes() {
    check_mistakes(
        SIGNATURE,
        &[
            ("{}", Syntax, 2, "without a value"),
            ("{ if x > 0 { return 1 } }", Syntax, 25, "every path"),
            ("{ a = 1; a", Syntax, 1, "never closed"),
            ("{ while x > 0 { x -= 1", Syntax, 15, "never closed"),
            ("x }", Syntax, 3, "closes nothing"),
            ("{ x ) }", Syntax, 5, "closes nothing"),
            ("{ (x }", Syntax, 3, "add ')'"),
            ("{ if x > 0 { 1 } else { 2 } }", Syntax, 14, "'return'"),
            ("{ sin(x); 1 }", Syntax, 3, "not used"),
            ("{ y = ++x; y }", Syntax, 7, "of its own"),
            ("{ y = x++\n y }", Syntax, 8, "of its own"),
            ("{ y = x-- + 1; y }", Syntax, 8, "of its own"),
            ("{ y = 1\n --x*2; y }", Syntax, 2, "of its own"),
            ("{ y = (1\n ++x); y }", Syntax, 2, "of its own"),
            ("{ ++sin(x); x }", Syntax, 11, "cannot be assigned"),
            ("{ --x }", Syntax, 7, "without a value"),
            ("sum(range(0, 1, 0.25))", Domain, 5, "scale"),
            ("outer(u, u)*u", TypeMismatch, 12, "A @ u"),
            ("{ if x > 0: return 1 }", Syntax, 11, "braces"),
            ("{ if (x > 0) return 1; 2 }", Syntax, 14, "braces"),
            ("{ if x { x = 1 } else x = 2; x }", Syntax, 23, "braces"),
            ("{ if x = 1 { x = 2 }; x }", Syntax, 8, "'=='"),
            ("{ if x { x = 1 }; else { x = 2 }; x }", Syntax, 19, "no ';'"),
            ("{ if x { x = 1 } elif u.x { x = 2 }; x }", Syntax, 18, "'else if'"),
            ("{ for (;;) { break }; x }", Syntax, 8, "range"),
            ("{ for (int k = 0; k < 3; k++) { x += k }; x }", Syntax, 12, "range"),
            ("{ for (k in u) { x += k }; x }", Syntax, 10, "round brackets"),
            ("{ for k in 0..3 { x += k }; x }", Syntax, 13, "range"),
            ("{ float a = 1; a }", Syntax, 9, "type"),
            ("{ vec3 a = u; a }", Syntax, 8, "type"),
            ("{ break }", Syntax, 3, "no loop"),
            ("{ while x { x = { continue; 1 } }; x }", Syntax, 19, "own block"),
            ("{ f(a) = a; f(x) }", Syntax, 8, "outside the block"),
            ("{ a, b += 1; a }", Syntax, 8, "one target"),
            ("{ a, b = 1, 2, 3; a }", Syntax, 8, "3 values for 2"),
            ("{ a = 1; a, x }", Syntax, 13, "[a, b]"),
            ("{ x ^= 2; x }", Syntax, 5, "a = a^2"),
            ("{ return }", Syntax, 10, "missing"),
            ("while x > 0 { x -= 1 }", Syntax, 7, "block"),
            ("f(a) { return a }", Syntax, 6, "f(x) = {"),
            ("{ a, b = 0; a }", TypeMismatch, 8, "each target"),
            ("{ a = 0; a += u; a }", TypeMismatch, 12, "keeps its shape"),
            ("{ if x > 0 { a = 1 } else { a = u }; a }", TypeMismatch, 35, "every path"),
            ("{ if x > 0 { return u }; 1 }", TypeMismatch, 26, "every path"),
            ("{ while u > 0 {}; 1 }", TypeMismatch, 3, "expected number"),
            ("{ for k in 3 {}; 1 }", TypeMismatch, 3, "range(n)"),
            ("[k for k in range(x)]", TypeMismatch, 4, "reducer"),
            ("{ for k in range(x) { y = k }; y }", UndefinedVariable, 32, "some path"),
            ("{ for k in range(x) {}; k }", UndefinedVariable, 25, "'k'"),
            ("{ s += 1; s }", UndefinedVariable, 3, "'s'"),
            ("{ if 0 { x = q }; x }", UndefinedVariable, 14, "'q'"),
            ("{ return x; x = q }", UndefinedVariable, 17, "'q'"),
            ("sum([u[k]*x for k in range(1000)])", Domain, 7, "index 3"),
            ("{ for k in range(1e9) { break }; 1 }", Limit, 3, "max_iterations"),
            ("sum([x for k in range(1e9)])", Limit, 8, "max_iterations"),
            ("diff(x, 2*x)", TypeMismatch, 1, "by a name"),
            (
                "{ y = 1; while y < 9 { y *= x; y += diff(y, x) }; y }",
                UnsupportedOperation,
                37,
                "earlier turns",
            ),
            (
                "{ v = x; f = v*v; while f > 1 { v -= f/diff(f, v); f = v*v }; v }",
                UnsupportedOperation,
                40,
                "before the name",
            ),
            (
                "r = x^3 - 2; { for k in range(30) { x -= r/diff(r, x) }; x }",
                UnsupportedOperation,
                44,
                "before the name",
            ),
            (
                "t = 2*x; r = t^3; { t += 1; diff(r, t) }",
                UnsupportedOperation,
                29,
                "before the name",
            ),
            (
                "slope(f, t) = diff(f, t); r = 2*x; slope(r^2, r)",
                UnsupportedOperation,
                15,
                "before the name",
            ),
        ],
    );
}
