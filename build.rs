//! Writes the float twins of the C API, says whether our emitter is built, and sets a linker flag.

use std::collections::HashMap;
use std::path::Path;
use std::{env, fs};

/// Stands between the doc comment and the code of an item in `src/capi`, before its twins' names.
const MARK: &str = "// In float: ";

fn main() {
    println!("cargo::rerun-if-changed=src/capi");
    write_float_twins(Path::new(&env::var_os("OUT_DIR").unwrap()));
    println!("cargo::rustc-check-cfg=cfg(emitter)");
    if has_emitter() {
        println!("cargo::rustc-cfg=emitter");
    }
    // The x86 encoder's tables live as long as the process, so each true unloading by `dlclose`
    // would leak them.
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux" || system == "android")
    {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}

/// Our code for Arm has no unwind tables for Windows, so Cranelift serves there.
fn has_emitter() -> bool {
    let target = |key| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let is_served = match target("ARCH").as_str() {
        "x86_64" => true,
        "aarch64" => target("ENDIAN") == "little" && target("OS") != "windows",
        _ => false,
    };
    is_served && target("POINTER_WIDTH") == "64" && env::var_os("CARGO_FEATURE_JIT").is_some()
}

/// A function or type in double.
struct Item<'a> {
    name: &'a str,
    twins: Vec<&'a str>,
    lines: Vec<&'a str>,
}

/// Gives each file of `src/capi` a namesake in `folder`, which it takes in by `float_twins!`.
/// They are text, and no macro's work, since cbindgen has to read them.
fn write_float_twins(folder: &Path) {
    let sources = fs::read_dir("src/capi").unwrap().map(|entry| entry.unwrap().path());
    let sources: Vec<_> = sources
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .map(|path| (folder.join(path.file_name().unwrap()), fs::read_to_string(path).unwrap()))
        .collect();
    let items = sources.iter().flat_map(|(_, text)| marked_items(text));
    let in_float = items.map(|item| (item.name, item.twins[0])).chain([("f64", "f32")]).collect();
    for (path, text) in &sources {
        let mut code = String::new();
        for item in marked_items(text) {
            code.extend(item.twins.iter().map(|name| twin(&item, name, &in_float)));
        }
        fs::write(path, code).unwrap();
    }
}

fn marked_items(text: &str) -> Vec<Item<'_>> {
    let lines: Vec<_> = text.lines().collect();
    let item = |at: usize| {
        let twins = lines[at].strip_prefix(MARK)?.split(", ").collect();
        // rustfmt leaves a blank line after an item, and indents what follows one inside it.
        let rest = &lines[at + 1..];
        let length = rest.windows(2).position(|two| two[0].is_empty() && !two[1].starts_with(' '));
        let lines = rest[..length.unwrap_or(rest.len())].to_vec();
        let mut words = lines.iter().flat_map(|line| line.split(is_separator));
        Some(Item { name: words.find(|word| word.starts_with("hx_"))?, twins, lines })
    };
    (0..lines.len()).filter_map(item).collect()
}

/// The item with `f32` and the float types. A `_mixed` twin keeps its parameters in double.
fn twin(item: &Item, name: &str, in_float: &HashMap<&str, &str>) -> String {
    let mixed = name.ends_with("_mixed");
    let note = if mixed { ", with the parameters in double" } else { "" };
    let mut code = format!("/// `{}` in float{note}.\n", item.name);
    for line in &item.lines {
        if mixed && line.trim() == "params: *const f64," {
            code += line;
        } else {
            for piece in line.split_inclusive(is_separator) {
                let word = piece.trim_end_matches(is_separator);
                code += if word == item.name { name } else { in_float.get(word).unwrap_or(&word) };
                code += &piece[word.len()..];
            }
        }
        code += "\n";
    }
    code + "\n"
}

fn is_separator(character: char) -> bool {
    !character.is_alphanumeric() && character != '_'
}
