//! Loops stay loops, and run only where the program runs them.

use fastrand::Rng;
use hotexpr::{Options, Status};

use super::cases::Case;
use super::runners::{Exported, GCC, GFORTRAN};
use super::{Folder, compile};
use crate::common::bits;
use crate::models::random_blocks::{BUDGET, SIGNATURE, sample};
use crate::support::on_small_stack;

/// Ends soon for most numbers, and never for infinity.
const HALVE: &str = "halve(v) = { n = 0; while v > 0.01 { v /= 2; n += 1 }; n };";

/// Each needs only operations that every language rounds alike.
const EXACT: &[&str] = &[
    "{ a = 0; b = 0; n = 0; while n < 50 and a*a + b*b <= 4 { a, b = a*a - b*b + x, 2*a*b + y; n += 1 }; [n, a] }",
    "{ a, b, c = x, y, z; for k in range(abs(x) + 2) { a, b, c = b, c, a }; [a, b, c] }",
    "{ a, b = 0, 1; for k in range(x) { a, b = b, a + b }; a }",
    "{ s = 0; for i in range(x) { for j in range(i) { for k in range(j, y) { s += i*j - k } } }; s }",
    "{ s = 0; for k in range(900) { if k == 2 { continue }; if k > x { break }; s += k }; s }",
    "{ for i in range(x) { for j in range(abs(y)) { if i*j > 2 { return i + j/8 } } }; -1 }",
    "{ n = 0; while true { n += 1; if n*n > x { break } }; n }",
    "{ n = 0; while 1 { n += x }; n }; y",
    "{ unused = 1; s = 0; for k in range(x) { unused *= y; s += z*z/3 }; s }",
    "{ flag = x > 0; for k in range(y) { flag = !flag }; flag }",
    "sum([k*y + 1 for k in range(x)]); max([abs(k - y) for k in range(abs(x) + 1)])",
    "m = sum([k/3 for k in range(x)])/x; sum([(k - m)^2 for k in range(x)])",
    "{ u = [0, 0, 0]; for k in range(x) { u[k % 3] += y }; u }",
    "{ s = 0; for k in range(x) { s += choose(k, [j*j/7 for j in range(40)]) }; s }",
    // Failures in the first values, the test and the body, and in a branch of that.
    "{ v = require(x != 1, x, 'a'); while require(v != 2, v < 9, 'b') { v += require(y, 1, 'c') }; v }",
    "{ s = 0; for k in range(x) { s += k > 1 ? require(y > 0, y, 'late') : 1 }; s }",
    "{ s = 0; for k in range(x) { t = require(k < y, k, 'twice'); s += k > 2 ? t*t : 1 }; s }",
    "late(t, k) = k > 2 ? t*t : 1; sum([late(require(k < y, k, 'lazy'), k) for k in range(x)])",
    "late(t, k) = k > 0 ? t*t : 1; { a, b = 0, 1; for k in range(x) { a, b = b, a + late(halve(y/k), k) }; a }",
    // At infinity, these fail unless the loop is skipped.
    "x < 50 ? halve(x) : y > 50 ? 0 : halve(y); x > 50 or halve(x) > 3",
    "h = halve(x); x < 1 ? h : 0; y > 0 and x < 50 ? h + 1 : 2; halve(1/y)",
    "h = halve(x); a = x < 1 ? h : 0; a > 2 ? h*h : halve(abs(y) % 4)",
    "h = halve(y); { s = 0; for k in range(x) { if k > 1 and y < 50 { s += h } }; s }",
    "{ s = 0; for i in range(x) { h = halve(i/y); for k in range(y + 3) { if k > 3 { s += h } } }; s }",
    "h = halve(y); { s = 0; for k in range(x) { s += h }; s } + halve(abs(z) % 4)",
    "{ s = 0; for i in range(abs(x) % 4) { if i >= 0 { for j in range(y < 50) { s += halve(y) } } }; s }",
    "{ s = 0; for i in range(abs(x) % 4) { s += sum([halve(y + i) for j in range(y < 50)]) }; s }",
    "{ s = 0; for k in range(17) { while 0 { if x { continue }; for j in range(2) { if s { z += 0 } else {
        s += min([0 for m in range(s)]); if x { return 0 } } } }; while x { if x { return z } } }; 0 }",
    "halve(x)^0; require(x < 50, halve(y), 'small')",
    "{ v = abs(x); while halve(v) > 3 { v = v/2 - halve(v)/64 }; v }",
    // Derivatives.
    "f = { p = 1; for k in range(abs(y)) { p *= x }; p }; f; diff(f, x); diff(diff(f, x), x)",
    "f = { v = x; while abs(v*v - x) > 1e-3*x { v -= (v*v - x)/(2*v) }; v }; diff(x > 0 ? f : y, x)",
    "f = { s = x; for i in range(y) { for j in range(i) { s = s*z/4 + x } }; s }; diff(f, x); diff(f, z)",
    "P(v) = v^3 + v; { v = 1; for k in range(abs(y)) { v -= (P(v) - x)/diff(P(v), v) }; v }",
    "diff({ s = 0; for k in range(x) { s += require(k < 2, 1, 'kept') }; s } + y, y)",
];

