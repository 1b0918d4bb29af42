//! Exact code gives the engines' bits, whatever its compiler would like to fuse.

use hotexpr::{HostFunction, Options, Status};

use super::cases::{self, Case};
use super::runners::{Exported, GCC};
use super::{Folder, compile, compile_with, loops, options};
use crate::common::elsewhere::{EAGER_FLAGS, UNPRINTABLE};

/// Numbers from the whole range of each precision, and those on which a remainder is hard.
fn on_any_bits(source: &str) -> Case {
    let (mut case, mut rng) = (Case::new(source, "x, y", 0.0), fastrand::Rng::with_seed(5));
    let mut number = |at: usize| match at % 4 {
        0 => f64::from_bits(rng.u64(..)),
        1 => f32::from_bits(rng.u32(..)).into(),
        2 => (rng.i64(..) >> rng.u32(8..64)) as f64,
        _ => f64::from_bits(rng.u64(..) >> rng.u32(..20)),
    };
    case.points.extend((0..4000).map(|at| vec![number(at), number(at / 4)]));
    case
}

fn suite() -> Vec<Case> {
    let mut cases = cases::functions();
    for case in cases.iter_mut().filter(|case| case.program.inputs().len() <= 2) {
        *case = on_any_bits(&case.name);
    }
    let others =
        [cases::awkward_names(), cases::operators(), cases::random(25, false), cases::large(600)];
    cases.extend(others.into_iter().flatten().chain(loops::cases(10)));
    cases.push(Case::new(
        "a*b/c*x + exp(a)*choose(a, [3, 1, 2]); t1 + d1",
        "x, t1, d1; a, b, c",
        0.0,
    ));
    let unused = "{ g = 0; while g < 5 and y < b + a*0.25 { g += 1 }; x }";
    cases.push(Case::new(unused, "x, y; a, b", 0.0));
    cases
}

fn check(test: &str, cases: &[Case], compiler: &str) {
    for precision in ["double", "float"] {
        Exported::exact(test, "c", precision, cases).check_with(compiler);
    }
}

#[test]
fn with_gcc() {
    check("gcc", &suite(), &format!("{GCC} -Wdouble-promotion"));
}

#[test]
#[ignore = "slow, and needs Clang"]
fn with_compilers_that_would_fuse() {
    let cases = suite();
    for compiler in ["gcc", "clang-19"] {
        check("eager", &cases, &format!("{compiler} {EAGER_FLAGS}"));
    }
}

#[test]
#[ignore = "needs Clang and HOTEXPR_CORPUS"]
fn on_the_corpus() {
    let cases =
        Vec::from_iter(["formulas", "odes", "shapes"].into_iter().flat_map(cases::from_corpus));
    for compiler in ["gcc -O1", "clang-19 -O1"] {
        let compiler = format!("{compiler} -march=native -Wall -Wextra -Werror");
        Exported::exact("corpus", "c", "double", &cases).check_with(&compiler);
    }
}

/// Under these, it would silently give other values.
#[test]
#[cfg(target_arch = "x86_64")]
#[ignore = "needs Clang"]
fn settings_that_would_change_values_stop_the_build() {
    let (folder, exact) = (Folder::new("exact_settings"), options(&[("math", "exact")]));
    folder.write("f.c", compile("exp(x)", "x").export_with("c", "f", &exact).unwrap());
    for compiler in [
        "clang-19 -ffast-math",
        "gcc -ffast-math",
        "gcc -ffinite-math-only",
        "gcc -funsafe-math-optimizations",
        "gcc -fsingle-precision-constant",
        "gcc -mfpmath=387",
    ] {
        folder.run(&format!("{compiler} -c f.c 2>&1 | grep 'error.*exact.arithmetic'"));
    }
}

#[test]
#[ignore = "needs NVRTC and Clang"]
fn compiles_for_devices() {
    let cases = suite();
    for precision in ["double", "float"] {
        for (target, command) in [
            ("cuda", "\"$STAND_IN\"/compile all.txt exact"),
            ("hip", "clang-19 -x hip --offload-arch=gfx90a --cuda-device-only -nogpuinc -nogpulib"),
            ("opencl", "clang-19 -x cl -cl-std=CL1.2 --target=spir64 -emit-llvm"),
        ] {
            let Exported { folder, texts, .. } =
                Exported::exact("devices", target, precision, &cases);
            let flags = if target == "cuda" { "" } else { "-Wall -Wextra -Werror -S all.txt" };
            folder.write("all.txt", texts.concat()).run(&format!("{command} {flags}"));
        }
    }
}

#[test]
fn needs_no_header_and_little_of_libm() {
    let program =
        compile("sin(x)^y + x % y + hash(x, y) + noise(x) + abs(x) + sqrt(floor(y))", "x, y");
    let text = program.export_with("c", "f", &options(&[("math", "exact")])).unwrap();
    assert_eq!(text.matches("hx_c_sin(double x)").count(), 1);
    let folder = Folder::new("exact_alone");
    let needed = folder
        .write("f.c", text)
        .run(&format!("{GCC} -nostdinc -fno-builtin -c f.c && nm -uj f.o"));
    let allowed = ["fma", "sqrt", "floor", "ceil", "trunc", "rint", "__stack_chk_fail"];
    assert!(
        needed.lines().all(|name| allowed.contains(&name)) && needed.contains("fma"),
        "{needed}"
    );
}

#[test]
fn has_each_form_and_shares_a_file() {
    let exact = |form| options(&[("math", "exact"), ("form", form)]);
    let ode = compile("dx = v + t; dv = -k*x*exp(t - 5)", "x, t, v; k -> dx, dv");
    let text = ode.export_with("c", "f", &exact("ode")).unwrap()
        + &compile("x*y + exp(a - 1)", "x, y; a").export_with("c", "g", &exact("scalar")).unwrap()
        + &compile("y; x", "x, y").export_with("c", "h", &exact("kernel")).unwrap()
        + "#include <math.h>\nint main(void) { double u[] = {1, 2}, k = 3; f(u, u, &k, 5); h(u, 0, u);\n\
           return !(u[1] == 7 && u[0] == -3 && g(2, 3, 1) == 7); }\n";
    Folder::new("exact_forms")
        .write("all.c", text)
        .run(&format!("{GCC} all.c -lm && ./a.out && g++ -Wall -Werror -x c++ all.c && ./a.out"));
}

#[test]
fn what_needs_the_library_is_named_and_placed() {
    let exact = options(&[("math", "exact")]);
    let mut settings = Options::default();
    settings.functions.add(HostFunction::new("density", 1..=1, |_, _| true)).unwrap();
    for (source, name, column) in [
        ("gamma(3) +\n  x*gamma(x)", "function 'gamma'", 5),
        ("x +\n density(x)", "host function 'density'", 2),
    ] {
        let error = compile_with(source, "x", &settings).export_with("c", "f", &exact).unwrap_err();
        assert_eq!(error.message(), format!("unsupported operation: exact code has no {name}"));
        assert_eq!(error.place().map(|place| (place.line, place.column)), Some((2, column)));
    }
    for name in UNPRINTABLE.split(' ') {
        let source = format!(
            "{name}({}x)",
            if ["polygamma", "jn", "yn"].contains(&name) { "x, " } else { "" }
        );
        assert!(compile(&source, "x").export_with("c", "f", &exact).is_err(), "{name}");
    }
    let error = compile("x", "x").export_with("glsl", "f", &exact).unwrap_err();
    assert_eq!(error.status(), Status::UnsupportedOperation);
}
