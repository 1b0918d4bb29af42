//! What functions and arrays mean, and how their mistakes are reported.

use hotexpr::Status::{self, *};
use hotexpr::{Options, Prepared, Program};

use super::{assert_same, check_mistakes, refusal, rows};

const NAN: f64 = f64::NAN;
const INF: f64 = f64::INFINITY;
const SIGNATURE: &str = "x, u[3]";

#[test]
fn values() {
    let cases: &[(&str, &[f64])] = &[
        ("F(a) = a + 1; f(x); f(u)", &[3., 4., 0., 6.]),
        ("one() = 1\nor(a, b) := a + b\n2*or(one(), x)", &[6.]),
        ("f = 5; f(f) = f*2; f(f + 1)", &[12.]),
        ("g(a) = a*x; f(x) = g(x); f(10)", &[20.]),
        ("k = 7; g(a) = a + k; [g(k) for k in range(2)]; k", &[7., 8., 7.]),
        ("[x for x in range(x0)]; x; x0 = 2", &[0., 1., 2.]),
        ("[u for u in u]", &[3., -1., 5.]),
        ("[10*i + j for i in range(3) if i != 1 for j in range(i, 3)]", &[0., 1., 2., 22.]),
        ("[sum([i*j for j in range(i)]) for i in range(4)]", &[0., 0., 2., 9.]),
        ("[u[k] - u[k - 1] for k in range(size(u)) if k > 0]", &[-4., 6.]),
        ("[u[3] for k in range(2) if size(u) > 3]; 1", &[1.]),
        ("[a - b for (a, b) in zip(u, [1, 2, 3,])]", &[2., -3., 2.]),
        ("range(5, 0, -2); range(2, 2); range(-1); range(-1, 1)", &[5., 3., 1., -1., 0.]),
        ("u[range(1, 3)]; u[floor(sqrt(5))]; u[2^1 % 2]; u[1 < 2]", &[-1., 5., 5., 3., -1.]),
        ("-u[0]^2; [1, 2][1]; (u + 1)[2]", &[-9., 2., 6.]),
        ("v = u\n[1, 2]\nv[\n0]", &[1., 2., 3.]),
        ("max(u, 0); min(u, x, 1); u > 0 ? u : [7, 8, 9]", &[3., 0., 5., 1., -1., 1., 3., 8., 5.]),
        ("u % 2; not u - 3; clamp(u, 0, 4)", &[1., -1., 1., 1., 0., 0., 3., 0., 4.]),
        ("all([x]); any(x); all(x, 0); len(x, x); argmin(3, 1, 1)", &[1., 1., 0., 2., 1.]),
        ("prod([]); min([]); max([]); mean([]); argmax([])", &[1., INF, -INF, NAN, NAN]),
        ("argmin([1, x*nan, 0, nan]); sort([x*nan, 2, x - 1])", &[1., 1., 2., NAN]),
        ("normalize([3, 2*x]); cross(u, [1, 2, 3])", &[0.6, 0.8, -13., -4., 7.]),
        ("choose([x, 0.5, -1, 3, nan], u)", &[5., NAN, NAN, NAN, NAN]),
        ("choose(x*[1, 0.25, -1, 2, nan, 0], [5, -6, 7, 8])", &[7., NAN, NAN, NAN, NAN, 5.]),
        ("diff([x^2, x*u[0]], x); grad(x*u[1], [u[1], x])", &[4., 3., 2., -1.]),
        ("slope(f, t) = diff(f, t); slope(x^3, x)", &[12.]),
        ("require(x > 0, u, 'a \"b\" # c'); require(1, x, “d”)", &[3., -1., 5., 2.]),
        ("for = 1; in = [for, 2]; [if + for for if in in if if > 1]", &[3.]),
    ];
    for (source, expected) in cases {
        assert_same(&rows(source, SIGNATURE, &[vec![2., 3., -1., 5.]])[0], expected, source);
    }
}

