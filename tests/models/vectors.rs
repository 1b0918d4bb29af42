//! Vectors, matrices, indices that vary, and the host's arrays as the language sees them.

use hotexpr::Status::*;
use hotexpr::{Array, Options, Program};

use super::{assert_close, assert_same, check_mistakes, refusal, rows};
use crate::common::Engines;

const NAN: f64 = f64::NAN;
const SIGNATURE: &str = "x, u[3], A[2][3]";

#[test]
fn values() {
    let cases: &[(&str, &[f64])] = &[
        (
            "u.zzx.y; -u.x^2; (2*u).xy; A.y.z; vec2(u.z); vec3(A[0].xy, 0)",
            &[5., -9., 6., -2., 6., 5., 5., 1., 2., 0.],
        ),
        (
            "[*A[0], *[], x]; sum(*u); [*A][1]; hypot(*[3, 4]); max(*A)",
            &[1., 2., 3., 2., 7., 4., 5., 6., 5., 4., 5., 6.],
        ),
        (
            "A*2 - A; size(A); size(A[0]); reverse(A)[0]",
            &[1., 2., 3., 4., 5., 6., 2., 3., 4., 5., 6.],
        ),
        ("A[x - 1][x]; A[1, [2, 0]]; A[x]; choose(0, A)", &[6., 6., 4., NAN, NAN, NAN, 1., 2., 3.]),
        ("[[1, 2], [3, 4], [5, 6], [7, 8]][x]; range(9)[x/4]; u[[x, 0]]", &[5., 6., NAN, 5., 3.]),
        (
            "mean(A); argmax(A*[[1, 9, 1], [1, 1, 1]]); sum([r for r in A if r.x > x])",
            &[2.5, 3.5, 4.5, 1., 0., 1., 4., 5., 6.],
        ),
        (
            "[a*b + c for a, b, c in A]; [dot(r, u)*w for r, w in zip(A, [1, 2])]",
            &[5., 26., 16., 74.],
        ),
        (
            "A @ u; [1, 1] @ A; u @ u; 2*A @ transpose(A)/2",
            &[16., 37., 5., 7., 9., 35., 14., 32., 32., 77.],
        ),
        (
            "det([[x]]); inverse([[x]]); trace(outer(u, u)); diff(A*x, x)[1]",
            &[2., 0.5, 35., 4., 5., 6.],
        ),
        (
            "{ A[1][x] = 0; A[0].xy += 10; A[x] = 7; A[x - 2, 2] *= 2; A }",
            &[11., 12., 6., 4., 5., 0.],
        ),
        ("{ u.x, u.y = u.y, u.x; u[x + 0.5] = 9; u.zy.x = 1; u }", &[-1., 3., 1.]),
        ("[[[1, 2]], [[3, x]]][1, 0, 1]", &[2.]),
    ];
    let point = vec![2., 3., -1., 5., 1., 2., 3., 4., 5., 6.];
    for (source, expected) in cases {
        assert_same(&rows(source, SIGNATURE, std::slice::from_ref(&point))[0], expected, source);
    }
}

#[test]
fn an_index_finds_its_element_or_none() {
    let indices = (-2..26).map(|half| f64::from(half) / 2.0).chain([NAN, f64::INFINITY, -0.0]);
    let points = Vec::from_iter(indices.map(|i| vec![i, 1.0]));
    for length in 0..12 {
        let source = format!("v = 10 + range({length}); v[i]; (v*one)[i]; choose(i, v*one)");
        for (row, point) in rows(&source, "i, one", &points).iter().zip(&points) {
            let exists = point[0].fract() == 0.0 && (0.0..f64::from(length)).contains(&point[0]);
            assert_same(row, &[if exists { 10.0 + point[0] } else { NAN }; 3], &source);
        }
    }
}

#[test]
fn inverses_and_determinants() {
    let mut rng = fastrand::Rng::with_seed(1);
    for size in 1..=4 {
        let source = "det(A @ A) - det(A)^2; det(transpose(A)) - det(A); A @ inverse(A)";
        let entry = |at: usize| rng.f64() + if at.is_multiple_of(size + 1) { 4.0 } else { 0.0 };
        let point = Vec::from_iter((0..size * size).map(entry));
        let row = &rows(source, &format!("A[{size}][{size}]"), &[point])[0];
        row[..2].iter().for_each(|&difference| assert_close(difference, 0.0, 1e-9, source));
        for (at, &entry) in row[2..].iter().enumerate() {
            assert_close(entry, at.is_multiple_of(size + 1).into(), 1e-14, source);
        }
    }
}

