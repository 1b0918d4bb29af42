//! Builds the quick programs in `tests/c` against the shared library, and runs them under each
//! `HOTEXPR_ISA`. `bindings/test_hostile.py` runs the slow ones.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;

use crate::support::{library_folder, printed};

fn build_and_run(name: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let libraries = &library_folder();
    let executable = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let target = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
    let mut build = cc::Build::new();
    build.target(&target).host(&target).opt_level(1).debug(false).cargo_metadata(false).std("c99");
    build
        .warnings(true)
        .extra_warnings(true)
        .warnings_into_errors(true)
        .include(root.join("include"));
    let mut compiler = build.get_compiler().to_command();
    compiler
        .arg(root.join(format!("tests/c/{name}.c")))
        .arg("-o")
        .arg(&executable)
        .arg("-L")
        .arg(libraries);
    compiler
        .args(["-lhotexpr", "-lm", "-pthread"])
        .args(cfg!(feature = "jit").then_some("-DHAS_JIT"));
    printed(&mut compiler);
    let mut program = Command::new(&executable);
    // glibc counts the blocks in its per-thread cache as in use, which would look like a leak.
    program.env("LD_LIBRARY_PATH", libraries).env("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0");
    if name == "text" {
        let folder = env!("CARGO_TARGET_TMPDIR");
        printed(Command::new("localedef").args([
            "-ide_DE",
            "-fUTF-8",
            &format!("{folder}/de_DE.UTF-8"),
        ]));
        program.env("LOCPATH", folder);
    }
    for isa in ["avx512", "avx2", "portable"] {
        printed(program.env("HOTEXPR_ISA", isa));
    }
}

macro_rules! programs {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            build_and_run(stringify!($name));
        }
    )*};
}

programs!(
    numbers,
    sweeps,
    callbacks,
    symbolic,
    engines,
    errors,
    columns,
    traps,
    modes,
    hardened,
    lifetime,
    concurrency,
    text
);
#[cfg(feature = "cranelift")]
programs!(backtraces, pages, perf_map);