#[test]
fn every_reducer_takes_a_filter_at_run_time() {
    let reducers = ["size", "sum", "prod", "mean", "min", "max", "argmin", "argmax", "all", "any"];
    let source = reducers.map(|name| format!("{name}([v - 3 for v in u if 2*(v > x)])")).join(";");
    let points = [vec![0., -1., 5., 3.], vec![9., -1., 5., 3.], vec![0., 4., -2., 6.]];
    let results = rows(&source, SIGNATURE, &points);
    assert_same(&results[0], &[2., 2., 0., 1., 0., 2., 1., 0., 0., 1.], "the last two");
    assert_same(&results[1], &[0., 0., 1., NAN, INF, -INF, NAN, NAN, 1., 0.], "none");
    assert_same(&results[2], &[2., 4., 3., 2., 1., 3., 0., 1., 1., 1.], "the outer two");
}

/// A network that sorts every list of zeros and ones sorts every list.
#[test]
fn sorting() {
    for len in 1..=11 {
        let list = |pattern: u32| (0..len).map(|at| f64::from(pattern >> at & 1)).collect();
        let lists: Vec<Vec<f64>> = (0..1 << len).map(list).collect();
        for (sorted, list) in rows("sort(u)", &format!("u[{len}]"), &lists).iter().zip(&lists) {
            assert!(
                sorted.is_sorted() && sorted.iter().sum::<f64>() == list.iter().sum::<f64>(),
                "{list:?}"
            );
        }
    }
}

#[test]
fn mistakes() {
    let cases: &[(&str, Status, usize, &str)] = &[
        ("if(0, u + [1, 2], 1)", TypeMismatch, 9, "expected array of 3, found array of 2"),
        ("[1, u]", TypeMismatch, 1, "expected number, found array of 3"),
        ("[range(k) for k in range(3)]", TypeMismatch, 1, "one shape"),
        ("range(x)", TypeMismatch, 1, "constant"),
        ("[k for k in x]", TypeMismatch, 4, "expected array, found number"),
        ("[a for a, b in u]", TypeMismatch, 4, "zip"),
        ("[a for a, b in zip(u, [1])]", TypeMismatch, 16, "array of 1"),
        ("zip(u, u)", TypeMismatch, 1, "only in a loop"),
        ("[v for v in u if v > 0]", TypeMismatch, 15, "only a reducer"),
        ("sum(2*[v for v in u if v > 0])", TypeMismatch, 21, "only a reducer"),
        ("sum(a) = 1; sum([v for v in u if v])", TypeMismatch, 31, "only a reducer"),
        ("sum(u, u)", TypeMismatch, 1, "expected number"),
        ("cross(u, [1, 2])", TypeMismatch, 1, "array of 3"),
        ("diff(x, u)", TypeMismatch, 1, "grad"),
        ("grad(u, u)", TypeMismatch, 1, "expected number"),
        ("require(x, 1, 2)", TypeMismatch, 1, "quotes"),
        ("require('a', 1, 'b')", TypeMismatch, 1, "found text"),
        ("u[-1]", Domain, 2, "size(u) - 1"),
        ("u[0.5]", Domain, 2, "whole"),
        ("range(0, 5, 0)", Domain, 1, "step"),
        ("fbm(x, 0)", Domain, 1, "octaves"),
        ("f(a) = a + q; x", UndefinedVariable, 12, "'q'"),
        ("f(a) = a; a", UndefinedVariable, 11, "'a'"),
        ("[k for k in u]; k", UndefinedVariable, 17, "'k'"),
        ("[q for k in []]; x", UndefinedVariable, 2, "'q'"),
        ("f(v) = [1 for k in v if 0 if q]; f(u); x", UndefinedVariable, 30, "'q'"),
        ("f(a) = g(a); x", FunctionNotFound, 8, "'g'"),
        ("bump(a) = a; bumb(x)", FunctionNotFound, 14, "did you mean 'bump'?"),
        ("sd_sfere(u, 1)", FunctionNotFound, 1, "did you mean 'sd_sphere'?"),
        ("_corner(u)", FunctionNotFound, 1, "not found"),
        ("u(1)", FunctionNotFound, 1, "u[0]"),
        ("rand()", FunctionNotFound, 1, "hash("),
        ("f(a) = sin(a, a); x", WrongArity, 8, "expected 1, got 2"),
        ("range()", WrongArity, 1, "expected 1 to 3, got 0"),
        ("f(a) = a*([1] + [1, 2]); x", TypeMismatch, 15, "array of 1"),
        ("f(a) = u[3]; x", Domain, 9, "out of range"),
        ("f(a) = g(a); g(a) = f(a); x", Syntax, 21, "f -> g -> f"),
        ("f(a) = b; b = f(1)", Syntax, 8, "b -> f -> b"),
        ("f(a) = 1; F(a, b) = 2; x", Syntax, 11, "defined twice"),
        ("f(a, a) = a; x", Syntax, 6, "given twice"),
        ("f(1) = 2", Syntax, 6, "must be names"),
        ("f(a) = a", Syntax, 1, "add a call"),
        ("[]", Syntax, 1, "no output"),
        ("[1, 2", Syntax, 1, "add ']'"),
        ("[1 2]", Syntax, 4, "operator"),
        ("[k for k in u)", Syntax, 1, "add ']'"),
        ("(1]", Syntax, 1, "add ')'"),
        ("[k for 1 in u]", Syntax, 8, "name and 'in'"),
        ("sum(k for k in u)", Syntax, 7, "square brackets"),
        ("u[0:2]", Syntax, 4, "range(a, b)"),
        ("'a' + 1", Syntax, 1, "quotes"),
        ("require(x, 1, \"a)", Syntax, 15, "one line"),
        ("c = require(x > 0, 1, 'a'); x", Syntax, 1, "never be checked"),
        ("f(a) = require(a, a, 'a'); y = f(x); c = f(x); y", Syntax, 38, "never be checked"),
    ];
    check_mistakes(SIGNATURE, cases);
}

