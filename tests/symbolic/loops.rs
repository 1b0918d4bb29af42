//! Derivatives and transforms of programs with loops, and with the host's arrays.

use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use hotexpr::{Array, Builder, HostFunction, Layout, Options, Program, Status};

use super::{assert_refused, compile, eval, try_eval};
use crate::common::Engines;

/// Counts are parameters, so that loops stay loops.
const SIGNATURE: &str = "x, y, z; n0, n1, n2, n3";
const COUNTS: [f64; 4] = [0.0, 1.0, 2.0, 3.0];
const LOCALS: [&str; 3] = ["a", "b", "c"];

/// None lets a value grow fast. `#` is an operand.
const OPERATIONS: &[&str] = &[
    "# + #",
    "# - #",
    "#*sin(#)",
    "cos(#*#)",
    "#/(2 + sin(#))",
    "#/(3 + #^2)",
    "sqrt(1 + #^2)",
    "hypot(#, 0.7)",
    "exp(-#^2)",
    "tanh(#)",
    "abs(# + 0.137)",
    "max(#, # + 0.011)",
    "if(# > 0.123, #, #)",
    "floor(# + 0.317)",
];

enum Statement {
    Assign(usize, String),
    If(String, Vec<Statement>),
    /// At most this many turns, and none once the condition holds.
    Loop(usize, Option<String>, Vec<Statement>),
}

/// The locals stand in it as `<a>` and so on.
fn expression(rng: &mut Rng, depth: usize) -> String {
    if depth == 0 {
        return rng.choice(["<a>", "<b>", "<c>", "<a>", "x", "y", "z", "0.4"]).unwrap().into();
    }
    let mut parts = rng.choice(OPERATIONS).unwrap().split('#');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| {
        let depth = rng.usize(..depth);
        format!("{text}({}){part}", expression(rng, depth))
    })
}

fn statements(rng: &mut Rng, depth: usize) -> Vec<Statement> {
    let condition = |rng: &mut Rng| format!("{} > 0.321", expression(rng, 1));
    let count = rng.usize(1..4);
    let statement = |_| match rng.u8(..5) {
        0 if depth > 0 => Statement::If(condition(rng), statements(rng, depth - 1)),
        1..4 if depth > 0 => {
            let exit = rng.bool().then(|| condition(rng));
            Statement::Loop(rng.usize(..COUNTS.len()), exit, statements(rng, depth - 1))
        }
        _ => Statement::Assign(rng.usize(..LOCALS.len()), expression(rng, 2)),
    };
    (0..count).map(statement).collect()
}

fn over(text: &str, names: &[impl AsRef<str>]) -> String {
    let replace = |text: String, (local, name)| text.replace(&format!("<{local}>"), name);
    LOCALS.iter().zip(names.iter().map(AsRef::as_ref)).fold(text.into(), replace)
}

fn as_block(statements: &[Statement], depth: usize) -> String {
    let text = |statement: &Statement| match statement {
        Statement::Assign(local, value) => format!("{} = {value}", LOCALS[*local]),
        Statement::If(test, body) => format!("if {test} {{ {} }}", as_block(body, depth)),
        Statement::Loop(count, exit, body) => {
            let exit = exit.as_ref().map_or(String::new(), |it| format!("if {it} {{ break }}; "));
            format!("for k{depth} in range(n{count}) {{ {exit}{} }}", as_block(body, depth + 1))
        }
    };
    over(&statements.iter().map(text).collect::<Vec<_>>().join("; "), &LOCALS)
}

/// The same statements as plain definitions.
struct WrittenOut {
    lines: Vec<String>,
    locals: [String; 3],
}

impl WrittenOut {
    fn define(&mut self, value: &str) -> String {
        let name = format!("t{}", self.lines.len());
        self.lines.push(format!("{name} = {}", over(value, &self.locals)));
        name
    }

    fn run(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Assign(local, value) => self.locals[*local] = self.define(value),
                Statement::If(test, body) => _ = self.run_if(test, body),
                Statement::Loop(count, exit, body) => {
                    let exit = exit.as_deref().unwrap_or("0");
                    (0..*count).fold("1".to_owned(), |goes_on, _| {
                        self.run_if(&format!("{goes_on} and not ({exit})"), body)
                    });
                }
            }
        }
    }

    /// Returns the name of the test's value.
    fn run_if(&mut self, test: &str, body: &[Statement]) -> String {
        let (test, before) = (self.define(test), self.locals.clone());
        self.run(body);
        for (at, old) in before.iter().enumerate() {
            if *old != self.locals[at] {
                self.locals[at] = self.define(&format!("if({test}, {}, {old})", self.locals[at]));
            }
        }
        test
    }
}

