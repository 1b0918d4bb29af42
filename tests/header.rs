//! The committed header is what cbindgen makes of `src/capi`, put in the order of use.
//! `HOTEXPR_BLESS=1` rewrites it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// A section for each of these files, with the first line of the file as its title.
const SECTIONS: &str = "program error prepared jit batch arrays host_arrays checked options library \
    editors host derivatives transform builder state space sweep interval shapes complex numbers export \
    device inspect string lock version";

const TWINS: &str = "\
Float twins. Each is a call or type above, with `_f32` after the name of its handle
 * (hx_batch_f32_eval), after `hx_eval` in the interpreter's calls (hx_eval_f32_with_scratch), and
 * otherwise at the end. Work on parameters alone is done in double; a `_mixed` twin takes them as
 * doubles, so that none is rounded before that.";

/// The words of `text` that are names of the API.
fn api_names(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| word.starts_with("hx_") || word.starts_with("HX_"))
}

fn without_comments(declaration: &str) -> String {
    let lines = declaration.split_inclusive('\n');
    lines.filter(|line| !line.trim_start().starts_with(['/', '*'])).collect()
}

/// Puts each comment of one line on one line.
fn compact(text: &str) -> String {
    let (mut lines, mut compact) = (&text.lines().collect::<Vec<_>>()[..], String::new());
    while let Some(first) = lines.first() {
        let is_short = first.ends_with("/**") && lines[2].ends_with("*/");
        compact += &if is_short {
            format!("{first} {} */\n", lines[1].trim_start_matches([' ', '*']))
        } else {
            format!("{first}\n")
        };
        lines = &lines[if is_short { 3 } else { 1 }..];
    }
    compact
}

struct Header {
    text: String,
    /// The declarations that are still to be written, by name.
    pending: BTreeMap<String, String>,
    constants: Vec<String>,
}

impl Header {
    fn new(preamble: String, declarations: &str) -> Self {
        let named = |block: &str| {
            let code = without_comments(block).replace("(*", "");
            let name = api_names(code.split(['(', '{', ';']).next()?).next_back()?.to_owned();
            Some((name, block.to_owned()))
        };
        let pending = declarations.split("\n\n").filter_map(named).collect();
        Self { text: preamble, pending, constants: Vec::new() }
    }

    /// Writes the public items of some Rust source in their order, and each run of constants as an enum.
    fn section(&mut self, title: &str, source: &str) {
        let rule = "-".repeat(94);
        self.text += &format!("\n/* {rule}\n * {title}\n * {rule} */\n");
        let items = source.lines().filter(|line| line.starts_with("pub "));
        let names: Vec<_> = items.filter_map(|line| api_names(line).next()).collect();
        for run in names.chunk_by(|a, b| a.starts_with("HX_") && b.starts_with("HX_")) {
            if run[0].starts_with("HX_") { self.enumerate(run) } else { self.declare(run[0]) }
        }
    }

    /// Writes a declaration, after any types that it needs and that have not come yet.
    fn declare(&mut self, name: &str) {
        if let Some(declaration) = self.pending.remove(name) {
            api_names(&without_comments(&declaration)).for_each(|needed| self.declare(needed));
            self.text += &format!("\n{declaration}\n");
        }
    }

    fn enumerate(&mut self, names: &[&str]) {
        let enumerator = |&name: &&str| {
            let definition = self.pending.remove(name).unwrap();
            let enumerator = definition.replace(&format!("#define {name}"), &format!("{name} ="));
            format!("  {}", enumerator.replace('\n', "\n  "))
        };
        let enumerators: Vec<_> = names.iter().map(enumerator).collect();
        self.text += &format!("\nenum {{\n{}\n}};\n", enumerators.join(",\n"));
        self.constants.extend(names.iter().map(|&name| name.to_owned()));
    }

    fn finish(mut self) -> String {
        assert!(self.pending.is_empty(), "in no section: {:?}", self.pending.keys());
        self.text += "\n#ifdef __cplusplus\n} /* extern \"C\" */\n\n";
        self.text += "/* As in C, each constant is an int, for `auto`, `?:` and templates. */\n";
        self.text.extend(self.constants.iter().map(|name| format!("#define {name} (+{name})\n")));
        compact(&(self.text + "#endif\n\n#endif /* HOTEXPR_H */\n"))
    }
}

fn generate(root: &Path) -> String {
    let (capi, twins) = (root.join("src/capi"), Path::new(env!("OUT_DIR")));
    let files: Vec<_> = SECTIONS.split(' ').map(|name| format!("{name}.rs")).collect();
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(capi.join("mod.rs"));
    let builder = files.iter().fold(builder, |builder, file| builder.with_src(twins.join(file)));
    let mut declarations = Vec::new();
    builder.generate().unwrap().write(&mut declarations);

    let read = |path: &Path| fs::read_to_string(path).unwrap();
    let preamble = read(&capi.join("preamble.h"))
        .replace("@MAJOR@", env!("CARGO_PKG_VERSION_MAJOR"))
        .replace("@MINOR@", env!("CARGO_PKG_VERSION_MINOR"))
        .replace("@PATCH@", env!("CARGO_PKG_VERSION_PATCH"));
    let mut header = Header::new(preamble, String::from_utf8(declarations).unwrap().trim());
    for source in files.iter().map(|file| read(&capi.join(file))) {
        header.section(source.lines().next().unwrap().trim_start_matches("//! "), &source);
    }
    header.section(TWINS, &files.iter().map(|file| read(&twins.join(file))).collect::<String>());
    header.finish()
}

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (path, generated) = (root.join("include/hotexpr.h"), generate(root));
    if std::env::var_os("HOTEXPR_BLESS").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == generated, "stale: run ./dev generate");
}
