//! The built-in modules. A program parses one only if it calls one of its functions.
//!
//! Each definition starts a line. Those whose name starts with `_` are for the module itself.

/// The name and the text of each.
pub(crate) const MODULES: [(&str, &str); 3] = [
    ("shapes", include_str!("shapes.hx")),
    ("waves", include_str!("waves.hx")),
    ("distributions", include_str!("distributions.hx")),
];

/// Each public function's name, and the index of its module.
pub(crate) fn functions<'a>() -> impl Iterator<Item = (&'a str, usize)> {
    MODULES.iter().enumerate().flat_map(|(index, (_, text))| {
        let public = text.lines().filter(|line| line.starts_with(char::is_lowercase));
        public.filter_map(move |line| Some((line.split_once('(')?.0, index)))
    })
}

/// The index of the module that has the function `name`.
pub(crate) fn defining(name: &str) -> Option<usize> {
    functions().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, index)| index)
}

/// Whether the function whose definition starts `text` takes arrays whole, not element by element.
pub(crate) fn takes_arrays(text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.ends_with("# takes arrays"))
}
