//! The functions that a formula may call. Names and arguments come from the tables that compile
//! them, and each built-in's line of help from `help.txt`.

use rustc_hash::FxHashSet;

use crate::front::options::Options;
use crate::front::resolve::{Origin, offered};

/// A line for each function: its own name, a colon, and the help.
const HELP: &str = include_str!("help.txt");

/// One way to call a function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CatalogEntry {
    /// An alias has an entry of its own.
    pub name: String,
    /// What stands in the brackets, such as `y, x`. `...` stands for any more.
    pub arguments: String,
    /// One line that says what it computes.
    pub help: String,
}

fn help(name: &str) -> Option<&'static str> {
    HELP.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

/// The functions that a formula may call under `options`, in alphabetical order. Other languages'
/// names for them are left out.
///
/// ```
/// let catalog = hotexpr::catalog(&Default::default());
/// let entry = catalog.iter().find(|entry| entry.name == "atan2").unwrap();
/// assert_eq!(entry.arguments, "y, x");
/// ```
pub fn catalog(options: &Options) -> Vec<CatalogEntry> {
    let (mut entries, mut taken) = (Vec::new(), FxHashSet::default());
    for offer in offered(options) {
        let is_hidden = taken.contains(&offer.name.to_lowercase());
        let help = match offer.origin {
            Origin::BuiltIn(own) => help(own).unwrap_or_default().into(),
            Origin::Shader => "Built into GLSL.".into(),
            Origin::Elsewhere(source) => {
                taken.insert(offer.name.to_lowercase());
                format!("Defined by {source}.")
            }
        };
        if !is_hidden {
            entries.push(CatalogEntry {
                name: offer.name.into(),
                arguments: offer.arguments,
                help,
            });
        }
    }
    entries.sort_by_cached_key(|entry| entry.name.to_lowercase());
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_function_has_one_line_of_help_and_each_line_a_function() {
        let options = Options::default();
        let own = offered(&options).into_iter().filter_map(|offer| match offer.origin {
            Origin::BuiltIn(own) => Some(own),
            _ => None,
        });
        let own: FxHashSet<_> = own.collect();
        let missing: Vec<_> = own.iter().filter(|name| help(name).is_none()).collect();
        assert!(missing.is_empty(), "help.txt lacks {missing:?}");
        assert_eq!(HELP.lines().count(), own.len());
    }

    #[test]
    fn the_manual_has_the_same_functions() {
        let catalog = catalog(&Options::default());
        let calls: Vec<_> =
            catalog.iter().map(|it| format!("{}({})", it.name, it.arguments)).collect();
        let reference = include_str!("../../../docs/functions.md");
        for row in reference.lines().filter_map(|line| line.strip_prefix("| `")) {
            let call = row.split('`').next().unwrap();
            assert!(calls.iter().any(|own| own == call), "{call} is not listed");
        }
        let manual = [
            reference,
            include_str!("../../../docs/language.md"),
            include_str!("../../../docs/modules.md"),
            include_str!("../../../docs/procedural.md"),
            include_str!("../../../docs/tables.md"),
        ]
        .concat();
        for CatalogEntry { name, .. } in catalog {
            let is_shown = [format!("`{name}("), format!("`{name}`"), format!(" {name}(")]
                .iter()
                .any(|it| manual.contains(it));
            assert!(is_shown, "{name} is not in the manual");
        }
    }
}
