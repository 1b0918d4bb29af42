//! The engines that need another compiler. `HOTEXPR_ENGINES` lists those that join the rest:
//! `opencl`, `cuda`, `header`, or a C compiler such as `gcc` for the exact export.

use std::process::Command;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hotexpr::{ExportOptions, Program, Real, Result, Status};
use libloading::Library;

/// The functions that need the library's scalar code.
pub const UNPRINTABLE: &str = "gamma lgamma polygamma j0 j1 jn y0 y1 yn";
/// They ask for every fused operation that the compiler can find.
pub const EAGER_FLAGS: &str = "-O2 -march=native -Wall -Wextra -Werror";

pub fn wanted() -> Vec<String> {
    let list = std::env::var("HOTEXPR_ENGINES").unwrap_or_default();
    list.split_whitespace().map(String::from).collect()
}

/// `None` for a program that only the library can run.
pub fn unless_refused<E>(engine: Result<E>) -> Option<E> {
    let Err(error) = engine else { return engine.ok() };
    let name = error.message().split('\'').nth(1).unwrap_or("?");
    let is_due =
        error.message().contains("host function") || UNPRINTABLE.split(' ').any(|it| it == name);
    assert!(is_due && error.status() == Status::UnsupportedOperation, "{}", error.report());
    None
}

fn shared_library(command: &str, suffix: &str, text: &str) -> Library {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let (process, count) = (std::process::id(), COUNT.fetch_add(1, Relaxed));
    let stem = format!("{}/engine{process}_{count}", env!("CARGO_TARGET_TMPDIR"));
    let files = [format!("{stem}.{suffix}"), format!("{stem}.so")];
    std::fs::write(&files[0], text).unwrap();
    let mut words = command.split(' ');
    let mut compiler = Command::new(words.next().unwrap());
    compiler.args(words).arg(concat!("-I", env!("CARGO_MANIFEST_DIR"), "/include"));
    let status = compiler.args(["-shared", "-fPIC", &files[0], "-o", &files[1], "-lm"]).status();
    assert!(status.unwrap().success(), "{command} {}", files[0]);
    // SAFETY: it runs nothing as it is loaded.
    let library = unsafe { Library::new(&*files[1]) }.unwrap();
    files.iter().for_each(|file| std::fs::remove_file(file).unwrap());
    library
}

/// Code for one point that runs without the library.
pub enum Standalone {
    Exported(Library),
    Header,
}

impl Standalone {
    pub fn new<T: Real>(name: &str, program: &Program) -> Result<Self> {
        if name == "header" {
            return program
                .flatten(&vec![T::default(); program.params().len()])
                .map(|_| Self::Header);
        }
        let mut options = ExportOptions::default();
        (options.exact, options.float) = (true, Some(size_of::<T>() == 4));
        let text = program.export_with("c", "f", &options)?;
        Ok(Self::Exported(shared_library(&format!("{name} {EAGER_FLAGS}"), "c", &text)))
    }

    pub fn call<T: Real>(&self, program: &Program, inputs: &[T], params: &[T], outputs: &mut [T]) {
        type Exported<T> = unsafe extern "C" fn(*const T, *const T, *mut T);
        type Header<T> = unsafe extern "C" fn(*const u8, usize, *const T, u32, *mut T, u32);
        static HEADER: OnceLock<Library> = OnceLock::new();
        let (from, to) = (inputs.as_ptr(), outputs.as_mut_ptr());
        // SAFETY: these are the functions' types, and the slices have the program's counts.
        unsafe {
            if let Self::Exported(library) = self {
                return library.get::<Exported<T>>("f").unwrap()(from, params.as_ptr(), to);
            }
            let compiler = "g++ -std=c++17 -O2 -Wall -Wextra -Werror";
            let library =
                HEADER.get_or_init(|| shared_library(compiler, "cpp", include_str!("header.cpp")));
            let evaluate = library.get::<Header<T>>(std::any::type_name::<T>()).unwrap();
            let flat = program.flatten(params).unwrap();
            evaluate(
                flat.as_ptr(),
                flat.len(),
                from,
                inputs.len() as u32,
                to,
                outputs.len() as u32,
            );
        }
    }
}
