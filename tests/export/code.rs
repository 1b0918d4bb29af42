//! Exported code means what the program means.

use std::collections::BTreeSet;

use hotexpr::Status;

use super::cases::{self, Case};
use super::runners::{Exported, GCC, GFORTRAN};
use super::{Folder, compile, loops, options};
use crate::common::elsewhere::UNPRINTABLE;
use crate::support::on_small_stack;

/// What no target has.
const RARE: &str = "polygamma hash rehash randn bitand bitor bitxor";
const NOT_IN_GLSL: &str = "polygamma hash rehash randn bitand bitor bitxor \
                           erf erfc erfcx erfinv gamma lgamma j0 j1 jn y0 y1 yn";

fn suite() -> Vec<Case> {
    let parts = [
        cases::awkward_names(),
        cases::operators(),
        cases::functions(),
        cases::random(25, true),
        cases::large(600),
    ];
    parts.into_iter().flatten().collect()
}

/// For the targets that are only compiled.
fn suite_and_loops() -> Vec<Case> {
    suite().into_iter().chain(loops::cases(10)).collect()
}

fn run_suite(target: &str) {
    for precision in ["double", "float"] {
        Exported::new("suite", target, precision, &suite(), RARE).check();
    }
}

#[test]
fn c() {
    run_suite("c");
}

#[test]
fn fortran() {
    run_suite("fortran");
}

#[test]
#[ignore = "needs Octave"]
fn matlab() {
    run_suite("matlab");
}

#[test]
#[ignore = "needs Julia"]
fn julia() {
    run_suite("julia");
}

#[needs_corpus::needs_corpus]
#[test]
fn c_on_the_corpus() {
    let cases: Vec<Case> =
        ["formulas", "odes", "shapes"].into_iter().flat_map(cases::from_corpus).collect();
    Exported::new("corpus", "c", "double", &cases, "").check();
}

#[test]
#[ignore = "needs Octave, Julia and HOTEXPR_CORPUS"]
fn other_languages_on_the_corpus_odes() {
    let cases = cases::from_corpus("odes");
    for target in ["fortran", "matlab", "julia"] {
        Exported::new("corpus", target, "double", &cases, "").check();
    }
}

#[test]
fn glsl_compiles() {
    let float = suite_and_loops();
    let double = [cases::operators(), cases::awkward_names(), loops::cases(0)];
    let double: Vec<Case> = double.into_iter().flatten().collect();
    for (version, precision, cases, lacking) in [
        ("330", "float", &float, NOT_IN_GLSL),
        ("300 es\nprecision highp float;", "float", &float, NOT_IN_GLSL),
        ("400", "double", &double, "pow"),
    ] {
        let Exported { folder, texts, .. } =
            Exported::new("suite", "glsl", precision, cases, lacking);
        folder
            .write("all.frag", format!("#version {version}\n{}void main() {{}}\n", texts.concat()));
        folder.run("glslangValidator all.frag");
    }
}

#[test]
#[ignore = "needs Mesa"]
fn glsl() {
    run_glsl("run", cases::operators().into_iter().chain(cases::functions()).collect());
}

#[test]
#[ignore = "needs Mesa"]
fn glsl_powers_of_zero() {
    let mut case = Case::new("x^y; isinf(x^y)", "x, y", 64.0);
    case.points =
        [[0.0, 0.0], [-0.0, 0.0], [0.0, 2.5], [0.0, -1.0], [3.0, 0.0]].map(Vec::from).into();
    Exported::new("zero", "glsl", "float", &[case], "").check();
}

#[test]
#[ignore = "needs Mesa"]
fn glsl_loops() {
    let mut cases = loops::cases(10);
    // Mesa runs out of memory compiling the deepest nest.
    cases.retain(|case| !case.name.contains("k5"));
    run_glsl("loops", cases);
}

#[test]
#[ignore = "needs Mesa and HOTEXPR_CORPUS"]
fn glsl_on_the_corpus_shapes() {
    let shapes = cases::from_corpus("shapes").into_iter();
    run_glsl("corpus", shapes.filter(|case| case.name != "prospero").collect());
}

fn run_glsl(test: &str, mut cases: Vec<Case>) {
    // GLSL promises nothing for NaN and infinity, and 11 bits for a sine.
    for case in &mut cases {
        case.points.retain(|point| point.iter().all(|&x| (0.1..10.0).contains(&x.abs())));
        case.tolerance = 4096.0;
    }
    Exported::new(test, "glsl", "float", &cases, NOT_IN_GLSL).check();
}

#[test]
#[ignore = "needs nvcc"]
fn cuda_compiles() {
    for precision in ["double", "float"] {
        let cases = suite_and_loops();
        let Exported { folder, texts, .. } =
            Exported::new("suite", "cuda", precision, &cases, RARE);
        folder.write("all.cu", texts.concat());
        folder.run(&format!("{NVCC} all.cu"));
    }
}