fn with_budget(source: &str, signature: &str, max_iterations: u64) -> Case {
    let mut options = Options::default();
    options.max_iterations = max_iterations;
    Case::with_options(source, signature, 0.0, options)
}

fn random_value(rng: &mut Rng) -> String {
    let [a, b] = [(); 2].map(|()| rng.choice(["a", "b", "c", "x", "y", "z", "2", "0.5"]).unwrap());
    match rng.u8(..12) {
        0 => format!("require({a} != 3, {b}, 'three')"),
        1 => format!("({a} < {b} ? {a} : halve(abs({b}) % 5))"),
        _ => format!("({a} {} {b})", rng.choice(["+", "-", "*", "/"]).unwrap()),
    }
}

fn random_statements(rng: &mut Rng, depth: usize, is_in_loop: bool) -> String {
    let statement = |rng: &mut Rng| {
        let (value, other) = (random_value(rng), random_value(rng));
        let [first, second] = rng.choice([["a", "b"], ["b", "c"], ["c", "a"]]).unwrap();
        let kind = rng.u8(..9);
        let mut inner = |is_in_loop| random_statements(&mut rng.fork(), depth + 1, is_in_loop);
        match kind {
            0..=2 if depth < 3 => {
                format!("for k{depth} in range(abs({value} + x) % 4) {{ {} }}", inner(true))
            }
            3 if depth < 3 => {
                format!(
                    "if {value} > 0 {{ {} }} else {{ {} }}",
                    inner(is_in_loop),
                    inner(is_in_loop)
                )
            }
            4 if is_in_loop => format!("if {value} > {other} {{ break }}"),
            5 if is_in_loop => format!("if {value} > {other} {{ continue }}"),
            6 if is_in_loop => format!("if {value} > 7 {{ return {other} }}"),
            _ => format!("{first}, {second} = {second} + {value}, {first} - {other}"),
        }
    };
    let count = rng.usize(1..4);
    Vec::from_iter((0..count).map(|_| statement(rng))).join("; ")
}

fn nest(depth: usize) -> String {
    let heads =
        String::from_iter((0..depth).map(|at| format!("for k{at} in range(x > {at}/s) {{ ")));
    format!("{{ s = y; {heads} s += 1; {}; s }}", "}".repeat(depth))
}

/// `count` of them are random.
pub fn cases(count: usize) -> Vec<Case> {
    let mut rng = Rng::with_seed(5);
    let random = (0..count).map(|_| {
        let body = random_statements(&mut rng, 1, true);
        format!("{{ a, b, c = x, y, 1; for k in range(abs(x) % 5) {{ {body} }}; a + b/c }}")
    });
    let shared = (0..12).map(|at| format!("y == {at} ? h + {at} : 0;")).collect::<String>();
    let never_needed =
        "x > 0 ? (x > 0 ? 1 : { s = 0; for k in range(y > 0 ? halve(y) : 0) { s += 1 }; s }) : 2";
    let large = [nest(30), format!("h = halve(abs(x) % 9); {shared} {never_needed}")];
    let sources = EXACT.iter().map(|&source| source.to_owned()).chain(large).chain(random);
    let case =
        |source| with_budget(&format!("{source}; {HALVE}").replace(";;", ";"), "x, y; z", 2000);
    let mut cases = Vec::from_iter(sources.map(case));
    // Turns add up, and exactly the budget is allowed.
    for source in [
        "sum([k for k in range(x)])",
        "sum([k for k in range(x)]) + sum([k*k for k in range(y)])",
        "sum([sum([i + j for j in range(y)]) for i in range(x)])",
    ] {
        let mut case = with_budget(source, "x, y", 12);
        case.points = (0..14 * 14).map(|at| vec![f64::from(at % 14), f64::from(at / 14)]).collect();
        cases.push(case);
    }
    let names = "v1, failed1, turns, pending1, next1, return, while, size";
    let source = "{ a, b = v1, turns; while (return)*a < 9 and a*a < while*a*a { a, b = b + 1, a + 1 }; \
                  a*failed1 + b + pending1 + next1 + size }";
    cases.push(with_budget(source, names, 500));
    cases
}

fn run(target: &str) {
    for precision in ["double", "float"] {
        Exported::new("loops", target, precision, &cases(40), "").check();
    }
}

#[test]
fn c() {
    run("c");
}