#[test]
fn an_error_in_a_function_shows_the_call() {
    let error = refusal("first(v) = v[0]\nfirst(u) + first(x)", SIGNATURE, &Options::default());
    let expected = "\
type mismatch: expected array, found number (line 1, column 13)
  first(v) = v[0]
              ^
from this use of 'first' (line 2, column 12)
  first(u) + first(x)
             ^^^^^
hint: ";
    assert!(error.report().starts_with(expected), "{}", error.report());
}

#[test]
fn arrays_in_a_signature_are_flat() {
    let program = Program::compile("d = u*p[1]; s = t", Some("u[2], t; p[2] -> s, d[2]")).unwrap();
    assert!(program.inputs().eq(["u[0]", "u[1]", "t"]) && program.params().eq(["p[0]", "p[1]"]));
    assert!(program.outputs().eq(["s", "d[0]", "d[1]"]));
    assert!(Program::compile("2*u", Some("u[2] -> 2")).unwrap().outputs().eq(["", ""]));
    assert_eq!(refusal("2*u", "u[2] -> 1", &Options::default()).status(), WrongArity);
    assert_eq!(refusal("d = u", "u[2] -> d[3]", &Options::default()).status(), TypeMismatch);
    let free = Program::compile("f(a) = a*b; sum([f(k)*c for k in range(2)])", None).unwrap();
    assert!(free.inputs().eq(["b", "c"]));
}

#[test]
fn defaults() {
    let signature = "x; a = -1.5, b, p[2] = [max(1, 2), 2^3], q[2] = 1d1 -> 1";
    let program = Program::compile("a*x + b + dot(p, q)", Some(signature)).unwrap();
    let defaults: Vec<_> = (0..7).map(|index| program.param_default(index)).collect();
    assert_eq!(defaults, [Some(-1.5), None, Some(2.), Some(8.), Some(10.), Some(10.), None]);
    let (mut prepared, mut value) = (Prepared::unbound(&program).unwrap(), [0.0]);
    assert!(prepared.call(&[2.0], &mut value).unwrap_err().message().contains("'b'"));
    prepared.set_param("b", 0.5).unwrap();
    prepared.call(&[2.0], &mut value).unwrap();
    assert_eq!(value, [97.5]);
}
