//! The host's arrays become arguments, and no index reads outside one.

use hotexpr::{Array, Program, Status};

use super::code::{NVCC, STANC};
use super::runners::{GCC, GFORTRAN, JULIA, OCTAVE};
use super::{Folder, compile, options};
use crate::common::bits;

const SOURCE: &str = "q[x]; p[x][y]; m[x, y]; size(q) + 10*size(m) + tables; sum(q); p[x][2] + q[1]
    { s = 0; for row in p { s += dot(row, [1, 2, 4]) }; s } + sum([sum(r) for r in m])
    diff(sum([v*x*x for v in q]), x)
    tables = size(q) > 1 ? interp(9*x, q, q*2, 'clamp') + interp(x, y, [0, 8], [0, 2], m, 'clamp') : 0";
const SIGNATURE: &str = "x, y; q[], p[][3], m[][], idle[]";
const OUTPUTS: usize = 8;
/// Each pair of these is a point. The drivers write 1e30 for infinity and -1e30 for NaN.
const INDICES: &str = "0.0, 1.0, 2.0, 3.0, 4.0, -1.0, 0.5, 3e9, 1e30, -1e30";
/// `q` and `p` have each of these counts of rows, and so has `m`, of two columns.
const ROWS: [usize; 3] = [0, 1, 4];

fn program() -> Program {
    compile(SOURCE, SIGNATURE)
}

/// At each count of rows, `q[i]` is 10*i + 1, and `p[i][j]` and `m[i][j]` are 10*i + j + 1.
fn expected<T: crate::common::Number>(program: &Program) -> Vec<u64> {
    let index = |text: &str| match text.parse::<f64>().unwrap() {
        1e30 => f64::INFINITY,
        -1e30 => f64::NAN,
        number => number,
    };
    let indices = Vec::from_iter(INDICES.split(", ").map(|text| T::of(index(text))));
    let mut numbers = Vec::from_iter((1..=40).map(|number| T::of(f64::from(number))));
    let (start, size) = (numbers.as_mut_ptr(), size_of::<T>() as isize);
    let mut all = Vec::new();
    for rows in ROWS {
        for (name, shape) in [("q", &[rows][..]), ("p", &[rows, 3]), ("m", &[rows, 2])] {
            let array = Array { start, shape, strides: &[10 * size, size][..shape.len()] };
            // SAFETY: the numbers outlive the calls below, and each caller binds them anew.
            unsafe { program.bind_array(name, array).unwrap() };
        }
        for point in indices.iter().flat_map(|&x| indices.iter().map(move |&y| [x, y])) {
            let mut outputs = [T::default(); OUTPUTS];
            program.eval(&point, &[], &mut outputs).unwrap();
            all.extend(outputs.map(bits));
        }
    }
    all
}

/// `files` name the exported text and the driver, which `command` runs to print the outputs.
fn check(target: &str, files: [&str; 2], driver: &str, command: &str) {
    let maths = if target == "c" { &["native", "exact"][..] } else { &["native"] };
    for (precision, math) in maths.iter().flat_map(|&math| [("double", math), ("float", math)]) {
        let (program, folder) = (program(), Folder::new(&format!("arrays_{target}_{precision}")));
        let text = program
            .export_with(target, "f", &options(&[("precision", precision), ("math", math)]))
            .unwrap();
        let driver = driver.replace("INDICES", INDICES).replace("REAL", precision);
        let printed = folder.write(files[0], text).write(files[1], driver).run(command);
        let got = printed.split_whitespace().map(|word| word.parse::<f64>().unwrap());
        let (got, known): (Vec<u64>, Vec<u64>) = match precision {
            "float" => (got.map(|it| bits(it as f32)).collect(), expected::<f32>(&program)),
            _ => (got.map(bits).collect(), expected::<f64>(&program)),
        };
        assert_eq!(got.len(), known.len());
        assert_eq!(got.iter().zip(known).position(|(got, known)| *got != known), None);
    }
}

#[test]
fn in_c() {
    let driver = r#"#include <math.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include "f.c"
        static REAL *filled(int rows, int columns) {
            REAL *numbers = malloc(sizeof(REAL)*rows*columns);
            for (int at = 0; at < rows*columns; at++) numbers[at] = at/columns*10 + at%columns + 1;
            return numbers;
        }
        int main(void) {
            REAL at[] = {INDICES}, y[8];
            at[8] = INFINITY, at[9] = NAN;
            for (int n = 0; n < 5; n = 3*n + 1) {
                REAL *q = filled(n, 1), *p = filled(n, 3), *m = filled(n, 2);
                for (int k = 0; k < 100; k++) {
                    f((REAL[]){at[k/10], at[k%10]}, NULL, y, q, n, p, n, m, n, 2, NULL, 0);
                    for (int j = 0; j < 8; j++) printf("%.17g\n", y[j]);
                }
                free(q), free(p), free(m);
            }
        }"#;
    let checks = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all";
    check("c", ["f.c", "main.c"], driver, &format!("{GCC} {checks} main.c -lm && ./a.out"));
}