#[test]
#[ignore = "needs NVRTC and Clang"]
fn for_devices() {
    let cases = suite_and_loops();
    for precision in ["double", "float"] {
        let Exported { folder, texts, .. } =
            Exported::new("nvrtc", "cuda", precision, &cases, RARE);
        folder.write("all.cu", texts.concat()).run("\"$STAND_IN\"/compile all.cu");
        let lacking = format!("{RARE} {UNPRINTABLE} erfinv");
        let Exported { folder, texts, .. } =
            Exported::new("suite", "opencl", precision, &cases, &lacking);
        let clang = "clang-19 -cl-std=CL1.2 --target=spir64 -Wall -Werror -Wno-tautological-compare -fsyntax-only";
        folder.write("all.cl", texts.concat()).run(&format!("{clang} all.cl"));
    }
}

/// Some cases divide by a literal zero, which is warning 39.
pub const NVCC: &str = "\"$EXPORT_TOOLS\"/cuda/bin/nvcc -arch=sm_80 -Werror all-warnings \
                        -diag-suppress 39 -rdc=true -G -ptx";
pub const STANC: &str = "\"$EXPORT_TOOLS\"/stan/bin/cmdstan/bin/stanc";

#[test]
#[ignore = "needs stanc"]
fn stan_compiles() {
    let (cases, lacking) = (suite_and_loops(), format!("{RARE} jn yn"));
    let Exported { folder, texts, .. } = Exported::new("suite", "stan", "double", &cases, &lacking);
    folder.write("all.stan", format!("functions {{\n{}}}\n", texts.concat()));
    folder.run(&format!("{STANC} all.stan"));

    // A function may not have the name and the arguments of one of Stan's own.
    let known = folder.run(&format!("{STANC} --dump-stan-math-signatures | cut -d'(' -f1 | uniq"));
    for (signature, form) in [
        ("x", "scalar"),
        ("x, y", "scalar"),
        ("x, y, z", "scalar"),
        ("x", "kernel"),
        ("x; a", "kernel"),
    ] {
        let (program, options) = (compile("x", signature), options(&[("form", form)]));
        let texts = BTreeSet::from_iter(
            known.lines().map(|name| program.export_with("stan", name, &options).unwrap()),
        );
        folder.write("names.stan", format!("functions {{\n{}}}\n", String::from_iter(texts)));
        folder.run(&format!("{STANC} names.stan"));
    }
}

#[test]
fn a_branch_not_taken_does_not_trap() {
    let source = "r = 1/x; s = log(x); if(x != 0, r*r, 0); if(x > 0, s*s + r, 1); x > 0 and sqrt(x) > s; \
                  x <= 0 or (x > 1 ? s : s^2); min(x, 1); sigmoid(800*x)";
    let program = compile(source, "x");
    let driver = "#define _GNU_SOURCE\n#include <fenv.h>\nvoid f_(const double *, const double *, double *);\n\
        int main(void) { double x[] = {0, -1}, y[6]; f_(x, x, y); f_(x + 1, x, y);\n\
        return fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) != 0; }\n";
    let folder = Folder::new("traps");
    folder.write("main.c", driver).write("f.f90", program.export("fortran", "f").unwrap());
    folder.write("f.c", program.export("c", "f_").unwrap());
    folder.run(&format!("{GCC} main.c f.c -lm && ./a.out"));
    folder.run(&format!("{GCC} -c main.c && {GFORTRAN} main.o f.f90 && ./a.out"));
}

#[test]
fn every_target_takes_large_programs_on_a_small_stack() {
    let check = || {
        for case in cases::large(100_000) {
            let size = case.program.export("dot", "f").unwrap().len();
            for target in ["formula", "c", "fortran", "latex"] {
                let text = case.program.export(target, "f").unwrap();
                assert!(text.len() < 3 * size + 1000, "{target}: {}", case.name);
                let longest = text.lines().map(str::len).max().unwrap();
                assert!(longest <= 132 || ["formula", "latex"].contains(&target));
            }
        }
    };
    on_small_stack(check);
}

#[test]
fn what_a_target_lacks_is_named_and_placed() {
    let program = compile("unused = polygamma(x, x)\n1 + erf(x)", "x");
    assert!(program.export("c", "f").is_ok());
    let error = program.export("glsl", "f").unwrap_err();
    assert_eq!(error.message(), "unsupported operation: GLSL has no function 'erf'");
    assert_eq!(error.place().map(|place| (place.line, place.column)), Some((2, 5)));

    let [float, double] = ["float", "double"].map(|name| options(&[("precision", name)]));
    let error = compile("sinc(x)", "x").export_with("glsl", "f", &double).unwrap_err();
    assert_eq!(error.message(), "unsupported operation: GLSL in double has no function 'sinc'");
    let error = program.export_with("stan", "f", &float).unwrap_err();
    assert_eq!(error.message(), "unsupported operation: Stan has no float");
    let error = compile("1e300*x", "x").export_with("c", "f", &float).unwrap_err();
    assert_eq!(error.status(), Status::Domain);
    let error = compile("1e-60/a/a*x", "x; a").export_with("c", "f", &float).unwrap_err();
    assert_eq!(error.status(), Status::Domain);
}