/// A random function with loops, and the same without.
fn random_pair(rng: &mut Rng) -> [String; 2] {
    let body = vec![Statement::Loop(rng.usize(1..4), None, statements(rng, 2))];
    let results = format!("[<a>*<b> + sin(<c>*y), {}]", expression(rng, 2));
    let mut plain =
        WrittenOut { lines: Vec::new(), locals: ["x", "(y*z)", "0.5"].map(String::from) };
    plain.run(&body);
    let block =
        format!("a = x; b = y*z; c = 0.5; {}; {}", as_block(&body, 0), over(&results, &LOCALS));
    let results = plain.define(&results);
    [format!("f = {{ {block} }}"), format!("{}; f = {results}", plain.lines.join("; "))]
}

#[track_caller]
fn assert_close(got: &[f64], expected: &[f64], context: &str) {
    let size = expected.iter().fold(1.0, |most, it| it.abs().max(most));
    let is_close = got.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-10 * size);
    assert!(is_close && got.len() == expected.len(), "{got:?}, not {expected:?}: {context}");
}

#[test]
fn derivatives_of_loops_are_those_of_the_loops_written_out() {
    type Way = fn(&Program) -> hotexpr::Result<Program>;
    let ways: [(&str, Way); 8] = [
        ("gradient", |it| it.value_and_gradient(None)),
        ("slope", |it| it.jacobian(Some("y"))),
        ("Hessian", |it| it.hessian(None)),
        ("JVP", |it| it.jvp(None)),
        ("VJP", |it| it.vjp(None)),
        ("dual", Program::dual),
        ("hyper-dual", Program::hyper_dual),
        ("third", |it| it.jacobian(Some("x"))?.jacobian(Some("z"))?.jacobian(Some("x"))),
    ];
    let count = std::env::var("HOTEXPR_SEEDS").map_or(60, |count| count.parse().unwrap());
    for seed in 0..count {
        let rng = &mut Rng::with_seed(seed);
        let texts = random_pair(rng).map(|text| text + "; f");
        let programs = texts.each_ref().map(|text| compile(text, SIGNATURE));
        for (at, (name, way)) in (0..).zip(ways) {
            let context = format!("{name} of seed {seed}, {}", texts[0]);
            let [looped, plain] = programs.each_ref().map(|it| way(it).expect(&context));
            let mut point = || looped.inputs().map(|_| 3.0 * rng.f64() - 1.5).collect::<Vec<_>>();
            let points: Vec<_> = (0..5).map(|_| point()).collect();
            let at_point =
                |program, point: &Vec<f64>| eval(program, &[point, &COUNTS[..]].concat());
            for point in &points {
                assert_close(&at_point(&looped, point), &at_point(&plain, point), &context);
            }
            if seed % 16 == at {
                println!("{context}");
                let make = |it: &_| way(&Program::compile_with(&texts[0], Some(SIGNATURE), it)?);
                Engines::<f64>::of(make).unwrap().eval(&points, &COUNTS, &context);
            }
        }
    }
}

const POWER: &str = "f = { y = 1; for k in range(n) { y *= x }; y }";

#[test]
fn derivatives_run_one_loop_within_the_same_budget() {
    let mut options = Options::default();
    options.max_iterations = 10;
    let text = "{ s = x; for k in range(n) { s = s*y + x }; s*y }";
    let function = Program::compile_with(text, Some("x, y; n"), &options).unwrap();
    let programs = [
        function.jacobian(None),
        function.value_and_gradient(None),
        function.hessian(None),
        function.sparse_hessian(None, Layout::Csr).map(|it| it.0),
        function.vjp(None),
        function.hyper_dual(),
        // Even a derivative that is 0 fails where its function does.
        function.jacobian(Some("n")),
    ];
    for program in programs.map(Result::unwrap) {
        let point = |count| [vec![0.5; program.inputs().len()], vec![count]].concat();
        assert!(eval(&program, &point(10.0)).iter().all(|it| it.is_finite()));
        assert_refused(try_eval(&program, &point(11.0)), Status::Limit, "for k");
    }
}

#[test]
fn requirements_in_loops_are_kept() {
    let text = "{ s = x; for k in range(n) { s = require(s < 9, 2*s, \"too large\") }; s }";
    let function = compile(text, "x; n");
    for (program, value) in [(function.jacobian(None), 8.0), (function.hessian(None), 0.0)] {
        let program = program.unwrap();
        assert_eq!(eval(&program, &[2.0, 3.0]), [value]);
        assert!(try_eval(&program, &[3.0, 3.0]).unwrap_err().message().contains("too large"));
    }
}