#[test]
fn in_fortran() {
    let driver = "program main
        use iso_c_binding, only: wp => c_REAL
        real(wp) :: at(10) = real([INDICES], wp), y(8), m(4, 3), none(0), zero = 0
        integer :: i, j, n
        at(8:) = [3e9_wp, 1/zero, zero/zero]
        m = reshape([((10*i + j + 1, i = 0, 3), j = 0, 2)], [4, 3])
        do n = 0, 4
            if (n == 2 .or. n == 3) cycle
            do i = 1, 10
                do j = 1, 10
                    call f([at(i), at(j)], none, y, m(:n, 1), n, m(:n, :), n, m(:n, :2), n, 2, none, 0)
                    print '(es30.17e3)', y
                end do
            end do
        end do
        end\n";
    let command = format!("{GFORTRAN} -fcheck=bounds main.f90 f.f90 && ./a.out");
    check("fortran", ["f.f90", "main.f90"], driver, &command);
}

#[test]
#[ignore = "needs Octave and Julia"]
fn in_matlab_and_julia() {
    let driver = "at = [INDICES]; at(9:10) = [Inf, NaN];
        for n = [0, 1, 4], m = 10*(0:n - 1)' + (1:3);
            for x = at, for y = at, printf('%.17g\\n', f([x, y], [], m(:, 1), m, m(:, 1:2), [])); end, end
        end";
    check("matlab", ["f.m", "main.m"], driver, &format!("{OCTAVE} main.m"));
    let driver = "include(\"f.jl\"); at = [INDICES]; at[9:10] = [Inf, NaN]; outputs = zeros(8)
        for n in (0, 1, 4), x in at, y in at
            m = [10i + j for i in 0:n - 1, j in 1:3]
            f([x, y], [], outputs, m[:, 1], m, m[:, 1:2], [])
            foreach(println, outputs)
        end";
    check("julia", ["f.jl", "main.jl"], driver, &format!("{JULIA} main.jl"));
}

#[test]
#[ignore = "needs stanc and nvcc"]
fn in_stan_and_cuda() {
    let (program, folder) = (program(), Folder::new("arrays_compiled"));
    folder.write("f.stan", format!("functions {{\n{}}}\n", program.export("stan", "f").unwrap()));
    folder.run(&format!("{STANC} f.stan"));
    folder.write("f.cu", program.export("cuda", "f").unwrap()).run(&format!("{NVCC} f.cu"));
}

#[test]
fn in_a_formula() {
    let program = program();
    let text = program.export("formula", "").unwrap();
    let again = compile(&text, SIGNATURE);
    assert!(expected::<f64>(&again) == expected::<f64>(&program), "{text}");
    let plain = "q[x] + m[y, 1] + p[x, 2]*size(m[0])";
    assert_eq!(compile(plain, SIGNATURE).export("formula", "").unwrap(), plain);
    let sum = compile("sum(q)", SIGNATURE).export("formula", "").unwrap();
    assert!(sum.contains("q[v1]"), "{sum}");
    // A formula would refuse this as a constant index.
    let bound = compile("q[k]", "; k, q[]").bind("k", &[-0.5]).unwrap();
    assert!(Program::compile(&bound.export("formula", "").unwrap(), Some("; q[]")).is_ok());
}

#[test]
fn follow_the_other_arguments_in_each_form() {
    let program = compile("q[x]*t + size(p)", "x, t; q[], p[][3]");
    for (form, head) in [
        ("kernel", "void f(*inputs, *params, *outputs, *q, int q_size, *p, int p_rows) {"),
        ("ode", "void f(*du, *u, *p, t, *q, int q_size, *p_1, int p_1_rows) {"),
        ("scalar", "f(x, t, *q, int q_size, *p, int p_rows) {"),
    ] {
        let text = program.export_with("c", "f", &options(&[("form", form)])).unwrap();
        let text = text.replace("const ", "").replace("double ", "");
        assert!(text.lines().any(|line| line == head), "{text}");
    }
}

#[test]
fn are_refused_in_glsl_where_they_are_read() {
    assert!(compile("x", SIGNATURE).export("glsl", "f").is_ok());
    let error = compile("x +\n  q[x]", SIGNATURE).export("glsl", "f").unwrap_err();
    assert_eq!(error.status(), Status::UnsupportedOperation);
    assert!(error.message().ends_with("GLSL has no argument of varying length, such as 'q'"));
    assert_eq!(error.place().map(|place| place.line), Some(2));
}
