//! The names that other languages have for functions and constants. One with a single meaning is
//! accepted, and any other gets a hint. All come last, so they hide no name of the user's or ours.

mod constants;
mod expansions;
mod table;

use super::intrinsics::Intrinsic;
use crate::front::syntax::split_library;
pub(super) use constants::{constant, variable_advice};
use table::{LACKING, LIBRARIES, ROWS, SPECIFIC_IN_FORTRAN};

pub(super) struct Row {
    /// With blanks between them. One with a capital or a library's prefix must match exactly.
    names: &'static str,
    /// Empty for any count. A `*` before one takes the numbers of a matrix as one array.
    pub params: &'static str,
    pub meaning: Meaning,
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// One of our functions.
    Name(&'static str),
    /// An expression of ours over the parameters.
    Formula(&'static str),
    Expansion(&'static Intrinsic),
    /// Refused, with an expression to write instead. It is less accurate, or the name is one that
    /// users give their own functions.
    Near(&'static str),
    /// Refused, with this hint.
    Advice(&'static str),
}

impl Row {
    pub fn arity(&self) -> Option<usize> {
        (!self.params.is_empty()).then(|| self.params.split(',').count())
    }

    pub fn is_accepted(&self) -> bool {
        !matches!(self.meaning, Meaning::Near(_) | Meaning::Advice(_))
    }

    pub fn takes(&self, count: usize) -> bool {
        self.arity().is_none_or(|arity| arity == count)
    }
}

fn has_word(list: &str, name: &str) -> bool {
    let ignores_case = |own: &str| !own.contains(|c: char| c.is_uppercase() || ".:".contains(c));
    list.split_whitespace()
        .any(|own| own.eq_ignore_ascii_case(name) && (own == name || ignores_case(own)))
}

/// The spelling that the tables have.
fn short_form(name: &str) -> String {
    name.strip_prefix("numpy.").map_or(name.into(), |rest| format!("np.{rest}"))
}

pub(super) fn rows(name: &str) -> impl Iterator<Item = &'static Row> + use<> {
    let name = short_form(name);
    ROWS.iter().filter(move |row| has_word(row.names, &name))
}

/// The plain name within `np.sqrt`, C's `sqrtf` or Fortran's `dsqrt`, if it means the same.
pub(super) fn stem(name: &str) -> Option<&str> {
    let shares = |library: &str, stem: &str| {
        let library = short_form(library);
        LIBRARIES.iter().any(|&(prefix, names)| prefix == library && has_word(names, stem))
    };
    if let Some((library, stem)) = split_library(name) {
        return shares(library, stem).then_some(stem);
    }
    let in_c = name.strip_suffix(['f', 'l']).filter(|stem| shares("std::", stem));
    in_c.or(name.strip_prefix(['d', 'D']).filter(|stem| has_word(SPECIFIC_IN_FORTRAN, stem)))
}

/// What to write for a call of `name` with `count` arguments, if another language has it.
pub(super) fn advice(name: &str, count: usize) -> Option<String> {
    let bare = split_library(name).map_or(name, |(_, stem)| stem);
    let bare = bare.trim_start_matches("linalg.");
    let row = rows(name).chain(rows(bare)).find(|row| !row.is_accepted() && row.takes(count));
    match row.map(|row| (row.params, row.meaning)) {
        Some((params, Meaning::Near(text))) => Some(format!("for {name}({params}), write {text}")),
        Some((_, Meaning::Advice(text))) => Some(text.into()),
        _ => has_word(LACKING, bare).then(|| {
            "it is not built in: define it in the formula, or have the host add it".into()
        }),
    }
}

pub(super) fn is_accepted(name: &str) -> bool {
    rows(name).any(Row::is_accepted) || stem(name).is_some()
}

/// Whether another language has a function of this name.
pub(super) fn exists(name: &str) -> bool {
    rows(name).next().is_some() || stem(name).is_some() || has_word(LACKING, name)
}

/// The hint for Mathematica's `Sin[x]`, where `name` is a function's.
pub(super) fn square_brackets(name: &str) -> String {
    match name {
        "Round" => "Mathematica rounds halves to even: write rint(x) for Round[x]".into(),
        "Range" => "Mathematica counts from 1: write range(1, n + 1) for Range[n]".into(),
        _ => format!(
            "a call has round brackets: write {name}(...) for {name}[...]; an array has its length in the signature"
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::front::resolve::resolve;

    fn compiles(source: &str, params: &str) -> Result<(), String> {
        let is_array = |name: &str| name.contains(['u', 'v']);
        let declared = params.replace('*', "");
        let declared =
            declared.split(", ").filter(|name| !name.is_empty()).map(|name| match name {
                "A" => "A[2][2]".into(),
                _ if is_array(name) => format!("{name}[3]"),
                _ => name.into(),
            });
        let signature = declared.collect::<Vec<_>>().join(", ");
        resolve(source, Some(&signature), &Default::default()).map(drop).map_err(|it| it.report())
    }

    #[test]
    fn each_row_is_reached_and_each_formula_compiles() {
        for (row, name) in
            ROWS.iter().flat_map(|row| row.names.split_whitespace().map(move |it| (row, it)))
        {
            let call = format!("{name}({})", row.params.replace('*', ""));
            match row.meaning {
                Meaning::Formula(_) => assert_eq!(compiles(&call, row.params), Ok(())),
                Meaning::Near(text) => {
                    assert!(compiles(&call, row.params).unwrap_err().ends_with(text), "{call}");
                    assert_eq!(compiles(text, row.params), Ok(()));
                }
                Meaning::Advice(text) if name != "not" => {
                    assert!(compiles(&call, row.params).unwrap_err().ends_with(text), "{call}");
                }
                Meaning::Name(_) => assert_is_found(name),
                _ => {}
            }
        }
    }

    fn assert_is_found(name: &str) {
        let report = compiles(&format!("{name}()"), "").unwrap_err();
        assert!(report.starts_with("wrong arity"), "{report}");
    }

    #[test]
    fn each_shared_name_is_found_and_no_lacking_one() {
        for (prefix, names) in LIBRARIES {
            names.split_whitespace().for_each(|name| assert_is_found(&format!("{prefix}{name}")));
        }
        SPECIFIC_IN_FORTRAN.split_whitespace().for_each(|it| assert_is_found(&format!("d{it}")));
        for name in LACKING.split_whitespace() {
            let report = compiles(&format!("{name}(1)"), "").expect_err(name);
            assert!(report.contains("it is not built in"), "{report}");
        }
    }
}
