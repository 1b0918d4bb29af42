//! Each export target, with its real tool. The ignored tests need the tools that
//! `./dev exports` installs.
#![cfg(target_os = "linux")]

mod arrays;
mod cases;
mod code;
mod exact;
mod forms;
mod formula;
mod loops;
mod pictures;
mod runners;
mod shaders;

use std::path::{Path, PathBuf};
use std::process::Command;

use hotexpr::{ExportOptions, Options, Program};

fn compile(source: &str, signature: &str) -> Program {
    compile_with(source, signature, &Options::default())
}

fn compile_with(source: &str, signature: &str, options: &Options) -> Program {
    let program = Program::compile_with(source, Some(signature), options);
    program.unwrap_or_else(|error| panic!("{}", error.report()))
}

fn options(settings: &[(&str, &str)]) -> ExportOptions {
    let mut options = ExportOptions::default();
    settings.iter().for_each(|(option, value)| options.set(option, value).unwrap());
    options
}

/// An empty folder to run tools in.
struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("export").join(name);
        _ = std::fs::remove_dir_all(&path);
        std::fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.0.join(name), contents).unwrap();
        self
    }

    /// Runs a shell command, which must succeed, and returns what it printed.
    fn run(&self, command: &str) -> String {
        let output =
            Command::new("sh").args(["-c", command]).current_dir(&self.0).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout).into_owned();
        let faults = String::from_utf8_lossy(&output.stderr) + &*printed;
        let faults: String = faults.chars().take(3000).collect();
        assert!(output.status.success(), "{command} in {:?}: {}\n{faults}", self.0, output.status);
        printed
    }
}