#[test]
fn host_functions_in_and_after_loops() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let square = |name, is_pure: bool| {
        let mut function = HostFunction::new(name, 1..=1, move |arguments, results| {
            CALLS.fetch_add(usize::from(!is_pure), Ordering::Relaxed);
            results[0] = arguments[0] * arguments[0];
            true
        });
        function.pure = is_pure;
        function
    };
    let slope = |arguments: &[f64], partials: &mut [f64]| {
        partials[0] = 2.0 * arguments[0];
        true
    };
    let mut options = Options::default();
    options.functions.add(square("known", true).with_derivative(slope)).unwrap();
    options.functions.add(square("logged", false).with_derivative(slope)).unwrap();
    options.functions.add(square("opaque", true)).unwrap();
    let compile = |text: &str| Program::compile_with(text, Some("x; n"), &options);
    // `b` only ends the loop, and so needs no derivative.
    let turns =
        "a = x; b = x; for k in range(n) { if b > 99 { break }; a = known(a); b = opaque(b) }";
    let program = compile(&format!("f = logged({{ {turns}; a }}); f; diff(f*x, x)")).unwrap();
    assert_eq!(eval(&program, &[2.0, 2.0]), [256.0, 2304.0]);
    assert_eq!(CALLS.load(Ordering::Relaxed), 1);
    let refused = compile(&format!("diff({{ {turns}; b }}, x)"));
    assert_refused(refused, Status::UnsupportedOperation, "'opaque' has no derivative");
}

#[test]
fn a_loop_in_a_branch_not_taken_does_not_run() {
    let mut options = Options::default();
    options.max_iterations = 1000;
    let text = "x > 0 ? { s = x*y; while s < 8 { s *= 2 }; sqrt(s*s) } : x*y^2";
    let function = Program::compile_with(text, Some("x, y"), &options).unwrap();
    let [slopes, curvatures] =
        [function.jacobian(None), function.hessian(None)].map(Result::unwrap);
    assert_eq!(eval(&slopes, &[1.0, 1.0]), [8.0, 8.0]);
    assert_eq!(eval(&slopes, &[-1.0, 3.0]), [9.0, -6.0]);
    assert_eq!(eval(&curvatures, &[0.0, 3.0]), [0.0, 6.0, 6.0, 0.0]);
}

#[test]
fn derivatives_by_locals_and_within_loops() {
    let newton =
        "P(v) = v^3 + v; { v = 1; for k in range(n) { v -= (P(v) - p)/diff(P(v), v) }; v }";
    let root = compile(newton, "p; n");
    assert_close(
        &eval(&root.value_and_gradient(None).unwrap(), &[10.0, 30.0]),
        &[2.0, 1.0 / 13.0],
        "",
    );
    assert_close(&eval(&root.hessian(None).unwrap(), &[10.0, 30.0]), &[-12.0 / 13f64.powi(3)], "");
    // The function has a loop of its own.
    let nested = "P(v) = { y = 1; for j in range(m) { y *= v }; y }
        { v = 3; for k in range(n) { v -= (P(v) - p)/diff(P(v), v) }; v }";
    let root = compile(nested, "p; m, n").value_and_gradient(None).unwrap();
    assert_close(&eval(&root, &[32.0, 5.0, 30.0]), &[2.0, 1.0 / 80.0], "");
    let twice = compile(&format!("{POWER}; diff(diff(f, x), x); diff(f^2, f)"), "x; n");
    assert_eq!(eval(&twice, &[2.0, 4.0]), [48.0, 32.0]);
}

#[test]
fn singular_points_within_and_after_loops() {
    let cases = [
        // A tank that has run dry stays so.
        ("{ h = x; for k in range(n) { h = max(h - 2*sqrt(h), 0) }; h }", 1.0, 0.0),
        (
            "{ h = 0; for k in range(n) { h = sqrt(h) + (k == n - 1)*if(k > 1, x, 0) }; h }",
            1.0,
            1.0,
        ),
        ("{ s = 0; for k in range(n) { s += cos(sqrt(x*(k + 1))) }; s }", 0.0, -3.0),
        ("{ s = 0; for k in range(n) { s += (k + 1)*x^2 }; sqrt(s) }", 0.0, 0.0),
        ("{ s = 0; for k in range(n) { s += x }; 1/(1 + exp(-s)) }", -800.0, 0.0),
    ];
    for (text, x, slope) in cases {
        assert_eq!(
            eval(&compile(text, "x; n").jacobian(None).unwrap(), &[x, 3.0]),
            [slope],
            "{text}"
        );
    }
    let radial = "{ s = 0; for k in range(n) { s += cos(k*hypot(x, y)) + abs(x)^2 + abs(y) }; s }";
    let curvatures = compile(radial, "x, y; n").hessian(None).unwrap();
    assert_eq!(eval(&curvatures, &[0.0, 0.5, 3.0])[1], 0.0);
    let radial = "{ s = 0; for k in range(n) { s += cos(k*hypot(x, y)) }; s }";
    let curvatures = compile(radial, "x, y; n").hessian(None).unwrap();
    assert_eq!(eval(&curvatures, &[0.0, 0.0, 3.0]), [-5.0, 0.0, 0.0, -5.0]);
    // What a loop hides may cost a derivative, but never makes it wrong.
    let hidden = [
        "diff(cbrt({ y = 1; for k in range(n) { y *= x }; y }), x)",
        "diff(sign(x)*{ y = 0; for k in range(n) { y += abs(x) }; y }, x)",
        "diff(diff({ y = 1; for k in range(n - 1) { y *= abs(x) }; y }, x), x)",
        "diff(diff({ y = x; for k in range(n) { y = abs(y) }; y }^2, x), x)",
        "diff(cbrt({ y = x; for k in range(n) { y = abs(y) }; y }), x)",
    ];
    for text in hidden {
        assert!(eval(&compile(text, "x; n"), &[0.0, 3.0])[0].is_nan(), "{text}");
    }
}

