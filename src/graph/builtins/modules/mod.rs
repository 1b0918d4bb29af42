//! The built-in modules. A program parses one only if it calls one of its functions.
//!
//! Each definition starts a line. Those whose name starts with `_` are for the module itself.

/// The name and the text of each.
pub(crate) const MODULES: [(&str, &str); 3] = [
    ("shapes", include_str!("shapes.hx")),
    ("waves", include_str!("waves.hx")),
    ("distributions", include_str!("distributions.hx")),
];

/// The functions that the text of one of our own modules defines.
pub(crate) fn defined_in(text: &str) -> impl Iterator<Item = &str> {
    let definitions = text.lines().filter(|line| !line.starts_with(['#', ' ']));
    definitions.filter_map(|line| Some(line.split_once('(')?.0))
}

/// Those of them that are not for the module itself.
pub(crate) fn public_in(text: &str) -> impl Iterator<Item = &str> {
    defined_in(text).filter(|name| !name.starts_with('_'))
}

/// Each public function's name, and the index of its module.
pub(crate) fn functions<'a>() -> impl Iterator<Item = (&'a str, usize)> {
    let modules = MODULES.iter().enumerate();
    modules.flat_map(|(index, (_, text))| public_in(text).map(move |name| (name, index)))
}

/// The index of the module that has the function `name`.
pub(crate) fn defining(name: &str) -> Option<usize> {
    functions().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, index)| index)
}

/// Whether the function whose definition starts `text` takes arrays whole, not element by element.
pub(crate) fn takes_arrays(text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.ends_with("# takes arrays"))
}