/// Their inner loops never end for the points that skip them, and many branches share their work.
#[test]
fn blocks_with_many_exits() {
    let count = std::env::var("HOTEXPR_SEEDS").map_or(40, |count| count.parse().unwrap());
    let cases = (0..count).map(sample).map(|(source, points)| {
        let case = with_budget(&source, SIGNATURE, BUDGET);
        let again = with_budget(&case.program.export("formula", "").unwrap(), SIGNATURE, BUDGET);
        for point in &points {
            let [got, known] = [&again, &case].map(|it| Case::expected::<f64>(&it.program, point));
            assert_eq!(bits(got[0]), bits(known[0]), "printed, at {point:?}: {source}");
        }
        Case { points, ..case }
    });
    Exported::new("blocks", "c", "double", &Vec::from_iter(cases), "").check();
}

#[test]
fn fortran() {
    run("fortran");
}

#[test]
#[ignore = "needs Octave"]
fn matlab() {
    let mut cases = cases(10);
    // Octave is slow at each turn.
    cases
        .iter_mut()
        .for_each(|case| case.points = case.points.iter().step_by(7).cloned().collect());
    Exported::new("loops", "matlab", "double", &cases, "").check();
}

#[test]
#[ignore = "needs Julia"]
fn julia() {
    run("julia");
}

#[test]
fn are_written_as_one_would() {
    let program = compile("{ a, b = 0, 1; while b < x { a, b = b, a + b }; a }", "x");
    let c = program.export("c", "f").unwrap();
    assert!(c.contains("    while (v2 < x) {\n"), "{c}");
    let formula = "t1 = {\n  v1, v2 = 0, 1;\n  while v2 < x {\n    v1, v2 = v2, v1 + v2\n  };\n  \
                   [v1, v2]\n};\nt1[0]";
    assert_eq!(program.export("formula", "").unwrap(), formula);
    let latex = program.export("latex", "f").unwrap();
    assert!(latex.contains(r"&\textbf{while } v_{2} < x \\"), "{latex}");

    let c = compile("sum([k*sin(x) for k in range(y)])", "x, y").export("c", "f").unwrap();
    assert!(c.find("sin(x)") < c.find("while"), "{c}");
    let c =
        compile(&format!("{HALVE} x > 0 ? 1 : require(y, halve(y), '')"), "x, y").export("c", "f");
    assert_eq!(c.unwrap().matches("while").count(), 1);
    let c = compile(
        "sum([sum([sum([x*k for k in range(j)]) for j in range(i)]) for i in range(y)])",
        "x, y",
    );
    assert_eq!(c.export("c", "f").unwrap().matches("while").count(), 3);
}

/// With no budget to end them, these loops would keep the test from ending.
#[test]
fn what_no_branch_needs_neither_runs_nor_traps() {
    let source = "never = { n = 0; while n >= x { n = 1 - n }; n }
        x > 0 ? never : 0; y > 1 and never; require(y, y, '') < 2 or never
        { s = 0; for k in range(y + 3) { if k > 8 { s += never }; if x != 0 { s += k/x + 1/x } }; s }
        { s = 0; for i in range(y + 2) { if i > 1 { break }; if s > 5 { continue }
            for j in range(y + 2) { if j > 1 { break }; if s > 5 { continue }
              for k in range(y + 2) { if k > 1 { break }; if k < 2 { continue }
                while s >= x { s = 1 - s } } } }; s }";
    let program = with_budget(source, "x, y", u64::MAX).program;
    let driver = "#define _GNU_SOURCE\n#include <fenv.h>\nvoid f_(const double *, const double *, double *);\n\
        int main(void) { double x[] = {0, 1}, y[5]; f_(x, x, y);\n\
        return fetestexcept(FE_INVALID | FE_DIVBYZERO) || y[2] != 1 || y[3] != 0 || y[4] != 0; }\n";
    let folder = Folder::new("idle_loops");
    folder.write("main.c", driver).write("f.f90", program.export("fortran", "f").unwrap());
    folder.write("f.c", program.export("c", "f_").unwrap());
    folder.run(&format!("{GCC} main.c f.c -lm && timeout 20 ./a.out"));
    folder.run(&format!("{GCC} -c main.c && {GFORTRAN} main.o f.f90 && timeout 20 ./a.out"));
}

#[test]
fn deep_nests_are_printed_in_linear_space_or_refused() {
    let check = || {
        let source = nest(3000);
        let case = with_budget(&source, "x, y", 100_000);
        for target in ["formula", "latex", "dot", "mermaid"] {
            let size = case.program.export(target, "f").unwrap().len();
            assert!(size < 60 * source.len(), "{target}: {size}");
        }
        let again = with_budget(&case.program.export("formula", "").unwrap(), "x, y", 100_000);
        for point in [[5000.0, 1.0], [40.0, 1.0]] {
            let [got, known] = [&again, &case].map(|it| Case::expected::<f64>(&it.program, &point));
            assert!(got == known && known[0] == f64::from(1 + u8::from(point[0] > 3000.0)));
        }
        for program in [case.program, compile(&nest(31), "x, y")] {
            let error = program.export("c", "f").unwrap_err();
            assert_eq!(error.message(), "in exported code, loops nest at most 30 deep");
            assert!(error.status() == Status::Limit && error.place().is_some());
        }
    };
    on_small_stack(check);
}
