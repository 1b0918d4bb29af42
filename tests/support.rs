//! Threads and processes, for the parts of the suite.

use std::path::PathBuf;
use std::process::Command;

/// Work that recurses with the depth of a formula overflows this stack.
pub fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

/// Where the shared library of this build lies.
pub fn library_folder() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().into()
}

/// What a command prints. It must succeed.
pub fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [text, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{command:?}: {}\n{text}{errors}", output.status);
    text.into()
}