#[test]
fn patterns_follow_each_carried_value() {
    let text = "{ a = x; b = y; c = 0; for k in range(w) { c, a, b = a, a*a, b + z }; [b, c] }";
    let function = compile(text, "w, x, y, z");
    let reads = function.dependencies(None, Layout::Csr).unwrap();
    assert_eq!((reads.starts, reads.indices), (vec![0, 3, 5], vec![0, 2, 3, 0, 1]));
    let (entries, pattern) = function.sparse_jacobian(None, Layout::Csr).unwrap();
    assert_eq!((pattern.starts, pattern.indices), (vec![0, 2, 3], vec![2, 3, 1]));
    assert_eq!(eval(&entries, &[3.0, 2.0, 5.0, 7.0]), [1.0, 3.0, 32.0]);
}

#[test]
fn transforms_keep_loops_apart() {
    let power = compile(&format!("{POWER}; f"), "x; n");
    let twice = power.substitute("x", "{ s = 0; for k in range(n) { s += t }; s }", None).unwrap();
    assert_eq!(eval(&twice.value_and_gradient(None).unwrap(), &[1.0, 3.0]), [27.0, 81.0]);
    let merged = Program::merge(&[&power, &power, &power.bind("n", &[2.0]).unwrap()]).unwrap();
    assert_eq!(eval(&merged.jacobian(None).unwrap(), &[3.0, 3.0]), [27.0, 27.0, 6.0]);
    let builder = Builder::new(Some("x; n")).unwrap();
    let (f, x) = (builder.parse(&format!("{POWER}; f")), builder.variable("x"));
    let program = builder.program(&[(f * f).diff(x), f]).unwrap();
    assert_eq!(eval(&program, &[2.0, 2.0]), [32.0, 4.0]);
}

#[test]
fn derivatives_read_the_same_array_as_their_function() {
    let text = "sum([(a*q[k][0] + b - q[k][1])^2 for k in range(size(q))])";
    let misfit = compile(text, "a, b; q[][2]");
    let [slopes, curvatures] = [misfit.jacobian(None), misfit.hessian(None)].map(Result::unwrap);
    let mut rows = [0.0, 1.0, 1.0, 3.0, 2.0, 4.0];
    let array = Array { start: rows.as_mut_ptr(), shape: &[3, 2], strides: &[16, 8] };
    // SAFETY: `rows` outlives the calls, and nothing else runs.
    unsafe { misfit.bind_array("q", array).unwrap() };
    assert_eq!(eval(&slopes, &[2.0, 1.0]), [4.0, 2.0]);
    assert_eq!(eval(&curvatures, &[2.0, 1.0]), [10.0, 6.0, 6.0, 6.0]);
    let indexed = misfit.substitute("a, b", "0; q[i][1]*i", None).unwrap();
    assert_eq!(eval(&indexed.jacobian(None).unwrap(), &[1.0]), [6.0]);
    assert_refused(misfit.jacobian(Some("a, q")), Status::TypeMismatch, "'q' is the host's array");
}

#[test]
fn matrices_are_listed_whole_or_by_rows() {
    let determinant = compile("d = A[0][0]*A[1][1] - A[0][1]*A[1][0]", "A[2][2] -> d");
    let slopes = determinant.jacobian(Some("A[1], A[0][1]")).unwrap();
    assert!(slopes.outputs().eq(["dd_dA1_0", "dd_dA1_1", "dd_dA0_1"]));
    assert_eq!(eval(&slopes, &[1.0, 2.0, 3.0, 4.0]), [-2.0, 1.0, -3.0]);
}
