//! With `HOTEXPR_PERF_MAP=1`, each kernel gets a line in the file where Linux's profilers look for
//! the names of generated code.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::ops::Range;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};

const MAX_FORMULA_CHARS: usize = 200;

/// Whether the map now names these addresses.
pub(super) fn add(text: &Range<usize>, formula: &str) -> bool {
    std::env::var_os("HOTEXPR_PERF_MAP").is_some_and(|setting| setting == "1")
        && append(&format!("{:x} {:x} hotexpr: {}\n", text.start, text.len(), name(formula)))
            .is_ok()
}

/// One short line, which cannot steer a terminal. Flame graphs take `;` to separate frames.
fn name(formula: &str) -> String {
    let words =
        formula.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars()));
    let mut characters = words.skip(1).map(|character| match character {
        ';' => ',',
        ' '..='~' => character,
        _ if character.is_alphanumeric() => character,
        _ => '?',
    });
    let start: String = characters.by_ref().take(MAX_FORMULA_CHARS).collect();
    match characters.next() {
        Some(_) => start + "...",
        None if start.is_empty() => "(no text)".into(),
        None => start,
    }
}

/// Other compilers in the process may write there too, and a child of `fork` has a file of its own.
fn append(line: &str) -> io::Result<()> {
    let mut options = OpenOptions::new();
    // Anyone can foresee the name, and put a link, a pipe or a file of their own there.
    options.append(true).create(true).mode(0o600).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK);
    let mut file = options.open(format!("/tmp/perf-{}.map", std::process::id()))?;
    // SAFETY: it only reads an attribute of the process.
    let (facts, user) = (file.metadata()?, unsafe { libc::geteuid() });
    if !facts.is_file() || facts.uid() != user || facts.nlink() != 1 {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    file.write_all(line.as_bytes())
}