#[test]
fn the_hosts_arrays() {
    let cases: &[(&str, &[f64])] = &[
        (
            "q[x]; q[x + 1]; q[x/4]; q[-x]; q[7]; choose(-1, q); q.yx; size(q)",
            &[5., NAN, NAN, NAN, NAN, NAN, -1., 3., 3.],
        ),
        (
            "sum(q); min(q); argmax(q); mean(q*q - 1 + x/2)*3; dot(q, q); max(max(q, 0, x))",
            &[7., -1., 2., 35., 35., 5.],
        ),
        (
            "sum([v*w for v, w in zip(q, q + 1) if v > 0]); sum([q[k]*k for k in range(size(q))])",
            &[42., 9.],
        ),
        (
            "size(P); P[1]; P[x][0]; P[1, x]; sum(P); sum([a*c for a, b, c in P])",
            &[2., 4., 5., 6., NAN, 6., 5., 7., 9., 27.],
        ),
        (
            "size(M); size(M[0]); M[1][x]; M[x, 0]; M[0][3]; sum(M[1]); sum([max(r) for r in 2*M])",
            &[2., 3., 6., NAN, NAN, 15., 18.],
        ),
        ("f(v) = { s = 0; for row in v { for m in row { s += m } }; s }; f(M); f(P)", &[21., 21.]),
        (
            "size(none); sum(none); max(none); mean(none); none[0]",
            &[0., 0., -f64::INFINITY, NAN, NAN],
        ),
        ("diff(sum([v*x^2 for v in q]), x)", &[28.]),
    ];
    let (mut q, mut table) = ([3.0, -1.0, 5.0], [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let (q, table) = (q.as_mut_ptr(), table.as_mut_ptr());
    for (source, expected) in cases {
        let compile = |options: &Options| {
            let program =
                Program::compile_with(source, Some("x; q[], P[][3], M[][], none[]"), options)?;
            // SAFETY: the numbers outlive the engines.
            unsafe {
                program.bind_array("q", Array { start: q, shape: &[3], strides: &[8] })?;
                program.bind_array("none", Array { start: q, shape: &[0], strides: &[8] })?;
                program
                    .bind_array("P", Array { start: table, shape: &[2, 3], strides: &[24, 8] })?;
                program
                    .bind_array("M", Array { start: table, shape: &[2, 3], strides: &[24, 8] })?;
            }
            Ok(program)
        };
        let mut engines = Engines::of(compile).unwrap_or_else(|error| panic!("{}", error.report()));
        assert_same(&engines.eval(&[vec![2.0]], &[], source)[0], expected, source);
    }
}

#[test]
fn matrices_in_a_signature_go_row_by_row() {
    let signature = "A[1][2]; B[2][1] = [[1], [2]], q[] -> d[2][1]";
    let program = Program::compile("d = transpose(A) + B", Some(signature)).unwrap();
    assert!(
        program.inputs().eq(["A[0][0]", "A[0][1]"]) && program.params().eq(["B[0][0]", "B[1][0]"])
    );
    assert!(program.outputs().eq(["d[0][0]", "d[1][0]"]));
    assert_eq!(program.param_default(1), Some(2.0));
    for (signature, status, mention) in [
        ("A[2][2] -> d", TypeMismatch, "d[2][2]"),
        ("A[2][2] -> d[4]", TypeMismatch, "2 by 2"),
        ("A[]", Syntax, "only a parameter"),
        ("; A[][][]", Syntax, "at most 2 axes"),
        ("; A[] = 1", Syntax, "no default"),
        ("A[1e5][1e5]", Limit, "elements"),
    ] {
        let error = refusal("d = A", signature, &Options::default());
        assert!(error.status() == status && error.report().contains(mention), "{}", error.report());
    }
}

#[test]
fn mistakes() {
    check_mistakes(
        "x, u[3], A[2][3]; q[], M[][]",
        &[
            ("u.w", Domain, 3, "out of range"),
            ("x.x", TypeMismatch, 3, "expected array"),
            ("u.rgb", Syntax, 2, "xyzw"),
            ("vec3(u, 1)", TypeMismatch, 1, "3 numbers"),
            ("[u, 1]", TypeMismatch, 1, "[*u, 1]"),
            ("[*x]", TypeMismatch, 1, "expected array"),
            ("[*r for r in A]", Syntax, 2, "cannot be spread"),
            ("sin(*u)", WrongArity, 1, "got 3"),
            ("A + u", TypeMismatch, 3, "2 by 3"),
            ("A[[0, 1], 0]", TypeMismatch, 2, "last index"),
            ("norm(A)", TypeMismatch, 1, "take a row"),
            ("A @ A", TypeMismatch, 3, "3 rows"),
            ("x @ A", TypeMismatch, 3, "'*' scales"),
            ("det(A)", TypeMismatch, 1, "square"),
            ("transpose(u)", TypeMismatch, 1, "matrix"),
            ("det(outer(range(5), range(5)))", UnsupportedOperation, 1, "at most 4"),
            ("[[[[[[[[[x]]]]]]]]]", Limit, 1, "8 axes"),
            ("{ u.xx = [1, 2]; u }", Domain, 8, "twice"),
            ("{ u.xy = u; u }", TypeMismatch, 8, "array of 2"),
            ("{ u[0][0] = 1; u }", TypeMismatch, 11, "too many"),
            ("q", TypeMismatch, 1, "reducer"),
            ("sum(q*u)", TypeMismatch, 6, "fixed length"),
            ("sum(M)", TypeMismatch, 1, "reducer"),
            ("sort(q)", TypeMismatch, 1, "varies"),
            ("q[-1]", Domain, 2, "size(u) - 1"),
            ("{ q[0] = 1; x }", TypeMismatch, 8, "varies"),
            ("q = 1; x", Syntax, 1, "is a parameter"),
            ("q(1)", FunctionNotFound, 1, "q[0]"),
        ],
    );
}
